//! Seeded dice. Each depends on the run's seed, the trial's number and its own address alone.
//!
//! Every block of trials has its own xoshiro256++ stream, which deals each trial a key. A die is
//! that key hashed with its address, so it can be found without rolling those before it.

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Address, Check, Dice, Total};

/// Trials that share a stream. Replaying one deals at most this many keys.
const BLOCK: u64 = 1024;

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Word `index` of the SplitMix64 sequence that starts at `key` (Steele, Lea and Flood, 2014).
/// The crate's own generator cannot be started without a function call, which costs as much again.
#[inline(always)]
pub(super) fn word(key: u64, index: u64) -> u64 {
    let bits = key.wrapping_add(index.wrapping_mul(STEP));
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The dice of a whole run.
#[derive(Clone, Copy, Debug)]
pub struct Seed(u64);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed).next_u64())
    }

    /// The dice of each trial from `first` on, counted from 0.
    pub fn trials(self, first: u64) -> Trials {
        let mut trials = Trials { seed: self, next: first - first % BLOCK, stream: self.stream(first) };
        (0..first % BLOCK).for_each(|_| _ = trials.deal());
        trials
    }

    pub fn trial(self, index: u64) -> Seeded {
        self.trials(index).deal()
    }

    #[cold]
    fn stream(self, trial: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(word(self.0, trial / BLOCK))
    }
}

/// Deals the dice of one trial after another.
#[derive(Clone)]
pub struct Trials {
    seed: Seed,
    next: u64,
    stream: Xoshiro256PlusPlus,
}

impl Trials {
    #[inline(always)]
    pub fn deal(&mut self) -> Seeded {
        let key = self.stream.next_u64();
        self.next += 1;
        if self.next.is_multiple_of(BLOCK) {
            self.stream = self.seed.stream(self.next);
        }
        Seeded(key)
    }

    #[inline(always)]
    pub(super) fn deal_many<const MANY: usize>(&mut self) -> [Seeded; MANY] {
        let mut dice = [Seeded(0); MANY];
        if self.next % BLOCK + (MANY as u64) < BLOCK {
            // Dealt from a copy, which the compiler can keep in registers.
            let mut stream = self.stream.clone();
            dice.iter_mut().for_each(|dice| *dice = Seeded(stream.next_u64()));
            self.stream = stream;
            self.next += MANY as u64;
        } else {
            dice.iter_mut().for_each(|dice| *dice = self.deal());
        }
        dice
    }
}

/// The dice of one trial.
#[derive(Clone, Copy, Debug)]
pub struct Seeded(pub(super) u64);

impl Seeded {
    /// Dice that show at each address what these show so many beats, and so many dice, later.
    #[inline(always)]
    pub fn skipping(self, beats: u16, dice: u32) -> Self {
        Self(self.0.wrapping_add(Address::distance(beats, dice).wrapping_mul(STEP)))
    }

    /// The `nth` of a trial's sets of dice, for one that has several fights. The first is its own.
    pub fn apart(self, nth: usize) -> Self {
        if nth == 0 { self } else { Self(word(!self.0, nth as u64)) }
    }

    /// What [`Dice::pick`] gives for an address and for its twin, with one test for both of whether they are fair.
    #[inline(always)]
    pub fn pick_twins(self, address: Address, options: [u32; 2]) -> [u32; 2] {
        let word = word(self.0, address.word);
        let scaled = [(word & 0xffff_ffff) * u64::from(options[0]), (word >> 32) * u64::from(options[1])];
        if ((scaled[0] as u32) < options[0]) | ((scaled[1] as u32) < options[1]) {
            return self.pick_twins_with_care(address.word, options);
        }
        scaled.map(|scaled| (scaled >> 32) as u32)
    }

    #[cold]
    #[inline(never)]
    fn pick_twins_with_care(mut self, word: u64, options: [u32; 2]) -> [u32; 2] {
        [false, true].map(|second| self.pick(Address { word, second }, options[usize::from(second)]))
    }

