//! Time: the moments that formulas give, and the ticks by which a round's acts are compared.

use std::fmt;

use smallvec::SmallVec;

use crate::limits;

/// A die's worth, and as many again as the worst Dexterity adds. Rounds are counted on from here.
pub const MOST_FREE_SEGMENTS: u16 = 9;

/// A segment of the round, kept in hundredths since a house rule may divide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Segment(i32);

impl Segment {
    /// For an action whose clause gives no segment.
    pub const NONE: Self = Self(i32::MIN);
    pub const LAST: Self = Self::whole(10);

    pub const fn whole(segment: i32) -> Self {
        Self(segment * 100)
    }

    pub fn new(segment: f64) -> Self {
        Self((segment.clamp(-1e6, 1e6) * 100.0).round() as i32)
    }

    pub fn number(self) -> Option<f64> {
        (self != Self::NONE).then(|| f64::from(self.0) / 100.0)
    }

    /// The whole segment in which it falls.
    pub fn rounded_up(self) -> i32 {
        (self.0 + 99).div_euclid(100)
    }

    /// The same instant, counted from the start of the next round.
    pub fn next_round(self) -> Self {
        if self == Self::NONE { self } else { Self((self.0 - Self::LAST.0).max(-Self::LAST.0)) }
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.number().map_or(Ok(()), |number| write!(f, "{number}"))
    }
}

/// `(wave, turn, segment, step...)`, in millionths. Lower goes first, part by part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(SmallVec<[i64; 6]>);

impl Moment {
    /// Every moment of a ruleset has the same number of parts; a missing one is 0.
    pub fn new(parts: impl IntoIterator<Item = f64>, length: usize) -> Self {
        let mut parts: SmallVec<_> = parts.into_iter().map(|part| (part * 1e6).round() as i64).collect();
        parts.resize(length, 0);
        Self(parts)
    }

    pub fn first() -> Self {
        Self(SmallVec::from_slice(&[i64::MIN]))
    }

    pub fn last() -> Self {
        Self(SmallVec::from_slice(&[i64::MAX]))
    }

    pub fn has_wave(&self) -> bool {
        self.0[0] != 0
    }
}

/// An instant of the whole fight: a beat (a round or a free segment), and a rank within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(u32);

impl Default for Tick {
    fn default() -> Self {
        Self::NEVER
    }
}

impl Tick {
    const RANK_BITS: u32 = 21;
    pub const LONG_AGO: Self = Self(0);
    pub const NEVER: Self = Self(u32::MAX);

    pub fn new(beat: u16, rank: u32) -> Self {
        Self(u32::from(beat) << Self::RANK_BITS | rank)
    }

    /// The tick of a round's moment. They are odd, so that the one before is never another moment's.
    pub fn of_moment(beat: u16, rank: u32) -> Self {
        Self::new(beat, 2 * rank + 1)
    }

    pub fn end_of(beat: u16) -> Self {
        Self::new(beat, (1 << Self::RANK_BITS) - 1)
    }

    pub fn beat(self) -> u16 {
        (self.0 >> Self::RANK_BITS) as u16
    }

    pub fn after(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    pub fn before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// A number that grows with time, for sorting and for dice addresses.
    pub fn bits(self) -> u32 {
        self.0
    }
}

// A first spell that runs on may be played for as many rounds again as a fight can last.
const _: () = assert!(((MOST_FREE_SEGMENTS + 2 * limits::ROUNDS) as u32) < u32::MAX >> Tick::RANK_BITS);

/// A moment's number among those that a fight has met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MomentId(pub u32);
