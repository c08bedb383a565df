//! A brawl's declarations: who strikes at whom, from where, and who waits behind.

use super::{Brawl, Unusual};
use crate::dice::{Address, Dice, Purpose, Seeded};
use crate::engine::questions::room;
use crate::engine::rules::Fight;
use crate::engine::rules::round::declaration;
use crate::engine::tables::{Id, Needs};
use crate::sides::{BySide, Side};

#[derive(Clone, Copy)]
pub struct Striker {
    pub id: Id,
    pub target: Id,
    /// Where round the target the middle of its place is.
    pub middle: u8,
}

/// Lists that are filled afresh each round.
#[derive(Default)]
pub struct Places {
    /// By taste, the foes who still have room.
    pub open: Vec<Vec<Id>>,
    /// Those who have a place, in the order in which they took it.
    pub strikers: Vec<Striker>,
    pub waiting: Vec<Id>,
}

impl Brawl<'_> {
    pub(super) fn take_places(&mut self, fight: &mut Fight<Seeded>, can_wait: &[bool]) -> Result<(), Unusual> {
        let lengths = BySide::with(|side| self.lines[side].len());
        if self.tables.calls_all_up {
            self.active = lengths;
        }
        let mut first = Side::First;
        if self.encounter.needs.intersects(Needs::CROWD) {
            first = declaration::more_crowded(self.active, lengths, self.beat(), &mut fight.dice);
        }
        let second = first.other();
        self.active[second] = lengths[second];
        self.places.strikers.clear();
        self.declare_side(first, can_wait)?;
        // One of these who finds no room may have been set upon, and is then stuck where it is.
        self.declare_side(second, &[])
    }

    fn declare_side(&mut self, side: Side, can_wait: &[bool]) -> Result<(), Unusual> {
        self.list_the_open(side);
        let mut asking = 0..self.active[side];
        loop {
            self.place(side, asking.clone());
            if !self.places.waiting.is_empty() {
                let may_finish_one = self.helpless.iter().any(|&id| self.figures[usize::from(id)].side != side);
                if may_finish_one || !self.places.waiting.iter().all(|&id| can_wait.get(usize::from(id)) == Some(&true))
                {
                    return Err(Unusual);
                }
                self.active[side] =
                    declaration::to_the_back(&mut self.lines[side], asking.end, &mut self.places.waiting);
                return Ok(());
            }
            if self.lines[side].get(asking.end).is_none_or(|&next| self.must_wait(next)) {
                self.active[side] = asking.end;
                return Ok(());
            }
            asking = asking.end..asking.end + 1;
        }
    }

    fn list_the_open(&mut self, side: Side) {
        let foes = &self.lines[side.other()][..self.active[side.other()]];
        for (taste, open) in self.tables.tastes.iter().zip(&mut self.places.open).filter(|(own, _)| own.side == side) {
            open.clear();
            open.extend_from_slice(foes);
            if taste.is_choosy {
                open.retain(|&foe| taste.can_hurt[usize::from(self.figures[usize::from(foe)].troop)]);
            }
        }
    }

    /// Only one who is not choosy ever waits, so its list holds every foe who has room for it.
    fn must_wait(&self, id: Id) -> bool {
        let taste = self.figures[usize::from(id)].taste;
        self.helpless.is_empty() && taste.is_some_and(|taste| self.places.open[usize::from(taste)].is_empty())
    }

    /// Gives each of a stretch of a line a place at a foe, or else lists it as waiting.
    #[inline(always)]
    fn place(&mut self, side: Side, stretch: std::ops::Range<usize>) {
        let (mut dice, tastes) = (self.dice.skipping(self.beat(), 0), &self.tables.tastes[..]);
        let (figures, Places { open, strikers, waiting }) = (&mut self.figures[..], &mut self.places);
        let open = &mut open[..];
        for &id in &self.lines[side][stretch] {
            let own = &mut figures[usize::from(id)];
            let Some(foes) = own.taste.map(|taste| &open[usize::from(taste)][..]) else { continue };
            if foes.is_empty() {
                waiting.push(id);
                continue;
            }
            let target =
                foes[dice.pick(Address::new(0, Purpose::Target, id, own.rolls.into()), foes.len() as u32) as usize];
            (own.target, own.rolls) = (target, own.rolls.wrapping_add(1));
            let (size, foe) = (usize::from(own.size), &mut figures[usize::from(target)]);
            let (taken, share) = (foe.crowding, foe.shares[size]);
            foe.crowding = taken + share;
            strikers.push(Striker { id, target, middle: taken + share / 2 });
            if foe.crowding > foe.roomy_until {
                let shut_out = tastes.iter().zip(&mut *open).filter(|(own, _)| own.side == side);
                for (_, open) in shut_out.filter(|(own, _)| !room::fits(foe.crowding, foe.shares[own.size])) {
                    open.iter().position(|&id| id == target).map(|at| open.remove(at));
                }
            }
        }
    }
}
