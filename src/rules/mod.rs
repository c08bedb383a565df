//! Rulesets: every reading of the round is a file of timing clauses and options.

mod combat;
mod creature;
mod fields;
mod glossary;
mod library;
mod options;
mod settings;
mod show;
mod timing;
mod trait_fields;

use std::path::Path;
use std::sync::Arc;

pub use combat::{Dying, Flanks, Late, NaturalTwenty};
pub use creature::{CreatureFact, CreatureFacts};
pub use fields::{RULESET as FIELDS, kind_of};
pub use glossary::{GLOSSARY, Names};
#[cfg(feature = "native")]
pub use library::house_rule_names;
pub use library::{built_in_names, called, default_name, house_rules, named_in};
pub use options::{Exposure, KeepsFact, MoraleCheck, MoraleFact, Options, Recovery, RolledBy, Spoiler};
pub use settings::Setting;
pub use timing::{Activity, Clause, Fact, Timing};
pub use trait_fields::{BONUS, SPELL, TRAIT, TRIGGERS};

use crate::error::{Place, Result, Source};
use crate::formula::Scope;
use crate::input::{self, Files, Findings, Node, Note, Reader, Table, Value};
use library::Flattened;

/// A reading of the rules, checked and ready to play.
#[derive(Debug)]
pub struct Ruleset {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) summary: String,
    /// What it takes from the first edition, if it is another game's.
    pub(crate) borrows: String,
    pub(crate) timing: Timing,
    pub(crate) options: Options,
    /// What looks like a slip in its file.
    pub(crate) notes: Vec<Note>,
    /// The file with everything that it extends written in.
    flat: Table,
    base: &'static str,
}

impl Ruleset {
    /// A built-in ruleset by name, or a house rule from a file.
    pub fn load(name_or_file: &str) -> Result<Arc<Self>> {
        Self::load_from(name_or_file, &*input::default_files())
    }

    /// As [`Ruleset::load`], looking for it and for what it extends among `files`.
    pub fn load_from(name_or_file: &str, files: &dyn Files) -> Result<Arc<Self>> {
        Self::load_at(name_or_file, files, Path::new(""), &Place::Nowhere)
    }

    /// Loads a ruleset that was named at `place`, in a file kept in `folder`.
    pub(crate) fn load_at(name_or_file: &str, files: &dyn Files, folder: &Path, place: &Place) -> Result<Arc<Self>> {
        Self::read(library::flatten_named(name_or_file, files, folder, place)?)
    }

    /// A house rule from its text.
    pub fn parse(name: &str, text: &str) -> Result<Arc<Self>> {
        Self::parse_with(name, text, &*input::default_files())
    }

    /// As [`Ruleset::parse`], looking for what it extends among `files`.
    pub fn parse_with(name: &str, text: &str, files: &dyn Files) -> Result<Arc<Self>> {
        Self::read(library::flatten_text(name, Source { name: name.to_owned(), text: text.to_owned() }, files)?)
    }

    /// Every built-in ruleset, the default first.
    pub fn built_in() -> Result<Vec<Arc<Self>>> {
        built_in_names().map(Self::load).collect()
    }

    /// The name by which results know it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name by which a reader knows it, for charts and sentences.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The built-in ruleset that it is or that it changes, with which it can fairly be compared.
    pub fn base(&self) -> &'static str {
        self.base
    }

    /// Its `[[trait]]` tables, which are read with each scenario's own.
    pub(crate) fn traits(&self) -> &[Node] {
        self.flat.get("trait").map_or(&[], Node::items)
    }

    /// Whether a scenario's combatants come out differently under it.
    pub(crate) fn changes_combatants(&self) -> bool {
        !self.traits().is_empty() || self.options.hit_points.are_unusual()
    }

    /// What it is, in a line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The same ruleset with one key changed: `casting.spoiled_by`, or `timing.CLAUSE.segment`.
    pub(crate) fn with(&self, key: &str, node: Node) -> Result<Arc<Self>> {
        let place = node.place.clone();
        let path: Vec<&str> = key.split('.').collect();
        let change = match path[..] {
            [list @ ("timing" | "extra_blow"), clause, part] => {
                library::require_clause(&self.flat, list, clause, &place)?;
                let mut change = Table::at_path(&[part], node);
                change.set("name", Node::text(clause, &place));
                Table::at_path(&[list], Node { value: Value::Table(change), place })
            }
            ["let", name] => {
                library::require_let(&self.flat, name, &place)?;
                Table::at_path(&path, node)
            }
            // An option's own name is enough where only one section has it.
            [option] => match fields::sections_with(option)[..] {
                [section] => Table::at_path(&[section, option], node),
                _ => Table::at_path(&path, node),
            },
            _ => Table::at_path(&path, node),
        };
        Self::read(Flattened { table: library::extend(self.flat.clone(), change)?, base: self.base })
    }

    /// The same ruleset under another name.
    pub(crate) fn renamed(&self, name: &str) -> Result<Arc<Self>> {
        let mut flat = self.flat.clone();
        flat.set("name", Node::text(name, &Place::Nowhere));
        flat.remove("title");
        Self::read(Flattened { table: flat, base: self.base })
    }

    fn read(Flattened { table: flat, base }: Flattened) -> Result<Arc<Self>> {
        let findings = Findings::default();
        let file = Reader::new(&flat, &Place::Nowhere, FIELDS, &findings);
        file.whole::<u8>("format");
        let name = file.text("name").unwrap_or_default();
        let [summary, borrows] = ["summary", "borrows"].map(|field| file.text(field).unwrap_or_default());
        let title = file.text("title").filter(|title| !title.is_empty()).unwrap_or(name.clone());
        file.sections("trait");
        let number = |entry| Some((Scope::name_of(entry, &findings)?, file.number_of("numbers", &entry.node)?));
        let numbers: Vec<(String, f64)> = file.named("numbers").iter().filter_map(number).collect();
        let (timing, options) = (Timing::read(&file, &numbers), Options::read(&file, &numbers));
        let notes = findings.finish()?;
        let whole = timing.zip(options).map(|(timing, options)| {
            Arc::new(Self { name, title, summary, borrows, timing, options, notes, flat, base })
        });
        Ok(whole.expect("the defaults give every option, and a bad one is a fault"))
    }
}
