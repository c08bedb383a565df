//! What can go wrong, and how it is told: the place, the cause and the mend.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{Level, Renderer, Snippet};

use crate::message::Message;

/// The most faults shown at once; a file with more is not the kind of file we expected.
const MOST_SHOWN: usize = 50;

/// A file's name and text.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Where a value was typed.
#[derive(Clone, Debug, Default)]
pub enum Place {
    #[default]
    Nowhere,
    In(Arc<Source>, Range<usize>),
    /// An option on the command line, as typed.
    Option(Arc<str>),
}

impl Place {
    pub fn option(text: impl Into<Arc<str>>) -> Self {
        Self::Option(text.into())
    }

    /// A whole line, counted from 1.
    pub fn line(source: &Arc<Source>, line: usize) -> Self {
        let mut lines = source.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        Self::In(source.clone(), start..start + lines.next().unwrap_or_default().trim_end().len())
    }

    /// A fault at this place.
    pub fn fault(&self, cause: impl Into<String>, mend: impl Into<Message>) -> Fault {
        Fault { place: self.clone(), cause: cause.into(), mend: mend.into() }
    }

    fn offset(&self) -> Option<(&str, usize)> {
        match self {
            Self::In(source, span) => Some((&source.name, span.start)),
            _ => None,
        }
    }
}

/// One thing wrong with the input.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(crate) place: Place,
    /// What is wrong, in words that suit any interface.
    pub cause: String,
    /// How to put it right.
    pub mend: Message,
}

impl Fault {
    /// A fault that belongs to no one place.
    pub fn new(cause: impl Into<String>, mend: impl Into<Message>) -> Self {
        Place::Nowhere.fault(cause, mend)
    }

    /// The file that it is in, and its line there, counted from 1.
    pub fn line(&self) -> Option<(&str, usize)> {
        let Place::In(source, span) = &self.place else { return None };
        let before = &source.text[..source.text.floor_char_boundary(span.start)];
        Some((&source.name, before.matches('\n').count() + 1))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (cause, mend) = (clip(&self.cause), clip(&self.mend.to_string()));
        match &self.place {
            Place::Nowhere => write!(f, "error: {cause}\n  help: {mend}"),
            Place::Option(typed) => write!(f, "error: {cause}\n  in: {}\n  help: {mend}", clip(typed)),
            Place::In(source, span) => {
                let text = &source.text;
                let start = text.floor_char_boundary(span.start);
                let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
                let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
                let line = text[..start].matches('\n').count() + 1;
                // Only the neighbourhood of a very long line is worth showing.
                let from = text.floor_char_boundary(start.saturating_sub(100)).max(line_start);
                let to = text.floor_char_boundary(start + 200).min(line_end);
                let shown = format!("{} ", &text[from..to]).replace(|c: char| c.is_ascii_control(), " ");
                let end = text.floor_char_boundary(span.end).clamp(start, to);
                let origin = format!("{}, line {line}", source.name);
                let snippet =
                    Snippet::source(&shown).line_start(line).annotation(Level::Error.span(start - from..end - from));
                let title = format!("{origin}: {cause}");
                let message = Level::Error.title(&title).snippet(snippet).footer(Level::Help.title(&mend));
                write!(f, "{}", Renderer::plain().render(message))
            }
        }
    }
}

/// The system's reason for a failure, without its error number.
pub(crate) fn plainly(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// Keeps a message readable when it quotes an enormous value.
fn clip(text: &str) -> String {
    match text.char_indices().nth(900) {
        Some((at, _)) => format!(
            "{} … {}",
            &text[..text.floor_char_boundary(at / 3)],
            &text[text.floor_char_boundary(text.len() - 150)..]
        ),
        None => text.to_owned(),
    }
}

/// Why a call failed.
#[derive(Clone, Debug)]
pub enum Error {
    /// The input is at fault; every fault found is listed.
    Input(Vec<Fault>),
    /// Something else went wrong, such as a full disk.
    Failed(String),
}

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Gives the value if no fault was found, and otherwise all the faults in the file's order.
    pub(crate) fn unless<T>(mut faults: Vec<Fault>, value: T) -> Result<T> {
        if faults.is_empty() {
            return Ok(value);
        }
        faults.sort_by(|a, b| a.place.offset().cmp(&b.place.offset()));
        faults.dedup_by(|a, b| a.cause == b.cause && a.place.offset() == b.place.offset());
        Err(Self::Input(faults))
    }

    pub(crate) fn into_faults(self) -> Vec<Fault> {
        match self {
            Self::Input(faults) => faults,
            Self::Failed(why) => vec![Fault::new(why, "try again")],
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Input(vec![fault])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Failed(why) => write!(f, "error: {why}"),
            Self::Input(faults) => {
                let shown: Vec<String> = faults.iter().take(MOST_SHOWN).map(Fault::to_string).collect();
                write!(f, "{}", shown.join("\n\n"))?;
                match faults.len().checked_sub(MOST_SHOWN) {
                    Some(more @ 1..) => write!(f, "\n\n… and {more} more"),
                    _ => Ok(()),
                }
            }
        }
    }
}

impl std::error::Error for Error {}
