//! Sorting a round's acts by their moments.

use super::act::{Act, ActKind};
use super::moment::{Moments, Tick};
use crate::dice::Dice;
use crate::engine::{Fight, State};

/// The most acts, and ranks, whose keys fit in the narrow numbers of [`insert_each`].
const FEW: usize = 16;
const FEW_RANKS: u32 = (i16::MAX as u32 + 1) / ActKind::PRECEDENCES / FEW as u32;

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
    if acts.len() <= FEW && ranks < FEW_RANKS {
        insert_each(acts, order);
    } else if (ranks as usize) < 2 * acts.len() {
        count_into_places(acts, ranks, &mut scratch.counts, order);
    } else {
        order.extend(0..acts.len() as u32);
        order.sort_by_key(|&nth| key(&acts[nth as usize]));
    }
    if precedences > 0 {
        mark_completions(state);
    }
}

/// An insertion sort without a branch, on keys narrow enough to fit in two vector registers.
#[inline(never)]
fn insert_each(acts: &[Act], order: &mut Vec<u32>) {
    let mut sorted = [i16::MAX; FEW];
    for (act, nth) in acts.iter().zip(0..) {
        let key = (key(act) * FEW as u32 + nth) as i16;
        let before: [i16; FEW] = std::array::from_fn(|at| at.checked_sub(1).map_or(0, |at| sorted[at]));
        sorted = std::array::from_fn(|at| sorted[at].min(before[at].max(key)));
    }
    order.extend_from_slice(&sorted.map(|key| key as u32 % FEW as u32));
    order.truncate(acts.len());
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
