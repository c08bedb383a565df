//! A troop's spells, devices and potions.

use std::sync::Arc;

use super::timing::InHand;
use super::{ANY_RANGE, TroopBuilder};
use crate::dice::Roll;
use crate::engine::tables::ground::Area;
use crate::engine::tables::traits;
use crate::engine::tables::troop::Castable;
use crate::engine::tables::units::{FOOT, Inches, MagicSet, REACH};
use crate::rules::{Activity, Fact};
use crate::scenario::{Combatant, Item, Magic, Reach, Recipient};
use crate::tables::SaveKind;
use crate::{limits, names};

impl TroopBuilder<'_> {
    /// All of it, and the sort that the spell metrics follow.
    pub(super) fn magic(&mut self, combatant: &Combatant) -> (Vec<Castable>, Option<Activity>) {
        let mut magic: Vec<Castable> = combatant.magic.iter().map(|magic| self.castable(combatant, magic)).collect();
        let marks = |own: &Castable| {
            (
                own.effect.as_ref().map(|(delivery, effect)| (Arc::as_ptr(delivery), *effect)),
                own.item,
                own.range,
                own.is_memorised,
            )
        };
        for nth in 0..magic.len() {
            magic[nth].copies = (0..magic.len())
                .filter(|&other| marks(&magic[other]) == marks(&magic[nth]))
                .map(MagicSet::nth)
                .collect();
        }
        let first_of = |is_wanted: fn(&Magic) -> bool| {
            let wanted = || magic.iter().zip(&combatant.magic).filter(|(_, own)| is_wanted(own));
            [Activity::Spell, Activity::Device]
                .into_iter()
                .find(|&activity| wanted().any(|(own, _)| own.activity == activity))
        };
        let measured_magic = first_of(|own| !own.is_carried()).or_else(|| first_of(Magic::is_cast));
        for activity in measured_magic.into_iter().chain([Activity::Potion]) {
            let first = magic.iter_mut().zip(&combatant.magic).find(|(own, _)| own.activity == activity);
            first.into_iter().for_each(|(castable, own)| castable.opens_its_list = !own.is_carried());
        }
        (magic, measured_magic)
    }

    fn castable(&mut self, combatant: &Combatant, magic: &Magic) -> Castable {
        let devices = &self.rules.options.devices;
        let (activity, ruled_time) = match magic.item {
            Item::Spell | Item::Scroll => (Activity::Spell, 0),
            Item::Wand => (Activity::Device, devices.wand),
            Item::Staff => (Activity::Device, devices.staff),
            Item::Rod => (Activity::Device, devices.rod),
            Item::Other => (Activity::Device, 0),
            Item::Potion => (Activity::Potion, 0),
            Item::Breath => (Activity::Breath, 0),
            Item::Innate | Item::Thrown => (Activity::Innate, 0),
        };
        let time = if ruled_time > 0 && !magic.time_given { Some(ruled_time) } else { magic.time };
        let (usual_save, kind) = match activity {
            _ if magic.item == Item::Thrown => (SaveKind::Breath, "hurled"),
            Activity::Device => (SaveKind::Wand, "magic"),
            Activity::Breath => (SaveKind::Breath, "breath"),
            _ => (SaveKind::Spell, "magic"),
        };
        let effect = magic.delivery.as_ref().map(|delivery| {
            let level = format!("level{}", magic.book.map_or(magic.spell_level, |spell| spell.level));
            let [name, spell] =
                [&magic.name, magic.book.map_or(&magic.name, |own| &own.name)].map(|own| names::squash(own));
            let kinds = self
                .traits
                .words
                .kinds(delivery.effect.kinds.iter().map(String::as_str).chain([kind, &level, &name, &spell]));
            (delivery.clone(), self.effects.add(&magic.name, &delivery.effect, magic.caster_level, usual_save, kinds))
        });
        let area = self.area(magic);
        let facts =
            &[(Fact::SpellLevel, magic.spell_level.into()), (Fact::Scroll, (magic.item == Item::Scroll).into())];
        let is_helpful = magic.delivery.as_ref().is_some_and(|own| own.on != Recipient::Foe);
        let dispels = magic.delivery.as_deref().is_some_and(traits::dispels);
        Castable {
            is_helpful,
            heals: is_helpful && magic.delivery.as_ref().is_some_and(|own| own.effect.heals()),
            dispels,
            copies: MagicSet::empty(),
            item: magic.item,
            activity,
            key: self.key(combatant, activity, InHand { facts, ..InHand::default() }, 1, false),
            time: self.effects.total(time.map_or(devices.potion, |time| Roll::fixed(time.into()))),
            spell_level: magic.spell_level,
            is_memorised: magic.is_memorised,
            opens_its_list: false,
            is_endless: magic.is_endless,
            is_used_twice: magic.is_used_twice,
            // A breath that has an area starts at the mouth.
            range: if magic.item == Item::Breath && area.is_some() { 1 } else { self.range(magic) },
            area,
            effect,
        }
    }

    /// Outdoors a range is in yards, as a missile's is. A foe in reach is always in range.
    fn range(&mut self, magic: &Magic) -> Inches {
        let inch = self.inch(self.rules.options.missiles.outdoor_inch);
        match &magic.range {
            _ if magic.delivery.as_ref().is_some_and(|delivery| delivery.reach != Reach::Any) => REACH,
            Some(range) => {
                let inches = inch * self.effects.at_level(&magic.name, range, magic.caster_level, 1e9);
                (inches as Inches).clamp(REACH, ANY_RANGE)
            }
            None => ANY_RANGE,
        }
    }

    /// An area stays in feet outdoors (PHB 39).
    fn area(&mut self, magic: &Magic) -> Option<Area> {
        let area = magic.delivery.as_ref()?.area.as_ref()?;
        let mut inches = |feet| {
            let feet = self.effects.at_level(&magic.name, feet, magic.caster_level, limits::DISTANCE as f64);
            ((feet * f64::from(FOOT)) as Inches).max(1)
        };
        let size = inches(&area.size);
        let open = Area::new(area.shape, size, area.width.as_ref().map_or(size, inches));
        let walls = self.scenario.width.filter(|_| self.rules.options.casting.bursts_fill && !self.scenario.outdoors);
        Some(match area.fills.zip(walls) {
            Some((cubic_feet, width)) => open.filling(cubic_feet.into(), width, self.scenario.height),
            None => open,
        })
    }
}
