//! A field as a form needs to know it.

use serde::Serialize;

use super::{Field, Kind};

/// A key of a scenario or a ruleset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Key {
    /// As it is written.
    pub name: &'static str,
    /// What it means.
    pub about: &'static str,
    /// It may be given a list.
    pub is_list: bool,
    /// It is true or false.
    pub is_switch: bool,
    /// It takes only text, even if that looks like a number.
    pub is_text: bool,
    /// All that it may be, if that is a few words.
    pub choices: &'static [&'static str],
}

impl Key {
    /// `None` for a field that holds tables.
    pub(crate) fn of(field: &Field) -> Option<Self> {
        let (is_list, kind) = if let Kind::Several(kind) = field.kind { (true, *kind) } else { (false, field.kind) };
        (!matches!(kind, Kind::Section(_) | Kind::Named(_))).then_some(Self {
            name: field.name,
            about: field.about,
            is_list,
            is_switch: matches!(kind, Kind::Switch),
            is_text: matches!(kind, Kind::Text),
            choices: if let Kind::Choice(choices) = kind { choices } else { &[] },
        })
    }
}
