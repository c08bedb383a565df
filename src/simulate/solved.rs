//! Exact odds as results give them: a fight that is unfinished has no length.

use super::chance::Chance;
use super::exact::Solution;
use super::rows;
use crate::engine::{Encounter, Measure, Metric};

/// What is left of a chance by less than this is rounding error.
const NOTHING: f64 = 1e-9;

pub struct Solved {
    solution: Solution,
    /// The chance of ending in each round, where some fights never end.
    endings: Option<Vec<f64>>,
}

impl Solved {
    pub fn new(encounter: &Encounter, solution: Solution) -> Self {
        let chance = |row: &Measure| solution.value(row).map_or(0.0, |chance| chance.value);
        let unfinished = encounter.measures().rows.iter().find(|row| row.metric == Metric::Unfinished).map(chance);
        let endings = unfinished.filter(|&unfinished| unfinished > 0.0).map(|unfinished| {
            let last = usize::from(encounter.last_round);
            let mut endings: Vec<f64> = (0..=last).map(|rounds| chance(&rows::length(encounter, rounds))).collect();
            endings[last] = Some(endings[last] - unfinished).filter(|&left| left >= NOTHING).unwrap_or(0.0);
            endings
        });
        Self { solution, endings }
    }

    /// `None` if it is not known, or is the mean length of fights that never end.
    pub fn value(&self, encounter: &Encounter, row: &Measure) -> Option<Chance> {
        match (&self.endings, row.metric) {
            (Some(endings), Metric::FightLength) => {
                Some(endings.get(row.counter - encounter.counters()).copied().unwrap_or(0.0).into())
            }
            (Some(endings), Metric::Rounds) => {
                let ended: f64 = endings.iter().sum();
                let rounds: f64 = endings.iter().zip(0..).map(|(chance, rounds)| chance * f64::from(rounds)).sum();
                (ended > 0.0).then(|| (rounds / ended).into())
            }
            _ => self.solution.value(row),
        }
    }

    /// The most rounds that are worth a row.
    pub fn longest(&self) -> usize {
        match &self.endings {
            Some(endings) => endings.iter().rposition(|&chance| chance >= NOTHING).unwrap_or(0),
            None => self.solution.longest(),
        }
    }
}
