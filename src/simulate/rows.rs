//! The rows that an encounter's results have, and the values that each can take.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Arm;
use crate::engine::{Encounter, Measure, Metric, Scale};
use crate::sides::Side;

/// Every row, with one for each length of fight up to the `longest`.
pub fn of(arm @ Arm { setup, day, .. }: &Arm, longest: usize) -> Vec<Measure> {
    let encounter = &setup.encounter;
    // A fight has its first length even if none ended, since reports know a fight by it.
    let lengths = (shortest(encounter)..=longest.max(1)).filter(|_| encounter.last_round > 1 && day.is_none());
    let all = arm.measures().rows.iter().cloned().chain(lengths.map(|rounds| length(encounter, rounds)));
    // No figure without its rules.
    all.filter(setup.soundness()).collect()
}

/// The row for a length of fight. Its counter follows the encounter's own.
pub fn length(encounter: &Encounter, rounds: usize) -> Measure {
    Measure {
        metric: Metric::FightLength,
        subject: String::new(),
        versus: rounds.to_string(),
        after: String::new(),
        counter: encounter.counters() + rounds,
        scale: Scale::Chance,
    }
}

pub fn by_key(rows: &[Measure]) -> FxHashMap<(Metric, &str, &str, &str), &Measure> {
    rows.iter().map(|row| (row.key(), row)).collect()
}

/// Surprise or a parley can end a fight before round 1.
fn shortest(encounter: &Encounter) -> usize {
    usize::from(!encounter.scenario.surprise && !encounter.scenario.reaction)
}

/// The least and the most that a row's figure could be.
pub fn possible(encounter: &Encounter, row: &Measure) -> RangeInclusive<f64> {
    let scenario = &encounter.scenario;
    match row.metric {
        metric if metric.is_probability() => 0.0..=1.0,
        Metric::Rounds => shortest(encounter) as f64..=encounter.last_round.into(),
        Metric::Casualties => {
            let side = Side::BOTH.into_iter().filter(|&side| scenario.sides[side] == row.subject);
            0.0..=side.flat_map(|side| scenario.on_side(side)).map(|one| one.count as f64).sum()
        }
        _ => 0.0..=f64::INFINITY,
    }
}
