//! What each thing is worth, from the steps that were taken of it each way.

use super::noise::{self, NOTHING};
use super::view::{At, View};
use crate::engine::Metric;
use crate::scenario::{Thing, Way};
use crate::simulate::{Estimate, FIRST_TRIALS, What};

/// Nothing is given in hit points if what they are worth is in doubt by more than this share of itself.
const WIDEST_RATE: f64 = 0.5;

pub struct Stepped<'r> {
    pub at: At,
    pub label: &'r str,
    pub way: Way,
    /// What it does to the figure.
    pub by: Estimate,
    /// Given if it does nothing to the figure in any trial.
    pub why_not: Option<&'r str>,
}

pub struct Weight<'r> {
    pub thing: Thing,
    pub name: &'r str,
    pub steps: Vec<Stepped<'r>>,
    /// The mean of its steps, such that more is better for the side.
    pub worth: Estimate,
}

impl Weight<'_> {
    pub fn does_nothing(&self) -> bool {
        self.steps.iter().all(|step| step.why_not.is_some())
    }

    fn add_up(&mut self, metric: Metric, sign: f64) {
        let count = self.steps.len() as f64;
        let value: f64 = self.steps.iter().map(|step| sign * f64::from(step.way as i8) * step.by.value).sum();
        let margins = self.steps.iter().map(|step| step.by.margin());
        // What either happens or does not cannot be turned both ways in one trial, so its errors never go together.
        let margin =
            match metric.is_probability() && ![Metric::HpLeft, Metric::Survives, Metric::Slain].contains(&metric) {
                true => margins.map(|own| own * own).sum::<f64>().sqrt(),
                false => margins.sum(),
            };
        self.worth = Estimate::around(value / count, margin / count);
    }
}

/// One case that `worth` was asked of.
pub struct Weights<'r> {
    pub unchanged: At,
    /// The weightiest first.
    pub all: Vec<Weight<'r>>,
}

impl<'r> Weights<'r> {
    pub fn of_each_case(view: &View<'r>) -> Vec<Self> {
        view.cases().1.iter().filter_map(|case| Self::of(view, case)).collect()
    }

    fn of(view: &View<'r>, case: &At) -> Option<Self> {
        let (key, axis) = (view.headline, view.asked_dimension());
        let cells = view.as_played(case, axis);
        let unchanged = cells.iter().find(|at| view.tried(at).is_none())?.clone();
        let mut all: Vec<Weight> = Vec::new();
        for at in cells {
            let Some(What::Step { thing, name, way, why_not }) = view.tried(&at) else { continue };
            let Some((own, before)) = view.row(&at, key).zip(view.row(&unchanged, key)) else { continue };
            let (by, why_not) = match noise::apart(own, before) {
                by if by.low.abs().max(by.high.abs()) > NOTHING => (by, None),
                // What is not seen in n trials may still happen in 3 of n.
                _ if let Some(few @ ..FIRST_TRIALS) = own.trials.filter(|_| !own.is_exact()) => {
                    (Estimate::around(0.0, 3.0 / few as f64), None)
                }
                by => (by, why_not.as_deref().or(Some("it changes some trials, but never this figure"))),
            };
            let step = Stepped { label: view.dimensions[axis].values[at[axis]], at, way: *way, by, why_not };
            match all.iter_mut().find(|own| own.name == name) {
                Some(own) => own.steps.push(step),
                None => all.push(Weight { thing: *thing, name, steps: vec![step], worth: Estimate::default() }),
            }
        }
        let sign = view.about.goal.as_ref()?.sign;
        all.iter_mut().for_each(|own| own.add_up(key.metric, sign));
        all.sort_by(|one, other| other.worth.value.total_cmp(&one.worth.value));
        // What does nothing goes below what is only too small to see.
        all.sort_by_key(|own| (own.worth.high < -NOTHING, own.does_nothing()));
        Some(Self { unchanged, all })
    }

    /// What one hit point is worth, if that is known well enough to measure by.
    pub fn a_hit_point(&self) -> Option<Estimate> {
        self.all.iter().find_map(|Weight { thing, worth, .. }| {
            let Thing::HitPoints(step) = *thing else { return None };
            let is_known = worth.value > NOTHING && worth.margin() < WIDEST_RATE * worth.value;
            is_known.then(|| Estimate::around(worth.value / f64::from(step), worth.margin() / f64::from(step)))
        })
    }

    pub fn in_hit_points(&self, own: &Weight) -> Option<Estimate> {
        let rate = self.a_hit_point()?;
        if let Thing::HitPoints(step) = own.thing {
            return Some(Estimate::sure(step.into()));
        }
        let value = own.worth.value / rate.value;
        let [of_its_own, of_the_rate] = [own.worth.margin(), value * rate.margin()].map(|own| own / rate.value);
        Some(Estimate::around(value, (of_its_own * of_its_own + of_the_rate * of_the_rate).sqrt()))
    }
}
