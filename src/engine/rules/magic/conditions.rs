//! Conditions that come and go.

use smallvec::SmallVec;

use super::drain::Loss;
use super::{casting, drain, triggers};
use crate::dice::Dice;
use crate::engine::questions::dying;
use crate::engine::questions::facts::Cause;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::log::Event;
use crate::engine::rules::round::round_end;
use crate::engine::state::{Act, ActKind, Lasting, Status, Tick};
use crate::engine::tables::{Conditions, Id};
use crate::limits;
use crate::rules::Activity;
use crate::scenario::{Incapacity, Modifiers, TraitId, Trigger};
use crate::sides::BySide;

/// Those who begin the fight unable to act are so from the first, and then traits that open it act.
pub fn begin_fight(fight: &mut Fight<impl Dice>) {
    for id in 0..fight.state.figures.len() as Id {
        let incapacity = fight.state[id].modifiers.incapacity;
        if incapacity != Incapacity::None {
            incapacitate(fight, &Act::interval(Tick::LONG_AGO), id, id, incapacity);
        }
    }
    triggers::fire_for_all(fight, Trigger::Start);
    round_end::close_ranks(fight);
}

/// Conditions that come or go when the present moment ends, so that of simultaneous acts none
/// changes another's chances.
#[derive(Default)]
pub struct Changes {
    given: Vec<(Id, TraitId)>,
    ended: Vec<(Id, TraitId)>,
    /// By figure, the bits of those that are being given.
    bits_given: Vec<Conditions>,
    /// Who loses what, and to whom.
    drains: Vec<(Id, Loss, Id)>,
    made_at: Tick,
}

impl Changes {
    pub fn new(figures: usize) -> Self {
        Self { bits_given: vec![Conditions::empty(); figures], ..Self::default() }
    }

    pub fn are_due(&self) -> bool {
        self.made_at != Tick::NEVER
    }
}

/// Brings in the changes made at earlier moments.
#[inline(always)]
pub fn reach_moment(fight: &mut Fight<impl Dice>, tick: Tick) {
    while fight.scratch.changes.made_at < tick {
        bring_in_changes(fight);
    }
}

#[inline(never)]
fn bring_in_changes(fight: &mut Fight<impl Dice>) {
    let now = Act::interval(std::mem::take(&mut fight.scratch.changes.made_at));
    let mut begun = SmallVec::<[_; 4]>::new();
    for nth in 0..fight.scratch.changes.given.len() {
        let (id, which) = fight.scratch.changes.given[nth];
        fight.scratch.changes.bits_given[usize::from(id)] = Conditions::empty();
        gain(fight, id, which);
        if fight.state[id].modifiers.triggers.has(Trigger::Start) {
            begun.push((id, which));
        }
    }
    // One that is both given and ended at the same moment is ended.
    for nth in 0..fight.scratch.changes.ended.len() {
        let (id, which) = fight.scratch.changes.ended[nth];
        end(fight, &now, id, which);
    }
    fight.scratch.changes.given.clear();
    fight.scratch.changes.ended.clear();
    for (id, which) in begun {
        triggers::react(fight, Trigger::Start, id, Cause::new(&now, id, 0), Some(which));
    }
    let drains = fight.scratch.changes.drains.len();
    for nth in 0..drains {
        let (id, loss, source) = fight.scratch.changes.drains[nth];
        drain::suffer(fight, &now, id, loss, source);
    }
    fight.scratch.changes.drains.drain(..drains);
}

fn gain(fight: &mut Fight<impl Dice>, id: Id, which: TraitId) {
    fight.state[id].conditions |= fight.encounter.traits[which].bit;
    refold(fight, id);
}

/// For when a figure's conditions or levels have changed.
pub fn refold(fight: &mut Fight<impl Dice>, id: Id) {
    let (troop, figure) = (fight.troop(id), &mut fight.state[id]);
    figure.modifiers = troop.modifiers(figure.conditions, figure.vitals.levels_lost);
    fight.pools.forget();
}

pub fn end(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId) {
    let bit = fight.encounter.traits[which].bit;
    if fight.state[id].conditions.intersects(bit) {
        fight.state[id].conditions -= bit;
        fight.stir();
        refold(fight, id);
        fight.tell(|_| Event::Sheds { figure: id, condition: which });
    }
    let figure = &mut fight.state[id];
    if figure.vitals.incapacity != Incapacity::Slain {
        figure.vitals.incapacity = figure.modifiers.incapacity;
    }
    if let Ok(at) = fight.state.find_lasting(id, which) {
        fight.state.lasting.remove(at);
    }
    out::update(fight, id, now);
}

/// A figure's conditions, with those that it has been given at this moment.
pub fn had_or_due(fight: &Fight<impl Dice>, id: Id) -> Conditions {
    fight.state[id].conditions | fight.scratch.changes.bits_given[usize::from(id)]
}

