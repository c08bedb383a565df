//! Printing values without rounding a chance into a certainty.

use super::scale::extent;
use super::{Estimate, Unit};

/// Stands where there is no value.
pub const MISSING: &str = "–";
/// Sums and differences of probabilities miss 1 and 0 by about this much.
const NOISE: f64 = 1e-14;

/// A value in a cell or beside a bar.
pub fn printed(value: f64, unit: Unit, decimals: usize) -> String {
    let shown = value * factor(unit);
    let least = 0.1_f64.powi(decimals as i32);
    let rounded = digits(shown, decimals);
    let rounds_to = |whole: f64| rounded == digits(whole, decimals);
    match unit {
        Unit::Percent if value > 0.0 && rounds_to(0.0) => format!("<{least:.decimals$}%"),
        Unit::Percent if value < 1.0 - NOISE && rounds_to(100.0) => {
            format!(">{:.decimals$}%", 100.0 - least)
        }
        Unit::Percent if rounds_to(0.0) || rounds_to(100.0) => tick(value, unit, 0),
        _ if value.abs() > NOISE && rounds_to(0.0) => "≈0".to_owned(),
        _ => tick(value, unit, decimals),
    }
}

/// As [`printed`], to no more decimals than the interval supports. A sample that never or always saw
/// an event does not claim certainty, and a difference that is within noise has no sign.
pub fn estimate(estimate @ Estimate { value, low, high }: Estimate, unit: Unit, decimals: usize) -> String {
    if estimate.may_be_nothing() {
        return "≈0".to_owned();
    }
    let supported = supported_decimals(value * factor(unit), estimate.margin() * factor(unit), decimals);
    // A change that is real keeps its first digit, however small.
    let least = if unit == Unit::Percent { 0 } else { decimals_to_see(value * factor(unit)).min(decimals) };
    let text = printed(value, unit, supported.max(least));
    if low < high && (text == "0%" || text == "100%") { format!("≈{text}") } else { text }
}

/// The decimals, up to `most`, whose last is in doubt by no more than 1. A figure's second digit may be
/// in doubt by 3, since 4.6 rounds given as 5 would be further out than the interval is.
pub fn supported_decimals(value: f64, margin: f64, most: usize) -> usize {
    let is_supported = |&decimals: &usize| {
        let unit = 0.1_f64.powi(decimals as i32);
        margin <= if value.abs() < 100.0 * unit { 3.0 * unit } else { unit }
    };
    (1..=most).take_while(is_supported).count()
}

/// The decimals that reach a number's first digit.
pub fn decimals_to_see(number: f64) -> usize {
    if number == 0.0 { 0 } else { (-number.abs().log10()).ceil().clamp(0.0, 6.0) as usize }
}

/// A round value on an axis.
pub fn tick(value: f64, unit: Unit, decimals: usize) -> String {
    let digits = digits(value * factor(unit), decimals);
    let zero = digits.chars().all(|c| c == '0' || c == '.');
    let suffix = if unit == Unit::Percent { "%" } else { "" };
    match unit {
        _ if zero => format!("0{suffix}"),
        _ if value < 0.0 => format!("−{digits}{suffix}"),
        Unit::Points => format!("+{digits}"),
        _ => format!("{digits}{suffix}"),
    }
}

/// Whole percentages are easier to scan, and hide nothing among chances that are far apart.
pub fn are_far_apart(chances: impl IntoIterator<Item = f64>) -> bool {
    let (low, high) = extent(chances);
    high - low >= 0.1
}

/// Decimals for a set of figures: one for chances, and two for other numbers unless all are small.
pub fn decimals(values: impl IntoIterator<Item = f64>, unit: Unit) -> usize {
    let (mut largest, mut whole) = (0.0_f64, true);
    for value in values {
        largest = largest.max(value.abs());
        whole &= value.fract() == 0.0;
    }
    match unit {
        Unit::Percent | Unit::Points => 1,
        Unit::Number if whole => 0,
        Unit::Number => {
            if largest < 0.1 {
                4
            } else {
                2
            }
        }
    }
}

/// What a value is multiplied by when it is printed.
pub fn factor(unit: Unit) -> f64 {
    if unit == Unit::Number { 1.0 } else { 100.0 }
}

/// The number that a label spells, if it is nothing else.
pub fn number(label: &str) -> Option<f64> {
    let parsed: f64 = label.trim().replace('−', "-").parse().ok()?;
    parsed.is_finite().then_some(parsed)
}

fn digits(value: f64, decimals: usize) -> String {
    let size = value.abs();
    // Halves round up, as they do by hand.
    let size = size + 1e-9 / 10_f64.powi(decimals as i32);
    if size < 1e9 { format!("{size:.decimals$}") } else { format!("{size:.2e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_prints_as_certain() {
        let texts = [0.0, 1e-20, 0.004, 0.417, 0.996, 1.0].map(|p| printed(p, Unit::Percent, 0));
        assert_eq!(texts, ["0%", "<1%", "<1%", "42%", ">99%", "100%"]);
        assert_eq!(printed(0.99999, Unit::Percent, 1), ">99.9%");
        let never_seen = Estimate { value: 0.0, low: 0.0, high: 0.004 };
        assert_eq!(estimate(never_seen, Unit::Percent, 1), "≈0%");
    }

    #[test]
    fn no_digit_is_printed_that_the_interval_does_not_support() {
        let around = |value: f64, margin: f64| Estimate { value, low: value - margin, high: value + margin };
        let chances = [0.0, 0.0009, 0.005].map(|margin| estimate(around(0.5183, margin), Unit::Percent, 1));
        assert_eq!(chances, ["51.8%", "51.8%", "52%"]);
        let changes = [0.001, 0.003, 0.032].map(|value| estimate(around(value, 0.002), Unit::Points, 1));
        assert_eq!(changes, ["≈0", "+0.3", "+3.2"]);
    }

    #[test]
    fn differences_carry_their_sign_and_zero_has_none() {
        let texts = [0.138, -0.02, -0.0, -0.0001].map(|d| printed(d, Unit::Points, 1));
        assert_eq!(texts, ["+13.8", "−2.0", "0", "≈0"]);
    }
}
