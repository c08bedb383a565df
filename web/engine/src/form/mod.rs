//! The form that builds a fight. The scenario's text is the only record: the form reads it, and each
//! control edits it in place, keeping its comments and whatever the form has no control for.

mod edit;
mod roster;

use std::collections::BTreeMap;

use serde::Serialize;
use speedfactor::{Draft, catalogue, folded_name, same_name, straightened};
use toml_edit::{Document, Item, TableLike, Value};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Refusal, Result, sent};
use crate::question::{SCENARIO_FILE, within_limit};

const COMBATANT: &str = "combatant";

/// Each key that is given, with its value or values.
type Values = BTreeMap<&'static str, Vec<String>>;

#[derive(Serialize, Tsify)]
pub struct Member {
    /// What results call it.
    name: String,
    /// Its side's place among the sides.
    side: usize,
    /// Where it begins in the text.
    line: usize,
    #[tsify(type = "Partial<Record<string, string[]>>")]
    values: Values,
}

#[derive(Serialize, Tsify)]
pub struct Form {
    #[tsify(type = "Partial<Record<string, string[]>>")]
    settings: Values,
    /// Each ruleset that it is played under.
    rules: Vec<String>,
    sides: Vec<String>,
    members: Vec<Member>,
}

/// A key as the table spells it, since the library forgives case and separators.
fn spelling(table: &dyn TableLike, key: &str) -> Option<String> {
    table.iter().find(|(own, _)| same_name(own, key)).map(|(own, _)| own.to_owned())
}

fn get<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.get(&spelling(table, key)?)
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.value().clone()],
        Value::Integer(number) => vec![number.value().to_string()],
        Value::Float(number) => vec![number.value().to_string()],
        Value::Boolean(on) => vec![on.value().to_string()],
        Value::Datetime(_) | Value::InlineTable(_) => Vec::new(),
    }
}

fn values(table: &dyn TableLike, keys: &[catalogue::Key]) -> Values {
    let given = |key: &catalogue::Key| Some((key.name, texts(get(table, key.name)?.as_value()?)));
    keys.iter().filter_map(given).collect()
}

fn rules(settings: &Values) -> Vec<String> {
    let Some(given) = settings.get("rules") else { return catalogue::rulesets().take(1).map(str::to_owned).collect() };
    given.iter().flat_map(|list| catalogue::rulesets_in(list)).collect()
}

/// Each combatant's table, with where it starts.
fn combatants(file: &Document<String>) -> Vec<(&dyn TableLike, usize)> {
    let start = |span: Option<std::ops::Range<usize>>| span.map_or(0, |span| span.start);
    match get(file.as_table(), COMBATANT) {
        Some(Item::ArrayOfTables(tables)) => tables.iter().map(|own| (own as _, start(own.span()))).collect(),
        Some(Item::Value(Value::Array(items))) => {
            items.iter().filter_map(Value::as_inline_table).map(|own| (own as _, start(own.span()))).collect()
        }
        Some(Item::Table(only)) => vec![(only, start(only.span()))],
        _ => Vec::new(),
    }
}

/// The library reads it first, since its faults are the better told.
fn parse(text: &str) -> Result<(Draft, Document<String>)> {
    within_limit(text.len())?;
    let draft = Draft::parse(SCENARIO_FILE, text)?;
    let unread = |_| Refusal::new("the form cannot show this scenario", "edit it as text");
    Ok((draft, Document::parse(straightened(text)).map_err(unread)?))
}

#[wasm_bindgen(js_name = form)]
pub fn send_form(text: &str) -> Result<Ts<Form>> {
    sent(form(text)?)
}

fn form(text: &str) -> Result<Form> {
    let (draft, file) = parse(text)?;
    let [scenario_keys, combatant_keys, _] = catalogue::keys();
    let settings = values(file.as_table(), &scenario_keys);
    let mut form = Form { rules: rules(&settings), settings, sides: Vec::new(), members: Vec::new() };
    let (mut line, mut counted) = (1, 0);
    for ((table, start), name) in combatants(&file).into_iter().zip(draft.names()) {
        let values = values(table, &combatant_keys);
        let own = values.get("side").map(|side| side.concat()).unwrap_or_default();
        let known = form.sides.iter().position(|side| folded_name(side) == folded_name(&own));
        let side = known.unwrap_or(form.sides.len());
        form.sides.extend(known.is_none().then_some(own));
        line += file.raw().get(counted..start).unwrap_or_default().matches('\n').count();
        counted = start;
        form.members.push(Member { name, side, line, values });
    }
    Ok(form)
}
