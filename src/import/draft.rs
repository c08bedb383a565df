//! A combatant while it is being read.

use toml::Value;

use super::text::{bare, brief, is_nil};
use super::{ImportError, Imported};
use crate::limits;
use crate::scenario::Ability;

/// The order in which a referee expects the commonest fields.
const ORDER: [&str; 16] = [
    "name", "side", "count", "monster", "class", "level", "hd", "hp", "ac", "armour", "thac0", "move", "size",
    "attacks", "weapon", "damage",
];

/// Fields, notes and faults, gathered so that all can be reported at once.
#[derive(Default)]
pub struct Draft {
    /// The line being read, to which faults are laid.
    pub line: Option<usize>,
    fields: Vec<(&'static str, Value)>,
    notes: Vec<String>,
    unused: Vec<String>,
    unknown: Vec<String>,
    errors: Vec<ImportError>,
}

impl Draft {
    /// An empty draft that starts on the line.
    pub fn at(line: Option<usize>) -> Self {
        Self { line, ..Self::default() }
    }

    /// A refusal of the whole file, if it has more entries than a scenario could hold.
    pub fn too_many(entries: usize) -> Option<Vec<(usize, Self)>> {
        let limit = 2 * limits::COMBATANTS_A_SIDE;
        let mut draft = Self::default();
        draft.fault(
            format!("{entries} entries is past the limit of {limit} in one file"),
            "give those that are alike as one, with a count",
        );
        (entries > limit).then(|| vec![(1, draft)])
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        let found = self.fields.iter().find(|(name, _)| *name == field);
        found.map(|(_, value)| value)
    }

    pub fn has(&self, field: &str) -> bool {
        self.get(field).is_some()
    }

    /// Sets a field. If it already has another value, that stands, with a note.
    pub fn set(&mut self, field: &'static str, value: impl Into<Value>) {
        let value = value.into();
        match self.get(field) {
            None => self.fields.push((field, value)),
            Some(first) if *first == value => {}
            Some(first) => self.note(format!("{field} is taken as {first}, and not {value}")),
        }
    }

    /// Sets a field, whatever it was.
    pub fn replace(&mut self, field: &'static str, value: impl Into<Value>) {
        self.remove(field);
        self.set(field, value);
    }

    pub fn remove(&mut self, field: &str) -> Option<Value> {
        let index = self.fields.iter().position(|(name, _)| *name == field)?;
        Some(self.fields.remove(index).1)
    }

    /// Takes the fields that are still missing from another draft, and all that it has to say.
    pub fn fill_from(&mut self, other: Self) {
        for (field, value) in other.fields {
            self.set(field, value);
        }
        for note in other.notes {
            self.note(note);
        }
        self.unused.extend(other.unused);
        self.unknown.extend(other.unknown);
        let line = self.line;
        let errors = other.errors.into_iter();
        self.errors.extend(errors.map(|error| ImportError { line, ..error }));
    }

    /// Takes the side from a heading.
    pub fn take_side(&mut self, heading: &str) {
        self.note(format!("the heading above gives the side, {}", brief(heading)));
        self.set("side", heading);
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Notes how some text was taken.
    pub fn read_as(&mut self, text: &str, reading: impl std::fmt::Display) {
        self.note(format!("{} is read as {reading}", brief(text)));
    }

    /// Lists text that has a meaning in the game, but none here.
    pub fn not_simulated(&mut self, text: &str) {
        list(&mut self.unused, text);
    }

    /// Adds to `traits` those of a list of abilities that can be read. `whole` is the list with its label.
    pub fn abilities(&mut self, list: &str, whole: &str, is_of_defences: bool) {
        let [known, unknown] = Ability::sort_out(bare(list), is_of_defences);
        if known.is_empty() {
            return self.not_simulated(whole);
        }
        unknown.iter().for_each(|text| self.not_simulated(text));
        let had = self.remove("traits").and_then(|traits| traits.as_array().cloned()).unwrap_or_default();
        self.set("traits", had.into_iter().chain(known.into_iter().map(Value::from)).collect::<Vec<_>>());
    }

    /// Lists text whose meaning is unknown.
    pub fn not_understood(&mut self, text: &str) {
        list(&mut self.unknown, text);
    }

    pub fn fault(&mut self, message: impl Into<String>, mend: impl Into<String>) {
        self.errors.push(ImportError::new(self.line, message, mend));
    }

    /// Faults a value that is not of the form that its label calls for.
    pub fn unreadable(&mut self, what: &str, value: &str, examples: &str) {
        self.fault(format!("`{}` cannot be read as {what}", brief(value)), format!("write it like {examples}"));
    }

    pub fn is_faulty(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn finish(mut self) -> Result<Imported, Vec<ImportError>> {
        if self.is_faulty() {
            return Err(self.errors);
        }
        for (heading, items) in [("not simulated", self.unused), ("not understood", self.unknown)] {
            if !items.is_empty() {
                self.notes.push(format!("{heading}: {}", items.join("; ")));
            }
        }
        let rank = |field| ORDER.iter().position(|known| *known == field);
        self.fields.sort_by_key(|(field, _)| rank(*field).unwrap_or(ORDER.len()));
        Ok(Imported { fields: self.fields, notes: self.notes })
    }
}

fn list(items: &mut Vec<String>, text: &str) {
    let item = brief(bare(text));
    if item.contains(char::is_alphanumeric) && !is_nil(&item) && !items.contains(&item) {
        items.push(item);
    }
}
