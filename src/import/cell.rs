//! One cell of a roster, and what spreadsheets do to it.

use toml::Value;

use super::column::{self, Column};
use super::draft::Draft;
use super::entry::Reader;
use super::label::Label;
use super::text::{brief, is_any, is_nil, number, plain, squeeze, starts_with_digit};
use super::{class, gear};

const MONTHS: &str = "january february march april may june july august september october \
    november december januar februar märz mrz mai juni juli oktober dezember janvier février févr";

/// Whether the cell is empty, or is filled with a mark that says so.
pub fn is_blank(cell: &str) -> bool {
    is_any(cell.trim(), &["", "-", "--", "–", "—", "n/a"])
}

/// Reads a cell of any column but the stat block's.
pub fn read(column: Column, header: &str, cell: &str, reader: &mut Reader) {
    let cell = unguarded(cell);
    let draft = &mut reader.draft;
    if is_spoiled(column, header, cell, draft) {
        return;
    }
    let value = plain(cell);
    let value = squeeze(value.strip_suffix(".0").unwrap_or(&value));
    match column {
        Column::Text(field @ ("name" | "side" | "target")) => draft.set(field, squeeze(cell)),
        Column::Text(_) | Column::Spells if is_nil(&value) => {}
        Column::Text(field) => draft.set(field, value),
        Column::Spells => draft.set("cast", spells(&value)),
        Column::Number(field) => match figure(&value) {
            Some(figure) => draft.set(field, figure),
            None => draft.unreadable(&format!("a number for {header}"), cell, "3"),
        },
        Column::Flag(field) if is_any(&value, &["true", "yes", "y", "x", "1"]) => {
            draft.set(field, true);
        }
        Column::Flag(field) if is_any(&value, &["false", "no", "n", "0"]) => {
            draft.set(field, false);
        }
        Column::Flag(_) => draft.unreadable(&format!("a value for {header}"), cell, "yes or no"),
        Column::Labelled(Label::ArmourClass) if value.ends_with('-') => {
            draft.unreadable("an armour class", cell, "5 or -1");
        }
        Column::Labelled(label) => {
            check_cell(label, header, &value, draft);
            reader.attack.counts_routines |= column::key(header) == "attacks";
            reader.read(label, &value, &format!("{header} {value}"));
        }
        Column::Statblock => {}
    }
}

/// The cell without the `'` or `="..."` by which a spreadsheet keeps it as text.
fn unguarded(cell: &str) -> &str {
    let formula = cell.strip_prefix("=\"").and_then(|c| c.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| !rest.contains('\''));
    formula.or(marked).unwrap_or(cell)
}

/// Faults a count or class that is not one, which a stat block could pass over with a note.
fn check_cell(label: Label, header: &str, value: &str, draft: &mut Draft) {
    let mut trial = Draft::default();
    match label {
        Label::Count if number(value).is_none_or(|(_, rest)| !rest.is_empty()) => {
            draft.unreadable(&format!("a number for {header}"), value, "6");
        }
        Label::Class if !draft.has("hd") && !draft.has("monster") && !is_nil(value) => {
            gear::read(value, &mut trial);
            if !trial.has("class") && class::mentioned(value).is_none() {
                draft.unreadable("a class", value, "fighter, MU or `cleric 5`");
            }
        }
        _ => {}
    }
}

fn figure(value: &str) -> Option<Value> {
    let value = value.trim_end_matches(['%', '\'', ' ']).replace(',', ".");
    let fraction = || value.parse().ok().filter(|n: &f64| n.is_finite());
    let whole = value.parse::<i64>().ok().map(Value::from);
    whole.or_else(|| fraction().map(Value::from))
}

/// One spell or a list, in which `Silence, 15' radius` and `Power word, stun` stay whole.
fn spells(value: &str) -> Value {
    let mut spells: Vec<String> = Vec::new();
    for spell in value.split([',', ';']).map(str::trim) {
        match spells.last_mut() {
            Some(last) if starts_with_digit(spell) || is_any(last, &["power word"]) => {
                *last = format!("{last}, {spell}");
            }
            _ if spell.is_empty() => {}
            _ => spells.push(spell.to_owned()),
        }
    }
    match &spells[..] {
        [only] => only.as_str().into(),
        _ => spells.into(),
    }
}

/// Faults a cell that a spreadsheet has made into a date or a broken formula.
fn is_spoiled(column: Column, header: &str, cell: &str, draft: &mut Draft) -> bool {
    let cause = match column {
        _ if cell.starts_with('#') && cell.ends_with(['?', '!']) => {
            "a formula has failed, or a spreadsheet has taken something like `+1 spear` for one"
        }
        Column::Labelled(label) if is_date(cell, label) => {
            "a spreadsheet has turned something like 1-8 or 3/2 into a date"
        }
        _ => return false,
    };
    draft.fault(
        format!("{header} is `{}`: {cause}", brief(cell)),
        "format the column as text and type it again, or start the cell with an apostrophe",
    );
    true
}

fn is_date(cell: &str, label: Label) -> bool {
    let cell = cell.to_lowercase();
    // A time of day may follow.
    let day = cell.split(['t', ' ']).next().filter(|_| cell.contains(':'));
    let parts = day.unwrap_or(&cell).split(['-', '/', '.', ' ', ',']);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let is_month = |p: &&str| p.len() >= 3 && MONTHS.split(' ').any(|m| m.starts_with(*p));
    let is_number = |p: &&str| p.bytes().all(|b| b.is_ascii_digit());
    let is_year = |p: &&str| p.len() == 4 && (p.starts_with("19") || p.starts_with("20"));
    if !parts.iter().all(is_number) {
        let is_part = |part: &&str| is_number(part) || is_month(part);
        return parts.iter().any(is_number) && parts.iter().all(is_part);
    }
    match parts[..] {
        // Days since 1900.
        [serial] => serial.len() == 5,
        [_, _] | [_, _, _] if parts.iter().any(is_year) => true,
        // `1/8/25` is no routine, but it could be three monsters' hit points.
        [_, _, year] if year.len() == 2 && label != Label::HitPoints => cell.matches('/').count() == 2 && year >= "20",
        _ => false,
    }
}
