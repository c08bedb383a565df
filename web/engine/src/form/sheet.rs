//! A scenario's text, opened for editing.

use speedfactor::Draft;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::mentions::Asked;
use super::options::Options;
use super::{Form, notes};
use crate::problem::{Refusal, Result};
use crate::question::{SCENARIO_FILE, within_limit};
use crate::text::{get, parse, tables, take};

pub const COMBATANT: &str = "combatant";
pub const ENCOUNTER: &str = "encounter";

pub struct Sheet {
    /// With a `[[table]]` for each combatant and encounter, however they were written.
    pub file: DocumentMut,
    /// The same as the library has it: everything named, and each encounter's `foes` written out.
    pub spelt: DocumentMut,
    /// The line at which the scenario begins, and those of its own combatants; then the same for each encounter.
    pub lines: Vec<(usize, Vec<usize>)>,
    /// As the library reads them.
    pub options: Vec<Options>,
    /// It follows whoever is renamed, as the text does.
    pub asked: Asked,
}

/// Each table of a list, with the byte at which it starts.
fn starts<'a>(table: &'a dyn TableLike, key: &str) -> Vec<(&'a dyn TableLike, usize)> {
    let start = |span: Option<std::ops::Range<usize>>| span.map_or(0, |span| span.start);
    match get(table, key) {
        Some(Item::ArrayOfTables(tables)) => tables.iter().map(|own| (own as _, start(own.span()))).collect(),
        Some(Item::Value(Value::Array(items))) => {
            items.iter().filter_map(Value::as_inline_table).map(|own| (own as _, start(own.span()))).collect()
        }
        Some(only) => only.as_table_like().map(|own| (own, start(only.span()))).into_iter().collect(),
        None => Vec::new(),
    }
}

/// Takes a list out of a table, as `[[tables]]`.
pub fn take_list(table: &mut Table, key: &str) -> Vec<Table> {
    let mut all: Vec<Table> = match take(table, key).map(Item::into_array_of_tables) {
        Some(Ok(all)) => all.into_iter().collect(),
        Some(Err(only)) => only.into_table().into_iter().collect(),
        None => Vec::new(),
    };
    all.iter_mut().filter(|own| own.position().is_none()).for_each(|own| own.decor_mut().clear());
    all
}

pub fn put_list(table: &mut Table, key: &str, all: Vec<Table>) {
    table.insert(key, Item::ArrayOfTables(ArrayOfTables::from_iter(all)));
}

/// Changes a list of tables, whose order may change too.
pub fn with_list<T>(table: &mut Table, key: &str, change: impl FnOnce(&mut Vec<Table>) -> T) -> T {
    let mut all = take_list(table, key);
    let outcome = change(&mut all);
    put_list(table, key, all);
    outcome
}

fn as_tables(mut file: DocumentMut) -> DocumentMut {
    with_list(&mut file, COMBATANT, |_| {});
    with_list(&mut file, ENCOUNTER, |all| all.iter_mut().for_each(|own| with_list(own, COMBATANT, |_| {})));
    file
}

/// Tables are written out by their numbers, so these must follow the order of the lists.
fn number(item: &mut Item, next: &mut isize) {
    let own: Vec<&mut Table> = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(all) => all.iter_mut().collect(),
        _ => Vec::new(),
    };
    for table in own {
        *next += 1;
        table.set_position(*next);
        table.iter_mut().for_each(|(_, inner)| number(inner, next));
    }
}

pub fn gone() -> Refusal {
    Refusal::new("that is no longer in the fight", "try again")
}

impl Sheet {
    /// The library reads it first, since its faults are the better told.
    pub fn open(text: &str) -> Result<Self> {
        within_limit(text.len())?;
        let draft = Draft::parse(SCENARIO_FILE, text)?;
        let file = parse(&notes::hoisted(text))?;
        let ends: Vec<usize> = file.raw().match_indices('\n').map(|(at, _)| at).collect();
        let line = |start: usize| ends.partition_point(|&end| end < start) + 1;
        let groups = [(file.as_table() as &dyn TableLike, 0)].into_iter().chain(starts(file.as_table(), ENCOUNTER));
        let members = |group| starts(group, COMBATANT).into_iter().map(|(_, start)| line(start)).collect();
        let lines = groups.map(|(group, start)| (line(start), members(group))).collect();
        let spelt = as_tables(parse(&draft.to_toml())?.into_mut());
        Ok(Self {
            file: as_tables(file.into_mut()),
            spelt,
            lines,
            options: Options::of(&draft),
            asked: Asked::default(),
        })
    }

    pub fn text(&mut self) -> String {
        let mut keys: Vec<String> = self.file.iter().map(|(key, _)| key.to_owned()).collect();
        keys.sort_by_key(|key| (key != COMBATANT, key != ENCOUNTER));
        let mut next = 0;
        keys.iter().for_each(|key| number(&mut self.file[key], &mut next));
        self.file.to_string()
    }

    pub fn encounter(&mut self, at: usize) -> Result<&mut Table> {
        self.file[ENCOUNTER].as_array_of_tables_mut().and_then(|all| all.get_mut(at)).ok_or_else(gone)
    }

    /// Changes the scenario's own combatants, or an encounter's, whose `foes` are then written out as tables.
    pub fn with_members<T>(
        &mut self,
        encounter: Option<usize>,
        change: impl FnOnce(&mut Vec<Table>) -> T,
    ) -> Result<T> {
        let Some(at) = encounter else { return Ok(with_list(&mut self.file, COMBATANT, change)) };
        let mut spelt = tables(&self.spelt, ENCOUNTER).get(at).copied().cloned().unwrap_or_default();
        let own = self.encounter(at)?;
        let had_foes = take(own, "foes").is_some();
        Ok(with_list(own, COMBATANT, |all| {
            all.extend(take_list(&mut spelt, COMBATANT).into_iter().skip(all.len()).filter(|_| had_foes));
            change(all)
        }))
    }

    /// Changes the list that holds one of the form's members, given its place in that list.
    pub fn with_member<T>(
        &mut self,
        form: &Form,
        at: usize,
        change: impl FnOnce(&mut Vec<Table>, usize) -> T,
    ) -> Result<T> {
        let encounter = form.members.get(at).ok_or_else(gone)?.encounter;
        let nth = form.members[..at].iter().filter(|member| member.encounter == encounter).count();
        self.with_members(encounter, |all| (nth < all.len()).then(|| change(all, nth)))?.ok_or_else(gone)
    }

    /// Changes every combatant that has a table.
    pub fn each_member(&mut self, change: impl Fn(&mut Table)) {
        let each = |group: &mut Table| with_list(group, COMBATANT, |all| all.iter_mut().for_each(&change));
        each(&mut self.file);
        with_list(&mut self.file, ENCOUNTER, |all| all.iter_mut().for_each(each));
    }
}
