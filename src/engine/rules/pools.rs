//! Lists of figures to choose among. Those who stand together ask the same question, so each answer
//! is kept for a while, and a round's cost grows with the figures and not with their square.

use std::hint::select_unpredictable;

use crate::dice::{Dice, Slot};
use crate::engine::memo::{same, stirred};
use crate::engine::timing::Tick;
use crate::engine::{Id, Inches, View};
use crate::scenario::Aim;
use crate::sides::Side;

const KEPT: usize = 16;
/// So few foes are quicker looked over afresh than looked up.
const FEW: usize = 8;

/// What a list is gathered for.
#[derive(Clone, Copy)]
pub enum Errand {
    Place,
    Shot,
    Spell,
    OtherFoe,
    Melee,
}

/// All that a list depends on, until the pools are told to forget.
#[derive(Clone, Copy)]
pub struct Query {
    pub errand: Errand,
    pub side: Side,
    pub place: Inches,
    pub range: Inches,
    pub aim: Aim,
    pub tick: Tick,
    /// Whatever else about the asker bears on the answer.
    pub detail: u64,
}

impl Query {
    #[inline(always)]
    pub fn new(errand: Errand, side: Side, place: Inches, range: Inches, aim: Aim) -> Self {
        Self { errand, side, place, range, aim, tick: Tick::NEVER, detail: 0 }
    }

    #[inline(always)]
    fn words(self, epoch: u64) -> [u64; 4] {
        let aim = match self.aim {
            Aim::Random => 0,
            Aim::Casters => 1,
            Aim::Weakest => 2,
            Aim::Named(troop) => 3 + u64::from(troop),
        };
        let asker = self.errand as u64 | (self.side as u64) << 7 | aim << 8 | u64::from(self.tick.bits()) << 32;
        [u64::from(self.place as u32) | u64::from(self.range as u32) << 32, asker, self.detail, epoch]
    }
}

#[derive(Default)]
pub struct Pools {
    /// For the commonest question, whom a figure can reach, which one word can ask.
    in_reach: [(u64, Pool); KEPT],
    kept: [([u64; 4], Pool); KEPT],
    /// Counts the times that they have been told to forget, in the top half of a word.
    epoch: u64,
    spare: Pool,
}

impl Pools {
    /// For when figures have moved or fallen.
    #[inline]
    pub fn forget(&mut self) {
        self.epoch = self.epoch.wrapping_add(1 << u32::BITS);
        if self.epoch == 0 {
            self.start_again();
        }
    }

    #[cold]
    fn start_again(&mut self) {
        *self = Self::default();
    }

    /// The foes in reach from a viewpoint.
    #[inline(always)]
    pub fn in_reach(&mut self, viewpoint: u32, gather: impl FnOnce(&mut Pool)) -> &mut Pool {
        let (known, pool) = &mut self.in_reach[stirred([viewpoint.into()], KEPT)];
        let asked = self.epoch | u64::from(viewpoint);
        pool.unless_known(std::mem::replace(known, asked) == asked, gather)
    }

    /// The answer to a query about so many figures.
    #[inline(always)]
    pub fn get(&mut self, figures: usize, query: impl FnOnce() -> Query, gather: impl FnOnce(&mut Pool)) -> &mut Pool {
        let (pool, is_known) = if figures > FEW { self.find(query()) } else { (&mut self.spare, false) };
        pool.unless_known(is_known, gather)
    }

    /// The answer to a query that several are likely to ask, however few the figures.
    #[inline(always)]
    pub fn shared(&mut self, query: Query, gather: impl FnOnce(&mut Pool)) -> &mut Pool {
        let (pool, is_known) = self.find(query);
        pool.unless_known(is_known, gather)
    }

    /// The pool for a query, and whether it holds the answer.
    #[inline(always)]
    fn find(&mut self, query: Query) -> (&mut Pool, bool) {
        let words @ [place, asker, detail, _] = query.words(self.epoch);
        let (known, pool) = &mut self.kept[stirred([place, asker, detail], KEPT)];
        (pool, same(std::mem::replace(known, words), words))
    }
}

#[derive(Default)]
pub struct Pool {
    ids: Vec<Id>,
    len: usize,
    /// All that it held have been struck off, so the next best must be gathered.
    pub is_spent: bool,
}

