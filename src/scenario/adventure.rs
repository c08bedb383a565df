//! Adventures: a party, and the encounters that it meets in a row.

use std::path::Path;
use std::sync::Arc;

use super::{Draft, Scenario, TraitId, fields, foes, folded};
use crate::dice::Roll;
use crate::error::{Error, Fault, Place, Result};
use crate::input::{Findings, Node, Reader, Table, Value};
use crate::limits;
use crate::message::Message;
use crate::names;
use crate::rules::Ruleset;

/// The side of those in an adventure's own list who name none.
const PARTY: &str = "Party";

/// How long the party stops before an encounter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rest {
    None,
    Turn,
    Night,
    Full,
}

/// One encounter of an adventure, as a fight of its own in which the party is listed first.
#[derive(Clone, Debug)]
pub struct Stop {
    pub name: String,
    pub rest: Rest,
    /// It is met so many times in so many.
    pub chance: (u32, u32),
    /// The groups whose number is rolled, by their places in the list. The scenario has the most that there can be.
    pub numbers: Vec<(usize, Roll)>,
    pub scenario: Arc<Scenario>,
}

/// What the party may bring to a fight from earlier ones, that nothing in this one could cause.
#[derive(Clone, Debug, Default)]
pub struct Brought {
    pub conditions: Vec<TraitId>,
    pub is_drained: bool,
}

/// An error, as one of some encounter's.
pub fn in_encounter(name: &str, error: impl Into<Error>) -> Error {
    let within = |fault: Fault| Fault { cause: format!("in the encounter \"{name}\", {}", fault.cause), ..fault };
    match error.into() {
        Error::Input(faults) => Error::Input(faults.into_iter().map(within).collect()),
        other => other,
    }
}

fn name_of(encounter: &Table) -> String {
    encounter.scalar("name").unwrap_or_default().replace(char::is_control, " ")
}

impl Draft {
    /// Whether it has encounters, and so is an adventure and not one fight.
    pub fn is_an_adventure(&self) -> bool {
        self.table.get("encounter").is_some()
    }

    /// A fault, at the line of one who fights in an encounter. That of a foe names the encounter too.
    pub(crate) fn lay_to(&self, encounter: &str, who: &str, fault: Fault) -> Fault {
        let place = |list: &Table| {
            let is_it = |node: &&Node| node.table().is_some_and(|own| name_of(own) == who);
            Some(list.get("combatant")?.items().iter().find(is_it)?.place.clone())
        };
        if let Some(place) = place(&self.table) {
            return place.fault(fault.cause, fault.mend);
        }
        let place = self.encounters().find(|own| name_of(own) == encounter).and_then(place);
        place.unwrap_or(Place::Nowhere).fault(format!("in the encounter \"{encounter}\", {}", fault.cause), fault.mend)
    }

    /// The party alone.
    fn without_encounters(&self) -> Self {
        let own = self.table.0.iter().filter(|entry| !entry.is("encounter"));
        self.with_table(Table(own.cloned().collect()))
    }

    /// Names each encounter, and writes out its `foes` as combatants, so that they can be changed by name and the
    /// adventure needs no other file.
    pub(crate) fn spell_out_encounters(&mut self) -> Result<()> {
        let Some(mut all) = self.table.remove("encounter") else { return Ok(()) };
        if all.items().len() > limits::ENCOUNTERS {
            let cause =
                format!("the adventure has {} encounters, past the limit of {}", all.items().len(), limits::ENCOUNTERS);
            return Err(all.items()[limits::ENCOUNTERS].place.fault(cause, "give each level a file of its own").into());
        }
        let side = self.members().next().and_then(|first| first.scalar("side")).unwrap_or(PARTY.to_owned());
        self.members_mut().for_each(|one| one.fill("side", Node::text(&side, &Place::Nowhere)));
        let findings = Findings::default();
        for (node, nth) in all.items_mut().iter_mut().zip(1..) {
            let place = node.place.clone();
            let Some(own) = node.table_mut() else { continue };
            if name_of(own).is_empty() {
                own.set("name", Node::text(format!("Encounter {nth}"), &place));
            }
            findings.keep(self.spell_out(own).map_err(|error| in_encounter(&name_of(own), error)));
            super::draft::name_combatants(own, "Foe");
        }
        self.table.set("encounter", all);
        findings.finish().map(drop)
    }

