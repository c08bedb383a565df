//! A sheet's short ways with its gear, spelt out: `Potions: healing`, `+2 ring`, `cloak and boots of elvenkind`.

use super::draft::Draft;
use super::gear::{self, Arm};
use super::roll;
use crate::import::forms::FORMS;
use crate::import::text::{is_any, starts_with_digit};
use crate::import::words::{WORDS, stems};
use crate::names;
use crate::scenario::{Treasury, is_an_item};
use crate::tables::{Armour, split_plus};

/// No name of an item has more words.
const LONGEST_NAME: usize = 6;

/// A list of gear, with what its label says of every item.
pub fn under(label: &str, list: &str, draft: &mut Draft) -> String {
    let (words, all) = (stems(label), gear::items(list, &[",", ";"]));
    draft.is_weapon_chosen |= words.iter().any(|word| word == "hand");
    if words.iter().any(|word| is_any(word, &["magic", "magical", "weapon"])) && all.iter().all(|own| is_short(own)) {
        draft.must_be_known.extend(all.iter().map(|item| gear::unfilled(item).to_owned()));
    }
    let Some(kind) = words.first().filter(|word| WORDS.kinds_of_item.contains(word)) else { return list.to_owned() };
    let in_full = |item: &String| match item.split_once(' ').filter(|_| starts_with_digit(item)) {
        _ if stems(item).contains(kind) => item.clone(),
        Some((count, rest)) => format!("{count} {kind}s of {rest}"),
        None => format!("{kind} of {item}"),
    };
    all.iter().map(in_full).collect::<Vec<_>>().join(", ")
}

fn is_short(item: &str) -> bool {
    item.split(['(', '[']).next().unwrap_or(item).split_whitespace().count() <= LONGEST_NAME
}

/// The one or two things that an item of a list means.
pub fn spelt_out(item: &str, draft: &mut Draft) -> Vec<String> {
    let is_known = |text: &str| is_an_item(text) || Arm::find_any(text).is_some_and(|arm| !arm.is_strange);
    let short = gear::unfilled(item);
    let is_plain = !short.contains('"') && [short, short.split(" (").next().unwrap_or(short)].into_iter().any(is_known);
    draft.in_full(short, if is_plain { &[] } else { &FORMS.gear }, is_known).unwrap_or(vec![item.to_owned()])
}

/// Makes one item of one that is written twice, as beside the armour class and again among the magic items.
pub fn settle(draft: &mut Draft) {
    let treasury = Treasury::default();
    let are_one = |one: &str, other: &str| {
        treasury.find(one).zip(treasury.find(other)).is_some_and(|(one, other)| {
            one.could_be(&other) && !stems(&one.gear.name).iter().any(|word| WORDS.used_up.contains(word))
        })
    };
    let detail = |text: &str| (text.matches(char::is_numeric).count(), text.len());
    let mut kept: Vec<String> = Vec::new();
    for item in draft.list("items").map(str::to_owned).collect::<Vec<_>>() {
        let is_held = ["weapon", "missile"].iter().filter_map(|hand| draft.text(hand)).any(|own| are_one(own, &item));
        match kept.iter_mut().find(|own| are_one(own, &item)) {
            None if !is_held => {
                kept.push(item);
                continue;
            }
            Some(first) if detail(&item) > detail(first) => first.clone_from(&item),
            _ => {}
        }
        draft.note(format!("{item} is written twice, and is taken as one"));
    }
    if draft.list("items").count() > kept.len() {
        draft.remove("items");
        kept.iter().for_each(|item| draft.push("items", item));
    }
}

/// Whether an item that is not known may be a weapon, armour or magic: `sun blade`, `amulet +1`.
pub fn could_matter(item: &str, draft: &Draft) -> bool {
    let (name, plus) = split_plus(item.split(['(', '[']).next().unwrap_or(item));
    let words = names::words(&name);
    let noun = words.iter().take_while(|word| *word != "of").last().map_or(String::new(), |word| names::singular(word));
    let is_of_arms =
        WORDS.arms.iter().any(|own| noun.ends_with(own)) || Arm::find(&noun).is_some_and(|_| noun.len() > 2);
    let is_a_thing = is_short(item)
        && !words.iter().any(|word| word != "of" && is_any(word, &WORDS.links) || is_any(word, &WORDS.articles));
    // `crude shields`, or the `rusty sickle` of a monster, whose damage is its own.
    let is_plain = words.iter().rev().skip(1).all(|word| word != "of" && WORDS.of_plain_weapons.contains(word))
        && (draft.has("hd") || Armour::find(&noun).is_some() || WORDS.shots.contains_key(&noun));
    let has_a_plus = plus > 0 && !noun.is_empty() && !roll::has_dice(item);
    draft.must_be_known.iter().any(|own| own == item) || is_a_thing && (is_of_arms && !is_plain || has_a_plus)
}
