//! A spell, device, potion or power, as a combatant has it.

use std::sync::Arc;

use super::items::Cost;
use super::spellbook::{Definition, Delivery, level_scope};
use crate::error::Place;
use crate::formula::Formula;
use crate::input::{Findings, Node};
use crate::tables::Spell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Spell,
    Scroll,
    Wand,
    Staff,
    Rod,
    Other,
    Potion,
    /// A breath, which is not magic and cannot be spoiled.
    Breath,
    /// A power of its own, which takes no time and cannot be spoiled.
    Innate,
    /// A flask or the like.
    Thrown,
}

#[derive(Clone, Debug)]
pub struct Magic {
    pub name: String,
    pub item: Item,
    /// Segments. A potion has none of its own: the ruleset rolls it.
    pub time: Option<u16>,
    /// The scenario set the time, so no ruleset overrides it.
    pub time_given: bool,
    pub spell_level: u8,
    pub caster_level: u8,
    /// It is one of `spells`, among which the caster chooses.
    pub is_memorised: bool,
    /// An item gives it a second time, and so it takes no slot.
    pub is_recalled: bool,
    /// In game inches; `None` for no limit.
    pub range: Option<Formula>,
    /// `None` if it is only timed.
    pub delivery: Option<Arc<Delivery>>,
    /// It would bear on a fight, and has no effect here.
    pub is_unsimulated: bool,
    /// It is never used up.
    pub is_endless: bool,
    /// It is an item's power that can be used so often a day.
    pub is_daily: bool,
    /// The next in the list is a second charge of it, in the same round.
    pub is_used_twice: bool,
    /// The name of the one of its owner's `items` whose power it is.
    pub source: Option<String>,
    /// What each use takes from that item, if it has more than one.
    pub cost: Option<Cost>,
    /// The percent chance that it comes to nothing, as a scroll may that is beyond its reader.
    pub fails: u8,
    pub book: Option<&'static Spell>,
    /// A spell's class and level, and how many of those its caster can hold as each level is lost.
    pub slots_when_drained: Option<((&'static str, u8), Vec<usize>)>,
}

impl Magic {
    /// With no effect, and used once.
    pub(super) fn new(name: &str, item: Item, time: Option<u16>, caster_level: u8) -> Self {
        Self {
            name: name.to_owned(),
            item,
            time,
            time_given: time.is_some(),
            spell_level: 0,
            caster_level,
            is_memorised: false,
            is_recalled: false,
            range: None,
            delivery: None,
            is_unsimulated: false,
            is_endless: false,
            is_daily: false,
            is_used_twice: false,
            source: None,
            cost: None,
            fails: 0,
            book: None,
            slots_when_drained: None,
        }
    }

    /// Gives it its effect and range, and says what is assumed of it.
    pub(super) fn with_effect(
        self,
        own: Option<&Definition>,
        book: Option<&'static Spell>,
        findings: &Findings,
    ) -> Self {
        let delivery = own.and_then(|own| own.delivery.clone());
        let is_idle = own.is_some_and(|own| own.is_of_no_consequence) || book.is_some_and(|book| book.no_consequence);
        match delivery.as_ref().map(|delivery| &delivery.note) {
            Some(Some(note)) => findings.detail(&self.name, note),
            None if is_idle && !self.is_carried() => {
                findings.detail(&self.name, "timed, but of no consequence in a fight")
            }
            _ => {}
        }
        let printed = || {
            let inches = book?.range.as_deref().map(|range| if range == "touch" { "0" } else { range })?;
            level_scope().compile("the range", &Node::text(inches, &Place::Nowhere), findings)
        };
        let range = own.and_then(|own| own.range.clone()).or_else(printed);
        Self { is_unsimulated: delivery.is_none() && !is_idle, book, range, delivery, ..self }
    }

    /// Its name, with its time if it is known by nothing else.
    pub fn as_a_choice(&self) -> String {
        match (self.item, self.book, self.time) {
            (Item::Spell, None, Some(time)) if self.time_given => format!("{} ({time} segments)", self.name),
            _ => self.name.clone(),
        }
    }

    pub fn takes_a_casting_time(&self) -> bool {
        matches!(self.item, Item::Spell | Item::Scroll)
    }

    pub fn is_carried(&self) -> bool {
        self.source.is_some()
    }

    /// Whether a night's sleep gives it back.
    pub fn comes_back(&self) -> bool {
        self.is_daily || matches!(self.item, Item::Spell | Item::Breath | Item::Innate) && self.cost.is_none()
    }

    /// Whether the spell metrics can follow it. A wand in a fighter's pack does not make him a caster.
    pub fn is_cast(&self) -> bool {
        match self.item {
            Item::Spell | Item::Scroll => true,
            Item::Wand | Item::Staff | Item::Rod | Item::Other => !self.is_carried(),
            Item::Potion | Item::Breath | Item::Innate | Item::Thrown => false,
        }
    }
}

impl super::Combatant {
    /// Whether it carries anything that is used up.
    pub fn has_charges(&self) -> bool {
        (0..self.outfit.stores.len() as u8).any(|store| !self.is_daily(store))
            || self.magic.iter().any(|own| !own.comes_back() && !own.is_endless)
    }

    /// Whether a night's sleep fills one of its stores again.
    pub fn is_daily(&self, store: u8) -> bool {
        self.magic.iter().any(|own| own.is_daily && own.cost.is_some_and(|cost| cost.store == store))
    }

    /// The places in its list of the spells that could bear on a fight, and are used up.
    pub fn spells(&self) -> impl Iterator<Item = usize> {
        let counts =
            |own: &Magic| own.item == Item::Spell && own.comes_back() && own.delivery.is_some() && !own.is_endless;
        (0..self.magic.len()).filter(move |&nth| counts(&self.magic[nth]))
    }
}
