//! Strength, Dexterity and Charisma (PHB 9-13), and the reaction table (DMG 63).

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::table;

table!(STRENGTH: StrengthRow = "strength.csv");
table!(DEXTERITY: Dexterity = "dexterity.csv");
table!(CHARISMA: Charisma = "charisma.csv");
table!(REACTIONS: Reaction = "reactions.csv");

#[derive(Deserialize)]
struct StrengthRow {
    from_score: Strength,
    to_hit: i32,
    damage: i32,
}

/// A Strength score, with its percentile if exceptional.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Strength {
    pub score: u8,
    percentile: u8,
}

impl Strength {
    pub const AVERAGE: Self = Self { score: 10, percentile: 0 };

    fn row(self) -> &'static StrengthRow {
        STRENGTH.iter().rfind(|row| row.from_score <= self).expect("a score is at least 3")
    }

    /// What is left when some points are lost. A percentile goes with the first, and the table ends at 3.
    pub fn less(self, points: u8) -> Self {
        if points == 0 { self } else { Self { score: self.score.saturating_sub(points).max(3), percentile: 0 } }
    }

    pub fn to_hit(self) -> i32 {
        self.row().to_hit
    }

    pub fn damage(self) -> i32 {
        self.row().damage
    }
}

impl FromStr for Strength {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Vec<_> =
            text.trim_end_matches([')', '%', ' ']).split(['/', '(']).map(|part| part.trim().parse()).collect();
        match parts[..] {
            [Ok(score @ 3..=18)] => Ok(Self { score, percentile: 0 }),
            [Ok(18), Ok(0)] => Ok(Self { score: 18, percentile: 100 }),
            [Ok(18), Ok(percentile @ 1..=100)] => Ok(Self { score: 18, percentile }),
            _ => Err(format!("\"{text}\" is not a Strength from 3 to 18/00")),
        }
    }
}

impl TryFrom<String> for Strength {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.percentile {
            0 => write!(f, "{}", self.score),
            percentile => write!(f, "18/{:02}", percentile % 100),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Dexterity {
    pub score: u8,
    /// For surprise, and for a missile's initiative and attack roll.
    pub reaction: i32,
    /// Added to armour class.
    pub defence: i8,
}

impl Dexterity {
    /// The row for a score from 3 to 18.
    pub fn of(score: u8) -> Self {
        DEXTERITY[usize::from(score) - 3]
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Charisma {
    pub score: u8,
    pub loyalty: i32,
    pub reaction: i32,
}

impl Charisma {
    /// The row for a score from 3 to 18.
    pub fn of(score: u8) -> Self {
        CHARISMA[usize::from(score) - 3]
    }
}

/// One band of the reaction table.
#[derive(Debug, Deserialize)]
pub struct Reaction {
    pub name: String,
    up_to: i32,
    pub ends_fight: bool,
}

impl Reaction {
    pub fn bands() -> &'static [Self] {
        &REACTIONS
    }

    /// The index of the band for an adjusted d100.
    pub fn band(roll: i32) -> usize {
        REACTIONS.iter().position(|band| roll <= band.up_to).unwrap_or(REACTIONS.len() - 1)
    }
}
