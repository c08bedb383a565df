//! A scenario's named options, each of which is played in turn.

use serde::Serialize;
use speedfactor::{Draft, NamedOptions};
use toml_edit::{InlineTable, Item, Table, Value, value};
use tsify::Tsify;

use super::mentions::is_axis_of;
use super::sheet::Sheet;
use crate::text::{take, texts};

const OPTIONS: &str = "options";

/// One table of them.
#[derive(Clone, Serialize, Tsify)]
pub struct Options {
    /// The member that heads it, if one does.
    pub whose: Option<String>,
    pub names: Vec<String>,
    /// Each one's fields, by their whole keys.
    #[serde(skip)]
    pub fields: Vec<InlineTable>,
}

impl Options {
    /// Faulty ones are left as they are written, for the answer to tell of.
    pub fn of(draft: &Draft) -> Vec<Self> {
        let parsed = |text: &str| text.parse::<Value>().ok()?.as_inline_table().cloned();
        let table = |NamedOptions { whose, each }| {
            let fields = each.iter().map(|(_, fields)| parsed(fields)).collect::<Option<_>>()?;
            Some(Self { whose, names: each.into_iter().map(|(name, _)| name).collect(), fields })
        };
        draft.options().ok().and_then(|all| all.into_iter().map(table).collect()).unwrap_or_default()
    }

    /// What each option gives a key, if any of them gives it.
    pub fn values(&self, paths: &[String], key: &str) -> Option<Vec<Option<String>>> {
        let given = |fields: &InlineTable| {
            fields.iter().find(|(whole, _)| is_axis_of(whole, paths, key)).map(|(_, own)| texts(own).join(", "))
        };
        Some(self.fields.iter().map(given).collect::<Vec<_>>()).filter(|all| all.iter().any(Option::is_some))
    }

    /// Under a member's heading, its own fields need not name it.
    fn written(&self) -> Table {
        let prefix = self.whose.as_ref().map(|whose| format!("{whose}."));
        let short = |key: &str| {
            let own = prefix.as_ref().and_then(|prefix| key.strip_prefix(prefix));
            own.filter(|own| !own.contains('.')).unwrap_or(key).to_owned()
        };
        let line = |fields: &InlineTable| {
            let mut fields: InlineTable = fields.iter().map(|(key, own)| (short(key), own.clone())).collect();
            fields.fmt();
            value(fields)
        };
        self.names.iter().zip(self.fields.iter().map(line)).collect()
    }
}

fn written(all: &[Options]) -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    for own in all {
        match &own.whose {
            Some(whose) => table[whose] = Item::Table(own.written()),
            None => table.extend(own.written()),
        }
    }
    table
}

impl Sheet {
    /// They are written out afresh only if they change, since that loses their comments.
    pub fn change_options(&mut self, change: impl FnOnce(&mut Vec<Options>)) {
        let as_text = |all: &[Options]| toml_edit::DocumentMut::from(written(all)).to_string();
        let before = as_text(&self.options);
        change(&mut self.options);
        self.options.retain(|own| own.fields.iter().any(|fields| !fields.is_empty()));
        if as_text(&self.options) != before {
            take(&mut self.file, OPTIONS);
            self.file.insert(OPTIONS, Item::Table(written(&self.options)));
        }
    }
}
