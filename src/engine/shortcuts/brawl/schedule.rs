//! A brawl's initiative, and its blows in their order.

use super::places::Striker;
use super::{Brawl, Unusual};
use crate::dice::{Address, Dice};
use crate::engine::state::Tick;
use crate::engine::tables::Id;
use crate::engine::trial::record;
use crate::sides::Side;

/// One striker's blows of one moment.
#[derive(Clone, Copy)]
pub struct Due {
    pub actor: Id,
    pub target: Id,
    /// Its place in the tables.
    pub flurry: u32,
}

/// The blows that have yet to land in a round, kept by their moments so that they need no sorting.
pub struct Schedule {
    pub by_rank: Vec<Vec<Due>>,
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
    pub fn all(&self) -> impl Iterator<Item = (usize, &Due)> {
        let less_one = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        let ranks = self.due.iter().enumerate().flat_map(move |(word, &due)| {
            let bits = std::iter::successors(Some(due).filter(|&due| due != 0), less_one);
            bits.map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        });
        ranks.flat_map(|rank| self.by_rank[rank].iter().map(move |due| (rank, due)))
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
        let (tables, figures, initiative) = (self.tables, &self.figures[..], &self.initiative[..]);
        let width = usize::from(tables.shared.width);
        let phase = usize::from(self.round % tables.shared.period) * width;
        let row = |id: Id| {
            let own = &figures[usize::from(id)];
            usize::from(own.first_row + initiative[usize::from(own.roller)])
        };
        let (by_rank, due, mut could_wound) = (&mut self.schedule.by_rank[..], &mut self.schedule.due[..], false);
        for &Striker { id: actor, target, middle } in &self.places.strikers {
            let cell = (phase + row(actor)) * width + row(target);
            for flurry in tables.flurries_of(cell, tables.bearings[usize::from(middle)]) {
                let own = &tables.flurries[flurry as usize];
                let rank = usize::from(own.rank);
                due[rank / 64] |= 1 << (rank % 64);
                could_wound |= own.could_wound;
                by_rank[rank].push(Due { actor, target, flurry });
            }
        }
        if could_wound { Ok(()) } else { Err(Unusual) }
    }

    pub(super) fn record_order(&self, outcome: &mut [u64]) {
        let act = |(rank, due): (usize, &Due)| (self.figures[usize::from(due.actor)].troop, Tick::new(0, rank as u32));
        let mut last = None;
        // Those of a troop mostly come together, and only its first counts.
        let firsts = self.schedule.all().map(act).filter(|&(troop, _)| last.replace(troop) != Some(troop));
        record::record_acts(self.encounter, firsts, outcome);
    }
}
