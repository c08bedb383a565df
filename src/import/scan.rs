//! A stat block cut into labelled entries.

use super::label::Label;
use super::text::{after_word, bare, is_any, number, starts_with_digit};

/// The most bytes in a stat block: several pages of a bestiary.
pub const LONGEST: usize = 20_000;

/// A label and its value, or a stretch of text that has no label.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'a> {
    pub label: Option<Label>,
    /// The label as it was spelled.
    pub spelling: &'a str,
    pub value: &'a str,
    /// The label and the value together.
    pub whole: &'a str,
    /// Where it starts in the block.
    pub at: usize,
}

/// The text before the first label, and the entries from there on.
pub fn entries(text: &str) -> (&str, Vec<Entry<'_>>) {
    let depths = depths(text);
    let mut scanner = Scanner { text, entries: Vec::new(), open: None };
    let (mut head, mut depth, mut resume) = (text, 0, 0);
    for (at, c) in text.char_indices() {
        if at < resume {
            continue;
        }
        if let Some(open) = scanner.open {
            // What a value holds in brackets is its own: `AC 5 (AC 7 from behind)`.
            if depths[at] > depth {
                continue;
            }
            if depths[at] < depth || open.ends_at(text, at) {
                depth = depths[at];
                scanner.begin(at, Open::new(None, at + 1, at + 1, at + 1));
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
            }
            resume = next.value.max(next.spelled);
            scanner.begin(at, next);
        }
    }
    scanner.begin(text.len(), Open::new(None, 0, 0, 0));
    settle_letters(&mut scanner.entries);
    (head, scanner.entries)
}

/// How many pairs of brackets enclose each byte. A bracket without its mate counts for nothing.
fn depths(text: &str) -> Vec<i32> {
    let mut steps = vec![0; text.len()];
    let mut open = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        if b"([".contains(&byte) {
            open.push(at);
        } else if b")]".contains(&byte)
            && let Some(start) = open.pop()
        {
            steps[start] += 1;
            steps[at] -= 1;
        }
    }
    let mut depth = 0;
    for step in &mut steps {
        depth += *step;
        *step = depth;
    }
    steps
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

    /// A semicolon ends a value. So does a line, unless the next looks like its continuation.
    fn ends_at(self, text: &str, at: usize) -> bool {
        let fresh = |c: char| c.is_uppercase() || c == '\n' || c == '#';
        match text[at..].strip_prefix('\n') {
            Some(next) => next.starts_with(fresh) && !is_unfinished(&text[..at]),
            None => text[at..].starts_with(';'),
        }
    }
}

/// Whether the text ends in a comma, or in the `+2` that comes before a weapon's name.
fn is_unfinished(text: &str) -> bool {
    text.ends_with(',') || text.trim_end_matches(char::is_numeric).ends_with(", +")
}

struct Scanner<'a> {
    text: &'a str,
    entries: Vec<Entry<'a>>,
    open: Option<Open>,
}

