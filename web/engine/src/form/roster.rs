//! Stat blocks and roster files, added to the form.

use serde::{Deserialize, Serialize};
use speedfactor::{ImportOptions, import_roster, unused_name};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::edit::{Side, add, members, open, retitled, set};
use super::{combatants, form, parse};
use crate::problem::{Result, sent};
use crate::question::within_limit;
use crate::remedies::ON_THE_PAGE;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// The file's name, whose ending says whether it is a workbook.
    name: String,
    ascending: bool,
    skip_unreadable: bool,
}

#[derive(Serialize, Tsify)]
pub struct Imported {
    text: String,
    notes: Vec<String>,
}

/// Adds a roster to one side. One that names both sides takes the place of everyone.
#[wasm_bindgen]
pub fn add_roster(text: &str, side: Ts<Side>, bytes: &[u8], reading: Ts<Reading>) -> Result<Ts<Imported>> {
    let (side, reading) = (side.to_rust()?, reading.to_rust()?);
    within_limit(bytes.len())?;
    let Reading { name, ascending, skip_unreadable } = reading;
    let options =
        ImportOptions { side: Some(side.name.clone()), ascending, skip_unreadable, ..ImportOptions::default() };
    let written = import_roster(&name, bytes, &options)?;
    let mut notes: Vec<String> =
        written.remarks().iter().map(|note| note.worded(ON_THE_PAGE)).filter(|note| !note.is_empty()).collect();

    let (before, theirs) = (form(text)?, form(&written.text)?);
    let (mut file, mut roster) = (open(text)?, open(&written.text)?);
    if theirs.sides.len() > 1 {
        members(&mut file).clear();
        notes.insert(0, "the roster names its own sides, so it takes the place of everyone".to_owned());
    } else {
        let mut taken: Vec<String> = before.members.iter().map(|member| member.name.clone()).collect();
        for (table, member) in members(&mut roster).iter_mut().zip(&theirs.members) {
            taken.push(unused_name(&member.name, taken.iter().map(String::as_str)));
            set(table, "name", &taken[taken.len() - 1..]);
            set(table, "side", std::slice::from_ref(&side.name));
        }
    }
    let roster = roster.to_string();
    let start = combatants(&parse(&roster)?.1).first().map_or(0, |&(_, start)| start);
    sent(Imported { text: retitled(&add(&file.to_string(), &side, &roster[start..])?, &before)?, notes })
}
