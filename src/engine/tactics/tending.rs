//! Which cure to use between fights, and on whom.

use super::Policy;
use crate::engine::questions::View;
use crate::engine::tables::{Castable, Id, MagicSet};
use crate::scenario::{Consequence, Item, Recipient};

pub struct Cure {
    pub healer: Id,
    pub magic: u8,
    /// Its place in the encounter's effects.
    pub effect: u32,
    pub patient: Id,
}

/// Each use that those who are `able` could make of the helpful magic that they have left, on any of the `patients`.
fn at_hand<'a>(view: View<'a>, able: &'a [Id], patients: &'a [Id]) -> impl Iterator<Item = (&'a Castable, Cure)> {
    let all = able.iter().flat_map(move |&id| view.troop(id).magic.iter().zip(0..).map(move |own| (id, own)));
    let left = all.filter(move |&(id, (own, nth)): &(Id, (&Castable, u8))| {
        own.is_helpful && (own.is_endless || !view.state[id].magic.spent.contains(MagicSet::nth(nth.into())))
    });
    left.flat_map(move |(healer, (own, magic))| {
        patients.iter().filter_map(move |&patient| {
            let (delivery, effect) = own.effect.as_ref()?;
            // A potion can be handed over.
            let can_have_it = patient == healer || delivery.on == Recipient::Ally || own.item == Item::Potion;
            can_have_it.then_some((own, Cure { healer, magic, effect: *effect, patient }))
        })
    })
}

impl Cure {
    fn comes_back(&self, view: View) -> bool {
        view.encounter.combatant(self.healer).magic[usize::from(self.magic)].comes_back()
    }
}

impl Policy {
    /// For the worst hurt, a spell or else a potion or a charge: one that would all be used, unless its patient is in
    /// danger, and no potion for a scratch. Before a night, which brings the spells back, any spell is worth casting
    /// and nothing else is.
    pub fn cure(&self, view: View, able: &[Id], patients: &[Id], is_before_a_night: bool) -> Option<Cure> {
        let (View { encounter, state }, mut best) = (view, None::<(_, Cure)>);
        for (_, cure) in at_hand(view, able, patients).filter(|(own, _)| own.heals) {
            let (patient, comes_back) = (&state[cure.patient], cure.comes_back(view));
            let prospects = self.estimates.prospects(encounter, state[cure.healer].troop, cure.magic);
            let (wounds, points) = (patient.vitals.curable() as f32, prospects[usize::from(patient.troop)].healing);
            let full_hp = patient.vitals.full_hp as f32;
            let is_wanted = match (comes_back, is_before_a_night) {
                (true, true) => wounds > 0.0,
                (true, false) => wounds >= points.min(full_hp / 3.0),
                (false, true) => false,
                (false, false) => wounds >= points.clamp(full_hp / 4.0, full_hp / 2.0),
            };
            let rank = (comes_back, wounds / full_hp, points.min(wounds), -points);
            if is_wanted && points > 0.0 && best.as_ref().is_none_or(|(most, _)| rank > *most) {
                best = Some((rank, cure));
            }
        }
        best.map(|(_, cure)| cure)
    }

    /// What ends a `condition`: the least spell that does, or else an item.
    pub fn remedy(&self, view: View, able: &[Id], patient: Id, condition: &str) -> Option<Cure> {
        let ends_it = |own: &Consequence| matches!(*own, Consequence::Ends(which) if view.encounter.scenario.traits[which].name == condition);
        let works = |cure: &Cure| view.encounter.effects[cure.effect as usize].rule.consequences.iter().any(ends_it);
        let patients = [patient];
        let remedies = at_hand(view, able, &patients).filter(|(_, cure)| works(cure));
        remedies.min_by_key(|(own, cure)| (!cure.comes_back(view), own.spell_level)).map(|(_, cure)| cure)
    }
}
