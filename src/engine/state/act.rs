//! The things that are done in a round, once they have their moments.

use super::time::{MomentId, Segment, Tick};
use crate::engine::tables::{Id, TimingKey};
use crate::limits;

/// Simultaneous acts are played attacks first, and harmful magic before helpful, so that which side
/// is listed first can never matter. Each four numbers are one step of that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActKind {
    Blow = 0,
    Shot,
    Flight,
    /// Magic goes off at foes; and `Help`, at friends.
    Harm = 4,
    Turning,
    Gaze,
    Help = 8,
    Morale,
    Parley = 12,
    /// Never played: the action ends in a later round, or does not happen.
    Spills,
    Lost,
    /// Nobody's act: the time before the fight, or the start or end of a round.
    Interval,
}

impl ActKind {
    pub fn is_magic(self) -> bool {
        matches!(self, Self::Harm | Self::Help)
    }

    /// Whether it counts as acting, for who acts first.
    pub fn is_action(self) -> bool {
        matches!(self, Self::Blow | Self::Shot | Self::Turning | Self::Gaze | Self::Harm | Self::Help)
    }

    /// Its place among acts of the same moment.
    pub fn precedence(self) -> u8 {
        self as u8 / 4
    }
}

/// One attack or completion, as the ruleset times it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]

pub struct Act {
    pub actor: Id,
    pub target: Id,
    pub tick: Tick,
    pub moment: MomentId,
    pub segment: Segment,
    /// The clause that placed it, or [`Act::NO_CLAUSE`].
    pub clause: u8,
    /// The routine as the timing counts it, which may take claw and bite as two.
    pub routine: u8,
    /// The routine as the dice count it, the same in every ruleset. Extra blows follow `EXTRA`.
    pub pass: u8,
    /// Which attack of the routine, or which of the figure's spells.
    pub part: u8,
    /// Movement has been played at least to the end of this segment; 0 if none need have been.
    pub moved_until: u8,
    pub kind: ActKind,
}

// A hasted sweep is the most routines that anyone has.
const _: () = assert!(2 * limits::LEVEL < Act::EXTRA && Act::EXTRA as usize + limits::CLAUSES <= u8::MAX as usize);
const _: () = assert!(2 * limits::CLAUSES < Act::NO_CLAUSE as usize);

impl Act {
    pub const NO_CLAUSE: u8 = u8::MAX;
    pub const EXTRA: u8 = 150;

    /// An act that no clause times, before it is given its moment.
    pub fn untimed(kind: ActKind, actor: Id, target: Id) -> Self {
        Self {
            actor,
            target,
            kind,
            moment: MomentId::default(),
            tick: Tick::NEVER,
            segment: Segment::NONE,
            clause: Self::NO_CLAUSE,
            routine: 1,
            pass: 1,
            part: 0,
            moved_until: 0,
        }
    }

    /// Stands for the present where nobody is acting.
    pub fn interval(tick: Tick) -> Self {
        Self { tick, ..Self::untimed(ActKind::Interval, 0, 0) }
    }

    /// Which of the actor's dice it uses.
    pub fn nth(self) -> u32 {
        u32::from(self.pass) | u32::from(self.part) << 8
    }
}

/// An action that runs into the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spill {
    pub key: TimingKey,
    pub act: Act,
}
