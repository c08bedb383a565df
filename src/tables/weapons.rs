//! Melee and missile weapons (PHB 37-38).

use serde::Deserialize;

use super::{Rate, SpeedFactor, lookup, table};
use crate::dice::Roll;

table!(WEAPONS: Weapon = "weapons.csv");
table!(MISSILES: Missile = "missiles.csv");

/// A weapon's adjustments against armour types 2 to 10.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct AgainstArmour(pub [i8; 9]);

impl TryFrom<String> for AgainstArmour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let numbers: Vec<i8> = text.split(' ').filter_map(|number| number.parse().ok()).collect();
        numbers.try_into().map(Self).map_err(|_| "nine numbers")
    }
}

/// The chargers against which a set weapon does double damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SetAgainst {
    Never,
    Large,
    Always,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Weapon {
    pub name: String,
    pub speed: SpeedFactor,
    /// The top of the book's range, where it gives one.
    pub slowest: SpeedFactor,
    /// In feet.
    pub length: f64,
    pub longest: f64,
    /// The book gives a fist none.
    pub damage: Option<Roll>,
    pub damage_large: Option<Roll>,
    pub two_handed: bool,
    /// It has no edge or point.
    pub blunt: bool,
    /// By the footnotes of the PHB's table.
    pub set_narrow: SetAgainst,
    /// By the DMG's wording, which takes in every spiked pole arm.
    pub set_broad: SetAgainst,
    pub lance: bool,
    /// A spear or pole arm, which can strike from the row behind.
    pub second_row: bool,
    pub against_armour: AgainstArmour,
    /// The weapon whose damage it does when its wielder is not mounted.
    pub on_foot: Option<String>,
    pub metal: bool,
    /// The magic item that it is, and the plus that this counts as against those whom only magic can hit.
    #[serde(skip)]
    pub item: Option<String>,
    #[serde(skip)]
    pub counts_as: i32,
    /// A user's own, for a house rule's formulas.
    #[serde(skip)]
    pub numbers: Vec<(String, f64)>,
}

impl Weapon {
    pub fn all() -> &'static [Self] {
        &WEAPONS
    }

    /// The weapon, and whether a short name such as "mace" was taken for the usual one.
    pub fn lookup(text: &str) -> Option<(&'static Self, bool)> {
        lookup("weapon", &WEAPONS, |weapon| &weapon.name, text)
    }

    pub fn find(text: &str) -> Option<&'static Self> {
        Self::lookup(text).map(|(weapon, _)| weapon)
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Missile {
    pub name: String,
    pub rate: Rate,
    /// Ranges, in game inches.
    pub short: f64,
    pub medium: f64,
    pub long: f64,
    pub damage: Roll,
    pub damage_large: Roll,
    pub blunt: bool,
    /// It is not hurled while a foe is in reach.
    pub needs_room: bool,
    /// It is a weapon thrown by hand.
    pub hurled: bool,
    pub against_armour: AgainstArmour,
    /// Its row of the specialists' table.
    pub specialist: String,
    /// How many are carried, if they can run out.
    pub ammunition: Option<u16>,
    /// A round's shots are loosed together, even where a ruleset allows only one.
    pub volley: bool,
    /// Too big to be dodged, or to count as a normal missile (DMG 63).
    pub boulder: bool,
    pub two_handed: bool,
    /// The magic item that it is, and the plus that this counts as against those whom only magic can hit.
    #[serde(skip)]
    pub item: Option<String>,
    #[serde(skip)]
    pub counts_as: i32,
    #[serde(skip)]
    pub numbers: Vec<(String, f64)>,
}

impl Missile {
    pub fn all() -> &'static [Self] {
        &MISSILES
    }

    /// The weapon, and whether a short name such as "bow" was taken for the usual one.
    pub fn lookup(text: &str) -> Option<(&'static Self, bool)> {
        lookup("missile", &MISSILES, |missile| &missile.name, text)
    }

    pub fn find(text: &str) -> Option<&'static Self> {
        Self::lookup(text).map(|(missile, _)| missile)
    }
}
