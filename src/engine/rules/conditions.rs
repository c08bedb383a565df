//! Conditions that come and go.

use super::traits::{self, Cause};
use super::{casting, out};
use crate::dice::Dice;
use crate::engine::log::Event;
use crate::engine::state::Lasting;
use crate::engine::timing::Tick;
use crate::engine::{Act, ActKind, Fight, Id, Status};
use crate::limits;
use crate::rules::Activity;
use crate::scenario::{Incapacity, TraitId, Trigger};
use crate::sides::BySide;

/// Those who begin the fight unable to act are so from the first, and then traits that open it act.
pub fn begin_fight(fight: &mut Fight<impl Dice>) {
    for id in 0..fight.state.figures.len() as Id {
        let incapacity = fight.state[id].modifiers.incapacity;
        if incapacity != Incapacity::None {
            incapacitate(fight, &Act::interval(Tick::LONG_AGO), id, id, incapacity);
        }
    }
    traits::fire_for_all(fight, Trigger::Start);
    super::round_end::close_ranks(fight);
}

/// Conditions that come or go when the present moment ends, so that of simultaneous acts none
/// changes another's chances.
#[derive(Default)]
pub struct Changes {
    due: Vec<(Id, TraitId, bool)>,
    /// Who loses how many levels, and to whom.
    drains: Vec<(Id, u8, Id)>,
    made_at: Tick,
}

impl Changes {
    #[inline]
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

#[cold]
#[inline(never)]
fn bring_in_changes(fight: &mut Fight<impl Dice>) {
    let now = Act::interval(std::mem::take(&mut fight.scratch.changes.made_at));
    let mut due = std::mem::take(&mut fight.scratch.changes.due);
    let mut begun = Vec::new();
    // One that is both given and ended at the same moment is ended.
    due.sort_by_key(|&(_, _, is_given)| !is_given);
    for (id, which, is_given) in due.drain(..) {
        let (bit, figure) = (fight.encounter.traits[which].bit, &mut fight.state[id]);
        let had_it = figure.conditions & bit != 0;
        figure.conditions = if is_given { figure.conditions | bit } else { figure.conditions & !bit };
        if had_it != is_given {
            traits::refold(fight, id);
        }
        let figure = &mut fight.state[id];
        if !is_given {
            if figure.vitals.incapacity != Incapacity::Slain {
                figure.vitals.incapacity = figure.modifiers.incapacity;
            }
            fight.state.lasting.retain(|lasting| lasting.figure != id || lasting.condition != which);
            if had_it {
                fight.tell(|_| Event::Sheds { figure: id, condition: which });
            }
            out::update(fight, id, &now);
        } else if !had_it && figure.modifiers.triggers.has(Trigger::Start) {
            begun.push((id, which));
        }
    }
    fight.scratch.changes.due = due;
    for (id, which) in begun {
        traits::react(fight, Trigger::Start, id, Cause::new(&now, id, 0), Some(which));
    }
    let drains = fight.scratch.changes.drains.len();
    for nth in 0..drains {
        let (id, levels, source) = fight.scratch.changes.drains[nth];
        super::drain::lose_levels(fight, &now, id, levels, source);
    }
    fight.scratch.changes.drains.drain(..drains);
    fight.pools.forget();
}

/// A figure's conditions, with those that it has been given at this moment.
pub fn had_or_due(fight: &Fight<impl Dice>, id: Id) -> u64 {
    let given = fight.scratch.changes.due.iter().filter(|&&(figure, _, is_given)| figure == id && is_given);
    given.fold(fight.state[id].conditions, |all, &(_, which, _)| all | fight.encounter.traits[which].bit)
}

fn change(fight: &mut Fight<impl Dice>, now: &Act, id: Id, which: TraitId, is_given: bool) {
    fight.scratch.changes.due.push((id, which, is_given));
    fight.scratch.changes.made_at = now.tick;
}

pub fn drain(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id, levels: u8) {
    fight.scratch.changes.drains.push((id, levels, source));
    fight.scratch.changes.made_at = now.tick;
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
    let modifiers = &condition.modifiers;
    // The rest of this round counts as the first only if it is the whole of it, or costs the victim an action.
    let acts_later = |act: &Act| act.actor == id && act.tick > now.tick && act.kind.is_action();
    let loses_an_action =
        modifiers.incapacity != Incapacity::None && (state[id].conduct.spilled || state.acts.iter().any(acts_later));
    let is_early = state.beat == 0 || now.tick < Tick::new(state.beat, 0);
    let is_whole = is_early
        && (modifiers.incapacity != Incapacity::None || modifiers.cannot_cast || now.kind == ActKind::Interval);
    let rounds = rounds + u16::from(!loses_an_action && !is_whole);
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
    let is_beaten = BySide::with(|side| fight.state.is_beaten(side));
    let (mut lasting, mut run_out) = (std::mem::take(&mut fight.state.lasting), Vec::new());
    lasting.retain_mut(|Lasting { figure: id, condition, rounds }| {
        let figure = &fight.state[*id];
        let may_return = figure.vitals.status != Status::Slain && !figure.vitals.deserted;
        let counts = may_return && (!is_beaten[figure.side] || fight.encounter.traits[*condition].then.is_some());
        *rounds -= 1;
        run_out.extend((*rounds == 0 && counts).then_some((*id, *condition)));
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
