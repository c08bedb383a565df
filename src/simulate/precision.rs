//! When to stop playing. It follows from the tallies alone, so the stopping point is the same on any
//! threads or workers, and the figures are those of an ordinary run of that length.

use std::ops::Range;

use super::rows;
use super::tally::{Estimate, Tally, merged};
use super::{Arm, Method, Question, Study, encounters_of};
use crate::engine::{Encounter, Measure, Metric};
use crate::error::{Error, Result};
use crate::limits;

/// So many 95% margins are four standard errors: one judgement in 30,000 is misled.
pub const CLEAR: f64 = 2.05;
/// So many are three standard errors, which is enough where the intervals are read only a few times.
pub const TOLD_APART: f64 = 1.53;
pub const HALF_A_POINT: f64 = 0.005;
/// Chances are printed to a tenth of a point and means to a hundredth, so no finer margin could show.
const FINEST_CHANCE: f64 = 0.0005;
const FINEST_MEAN: f64 = 0.005;
const SHARE_OF_A_WEIGHT: f64 = 0.1;
/// The trials that are played before the intervals are first read.
pub const FIRST_TRIALS: u64 = 2_000;
/// A short run tells only roughly how many more trials are needed, so none is more than quadrupled.
const MOST_GROWTH: u64 = 4;
const STEP: u64 = 1_000;

impl Method {
    /// What it comes to for some encounters: by default, one round has a fixed number of trials.
    pub(super) fn for_these(self, encounters: &[&Encounter]) -> Self {
        match self {
            Self::Auto if encounters.iter().all(|own| own.last_round == 1) => Self::Trials(limits::AUTO_TRIALS),
            _ => self,
        }
    }

    /// About how many trials it takes: no chance needs more than an even one does.
    pub(super) fn usual_trials(self) -> u64 {
        match self {
            Self::Auto => Self::Margin(HALF_A_POINT).usual_trials(),
            Self::Trials(trials) => trials,
            Self::Margin(margin) => ((0.98 / margin).powi(2) as u64).clamp(FIRST_TRIALS, limits::MARGIN_TRIALS),
            Self::Exact => 0,
        }
    }
}

/// The trials that bring a margin down to a goal, given those that it has had.
fn to_narrow(margin: f64, goal: f64, done: u64) -> u64 {
    let enough = (done as f64 * (margin / goal).powi(2)).ceil() as u64;
    enough.clamp(done + 1, MOST_GROWTH * done).next_multiple_of(STEP)
}

/// The trials to play on to, while a difference that an answer rests on is in doubt. One that is
/// nothing in every trial has no margin, and so is not.
pub fn to_tell(difference: Estimate, metric: Metric, done: u64) -> Option<u64> {
    let (margin, finest) = (difference.margin(), if metric.is_probability() { FINEST_CHANCE } else { FINEST_MEAN });
    let goal = finest.max(difference.value.abs() / TOLD_APART);
    // The difference itself is known only roughly, so each step is from a quarter more to twice as many.
    let wanted = || to_narrow(margin, goal, done).max((done + done / 4).next_multiple_of(STEP)).min(2 * done);
    (margin > goal && done < limits::AUTO_TRIALS).then(|| wanted().min(limits::AUTO_TRIALS))
}

/// The trials that bring some differences, each of [`FIRST_TRIALS`], within half a point and within a small share
/// of the middling one; but at most so many.
pub fn to_weigh(differences: &[Estimate], metric: Metric, most: u64) -> u64 {
    let mut sizes: Vec<f64> = differences.iter().map(|own| own.value.abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let goal = sizes.get(sizes.len() / 2).map_or(0.0, |middling| SHARE_OF_A_WEIGHT * middling);
    let goal = if metric.is_probability() { goal.clamp(FINEST_CHANCE, HALF_A_POINT) } else { goal.max(FINEST_MEAN) };
    let widest = differences.iter().map(|own| own.margin()).fold(0.0, f64::max);
    let enough = (FIRST_TRIALS as f64 * (widest / goal) * (widest / goal)) as u64;
    (enough.max(MOST_GROWTH * FIRST_TRIALS).min(most) / STEP).max(1) * STEP
}

impl Study {
    /// Tallies some arms for as long as a method asks. `tally` gives those of a range of trials.
    pub(super) fn sample(
        &self,
        arms: &[&Arm],
        method: Method,
        mut tally: impl FnMut(Range<u64>) -> Result<Vec<Tally>>,
    ) -> Result<Vec<Tally>> {
        let method = method.for_these(&encounters_of(arms));
        let (margin, most) = match method {
            Method::Auto => (HALF_A_POINT, limits::AUTO_TRIALS),
            Method::Margin(margin) => (margin, limits::MARGIN_TRIALS),
            Method::Trials(trials) => return tally(0..trials),
            Method::Exact => return Err(Error::Failed("exact odds have no trials to play".to_owned())),
        };
        let mut tallies = tally(0..FIRST_TRIALS)?;
        loop {
            let done = tallies[0].trials;
            match self.trials_wanted(arms, &tallies, margin, method == Method::Auto)? {
                Some(wanted) if done < most => tallies = merged(tallies, tally(done..wanted.min(most))?),
                _ => return Ok(tallies),
            }
        }
    }

    /// How many trials in all are wanted, unless every chance and every difference of chances is
    /// within the margin. `plays_on` also asks that what a comparison leads with be clear.
    fn trials_wanted(&self, arms: &[&Arm], tallies: &[Tally], margin: f64, plays_on: bool) -> Result<Option<u64>> {
        let focus = self.judged_by.clone().or(self.own_focus()?);
        let leads = |row: &Measure| {
            focus.as_ref().map_or(row.metric == Metric::Wins, |own| own.covers(row.metric, &row.subject, &row.versus))
        };
        // A search knows for itself which differences matter.
        let plays_on = plays_on && self.question == Question::Odds;
        let (done, longest) = (tallies[0].trials, tallies.iter().map(Tally::longest).max().unwrap_or(0));
        let firsts = if self.pairs() { rows::of(arms[0], longest) } else { Vec::new() };
        let firsts = rows::by_key(&firsts);
        let (mut wanted, mut in_doubt) = (None, None);
        for (nth, (arm, tally)) in arms.iter().zip(tallies).enumerate() {
            for row in rows::of(arm, longest) {
                let first = firsts.get(&row.key()).filter(|_| nth > 0);
                let difference = first.and_then(|first| tally.difference(&row, &tallies[0], first));
                let widest =
                    tally.estimate(&row).into_iter().chain(difference).map(Estimate::margin).fold(0.0, f64::max);
                if row.metric.is_probability() && widest > margin {
                    wanted = wanted.max(Some(to_narrow(widest, margin, done)));
                } else if let Some(difference) = difference.filter(|_| plays_on && row.after.is_empty() && leads(&row))
                {
                    in_doubt = in_doubt.max(to_tell(difference, row.metric, done));
                }
            }
        }
        Ok(wanted.or(in_doubt))
    }
}