    /// A stream of the address's own, for when half a word is not enough.
    fn stream(self, address: Address) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(word(self.0, address.word) ^ u64::from(address.second))
    }

    /// Lemire's test: the few draws that would favour some faces are thrown away and drawn again.
    #[cold]
    #[inline(never)]
    fn unbiased(self, address: Address, options: u32, scaled: u64) -> u32 {
        if (scaled as u32) < options.wrapping_neg() % options {
            self.stream(address).random_range(0..options)
        } else {
            (scaled >> 32) as u32
        }
    }

    /// The dice from which a large roll is thrown, given its address's word.
    #[inline(always)]
    pub(super) fn for_handfuls(word: u64, is_twin: bool) -> Self {
        Self(if is_twin { !word } else { word })
    }

    #[cold]
    #[inline(never)]
    fn by_handfuls(self, address: Address, total: &Total) -> i32 {
        let mut dice = Self::for_handfuls(word(self.0, address.word), address.second);
        let pips = |(held, nth)| {
            i32::from(total.pips()[dice.pick(Address::handful(nth), total.roll().sides.pow(held)) as usize])
        };
        total.least() + total.handfuls().zip(0..).map(pips).sum::<i32>()
    }
}

impl Dice for Seeded {
    #[inline(always)]
    fn pick(&mut self, address: Address, options: u32) -> u32 {
        let bits = (word(self.0, address.word) >> (32 * u32::from(address.second))) as u32;
        let scaled = u64::from(bits) * u64::from(options);
        if (scaled as u32) < options { self.unbiased(address, options, scaled) } else { (scaled >> 32) as u32 }
    }

    #[inline(always)]
    fn total(&mut self, address: Address, total: &Total) -> i32 {
        if !total.is_one_handful() {
            return self.by_handfuls(address, total);
        }
        total.least() + i32::from(total.pips()[self.pick(address, total.pips().len() as u32) as usize])
    }

    #[inline(always)]
    fn d20(&mut self, address: Address, needed: i32) -> Check {
        let face = self.pick(address, 20) as i32 + 1;
        Check { face, made: face >= needed }
    }

    // It rolls on a copy, so that the compiler can see that both dice share one word.
    #[inline(always)]
    fn twins(&mut self, address: Address, total: &Total) -> [i32; 2] {
        let mut dice = *self;
        [dice.total(address, total), dice.total(address.twin(), total)]
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Purpose, Roll};
    use super::*;

    const DRAWS: u64 = 200_000;

    fn trials(seed: u64) -> impl Iterator<Item = Seeded> {
        let mut trials = Seed::new(seed).trials(0);
        (0..DRAWS).map(move |_| trials.deal())
    }

    #[test]
    fn the_hash_is_splitmix64() {
        let mut reference = rand_xoshiro::SplitMix64::seed_from_u64(7);
        assert!((1..100).all(|index| word(7, index) == reference.next_u64()));
    }

    fn address() -> Address {
        Address::new(1, Purpose::Attack, 0, 0)
    }

    /// Scaling 32 bits to three quarters of their range would give every third face twice its due.
    #[test]
    fn a_huge_die_shows_no_scaling_bias() {
        let thirds =
            trials(1).map(|mut dice| dice.pick(address(), 3 << 30)).filter(|face| face.is_multiple_of(3)).count();
        assert!((thirds as f64 / DRAWS as f64 - 1.0 / 3.0).abs() < 0.005, "{thirds}");
    }

    #[test]
    fn neighbouring_dice_are_independent() {
        for other in [address().twin(), Address::new(1, Purpose::Attack, 1, 0), Address::new(2, Purpose::Attack, 0, 0)]
        {
            let mut cells = [0.0_f64; 36];
            for mut dice in trials(2) {
                cells[(dice.pick(address(), 6) * 6 + dice.pick(other, 6)) as usize] += 1.0;
            }
            let due = DRAWS as f64 / 36.0;
            let chi_squared: f64 = cells.iter().map(|seen| (seen - due).powi(2) / due).sum();
            assert!(chi_squared < 66.6, "{chi_squared} is past the 99.9th percentile for 35 degrees");
        }
    }

    /// A die of n sides has a mean of (n + 1) / 2 and a variance of (n² - 1) / 12.
    #[test]
    fn small_and_large_rolls_have_the_mean_and_variance_of_their_dice() {
        for (count, sides) in [(2, 4), (9, 4), (10, 6), (12, 6), (5, 100)] {
            let total = Total::new(Roll::new(count, sides, 1));
            let (count, sides) = (f64::from(count), f64::from(sides));
            let (mean, variance) = (1.0 + count * (sides + 1.0) / 2.0, count * (sides * sides - 1.0) / 12.0);
            let errors: Vec<f64> = trials(3).map(|mut dice| f64::from(dice.total(address(), &total)) - mean).collect();
            let moment = |power| errors.iter().map(|error| error.powi(power)).sum::<f64>() / DRAWS as f64;
            assert!(moment(1).abs() < 0.01 * variance.sqrt(), "{count}d{sides}");
            assert!((moment(2) / variance - 1.0).abs() < 0.015, "{count}d{sides}");
        }
    }
}
