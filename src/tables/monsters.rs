//! A small bestiary: numbers only.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

use super::table;
use crate::names::{self, Typed};

table!(MONSTERS: Monster = "monsters.csv");

/// Every name, squashed, and then every alias and plural. Each combatant of each cell is looked for here.
static SPELLINGS: LazyLock<Vec<(String, &Monster)>> = LazyLock::new(|| {
    let own = MONSTERS.iter().map(|monster| (monster.name.as_str(), monster));
    let aliases = MONSTERS.iter().flat_map(|monster| monster.aliases().map(move |alias| (alias, monster)));
    let plurals = MONSTERS.iter().map(|monster| (names::plural(&monster.name), monster));
    // `Typed` forgives a plain s by itself.
    let plurals = plurals.filter(|(plural, monster)| plural.strip_suffix('s') != Some(&monster.name));
    let all = own.chain(aliases).map(|(name, monster)| (name.to_owned(), monster)).chain(plurals);
    all.map(|(name, monster)| (names::squash(&name), monster)).collect()
});

/// A monster's figures, as they would be typed in a scenario. An empty one is not given.
#[derive(Debug, Deserialize)]
pub struct Monster {
    pub name: String,
    aliases: String,
    pub hd: String,
    pub hp: String,
    pub ac: String,
    #[serde(rename = "move")]
    pub movement: String,
    pub size: String,
    pub damage: String,
    pub weapon: String,
    /// Its reach in feet.
    pub length: String,
    /// Its damage and reach are its own, whatever it wields.
    #[serde(deserialize_with = "flag")]
    pub keeps_damage: bool,
    #[serde(deserialize_with = "flag")]
    pub quadruped: bool,
    #[serde(deserialize_with = "flag")]
    pub mindless: bool,
    #[serde(deserialize_with = "flag")]
    pub undead: bool,
    #[serde(deserialize_with = "flag")]
    pub person: bool,
    /// Parted by semicolons.
    pub traits: String,
    pub not_simulated: String,
    pub alignment: String,
    /// Its flying rate.
    pub fly: String,
}

fn flag<'de, D: Deserializer<'de>>(cell: D) -> Result<bool, D::Error> {
    u8::deserialize(cell).map(|flag| flag == 1)
}

impl Monster {
    pub fn all() -> &'static [Self] {
        &MONSTERS
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.aliases.split_terminator(';')
    }

    pub fn find(text: &str) -> Option<&'static Self> {
        let typed = Typed::new(text);
        SPELLINGS.iter().find(|(name, _)| typed.spells(name)).map(|&(_, monster)| monster)
    }
}
