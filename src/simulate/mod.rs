//! Running a study: sampling on every core, solving exactly, and replaying single trials.

mod asides;
mod best;
mod caveats;
mod cells;
mod chance;
mod choices;
mod contest;
mod even;
mod exact;
mod goal;
mod graph;
mod idle;
mod plan;
mod precision;
mod progress;
mod replay;
mod routes;
mod rows;
mod sample;
mod search;
mod share;
mod solved;
mod study;
mod tally;
mod waste;
mod worth;

use std::cell::{LazyCell, RefCell};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use asides::{Aside, AsideKind};
pub use caveats::Caveats;
pub use cells::Arm;
pub use chance::Chance;
pub use choices::{Order, Tried, What};
pub use contest::Contest;
pub use goal::{Counted, Goal, Question, sign_for_its_subject};
pub(crate) use precision::FIRST_TRIALS;
pub use replay::{DiceGrid, Focus, Trial};
pub use share::{Selection, Share};
pub use study::{Method, Study};
pub use tally::Estimate;

use crate::engine::{Encounter, Measure, Metric};
use crate::error::{Error, Fault, Result};
use crate::input::Note;
use crate::limits;
use crate::names::thousands;
use progress::{Meter, Progress};
use sample::Sampler;
use search::Settle;
use solved::Solved;
use tally::Tally;

/// One statistic of one cell under one ruleset.
pub struct Statistic {
    pub metric: Metric,
    pub subject: String,
    pub versus: String,
    /// As in [`Measure::after`].
    pub after: String,
    pub estimate: Estimate,
    pub exact: Option<Chance>,
    /// From the first arm of the cell, in a comparison.
    pub difference: Option<Estimate>,
}

/// What one cell came to under one ruleset.
pub struct Finding {
    pub rules: String,
    pub labels: Vec<String>,
    /// `None` if it was solved and not sampled.
    pub trials: Option<u64>,
    pub statistics: Vec<Statistic>,
    /// An adventure's.
    encounters: Vec<String>,
    what: Option<What>,
}

impl Statistic {
    /// The exact figure where it is known, and otherwise the estimate.
    fn best(&self) -> Estimate {
        self.exact.map_or(self.estimate, |exact| Estimate::sure(exact.value))
    }
}

impl Finding {
    fn find(&self, metric: Metric, subject: &str, versus: &str) -> Option<&Statistic> {
        let mut at_the_end = self.statistics.iter().filter(|own| own.after.is_empty());
        at_the_end.find(|own| own.metric == metric && own.subject == subject && own.versus == versus)
    }

    /// An adventure's finding as one for each encounter, whose name is the last label.
    fn by_encounter(mut self) -> Vec<Self> {
        let Some(each) = self.statistics.len().checked_div(self.encounters.len()) else { return vec![self] };
        let mut statistics = std::mem::take(&mut self.statistics).into_iter();
        let after = |name: &String| Self {
            rules: self.rules.clone(),
            labels: self.labels.iter().chain([name]).cloned().collect(),
            trials: self.trials,
            statistics: statistics.by_ref().take(each).collect(),
            encounters: Vec::new(),
            what: None,
        };
        self.encounters.iter().map(after).collect()
    }

    fn tried(&mut self) -> Option<Tried> {
        self.what.take().map(|what| Tried { rules: self.rules.clone(), labels: self.labels.clone(), what })
    }

    fn of(&self, goal: &Goal) -> Option<&Statistic> {
        self.find(goal.metric(), &goal.subject, &goal.versus)
    }
}

/// What a study came to.
pub struct Outcome<Kept> {
    pub findings: Vec<Kept>,
    pub caveats: Caveats,
    /// In every arm of every cell, with those that a search looked at and set aside.
    pub trials: u64,
    pub tried: Vec<Tried>,
}

