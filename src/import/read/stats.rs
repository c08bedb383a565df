//! Single figures: armour class, movement, morale and the like.
//!
//! Each reader sets its field and returns the text that it did not use, or `None` if the value
//! has no figure of its kind.

use super::draft::Draft;
use super::{abilities, roll};
use crate::import::find::Record;
use crate::import::label::{self, Label};
use crate::import::text::{after_word, bare, bracketed, is_any, number, number_after, plain, signed, word_starts};
use crate::import::words::{WORDS, is_nil};
use crate::input::Kind;

/// The worst armour class, so anything higher is on an ascending scale.
const UNARMOURED: i32 = 10;

/// Ascending armour classes outside these are some other figure.
const ASCENDING: std::ops::RangeInclusive<i32> = 5..=40;

/// The first line whose armour class can only be ascending.
pub fn ascending_at(records: &[Record]) -> Option<usize> {
    let is_over = |value: &str| {
        printed_class(value).is_some_and(|(ac, has_twin, _)| ac > UNARMOURED && ASCENDING.contains(&ac) && !has_twin)
    };
    let mut entries = records.iter().filter_map(|record| record.get(Label::Ac));
    entries.find(|entry| is_over(plain(&entry.value).trim_start_matches(['"', '\'']))).map(|entry| entry.line)
}

/// The first armour class in the value, whether both scales are given, and the rest.
fn printed_class(value: &str) -> Option<(i32, bool, &str)> {
    fn at_start(value: &str) -> Option<(i32, bool, &str)> {
        let (first, rest) = signed(value).filter(|(_, rest)| !rest.starts_with(['d', '%']) && *rest != "-")?;
        Some(match twin(rest).filter(|(second, _)| (19..=20).contains(&(first + second))) {
            Some((second, rest)) => (if first > UNARMOURED { second } else { first }, true, rest),
            None => (first, false, rest),
        })
    }
    // `Usually 6`, `Depends on its hide: 7 [13] if bare`
    let later = value
        .match_indices(' ')
        .enumerate()
        .filter_map(|(nth, (at, _))| at_start(&value[at..]).filter(|found| nth == 0 || found.1));
    at_start(value).into_iter().chain(later).next()
}

pub fn armour_class<'a>(value: &'a str, is_ascending: bool, draft: &mut Draft) -> Option<&'a str> {
    let (printed, has_twin, mut rest) = printed_class(value)?;
    let mut ac = printed;
    if (is_ascending || printed > UNARMOURED) && !has_twin {
        ac = 2 * UNARMOURED - printed;
        if !ASCENDING.contains(&printed) {
            let cause = if printed > UNARMOURED {
                "is too high for either scale"
            } else {
                "is too low to be ascending, as others here are"
            };
            draft.fault(
                format!("AC {printed} {cause}"),
                "give every armour class on the same scale, or both as in `5 [15]`",
            );
        }
        draft.note(format!("an ascending armour class is taken from {}", 2 * UNARMOURED));
    }
    if signed(value).is_none() {
        draft.read_as(&format!("AC {value}"), ac);
    }
    if let Some((mark, after)) = bracketed(rest)
        && let Some(ability) = WORDS.armour_marks.get(mark)
    {
        draft.read_as(&format!("({mark}) after its armour class"), format!("\"{ability}\""));
        abilities::list(ability, true, draft);
        rest = after;
    }
    draft.set("ac", ac);
    Some(rest)
}

pub fn thac0<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (thac0, rest) = signed(value)?;
    draft.set("thac0", thac0);
    // `19 [0]` repeats it as an attack bonus.
    let repeated = twin(rest).filter(|(bonus, _)| (19..=20).contains(&(thac0 + bonus)));
    Some(repeated.map_or(rest, |(_, rest)| rest))
}

/// A number alone in brackets, and the rest.
fn twin(text: &str) -> Option<(i32, &str)> {
    let (inside, rest) = bracketed(text)?;
    let (number, after) = signed(inside)?;
    after.trim().is_empty().then_some((number, rest))
}

