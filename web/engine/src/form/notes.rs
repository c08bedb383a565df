//! What the importer said of a stat block. It stays with its combatant, as comments in the text.

use toml_edit::Table;

use super::form;
use crate::text::comments;

const NOTE: &str = "# Note: ";

/// Whether a note tells of something that was passed over, and not of how something was read.
pub fn is_unread(note: &str) -> bool {
    note.contains("not read") || note.contains("is left out")
}

pub fn in_comments(text: &str) -> Vec<String> {
    text.lines().filter_map(|line| line.strip_prefix(NOTE)).map(str::to_owned).collect()
}

pub fn as_comments(notes: &[String]) -> String {
    notes.iter().map(|note| format!("{NOTE}{note}\n")).collect()
}

/// The importer puts its comments after a combatant's keys, where they would go with the next table. This puts them first.
pub fn hoisted(text: &str) -> String {
    let (mut lines, mut top) = (Vec::<&str>::new(), None);
    for line in text.lines() {
        match &mut top {
            Some(at) if line.starts_with(NOTE) || line.starts_with("# No bearing") => {
                lines.insert(*at, line);
                *at += 1;
            }
            _ => lines.push(line),
        }
        if line.starts_with('[') {
            top = line.trim_end().ends_with("combatant]]").then_some(lines.len());
        }
    }
    lines.join("\n") + "\n"
}

pub fn of(member: &Table) -> Vec<String> {
    member.iter().flat_map(|(key, _)| in_comments(&comments(member, key))).collect()
}

pub fn forget_unread(member: &mut Table) {
    for (mut key, _) in member.iter_mut() {
        let over = key.leaf_decor().prefix().and_then(|own| own.as_str()).unwrap_or_default();
        let kept: String =
            over.split_inclusive('\n').filter(|line| !(line.starts_with(NOTE) && is_unread(line))).collect();
        key.leaf_decor_mut().set_prefix(kept);
    }
}

/// All that was not read of a scenario's stat blocks, each after its combatant's name.
pub fn unread(text: &str) -> Vec<String> {
    let members =
        Some(text).filter(|text| text.contains(NOTE)).and_then(|text| form(text).ok()).map(|form| form.members);
    members.iter().flatten().flat_map(|own| own.unread.iter().map(|note| format!("{}: {note}", own.name))).collect()
}
