//! Auras: conditions that hold for just as long as a figure is near their source, such as a paladin (PHB 22);
//! and what a figure meets as it comes near, such as a ghast's stench.

use super::{conditions, triggers, zones};
use crate::dice::Dice;
use crate::engine::questions::facts::Cause;
use crate::engine::questions::reach::{Radius, Scene};
use crate::engine::questions::{View, protection, scenes};
use crate::engine::rules::field::halting;
use crate::engine::rules::log::Event;
use crate::engine::rules::{Fight, log};
use crate::engine::state::{Act, ActKind, Figure, Lasting, Status, Tick};
use crate::engine::tables::{Conditions, Few, Id, Troop};
use crate::scenario::{Incapacity, Reaction, TraitId, Trigger, Whom};

#[derive(Default)]
pub struct Auras {
    /// By figure, the conditions that auras give it now.
    due: Vec<Conditions>,
    /// The moment and scene for which they were last looked over.
    settled: Option<(Tick, Scene)>,
}

impl Auras {
    pub fn forget(&mut self) {
        self.settled = None;
    }
}

pub fn are_at_work(view: View) -> bool {
    let traits = &view.encounter.traits;
    traits.triggers.has(Trigger::Always) || traits.meet_arrivals && view.state.moved || !view.state.zones.is_empty()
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
    if is_an_act {
        fight.tell(|view| Event::MovesOn { stage: log::stage(view, now) });
    }
    let now = &Act { tick: if is_an_act { now.tick.before() } else { now.tick }, ..*now };
    if fight.encounter.traits.triggers.has(Trigger::Always) || fight.state.zones.iter().any(|zone| zone.holds) {
        give_and_end(fight, now, scene);
    }
    if !fight.state.zones.is_empty() {
        zones::take_arrivals(fight, now, scene);
        conditions::reach_moment(fight, now.tick.after());
    }
    if fight.encounter.traits.meet_arrivals && is_an_act && scene.is_some() {
        meet_arrivals(fight, now, scene);
    }
}

/// For when the source of some condition is gone.
pub fn look_again(fight: &mut Fight<impl Dice>, now: &Act) {
    give_and_end(fight, now, scenes::scene_if_any(fight.view(), now));
}

fn give_and_end(fight: &mut Fight<impl Dice>, now: &Act, scene: Scene) {
    let view = View { encounter: fight.encounter, state: &fight.state };
    find_who_is_covered(view, now.tick, scene, &mut fight.scratch.auras.due);
    // From the last, since each that ends is taken out of the list.
    for nth in (0..fight.state.lasting.len()).rev() {
        let Lasting { figure: id, condition, rounds } = fight.state.lasting[nth];
        let is_covered = fight.scratch.auras.due[usize::from(id)].contains(fight.encounter.traits[condition].bit);
        if rounds == Lasting::WHILE_NEAR && !is_covered && is_there(&fight.state[id], now.tick) {
            conditions::end(fight, now, id, condition);
        }
    }
    for id in 0..fight.state.figures.len() as Id {
        let (traits, lacking) =
            (&fight.encounter.traits, fight.scratch.auras.due[usize::from(id)] - conditions::had_or_due(fight, id));
        if lacking.is_empty() {
            continue;
        }
        for &which in traits.conditions.iter().filter(|&&which| lacking.contains(traits[which].bit)) {
            if let Some(scene) =
                scene.filter(|_| fight.encounter.traits[which].modifiers.incapacity != Incapacity::None)
            {
                halt_on_entering(fight, id, which, now.tick, scene);
            }
            conditions::give_while_near(fight, now, id, which);
        }
    }
}

/// One whom an aura stops got no farther than the first segment in which it was covered.
fn halt_on_entering(fight: &mut Fight<impl Dice>, id: Id, which: TraitId, tick: Tick, now: i32) {
    let mut due = Vec::new();
    let is_covered = |&scene: &i32| {
        find_who_is_covered(fight.view(), tick, Some(scene), &mut due);
        due[usize::from(id)].contains(fight.encounter.traits[which].bit)
    };
    let entered = (0..now).find(is_covered).unwrap_or(now);
    halting::halt_in(fight, id, entered);
}

