//! What an item can be used for, as magic that its owner chooses among, and the charges on which that draws.

use super::blanks::Owner;
use super::outfit::{Outfit, Outfitter, name_of};
use super::pack::Carried;
use super::phrase::{self, Phrase};
use super::treasury::Found;
use crate::error::Place;
use crate::input::{Findings, Node, Reader, Table};
use crate::limits;
use crate::names;
use crate::scenario::shelf::{self, SCROLL_LEVEL};
use crate::scenario::spellbook::Definition;
use crate::scenario::{Item, Magic, Spellbook, TraitId, fields};
use crate::tables::{Device, Spell};

/// The charges or doses of one item.
#[derive(Clone, Debug)]
pub struct Store {
    pub name: String,
    pub charges: u8,
    /// It is one thing with charges, and not several that are each used once.
    pub has_charges: bool,
    /// The item's trait, if that draws on it too.
    pub of_trait: Option<TraitId>,
}

/// What one use takes from one of its owner's stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    pub store: u8,
    pub charges: u8,
}

/// One of an item's `spell` tables, made ready for its owner.
struct Power {
    magic: Magic,
    costs: u8,
    /// It has this many uses of its own, and draws on no charges.
    uses: Option<u8>,
}

impl Found<'_> {
    /// In `wand of fire (12)` it is charges, in `bracers of defense 6` a figure, and in `holy water (2)` a count.
    pub(super) fn settle_its_loose_number(&mut self) {
        let (Some(number), phrase) = (self.phrase.loose.pop(), &mut self.phrase) else { return };
        if self.gear.has_the_blank("n") && phrase.figure.is_none() {
            phrase.figure = Some(number as i32);
        } else if self.gear.has("charges") {
            phrase.charges = phrase.charges.or(Some(number));
        } else {
            phrase.count = phrase.count.or(Some(number));
        }
    }

    /// What each of its powers is called, with the spell or function that it is.
    fn functions(&self, item: &Reader) -> Vec<(String, Table)> {
        let (name, tables) = (&self.gear.name, item.tables("spell"));
        let held = self.spells.iter().map(|spell| {
            let mut table = tables.first().map_or(Table::default(), |(table, _)| (*table).clone());
            table.set("name", Node::text(spell, &item.place));
            (if name.contains(' ') { format!("{name} ({spell})") } else { format!("{name} of {spell}") }, table)
        });
        let titled = |(table, _): &(&Table, &Place)| match table.scalar("name").filter(|_| tables.len() > 1) {
            Some(function) => (format!("{name} ({function})"), (*table).clone()),
            None => (name.clone(), (*table).clone()),
        };
        if !self.gear.is_on("holds_spells") { tables.iter().map(titled).collect() } else { held.collect() }
    }

    /// The powers of a built-in item that are not simulated, and the effects that it takes from elsewhere.
    #[cfg(feature = "native")]
    pub fn borrowed(&self) -> (Vec<String>, Vec<String>) {
        let (findings, spellbook) = (Findings::default(), Spellbook::default());
        let item = Reader::new(&self.gear.table, &self.gear.place, fields::ITEM, &findings);
        let (mut lacking, mut effects) = (Vec::new(), Vec::new());
        for (title, table) in self.functions(&item) {
            let function = table.scalar("name").unwrap_or(title.clone());
            let base = base_of(&spellbook, &title, &function, None);
            let is_idle = Spell::versions(&function).first().is_some_and(|spell| spell.no_consequence);
            let has_its_own = ["damage", "healing", "condition", "ends", "summons", "wall"]
                .iter()
                .any(|key| table.get(key).is_some());
            lacking.extend((base.is_none() && !is_idle && !has_its_own).then_some(function));
            effects.extend(base.map(Definition::to_toml));
        }
        (lacking, effects)
    }
}

/// In segments. The ruleset rolls a potion's, and a spell with no fixed time takes a round.
fn usual_time(kind: Item, definition: Option<&Definition>, book: Option<&Spell>) -> Option<u16> {
    let printed = book.map_or(1, |spell| spell.casting_time().unwrap_or(10));
    match kind {
        Item::Potion => None,
        Item::Thrown => Some(0),
        Item::Staff => Some(Device::STAFF.0),
        _ => Some(definition.and_then(|own| own.casting_time).unwrap_or(printed)),
    }
}

/// What is defined under a power's full name comes before its spell.
fn base_of<'a>(spellbook: &'a Spellbook, title: &str, function: &str, class: Option<&str>) -> Option<&'a Definition> {
    spellbook.find(title, None).or_else(|| spellbook.find(function, class))
}

