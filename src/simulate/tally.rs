//! Whole-number tallies, which add up to the same totals in any order, and their intervals.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::engine::{Measure, Measures, Metric, Scale};

/// Standard errors either side of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// Stands for the rounds of a fight that is unfinished, and so has no length. It is too large for a [`ChunkTally`].
const ENDLESS: u64 = Measures::NARROW as u64;

/// Readies some trials' outcomes to be tallied.
pub fn mark_unfinished(measures: &Measures, outcomes: &mut [u64]) {
    let Some(unfinished) = measures.unfinished else { return };
    for outcome in outcomes.chunks_exact_mut(measures.counters).filter(|outcome| outcome[unfinished] > 0) {
        outcome[measures.rounds] = ENDLESS;
    }
}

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

    pub(crate) fn around(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }

    /// The difference from one that met other dice. `hypot` would round differently in the program and the page.
    pub(crate) fn minus(self, other: Self) -> Self {
        let [one, two] = [self.margin(), other.margin()];
        Self::around(self.value - other.value, (one * one + two * two).sqrt())
    }

    /// With its interval cut to what is possible.
    pub(super) fn within(self, possible: RangeInclusive<f64>) -> Self {
        let (low, high) = (self.low.max(*possible.start()), self.high.min(*possible.end()));
        Self { value: self.value, low: low.min(self.value), high: high.max(self.value) }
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
        Self::around(mean, Z * (variance / trials).sqrt())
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

/// The trials in which an arm's fight, or the first arm's, was unfinished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Unfinished {
    own: u64,
    both: u64,
    /// The rounds of its own fights and of the first's, in the trials in which only that one ended.
    lone_rounds: [u64; 2],
}

/// One arm's totals: an encounter's counters, and then a counter for each length of fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub trials: u64,
    sums: Vec<Sums>,
    counters: usize,
    rounds_counter: usize,
    unfinished: Unfinished,
}

impl Tally {
    pub fn new(measures: &Measures) -> Self {
        Self {
            trials: 0,
            sums: vec![Sums::default(); measures.counters],
            counters: measures.counters,
            rounds_counter: measures.rounds,
            unfinished: Unfinished::default(),
        }
    }

    fn length(&mut self, rounds: u64) -> &mut Sums {
        let counter = self.counters + rounds as usize;
        self.sums.resize(self.sums.len().max(counter + 1), Sums::default());
        &mut self.sums[counter]
    }

    /// Counts so many trials that came to the same outcome.
    pub fn add(&mut self, outcome: &[u64], times: u64) {
        self.trials += times;
        let rounds = outcome[self.rounds_counter];
        for (counter, (sums, &value)) in self.sums.iter_mut().zip(outcome).enumerate() {
            let value = if counter == self.rounds_counter && rounds == ENDLESS { 0 } else { value };
            let total = u128::from(value) * u128::from(times);
            sums.total += total;
            sums.squares += total * u128::from(value);
        }
        match rounds {
            ENDLESS => self.unfinished.own += times,
            _ => self.length(rounds).total += u128::from(times),
        }
    }

    /// Counts a trial in which this arm came to `own`, and the first to `first`, laid out alike.
    pub fn add_pair(&mut self, own: &[u64], first: impl Iterator<Item = u64>) {
        for (counter, (&own, first)) in own.iter().zip(first).enumerate() {
            match (counter == self.rounds_counter, own, first) {
                (true, ENDLESS, ENDLESS) => self.unfinished.both += 1,
                (true, _, ENDLESS) => self.unfinished.lone_rounds[0] += own,
                (true, ENDLESS, _) => self.unfinished.lone_rounds[1] += first,
                (is_rounds, ..) => {
                    self.sums[counter].products += u128::from(own) * u128::from(first);
                    if is_rounds {
                        self.length(own).products += u128::from(own == first);
                    }
                }
            }
        }
    }

    /// Adds to the products of a counter, or of a length of fight that has been counted.
    pub fn add_products(&mut self, counter: usize, products: u64) {
        if products > 0 {
            self.sums[counter].products += u128::from(products);
        }
    }

    /// The most rounds that any fight took to end.
    pub fn longest(&self) -> usize {
        (self.sums.len() - self.counters).saturating_sub(1)
    }

    /// A counter's total and squares, in the measure's own units.
    fn scaled(&self, measure: &Measure) -> [f64; 2] {
        let (sums, parts) = (self.sums.get(measure.counter).copied().unwrap_or_default(), parts(measure));
        let squares = if measure.scale == Scale::Chance { sums.total } else { sums.squares };
        [sums.total as f64 / parts, squares as f64 / parts / parts]
    }

    /// The trials that a row is a mean of.
    fn count(&self, measure: &Measure) -> u64 {
        self.trials - if measure.metric == Metric::Rounds { self.unfinished.own } else { 0 }
    }

    /// `None` for the mean length, if no fight ended.
    pub fn estimate(&self, measure: &Measure) -> Option<Estimate> {
        let ([total, squares], trials) = (self.scaled(measure), self.count(measure) as f64);
        if trials == 0.0 {
            return None;
        }
        let mean = total / trials;
        let variance = variance(mean, squares, trials);
        Some(match measure.scale {
            Scale::Mean => Estimate::normal(mean, variance, trials),
            // A group's members fall together, so they count for as many trials as their spread shows.
            Scale::Share(_) if variance > 0.0 && mean < 1.0 => {
                Estimate::wilson(mean, trials * mean * (1.0 - mean) / variance)
            }
            Scale::Share(_) | Scale::Chance => Estimate::wilson(mean, trials),
        })
    }

