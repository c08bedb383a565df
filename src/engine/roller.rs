//! Working out a formula in the middle of a fight, with its dice rolled as it asks for them.

use super::{Fight, Observer};
use crate::dice::{Dice, Purpose, Slot, Total};
use crate::formula::{Facts, Formula, Roller, Trouble};

/// The dice of one occasion. A die asked for twice, as for each victim of a spell, is rolled once.
pub struct Occasion {
    pub purpose: Purpose,
    pub actor: u16,
    /// Tells apart an actor's occasions in one round; below 2^16.
    pub nth: u32,
    pub rolled: Vec<(u32, i32)>,
}

impl Occasion {
    pub fn new(purpose: Purpose, actor: u16, nth: u32) -> Self {
        Self { purpose, actor, nth, rolled: Vec::new() }
    }
}

struct Live<'a, D> {
    dice: &'a mut D,
    beat: u16,
    occasion: &'a mut Occasion,
}

impl<D: Dice> Live<'_, D> {
    fn once(&mut self, which: u32, sides: u32, roll: impl FnOnce(&mut D, Slot) -> i32) -> Result<i32, Trouble> {
        let Occasion { purpose, actor, nth, rolled } = self.occasion;
        let key = which << 10 | (sides - 1);
        if let Some(&(_, value)) = rolled.iter().find(|(known, _)| *known == key) {
            return Ok(value);
        }
        let value = roll(self.dice, Slot::new(self.beat, *purpose, *actor, (1 + which % 2047) << 16 | *nth));
        rolled.push((key, value));
        Ok(value)
    }
}

impl<D: Dice> Roller for Live<'_, D> {
    fn die(&mut self, which: u32, sides: u32) -> Result<i32, Trouble> {
        self.once(which, sides, |dice, slot| dice.pick(slot, sides) as i32 + 1)
    }

    fn total(&mut self, which: u32, total: &Total) -> Result<i32, Trouble> {
        self.once(which, total.roll().sides, |dice, slot| dice.total(slot, total))
    }
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    /// A formula's value. If it has none, the run is faulted and the value is 0.
    pub(super) fn reckon(&mut self, formula: &Formula, facts: &[f64], occasion: &mut Occasion) -> f64 {
        let mut roller = Live { dice: &mut self.dice, beat: self.state.beat, occasion };
        formula.evaluate(Facts::alone(facts), &mut roller).unwrap_or_else(|trouble| {
            self.fault.get_or_insert_with(|| formula.fault("the formula", trouble, "in the course of the fight"));
            0.0
        })
    }
}
