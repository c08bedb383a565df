//! The ground that figures and areas of effect take up.

use super::units::{FOOT, Inches, REACH};
use crate::rules::{Flanks, Ruleset};
use crate::scenario::{Combatant, Scenario, Shape};
use crate::sides::Side;
use crate::tables::Size;

/// Rows in a corridor are this far apart.
pub const ROW: Inches = 5 * FOOT;

pub struct Area {
    pub shape: Shape,
    /// Along the line of battle, and across it at its widest.
    pub length: Inches,
    pub width: Inches,
    /// How many man-sized figures it has room for, where the files that it covers do not settle that.
    pub holds: f64,
}

impl Area {
    /// Whether it reaches from wall to wall, so that nobody can go round it.
    pub fn fills_the_way(&self, scenario: &Scenario) -> bool {
        scenario.width.is_some_and(|feet| feet * FOOT <= self.width)
    }

    /// `size` is a burst's radius, or the length of a cone or line.
    pub fn new(shape: Shape, size: Inches, width: Inches) -> Self {
        match shape {
            Shape::Burst => {
                let ground = std::f64::consts::PI * f64::from(size) * f64::from(size);
                Self { shape, length: 2 * size, width: 2 * size, holds: ground / f64::from(ROW * ROW) }
            }
            Shape::Cone | Shape::Line => Self { shape, length: size, width, holds: f64::INFINITY },
        }
    }

    /// A burst that spreads to fill so many cubic feet, between walls and under a ceiling (PHB 73).
    pub fn filling(self, cubic_feet: f64, width: i32, height: i32) -> Self {
        let floor = cubic_feet / f64::from(height);
        let across = floor.sqrt().min(width.into());
        let [length, across] = [floor / across, across].map(|feet| (feet * f64::from(FOOT)) as Inches);
        if length > self.length { Self { length, width: across, holds: f64::INFINITY, ..self } } else { self }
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

/// The real inches that a figure takes up each way in a crowd on open ground: 5 feet to a man.
pub fn spacing(size: Size) -> Inches {
    frontage(size) * ROW / frontage(Size::Medium)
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

/// Where an attacker stands round its foe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    Front,
    Flank,
    Rear,
}

/// Of six round a man, three are in front, two on the flanks and one behind (DMG 69-70). These are the
/// places of the first three, and of the first five.
const FRONT: u8 = ROOM / 6 * 3;
const FRONT_AND_FLANKS: u8 = ROOM / 6 * 5;

impl Bearing {
    /// For one who takes a `share` of the room round a foe, when so much is `taken`. It goes by the middle of its place.
    pub fn new(rules: &Ruleset, taken: u8, share: u8) -> Self {
        match (rules.options.attacks.flanks, taken + share / 2) {
            (Flanks::None, _) | (_, ..=FRONT) | (Flanks::RearOnly, ..=FRONT_AND_FLANKS) => Self::Front,
            (_, ..=FRONT_AND_FLANKS) => Self::Flank,
            _ => Self::Rear,
        }
    }
}

/// The room round any of a side in which one place is as good as another. `traits_tell` if some trait guards only the front.
pub fn even_room(scenario: &Scenario, rules: &Ruleset, side: Side, traits_tell: bool) -> u8 {
    let has_a_guard = |one: &Combatant| one.dexterity.defence < 0 || one.armour.is_some_and(|own| own.shield != 0);
    match rules.options.attacks.flanks {
        Flanks::None => ROOM,
        Flanks::AndRear if traits_tell || scenario.ever_on_side(side).any(has_a_guard) => FRONT,
        Flanks::AndRear | Flanks::RearOnly => FRONT_AND_FLANKS,
    }
}

/// Whether a side has more strikers than could stand in so much `room` round one of its foes.
pub fn can_crowd(scenario: &Scenario, rules: &Ruleset, side: Side, room: u8) -> bool {
    let most =
        |size: Size| scenario.ever_on_side(side.other()).map(|foe| shares(rules, foe.size)[size as usize - 1]).max();
    let strikers = scenario.ever_on_side(side).filter(|one| {
        one.melee.is_some() || one.magic.iter().flat_map(|magic| &magic.delivery).any(|own| own.is_a_hostile_touch())
    });
    strikers.map(|one| one.count * usize::from(most(one.size).unwrap_or(0))).sum::<usize>() > room.into()
}
