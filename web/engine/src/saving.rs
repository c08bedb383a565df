//! The files that are saved and opened.

use serde::Serialize;
use speedfactor::{Draft, Error, Remedy};
use toml_edit::Value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Result, sent};
use crate::question::{HOUSE_RULE, SCENARIO_FILE};
use crate::text::{get, parse, take};

const CARRIED: &str = "house_rule";

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum FileKind {
    Scenario,
    Ruleset,
    /// TOML that does not say which of those it is.
    Either,
    /// Anything else, which only the importer could read.
    Roster,
}

/// What a file is, so that opening it in the wrong place replaces nothing. One with a slip in it is still known.
#[wasm_bindgen]
pub fn kind_of(text: &str) -> Result<Ts<FileKind>> {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_lowercase() || "_. ".contains(c));
    let keys = text.lines().map(str::trim).filter_map(|line| match line.strip_prefix('[') {
        Some(heading) => heading.strip_suffix(']').map(|own| own.trim_matches(['[', ']'])),
        None => line.split_once('=').map(|(key, _)| key.trim()),
    });
    let keys: Vec<&str> = keys.filter(|key| is_key(key)).collect();
    let has_any = |marks: &[&str]| keys.iter().any(|key| marks.contains(key));
    let faults = match Draft::parse(SCENARIO_FILE, text) {
        Ok(draft) if !draft.names().is_empty() => return sent(FileKind::Scenario),
        Err(Error::Input(faults)) => faults,
        _ => Vec::new(),
    };
    let is_a_ruleset =
        faults.iter().flat_map(|own| own.mend.remedies()).any(|own| matches!(own, Remedy::OpenAsRuleset(_)));
    sent(match () {
        _ if has_any(&["combatant", "encounter", "rounds", "distance"]) => FileKind::Scenario,
        _ if is_a_ruleset || has_any(&["extends", "timing"]) => FileKind::Ruleset,
        _ if !keys.is_empty() && (faults.is_empty() || has_any(&["title"])) => FileKind::Either,
        _ => FileKind::Roster,
    })
}

/// A fight's file. It carries the house rule that it is played under, and so means the same wherever it is opened.
#[wasm_bindgen]
pub fn packed(text: &str, house_rule: &str) -> String {
    let has_one = parse(text).is_ok_and(|file| get(file.as_table(), CARRIED).is_some());
    match text.contains(HOUSE_RULE) && !house_rule.is_empty() && !has_one {
        true => format!("{CARRIED} = {}\n{text}", Value::from(house_rule)),
        false => text.to_owned(),
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Unpacked {
    text: String,
    house_rule: Option<String>,
}

/// A fight, and any house rule that it carried.
#[wasm_bindgen]
pub fn unpacked(text: &str) -> Result<Ts<Unpacked>> {
    let parted = parse(text).ok().and_then(|file| {
        let mut file = file.into_mut();
        let house_rule = take(&mut file, CARRIED)?.as_str()?.to_owned();
        Some(Unpacked { text: file.to_string(), house_rule: Some(house_rule) })
    });
    sent(parted.unwrap_or(Unpacked { text: text.to_owned(), house_rule: None }))
}