/// Reads a rate on foot and one of flight. In a game that gives the feet of a ten-second round, `is_per_round`, a third
/// of the usual figure is printed.
pub fn movement<'a>(value: &'a str, is_per_round: bool, draft: &mut Draft) -> Option<&'a str> {
    if is_nil(value) {
        draft.set("move", 0);
        return Some("");
    }
    let (speed, rest) = rate(value, is_per_round, draft)?;
    draft.set("move", speed);
    let is_flight = |word: Option<&str>| word.is_some_and(|word| is_any(word, &WORDS.flight));
    // The Monster Manual puts flight after one stroke, and swimming after two.
    let has_one_stroke = |text: &str| {
        text.trim_start()
            .strip_prefix('/')
            .is_some_and(|text| number(text).is_some_and(|(_, unit)| unit.starts_with('"')))
    };
    for text in [value, rest] {
        let mut trial = Draft::default();
        let Some((speed, after)) = rate(text, is_per_round, &mut trial) else { continue };
        let [first, next] =
            [text, after].map(|text| text.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()));
        let is_next_rates = word_starts(after).nth(1).is_some_and(|at| number(&after[at..]).is_some());
        if is_flight(first) || has_one_stroke(text) || is_flight(next) && !is_next_rates {
            draft.fill_from(trial);
            draft.set("fly", speed);
            return Some(after_word(after, &WORDS.flight).unwrap_or(after));
        }
    }
    Some(rest)
}

/// The first rate in the text, in inches, and the rest. A word may come before it: `Fl 24`.
fn rate<'a>(value: &'a str, is_per_round: bool, draft: &mut Draft) -> Option<(i32, &'a str)> {
    // Basic modules may give only the rate for an encounter: `MV (40')`.
    let only_encounter = bracketed(value).filter(|(inside, _)| number(inside).is_some_and(|(_, unit)| unit == "'"));
    let start = word_starts(value).take(2).find(|&at| number(&value[at..]).is_some())?;
    let (rate, rest) = number(&value[start..])?;
    let inches =
        after_word(rest, &["\"", "inches", "in."]).or(after_word(rest, &["in"]).filter(|rest| bare(rest).is_empty()));
    let feet = after_word(rest, &["'", "feet", "ft.", "ft", "-ft"]);
    let is_misprint = rest.starts_with('\'') && rate % 3 == 0 && rate < 30;
    let rest = only_encounter.map(|(_, rest)| rest).or(inches).or(feet).unwrap_or(rest);
    // `120' (40')` repeats it as the rate for an encounter.
    let second = bracketed(rest)
        .and_then(|(inside, rest)| Some((number(inside).filter(|(_, unit)| unit.trim().len() <= 3)?.0, rest)));
    let has_third = second.is_some_and(|(second, _)| second * 3 == rate);
    let is_marked = value[..start].contains(char::is_alphabetic);
    let is_per_round =
        only_encounter.is_some() || is_per_round && feet.is_some() && (!has_third || rate < 90 || is_marked);
    // A foot mark on 9 or 12 is a misprinted inch mark, and nothing walks at 60 inches.
    let in_feet =
        inches.is_none() && (has_third || feet.is_some() && !is_misprint || rate >= 40 && rate % 10 == 0 && !is_marked);
    let speed = if is_per_round {
        (rate * 3 + 5) / 10
    } else if in_feet {
        (rate + 5) / 10
    } else {
        rate
    };
    if is_per_round {
        draft.read_as(&format!("a move of {rate} feet a round"), format!("{speed}\""));
    } else if is_marked || feet.is_some() && speed * 10 != rate || in_feet && feet.is_none() {
        draft.read_as(&format!("a move of {}", bare(&value[..value.len() - rest.len()])), format!("{speed}\""));
    }
    // Beside feet in a round, the second figure is the room that it needs to turn.
    Some((speed, second.filter(|_| has_third || is_per_round).map_or(rest, |(_, rest)| rest)))
}

pub fn morale<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    if let Some(ability) =
        bracketed(after_word(value, &["n/a"]).unwrap_or(value)).filter(|(inside, _)| abilities::is_known(inside))
    {
        abilities::list(ability.0, true, draft);
        return Some(ability.1);
    }
    let (score, rest) = number(value)?;
    let percent = after_word(rest, &["%"]);
    // Second edition's `11-12` and `14` are rolled on 2d10, which is neither scale in use here.
    if number_after(rest, &["-"]).is_some() || (percent.is_none() && (13..=20).contains(&score)) {
        return None;
    }
    draft.set("morale", score);
    Some(percent.unwrap_or(rest))
}

