//! A ruleset's options one by one, for a form.

use super::{FIELDS, Ruleset};
use crate::input::{Field, Key, Kind, Node, Table};

/// The one option that is in no section, and the section whose subject it shares.
const LOOSE: (&str, &str) = ("natural_attacks", "attacks");

/// One option of a ruleset, as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The table that it is written in; empty for the top of the file.
    pub section: &'static str,
    /// What it and its neighbours are about.
    pub subject: &'static str,
    /// Its name, meaning and kind.
    pub key: Key,
    /// Its value, or those of its list.
    pub values: Vec<String>,
}

impl Ruleset {
    /// Every option that holds plain values, with those of one subject together.
    pub fn settings(&self) -> Vec<Setting> {
        let mut all = Vec::new();
        for section in FIELDS {
            let Kind::Section(fields) = section.kind else { continue };
            let setting = |name, table: &Table, field: &Field| {
                let values = table.get(field.name)?.items().iter().filter_map(Node::scalar).collect();
                Some(Setting { section: name, subject: section.about, key: Key::of(field)?, values })
            };
            let table = self.flat.get(section.name).and_then(Node::table);
            all.extend(fields.iter().filter_map(|field| setting(section.name, table?, field)));
            let loose = FIELDS.iter().filter(|field| (field.name, section.name) == LOOSE);
            all.extend(loose.filter_map(|field| setting("", &self.flat, field)));
        }
        all
    }
}
