//! Those in a room who are not there to fight from the start: captives, and those who come late.
//!
//! Only the sentence that holds a stat block is looked at, and those after it that start with a pronoun.

use super::find::Record;
use super::label::Label;
use super::read::count_in;
use super::text::{after_word, bare, brief, is_any, number, plain};
use super::words::{WORDS, stems};
use super::{ImportError, Imported};

/// Parts what leads up to a stat block from each remark after it, for the patterns of `words.toml`.
const MARK: char = '@';

fn said_of(record: &Record) -> String {
    let is_of_it = |sentence: &&str| after_word(sentence, &WORDS.pronouns).is_some();
    let entries = record.entries.iter().take_while(|own| own.spelling != "." || is_of_it(&own.value.as_str()));
    let remarks = entries.filter(|own| own.label.is_none()).map(|own| own.value.as_str());
    let below = record.description.first().and_then(|line| line.split(". ").next()).filter(is_of_it);
    remarks.chain(below).fold(plain(&record.lead), |all, own| format!("{all}{MARK}{}", bare(&plain(own))))
}

/// Whether it is a prisoner or a friend. A beast in chains is neither.
pub fn is_a_captive(record: &Record, imported: &Imported) -> bool {
    let is_a_person = imported.get("class").is_some() || imported.get("race").is_some();
    let said = said_of(record);
    // `Captive dwarf` and `Dwarf prisoner`, but not `Prisoner guards`.
    let name = stems(record.head.split([',', '(']).next().unwrap_or_default());
    let is_so_named =
        name.contains(&WORDS.captives[0]) || name.last().is_some_and(|word| WORDS.captives.contains(word));
    record.room.is_some()
        && (is_so_named || WORDS.of_captives.is_in(&said) || is_a_person && WORDS.of_fetters.is_in(&said))
}

/// Gives one who comes late the round in which it `arrives`.
pub fn timed(record: &Record, mut imported: Imported) -> Result<Imported, Vec<ImportError>> {
    let said = said_of(record);
    let is_open = record.room.is_some() && !record.has(Label::Field("arrives"));
    let Some([words]) = WORDS.of_latecomers.parts(&said).filter(|_| is_open) else { return Ok(imported) };
    let quoted = brief(bare(words.trim_start_matches(MARK)));
    let Some(round) = round_in(words) else {
        let cause = format!("`{quoted}` tells of coming late, but not in which round");
        let mend = "put the round among the figures, as in `6 zombies (AC 8; HD 2; D 1-8; arrives: 3)`";
        return Err(vec![ImportError::new(Some(record.line), cause, mend)]);
    };
    imported.fields.push(("arrives", round.into()));
    imported.notes.push(format!("\"{quoted}\" is read as arrives = {round}"));
    Ok(imported)
}

/// `the third round` and `round 3` are 3, and so is `after two rounds`.
fn round_in(text: &str) -> Option<i32> {
    let words: Vec<&str> = text.split([' ', ',', MARK]).filter(|word| !word.is_empty() && *word != "melee").collect();
    let at = words.iter().position(|word| is_any(word, &["round", "rounds"]))?;
    let back = |steps: usize| at.checked_sub(steps).map_or("", |at| words[at]);
    let spelled = || (1..).zip(&WORDS.ordinals).find(|(_, word)| is_any(back(1), &[word])).map(|(nth, _)| nth);
    let ordinal = number(back(1)).filter(|(_, ending)| is_any(ending, &WORDS.ordinal_endings)).map(|(nth, _)| nth);
    let round = ordinal.or_else(spelled).or_else(|| Some(count_in(back(1))? + 1));
    let numbered = || count_in(words.get(at + 1).filter(|_| is_any(back(1), &["in", "on", "at", "of"]))?);
    // `two or three rounds`, `every 2 rounds`
    round.or_else(numbered).filter(|_| !is_any(back(2), &["or", "to", "every"]))
}
