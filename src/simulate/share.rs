//! A study's trials played in shares, by callers that have workers and no threads.
//!
//! A search keeps no state but the shares. It is run again from its beginning on their tallies, and
//! stops at the first look that they do not cover, which is what it wants next.

use std::cell::RefCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::sample::Sampler;
use super::search::{Settle, stages};
use super::tally::{Tally, merged};
use super::{Arm, Finding, Meter, Method, Progress, Question, Study, best, in_order};
use crate::dice::Seed;
use crate::engine::Encounter;
use crate::error::{Error, Result};
use crate::results::Results;

/// Which of a study's encounters are to be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look(pub(super) Scope);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Scope {
    EveryCell,
    /// Some of the declarations in one arm of a cell, each paired with the first of them.
    Choices {
        cell: usize,
        arm: usize,
        runners: Vec<usize>,
    },
    /// One arm of a cell against so many foes.
    Foes {
        cell: usize,
        arm: usize,
        count: usize,
    },
}

/// The tallies of a range of the trials of one [`Look`]. However the trials are divided, the shares
/// give the figures of one run.
///
/// ```
/// use speedfactor::{Draft, Method, Study};
///
/// let study = Study::new(Draft::load("front-rank")?)?.best("Mage").method(Method::Trials(1_000));
/// let mut played = Vec::new();
/// while let Some((look, trials)) = study.wants(&played)?.pop() {
///     let middle = trials.start.midpoint(trials.end);
///     let first_half = study.play(&look, trials.start..middle)?;
///     played.push(first_half.join(study.play(&look, middle..trials.end)?)?);
/// }
/// assert_eq!(study.conclude(&played)?.rows(), study.run()?.rows());
/// # Ok::<(), speedfactor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    look: Look,
    trials: Range<u64>,
    cells: Vec<Vec<Tally>>,
}

impl Share {
    /// Adds the share of the same look that comes next.
    pub fn join(self, next: Self) -> Result<Self> {
        if self.look != next.look || self.trials.end != next.trials.start || self.cells.len() != next.cells.len() {
            return Err(Error::Failed("the shares are not neighbours in one study".to_owned()));
        }
        let cells = self.cells.into_iter().zip(next.cells).map(|(own, more)| merged(own, more));
        Ok(Self { look: self.look, trials: self.trials.start..next.trials.end, cells: cells.collect() })
    }
}

/// The shares of a look that follow one another from its first trial, and the trials that they leave of so many.
fn chain<'a>(played: &'a [Share], look: &Look, trials: u64) -> (Vec<&'a Share>, Range<u64>) {
    let (mut shares, mut left) = (Vec::new(), 0..trials);
    loop {
        let fits = |share: &&Share| share.trials.start == left.start && share.trials.end <= left.end;
        let next = played.iter().filter(fits).filter(|share| share.look == *look && !share.trials.is_empty());
        let Some(longest) = next.max_by_key(|share| share.trials.end) else { return (shares, left) };
        left.start = longest.trials.end;
        shares.push(longest);
    }
}

/// The tallies of one of a look's cells, in so many trials.
fn tallies(played: &[Share], look: &Look, cell: usize, trials: u64) -> Result<Vec<Tally>> {
    let (shares, left) = chain(played, look, trials);
    let each: Option<Vec<_>> = shares.iter().map(|share| share.cells.get(cell).cloned()).collect();
    let all = each.filter(|_| left.is_empty()).and_then(|each| each.into_iter().reduce(merged));
    all.ok_or_else(|| Error::Failed("the study wants trials that the shares do not hold".to_owned()))
}

fn trials_of(method: Method) -> Result<u64> {
    match method {
        Method::Trials(trials) => Ok(trials),
        _ => Err(Error::Failed("only a number of trials can be played in shares".to_owned())),
    }
}

impl Study {
    /// How many encounters it has: every cell, under every ruleset.
    pub fn encounters(&self) -> Result<usize> {
        let rulesets = self.loaded_rules()?.len();
        Ok(self.axes.iter().fold(rulesets, |count, axis| count.saturating_mul(axis.values.len())))
    }

    /// Finds every fault that a run would find before it plays.
    pub fn check(&self) -> Result<()> {
        self.in_pool(|| self.vet().map(drop))
    }

    /// Numbers of trials for ever better answers, ending with the study's own. A search of each
    /// length uses most of the shares of the one before. A study that is no search has only its own,
    /// since it can be concluded after any trial.
    pub fn previews(&self) -> Result<Vec<u64>> {
        let methods = if self.question == Question::Odds { vec![self.method] } else { stages(self.method, 0) };
        methods.into_iter().map(trials_of).collect()
    }

