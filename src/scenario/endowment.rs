//! The traits of one combatant: its `traits`, and those of its race, its classes and its switches.

use super::abilities::{self, Ability};
use super::circumstances::{Circumstance, Surroundings};
use super::fields;
use super::modifiers::Modifiers;
use super::omissions::Omissions;
use super::traits::{Trait, TraitId, Traits};
use super::wording::{self, Filled};
use crate::error::Place;
use crate::input::{Findings, Node, Reader, Table};
use crate::message::Remedy;
use crate::tables::{Class, HitDice};
use crate::{limits, names};

/// The ability score that is assumed where none is given.
const AVERAGE_SCORE: &str = "10";

/// The fields that tell only where surprise is rolled.
pub(super) const OF_SURPRISE: [&str; 2] = ["surprises_on", "surprised_on"];

/// What is the same for every combatant.
pub(super) struct Setting<'a> {
    pub surroundings: Surroundings,
    pub surprise: bool,
    pub omissions: &'a mut Omissions,
    pub findings: &'a Findings,
}

impl Traits {
    /// Adds to the combatant's table any fields that its traits give.
    pub(super) fn endow(&mut self, table: &mut Table, setting: &mut Setting) -> Vec<TraitId> {
        let (mut had, about) = (Vec::<TraitId>::new(), table.scalar("name").unwrap_or_default());
        let Setting { surroundings, surprise, omissions, findings } = setting;
        let is_armed = table.get("weapon").is_some();
        for Listed { node, level, may_be_unknown, is_inborn } in listed(table) {
            let Some(text) = node.scalar() else {
                findings.add(node.place.fault("traits takes a list of names", "take out the inner brackets"));
                continue;
            };
            // What is listed as not simulated is not taken for a built-in trait that is worded alike.
            let named = self.names.find(&text).filter(|&own| !may_be_unknown || !self.is_built_in(own));
            let is_meant = |(own, _): &(Ability, _)| {
                !may_be_unknown || own.has_needs() || self.abilities.iter().any(|mine| mine.name == own.name)
            };
            let own = match (named, self.ability(&text).filter(is_meant)) {
                (Some(own), _) => Some(own).filter(|&own| !omissions.leaves_out(&about, &self[own].name)),
                (_, Some((ability, _))) if !ability.has_what_it_needs(table) => {
                    omissions.lack(&about, &ability.name);
                    None
                }
                (_, Some((ability, filled))) if let Some(blank) = ability.blank_left_by(&filled) => {
                    let note = Remedy::WordAs(ability.name).after(format!("\"{text}\" does not say how much: "));
                    findings.note(&about, note.then(format!(", with a figure for {{{blank}}}")));
                    omissions.lack(&about, &text);
                    None
                }
                (_, Some((ability, filled))) => {
                    let is_left_out =
                        [&ability.name_with(&filled), &text].iter().any(|name| omissions.leaves_out(&about, name));
                    // Nobody asked for what comes with a class or race, so nobody need hear that it is ignored.
                    let unwanted = if is_inborn && !*surprise { &OF_SURPRISE[..] } else { &[] };
                    let owner = Owner { table, level, is_armed, surroundings: *surroundings, unwanted };
                    if is_left_out { None } else { self.instance((ability, filled), &node, owner, &had, findings) }
                }
                (None, None) => {
                    match self.misspelt(&text).filter(|_| !may_be_unknown) {
                        Some(meant) => findings.add(node.place.fault(
                            format!("there is no trait or condition called \"{text}\""),
                            format!("did you mean \"{meant}\"? If not, define it under [[trait]], or list it in not_simulated"),
                        )),
                        None => omissions.lack(&about, &text),
                    }
                    None
                }
            };
            own.into_iter().flat_map(|own| self[own].notes()).for_each(|note| findings.detail(&about, note));
            had.extend(own.filter(|own| !had.contains(own)));
        }
        self.take_away_the_idle(&mut had, *surroundings, &about, findings);
        had.sort_unstable();
        had
    }

    /// Says what lacks its circumstance, and takes away the abilities that go with it.
    fn take_away_the_idle(&self, had: &mut Vec<TraitId>, surroundings: Surroundings, about: &str, findings: &Findings) {
        for own in had.clone().into_iter().map(|id| &self[id]) {
            for part in &own.parts {
                let Some(lacking) = surroundings.lack(part.requires) else { continue };
                if part.as_does.is_empty() {
                    findings.note(about, lacking.is_lacked_by(&own.name));
                }
                let is_lost = |id: &mut TraitId| part.as_does.contains(&names::squash(&self[*id].name));
                had.extract_if(.., is_lost).for_each(|id| findings.note(about, lacking.is_lacked_by(&self[id].name)));
            }
        }
    }

