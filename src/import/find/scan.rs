//! A line of figures cut into labelled entries.

use super::{Entry, letters};
use crate::import::forms::FORMS;
use crate::import::label::Label;
use crate::import::text::{after_word, depths, is_any, is_capitals, is_title, number, small_words, starts_with_digit};
use crate::import::words::{WORDS, is_unfinished};

/// The longest spelling that is taken for an abbreviation.
const SHORT: usize = 4;

/// The text before the first label, and the entries from there on. The text starts on `line`, and may be wrapped.
pub fn entries(text: &str, line: usize) -> (&str, Vec<Entry>) {
    let depths = depths(text);
    let mut scanner = Scanner { text, line, counted: 0, entries: Vec::new(), open: None, is_spelled_out: false };
    let (mut head, mut depth, mut resume) = (text, 0, 0);
    for (at, c) in text.char_indices() {
        if at < resume {
            continue;
        }
        if let Some(open) = scanner.open {
            // What a value holds in brackets is its own: `AC 5 (AC 7 from behind)`.
            // In `Fighter level 3 (AC 4`, the level is still part of what names it.
            let may_name_it = matches!(open.label, None | Some(Label::Level));
            let opens_a_block = may_name_it && c.is_uppercase() && text[..at].ends_with(['(', '[']);
            if depths[at] > depth && !(opens_a_block && scanner.label_at(at).is_some_and(Open::is_mark)) {
                continue;
            }
            let is_closed = depths[at] < depth;
            depth = depths[at];
            if is_closed || open.ends_at(text, at) {
                scanner.begin(at, Open::new(None, at, at + 1, at + 1));
                continue;
            }
        }
        let joined = |c: char| c.is_alphanumeric() || "'/#".contains(c);
        if (c.is_ascii_alphanumeric() || "#%".contains(c))
            && !text[..at].ends_with(joined)
            && let Some(next) = scanner.label_at(at).or_else(|| scanner.figure_first(at))
        {
            if scanner.open.is_none() {
                (head, depth) = (&text[..at], depths[at]);
                scanner.is_spelled_out = at == 0 && next.spelled > SHORT + 1;
            }
            resume = next.value.max(next.spelled);
            scanner.begin(at, next);
        }
    }
    scanner.begin(text.len(), Open::new(None, 0, 0, 0));
    (head, scanner.entries)
}

/// The entry being read, by the offsets of its start, its label's end and its value.
#[derive(Clone, Copy)]
struct Open {
    label: Option<Label>,
    start: usize,
    spelled: usize,
    value: usize,
}

impl Open {
    fn new(label: Option<Label>, start: usize, spelled: usize, value: usize) -> Self {
        Self { label, start, spelled, value }
    }

    fn is_mark(self) -> bool {
        self.label.is_some_and(Label::is_mark)
    }

    /// A semicolon or a cell ends a value. So does a sentence, unless the value is a name or a description.
    fn ends_at(self, text: &str, at: usize) -> bool {
        let ends_sentence = text[at..]
            .strip_prefix('.')
            .is_some_and(|next| next.starts_with([' ', '\n']) && next.trim_start().starts_with(char::is_uppercase));
        text[at..].starts_with([';', '\t'])
            || ends_sentence && !matches!(self.label, Some(Label::Name | Label::Description))
    }
}

struct Scanner<'a> {
    text: &'a str,
    /// The line at the offset `counted`.
    line: usize,
    counted: usize,
    entries: Vec<Entry>,
    open: Option<Open>,
    /// The line starts with a label in full, so a small `hp` in it is a unit.
    is_spelled_out: bool,
}

