//! The house rule's editor: where to start from, and how the rule differs from another.

use serde::Serialize;
use speedfactor::{Ruleset, catalogue};
use toml_edit::{DocumentMut, value};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Result, sent};
use crate::question::{HOUSE_RULE, files, within_limit};

#[derive(Serialize, Tsify)]
pub struct Start {
    text: String,
    /// The ruleset to compare it with.
    base: String,
}

/// A cookbook rule as it is written, or a ruleset with every option written out.
#[wasm_bindgen]
pub fn start_from(name: &str) -> Result<Ts<Start>> {
    if let Some((_, text)) = catalogue::house_rules().find(|(own, _)| *own == name) {
        let extended =
            text.parse::<DocumentMut>().ok().and_then(|file| Some(file.get("extends")?.as_str()?.to_owned()));
        let base = match extended {
            Some(base) => base,
            None => Ruleset::built_in()?[0].name().to_owned(),
        };
        return sent(Start { text: text.to_owned(), base });
    }
    let mut file: DocumentMut = Ruleset::load(name)?.to_toml().parse().unwrap_or_default();
    // Once it is edited, the original's title and summary would be untrue of it.
    file["title"] = value("My house rule");
    file["summary"] = value(format!("A house rule on {name}"));
    sent(Start { text: file.to_string(), base: name.to_owned() })
}

#[derive(Serialize, Tsify)]
pub struct Differences {
    /// A key, its value in the base, and its value in the house rule.
    rows: Vec<[String; 3]>,
}

#[wasm_bindgen]
pub fn differences(text: &str, base: &str) -> Result<Ts<Differences>> {
    within_limit(text.len())?;
    let own = Ruleset::load_from(HOUSE_RULE, &files(text))?;
    sent(Differences { rows: Ruleset::load(base)?.differences(&own) })
}
