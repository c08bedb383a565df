//! Giving a combatant its `items`: what it wields, what it wears, and what it can use.

use super::arming::{self, Wielded};
use super::blanks::Owner;
use super::counters::Counter;
use super::pack::Carried;
use super::powers::Store;
use super::treasury::{Found, Treasury};
use crate::error::Place;
use crate::input::{Entry, Findings, Node, Reader, Table};
use crate::names;
use crate::scenario::arms::Armoury;
use crate::scenario::endowment::OF_SURPRISE;
use crate::scenario::traits::Trait;
use crate::scenario::{Magic, Omissions, Spellbook, TraitId, Traits, fields};
use crate::tables::{Armour, ArmourClass, with_plus};

/// What a combatant's items come to, besides the fields that they give it.
#[derive(Clone, Debug, Default)]
pub struct Outfit {
    /// The names of those that are worn, and at work.
    pub names: Vec<String>,
    pub traits: Vec<TraitId>,
    /// The phrases of its `items` that could bear on a fight, and whether each is only a weapon.
    pub phrases: Vec<(String, bool)>,
    pub(super) wielded: Vec<Wielded>,
    /// The plus of its best arrows or the like.
    pub(super) magic_ammunition: i32,
    /// The armour class that it gives in place of armour, and what it takes off.
    armour_class: Option<ArmourClass>,
    protection: i8,
    /// To hit and to damage, in place of its own Strength's.
    pub strength: Option<[i32; 2]>,
    pub powers: Vec<Magic>,
    pub stores: Vec<Store>,
    /// The levels of spell of which it has one more.
    pub recalls: Vec<u8>,
    pub(super) counters: Vec<Counter>,
    /// What its `drink` and its `use` mean, where only an `[[item]]` says.
    pub drunk: Option<Magic>,
    pub used: Option<Magic>,
    /// Its `ac` is its sheet's, which has counted all that it wears.
    pub has_a_final_ac: bool,
}

impl Outfit {
    /// From the armour class that it would have without them.
    pub(in crate::scenario) fn ac(&self, bare: ArmourClass, armour: Option<Armour>, dexterity: i8) -> ArmourClass {
        let besides = dexterity - armour.map_or(0, |own| own.shield);
        let worn = self.armour_class.map_or(bare, |own| own.worsened(besides).min(bare));
        if self.has_a_final_ac { bare } else { worn.worsened(-self.protection) }
    }

    pub(in crate::scenario) fn betters_armour_class(&self) -> bool {
        self.armour_class.is_some() || self.protection != 0
    }
}

/// All that is the same for every combatant.
pub struct Outfitter<'a> {
    pub treasury: &'a Treasury,
    pub armoury: &'a Armoury,
    pub spellbook: &'a Spellbook,
    pub traits: &'a mut Traits,
    pub omissions: &'a mut Omissions,
    pub surprise: bool,
    pub findings: &'a Findings,
}

impl<'a> Outfitter<'a> {
    /// `typed` is the combatant as it was written, and `owner` as it will be read.
    pub fn equip(&mut self, typed: &Table, owner: &mut Table) -> Outfit {
        let has_a_final_ac =
            owner.get("ac").is_some() && ["ac", "statblock"].iter().any(|own| typed.get(own).is_some());
        let mut outfit = Outfit { has_a_final_ac, ..Outfit::default() };
        let (carried, plain) = self.unpack(owner, &mut outfit);
        let (ammunition, arms): (Vec<_>, Vec<_>) = plain.into_iter().partition(|(own, _)| own.is_ammunition());
        arms.iter().for_each(|(own, node)| own.take_up(owner, node, self.findings));
        self.put_all_to_work(carried, owner, &mut outfit);
        // Only now is it known what it shoots with.
        let best = arming::load(&ammunition, owner, self.findings).and_then(|(own, node)| {
            outfit.magic_ammunition = own.plus;
            Some(Carried::packed(self.treasury.ammunition(own.plus, own.count)?, node))
        });
        self.put_all_to_work(best.into_iter().collect(), owner, &mut outfit);
        [outfit.drunk, outfit.used] = ["drink", "use"].map(|field| self.ordered(field, owner));
        outfit
    }