    /// The ability that some text words. A scenario's own takes the place of a built-in one of its name.
    fn ability(&self, text: &str) -> Option<(Ability, Filled)> {
        let (ability, filled) = Ability::find(self.abilities.iter().chain(Ability::built_in()), text)?;
        let own = self.abilities.iter().find(|own| names::same(&own.name, &ability.name));
        Some((own.unwrap_or(ability).clone(), filled))
    }

    /// The name that is only a slip or two away from some text.
    fn misspelt(&self, text: &str) -> Option<&str> {
        let typed = names::squash(text);
        let mut known =
            self.names.all().chain(self.abilities.iter().chain(Ability::built_in()).map(|own| own.name.as_str()));
        known.find(|name| {
            typed.len() < 80 && strsim::damerau_levenshtein(&typed, &names::squash(name)) <= typed.len() / 5
        })
    }

    /// Makes a trait from an ability. `None` after a fault, or if the combatant has another of the same name already.
    fn instance(
        &mut self,
        (ability, filled): (Ability, Filled),
        node: &Node,
        owner: Owner,
        had: &[TraitId],
        findings: &Findings,
    ) -> Option<TraitId> {
        let (name, text) = (ability.name_with(&filled), node.scalar()?);
        let about = owner.table.scalar("name").unwrap_or_default();
        if let Some(own) = self.names.find(&name) {
            return Some(own);
        } else if had.iter().any(|&own| self[own].name == name) {
            if ability.has_blanks() {
                findings.detail(&about, format!("has {name} already, so \"{text}\" is left out"));
            }
            return None;
        }
        let mut assumed = Vec::new();
        let tables = ability.fill(&filled, &|figure| owner.figure(figure, &about, findings), &mut assumed).ok()?;
        // Nothing is assumed where 0 stands for a clause that the wording leaves out.
        assumed.sort();
        assumed.dedup();
        for (blank, value) in assumed.iter().filter(|(_, value)| value != "0") {
            let unit = if wording::is_a_unit(blank) { format!(" {blank}") } else { String::new() };
            findings.note(&about, format!("\"{text}\" gives no figure: assumed {value}{unit}"));
        }
        let mut tables: Vec<(Table, &Place)> =
            tables.into_iter().zip(ability.tables.iter().map(|(_, place)| place)).collect();
        let level = owner.level.as_deref().and_then(|level| level.parse().ok()).unwrap_or(1);
        let mut when_drained = owner.bonuses_when_drained((&ability, &filled), level, findings).into_iter();
        let mut of_parts = Vec::new();
        tables.retain_mut(|(table, _)| {
            let holds = abilities::work_out_sums(table, &name, findings);
            of_parts.extend(when_drained.next().filter(|_| holds));
            holds
        });
        for (table, place) in &mut tables {
            let required = Circumstance::read(&Reader::new(table, place, fields::TRAIT, &Findings::default()));
            if owner.surroundings.lack(required).is_some() {
                continue;
            }
            let is_new = |spell: &&Node| self.spells.iter().all(|known| known.to_string() != spell.to_string());
            let spell = table.get("spell").filter(is_new).cloned();
            self.spells.extend(spell);
            for (field, given) in abilities::gifts(table, level) {
                let given = Node { place: node.place.clone(), ..given };
                // Powers add up; anything else is the combatant's own to give.
                if names::same(&field, "innate") {
                    owner.table.append(&field, given)
                } else if !owner.unwanted.iter().any(|unwanted| names::same(&field, unwanted)) {
                    owner.table.fill(&field, given)
                }
            }
        }
        let mut made = Trait::read(
            &name,
            &tables.iter().map(|(table, place)| (table, *place)).collect::<Vec<_>>(),
            &self.names,
            findings,
        );
        made.parts.iter_mut().zip(of_parts).for_each(|(part, by_loss)| part.when_drained = by_loss);
        self.add_unnamed(made, node, findings)
    }
}

/// A trait's wording, and the level that goes with it.
struct Listed {
    node: Node,
    level: Option<String>,
    /// It is known not to be built in, so it is no slip of the pen.
    may_be_unknown: bool,
    /// It comes with a class or a race.
    is_inborn: bool,
}