    fn spell_out(&self, encounter: &mut Table) -> Result<()> {
        let Some(foes) = encounter.remove("foes") else { return Ok(()) };
        for Node { value, place } in foes.items() {
            let Value::Text(text) = value else {
                return Err(place.fault("foes are given in words", "write them as in foes = \"8 bandits\"").into());
            };
            if Self::is_named_by(text) {
                self.foes_in(text, &self.folder, place)?
                    .0
                    .into_iter()
                    .for_each(|own| encounter.append(&own.key, own.node));
                continue;
            }
            let bands = foes::read(text, false, &[]);
            if bands.len() > 1 {
                let mend = "give each band an encounter of its own, with a `chance`";
                return Err(place.fault("the foes are one band or another", mend).into());
            }
            let band = bands.concat();
            for (mut foe, kind) in self.foes(&band, place)?.into_iter().zip(band) {
                kind.count.into_iter().for_each(|count| foe.set("count", Node::text(count, place)));
                encounter.append("combatant", Node::list_of(foe, place));
            }
        }
        Ok(())
    }

    /// Adds an encounter at the end, against a file or else a band. Gives the key by which each kind of the band is known.
    pub(crate) fn add_encounter(
        &mut self,
        name: &str,
        file: Option<&str>,
        band: &[foes::Kind],
        place: &Place,
    ) -> Result<Vec<String>> {
        let taken: Vec<String> = self.encounters().map(name_of).collect();
        let name = names::unused(&names::capitalised(name), taken.iter().map(String::as_str));
        let mut encounter = file.map_or(Ok(Table::default()), |file| self.foes_in(file, Path::new(""), place))?;
        encounter.set("name", Node::text(&name, place));
        let foes = self.foes(band, place)?;
        let keys = foes.iter().map(|foe| format!("{name}.{}", foe.scalar("name").unwrap_or_default())).collect();
        foes.into_iter().for_each(|foe| encounter.append("combatant", Node::list_of(foe, place)));
        self.table.append("encounter", Node::list_of(encounter, place));
        self.spell_out_encounters().map(|()| keys)
    }

    /// Adds the encounters of a file that has no party of its own. False if the file has none.
    pub(crate) fn add_encounters_of(&mut self, file: &str, place: &Place) -> Result<bool> {
        let Ok(mut dungeon) = Self::as_typed(file, self.files.clone(), Path::new("")) else { return Ok(false) };
        if dungeon.is_an_adventure() && dungeon.members().next().is_some() {
            return Err(place
                .fault(format!("{file} is an adventure with a party of its own"), "run it by itself")
                .into());
        }
        dungeon.spell_out_encounters()?;
        let Some(mut all) = dungeon.table.remove("encounter") else { return Ok(false) };
        let of_each = dungeon.table.0.iter().filter(|entry| fields::ENCOUNTER.iter().any(|own| entry.is(own.name)));
        for own in all.items_mut().iter_mut().filter_map(Node::table_mut) {
            for entry in of_each.clone() {
                match fields::DEFINITIONS.into_iter().find(|list| entry.is(list)) {
                    Some(list) => own.append(list, entry.node.clone()),
                    None => own.fill(&names::squash(&entry.key), entry.node.clone()),
                }
            }
        }
        self.table.append("encounter", all);
        self.spell_out_encounters().map(|()| true)
    }

    fn encounters(&self) -> impl Iterator<Item = &Table> {
        self.table.get("encounter").into_iter().flat_map(Node::items).filter_map(Node::table)
    }

    /// The name of the foes in its encounters that some words mean, if any.
    pub(crate) fn foes_called(&self, kind: &foes::Kind) -> Option<String> {
        self.encounters().find_map(|own| self.with_table(own.clone()).find_foe(kind, &Place::Nowhere).ok())
    }

    /// The names by which a part of it can be changed.
    pub(super) fn names_in_encounters(&self) -> Vec<String> {
        let foes = self.encounters().flat_map(|own| self.with_table(own.clone()).names());
        self.encounters().map(name_of).chain(foes).collect()
    }