    fn put_all_to_work(&mut self, carried: Vec<Carried<'a>>, owner: &mut Table, outfit: &mut Outfit) {
        let about = name_of(owner);
        let fill = |own: Carried<'a>| Some((own.found.filled(&Owner(owner), &own.node, self.findings)?, own));
        let filled: Vec<(Table, Carried)> = carried.into_iter().filter_map(fill).collect();
        for (nth, (table, own)) in filled.iter().enumerate() {
            let item = Reader::new(table, &own.found.gear.place, fields::ITEM, self.findings);
            let names = [own.found.gear.name.clone(), own.node.scalar().unwrap_or_default()];
            let is_left_out = names.iter().any(|name| self.omissions.leaves_out(&about, name));
            match why_it_is_idle(&filled, nth, &Owner(owner)) {
                None if !is_left_out => self.put_to_work(own, &item, owner, outfit),
                why => {
                    why.into_iter().for_each(|why| self.findings.note(&about, format!("{} {why}", own.node)));
                    own.hands.iter().for_each(|hand| wield(own, hand, &item, 0, owner));
                }
            }
        }
    }

    fn put_to_work(&mut self, own: &Carried, item: &Reader, owner: &mut Table, outfit: &mut Outfit) {
        let (Found { gear, is_a_guess, aside, .. }, about) = (&own.found, name_of(owner));
        let (plus, note) = (item.whole("plus").unwrap_or(0), |text| self.findings.note(&about, text));
        if *is_a_guess || aside.is_some() {
            let rest = if aside.is_some() { ", with any count or charges; the rest is not read" } else { "" };
            note(format!("{} is taken as \"{}\"{rest}", own.node, with_plus(&gear.name, plus)));
        }
        if !gear.is_described() {
            self.omissions.lack(&about, &gear.name);
        }
        if gear.is_a_weapon() && own.hands.is_empty() && !gear.has("spell") {
            let hand = if gear.has("weapon") { "weapon" } else { "missile" };
            return note(format!("carries {}, but does not use it; for that give it as its `{hand}`", own.node));
        }
        item.text("note").into_iter().for_each(|text| self.findings.detail(&gear.name, text));
        let mut hands = own.hands.clone();
        // One that can be thrown is, unless its owner has some other missile.
        if hands == ["weapon"] && gear.has("missile") && arming::is_free(owner, "missile") {
            hands.push("missile");
        }
        for hand in &hands {
            wield(own, hand, item, plus, owner);
            outfit.wielded.push(Wielded::read(hand, &gear.name, item));
        }
        if let Some(node) = item.node("traits") {
            owner.append("traits", node.clone());
        }
        let tells = |field: &&Entry| self.surprise || !OF_SURPRISE.iter().any(|own| field.is(own));
        item.named("gives").iter().filter(tells).for_each(|field| owner.fill(&field.key, field.node.clone()));
        item.named("sets").iter().filter(tells).for_each(|field| owner.set(&field.key, field.node.clone()));
        outfit.armour_class = outfit.armour_class.into_iter().chain(item.whole("armour_class").map(ArmourClass)).min();
        outfit.protection = outfit.protection.saturating_add(item.whole("protection").unwrap_or(0));
        outfit.recalls.extend(item.whole::<u8>("recalls"));
        let bonuses = item.items("strength").iter().filter_map(|node| item.number_of("strength", node));
        match bonuses.map(|bonus| bonus as i32).collect::<Vec<_>>()[..] {
            [] => {}
            [to_hit, damage] => outfit.strength = Some([to_hit, damage]),
            _ => item.fault(
                "strength",
                "strength needs two numbers",
                "give its bonus to hit and to damage, as in [3, 6]",
            ),
        }
        let name = with_plus(&gear.name, if gear.is_a_weapon() { 0 } else { plus });
        let made = self.its_trait(&name, item, &hands, own, owner);
        outfit.traits.extend(made.map(|(which, _)| which).filter(|which| !outfit.traits.contains(which)));
        let draws_on_charges = made.filter(|&(_, costs)| costs).map(|(which, _)| which);
        self.add_powers(own, item, draws_on_charges, owner, outfit);
        if !gear.has("spell") && own.found.spells.is_empty() && hands.is_empty() {
            outfit.names.push(name);
        }
    }

