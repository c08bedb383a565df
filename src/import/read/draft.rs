//! A combatant while it is being read.

use toml::Value;

use super::ammunition::Stock;
use super::paragraphs::Paragraph;
use crate::import::forms::{Form, short_for};
use crate::import::text::{bare, brief};
use crate::import::words::is_nil;
use crate::import::{Given, ImportError, Imported};
use crate::message::Message;
use crate::scenario::Ability;

/// The order in which a referee expects the commonest fields.
const ORDER: [&str; 17] = [
    "name", "side", "count", "monster", "race", "class", "level", "hd", "hp", "ac", "armour", "thac0", "move", "size",
    "attacks", "weapon", "damage",
];

/// Fields, notes and faults, gathered so that all can be reported at once.
#[derive(Default)]
pub struct Draft {
    /// The line being read, to which faults are laid.
    pub line: Option<usize>,
    /// Hit points were given as `22/28`, which only a count can tell from a list of two.
    pub has_paired_points: bool,
    /// They were given as `3x40`.
    pub has_shortened_points: bool,
    /// It is a row of a roster.
    pub is_row: bool,
    /// It is said to be human, which takes no field.
    pub is_human: bool,
    /// All of the text whose meaning is unknown.
    pub unread: Vec<String>,
    /// Each field that was given twice, with both values.
    pub clashes: Vec<(&'static str, String)>,
    /// Why it is a sheet that cannot be read with confidence.
    pub misgiving: Option<String>,
    /// Paragraphs that were not understood, so that their bare title is not to be trusted.
    pub doubted: Vec<Paragraph>,
    /// The abilities that paragraphs gave.
    pub described: Vec<String>,
    /// Spells as they were named, by their field. Which version is meant depends on the class.
    pub spells: Vec<(&'static str, String)>,
    /// What the damage of its blows has over its weapon's dice and the bonuses that the rules add.
    pub damage_besides: i32,
    pub stocks: Vec<Stock>,
    /// The weapon in hand is labelled so, or has its figures printed.
    pub is_weapon_chosen: bool,
    /// What was listed as magic or as weapons, and so cannot be passed over.
    pub must_be_known: Vec<String>,
    fields: Vec<(&'static str, Value)>,
    notes: Vec<String>,
    doubts: Vec<String>,
    not_used: Vec<String>,
    not_read: Vec<String>,
    no_bearing: Vec<String>,
    errors: Vec<ImportError>,
}

impl Draft {
    pub fn at(line: Option<usize>) -> Self {
        Self { line, ..Self::default() }
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.fields.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    pub fn whole(&self, field: &str) -> Option<i32> {
        self.get(field)?.as_integer()?.try_into().ok()
    }

    pub fn list(&self, field: &str) -> impl Iterator<Item = &str> {
        self.get(field).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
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
            Some(first) => {
                let (both, note) =
                    (format!("{first} and as {value}"), format!("{field} is taken as {first}, and not {value}"));
                self.clashes.push((field, both));
                self.doubt(note);
            }
        }
    }

    /// Sets a field, whatever it was.
    pub fn replace(&mut self, field: &'static str, value: impl Into<Value>) {
        self.remove(field);
        self.set(field, value);
    }

    /// Adds to a field that is a list.
    pub fn push(&mut self, field: &'static str, item: &str) {
        match self.fields.iter_mut().find(|(name, _)| *name == field) {
            Some((_, Value::Array(items))) => items.push(item.into()),
            _ => self.set(field, vec![item]),
        }
    }

    pub fn remove(&mut self, field: &str) -> Option<Value> {
        let index = self.fields.iter().position(|(name, _)| *name == field)?;
        Some(self.fields.remove(index).1)
    }

    /// Keeps some of a list's items, and the list if any are left.
    pub fn retain(&mut self, field: &'static str, is_kept: impl Fn(&str) -> bool) {
        if let Some((_, Value::Array(items))) = self.fields.iter_mut().find(|(name, _)| *name == field) {
            items.retain(|item| item.as_str().is_none_or(&is_kept));
            if items.is_empty() {
                self.remove(field);
            }
        }
    }

    /// Takes the fields that are still missing from another draft, and all that it has to say.
    pub fn fill_from(&mut self, other: Self) {
        for (field, value) in other.fields {
            match value.as_array().filter(|_| ["traits", "items", "not_simulated"].contains(&field)) {
                Some(items) => items.iter().filter_map(Value::as_str).for_each(|item| self.push(field, item)),
                None => self.set(field, value),
            }
        }
        self.stocks.extend(other.stocks);
        self.spells.extend(other.spells);
        self.unread.extend(other.unread);
        self.doubts.extend(other.doubts);
        other.notes.into_iter().for_each(|note| self.note(note));
        self.not_used.extend(other.not_used);
        self.not_read.extend(other.not_read);
        self.no_bearing.extend(other.no_bearing);
        let line = self.line;
        self.errors.extend(other.errors.into_iter().map(|error| ImportError { line, ..error }));
    }

    /// The same from a whole stat block, such as one in a cell.
    pub fn fill_from_block(&mut self, text: &str) {
        let given = Given { name: self.text("name"), monster: self.text("monster"), has_class: self.has("class") };
        self.fill_from(match crate::import::statblock_of(text, given) {
            Ok(Imported { fields, notes, doubts, no_bearing, .. }) => {
                Self { fields, notes, doubts, no_bearing, ..Self::default() }
            }
            Err(errors) => Self { errors, ..Self::default() },
        });
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Notes a guess that could change a fight.
    pub fn doubt(&mut self, note: String) {
        self.doubts.extend((!self.doubts.contains(&note)).then(|| note.clone()));
        self.note(note);
    }

    /// Withdraws some text from what was not read.
    pub fn read_after_all(&mut self, text: &str) {
        self.unread.retain(|own| own != text);
        self.not_read.retain(|own| own != text);
    }

    /// Withdraws a note that no longer holds.
    pub fn take_back(&mut self, note: &str) {
        self.notes.retain(|own| own != note);
    }

    /// Notes how some text was taken.
    pub fn read_as(&mut self, text: &str, reading: impl std::fmt::Display) {
        self.note(format!("{} is read as {reading}", brief(text)));
    }

    /// What a short form stands for, with a note.
    pub fn in_full(&mut self, text: &str, forms: &[Form], is_known: impl Fn(&str) -> bool) -> Option<Vec<String>> {
        short_for(text, forms, is_known).inspect(|all| self.doubt(format!("{text} is read as {}", all.join(" and "))))
    }

    /// Lists something that could change a fight, and has no rule here.
    pub fn not_simulated(&mut self, text: &str) {
        let item = as_not_simulated(text);
        if is_worth_listing(bare(text)) && !self.list("not_simulated").any(|own| own.eq_ignore_ascii_case(&item)) {
            self.push("not_simulated", &item);
        }
    }

    /// Lists a figure that was passed over for another, such as a swimming rate.
    pub fn not_used(&mut self, text: &str) {
        list(&mut self.not_used, text);
    }

    /// Lists text whose meaning is unknown.
    pub fn not_read(&mut self, text: &str) {
        self.unread.extend(is_worth_listing(bare(text)).then(|| bare(text).to_owned()));
        list(&mut self.not_read, text);
    }

    pub fn no_bearing(&mut self, text: &str) {
        list(&mut self.no_bearing, text);
    }

    pub fn fault(&mut self, message: impl Into<String>, mend: impl Into<Message>) {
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
        for (heading, items) in [("not used", self.not_used), ("not read", self.not_read)] {
            self.notes.extend((!items.is_empty()).then(|| format!("{heading}: {}", items.join("; "))));
        }
        self.fields.sort_by_key(|(field, _)| ORDER.iter().position(|known| known == field).unwrap_or(ORDER.len()));
        let Self { fields, notes, doubts, no_bearing, misgiving, .. } = self;
        Ok(Imported { fields, notes, doubts, no_bearing, misgiving })
    }
}

/// How the text is listed. A bare `poison` would be taken for the usual kind.
pub fn as_not_simulated(text: &str) -> String {
    let item = brief(bare(text));
    if Ability::sort_out(&item, false)[1].is_empty() { item + " (as its entry has it)" } else { item }
}

fn is_worth_listing(item: &str) -> bool {
    item.contains(char::is_alphanumeric) && !is_nil(item)
}

fn list(items: &mut Vec<String>, text: &str) {
    let item = brief(bare(text));
    if is_worth_listing(&item) && !items.contains(&item) {
        items.push(item);
    }
}
