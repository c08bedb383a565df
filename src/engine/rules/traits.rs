//! Traits in play: what they add up to, their triggers, and conditions that come and go.

use super::effects::Working;
use super::{casting, damage, out};
use crate::dice::Dice;
use crate::engine::compile::{Encounter, Kinds, Part, Troop};
use crate::engine::log::Event;
use crate::engine::state::Lasting;
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Status, View};
use crate::limits;
use crate::rules::Activity;
use crate::scenario::{Incapacity, Modifiers, TraitId, Trigger};
use crate::sides::BySide;

/// One trait may set off another, and that a third, but no further: two thorny hides must stop.
const LONGEST_CHAIN: u8 = 3;

/// Visits each part of a troop's traits and a figure's conditions, but for those that cancel each other.
#[inline(always)]
fn each_in_force<'e>(
    encounter: &'e Encounter,
    troop: &Troop,
    conditions: u64,
    mut visit: impl FnMut(TraitId, &'e Part),
) {
    let (traits, mut own, mut bits) = (&encounter.traits, troop.traits.iter(), conditions);
    loop {
        let id = match own.next() {
            Some(&id) => id,
            None if bits == 0 => return,
            None => {
                let lowest = bits.trailing_zeros();
                bits &= bits - 1;
                traits.conditions[lowest as usize]
            }
        };
        if traits[id].cancelled_by & conditions == 0 {
            traits[id].parts.iter().for_each(|part| visit(id, part));
        }
    }
}

/// What a figure's traits come to against everything.
pub fn fold(encounter: &Encounter, troop: &Troop, conditions: u64, levels_lost: u8) -> Modifiers {
    let worse_base = troop.worse_bases.get(usize::from(levels_lost)).copied().unwrap_or(0);
    let mut all = Modifiers { worse_base, ..Modifiers::NONE };
    each_in_force(encounter, troop, conditions, |_, part| {
        let only_at_times = Modifiers { varies: true, triggers: part.modifiers.triggers, ..Modifiers::NONE };
        all = all.and(if part.varies() { only_at_times } else { part.modifiers });
    });
    all
}

/// A figure's modifiers against an attack or an effect of these kinds.
#[inline(always)]
pub fn against(view: View, id: Id, kinds: Kinds) -> Modifiers {
    attacking(view, id, kinds, Kinds::default())
}

/// A figure's modifiers against a foe of some kinds, with an attack of others.
#[inline(always)]
pub fn attacking(view: View, id: Id, foe: Kinds, attack: Kinds) -> Modifiers {
    let figure = &view.state[id];
    let mut all = figure.modifiers;
    if all.varies {
        each_in_force(view.encounter, view.troop(id), figure.conditions, |_, part| {
            if part.holds_against(foe) && part.varies() && part.holds_wielding(attack) {
                all = all.and(part.modifiers);
            }
        });
    }
    all
}

/// The best of a figure's percent chances to resist an effect from a source of this level.
pub fn resistance(view: View, id: Id, kinds: Kinds, level: u8) -> i32 {
    let mut best = 0;
    each_in_force(view.encounter, view.troop(id), view.state[id].conditions, |_, part| {
        best = best.max(part.resistance.against_level(level) * i32::from(part.holds_against(kinds)));
    });
    best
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
    /// The face of the d20, if the attack was rolled.
    pub roll: i32,
}

impl<'a> Cause<'a> {
    #[inline]
    pub fn new(act: &'a Act, foe: Id, damage: i32) -> Self {
        Self { act, foe, damage, kinds: Kinds::default(), roll: 0 }
    }

    #[inline]
    pub fn of_kinds(self, kinds: Kinds) -> Self {
        Self { kinds, ..self }
    }
}

#[inline]
pub fn fire(fight: &mut Fight<impl Dice>, trigger: Trigger, owner: Id, cause: Cause) {
    if fight.state[owner].modifiers.triggers.has(trigger)
        && !fight.harmless
        && fight.scratch.changes.chain < LONGEST_CHAIN
    {
        fight.scratch.changes.chain += 1;
        react(fight, trigger, owner, cause);
        fight.scratch.changes.chain -= 1;
    }
}

