//! Weapons and armour, picked out of text that has no fixed form.

use super::draft::Draft;
use super::{abilities, ammunition, class, roll, stats};
use crate::import::text::{after_word, bare, is_any, number, small_words, split_outside, squeeze, word_starts};
use crate::import::words::{WORDS, is_nil, stems};
use crate::tables::{Armour, Missile, Weapon, split_plus};

/// No name of a weapon has more words, even with a few adjectives.
const LONGEST_NAME: usize = 5;

/// What parts one piece of gear from the next within an item of a list.
const JOINS: [&str; 6] = [" and ", " or ", "&", " + ", " with ", "/"];

/// A weapon of the tables, with its enchantment.
#[derive(Clone)]
pub struct Arm {
    /// Its row of the melee table; a missile weapon has none.
    pub melee: Option<&'static Weapon>,
    pub plus: i32,
    pub name: &'static str,
    is_silver: bool,
    /// What was printed, if that could mean something else.
    guessed_from: Option<String>,
}

impl Arm {
    /// The weapon that the text names: `+2 Longsword`, `Sword, long +1`, `rusty spears`.
    pub fn find(text: &str) -> Option<Self> {
        let (printed, plus) = split_plus(unfilled(text));
        let is_silver = |word: &&str| after_word(word, &["silver", "silvered"]).is_some();
        let (silver, words): (Vec<&str>, Vec<&str>) = bare(&printed).split_whitespace().partition(is_silver);
        let printed = words.join(" ");
        let starts: Vec<_> = word_starts(&printed).take(LONGEST_NAME + 1).collect();
        if starts.len() > LONGEST_NAME {
            return None;
        }
        // Adjectives may be dropped, but not the first half of `mace, sling`.
        let is_list = split_outside(&printed, &[",", " and ", " or ", "&"]).len() > 1;
        let tries = if is_list || is_of_consequence(&printed) { 1 } else { LONGEST_NAME };
        starts.into_iter().take(tries).find_map(|at| {
            let name = &printed[at..];
            let melee = Weapon::lookup(name).map(|(row, guess)| (Some(row), &row.name, guess));
            let missile = || Missile::lookup(name).map(|(row, guess)| (None, &row.name, guess));
            let (melee, name, guessed) = melee.or_else(missile)?;
            Some(Self {
                melee,
                plus,
                name,
                is_silver: !silver.is_empty(),
                guessed_from: (guessed || at > 0).then(|| printed.clone()),
            })
        })
    }

    /// Arms the combatant with it as a missile, even if it could be held.
    pub fn shoot(&self, missile: &'static Missile, draft: &mut Draft) {
        Self { melee: None, name: &missile.name, ..self.clone() }.wield(draft);
    }

    /// Arms the combatant with it, unless it has a weapon of the kind already.
    pub fn wield(&self, draft: &mut Draft) {
        let field = match self.melee {
            Some(_) => "weapon",
            None => "missile",
        };
        let plus = if self.plus == 0 { String::new() } else { format!(" {:+}", self.plus) };
        let name = format!("{}{}{plus}", if self.is_silver { "silver " } else { "" }, self.name);
        if let Some(printed) = &self.guessed_from {
            draft.read_as(printed, self.name);
        }
        draft.set(field, name);
    }
}

pub fn unfilled(text: &str) -> &str {
    let mut text = bare(text);
    while let Some(rest) = after_word(text, &WORDS.before_gear) {
        text = rest.trim_start();
    }
    text
}

/// The items of a list, with `Sword, Two-Handed` kept whole.
pub fn items(text: &str, separators: &[&str]) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for item in split_outside(text, separators) {
        let item = item.trim();
        match items.last_mut() {
            Some(last) if is_inverted(last, item) => *last = format!("{last}, {item}"),
            _ => items.push(item.to_owned()),
        }
    }
    items
}

fn is_inverted(first: &str, second: &str) -> bool {
    let noun = first.rsplit(' ').next().unwrap_or(first);
    let adjective = second.split(['(', '+']).next().unwrap_or(second).trim();
    let whole = format!("{noun}, {adjective}");
    let known = || Weapon::find(&whole).is_some() || Missile::find(&whole).is_some();
    [noun, adjective].iter().all(|word| word.contains(char::is_alphabetic)) && known()
}

/// Whether the text is just the name of a weapon or of armour.
pub fn is_gear(text: &str) -> bool {
    Arm::find(text).is_some_and(|arm| arm.guessed_from.is_none() || !text.trim().contains(' '))
        || wear(text, &mut Draft::default())
}

/// Whether any item of the list is a weapon or armour.
pub fn mentions_gear(text: &str) -> bool {
    let pieces = text.split([',', ';', ':', '(', ')']).flat_map(|item| split_outside(item, &JOINS));
    pieces.take(40).any(is_gear)
}

