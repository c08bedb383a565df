//! Ways to the very outcome that the rules would give, sooner. Each lists the needs that it supports, and
//! runs only when a fight has no others.
//!
//! The dice are the same, and a test holds each shortcut and the plain rules to the same outcome in every trial.

mod brawl;
mod lanes;
mod support;
mod tables;

use crate::dice::{Dice, Seeded, Trials};
use crate::engine::rules::Fight;
use crate::engine::trial::{Setup, Stage};
use brawl::Brawls;
use lanes::LaneTables;

/// The quickest way that suits an encounter.
pub enum Shortcut {
    Lanes(Box<LaneTables>),
    Brawls(Box<Brawls>),
}

impl Shortcut {
    /// `None` if the scenario or ruleset has more to it than any can play.
    pub fn new(setup: &Setup) -> Option<Self> {
        let setup = Some(setup).filter(|setup| setup.takes_shortcuts)?;
        let lanes = LaneTables::new(setup).map(|lanes| Self::Lanes(lanes.into()));
        lanes.or_else(|| Brawls::new(setup).map(|brawls| Self::Brawls(brawls.into())))
    }
}

/// Plays as many trials as `outcomes` has room for, and writes each one's in its place. Gives the
/// number of times that one took the shortcut.
pub fn play_many(
    fight: &mut Fight<Seeded>,
    shortcut: Option<&Shortcut>,
    trials: &mut Trials,
    outcomes: &mut [u64],
) -> usize {
    let mut door = match shortcut {
        Some(Shortcut::Lanes(tables)) => return lanes::play_many(fight, tables, trials, outcomes),
        Some(Shortcut::Brawls(brawls)) => Some(brawls.door()),
        None => None,
    };
    for outcome in outcomes.chunks_exact_mut(fight.outcome.len()) {
        fight.dice = trials.deal();
        match &mut door {
            Some(door) => door.play(fight),
            None => fight.play(),
        }
        outcome.copy_from_slice(&fight.outcome);
    }
    door.map_or(0, |door| door.entries)
}

impl<D: Dice> Fight<'_, D> {
    /// Plays a whole trial, and leaves its results in `outcome`.
    pub fn play(&mut self) {
        let first = self.begin();
        self.play_out(first);
    }

    fn play_out(&mut self, stage: Stage) {
        self.play_until(stage, |_, _| false);
    }
}