impl Study {
    /// Plays every cell, unless its trials are already `played`. `progress` is told how much is done.
    /// Each finding goes through `keep` as soon as it is made, so that a sweep never holds many.
    pub(crate) fn simulate<Kept: Send>(
        &self,
        played: Option<&[Share]>,
        progress: &(dyn Fn(f64) + Sync),
        keep: &(dyn Fn(Finding) -> Kept + Sync),
    ) -> Result<Outcome<Kept>> {
        self.in_pool(|| {
            let mut caveats = self.vet()?;
            self.check_adventure(&caveats)?;
            let (cells, meter) = (self.cells(), Meter::new(progress));
            let each = meter.whole().part(1.0 / cells as f64);
            let answer = |cell| match played {
                Some(shares) => self.answer(cell, &|of, arms, method, _| self.recall(shares, of, arms, method), &each),
                None => {
                    let kept = RefCell::default();
                    let settle: &Settle =
                        &|of, arms, method, progress| self.settle(&mut kept.borrow_mut(), of, arms, method, progress);
                    self.answer(cell, settle, &each)
                }
            };
            let kept = |finding: Finding| (finding.trials, keep(finding));
            let findings = in_order(cells, |cell| {
                let mut findings = answer(cell)?;
                let tried: Vec<Tried> = findings.iter_mut().filter_map(Finding::tried).collect();
                Ok((findings.into_iter().flat_map(Finding::by_encounter).map(kept).collect::<Vec<_>>(), tried))
            })?;
            let (findings, tried): (Vec<_>, Vec<_>) = findings.into_iter().unzip();
            let (trials, findings): (Vec<_>, _) = findings.into_iter().flatten().unzip();
            if matches!(self.method, Method::Margin(_)) && trials.contains(&Some(limits::MARGIN_TRIALS)) {
                caveats.notes.push(Note::new(
                    "",
                    format!(
                        "stopped at the limit of {} trials, so the margin may not be met",
                        thousands(limits::MARGIN_TRIALS)
                    ),
                ));
            }
            let trials = played.map_or(meter.trials(), |shares| shares.iter().map(Share::trials_played).sum());
            Ok(Outcome { findings, caveats, trials, tried: tried.concat() })
        })
    }

    fn answer(&self, cell: usize, settle: &Settle, progress: &Progress) -> Result<Vec<Finding>> {
        if self.question != Question::Odds {
            return self.searches(cell, settle, progress);
        }
        settle(&Selection::cell(cell), &self.arms(cell)?.iter().collect::<Vec<_>>(), self.method, progress)
    }

    fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // WebAssembly cannot build a pool, but rayon's global one falls back to the calling thread.
        if !cfg!(feature = "native") {
            return work();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|why| Error::Failed(format!("the worker threads could not be started: {why}")))?.install(work)
    }

    /// Plays some arms on the same dice. A search comes back to them for more trials, so those that
    /// it has had are `kept`.
    fn settle(
        &self,
        kept: &mut Vec<Share>,
        selection: &Selection,
        arms: &[&Arm],
        method: Method,
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        if method == Method::Exact {
            return self.findings(selection, arms, None).inspect(|_| progress.advance(1.0));
        }
        let method = method.for_these(&encounters_of(arms));
        let sampler = LazyCell::new(|| {
            Sampler::new(arms.to_vec(), selection.seed(self.seed), method.usual_trials(), self.pairs())
        });
        let mut untold = 1.0;
        let tally = |trials: Range<u64>| {
            let left = selection.left(kept, trials.clone());
            if !left.is_empty() {
                // Unless the trials are fixed, more may be wanted after these.
                let spare = if matches!(method, Method::Trials(_)) { 0 } else { left.end / 4 };
                let each = untold / (method.usual_trials().max(left.end + spare) - left.start) as f64;
                let tallies = sampler.run(left.clone(), &|done| progress.advance(each * done as f64))?;
                untold -= each * (left.end - left.start) as f64;
                let share = Share::new(selection.clone(), left, vec![tallies]);
                progress.played(share.trials_played());
                kept.push(share);
            }
            selection.tallies(kept, trials)
        };
        let tallies = self.sample(arms, method, tally)?;
        progress.advance(untold);
        self.findings(selection, arms, Some(tallies))
    }

    /// What some arms' tallies come to. Without any, the arms are solved exactly.
    fn findings(&self, selection: &Selection, arms: &[&Arm], tallies: Option<Vec<Tally>>) -> Result<Vec<Finding>> {
        let encounters = encounters_of(arms);
        let solve = if tallies.is_none() { exact::solve } else { exact::solve_if_cheap };
        let solved = |nth: usize| solve(&arms[nth].setup).map(|solution| Solved::new(encounters[nth], solution));
        let is_solved = |nth: usize| arms[nth].day.is_none() && (tallies.is_none() || !selection.is_a_heat());
        let solved = in_order(arms.len(), |nth| is_solved(nth).then(|| solved(nth)).transpose())?;
        let longest = tallies.iter().flatten().map(Tally::longest).chain(solved.iter().flatten().map(Solved::longest));
        let longest = longest.max().unwrap_or(0);
        let exact = |nth: usize, row: &Measure| solved[nth].as_ref()?.value(encounters[nth], row);
        let estimate = |nth: usize, row: &Measure| match &tallies {
            Some(tallies) => Some(tallies[nth].estimate(row)?.within(rows::possible(encounters[nth], row))),
            None => Some(Estimate::sure(exact(nth, row)?.value)),
        };
        let difference = |nth: usize, row: &Measure, first: &Measure| match &tallies {
            Some(_) if nth == 0 => Some(Estimate::sure(0.0)),
            Some(tallies) => {
                let (own, other) = (rows::possible(encounters[nth], row), rows::possible(encounters[0], first));
                let possible = own.start() - other.end()..=own.end() - other.start();
                Some(tallies[nth].difference(row, &tallies[0], first)?.within(possible))
            }
            None => Some(Estimate::sure(exact(nth, row)?.value - exact(0, first)?.value)),
        };
        let firsts = if self.pairs() { rows::of(arms[0], longest) } else { Vec::new() };
        let firsts = rows::by_key(&firsts);
        let finding = |(nth, arm): (usize, &&Arm)| {
            let statistic = |row: &Measure| {
                Some(Statistic {
                    metric: row.metric,
                    subject: row.subject.clone(),
                    versus: row.versus.clone(),
                    after: row.after.clone(),
                    estimate: estimate(nth, row)?,
                    exact: exact(nth, row),
                    difference: firsts.get(&row.key()).and_then(|first| difference(nth, row, first)),
                })
            };
            Finding {
                rules: arm.setup.encounter.rules.name.clone(),
                labels: arm.labels.clone(),
                encounters: arm.encounters(),
                what: None,
                trials: tallies.as_ref().map(|tallies| tallies[nth].trials),
                statistics: rows::of(arm, longest).iter().filter_map(statistic).collect(),
            }
        };
        Ok(arms.iter().enumerate().map(finding).collect())
    }
}

fn encounters_of<'a>(arms: &[&'a Arm]) -> Vec<&'a Encounter> {
    arms.iter().map(|arm| &*arm.setup.encounter).collect()
}

/// Does so many jobs in parallel. A failure calls off the later ones, and the earliest failure is
/// the one reported, whichever thread met one first.
fn in_order<T: Send>(jobs: usize, job: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let failed = AtomicUsize::new(usize::MAX);
    let attempt = |nth| {
        (nth < failed.load(Ordering::Relaxed))
            .then(|| job(nth).inspect_err(|_| _ = failed.fetch_min(nth, Ordering::Relaxed)))
    };
    (0..jobs).into_par_iter().with_max_len(1).filter_map(attempt).collect::<Vec<_>>().into_iter().collect()
}

fn unless_faulted<T>(fault: &mut Option<Fault>, value: T) -> Result<T> {
    fault.take().map_or(Ok(value), |fault| Err(fault.into()))
}