#[inline(never)]
fn react(fight: &mut Fight<impl Dice>, trigger: Trigger, owner: Id, cause: Cause) {
    let (encounter, foe) = (fight.encounter, fight.troop(cause.foe).kinds.and(cause.kinds));
    let level = encounter.combatant(owner).level;
    each_in_force(encounter, fight.troop(owner), fight.state[owner].conditions, |which, part| {
        let Some(reaction) = part.reaction.as_ref().filter(|own| own.trigger == trigger && part.holds_against(foe))
        else {
            return;
        };
        let Some(&(_, effect)) = reaction.effects.iter().find(|(own, _)| *own == level) else { return };
        let victim = if reaction.on_foe { cause.foe } else { owner };
        if !fight.state[victim].stands_at(cause.act.tick) && fight.state[victim].vitals.status != Status::Helpless {
            return;
        }
        let mut working = Working::new(fight, effect, owner, cause.act, Some(cause));
        if reaction.when.as_ref().is_none_or(|when| working.reckon(fight, when, victim) != 0.0) {
            fight.tell(|_| Event::Triggers { owner, which });
            if working.works_on(fight, victim) {
                working.fall_on(fight, &[victim], victim != owner, false);
            }
        }
    });
}

/// For the triggers that come to everyone at once, between acts.
#[inline]
pub fn fire_for_all(fight: &mut Fight<impl Dice>, trigger: Trigger) {
    if !fight.encounter.traits.triggers.has(trigger) {
        return;
    }
    let beat = fight.state.beat;
    let now = Act::interval(if trigger == Trigger::EndOfRound {
        Tick::end_of(beat).before()
    } else {
        Tick::new(beat, 0).before()
    });
    for id in 0..fight.state.figures.len() as Id {
        fire(fight, trigger, id, Cause::new(&now, id, 0));
    }
    reach_moment(fight, Tick::NEVER);
}

/// Those who begin the fight unable to act are so from the first, and then traits that open it act.
pub fn begin_fight(fight: &mut Fight<impl Dice>) {
    for id in 0..fight.state.figures.len() as Id {
        let incapacity = fight.state[id].modifiers.incapacity;
        if incapacity != Incapacity::None {
            incapacitate(fight, &Act::interval(Tick::LONG_AGO), id, id, incapacity);
        }
    }
    fire_for_all(fight, Trigger::Start);
    super::round_end::close_ranks(fight);
}

/// Conditions that come or go when the present moment ends, so that of simultaneous acts none
/// changes another's chances.
#[derive(Default)]
pub struct Changes {
    due: Vec<(Id, TraitId, bool)>,
    /// Who loses how many levels, and to whom.
    drains: Vec<(Id, u8, Id)>,
    made_at: Option<Tick>,
    chain: u8,
}

impl Changes {
    #[inline]
    pub fn are_due(&self) -> bool {
        self.made_at.is_some()
    }
}

/// Brings in the changes made at earlier moments.
#[inline(always)]
pub fn reach_moment(fight: &mut Fight<impl Dice>, tick: Tick) {
    while fight.scratch.changes.made_at.is_some_and(|made_at| made_at < tick) {
        bring_in_changes(fight);
    }
}

#[inline(never)]
fn bring_in_changes(fight: &mut Fight<impl Dice>) {
    let now = Act::interval(fight.scratch.changes.made_at.take().unwrap_or(Tick::LONG_AGO));
    let mut due = std::mem::take(&mut fight.scratch.changes.due);
    // One that is both given and ended at the same moment is ended.
    due.sort_by_key(|&(_, _, is_given)| !is_given);
    for (id, which, is_given) in due.drain(..) {
        let (bit, troop, figure) = (fight.encounter.traits[which].bit, fight.troop(id), &mut fight.state[id]);
        let had_it = figure.conditions & bit != 0;
        figure.conditions = if is_given { figure.conditions | bit } else { figure.conditions & !bit };
        figure.modifiers = fold(fight.encounter, troop, figure.conditions, figure.vitals.levels_lost);
        figure.conduct.reconsider();
        if !is_given {
            figure.vitals.incapacity = figure.modifiers.incapacity;
            fight.state.lasting.retain(|lasting| lasting.figure != id || lasting.condition != which);
            if had_it {
                fight.tell(|_| Event::Sheds { figure: id, condition: which });
            }
            out::update(fight, id, &now);
        }
    }
    fight.scratch.changes.due = due;
    for (id, levels, source) in std::mem::take(&mut fight.scratch.changes.drains) {
        super::drain::lose_levels(fight, &now, id, levels, source);
    }
    fight.pools.forget();
}

