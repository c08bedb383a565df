//! What makes a stat block or a roster. Labels are not enough, since a rulebook, an index and a program all use them.

use super::passages::Passage;
use super::{Entry, Record};
use crate::import::label::Label;
use crate::import::read::{
    gives_class, has_dice, is_gear, is_spell, mentions_class, mentions_gear, names_a_device, starts_with_dice,
};
use crate::import::text::{depths, is_any, signed, small_words};
use crate::import::words::WORDS;

/// More numbers than this in one value are a row of a matrix, and not a figure for each column.
const MOST_COLUMNS: usize = 8;

/// More words than this between two figures part them.
const LONGEST_GAP: usize = 20;

/// In bytes. A few paragraphs may go with even the shortest stat block.
const PARAGRAPH: usize = 300;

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

/// How far some passages can be trusted to be a stat block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Two figures, which any long text about the game puts side by side somewhere.
    Weak,
    Strong,
}

/// Weighs the figures that the passages state close together.
pub fn of(passages: &[Passage]) -> Evidence {
    let first = &passages[0];
    let is_stacked = passages.iter().filter(|passage| passage.is_stacked).count() > 2;
    let entries: Vec<(&Entry, Option<Label>)> = passages.iter().flat_map(stated).collect();
    let has_class = states_class(first, entries.iter().any(|(_, label)| label.is_some()));
    let mut gap = 0;
    let ends_stretch = |(entry, label): &(&Entry, Option<Label>)| {
        gap = entry.value.split_whitespace().count() + if label.is_some_and(Label::is_mark) { 0 } else { gap };
        !is_stacked && gap > LONGEST_GAP
    };
    let weigh = |stretch: &[(&Entry, Option<Label>)]| {
        let mut labels: Vec<Label> = stretch.iter().filter_map(|(_, label)| *label).collect();
        labels.extend(has_class.then_some(Label::Class));
        labels.extend((has_class && mentions_gear(&first.text)).then_some(Label::Gear));
        let has = |label| labels.contains(&label);
        // A sentence may tell of two figures in passing.
        let is_in_passing = small_words(&first.head) > 2 && !has(Label::Class) && !(has(Label::Ac) && has(Label::Hd));
        match weight(&labels) {
            3.. => Evidence::Strong,
            2 if is_in_passing => Evidence::None,
            2 if is_stacked || has(Label::Ac) && (has(Label::Hd) || has(Label::Hp)) => Evidence::Strong,
            2 => Evidence::Weak,
            _ => Evidence::None,
        }
    };
    let has_a_number = passages.iter().any(|passage| passage.text.contains(char::is_numeric));
    let stretches = entries.split_inclusive(ends_stretch).chain([&[][..]]);
    stretches.map(weigh).max().filter(|_| has_a_number).unwrap_or(Evidence::None)
}

/// Whether the passages that look like stat blocks are so small a part of all that they could do so by chance.
pub fn is_mostly_prose<'a>(all: &[Passage], likely: impl Iterator<Item = &'a Passage>) -> bool {
    let in_blocks: usize = likely.map(|passage| passage.text.len().min(PARAGRAPH)).sum();
    all.iter().map(|passage| passage.text.len()).sum::<usize>() > 4 * in_blocks + 3 * PARAGRAPH
}

/// Whether more than a quarter of the lines are a program's.
pub fn is_program(text: &str) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines().filter(|line| is_code(line)).count() * 4 > lines().count()
}

/// Each entry, with its label if its value is of its kind and is no part of a sentence or a program.
fn stated(passage: &Passage) -> impl Iterator<Item = (&Entry, Option<Label>)> {
    let needs_more = |word: &str| is_sentence(word) || WORDS.links.iter().any(|link| link == word);
    let leads_on = move |before: &str| before.split_whitespace().next_back().is_some_and(needs_more);
    let runs_on = passage.head.trim_end().ends_with(char::is_lowercase) && small_words(&passage.head) > 3;
    let led_into = passage.entries.iter().map(move |entry| leads_on(&entry.value));
    let led_into = [runs_on || leads_on(&passage.head)].into_iter().chain(led_into);
    let is_plain = !is_in_code(passage);
    passage.entries.iter().zip(led_into).map(move |(entry, is_led_into)| {
        (entry, entry.label.filter(|_| is_plain && !is_led_into && is_of_its_kind(entry)))
    })
}

