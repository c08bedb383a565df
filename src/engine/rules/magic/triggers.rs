//! Traits that act when their triggers come.

use super::effects::Resolution;
use super::{auras, charges, conditions, victims};
use crate::dice::Dice;
use crate::engine::questions::facts::Cause;
use crate::engine::questions::{View, spellwork};
use crate::engine::rules::attacks::damage;
use crate::engine::rules::log::Event;
use crate::engine::rules::{Fight, log};
use crate::engine::state::{Act, Status, Tick};
use crate::engine::tables::{Effect, Id, Kinds, Part};
use crate::scenario::{Consequence, Grip, Reaction, TraitId, Trigger, Whom};

/// One trait may set off another, and that a third, but no further: two thorny hides must stop.
const LONGEST_CHAIN: u8 = 3;

/// What spreads is asked of each of its victims instead.
pub fn answers(part: &Part, kinds: Kinds) -> bool {
    part.holds_against(kinds) || part.reaction.as_ref().is_some_and(|(reaction, _)| reaction.is_spread())
}

/// Gives the damage of the hit or wound as the owner's traits leave it, if any has this trigger.
#[inline(always)]
pub fn fire<'a>(
    fight: &mut Fight<impl Dice>,
    trigger: Trigger,
    owner: Id,
    cause: impl FnOnce() -> Cause<'a>,
) -> Option<i32> {
    fight.state[owner].modifiers.triggers.has(trigger).then(|| react(fight, trigger, owner, cause(), None))
}

/// `only` keeps it to one of the owner's traits.
#[inline(never)]
pub fn react(
    fight: &mut Fight<impl Dice>,
    trigger: Trigger,
    owner: Id,
    mut cause: Cause,
    only: Option<TraitId>,
) -> i32 {
    if fight.harmless || fight.has_answered() || fight.scratch.chain == LONGEST_CHAIN {
        return cause.damage;
    }
    fight.scratch.chain += 1;
    let changes_the_hit = matches!(trigger, Trigger::AboutToHit | Trigger::AboutToBeHit);
    for part in fight.troop(owner).parts.reacting.in_force(fight.state[owner].conditions) {
        let is_due = part.modifiers.triggers.has(trigger)
            && only.is_none_or(|only| only == part.of)
            && answers(part, fight.troop(cause.foe).kinds | cause.kinds);
        // A hit that has been turned aside is not turned aside again.
        if is_due && !(changes_the_hit && cause.damage == 0) {
            cause.damage = set_off(fight, owner, part, cause).unwrap_or(cause.damage);
        }
    }
    fight.scratch.chain -= 1;
    cause.damage
}

pub fn set_off(fight: &mut Fight<impl Dice>, owner: Id, part: &Part, cause: Cause) -> Option<i32> {
    let (which, (reaction, effect)) = (part.of, part.reaction_at(fight.troop(owner).level)?);
    let is_spread = reaction.is_spread();
    let victim = if reaction.on == Whom::Foe { cause.foe } else { owner };
    let is_there = fight.state[victim].stands_at(cause.act.tick)
        || !is_spread
            && fight.state[victim].vitals.status == Status::Helpless
            && reaction.trigger != Trigger::Declaring
        || victim == owner && !is_spread && damage::is_mending(&fight.state, owner);
    let has_its_hands_full = reaction.effect.grip != Grip::None && fight.state[owner].conduct.grip != Grip::None;
    let cost = spellwork::cost_of_a_trait(fight.view(), owner, which, reaction);
    if !is_there
        || cost.is_some_and(|cost| !spellwork::can_pay(fight.view(), owner, cost))
        || !is_spread && is_idle(fight, &fight.encounter.effects[effect as usize], victim)
        || has_its_hands_full
        // Two crowds who each answered every wound of the other's would never be done.
        || is_spread && fight.scratch.is_spreading && reaction.trigger == Trigger::TakingDamage
    {
        return None;
    }
    let mut resolution = Resolution::new(fight, effect, owner, cause.act, Some((which, cause)));
    if !reaction.asks_of_each && !resolution.is_due(fight, reaction, victim) {
        return None;
    }
    if is_spread {
        let victims = victims::around(fight, &mut resolution, owner, (reaction, part, effect), cause.act);
        if !victims.is_empty() {
            let condition = fight.encounter.effects[effect as usize].condition;
            if victims.iter().any(|&id| !conditions::had_or_due(fight, id).intersects(condition)) {
                tell_of(fight, owner, which, reaction);
            }
            let was_spreading = std::mem::replace(&mut fight.scratch.is_spreading, true);
            resolution.fall_on(fight, &victims, reaction.on == Whom::Foes, reaction.needs_a_hit);
            fight.scratch.is_spreading = was_spreading;
        }
    } else if resolution.works_on(fight, victim) {
        tell_of(fight, owner, which, reaction);
        resolution.fall_on(fight, &[victim], victim != owner, reaction.needs_a_hit);
    }
    cost.into_iter().for_each(|cost| charges::draw(fight, owner, cost));
    Some(resolution.damage())
}

