//! Sorting a round's acts by their moments.

use super::act::{Act, ActKind};
use super::moment::{Moments, Tick};
use crate::dice::{Dice, widest};
use crate::engine::{Fight, State};

/// So few acts are sorted as plain numbers: each one's key, and below that its place in the list.
const FEW: usize = 64;
const _: () = assert!(Moments::UNRANKED.checked_mul(2 * ActKind::PRECEDENCES * FEW as u32).is_some());

/// Acts with equal keys keep the order in which they were declared.
#[inline]
fn key(act: &Act) -> u32 {
    act.tick.rank() * ActKind::PRECEDENCES + act.kind.precedence()
}

/// Gives each act its tick, and lists them earliest first.
#[inline(always)]
pub fn put_in_order(fight: &mut Fight<impl Dice>) {
    let Fight { state, timings, scratch, .. } = fight;
    let (acts, mut ranks, mut kinds, beat) = (&mut scratch.unsorted[..], 0, 0, state.beat);
    for act in acts.iter_mut() {
        let rank = timings.moments.rank(act.moment);
        act.tick = Tick::of_moment(beat, rank);
        ranks |= rank;
        kinds |= act.kind as u8;
    }
    if ranks >= Moments::UNRANKED {
        ranks = rank_by_hand(acts, beat, &mut timings.moments);
    }
    state.acts.resize(acts.len(), Act::interval(Tick::NEVER));
    match acts.len() {
        0..=8 => sort_a_few::<8>(acts, &mut state.acts),
        9..=16 => widest(
            #[inline(always)]
            || sort_a_few::<16>(acts, &mut state.acts),
        ),
        17..=32 => widest(
            #[inline(always)]
            || sort_a_few::<32>(acts, &mut state.acts),
        ),
        33..=FEW => widest(
            #[inline(always)]
            || sort_a_few::<FEW>(acts, &mut state.acts),
        ),
        many if (ranks as usize) < 4 * many => count_into_places(acts, ranks, &mut scratch.counts, &mut state.acts),
        _ => {
            acts.sort_by_key(key);
            state.acts.copy_from_slice(acts);
        }
    }
    scratch.unsorted.clear();
    if kinds >= ActKind::Harm as u8 {
        mark_completions(state);
    }
    if state.moved {
        mark_arrivals(state);
    }
}

/// An act's place is the number that come before it, which can be counted for all at once and without a branch.
#[inline(always)]
fn sort_a_few<const MOST: usize>(acts: &[Act], sorted: &mut [Act]) {
    let (mut keys, mut places) = ([i32::MAX; MOST], [0_u32; MOST]);
    for (nth, (own, act)) in keys.iter_mut().zip(acts).enumerate() {
        *own = (key(act) as usize * FEW + nth) as i32;
    }
    for other in keys {
        for (place, key) in places.iter_mut().zip(&keys) {
            *place += u32::from(other < *key);
        }
    }
    acts.iter().zip(places).for_each(|(act, place)| sorted[place as usize] = *act);
}

/// A counting sort, for many acts at few moments.
fn count_into_places(acts: &[Act], last_rank: u32, places: &mut Vec<u32>, sorted: &mut [Act]) {
    places.clear();
    places.resize(((last_rank + 1) * ActKind::PRECEDENCES) as usize, 0);
    acts.iter().for_each(|act| places[key(act) as usize] += 1);
    places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    for act in acts {
        let place = &mut places[key(act) as usize];
        sorted[*place as usize] = *act;
        *place += 1;
    }
}

/// For a round that holds a moment not met before. Gives the last rank.
#[cold]
fn rank_by_hand(acts: &mut [Act], beat: u16, known: &mut Moments) -> u32 {
    let mut moments: Vec<_> = acts.iter().map(|act| known.get(act.moment)).collect();
    moments.sort_unstable();
    moments.dedup();
    for act in acts {
        act.tick = Tick::of_moment(beat, moments.partition_point(|&moment| moment < known.get(act.moment)) as u32);
    }
    let last = moments.len() as u32 - 1;
    known.met_unranked();
    last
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
        arrived = std::hint::select_unpredictable(act.tick == moment, arrived, act.moved_until);
        (moment, act.moved_until) = (act.tick, arrived);
    }
}