/// Whether a figure has come within a trait's reach since the round began, and has yet to meet it.
pub fn arrives(
    View { state, .. }: View,
    scene: Scene,
    owner: Id,
    (which, reaction): (TraitId, &Reaction),
    id: Id,
) -> bool {
    let is_near = |scene| Radius::of_trait(&state[owner], reaction, scene).takes_in(&state[id]);
    is_near(scene) && !is_near(Some(0)) && state.met.binary_search(&(id, which)).is_err()
}

fn meet_arrivals(fight: &mut Fight<impl Dice>, now: &Act, scene: Scene) {
    let mut arrivals = Few::new();
    for troop in fight.encounter.troops.iter().filter(|troop| troop.parts.triggers.has(Trigger::Declaring)) {
        for owner in troop.members.clone() {
            for part in troop.parts.reacting.in_force(fight.state[owner].conditions) {
                let Some((reaction, _)) = part.reaction.as_ref().filter(|(own, _)| own.meets_arrivals()) else {
                    continue;
                };
                let (view, known) = (fight.view(), arrivals.len());
                let foes = view.state.foes(owner).iter().copied();
                arrivals.extend(
                    foes.filter(|&foe| {
                        view.state[owner].stands_at(now.tick) && arrives(view, scene, owner, (part.of, reaction), foe)
                    })
                    .map(|foe| (foe, part.of)),
                );
                if arrivals.len() > known {
                    triggers::set_off(fight, owner, part, Cause::new(now, owner, 0));
                }
            }
        }
    }
    fight.state.met.extend(arrivals);
    fight.state.met.sort_unstable();
    fight.state.met.dedup();
    conditions::reach_moment(fight, now.tick.after());
}

/// Sleep and paralysis do not stop an aura, nor keep one off.
fn is_there(figure: &Figure, tick: Tick) -> bool {
    match figure.vitals.status {
        Status::Helpless => true,
        Status::Absent => false,
        _ => figure.stands_at(tick),
    }
}

fn find_who_is_covered(view: View, tick: Tick, scene: Scene, due: &mut Vec<Conditions>) {
    let View { encounter, state } = view;
    due.clear();
    due.resize(state.figures.len(), Conditions::empty());
    for zone in &state.zones {
        for (due, id) in due.iter_mut().zip(0..).filter(|&(_, id)| is_there(&state[id], tick)) {
            *due |= zones::held_by(view, zone, id, scene);
        }
    }
    for troop in encounter.troops.iter().filter(|troop| troop.parts.triggers.has(Trigger::Always)) {
        for part in troop.parts.reacting.all() {
            let Some((reaction, effect)) =
                part.reaction_at(troop.level).filter(|(own, _)| own.trigger == Trigger::Always)
            else {
                continue;
            };
            // Those who stand together cover the same ground.
            let mut grounds = Few::new();
            let owners = troop.members.clone().map(|id| &state[id]);
            for owner in owners.filter(|owner| is_there(owner, tick) && part.is_in_force(owner.conditions)) {
                let ground = Radius::of_trait(owner, reaction, scene);
                grounds.extend((!grounds.contains(&ground)).then_some(ground));
            }
            let effect = &encounter.effects[effect as usize];
            let is_meant = |other: &&Troop| {
                !grounds.is_empty()
                    && (other.side == troop.side) == (reaction.on == Whom::Friends)
                    && part.holds_against(other.kinds)
            };
            for id in encounter.troops.iter().filter(is_meant).flat_map(|other| other.members.clone()) {
                let is_covered = is_there(&state[id], tick)
                    && grounds.iter().any(|ground| ground.takes_in(&state[id]))
                    && !protection::is_proof(view, effect, id);
                if is_covered {
                    due[usize::from(id)] |= effect.condition;
                }
            }
        }
    }
}
