//! Weapons and armour, picked out of text that has no fixed form.

use super::draft::Draft;
use super::{abilities, ammunition, belongings, class, roll, spells, stats};
use crate::import::text::{after_word, bare, is_any, number, small_words, split_outside, squeeze, word_starts};
use crate::import::words::{WORDS, is_nil, stems};
use crate::names;
use crate::scenario::{Treasury, is_a_named_weapon, is_an_item};
use crate::tables::{Armour, Missile, Weapon, split_plus, with_plus};

/// No name of a weapon has more words, even with a few adjectives.
const LONGEST_NAME: usize = 5;

/// A weapon of the tables, with its enchantment.
#[derive(Clone)]
pub struct Arm {
    /// Its row of the melee table; a missile weapon has none.
    pub melee: Option<&'static Weapon>,
    pub plus: i32,
    pub name: &'static str,
    /// `silver ` or `cold iron `.
    metal: &'static str,
    /// What was printed, if it is one of the magic items.
    item: Option<String>,
    /// What was printed, if that could mean something else.
    guessed_from: Option<String>,
    /// A word before its name may make it more than the table's: `snake staff`.
    pub is_strange: bool,
}

impl Arm {
    /// The weapon that the text names: `+2 Longsword`, `Sword, long +1`, `rusty spears`.
    pub fn find(text: &str) -> Option<Self> {
        let (printed, plus) = split_plus(unfilled(text));
        let is_of_metal =
            |word: &&str| WORDS.metals.keys().any(|metal| metal.split(' ').any(|own| is_any(word, &[own])));
        let (metal, words): (Vec<&str>, Vec<&str>) = bare(&printed).split_whitespace().partition(is_of_metal);
        let metal = WORDS.metals.get(&metal.join(" ").to_lowercase()).map_or("", String::as_str);
        let printed = words.join(" ");
        let starts: Vec<_> = word_starts(&printed).take(LONGEST_NAME + 1).collect();
        if starts.len() > LONGEST_NAME {
            return None;
        }
        // Adjectives may be dropped, but not the first half of `mace, sling`.
        let is_list = split_outside(&printed, &[",", " and ", " or ", "&"]).len() > 1;
        let tries = if is_list || is_of_consequence(&printed) { 1 } else { LONGEST_NAME };
        let is_plain = |word: &String| WORDS.of_plain_weapons.contains(word) || word.contains(char::is_numeric);
        starts.into_iter().take(tries).find_map(|at| {
            let name = &printed[at..];
            let melee = Weapon::lookup(name).map(|(row, guess)| (Some(row), &row.name, guess));
            let missile = || Missile::lookup(name).map(|(row, guess)| (None, &row.name, guess));
            let (melee, name, guessed) = melee.or_else(missile)?;
            let guessed_from = (guessed || at > 0).then(|| printed.clone());
            let is_strange = !names::words(&printed[..at]).iter().all(is_plain);
            Some(Self { melee, plus, name, metal, guessed_from, is_strange, item: None })
        })
    }

    /// The same, or a weapon that is one of the magic items: `flame tongue`.
    pub fn find_any(text: &str) -> Option<Self> {
        let (printed, treasury) = (unfilled(text), Treasury::default());
        let Some((plain, usual)) = treasury.find(printed).and_then(|found| found.gear.as_a_weapon()) else {
            return Self::find(text);
        };
        let plus = Some(split_plus(printed).1).filter(|plus| *plus != 0).unwrap_or(usual);
        Some(Self { plus, item: Some(printed.to_owned()), guessed_from: None, ..Self::find(&plain)? })
    }

    /// Arms the combatant with it as a missile, even if it could be held.
    pub fn shoot(&self, missile: &'static Missile, draft: &mut Draft) {
        Self { melee: None, name: &missile.name, ..self.clone() }.wield(draft);
    }

