//! Results: one tidy dataframe, and the record of how it was made.

mod about;
mod frame;
mod saved;

use polars::prelude::DataFrame;

pub use about::{About, Combatant};
pub use saved::guarded;

use crate::engine::Metric;
use crate::error::Result;
use crate::simulate::{Estimate, Study};

/// One row of the frame.
#[derive(Clone, Debug, PartialEq)]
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
    /// In a comparison, how far it is from the first ruleset's.
    pub difference: Option<Estimate>,
}

impl Row {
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
    frame: DataFrame,
    rows: Vec<Row>,
    pub(crate) about: About,
}

impl Results {
    fn new(frame: DataFrame, about: About) -> Result<Self> {
        Ok(Self { rows: frame::rows(&frame, &about)?, frame, about })
    }

    /// The results as a polars frame.
    pub fn frame(&self) -> &DataFrame {
        &self.frame
    }

    /// The frame's rows.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The first row for a metric and subject.
    pub fn get(&self, metric: Metric, subject: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.metric == metric && row.subject == subject)
    }

    /// What was assumed, and what was not simulated.
    pub fn notes(&self) -> &[String] {
        &self.about.notes
    }
}

impl Study {
    /// Plays the study.
    pub fn run(&self) -> Result<Results> {
        self.run_with_progress(&|_| {})
    }

    /// Plays the study, telling `progress` the share that is done, from any thread.
    pub fn run_with_progress(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Results> {
        let focus = About::focus_of(self)?;
        let (findings, notes) = self.simulate(progress)?;
        let about = About::new(self, focus, &notes, findings.iter().map(|finding| finding.figures.len()).sum())?;
        Results::new(frame::build(&findings, &about.axes, self.compared)?, about)
    }
}
