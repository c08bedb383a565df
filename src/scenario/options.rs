//! Named options: several fields that vary together, under the user's names.
//!
//! ```toml
//! [options.Aldric]
//! "sword and shield" = { armour = "chain and shield" }
//! "two weapons" = { off_hand = "hand axe", Ogre.count = 2 }
//! ```

use super::fields::{COMBATANT, SCENARIO};
use super::{Axis, Draft, presets, same_key};
use crate::error::{Fault, Result};
use crate::input::{Entry, Field, Findings, Node, Note, Table, Value};
use crate::names;
use crate::tables::Monster;

/// The column of results that names them. A combatant's own is `Aldric.option`.
pub const OPTION: &str = "option";

/// What holds for every option or for none.
const SHARED: [&str; 7] = ["format", "title", "rules", "metric", "vary", "options", "name"];
const EXAMPLE: &str = "\"two weapons\" = { weapon = \"long sword\", off_hand = \"dagger\" }";

/// One table of a scenario's named options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The combatant that heads it, if one does.
    pub whose: Option<String>,
    /// Each option's name, and its fields as TOML with every key in full: `{ "Aldric.off_hand" = "dagger" }`.
    pub each: Vec<(String, String)>,
}

/// Each value of some nested tables, under its dotted key.
pub(super) fn flattened(entries: &[Entry]) -> Vec<Entry> {
    let within = |entry: &Entry| match entry.node.table() {
        Some(inner) => {
            let dotted = |own: Entry| Entry::new(&format!("{}.{}", entry.key, own.key), own.place, own.node);
            flattened(&inner.0).into_iter().map(dotted).collect()
        }
        None => vec![entry.clone()],
    };
    entries.iter().flat_map(within).collect()
}

fn is_among(fields: &[Field], key: &str) -> bool {
    fields.iter().any(|field| names::same(field.name, key))
}

impl Draft {
    /// Each table of its named options.
    pub fn options(&self) -> Result<Vec<Options>> {
        let findings = Findings::default();
        let axes = self.clone().take_options(&findings);
        let table = |axis: Axis| Options {
            whose: axis.key.rsplit_once('.').map(|(whose, _)| whose.to_owned()),
            each: axis.values.into_iter().map(|(name, fields)| (name, fields.to_string())).collect(),
        };
        findings.finish().map(|_| axes.into_iter().map(table).collect())
    }

    /// Takes out its `[options]`: an axis for each combatant that has a table of its own, and one for the rest.
    pub(super) fn take_options(&mut self, findings: &Findings) -> Vec<Axis> {
        let Some(all) = self.table.remove("options") else { return Vec::new() };
        let Some(Table(entries)) = all.table().filter(|own| !own.0.is_empty()) else {
            let mend = format!("write each on a line under a heading such as [options.Fighter]: {EXAMPLE}");
            findings.add(all.place.fault("options takes names, each with its fields", mend));
            return Vec::new();
        };
        let known = [self.names(), self.names_in_encounters()].concat();
        let is_known = |key: &str| known.iter().any(|name| names::same(name, key));
        // An option's own keys are fields, or lead to them. A heading's are the names of options.
        let is_an_option = |entry: &Entry| {
            entry.node.table().is_some()
                && !is_known(&entry.key)
                && !["rules", "numbers"].iter().any(|own| entry.is(own))
        };
        let is_a_heading = |entry: &&Entry| {
            entry.node.table().is_some_and(|own| match is_known(&entry.key) {
                true => own.0.iter().any(is_an_option),
                // The name is misspelt, or is a foe's who is added later; as an option's keys may be too.
                false => {
                    own.0.len() > 1 && own.0.iter().all(|own| is_an_option(own) && Monster::find(&own.key).is_none())
                }
            })
        };
        let (headed, rest): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(is_a_heading);
        let mut axes = Vec::new();
        for Entry { key, node, .. } in headed {
            let options: Vec<&Entry> = node.table().into_iter().flat_map(|own| &own.0).collect();
            axes.push(axis(&options, Some(key), &known, findings));
        }
        axes.extend((!rest.is_empty()).then(|| axis(&rest, None, &known, findings)));
        axes
    }

