//! The columns of the results, for the frame, CSV and JSON alike.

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
    /// The label on this axis.
    Label(usize, Labels),
    Decimal(fn(&RowRef) -> Option<f64>),
    Whole(fn(&RowRef) -> Option<u64>),
    /// Text that is made for the row.
    Written(fn(&RowRef) -> Option<String>),
    Constant(String),
}

#[derive(Clone, Copy)]
pub enum Labels {
    Whole,
    Decimal,
    Text,
}

impl Results {
    /// An axis is of numbers if they would all be written as its labels are.
    fn labels_on(&self, axis: usize) -> Labels {
        let labels = || self.store.cells.iter().map(|cell| &cell.labels[axis]);
        let is_whole = |label: &String| label.parse::<i64>().is_ok_and(|number| number.to_string() == *label);
        let is_decimal = |label: &String| {
            label.parse::<f64>().is_ok_and(|number| number.is_finite() && number.to_string() == *label)
        };
        match () {
            () if labels().all(is_whole) => Labels::Whole,
            () if labels().all(is_decimal) => Labels::Decimal,
            () => Labels::Text,
        }
    }

    pub(super) fn columns(&self) -> Vec<(&str, Values)> {
        let mut columns = vec![(RULES, Values::Text(|row| row.rules))];
        columns.extend(
            self.axes().iter().enumerate().map(|(nth, axis)| (axis.as_str(), Values::Label(nth, self.labels_on(nth)))),
        );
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
