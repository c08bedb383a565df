//! Dice as the books write them: `2d4+1`, `d6`, `2-8`, `5`.

use std::fmt;
use std::str::FromStr;

use crate::input::numbers;
use crate::limits;

/// Some dice of one kind, plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Roll {
    /// How many dice; 0 for a plain number.
    pub count: u32,
    /// Sides on each.
    pub sides: u32,
    /// Added to their sum.
    pub plus: i32,
}

/// The dice on a table, smallest first.
const USUAL_DICE: [u32; 9] = [2, 3, 4, 6, 8, 10, 12, 20, 100];

impl Roll {
    /// `count` dice of `sides`, plus a constant.
    pub const fn new(count: u32, sides: u32, plus: i32) -> Self {
        Self { count, sides, plus }
    }

    /// A number that needs no dice.
    pub const fn fixed(number: i32) -> Self {
        Self::new(0, 1, number)
    }

    /// The lowest total.
    pub fn least(self) -> i32 {
        self.count as i32 + self.plus
    }

    /// The highest total.
    pub fn most(self) -> i32 {
        (self.count * self.sides) as i32 + self.plus
    }

    /// The same dice with more added.
    pub fn raised(self, more: i32) -> Self {
        Self { plus: self.plus + more, ..self }
    }

    /// The usual dice for a printed range: 2-8 is 2d4, 2-7 is 1d6+1 and 3-12 is 3d4.
    fn for_range(low: u32, high: u32) -> Result<Self, String> {
        if low > high {
            return Err(format!("the range {low}-{high} runs backwards"));
        }
        if low == high {
            return Ok(Self::fixed(low as i32));
        }
        if low > 0 && high.is_multiple_of(low) && USUAL_DICE[2..].contains(&(high / low)) {
            return Ok(Self::new(low, high / low, 0));
        }
        // The fewest real dice that span the range; a d2 or d3 only where nothing else fits.
        let span = high - low;
        let spanning = |dice: &[u32], most: u32| {
            let sides = dice.iter().rev().find(|&&sides| span.is_multiple_of(sides - 1))?;
            Some((span / (sides - 1), *sides)).filter(|&(count, _)| count <= most)
        };
        let (count, sides) = spanning(&USUAL_DICE[2..], low.max(1))
            .or_else(|| spanning(&USUAL_DICE[..2], low.clamp(1, 2)))
            .unwrap_or((1, span + 1));
        Ok(Self::new(count, sides, low as i32 - count as i32))
    }

    fn within_limits(self) -> Result<Self, String> {
        if self.count > limits::DICE {
            Err(format!("{} dice is past the limit of {} in one roll", self.count, limits::DICE))
        } else if self.sides > limits::SIDES {
            Err(format!("{} sides is past the limit of {} on a die", self.sides, limits::SIDES))
        } else if self.plus.abs() > limits::POINTS {
            Err(format!("{} is past the limit of {} points", self.plus.abs(), limits::POINTS))
        } else {
            Ok(self)
        }
    }
}

impl FromStr for Roll {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tidy = numbers::ungrouped(text).to_lowercase().replace(['–', '—', '−'], "-");
        let tidy = tidy.replace(" to ", "-").replace("d%", "d100");
        let number = |digits: &str| {
            let digits = digits.trim();
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(format!("\"{}\" cannot be read as dice", text.trim()));
            }
            let number = digits.parse().ok().filter(|&number: &u32| number <= 1_000_000);
            number.ok_or_else(|| {
                let (dice, sides, points) = (limits::DICE, limits::SIDES, limits::POINTS);
                format!("{digits} is past the limits of {dice} dice, {sides} sides and {points} points")
            })
        };
        let (dice, plus) = match tidy.split_once('+') {
            Some((dice, plus)) => (dice, number(plus)? as i32),
            None => (tidy.as_str(), 0),
        };
        let roll = if let Some((count, rest)) = dice.split_once('d') {
            let (sides, minus) = rest.split_once('-').unwrap_or((rest, "0"));
            let count = if count.trim().is_empty() { 1 } else { number(count)? };
            let sides = number(sides)?;
            if count == 0 || sides == 0 {
                return Err(format!("\"{}\" has no dice to roll", text.trim()));
            }
            Self::new(count, sides, -(number(minus)? as i32))
        } else if let Some((low, high)) = dice.split_once('-') {
            Self::for_range(number(low)?, number(high)?)?
        } else {
            Self::fixed(number(dice)? as i32)
        };
        roll.raised(plus).within_limits()
    }
}

impl TryFrom<String> for Roll {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.count, self.plus) {
            (0, plus) => write!(f, "{plus}"),
            (count, 0) => write!(f, "{count}d{}", self.sides),
            (count, plus) => write!(f, "{count}d{}{plus:+}", self.sides),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_become_the_dice_that_players_use() {
        let usual = "1-6=1d6 2-8=2d4 2-7=1d6+1 3-18=3d6 2-5=1d4+1 3-9=2d4+1 3-12=3d4 2-16=2d8 1-2=1d2 \
                     5-8=1d4+4 4-10=2d4+2 7-12=1d6+6 0-3=1d4-1 1-5=1d5 5-30=5d6 2-4=1d3+1 3-6=1d4+2 1–8+1=1d8+1";
        for (range, dice) in usual.split_whitespace().filter_map(|pair| pair.split_once('=')) {
            assert_eq!(range.parse::<Roll>().unwrap().to_string(), dice, "{range}");
        }
    }

    #[test]
    fn every_range_keeps_its_ends() {
        for low in 0..40 {
            for high in low..120 {
                let roll = Roll::for_range(low, high).unwrap();
                assert_eq!((roll.least(), roll.most()), (low as i32, high as i32));
            }
        }
    }

    #[test]
    fn bad_dice_are_refused() {
        for text in ["", "d", "2d", "0d6", "1d0", "8-2", "1d6+", "1d6+1d4", "101d6", "1d1001", "1 2", "-3"] {
            assert!(text.parse::<Roll>().is_err(), "{text}");
        }
    }
}
