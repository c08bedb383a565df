//! Auras: conditions that hold for just as long as a figure is near their source, such as a paladin (PHB 22);
//! and what a figure meets as it comes near, such as a ghast's stench.

use super::area::Few;
use super::traits::Cause;
use super::{conditions, effects, scenes, traits};
use crate::dice::Dice;
use crate::engine::state::{Figure, Lasting};
use crate::engine::timing::Tick;
use crate::engine::{Act, ActKind, Fight, Id, Status, View};
use crate::scenario::{Incapacity, Reaction, TraitId, Trigger, Whom};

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
    let traits = &view.encounter.traits;
    traits.triggers.has(Trigger::Always) | traits.meet_arrivals & view.state.moved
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
    let scene = scenes::scene_if_any(fight.view(), now);
    if fight.scratch.auras.settled.replace((now.tick, scene)) == Some((now.tick, scene)) {
        return;
    }
    // Whoever has come near did so before the act, and not at the same moment.
    let is_an_act = now.kind != ActKind::Interval;
    let now = &Act { tick: if is_an_act { now.tick.before() } else { now.tick }, ..*now };
    if fight.encounter.traits.triggers.has(Trigger::Always) {
        give_and_end(fight, now, scene);
    }
    if fight.encounter.traits.meet_arrivals && is_an_act && scene.is_some() {
        meet_arrivals(fight, now, scene);
    }
}

fn give_and_end(fight: &mut Fight<impl Dice>, now: &Act, scene: Option<i32>) {
    let view = View { encounter: fight.encounter, state: &fight.state };
    find_who_is_covered(view, now.tick, scene, &mut fight.scratch.auras.due);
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
            if let Some(scene) =
                scene.filter(|_| fight.encounter.traits[which].modifiers.incapacity != Incapacity::None)
            {
                halt_on_entering(fight, id, which, now.tick, scene);
            }
            conditions::give_while_near(fight, now, id, which);
            lacking &= lacking - 1;
        }
    }
}

/// One whom an aura stops got no farther than the first segment in which it was covered.
#[cold]
fn halt_on_entering(fight: &mut Fight<impl Dice>, id: Id, which: TraitId, tick: Tick, now: i32) {
    let mut due = Vec::new();
    let is_covered = |&scene: &i32| {
        find_who_is_covered(fight.view(), tick, Some(scene), &mut due);
        due[usize::from(id)] & fight.encounter.traits[which].bit != 0
    };
    let entered = (0..now).find(is_covered).unwrap_or(now);
    scenes::halt_in(fight, id, entered);
}

/// Whether a figure has come within a trait's reach since the round began, and has yet to meet it.
pub fn arrives(View { state, .. }: View, scene: Option<i32>, owner: Id, reaction: &Reaction, id: Id) -> bool {
    let is_near = |scene| state.gap_in(scene, owner, id) <= traits::reach(reaction);
    !state[id].turn.has_come_near && is_near(scene) && !is_near(Some(0))
}

fn meet_arrivals(fight: &mut Fight<impl Dice>, now: &Act, scene: Option<i32>) {
    let mut arrivals = Few::new();
    for troop in fight.encounter.troops.iter().filter(|troop| troop.parts.triggers.has(Trigger::Declaring)) {
        for owner in troop.members.clone() {
            for part in traits::in_force(&troop.parts.reacting, fight.state[owner].conditions) {
                let Some((reaction, _)) = part.reaction.as_ref().filter(|(own, _)| own.meets_arrivals()) else {
                    continue;
                };
                let (view, known) = (fight.view(), arrivals.len());
                let foes = view.state.lines[view.state[owner].side.other()].iter().copied();
                arrivals.extend(foes.filter(|&foe| {
                    view.state[owner].stands_at(now.tick) && arrives(view, scene, owner, reaction, foe)
                }));
                if arrivals.len() > known {
                    traits::set_off(fight, owner, part, Cause::new(now, owner, 0));
                }
            }
        }
    }
    arrivals.into_iter().for_each(|id| fight.state[id].turn.has_come_near = true);
    conditions::reach_moment(fight, now.tick.after());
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
