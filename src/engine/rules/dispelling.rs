//! A burst that only ends conditions: it undoes the foes' magic, on whichever side that lies.

use super::conditions;
use super::facts::Subject;
use super::formulas::Occasion;
use super::victims::Miss;
use crate::dice::{Dice, Purpose};
use crate::engine::compile::{Castable, Encounter};
use crate::engine::log::Event;
use crate::engine::{Act, Fight, Id, Status, View};
use crate::scenario::{CreatureFact, Item, TraitId, Whom};
use crate::sides::Side;

/// The level that a potion's magic counts as.
const POTION: u8 = 12;

/// A condition that the foes' magic has left on one figure.
#[derive(Clone, Copy)]
pub struct Enchantment {
    pub condition: TraitId,
    pub figure: Id,
    level: u8,
}

/// The highest level at which a side's magic can give a condition to its friends, or to its foes.
fn level_of(encounter: &Encounter, side: Side, bit: u64, to_friends: bool) -> Option<u8> {
    let level = |castable: &Castable| {
        let effect = &encounter.effects[castable.effect.as_ref()?.1 as usize];
        // A spell may give it by way of an aura.
        let parts = effect.rule.condition().into_iter().flat_map(|which| &encounter.traits[which].parts);
        let spreads_it = parts.flat_map(|part| &part.reaction).any(|(reaction, _)| {
            reaction.on == if to_friends { Whom::Friends } else { Whom::Foes }
                && reaction.effect.condition().is_some_and(|which| encounter.traits[which].bit == bit)
        });
        let gives_it = effect.condition == bit && castable.is_helpful() == to_friends;
        (gives_it || spreads_it).then_some(if castable.item == Item::Potion { POTION } else { effect.level })
    };
    let troops = encounter.troops.iter().filter(|troop| encounter.start[troop.members.start].side == side);
    troops.flat_map(|troop| &troop.magic).filter_map(level).max()
}

/// What it would catch, centred on the figure in range where that is most. Like conditions come together.
pub fn aim(view: View, caster: Id, castable: &Castable, scene: Option<i32>) -> Vec<Enchantment> {
    let (Some((_, effect)), Some(area)) = (&castable.effect, &castable.area) else { return Vec::new() };
    let View { encounter, state } = view;
    let (ends, foes) = (encounter.effects[*effect as usize].ends, state[caster].side.other());
    let mut all = Vec::new();
    for &condition in encounter.traits.conditions.iter().filter(|&&which| encounter.traits[which].bit & ends != 0) {
        let bit = encounter.traits[condition].bit;
        for (own, figure) in state.figures.iter().zip(0..) {
            if own.conditions & bit != 0 && own.vitals.status != Status::Slain && !own.vitals.deserted {
                let level = level_of(encounter, foes, bit, own.side == foes);
                all.extend(level.map(|level| Enchantment { condition, figure, level }));
            }
        }
    }
    let is_caught = |centre: Id, own: &Enchantment| state.gap_in(scene, centre, own.figure) <= area.farthest(1);
    let centres = all.iter().map(|own| own.figure).filter(|&id| state.gap_in(scene, caster, id) <= castable.range);
    let best = centres.max_by_key(|&centre| all.iter().filter(|own| is_caught(centre, own)).count());
    all.retain(|own| best.is_some_and(|centre| is_caught(centre, own)));
    all
}

/// Its `affects` is asked once for each condition, with the level of that magic as `tally`.
pub fn deliver(fight: &mut Fight<impl Dice>, act: &Act, castable: &Castable, scene: Option<i32>) {
    let Some((_, effect)) = &castable.effect else { return };
    let (effect, caught) = (&fight.encounter.effects[*effect as usize], aim(fight.view(), act.actor, castable, scene));
    if caught.is_empty() {
        fight.tell(|_| Event::Misses(Miss::AffectsNobody));
    }
    for alike in caught.chunk_by(|one, other| one.condition == other.condition) {
        let Enchantment { condition, figure, level } = alike[0];
        let given = [(CreatureFact::Level, effect.level.into()), (CreatureFact::Kept, level.into())];
        let mut occasion = Occasion::new(fight, Purpose::Effect, act.actor);
        let affects = effect.rule.affects.as_ref();
        let ends = affects.is_none_or(|own| Subject::alone(figure, &given).reckon(fight, own, &mut occasion) != 0.0);
        fight.tell(|_| Event::Dispels { figure, condition, level, roll: occasion.faces().next(), ends });
        if ends {
            alike.iter().for_each(|own| conditions::take_away(fight, act, own.figure, condition));
        }
    }
}
