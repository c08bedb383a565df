//! What comes before the first label: a name, and perhaps a count.

use super::draft::Draft;
use super::{class, gear, is_a_term, known, roll};
use crate::import::forms::FORMS;
use crate::import::text::{
    after_word, bare, bracketed, is_name, is_title, number, number_after, small_words, squeeze, word_starts,
};
use crate::import::words::WORDS;

/// In words.
const LONGEST_TITLE: usize = 7;

/// Reads the title above a stat block, and what comes before its first label.
pub fn read(title: &str, head: &str, draft: &mut Draft) {
    let is_untitled = title.trim().is_empty();
    // A name on the line of the figures is surer than one above it.
    for (text, is_title) in [(squeeze(head), false), (squeeze(title), true)] {
        let text = without_role(&text, draft);
        let line = class::take(text.trim_start_matches(['#', ' ']), draft);
        let line = line.trim_end_matches([' ', ',', ';', '(', '[', '/']).trim_start_matches([' ', ',', ';']);
        let first = line.split([',', ';']).next().unwrap_or(line);
        let is_a_description =
            after_word(line, &["a", "an"]).is_some() && class::mentions_class(line) && gear::mentions_gear(line);
        // A character may be called Bo or Pike. Its name comes before its class, and its gear after.
        let is_one_word = first.starts_with(char::is_uppercase) && !bare(first).contains([' ', '+']);
        let is_a_name = text.trim_start_matches(['#', ' ']).starts_with(first.trim_end())
            && (first.contains(':') || is_one_word && (is_title || is_untitled));
        let leaves_it_to_the_title =
            !is_title && !is_untitled && class::is_a_calling(text.split([',', ';', '(']).next().unwrap_or_default());
        if draft.has("name")
            || class::starts_with_an_alignment(line)
            || leaves_it_to_the_title
            || is_a_description
            || draft.has("class") && gear::is_gear(first) && !is_a_name
        {
            gear::read_remarks(line, draft);
        } else {
            let (prose, title) = line.split_at(if is_title { 0 } else { title_start(line, text) });
            draft.not_read(prose);
            name(title, draft);
        }
    }
    let name = draft.text("name").unwrap_or_default().to_owned();
    if !draft.has("hd")
        && !draft.has("class")
        && !draft.has("monster")
        && name.len() > 3
        && class::take_whole(&name, draft)
    {
        draft.note("its name gives its class".to_owned());
    }
}

/// Takes off a label that stands before a name: `Henchman: Pim`. In `Dave: Thorgrim` either could be the name.
fn without_role<'a>(text: &'a str, draft: &mut Draft) -> &'a str {
    let is_a_label =
        |label: &str| small_words(label) < 3 && !label.contains([',', ';', '(']) && !class::gives_class(label);
    let Some((label, rest)) = text.split_once(": ").filter(|(label, _)| is_a_label(label)) else { return text };
    let before_class = class::take(rest, &mut Draft::default());
    let name = bare(before_class.split([',', ';', '(', ':']).next().unwrap_or_default());
    let counted = leading_count(name).map(|(_, kind)| kind);
    let is_a_monster = known::find(counted.unwrap_or(name)).is_some();
    let is_gear = gear::mentions_gear(counted.unwrap_or(name).trim_end_matches(" each")) && before_class == rest;
    let is_a_part = class::is_a_calling(name) || is_a_term(name) || is_gear;
    if is_a_part || !(is_a_monster || counted.is_some() || is_name(name) && small_words(name) < 2) {
        return text;
    } else if FORMS.role.is_in(text) || counted.is_some() && is_a_monster {
        draft.no_bearing(label);
        return rest;
    } else if counted.is_some() || label.contains(char::is_alphabetic) && known::find(label).is_none() {
        draft.clashes.push(("name", format!("\"{label}\" and as \"{name}\"")));
    }
    text
}

/// Where the name starts: in `The room holds 6 orcs`, at the count. The line is the `text` without its class, after
/// which a number is no count: `Odo, F4, 20 arrows`.
fn title_start(line: &str, text: &str) -> usize {
    let is_name = |text: &str| is_title(text.split(['(', ',', ':', ';']).next().unwrap_or(text));
    let is_count = |&at: &usize| {
        let (before, here) = line.split_at(at);
        leading_count(here).is_some()
            && (before.split_whitespace().nth(2).is_some() || before.starts_with(char::is_lowercase))
            && !before.contains('(')
    };
    let starts: Vec<_> = word_starts(line).take_while(|&at| text.contains(&line[..at])).collect();
    // `led by a chieftain`
    let follows_article = |&at: &usize| {
        (line.starts_with(char::is_lowercase) || small_words(&line[..at]) > 2)
            && [" a ", " an ", " the ", " their "].iter().any(|word| line[..at].ends_with(word))
    };
    let last = || starts.iter().copied().rev().take(LONGEST_TITLE);
    match last().find(is_count).or_else(|| last().find(follows_article)) {
        Some(at) if is_name(&line[at..]) => at,
        _ if is_name(line.trim_end_matches('.')) && (!line.ends_with('.') || line.len() < 30) => 0,
        _ => line.len(),
    }
}

