//! C, D and I, each of which is a class and a score. D is damage too.

use super::{Entry, Record};
use crate::import::label::Label;
use crate::import::read::{gives_class, tells_a_calling};
use crate::import::text::{after_word, is_any, number, starts_with_digit};

/// A lone figure from here up is more likely a score worth telling than a level.
const HIGH: i32 = 13;

fn is_a_score(label: Option<Label>) -> bool {
    matches!(label, Some(Label::Score(_) | Label::Int | Label::OtherScore))
}

/// The number with which the text starts and the rest, unless it is the start of dice or a range.
fn figure(text: &str) -> Option<(i32, &str)> {
    number(text).filter(|(_, rest)| {
        let is_a_range = after_word(rest, &["-"]).is_some_and(|end| end.is_empty() || number(end).is_some());
        let is_dice = is_a_range || rest.starts_with('d') || after_word(rest, &["+"]).is_some();
        !is_dice && !rest.strip_prefix('/').is_some_and(starts_with_digit)
    })
}

pub fn could_be_a_score(label: Option<Label>, value: &str) -> bool {
    is_a_score(label) && number(value).is_some() || label == Some(Label::Damage) && figure(value).is_some()
}

/// Whether its place in the line shows the letter to be a class: `Odo, C5; W 17`, but not `F5; I17` or `hp 4; D6`.
pub fn is_a_class(before: &str, letter: &str, rest: &str, is_in_head: bool) -> bool {
    let is_placed = starts_with_digit(rest) && !before.is_empty() && !before.ends_with('\n');
    figure(rest).filter(|_| is_placed).is_some_and(|(level, after)| match letter {
        "C" | "I" => level < HIGH || !gives_class(before),
        "D" => is_in_head && !after.contains("HD") && !gives_class(before),
        _ => false,
    })
}

fn has_a_class(record: &Record) -> bool {
    let figures = record.entries.iter().filter(|entry| !entry.label.is_some_and(Label::is_free_text));
    let callings = record.description.iter().take_while(|line| line.is_empty() || tells_a_calling(line));
    let mut texts = [&record.head, &record.title].into_iter().chain(callings).chain(figures.map(|own| &own.value));
    record.get(Label::Class).or(record.get(Label::Level)).is_some() || texts.any(|text| gives_class(text))
}

/// Settles the other letters by the rest of the block. Once a character has its class, they are scores.
pub fn settle(record: &mut Record) {
    let is_score = |entry: &Entry| is_a_score(entry.label) && number(&entry.value).is_some();
    let has_hit_dice = record.has(Label::Hd);
    for index in 0..record.entries.len() {
        let entry = &record.entries[index];
        let Some((score, rest)) = figure(&entry.value).filter(|_| is_any(&entry.spelling, &["c", "d", "i"])) else {
            continue;
        };
        let (earlier, later) = (&record.entries[..index], &record.entries[index + 1..]);
        let (follows_one, leads_one) = (earlier.last().is_some_and(is_score), later.first().is_some_and(is_score));
        let is_a_character = !has_hit_dice && has_a_class(record);
        let is_among_scores = follows_one || has_hit_dice && leads_one;
        let could_be_its_class = !is_a_character && !is_among_scores && score < HIGH;
        let is_its_class = if entry.label == Some(Label::Damage) {
            let is_damage = |own: &Entry| own.label == entry.label;
            let follows_attacks = earlier.last().is_some_and(|last| last.label == Some(Label::Attacks));
            let is_bare = is_a_character && (rest.is_empty() || rest.starts_with(',') || score >= HIGH) && score <= 19;
            let is_dexterity = follows_one
                || earlier.iter().any(is_damage)
                || leads_one && !follows_attacks
                || is_bare && (!follows_attacks || score >= HIGH);
            let is_a_druid = could_be_its_class && !has_hit_dice && !follows_attacks && later.iter().any(is_damage);
            if !is_a_druid && is_dexterity && score >= 3 {
                record.entries[index].label = Some(Label::Score("dex"));
            }
            is_a_druid
        } else {
            could_be_its_class
        };
        if is_its_class {
            let entry = &mut record.entries[index];
            entry.value.insert_str(0, &std::mem::take(&mut entry.spelling));
            entry.label = None;
        }
    }
}
