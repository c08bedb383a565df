//! What the form's controls do to the scenario's text.

use serde::Deserialize;
use speedfactor::{Draft, catalogue, same_name, unused_name};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value, value};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::{COMBATANT, Form, combatants, form, parse, spelling};
use crate::problem::{Refusal, Result};

/// A side that is being added to. The leading side is the one whose odds are told first.
#[derive(Deserialize, Tsify)]
pub struct Side {
    pub name: String,
    pub leads: bool,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Edit {
    /// A key of one member, or of the scenario. With no values it is taken out.
    Set {
        member: Option<usize>,
        key: String,
        values: Vec<String>,
    },
    /// A monster or a class.
    Add {
        side: Side,
        name: String,
    },
    Remove {
        member: usize,
    },
    RenameSide {
        side: usize,
        name: String,
    },
}

/// The scenario with a `[[combatant]]` table for each, however they were written.
pub fn open(text: &str) -> Result<DocumentMut> {
    let mut file = parse(text)?.1.into_mut();
    let given = spelling(file.as_table(), COMBATANT).and_then(|key| file.remove(&key));
    let mut tables = given.and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    for table in tables.iter_mut().filter(|table| table.position().is_none()) {
        table.decor_mut().clear();
    }
    file.insert(COMBATANT, Item::ArrayOfTables(tables));
    Ok(file)
}

pub fn members(file: &mut DocumentMut) -> &mut ArrayOfTables {
    file[COMBATANT].as_array_of_tables_mut().expect("`open` makes it so")
}

fn typed(text: &str, is_text: bool) -> Value {
    match text {
        _ if is_text => text.into(),
        "true" | "false" => (text == "true").into(),
        _ => text.parse::<i64>().map_or_else(|_| text.into(), Value::from),
    }
}

pub fn set(table: &mut Table, key: &str, values: &[String]) {
    let is_text = catalogue::keys().iter().flatten().any(|known| known.name == key && known.is_text);
    let values = values.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
    let mut values: Vec<Value> = values.map(|text| typed(text, is_text)).collect();
    let key = spelling(table, key).unwrap_or(key.to_owned());
    match values.len() {
        0 => drop(table.remove(&key)),
        1 => table[&key] = value(values.remove(0)),
        _ => table[&key] = value(Value::from_iter(values)),
    }
}

/// Adds `[[combatant]]` tables, given as text, to a side.
pub fn add(text: &str, side: &Side, tables: &str) -> Result<String> {
    let mut text = open(text)?.to_string();
    let has_members = form(&text)?.sides.contains(&side.name);
    let first = combatants(&parse(&text)?.1).first().map(|&(_, start)| start);
    match first.filter(|_| side.leads && !has_members) {
        Some(start) => text.insert_str(start, &format!("{}\n\n", tables.trim())),
        None => text = format!("{}\n\n{}\n", text.trim_end(), tables.trim()),
    }
    Ok(text)
}

fn newcomer(name: &str, side: &Side, form: &Form) -> String {
    let is_class = catalogue::classes().iter().any(|class| class.name == name);
    let mut called = name.to_owned();
    called.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    let taken: Vec<String> = form.members.iter().map(|member| member.name.clone()).collect();
    let mut table = Table::new();
    table["name"] = value(unused_name(&called, taken.iter().map(String::as_str)));
    table["side"] = value(&side.name);
    table[if is_class { "class" } else { "monster" }] = value(name);
    if is_class {
        table["level"] = value(1);
    }
    format!("[[{COMBATANT}]]\n{table}")
}

fn plain_title(form: &Form) -> String {
    format!("{}: who wins?", form.sides.join(" against "))
}

/// Replaces a title that the user did not write, since "six gnolls" may be eight by now.
pub fn retitled(text: &str, before: &Form) -> Result<String> {
    let title = before.settings.get("title").map(|title| title.concat());
    let is_built_in = |title: &str| {
        catalogue::scenarios().any(|(name, text)| Draft::parse(name, text).is_ok_and(|draft| draft.title() == title))
    };
    let mut file = open(text)?;
    if title.is_none_or(|title| title == plain_title(before) || is_built_in(&title)) {
        set(&mut file, "title", &[plain_title(&form(text)?)]);
    }
    Ok(file.to_string())
}

#[wasm_bindgen]
pub fn edit(text: &str, edit: Ts<Edit>) -> Result<String> {
    let edit = edit.to_rust()?;
    let (before, mut file) = (form(text)?, open(text)?);
    let gone = || Refusal::new("that combatant is no longer in the fight", "try again");
    match edit {
        Edit::Set { member: None, key, values } => {
            set(&mut file, &key, &values);
            return Ok(file.to_string());
        }
        Edit::Set { member: Some(at), key, values } => {
            set(members(&mut file).get_mut(at).ok_or_else(gone)?, &key, &values)
        }
        Edit::Add { side, name } => return retitled(&add(text, &side, &newcomer(&name, &side, &before))?, &before),
        Edit::Remove { member } if member < before.members.len() => drop(members(&mut file).remove(member)),
        Edit::Remove { .. } => return Err(gone()),
        Edit::RenameSide { side, name } => {
            let is_taken = before.sides.iter().enumerate().any(|(nth, other)| nth != side && same_name(other, &name));
            if is_taken || name.trim().is_empty() {
                return Err(Refusal::new("each side needs a name of its own", "choose another"));
            }
            let own = members(&mut file).iter_mut().zip(&before.members).filter(|(_, member)| member.side == side);
            own.for_each(|(table, _)| set(table, "side", std::slice::from_ref(&name)));
        }
    }
    retitled(&file.to_string(), &before)
}
