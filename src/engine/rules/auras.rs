//! Auras: conditions that hold for just as long as a figure is near their source, such as a paladin (PHB 22).

use super::{conditions, effects, scenes, traits};
use crate::dice::Dice;
use crate::engine::state::{Figure, Lasting};
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Status, View};
use crate::scenario::{Trigger, Whom};

#[derive(Default)]
pub struct Auras {
    /// By figure, the bits of the conditions that auras give it now.
    due: Vec<u64>,
    /// The moment and scene for which they were last looked over.
    settled: Option<(Tick, Option<i32>)>,
}

impl Auras {
    #[inline]
    pub fn forget(&mut self) {
        self.settled = None;
    }
}

#[inline]
pub fn are_at_work(view: View) -> bool {
    view.encounter.traits.triggers.has(Trigger::Always)
}

/// Gives and ends their conditions, by where everyone stands as an act finds them.
#[inline(always)]
pub fn keep_up(fight: &mut Fight<impl Dice>, now: &Act) {
    if are_at_work(fight.view()) && !fight.harmless {
        settle(fight, now);
    }
}

#[inline(never)]
fn settle(fight: &mut Fight<impl Dice>, now: &Act) {
    let (view, auras) = (View { encounter: fight.encounter, state: &fight.state }, &mut fight.scratch.auras);
    let scene = scenes::scene_if_any(view, now);
    if auras.settled.replace((now.tick, scene)) == Some((now.tick, scene)) {
        return;
    }
    find_who_is_covered(view, now.tick, scene, &mut auras.due);
    // From the last, since each that ends is taken out of the list.
    for nth in (0..fight.state.lasting.len()).rev() {
        let Lasting { figure: id, condition, rounds } = fight.state.lasting[nth];
        let is_covered = fight.scratch.auras.due[usize::from(id)] & fight.encounter.traits[condition].bit != 0;
        if rounds == Lasting::WHILE_NEAR && !is_covered && is_there(&fight.state[id], now.tick) {
            conditions::end(fight, now, id, condition);
            fight.pools.forget();
        }
    }
    for id in 0..fight.state.figures.len() as Id {
        let mut lacking = fight.scratch.auras.due[usize::from(id)] & !conditions::had_or_due(fight, id);
        while lacking != 0 {
            let which = fight.encounter.traits.conditions[lacking.trailing_zeros() as usize];
            conditions::give_while_near(fight, now, id, which);
            lacking &= lacking - 1;
        }
    }
}

/// Sleep and paralysis do not stop an aura, nor keep one off.
fn is_there(figure: &Figure, tick: Tick) -> bool {
    figure.stands_at(tick) || figure.vitals.status == Status::Helpless
}

fn find_who_is_covered(view: View, tick: Tick, scene: Option<i32>, due: &mut Vec<u64>) {
    let View { encounter, state } = view;
    due.clear();
    due.resize(state.figures.len(), 0);
    for troop in encounter.troops.iter().filter(|troop| troop.parts.triggers.has(Trigger::Always)) {
        // Those who stand together cover the same ground.
        let mut last = None;
        for owner in troop.members.clone().map(|id| &state[id]).filter(|owner| is_there(owner, tick)) {
            let place = owner.place_in(scene);
            if last.replace((place, owner.conditions)) == Some((place, owner.conditions)) {
                continue;
            }
            for part in traits::in_force(&troop.parts.reacting, owner.conditions) {
                let Some((reaction, effect)) =
                    part.reaction_at(troop.level).filter(|(own, _)| own.trigger == Trigger::Always)
                else {
                    continue;
                };
                let (effect, reach) = (&encounter.effects[effect as usize], traits::reach(reaction));
                for (other, id) in state.figures.iter().zip(0..) {
                    let is_covered = (other.side == owner.side) == (reaction.on == Whom::Friends)
                        && is_there(other, tick)
                        && (other.place_in(scene) - place).abs() <= reach
                        && part.holds_against(view.troop(id).kinds)
                        && !effects::is_proof(view, effect, id);
                    due[usize::from(id)] |= if is_covered { effect.condition } else { 0 };
                }
            }
        }
    }
}
