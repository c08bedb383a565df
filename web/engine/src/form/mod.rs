//! The form that builds a fight. The scenario's text is the only record: the form reads it, and each
//! control edits it in place, keeping its comments and whatever the form has no control for.

mod edit;
mod mentions;
mod notes;
mod options;
mod roster;
mod sheet;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use speedfactor::{Draft, Method, Study, catalogue, folded_name};
use toml_edit::{Table, TableLike};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

pub use edit::Order;
pub use notes::unread;
use options::Options;
use sheet::{COMBATANT, ENCOUNTER, Sheet, gone};

use crate::lists::distinct;
use crate::problem::{Result, sent};
use crate::question::SCENARIO_FILE;
use crate::text::{set, tables, values_of};

/// What an adventure's party is called until it has a member.
const PARTY: &str = "Party";
/// So many are looked at for the want of a weapon.
const MOST_UNARMED: usize = 50;

/// What has keys.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Owner {
    Scenario,
    Member { at: usize },
    Encounter { at: usize },
}

/// The keys of one table.
#[derive(Default, Serialize, Tsify)]
pub struct Keys {
    /// Each that is given, with its value or values.
    #[tsify(type = "Partial<Record<string, string[]>>")]
    values: BTreeMap<&'static str, Vec<String>>,
    /// Each that `[vary]` or the named options run through some values, whatever is given.
    #[tsify(type = "Partial<Record<string, string>>")]
    varied: BTreeMap<&'static str, String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    /// What results call it.
    name: String,
    /// Its side's place among the sides. An adventure's foes are the second.
    side: usize,
    /// The encounter that it is in, unless it is in them all.
    encounter: Option<usize>,
    /// Where it begins in the text.
    line: usize,
    #[serde(flatten)]
    keys: Keys,
    /// How its stat block was read, and what of it was not.
    readings: Vec<String>,
    unread: Vec<String>,
    /// Its damage is by weapon, and it has none.
    needs_a_weapon: bool,
}

#[derive(Serialize, Tsify)]
pub struct Encounter {
    name: String,
    line: usize,
    #[serde(flatten)]
    keys: Keys,
}

#[derive(Default, Serialize, Tsify)]
pub struct Form {
    settings: Keys,
    /// Each ruleset that it is played under.
    rules: Vec<String>,
    sides: Vec<String>,
    /// The scenario's own, and then each encounter's.
    members: Vec<Member>,
    encounters: Vec<Encounter>,
    /// Each key under `[vary]`, with its values.
    axes: Vec<(String, String)>,
    options: Vec<Options>,
}

impl Form {
    /// How many figures it has, taking one for each group whose number is rolled.
    pub fn figures(&self) -> usize {
        let count = |member: &Member| member.keys.values.get("count")?.concat().parse::<usize>().ok();
        self.members.iter().map(|member| count(member).unwrap_or(1)).fold(0, usize::saturating_add)
    }

    /// Its rulesets, unless it carries the one that it could lack.
    pub fn rules_from_outside(self) -> Vec<String> {
        if self.settings.values.contains_key("house_rule") { Vec::new() } else { self.rules }
    }

    /// Those who can meet in an encounter. The party meets everyone.
    fn names_met_in(&self, encounter: Option<usize>) -> impl Iterator<Item = &String> {
        let meets = move |own: &&Member| own.encounter.zip(encounter).is_none_or(|(own, other)| own == other);
        self.members.iter().filter(meets).map(|own| &own.name)
    }

    /// The names by which a whole key, as under `[vary]`, can speak of what has keys.
    fn paths(&self, owner: Owner) -> Result<Vec<String>> {
        Ok(match owner {
            Owner::Scenario => vec![String::new()],
            Owner::Member { at } => {
                self.members.get(at).map(|own| self.paths_to(&own.name, own.encounter)).ok_or_else(gone)?
            }
            Owner::Encounter { at } => vec![format!("{}.", self.encounters.get(at).ok_or_else(gone)?.name)],
        })
    }

    fn paths_to(&self, name: &str, encounter: Option<usize>) -> Vec<String> {
        let within = encounter.map(|at| format!("{}.{name}.", self.encounters[at].name));
        [format!("{name}.")].into_iter().chain(within).collect()
    }

