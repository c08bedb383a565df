//! A roll made ready for play: all its dice come from one draw where they fit in a table.

use std::sync::Arc;

use super::Roll;

/// The most ways that a roll may fall and still be tabulated: 6d6 fits, 7d6 does not.
const LARGEST_TABLE: u32 = 1 << 16;

/// A roll, with the total of each way that its dice can fall.
#[derive(Clone, Debug)]
pub struct Total {
    roll: Roll,
    least: i32,
    /// Pips above the least total, one entry for each way. Empty if there are too many.
    pips: Arc<[u16]>,
}

impl Total {
    pub fn new(roll: Roll) -> Self {
        let mut pips = Vec::new();
        if roll.sides.checked_pow(roll.count).is_some_and(|ways| ways <= LARGEST_TABLE) {
            pips.push(0);
            for _ in 0..roll.count {
                pips = pips.iter().flat_map(|&sum| (0..roll.sides as u16).map(move |face| sum + face)).collect();
            }
        }
        Self { roll, least: roll.least(), pips: pips.into() }
    }

    pub fn roll(&self) -> Roll {
        self.roll
    }

    /// The total for each result of one pick. Empty if the ways are too many for one.
    pub fn by_way(&self) -> impl Iterator<Item = i32> {
        self.pips.iter().map(|&pips| self.least + i32::from(pips))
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
