//! Stat blocks and rosters, turned into the fields of a scenario's combatants.
//!
//! [`find`] cuts the input into records of labelled text, whatever its form; [`read`] turns a record into fields;
//! and [`write`] makes a scenario of them. A dungeon is first cut into [`rooms`].
//! Labels and other words are data, under `data/import`.
//!
//! Every piece of the input is read, known to have no bearing on a fight, or reported. What cannot be read without a
//! guess is an [`ImportError`].

mod find;
mod forms;
mod label;
mod mention;
mod presence;
mod read;
mod rooms;
mod sides;
#[cfg(test)]
mod tests;
mod text;
mod words;
mod write;

pub(crate) use read::prevailing;
pub use words::intelligence;
pub use write::{Written, scenario};

use crate::limits;
use crate::message::Message;

/// The most bytes in a stat block: several pages of a bestiary.
const LONGEST_BLOCK: usize = 20_000;

/// As many as a scenario could hold.
const MOST_RECORDS: usize = 2 * limits::COMBATANTS_A_SIDE;

const LABEL_THE_FIGURES: &str = "label the figures, as in `AC 6; MV 9\"; HD 1; hp 5; #AT 1; D 1-8`";

/// What the user can say that a file may not.
#[derive(Debug, Default)]
pub struct Options {
    /// The side of those that have none.
    pub side: Option<String>,
    /// The names of those who are the party, which makes the rest their foes.
    pub party: Vec<String>,
    /// Armour classes are ascending, though none is over 10.
    pub ascending: bool,
    /// An entry that cannot be read is left out with a note, and does not stop the rest.
    pub skip_unreadable: bool,
}

/// What a combatant says of itself beside its stat block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given<'a> {
    pub name: Option<&'a str>,
    pub monster: Option<&'a str>,
    pub has_class: bool,
}

/// One combatant, as a scenario would give it.
#[derive(Debug, Clone)]
pub struct Imported {
    /// Combatant fields by their scenario names, each at most once.
    pub fields: Vec<(&'static str, toml::Value)>,
    /// The choices that were made, and the text that was not used.
    pub notes: Vec<String>,
    /// Those of the notes that ask the reader to look again.
    pub doubts: Vec<String>,
    /// Treasure and the like.
    no_bearing: Vec<String>,
    /// Why it is a character's sheet that cannot be read with confidence.
    misgiving: Option<String>,
}

impl Imported {
    fn get(&self, field: &str) -> Option<&toml::Value> {
        self.fields.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }
}

/// Why some text could not be imported.
#[derive(Debug, Clone)]
pub struct ImportError {
    /// The line of the text, from 1. A fault of the whole has none.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// How to mend it.
    pub mend: Message,
}

impl ImportError {
    fn new(line: Option<usize>, message: impl Into<String>, mend: impl Into<Message>) -> Self {
        Self { line, message: message.into(), mend: mend.into() }
    }

    fn too_long(line: Option<usize>) -> Self {
        let cause = format!("the stat block is longer than the limit of {LONGEST_BLOCK} bytes");
        Self::new(line, cause, "leave out the description, and keep the figures")
    }
}

/// Reads one stat block, such as `6 Gnolls (AC 5; MV 9"; HD 2; hp 9 each; #AT 1; D 2-8)`.
///
/// # Errors
///
/// Every figure that cannot be read; or that the text holds no stat block, or several.
pub fn statblock(text: &str) -> Result<Imported, Vec<ImportError>> {
    statblock_of(text, Given::default())
}

/// As [`statblock`], for a combatant that has fields of its own.
pub fn statblock_of(text: &str, given: Given) -> Result<Imported, Vec<ImportError>> {
    if text.len() > LONGEST_BLOCK {
        return Err(vec![ImportError::too_long(None)]);
    }
    let found = find::records(text, true);
    let refuse = |cause: String, mend: Message| Err(vec![ImportError::new(None, cause, mend)]);
    match &found.records[..] {
        _ if !found.faults.is_empty() => Err(found.faults),
        [] => refuse(format!("no stat block was found in `{}`", text::brief(text)), LABEL_THE_FIGURES.into()),
        [record] => {
            let mut imported = read::combatant(record, read::ascending_at(&found.records).is_some(), given)?;
            imported.notes.extend(found.notes);
            // The combatant's own fields may say what its block does not.
            imported.notes.extend(imported.misgiving.clone());
            imported.doubts.extend(imported.misgiving.take());
            Ok(imported)
        }
        _ => refuse(
            "this is more than one stat block".to_owned(),
            Message::with_flags("give each combatant its own", ", or let `speedfactor import` part them"),
        ),
    }
}

/// Whether the text is stat blocks or a roster.
pub fn holds_combatants(text: &str) -> bool {
    !find::records(text, false).records.is_empty()
}