/// An aura's condition comes at once, since it goes by where a figure is and is nobody's act.
pub fn give_while_near(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId) {
    let condition = &fight.encounter.traits[which];
    if let Err(at) = fight.state.find_lasting(id, which) {
        fight.state.lasting.insert(at, Lasting { figure: id, condition: which, rounds: Lasting::WHILE_NEAR });
    }
    gain(fight, id, which);
    fight.tell(|_| Event::Gains { figure: id, condition: which });
    take_effect(fight, now, id, id, &condition.modifiers);
    triggers::react(fight, Trigger::Start, id, Cause::new(now, id, 0), Some(which));
}

/// A condition that a spell has just laid on the ground where a figure stands.
pub fn give_while_there(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId) {
    if had_or_due(fight, id).intersects(fight.encounter.traits[which].bit) {
        return;
    }
    give(fight, now, now.actor, id, which, limits::ROUNDS);
    if let Err(at) = fight.state.find_lasting(id, which) {
        fight.state.lasting.insert(at, Lasting { figure: id, condition: which, rounds: Lasting::WHILE_NEAR });
    }
}

pub fn drain(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, loss: Loss) {
    fight.scratch.changes.drains.push((id, loss, source));
    fight.scratch.changes.made_at = now.tick;
}

pub fn take_away(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId) {
    fight.scratch.changes.ended.push((id, which));
    fight.scratch.changes.made_at = now.tick;
}

/// Gives a figure a condition for so many rounds, or for longer if it has it for longer already.
pub fn give(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, which: TraitId, rounds: u16) {
    if rounds == 0 {
        return;
    }
    let (state, condition) = (&mut fight.state, &fight.encounter.traits[which]);
    let modifiers = &condition.modifiers;
    // The rest of this round counts as the first only if it is the whole of it, or costs the victim an action.
    let acts_later = |act: &Act| act.actor == id && act.tick > now.tick && act.kind.is_action();
    let loses_an_action =
        modifiers.incapacity != Incapacity::None && (state[id].conduct.spilled || state.acts.iter().any(acts_later));
    let is_early = state.beat == 0 || now.tick < Tick::new(state.beat, 0);
    let is_whole = is_early
        && (modifiers.incapacity != Incapacity::None || modifiers.cannot_cast || now.kind == ActKind::Interval);
    let rounds = rounds + u16::from(!loses_an_action && !is_whole);
    match state.find_lasting(id, which) {
        Ok(at) if rounds >= limits::ROUNDS => drop(state.lasting.remove(at)),
        Ok(at) => state.lasting[at].rounds = state.lasting[at].rounds.max(rounds),
        Err(_) if rounds >= limits::ROUNDS || state[id].conditions.intersects(condition.bit) => {}
        Err(at) => state.lasting.insert(at, Lasting { figure: id, condition: which, rounds }),
    }
    if !had_or_due(fight, id).intersects(condition.bit) {
        fight.tell(|_| Event::Gains { figure: id, condition: which });
        let changes = &mut fight.scratch.changes;
        changes.given.push((id, which));
        changes.bits_given[usize::from(id)] |= condition.bit;
        changes.made_at = now.tick;
    }
    take_effect(fight, now, source, id, modifiers);
}

/// What a condition puts a stop to.
fn take_effect(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, modifiers: &Modifiers) {
    if modifiers.incapacity != Incapacity::None {
        incapacitate(fight, now, source, id, modifiers.incapacity);
    } else if modifiers.cannot_cast && fight.state[id].conduct.key.is(Activity::Spell) {
        casting::interrupt(fight, id, now.tick);
    }
}

fn incapacitate(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, incapacity: Incapacity) {
    if incapacity == Incapacity::Slain {
        return out::slay(fight, now, source, id);
    }
    let vitals = &mut fight.state[id].vitals;
    vitals.incapacity = vitals.incapacity.max(incapacity);
    out::update(fight, id, now);
}

/// Counts a round off every condition, and ends those that have run out.
pub fn wear_off(fight: &mut Fight<impl Dice>, now: &Act) {
    // A side with nobody left on its feet is at its foes' mercy, and does not wake.
    let is_beaten = BySide::with(|side| fight.state.standing(side) == 0);
    let (mut lasting, mut run_out) = (std::mem::take(&mut fight.state.lasting), SmallVec::<[_; 8]>::new());
    lasting.retain_mut(|Lasting { figure: id, condition, rounds }| {
        if *rounds == Lasting::WHILE_NEAR {
            return true;
        }
        let figure = &fight.state[*id];
        let may_return = (figure.vitals.status != Status::Slain || dying::can_rise(figure)) && !figure.vitals.deserted;
        let counts = may_return && (!is_beaten[figure.side] || fight.encounter.traits[*condition].then.is_some());
        *rounds -= 1;
        if *rounds == 0 && counts {
            run_out.push((*id, *condition));
        }
        *rounds > 0 && counts
    });
    fight.state.lasting = lasting;
    for (id, condition) in run_out {
        take_away(fight, now, id, condition);
        fight.encounter.traits[condition]
            .then
            .into_iter()
            .for_each(|next| give(fight, now, id, id, next, limits::ROUNDS));
    }
    reach_moment(fight, Tick::NEVER);
}
