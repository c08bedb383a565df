//! Turns a table's values into typed ones. A bad value is recorded and read as absent, so that
//! one pass finds every fault.

use std::cell::RefCell;
use std::str::FromStr;

use super::{Entry, Field, Kind, Node, Note, Table, Weight, numbers, other_names};
use crate::error::{Error, Fault, Place, Result};
use crate::message::Message;
use crate::names;

static EMPTY: Table = Table(Vec::new());

/// The faults and the assumptions met while reading.
#[derive(Debug, Default)]
pub struct Findings {
    faults: RefCell<Vec<Fault>>,
    notes: RefCell<Vec<Note>>,
}

impl Findings {
    pub fn add(&self, fault: Fault) {
        self.faults.borrow_mut().push(fault);
    }

    pub fn note(&self, about: &str, text: impl Into<Message>) {
        self.notes.borrow_mut().push(Note::new(about, text));
    }

    /// A note that need not stand beside the answer.
    pub fn detail(&self, about: &str, text: impl Into<Message>) {
        self.weigh(Weight::Detail, about, text);
    }

    pub fn weigh(&self, weight: Weight, about: &str, text: impl Into<Message>) {
        self.notes.borrow_mut().push(Note::new(about, text).weighing(weight));
    }

    pub fn faults(&self) -> usize {
        self.faults.borrow().len()
    }

    /// Keeps the faults of a step that failed, and goes on without its value.
    pub fn keep<T>(&self, result: Result<T, impl Into<Error>>) -> Option<T> {
        result.map_err(|error| self.faults.borrow_mut().extend(error.into().into_faults())).ok()
    }

    /// The notes, if nothing was at fault.
    pub fn finish(self) -> Result<Vec<Note>> {
        Error::unless(self.faults.into_inner(), self.notes.into_inner())
    }
}

pub struct Reader<'a> {
    table: &'a Table,
    fields: &'static [Field],
    /// Where the table starts.
    pub place: Place,
    pub findings: &'a Findings,
}

impl<'a> Reader<'a> {
    /// Reports any key that is unknown or given twice.
    pub fn new(table: &'a Table, place: &Place, fields: &'static [Field], findings: &'a Findings) -> Self {
        let mut seen = vec![false; fields.len()];
        for entry in &table.0 {
            match fields.iter().position(|field| entry.is(field.name)) {
                Some(at) if std::mem::replace(&mut seen[at], true) => {
                    findings.add(entry.place.fault(format!("{} is given twice", fields[at].name), "keep one"));
                }
                Some(_) => {}
                None => findings.add(unknown_field(entry, fields)),
            }
        }
        Self { table, fields, place: place.clone(), findings }
    }

    fn kind(&self, field: &str) -> Kind {
        match self.fields.iter().find(|known| known.name == field).expect("a field is declared before it is read").kind
        {
            Kind::Several(kind) | Kind::Named(kind) => *kind,
            kind => kind,
        }
    }

