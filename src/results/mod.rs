//! Results: tidy rows, the polars frame made from them, and the record of how they were made.

mod about;
mod delimited;
#[cfg(feature = "native")]
mod frame;
#[cfg(feature = "native")]
mod saved;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use about::{About, Combatant};

use crate::engine::Metric;
use crate::error::Result;
use crate::simulate::{DiceGrid, Estimate, Finding, Outcome, Share, Statistic, Study};

/// A spreadsheet would take a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// Text as a CSV cell that a spreadsheet will not run.
pub fn guarded(text: &str) -> String {
    format!("{}{text}", if text.starts_with(FORMULA_STARTS) { "'" } else { "" })
}

/// One row of the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The ruleset's name.
    pub rules: String,
    /// Its value on each axis of the sweep.
    pub labels: Vec<String>,
    /// What is measured.
    pub metric: Metric,
    /// The combatant or side; empty for the whole fight.
    pub subject: String,
    /// The foe, the result or the length; empty where there is none.
    pub versus: String,
    /// The figure, with its 95% interval.
    pub estimate: Estimate,
    /// `None` if it was solved and not sampled.
    pub trials: Option<u64>,
    /// The figure as a fraction in lowest terms, where one is known.
    pub exact: Option<(u128, u128)>,
    /// In a comparison, how far it is from the first arm's; among choices, from the best's.
    pub difference: Option<Estimate>,
}

impl Row {
    fn new(finding: &Finding, statistic: Statistic) -> Self {
        Self {
            rules: finding.rules.clone(),
            labels: finding.labels.clone(),
            metric: statistic.metric,
            subject: statistic.subject,
            versus: statistic.versus,
            estimate: statistic.estimate,
            trials: finding.trials,
            exact: statistic.exact.and_then(|exact| exact.fraction).map(|fraction| fraction.into_raw()),
            difference: statistic.difference,
        }
    }

    /// The exact figure where it is known, and otherwise the estimate.
    pub fn best(&self) -> Estimate {
        self.exact.map_or(self.estimate, |(above, below)| Estimate::sure(above as f64 / below as f64))
    }

    /// Whether the figure was counted and not merely sampled.
    pub fn is_exact(&self) -> bool {
        self.exact.is_some() || self.trials.is_none()
    }
}

/// What a study came to.
#[derive(Clone, Debug)]
pub struct Results {
    #[cfg(feature = "native")]
    frame: polars::prelude::DataFrame,
    rows: Vec<Row>,
    pub(crate) about: About,
}

impl Results {
    fn new(rows: Vec<Row>, about: About) -> Result<Self> {
        Ok(Self {
            #[cfg(feature = "native")]
            frame: frame::build(&rows, &about, rows.iter().any(|row| row.difference.is_some()))?,
            rows,
            about,
        })
    }

    /// The names of the sweep's axes, in the order of each row's labels.
    pub fn axes(&self) -> &[String] {
        &self.about.axes
    }

    /// Every figure, in the frame's order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The first row for a metric and subject.
    pub fn get(&self, metric: Metric, subject: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.metric == metric && row.subject == subject)
    }

    /// How many trials were played in all, with those that `best` or `even` looked at and set aside.
    pub fn trials_played(&self) -> u64 {
        self.about.trials
    }

    /// What was assumed.
    pub fn notes(&self) -> &[String] {
        &self.about.notes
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
        (&self.rows, &self.about).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Results {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, about) = Deserialize::deserialize(deserializer)?;
        Self::new(rows, about).map_err(serde::de::Error::custom)
    }
}

impl Study {
    /// Plays the study.
    pub fn run(&self) -> Result<Results> {
        self.run_with_progress(&|_| {})
    }

    /// Plays the study, telling `progress` the share that is done, from any thread.
    pub fn run_with_progress(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Results> {
        self.results(None, progress)
    }

    pub(crate) fn results(&self, played: Option<&[Share]>, progress: &(dyn Fn(f64) + Sync)) -> Result<Results> {
        let focus = About::focus_of(self)?;
        let Outcome { findings, caveats, trials } = self.simulate(played, progress)?;
        let mut rows = Vec::with_capacity(findings.iter().map(|finding| finding.statistics.len()).sum());
        for mut finding in findings {
            let statistics = std::mem::take(&mut finding.statistics);
            rows.extend(statistics.into_iter().map(|statistic| Row::new(&finding, statistic)));
        }
        let about = About { trials, ..About::new(self, focus, caveats, rows.len())? };
        Results::new(rows, about)
    }
}
