//! A probability that is also kept as a fraction, for as long as one fits.

use std::ops::{AddAssign, Mul};

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    pub value: f64,
    pub fraction: Option<Ratio<u128>>,
}

impl Chance {
    pub const NEVER: Self = Self { value: 0.0, fraction: Some(Ratio::new_raw(0, 1)) };
    pub const SURE: Self = Self { value: 1.0, fraction: Some(Ratio::new_raw(1, 1)) };

    /// So many ways out of so many.
    pub fn new(ways: u128, of: u128) -> Self {
        Self { value: ways as f64 / of as f64, fraction: Some(Ratio::new(ways, of)) }
    }

    /// The chance that each of several independent things happens.
    pub fn of_all(odds: impl Iterator<Item = (u128, u128)>, as_fraction: bool) -> Self {
        let (mut value, mut fraction) = (1.0, as_fraction.then_some((1_u128, 1_u128)));
        for (ways, of) in odds {
            value *= ways as f64 / of as f64;
            fraction = fraction.and_then(|(above, below)| above.checked_mul(ways).zip(below.checked_mul(of)));
        }
        Self { value, fraction: fraction.map(|(above, below)| Ratio::new(above, below)) }
    }

    /// With the decimal taken from the fraction, which has gathered no rounding error.
    pub fn polished(self) -> Self {
        self.fraction
            .map_or(self, |fraction| Self { value: *fraction.numer() as f64 / *fraction.denom() as f64, ..self })
    }
}

impl Mul for Chance {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            fraction: self.fraction.zip(other.fraction).and_then(|(a, b)| a.checked_mul(&b)),
        }
    }
}

impl AddAssign for Chance {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.fraction = self.fraction.zip(other.fraction).and_then(|(a, b)| a.checked_add(&b));
    }
}
