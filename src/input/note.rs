//! Notes: what was assumed, and what is not simulated.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::message::Message;
use crate::names;

/// Names shown before "and so many more".
const MOST_NAMED: usize = 12;

/// How much a note matters, which settles where it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Weight {
    /// How a vague rule was read, or what the tables supplied. It is there for whoever asks.
    Detail,
    /// It could change the answer, and stands beside it.
    Warning,
    /// What is played is not all that was written. Even a picture says so.
    Omission,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    /// Whom or what it concerns; empty for the whole scenario.
    about: String,
    pub text: Message,
    pub weight: Weight,
}

impl Note {
    pub fn new(about: &str, text: impl Into<Message>) -> Self {
        Self { about: about.to_owned(), text: text.into(), weight: Weight::Warning }
    }

    pub fn weighing(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    /// With some words before it.
    pub fn after(self, words: &str) -> Self {
        Self { text: Message::from(words.to_owned()).then(self.text), ..self }
    }

    #[cfg(feature = "native")]
    pub fn is_about(&self, name: &str) -> bool {
        self.about == name
    }

    /// One line for each thing said, naming everyone of whom it is said.
    pub fn gather<'a>(notes: impl IntoIterator<Item = &'a Self>) -> Vec<Message> {
        let mut lines: Vec<(&Message, Vec<String>)> = Vec::new();
        let (mut line_of, mut seen) = (FxHashMap::default(), FxHashSet::default());
        for note in notes {
            let at = *line_of.entry(&note.text).or_insert(lines.len());
            if at == lines.len() {
                lines.push((&note.text, Vec::new()));
            }
            if !note.about.is_empty() && seen.insert(note) {
                lines[at].1.push(note.about.clone());
            }
        }
        let line = |(text, mut about): (&Message, Vec<String>)| {
            if about.len() > MOST_NAMED {
                let more = about.split_off(MOST_NAMED - 1).len();
                about.push(format!("{more} more"));
            }
            if about.is_empty() {
                text.clone()
            } else {
                Message::from(names::listed(&about, "and") + ": ").then(text.clone())
            }
        };
        lines.into_iter().map(line).collect()
    }
}
