//! What makes a stat block or a roster. Labels are not enough, since a rulebook, an index and a program all use them.

use super::passages::Passage;
use super::{Entry, Record};
use crate::import::label::Label;
use crate::import::read::{gives_class, has_dice, is_gear, is_spell, mentions_class, mentions_gear, starts_with_dice};
use crate::import::text::{depths, signed, small_words};
use crate::import::words::WORDS;

/// More numbers than this in one value are a row of a matrix, and not a figure for each column.
const MOST_COLUMNS: usize = 8;

/// How many of the figures that tell of a combatant are among the labels. Gear tells only beside a class.
fn weight(labels: &[Label]) -> usize {
    use Label::{Ac, AscendingAc, Attacks, Class, Damage, FullHp, Gear, Hd, Hp};
    let has = |wanted: &[Label]| usize::from(labels.iter().any(|label| wanted.contains(label)));
    let body = has(&[Ac, AscendingAc]) + has(&[Hd]) + has(&[Hp, FullHp]);
    body + has(&[Class]) * (1 + has(&[Gear])) + body.min(has(&[Attacks, Damage]))
}

/// Whether these labels are enough for a stat block.
pub fn is_enough(labels: impl Iterator<Item = Label>) -> bool {
    let labels: Vec<Label> = labels.collect();
    weight(&labels) > 1 || labels.iter().any(|label| matches!(label, Label::Statblock | Label::Field("monster")))
}

/// Whether the passages state enough figures. A sentence may tell of two in passing, so one that leads up to them needs more.
pub fn is_block(passages: &[Passage]) -> bool {
    let mut labels: Vec<Label> = passages.iter().flat_map(stated).collect();
    let first = &passages[0];
    if states_class(first, !labels.is_empty()) {
        labels.push(Label::Class);
        labels.extend(mentions_gear(&first.text).then_some(Label::Gear));
    }
    let is_sure = labels.contains(&Label::Class) || labels.contains(&Label::Ac) && labels.contains(&Label::Hd);
    let has_a_number = passages.iter().any(|passage| passage.text.contains(char::is_numeric));
    has_a_number && weight(&labels) > if small_words(&first.head) > 2 && !is_sure { 2 } else { 1 }
}

/// The labels whose values are of their kind, and are no part of a sentence or a program.
fn stated(passage: &Passage) -> impl Iterator<Item = Label> {
    let befores = [&passage.head].into_iter().chain(passage.entries.iter().map(|entry| &entry.value));
    let is_led_into = |before: &str| before.split_whitespace().next_back().is_some_and(is_sentence);
    let entries = passage.entries.iter().zip(befores).filter(move |(_, before)| !is_led_into(before));
    entries.filter(|(entry, _)| !is_code(passage) && is_of_its_kind(entry)).filter_map(|(entry, _)| entry.label)
}

fn is_of_its_kind(entry: &Entry) -> bool {
    let (value, depths) = (&entry.value, depths(&entry.value));
    let outside: String = value.char_indices().filter(|&(at, _)| depths[at] == 0).map(|(_, c)| c).collect();
    let (own, next) = outside.split_once([',', ';']).unwrap_or((&outside, ""));
    let is_figure = || {
        let has_one = own.split_whitespace().take(2).any(|word| word.contains(char::is_numeric));
        has_one && small_words(own) <= 3 && numbers(own) <= MOST_COLUMNS
    };
    // An index lists pages.
    let is_list = signed(own).is_some_and(|(_, rest)| rest.is_empty()) && next.split(',').take(1).any(is_number);
    let fits = match entry.label {
        Some(Label::Class) => mentions_class(value) || gives_class(value) || value.split('/').all(|own| own.len() < 4),
        Some(Label::Gear) => mentions_gear(value),
        Some(Label::Hp | Label::FullHp) => is_figure(),
        Some(Label::Attacks | Label::Damage) => !is_list && (is_figure() || has_dice(value) || mentions_gear(value)),
        _ => !is_list && is_figure(),
    };
    fits && !is_sentence(own)
}

/// Whether a class is given without a label. Beside figures it needs no level.
fn states_class(passage: &Passage, has_figures: bool) -> bool {
    let head = passage.head.trim_end().rsplit(". ").next().unwrap_or_default();
    let clauses: Vec<&str> = passage.text.split([',', ';', '(', ')']).chain([""]).collect();
    let gives_it = |pair: &[&str]| {
        gives_class(pair[0]) && !is_sentence(pair[0]) && !is_number(pair[1]) && numbers(pair[0]) <= MOST_COLUMNS / 2
    };
    // A table of chances starts each row with a range.
    let is_plain = !is_code(passage) && !starts_with_dice(&passage.text) && small_words(&passage.head) <= 12;
    is_plain && (clauses.windows(2).any(gives_it) || has_figures && mentions_class(head) && !is_sentence(head))
}

fn is_sentence(text: &str) -> bool {
    text.split_whitespace().any(|word| WORDS.of_sentences.iter().any(|own| own == word))
}

fn is_code(passage: &Passage) -> bool {
    WORDS.of_programs.iter().any(|sign| passage.text.contains(sign)) || passage.head.contains('=')
}

fn is_number(text: &str) -> bool {
    signed(text).is_some_and(|(_, rest)| rest.trim().is_empty())
}

fn numbers(text: &str) -> usize {
    text.split_whitespace().filter(|word| is_number(word)).count()
}

/// Whether these are a roster's columns, of `width` in all. With one figure or with no names, little else may be there.
pub fn is_roster(labels: &[Label], width: usize) -> bool {
    let has = |wanted: &[Label]| labels.iter().any(|label| wanted.contains(label));
    let is_named = has(&[Label::Name, Label::Field("side"), Label::Class, Label::Statblock, Label::Field("monster")]);
    let is_mostly_known = labels.len() * 4 > width * 3;
    let fights = weight(labels) > 0
        || has(&[Label::Gear, Label::Thac0])
        || has(&[Label::Damage]) && has(&[Label::Attacks, Label::Field("side")]);
    let is_one = match (is_enough(labels.iter().copied()), is_named) {
        (true, true) => true,
        // A table of levels has a row for each step of one career.
        (true, false) => !has(&[Label::Level]) && (is_mostly_known || has(&[Label::Ac]) && has(&[Label::Hd])),
        (false, _) => has(&[Label::Name, Label::Field("side")]) && fights && is_mostly_known,
    };
    labels.len() > 1 && is_one
}

/// Whether the records are a list of weapons, armour or spells: most bear such a name, and none has hit points.
pub fn is_catalogue(records: &[Record]) -> bool {
    let lives =
        |record: &Record| [Label::Hd, Label::Hp, Label::Field("monster")].iter().any(|own| record.get(*own).is_some());
    let is_a_thing =
        |record: &&Record| record.get(Label::Name).is_some_and(|name| is_gear(&name.value) || is_spell(&name.value));
    let sample = &records[..records.len().min(20)];
    !records.iter().any(lives) && sample.iter().filter(is_a_thing).count() * 2 > sample.len()
}
