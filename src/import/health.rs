//! Hit dice and hit points.

use toml::Value;

use super::draft::Draft;
use super::roll;
use super::text::{after_word, bonus, bracketed, is_any, number, number_after};
use crate::dice::Roll;

const HIT_POINTS: [&str; 5] = ["hit points", "hit point", "hit pts", "hps", "hp"];

/// Fractions of a hit die, each with its other spellings.
const PARTS: [&[&str]; 3] = [&["1/2", "0.5", "0,5", ".5", "<1", "< 1"], &["1/4", "0.25", "0,25"], &["1/8"]];

/// More than this in one list of hit points is a misreading, not a horde.
const LONGEST_LIST: i32 = 10_000;

/// Reads hit dice, and any hit points given with them, and returns the rest.
pub fn hit_dice<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let rest = points_for_dice(value, draft).or_else(|| dice(value, draft))?;
    let rest = after_word(rest, &["hit dice", "hit die", "hd"]).unwrap_or(rest);
    // `(3hp)`, `(hp 9, 7)`
    if let Some((inside, after)) = bracketed(rest) {
        let labelled = after_word(inside, &HIT_POINTS).map(|p| p.trim_start_matches([':', ' ']));
        let points = labelled.or(inside.to_lowercase().contains("hp").then_some(inside));
        if let Some(unused) = points.and_then(|points| hit_points(points, draft)) {
            draft.not_understood(unused);
            return Some(after);
        }
    }
    Some(rest)
}

/// `1-4 hp`, `1d6` or `3d8+1`, where hit dice were called for.
fn points_for_dice<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let flat = || number(value).map(|(n, rest)| (Roll::fixed(n), rest));
    // A trial reading, since `1-1` is no range and must leave no fault behind.
    let mut trial = Draft::at(draft.line);
    let (points, rest) = roll::read(value, &mut trial).or_else(flat)?;
    let printed = &value[..value.len() - rest.len()];
    let marked = after_word(rest, &HIT_POINTS);
    if marked.is_none() && !printed.contains(['d', 'D']) {
        return None;
    }
    draft.fill_from(trial);
    if marked.is_none() && points.sides == 8 {
        draft.set("hd", spelled(points.count as i32, points.plus));
        return Some(rest);
    }
    let hd = match points.most() {
        ..=6 => "1/2".to_owned(),
        7 => "1-1".to_owned(),
        _ if marked.is_none() => spelled(points.count as i32, points.plus),
        // A hit die averages 4 1/2 points.
        highest => ((points.least() + highest + 4) / 9).max(1).to_string(),
    };
    draft.note(format!("{printed} hit points attack as {hd} hit dice"));
    draft.set("hd", hd);
    draft.set("hp", points_value(points));
    Some(marked.unwrap_or(rest))
}

fn dice<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    for spellings in PARTS {
        if let Some(rest) = after_word(value, spellings) {
            if value.starts_with('<') {
                draft.read_as("HD <1", spellings[0]);
            }
            draft.set("hd", spellings[0]);
            return Some(rest);
        }
    }
    let (count, rest) = number(value)?;
    let spread = after_word(rest, &["+"]).filter(|extra| roll::starts(extra));
    let (plus, rest) = match spread.and_then(|extra| roll::read(extra, &mut Draft::default())) {
        Some((extra, rest)) => {
            let middle = (extra.least() + extra.most()) / 2;
            let printed = &value[..value.len() - rest.len()];
            draft.read_as(&format!("HD {printed}"), spelled(count, middle));
            (middle, rest)
        }
        None => bonus(rest).unwrap_or((0, rest)),
    };
    if plus < -1 || number_after(rest, &["to", "/"]).is_some() {
        draft.fault(
            format!("HD {} does not say how many hit dice", value.trim()),
            "choose one number; or, if these are hit points, write them like `HD 1-4 hp`",
        );
    }
    draft.set("hd", spelled(count, plus));
    Some(rest)
}

fn spelled(count: i32, plus: i32) -> String {
    match plus {
        0 => count.to_string(),
        _ => format!("{count}{plus:+}"),
    }
}

fn points_value(points: Roll) -> Value {
    match points.count {
        0 => points.plus.into(),
        _ => points.to_string().into(),
    }
}

/// Reads hit points as a number, a list or dice, and returns the rest.
pub fn hit_points<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (points, rest) = match roll::read(value, draft) {
        Some((dice, rest)) => (points_value(dice), rest),
        None => match list(value)? {
            (list, rest) if list.len() == 1 => (list[0].into(), rest),
            (list, rest) => (list.into(), rest),
        },
    };
    draft.set("hp", points);
    let rest = after_word(rest, &HIT_POINTS).unwrap_or(rest);
    Some(after_word(rest, &["each", "(each)", "ea", "apiece"]).unwrap_or(rest))
}

fn list(value: &str) -> Option<(Vec<i32>, &str)> {
    let mut list = Vec::new();
    let (mut points, mut rest) = number(value)?;
    loop {
        // `4 (x3)` is three of 4, but `4x3` could be either way about.
        let run =
            bracketed(rest).and_then(|(inside, after)| number_after(inside, &["x"]).map(|(times, _)| (times, after)));
        let (times, after) = run.unwrap_or((1, rest));
        if !(1..=LONGEST_LIST - list.len() as i32).contains(&times) || number_after(after, &["x"]).is_some() {
            return None;
        }
        list.extend((0..times).map(|_| points));
        let next = after_word(after, &[", and", ",", ";", "and", "&", "/"]).unwrap_or(after);
        match number(next).filter(|(_, following)| ends_item(following)) {
            Some(item) => (points, rest) = item,
            None => return Some((list, after)),
        }
    }
}

/// Whether a number belongs to the list, unlike those of `hp 7, 2 daggers` or `hp 7, 3rd level`.
fn ends_item(following: &str) -> bool {
    let following = following.trim_start_matches(' ');
    let word = following.split(|c: char| !c.is_alphabetic()).next();
    is_any(word.unwrap_or(""), &["", "and", "each", "hp", "x"]) && !following.starts_with('-')
}

/// Makes the count agree with a list of hit points.
pub fn match_count(draft: &mut Draft) {
    let Some(listed) = draft.get("hp").and_then(Value::as_array).map(Vec::len) else {
        return;
    };
    let listed = listed as i64;
    match draft.get("count").and_then(Value::as_integer) {
        Some(count) if count == listed => {}
        Some(count) => draft.fault(
            format!("the count is {count}, but hit points are listed for {listed}"),
            "list one figure for each, or give one for all",
        ),
        None => {
            draft.note(format!("the list of hit points makes a group of {listed}"));
            draft.set("count", listed);
        }
    }
}