impl Scanner<'_> {
    /// Ends the open entry, and opens the next.
    fn begin(&mut self, end: usize, next: Open) {
        let Some(open) = self.open.replace(next) else {
            return;
        };
        let whole = &self.text[open.start..end];
        if whole.contains(char::is_alphanumeric) {
            // A dash or a stroke may stand between entries: `AC 6 - HD 1`.
            let value = self.text[open.value..end].trim();
            let value = value.trim_end_matches(" -").trim_end_matches(" /");
            self.entries.push(Entry {
                label: open.label,
                spelling: &self.text[open.start..open.spelled],
                value: value.trim_end_matches([',', '.', ' ', '\n']),
                whole: bare(whole),
                at: open.start,
            });
        }
    }

    fn starts_clause(&self, at: usize) -> bool {
        let before = self.text[..at].trim_end_matches(' ');
        before.is_empty() || before.ends_with([';', ',', '.', '\n', '(', '[', ')', ']'])
    }

    /// Whether the open entry is free text, where "move" or "damage" is as likely just a word.
    fn in_prose(&self) -> bool {
        self.open.is_some_and(|open| open.label.is_none_or(Label::is_free_text))
    }

    /// Whether a sentence is under way, which may tell of some leader's "armor class 3".
    fn in_description(&self, at: usize) -> bool {
        let start = match self.open {
            Some(open) if open.label.is_some() => return false,
            Some(open) => open.start,
            None => 0,
        };
        let words = self.text[start..at].rsplit([' ', '\n']).take(40);
        let is_plain = |word: &&str| word.starts_with(char::is_lowercase);
        words.filter(is_plain).nth(6).is_some()
    }

    fn label_at(&self, at: usize) -> Option<Open> {
        let (label, rest) = Label::starting(&self.text[at..])?;
        let spelled = self.text.len() - rest.len();
        let spelling = &self.text[at..spelled];
        let colon = after_word(rest, &[":", "="]);
        let value = colon.unwrap_or(rest).trim_start();
        let figure = starts_with_digit(value.trim_start_matches(['-', '+', '<', '/', '(', '[']))
            || value.strip_prefix(['d', '.']).is_some_and(starts_with_digit);
        let capitals = !spelling.contains(char::is_lowercase);
        let clause = self.starts_clause(at);
        let within = self.open.and_then(|open| open.label);
        let awaited = self.open.is_some_and(|open| open.value == at) && within.is_some();
        let fits = if spelling.trim_end_matches('.').len() == 1 {
            // `d6` is a die, `SZ S 3' tall` a size, and `SV D12 W13` a row of saving throws.
            let die = spelling == "d" && starts_with_digit(rest);
            let words = label == Label::Damage && clause && rest.starts_with([' ', '\n']);
            let free = !die && !awaited && within != Some(Label::Save);
            let placed = clause || (capitals && self.open.is_some()) || !self.in_prose();
            free && (figure || words || colon.is_some()) && placed && !spelling.ends_with('.')
        } else if label == Label::Level && follows_ordinal(&self.text[..at]) {
            false
        } else if colon.is_some() {
            true
        } else if spelling.len() > 3 && !capitals && self.in_description(at) {
            false
        } else if after_word(spelling, &["weapon", "weapons"]).is_some() {
            // In `1 x weapon (1d6)` and `by weapon +2` it is part of the value.
            let in_attack = matches!(within, Some(Label::Attacks | Label::Damage));
            clause && !in_attack && self.open.is_some()
        } else if is_any(spelling, &["at", "in", "hits"]) && !capitals {
            figure && clause
        } else if figure {
            clause || capitals || is_any(spelling, &["hp"]) || !self.in_prose()
        } else {
            // Without a figure or a colon it may be part of a name, or of `1-8 or by weapon`.
            let short = spelling.len() <= 3 || spelling.starts_with('#');
            let placed = self.open.is_some() && !awaited && (clause || (capitals && short));
            let opens = value.starts_with(char::is_alphabetic);
            let own_line = rest.starts_with('\n') && clause;
            label.takes_words() && opens && (placed || own_line)
        };
        // An empty value must not swallow the label of the next line.
        let vacant = colon.is_some_and(|rest| rest.starts_with('\n'))
            && value.lines().next().is_some_and(|line| line.contains(':'));
        let value = colon.filter(|_| vacant).unwrap_or(value);
        fits.then(|| Open::new(Some(label), at, spelled, self.text.len() - value.len()))
    }

    /// A figure that comes before its label: `10 hp`, `4+1 HD`.
    fn figure_first(&self, at: usize) -> Option<Open> {
        let before = self.text[..at].trim_end();
        let awaited = self.open.is_some_and(|o| o.label.is_some() && o.value == at);
        let in_list = self.open.is_some_and(|o| o.label == Some(Label::HitPoints));
        let signed = before.strip_suffix(['+', '-']).map(str::trim_end);
        if awaited || in_list || signed.is_some_and(|sum| sum.ends_with(char::is_numeric)) {
            return None;
        }
        number(&self.text[at..])?;
        let rest = self.text[at..].trim_start_matches(|c: char| c.is_ascii_digit() || "+-/d".contains(c)).trim_start();
        let (label, rest) = Label::starting(rest)?;
        let next = rest.trim_start_matches([' ', ':', '=']);
        let last = !starts_with_digit(next.trim_start());
        let placed = (self.starts_clause(at) || !self.in_prose()) && !self.in_description(at);
        (matches!(label, Label::HitDice | Label::HitPoints) && last && placed)
            .then(|| Open::new(Some(label), at, at, at))
    }
}

/// Whether the text ends as `5th ` does, so that the level has been given already.
fn follows_ordinal(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '-']);
    let figure = |suffix| before.strip_suffix(suffix);
    let mut figures = ["st", "nd", "rd", "th"].into_iter().filter_map(figure);
    figures.any(|figure| figure.ends_with(char::is_numeric))
}

/// Tells `D 12` for Dexterity from damage, and `C5` for a cleric from Constitution.
fn settle_letters(entries: &mut [Entry]) {
    let is_score = |entry: &Entry| match entry.label {
        Some(Label::Ability(_)) => true,
        _ => is_any(entry.spelling, &["int", "intelligence"]) && number(entry.value).is_some(),
    };
    for index in 0..entries.len() {
        let entry = entries[index];
        if !is_any(entry.spelling, &["c", "d", "i"]) {
            continue;
        }
        let score = number(entry.value).is_some_and(|(score, rest)| {
            let dice = after_word(rest, &["-", "d", "/", "+"]).is_some();
            score >= 3 && !dice
        });
        let (earlier, later) = (&entries[..index], &entries[index + 1..]);
        let follows = |label| earlier.last().is_some_and(|e| e.label == Some(label));
        let damage_given = earlier.iter().any(|e| e.label == Some(Label::Damage));
        let among_scores =
            earlier.last().is_some_and(is_score) || (later.first().is_some_and(is_score) && !follows(Label::Attacks));
        let is_d = entry.label == Some(Label::Damage);
        let glued = !entry.whole.starts_with("D ") && !entry.whole.contains(['-', 'd', ':']);
        let level = number(entry.value).is_some_and(|(n, _)| n < 10 || !entry.whole.contains(' '));
        if is_d && score && (among_scores || damage_given) {
            entries[index].label = Some(Label::Ability(Some("dex")));
        } else if glued && level && !among_scores && !follows(Label::Attacks) {
            entries[index].label = None;
            entries[index].value = entry.whole;
        }
    }
}