impl Scanner<'_> {
    /// Ends the open entry, and opens the next.
    fn begin(&mut self, end: usize, next: Open) {
        let Some(open) =
            self.open.replace(next).filter(|open| self.text[open.start..end].contains(char::is_alphanumeric))
        else {
            return;
        };
        self.line += self.text[self.counted..open.start].matches('\n').count();
        self.counted = open.start;
        // A dash or a stroke may stand between entries: `AC 6 - HD 1`.
        let value = self.text[open.value..end].trim().trim_end_matches(" -").trim_end_matches(" /");
        self.entries.push(Entry {
            label: open.label,
            spelling: self.text[open.start..open.spelled].to_owned(),
            value: value.trim_end_matches([',', '.', ' ', '\n']).to_owned(),
            line: self.line,
        });
    }

    fn starts_clause(&self, at: usize) -> bool {
        let before = self.text[..at].trim_end_matches([' ', '\n']);
        before.is_empty() || before.ends_with([';', ',', '.', '\t', '(', '[', ')', ']'])
    }

    /// Whether the open entry is free text, where "move" or "damage" is as likely just a word.
    fn in_prose(&self) -> bool {
        self.open.is_some_and(|open| open.label.is_none_or(Label::is_free_text))
    }

    /// Whether a sentence is under way, which may tell of some leader's "armor class 3".
    fn in_description(&self, at: usize) -> bool {
        let start = self.open.map_or(0, |open| open.start).max(self.text.floor_char_boundary(at.saturating_sub(200)));
        self.open.is_none_or(|open| open.label.is_none()) && small_words(&self.text[start..at]) > 6
    }

    /// Whether the last thing before the offset is a score, or a `D` that may be one.
    fn follows_a_score(&self, at: usize) -> bool {
        let Some(open) = self.open else { return false };
        let value = self.text[open.value..at].trim();
        match self.entries.last().filter(|_| open.label.is_none() && value.is_empty()) {
            Some(last) => letters::could_be_a_score(last.label, &last.value),
            None => letters::could_be_a_score(open.label, value),
        }
    }

    fn label_at(&self, at: usize) -> Option<Open> {
        let (label, rest) = Label::starting(&self.text[at..])?;
        let spelled = self.text.len() - rest.len();
        let (before, spelling) = (&self.text[..at], &self.text[at..spelled]);
        let within = self.open.and_then(|open| open.label);
        if letters::is_a_class(before, spelling, rest, self.open.is_none())
            && within != Some(Label::Save)
            && !self.follows_a_score(at)
        {
            // After a name it stays with that, as `F5` does.
            let is_apart = |open: &Open| open.label.is_some() || self.text[open.value..at].trim().is_empty();
            return self.open.filter(is_apart).map(|_| Open::new(None, at, at, at));
        }
        // The hyphen of `Str-11` is no minus.
        let is_never_negative = matches!(label, Label::Score(_) | Label::Int | Label::OtherScore | Label::Level);
        let has_a_hyphen = rest.strip_prefix('-').is_some_and(starts_with_digit) && !before.ends_with('-');
        if is_never_negative && has_a_hyphen && spelling.len() > 1 {
            return Some(Open::new(Some(label), at, spelled + 1, spelled + 1));
        }
        let item = before.rsplit([',', ';', ':', '\n']).next().unwrap_or_default();
        let is_in_doubt = matches!(label, Label::Ac | Label::Spells | Label::Int);
        if is_in_doubt && FORMS.no_label.is_in(&format!("{item}@{spelling}{}", &rest[..rest.floor_char_boundary(20)])) {
            return None;
        }
        // `Spells: Level 1: sleep; Level 2: web`
        let is_among_spells = || self.entries.last().is_some_and(|last| last.label == Some(Label::Spells));
        if let Some(list) = number(rest)
            .and_then(|(_, after)| after.strip_prefix(':'))
            .filter(|_| label == Label::Level && is_among_spells())
        {
            return Some(Open::new(Some(Label::Spells), at, spelled, self.text.len() - list.len()));
        }
        let colon = rest.trim_start_matches(' ').strip_prefix([':', '=', '\t']);
        let value = colon.unwrap_or(rest).trim_start();
        let figure = starts_with_digit(value.trim_start_matches(['-', '+', '<', '/', '(', '[', '"']))
            || value.strip_prefix(['d', '.']).is_some_and(starts_with_digit);
        let capitals = !spelling.contains(char::is_lowercase);
        let is_short = spelling.len() < SHORT || spelling.starts_with('#');
        let clause = self.starts_clause(at);
        let awaited = self.open.is_some_and(|open| open.value == at) && within.is_some();
        let fits = if spelling.trim_end_matches('.').len() == 1 {
            // `d6` is a die, `SZ S 3' tall` a size, and `SV D12 W13` a row of saving throws.
            let die = spelling == "d" && starts_with_digit(rest);
            let words = label == Label::Damage && clause && rest.starts_with([' ', '\n']);
            let in_saves = within == Some(Label::Save) && !before.trim_end().ends_with(',');
            let placed = clause || (capitals && self.open.is_some()) || !self.in_prose();
            let is_cell = self.is_spelled_out && before.ends_with('\t');
            !die && !awaited
                && !in_saves
                && !is_cell
                && (figure || words || colon.is_some())
                && placed
                && !spelling.ends_with('.')
        } else if within.is_some() && !clause && is_unfinished(before) && !before.trim_end().ends_with(['-', '/', '+'])
            || within == Some(label) && !clause && !label.is_mark()
            || label == Label::Level && follows_ordinal(before)
        {
            // `Morale by HD`, `SA hurls rocks for damage 2-16`
            false
        } else if colon.is_some() {
            let is_cell = rest.starts_with('\t') && at > 0;
            !is_cell || figure && !self.is_spelled_out || figure && clause && label.is_mark()
        } else if at == 0 && rest.starts_with([' ', '\n']) && heads_its_line(label, spelling, value) {
            true
        } else if !capitals && (self.is_spelled_out && !clause && is_short || !is_short && self.in_description(at)) {
            false
        } else if within.is_some_and(Label::is_list) && !capitals && !is_short && !label.is_mark() {
            // `SA poison, save at +2`
            false
        } else if label == Label::Gear && !figure {
            // In `1 x weapon (1d6)` and `by weapon +2` it is part of the value.
            clause && self.open.is_some() && !matches!(within, Some(Label::Attacks | Label::Damage))
        } else if is_any(spelling, &["at", "in", "hits", "weapon", "weapons"]) && !capitals {
            figure && clause && label != Label::Gear
        } else if figure {
            clause || capitals || label == Label::Hp || !self.in_prose()
        } else {
            // Without a figure or a colon it may be part of a name, or of `1-8 or by weapon`.
            let in_attack = matches!(within, Some(Label::Attacks | Label::Damage)) || self.is_spelled_out;
            let follows_name = before.trim_end().ends_with([':', '('])
                && matches!(label, Label::Alignment | Label::Int | Label::OtherScore);
            let placed = follows_name && is_short
                || self.open.is_some() && !awaited && if is_short { clause || capitals } else { clause && !in_attack };
            let is_linked = after_word(value, &WORDS.links).is_some() && label == Label::Save;
            label.takes_words() && value.starts_with(char::is_alphabetic) && placed && !is_linked
        };
        fits.then(|| Open::new(Some(label), at, spelled, self.text.len() - value.len()))
    }

    /// A figure that comes before its label: `10 hp`, `4+1 HD`.
    fn figure_first(&self, at: usize) -> Option<Open> {
        number(&self.text[at..])?;
        let awaited = self.open.is_some_and(|open| open.label.is_some() && open.value == at);
        let in_list = self.open.is_some_and(|open| matches!(open.label, Some(Label::Hp | Label::Hd)))
            && (!self.starts_clause(at) || self.open?.label == Some(Label::Hp));
        let signed = self.text[..at].trim_end().strip_suffix(['+', '-']).map(str::trim_end);
        if awaited || in_list || self.is_spelled_out || signed.is_some_and(|sum| sum.ends_with(char::is_numeric)) {
            return None;
        }
        let rest = self.text[at..].trim_start_matches(|c: char| c.is_ascii_digit() || "+-/d".contains(c)).trim_start();
        let (label, rest) = Label::starting(rest)?;
        let last = !starts_with_digit(rest.trim_start_matches([' ', '\n', ':', '=', '"']));
        let placed = (self.starts_clause(at) || !self.in_prose()) && !self.in_description(at);
        (matches!(label, Label::Hd | Label::Hp) && last && placed).then(|| Open::new(Some(label), at, at, at))
    }
}

/// Whether a label at the start of a line needs no colon: `SIZE Large`, but not `Size is no guide` or `SPELL WEAVER`.
fn heads_its_line(label: Label, spelling: &str, value: &str) -> bool {
    let could_start_a_name = matches!(label, Label::Spells | Label::Gear | Label::Class | Label::Level | Label::Count)
        || spelling.len() < SHORT && !is_capitals(spelling);
    let is_set_apart = is_capitals(spelling) || !value.starts_with(char::is_lowercase) && is_title(value);
    spelling.starts_with(char::is_uppercase) && !could_start_a_name && is_set_apart && !value.is_empty()
}

/// Whether the text ends as `5th ` does, so that the level has been given already.
fn follows_ordinal(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\n', '-']);
    let mut figures = WORDS.ordinal_endings.iter().filter_map(|suffix| before.strip_suffix(suffix.as_str()));
    figures.any(|figure| figure.ends_with(char::is_numeric))
        || before.rsplit([' ', '\n', ':']).next().is_some_and(|word| is_any(word, &WORDS.ordinals))
}
