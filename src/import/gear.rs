//! Weapons and armour, picked out of text that has no fixed form.

use super::class;
use super::draft::Draft;
use super::text::{after_word, bare, split_outside, squeeze, word_starts};
use crate::tables::{Armour, Missile, Weapon, split_plus};

/// No name of a weapon has more words, even with a few adjectives.
const LONGEST_NAME: usize = 5;

const FILLERS: [&str; 10] = ["armed with", "wielding", "wearing", "with", "and", "or", "by", "in", "an", "a"];

/// A weapon of the tables, with its enchantment.
#[derive(Clone)]
pub struct Arm {
    /// Its row of the melee table; a missile weapon has none.
    pub melee: Option<&'static Weapon>,
    pub plus: i32,
    name: &'static str,
    /// What was printed, if that could mean something else.
    guessed_from: Option<String>,
}

impl Arm {
    /// The weapon that the text names: `+2 Longsword`, `Sword, long +1`, `rusty spears`.
    pub fn find(text: &str) -> Option<Self> {
        let (printed, plus) = split_plus(unfilled(text));
        let printed = squeeze(bare(&printed));
        let starts: Vec<_> = word_starts(&printed).take(LONGEST_NAME + 1).collect();
        if starts.len() > LONGEST_NAME {
            return None;
        }
        // Adjectives may be dropped, but not the first half of `mace, sling`.
        let is_list = split_outside(&printed, &[",", " and ", " or ", "&"]).len() > 1;
        let tries = if is_list { 1 } else { LONGEST_NAME };
        starts.into_iter().take(tries).find_map(|at| {
            let name = &printed[at..];
            let melee = Weapon::lookup(name).map(|(row, guess)| (Some(row), &row.name, guess));
            let missile = || Missile::lookup(name).map(|(row, guess)| (None, &row.name, guess));
            let (melee, name, guessed) = melee.or_else(missile)?;
            Some(Self { melee, plus, name, guessed_from: (guessed || at > 0).then(|| printed.clone()) })
        })
    }

    /// Arms the combatant with it, unless it has a weapon of the kind already.
    pub fn wield(&self, draft: &mut Draft) {
        let field = match self.melee {
            Some(_) => "weapon",
            None => "missile",
        };
        let name = match self.plus {
            0 => self.name.to_owned(),
            plus => format!("{} {plus:+}", self.name),
        };
        if let Some(printed) = &self.guessed_from {
            draft.read_as(printed, self.name);
        }
        draft.set(field, name);
    }
}

fn unfilled(text: &str) -> &str {
    let mut text = bare(text);
    while let Some(rest) = after_word(text, &FILLERS) {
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

/// Takes what it can from a list of remarks, and reports the rest as not understood.
pub fn read_remarks(text: &str, draft: &mut Draft) {
    for unused in read(text, draft) {
        draft.not_understood(&unused);
    }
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
        if let Some(class) = class::named(&item, draft).filter(|_| !draft.has("hd")) {
            draft.set("class", class);
            continue;
        }
        if let Some((level, "")) = class::spelled_level(&item) {
            draft.set("level", level);
            continue;
        }
        let pieces = split_outside(&item, &[" and ", " or ", "&", " + "]);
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
    let (name, aside) = item.split_at(item.find('(').unwrap_or(item.len()));
    let Some(arm) = Arm::find(name) else {
        return wear(item, draft);
    };
    arm.wield(draft);
    if !bare(aside).is_empty() {
        draft.not_simulated(item);
    }
    true
}

/// Sets the armour if the item is some. A shield may be listed after its suit.
fn wear(item: &str, draft: &mut Draft) -> bool {
    let item = unfilled(item).to_lowercase();
    if !item.contains(char::is_alphabetic) || Armour::find(&item).is_none() {
        return false;
    }
    let worn = draft.get("armour").and_then(|worn| worn.as_str());
    let both = worn.map(|worn| format!("{worn} and {item}"));
    match both.filter(|both| Armour::find(both) != worn.and_then(Armour::find)) {
        Some(both) if Armour::find(&both).is_some() => draft.replace("armour", both),
        _ => draft.set("armour", item),
    }
    true
}
