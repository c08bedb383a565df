//! What a figure sets out to do in a round, and why.

use crate::engine::tables::Inches;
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
    /// Walks so many feet towards its own side's rear.
    BackOff(u16),
    TurnUndead,
    /// Wakes a sleeping friend.
    Rouse,
    /// Stops a fallen friend's bleeding.
    Bind,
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
    Concentrates,
    UnderWay,
    FirstOnItsList,
    NextOnItsList,
    ShouldDoMost,
    SpellOutOfRange,
    FriendOutOfReach,
    FriendsInTheWay,
    OutOfBowshot,
    OnlyAMissile,
    NoClearShot,
    WeaponInHand,
    StandsFast,
    Screens,
    Silenced,
    WalledOff,
    KeepsRank,
    StaysBack,
    IsNeeded,
    TooHurt,
    WaitsForFriends,
    Retreats,
    FightIsLost,
    IsFaster,
    FallingBack,
    CannotHurt,
    DrawsBlows,
    NoFoeToStrike,
    FriendIsDying,
    Unarmed,
}

/// Why something that might have done more is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Spoiled,
    /// The foes would be in melee first.
    TooLate,
    OutOfRange,
    /// Those with no room to fight would wake the sleepers.
    Woken,
    /// There is more to come, and arms alone should win this fight.
    Spared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub intent: Intent,
    pub reason: Reason,
    pub aim: Aim,
    /// It would declare the same in every later round, whatever anyone else did, until its own conditions
    /// or morale changed. So it can wait behind its friends unasked.
    pub stands: bool,
    /// It walks no more than so many inches a segment, and charges in proportion.
    pub pace: Inches,
    /// The percent chance that its magic is reckoned to have of going off.
    pub chance: u8,
    pub runner_up: Option<(Intent, Option<Doubt>)>,
}

impl Declaration {
    pub fn new(intent: Intent, reason: Reason, aim: Aim) -> Self {
        Self { intent, reason, aim, stands: false, pace: Inches::MAX, chance: 100, runner_up: None }
    }
}

/// What a whole side agrees on as a round begins. It bears only on those who have no orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plan {
    /// The sides have met, and each goes where it is wanted.
    #[default]
    Melee,
    Stand,
    /// Its casters stand, and its fighters walk out in front of them.
    Screen,
    Close,
    Charge,
}
