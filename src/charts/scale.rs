//! A range of values that ends on round numbers.

use std::ops::Range;

use super::text::{Block, Font, widest};
use super::{Unit, numbers};

/// Larger values are drawn at this size, so that no span overflows.
const LIMIT: f64 = 1e100;

#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    step: f64,
    unit: Unit,
}

/// The least and greatest finite values, or zeros if there are none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let ends = finite.map(|value| (value, value));
    let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    (low.clamp(-LIMIT, LIMIT), high.clamp(-LIMIT, LIMIT))
}

impl Scale {
    /// Covers `low` to `high` in about `steps` steps or fewer.
    pub fn new((low, high): (f64, f64), unit: Unit, steps: i32) -> Self {
        // An interval may stray a little past certainty, which must not add a tick for 120%.
        let stray = |end: f64| unit == Unit::Percent && (end - end.clamp(0.0, 1.0)).abs() < 0.05;
        let [low, high] = [low, high].map(|end| if stray(end) { end.clamp(0.0, 1.0) } else { end });
        let flat = high - low <= 1e-9 * high.abs().max(1.0);
        let high = if flat { low + low.abs().max(1.0) } else { high };
        let rough = (high - low) / f64::from(steps.max(1));
        let power = 10_f64.powf(rough.log10().floor());
        let mut round = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = round.find(|step| *step >= rough * 0.999).unwrap_or(10.0 * power);
        Self { low: (low / step + 1e-9).floor() * step, high: (high / step - 1e-9).ceil() * step, step, unit }
    }

    /// Includes zero, as the length of a bar must.
    pub fn from_zero((low, high): (f64, f64), unit: Unit, steps: i32) -> Self {
        Self::new((low.min(0.0), high.max(0.0)), unit, steps)
    }

    pub fn range(&self) -> Range<f64> {
        self.low..self.high
    }

    /// How far along the scale a value lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Each round value, with its label.
    pub fn ticks(&self, font: Font) -> Vec<(f64, Block)> {
        let count = ((self.high - self.low) / self.step).round() as i32;
        let shown_step = self.step * numbers::factor(self.unit);
        let decimals = (-shown_step.log10() - 1e-6).ceil().max(0.0) as usize;
        let values = (0..=count).map(|i| self.low + f64::from(i) * self.step);
        let label = |value| font.line(&numbers::tick(value, self.unit, decimals));
        values.map(|value| (value, label(value))).collect()
    }

    pub fn widest_tick(&self, font: Font) -> i32 {
        widest(self.ticks(font).iter().map(|(_, label)| label))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_past_certainty_does_not_stretch_the_scale() {
        assert_eq!(Scale::from_zero((-0.002, 1.003), Unit::Percent, 5).range(), 0.0..1.0);
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        let ticks = Scale::from_zero((-0.012, 0.008), Unit::Points, 5).ticks(Font::regular(22));
        let labels: Vec<_> = ticks.iter().map(|(_, label)| &label.lines[0]).collect();
        assert_eq!(labels, ["−1.5", "−1.0", "−0.5", "0", "+0.5", "+1.0"]);
    }
}