pub fn is_of_its_kind(entry: &Entry) -> bool {
    let (value, depths) = (&entry.value, depths(&entry.value));
    let outside: String = value.char_indices().filter(|&(at, _)| depths[at] == 0).map(|(_, c)| c).collect();
    let (own, next) = outside.split_once([',', ';']).unwrap_or((&outside, ""));
    let is_figure = || {
        // `AC +1` is a bonus.
        let first =
            own.split_whitespace().find(|word| !is_any(word, &WORDS.hedges)).filter(|word| !word.starts_with('+'));
        first.is_some_and(|word| word.contains(char::is_numeric))
            && small_words(own) <= 3
            && numbers(own) <= MOST_COLUMNS
    };
    // An index lists pages.
    let is_list = signed(own).is_some_and(|(_, rest)| rest.is_empty()) && next.split(',').take(1).any(is_number);
    let fits = match entry.label {
        Some(Label::Class) => mentions_class(value) || gives_class(value) || value.split('/').all(|own| own.len() < 4),
        Some(Label::Gear) => mentions_gear(value),
        Some(Label::Hp | Label::FullHp) => is_figure(),
        Some(Label::Hd) if is_hit_die(value) => false,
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
    let is_plain = !is_in_code(passage) && !starts_with_dice(&passage.text) && small_words(&passage.head) <= 12;
    is_plain && (clauses.windows(2).any(gives_it) || has_figures && mentions_class(head) && !is_sentence(head))
}

fn is_sentence(text: &str) -> bool {
    text.split_whitespace().any(|word| WORDS.of_sentences.iter().any(|own| own == word))
}

fn is_code(text: &str) -> bool {
    WORDS.of_programs.iter().any(|sign| text.contains(sign))
        || WORDS.statements.iter().any(|start| text.starts_with(start))
}

fn is_in_code(passage: &Passage) -> bool {
    is_code(&passage.text) || passage.head.contains('=')
}

/// `d10` is what a class rolls at each level, where a creature has a number of dice.
fn is_hit_die(value: &str) -> bool {
    value.strip_prefix('d').is_some_and(is_number)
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
    let is_named = has(&[Label::Name, Label::Field("side"), Label::Statblock, Label::Field("monster")])
        || has(&[Label::Class]) && !(has(&[Label::Level]) && has(&[Label::Hd]));
    // HP may be horsepower, and Hits a batsman's.
    let is_doubtful = has(&[Label::Hp]) && (labels.len() < width || has(&[Label::NoBearing]));
    let is_mostly_known = labels.len() * 4 > width * 3;
    let fights = weight(labels) > usize::from(is_doubtful)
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

/// Whether the records are the rows of a table that has a roster's headings, and only words under them.
pub fn is_table_of_words(records: &[Record]) -> bool {
    let tells = |entry: &Entry| match entry.label {
        Some(Label::Gear | Label::Class | Label::Field("monster")) => true,
        Some(Label::Statblock) => entry.value.contains(char::is_numeric) || mentions_gear(&entry.value),
        label => {
            label.is_some_and(|own| own.is_mark() || matches!(own, Label::FullHp | Label::Damage))
                && is_of_its_kind(entry)
        }
    };
    !records.is_empty() && records.iter().all(|record| record.is_row && !record.entries.iter().any(tells))
}

/// Whether the records are a list of weapons, armour, magic items, spells or classes: most are such, and none has hit points.
pub fn is_catalogue(records: &[Record]) -> bool {
    let is_a_class = |record: &Record| !record.has(Label::Level) && is_hit_die(record.value(Label::Hd));
    let is_a_device =
        |record: &Record| [record.value(Label::Name), &record.title, &record.head].into_iter().any(names_a_device);
    let lives = |record: &Record| {
        record.has(Label::Hp)
            || record.has(Label::Field("monster"))
            || record.has(Label::Hd) && !is_a_device(record) && (record.has(Label::Ac) || !is_a_class(record))
    };
    let is_a_thing = |record: &&Record| {
        let name = record.value(Label::Name);
        is_a_class(record) || is_a_device(record) || is_gear(name) || is_spell(name)
    };
    let sample = &records[..records.len().min(20)];
    !records.iter().any(lives) && sample.iter().filter(is_a_thing).count() * 2 > sample.len()
}
