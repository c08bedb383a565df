//! Stat blocks and spreadsheet rosters, turned into the fields of a scenario's combatants.
//!
//! Nothing is dropped or guessed silently: every choice made, and all text left unused, is in
//! [`Imported::notes`]. What cannot be read without a guess is an [`ImportError`].

mod attack;
mod blocks;
mod cell;
mod class;
mod column;
mod draft;
mod entry;
mod figure;
mod gear;
mod head;
mod health;
mod label;
mod roll;
mod routine;
mod scan;
mod sheet;
mod statblock;
#[cfg(test)]
mod tests;
mod text;

/// One combatant, as a scenario would give it.
#[derive(Debug, Clone)]
pub struct Imported {
    /// Combatant fields by their scenario names, each at most once.
    pub fields: Vec<(&'static str, toml::Value)>,
    /// The dice chosen for ranges, other readings, and whatever is not simulated or understood.
    pub notes: Vec<String>,
}

/// Why some text could not be imported.
#[derive(Debug, Clone)]
pub struct ImportError {
    /// The line of the file, from 1. A lone stat block, or a fault of the whole file, has none.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// How to mend it.
    pub mend: String,
}

impl ImportError {
    fn new(line: Option<usize>, message: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { line, message: message.into(), mend: mend.into() }
    }
}

/// Reads one stat block, such as `6 Gnolls (AC 5; MV 9"; HD 2; hp 9 each; #AT 1; D 2-8)`.
///
/// # Errors
///
/// Every figure that cannot be read; or that the text holds no stat block, or several.
pub fn statblock(text: &str) -> Result<Imported, Vec<ImportError>> {
    statblock::lone(text).finish()
}

/// Reads a whole file: a CSV roster, or any number of stat blocks. Each combatant comes with
/// the line on which it starts, from 1.
///
/// # Errors
///
/// All of the file's faults, in the order of their lines.
pub fn roster(text: &str) -> Result<Vec<(usize, Imported)>, Vec<ImportError>> {
    let text = text::plain_lines(text);
    let drafts = sheet::read(&text).unwrap_or_else(|| statblock::all(&text));
    let mut roster = Vec::new();
    let mut errors = Vec::new();
    for (line, draft) in drafts {
        match draft.finish() {
            Ok(imported) => roster.push((line, imported)),
            Err(faults) => errors.extend(faults),
        }
    }
    if roster.is_empty() && errors.is_empty() {
        errors.push(ImportError::new(
            None,
            "no combatant was found",
            "give stat blocks such as `Orc: AC 6; HD 1; D 1-8`, \
             or rows under a header such as `name,side,ac,hd,damage`",
        ));
    }
    errors.sort_by_key(|error| error.line);
    if errors.is_empty() { Ok(roster) } else { Err(errors) }
}
