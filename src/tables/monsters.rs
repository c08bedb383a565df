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
    let singles = own.chain(aliases);
    // `Typed` forgives a plain s by itself.
    let plural = |name: &str| Some(names::plural(name)).filter(|plural| plural.strip_suffix('s') != Some(name));
    let plurals = singles.clone().filter_map(|(name, monster)| Some((plural(name)?, monster)));
    let all = singles.map(|(name, monster)| (name.to_owned(), monster)).chain(plurals);
    all.map(|(name, monster)| (names::squash(&name), monster)).collect()
});

/// What a creature may be. Each is a combatant's field, a kind that traits work against, and a name in formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Person,
    /// A natural mammal, bird or reptile, of any size.
    Animal,
    /// An animal that is no bird or reptile.
    Mammal,
    Giant,
    /// Summoned, or from another plane.
    Conjured,
    Undead,
    /// It understands speech.
    Understands,
    /// It wears or wields metal.
    Metal,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Person,
        Self::Animal,
        Self::Mammal,
        Self::Giant,
        Self::Conjured,
        Self::Undead,
        Self::Understands,
        Self::Metal,
    ];

    pub fn name(self) -> &'static str {
        ["person", "animal", "mammal", "giant", "conjured", "undead", "understands", "metal"][self as usize]
    }
}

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
    /// Its reach in feet: its usual weapon's length, or that of a neck, tail or tentacle.
    pub length: String,
    /// Its damage and reach are its own, whatever it wields.
    #[serde(deserialize_with = "flag")]
    pub keeps_damage: bool,
    #[serde(deserialize_with = "flag")]
    pub quadruped: bool,
    pub int: String,
    /// Parted by semicolons, as are its traits.
    pub kinds: String,
    /// 1 or 0, where it does not follow from its Intelligence.
    understands: Option<u8>,
    /// 1 or 0, where it does not follow from its `weapon`.
    metal: Option<u8>,
    pub traits: String,
    pub not_simulated: String,
    pub alignment: String,
    /// Its flying rate.
    pub fly: String,
    /// An animal's, in pounds. It is an estimate, since the Monster Manual seldom gives one.
    pub weight: String,
}

fn flag<'de, D: Deserializer<'de>>(cell: D) -> Result<bool, D::Error> {
    u8::deserialize(cell).map(|flag| flag == 1)
}

impl Monster {
    /// As a combatant's `monster`, it says that a stat block's name is a coincidence.
    pub const NONE: &str = "none";

    pub fn all() -> &'static [Self] {
        &MONSTERS
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> + Clone {
        self.aliases.split_terminator(';')
    }

    /// Whether it is of a kind, if the bestiary says.
    pub fn is(&self, kind: Kind) -> Option<bool> {
        match kind {
            Kind::Understands => self.understands.map(|flag| flag == 1),
            Kind::Metal => self.metal.map(|flag| flag == 1),
            _ => Some(self.kinds.split(';').any(|own| own == kind.name())),
        }
    }

    pub fn find(text: &str) -> Option<&'static Self> {
        let typed = Typed::new(text);
        SPELLINGS.iter().find(|(name, _)| typed.spells(name)).map(|&(_, monster)| monster)
    }
}
