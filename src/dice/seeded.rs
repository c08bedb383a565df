//! Seeded dice. Each depends on the run's seed, the trial's number and its own slot alone.

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::{Check, Dice, Roll, Slot, Total};

/// SplitMix64's own stride: adding multiples of it jumps straight to any word of its stream.
const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Word `index` of the stream that starts at `key`.
#[inline(always)]
fn word(key: u64, index: u64) -> u64 {
    SplitMix64::from_seed(key.wrapping_add(index.wrapping_mul(STRIDE)).to_le_bytes()).next_u64()
}

/// The dice of a whole run.
#[derive(Clone, Copy, Debug)]
pub struct Seed(u64);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed).next_u64())
    }

    /// The dice of one trial, counted from 0.
    #[inline(always)]
    pub fn trial(self, index: u64) -> Seeded {
        Seeded(word(self.0, index))
    }
}

/// The dice of one trial.
#[derive(Clone, Copy, Debug)]
pub struct Seeded(u64);

impl Seeded {
    /// A stream of the slot's own, for when half a word is not enough.
    fn stream(self, slot: Slot) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(word(self.0, slot.word) ^ u64::from(slot.second))
    }

    /// Lemire's test: the few draws that would favour some faces are thrown away and drawn again.
    #[cold]
    fn unbiased(self, slot: Slot, options: u32, scaled: u64) -> u32 {
        if (scaled as u32) < options.wrapping_neg() % options {
            self.stream(slot).random_range(0..options)
        } else {
            (scaled >> 32) as u32
        }
    }

    #[inline(never)]
    fn handful(self, slot: Slot, roll: Roll) -> i32 {
        let mut stream = self.stream(slot);
        (0..roll.count).map(|_| stream.random_range(1..=roll.sides) as i32).sum::<i32>() + roll.plus
    }
}

impl Dice for Seeded {
    #[inline(always)]
    fn pick(&mut self, slot: Slot, options: u32) -> u32 {
        let bits = (word(self.0, slot.word) >> (32 * u32::from(slot.second))) as u32;
        let scaled = u64::from(bits) * u64::from(options);
        if (scaled as u32) < options { self.unbiased(slot, options, scaled) } else { (scaled >> 32) as u32 }
    }

    #[inline(always)]
    fn total(&mut self, slot: Slot, total: &Total) -> i32 {
        match total.pips() {
            [] => self.handful(slot, total.roll()),
            pips => total.least() + i32::from(pips[self.pick(slot, pips.len() as u32) as usize]),
        }
    }

    #[inline(always)]
    fn d20(&mut self, slot: Slot, needed: i32) -> Check {
        let face = self.pick(slot, 20) as i32 + 1;
        Check { face, made: face >= needed }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Purpose;
    use super::*;

    const DRAWS: u64 = 200_000;

    fn slot() -> Slot {
        Slot::new(1, Purpose::Attack, 0, 0)
    }

    /// Scaling 32 bits to three quarters of their range would give every third face twice its due.
    #[test]
    fn a_huge_die_shows_no_scaling_bias() {
        let thirds = (0..DRAWS).filter(|&n| Seed::new(1).trial(n).pick(slot(), 3 << 30).is_multiple_of(3)).count();
        assert!((thirds as f64 / DRAWS as f64 - 1.0 / 3.0).abs() < 0.005, "{thirds}");
    }

    #[test]
    fn neighbouring_dice_are_independent() {
        for other in [slot().twin(), Slot::new(1, Purpose::Attack, 1, 0), Slot::new(2, Purpose::Attack, 0, 0)] {
            let mut cells = [0.0_f64; 36];
            for mut dice in (0..DRAWS).map(|n| Seed::new(2).trial(n)) {
                cells[(dice.pick(slot(), 6) * 6 + dice.pick(other, 6)) as usize] += 1.0;
            }
            let due = DRAWS as f64 / 36.0;
            let chi_squared: f64 = cells.iter().map(|seen| (seen - due).powi(2) / due).sum();
            assert!(chi_squared < 66.6, "{chi_squared} is past the 99.9th percentile for 35 degrees");
        }
    }

    #[test]
    fn small_and_large_handfuls_average_as_they_should() {
        for (roll, mean) in [(Roll::new(2, 4, 1), 6.0), (Roll::new(10, 6, 0), 35.0)] {
            let total = Total::new(roll);
            let sum: i32 = (0..DRAWS).map(|n| Seed::new(3).trial(n).total(slot(), &total)).sum();
            assert!((f64::from(sum) / DRAWS as f64 - mean).abs() < 0.05, "{roll}");
        }
    }
}
