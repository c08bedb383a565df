//! Lines joined where they were wrapped, and told apart as figures, headings or prose.

use super::markup::Line;
use super::{Entry, scan};
use crate::import::LONGEST_BLOCK;
use crate::import::forms::FORMS;
use crate::import::label::Label;
use crate::import::read::{gives_class, has_dice, is_a_term, is_gear, names_a_spell, starts_with_dice};
use crate::import::text::{bare, is_capitals, is_title, starts_with_digit, word_starts};
use crate::import::words::is_unfinished;

/// How many lines on a bracket may close.
const LONGEST_WRAP: usize = 12;

/// A line, or several that were wrapped from one. With no text it is a gap.
#[derive(Default)]
pub struct Passage {
    pub line: usize,
    pub text: String,
    pub heading: Option<u8>,
    /// What comes before its first label.
    pub head: String,
    pub entries: Vec<Entry>,
    /// It is one label and its value.
    pub is_stacked: bool,
    /// It is an item of a list.
    pub is_item: bool,
}

impl Passage {
    fn new(line: usize, text: &str) -> Self {
        let (mut head, mut entries) = scan::entries(&text[..text.floor_char_boundary(LONGEST_BLOCK)], line);
        let is_a_list = !entries.iter().any(|entry| entry.label.is_some_and(Label::is_mark));
        if let Some((label, spelling)) = heading_of_a_list(text).filter(|_| is_a_list) {
            let entry = Entry { label: Some(label), spelling: spelling.to_owned(), value: String::new(), line };
            (head, entries) = ("", vec![entry]);
        }
        let is_stacked = head.is_empty() && entries.iter().filter(|entry| entry.label.is_some()).count() == 1;
        if is_stacked {
            entries.truncate(1);
            entries[0].value = value_after(text, &entries[0].spelling);
        }
        Self { line, text: text.to_owned(), head: head.to_owned(), entries, is_stacked, ..Self::default() }
    }

