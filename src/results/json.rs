//! Results as JSON, with the frame's columns but without polars.

use std::io::{self, Write};

use serde_json::to_writer;

use super::columns::{Labels, Values};
use super::{Results, RowRef, as_text};
use crate::error::Result;

fn write_value(out: &mut Vec<u8>, values: &Values, row: &RowRef) -> serde_json::Result<()> {
    let text = |out, text: &str| to_writer(out, &Some(text).filter(|text| !text.is_empty()));
    match values {
        Values::Text(pick) => text(out, pick(row)),
        Values::Label(nth, Labels::Whole) => to_writer(out, &row.labels[*nth].parse::<i64>().ok()),
        Values::Label(nth, Labels::Decimal) => to_writer(out, &row.labels[*nth].parse::<f64>().ok()),
        Values::Label(nth, Labels::Text) => text(out, &row.labels[*nth]),
        Values::Decimal(pick) => to_writer(out, &pick(row)),
        Values::Whole(pick) => to_writer(out, &pick(row)),
        Values::Written(pick) => to_writer(out, &pick(row)),
        Values::Constant(constant) => text(out, constant),
    }
}

impl Results {
    /// The frame as a JSON array of rows.
    pub fn to_json(&self) -> Result<String> {
        as_text(|bytes| self.write_json(bytes))
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (columns, mut object) = (self.columns(), Vec::new());
        out.write_all(b"[")?;
        for (nth, row) in self.iter().enumerate() {
            object.clear();
            object.extend((nth > 0).then_some(b','));
            for (nth, (heading, values)) in columns.iter().enumerate() {
                object.push(if nth == 0 { b'{' } else { b',' });
                to_writer(&mut object, heading)?;
                object.push(b':');
                write_value(&mut object, values, &row)?;
            }
            object.push(b'}');
            out.write_all(&object)?;
        }
        out.write_all(b"]\n")
    }
}
