//! The table for turning undead (DMG 75).

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::HitDice;
use crate::dice::Roll;

/// One cell of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turning {
    /// The least d20 that succeeds; 1 where no roll is called for.
    pub needed: i32,
    pub destroys: bool,
    pub number: Roll,
}

/// One row.
#[derive(Debug)]
pub struct Undead {
    pub name: String,
    /// Its place in the table, from the easiest to turn.
    pub row: usize,
    /// Undead of no listed kind count as this one from so many hit dice up.
    hit_dice: Option<f64>,
    /// By the cleric's level at which each column begins.
    cells: BTreeMap<u8, Option<Turning>>,
}

static UNDEAD: LazyLock<Vec<Undead>> = LazyLock::new(|| {
    let read = |(row, columns): (usize, BTreeMap<String, String>)| Undead {
        name: columns["name"].clone(),
        row,
        hit_dice: columns["hit_dice"].parse().ok(),
        cells: columns.iter().filter_map(|(level, text)| Some((level.parse().ok()?, cell(text)))).collect(),
    };
    super::rows(include_str!("../../data/tables/turning.csv")).into_iter().enumerate().map(read).collect()
});

fn cell(text: &str) -> Option<Turning> {
    let needed = if text.starts_with(['T', 'D']) { 1 } else { text.parse().ok()? };
    let number = if text.ends_with('*') { Roll::new(1, 6, 6) } else { Roll::new(1, 12, 0) };
    Some(Turning { needed, destroys: text.starts_with('D'), number })
}

impl Undead {
    pub fn all() -> &'static [Self] {
        &UNDEAD
    }

    pub fn find(text: &str) -> Option<&'static Self> {
        super::lookup("undead", &UNDEAD, |row| &row.name, text).map(|(row, _)| row)
    }

    pub fn with(hit_dice: HitDice) -> Option<&'static Self> {
        UNDEAD.iter().rfind(|row| row.hit_dice.is_some_and(|least| hit_dice.dice() >= least))
    }

    /// `None` if a cleric of this level can do nothing.
    pub fn turned_by(&self, level: u8) -> Option<Turning> {
        *self.cells.range(..=level).next_back()?.1
    }
}
