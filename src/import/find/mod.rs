//! Finding the stat blocks in a file. Whatever its form, each becomes a [`Record`] of labelled values, still as text.

mod blocks;
mod columns;
mod data;
mod evidence;
mod kinds;
mod letters;
mod markup;
mod passages;
mod runs;
mod scan;
mod table;
mod workbook;

pub use kinds::{Column, is_a_subheading};
pub use workbook::{UNSAVED, first_sheet, is_workbook};

use super::ImportError;
use super::label::Label;
use super::text::{brief, plain_lines};
use crate::message::Message;

/// How the note starts that lists the lines which belong to no record.
pub const STRAYS: &str = "not read as part of any stat block";

/// A label and its value, or a remark that has no label.
#[derive(Debug, Clone)]
pub struct Entry {
    pub label: Option<Label>,
    /// The label as it was spelled, or the mark that comes before a remark.
    pub spelling: String,
    pub value: String,
    pub line: usize,
}

impl Entry {
    /// The label and the value together, to quote in a note.
    pub fn whole(&self) -> String {
        brief(&format!("{} {}", self.spelling, self.value))
    }
}

/// All that the input says of one combatant.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The line above its figures that names it.
    pub title: String,
    /// What stands just before it, if that could be its name.
    pub other_name: Option<String>,
    /// What comes before its first label.
    pub head: String,
    /// The heading over it and its neighbours, with its colon if it has one.
    pub group: Option<String>,
    /// The room of a dungeon that it is in.
    pub room: Option<String>,
    /// The sentence that leads up to its figures there.
    pub lead: String,
    /// The dice that are rolled for its number there.
    pub dice: Option<String>,
    pub entries: Vec<Entry>,
    /// The lines of prose that go with it. An empty one ends a paragraph.
    pub description: Vec<String>,
    /// What else it has, if it is one of several columns.
    pub column: Option<Column>,
    /// It is a row of a roster, where each cell was typed to be read.
    pub is_row: bool,
    pub notes: Vec<String>,
    pub faults: Vec<ImportError>,
}

impl Record {
    pub fn get(&self, label: Label) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.label == Some(label))
    }

    pub fn has(&self, label: Label) -> bool {
        self.get(label).is_some()
    }

    /// Empty if it has no such label.
    pub fn value(&self, label: Label) -> &str {
        self.get(label).map_or("", |entry| &entry.value)
    }

    pub fn is_spread_out(&self) -> bool {
        !self.is_row && self.entries.iter().any(|entry| entry.line != self.line)
    }
}

/// The records of a file, and what is to be said of the file as a whole.
#[derive(Default)]
pub struct Found {
    pub records: Vec<Record>,
    pub notes: Vec<String>,
    pub faults: Vec<ImportError>,
}

impl Found {
    /// Lists a heading, a key or a line that belongs to no record.
    fn not_read(&mut self, what: &str, items: &[String]) {
        const MOST_QUOTED: usize = 12;
        let mut quoted: Vec<String> = items.iter().take(MOST_QUOTED).map(|item| brief(item)).collect();
        quoted.extend((items.len() > MOST_QUOTED).then(|| format!("and {} more", items.len() - MOST_QUOTED)));
        self.notes.extend((!items.is_empty()).then(|| format!("{what}: {}", quoted.join("; "))));
    }
}

/// Finds every record. Text that is known to be one stat block `is_lone`, and needs fewer figures to count as one.
pub fn records(text: &str, is_lone: bool) -> Found {
    records_from(1, text, is_lone)
}

/// The same, in a part of a file that starts on its `first` line.
pub fn records_from(first: usize, text: &str, is_lone: bool) -> Found {
    let text = plain_lines(text);
    let mut found = Found::default();
    let opens_combatants =
        |line: &str| ["[[combatant]]", "combatant=["].iter().any(|own| line.replace(' ', "").starts_with(own));
    if let Some(at) = text.lines().position(opens_combatants) {
        let mend =
            Message::with_flags("it needs no importing", ": give it to `speedfactor run`, or as foes to --against");
        found.faults.push(ImportError::new(Some(first + at), "this is a scenario already", mend));
    } else if data::is_data(&text) {
        data::read(&text, first, &mut found);
    } else if is_lone || !table::read_delimited(&text, first, &mut found) {
        let mut document = markup::read(&text);
        document.lines.iter_mut().for_each(|line| line.number += first - 1);
        for (line, fenced) in &document.data {
            data::read(fenced, line + first - 1, &mut found);
        }
        table::take_rosters(&mut document.lines, &mut found);
        if is_lone || !found.records.is_empty() || !evidence::is_program(&text) {
            blocks::read(&passages::read(&document.lines), is_lone, &mut found);
        }
        found.records.sort_by_key(|record| record.line);
    }
    if !is_lone && (evidence::is_catalogue(&found.records) || evidence::is_table_of_words(&found.records)) {
        return Found::default();
    }
    found
}
