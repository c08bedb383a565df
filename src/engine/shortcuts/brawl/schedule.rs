//! A brawl's initiative, and its blows in their order. Each is rolled in advance, since its dice do not depend on its turn.

use super::places::Striker;
use super::tables::BrawlTables;
use super::{Brawl, Brawler};
use crate::dice::{Address, Dice, Purpose, Seeded};
use crate::engine::shortcuts::tables::Timing;
use crate::engine::state::Tick;
use crate::engine::tables::{Bearing, Few, Id, Measures};
use crate::engine::trial::record;
use crate::sides::Side;

pub const LAST: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Blow {
    pub actor: Id,
    pub target: Id,
    pub troop: u16,
    pub side: Side,
    pub timing: Timing,
    pub bearing: Bearing,
    /// What it does, if its target still stands.
    pub points: u16,
    pub could_wound: bool,
    /// That is not all: it meets a shield, or something rides on it.
    pub needs_care: bool,
    /// The next of the same moment, or [`LAST`].
    pub next: u32,
}

/// A round's blows, strung together by their moments so that they need no sorting.
pub struct Schedule {
    pub blows: Vec<Blow>,
    /// By rank; and a bit for each rank that has any.
    pub firsts: Vec<u32>,
    pub due: Vec<u64>,
}

impl Schedule {
    pub fn new(ranks: usize) -> Self {
        Self { blows: Vec::new(), firsts: vec![LAST; ranks + 1], due: vec![0; ranks / 64 + 1] }
    }

    /// Drops whatever a round that was broken off has left.
    pub fn forget(&mut self) {
        self.blows.drain(..).for_each(|blow| self.firsts[usize::from(blow.timing.rank)] = LAST);
        self.due.fill(0);
    }
}

/// How an attack falls.
pub struct Rolled {
    /// Of the d20.
    pub face: u32,
    pub hits: bool,
    pub points: u16,
}

impl BrawlTables {
    /// `place` is the attack's among the chances.
    #[inline(always)]
    pub fn roll(&self, mut dice: Seeded, address: Address, place: usize, always_hits: bool) -> Rolled {
        let chances = self.shared.chances[place];
        let (d20, way) = (dice.pick(address, 20), dice.pick(address.twin(), chances.ways.into()) as u16);
        let hits = always_hits | (d20 >= chances.needed.into());
        let at = chances.damage.wrapping_add(way) & u16::from(hits).wrapping_neg();
        Rolled { face: d20 + 1, hits, points: self.shared.damage[usize::from(at)] }
    }
}

impl Brawl<'_> {
    pub(super) fn schedule(&mut self) {
        let (beat, mut dice, tables, figures) = (self.beat(), self.dice, self.tables, &self.figures[..]);
        let (shared, initiative, mut last) = (&tables.shared, &mut self.initiative[..], None);
        for side in Side::BOTH {
            for roller in self.lines[side][..self.active[side]].iter().map(|&id| figures[usize::from(id)].roller) {
                if last.replace(roller) != Some(roller) {
                    let face = dice.pick(Address::initiative(beat, roller), shared.faces.into());
                    initiative[usize::from(roller)] = face as u16;
                }
            }
        }
        let (phase, width) = (usize::from(self.round % shared.period), usize::from(shared.width));
        let row = |own: &Brawler| usize::from(own.troop * shared.faces + initiative[usize::from(own.roller)]);
        let mut blows = std::mem::take(&mut self.schedule.blows);
        blows.clear();
        for &Striker { id: actor, target, middle } in &self.places.strikers {
            let (own @ &Brawler { troop, side, .. }, foe) =
                (&figures[usize::from(actor)], &figures[usize::from(target)]);
            let bearing = tables.bearings[usize::from(middle)];
            let meets_a_shield = (foe.shield > 0) & (bearing == Bearing::Front);
            for &timing in shared.timings((phase * width + row(own)) * width + row(foe)) {
                let place = shared.place(troop.into(), timing.nth, foe.troop.into()) + bearing as usize;
                let address = Address::new(beat, Purpose::Attack, actor, timing.nth.into());
                let Rolled { hits, points, .. } = tables.roll(dice, address, place, false);
                let needs_care = meets_a_shield | hits & matches!(tables.riders.get(place), Some(Some(_)));
                let could_wound = shared.chances[place].could_wound;
                blows.push(Blow {
                    actor,
                    target,
                    troop,
                    side,
                    timing,
                    bearing,
                    points,
                    could_wound,
                    needs_care,
                    next: LAST,
                });
            }
        }
        // Each goes to the head of its string, so the last goes first.
        let (firsts, due) = (&mut self.schedule.firsts[..], &mut self.schedule.due[..]);
        for (at, blow) in blows.iter_mut().enumerate().rev() {
            let rank = usize::from(blow.timing.rank);
            blow.next = std::mem::replace(&mut firsts[rank], at as u32);
            due[rank / 64] |= 1 << (rank % 64);
        }
        self.schedule.blows = blows;
    }

    pub(super) fn record_order(&self, outcome: &mut [u64]) {
        let measures: &Measures = &self.encounter.measures;
        let mut first_acts = Few::from_elem(Tick::NEVER, measures.rivals);
        for blow in &self.schedule.blows {
            let troop = self.encounter.troop(blow.actor);
            let first = &mut first_acts[measures.rival(troop.side, troop.counts_for)];
            *first = Tick::new(0, blow.timing.rank.into()).min(*first);
        }
        record::record_first_acts(measures, &first_acts, outcome);
    }
}
