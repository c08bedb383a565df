//! Results as CSV, with the frame's columns but without polars.

use std::borrow::Cow;
use std::io::{self, Write};

use super::columns::Values;
use super::{Results, RowRef, as_text};
use crate::error::Result;

/// A spreadsheet would take a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// Text as a CSV cell that a spreadsheet will not run.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}").into() } else { text.into() }
}

fn guard(text: &str, cell: &mut Vec<u8>) -> io::Result<()> {
    cell.write_all(guarded(text).as_bytes())
}

fn fill(values: &Values, row: &RowRef, cell: &mut Vec<u8>) -> io::Result<()> {
    match values {
        Values::Text(pick) => guard(pick(row), cell),
        Values::Label(nth, _) => match &row.labels[*nth] {
            number if number.parse::<f64>().is_ok_and(f64::is_finite) => cell.write_all(number.as_bytes()),
            text => guard(text, cell),
        },
        // JSON has the shortest digits that read back as the same number.
        Values::Decimal(pick) => pick(row).map_or(Ok(()), |number| Ok(serde_json::to_writer(cell, &number)?)),
        Values::Whole(pick) => pick(row).map_or(Ok(()), |number| write!(cell, "{number}")),
        Values::Written(pick) => guard(&pick(row).unwrap_or_default(), cell),
        Values::Constant(text) => guard(text, cell),
    }
}

impl Results {
    /// The frame as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    pub fn to_csv(&self) -> Result<String> {
        as_text(|bytes| self.write_csv(bytes))
    }

    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (columns, mut writer, mut cell) = (self.columns(), csv::Writer::from_writer(out), Vec::new());
        for row in [None].into_iter().chain(self.iter().map(Some)) {
            for (heading, values) in &columns {
                cell.clear();
                match &row {
                    None => guard(heading, &mut cell)?,
                    Some(row) => fill(values, row, &mut cell)?,
                }
                writer.write_field(&cell)?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        writer.flush()
    }

    /// Whether the CSV is all ASCII.
    #[cfg(feature = "native")]
    pub(crate) fn is_ascii(&self) -> bool {
        let is_ascii = |(heading, values): &(&str, Values)| {
            heading.is_ascii() && !matches!(values, Values::Constant(text) if !text.is_ascii())
        };
        self.columns().iter().all(is_ascii) && self.store.texts().all(|text| text.is_ascii())
    }
}
