//! Results: tidy rows, the polars frame made from them, and the record of how they were made.

mod about;
mod columns;
mod delimited;
#[cfg(feature = "native")]
mod frame;
mod json;
#[cfg(feature = "native")]
mod saved;
mod store;

use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use about::{About, Combatant};
pub use delimited::guarded;
pub use store::{Cell, Store};

use crate::engine::Metric;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::simulate::{DiceGrid, Estimate, Finding, Order, Outcome, Share, Study, What};

/// One row of the results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row<Text = String, Labels = Vec<String>> {
    /// The ruleset's name.
    pub rules: Text,
    /// Its value on each axis of the sweep.
    pub labels: Labels,
    /// What is measured.
    pub metric: Metric,
    /// The combatant or side; empty for the whole fight.
    pub subject: Text,
    /// The foe, the result or the length; empty where there is none.
    pub versus: Text,
    /// The figure, with its 95% interval.
    pub estimate: Estimate,
    /// `None` if it was solved and not sampled.
    pub trials: Option<u64>,
    /// The figure as a fraction in lowest terms, where one is known.
    pub exact: Option<(u128, u128)>,
    /// In a comparison, how far it is from the first arm's; among choices, from the best's.
    pub difference: Option<Estimate>,
}

/// A row that borrows its names from the results.
pub type RowRef<'r> = Row<&'r str, &'r [String]>;

impl<Text, Labels> Row<Text, Labels> {
    /// The exact figure where it is known, and otherwise the estimate.
    pub fn best(&self) -> Estimate {
        self.exact.map_or(self.estimate, |(above, below)| Estimate::sure(above as f64 / below as f64))
    }

    /// Whether the figure was counted and not merely sampled.
    pub fn is_exact(&self) -> bool {
        self.exact.is_some() || self.trials.is_none()
    }
}

impl Row {
    fn owning(Row { rules, labels, metric, subject, versus, estimate, trials, exact, difference }: RowRef) -> Self {
        let [rules, subject, versus] = [rules, subject, versus].map(str::to_owned);
        Self { rules, labels: labels.to_vec(), metric, subject, versus, estimate, trials, exact, difference }
    }

    fn borrowed(&self) -> RowRef<'_> {
        let Self { ref rules, ref labels, metric, ref subject, ref versus, estimate, trials, exact, difference } =
            *self;
        Row { rules, labels, metric, subject, versus, estimate, trials, exact, difference }
    }
}

fn rows_of(finding: &Finding) -> impl Iterator<Item = RowRef<'_>> {
    finding.statistics.iter().map(|statistic| RowRef {
        rules: &finding.rules,
        labels: &finding.labels,
        metric: statistic.metric,
        subject: &statistic.subject,
        versus: &statistic.versus,
        estimate: statistic.estimate,
        trials: finding.trials,
        exact: statistic.exact.and_then(|exact| exact.fraction).map(|fraction| fraction.into_raw()),
        difference: statistic.difference,
    })
}

fn as_bytes(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|why| Error::Failed(format!("the results table could not be made: {why}")))?;
    Ok(bytes)
}

fn as_text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    String::from_utf8(as_bytes(write)?).map_err(|why| Error::Failed(why.to_string()))
}

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Results {
    pub(crate) store: Store,
    pub(crate) about: About,
    /// These two are several times as large as the store, and are made only for a caller who asks.
    rows: OnceLock<Vec<Row>>,
    #[cfg(feature = "native")]
    frame: OnceLock<polars::prelude::DataFrame>,
}

impl Results {
    fn new(store: Store, about: About) -> Self {
        Self {
            store,
            about,
            rows: OnceLock::new(),
            #[cfg(feature = "native")]
            frame: OnceLock::new(),
        }
    }

    /// The names of the sweep's axes, in the order of each row's labels.
    pub fn axes(&self) -> &[String] {
        &self.about.axes
    }

    /// Every figure, in the frame's order.
    pub fn iter(&self) -> impl Iterator<Item = RowRef<'_>> {
        self.store.rows_from(0)
    }

    /// The same as a list. It is made on first use, and takes ten times the memory of the results.
    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| self.iter().map(Row::owning).collect())
    }

    /// The first of [`Results::rows`] for a metric and subject.
    pub fn get(&self, metric: Metric, subject: &str) -> Option<&Row> {
        self.rows().iter().find(|row| row.metric == metric && row.subject == subject)
    }

    /// How many trials were played in all, with those that `best` or `even` looked at and set aside.
    pub fn trials_played(&self) -> u64 {
        self.about.trials
    }

    /// For each choice of [`Study::best`], by its labels: the orders that give it, as each combatant's fields.
    pub fn orders(&self) -> impl Iterator<Item = (&[String], &[Order])> {
        self.about.tried.iter().filter_map(|own| match &own.what {
            What::Orders(orders) => Some((&own.labels[..], &orders[..])),
            What::Step { .. } => None,
        })
    }

    /// What was assumed or ignored that could change the answer.
    pub fn notes(&self) -> &[Message] {
        &self.about.notes
    }

    /// The rest of what was assumed: how vague rules were read, and what the tables supplied.
    pub fn details(&self) -> &[Message] {
        &self.about.details
    }

    /// Who acts first on each fall of the initiative dice, for each ruleset that has one die a side.
    /// A sweep has none.
    pub fn dice_grids(&self) -> &[DiceGrid] {
        &self.about.dice_grids
    }

    /// The abilities and spells that are not simulated, each with its owner. Wherever a fight holds
    /// one, only the metrics [of timing](Metric::is_of_timing) have rows.
    pub fn unsimulated(&self) -> impl Iterator<Item = (&str, &str)> {
        self.about.unsimulated.iter().map(|own| (own.name.as_str(), own.owner.as_str()))
    }

    /// Those that the fight was played without, by [`Study::leave_out`].
    pub fn left_out(&self) -> impl Iterator<Item = (&str, &str)> {
        self.about.left_out.iter().map(|own| (own.name.as_str(), own.owner.as_str()))
    }
}

/// For passing results between workers of one version. It is not a format to keep.
impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.iter().collect::<Vec<_>>(), &self.about).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Results {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, about): (Vec<Row>, About) = Deserialize::deserialize(deserializer)?;
        let mut store = Store::default();
        store.extend(rows.iter().map(Row::borrowed));
        Ok(Self::new(store, about))
    }
}

impl Study {
    /// What [`Study::run`] would give, from shares that hold all that it wants.
    pub fn conclude(&self, played: &[Share]) -> Result<Results> {
        self.results(Some(played), &|_| {})
    }

    /// Plays the study.
    pub fn run(&self) -> Result<Results> {
        self.run_with_progress(&|_| {})
    }

    /// Plays the study, telling `progress` the share that is done, from any thread.
    pub fn run_with_progress(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Results> {
        self.results(None, progress)
    }

    pub(crate) fn results(&self, played: Option<&[Share]>, progress: &(dyn Fn(f64) + Sync)) -> Result<Results> {
        let focus = self.own_focus()?;
        let names = Mutex::new(store::Names::default());
        let pack = |finding: Finding| names.lock().unwrap_or_else(PoisonError::into_inner).pack(rows_of(&finding));
        let Outcome { findings, caveats, trials, tried } = self.simulate(played, progress, &pack)?;
        let names = names.into_inner().unwrap_or_else(PoisonError::into_inner);
        let store = Store { names, cells: findings.into_iter().flatten().collect() };
        let about = About { trials, tried, ..About::new(self, focus, caveats, store.len())? };
        Ok(Results::new(store, about))
    }
}