    /// A note for each combatant whose armour varies while its armour class stays as it is given.
    pub(crate) fn idle_armour(&self, axes: &[Axis]) -> Vec<Note> {
        let keys: Vec<&str> = axes.iter().flat_map(Axis::keys).collect();
        let varies = |name: &str, field: &str| keys.iter().any(|key| same_key(key, &format!("{name}.{field}")));
        let note = |one: &Table| {
            let name = one.scalar("name").filter(|name| varies(name, "armour") && !varies(name, "ac"))?;
            let text =
                "its ac is final, so other armour does not change it; with ac = \"none\" it comes from the armour";
            presets::expand(one, &Findings::default()).get("ac").map(|_| Note::new(&name, text))
        };
        self.members().filter_map(note).collect()
    }
}

fn axis(options: &[&Entry], owner: Option<&str>, known: &[String], findings: &Findings) -> Axis {
    let (mut values, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    for Entry { key, place, node, .. } in options {
        let name = key.replace(char::is_control, " ").trim().to_owned();
        let Some(fields) = node.table() else {
            let mend = format!("write its name, and then its fields in curly brackets: {EXAMPLE}");
            findings.add(place.fault(format!("the option \"{name}\" has no fields"), mend));
            continue;
        };
        if name.is_empty() {
            findings.add(place.fault("this option has no name", format!("give it one, as in {EXAMPLE}")));
        } else if !seen.insert(names::folded(&name)) {
            findings.add(place.fault(format!("two options are called \"{name}\""), "rename one"));
        }
        let mut changes = Table::default();
        for Entry { key, place, node, .. } in flattened(&fields.0) {
            let key = findings.keep(in_full(&key, owner, known).map_err(|own| Fault { place: place.clone(), ..own }));
            match key {
                Some(key) if changes.0.iter().any(|own| same_key(&own.key, &key)) => {
                    findings.add(place.fault(format!("{key} is given twice"), "keep one"));
                }
                key => changes.0.extend(key.map(|key| Entry::new(&key, place, node))),
            }
        }
        values.push((name, Node { value: Value::Table(changes), place: node.place.clone() }));
    }
    Axis::of_options(&owner.map_or(OPTION.to_owned(), |owner| format!("{owner}.{OPTION}")), values)
}

/// A key as `set` takes it. Under a combatant's heading, a field is that combatant's.
fn in_full(key: &str, owner: Option<&str>, known: &[String]) -> Result<String, Fault> {
    let (head, field) = (key.split('.').next().unwrap_or(key), key.rsplit('.').next().unwrap_or(key));
    let is_alone = !key.contains('.');
    let is_a_setting = is_alone && is_among(SCENARIO, key);
    let is_a_field = is_among(COMBATANT, head) && !known.iter().any(|name| !is_alone && names::same(name, head));
    match owner {
        _ if SHARED.iter().any(|own| names::same(own, field)) && (is_alone || names::same(field, "name")) => {
            Err(Fault::new(
                format!("{field} cannot differ from one option to another"),
                match names::same(field, "rules") {
                    true => {
                        "list the rulesets at the top of the file, or change one rule, as in rules.casting.spoiled_by"
                    }
                    false => "give it once, outside the options",
                },
            ))
        }
        Some(owner) if is_a_field || is_alone && !is_a_setting => Ok(format!("{owner}.{key}")),
        // A fight has a morale too.
        None if is_a_field && !names::same(key, "morale") => {
            let who = known.first().map_or("Fighter", String::as_str);
            Err(Fault::new(
                format!("the option does not say whose {head} this is"),
                format!("write \"{who}.{key}\", or head the table [options.\"{who}\"]"),
            ))
        }
        _ => Ok(key.to_owned()),
    }
}