    pub fn node(&self, field: &str) -> Option<&'a Node> {
        self.table.get(field)
    }

    pub fn has(&self, field: &str) -> bool {
        self.node(field).is_some()
    }

    /// Where a field was given, or else where its table starts.
    pub fn place_of(&self, field: &str) -> Place {
        self.node(field).map_or(&self.place, |node| &node.place).clone()
    }

    /// Records a fault in a field, and reads it as absent.
    pub fn refuse<T>(&self, field: &str, cause: impl Into<String>, mend: impl Into<Message>) -> Option<T> {
        self.findings.add(self.place_of(field).fault(cause, mend));
        None
    }

    /// Records a fault in a field.
    pub fn fault(&self, field: &str, cause: impl Into<String>, mend: impl Into<Message>) {
        self.refuse::<()>(field, cause, mend);
    }

    /// The values of a field that takes one or a list.
    pub fn items(&self, field: &str) -> &'a [Node] {
        self.node(field).map_or(&[], Node::items)
    }

    pub fn text(&self, field: &str) -> Option<String> {
        self.text_of(field, self.node(field)?)
    }

    pub fn text_of(&self, field: &str, node: &Node) -> Option<String> {
        self.findings.keep(
            node.scalar()
                .ok_or_else(|| node.place.fault(format!("{field} takes a single value here"), "take out the brackets")),
        )
    }

    pub fn whole<T: TryFrom<i64>>(&self, field: &str) -> Option<T> {
        T::try_from(self.number_of(field, self.node(field)?)? as i64).ok()
    }

    pub fn decimal(&self, field: &str) -> Option<f64> {
        self.number_of(field, self.node(field)?)
    }

    /// A number within the field's declared range. Its unit may follow.
    pub fn number_of(&self, field: &str, node: &Node) -> Option<f64> {
        let (least, most, whole) = match self.kind(field) {
            Kind::Whole(least, most) => (least as f64, most as f64, true),
            Kind::Decimal(least, most) => (least, most, false),
            _ => (f64::MIN, f64::MAX, false),
        };
        let text = self.text_of(field, node)?;
        let fault = match numbers::bare(&text, field).parse::<f64>() {
            Ok(number) if number < least => format!("{field} = {text} is too low, since the least is {least}"),
            Ok(number) if number > most => format!("{field} = {text} is past the limit of {most}"),
            Ok(number) if number.is_finite() && !(whole && number.fract() != 0.0) => return Some(number),
            _ => format!("{field} cannot be {node}"),
        };
        let kind = if whole { "a whole number" } else { "a number" };
        let unit = numbers::unit(field).map_or(String::new(), |unit| format!(", in {unit}"));
        self.findings.add(node.place.fault(fault, format!("give {kind} from {least} to {most}{unit}")));
        None
    }

    pub fn switch(&self, field: &str) -> Option<bool> {
        let (text, mend) = (self.text(field)?.to_lowercase(), || format!("write {field} = true or {field} = false"));
        self.node(field)?.switch().or_else(|| self.refuse(field, format!("{field} cannot be \"{text}\""), mend()))
    }

    pub fn is_on(&self, field: &str) -> bool {
        self.switch(field).unwrap_or(false)
    }

    /// One of `meanings`, which stand in the order of the field's declared choices.
    pub fn choice<T: Copy>(&self, field: &str, meanings: &[T]) -> Option<T> {
        self.choice_of(field, self.node(field)?, meanings)
    }

    pub fn choice_of<T: Copy>(&self, field: &str, node: &Node, meanings: &[T]) -> Option<T> {
        let Kind::Choice(choices) = self.kind(field) else { return None };
        debug_assert_eq!(choices.len(), meanings.len());
        let text = self.text_of(field, node)?;
        let found = choices
            .iter()
            .position(|choice| *choice == text)
            .or_else(|| choices.iter().position(|choice| names::same(choice, &text)));
        let unknown = || node.place.fault(format!("{field} cannot be \"{text}\""), names::choices(&text, choices));
        self.findings.keep(found.map(|at| meanings[at]).ok_or_else(unknown))
    }

    /// A value that its own type reads from text, such as dice.
    pub fn parsed<T: FromStr<Err = String>>(&self, field: &str, mend: &str) -> Option<T> {
        self.text(field)?.parse().map_or_else(|cause| self.refuse(field, format!("{field}: {cause}"), mend), Some)
    }

    /// A reader for a `[section]`, which may be absent.
    pub fn section(&self, field: &str) -> Reader<'a> {
        let Kind::Section(fields) = self.kind(field) else { unreachable!("{field} is declared as a section") };
        Reader::new(self.table_at(field), &self.place_of(field), fields, self.findings)
    }

    /// The entries of a table whose keys are the user's own.
    pub fn named(&self, field: &str) -> &'a [Entry] {
        &self.table_at(field).0
    }

    fn table_at(&self, field: &str) -> &'a Table {
        let table = |node: &'a Node| {
            node.table().or_else(|| {
                self.refuse(
                    field,
                    format!("{field} holds several settings"),
                    format!("put them under a [{field}] heading"),
                )
            })
        };
        self.node(field).and_then(table).unwrap_or(&EMPTY)
    }

    /// The tables under each `[[heading]]` of that name, with their places.
    pub fn tables(&self, field: &str) -> Vec<(&'a Table, &'a Place)> {
        let table = |node: &'a Node| {
            let misplaced = || {
                node.place.fault(
                    format!("{field} is a heading, not a field"),
                    format!("start each with a line that says [[{field}]]"),
                )
            };
            Some((self.findings.keep(node.table().ok_or_else(misplaced))?, &node.place))
        };
        self.items(field).iter().filter_map(table).collect()
    }

    /// A reader for each `[[heading]]` of that name.
    pub fn sections(&self, field: &str) -> Vec<Reader<'a>> {
        let Kind::Section(fields) = self.kind(field) else { unreachable!("{field} is declared as a section") };
        self.tables(field).into_iter().map(|(table, place)| Reader::new(table, place, fields, self.findings)).collect()
    }
}

fn unknown_field(entry: &Entry, fields: &[Field]) -> Fault {
    let holds = |field: &&Field| match field.kind {
        Kind::Section(inner) | Kind::Several(&Kind::Section(inner)) => inner.iter().any(|inner| entry.is(inner.name)),
        _ => false,
    };
    let homes: Vec<&str> = fields.iter().filter(holds).map(|field| field.name).collect();
    let known: Vec<&str> = fields.iter().map(|field| field.name).collect();
    let mend = match (homes.first(), &entry.place) {
        (Some(home), Place::Option(_)) if *home == "combatant" => format!("say whose, as in NAME.{}", entry.key),
        (Some(home), Place::Option(_)) => format!("name its section too, as in {home}.{}", entry.key),
        (Some(_), _) => format!("it belongs under a heading: {}", names::listed(&homes, "or")),
        (None, _) => other_names::mend(entry, &known).unwrap_or_else(|| names::choices(&entry.key, &known)),
    };
    entry.place.fault(format!("there is no field called \"{}\" here", entry.key), mend)
}
