//! The prose under a stat block. A paragraph with a title is an ability; the rest is only reported.

use std::sync::LazyLock;

use serde::Deserialize;

use super::draft::Draft;
use super::{abilities, roll};
use crate::import::find::Record;
use crate::import::label::Label;
use crate::import::text::{
    after_word, bare, bonus, is_any, is_capitals, is_name, number, number_after, small_words, word_starts,
};
use crate::import::words::{WORDS, is_nil, stems};

/// In words.
const LONGEST_TITLE: usize = 5;

/// The bytes of prose that are surely about the creature. The last block of a book has all the rest under it.
const OPENING: usize = 1500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Features {
    of_undead: Vec<String>,
    of_prose: Vec<String>,
    of_no_bearing: Vec<String>,
    of_some_bearing: Vec<String>,
    feature: Vec<Feature>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Feature {
    titles: Vec<String>,
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    means: String,
}

static FEATURES: LazyLock<Features> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/import/features.toml")).expect("the features are sound")
});

pub fn read(record: &Record, prose: &[String], draft: &mut Draft) {
    if record.group.as_deref().is_some_and(|heading| is_any(bare(heading), &FEATURES.of_undead)) {
        draft.note("it is taken to be undead, since the heading over it says so".to_owned());
        draft.set("undead", true);
    }
    // Where titles are in capitals, another such line starts what may be some other creature's prose.
    let is_a_title = |line: &String| {
        is_capitals(&record.title)
            && is_capitals(line)
            && is_name(line)
            && line.len() > 3
            && !line.contains(char::is_numeric)
    };
    let (lines, beyond) = prose.split_at(prose.iter().position(is_a_title).unwrap_or(prose.len()));
    let mut untitled = String::new();
    for (title, text) in paragraphs(lines) {
        match title {
            _ if is_nil(&text) || after_word(&text, &["see main entry"]).is_some() => {}
            Some(title) if !is_any(title, &FEATURES.of_prose) => titled(title, &text, !record.is_column, draft),
            _ => untitled = untitled + &text + " ",
        }
    }
    let words = format!(" {} ", crate::names::words(&untitled).join(" "));
    let opening = &words[..words.floor_char_boundary(OPENING)];
    if let Some(phrase) = WORDS.undead_phrases.iter().find(|phrase| opening.contains(&format!(" {phrase} "))) {
        draft.note(format!("it is taken to be undead, since its description says \"{phrase}\""));
        draft.set("undead", true);
    } else if words.contains(" undead ") && !draft.has("undead") {
        draft.doubt("its description speaks of the undead: add undead = true if it is one".to_owned());
    }
    draft.not_read(&untitled);
    draft.not_read(&beyond.join(" "));
}

/// Each paragraph's title, if it has one, and its text.
fn paragraphs(lines: &[String]) -> Vec<(Option<&str>, String)> {
    let mut paragraphs: Vec<(Option<&str>, String)> = vec![(None, String::new())];
    let mut is_mid_sentence = false;
    for line in lines {
        let is_section =
            Label::starting(line).is_some_and(|(label, rest)| label.is_free_text() && bare(rest).is_empty());
        match (title(line).filter(|_| !is_mid_sentence), paragraphs.last_mut()) {
            _ if is_section && line.starts_with(char::is_uppercase) => {
                paragraphs.push((Some(bare(line)), String::new()))
            }
            (Some((title, text)), _) => paragraphs.push((Some(title), text.to_owned())),
            (None, Some((Some(_), text))) if text.is_empty() => text.clone_from(line),
            _ if line.is_empty() => paragraphs.push((None, String::new())),
            (None, last) => last.into_iter().for_each(|(_, text)| *text = format!("{text} {line}")),
        }
        is_mid_sentence = small_words(line) > 2 && line.ends_with(|c: char| c.is_lowercase() || c == ',');
    }
    paragraphs
}

