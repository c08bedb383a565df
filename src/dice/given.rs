//! Dice for a worked round: those that the user gives, and seeded ones for the rest.

use super::{Check, Dice, Purpose, Seeded, Slot, Total};

pub struct Given {
    /// For each round, one die for each who rolls.
    pub initiative: Vec<Vec<u8>>,
    pub surprise: Option<[u8; 2]>,
    pub rest: Seeded,
}

impl Dice for Given {
    const IS_TOLD: bool = true;

    fn pick(&mut self, slot: Slot, options: u32) -> u32 {
        self.rest.pick(slot, options)
    }

    fn total(&mut self, slot: Slot, total: &Total) -> i32 {
        self.rest.total(slot, total)
    }

    fn d20(&mut self, slot: Slot, needed: i32) -> Check {
        self.rest.d20(slot, needed)
    }

    fn given(&self, purpose: Purpose, round: u16) -> Option<&[u8]> {
        match purpose {
            Purpose::Surprise => self.surprise.as_ref().map(|dice| &dice[..]),
            _ => self.initiative.get(usize::from(round).checked_sub(1)?).map(Vec::as_slice),
        }
    }
}
