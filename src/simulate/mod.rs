//! Running a study: sampling on every core, solving exactly, and replaying single trials.

mod best;
mod caveats;
mod cells;
mod chance;
mod even;
mod exact;
mod goal;
mod graph;
mod progress;
mod replay;
mod routes;
mod sample;
mod search;
mod share;
mod study;
mod tally;
mod waste;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use caveats::Caveats;
pub use cells::Arm;
pub use chance::Chance;
pub use goal::{Counted, Goal, Question};
pub use replay::{DiceGrid, Focus, Trial};
pub use share::{Look, Share};
pub use study::{Method, Study};
pub use tally::Estimate;

use crate::dice::Seed;
use crate::engine::{Encounter, Measure, Metric, Scale};
use crate::error::{Error, Fault, Result};
use crate::input::Note;
use crate::limits;
use crate::names::thousands;
use exact::Solution;
use progress::{Meter, Progress};
use tally::Tally;

/// `--margin` looks at its intervals only after a multiple of this many trials.
const MARGIN_STEP: u64 = 10_000;

/// One statistic of one cell under one ruleset.
pub struct Statistic {
    pub metric: Metric,
    pub subject: String,
    pub versus: String,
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
}

impl Statistic {
    /// The exact figure where it is known, and otherwise the estimate.
    fn best(&self) -> Estimate {
        self.exact.map_or(self.estimate, |exact| Estimate::sure(exact.value))
    }
}

impl Finding {
    fn find(&self, metric: Metric, subject: &str, versus: &str) -> Option<&Statistic> {
        self.statistics.iter().find(|own| own.metric == metric && own.subject == subject && own.versus == versus)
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
            let (cells, meter) = (self.cells(), Meter::new(progress));
            let each = meter.whole().part(1.0 / cells as f64);
            let answer = |cell| match played {
                Some(shares) => self.findings_in(shares, cell, &each),
                None => self.answer(cell, &each),
            };
            let kept = |finding: Finding| (finding.trials, keep(finding));
            let findings = in_order(cells, |cell| Ok(answer(cell)?.into_iter().map(kept).collect::<Vec<_>>()))?;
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
            Ok(Outcome { findings, caveats, trials: meter.trials() })
        })
    }

    fn answer(&self, cell: usize, progress: &Progress) -> Result<Vec<Finding>> {
        let settle = |arms: &[&Arm], method, progress: &Progress| self.settle(arms, method, self.pairs(), progress);
        match self.question {
            Question::Odds => settle(&self.arms(cell)?.iter().collect::<Vec<_>>(), self.method, progress),
            _ => self.searches(cell, &|_, arms, method, progress| settle(arms, method, progress), progress),
        }
    }

    fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // WebAssembly cannot build a pool, but rayon's global one falls back to the calling thread.
        if !cfg!(feature = "native") {
            return work();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|why| Error::Failed(format!("the worker threads could not be started: {why}")))?.install(work)
    }

    /// Plays some arms on the same dice. If `compared`, each gets its difference from the first.
    fn settle(&self, arms: &[&Arm], method: Method, compared: bool, progress: &Progress) -> Result<Vec<Finding>> {
        let advance = &|share| progress.advance(share);
        let encounters: Vec<&Encounter> = arms.iter().map(|arm| &arm.encounter).collect();
        let seed = Seed::new(self.seed);
        let tallies = match method {
            Method::Exact => None,
            Method::Trials(trials) => Some(
                sample::Sampler::new(&encounters, seed, trials, compared)
                    .run(0..trials, &|done| advance(done as f64 / trials as f64))?,
            ),
            Method::Margin(margin) => Some(sample_to_margin(&encounters, seed, margin, compared, advance)?),
        };
        self.findings(arms, tallies, compared, progress)
    }

    /// What some arms' tallies come to. Without any, the arms are solved exactly.
    fn findings(
        &self,
        arms: &[&Arm],
        tallies: Option<Vec<Tally>>,
        compared: bool,
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        let encounters: Vec<&Encounter> = arms.iter().map(|arm| &arm.encounter).collect();
        progress.played(tallies.iter().flatten().map(|tally| tally.trials).sum());
        let solve = if tallies.is_none() { exact::solve } else { exact::solve_if_cheap };
        let solutions = in_order(encounters.len(), |nth| solve(encounters[nth]))?;
        if tallies.is_none() {
            progress.advance(1.0);
        }
        let longest = tallies
            .iter()
            .flatten()
            .map(Tally::longest)
            .chain(solutions.iter().map(Solution::longest))
            .max()
            .unwrap_or(0);
        let measures = |encounter: &Encounter| -> Vec<Measure> {
            // No figure without its rules.
            let is_sound = |measure: &Measure| {
                measure.metric.is_of_timing() || encounter.scenario.omissions.unsimulated.is_empty()
            };
            encounter.measures().rows.iter().cloned().chain(lengths(encounter, longest)).filter(is_sound).collect()
        };
        let firsts = if compared { measures(encounters[0]) } else { Vec::new() };
        let firsts: FxHashMap<_, &Measure> = firsts.iter().map(|measure| (measure.key(), measure)).collect();
        let finding = |(nth, arm): (usize, &&Arm)| {
            let (tally, solution) = (tallies.as_ref().map(|tallies| &tallies[nth]), &solutions[nth]);
            let solved = |solution: &Solution, measure| solution.value(measure).map_or(0.0, |chance| chance.value);
            let own = measures(&arm.encounter);
            let statistic = |measure| {
                let difference = |&first: &&Measure| match &tallies {
                    Some(_) if nth == 0 => Estimate::sure(0.0),
                    Some(tallies) => tallies[nth].difference(measure, &tallies[0], first),
                    None => Estimate::sure(
                        solved(solution, measure) - solutions[0].value(first).map_or(0.0, |chance| chance.value),
                    ),
                };
                Statistic {
                    metric: measure.metric,
                    subject: measure.subject.clone(),
                    versus: measure.versus.clone(),
                    estimate: tally
                        .map_or_else(|| Estimate::sure(solved(solution, measure)), |tally| tally.estimate(measure)),
                    exact: solution.value(measure),
                    difference: firsts.get(&measure.key()).map(difference),
                }
            };
            let statistics = own.iter().map(statistic).collect();
            Finding {
                rules: arm.encounter.rules.name.clone(),
                labels: arm.labels.clone(),
                trials: tally.map(|tally| tally.trials),
                statistics,
            }
        };
        Ok(arms.iter().enumerate().map(finding).collect())
    }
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