fn listed(table: &Table) -> Vec<Listed> {
    let levels = table.scalar("level").unwrap_or_default();
    let levels: Vec<&str> = levels.split('/').map(str::trim).filter(|level| level.parse::<u8>().is_ok()).collect();
    let level = |nth: usize| levels.get(nth).or(levels.first()).map(|&level| level.to_owned());
    let given = |field| table.get(field).into_iter().flat_map(Node::items).cloned();
    let known = |node: Node, nth: usize| Listed { node, level: level(nth), may_be_unknown: false, is_inborn: false };
    let inborn = |node: Node, nth: usize| Listed { is_inborn: true, ..known(node, nth) };
    let mut listed: Vec<Listed> = given("traits").map(|node| known(node, 0)).collect();
    listed.extend(given("race").map(|node| inborn(node, 0)));
    let unknown = table.get("not_simulated").into_iter().flat_map(Node::items);
    listed.extend(unknown.map(|node| Listed { may_be_unknown: true, ..known(node.clone(), 0) }));
    for (field, name) in fields::TRAIT_SWITCHES.map(|switch| (switch, switch)).into_iter().chain([("wis", "wisdom")]) {
        let is_on = |node: &&Node| field != name || node.switch() == Some(true);
        listed.extend(table.get(field).filter(is_on).map(|node| known(Node::text(name, &node.place), 0)));
    }
    if let Some((node, classes)) = table.get("class").zip(table.scalar("class")) {
        for (nth, class) in classes.split('/').enumerate() {
            let traits = Class::find(class).into_iter().flat_map(|class| class.traits.split_terminator(';'));
            listed.extend(traits.map(|name| inborn(Node::text(name, &node.place), nth)));
        }
    }
    listed
}

struct Owner<'a> {
    table: &'a mut Table,
    level: Option<String>,
    /// It has a weapon of its own, and not one that a trait gives.
    is_armed: bool,
    surroundings: Surroundings,
    /// The fields that the trait is not to give.
    unwanted: &'static [&'static str],
}

impl Owner<'_> {
    /// For each of an ability's tables whose bonuses go by level, its modifiers as each level is lost.
    fn bonuses_when_drained(
        &self,
        (ability, filled): (&Ability, &Filled),
        level: usize,
        findings: &Findings,
    ) -> Vec<Vec<Modifiers>> {
        let grows: Vec<bool> = ability.tables.iter().map(|(table, _)| abilities::has_a_bonus_by_level(table)).collect();
        let mut all = vec![Vec::new(); grows.len()];
        // Whatever is wrong with a table is said once, as it is read at the full level.
        let (about, unheard) = (self.table.scalar("name").unwrap_or_default(), Findings::default());
        for lower in (1..level.min(limits::LEVEL.into())).rev().filter(|_| grows.contains(&true)) {
            let figure = |name: &str| {
                if name == "level" { Some(lower.to_string()) } else { self.figure(name, &about, findings) }
            };
            let tables = ability.fill(filled, &figure, &mut Vec::new()).unwrap_or_default();
            for (nth, mut table) in tables.into_iter().enumerate().filter(|&(nth, _)| grows[nth]) {
                abilities::work_out_sums(&mut table, &ability.name, &unheard);
                all[nth].push(Modifiers::read(&Reader::new(&table, &Place::Nowhere, fields::TRAIT, &unheard), None));
            }
        }
        all
    }

    /// One of [`fields::OWNERS_FIGURES`]. One that cannot be read is refused with the other fields.
    fn figure(&self, figure: &str, about: &str, findings: &Findings) -> Option<String> {
        Some(match figure {
            "level" => {
                let hit_dice = || Some(self.table.scalar("hd")?.parse::<HitDice>().ok()?.dice().ceil().to_string());
                self.level.clone().or_else(hit_dice).unwrap_or("1".to_owned())
            }
            "hp" => self.table.scalar("hp").and_then(|hp| super::hit_points::unhurt(&hp)).unwrap_or(0).to_string(),
            "ac" => self.table.scalar("ac").filter(|ac| ac.parse::<i8>().is_ok()).unwrap_or("10".to_owned()),
            "shoots" => u8::from(self.table.get("missile").is_some()).to_string(),
            "armed" => u8::from(self.is_armed).to_string(),
            "armoured" => u8::from(self.table.get("armour").is_some()).to_string(),
            "outdoors" => u8::from(self.surroundings.sky).to_string(),
            "daylight" => u8::from(self.surroundings.daylight).to_string(),
            "attacks" => self.table.scalar("damage").map_or(1, |damage| damage.split('/').count()).to_string(),
            _ => self.table.scalar(figure).filter(|score| score.parse::<u8>().is_ok()).unwrap_or_else(|| {
                findings.detail(about, format!("assumed {figure} = {AVERAGE_SCORE}"));
                AVERAGE_SCORE.to_owned()
            }),
        })
    }
}