/// Takes what it can from a list of remarks, and reports the rest.
pub fn read_remarks(text: &str, draft: &mut Draft) {
    for unused in read(text, draft) {
        if abilities::is_known(&unused) {
            abilities::list(&unused, false, draft);
        } else if is_device(&unused) {
            draft.not_simulated(&unused);
            draft.doubt("a magic item counts only as `use`, `drink`, `save_bonus` or one of its `traits`".to_owned());
        } else {
            draft.not_read(&unused);
        }
    }
}

/// Whether the item is a wand, a ring or the like: `2 potions of healing`.
fn is_device(item: &str) -> bool {
    word_starts(item).take(3).any(|at| starts_with_a_device(&item[at..]))
}

/// `Wand of Fire`, but not `Scroll Guardian`.
pub fn names_a_device(name: &str) -> bool {
    starts_with_a_device(name) && stems(name).get(1).is_some_and(|word| word == "of")
}

pub fn starts_with_a_device(text: &str) -> bool {
    let words = stems(&text[..text.floor_char_boundary(30)]);
    WORDS.devices.iter().any(|own| words.starts_with(&stems(own)))
}

/// Whether any of the words changes a fight, and so must not be passed over.
pub fn is_of_consequence(text: &str) -> bool {
    let small = text.to_lowercase();
    word_starts(&small).any(|at| WORDS.of_consequence.iter().any(|word| small[at..].starts_with(word)))
}

/// Whether every item of the list is a weapon, armour or some other thing that is carried.
pub fn is_all_gear(text: &str) -> bool {
    let is_one =
        |item: &String| small_words(item) < LONGEST_NAME && (equip(item, &mut Draft::default()) || is_device(item));
    !text.contains(':') && !class::mentions_class(text) && items(bare(text), &[",", ";"]).iter().all(is_one)
}

/// Takes a class, weapons and armour from a list, and returns the items left over.
pub fn read(text: &str, draft: &mut Draft) -> Vec<String> {
    let text = class::take(text, draft);
    let mut unused = Vec::new();
    for item in items(bare(&text), &[",", ";"]) {
        let item = squeeze(bare(&item));
        if wear(&item, draft) {
            continue;
        }
        let is_character = !draft.has("hd");
        if item.is_empty()
            || is_character && item.len() > 1 && class::take_whole(&item, draft)
            || item.len() > 1 && stats::alignment(&item, draft)
        {
            continue;
        }
        if is_character && class::take_people(&item, &mut Draft::default()).is_empty() {
            class::take_people(&item, draft);
            continue;
        }
        if is_any(&item, &WORDS.specialised) {
            draft.set("specialised", true);
            continue;
        }
        if let Some((level, "")) = class::spelled_level(&item) {
            draft.set("level", level);
            continue;
        }
        let pieces = split_outside(&item, &JOINS);
        let left: Vec<_> = pieces.iter().filter(|p| !equip(p, draft)).collect();
        if left.len() == pieces.len() {
            unused.push(item.clone());
        } else {
            unused.extend(left.into_iter().map(|piece| (*piece).to_owned()));
        }
    }
    unused
}

fn equip(item: &str, draft: &mut Draft) -> bool {
    if ammunition::take(item, draft) {
        return true;
    }
    let (name, aside) = item.split_at(item.find('(').unwrap_or(item.len()));
    let uncounted = number(name).map_or(name, |(_, rest)| rest);
    let Some(arm) = Arm::find(name).or_else(|| Arm::find(uncounted)) else {
        return wear(item, draft) || !draft.has("hd") && item.len() > 3 && class::take_whole(item, draft);
    };
    arm.wield(draft);
    let is_held = draft.text("weapon").and_then(Arm::find).is_some_and(|held| held.name == arm.name);
    match bare(aside) {
        aside if aside.is_empty() || ammunition::take(aside, draft) => {}
        aside if is_held && is_any(aside, &WORDS.specialised) => draft.set("specialised", true),
        aside if roll::has_dice(aside) => draft.not_used(&format!("`{aside}` in {}", item.trim())),
        aside => draft.not_read(aside),
    }
    true
}

/// Sets the armour if the item is some. A shield may be listed after its suit.
fn wear(item: &str, draft: &mut Draft) -> bool {
    let item = unfilled(item).to_lowercase();
    if is_nil(&item) || !item.contains(char::is_alphabetic) || Armour::find(&item).is_none() {
        return false;
    }
    let worn = draft.text("armour");
    let both = worn.map(|worn| format!("{worn} and {item}"));
    match both.filter(|both| Armour::find(both) != worn.and_then(Armour::find)) {
        Some(both) if Armour::find(&both).is_some() => draft.replace("armour", both),
        _ => draft.set("armour", item),
    }
    true
}
