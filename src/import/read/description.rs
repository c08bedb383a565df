//! The prose under a stat block. A paragraph with a title is an ability, unless it is known not to be; the rest is only
//! reported.

use super::abilities;
use super::draft::Draft;
use super::features::{self, FEATURES, Meaning};
use super::paragraphs::{self, Paragraph};
use crate::import::find::{Column, Record, is_a_subheading};
use crate::import::label::Label;
use crate::import::text::{after_word, bare, is_any, is_capitals, plain};
use crate::import::words::{WORDS, is_nil, stems};
use crate::names;
use crate::tables::Monster;

/// The bytes of prose that are surely about the creature. The last block of a book has all the rest under it.
const OPENING: usize = 1500;

/// The words at the start of a paragraph that say whom it is about.
const SUBJECT: usize = 5;

/// Whom a paragraph under a table of several columns is about.
#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Own,
    Others,
    Unclear,
}

pub fn read(record: &Record, prose: &[String], draft: &mut Draft) {
    if record.group.as_deref().is_some_and(|heading| is_any(bare(heading), &FEATURES.of_undead)) {
        draft.note("it is taken to be undead, since the heading over it says so".to_owned());
        draft.set("undead", true);
    }
    // Where titles are in capitals, another such line starts what may be some other creature's prose.
    let may_run_on = is_capitals(&record.title) && record.column.is_none();
    let end = prose.iter().position(|line| may_run_on && is_a_subheading(line));
    let (lines, beyond) = prose.split_at(end.unwrap_or(prose.len()));
    let mut all: Vec<_> = paragraphs::read(lines).into_iter().map(|own| (Whose::Own, own)).collect();
    if let Some(column) = &record.column {
        for paragraph in paragraphs::read(&column.shared) {
            // One may say who swallows whole, and the next what comes of it.
            let title = stems(&paragraph.title);
            let leads_to_it =
                |own: &Paragraph| !title.is_empty() && title.iter().all(|word| stems(&own.text).contains(word));
            let earlier =
                all.last().filter(|(whose, own)| *whose != Whose::Own && own.is_a_section() && leads_to_it(own));
            all.push((earlier.map_or(whose(&paragraph, column), |(whose, _)| *whose), paragraph));
        }
        all.extend(paragraphs::read(&column.unplaced).into_iter().map(|own| (Whose::Unclear, own)));
    }
    let mut untitled = String::new();
    for (whose, paragraph) in all {
        let Paragraph { title, text } = &paragraph;
        if is_nil(text) || after_word(text, &["see main entry"]).is_some() || whose == Whose::Others {
        } else if title.is_empty()
            || is_any(bare(title.split('(').next().unwrap_or(title)), &FEATURES.of_prose)
            || names_a_kind(&paragraph, record)
        {
            untitled = untitled + text + " ";
        } else {
            titled(paragraph, whose == Whose::Own, record, draft);
        }
    }
    let words = format!(" {} ", names::words(&untitled).join(" "));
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

fn whose(paragraph: &Paragraph, column: &Column) -> Whose {
    let [title, text] = [&paragraph.title, &paragraph.text].map(|own| stems(own));
    let names = |words: &[String]| [&column.own, &column.others].map(|kind| kind.iter().any(|own| words.contains(own)));
    match (names(&title), names(&text[..text.len().min(SUBJECT)]), names(&text)) {
        ([false, true], ..) => Whose::Others,
        ([true, false], ..) | ([false, false], _, [false, false]) => Whose::Own,
        // `All but the queen`
        _ if FEATURES.contrasts.is_in(&paragraph.text) => Whose::Unclear,
        ([false, false], _, [true, false]) => Whose::Own,
        (_, [_, true], [false, _]) if !column.own.is_empty() => Whose::Others,
        _ => Whose::Unclear,
    }
}

/// Whether the title is only a creature's name, and the text tells what it is: `Allosaurus: A large carnivore.`
fn names_a_kind(Paragraph { title, text }: &Paragraph, record: &Record) -> bool {
    let is_in_the_header = |column: &Column| {
        let header = column.own.concat() + &column.others.concat();
        stems(title).iter().all(|word| word.len() > 3 && header.contains(word.as_str()))
    };
    (Monster::find(title).is_some() || record.column.as_ref().is_some_and(is_in_the_header))
        && !features::tells_of_a_rule(text)
}

/// Reads a paragraph. One that may be about another creature is never taken for an ability that is simulated.
fn titled(paragraph: Paragraph, is_its_own: bool, record: &Record, draft: &mut Draft) {
    let Paragraph { title, text } = &paragraph;
    let first_sentence = paragraph.first_sentence();
    let topic = if paragraph.is_a_section() { format!("{title} {first_sentence}") } else { title.clone() };
    let [ac, attacks, damage] = [Label::Ac, Label::Attacks, Label::Damage].map(|label| record.value(label));
    let figures = plain(&format!("{}; ac {ac}; {attacks} {damage}", record.title));
    let sentence = || {
        let is_known = bare(first_sentence) == bare(text) && abilities::is_known(first_sentence);
        is_known.then(|| Meaning { abilities: vec![first_sentence.to_owned()], notes: Vec::new() })
    };
    let meaning = features::meaning(&topic, text, &figures).or_else(sentence);
    let is_undead = is_any(title, &FEATURES.of_undead);
    if is_undead {
        draft.set("undead", true);
    }
    if let Some(Meaning { abilities, notes }) = meaning.filter(|own| is_its_own || own.abilities.is_empty()) {
        notes.iter().for_each(|note| draft.doubt(format!("of the paragraph \"{title}\": {note}")));
        if abilities.is_empty() {
            return draft.no_bearing(title);
        }
        let quoted: Vec<String> = abilities.iter().map(|own| format!("\"{}\"", bare(own))).collect();
        draft.note(format!("the paragraph \"{title}\" is read as {}", names::listed(&quoted, "and")));
        abilities.iter().for_each(|wording| abilities::list(wording, false, draft));
        draft.described.extend(abilities);
    } else if is_undead {
    } else if features::has_no_bearing(title, text) || Label::of_column(title) == Some(Label::NoBearing) {
        draft.no_bearing(title);
    } else {
        draft.not_simulated(paragraph.name());
        draft.doubted.push(paragraph);
    }
}
