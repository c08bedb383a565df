//! Whole-number tallies, which add up to the same totals in any order, and their intervals.

use serde::{Deserialize, Serialize};

use crate::engine::{Encounter, Measure, Measures, Scale};

/// Standard errors either side of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A figure with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The bottom of the interval.
    pub low: f64,
    /// The top of the interval.
    pub high: f64,
}

impl Estimate {
    pub(crate) fn sure(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The farther end of the interval.
    pub fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Wilson (1927), which stays honest near 0 and 1.
    fn wilson(share: f64, trials: f64) -> Self {
        let spread = Z * Z / trials;
        let centre = (share + spread / 2.0) / (1.0 + spread);
        let half = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt() / (1.0 + spread);
        Self { value: share, low: (centre - half).clamp(0.0, share), high: (centre + half).clamp(share, 1.0) }
    }

    fn normal(mean: f64, variance: f64, trials: f64) -> Self {
        let half = Z * (variance / trials).sqrt();
        Self { value: mean, low: mean - half, high: mean + half }
    }
}

fn variance(mean: f64, squares: f64, trials: f64) -> f64 {
    ((squares - trials * mean * mean) / (trials - 1.0).max(1.0)).max(0.0)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Sums {
    total: u128,
    squares: u128,
    /// Of each trial's number and the first arm's.
    products: u128,
}

/// One arm's totals: an encounter's slots, and then a slot for each length of fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub trials: u64,
    sums: Vec<Sums>,
    slots: usize,
    rounds_slot: usize,
}

impl Tally {
    pub fn new(encounter: &Encounter) -> Self {
        Self {
            trials: 0,
            sums: vec![Sums::default(); encounter.slots()],
            slots: encounter.slots(),
            rounds_slot: encounter.measures().rounds,
        }
    }

    fn length(&mut self, rounds: u64) -> &mut Sums {
        let slot = self.slots + rounds as usize;
        self.sums.resize(self.sums.len().max(slot + 1), Sums::default());
        &mut self.sums[slot]
    }

    /// Counts so many trials that came to the same outcome.
    pub fn add(&mut self, outcome: &[u64], times: u64) {
        self.trials += times;
        for (sums, &value) in self.sums.iter_mut().zip(outcome) {
            let total = u128::from(value) * u128::from(times);
            sums.total += total;
            sums.squares += total * u128::from(value);
        }
        self.length(outcome[self.rounds_slot]).total += u128::from(times);
    }

    /// Counts a trial in which this arm came to `own`, and the first to `first`, laid out alike.
    pub fn add_pair(&mut self, own: &[u64], first: impl Iterator<Item = u64>) {
        for (slot, (&own, first)) in own.iter().zip(first).enumerate() {
            self.sums[slot].products += u128::from(own) * u128::from(first);
            if slot == self.rounds_slot {
                self.length(own).products += u128::from(own == first);
            }
        }
    }

    /// Adds to the products of a slot, or of a length of fight that has been counted.
    pub fn add_products(&mut self, slot: usize, products: u64) {
        if products > 0 {
            self.sums[slot].products += u128::from(products);
        }
    }

    /// The most rounds that any fight took.
    pub fn longest(&self) -> usize {
        (self.sums.len() - self.slots).saturating_sub(1)
    }

    /// A slot's total and squares, in the measure's own units.
    fn scaled(&self, measure: &Measure) -> [f64; 2] {
        let (sums, parts) = (self.sums.get(measure.slot).copied().unwrap_or_default(), parts(measure));
        let squares = if measure.scale == Scale::Chance { sums.total } else { sums.squares };
        [sums.total as f64 / parts, squares as f64 / parts / parts]
    }

    pub fn estimate(&self, measure: &Measure) -> Estimate {
        let ([total, squares], trials) = (self.scaled(measure), self.trials as f64);
        let mean = total / trials;
        let variance = variance(mean, squares, trials);
        match measure.scale {
            Scale::Mean => Estimate::normal(mean, variance, trials),
            // A group's members fall together, so they count for as many trials as their spread shows.
            Scale::Share(_) if variance > 0.0 && mean < 1.0 => {
                Estimate::wilson(mean, trials * mean * (1.0 - mean) / variance)
            }
            Scale::Share(_) | Scale::Chance => Estimate::wilson(mean, trials),
        }
    }

