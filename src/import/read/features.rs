//! What a titled paragraph means, by the patterns of `data/import/features.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{abilities, known};
use crate::import::forms::Pattern;
use crate::import::text::{after_word, is_any, word_starts};
use crate::import::words::stems;
use crate::names::NUMBERS;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Features {
    pub of_undead: Vec<String>,
    pub of_prose: Vec<String>,
    of_others: Vec<String>,
    of_numbers: Vec<String>,
    of_no_bearing: Vec<String>,
    of_some_bearing: Vec<String>,
    tells_of_a_rule: Pattern,
    pub contrasts: Pattern,
    passed_over: Vec<String>,
    feature: Vec<Feature>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Feature {
    titles: Vec<String>,
    when: Pattern,
    unless: Option<Pattern>,
    #[serde(default)]
    means: String,
    note: Option<String>,
}

pub static FEATURES: LazyLock<Features> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/import/features.toml")).expect("the features are sound")
});

/// What a paragraph tells of. With no abilities it has no bearing on the fight that is played.
#[derive(Default)]
pub struct Meaning {
    pub abilities: Vec<String>,
    /// What was taken for granted.
    pub notes: Vec<&'static str>,
}

/// The meaning of a paragraph, if all that it is found to tell of is simulated. `figures` are its block's.
pub fn meaning(title: &str, text: &str, figures: &str) -> Option<Meaning> {
    let title = title.to_lowercase();
    let whole = in_figures(&format!("{title}: {text}. [{figures}]").to_lowercase().replace("vs.", "vs"));
    let is_titled =
        |own: &&Feature| word_starts(&title).any(|at| own.titles.iter().any(|start| title[at..].starts_with(start)));
    let is_barred = |own: &&Feature| {
        let paragraph = whole.rsplit_once(". [").map_or(&*whole, |(paragraph, _)| paragraph);
        own.unless.as_ref().is_some_and(|unless| unless.is_in(paragraph))
    };
    let mut meaning: Option<Meaning> = None;
    for own in FEATURES.feature.iter().filter(is_titled).filter(|own| !is_barred(own)) {
        for found in own.when.regex().captures_iter(whole.as_bytes()) {
            let (meaning, mut wording) = (meaning.get_or_insert_default(), own.means.replace("{title}", &title));
            for (nth, part) in found.iter().enumerate().skip(1) {
                let part = String::from_utf8_lossy(part.map_or(&[][..], |part| part.as_bytes()));
                wording = wording.replace(&format!("${nth}"), &without_padding(&part));
            }
            meaning.notes.extend(own.note.as_deref());
            if !wording.is_empty() && !meaning.abilities.iter().any(|earlier| known::are_rivals(earlier, &wording)) {
                abilities::is_known(&wording).then_some(())?;
                meaning.abilities.push(wording);
            }
        }
    }
    meaning
}

/// Whether a paragraph is about other creatures, or about something other than fighting.
pub fn has_no_bearing(title: &str, text: &str) -> bool {
    let words = stems(title);
    let has = |list: &[String]| list.iter().any(|own| stems(own).iter().all(|stem| words.contains(stem)));
    let is_a_number_met = after_word(title, &FEATURES.of_numbers).is_some() && title.contains(char::is_numeric);
    !has(&FEATURES.of_some_bearing)
        && (is_a_number_met || has(&FEATURES.of_others) || has(&FEATURES.of_no_bearing) && !tells_of_a_rule(text))
}

pub fn tells_of_a_rule(text: &str) -> bool {
    FEATURES.tells_of_a_rule.is_in(text)
}

/// The text with `2` for `two`.
fn in_figures(text: &str) -> String {
    let figure = |word: &str| NUMBERS.iter().position(|own| *own == word).map(|at| (at + 1).to_string());
    text.split(' ').map(|word| figure(word).unwrap_or(word.to_owned())).collect::<Vec<_>>().join(" ")
}

/// A list of kinds, without the words that name none.
fn without_padding(list: &str) -> String {
    if !list.contains(|c: char| c.is_alphabetic() && c != 'd') {
        return list.to_owned();
    }
    let words = list.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.filter(|word| !is_any(word, &FEATURES.passed_over)).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_pattern_compiles() {
    for own in &FEATURES.feature {
        own.unless.iter().for_each(|unless| _ = unless.regex());
        let groups = own.when.regex().captures_len();
        assert!(!own.means.contains(&format!("${groups}")), "{}", own.means);
    }
}
