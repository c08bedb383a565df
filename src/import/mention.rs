//! Who is meant by the sentence that leads up to a stat block in a room: `In the corner lurk 3 giant rats (AC 7`.

use super::find::{self, Record};
use super::label::Label;
use super::read::{count_in, gives_class, is_several, starts_with_dice};
use super::text::{bare, brief, is_any, small_words, squeeze};
use super::words::WORDS;
use super::{ImportError, Imported};
use crate::dice::Roll;
use crate::names;
use crate::tables::Monster;

/// In words.
const LONGEST_NAME: usize = 5;

const MEND: &str = "put the number and the name just before the figures, as in `6 orcs (AC 6; HD 1; D 1-8)`";

pub fn is_named(record: &Record) -> bool {
    record.is_row || record.has(Label::Name) || lead(record).contains(char::is_alphabetic)
}

/// Whether a number comes before its name, as it does in a room and not in a bestiary.
pub fn is_counted(record: &Record) -> bool {
    !gives_class(lead(record))
        && phrase(&lead(record)[last_clause(lead(record))..]).split_whitespace().any(|word| count(word).is_some())
}

fn lead(record: &Record) -> &str {
    if record.head.contains(char::is_alphabetic) { &record.head } else { &record.title }
}

/// The text up to where a name must have ended.
fn phrase(text: &str) -> &str {
    let ends: &[char] = if gives_class(text) { &['(', '[', ';', ':', ','] } else { &['(', '[', ';', ':'] };
    text.split(ends).next().unwrap_or(text).trim_end_matches([' ', ':', '-', '.', ','])
}

/// A number in figures or in words, or dice.
fn count(word: &str) -> Option<String> {
    let named = WORDS.groups.get(&word.to_lowercase()).copied();
    let whole = named.or_else(|| count_in(word));
    whole.map(|count| count.to_string()).or_else(|| starts_with_dice(word).then(|| word.to_owned()))
}

fn is_plural(word: &str) -> bool {
    let word = word.to_lowercase();
    let is_one = Monster::find(&word).is_some_and(|monster| names::same(&monster.name, &word));
    names::singular(&word) != word && !word.contains('\'') && !word.ends_with("us") && !is_one
}

fn has_a_monster(words: &[&str]) -> bool {
    let is_one = |run: &[&str]| Monster::find(&names::singular(bare(&run.join(" ")))).is_some();
    (1..=3).flat_map(|length| words.windows(length)).any(is_one)
}

/// The number, if one is given, and the name with which the words end. None if that would be a guess.
fn meant<'a>(words: &'a [&'a str]) -> Option<(Option<String>, &'a [&'a str])> {
    let is_capital = |at: usize| words[at].starts_with(char::is_uppercase);
    let leads = |&at: &usize| match at.checked_sub(1) {
        // `Vorn the Black`, `Type 3 demon`
        Some(before) if is_capital(before) && words[at] == "the" && is_capital(at + 1) => false,
        Some(before) if is_any(words[before], &["level", "type"]) => false,
        // `Here lives Grok`
        _ if is_any(words[at], &WORDS.before_names) => is_capital(at + 1) && (at == 0 || words[at] != "and"),
        _ => count(words[at]).is_some() || is_any(words[at], &WORDS.articles),
    };
    let at = (0..words.len().saturating_sub(1)).rfind(leads);
    let (before, mut name) = at.map_or((&[][..], words), |at| (&words[..at], &words[at + 1..]));
    let number = at.and_then(|at| count(words[at]));
    if number.is_some() {
        // `a pair of wolves`, `Six orcs sleep here`
        name = name.strip_prefix(&["of"]).unwrap_or(name);
        let verb = |at: usize| name.get(at + 1).is_some_and(|next| next.starts_with(char::is_lowercase));
        name = (0..name.len()).find(|&at| is_plural(name[at]) && verb(at)).map_or(name, |at| &name[..=at]);
    }
    // `Here is Malgrath, the high priest` and `Old Tusk the boar`, but not `Nearby, a guard` or `Beside the ogre`.
    let own = (0..before.len()).rev().take_while(|&at| is_capital(at)).last().filter(|&at| {
        let is_set_off = before[before.len() - 1].ends_with(',') || words[before.len()] == "the" && before.len() > 1;
        number.is_none() && is_set_off && (at == 0 || is_any(words[at - 1], &WORDS.before_names))
    });
    if let Some(at) = own.filter(|&at| !is_any(bare(words[at]), &WORDS.not_in_names)) {
        return Some((None, &words[at..]));
    }
    // `orcs with a wolf`, `a guard watches the door`, `six orcs in 2 ranks`
    let is_an_object = before.last().is_some_and(|last| {
        let lead = words[before.len()];
        if own.is_some() || [*last, lead].iter().any(|word| is_any(word, &WORDS.before_names)) {
            return false;
        } else if number.is_some() {
            return has_a_monster(before) && !has_a_monster(name);
        }
        let is_in_passing = !is_any(lead, &["a", "an"]) || is_any(last, &WORDS.links);
        has_a_monster(before) && !last.ends_with(',') || is_in_passing && !has_a_monster(name)
    });
    // `two or three`, `two dozen`, `two of the`, `half a dozen`
    let mut near = before.iter().rev().take(2).skip_while(|word| is_any(word, &["or", "to", "of"]));
    let is_vague =
        near.next().is_some_and(|word| count(word).is_some()) || before.iter().any(|word| is_any(word, &["half"]));
    let is_prose = |(nth, word): (usize, &&str)| {
        let is_small = word.starts_with(char::is_lowercase);
        is_any(bare(word), &WORDS.not_in_names)
            || is_small && (is_any(word, &WORDS.of_sentences) || nth + 1 < name.len() && is_plural(word))
            || is_small && is_any(word, &WORDS.links) && !name[name.len() - 1].starts_with(char::is_uppercase)
    };
    let is_a_name = (1..=LONGEST_NAME).contains(&name.len()) && !name.iter().enumerate().any(is_prose);
    (is_a_name && !is_vague && !is_an_object).then_some((number, name))
}

/// Where the last sentence starts, or the clause that follows a colon or semicolon and starts with a number or article.
fn last_clause(text: &str) -> usize {
    let starts_anew = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        let is_led = |word: &str| count(word).is_some() || is_any(word, &WORDS.articles);
        let is_a_clause = small_words(before) > 2 || phrase(rest).split(' ').any(is_led);
        before.matches('(').count() <= before.matches(')').count()
            && rest.contains(char::is_alphabetic)
            && (!before.ends_with([':', ';']) || is_a_clause && !gives_class(before) || before.starts_with('('))
    };
    let stops = [". ", "! ", ": ", "; "].into_iter().flat_map(|stop| text.match_indices(stop));
    stops.map(|(at, _)| at + 1).filter(starts_anew).max().map_or(0, |at| at + 1)
}

