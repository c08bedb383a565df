//! Class and level in running text: `F3`, `Cleric 5`, `5th-level magic-user`.

use super::draft::Draft;
use super::text::{after_word, number, starts_with_digit, word_starts};
use crate::tables::Class;

/// Initials, which name a class only in capitals and before a level.
const INITIALS: [(&str, &str); 9] = [
    ("A", "assassin"),
    ("C", "cleric"),
    ("D", "druid"),
    ("F", "fighter"),
    ("I", "illusionist"),
    ("M", "magic-user"),
    ("P", "paladin"),
    ("R", "ranger"),
    ("T", "thief"),
];

const LEVEL: [&str; 5] = ["level", "lvl.", "lvl", "lv", "l"];

/// Takes the first class and level out of the text, and returns what is left.
pub fn take(text: &str, draft: &mut Draft) -> String {
    if draft.has("class") {
        return text.to_owned();
    }
    // Beside hit dice, `C3` is more likely a room of the dungeon.
    let initials = !draft.has("hd");
    for at in word_starts(text) {
        let (before, here) = text.split_at(at);
        let before = before.trim_end();
        // Looking a word up is slow, and `saves as fighter 4` is not the combatant's own class.
        if !here.bytes().take(40).any(|byte| byte.is_ascii_digit()) || before.ends_with(" as") {
            continue;
        }
        let Some((class, level, rest)) = class_first(here, initials).or_else(|| level_first(here)) else {
            continue;
        };
        let others = rest.starts_with('/').then(|| other_classes(rest));
        let rest = others.unwrap_or(rest);
        let printed = &here[..here.len() - rest.len()];
        if printed.contains('/') {
            let reading =
                format!("{class} {level} alone: for the second class, write `class` and `level` with slashes");
            draft.read_as(printed, reading);
        }
        draft.set("class", class);
        draft.set("level", level);
        return format!("{}, {rest}", &text[..at]);
    }
    text.to_owned()
}

/// The class that the whole of the text names; of several, the first.
pub fn named(text: &str, draft: &mut Draft) -> Option<String> {
    let (class, rest) = class_name(text.trim())?;
    let is_whole = rest.is_empty() || other_classes(rest).is_empty();
    if is_whole && !rest.is_empty() {
        let reading = format!("{class} alone: for the second class, write `class` and `level` with slashes");
        draft.read_as(text, reading);
    }
    is_whole.then_some(class)
}

/// Gives a combatant that has no class the one that `find` sees in its name.
pub fn from_name(draft: &mut Draft, find: impl Fn(&str) -> Option<String>) {
    let name = draft.get("name").and_then(|name| name.as_str());
    if let Some(class) = name.filter(|_| !draft.has("class")).and_then(find) {
        draft.note(format!("the name gives the class, {class}"));
        draft.set("class", class);
    }
}

/// A class named anywhere in the text.
pub fn mentioned(text: &str) -> Option<String> {
    word_starts(text).find_map(|at| {
        let (class, rest) = class_name(&text[at..])?;
        // Short forms could be initials or parts of a name.
        (text.len() - at - rest.len() > 3).then_some(class)
    })
}

/// `Fighter 3`, `F3`, `F/MU 4/5`, `Cleric (level 2)`
fn class_first(text: &str, initials: bool) -> Option<(String, i32, &str)> {
    let initial = INITIALS.iter().find_map(|(letter, class)| {
        let rest = text.strip_prefix(letter).filter(|_| initials)?;
        let ends_item = |(_, after): (i32, &str)| after.is_empty() || after.starts_with([',', ')']);
        (starts_with_digit(rest) || rest.starts_with('/') || number(rest).is_some_and(ends_item))
            .then(|| ((*class).to_owned(), rest))
    });
    let (class, mut rest) = initial.or_else(|| class_name(text))?;
    if rest.starts_with('/') {
        rest = rest.trim_start_matches(|c: char| c.is_alphabetic() || "/-".contains(c));
    }
    if let Some((level, rest)) = spelled_level(after_word(rest, &[",", "("]).unwrap_or(rest)) {
        return Some((class, level, rest));
    }
    let rest = after_word(rest, &[":", "-", "."]).unwrap_or(rest);
    let (level, rest) = number(rest)?;
    (!rest.starts_with(char::is_alphabetic)).then_some((class, level, rest))
}

/// `3rd-level fighter`, `Level 3 human fighter`, `L3 fighter`
fn level_first(text: &str) -> Option<(String, i32, &str)> {
    let (level, rest) = spelled_level(text)?;
    // A race or a sex may come between.
    let (class, rest) = word_starts(rest).take(4).find_map(|at| class_name(&rest[at..]))?;
    Some((class, level, rest))
}

/// `3rd level`, `Level 3`, `L3`
pub fn spelled_level(text: &str) -> Option<(i32, &str)> {
    if let Some(rest) = after_word(text, &LEVEL) {
        return number(rest);
    }
    let (level, rest) = number(text)?;
    let rest = after_word(rest, &["st", "nd", "rd", "th", "-"])?;
    Some((level, after_word(rest.trim_start_matches('-'), &LEVEL)?))
}

/// The class with which the text starts, and the rest.
fn class_name(text: &str) -> Option<(String, &str)> {
    let in_word = char::is_alphabetic;
    let after_one = text.trim_start_matches(in_word);
    let after_two = after_one
        .strip_prefix([' ', '-'])
        .filter(|second| second.starts_with(in_word))
        .map(|second| second.trim_start_matches(in_word));
    after_two.into_iter().chain([after_one]).find_map(|rest| {
        let name = &text[..text.len() - rest.len()];
        // Plurals are forgiven, which would make assassins of "as".
        let is_initial = name.trim_end_matches(['s', 'S']).len() <= 1;
        let class = Class::find(name).filter(|_| !is_initial)?;
        Some((class.name.clone(), rest))
    })
}

/// What follows the `/MU4/T5` or `/thief 4` of a multi-classed character.
fn other_classes(text: &str) -> &str {
    let mut rest = text;
    while let Some(next) = rest.strip_prefix('/') {
        let next = next.trim_start_matches(|c: char| c.is_alphabetic() || c == '-');
        rest = number(next).map_or(next, |(_, rest)| rest);
    }
    rest
}