/// Reads a name, with the count and remarks that may go with it.
pub fn name(title: &str, draft: &mut Draft) {
    let mut title = bare(title).trim_start_matches(['-', ' ']);
    title = after_word(title, &["a ", "an "]).filter(|rest| rest.starts_with(char::is_lowercase)).unwrap_or(title);
    // `12. Guards` is a key to the map.
    if let Some((_, rest)) = number(title)
        && let Some(rest) = rest.strip_prefix(['.', ')', ':'])
    {
        title = rest.trim_start();
    }
    if let Some((count, rest)) = leading_count(title) {
        if after_word(rest, &["dozen", "score", "hundred"]).is_some() {
            draft.unreadable("a number of creatures", title, "`24 orcs`");
        }
        draft.set("count", count);
        title = rest;
    } else if let Some(rest) =
        roll::after(title).filter(|rest| rest.starts_with(' ') && title.contains(char::is_lowercase))
    {
        random_count(&title[..title.len() - rest.len()], draft);
        title = rest;
    }
    let end = title.find(['(', '[', ':', ';']).unwrap_or(title.len());
    let (mut name, mut remarks) = title.split_at(end);
    if let Some((inside, rest)) = bracketed(remarks) {
        if let Some(count) = lone_count(inside) {
            draft.set("count", count);
            remarks = rest;
        } else if roll::starts(inside) {
            random_count(inside, draft);
            remarks = rest;
        }
    }
    if let Some((count, rest)) = trailing_count(bare(name)) {
        draft.set("count", count);
        name = rest;
    }
    // A comma is part of `Rat, Giant`, but not of `Aldo, human male`.
    if let Some((first, rest)) = name.split_once(',')
        && (draft.has("class")
            || class::spelled_level(rest).is_some()
            || !draft.has("hd") && (gear::mentions_gear(rest) || draft.has("hp") && class::is_a_calling(rest))
            || class::take_whole(bare(rest.split(',').next().unwrap_or(rest)), &mut Draft::default()))
    {
        gear::read_remarks(rest, draft);
        name = first;
    }
    if name.contains(char::is_alphanumeric) {
        // What parted it from its class may be left: `Orla /`, `Gimli the`.
        let name = bare(name).trim_end_matches([' ', '/']);
        draft.set("name", squeeze(name.strip_suffix(" the").unwrap_or(name)));
    }
    gear::read_remarks(
        if remarks.contains([')', ']']) { remarks } else { remarks.trim_start_matches(['(', '[']) },
        draft,
    );
}

pub fn random_count(range: &str, draft: &mut Draft) {
    draft.doubt(format!("its number is random ({range}), and one is taken: give a `count` for more"));
}

/// `6 Gnolls`, `6 x Gnoll`, `Six gnolls`, but not `Two-headed troll` or `3rd guard`.
pub fn leading_count(text: &str) -> Option<(i32, &str)> {
    let in_words = || WORDS.numbers.iter().find_map(|(word, count)| Some((*count, after_word(text, &[word])?)));
    let (count, rest) = number(text).or_else(in_words)?;
    let rest = after_word(rest, &["x"]).unwrap_or(rest);
    let name = rest.strip_prefix(' ')?;
    let is_measure = after_word(name, &["hd", "headed"]).is_some();
    (name.starts_with(char::is_alphabetic) && !roll::starts(text) && !is_measure).then_some((count, name))
}

/// A word that is a count: `6`, `6x`, `Six`.
pub fn count_in(word: &str) -> Option<i32> {
    leading_count(&format!("{word} orcs")).filter(|(_, name)| *name == "orcs").map(|(count, _)| count)
}

/// `3`, `x3` or `3x`, and nothing else.
fn lone_count(text: &str) -> Option<i32> {
    let (count, rest) = number(text).or_else(|| number_after(text, &["x"]))?;
    matches!(rest.trim(), "" | "x" | "total").then_some(count)
}

/// `darts (6)`, `web x2`, `web 2x`
pub fn trailing_count(text: &str) -> Option<(i32, &str)> {
    word_starts(text).skip(1).find_map(|at| {
        let (name, rest) = text.split_at(at);
        let count = lone_count(rest.trim_end_matches(')'))?;
        (name.ends_with('(') || rest.contains(['x', 'X'])).then(|| (count, bare(name)))
    })
}