    fn keys(&self, table: &dyn TableLike, known: &[catalogue::Key], paths: &[String]) -> Keys {
        let given = |key: &catalogue::Key| Some((key.name, values_of(table, key.name)?));
        let by_options = |key: &str| {
            let own = values_of(table, key).map(|own| own.join(", "));
            let each = self.options.iter().find_map(|options| options.values(paths, key))?;
            let each: Option<Vec<String>> = each.into_iter().map(|given| given.or(own.clone())).collect();
            Some(each.map_or("varies".to_owned(), |each| distinct(each).join(" or ")))
        };
        let varied = |key: &catalogue::Key| {
            let axis = self.axes.iter().find(|(axis, _)| mentions::is_axis_of(axis, paths, key.name));
            Some((key.name, by_options(key.name).or(axis.map(|(_, values)| values.clone()))?))
        };
        Keys { values: known.iter().filter_map(given).collect(), varied: known.iter().filter_map(varied).collect() }
    }
}

fn name_of(table: &Table) -> String {
    values_of(table, "name").unwrap_or_default().concat()
}

pub fn form(text: &str) -> Result<Form> {
    let Sheet { file, spelt, lines, options, .. } = Sheet::open(text)?;
    let [of_a_scenario, of_a_member, of_an_encounter] = catalogue::keys();
    let mut form = Form { axes: mentions::axes(&file), options, ..Form::default() };
    form.settings = form.keys(file.as_table(), &of_a_scenario, &[String::new()]);
    let Keys { values, varied } = &form.settings;
    form.rules = match varied.get("rules").map(std::slice::from_ref).or(values.get("rules").map(Vec::as_slice)) {
        Some(lists) => lists.iter().flat_map(|list| catalogue::rulesets_in(list)).collect(),
        None => catalogue::rulesets().take(1).map(str::to_owned).collect(),
    };
    let encounters = tables(&file, ENCOUNTER).into_iter().zip(tables(&spelt, ENCOUNTER));
    let groups = [(file.as_table(), spelt.as_table())].into_iter().chain(encounters);
    for (nth, ((typed, spelt), (start, starts))) in groups.zip(lines).enumerate() {
        let encounter = nth.checked_sub(1);
        if encounter.is_some() {
            let keys = form.keys(typed, &of_an_encounter, &[format!("{}.", name_of(spelt))]);
            form.encounters.push(Encounter { name: name_of(spelt), line: start, keys });
            form.sides.extend(form.sides.is_empty().then(|| PARTY.to_owned()));
        }
        let typed = tables(typed, COMBATANT);
        for (at, spelt) in tables(spelt, COMBATANT).into_iter().enumerate() {
            // Those of an encounter's `foes` have no table in the text.
            let (table, name) = (typed.get(at).copied().unwrap_or(spelt), name_of(spelt));
            let own = values_of(spelt, "side").unwrap_or_default().concat();
            let known = form.sides.iter().position(|side| folded_name(side) == folded_name(&own));
            let side = known.unwrap_or(if encounter.is_some() { 1 } else { form.sides.len() });
            form.sides.extend((known.is_none() && encounter.is_none()).then_some(own));
            let keys = form.keys(table, &of_a_member, &form.paths_to(&name, encounter));
            let (unread, readings) = notes::of(table).into_iter().partition(|note| notes::is_unread(note));
            let line = starts.get(at).copied().unwrap_or(start);
            form.members.push(Member { name, side, encounter, line, keys, readings, unread, needs_a_weapon: false });
        }
    }
    Ok(form)
}

/// Whether a weapon would describe something of it that is otherwise not simulated.
fn needs_a_weapon(Keys { values, .. }: &Keys) -> bool {
    let unsimulated = |weapon: &[String]| {
        let mut table = Table::new();
        values
            .iter()
            .filter(|(key, _)| ["traits", "statblock"].contains(key))
            .for_each(|(key, own)| set(&mut table, key, own));
        set(&mut table, "weapon", weapon);
        let text = format!("[[{COMBATANT}]]\nside = 'Others'\n[[{COMBATANT}]]\nside = 'Its own'\n{table}");
        let study = Study::new(Draft::parse(SCENARIO_FILE, &text).ok()?).ok()?;
        Some(study.method(Method::Trials(1)).run().ok()?.unsimulated().count())
    };
    let any: Vec<String> = catalogue::weapons().into_iter().take(1).map(|weapon| weapon.name).collect();
    unsimulated(&[]).zip(unsimulated(&any)).is_some_and(|(unarmed, armed)| armed < unarmed)
}

#[wasm_bindgen(js_name = form)]
pub fn send_form(text: &str) -> Result<Ts<Form>> {
    let mut form = form(text)?;
    let may_need = |member: &&mut Member| {
        let has_any = |keys: &[&str]| keys.iter().any(|key| member.keys.values.contains_key(key));
        has_any(&["traits", "statblock"]) && !has_any(&["weapon", "damage", "missile", "monster"])
    };
    for member in form.members.iter_mut().filter(may_need).take(MOST_UNARMED) {
        member.needs_a_weapon = needs_a_weapon(&member.keys);
    }
    sent(form)
}