/// Whether an effect could change nothing, so that no die need be rolled for it.
pub fn is_idle(fight: &Fight<impl Dice>, effect: &Effect, victim: Id) -> bool {
    let vitals = &fight.state[victim].vitals;
    let is_slain = vitals.status == Status::Slain;
    // Where either fall of the save lasts for good, it is made only once.
    let is_for_good = |own: &Consequence| matches!(own, Consequence::Condition { rounds: None, .. });
    if !effect.on_save.is_empty() && !effect.condition.is_empty() && effect.rule.consequences.iter().all(is_for_good) {
        return is_slain || conditions::had_or_due(fight, victim).intersects(effect.condition | effect.on_save);
    }
    effect.rule.consequences.iter().all(|consequence| match consequence {
        Consequence::Condition { which, rounds: None, .. } if !is_slain => {
            conditions::had_or_due(fight, victim).intersects(fight.encounter.traits[*which].bit)
                && fight.state.find_lasting(victim, *which).is_err()
        }
        Consequence::Condition { .. } | Consequence::Drain(_) | Consequence::Saps(_) | Consequence::Lingering(_) => {
            is_slain
        }
        Consequence::Healing(_) => vitals.curable() == 0,
        _ => false,
    })
}

/// A trait that only keeps its number, or ends itself, says enough by that.
fn tell_of(fight: &mut Fight<impl Dice>, owner: Id, which: TraitId, reaction: &Reaction) {
    let is_told_anyway = match reaction.effect.consequences[..] {
        [Consequence::Keeps(_)] => true,
        [Consequence::Ends(ended)] => ended == which,
        _ => false,
    };
    if !is_told_anyway && !reaction.effect.is_bookkeeping() {
        fight.tell(|view| {
            let is_a_condition = view.state[owner].conditions.intersects(view.encounter.traits[which].bit);
            Event::Triggers { owner, which, is_a_condition }
        });
    }
}

/// A gaze comes at its own moment, besides whatever else its owner does.
pub fn gaze(fight: &mut Fight<impl Dice>, act: &Act) {
    log::tell_act(fight, act, None);
    fire(fight, Trigger::Gazing, act.actor, || Cause::new(act, act.actor, 0));
}

/// The start or the end of this round.
fn between_acts(view: View, trigger: Trigger) -> Act {
    let beat = view.state.beat;
    Act::interval(if trigger == Trigger::EndOfRound { Tick::end_of(beat) } else { Tick::new(beat, 0) }.before())
}

/// For the triggers that come to everyone at once, between acts.
pub fn fire_for_all(fight: &mut Fight<impl Dice>, trigger: Trigger) {
    if auras::are_at_work(fight.view()) {
        fight.scratch.auras.forget();
        auras::keep_up(fight, &between_acts(fight.view(), trigger));
    }
    if !fight.encounter.traits.triggers.has(trigger) {
        return;
    }
    let now = between_acts(fight.view(), trigger);
    for troop in fight.encounter.troops.iter().filter(|troop| troop.parts.triggers.has(trigger)) {
        for id in troop.members.clone() {
            if fight.state[id].vitals.status != Status::Absent {
                fire(fight, trigger, id, || Cause::new(&now, id, 0));
            }
        }
    }
    conditions::reach_moment(fight, Tick::NEVER);
}
