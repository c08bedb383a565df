//! Sorting a round's acts by their moments.

use super::act::{Act, ActKind};
use super::moment::{Moments, Tick};
use crate::dice::Dice;
use crate::engine::{Fight, State};

/// So few acts are sorted as plain numbers: each one's key, and below that its place in the list.
const FEW: u32 = 16;
const _: () = assert!(Moments::UNRANKED.checked_mul(ActKind::PRECEDENCES * FEW).is_some());

/// Acts with equal keys keep the order in which they were declared.
#[inline]
fn key(act: &Act) -> u32 {
    act.tick.rank() * ActKind::PRECEDENCES + act.kind.precedence()
}

/// Gives each act its tick, and lists them earliest first.
pub fn put_in_order(fight: &mut Fight<impl Dice>) {
    let Fight { state, timings, scratch, .. } = fight;
    let (mut ranks, mut precedences, beat) = (0, 0, state.beat);
    for act in &mut state.acts {
        let rank = timings.moments.rank(act.moment);
        act.tick = Tick::new(beat, rank);
        ranks |= rank;
        precedences |= act.kind.precedence();
    }
    if ranks >= Moments::UNRANKED {
        ranks = rank_by_hand(state, &mut timings.moments);
    }
    let (acts, order) = (&state.acts, &mut state.order);
    order.clear();
    if acts.len() <= FEW as usize {
        order.extend(acts.iter().zip(0..).map(|(act, nth)| key(act) * FEW + nth));
        order.sort_unstable();
        order.iter_mut().for_each(|number| *number %= FEW);
    } else if (ranks as usize) < 2 * acts.len() {
        count_into_places(acts, ranks, &mut scratch.counts, order);
    } else {
        order.extend(0..acts.len() as u32);
        order.sort_by_key(|&nth| key(&acts[nth as usize]));
    }
    if precedences > 0 {
        mark_completions(state);
    }
    if state.moved {
        mark_arrivals(state);
    }
}

/// A counting sort, for many acts at few moments.
fn count_into_places(acts: &[Act], last_rank: u32, places: &mut Vec<u32>, order: &mut Vec<u32>) {
    places.clear();
    places.resize(((last_rank + 1) * ActKind::PRECEDENCES) as usize, 0);
    acts.iter().for_each(|act| places[key(act) as usize] += 1);
    places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    order.resize(acts.len(), 0);
    for (act, nth) in acts.iter().zip(0..) {
        let place = &mut places[key(act) as usize];
        order[*place as usize] = nth;
        *place += 1;
    }
}

/// For a round that holds a moment not met before. Gives the last rank.
#[cold]
fn rank_by_hand(state: &mut State, known: &mut Moments) -> u32 {
    let mut moments: Vec<_> = state.acts.iter().map(|act| known.get(act.moment)).collect();
    moments.sort_unstable();
    moments.dedup();
    for act in &mut state.acts {
        act.tick = Tick::new(state.beat, moments.partition_point(|&moment| moment < known.get(act.moment)) as u32);
    }
    let last = moments.len() as u32 - 1;
    known.met_unranked();
    last
}

/// Tells each caster when the spell will go off, since only what comes before can spoil it.
fn mark_completions(state: &mut State) {
    for act in state.acts.iter().filter(|act| matches!(act.kind, ActKind::Harm | ActKind::Help)) {
        let queued = state.queued.iter_mut().filter(|(id, _)| *id == act.actor).map(|(_, casting)| casting);
        let mut castings = state.figures[usize::from(act.actor)].magic.casting.iter_mut().chain(queued);
        if let Some(casting) = castings.find(|casting| casting.magic == act.part) {
            casting.ends = act.tick;
        }
    }
}

/// Whoever has come up and struck is there for every act from that moment on, whatever its segment.
fn mark_arrivals(state: &mut State) {
    let (acts, mut arrived) = (&mut state.acts[..], 0);
    let mut first = 0;
    for (nth, &at) in state.order.iter().enumerate() {
        let act = acts[at as usize];
        if act.tick != acts[state.order[first] as usize].tick {
            first = nth;
        }
        let contact = state.figures[usize::from(act.actor)].conduct.key.contact().max(act.moved_until);
        if act.kind == ActKind::Blow && contact > arrived {
            arrived = contact;
            state.order[first..nth].iter().for_each(|&at| acts[at as usize].moved_until = arrived);
        }
        acts[at as usize].moved_until = arrived;
    }
}
