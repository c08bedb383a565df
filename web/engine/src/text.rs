//! Reading and changing a TOML file in place, as forgivingly as the library reads it.

use speedfactor::{catalogue, same_name, straightened};
use toml_edit::{Document, Item, Table, TableLike, Value, value};

use crate::problem::{Refusal, Result};

/// The values that take a key out.
pub const NOTHING: &[&str] = &[];

pub fn parse(text: &str) -> Result<Document<String>> {
    Document::parse(straightened(text)).map_err(|_| Refusal::new("the form cannot show this", "edit it as text"))
}

/// The line of a text, from 1, that a byte is in.
pub fn line_at(text: &str, at: usize) -> usize {
    text.get(..at).unwrap_or_default().matches('\n').count() + 1
}

/// A key as the table spells it, since the library forgives case and separators.
pub fn spelling(table: &dyn TableLike, key: &str) -> Option<String> {
    let bare = |key: &str| key.replace(['_', '-', ' '], "").to_lowercase();
    table.iter().find(|(own, _)| *own == key || bare(own) == bare(key)).map(|(own, _)| own.to_owned())
}

pub fn get<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.get(&spelling(table, key)?)
}

pub fn take(table: &mut Table, key: &str) -> Option<Item> {
    table.remove(&spelling(table, key)?)
}

pub fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.value().clone()],
        Value::Integer(number) => vec![number.value().to_string()],
        Value::Float(number) => vec![number.value().to_string()],
        Value::Boolean(on) => vec![on.value().to_string()],
        Value::Datetime(_) | Value::InlineTable(_) => Vec::new(),
    }
}

pub fn values_of(table: &dyn TableLike, key: &str) -> Option<Vec<String>> {
    get(table, key)?.as_value().map(texts)
}

/// Those of a list that is written as `[[tables]]`.
pub fn tables<'a>(table: &'a Table, key: &str) -> Vec<&'a Table> {
    get(table, key).and_then(Item::as_array_of_tables).into_iter().flatten().collect()
}

fn typed(text: &str, is_text: bool) -> Value {
    match text {
        _ if is_text => text.into(),
        "true" | "false" => (text == "true").into(),
        _ => text.parse::<i64>().map_or_else(|_| text.into(), Value::from),
    }
}

/// Gives a key one value or a list. With none it is taken out.
pub fn set(table: &mut Table, key: &str, values: &[impl AsRef<str>]) {
    let is_text = catalogue::keys().iter().flatten().any(|known| known.name == key && known.is_text);
    let values = values.iter().map(|text| text.as_ref().trim()).filter(|text| !text.is_empty());
    let mut values: Vec<Value> = values.map(|text| typed(text, is_text)).collect();
    let key = spelling(table, key).unwrap_or(key.to_owned());
    match values.len() {
        0 => remove_keeping_comments(table, &key),
        1 => table[&key] = value(values.remove(0)),
        _ => table[&key] = value(Value::from_iter(values)),
    }
}

/// The comments over a key.
pub fn comments(table: &Table, key: &str) -> String {
    table.key(key).and_then(|key| key.leaf_decor().prefix()?.as_str()).unwrap_or_default().to_owned()
}

/// Puts comments over the first key of a table.
pub fn comment(table: &mut Table, lines: &str) {
    let Some(first) = table.iter().find(|(_, item)| item.is_value()).map(|(key, _)| key.to_owned()) else { return };
    let all = format!("{lines}{}", comments(table, &first));
    table.key_mut(&first).into_iter().for_each(|mut key| key.leaf_decor_mut().set_prefix(&all));
}

fn remove_keeping_comments(table: &mut Table, key: &str) {
    let over = comments(table, key);
    table.remove(key);
    if over.contains('#') {
        comment(table, &over);
    }
}

/// Whether two lists of values say the same.
pub fn are_alike(one: &[String], other: &[String]) -> bool {
    let is_a_word = |text: &str| text.chars().all(|c| c.is_alphabetic() || c == ' ');
    let is_alike = |(a, b): (&String, &String)| a.trim() == b.trim() || is_a_word(a) && same_name(a, b);
    one.len() == other.len() && one.iter().zip(other).all(is_alike)
}
