//! The columns of the results, for the frame and the CSV alike.

use num_rational::Ratio;

use super::{Results, RowRef};
use crate::scenario::Omission;

pub const RULES: &str = "rules";
pub const METRIC: &str = "metric";
pub const SUBJECT: &str = "subject";
pub const VERSUS: &str = "versus";
pub const ESTIMATE: [&str; 3] = ["estimate", "low", "high"];
pub const TRIALS: &str = "trials";
pub const EXACT: &str = "exact";
pub const DIFFERENCE: [&str; 3] = ["difference", "difference_low", "difference_high"];
const LEFT_OUT: &str = "left_out";

/// What a column takes from each row. Empty text is no value.
pub enum Values {
    Text(for<'r> fn(&RowRef<'r>) -> &'r str),
    /// The label on this axis, which may be a number.
    Label(usize),
    Decimal(fn(&RowRef) -> Option<f64>),
    Whole(fn(&RowRef) -> Option<u64>),
    /// Text that is made for the row.
    Written(fn(&RowRef) -> Option<String>),
    Constant(String),
}

impl Results {
    pub(super) fn columns(&self) -> Vec<(&str, Values)> {
        let mut columns = vec![(RULES, Values::Text(|row| row.rules))];
        columns.extend(self.axes().iter().enumerate().map(|(nth, axis)| (axis.as_str(), Values::Label(nth))));
        columns.extend([
            (METRIC, Values::Text(|row| row.metric.name())),
            (SUBJECT, Values::Text(|row| row.subject)),
            (VERSUS, Values::Text(|row| row.versus)),
            (ESTIMATE[0], Values::Decimal(|row| Some(row.estimate.value))),
            (ESTIMATE[1], Values::Decimal(|row| Some(row.estimate.low))),
            (ESTIMATE[2], Values::Decimal(|row| Some(row.estimate.high))),
            (TRIALS, Values::Whole(|row| row.trials)),
            (EXACT, Values::Written(|row| row.exact.map(|(above, below)| Ratio::new_raw(above, below).to_string()))),
        ]);
        if self.store.has_differences() {
            columns.extend([
                (DIFFERENCE[0], Values::Decimal(|row| Some(row.difference?.value))),
                (DIFFERENCE[1], Values::Decimal(|row| Some(row.difference?.low))),
                (DIFFERENCE[2], Values::Decimal(|row| Some(row.difference?.high))),
            ]);
        }
        if !self.about.left_out.is_empty() {
            columns.push((LEFT_OUT, Values::Constant(Omission::listed(&self.about.left_out))));
        }
        columns
    }
}