    /// The paired difference from the first arm: dice that treat both alike add no error.
    pub fn difference(&self, measure: &Measure, first: &Self, of_first: &Measure) -> Estimate {
        let ([own, other], trials) = ([self.scaled(measure), first.scaled(of_first)], self.trials as f64);
        let products =
            self.sums.get(measure.slot).map_or(0, |sums| sums.products) as f64 / parts(measure) / parts(of_first);
        let mean = (own[0] - other[0]) / trials;
        Estimate::normal(mean, variance(mean, own[1] + other[1] - 2.0 * products, trials), trials)
    }
}

fn parts(measure: &Measure) -> f64 {
    if let Scale::Share(parts) = measure.scale { parts.into() } else { 1.0 }
}

/// Two sets of arms' tallies, added arm by arm.
pub fn merged(mut tallies: Vec<Tally>, more: Vec<Tally>) -> Vec<Tally> {
    for (tally, more) in tallies.iter_mut().zip(more) {
        tally.trials += more.trials;
        tally.sums.resize(tally.sums.len().max(more.sums.len()), Sums::default());
        for (sums, more) in tally.sums.iter_mut().zip(more.sums) {
            *sums = Sums {
                total: sums.total + more.total,
                squares: sums.squares + more.squares,
                products: sums.products + more.products,
            };
        }
    }
    tallies
}

/// A chunk's totals in narrow numbers, which a processor adds several at a time.
pub struct ChunkTally {
    /// Totals, squares and products.
    sums: [Vec<u64>; 3],
    trials: u64,
}

impl ChunkTally {
    pub fn new(encounter: &Encounter) -> Self {
        Self { sums: [(); 3].map(|()| vec![0; encounter.slots()]), trials: 0 }
    }

    /// Counts one trial, and pairs it with the first arm's if there is one to compare with.
    #[inline(always)]
    pub fn add(&mut self, outcome: &[u64], first: Option<&[u64]>, tally: &mut Tally) {
        let bits = |outcome: &[u64]| outcome.iter().fold(0, |bits, value| bits | value);
        let product = |one: u64, other: u64| u64::from(one as u32) * u64::from(other as u32);
        if bits(outcome) | first.map_or(0, bits) >= u64::from(Measures::NARROW) {
            first.into_iter().for_each(|first| tally.add_pair(outcome, first.iter().copied()));
            return tally.add(outcome, 1);
        }
        let [totals, squares, products] = &mut self.sums;
        for ((total, squares), &value) in totals.iter_mut().zip(squares).zip(outcome) {
            *total += value;
            *squares += product(value, value);
        }
        self.trials += 1;
        let rounds = outcome[tally.rounds_slot];
        tally.length(rounds).total += 1;
        if let Some(first) = first {
            products.iter_mut().zip(outcome).zip(first).for_each(|((sum, own), first)| *sum += product(*own, *first));
            tally.length(rounds).products += u128::from(rounds == first[tally.rounds_slot]);
        }
    }

    pub fn settle(self, tally: &mut Tally) {
        tally.trials += self.trials;
        let [totals, squares, products] = self.sums;
        for (slot, sums) in tally.sums[..tally.slots].iter_mut().enumerate() {
            sums.total += u128::from(totals[slot]);
            sums.squares += u128::from(squares[slot]);
            sums.products += u128::from(products[slot]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    /// The roots of (p - x)^2 = 1.96^2 x (1 - x) / n, worked separately.
    #[test]
    fn wilson_intervals_solve_the_score_equation() {
        for (events, trials, low, high) in
            [(81.0, 263.0, 0.2553, 0.3662), (15.0, 148.0, 0.0624, 0.1605), (0.0, 20.0, 0.0, 0.1611)]
        {
            let interval = Estimate::wilson(events / trials, trials);
            assert!((interval.low - low).abs() < 5e-5 && (interval.high - high).abs() < 5e-5, "{interval:?}");
        }
    }
}