    /// Arms the combatant with it, unless it has one of the kind that it would sooner use.
    pub fn wield(&self, draft: &mut Draft) {
        let field = if self.melee.is_some() { "weapon" } else { "missile" };
        if let Some(held) = draft.text(field).and_then(Self::find_any).filter(|held| held.in_full() != self.in_full()) {
            let is_drawn = self.outdoes(&held, draft);
            let spare = if is_drawn { &held } else { self };
            match &spare.item {
                Some(item) => draft.push("items", item),
                None => draft.doubt(format!("\"{}\" is not used, since it has another {field}", spare.in_full())),
            }
            if !is_drawn {
                return;
            }
        }
        self.guessed_from.iter().for_each(|printed| draft.read_as(printed, self.name));
        draft.replace(field, self.in_full());
    }

    fn in_full(&self) -> String {
        self.item.clone().unwrap_or(format!("{}{}", self.metal, with_plus(self.name, self.plus)))
    }

    /// Whether it would be drawn before one that was listed earlier. A plus counts twice, since it helps to hit too.
    fn outdoes(&self, held: &Self, draft: &Draft) -> bool {
        let worth =
            |arm: &Self| arm.melee.and_then(|own| own.damage).map_or(0, |own| own.least() + own.most()) + 4 * arm.plus;
        let is_better = worth(self) > worth(held) && (self.plus > held.plus || is_any(held.name, &WORDS.sidearms));
        let has_figures = ["specialised", "to_hit", "damage_bonus"].iter().any(|own| draft.has(own));
        match self.melee {
            Some(_) => !draft.is_weapon_chosen && !has_figures && is_better,
            None => is_better && held.item.is_none() && self.item.is_none(),
        }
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
    // `long sword +1, flame tongue`
    let is_named = || {
        first.contains('+')
            && Arm::find(first).is_some()
            && Arm::find(second).is_none()
            && is_a_named_weapon(&format!("{first}, {second}"))
    };
    // `wand of fire, 12 charges`
    let has_charges = || stems(second).iter().any(|word| word == "charge") && !is_device(second) && is_device(first);
    [noun, adjective].iter().all(|word| word.contains(char::is_alphabetic)) && known() || is_named() || has_charges()
}

/// Whether the text is just the name of a weapon or of armour.
pub fn is_gear(text: &str) -> bool {
    Arm::find(text).is_some_and(|arm| arm.guessed_from.is_none() || !text.trim().contains(' '))
        || wear(text, &mut Draft::default())
}

/// Whether any item of the list is a weapon or armour.
pub fn mentions_gear(text: &str) -> bool {
    let pieces = text.split([',', ';', ':', '(', ')']).flat_map(|item| split_outside(item, &WORDS.joins));
    pieces.take(40).any(is_gear)
}

/// Takes what it can from a list of remarks, and reports the rest.
pub fn read_remarks(text: &str, draft: &mut Draft) {
    for unused in read(text, draft) {
        let parts = split_outside(&unused, &[" and "]);
        if abilities::is_known(&unused) {
            abilities::list(&unused, false, draft);
        } else if !is_an_item(unfilled(&unused)) && parts.iter().all(|own| is_an_item(unfilled(own))) {
            parts.into_iter().for_each(|own| carry(own, draft));
        } else {
            carry(&unused, draft);
        }
    }
}

/// Gives the combatant an item. A monster's `acid` is no flask, so it has only what is plainly an item.
fn carry(item: &str, draft: &mut Draft) {
    let (item, treasury) = (unfilled(item), Treasury::default());
    match treasury.find(item).map(|found| found.gear) {
        Some(gear) if gear.is_of_no_consequence() => draft.no_bearing(item),
        Some(gear) if gear.is_described() && (is_device(item) || item.contains(' ') || !draft.has("hd")) => {
            draft.push("items", item)
        }
        found if found.is_some() || is_device(item) => draft.not_simulated(item),
        _ if ammunition::is_special(item) => draft.push("items", item),
        _ if belongings::could_matter(item, draft) => draft.not_simulated(item),
        _ if !draft.has("class") && spells::tells_of_one(item) => draft.not_simulated(item),
        _ => draft.not_read(item),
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
    let is_one = |item: &String| {
        small_words(item) < LONGEST_NAME && (equip(item, &mut Draft::default()) || is_device(item) || is_an_item(item))
    };
    !text.contains(':') && !class::mentions_class(text) && items(bare(text), &[",", ";", " and "]).iter().all(is_one)
}

/// Takes a class, weapons and armour from a list, and returns the items left over.
pub fn read(text: &str, draft: &mut Draft) -> Vec<String> {
    let text = class::take(text, draft);
    let mut unused = Vec::new();
    let all = items(bare(&text), &[",", ";"]);
    for item in all.iter().flat_map(|item| belongings::spelt_out(&squeeze(bare(item)), draft)).collect::<Vec<_>>() {
        if item.is_empty() || wear(&item, draft) || describes_it(&item, draft) {
            continue;
        }
        let pieces = if is_an_item(&item) { vec![item.as_str()] } else { split_outside(&item, &WORDS.joins) };
        let left: Vec<_> = pieces.iter().filter(|p| !equip(p, draft)).collect();
        if left.len() == pieces.len() {
            unused.push(item.clone());
        } else {
            unused.extend(left.into_iter().map(|piece| (*piece).to_owned()));
        }
    }
    unused
}

/// Takes an item of a list that tells of the combatant itself: its class, alignment, race or level.
fn describes_it(item: &str, draft: &mut Draft) -> bool {
    let is_character = !draft.has("hd");
    if is_any(item, &WORDS.specialised) {
        draft.set("specialised", true);
    } else if let Some((level, "")) = class::spelled_level(item) {
        draft.set("level", level);
    } else if !(item.len() > 1 && (is_character && class::take_whole(item, draft) || stats::alignment(item, draft))) {
        let is_people = is_character && class::take_people(unfilled(item), &mut Draft::default()).is_empty();
        return is_people && class::take_people(unfilled(item), draft).is_empty();
    }
    true
}

fn equip(item: &str, draft: &mut Draft) -> bool {
    if ammunition::take(item, draft) {
        return true;
    }
    // A `staff of curing` is no quarterstaff, and a `bag of holding` no weapon at all.
    if is_an_item(unfilled(item)) {
        return Arm::find_any(item).filter(|arm| arm.item.is_some()).map(|arm| arm.wield(draft)).is_some();
    }
    let (name, aside) = item.split_at(item.find('(').unwrap_or(item.len()));
    let uncounted = number(name).map_or(name, |(_, rest)| rest);
    let Some(arm) = Arm::find(name).or_else(|| Arm::find(uncounted)) else {
        return wear(item, draft) || !draft.has("hd") && item.len() > 3 && class::take_whole(item, draft);
    };
    if arm.is_strange && draft.has("class") {
        draft.doubt(format!(
            "no weapon is known as \"{}\"; if it is an ordinary one, write \"{}\"",
            bare(name),
            arm.name
        ));
        draft.not_simulated(item);
        return true;
    }
    arm.wield(draft);
    let is_held = draft.text("weapon").and_then(Arm::find).is_some_and(|held| held.name == arm.name);
    match bare(aside) {
        aside if aside.is_empty() || ammunition::take(aside, draft) => {}
        aside if is_held && is_any(aside, &WORDS.specialised) => draft.set("specialised", true),
        aside if aside.contains('+') && !roll::has_dice(aside) || is_of_consequence(aside) => draft.not_read(aside),
        aside => draft.not_used(&format!("`{aside}` in {}", item.trim())),
    }
    true
}

/// Sets the armour if the item is some. A shield may be listed after its suit.
fn wear(item: &str, draft: &mut Draft) -> bool {
    let item = unfilled(item).to_lowercase();
    if is_nil(&item) || !item.contains(char::is_alphabetic) || Armour::find(&item).is_none() {
        return false;
    }
    if WORDS.doubtful_armour.contains(&item) {
        draft.doubt(format!("\"{item}\" is taken to be armour"));
    }
    let worn = draft.text("armour");
    let both = worn.map(|worn| format!("{worn} and {item}"));
    match both.filter(|both| Armour::find(both) != worn.and_then(Armour::find)) {
        Some(both) if Armour::find(&both).is_some() => draft.replace("armour", both),
        _ => draft.set("armour", item),
    }
    true
}