impl Outfitter<'_> {
    pub(super) fn add_powers(
        &mut self,
        own: &Carried,
        item: &Reader,
        of_trait: Option<TraitId>,
        owner: &Table,
        outfit: &mut Outfit,
    ) {
        let (Found { gear, phrase, spells, .. }, about) = (&own.found, name_of(owner));
        let powers = self.powers(&own.found, item, owner);
        if gear.has("spell") && item.items("spell").is_empty() {
            self.findings.note(&about, format!("gains nothing from {}, at its level", own.node));
        }
        let usual: Option<u32> = item.whole("charges");
        let is_drawn_on = of_trait.is_some() || powers.iter().any(|own| own.costs > 0 && own.uses.is_none());
        if let Some(usual) = usual.filter(|_| phrase.charges.is_none() && is_drawn_on) {
            self.findings.detail(&about, format!("{} gives no charges: assumed {usual}", own.node));
        }
        let count = phrase.count.unwrap_or(1);
        let charges = count.saturating_mul(phrase.charges.or(usual).unwrap_or(1));
        let mut open = |name: &str, charges: u32, of_trait| {
            let limit = |what: String, mend| self.findings.keep(Err::<u8, _>(own.node.place.fault(what, mend)));
            let Ok(charges) = u8::try_from(charges) else {
                return limit(format!("{} is past the limit of {} uses", own.node, u8::MAX), "lower the number");
            };
            if outfit.stores.len() == limits::STORES {
                let cause = format!("{about} is past the limit of {} items with several uses", limits::STORES);
                return limit(cause, "keep those that the fight could reach");
            }
            outfit.stores.push(Store { name: name.to_owned(), charges, has_charges: usual.is_some(), of_trait });
            Some(outfit.stores.len() as u8 - 1)
        };
        let is_shared = spells.is_empty() && (of_trait.is_some() || powers.len() > 1 || usual.is_some());
        let shared = if is_shared && is_drawn_on { open(&gear.name, charges, of_trait) } else { None };
        for Power { magic, costs, uses } in powers {
            let is_counted_apart = uses.is_some();
            let uses = uses.map_or(charges / u32::from(costs.max(1)), |uses| count * u32::from(uses));
            let cost = match shared {
                _ if costs == 0 => None,
                Some(store) if !is_counted_apart => Some(Cost { store, charges: costs }),
                _ if uses == 0 => continue,
                _ if uses == 1 && !magic.is_used_twice => None,
                _ => open(&magic.name, uses, None).map(|store| Cost { store, charges: 1 }),
            };
            let magic = Magic { cost, is_endless: costs == 0, ..magic };
            let second = magic.is_used_twice.then(|| Magic { is_used_twice: false, ..magic.clone() });
            outfit.powers.extend([magic].into_iter().chain(second));
        }
    }

    /// Those that could bear on a fight, and that its owner can use.
    fn powers(&self, found: &Found, item: &Reader, owner: &Table) -> Vec<Power> {
        let power = |(title, table)| self.power(title, table, found, item, owner);
        let mut powers: Vec<Power> = found.functions(item).into_iter().filter_map(power).collect();
        powers.retain(|own| own.magic.delivery.is_some() || own.magic.is_unsimulated);
        powers
    }

    fn power(&self, title: String, mut table: Table, found: &Found, item: &Reader, owner: &Table) -> Option<Power> {
        let (function, callings) = (table.scalar("name").unwrap_or(title.clone()), Owner(owner).callings());
        let own = Reader::new(&table, &item.place, fields::ITEM_SPELL, self.findings);
        let (costs, uses, timed) = (own.whole("costs").unwrap_or(1), own.whole("uses"), own.whole("casting_time"));
        let (kind, is_daily) = (shelf::item_named(&found.gear.name), own.is_on("daily"));
        if is_daily && uses.is_none() {
            self.findings.add(item.place.fault("`daily` does not say how often", "give it `uses` as well"));
        }
        let readers = callings.iter().filter(|_| kind == Item::Scroll);
        let lists: Vec<&str> = readers.filter_map(|(class, _)| class.casts_as.as_deref()).collect();
        let book = Spell::version(&function, &lists);
        let fails =
            book.filter(|_| kind == Item::Scroll).map_or(Some(0), |spell| shelf::chance_to_misread(&callings, spell));
        let Some(fails) = fails else {
            self.findings.note(&name_of(owner), format!("cannot read its {title}, which is no spell of its class"));
            return None;
        };
        let base = base_of(
            self.spellbook,
            &title,
            book.map_or(&function, |spell| &spell.name),
            book.map(|spell| spell.class.as_str()),
        );
        ["name", "costs", "uses", "daily", "casting_time"].iter().for_each(|key| drop(table.remove(key)));
        let is_redefined = self.spellbook.own_names().any(|own| names::same(own, &title));
        let changed = (!table.0.is_empty() && !is_redefined).then(|| {
            // What is drunk has no area, and takes only its drinker.
            if kind == Item::Potion && !found.spells.is_empty() {
                table.set("targets", Node::text("1", &item.place));
            }
            Definition::changed(base, table, (&title, &item.place), self.traits, self.findings)
        });
        let definition = changed.as_ref().map_or(base, Option::as_ref);
        let is_thrown = definition.and_then(|own| own.delivery.as_ref()).is_some_and(|own| own.effect.throw.is_some());
        let kind = if is_thrown { Item::Thrown } else { kind };
        let device = [format!("{} ({function})", found.gear.name), title.clone()]
            .iter()
            .find_map(|name| Some(Device::functions(name)).filter(|all| all.len() == 1).map(|all| all[0]));
        let spell_level = definition.and_then(|own| own.level).or(book.map(|spell| spell.level)).unwrap_or(0);
        let time = timed
            .or(item.whole("casting_time"))
            .or(device.map(|own| own.segments))
            .or(usual_time(kind, definition, book));
        let said = found.phrase.figure.filter(|_| !found.spells.is_empty()).and_then(|level| u8::try_from(level).ok());
        let level = said.or(item.whole("level")).or(device.map(|own| own.level)).unwrap_or(match kind {
            Item::Staff => Device::STAFF.1,
            _ if found.spells.is_empty() => SCROLL_LEVEL,
            _ => SCROLL_LEVEL.max(2 * spell_level),
        });
        let magic = Magic {
            time_given: false,
            fails,
            spell_level: if kind == Item::Scroll { spell_level } else { 0 },
            is_memorised: true,
            is_daily,
            is_used_twice: device.is_some_and(|own| own.twice_a_round),
            source: Some(if found.spells.is_empty() { found.gear.name.clone() } else { title.clone() }),
            ..Magic::new(&title, kind, time, level.min(limits::LEVEL))
        };
        Some(Power { magic: magic.with_effect(definition, book, self.findings), costs, uses })
    }

    /// A potion or device that is one of the scenario's own spells, and has no `[[item]]`.
    pub(super) fn add_own_spell(&mut self, text: &str, node: &Node, owner: &Table, outfit: &mut Outfit) -> bool {
        let phrase = Phrase::new(text);
        let typed = phrase::typed(&phrase.words);
        let Some(name) = self.spellbook.own_names().find(|own| typed.spells(&phrase::key(own))) else { return false };
        let mut table = Table::default();
        table.set("name", Node::text(name, &node.place));
        table.set("spell", Node { value: crate::input::Value::Table(Table::default()), place: node.place.clone() });
        if matches!(shelf::item_named(name), Item::Wand | Item::Staff | Item::Rod) {
            table.set("charges", Node::text(Device::USUAL_CHARGES.to_string(), &node.place));
        }
        let Some(gear) = super::Gear::read(&table, &node.place, self.findings) else { return false };
        let mut found = Found { phrase, ..Found::new(&gear) };
        found.settle_its_loose_number();
        let item = Reader::new(&table, &node.place, fields::ITEM, self.findings);
        self.add_powers(&Carried::packed(found, node), &item, None, owner, outfit);
        true
    }

    /// The power that `drink` or `use` names, if it is one that only an `[[item]]` describes.
    pub(super) fn ordered(&self, field: &str, owner: &Table) -> Option<Magic> {
        let (node, text) = owner.get(field).zip(owner.scalar(field))?;
        let text = if field == "drink" { shelf::potion_name(&text)? } else { text };
        let is_defined = self.spellbook.find(&text, None).is_some() || !Device::functions(&text).is_empty();
        let found = Some(&text).filter(|_| !is_defined).and_then(|text| self.treasury.find(text))?;
        // A scroll of a spell is read with the owner's spells, and any other device of a spell needs its time.
        if field == "use" && !found.spells.is_empty() {
            return None;
        }
        let table = found.filled(&Owner(owner), node, &Findings::default())?;
        let mut powers =
            self.powers(&found, &Reader::new(&table, &found.gear.place, fields::ITEM, self.findings), owner);
        if let Some(function) = found.aside.as_ref().filter(|_| powers.len() > 1) {
            powers.retain(|own| names::same(&own.magic.name, &format!("{} {function}", found.gear.name)));
        }
        let [Power { magic, costs, .. }] = <[Power; 1]>::try_from(powers).ok()?;
        let is_endless = costs == 0 || found.gear.has("charges");
        Some(Magic { is_memorised: false, is_endless, source: None, ..magic })
            .filter(|own| (own.item == Item::Potion) == (field == "drink"))
    }
}
