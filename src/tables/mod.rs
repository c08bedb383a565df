//! The books' tables, embedded from `data/tables`.

mod abilities;
mod armour;
mod classes;
mod devices;
mod families;
mod landmarks;
mod matrices;
mod monsters;
mod quantities;
mod slots;
mod specialists;
mod spells;
mod turning;
mod weapons;

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use abilities::{Charisma, Dexterity, Reaction, Strength};
pub use armour::Armour;
pub use classes::Class;
pub use devices::Device;
pub use families::Family;
pub use landmarks::landmark;
pub use matrices::{SaveKind, Training, needed_to_hit};
pub use monsters::{Kind, Monster};
pub use quantities::{ArmourClass, HitDice, Rate, Size, SpeedFactor, SurpriseChance};
pub use slots::Slots;
pub use specialists::Specialist;
pub use spells::Spell;
pub use turning::{Turning, Undead};
pub use weapons::{AgainstArmour, Missile, SetAgainst, Weapon};

use crate::names::{self, Typed};

fn rows<T: DeserializeOwned>(text: &str) -> Vec<T> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .collect::<Result<_, _>>()
        .expect("an embedded table is sound")
}

/// Declares a table that is read on first use.
macro_rules! table {
    ($name:ident: $row:ty = $file:literal) => {
        static $name: std::sync::LazyLock<Vec<$row>> =
            std::sync::LazyLock::new(|| $crate::tables::rows(include_str!(concat!("../../data/tables/", $file))));
    };
}
use table;

#[derive(Deserialize)]
struct Alias {
    table: String,
    alias: String,
    name: String,
    /// The alias could mean several things, and this is the usual one.
    guessed: bool,
    #[serde(skip)]
    squashed: String,
}

static ALIASES: LazyLock<Vec<Alias>> = LazyLock::new(|| {
    let aliases: Vec<Alias> = rows(include_str!("../../data/tables/aliases.csv"));
    aliases.into_iter().map(|row| Alias { squashed: names::squash(&row.alias), ..row }).collect()
});

fn alias(table: &str, typed: &Typed) -> Option<&'static Alias> {
    ALIASES.iter().find(|row| row.table == table && typed.spells(&row.squashed))
}

/// What else a row of some table is called.
pub fn aliases<'a>(table: &'a str, name: &'a str) -> impl Iterator<Item = &'static str> + 'a {
    ALIASES.iter().filter(move |row| row.table == table && row.name == name).map(|row| row.alias.as_str())
}

/// The row that a name or one of its aliases means, and whether that was a guess at the usual one.
fn lookup<T>(table: &str, rows: &'static [T], name: fn(&T) -> &str, text: &str) -> Option<(&'static T, bool)> {
    let typed = Typed::new(text);
    let direct = rows.iter().find(|row| name(row) == text);
    match direct.or_else(|| rows.iter().find(|row| typed.spells(&names::squash(name(row))))) {
        Some(row) => Some((row, false)),
        None => {
            let alias = alias(table, &typed)?;
            Some((rows.iter().find(|row| name(row) == alias.name)?, alias.guessed))
        }
    }
}

/// `long sword +1`.
pub fn with_plus(name: &str, plus: i32) -> String {
    if plus == 0 { name.to_owned() } else { format!("{name} {plus:+}") }
}

/// Splits a magic bonus from either end of a name: `+1 spear`, `spear +1`, `spear, -2`.
pub fn split_plus(text: &str) -> (String, i32) {
    let text = text.replace(['–', '−'], "-");
    for (at, sign) in text.match_indices(['+', '-']) {
        let after = text[at + 1..].trim_start();
        let digits = after.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let stands_alone = !after[digits..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
        if let (Ok(plus @ 0..=20), true) = (after[..digits].parse::<i32>(), stands_alone) {
            return (format!("{} {}", &text[..at], &after[digits..]), if sign == "+" { plus } else { -plus });
        }
    }
    (text, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_alias_leads_to_its_row() {
        for row in ALIASES.iter() {
            let found = match row.table.as_str() {
                "weapon" => Weapon::find(&row.alias).is_some_and(|found| found.name == row.name),
                "missile" => Missile::find(&row.alias).is_some_and(|found| found.name == row.name),
                "class" => Class::find(&row.alias).is_some_and(|found| found.name == row.name),
                "spell" => Spell::versions(&row.alias).iter().any(|found| found.name == row.name),
                "device" => Device::functions(&row.alias).iter().any(|found| found.name == row.name),
                "ruleset" => crate::rules::called(&row.alias) == Some(row.name.as_str()),
                _ => Armour::find(&row.alias).is_some_and(|found| Some(found) == Armour::find(&row.name)),
            };
            assert!(found, "{} {}", row.table, row.alias);
        }
    }

    #[test]
    fn a_bonus_may_stand_at_either_end() {
        for (text, name, plus) in [
            ("+1 spear", "spear", 1),
            ("Longsword+2", "long sword", 2),
            ("sword, -2", "long sword", -2),
            ("sword, 2-handed", "two-handed sword", 0),
            ("sword-2H + 3", "two-handed sword", 3),
        ] {
            let (rest, found) = split_plus(text);
            assert_eq!((Weapon::find(&rest).map(|weapon| weapon.name.as_str()), found), (Some(name), plus));
        }
    }
}
