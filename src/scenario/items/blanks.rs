//! Filling an item's blanks from its wording and its owner: `{plus}`, `{n}`, `{level}`, `{paladin}`.

use super::treasury::Found;
use crate::formula::{Facts, NoDice, Scope};
use crate::input::{Findings, Node, Table, Value};
use crate::names;
use crate::scenario::abilities;
use crate::tables::{Armour, Class, HitDice, Strength};

const RACES: [&str; 7] = ["dwarf", "elf", "gnome", "half-elf", "half-orc", "halfling", "human"];

/// The keys of an item whose numbers may be written as sums.
const SUMS: [&str; 5] = ["plus", "armour_class", "protection", "recalls", "only_if"];

/// A combatant, as its fields stand before they are read. One that cannot be read is refused with the others.
pub struct Owner<'a>(pub &'a Table);

impl Owner<'_> {
    /// Each class, with its level.
    pub fn callings(&self) -> Vec<(&'static Class, u8)> {
        let [classes, levels] = ["class", "level"].map(|field| self.0.scalar(field).unwrap_or_default());
        let levels = levels.split('/').map(|level| crate::input::numbers::bare(level, "level").parse().unwrap_or(1));
        classes.split('/').filter_map(Class::find).zip(levels.cycle()).collect()
    }

    /// Whether it is of a race, or of a class or one of that class's sub-classes. `None` if the word is neither.
    pub fn is(&self, word: &str) -> Option<bool> {
        if let Some(race) = RACES.iter().find(|race| names::same(race, word)) {
            return Some(self.0.scalar("race").is_some_and(|own| names::same(&own, race)));
        }
        let wanted = Class::find(word)?;
        let is_it = |class: &Class| {
            // A monk attacks as a cleric, but is none.
            let is_under_it = class.attacks_as == wanted.name && class.casts_as.is_some() >= wanted.casts_as.is_some();
            class.name == wanted.name || is_under_it
        };
        Some(self.callings().iter().any(|(class, _)| is_it(class)))
    }

    fn figure(&self, blank: &str) -> Option<i32> {
        let armour = self.0.scalar("armour").and_then(|text| Armour::find(&text));
        Some(match blank {
            "armour" => armour.map_or(10, |own| own.without_shield().kind).into(),
            "magic_armour" => armour.is_some_and(|own| own.without_shield().plus > 0).into(),
            "shield" => armour.is_some_and(|own| own.shield != 0).into(),
            "dex" => self.0.scalar("dex").and_then(|score| score.parse().ok()).unwrap_or(10),
            "strength_damage" => self.0.scalar("str").and_then(|own| own.parse().ok()).map_or(0, Strength::damage),
            "level" => {
                let hit_dice = || Some(self.0.scalar("hd")?.parse::<HitDice>().ok()?.dice().ceil() as i32);
                self.callings().iter().map(|&(_, level)| level.into()).max().or_else(hit_dice).unwrap_or(1)
            }
            _ => self.is(blank)?.into(),
        })
    }
}

impl Found<'_> {
    /// Its table with every blank filled, every sum worked out, and only the parts that hold. `None` after a fault.
    pub(super) fn filled(&self, owner: &Owner, typed: &Node, findings: &Findings) -> Option<Table> {
        let (mut table, mut assumed) = (self.gear.table.clone(), Vec::new());
        let usual = self.gear.usual_plus();
        let (plus, assumes) = (self.phrase.plus.or(usual), table.remove("assumes"));
        let mut value = |blank: &str| {
            let known = match blank {
                "plus" => plus,
                "n" => self.phrase.figure,
                _ => owner.figure(blank),
            };
            let assumption = || assumes.as_ref()?.table()?.scalar(blank).inspect(|own| assumed.push(own.clone()));
            known.map(|figure| figure.to_string()).or_else(assumption).map(|text| vec![text])
        };
        if let Err(blank) = table.0.iter_mut().try_for_each(|entry| abilities::fill_node(&mut entry.node, &mut value)) {
            let name = &self.gear.name;
            findings.add(match blank.as_str() {
                "plus" => typed.place.fault(format!("{typed} has no plus"), format!("write it as in \"{name} +1\"")),
                "n" => typed
                    .place
                    .fault(format!("{typed} does not say how much"), format!("write it as in \"{name} (5)\"")),
                _ => self.gear.place.fault(
                    format!("{name} has the blank {{{blank}}}, which nothing fills"),
                    "write {plus}, {n}, {level}, {dex}, {armour}, {magic_armour}, {shield}, or a class or race",
                ),
            });
            return None;
        }
        // A weapon's usual figures go without saying.
        if let Some(figure) = assumed.first().filter(|figure| *figure != "0" && usual.is_none()) {
            findings.note(
                &owner.0.scalar("name").unwrap_or_default(),
                format!("{typed} gives no figure: assumed {figure}"),
            );
        }
        // A plus that is a sum stands, whatever the sheet says: a holy avenger is +2 for all but a paladin.
        if let Some(plus) = plus.filter(|_| table.scalar("plus").is_none_or(|own| own.parse::<i32>().is_ok())) {
            table.set("plus", Node { value: Value::Number(plus.into()), place: typed.place.clone() });
        }
        for entry in table.0.iter_mut() {
            if SUMS.iter().any(|key| entry.is(key)) {
                self.work_out(&mut entry.node, findings);
            } else if entry.is("sets") {
                let fields = entry.node.table_mut().into_iter().flat_map(|fields| &mut fields.0);
                fields.for_each(|field| self.work_out(&mut field.node, findings));
            } else if ["trait", "attack", "spell"].iter().any(|key| entry.is(key)) {
                let mut parts = entry.node.items().to_vec();
                let holds = |part: &mut Table| abilities::work_out_sums(part, &self.gear.name, findings);
                parts.retain_mut(|part| part.table_mut().is_some_and(holds));
                entry.node.value = Value::List(parts);
            }
        }
        Some(table)
    }

    fn work_out(&self, node: &mut Node, findings: &Findings) {
        let sum = Scope::new(&[""; 0], false).compile(&format!("a figure of {}", self.gear.name), node, findings);
        let number = sum.and_then(|sum| sum.evaluate(Facts::alone(&[]), &mut NoDice).ok());
        // Adding 0 turns -0 into 0.
        node.value = Value::Number(number.unwrap_or(0.0) + 0.0);
    }
}
