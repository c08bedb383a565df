//! What an experienced player knows before a die is rolled: how hard each creature hits, and what each spell should
//! do to it. Every figure comes from asking the rules, goes by the dice's average, and is worked out when first wanted.

mod chances;
mod harm;
mod prospect;
mod shift;
mod strength;

pub use chances::Chances;
pub use harm::Harm;
pub use prospect::{Change, Prospect};
pub use shift::Shift;
pub use strength::{Strength, usual_coverage};

use std::sync::OnceLock;

use crate::dice::Roll;
use crate::engine::questions::View;
use crate::engine::state::State;
use crate::engine::tables::{Encounter, Few, Id, Troop};
use crate::scenario::{HitPoints, TraitId};
use crate::sides::Side;

/// One entry for each troop.
type ByTroop<T> = OnceLock<Box<[T]>>;

/// A side is judged by no more than this many of its troops.
const MOST_SAMPLED: usize = 8;

pub struct Estimates {
    opening: OnceLock<State>,
    strengths: ByTroop<Strength>,
    /// By the troop that attacks; by the troop and each piece of its magic; and by condition.
    harms: Vec<ByTroop<Harm>>,
    prospects: Vec<Vec<ByTroop<Prospect>>>,
    shifts: Vec<ByTroop<OnceLock<Shift>>>,
}

fn unknown<T>(count: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

impl Estimates {
    pub fn new(encounter: &Encounter) -> Self {
        Self {
            opening: OnceLock::new(),
            strengths: OnceLock::new(),
            harms: unknown(encounter.troops.len()),
            prospects: encounter.troops.iter().map(|troop| unknown(troop.magic.len())).collect(),
            shifts: unknown(encounter.traits.conditions.len()),
        }
    }

    fn opening<'a>(&'a self, encounter: &'a Encounter) -> View<'a> {
        View { encounter, state: self.opening.get_or_init(|| State::fresh(encounter)) }
    }

    fn for_each_troop<T>(&self, encounter: &Encounter, own: impl Fn(View, Id) -> T) -> Box<[T]> {
        encounter.troops.iter().map(|troop| own(self.opening(encounter), troop.members.start)).collect()
    }

    pub fn strengths(&self, encounter: &Encounter) -> &[Strength] {
        self.strengths.get_or_init(|| strength::of_all(self.opening(encounter)))
    }

    /// What one of a troop does to one of each other.
    pub fn harms(&self, encounter: &Encounter, troop: u16) -> &[Harm] {
        let id = encounter.troops[usize::from(troop)].members.start;
        self.harms[usize::from(troop)]
            .get_or_init(|| self.for_each_troop(encounter, |view, foe| Harm::new(view, id, foe)))
    }

    /// What a piece of one troop's magic does to one of each.
    pub fn prospects(&self, encounter: &Encounter, troop: u16, nth: u8) -> &[Prospect] {
        self.prospects[usize::from(troop)][usize::from(nth)].get_or_init(|| {
            let Troop { members, magic, .. } = &encounter.troops[usize::from(troop)];
            self.for_each_troop(encounter, |view, id| {
                Prospect::of_magic(view, members.start, &magic[usize::from(nth)], id)
            })
        })
    }

    /// What a condition does to one of a troop.
    pub fn shift(&self, encounter: &Encounter, condition: TraitId, troop: u16) -> &Shift {
        let nth = encounter.traits[condition].bit.bits().trailing_zeros() as usize;
        let by_troop = self.shifts[nth].get_or_init(|| unknown(encounter.troops.len()).into());
        let id = encounter.troops[usize::from(troop)].members.start;
        by_troop[usize::from(troop)].get_or_init(|| Shift::new(self.opening(encounter), condition, id))
    }
}

fn mean(roll: Roll) -> f32 {
    (roll.least() + roll.most()) as f32 / 2.0
}

/// What a creature's kind would lead one to expect, since nobody sees its hit dice rolled.
fn usual_hit_points(encounter: &Encounter, id: Id) -> f32 {
    match &encounter.combatant(id).hit_points {
        HitPoints::Rolled(roll) => mean(*roll).max(1.0),
        HitPoints::Each(points) => points.iter().sum::<i32>() as f32 / points.len() as f32,
    }
}

/// The chance that a d20 comes up so high.
fn chance_of(needed: i32) -> f32 {
    (21 - needed).clamp(0, 20) as f32 / 20.0
}

/// Figures that are typical of a side, each with the number that it stands for.
fn sample(encounter: &Encounter, side: Side) -> Few<(Id, f32)> {
    let alike = |&one: &Id, &other: &Id| encounter.troop(one).band == encounter.troop(other).band;
    let mut line = encounter.lines[side].clone();
    line.sort_by_key(|&id| encounter.troop(id).band);
    let bands: Vec<&[Id]> = line.chunk_by(alike).collect();
    let size = |some: &[&[Id]]| some.iter().map(|band| band.len()).sum::<usize>() as f32;
    bands.chunks(bands.len().div_ceil(MOST_SAMPLED).max(1)).map(|some| (some[0][0], size(some))).collect()
}
