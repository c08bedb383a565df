//! One cell of a roster, and what spreadsheets do to it.

use toml::Value;

use super::draft::Draft;
use super::spells;
use crate::import::find::{Entry, Record, UNSAVED};
use crate::import::forms::{FORMS, written_out};
use crate::import::label::{self, Label};
use crate::import::text::{after_word, brief, is_any, number, plain, squeeze};
use crate::import::words::{WORDS, is_nil};
use crate::input::Kind;
use crate::message::{List, Remedy};

/// The cell without the `'` or `="..."` by which a spreadsheet keeps it as text.
pub fn as_typed(entry: &Entry) -> String {
    let cell = entry.value.as_str();
    let formula = cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| !rest.contains('\''));
    squeeze(formula.or(marked).unwrap_or(cell))
}

/// The value in plain characters. One that a spreadsheet has made into a date or a broken formula is a fault.
pub fn value(entry: &Entry, draft: &mut Draft) -> Option<String> {
    if entry.value == UNSAVED {
        let mend = "open the workbook in a spreadsheet and save it again, or type the figure";
        draft.fault(format!("{} is a formula with no saved value", entry.spelling), mend);
        return None;
    }
    let is_list =
        entry.label.is_some_and(Label::is_list) && entry.value.lines().all(|line| !line.trim_end().ends_with(','));
    let lines_are_items = is_list && entry.value.lines().all(spells::names_one);
    let value = if lines_are_items { plain(&entry.value.replace('\n', "; ")) } else { plain(&as_typed(entry)) };
    let value = value.parse::<f64>().ok().filter(|_| value.contains("E+")).map_or(value, |number| number.to_string());
    let value = written_out(&value, &FORMS.figures);
    let is_figure = |label: &Label| {
        label.is_mark()
            || matches!(label, Label::Attacks | Label::Damage | Label::Level | Label::Count | Label::Score(_))
    };
    let cause = if value.starts_with('#') && value.ends_with(['?', '!']) {
        "a formula has failed, or a spreadsheet has taken something like `+1 spear` for one"
    } else if entry.label.filter(is_figure).is_some_and(|label| is_date(&value, label)) {
        "a spreadsheet has turned something like 1-8 or 3/2 into a date"
    } else {
        let quoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
        // A cell that spanned a book's columns has a rule on each side.
        let ruled = || value.strip_prefix("- ")?.strip_suffix(" -");
        let value = quoted.or_else(ruled).unwrap_or(&value);
        let value = value.strip_suffix(".0").or(value.strip_suffix(".00")).unwrap_or(value);
        return Some(percentage(entry, value, draft).unwrap_or(value.to_owned()));
    };
    let mend = "format the column as text and type it again, or start the cell with an apostrophe";
    draft.fault(format!("{} is `{}`: {cause}", entry.spelling, brief(&value)), mend);
    None
}

/// A spreadsheet keeps 50% as 0.5, and 100% as 1. None of these figures is ever so small in earnest.
fn percentage(entry: &Entry, value: &str, draft: &mut Draft) -> Option<String> {
    let is_in_percent = match entry.label.filter(|_| draft.is_row)? {
        Label::MagicResistance | Label::Morale => true,
        Label::Field("surprises_on" | "surprised_on") => value != "1",
        Label::Field(field) => ["loyalty", "cover", "concealment", "reaction_modifier", "retreats_at"].contains(&field),
        _ => false,
    };
    let share = value.replace(',', ".").parse().ok().filter(|share: &f64| *share != 0.0 && share.abs() < 2.0);
    let percent = format!("{:.0}%", 100.0 * share.filter(|_| is_in_percent)?);
    draft.read_as(&entry.whole(), &percent);
    Some(percent)
}

/// Reads a value that is for a combatant's field as it stands.
pub fn field(name: &'static str, entry: &Entry, value: &str, draft: &mut Draft) {
    let is_yes_or_no = name == "specialised" && !is_any(value, &["double", "melee", "missile"]);
    match label::field(name).map(|field| if is_yes_or_no { Kind::Switch } else { field.kind }) {
        Some(Kind::Switch) if is_any(value, &WORDS.yes) => draft.set(name, true),
        Some(Kind::Switch) if is_any(value, &WORDS.no) => draft.set(name, false),
        // A column headed `Animal` or `Metal` may be about a mount or a coin.
        Some(Kind::Switch) if ["animal", "metal", "understands"].contains(&name) => draft.not_read(&entry.whole()),
        Some(Kind::Switch) => draft.unreadable(&format!("a value for {}", entry.spelling), value, "yes or no"),
        _ if is_nil(value) => {}
        Some(Kind::Whole(..) | Kind::Decimal(..) | Kind::Several(Kind::Whole(..))) => match figure(value) {
            Some(figure) => draft.set(name, figure),
            None => draft.unreadable(&format!("a number for {}", entry.spelling), value, "3"),
        },
        _ if name == "ammunition" => match number(value) {
            Some((count, _)) => draft.set(name, count),
            None if is_any(value, &["endless", "unlimited"]) => draft.set(name, "endless"),
            None => draft.not_read(&entry.whole()),
        },
        _ if name == "cast" => spells::read(value, name, draft),
        Some(Kind::Several(_)) if value.contains([',', ';']) => {
            value.split([',', ';']).for_each(|item| draft.push(name, item.trim()))
        }
        _ if ["side", "target"].contains(&name) => draft.set(name, as_typed(entry)),
        _ => draft.set(name, value),
    }
    if is_any(&entry.spelling, &["speed"]) {
        draft.note("Speed is taken as the weapon's speed factor: for a movement rate, call the column Move".to_owned());
    }
}

fn figure(value: &str) -> Option<Value> {
    let value = value.trim_end_matches(['%', '\'', ' ']).replace(',', ".");
    let fraction = || value.parse().ok().filter(|n: &f64| n.is_finite());
    value.parse::<i32>().ok().map(Value::from).or_else(|| fraction().map(Value::from))
}

/// Faults a class or a weapon that is not one, which a stat block could pass over with a note.
pub fn check_row(record: &Record, draft: &mut Draft) {
    let has_any = |draft: &Draft, fields: &[&str]| fields.iter().any(|field| draft.has(field));
    let mut given = record.entries.iter().filter(|entry| !is_nil(&entry.value));
    if let Some(class) = given.clone().find(|entry| entry.label == Some(Label::Class))
        && !has_any(draft, &["class", "hd", "monster"])
    {
        draft.unreadable("a class", &class.value, "fighter, MU, F/T or `cleric 5`");
    }
    if let Some(weapon) =
        given.find(|entry| entry.label == Some(Label::Gear) && after_word(&entry.spelling, &["weapon"]).is_some())
        && !has_any(draft, &["weapon", "missile", "damage", "monster"])
    {
        let mend = Remedy::See(List::Weapons).then(", or add a column for damage");
        draft.fault(format!("`{}` is not a known weapon", brief(&weapon.value)), mend);
    }
}

fn is_date(cell: &str, label: Label) -> bool {
    FORMS.date.parts(cell).is_some_and(|[_, days, short]| {
        (days.is_empty() || label != Label::Count) && (short.is_empty() || label != Label::Hp)
    })
}
