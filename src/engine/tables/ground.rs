//! The ground that figures and areas of effect take up.

use super::units::{FOOT, Inches, REACH};
use crate::rules::Ruleset;
use crate::scenario::{Scenario, Shape};
use crate::sides::Side;
use crate::tables::Size;

/// Rows in a corridor are this far apart.
pub const ROW: Inches = 5 * FOOT;

pub struct Area {
    pub shape: Shape,
    /// Along the line of battle, and across it at its widest.
    pub length: Inches,
    pub width: Inches,
    /// How many man-sized figures it covers in the open.
    pub holds: f64,
}

impl Area {
    /// `size` is a burst's radius, or the length of a cone or line.
    pub fn new(shape: Shape, size: Inches, width: Inches) -> Self {
        let (length, width, share_of_its_box) = match shape {
            Shape::Burst => (2 * size, 2 * size, std::f64::consts::FRAC_PI_4),
            Shape::Cone => (size, width, 0.5),
            Shape::Line => (size, width, 1.0),
        };
        let holds = share_of_its_box * f64::from(length) * f64::from(width) / f64::from(ROW * ROW);
        Self { shape, length, width, holds }
    }

    /// The farthest that it can catch anyone from its caster.
    pub fn farthest(&self, range: Inches) -> Inches {
        match self.shape {
            Shape::Burst => range + self.length / 2 - 1,
            Shape::Cone => self.length.max(REACH),
            Shape::Line => range + self.length - 1,
        }
    }

    /// How wide it is, so far from its caster.
    pub fn width_at(&self, depth: Inches) -> Inches {
        match self.shape {
            Shape::Cone => (i64::from(self.width) * i64::from(depth) / i64::from(self.length)) as Inches,
            Shape::Burst | Shape::Line => self.width,
        }
    }
}

/// The real inches that a figure takes up abreast: four small, three man-sized or two large in 10 feet.
pub fn frontage(size: Size) -> Inches {
    [REACH / 4, REACH / 3, REACH / 2][size as usize - 1]
}

/// The ground that a figure takes in the open, against a man's 25 square feet.
pub fn footprint(size: Size) -> f64 {
    (f64::from(frontage(size)) / f64::from(frontage(Size::Medium))).powi(2)
}

/// The room around any figure. An attacker takes up a share of it.
pub const ROOM: u8 = 240;

/// The share that an attacker of each size takes, from how many of that size fit round the target (DMG 69).
pub fn shares(rules: &Ruleset, target: Size) -> [u8; 3] {
    rules.options.attacks.room[target as usize - 1].map(|fit| ROOM / fit)
}

/// Whether a side has more strikers than could fit round one of its foes.
pub fn can_crowd(scenario: &Scenario, rules: &Ruleset) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let most =
            |size: Size| scenario.on_side(side.other()).map(|foe| shares(rules, foe.size)[size as usize - 1]).max();
        let strikers = scenario.on_side(side).filter(|one| {
            one.melee.is_some()
                || one.magic.iter().flat_map(|magic| &magic.delivery).any(|own| own.is_a_hostile_touch())
        });
        strikers.map(|one| one.count * usize::from(most(one.size).unwrap_or(0))).sum::<usize>() > ROOM.into()
    })
}
