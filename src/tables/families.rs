//! Families of monsters, for the weapons that are a bane to one (DMG 165).

use serde::Deserialize;

use super::table;
use crate::names;

table!(FAMILIES: Family = "families.csv");

#[derive(Debug, Deserialize)]
pub struct Family {
    /// The word that a trait works `against`.
    pub kind: String,
    /// Words in its members' names, and in those of others that only sound like them.
    names: String,
    but_not: String,
    /// Words in the names of abilities that only its members have.
    abilities: String,
}

fn has_any(name: &str, phrases: &str) -> bool {
    let words = names::words(name);
    phrases.split_terminator(';').map(names::words).any(|phrase| words.windows(phrase.len()).any(|run| run == phrase))
}

impl Family {
    pub fn all() -> &'static [Self] {
        &FAMILIES
    }

    pub fn takes_in(&self, creature: &str) -> bool {
        has_any(creature, &self.names) && !has_any(creature, &self.but_not)
    }

    pub fn is_shown_by(&self, ability: &str) -> bool {
        has_any(ability, &self.abilities)
    }
}
