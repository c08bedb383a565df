//! The foes' magic that a dispelling would catch.

use super::View;
use super::reach::{Radius, Scene};
use crate::engine::state::Status;
use crate::engine::tables::{Castable, Conditions, Encounter, Id};
use crate::scenario::{Item, TraitId, Whom};
use crate::sides::Side;

/// The level that a potion's magic counts as.
const POTION: u8 = 12;

/// A condition that the foes' magic has left on one figure.
#[derive(Clone, Copy)]
pub struct Enchantment {
    pub condition: TraitId,
    pub figure: Id,
    pub level: u8,
}

/// The highest level at which a side's magic can give a condition to its friends, or to its foes.
fn level_of(encounter: &Encounter, side: Side, bit: Conditions, to_friends: bool) -> Option<u8> {
    let level = |castable: &Castable| {
        let effect = &encounter.effects[castable.effect.as_ref()?.1 as usize];
        // A spell may give it by way of an aura.
        let parts = effect.rule.condition().into_iter().flat_map(|which| &encounter.traits[which].parts);
        let spreads_it = parts.flat_map(|part| &part.reaction).any(|(reaction, _)| {
            reaction.on == if to_friends { Whom::Friends } else { Whom::Foes }
                && reaction.effect.condition().is_some_and(|which| encounter.traits[which].bit == bit)
        });
        let gives_it = effect.condition == bit && castable.is_helpful == to_friends;
        (gives_it || spreads_it).then_some(if castable.item == Item::Potion { POTION } else { effect.level })
    };
    let troops = encounter.troops.iter().filter(|troop| troop.side == side);
    troops.flat_map(|troop| &troop.magic).filter_map(level).max()
}

/// What it would catch, centred on the figure in range where that is most. Like conditions come together.
pub fn aim(view: View, caster: Id, castable: &Castable, scene: Scene) -> Vec<Enchantment> {
    let (Some((_, effect)), Some(area)) = (&castable.effect, &castable.area) else { return Vec::new() };
    let View { encounter, state } = view;
    let (ends, foes) = (encounter.effects[*effect as usize].ends, state[caster].side.other());
    let mut all = Vec::new();
    for condition in encounter.traits.among(ends) {
        let bit = encounter.traits[condition].bit;
        for (own, figure) in state.figures.iter().zip(0..) {
            if own.conditions.contains(bit)
                && !matches!(own.vitals.status, Status::Slain | Status::Absent)
                && !own.vitals.deserted
            {
                let level = level_of(encounter, foes, bit, own.side == foes);
                all.extend(level.map(|level| Enchantment { condition, figure, level }));
            }
        }
    }
    let is_caught = |centre: Id, own: &Enchantment| {
        Radius::new(&state[centre], area.farthest(1), scene).takes_in(&state[own.figure])
    };
    let range = Radius::new(&state[caster], castable.range, scene);
    let centres = all.iter().map(|own| own.figure).filter(|&id| range.takes_in(&state[id]));
    let best = centres.max_by_key(|&centre| all.iter().filter(|own| is_caught(centre, own)).count());
    all.retain(|own| best.is_some_and(|centre| is_caught(centre, own)));
    all
}
