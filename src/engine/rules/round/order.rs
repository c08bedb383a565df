//! Sorting a round's acts by their moments.

use crate::dice::Dice;
use crate::engine::rules::Fight;
use crate::engine::state::{ActKind, State, Tick};

/// Gives each act its tick, and lists them earliest first. Equal ones keep the order in which they were declared.
pub fn put_in_order(fight: &mut Fight<impl Dice>) {
    let Fight { state, timings, .. } = fight;
    for act in &mut state.acts {
        act.tick = Tick::of_moment(state.beat, timings.moments.rank(act.moment));
    }
    state.acts.sort_by_key(|act| u64::from(act.tick.bits()) << u8::BITS | u64::from(act.kind.precedence()));
    mark_completions(state);
    if state.moved {
        mark_arrivals(state);
    }
}

/// Tells each caster when the spell will go off, since only what comes before can spoil it.
fn mark_completions(state: &mut State) {
    for act in state.acts.iter().filter(|act| act.kind.is_magic()) {
        let queued = state.queued.iter_mut().filter(|(id, _)| *id == act.actor).map(|(_, casting)| casting);
        let mut castings = state.figures[usize::from(act.actor)].magic.casting.iter_mut().chain(queued);
        if let Some(casting) = castings.find(|casting| casting.magic == act.part) {
            casting.ends = act.tick;
        }
    }
}

/// Whoever has come up and struck is there for every act from that moment on, whatever its segment.
fn mark_arrivals(state: &mut State) {
    let mut arrived = 0;
    for act in &mut state.acts {
        let contact = state.figures[usize::from(act.actor)].conduct.key.contact().max(act.moved_until);
        arrived = arrived.max(contact * u8::from(act.kind == ActKind::Blow));
        act.moved_until = arrived;
    }
    let mut moment = Tick::NEVER;
    for act in state.acts.iter_mut().rev() {
        arrived = if act.tick == moment { arrived } else { act.moved_until };
        (moment, act.moved_until) = (act.tick, arrived);
    }
}
