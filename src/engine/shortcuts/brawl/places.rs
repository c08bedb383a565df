//! A brawl's declarations: who strikes at whom, from where, and who waits behind.

use super::{Brawl, Brawler, Unusual};
use crate::dice::{Address, Purpose, Seeded};
use crate::engine::rules::Fight;
use crate::engine::rules::round::declaration;
use crate::engine::tables::{Id, Needs, ROOM};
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
    /// Those who are about to look for one, each with its taste and its die.
    pub lots: Vec<(Id, Option<u8>, u32)>,
    pub waiting: Vec<Id>,
}

fn has_room(foe: &Brawler, size: usize) -> bool {
    u16::from(foe.crowding) + u16::from(foe.shares[size]) <= ROOM.into()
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
        self.declare_side(second, &[])?;
        for &Striker { id, target, .. } in &self.places.strikers {
            let own = &mut self.figures[usize::from(id)];
            (own.target, own.rolls) = (target, own.rolls.wrapping_add(1));
        }
        Ok(())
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
            if taste.can_hurt.contains(&false) {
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
    fn place(&mut self, side: Side, stretch: std::ops::Range<usize>) {
        let (beat, dice, tables, figures) = (self.beat(), self.dice, self.tables, &mut self.figures[..]);
        let Places { open, lots, strikers, waiting } = &mut self.places;
        let address = |id: Id, own: &Brawler| Address::new(beat, Purpose::Target, id, own.rolls.into());
        // Each choice must wait for the one before, but its die need not.
        lots.clear();
        lots.extend(self.lines[side][stretch].iter().map(|&id| {
            let own = &figures[usize::from(id)];
            (id, own.taste, dice.bits(address(id, own)))
        }));
        let mut placed = strikers.len();
        strikers.resize(placed + lots.len(), Striker { id: 0, target: 0, middle: 0 });
        let (open, list) = (&mut open[..], &mut strikers[..]);
        for &(id, taste, bits) in &*lots {
            let Some(taste) = taste.map(usize::from) else { continue };
            let foes = &open[taste][..];
            if foes.is_empty() {
                waiting.push(id);
                continue;
            }
            let target = foes[dice.scale(bits, foes.len() as u32, || address(id, &figures[usize::from(id)])) as usize];
            let foe = &mut figures[usize::from(target)];
            let (taken, share) = (foe.crowding, foe.shares[tables.tastes[taste].size]);
            foe.crowding = taken + share;
            list[placed] = Striker { id, target, middle: taken + share / 2 };
            placed += 1;
            if foe.shares.into_iter().max() > Some(ROOM - taken - share) {
                let shut_out = tables.tastes.iter().zip(&mut *open).filter(|(own, _)| own.side == side);
                for (_, open) in shut_out.filter(|(own, _)| !has_room(foe, own.size)) {
                    open.iter().position(|&id| id == target).map(|at| open.remove(at));
                }
            }
        }
        strikers.truncate(placed);
    }
}
