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

/// As [`figure`], but a sample that never or always saw an event does not claim certainty.
pub fn estimate(estimate: Estimate, unit: Unit, decimals: usize) -> String {
    let text = printed(estimate.value, unit, decimals);
    let doubtful = estimate.low < estimate.high && (text == "0%" || text == "100%");
    if doubtful { format!("≈{text}") } else { text }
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

pub fn whole_percent(chance: f64) -> String {
    printed(chance, Unit::Percent, 0)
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
    fn differences_carry_their_sign_and_zero_has_none() {
        let texts = [0.138, -0.02, -0.0, -0.0001].map(|d| printed(d, Unit::Points, 1));
        assert_eq!(texts, ["+13.8", "−2.0", "0", "≈0"]);
    }
}
