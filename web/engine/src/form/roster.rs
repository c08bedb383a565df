//! Stat blocks and roster files, added to the form.

use serde::{Deserialize, Serialize};
use speedfactor::{ImportOptions, Written, import_roster, same_name};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::edit::{Edited, Side};
use super::mentions::Asked;
use super::sheet::{COMBATANT, ENCOUNTER, Sheet, put_list, take_list};
use super::{Form, form, notes};
use crate::problem::{Result, sent};
use crate::question::within_limit;
use crate::remedies::ON_THE_PAGE;
use crate::text::{comment, set};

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
    edited: Edited,
    notes: Vec<String>,
    /// It has taken the place of some who were there.
    replaces: bool,
}

/// The roster by its own headings if they say who fights whom, and otherwise as all of one side.
fn read(bytes: &[u8], reading: Reading, side: &Side, fight: &Form) -> Result<(Written, Form)> {
    let Reading { name, ascending, skip_unreadable } = reading;
    let import = |side| -> Result<(Written, Form)> {
        let written =
            import_roster(&name, bytes, &ImportOptions { side, ascending, skip_unreadable, party: Vec::new() })?;
        let form = form(&written.text)?;
        Ok((written, form))
    };
    let is_a_heading = |side: &String| String::from_utf8_lossy(bytes).lines().any(|line| same_name(line, side));
    let is_here = |side: &String| fight.sides.iter().any(|own| same_name(own, side));
    match import(None) {
        Ok(own) if own.1.sides.len() > 1 || !own.1.encounters.is_empty() => Ok(own),
        Ok(own) if own.1.sides.iter().any(|side| is_here(side) && is_a_heading(side)) => Ok(own),
        _ => import(Some(side.name.clone())),
    }
}

/// Adds a roster to one side, or a dungeon's rooms as encounters. One that names both sides takes the place of everyone.
#[wasm_bindgen]
pub fn add_roster(
    text: &str,
    asked: Ts<Asked>,
    side: Ts<Side>,
    bytes: &[u8],
    reading: Ts<Reading>,
) -> Result<Ts<Imported>> {
    within_limit(bytes.len())?;
    let (side, before) = (side.to_rust()?, form(text)?);
    let (written, theirs) = read(bytes, reading.to_rust()?, &side, &before)?;
    let mut notes: Vec<String> =
        written.remarks().iter().map(|note| note.worded(ON_THE_PAGE)).filter(|note| !note.is_empty()).collect();
    let (mut sheet, mut roster) =
        (Sheet { asked: asked.to_rust()?, ..Sheet::open(text)? }, Sheet::open(&written.text)?);

    // What was passed over in the file as a whole stays with its first combatant.
    let mut strays = notes::in_comments(written.text.split("\n[[").next().unwrap_or_default());
    strays.retain(|note| notes::is_unread(note));
    roster.with_member(&theirs, 0, |all, nth| comment(&mut all[nth], &notes::as_comments(&strays)))?;
    let [mut members, mut rooms] = [COMBATANT, ENCOUNTER].map(|list| take_list(&mut roster.file, list));
    members.iter_mut().chain(&mut rooms).for_each(|table| table.decor_mut().clear());

    let is_whole = theirs.sides.len() > 1 || !members.is_empty() && !rooms.is_empty();
    if is_whole {
        if rooms.is_empty() != before.encounters.is_empty() {
            set(&mut sheet.file, "rounds", rooms.is_empty().then_some("all").as_slice());
        }
        put_list(&mut sheet.file, COMBATANT, members);
        put_list(&mut sheet.file, ENCOUNTER, rooms);
        sheet.forget_the_gone(&before)?;
    } else if !rooms.is_empty() {
        notes.retain(|note| !note.starts_with("there is no party"));
        sheet.add_encounters(&before, &before.sides.first().cloned().unwrap_or_default(), rooms);
    } else {
        let named =
            before.sides.iter().position(|own| same_name(own, &theirs.sides[0]) && theirs.sides[0] != side.name);
        let named = named.map(|at| Side { name: before.sides[at].clone(), leads: at == 0, encounter: None });
        sheet.add(&named.unwrap_or(side), members)?;
    }
    let replaces = is_whole && !before.members.is_empty();
    notes.splice(..0, replaces.then(|| "it says who fights whom, so it takes the place of everyone".to_owned()));
    sent(Imported { edited: sheet.retitled(&before)?, notes, replaces })
}
