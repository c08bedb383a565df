//! Traits in play: what they add up to, and their triggers.

use std::sync::Arc;

use super::effects::Working;
use super::odds::{Circumstances, Odds};
use super::{auras, conditions, victims};
use crate::dice::Dice;
use crate::engine::compile::{Effect, Kinds, Part, Troop};
use crate::engine::log::Event;
use crate::engine::state::{FOOT, REACH};
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Inches, Status, View};
use crate::scenario::{Consequence, Grip, Incapacity, Modifiers, Reaction, Takes, TraitId, Trigger, Triggers, Whom};

/// One trait may set off another, and that a third, but no further: two thorny hides must stop.
const LONGEST_CHAIN: u8 = 3;

/// Those of a troop's parts that a figure with these conditions has, and that no other cancels.
#[inline(always)]
pub fn in_force(parts: &[Arc<Part>], conditions: u64) -> impl Iterator<Item = &Part> {
    parts.iter().map(|part| &**part).filter(move |part| part.is_in_force(conditions))
}

/// What a figure's traits come to against everything.
pub fn fold(troop: &Troop, conditions: u64, levels_lost: u8) -> Modifiers {
    let worse_base = troop.worse_bases.get(usize::from(levels_lost)).copied().unwrap_or(0);
    let own = Modifiers { worse_base, falls_at: troop.falls_at, ..Modifiers::NONE };
    in_force(&troop.parts.all, conditions).fold(own, |all, part| {
        let only_at_times = Modifiers { varies: true, triggers: part.modifiers.triggers, ..Modifiers::NONE };
        all.and(if part.varies() { only_at_times } else { part.modifiers })
    })
}

/// For when a figure's conditions or levels have changed.
pub fn refold(fight: &mut Fight<impl Dice>, id: Id) {
    let (encounter, figure) = (fight.encounter, &mut fight.state[id]);
    let fold = || fold(encounter.troop(figure), figure.conditions, figure.vitals.levels_lost);
    let (form, modifiers) = fight.forms.of(encounter, figure, fold);
    figure.guise.set_form(form);
    figure.modifiers = modifiers;
    figure.conduct.reconsider();
}

/// A figure's modifiers against an attack or an effect of these kinds.
#[inline(always)]
pub fn against(view: View, id: Id, kinds: Kinds) -> Modifiers {
    attacking(view, id, kinds, Kinds::default())
}

/// How much of an attack or an effect of these kinds gets through to a figure.
#[inline(always)]
pub fn takes(view: View, id: Id, kinds: Kinds) -> Takes {
    let figure = &view.state[id];
    if !figure.modifiers.varies {
        return figure.modifiers.takes;
    }
    in_force(&view.troop(id).parts.warding, figure.conditions)
        .filter(|part| part.holds_against(kinds) && part.holds_wielding(Kinds::default()))
        .fold(figure.modifiers.takes, |least, part| least.max(part.modifiers.takes))
}

/// A figure's modifiers against a foe of some kinds, with an attack of others.
#[inline(always)]
pub fn attacking(view: View, id: Id, foe: Kinds, attack: Kinds) -> Modifiers {
    in_force(&view.troop(id).parts.varying, view.state[id].conditions)
        .filter(|part| part.holds_against(foe) && part.holds_wielding(attack))
        .fold(view.state[id].modifiers, |all, part| all.and(part.modifiers))
}

/// The best of a figure's percent chances to resist an effect from a source of this level.
pub fn resistance(view: View, id: Id, kinds: Kinds, level: u8) -> i32 {
    in_force(&view.troop(id).parts.resisting, view.state[id].conditions)
        .filter(|part| part.holds_against(kinds))
        .fold(0, |best, part| best.max(part.resistance.against_level(level)))
}

/// Whether any of these triggers could set off one of a figure's traits, against a foe and an attack of these kinds.
pub fn could_react(view: View, id: Id, triggers: Triggers, kinds: Kinds) -> bool {
    in_force(&view.troop(id).parts.reacting, view.state[id].conditions)
        .any(|part| part.modifiers.triggers.meets(triggers) && answers(part, kinds))
}

