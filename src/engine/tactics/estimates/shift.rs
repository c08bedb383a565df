//! What a condition does to a creature, found by giving it the condition and asking the rules again.

use super::{Harm, Prospect, sample, usual_hit_points};
use crate::engine::questions::View;
use crate::engine::tables::{Id, Part};
use crate::scenario::{Consequence, Incapacity, TraitId, Trigger};

/// Each is what it now comes to, against 1 before.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    /// The harm that it does by arms, and by magic.
    pub arms: f32,
    pub magic: f32,
    /// The harm that is done to it.
    pub by_arms: f32,
    pub by_magic: f32,
    /// It is out of the fight.
    pub is_out: bool,
    /// It turns hits aside or answers them, in some way that only its `worth` can tell.
    pub is_a_ward: bool,
    pub ends_on_attacking: bool,
}

impl Shift {
    pub fn new(before @ View { encounter, state }: View, condition: TraitId, id: Id) -> Self {
        let (own, foes) = (&encounter.traits[condition], sample(encounter, state[id].side.other()));
        let mut state = state.clone();
        state[id].conditions |= own.bit;
        state[id].modifiers = encounter.troop(id).modifiers(state[id].conditions, 0);
        let ratio = |harm: &dyn Fn(View, Id) -> f32| {
            let [before, after] = [before, View { encounter, state: &state }]
                .map(|view| foes.iter().map(|&(foe, count)| count * harm(view, foe)).sum::<f32>());
            if before > 0.0 { after / before } else { 1.0 }
        };
        let hp = usual_hit_points(encounter, id);
        let by_spells = |view: View, foe: Id| {
            let spells = view.troop(foe).magic.iter().filter(|own| !own.is_helpful);
            spells.map(|own| Prospect::of_magic(view, foe, own, id).share_taken(encounter, hp)).sum()
        };
        let ends_itself = |part: &Part| {
            let always = part.reaction.iter().filter(|(reaction, _)| reaction.when.is_none());
            let mut consequences = always.flat_map(|(reaction, _)| &reaction.effect.consequences);
            part.modifiers.triggers.has(Trigger::Attacking)
                && consequences.any(|own| matches!(own, &Consequence::Ends(which) if which == condition))
        };
        let modifiers = &own.modifiers;
        Self {
            arms: ratio(&|view, foe| Harm::new(view, id, foe).most()),
            magic: f32::from(modifiers.incapacity == Incapacity::None && !modifiers.cannot_cast),
            by_arms: ratio(&|view, foe| Harm::new(view, foe, id).most()),
            by_magic: ratio(&by_spells),
            is_out: modifiers.incapacity >= Incapacity::Helpless,
            is_a_ward: modifiers.triggers.has(Trigger::AboutToBeHit) || modifiers.triggers.has(Trigger::BeingHit),
            ends_on_attacking: own.parts.iter().any(|part| ends_itself(part)),
        }
    }
}
