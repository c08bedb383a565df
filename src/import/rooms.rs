//! A keyed dungeon, cut at its keys so that each room is read by itself.

use super::find::{self, Found, Record};
use super::forms::FORMS;
use super::label::Label;
use super::text::{bare, is_any, is_capitals, is_name, is_title, plain, small_words, starts_with_digit, word_starts};
use super::words::{WORDS, is_unfinished};
use super::{mention, sides};
use crate::names;

/// With more kinds of creature than this to a room, on average, it is a bestiary that has some numbered lines.
const MOST_KINDS: usize = 12;

/// A line that may start a room.
#[derive(Default)]
struct Key {
    /// Its line, from 0.
    at: usize,
    /// As it is printed, with any word before it: `12a`, `Room 3`.
    mark: String,
    number: Option<u32>,
    title: String,
    /// The rest of its line.
    rest: String,
    /// Its depth, if it is a heading.
    depth: Option<usize>,
    /// It is a heading, in bold or in capitals.
    stands_out: bool,
    /// Figures come straight after its title, which is therefore a creature's name.
    names_a_block: bool,
}

impl Key {
    fn read(lines: &[&str], at: usize) -> Option<Self> {
        let line = lines[at].trim();
        let depth = Some(line.len() - line.trim_start_matches('#').len()).filter(|&depth| depth > 0);
        let text = plain(&line.trim_matches('#').replacen("**", "", 1).replacen("** ", ": ", 1).replace("**", ""));
        let (mark, number, text) = numbered(&text).map_or(("", None, &*text), |(mark, n, rest)| (mark, Some(n), rest));
        let next = plain(lines[at + 1..].iter().take(3).find(|line| !line.trim().is_empty()).unwrap_or(&""));
        let end = title_end(text);
        let (title, rest) = (bare(&text[..end]), text[end..].trim_start_matches([':', '.', '-', ' ']));
        let after = if rest.is_empty() { &next } else { rest.split_once("): ").map_or(rest, |(_, rest)| rest) };
        let names_a_block = small_words(title) < 3 && !is_a_place(title) && starts_with_figure(after);
        let runs_on = rest.starts_with('(') && !is_a_place(title) && !is_capitals(title)
            || rest.is_empty() && !is_a_place(title) && next.starts_with(|c: char| c.is_lowercase() || c == '(');
        let is_titled = is_title(title) && (depth.is_some() || !runs_on);
        let key = Self {
            at,
            mark: mark.to_owned(),
            number,
            title: if is_titled { title } else { "" }.to_owned(),
            rest: if is_titled && !names_a_block { rest } else { text }.to_owned(),
            depth,
            stands_out: depth.is_some() || line.starts_with("**") || is_capitals(title),
            names_a_block,
        };
        let above = at.checked_sub(1).map_or("", |above| lines[above].trim());
        let is_key = match number {
            Some(_) => key.stands_out || key.is_a_place() || !is_wrapped(above),
            None if key.is_the_party() => rest.is_empty(),
            None if is_any(title, &WORDS.foes) || starts_with_figure(text) => false,
            None => depth.is_some() && is_titled || key.is_a_place() && above.is_empty() && is_name(bare(text)),
        };
        is_key.then_some(key)
    }

    fn is_a_place(&self) -> bool {
        self.mark.contains(' ') || is_a_place(&self.title)
    }

    fn is_the_party(&self) -> bool {
        self.number.is_none() && is_any(&self.title, &WORDS.party)
    }

    fn name(&self) -> String {
        match (self.mark.as_str(), self.title.as_str()) {
            (mark, "") if !mark.contains(' ') => format!("Room {mark}"),
            (only, "") | ("", only) => only.to_owned(),
            (mark, title) => format!("{mark}. {title}"),
        }
    }
}