/// What spreads is asked of each of its victims instead.
#[inline]
fn answers(part: &Part, kinds: Kinds) -> bool {
    part.holds_against(kinds) || part.reaction.as_ref().is_some_and(|(reaction, _)| reaction.is_spread())
}

/// What sets a trait off.
#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub act: &'a Act,
    /// The other party to the attack or wound; the trait's owner, where there is none.
    pub foe: Id,
    pub damage: i32,
    /// What the attack or effect counts as, where the trait's owner is its victim.
    pub kinds: Kinds,
    pub throw: Throw,
}

/// An attack's numbers, as formulas know them.
#[derive(Clone, Copy, Default)]
pub struct Throw {
    /// The face of the d20, once it is rolled.
    pub roll: i32,
    pub needed: i32,
    /// What the weapon's own dice come to, and the most that they could.
    pub dice: i32,
    pub most: i32,
    pub bonus: i32,
    pub times: i32,
    pub is_a_backstab: bool,
}

impl Throw {
    #[inline]
    pub fn new(odds: &Odds) -> Self {
        let (most, bonus) = (odds.dice.roll().most() - odds.attack.bonus, odds.attack.bonus + odds.bonus);
        let (times, is_a_backstab) = (odds.times, odds.how.has(Circumstances::BACKSTAB));
        Self { roll: 0, needed: odds.needed, dice: 0, most, bonus, times, is_a_backstab }
    }
}

impl<'a> Cause<'a> {
    #[inline]
    pub fn new(act: &'a Act, foe: Id, damage: i32) -> Self {
        Self { act, foe, damage, kinds: Kinds::default(), throw: Throw::default() }
    }