pub fn size<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (size, rest) = WORDS.sizes.iter().find_map(|(size, words)| Some((size, after_word(value, words)?)))?;
    draft.set("size", size.as_str());
    // Its height follows in brackets.
    match bracketed(rest).filter(|(inside, _)| inside.contains(char::is_numeric)) {
        Some((height, rest)) => {
            draft.no_bearing(height);
            Some(rest)
        }
        None => Some(rest),
    }
}

pub fn score<'a>(field: &'static str, value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (score, rest) = number(value)?;
    let percentile =
        number_after(rest, &["/", ":"]).or(number(rest).filter(|(_, unit)| unit.starts_with('%'))).or_else(|| {
            let (inside, rest) = bracketed(rest).filter(|(inside, _)| !inside.starts_with('+'))?;
            Some((number(inside)?.0, rest))
        });
    if let Some((percent, rest)) = percentile.filter(|_| field == "str" && score == 18) {
        draft.set(field, format!("18/{:02}", percent % 100));
        return Some(after_word(rest, &["%"]).unwrap_or(rest));
    }
    if field == "str" && score > 18 && draft.has("hd") {
        draft.not_used(&format!("Strength {score}, which a monster's damage already holds"));
        return Some(rest);
    }
    let kept = match label::field(field)?.kind {
        Kind::Whole(_, most) if score <= 25 => score.min(most as i32),
        _ => score,
    };
    if kept != score {
        draft.read_as(&format!("{field} {score}"), format!("{kept}, where the table ends"));
    }
    draft.set(field, kept);
    Some(rest)
}

/// Whether the text starts with a score, or with a word for one. Of `low to average` the first is taken.
pub fn intelligence(value: &str, draft: &mut Draft) -> bool {
    let in_words = || crate::import::intelligence(value).map(i32::from);
    let score = number(value).map(|(score, _)| score).or_else(in_words).filter(|score| (0..=25).contains(score));
    score.map(|score| draft.set("int", score)).is_some()
}

/// Whether the text is an alignment.
pub fn alignment(value: &str, draft: &mut Draft) -> bool {
    let words = crate::names::words(value);
    // `L/G`
    let are_initials = words.len() == 2 && words.iter().all(|word| word.len() == 1);
    let text = words.join(if are_initials { "" } else { " " });
    let is_one =
        !text.is_empty() && text.split(' ').all(|word| is_any(word, &WORDS.alignments) || is_any(word, &WORDS.morals));
    let morals = text.split(' ').filter(|word| is_any(word, &WORDS.morals)).count();
    if is_one && (morals == 1 || is_any(&text, &WORDS.of_law_or_chaos)) {
        draft.set("alignment", if text.len() > 2 { text } else { text.to_uppercase() });
    } else if is_one {
        draft.no_bearing(&format!("alignment {value}"));
    }
    is_one
}

/// A roster says how many there are, so its dice are taken at their mean. A bestiary says only how many there might be.
pub fn count(label: Label, value: &str, whole: &str, is_row: bool, draft: &mut Draft) {
    let fixed = number(value).filter(|(_, rest)| rest.is_empty()).map(|(count, _)| count);
    let rolled = roll::read(value, &mut Draft::default()).and_then(|(dice, rest)| {
        let (times, rest) = number_after(rest, &["x", "*"]).unwrap_or((1, rest));
        let mean = (i64::from(dice.least() + dice.most()) * i64::from(times) + 1) / 2;
        (is_row && (rest.is_empty() || label == Label::Appearing)).then_some(mean)
    });
    match (fixed, rolled) {
        (Some(0 | 1), _) if label == Label::Appearing => draft.no_bearing(whole),
        (Some(count), _) => draft.set("count", count),
        (_, Some(mean)) => {
            draft.doubt(format!("the number {value} is taken at its mean, {mean}"));
            draft.set("count", mean);
        }
        _ if is_row && label == Label::Count => draft.unreadable("a number", value, "6 or 2d6"),
        _ => draft.not_used(whole),
    }
}
