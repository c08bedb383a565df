//! The traits of one combatant: its `traits`, and those of its race, its classes and its switches.

use super::abilities::{self, Ability};
use super::fields;
use super::traits::{Trait, TraitId, Traits};
use crate::input::{Findings, Node, Table};
use crate::names;
use crate::tables::Class;

/// The ability score that is assumed where none is given.
const AVERAGE_SCORE: &str = "10";

impl Traits {
    /// Adds to the combatant's table any fields that its traits give.
    pub(super) fn endow(&mut self, table: &mut Table, daylight: bool, findings: &Findings) -> Vec<TraitId> {
        let mut had: Vec<TraitId> = Vec::new();
        for (node, level) in listed(table) {
            let Some(text) = node.scalar() else {
                findings.add(node.place.fault("traits takes a list of names", "take out the inner brackets"));
                continue;
            };
            let owner = Owner { table, level, daylight };
            let own = self.names.find(&text).or_else(|| self.instance(&text, &node, owner, &had, findings));
            let about = table.scalar("name").unwrap_or_default();
            own.into_iter().flat_map(|own| self[own].notes()).for_each(|note| findings.note(&about, note));
            had.extend(own.filter(|own| !had.contains(own)));
        }
        had.sort_unstable();
        had
    }

    /// Makes a trait from an ability. `None` after a fault, or if the combatant has another of the same name already.
    fn instance(
        &mut self,
        text: &str,
        node: &Node,
        owner: Owner,
        had: &[TraitId],
        findings: &Findings,
    ) -> Option<TraitId> {
        let abilities = || self.abilities.iter().chain(Ability::built_in());
        let Some((ability, filled)) = Ability::find(abilities(), text) else {
            let known = self.names.all().chain(abilities().map(|own| own.name.as_str()));
            let mend = names::suggest(text, known, "see `speedfactor list traits`, or define it under [[trait]]");
            return findings
                .keep(Err(node.place.fault(format!("there is no trait or condition called \"{text}\""), mend)));
        };
        // A scenario's own trait takes the place of a built-in one, however that was worded.
        let ability = self.abilities.iter().find(|own| names::same(&own.name, &ability.name)).unwrap_or(ability);
        let (name, about) = (ability.name_with(&filled), owner.table.scalar("name").unwrap_or_default());
        if let Some(own) = self.names.find(&name) {
            return Some(own);
        } else if had.iter().any(|&own| self[own].name == name) {
            findings.note(&about, format!("has {name} already, so \"{text}\" is left out"));
            return None;
        }
        let mut assumed = Vec::new();
        let tables = ability.fill(&filled, &|figure| owner.figure(figure, &about, findings), &mut assumed);
        let lacks = |blank| {
            let mend =
                format!("word it as `speedfactor show \"{}\"` does, with a figure for {{{blank}}}", ability.name);
            node.place.fault(format!("\"{text}\" does not say how much"), mend)
        };
        let mut tables = findings.keep(tables.map_err(lacks))?;
        // Nothing is assumed where 0 stands for a clause that the wording leaves out.
        for (_, value) in assumed.iter().filter(|(_, value)| value != "0") {
            findings.note(&about, format!("\"{text}\" gives no figure: assumed {value}"));
        }
        for table in &mut tables {
            abilities::work_out_bonuses(table, &name, findings);
            let given = table.get("gives").and_then(Node::table).into_iter().flat_map(|given| &given.0);
            given.for_each(|entry| {
                owner.table.fill(&entry.key, Node { place: node.place.clone(), ..entry.node.clone() })
            });
        }
        let places = ability.tables.iter().map(|(_, place)| place);
        let made = Trait::read(&name, &tables.iter().zip(places).collect::<Vec<_>>(), &self.names, findings);
        self.add_unnamed(made, node, findings)
    }
}

/// Each trait's wording, and the level that goes with it.
fn listed(table: &Table) -> Vec<(Node, Option<String>)> {
    let levels = table.scalar("level").unwrap_or_default();
    let levels: Vec<&str> = levels.split('/').map(str::trim).filter(|level| level.parse::<u8>().is_ok()).collect();
    let level = |nth: usize| levels.get(nth).or(levels.first()).map(|&level| level.to_owned());
    let given = ["traits", "race"].iter().filter_map(|field| table.get(field)).flat_map(Node::items);
    let mut listed: Vec<_> = given.map(|node| (node.clone(), level(0))).collect();
    for (field, name) in fields::TRAIT_SWITCHES.map(|switch| (switch, switch)).into_iter().chain([("wis", "wisdom")]) {
        let is_on = |node: &&Node| field != name || node.switch() == Some(true);
        listed.extend(table.get(field).filter(is_on).map(|node| (Node::text(name, &node.place), level(0))));
    }
    if let Some((node, classes)) = table.get("class").zip(table.scalar("class")) {
        for (nth, class) in classes.split('/').enumerate() {
            let traits = Class::find(class).into_iter().flat_map(|class| class.traits.split_terminator(';'));
            listed.extend(traits.map(|name| (Node::text(name, &node.place), level(nth))));
        }
    }
    listed
}

struct Owner<'a> {
    table: &'a mut Table,
    level: Option<String>,
    daylight: bool,
}

impl Owner<'_> {
    /// One of [`fields::OWNERS_FIGURES`]. One that cannot be read is refused with the other fields.
    fn figure(&self, figure: &str, about: &str, findings: &Findings) -> Option<String> {
        Some(match figure {
            "level" => self.level.clone().unwrap_or("1".to_owned()),
            "daylight" => u8::from(self.daylight).to_string(),
            "attacks" => self.table.scalar("damage").map_or(1, |damage| damage.split('/').count()).to_string(),
            _ => self.table.scalar(figure).filter(|score| score.parse::<u8>().is_ok()).unwrap_or_else(|| {
                findings.note(about, format!("assumed {figure} = {AVERAGE_SCORE}"));
                AVERAGE_SCORE.to_owned()
            }),
        })
    }
}
