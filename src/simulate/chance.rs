//! A probability that is also kept as a fraction, for as long as one fits.

use std::ops::{AddAssign, Mul};

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul};

use crate::dice::Fork;

/// A probability, as exact odds carry it: a plain decimal, or a [`Chance`].
pub trait Likelihood: Copy + Mul<Output = Self> + AddAssign + Into<Chance> {
    const NEVER: Self;
    /// A state less likely than this need not be followed.
    const LEAST: f64;
    /// What multiplying and adding one costs, in the graph's units of work.
    const WORK: f64;

    /// So many ways out of so many.
    fn new(ways: u128, of: u128) -> Self;

    fn of_path(path: &[Fork]) -> Self;

    fn value(self) -> f64;
}

impl Likelihood for f64 {
    const NEVER: Self = 0.0;
    /// A million such could not move the last digit.
    const LEAST: f64 = 1e-22;
    const WORK: f64 = 0.03;

    fn new(ways: u128, of: u128) -> Self {
        ways as f64 / of as f64
    }

    fn of_path(path: &[Fork]) -> Self {
        path.iter().map(Fork::chance).product()
    }

    fn value(self) -> f64 {
        self
    }
}

/// Reducing a fraction costs far more than using it, so that is put off until it would overflow, or is polished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    pub value: f64,
    pub fraction: Option<Ratio<u128>>,
}

impl Likelihood for Chance {
    const NEVER: Self = Self { value: 0.0, fraction: Some(Ratio::new_raw(0, 1)) };
    const LEAST: f64 = 0.0;
    const WORK: f64 = 0.5;

    fn new(ways: u128, of: u128) -> Self {
        Self { value: f64::new(ways, of), fraction: Some(Ratio::new_raw(ways, of)) }
    }

    fn of_path(path: &[Fork]) -> Self {
        let times = |all, fork: &Fork| product(all, Ratio::new_raw(fork.odds().0, fork.odds().1));
        Self { value: f64::of_path(path), fraction: path.iter().try_fold(Ratio::new_raw(1, 1), times) }
    }

    fn value(self) -> f64 {
        self.value
    }
}

impl Chance {
    /// In its lowest terms, and with the decimal taken from the fraction, which has gathered no rounding error.
    pub fn polished(self) -> Self {
        let fraction = self.fraction.map(|fraction| fraction.reduced());
        Self { value: fraction.map_or(self.value, |own| f64::new(*own.numer(), *own.denom())), fraction }
    }
}

impl From<f64> for Chance {
    fn from(value: f64) -> Self {
        Self { value, fraction: None }
    }
}

fn product(one: Ratio<u128>, other: Ratio<u128>) -> Option<Ratio<u128>> {
    let raw = one.numer().checked_mul(other.numer()).zip(one.denom().checked_mul(other.denom()));
    raw.map(|(above, below)| Ratio::new_raw(above, below)).or_else(|| one.reduced().checked_mul(&other.reduced()))
}

fn sum(one: Ratio<u128>, other: Ratio<u128>) -> Option<Ratio<u128>> {
    // Denominators are products of the same few dice, so Euclid's method ends in a step or two.
    let (mut common, mut rest) = (*one.denom(), *other.denom());
    while rest != 0 {
        (common, rest) = (rest, common % rest);
    }
    let (for_one, for_other) = (other.denom() / common, one.denom() / common);
    let raw = || {
        let above = one.numer().checked_mul(&for_one)?.checked_add(other.numer().checked_mul(&for_other)?)?;
        Some(Ratio::new_raw(above, one.denom().checked_mul(&for_one)?))
    };
    raw().or_else(|| one.reduced().checked_add(&other.reduced()))
}

impl Mul for Chance {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let fraction = self.fraction.zip(other.fraction).and_then(|(one, other)| product(one, other));
        Self { value: self.value * other.value, fraction }
    }
}

impl AddAssign for Chance {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.fraction = self.fraction.zip(other.fraction).and_then(|(one, other)| sum(one, other));
    }
}
