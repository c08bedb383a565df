//! A stat block with a column for each kind of creature. Text copied from a page has only spaces between them.

use super::{Entry, Record, kinds};
use crate::import::ImportError;
use crate::import::label::Label;
use crate::import::read::has_dice;
use crate::import::text::{brief, depths, is_any, is_capitals, number, starts_with_digit};
use crate::import::words::{WORDS, is_nil, is_unfinished};

/// The ways in which a row might be cut, from the surest.
fn cuts(entry: &Entry) -> Vec<Vec<&str>> {
    let value = entry.value.as_str();
    if value.contains('\t') {
        return vec![value.split('\t').collect()];
    }
    let is_attack = matches!(entry.label, Some(Label::Attacks | Label::Damage));
    let is_figure = |text: &str| starts_with_digit(text.trim_start_matches('-'));
    let could_start = |cell: &str, rest: &str| {
        let is_whole = !is_attack
            || cell.contains(')')
            || has_dice(cell)
            || is_nil(cell)
            || number(cell).is_some_and(|(_, rest)| rest.trim().is_empty()) && is_figure(rest);
        let ends_in_a_count = is_attack
            && !is_figure(rest)
            && cell.split_whitespace().skip(1).last().is_some_and(|word| word.parse::<u8>().is_ok());
        is_whole
            && !ends_in_a_count
            && !is_unfinished(cell)
            && !cell.trim_end().ends_with(':')
            && (is_figure(rest) || rest.starts_with(char::is_uppercase))
    };
    // Several claws are seldom all that a creature has.
    let follows_several =
        |cell: &str| is_attack && number(cell).is_some_and(|(times, _)| times > 1) && cell.matches('(').count() == 1;
    vec![
        cut(value, |cell, rest| could_start(cell, rest) && is_figure(rest) == is_figure(value)),
        cut(value, could_start),
        cut(value, |cell, rest| could_start(cell, rest) && cell.ends_with('\n')),
        cut(value, |cell, rest| could_start(cell, rest) && !follows_several(cell)),
    ]
}

/// The text cut at each space outside brackets where `starts` says so, given the cell so far and the rest.
fn cut(text: &str, starts: impl Fn(&str, &str) -> bool) -> Vec<&str> {
    let depths = depths(text);
    let (mut cells, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices([' ', '\n']).filter(|&(at, _)| depths[at] == 0) {
        if starts(&text[start..=at], &text[at + 1..]) {
            cells.push(&text[start..at]);
            start = at + 1;
        }
    }
    cells.push(&text[start..]);
    cells
}

/// How many columns the block has: the most on which its armour class or hit dice and another row agree.
fn count(record: &Record) -> usize {
    let counts = |label| record.get(label).map_or(Vec::new(), |entry| cuts(entry).iter().map(Vec::len).collect());
    let [ac, hd, size, attacks, damage, hp] =
        [Label::Ac, Label::Hd, Label::Size, Label::Attacks, Label::Damage, Label::Hp].map(counts);
    let votes =
        |count: &usize| [&ac, &hd, &size, &attacks, &damage, &hp].iter().filter(|row| row.contains(count)).count();
    let has_cells = |label| record.get(label).is_some_and(|entry| entry.value.contains('\t'));
    let needed = if has_cells(Label::Ac) || has_cells(Label::Hd) { 1 } else { 2 };
    ac.iter().chain(&hd).copied().filter(|count| *count > 1 && votes(count) >= needed).max_by_key(votes).unwrap_or(1)
}

/// A record for each column.
pub fn split(record: Record, titles: &[String]) -> Vec<Record> {
    let count = count(&record);
    if count == 1 {
        return vec![record];
    }
    let mut blank = Record { entries: Vec::new(), ..record.clone() };
    if record.entries.iter().all(|entry| !entry.value.contains('\t')) {
        blank.notes.push(format!(
            "its table, headed `{}`, has only spaces between its {count} columns: compare it with the page",
            brief(&record.title)
        ));
    }
    let mut records = vec![blank; count];
    let (family, cells) = (titles.first().map(|title| without_aside(title)), cells_of_title(&record, titles, count));
    for (nth, own) in records.iter_mut().enumerate().filter(|_| !record.has(Label::Name)) {
        own.title = match (&cells, family) {
            (None, _) => format!("{} - column {}", family.unwrap_or(without_aside(&record.title)), nth + 1),
            (Some(cells), Some(family)) if !is_of_family(&cells[nth], family) => format!("{family} - {}", cells[nth]),
            (Some(cells), _) => cells[nth].clone(),
        };
    }
    let header = [titles.get(1..).unwrap_or_default(), std::slice::from_ref(&record.title)].concat().join(" ");
    kinds::share_prose(&mut records, cells.as_deref(), &header, titles.first().map_or("", String::as_str));
    for entry in &record.entries {
        let cuts = cuts(entry);
        let is_shared =
            cuts.iter().all(|cells| cells.len() == 1) || entry.label.is_none_or(|label| label == Label::NoBearing);
        let cells = cuts.iter().find(|cells| cells.len() == count).cloned().or_else(|| {
            // A table's last cells may be empty.
            let short = cuts.first().filter(|cells| entry.value.contains('\t') && cells.len() < count);
            short.cloned().or(is_shared.then(|| vec![entry.value.as_str(); count]))
        });
        let trouble = format!("`{}` cannot be shared out among {count} columns", entry.whole());
        match (cells, entry.label) {
            (Some(cells), _) => {
                for (own, cell) in records.iter_mut().zip(cells) {
                    own.entries.push(Entry { value: cell.to_owned(), ..entry.clone() });
                }
            }
            (None, Some(Label::Ac | Label::Hd | Label::Hp | Label::Attacks | Label::Damage)) => {
                let fault = ImportError::new(Some(entry.line), trouble, "put a | between one column and the next");
                records.iter_mut().for_each(|own| own.faults.push(fault.clone()));
            }
            (None, _) => records.iter_mut().for_each(|own| own.notes.push(format!("{trouble}, and is not read"))),
        }
    }
    records
}

/// Each column's cell of the title, or an even share of the title's words. The first of the `titles` above names the
/// family, and any more are the title's own wrapped lines.
fn cells_of_title(record: &Record, titles: &[String], count: usize) -> Option<Vec<String>> {
    let title = record.get(Label::Name).map_or(&record.title, |name| &name.value);
    let cells: Vec<&str> = title.split('\t').collect();
    let words: Vec<&str> = title.split_whitespace().collect();
    let is_a_name = |word: &&str| !is_any(word, &WORDS.links) && !word.contains(['(', ',']);
    let is_even =
        words.len().is_multiple_of(count) && words.iter().all(is_a_name) && is_capitals(title) && titles.len() < 2;
    match cells.len().checked_sub(count) {
        Some(corner) => Some(cells[corner..].iter().map(|&cell| cell.to_owned()).collect()),
        None => is_even.then(|| words.chunks(words.len() / count).map(|words| words.join(" ")).collect()),
    }
}

fn without_aside(title: &str) -> &str {
    title.split('(').next().unwrap_or(title).trim()
}

/// Whether a column's name already holds its family's.
fn is_of_family(name: &str, family: &str) -> bool {
    name.to_lowercase().contains(&family.split(',').next().unwrap_or_default().to_lowercase())
}