/// The title with which a line starts, and the rest: `Bear hug: If both...`, `Toxic Cloud. Once a day...`
fn title(line: &str) -> Option<(&str, &str)> {
    let at = line.find([':', '.'])?;
    let (title, text) = (line[..at].trim_end(), line[at + 1..].trim_start());
    let has_colon = line[at..].starts_with(':');
    let is_title_case =
        title.split(' ').all(|word| !word.starts_with(char::is_lowercase) || is_any(word, &WORDS.links));
    let is_short =
        title.split(';').all(|part| part.split_whitespace().count() <= LONGEST_TITLE) && !title.contains(',');
    let is_set_off = line[at + 1..].starts_with(' ') && (has_colon || is_title_case);
    (title.starts_with(char::is_uppercase)
        && is_short
        && is_set_off
        && !is_capitals(line)
        && !(is_capitals(title) && title.contains(char::is_numeric)))
    .then_some((title, text))
}

/// Reads a paragraph. One that may be about another creature is never taken for an ability that is simulated.
fn titled(title: &str, text: &str, is_its_own: bool, draft: &mut Draft) {
    let words = stems(title);
    let has_word = |list: &[String]| list.iter().any(|word| stems(word).iter().all(|stem| words.contains(stem)));
    let first_sentence = text.split(". ").next().unwrap_or(text);
    let meant = meaning(title, text);
    let sentence = || Some(first_sentence.to_owned()).filter(|own| bare(own) == bare(text) && abilities::is_known(own));
    if is_any(title, &FEATURES.of_undead) {
        draft.set("undead", true);
    } else if let Some(wording) = meant.or_else(sentence).filter(|_| is_its_own) {
        draft.note(format!("the paragraph \"{title}\" is read as \"{}\"", bare(&wording)));
        abilities::list(&wording, false, draft);
    } else if (has_word(&FEATURES.of_no_bearing) || Label::of_column(title) == Some(Label::NoBearing))
        && !has_word(&FEATURES.of_some_bearing)
    {
        draft.no_bearing(title);
    } else {
        draft.doubted.push(title.to_owned());
        // A heading such as `Special Attacks` says nothing by itself.
        draft.not_simulated(if Label::of_column(title).is_some_and(Label::is_free_text) {
            first_sentence
        } else {
            title
        });
    }
}

/// The wording of the ability that a paragraph tells of, if it is a known one.
pub fn meaning(title: &str, text: &str) -> Option<String> {
    let words = stems(title);
    let has_word = |list: &[String]| list.iter().any(|word| stems(word).iter().all(|stem| words.contains(stem)));
    let body = text.to_lowercase();
    let small = format!("{} {body}", title.to_lowercase());
    let says = |text: &str, phrases: &[String]| phrases.iter().any(|phrase| text.contains(phrase));
    let fits = |own: &&Feature| has_word(&own.titles) && says(&body, &own.when) && !says(&small, &own.unless);
    let worded =
        |own: &Feature| if own.means == "{title}" { Some(title.to_owned()) } else { filled(&own.means, &small) };
    FEATURES.feature.iter().filter(fits).filter_map(worded).find(|own| abilities::is_known(own))
}

/// The wording with its blanks filled from the text, if the text has their figures.
fn filled(wording: &str, text: &str) -> Option<String> {
    let starts = || word_starts(text).map(|at| &text[at..]);
    let Some((before, (blank, after))) = wording.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
    else {
        return Some(wording.to_owned());
    };
    let figure = match blank {
        "bonus" => {
            let mut signs = text
                .match_indices([' ', '('])
                .map(|(at, _)| &text[at + 1..])
                .filter(|rest| !rest.starts_with(['d', ' ']));
            let is_tight = |rest: &&str| !rest.starts_with("- ") && !rest.starts_with("+ ");
            format!("{:+}", signs.by_ref().filter(is_tight).find_map(bonus).map_or(0, |(bonus, _)| bonus))
        }
        "chance" => starts().find_map(|rest| number_after(rest, &["1-"]))?.0.to_string(),
        "points" => starts()
            .filter_map(number)
            .find(|(_, rest)| after_word(rest, &["hp", "hit point", "hit points"]).is_some())?
            .0
            .to_string(),
        _ => starts().find_map(|rest| roll::read(rest, &mut Draft::default()))?.0.to_string(),
    };
    Some(format!("{before}{figure}{after}"))
}
