//! A study's trials played in shares, by callers that have workers and no threads.
//!
//! A study keeps no state but the shares. It is run again from its beginning on their tallies, and
//! stops at the first trials that they do not hold, which are what it wants next.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::choices::Runner;
use super::sample::Sampler;
use super::search::stages;
use super::tally::{Tally, merged};
use super::{Arm, Finding, Meter, Method, Progress, Question, Study, in_order};
use crate::dice::Seed;

use crate::error::{Error, Result};

/// Which of a study's encounters are to be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection(pub(super) Scope);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Scope {
    /// Every arm of some cells, which are in order.
    Cells(Vec<usize>),
    /// Some of the choices in one arm of a cell, each paired with the first of them. A heat has other dice.
    Choices { cell: usize, arm: usize, runners: Vec<Runner>, is_a_heat: bool },
    /// One arm of a cell against so many foes.
    Foes { cell: usize, arm: usize, count: usize },
}

/// The tallies of a range of the trials of one [`Selection`]. However the trials are divided, the shares
/// give the figures of one run.
///
/// ```
/// use speedfactor::{Draft, Method, Study};
///
/// let study = Study::new(Draft::load("front-rank")?)?.best("Mage").method(Method::Trials(1_000));
/// let mut played = Vec::new();
/// while let Some((selection, trials)) = study.wants(&played)?.pop() {
///     let middle = trials.start.midpoint(trials.end);
///     let first_half = study.play(&selection, trials.start..middle)?;
///     played.push(first_half.join(study.play(&selection, middle..trials.end)?)?);
/// }
/// assert_eq!(study.conclude(&played)?.rows(), study.run()?.rows());
/// # Ok::<(), speedfactor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    selection: Selection,
    trials: Range<u64>,
    cells: Vec<Vec<Tally>>,
}

impl Share {
    pub(super) fn new(selection: Selection, trials: Range<u64>, cells: Vec<Vec<Tally>>) -> Self {
        Self { selection, trials, cells }
    }

    /// Adds the share of the same selection that comes next.
    pub fn join(self, next: Self) -> Result<Self> {
        let are_alike = self.selection == next.selection && self.cells.len() == next.cells.len();
        if !are_alike || self.trials.end != next.trials.start {
            return Err(Error::Failed("the shares are not neighbours in one study".to_owned()));
        }
        let cells = self.cells.into_iter().zip(next.cells).map(|(own, more)| merged(own, more));
        Ok(Self::new(self.selection, self.trials.start..next.trials.end, cells.collect()))
    }

    /// In all its arms together.
    pub(super) fn trials_played(&self) -> u64 {
        self.cells.iter().flatten().map(|tally| tally.trials).sum()
    }

    /// Its tallies for one cell, or for one step of a search.
    fn tallies_of(&self, selection: &Selection) -> Option<&Vec<Tally>> {
        self.cells.get(match (&self.selection.0, &selection.0) {
            (Scope::Cells(all), Scope::Cells(one)) => all.binary_search(one.first()?).ok()?,
            (own, other) => (own == other).then_some(0)?,
        })
    }
}

pub(super) fn stray() -> Error {
    Error::Failed("the selection is not one of this study's".to_owned())
}

impl Selection {
    pub(super) fn is_a_heat(&self) -> bool {
        matches!(self.0, Scope::Choices { is_a_heat: true, .. })
    }

    /// Its dice, in a run with some seed.
    pub(super) fn seed(&self, seed: u64) -> Seed {
        Seed::new(if self.is_a_heat() { !seed } else { seed })
    }

    pub(super) fn cell(cell: usize) -> Self {
        Self(Scope::Cells(vec![cell]))
    }