/// The rows for the distribution of fight length. Their slots follow the encounter's own.
fn lengths(encounter: &Encounter, longest: usize) -> impl Iterator<Item = Measure> {
    let first = usize::from(!encounter.scenario.surprise && !encounter.scenario.reaction);
    let row = |rounds: usize| Measure {
        metric: Metric::FightLength,
        subject: String::new(),
        versus: rounds.to_string(),
        slot: encounter.slots() + rounds,
        scale: Scale::Chance,
    };
    (first..=longest).filter(|_| encounter.last_round > 1).map(row)
}

/// The most trials that a margin takes: no probability needs more than an even chance does.
fn trials_for(margin: f64) -> u64 {
    ((0.98 / margin).powi(2) as u64).clamp(MARGIN_STEP, limits::MARGIN_TRIALS)
}

/// Samples in batches whose sizes follow from the tallies alone, so the stopping point is as
/// reproducible as the rest.
fn sample_to_margin(
    encounters: &[&Encounter],
    seed: Seed,
    margin: f64,
    paired: bool,
    advance: &(dyn Fn(f64) + Sync),
) -> Result<Vec<Tally>> {
    let at_most = trials_for(margin);
    let sampler = sample::Sampler::new(encounters, seed, at_most, paired);
    let told = |done| advance(done as f64 / at_most as f64);
    let mut tallies = sampler.run(0..MARGIN_STEP, &told)?;
    loop {
        let done = tallies[0].trials;
        let widest = |(encounter, tally): (&&Encounter, &Tally)| {
            let measures = encounter.measures().rows.iter().cloned().chain(lengths(encounter, tally.longest()));
            measures
                .filter(|measure| measure.scale != Scale::Mean)
                .map(|measure| tally.estimate(&measure).margin())
                .fold(0.0, f64::max)
        };
        let widest = encounters.iter().zip(&tallies).map(widest).fold(0.0, f64::max);
        if widest <= margin || done >= limits::MARGIN_TRIALS {
            advance(1.0 - (done as f64 / at_most as f64).min(1.0));
            return Ok(tallies);
        }
        let wanted = (done as f64 * (widest / margin).powi(2).min(10.0)) as u64;
        let next = wanted.max(done + 1).next_multiple_of(MARGIN_STEP).min(limits::MARGIN_TRIALS);
        tallies = tally::merged(tallies, sampler.run(done..next, &told)?);
    }
}

fn unless_faulted<T>(fault: &mut Option<Fault>, value: T) -> Result<T> {
    fault.take().map_or(Ok(value), |fault| Err(fault.into()))
}
