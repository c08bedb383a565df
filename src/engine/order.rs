//! Sorting a round's events by their moments.

use super::event::{Event, Kind};
use super::moment::{Ladder, Tick};
use super::{Fight, Observer};
use crate::dice::Dice;

/// Sorts a few events without a branch: each one's place is the number of those before it.
#[inline(always)]
fn count_off<const N: usize>(events: &[Event], order: &mut Vec<u32>) {
    let mut keys = [i32::MAX; N];
    for ((key, event), nth) in keys.iter_mut().zip(events).zip(0..) {
        *key = (event.tick.bits() << 11 >> 3 | (event.act.kind as u32) << 4 | nth) as i32;
    }
    let mut before = [0; N];
    for other in keys {
        before.iter_mut().zip(keys).for_each(|(before, key)| *before += u32::from(other < key));
    }
    let mut sorted = [0; N];
    // Unused keys all land on the same place, past the last event.
    before.into_iter().zip(0..).for_each(|(before, nth)| sorted[before as usize % N] = nth);
    order.extend_from_slice(&sorted);
    order.truncate(events.len());
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    /// Gives each event its tick, and lists them earliest first.
    #[inline]
    pub(super) fn put_in_order(&mut self) {
        let (state, mut highest) = (&mut self.state, 0);
        for event in &mut state.events {
            let rank = self.clock.ladder.rank(event.act.rung);
            highest |= rank;
            event.tick = Tick::new(state.beat, rank);
        }
        if highest >= Ladder::UNRANKED {
            self.rank_by_hand();
        }
        let (events, order) = (&self.state.events, &mut self.state.order);
        order.clear();
        match events.len() {
            0..=8 => count_off::<8>(events, order),
            9..=16 => count_off::<16>(events, order),
            _ => self.sort_many(),
        }
        if self.board.is_eventful {
            self.mark_completions();
        }
    }

    #[cold]
    fn rank_by_hand(&mut self) {
        let (state, ladder) = (&mut self.state, &self.clock.ladder);
        let mut moments: Vec<_> = state.events.iter().map(|event| ladder.moment(event.act.rung)).collect();
        moments.sort_unstable();
        moments.dedup();
        for event in &mut state.events {
            event.tick =
                Tick::new(state.beat, moments.partition_point(|&moment| moment < ladder.moment(event.act.rung)) as u32);
        }
        self.clock.ladder.met_unranked();
    }

    /// A stable sort, which is quick on the long runs that groups make.
    #[inline(never)]
    fn sort_many(&mut self) {
        let (events, order) = (&self.state.events, &mut self.state.order);
        order.extend(0..events.len() as u32);
        order.sort_by_key(|&nth| {
            (u64::from(events[nth as usize].tick.bits()) << 8) | events[nth as usize].act.kind as u64
        });
    }

    /// Tells each caster when the spell will go off, since only what comes before can spoil it.
    fn mark_completions(&mut self) {
        let state = &mut self.state;
        for event in state.events.iter().filter(|event| matches!(event.act.kind, Kind::Harm | Kind::Help)) {
            let queued = state.queued.iter_mut().filter(|(id, _)| *id == event.actor).map(|(_, casting)| casting);
            let mut castings = state.figures[usize::from(event.actor)].casting.iter_mut().chain(queued);
            castings
                .find(|casting| casting.work == event.act.part)
                .into_iter()
                .for_each(|casting| casting.ends = event.tick);
        }
    }
}