    /// Its tallies in the shares that follow one another from the first of some trials, and the trials that they leave.
    fn chain<'a>(&self, played: &'a [Share], mut left: Range<u64>) -> (Vec<&'a Vec<Tally>>, Range<u64>) {
        let mut chain = Vec::new();
        loop {
            let fits = |Share { trials, .. }: &&Share| {
                trials.start == left.start && trials.end <= left.end && !trials.is_empty()
            };
            let next = played.iter().filter(fits).filter_map(|share| Some((share.trials.end, share.tallies_of(self)?)));
            let Some((end, tallies)) = next.max_by_key(|&(end, _)| end) else { return (chain, left) };
            left.start = end;
            chain.push(tallies);
        }
    }

    /// Those of some trials that are still to be played.
    pub(super) fn left(&self, played: &[Share], trials: Range<u64>) -> Range<u64> {
        self.chain(played, trials).1
    }

    pub(super) fn tallies(&self, played: &[Share], trials: Range<u64>) -> Result<Vec<Tally>> {
        let (chain, left) = self.chain(played, trials);
        let all = chain.into_iter().cloned().reduce(merged).filter(|_| left.is_empty());
        all.ok_or_else(|| Error::Failed("the study wants trials that the shares do not hold".to_owned()))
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
        self.in_pool(|| self.check_adventure(&self.vet()?))
    }

    /// Numbers of trials for ever better answers, ending with the study's own if its method is
    /// [`Method::Trials`]. A search of each length uses most of the shares of the one before. A study
    /// that is no search has no shorter ones: see [`Study::is_all_of`].
    pub fn previews(&self) -> Result<Vec<u64>> {
        let mut methods = Vec::new();
        if self.question != Question::Odds {
            methods = stages(self.method.for_these(&[&self.arms_against(0, Some(0), None)?[0].setup.encounter]), 0);
            methods.pop();
        }
        let trials = |method| if let Method::Trials(trials) = method { Some(trials) } else { None };
        Ok(methods.into_iter().chain([self.method]).filter_map(trials).collect())
    }

    /// Whether a selection is the whole of the study, which can then be concluded after any of its
    /// trials, with that number as its method.
    pub fn is_all_of(&self, selection: &Selection) -> bool {
        matches!(&selection.0, Scope::Cells(cells) if cells.len() == self.cells())
    }

    /// The trials, counted from 0, that it needs next after those that are `played`. When there are
    /// none, it can be concluded. Its method must not be [`Method::Exact`].
    pub fn wants(&self, played: &[Share]) -> Result<Vec<(Selection, Range<u64>)>> {
        self.check_size()?;
        let arms = if self.question == Question::Odds { 1 } else { self.arms_in_a_cell() };
        let wanted_by = |nth: usize| {
            let wanted = RefCell::new(Vec::new());
            let sample = |selection: &Selection, arms: &[&Arm], method| {
                self.sample(arms, method, |trials| {
                    let left = Some(selection.left(played, trials.clone())).filter(|left| !left.is_empty());
                    wanted.borrow_mut().extend(left.map(|left| (selection.clone(), left)));
                    selection.tallies(played, trials)
                })
            };
            let settle = |selection: &Selection, arms: &[&Arm], method, _: &Progress| {
                self.findings(selection, arms, Some(sample(selection, arms, method)?))
            };
            let ended = match self.question {
                Question::Odds => {
                    sample(&Selection::cell(nth), &self.arms(nth)?.iter().collect::<Vec<_>>(), self.method).map(drop)
                }
                _ => self.search(nth / arms, nth % arms, &settle, &Meter::new(&|_| {}).whole()).map(drop),
            };
            match wanted.into_inner() {
                none if none.is_empty() => ended.map(|()| none),
                wanted => Ok(wanted),
            }
        };
        // Cells that want the same trials are played together.
        let (mut wanted, mut together) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
        for (selection, trials) in self.in_pool(|| in_order(self.cells() * arms, wanted_by))?.concat() {
            match selection.0 {
                Scope::Cells(cells) => together.entry((trials.start, trials.end)).or_default().extend(cells),
                _ => wanted.push((selection, trials)),
            }
        }
        wanted.extend(together.into_iter().map(|((from, to), cells)| (Selection(Scope::Cells(cells)), from..to)));
        Ok(wanted)
    }

    /// Plays a range of the trials of a selection that it [wants](Study::wants).
    pub fn play(&self, selection: &Selection, trials: Range<u64>) -> Result<Share> {
        let trials = trials.start..trials.end.max(trials.start);
        let count = trials.end - trials.start;
        self.clone().method(Method::Trials(count)).check_size()?;
        let play = |cell| {
            let arms = self.arms_in(selection, cell)?;
            Sampler::new(arms.iter().collect(), selection.seed(self.seed), count, self.pairs())
                .run(trials.clone(), &|_| {})
        };
        let cells = if let Scope::Cells(cells) = &selection.0 { cells.len() } else { 1 };
        let cells = self.in_pool(|| in_order(cells, play))?;
        Ok(Share::new(selection.clone(), trials, cells))
    }

    /// The arms of the `nth` of a selection's cells.
    fn arms_in(&self, selection: &Selection, nth: usize) -> Result<Vec<Arm>> {
        let only = |cell, arm, foes| match cell < self.cells() && arm < self.arms_in_a_cell() {
            true => self.arms_against(cell, Some(arm), foes),
            false => Err(stray()),
        };
        match (&selection.0, &self.question) {
            (Scope::Cells(cells), Question::Odds) if cells[nth] < self.cells() => self.arms(cells[nth]),
            (&Scope::Foes { cell, arm, count }, Question::Even { .. }) => only(cell, arm, Some(count)),
            (Scope::Choices { cell, arm, runners, .. }, _) => {
                self.choices(&only(*cell, *arm, None)?[0])?.0.arms(runners)
            }
            _ => Err(stray()),
        }
    }

    /// Settles some arms from the shares, in place of playing them.
    pub(super) fn recall(
        &self,
        played: &[Share],
        selection: &Selection,
        arms: &[&Arm],
        method: Method,
    ) -> Result<Vec<Finding>> {
        self.findings(selection, arms, Some(self.sample(arms, method, |trials| selection.tallies(played, trials))?))
    }
}