    /// Changes a field of an encounter, as in `Cellar.distance`, or of its foes: `Cellar.Rats.count`, or `Rats.count`
    /// for all that are so called. False if the key names none of them.
    pub(super) fn set_in_encounters(&mut self, key: &str, node: &Node) -> Result<bool> {
        let Some(mut all) = self.table.remove("encounter") else { return Ok(false) };
        let rest_of_the_key = |own: &Table| {
            let mut splits = key.rmatch_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..]));
            splits.find(|(name, _)| names::same(name, &name_of(own))).map(|(_, rest)| rest)
        };
        let mut is_found = false;
        for own in all.items_mut().iter_mut().filter_map(Node::table_mut) {
            // An encounter may bear the name of its foes, and then a field is whichever's has it.
            let is_its_own =
                |rest: &&str| rest.contains('.') || fields::ENCOUNTER.iter().any(|own| names::same(own.name, rest));
            let key = rest_of_the_key(own).filter(is_its_own).unwrap_or(key);
            if names::same(key, "foes") {
                own.remove("combatant");
            }
            let mut inner = self.with_table(std::mem::take(own));
            is_found |= inner.set(key, node.clone()).is_ok();
            *own = inner.table;
        }
        self.table.set("encounter", all);
        self.spell_out_encounters().map(|()| is_found)
    }

    /// Each encounter, checked. A fault of the party's own is told once, and any other with its encounter's name.
    pub(crate) fn stops(&self, rules: Option<&Ruleset>) -> Result<Vec<Stop>> {
        let (party, findings) = (self.without_encounters(), Findings::default());
        party.check_party(rules, &findings);
        let file = Reader::new(&self.table, &self.start, fields::SCENARIO, &findings);
        let (tables, mut stops) = (file.tables("encounter"), Vec::<Stop>::new());
        if file.items("encounter").is_empty() {
            file.fault("encounter", "the adventure has no encounters", "add one under a line that says [[encounter]]");
        }
        findings.keep(self.check_no_foe_strays());
        let is_sound = findings.faults() == 0;
        for (table, place) in tables.into_iter().filter(|_| is_sound) {
            let name = name_of(table);
            if stops.iter().any(|own| folded(&own.name) == folded(&name)) {
                let place = table.get("name").map_or(place, |node| &node.place);
                findings.add(place.fault(format!("two encounters are called \"{name}\""), "rename one"));
            }
            stops.extend(findings.keep(party.stop(table, place, rules).map_err(|error| in_encounter(&name, error))));
        }
        findings.finish().map(|_| stops)
    }

    /// A `[[combatant]]` that is typed among the encounters is one of the party, though it looks like a foe.
    fn check_no_foe_strays(&self) -> Result<(), Fault> {
        let starts = |list| {
            let start = |node: &Node| {
                if let Place::In(source, span) = &node.place { Some((source.name.clone(), span.start)) } else { None }
            };
            self.table.get(list).into_iter().flat_map(Node::items).filter_map(move |node| Some((start(node)?, node)))
        };
        let (Some((member, _)), Some((encounter, _))) = (starts("combatant").next(), starts("encounter").next()) else {
            return Ok(());
        };
        let is_among_them = |at: &(String, usize)| {
            at.0 == encounter.0
                && *at > encounter
                && (member < encounter || starts("encounter").any(|(own, _)| own > *at))
        };
        starts("combatant").find(|(at, _)| is_among_them(at)).map_or(Ok(()), |(_, node)| {
            let mend = "head it [[encounter.combatant]] to make it a foe, or move it above the encounters";
            Err(node.place.fault("this combatant comes after an encounter, but would be one of the party", mend))
        })
    }

    fn check_party(&self, rules: Option<&Ruleset>, findings: &Findings) {
        if let Some(node) =
            self.table.get("rounds").filter(|node| !node.scalar().is_some_and(|own| names::same(&own, "all")))
        {
            findings.add(node.place.fault("an adventure's encounters are fought to the finish", "leave `rounds` out"));
        }
        if let [one, other, ..] = &self.sides()[..] {
            let mut sides = self.members().filter_map(|own| own.get("side"));
            let place =
                sides.find(|node| node.scalar().as_ref() == Some(other)).map_or(&self.start, |node| &node.place);
            let cause =
                format!("an adventure's own combatants are the party, and these are of two sides, {one} and {other}");
            return findings.add(place.fault(cause, "move the foes into an [[encounter]], as its `foes`"));
        }
        if self.members().next().is_none() {
            let mend = Message::with_flags(
                "add its members as [[combatant]] tables",
                ", or run a party's file --against this one",
            );
            return findings.add(self.start.fault("the adventure has no party", mend));
        }
        let mut alone = self.clone();
        // These may name an encounter's foes.
        alone.table.remove("wins_initiative");
        alone.members_mut().for_each(|one| drop(one.remove("target")));
        alone.add_stand_in();
        findings.keep(alone.check(rules));
    }

    fn stop(&self, encounter: &Table, place: &Place, rules: Option<&Ruleset>) -> Result<Stop> {
        let (findings, mut fight, mut numbers) = (Findings::default(), self.clone(), Vec::new());
        let own = Reader::new(encounter, place, fields::ENCOUNTER, &findings);
        let rest = own.choice("rest", &[Rest::None, Rest::Turn, Rest::Night, Rest::Full]).unwrap_or(Rest::Turn);
        let chance = own.text("chance").and_then(|text| {
            let mend = "write it as in \"1 in 6\" or \"25%\"";
            read_chance(&text).or_else(|| own.refuse("chance", format!("chance cannot be \"{text}\""), mend))
        });
        let (ours, theirs) = (self.sides().concat(), self.other_side(place)?);
        for (foe, place) in own.tables("combatant") {
            let (mut foe, at) = (foe.clone(), fight.members().count());
            if foe.scalar("side").is_none_or(|side| folded(&side) != folded(&ours)) {
                foe.set("side", Node::text(theirs, place));
            }
            if let Some(count) = foe.get("count").cloned() {
                let roll = count.scalar().and_then(|text| text.parse::<Roll>().ok()).filter(|roll| roll.count > 0);
                if roll.is_some() || !matches!(count.place, Place::In(..)) {
                    fight.recounted.insert(at);
                }
                roll.iter().for_each(|roll| foe.set("count", Node::text(roll.most().to_string(), &count.place)));
                if roll.is_some_and(|roll| roll.least() < 1) {
                    findings.add(
                        count.place.fault("the number of foes could be none", "give the encounter a `chance` instead"),
                    );
                }
                numbers.extend(roll.map(|roll| (at, roll)));
            }
            fight.table.append("combatant", Node::list_of(foe, place));
        }
        if fight.sides().len() < 2 && findings.faults() == 0 {
            own.fault("name", "there are no foes", "add some, as in foes = \"8 bandits\"");
        }
        for entry in &encounter.0 {
            if fields::DEFINITIONS.iter().any(|list| entry.is(list)) {
                fight.table.append(&names::squash(&entry.key), entry.node.clone());
            } else if !entry.is("combatant") && fields::SCENARIO.iter().any(|field| entry.is(field.name)) {
                fight.table.set(&entry.key, entry.node.clone());
            }
        }
        fight.table.set("rounds", Node::text("all", place));
        findings.finish()?;
        let scenario = Arc::new(fight.check(rules)?);
        Ok(Stop { name: name_of(encounter), rest, chance: chance.unwrap_or((1, 1)), numbers, scenario })
    }
}

/// `1 in 6`, `1/6`, `1-2 on d6` or `25%`.
fn read_chance(text: &str) -> Option<(u32, u32)> {
    let text = text.to_lowercase().replace(['–', '—'], "-").replace("-in-", " in ");
    let whole = |text: &str| text.trim().trim_start_matches("1d").trim_start_matches('d').parse::<u32>().ok();
    let (times, out_of) = match text.strip_suffix('%') {
        Some(percent) => {
            ((100.0 * percent.trim().parse::<f64>().ok().filter(|own| *own >= 0.0)?).round() as u32, 10_000)
        }
        None => {
            let (times, out_of) = [" in ", " on ", "/"].iter().find_map(|word| text.split_once(word))?;
            (whole(times.strip_prefix("1-").unwrap_or(times))?, whole(out_of)?)
        }
    };
    (times <= out_of && out_of > 0).then_some((times, out_of))
}
