//! What a figure sets out to do in a round, and why.

use crate::scenario::Aim;

/// How a striker deals with a foe who is out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// Charges if it may and would arrive this round, and otherwise closes.
    Best,
    Charge,
    Close,
    Sneak,
    Hold,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Nothing,
    /// Goes on with what it began in an earlier round.
    GoOn,
    Strike(Approach),
    Shoot,
    /// By its place in the figure's list of magic.
    Cast(u8),
    /// Walks until the nearest foe is so many feet off.
    MoveUp(u16),
    TurnUndead,
    /// Wakes a sleeping friend.
    Rouse,
    Parry,
    Flee,
    Parley,
}

/// Why a figure declares as it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Ordered,
    Surprised,
    Unable,
    HoldsOn,
    UnderWay,
    FirstOnItsList,
    NextOnItsList,
    ShouldDoMost,
    FairChance,
    WouldCatchAFoe,
    SpellOutOfRange,
    NoSpellWouldTell,
    ClearShot,
    OnlyAMissile,
    HeedlessOfFriends,
    NoClearShot,
    OutOfBowshot,
    TooCloseToThrow,
    WeaponInHand,
    StaysBack,
    NobodyElseWill,
    KeepsClear,
    FriendOutOfReach,
    FallingBack,
    CannotHurt,
    NoFoeToStrike,
    Unarmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub intent: Intent,
    pub reason: Reason,
    pub aim: Aim,
    /// It would declare the same in every later round, whatever anyone else did, until its own conditions
    /// or morale changed. So it can wait behind its friends unasked.
    pub stands: bool,
}

/// What a whole side agrees on as a round begins. It bears only on those who have no orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plan {
    #[default]
    Usual,
    /// A friend is casting a burst, which would go wide if anyone ran in.
    KeepClear,
    /// No foe will come and no friend will go, so those who would stay back must fight.
    AllForward,
}