/// Leaves only the number and the name before a record's figures, or else faults it.
pub fn settle(record: &mut Record) {
    if record.is_row || record.column.is_some() || record.has(Label::Name) {
        return;
    }
    let whole = squeeze(lead(record));
    if find::records(&whole, true).records.iter().any(|own| own.has(Label::Ac)) {
        let cause = format!("two stat blocks run together in `{}`", brief(&whole));
        return record.faults.push(ImportError::new(Some(record.line), cause, "give each a paragraph of its own"));
    }
    let (earlier, sentence) = whole.split_at(last_clause(&whole));
    record.lead = sentence.to_owned();
    let (phrase, tail) = sentence.split_at(phrase(sentence).len());
    let words: Vec<&str> = phrase.split_whitespace().collect();
    let Some((number, name)) = meant(&words) else {
        let cause = match phrase {
            "" => "this stat block has no name".to_owned(),
            _ => format!("`{}` does not tell who the stat block is for, and how many", brief(phrase)),
        };
        return record.faults.push(ImportError::new(Some(record.line), cause, MEND));
    };
    let name = names::capitalised(name.join(" ").trim_end_matches(','));
    let read = number.as_ref().map_or(name.clone(), |number| format!("{number} {name}"));
    if words.len() > name.split(' ').count() + 1 && small_words(phrase) > 0 {
        record.notes.push(format!("\"{}\" is read as {read}", brief(phrase)));
    }
    record.notes.extend((!earlier.is_empty()).then(|| format!("not read: {}", brief(bare(earlier)))));
    // A `count` is given as 2d4, and not as 2-8.
    let as_dice = |text: String| text.parse::<Roll>().map_or(text, |roll| roll.to_string());
    record.dice = number.filter(|number| number.parse::<u32>().is_err()).map(as_dice);
    let own = if record.head.contains(char::is_alphabetic) { &mut record.head } else { &mut record.title };
    *own = if record.dice.is_some() { name } else { read } + tail;
}

/// Gives those in a room the dice for their number, which only an adventure rolls. Several must have a number.
pub fn counted(record: &Record, mut imported: Imported, is_one_list: bool) -> Result<Imported, Vec<ImportError>> {
    let has_points_for_each = record.get(Label::Hp).is_some_and(|own| own.value.ends_with("each"));
    if record.is_row || imported.get("count").is_some() {
        return Ok(imported);
    } else if record.room.is_none() {
        let note = "its hit points are for each of several, and one is taken: give a `count` for more";
        imported.notes.extend(has_points_for_each.then(|| note.to_owned()));
        return Ok(imported);
    }
    let name = imported.text("name").unwrap_or(phrase(lead(record))).to_owned();
    // What follows a character's own name has told its race already.
    if let Some((own, _)) = name.split_once(", ").filter(|_| imported.get("class").is_some()) {
        imported.fields.iter_mut().filter(|(field, _)| *field == "name").for_each(|(_, name)| *name = own.into());
    }
    let last = name.split(' ').take_while(|word| *word != "of").last().unwrap_or_default();
    // A character may be called Silas.
    let are_several =
        if imported.get("class").is_some() { is_several(last) } else { is_plural(last) } || has_points_for_each;
    if let Some(dice) = record.dice.as_ref().filter(|_| is_one_list) {
        imported.notes.push(format!("its number is random ({dice}), and one is taken: give a `count` for more"));
    } else if let Some(dice) = &record.dice {
        imported.fields.insert(imported.fields.len().min(1), ("count", dice.as_str().into()));
    } else if are_several {
        let cause = format!("nothing says how many \"{name}\" there are");
        return Err(vec![ImportError::new(Some(record.line), cause, MEND)]);
    }
    Ok(imported)
}