    /// Its `trait` tables, and if it is wielded its `attack` tables, as one trait; and whether that costs charges.
    fn its_trait(
        &mut self,
        name: &str,
        item: &Reader,
        hands: &[&str],
        own: &Carried,
        owner: &Table,
    ) -> Option<(TraitId, bool)> {
        let is_its_attack = |hand: &&str| match *hand {
            "weapon" if owner.get("off_hand").is_some() => "blow and attack == 1",
            "weapon" => "blow",
            "off_hand" => "blow and attack == 2",
            _ => "shot",
        };
        let is_its_attack = hands.iter().map(is_its_attack).collect::<Vec<_>>().join(" or ");
        let mut tables: Vec<(Table, &Place)> = Vec::new();
        tables.extend(item.tables("trait").into_iter().map(|(table, place)| (table.clone(), place)));
        for (table, place) in item.tables("attack").into_iter().filter(|_| !hands.is_empty()) {
            let mut table = table.clone();
            match (table.get("trigger"), table.scalar("when")) {
                (None, _) => table.fill("wielding", Node::text(&own.found.gear.name, place)),
                (_, None) => table.set("when", Node::text(&is_its_attack, place)),
                (_, Some(when)) => table.set("when", Node::text(format!("({is_its_attack}) and ({when})"), place)),
            }
            tables.push((table, place));
        }
        let cost = |(table, place): &mut (Table, &Place)| {
            let costs = Reader::new(table, place, fields::ITEM_TRAIT, &Findings::default()).whole("costs");
            table.remove("costs");
            costs.unwrap_or(0)
        };
        let costs: Vec<u8> = tables.iter_mut().map(cost).collect();
        let tables: Vec<(&Table, &Place)> = tables.iter().map(|(table, place)| (table, *place)).collect();
        let mut made =
            Some(Trait::read(name, &tables, &self.traits.names, self.findings)).filter(|_| !tables.is_empty())?;
        for (reaction, &costs) in
            made.parts.iter_mut().zip(&costs).filter_map(|(part, n)| Some((part.reaction.as_mut()?, n)))
        {
            reaction.costs = costs;
        }
        Some((self.traits.add_unnamed(made, &own.node, self.findings)?, costs.iter().any(|&costs| costs > 0)))
    }
}

pub(super) fn name_of(owner: &Table) -> String {
    owner.scalar("name").unwrap_or_default()
}

/// Writes into a hand's field the plain weapon that a named one is.
fn wield(own: &Carried, hand: &str, item: &Reader, plus: i32, owner: &mut Table) {
    let usual = item.text(if hand == "missile" { hand } else { "weapon" }).unwrap_or_default();
    let said = own.found.weapon.as_ref().filter(|_| hand != "missile" || !item.has("weapon"));
    owner.set(hand, Node::text(with_plus(said.unwrap_or(&usual), plus), &own.node.place));
    let field = if hand == "missile" { "ammunition" } else { "damage" };
    if let Some(node) = item.node(field).filter(|_| hand != "off_hand") {
        owner.fill(field, node.clone());
    }
}

/// Why one of some items does nothing for its owner, to follow its name.
fn why_it_is_idle(all: &[(Table, Carried)], nth: usize, owner: &Owner) -> Option<String> {
    let (table, own) = &all[nth];
    let users: Vec<String> = own.found.gear.texts("used_by").collect();
    let is_allowed = users.is_empty() || users.iter().any(|user| owner.is(user) == Some(true));
    let works = |table: &Table| table.scalar("only_if").is_none_or(|holds| holds != "0");
    // Of equals, the first counts.
    let might = |nth: usize| {
        let numbers = ["plus", "protection", "strength"].into_iter().filter_map(|key| all[nth].0.get(key));
        let sum: i32 = numbers.flat_map(Node::items).filter_map(|node| node.scalar()?.parse::<i32>().ok()).sum();
        (sum, std::cmp::Reverse(nth))
    };
    let is_a_rival = |&other: &usize| {
        table.get("group").is_some() && all[other].0.scalar("group") == table.scalar("group") && works(&all[other].0)
    };
    match (0..all.len()).filter(is_a_rival).max_by_key(|&other| might(other)) {
        _ if !is_allowed && !owner.callings().is_empty() => {
            Some(format!("is not used, since it works only for a {}", names::listed(&users, "or")))
        }
        _ if !works(table) => {
            Some(format!("does nothing: {}", table.scalar("note").unwrap_or("its `only_if` is false".to_owned())))
        }
        Some(best) if best != nth => Some(format!("adds nothing to {}", all[best].1.node)),
        _ => None,
    }
}