    /// A line in which no figures are looked for.
    fn prose(line: &Line) -> Self {
        Self {
            line: line.number,
            text: line.text.clone(),
            head: line.text.clone(),
            heading: line.heading,
            ..Self::default()
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> + Clone {
        self.entries.iter().filter_map(|entry| entry.label)
    }

    /// Whether something that could be a name comes before its labels.
    pub fn is_named(&self) -> bool {
        // In `Borin, F6; LN; AC 1` the name is only the first clause.
        let is_whole = self.labels().filter(|own| own.is_mark()).count() > 1 || gives_class(&self.head);
        let head = bare(self.head.split(';').next().filter(|_| is_whole).unwrap_or(&self.head));
        let is_small = head.starts_with(char::is_lowercase)
            && !gives_class(&self.head)
            && self.labels().filter(|own| own.is_mark()).count() < 3;
        let is_a_value = || head.contains(';') || is_gear(head) || has_dice(head) && !head.contains(' ');
        head.starts_with(char::is_alphanumeric) && head.contains(char::is_alphabetic) && !is_small && !is_a_value()
    }

    /// Whether it starts with a label that no wrapped line would start with by chance.
    fn starts_with_label(&self) -> bool {
        let first = self.entries.first().filter(|_| self.head.is_empty());
        first.is_some_and(|first| first.spelling.len() > 1 || self.text[first.spelling.len()..].starts_with(':'))
    }

    /// Whether the line starts another stat block, whatever state this one is in.
    fn is_ended_by(&self, next: &Self) -> bool {
        let marks: Vec<Label> = next.labels().filter(|label| label.is_mark()).collect();
        let is_whole = marks.len() > 1 && marks.contains(&Label::Ac);
        let lists_a_class =
            next.text.contains([',', '(', ':']) && next.text.starts_with(char::is_uppercase) && gives_class(&next.head);
        next.is_named()
            && !self.text.ends_with(',')
            && (is_whole
                || marks.len() > 1 && self.labels().any(|own| marks.contains(&own))
                || lists_a_class && !is_unfinished(&self.text))
    }

    /// Whether it ends in a label that still lacks its value, and not in a unit or a word of prose.
    fn awaits_a_value(&self) -> bool {
        let tail = self.text.floor_char_boundary(self.text.len().saturating_sub(30));
        let is_awaiting = |at: usize| {
            let (before, spelling) = self.text.split_at(at);
            let Some((label, rest)) = Label::starting(spelling).filter(|_| !before.ends_with('/')) else {
                return false;
            };
            let is_set_off = before.trim_end().ends_with([',', ';', ':', '(', '[']);
            // `D by weapon` is whole.
            if label == Label::Gear && rest.is_empty() && !is_set_off && is_unfinished(before) {
                return false;
            }
            let is_among_figures =
                !self.entries.is_empty() && (!self.is_stacked || is_set_off || self.entries[0].spelling.len() < 4);
            let is_marked =
                is_capitals(spelling) && spelling.len() > 1 && !before.trim_end().ends_with(char::is_numeric);
            rest.trim() == ":"
                || rest.is_empty()
                    && !spelling.ends_with('.')
                    && (is_among_figures && (!label.is_free_text() || label == Label::Save)
                        || is_marked
                        || is_among_figures && is_capitals(spelling))
        };
        is_only_a_label(&self.text) || word_starts(&self.text[tail..]).any(|at| is_awaiting(tail + at))
    }

    /// Whether it is wrapped between two capitalised words: those of `Magic Missile`, or of the next block's `Hill Giant`.
    fn ends_inside_a_name(&self, next: &Self) -> bool {
        let Some(last) = self.entries.last().filter(|_| self.text.ends_with(char::is_alphabetic)) else { return false };
        let start = last.value.rsplit([',', ';']).next().unwrap_or_default().trim();
        let end = next.head.split([',', ';', '(', '.']).next().unwrap_or_default().trim();
        if ![start, end].iter().all(|part| part.starts_with(char::is_uppercase)) {
            return false;
        }
        let starts_a_block = last.label.is_none() && last.spelling == "." && !start.contains(' ');
        starts_a_block && !next.entries.is_empty() || is_a_term(&format!("{start} {end}"))
    }

    /// Whether the line starts a list of gear, which must not run into the last words of this one.
    fn needs_a_comma(&self, next: &Self) -> bool {
        let last = self.text.rsplit([' ', '\n']).next().unwrap_or_default();
        let first = next.text.split([',', ';', '(']).next().unwrap_or_default();
        first.starts_with(char::is_uppercase)
            && last.ends_with(char::is_alphanumeric)
            && is_gear(first)
            && !(is_unfinished(&self.text) || self.awaits_a_value() || is_gear(&format!("{last} {first}")))
            && !last.ends_with(|c: char| c.is_ascii_digit() && last.contains(['d', '-', '+']))
    }

    /// Whether the line carries on from this one.
    fn is_continued_by(&self, next: &Self, closes_later: bool) -> bool {
        let has_figures = !self.entries.is_empty();
        let is_labelled = next.starts_with_label();
        if closes_later {
            return !(self.is_stacked && is_labelled);
        } else if self.awaits_a_value() && !(is_only_a_label(&self.text) && self.is_ended_by(next)) {
            return !is_labelled || has_figures && !self.is_stacked;
        } else if self.ends_inside_a_name(next) {
            return true;
        } else if !has_figures || self.is_ended_by(next) || !self.is_stacked && is_a_row_of_chances(&next.text) {
            return false;
        } else if is_labelled {
            return !self.is_stacked && next.text.starts_with(char::is_lowercase);
        }
        let first_item = next.text.split([',', ';', '(']).next().unwrap_or_default();
        let is_numbered_title = next.text.split_once(' ').is_some_and(|(number, name)| {
            starts_with_digit(number)
                && name.starts_with(char::is_uppercase)
                && is_title(name)
                && !name.contains(char::is_numeric)
        });
        let lists_more = match self.entries[0].label {
            _ if !self.is_stacked => !next.entries.is_empty() && !self.text.ends_with('.') || is_gear(first_item),
            Some(Label::Attacks | Label::Damage) => has_dice(&next.text) && is_title(&next.text),
            _ => false,
        };
        lists_more || is_unfinished(&self.text) || !next.text.starts_with(char::is_uppercase) && !is_numbered_title
    }
}

/// A label of several words with which the text starts: `Foot Gear:`, `First Level Cleric Spells:`
fn heading_of_a_list(text: &str) -> Option<(Label, &str)> {
    let gear = FORMS.gear_heading.parts(text).map(|[_, heading]| (Label::Gear, heading));
    gear.or_else(|| {
        let [_, heading, list] = FORMS.spell_heading.parts(text)?;
        // `Spells: 14` is a saving throw, and `Spells per day` heads a row of numbers.
        let is_alone = bare(list).is_empty() && heading.to_lowercase().contains("spell");
        (FORMS.of_a_spell_heading.is_in(heading) && (is_alone || names_a_spell(list)))
            .then_some((Label::Spells, heading))
    })
}

/// All of a line but its label.
fn value_after(text: &str, spelling: &str) -> String {
    let value = text[spelling.len()..].trim_start_matches([':', '=', ' ']);
    value.strip_prefix(['\t', '\n']).unwrap_or(value).trim_end_matches([',', ';', ' ']).to_owned()
}

/// `41-50: Flying`, which is no wrapped part of the row above.
fn is_a_row_of_chances(text: &str) -> bool {
    text.split_once(':').is_some_and(|(faces, _)| starts_with_dice(faces) && !faces.contains(char::is_alphabetic))
}

fn is_only_a_label(text: &str) -> bool {
    let is_it = |(label, rest): (Label, &str)| {
        rest.trim() == ":" || rest.is_empty() && (!label.is_free_text() || is_capitals(text))
    };
    text.len() > 1 && !text.starts_with(char::is_lowercase) && Label::starting(text).is_some_and(is_it)
}

/// Whether the text leaves a bracket open that one of the next lines closes.
fn closes_later(text: &str, lines: &[Line]) -> bool {
    let balance = |text: &str| text.matches(['(', '[']).count() as i64 - text.matches([')', ']']).count() as i64;
    let mut open = balance(text);
    open > 0
        && lines.iter().take(LONGEST_WRAP).take_while(|line| !line.text.is_empty()).any(|line| {
            open += balance(&line.text);
            open <= 0
        })
}

/// Whether another row of a stacked block comes soon, with only the rest of a cell before it.
fn leads_to_a_row(lines: &[Line]) -> bool {
    let mut near =
        lines.iter().take(LONGEST_WRAP).take_while(|line| !line.text.is_empty() && !line.text.ends_with('.'));
    let next = near.find(|line| {
        is_capitals(line.text.split(' ').next().unwrap_or_default()) && line.text.len() > 3 || line.text.contains(':')
    });
    next.is_some_and(|line| Passage::new(0, &line.text).is_stacked)
}

/// The passage that starts with the first of the lines, and how many of them it takes.
fn joined(lines: &[Line]) -> (Passage, usize) {
    let first = &lines[0];
    let (mut passage, mut taken) = (Passage::new(first.number, &first.text), 1);
    let is_above_rows =
        || lines.get(1).is_some_and(|next| Passage::new(0, &next.text).is_stacked && !next.text.contains([';', ',']));
    let is_heading =
        first.heading.is_some() && passage.labels().filter(|label| label.is_mark()).count() < 2 && !passage.is_stacked;
    // `Hell hound, 3 HD` is only a title.
    let names_its_dice =
        is_title(&first.text) && !passage.starts_with_label() && passage.labels().all(|label| label == Label::Hd);
    let is_repeated = || {
        lines
            .iter()
            .skip(1)
            .take(LONGEST_WRAP)
            .any(|line| Label::starting(&line.text).is_some_and(|(label, _)| label == Label::Hd))
    };
    if first.text.is_empty()
        || is_heading
        || !passage.entries.is_empty() && names_its_dice && is_above_rows() && is_repeated()
    {
        return (Passage::prose(first), 1);
    }
    // A table that is copied with a cell to a line has gaps between its cells.
    let is_cell = is_only_a_label(&first.text);
    while passage.text.len() < LONGEST_BLOCK && taken < 4 * LONGEST_WRAP {
        let rest = &lines[taken..];
        let gaps = rest.iter().take(3).take_while(|line| is_cell && line.text.is_empty()).count();
        let Some(next) = rest.get(gaps).filter(|next| !next.text.is_empty() && next.heading.is_none() && !next.is_item)
        else {
            break;
        };
        let next = Passage::new(next.number, &next.text);
        let is_in_cell = taken > 1
            && passage.is_stacked
            && !next.starts_with_label()
            && !is_capitals(&next.text)
            && next.text.contains(' ');
        let is_cell_row = passage.labels().any(|label| label.is_mark() || label == Label::Attacks);
        let fills_a_cell = || is_in_cell && is_cell_row && gaps == 0 && leads_to_a_row(rest);
        if !passage.is_continued_by(&next, closes_later(&passage.text, rest)) && !fills_a_cell() {
            break;
        }
        taken += gaps + 1;
        let text = format!("{}{}\n{}", passage.text, if passage.needs_a_comma(&next) { "," } else { "" }, next.text);
        // The rest of a label in full is all its own, whatever it holds: `EXPERIENCE`, then `3 HD: 65`.
        if passage.is_stacked && passage.entries[0].spelling.len() > 5 && next.labels().count() < 2 {
            passage.entries[0].value = value_after(&text, &passage.entries[0].spelling);
            passage.text = text;
        } else {
            passage = Passage::new(first.number, &text);
        }
    }
    (Passage { is_item: first.is_item, ..passage }, taken)
}

pub fn read(mut lines: &[Line]) -> Vec<Passage> {
    let mut passages = Vec::new();
    while !lines.is_empty() {
        let (passage, taken) = joined(lines);
        if passage.entries.is_empty() && (passage.heading.is_some() || !gives_class(&passage.text)) {
            passages.extend(lines[..taken].iter().map(Passage::prose));
        } else {
            passages.push(passage);
        }
        lines = &lines[taken..];
    }
    passages
}