    #[inline]
    pub fn of_kinds(self, kinds: Kinds) -> Self {
        Self { kinds, ..self }
    }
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
pub(super) fn react(
    fight: &mut Fight<impl Dice>,
    trigger: Trigger,
    owner: Id,
    mut cause: Cause,
    only: Option<TraitId>,
) -> i32 {
    if fight.harmless || fight.scratch.chain == LONGEST_CHAIN {
        return cause.damage;
    }
    fight.scratch.chain += 1;
    let changes_the_hit = matches!(trigger, Trigger::AboutToHit | Trigger::AboutToBeHit);
    for part in in_force(&fight.troop(owner).parts.reacting, fight.state[owner].conditions) {
        let is_due = part.modifiers.triggers.has(trigger)
            && only.is_none_or(|only| only == part.of)
            && answers(part, fight.troop(cause.foe).kinds.and(cause.kinds));
        // A hit that has been turned aside is not turned aside again.
        if is_due && !(changes_the_hit && cause.damage == 0) {
            cause.damage = set_off(fight, owner, part, cause).unwrap_or(cause.damage);
        }
    }
    fight.scratch.chain -= 1;
    cause.damage
}

#[inline]
pub(super) fn set_off(fight: &mut Fight<impl Dice>, owner: Id, part: &Part, cause: Cause) -> Option<i32> {
    let (which, (reaction, effect)) = (part.of, part.reaction_at(fight.troop(owner).level)?);
    let is_spread = reaction.is_spread();
    let victim = if reaction.on == Whom::Foe { cause.foe } else { owner };
    let is_there = fight.state[victim].stands_at(cause.act.tick)
        || !is_spread && fight.state[victim].vitals.status == Status::Helpless;
    let has_its_hands_full = reaction.effect.grip != Grip::None && fight.state[owner].conduct.grip != Grip::None;
    if !is_there
        || !is_spread && is_idle(fight, &fight.encounter.effects[effect as usize], victim)
        || has_its_hands_full
    {
        return None;
    }
    let mut working = Working::new(fight, effect, owner, cause.act, Some((which, cause)));
    if !reaction.asks_of_each && !working.is_due(fight, reaction, victim) {
        return None;
    }
    if is_spread {
        let victims = victims::around(fight, &mut working, owner, (reaction, part, effect), cause.act);
        if !victims.is_empty() {
            let condition = fight.encounter.effects[effect as usize].condition;
            if victims.iter().any(|&id| conditions::had_or_due(fight, id) & condition == 0) {
                tell_of(fight, owner, which, reaction);
            }
            working.fall_on(fight, &victims, reaction.on == Whom::Foes, reaction.needs_a_hit);
        }
    } else if working.works_on(fight, victim) {
        tell_of(fight, owner, which, reaction);
        working.fall_on(fight, &[victim], victim != owner, reaction.needs_a_hit);
    }
    Some(working.damage())
}

/// How far a trait spreads. Whoever is in reach is always near enough.
#[inline]
pub fn reach(reaction: &Reaction) -> Inches {
    reaction.within.map_or(Inches::MAX, |feet| (feet * FOOT).max(REACH))
}

/// Whether an effect could change nothing, so that no die need be rolled for it.
fn is_idle(fight: &Fight<impl Dice>, effect: &Effect, victim: Id) -> bool {
    let vitals = &fight.state[victim].vitals;
    let is_slain = vitals.status == Status::Slain;
    effect.rule.consequences.iter().all(|consequence| match consequence {
        Consequence::Condition { which, rounds: None, .. } if !is_slain => {
            conditions::had_or_due(fight, victim) & fight.encounter.traits[*which].bit != 0
                && fight.state.find_lasting(victim, *which).is_err()
        }
        Consequence::Condition { .. } | Consequence::Drain(_) | Consequence::Lingering(_) => is_slain,
        Consequence::Healing(_) => vitals.curable() == 0,
        _ => false,
    })
}

/// A trait that only keeps its tally, or ends itself, says enough by that.
#[inline(always)]
fn tell_of(fight: &mut Fight<impl Dice>, owner: Id, which: TraitId, reaction: &Reaction) {
    let is_told_anyway = match reaction.effect.consequences[..] {
        [Consequence::Keeps(_)] => true,
        [Consequence::Ends(ended)] => ended == which,
        _ => false,
    };
    if !is_told_anyway && !reaction.effect.is_bookkeeping() {
        fight.tell(|view| {
            let is_a_condition = view.state[owner].conditions & view.encounter.traits[which].bit != 0;
            Event::Triggers { owner, which, is_a_condition }
        });
    }
}

/// Whether a figure can use a trait that comes on its turn. It can even if that very trait leaves it unable to do more.
pub fn can_gaze(view: View, id: Id, tick: Tick) -> bool {
    let figure = &view.state[id];
    let is_its_own_doing = |part: &Part| view.encounter.traits[part.of].modifiers.triggers.has(Trigger::Gazing);
    let mut hindrances = in_force(&view.troop(id).parts.all, figure.conditions)
        .filter(|part| part.modifiers.incapacity != Incapacity::None);
    figure.modifiers.triggers.has(Trigger::Gazing)
        && (figure.vitals.stops_at >= tick
            || figure.stands_at(tick) && !view.state.truce && hindrances.all(is_its_own_doing))
}

/// A gaze comes at its own moment, besides whatever else its owner does.
#[cold]
pub fn gaze(fight: &mut Fight<impl Dice>, act: &Act) {
    if !can_gaze(fight.view(), act.actor, act.tick) {
        return;
    }
    crate::engine::log::tell_act(fight, act, None);
    fire(fight, Trigger::Gazing, act.actor, || Cause::new(act, act.actor, 0));
}

/// The start or the end of this round.
#[inline]
fn between_acts(view: View, trigger: Trigger) -> Act {
    let beat = view.state.beat;
    Act::interval(if trigger == Trigger::EndOfRound { Tick::end_of(beat) } else { Tick::new(beat, 0) }.before())
}

/// For the triggers that come to everyone at once, between acts.
#[inline]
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
        troop.members.clone().for_each(|id| _ = fire(fight, trigger, id, || Cause::new(&now, id, 0)));
    }
    conditions::reach_moment(fight, Tick::NEVER);
}
