//! Dice for a worked round: those that the user gives, and seeded ones for the rest.

use super::{Address, Check, Dice, Purpose, Seeded, Total};

pub struct Given {
    /// For each round, one die for each who rolls.
    pub initiative: Vec<Vec<u8>>,
    pub surprise: Option<[u8; 2]>,
    pub rest: Seeded,
}

impl Given {
    /// Every die is seeded, and the trial is still told.
    pub fn none(rest: Seeded) -> Self {
        Self { initiative: Vec::new(), surprise: None, rest }
    }
}

impl Dice for Given {
    const IS_TOLD: bool = true;

    fn pick(&mut self, address: Address, options: u32) -> u32 {
        self.rest.pick(address, options)
    }

    fn total(&mut self, address: Address, total: &Total) -> i32 {
        self.rest.total(address, total)
    }

    fn d20(&mut self, address: Address, needed: i32) -> Check {
        self.rest.d20(address, needed)
    }

    fn given(&self, purpose: Purpose, round: u16) -> Option<&[u8]> {
        match purpose {
            Purpose::Surprise => self.surprise.as_ref().map(|dice| &dice[..]),
            _ => self.initiative.get(usize::from(round).checked_sub(1)?).map(Vec::as_slice),
        }
    }
}
