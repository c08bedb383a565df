//! The things that happen in a round, once they have their moments.

use super::moment::{Rung, Segment, Tick};
use super::stance::Stance;
use super::state::Id;

/// Attacks come first in this list, and harmful magic before helpful: simultaneous events are
/// played in that order, so that which side is listed first can never matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Blow,
    Shot,
    Turning,
    Harm,
    Help,
    Morale,
    Flight,
    Parley,
    /// Not events: the action ends in a later round, or never happens.
    Spills,
    Lost,
}

impl Kind {
    /// Whether it counts as acting, for who acts first.
    pub fn is_act(self) -> bool {
        (self as u8) < Self::Morale as u8
    }
}

/// One attack or completion, as the ruleset times it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Act {
    pub rung: Rung,
    pub segment: Segment,
    pub kind: Kind,
    /// The clause that placed it, or [`Act::NO_CLAUSE`].
    pub clause: u8,
    /// The routine as the timing counts it, which may take claw and bite as two.
    pub routine: u8,
    /// The routine as the dice count it, the same in every ruleset. Extra blows follow `EXTRA`.
    pub pass: u8,
    /// Which attack of the routine, or which of the figure's works.
    pub part: u8,
}

impl Act {
    pub const NO_CLAUSE: u8 = u8::MAX;
    pub const EXTRA: u8 = 150;

    /// An event that no clause times, before it is given its moment.
    pub fn untimed(kind: Kind) -> Self {
        Self {
            rung: Default::default(),
            segment: Segment::NONE,
            kind,
            clause: Self::NO_CLAUSE,
            routine: 1,
            pass: 1,
            part: 0,
        }
    }

    /// Which of the actor's dice it uses.
    #[inline]
    pub fn nth(self) -> u32 {
        u32::from(self.pass) | u32::from(self.part) << 8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub act: Act,
    pub tick: Tick,
    pub actor: Id,
    pub target: Id,
}

/// An action that runs into the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spill {
    pub actor: Id,
    pub stance: Stance,
    pub act: Act,
}