    /// The trials, counted from 0, that it needs next after those that are `played`. When there are
    /// none, it can be concluded. Its method must be [`Method::Trials`].
    pub fn wants(&self, played: &[Share]) -> Result<Vec<(Look, Range<u64>)>> {
        self.check_size()?;
        let left = |look: &Look, method| -> Result<_> {
            let (_, left) = chain(played, look, trials_of(method)?);
            Ok((!left.is_empty()).then(|| (look.clone(), left)))
        };
        if self.question == Question::Odds {
            return Ok(left(&Look(Scope::EveryCell), self.method)?.into_iter().collect());
        }
        trials_of(self.method)?;
        let arms = self.encounters()? / self.cells();
        let wanted_by = |nth: usize| {
            let wanted = RefCell::new(Vec::new());
            let settle = |look: &Look, arms: &[&Arm], method, progress: &Progress| {
                wanted.borrow_mut().extend(left(look, method)?);
                self.recall(played, look, arms, method, progress)
            };
            let found = self.search(nth / arms, nth % arms, &settle, &Meter::new(&|_| {}).whole());
            match wanted.into_inner() {
                none if none.is_empty() => found.map(|_| none),
                wanted => Ok(wanted),
            }
        };
        Ok(self.in_pool(|| in_order(self.encounters()?, wanted_by))?.concat())
    }

    /// Plays a range of the trials of a look that it [wants](Study::wants).
    pub fn play(&self, look: &Look, trials: Range<u64>) -> Result<Share> {
        let trials = trials.start..trials.end.max(trials.start);
        let count = trials.end - trials.start;
        self.clone().method(Method::Trials(count)).check_size()?;
        let play = |cell| {
            let arms = self.arms_in(look, cell)?;
            let encounters: Vec<&Encounter> = arms.iter().map(|arm| &arm.encounter).collect();
            Sampler::new(&encounters, Seed::new(self.seed), count, self.pairs()).run(trials.clone(), &|_| {})
        };
        let cells = if look.0 == Scope::EveryCell { self.cells() } else { 1 };
        let cells = self.in_pool(|| in_order(cells, play))?;
        Ok(Share { look: look.clone(), trials, cells })
    }

    /// What [`Study::run`] would give, from shares that hold all that it wants.
    pub fn conclude(&self, played: &[Share]) -> Result<Results> {
        self.results(Some(played), &|_| {})
    }

    /// The arms of the `nth` of a look's cells.
    fn arms_in(&self, look: &Look, nth: usize) -> Result<Vec<Arm>> {
        let stray = || Error::Failed("the look is not one of this study's".to_owned());
        let only = |cell, arm, foes| match cell < self.cells() && arm < self.encounters()? / self.cells() {
            true => self.arms_against(cell, Some(arm), foes),
            false => Err(stray()),
        };
        match (&look.0, &self.question) {
            (Scope::EveryCell, Question::Odds) => self.arms(nth),
            (&Scope::Foes { cell, arm, count }, Question::Even { .. }) => only(cell, arm, Some(count)),
            (Scope::Choices { cell, arm, runners }, Question::Best { who }) if !runners.is_empty() => {
                let (choices, _) = best::choices(&only(*cell, *arm, None)?[0], who)?;
                let mut choices: Vec<Option<Arm>> = choices.into_iter().map(Some).collect();
                runners.iter().map(|&nth| choices.get_mut(nth).and_then(Option::take).ok_or_else(stray)).collect()
            }
            _ => Err(stray()),
        }
    }

    /// Settles a search's look from the shares, in place of playing it.
    fn recall(
        &self,
        played: &[Share],
        look: &Look,
        arms: &[&Arm],
        method: Method,
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        self.findings(arms, Some(tallies(played, look, 0, trials_of(method)?)?), self.pairs(), progress)
    }

    pub(super) fn findings_in(&self, played: &[Share], cell: usize, progress: &Progress) -> Result<Vec<Finding>> {
        if self.question != Question::Odds {
            let recall: &Settle = &|look, arms, method, progress| self.recall(played, look, arms, method, progress);
            return self.searches(cell, recall, progress);
        }
        let tallies = tallies(played, &Look(Scope::EveryCell), cell, trials_of(self.method)?)?;
        self.findings(&self.arms(cell)?.iter().collect::<Vec<_>>(), Some(tallies), self.compared, progress)
    }
}
