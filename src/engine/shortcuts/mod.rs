//! Ways to the very outcome that the rules would give, sooner. Each lists the needs that it supports, and
//! runs only when a fight has no others.

mod lanes;

mod support;

pub use lanes::{LaneTables, play_many};

use crate::dice::Dice;
use crate::engine::rules::Fight;

use crate::engine::trial::Stage;

impl<D: Dice> Fight<'_, D> {
    /// Plays a whole trial, and leaves its results in `outcome`.
    pub fn play(&mut self) {
        let first = self.begin();
        self.play_on(first, |_| false);
    }

    /// Plays on to the trial's end, unless it is called off between two rounds. True if it is.
    fn play_on(&mut self, stage: Stage, is_called_off: impl Fn(&Self) -> bool) -> bool {
        self.play_until(stage, |fight, next| next == Stage::Declarations && is_called_off(fight)) != Stage::Over
    }
}