/// The mark, the number and the rest of `12a. Crypt`, `B3) Crypt` or `Room 4 - Crypt`.
fn numbered(text: &str) -> Option<(&str, u32, &str)> {
    let [_, mark, word, number, gap, title] = FORMS.key.parts(text)?;
    let is_set_off = (!word.is_empty() || !gap.trim().is_empty()) && (gap.ends_with(' ') || title.is_empty());
    let is_a_range = gap.contains('-') && starts_with_digit(title);
    (is_set_off && !is_a_range && !title.starts_with(char::is_lowercase)).then_some((mark, number.parse().ok()?, title))
}

/// A title ends at a stop or a figure, and that of a place in capitals where they do.
fn title_end(text: &str) -> usize {
    let is_figure =
        |rest: &str| Label::starting(rest).is_some_and(|(own, rest)| own.is_mark() && starts_with_digit(rest.trim()));
    let follows_place = |at: usize| {
        is_capitals(&text[..at]) && is_a_place(&text[..at]) && text[at..].chars().take(3).any(char::is_lowercase)
    };
    let early = word_starts(text).take(12).find(|&at| at > 0 && is_figure(&text[at..]) || follows_place(at));
    [":", ". ", " - ", "("].iter().filter_map(|mark| text.find(mark)).chain(early).min().unwrap_or(text.len())
}

fn starts_with_figure(text: &str) -> bool {
    Label::starting(text.trim_start_matches(['(', '[', '|', '-', ' ']))
        .is_some_and(|(label, rest)| label.is_mark() || rest.starts_with(':') && !label.is_free_text())
}

/// `Guard room` and `Hall of bones`, but not `Cave bear`.
fn is_a_place(title: &str) -> bool {
    let words = names::words(title);
    let last = words.iter().take_while(|word| *word != "of").last();
    last.is_some_and(|word| is_any(word, &WORDS.places) || is_any(&names::singular(word), &WORDS.places))
}

/// Whether a number at the start of the next line belongs to this one.
fn is_wrapped(line: &str) -> bool {
    let last = line.rsplit(' ').next().unwrap_or(line);
    is_unfinished(line)
        || line.matches('(').count() > line.matches(')').count()
        || Label::starting(last).is_some_and(|(label, rest)| label.is_mark() && rest.is_empty())
}

/// The keys, without the subheadings and numbered lists that are inside rooms.
fn keys(lines: &[&str]) -> Vec<Key> {
    let all: Vec<Key> = (0..lines.len()).filter_map(|at| Key::read(lines, at)).collect();
    let is_sure = |key: &Key| key.number.is_some() || key.is_a_place();
    let count = |depth: usize, only_sure: bool| {
        all.iter().filter(|key| key.depth == Some(depth) && (!only_sure || is_sure(key))).count()
    };
    let deepest = (2..=6).filter(|&depth| count(depth, true) > 0).max_by_key(|&depth| count(depth, true));
    let deepest = deepest.or_else(|| (1..=6).find(|&depth| count(depth, false) > 1));
    let (mut keys, mut next_item) = (Vec::<Key>::new(), 1);
    for key in all {
        let is_inside = keys.last().is_some_and(|last| match key.number {
            _ if key.is_the_party() => false,
            Some(number) => {
                let is_plain = !key.stands_out && !key.is_a_place();
                let is_unlike = key.names_a_block || last.stands_out && last.number.is_some();
                is_plain && is_unlike && [1, next_item].contains(&number)
            }
            None if last.depth.is_none() => key.names_a_block,
            None if last.is_the_party() => key.depth > last.depth && !key.is_a_place(),
            None => key.depth > deepest && key.depth > last.depth,
        });
        if is_inside {
            next_item = key.number.map_or(next_item, |number| number + 1);
        } else {
            next_item = 1;
            keys.push(key);
        }
    }
    keys
}