    /// The paired difference from the first arm: dice that treat both alike add no error.
    pub fn difference(&self, measure: &Measure, first: &Self, of_first: &Measure) -> Option<Estimate> {
        if self.count(measure).min(first.count(of_first)) < self.trials {
            return self.difference_of_lengths(first);
        }
        let ([own, other], trials) = ([self.scaled(measure), first.scaled(of_first)], self.trials as f64);
        let products =
            self.sums.get(measure.counter).map_or(0, |sums| sums.products) as f64 / parts(measure) / parts(of_first);
        let mean = (own[0] - other[0]) / trials;
        Some(Estimate::normal(mean, variance(mean, own[1] + other[1] - 2.0 * products, trials), trials))
    }

    /// The two means are over different trials, and go together only in those in which both fights ended.
    fn difference_of_lengths(&self, first: &Self) -> Option<Estimate> {
        let sums = [self, first].map(|tally| tally.sums[tally.rounds_counter]);
        let ended = [self, first].map(|tally| (tally.trials - tally.unfinished.own) as f64);
        if ended.contains(&0.0) {
            return None;
        }
        let totals = sums.map(|sums| sums.total as f64);
        // The covariance of two arms' means, from their sums over the trials that they share.
        let covariance = |[one, other]: [usize; 2], products: u128, shared: [f64; 2], count: f64| {
            let means = [one, other].map(|arm| totals[arm] / ended[arm]);
            let sum = products as f64 - means[1] * shared[0] - means[0] * shared[1] + count * means[0] * means[1];
            sum / (ended[one] * ended[other])
        };
        let variances = [0, 1].map(|arm| covariance([arm; 2], sums[arm].squares, [totals[arm]; 2], ended[arm]));
        let shared = [0, 1].map(|arm| totals[arm] - self.unfinished.lone_rounds[arm] as f64);
        let both_ended = ended[0] + self.unfinished.both as f64 - first.unfinished.own as f64;
        let variance = variances[0] + variances[1] - 2.0 * covariance([0, 1], sums[0].products, shared, both_ended);
        Some(Estimate::around(totals[0] / ended[0] - totals[1] / ended[1], Z * variance.max(0.0).sqrt()))
    }
}

fn parts(measure: &Measure) -> f64 {
    if let Scale::Share(parts) = measure.scale { parts.into() } else { 1.0 }
}

/// Two sets of arms' tallies, added arm by arm.
pub fn merged(mut tallies: Vec<Tally>, more: Vec<Tally>) -> Vec<Tally> {
    for (tally, more) in tallies.iter_mut().zip(more) {
        tally.trials += more.trials;
        let (own, other) = (tally.unfinished, more.unfinished);
        tally.unfinished = Unfinished {
            own: own.own + other.own,
            both: own.both + other.both,
            lone_rounds: [0, 1].map(|arm| own.lone_rounds[arm] + other.lone_rounds[arm]),
        };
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
    pub fn new(measures: &Measures) -> Self {
        Self { sums: [(); 3].map(|()| vec![0; measures.counters]), trials: 0 }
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
        let rounds = outcome[tally.rounds_counter];
        tally.length(rounds).total += 1;
        if let Some(first) = first {
            products.iter_mut().zip(outcome).zip(first).for_each(|((sum, own), first)| *sum += product(*own, *first));
            tally.length(rounds).products += u128::from(rounds == first[tally.rounds_counter]);
        }
    }

    pub fn settle(self, tally: &mut Tally) {
        tally.trials += self.trials;
        let [totals, squares, products] = self.sums;
        for (counter, sums) in tally.sums[..tally.counters].iter_mut().enumerate() {
            sums.total += u128::from(totals[counter]);
            sums.squares += u128::from(squares[counter]);
            sums.products += u128::from(products[counter]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_compared_over_the_fights_that_ended() {
        let fresh = || Tally {
            trials: 0,
            sums: vec![Sums::default()],
            counters: 1,
            rounds_counter: 0,
            unfinished: Unfinished::default(),
        };
        let (mut own, mut first) = (fresh(), fresh());
        for [one, other] in [[2, 1], [4, 5], [6, ENDLESS], [ENDLESS, 3], [ENDLESS, ENDLESS]] {
            own.add(&[one], 1);
            own.add_pair(&[one], [other].into_iter());
            first.add(&[other], 1);
        }
        let row = Measure {
            metric: Metric::Rounds,
            subject: "".into(),
            versus: "".into(),
            after: "".into(),
            counter: 0,
            scale: Scale::Mean,
        };
        assert_eq!((own.estimate(&row).unwrap().value, own.longest()), (4.0, 6));
        // The means are 4 and 3, each of three fights. The trials pull them apart by 0, -2/3, 2/3, 0 and 0.
        let by = own.difference(&row, &first, &row).unwrap();
        assert!(by.value == 1.0 && (by.margin() - Z * (8.0_f64 / 9.0).sqrt()).abs() < 1e-12, "{by:?}");
    }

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
