//! Rows held compactly: what a cell's rows share is kept once, and so is each figure's name.

use std::num::NonZeroU128;

use rustc_hash::FxHashMap;

use super::{Row, RowRef};
use crate::engine::Metric;
use crate::simulate::Estimate;

/// Numbers for names, given in the order that they are first met.
#[derive(Clone, Debug, Default)]
struct Texts {
    all: Vec<String>,
    numbers: FxHashMap<String, u32>,
}

impl Texts {
    fn number(&mut self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let number = self.all.len() as u32;
            self.all.push(text.to_owned());
            self.numbers.insert(text.to_owned(), number);
            number
        })
    }
}

/// A metric, with the numbers of its subject and its versus.
type Key = (Metric, u32, u32);

/// A run of rows that have the same ruleset, labels and trials.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub rules: String,
    pub labels: Vec<String>,
    trials: Option<u64>,
    /// Each row's place among the store's keys.
    keys: Vec<u32>,
    /// The rows' places, in the order of their keys.
    by_key: Vec<u32>,
    estimates: Vec<Estimate>,
    /// These two stop after the last row that has one.
    fractions: Vec<Option<(u128, NonZeroU128)>>,
    differences: Vec<Option<Estimate>>,
}

impl Cell {
    fn holds(&self, row: &RowRef) -> bool {
        self.trials == row.trials && self.rules == row.rules && self.labels == row.labels
    }

    fn push(&mut self, key: u32, row: &RowRef) {
        if let Some((above, below)) = row.exact {
            self.fractions.resize(self.keys.len(), None);
            self.fractions.push(NonZeroU128::new(below).map(|below| (above, below)));
        }
        if row.difference.is_some() {
            self.differences.resize(self.keys.len(), None);
            self.differences.push(row.difference);
        }
        self.keys.push(key);
        self.estimates.push(row.estimate);
    }

    fn seal(&mut self) {
        self.by_key = (0..self.keys.len() as u32).collect();
        self.by_key.sort_by_key(|&nth| self.keys[nth as usize]);
        self.keys.shrink_to_fit();
        self.estimates.shrink_to_fit();
        self.fractions.shrink_to_fit();
        self.differences.shrink_to_fit();
    }
}

/// The names of the figures that some cells hold.
#[derive(Clone, Debug, Default)]
pub struct Names {
    texts: Texts,
    keys: Vec<Key>,
    numbers: FxHashMap<Key, u32>,
}

impl Names {
    fn number(&mut self, row: &RowRef) -> u32 {
        let key = (row.metric, self.texts.number(row.subject), self.texts.number(row.versus));
        *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }

    /// Rows as cells, which only these names can read.
    pub fn pack<'r>(&mut self, rows: impl Iterator<Item = RowRef<'r>>) -> Vec<Cell> {
        let (mut rows, mut cells) = (rows.peekable(), Vec::new());
        while let Some(&Row { rules, labels, trials, .. }) = rows.peek() {
            let mut cell = Cell { rules: rules.to_owned(), labels: labels.to_vec(), trials, ..Cell::default() };
            while let Some(row) = rows.next_if(|row| cell.holds(row)) {
                cell.push(self.number(&row), &row);
            }
            cell.seal();
            cells.push(cell);
        }
        cells.shrink_to_fit();
        cells
    }
}

/// Every row of some results.
#[derive(Clone, Debug, Default)]
pub struct Store {
    pub names: Names,
    pub cells: Vec<Cell>,
}

impl Store {
    pub fn extend<'r>(&mut self, rows: impl Iterator<Item = RowRef<'r>>) {
        self.cells.append(&mut self.names.pack(rows));
    }

    pub fn len(&self) -> usize {
        self.cells.iter().map(|cell| cell.keys.len()).sum()
    }

    pub fn has_differences(&self) -> bool {
        self.cells.iter().any(|cell| !cell.differences.is_empty())
    }

    /// Every name and label, some more than once.
    #[cfg(feature = "native")]
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().flat_map(|cell| cell.labels.iter().chain([&cell.rules])).chain(&self.names.texts.all)
    }

    /// The rows in order, without the first few.
    pub fn rows_from(&self, mut skipped: usize) -> impl Iterator<Item = RowRef<'_>> {
        self.cells.iter().flat_map(move |cell| {
            let start = skipped.min(cell.keys.len());
            skipped -= start;
            (start..cell.keys.len()).map(|nth| self.row(cell, nth))
        })
    }

    pub fn rows_of<'r>(&'r self, cell: &'r Cell) -> impl Iterator<Item = RowRef<'r>> {
        (0..cell.keys.len()).map(|nth| self.row(cell, nth))
    }

    pub fn find<'r>(&'r self, cell: &'r Cell, metric: Metric, subject: &str, versus: &str) -> Option<RowRef<'r>> {
        let texts = &self.names.texts.numbers;
        let key = self.names.numbers.get(&(metric, *texts.get(subject)?, *texts.get(versus)?))?;
        let at = cell.by_key.binary_search_by_key(key, |&nth| cell.keys[nth as usize]).ok()?;
        Some(self.row(cell, cell.by_key[at] as usize))
    }

    fn row<'r>(&'r self, cell: &'r Cell, nth: usize) -> RowRef<'r> {
        let (metric, subject, versus) = self.names.keys[cell.keys[nth] as usize];
        Row {
            rules: &cell.rules,
            labels: &cell.labels,
            metric,
            subject: &self.names.texts.all[subject as usize],
            versus: &self.names.texts.all[versus as usize],
            estimate: cell.estimates[nth],
            trials: cell.trials,
            exact: cell.fractions.get(nth).copied().flatten().map(|(above, below)| (above, below.get())),
            difference: cell.differences.get(nth).copied().flatten(),
        }
    }
}
