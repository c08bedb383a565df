//! How many missiles are carried: `2 javelins`, `darts (6)`, `quiver of 12 arrows`.

use super::abilities;
use super::draft::Draft;
use super::gear::{self, Arm};
use super::head::{leading_count, trailing_count};
use crate::import::text::{after_word, bare, squeeze};
use crate::import::words::{WORDS, stems};
use crate::names;
use crate::tables::{Missile, split_plus};

/// So many missiles, which may be listed before the weapon that shoots them.
pub struct Stock {
    count: i32,
    /// A word from that weapon's name.
    weapon: String,
    text: String,
}

/// Whether the item is a number of missiles. Those that are a weapon in themselves arm the combatant.
pub fn take(item: &str, draft: &mut Draft) -> bool {
    let Some((count, name)) = counted(item) else { return false };
    let plain = after_word(name, &WORDS.envenomed).filter(|_| venom(draft).is_some());
    let name = plain.map_or(name, str::trim_start);
    let arm = Arm::find(name);
    let hurled = || {
        let missile = Missile::find(arm.as_ref().filter(|arm| arm.melee.is_none())?.name)?;
        names::words(&missile.name).pop().filter(|_| missile.hurled)
    };
    let Some(weapon) = shot_from(name).or_else(hurled) else { return false };
    // `Sling, 10 sling stones` names one weapon.
    let is_armed = draft.text("missile").is_some_and(|own| names::words(own).contains(&weapon));
    arm.filter(|_| !is_armed).into_iter().for_each(|arm| arm.wield(draft));
    draft.stocks.push(Stock { count, weapon, text: item.trim().to_owned() });
    true
}

/// Takes the numbers of missiles out of a list of missile weapons, and gives what is left.
pub fn take_from(list: &str, draft: &mut Draft) -> String {
    let all = gear::items(list, &[",", ";", " and ", " with "]);
    let mut left = Vec::new();
    for item in &all {
        match item.split_once('(') {
            _ if take(item, draft) => {}
            Some((weapon, aside)) if take(bare(aside).trim_end_matches(')'), draft) => left.push(weapon.trim()),
            _ => left.push(item),
        }
    }
    if left == all { list.to_owned() } else { left.join(", ") }
}

/// What is always on the missiles of its race.
fn venom(draft: &Draft) -> Option<&'static String> {
    WORDS.venoms.get(draft.text("race")?)
}

/// Gives the missile weapon all that it can shoot.
pub fn settle(draft: &mut Draft) {
    let words = names::words(draft.text("missile").unwrap_or_default());
    let (own, others): (Vec<Stock>, Vec<Stock>) = draft.stocks.drain(..).partition(|own| words.contains(&own.weapon));
    if let Some(count) = own.iter().map(|stock| stock.count).reduce(i32::saturating_add) {
        draft.set("ammunition", count);
    }
    if let Some(venom) = venom(draft) {
        // With no figure of its own, a poison that is printed is the race's.
        let shoots = draft.has("missile");
        let is_bare = |text: &str| {
            abilities::name(text) == abilities::name(venom) && !text.contains(char::is_numeric)
                || shoots && text.eq_ignore_ascii_case(&WORDS.poisons[0])
        };
        if shoots || draft.list("traits").any(is_bare) {
            draft.retain("traits", |text| !is_bare(text));
            abilities::list(venom, false, draft);
        }
        if draft.list("traits").any(|text| text == venom) {
            let what = if shoots { "missiles are taken to bear" } else { "poison is taken to be" };
            draft.doubt(format!("its {what} its race's {venom}"));
        }
    }
    others.iter().for_each(|stock| draft.not_used(&stock.text));
}

fn counted(item: &str) -> Option<(i32, &str)> {
    let item = gear::unfilled(item).trim_end_matches(" each");
    let item = after_word(item, &WORDS.quivers).unwrap_or(item).trim_start();
    leading_count(item).filter(|(_, name)| !name.contains('(')).or_else(|| trailing_count(item))
}

/// Whether the item is arrows or the like with a plus or a metal, which is not the bow's: `arrows +1 (6)`.
pub fn is_special(item: &str) -> bool {
    let (item, plus) = split_plus(item);
    let item = squeeze(&item);
    let name = counted(&item).map_or(&*item, |(_, name)| name);
    let plain = WORDS.metals.keys().rev().find_map(|metal| after_word(name, &[metal]));
    (plus != 0 || plain.is_some()) && shot_from(plain.unwrap_or(name)).is_some()
}

fn shot_from(name: &str) -> Option<String> {
    let words = stems(name);
    let (last, before) = words.split_last()?;
    WORDS.shots.get(last).filter(|_| before.iter().all(|word| WORDS.before_shots.contains(word))).cloned()
}