/// Whether these keys, with the stat blocks under each, are rooms, and not a list of monsters or their families.
fn is_a_dungeon(stocked: &[(&Key, &[Record])]) -> bool {
    let named = || stocked.iter().filter(|(key, records)| !key.names_a_block && mention::is_named(&records[0]));
    let telling = named().filter(|(key, records)| key.is_a_place() || records.iter().any(mention::is_counted));
    let telling: rustc_hash::FxHashSet<String> = telling.map(|(key, _)| key.name()).collect();
    let is_enough = match stocked {
        [(key, _)] => key.number.is_some() && key.is_a_place(),
        _ => named().count() * 2 >= stocked.len() && telling.len() * 3 >= stocked.len(),
    };
    let kinds: usize = stocked.iter().map(|(_, records)| records.len()).sum();
    is_enough && !telling.is_empty() && kinds <= MOST_KINDS * stocked.len().max(3)
}

/// A record, and any that its last remarks hold: `led by Vorn (C5; AC 1; hp 30)`. What follows one of those is its own.
fn with_leaders(mut record: Record) -> Vec<Record> {
    let entries = std::mem::take(&mut record.entries);
    let is_a_figure = |label: Label| label.is_mark() || matches!(label, Label::Attacks | Label::Damage);
    let last_figure = entries.iter().rposition(|entry| entry.label.is_some_and(is_a_figure));
    let (description, mut all, mut owner) = (std::mem::take(&mut record.description), vec![record], 0);
    for (nth, entry) in entries.into_iter().enumerate() {
        let could_hold_one = entry.label.is_none() && entry.value.contains('(') && !entry.value.starts_with('(');
        let own = if could_hold_one { find::records_from(entry.line, &entry.value, false).records } else { Vec::new() };
        if own.is_empty() {
            all[owner].entries.push(entry);
        } else {
            all.extend(own);
            owner = if Some(nth) > last_figure { all.len() - 1 } else { 0 };
        }
    }
    all[owner].description.extend(description);
    all
}

/// The records of a dungeon, each with its room. None if the text is no dungeon.
///
/// For those who ask for one list it `must_be_sure`, by a place with a number.
pub fn records(text: &str, must_be_sure: bool) -> Option<Found> {
    let lines: Vec<&str> = text.lines().collect();
    let keys = keys(&lines);
    if must_be_sure && !keys.iter().any(|key| key.number.is_some() && key.is_a_place()) {
        return None;
    }
    let ends = keys.iter().skip(1).map(|key| key.at).chain([lines.len()]);
    let read = |(key, end): (&Key, usize)| {
        find::records_from(key.at + 1, &format!("{}\n{}\n", key.rest, lines[key.at + 1..end].join("\n")), false)
    };
    let contents: Vec<Found> = keys.iter().zip(ends).map(read).collect();
    let rooms = keys.iter().zip(&contents).map(|(key, found)| (key, &found.records[..]));
    if !is_a_dungeon(&rooms.filter(|(key, records)| !key.is_the_party() && !records.is_empty()).collect::<Vec<_>>()) {
        return None;
    }
    let (mut all, mut empty) = (find::records(&lines[..keys[0].at].join("\n"), false), Vec::new());
    let names: Vec<String> = keys.iter().map(Key::name).collect();
    for ((key, mut found), name) in keys.iter().zip(contents).zip(names::told_apart(names.iter().map(String::as_str))) {
        found.records = found.records.into_iter().flat_map(with_leaders).collect();
        if found.records.is_empty() {
            found.notes.retain(|note| !note.starts_with(find::STRAYS));
            let is_the_files_title = key.at == 0 && key.number.is_none();
            empty.extend((!is_the_files_title).then(|| name.clone()));
        }
        for record in &mut found.records {
            if key.is_the_party() {
                record.group.take_if(|group| !group.ends_with(':') && !is_any(group, &WORDS.foes));
                record.group.get_or_insert_with(|| sides::PARTY.to_owned());
            } else {
                record.room = Some(name.clone());
                mention::settle(record);
            }
        }
        all.records.append(&mut found.records);
        all.notes.append(&mut found.notes);
        all.faults.append(&mut found.faults);
    }
    all.notes.extend((!empty.is_empty()).then(|| format!("passed over, with no stat block: {}", empty.join("; "))));
    Some(all)
}
