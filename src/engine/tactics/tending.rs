//! Which cure to use between fights, and on whom.

use super::Policy;
use crate::engine::questions::View;
use crate::engine::tables::{Id, MagicSet};
use crate::scenario::{Item, Recipient};

pub struct Cure {
    pub healer: Id,
    pub magic: u8,
    /// Its place in the encounter's effects.
    pub effect: u32,
    pub patient: Id,
}

impl Policy {
    /// For the worst hurt, a spell or else a potion or a charge: one that would all be used, unless its patient is in
    /// danger. Before a night, which brings the spells back, any spell is worth casting and nothing else is.
    pub fn cure(
        &self,
        view @ View { encounter, state }: View,
        able: &[Id],
        patients: &[Id],
        is_before_a_night: bool,
    ) -> Option<Cure> {
        let mut best: Option<(_, Cure)> = None;
        for &healer in able {
            for (castable, magic) in view.troop(healer).magic.iter().zip(0..).filter(|(own, _)| own.heals) {
                let is_spent = !castable.is_endless && state[healer].magic.spent.contains(MagicSet::nth(magic.into()));
                let comes_back = encounter.combatant(healer).magic[usize::from(magic)].comes_back();
                let Some((delivery, effect)) = castable.effect.as_ref().filter(|_| !is_spent) else { continue };
                // A potion can be handed over.
                let can_have_it =
                    |&&id: &&Id| id == healer || delivery.on == Recipient::Ally || castable.item == Item::Potion;
                for &patient in patients.iter().filter(can_have_it) {
                    let (vitals, prospects) =
                        (&state[patient].vitals, self.estimates.prospects(encounter, state[healer].troop, magic));
                    let (wounds, points) =
                        (vitals.curable() as f32, prospects[usize::from(state[patient].troop)].healing);
                    let is_wanted = match (comes_back, is_before_a_night) {
                        (true, true) => wounds > 0.0,
                        (true, false) => wounds >= points.min(vitals.full_hp as f32 / 3.0),
                        (false, true) => false,
                        (false, false) => wounds >= points.min(vitals.full_hp as f32 / 2.0),
                    };
                    let rank = (comes_back, wounds / vitals.full_hp as f32, points.min(wounds), -points);
                    if is_wanted && points > 0.0 && best.as_ref().is_none_or(|(most, _)| rank > *most) {
                        best = Some((rank, Cure { healer, magic, effect: *effect, patient }));
                    }
                }
            }
        }
        best.map(|(_, cure)| cure)
    }
}
