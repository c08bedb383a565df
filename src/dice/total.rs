//! A roll made ready for play: its dice come a handful at a time, from a table.

use std::sync::Arc;

use super::Roll;

/// The most ways that a roll may fall and still come from one pick: 6d6 fits, 7d6 does not.
const LARGEST_TABLE: u32 = 1 << 16;
/// A larger roll is thrown in handfuls that fall at most so many ways, so that their table stays in the cache.
const LARGEST_HANDFUL: u32 = 1 << 12;
const _: () = assert!(crate::limits::SIDES <= LARGEST_HANDFUL);

/// A roll, with the total of each way that a handful of its dice can fall.
#[derive(Clone, Debug)]
pub struct Total {
    roll: Roll,
    least: i32,
    /// The dice in a handful.
    held: u32,
    /// Pips above the least, one entry for each way. Fewer dice use the start of the table.
    pips: Arc<[u16]>,
}

impl Total {
    pub fn new(roll: Roll) -> Self {
        let fits = roll.sides.checked_pow(roll.count).is_some_and(|ways| ways <= LARGEST_TABLE);
        let held = if fits { roll.count } else { LARGEST_HANDFUL.ilog(roll.sides).max(1) };
        let mut pips = vec![0];
        for _ in 0..held {
            pips = pips.iter().flat_map(|&sum| (0..roll.sides as u16).map(move |face| sum + face)).collect();
        }
        Self { roll, least: roll.least(), held, pips: pips.into() }
    }

    pub fn roll(&self) -> Roll {
        self.roll
    }

    /// The total for each result of one pick. Empty if the ways are too many for one.
    pub fn by_way(&self) -> impl Iterator<Item = i32> {
        self.pips.iter().filter(|_| self.is_one_handful()).map(|&pips| self.least + i32::from(pips))
    }

    #[inline]
    pub(super) fn is_one_handful(&self) -> bool {
        self.held == self.roll.count
    }

    /// The dice in each handful.
    #[inline]
    pub(super) fn handfuls(&self) -> impl Iterator<Item = u32> {
        (0..self.roll.count).step_by(self.held as usize).map(|thrown| self.held.min(self.roll.count - thrown))
    }

    #[inline]
    pub(super) fn least(&self) -> i32 {
        self.least
    }

    #[inline]
    pub(super) fn pips(&self) -> &[u16] {
        &self.pips
    }
}

impl Roll {
    /// The ways to roll each total, lowest first. `None` if they are too many to count.
    pub(crate) fn ways(self) -> Option<Vec<u128>> {
        u128::from(self.sides).checked_pow(self.count)?;
        let mut ways = vec![1];
        for _ in 0..self.count {
            let mut next = vec![0; ways.len() + self.sides as usize - 1];
            for (sum, ways) in ways.iter().enumerate() {
                next[sum..][..self.sides as usize].iter_mut().for_each(|total| *total += ways);
            }
            ways = next;
        }
        Some(ways)
    }
}
