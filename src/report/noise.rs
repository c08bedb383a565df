//! Telling a difference from noise, so that nothing is ranked by the luck of the dice.

use crate::results::RowRef;
use crate::simulate::Estimate;

/// Exact figures closer than this differ by rounding error.
pub const NOTHING: f64 = 1e-12;

/// Whether two figures cannot be told apart: their intervals meet.
pub fn are_level(one: Estimate, other: Estimate) -> bool {
    one.low <= other.high + NOTHING && other.low <= one.high + NOTHING
}

/// Whether a difference is more than noise.
pub fn is_real(difference: Estimate) -> bool {
    !are_level(difference, Estimate::sure(0.0))
}

/// How far a row is from the one that it was paired with, by the exact figure of each that has one.
pub fn apart(own: RowRef, first: RowRef) -> Estimate {
    match (own.difference, own.is_exact(), first.is_exact()) {
        (Some(paired), false, false) => paired,
        // Where the same dice show no difference, the sampled row's luck must not make one.
        (Some(paired), true, false) | (Some(paired), false, true) if !is_real(paired) => paired,
        _ => own.best().minus(first.best()),
    }
}

/// Groups of those that are level, the highest first. Each group keeps the order that was given.
pub fn tiers<T>(all: impl IntoIterator<Item = (T, Estimate)>) -> Vec<Vec<(T, Estimate)>> {
    let mut all: Vec<(usize, (T, Estimate))> = all.into_iter().enumerate().collect();
    all.sort_by(|(_, one), (_, other)| other.1.value.total_cmp(&one.1.value));
    // Each tier with what all its intervals share, so that a wide one cannot join two that differ.
    let mut tiers: Vec<(Estimate, Vec<_>)> = Vec::new();
    for item @ (_, (_, own)) in all {
        match tiers.last_mut().filter(|(shared, _)| are_level(*shared, own)) {
            Some((shared, members)) => {
                (shared.low, shared.high) = (shared.low.max(own.low), shared.high.min(own.high));
                members.push(item);
            }
            None => tiers.push((own, vec![item])),
        }
    }
    let as_given = |(_, mut members): (_, Vec<(usize, _)>)| {
        members.sort_by_key(|&(nth, _)| nth);
        members.into_iter().map(|(_, item)| item).collect()
    };
    tiers.into_iter().map(as_given).collect()
}

/// The figure that stands for a tier: its surest.
pub fn surest<T>(tier: &[(T, Estimate)]) -> Estimate {
    tier.iter().map(|own| own.1).min_by(|one, other| one.margin().total_cmp(&other.margin())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sampled_figure_is_level_with_an_exact_one_but_does_not_join_two() {
        let [exact, sampled] = [Estimate::sure, |value| Estimate::around(value, 0.01)];
        let all = [("a", exact(0.5)), ("b", sampled(0.503)), ("c", exact(0.499)), ("d", sampled(0.9))];
        let names: Vec<String> = tiers(all).iter().map(|tier| tier.iter().map(|own| own.0).collect()).collect();
        assert_eq!(names, ["d", "ab", "c"]);
    }
}
