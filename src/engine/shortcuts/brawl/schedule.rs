//! A brawl's initiative, and its blows in their order. Each is rolled in advance, since its dice do not depend on its turn.

use super::places::Striker;
use super::tables::Planned;
use super::{Brawl, Brawler, Unusual};
use crate::dice::{Address, Dice, Purpose};
use crate::engine::state::Tick;
use crate::engine::tables::{Bearing, Few, Id, Measures};
use crate::engine::trial::record;
use crate::sides::Side;

#[derive(Clone, Copy)]
pub struct Blow {
    pub actor: Id,
    pub target: Id,
    pub troop: u16,
    /// What it does if its target still stands, or [`Blow::NEEDS_CARE`].
    pub points: u16,
    /// Which of the actor's dice it uses.
    pub nth: u16,
    pub bearing: Bearing,
}

impl Blow {
    /// It meets a shield, or something rides on it.
    pub const NEEDS_CARE: u16 = u16::MAX;
}

/// The blows that have yet to land in a round, kept by their moments so that they need no sorting.
pub struct Schedule {
    pub by_rank: Vec<Vec<Blow>>,
    /// A bit for each rank that has any.
    due: Vec<u64>,
}

impl Schedule {
    pub fn new(ranks: usize) -> Self {
        Self { by_rank: vec![Vec::new(); ranks + 1], due: vec![0; ranks / 64 + 1] }
    }

    /// The earliest rank, which is then no longer due.
    #[inline(always)]
    pub fn next(&mut self) -> Option<usize> {
        let (word, due) = self.due.iter_mut().enumerate().find(|(_, due)| **due != 0)?;
        let bit = due.trailing_zeros() as usize;
        *due &= *due - 1;
        Some(64 * word + bit)
    }

    /// Drops whatever a round that was broken off has left.
    pub fn forget(&mut self) {
        while let Some(rank) = self.next() {
            self.by_rank[rank].clear();
        }
    }

    /// With their ranks.
    pub fn blows(&self) -> impl Iterator<Item = (usize, &Blow)> {
        let less_one = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        let ranks = self.due.iter().enumerate().flat_map(move |(word, &due)| {
            let bits = std::iter::successors(Some(due).filter(|&due| due != 0), less_one);
            bits.map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        });
        ranks.flat_map(|rank| self.by_rank[rank].iter().map(move |blow| (rank, blow)))
    }
}

impl Brawl<'_> {
    pub(super) fn roll_initiative(&mut self) {
        let (beat, mut dice, faces) = (self.beat(), self.dice, self.tables.shared.faces.into());
        let (rollers, figures) = (self.initiative.len(), &self.figures);
        let roll = |roller: u16| {
            self.initiative[usize::from(roller)] = dice.pick(Address::initiative(beat, roller), faces) as u16
        };
        if rollers <= self.active.0.iter().sum() {
            (0..rollers as u16).for_each(roll);
        } else {
            let active = Side::BOTH.into_iter().flat_map(|side| &self.lines[side][..self.active[side]]);
            active.map(|&id| figures[usize::from(id)].roller).for_each(roll);
        }
    }

    /// A round in which no blow could wound may be the start of a deadlock, and is the plain rules' to judge.
    #[inline(never)]
    pub(super) fn schedule(&mut self) -> Result<(), Unusual> {
        let (dice, tables) = (self.dice.skipping(self.beat(), 0), self.tables);
        let (figures, initiative, width) = (&self.figures[..], &self.initiative[..], usize::from(tables.shared.width));
        let phase = usize::from(self.round % tables.shared.period) * width;
        let row = |own: &Brawler| usize::from(own.first_row + initiative[usize::from(own.roller)]);
        let (by_rank, due, mut could_wound) = (&mut self.schedule.by_rank[..], &mut self.schedule.due[..], false);
        for &Striker { id: actor, target, middle } in &self.places.strikers {
            let (own, bearing) = (&figures[usize::from(actor)], tables.bearings[usize::from(middle)]);
            let cell = (phase + row(own)) * width + row(&figures[usize::from(target)]);
            for planned @ &Planned { timing, .. } in tables.planned(cell, bearing) {
                let address = Address::new(0, Purpose::Attack, actor, timing.nth.into());
                let (face, points) = tables.shared.roll(dice, address, &planned.chances);
                let points = std::hint::select_unpredictable(face > planned.care.into(), Blow::NEEDS_CARE, points);
                let rank = usize::from(timing.rank);
                due[rank / 64] |= 1 << (rank % 64);
                could_wound |= planned.chances.could_wound;
                by_rank[rank].push(Blow { actor, target, troop: own.troop, points, nth: timing.nth, bearing });
            }
        }
        if could_wound { Ok(()) } else { Err(Unusual) }
    }

    pub(super) fn record_order(&self, outcome: &mut [u64]) {
        let measures: &Measures = &self.encounter.measures;
        let (mut first_acts, mut last) = (Few::from_elem(Tick::NEVER, measures.rivals), None);
        self.schedule.blows().filter(|(_, blow)| last.replace(blow.troop) != Some(blow.troop)).for_each(
            |(rank, blow)| {
                let troop = &self.encounter.troops[usize::from(blow.troop)];
                let first = &mut first_acts[measures.rival(troop.side, troop.counts_for)];
                *first = Tick::new(0, rank as u32).min(*first);
            },
        );
        record::record_first_acts(measures, &first_acts, outcome);
    }
}