/// How ill a figure suits, by its drawbacks from worst to least; and that it will not do at all.
#[inline(always)]
pub fn unfitness<const N: usize>(will_do: bool, drawbacks: [bool; N]) -> u8 {
    drawbacks.into_iter().fold(0, |worst, drawback| worst << 1 | u8::from(drawback)) | u8::from(!will_do) << 7
}

/// The fittest so far, at the start of a list.
struct Fittest {
    len: usize,
    unfitness: u8,
}

impl Fittest {
    const NONE: Self = Self { len: 0, unfitness: i8::MAX as u8 };

    /// Who is fit cannot be predicted, so this has no branch.
    #[inline(always)]
    fn consider(&mut self, list: &mut [Id], id: Id, unfitness: u8) {
        self.len = select_unpredictable(unfitness < self.unfitness, 0, self.len);
        self.unfitness = self.unfitness.min(unfitness);
        list[self.len] = id;
        self.len += usize::from(unfitness == self.unfitness);
    }
}

impl Pool {
    #[inline(always)]
    fn unless_known(&mut self, is_known: bool, gather: impl FnOnce(&mut Self)) -> &mut Self {
        if !is_known || self.is_spent {
            (self.len, self.is_spent) = (0, false);
            gather(self);
        }
        self
    }

    #[inline]
    pub fn ids(&self) -> &[Id] {
        &self.ids[..self.len]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    fn room_for(&mut self, more: usize) -> &mut [Id] {
        if self.ids.len() < self.len + more {
            self.ids.resize(self.len + more, 0);
        }
        &mut self.ids
    }

    /// Adds each figure as many times as it weighs, up to `MOST`, without a branch.
    #[inline(always)]
    pub fn add_weighted<const MOST: usize>(&mut self, from: &[Id], mut weight: impl FnMut(Id) -> usize) {
        let mut len = self.len;
        let ids = self.room_for(MOST * from.len());
        for &id in from {
            ids[len..][..MOST].fill(id);
            len += weight(id);
        }
        self.len = len;
    }

    /// Adds those that pass a test.
    #[inline(always)]
    pub fn add(&mut self, from: &[Id], mut test: impl FnMut(Id) -> bool) {
        self.add_weighted::<1>(from, |id| test(id).into());
    }

    /// Fills it with those of the least [`unfitness`].
    #[inline(always)]
    pub fn fill_with_fittest(&mut self, from: &[Id], unfitness: impl Fn(Id) -> u8) {
        let (ids, mut fittest) = (self.room_for(from.len()), Fittest::NONE);
        from.iter().for_each(|&id| fittest.consider(ids, id, unfitness(id)));
        self.len = fittest.len;
    }

    #[inline(always)]
    pub fn keep(&mut self, test: impl Fn(Id) -> bool) {
        let (ids, mut kept) = (&mut self.ids[..self.len], 0);
        for nth in 0..ids.len() {
            ids[kept] = ids[nth];
            kept += usize::from(test(ids[kept]));
        }
        self.len = kept;
    }

    /// Keeps those with the lowest key.
    fn keep_least<K: Ord + Copy>(&mut self, key: impl Fn(Id) -> K) {
        if let Some(least) = self.ids().iter().map(|&id| key(id)).min() {
            self.keep(|id| key(id) == least);
        }
    }

    /// Keeps those that best suit an aim.
    #[inline]
    pub fn prefer_aimed_at(&mut self, view: View, aim: Aim) {
        if aim != Aim::Random {
            self.keep_aimed_at(view, aim);
        }
    }

    fn keep_aimed_at(&mut self, view: View, aim: Aim) {
        match aim {
            Aim::Random => {}
            Aim::Named(troop) => self.keep_least(|foe| view.state[foe].troop != troop),
            Aim::Casters => self.keep_least(|foe| !super::casting::has_magic_left(view, foe)),
            Aim::Weakest => self.keep_least(|foe| view.state[foe].vitals.hp),
        }
    }

    /// One at random, and its place in the pool.
    #[inline(always)]
    pub fn draw(&self, dice: &mut impl Dice, slot: Slot) -> Option<(Id, usize)> {
        let at = match self.len {
            0 => return None,
            1 => 0,
            len => dice.pick(slot, len as u32) as usize,
        };
        Some((self.ids[at], at))
    }

    #[inline]
    pub fn strike_off(&mut self, at: usize) {
        self.len -= 1;
        self.ids.swap(at, self.len);
        self.is_spent = self.len == 0;
    }
}
