//! Memorised spells: `1st: sleep, magic missile x2; 2nd: web`.

use super::class::spelled_level;
use super::draft::Draft;
use super::head::{leading_count, trailing_count};
use crate::import::forms::{FORMS, written_out};
use crate::import::text::{after_word, bare, is_any, split_outside, word_starts};
use crate::import::words::WORDS;
use crate::limits;
use crate::tables::{Class, Spell};

/// The list's spells, each with how often it is memorised. `Silence, 15' radius` stays whole.
fn items(text: &str) -> Vec<(String, i32)> {
    let mut items: Vec<(String, i32)> = Vec::new();
    // Slots by themselves say that there are spells.
    let list = written_out(text, if text.contains(char::is_alphabetic) { &FORMS.among_spells } else { &[] });
    for piece in split_outside(&list, &[",", ";"]).into_iter().flat_map(by_level) {
        let (name, times) = counted(bare(after_word(piece, &["and"]).unwrap_or(piece)));
        match items.last_mut() {
            _ if name.is_empty() => {}
            Some(last) if is_spell(&format!("{}, {name}", last.0)) && !is_spell(name) => {
                *last = (format!("{}, {name}", last.0), times)
            }
            _ => items.push((name.to_owned(), times)),
        }
    }
    items
}

/// The piece without the headings of levels that it holds: `shield 2nd level: web`.
fn by_level(piece: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = piece.split(':').collect();
    let last = parts.pop().unwrap_or_default();
    let before_heading = |part: &'_ str| -> usize {
        let ends = word_starts(part).chain([part.len()]).take(8).collect::<Vec<_>>();
        ends.into_iter().rev().find(|&end| is_spell(counted(bare(&part[..end])).0)).unwrap_or(0)
    };
    let after_level = spelled_level(last).map_or(last, |(_, rest)| rest);
    let dashed = after_word(after_level, &["-", ")"]);
    parts.into_iter().map(|part| &part[..before_heading(part)]).chain([dashed.unwrap_or(last)]).collect()
}

/// A name without its `x2`, `(2)` or `2 x`, and that number.
fn counted(text: &str) -> (&str, i32) {
    let leading = || leading_count(text).filter(|(_, name)| is_spell(name));
    trailing_count(text).or_else(leading).map_or((text, 1), |(times, name)| (name, times))
}

pub fn is_spell(name: &str) -> bool {
    !name.is_empty() && !Spell::versions(name).is_empty()
}

/// Whether the text is nothing but spells.
pub fn are_all(text: &str) -> bool {
    items(text).iter().all(|(name, _)| is_spell(name))
}

/// Whether a short remark tells of a spell by its name: `each has a command spell`.
pub fn tells_of_one(text: &str) -> bool {
    let words = crate::names::words(text);
    let mut runs = (1..=4).flat_map(|length| words.windows(length));
    FORMS.of_casting.is_in(text) && words.len() < 20 && runs.any(|run| is_spell(&run.join(" ")))
}

pub fn names_one(text: &str) -> bool {
    items(text).iter().any(|(name, _)| is_spell(name))
}

pub fn read(text: &str, field: &'static str, draft: &mut Draft) {
    for (name, times) in items(text) {
        draft.spells.extend((0..times.min(limits::SPELLS as i32 + 1)).map(|_| (field, name.clone())));
    }
}

/// The class whose list has most of its spells, if several classes have any one of them. A tie goes to the magic-user.
fn fullest_list(draft: &Draft) -> Option<&'static str> {
    let all: Vec<_> = draft.spells.iter().map(|(_, name)| Spell::versions(name)).collect();
    let count = |list: &str| all.iter().flatten().filter(|spell| spell.class == list).count();
    let rivals = all.iter().filter(|versions| versions.len() > 1).flatten().map(|spell| spell.class.as_str());
    rivals.max_by_key(|&list| (count(list), list == "magic-user", list == "cleric"))
}

/// Lists the spells that can be timed for the combatant's classes. The others are not simulated.
pub fn settle(draft: &mut Draft) {
    let classes = draft.text("class").unwrap_or_default().split('/').filter_map(Class::find);
    let mut lists: Vec<&str> = classes.filter_map(|class| class.casts_as.as_deref()).collect();
    if let Some(list) = fullest_list(draft).filter(|_| !draft.has("class")) {
        draft.set("casts_as", draft.text("casts_as").unwrap_or(list).to_owned());
        lists.extend(draft.text("casts_as").and_then(Class::find).and_then(|class| class.casts_as.as_deref()));
    }
    let mut listed = 0;
    for (field, name) in std::mem::take(&mut draft.spells) {
        let is_plain = |spell: &Spell| {
            lists.contains(&spell.class.as_str())
                || Spell::versions(&name).iter().all(|other| other.casting_time() == spell.casting_time())
        };
        match Spell::version(&name, &lists) {
            Some(_) if listed == limits::SPELLS => draft.not_simulated(&format!("spells past the limit of {listed}")),
            Some(spell) if field != "cast" && spell.casting_time().is_none() => {
                draft.not_used(&format!("{}, which has no fixed casting time", spell.name))
            }
            Some(spell) if field == "cast" || is_plain(spell) => {
                draft.push(field, &name);
                listed += 1;
            }
            Some(spell) => {
                draft.read_as(&name, spell.full_name());
                draft.push(field, &spell.full_name());
                listed += 1;
            }
            None if field == "cast" => draft.push(field, &name),
            // `Spells: 4/2/1` says only that there are some.
            None if !name.contains(char::is_alphabetic) => draft.not_simulated(&WORDS.spell_use[0]),
            None => draft.not_simulated(&name),
        }
    }
    if listed > 0 {
        draft.retain("not_simulated", |text| {
            let words = text.trim_end_matches(|c: char| !c.is_alphabetic());
            !words.is_empty() && !is_any(words, &WORDS.spell_use)
        });
    }
}