fn change(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId, is_given: bool) {
    fight.scratch.changes.due.push((id, which, is_given));
    fight.scratch.changes.made_at = Some(now.tick);
}

pub fn drain(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, levels: u8) {
    fight.scratch.changes.drains.push((id, levels, source));
    fight.scratch.changes.made_at = Some(now.tick);
}

pub fn take_away(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId) {
    change(fight, now, id, which, false);
}

/// Gives a figure a condition for so many rounds, or for longer if it has it for longer already.
pub fn give(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, which: TraitId, rounds: u16) {
    if rounds == 0 {
        return;
    }
    let (state, condition) = (&mut fight.state, &fight.encounter.traits[which]);
    let modifiers =
        condition.parts.iter().filter(|part| !part.varies()).fold(Modifiers::NONE, |all, part| all.and(part.modifiers));
    // The rest of this round counts as the first only if it costs the victim an action.
    let acts_later = |act: &Act| act.actor == id && act.tick > now.tick && act.kind.is_action();
    let loses_an_action = modifiers.incapacity != Incapacity::None
        && (state[id].conduct.spilled || now.tick < Tick::new(state.beat, 0) || state.acts.iter().any(acts_later));
    let rounds = rounds + u16::from(!loses_an_action);
    match state.lasting.iter().position(|lasting| lasting.figure == id && lasting.condition == which) {
        Some(at) if rounds >= limits::ROUNDS => drop(state.lasting.remove(at)),
        Some(at) => state.lasting[at].rounds = state.lasting[at].rounds.max(rounds),
        None if rounds >= limits::ROUNDS || state[id].conditions & condition.bit != 0 => {}
        None => state.lasting.push(Lasting { figure: id, condition: which, rounds }),
    }
    if state[id].conditions & condition.bit == 0 && !fight.scratch.changes.due.contains(&(id, which, true)) {
        fight.tell(|_| Event::Gains { figure: id, condition: which });
    }
    change(fight, now, id, which, true);
    if modifiers.incapacity != Incapacity::None {
        incapacitate(fight, now, source, id, modifiers.incapacity);
    } else if modifiers.cannot_cast && fight.state[id].conduct.key.activity() == Activity::Spell {
        casting::interrupt(fight, id, now.tick);
    }
}

fn incapacitate(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, incapacity: Incapacity) {
    let vitals = &mut fight.state[id].vitals;
    vitals.incapacity = vitals.incapacity.max(incapacity);
    if incapacity == Incapacity::Slain {
        let all = vitals.hp;
        damage::apply(fight, id, Cause::new(now, source, all));
    }
    out::update(fight, id, now);
}

/// Counts a round off every condition, and ends those that have run out.
pub fn wear_off(fight: &mut Fight<impl Dice>, now: &Act) {
    // A side with nobody left on its feet is at its foes' mercy, and does not wake.
    let is_beaten = BySide::with(|side| fight.state.is_beaten(side));
    let mut lasting = std::mem::take(&mut fight.state.lasting);
    lasting.retain_mut(|Lasting { figure: id, condition, rounds }| {
        let figure = &fight.state[*id];
        let is_present = matches!(figure.vitals.status, Status::Standing | Status::Helpless) && !is_beaten[figure.side];
        *rounds -= 1;
        if *rounds == 0 && is_present {
            take_away(fight, now, *id, *condition);
        }
        *rounds > 0 && is_present
    });
    fight.state.lasting = lasting;
    reach_moment(fight, Tick::NEVER);
}
