//! Tactics: what each figure sets out to do. They read the fight, and never change it or roll a die.
//!
//! An order is carried out, wise or not. Where nothing is ordered, a figure does what an ordinary
//! player would.

mod side;
mod spells;

pub use side::{Plan, plan};
pub use spells::{Prospect, prospects, second_spell};

use super::View;
use super::compile::Weapon;
use super::rules::{damage, missiles, turning};
use super::state::{FOOT, Id, Inches, REACH};
use super::timing::Tick;
use crate::scenario::{Action, Aim, Grip, Item};
use crate::tables::Turning;
use spells::Choice;

/// A cleric who needs no more than this on a d20, a chance in four, tries to turn undead unasked.
const FAIR_CHANCE: i32 = 16;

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
    Turn,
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
    Unarmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration<A = Aim> {
    pub intent: Intent,
    pub reason: Reason,
    pub aim: A,
    /// It would declare the same in every later round, whatever anyone else did, so it need not be
    /// asked again until its own conditions or morale change.
    pub stands: bool,
}

/// What a figure will do, before its orders say at whom. It is small enough to be passed in a register.
type Unaimed = Declaration<()>;

impl Unaimed {
    fn new(intent: Intent, reason: Reason) -> Self {
        Self { intent, reason, aim: (), stands: false }
    }

    fn standing(self, stands: bool) -> Self {
        Self { stands, ..self }
    }
}

#[inline]
pub(super) fn declare(view: View, id: Id) -> Declaration {
    let (orders, round) = (&view.troop(id).orders, view.orders_round());
    let Declaration { intent, reason, stands, aim: () } = choose(view, id);
    let orders_are_final = view.state.round > 0 && round >= orders.rounds();
    Declaration { intent, reason, aim: orders.aim(round), stands: stands && orders_are_final }
}

/// An archer declares last, when it can see who is in melee.
#[inline]
pub(super) fn looks_before_declaring(view: View, id: Id) -> bool {
    view.troop(id).missile.is_some() && !view.state[id].conduct.drew_weapon
}

fn choose(view: View, id: Id) -> Unaimed {
    let (figure, orders, round) = (&view.state[id], &view.troop(id).orders, view.orders_round());
    let ordered = |intent| Declaration::new(intent, Reason::Ordered);
    if figure.turn.dazed {
        return Declaration::new(Intent::Nothing, Reason::Surprised);
    }
    if figure.vitals.stops_at != Tick::NEVER {
        return Declaration::new(Intent::Nothing, Reason::Unable);
    }
    if figure.conduct.grip == Grip::Alone {
        return Declaration::new(Intent::Nothing, Reason::HoldsOn);
    }
    if figure.conduct.spilled || figure.magic.casting.is_some() {
        return Declaration::new(Intent::GoOn, Reason::UnderWay);
    }
    // An order to turn or parley holds once, unless a list of actions repeats it.
    let is_listed = round <= orders.actions.len();
    match orders.action(round) {
        Action::Parry => ordered(Intent::Parry).standing(true),
        Action::Flee => ordered(Intent::Flee),
        Action::TurnUndead if is_listed => ordered(Intent::Turn),
        Action::Parley if is_listed || !figure.conduct.has_parleyed => ordered(Intent::Parley),
        Action::Shoot if can_shoot(view, id, |_| true) => ordered(Intent::Shoot),
        Action::Shoot => strike(view, id, None, Reason::OutOfBowshot).standing(false),
        Action::Strike => strike(view, id, Some(Approach::Best), Reason::Ordered),
        Action::Close => strike(view, id, Some(Approach::Close), Reason::Ordered),
        Action::Charge => strike(view, id, Some(Approach::Charge), Reason::Ordered),
        Action::Wait => strike(view, id, Some(Approach::Hold), Reason::Ordered),
        Action::Set => strike(view, id, Some(Approach::Set), Reason::Ordered),
        Action::Backstab if figure.conduct.has_backstabbed => strike(view, id, Some(Approach::Close), Reason::Ordered),
        Action::Backstab => strike(view, id, Some(Approach::Sneak), Reason::Ordered).standing(false),
        action @ (Action::Cast | Action::Use | Action::Drink) => unordered(view, id, action, is_listed),
        Action::Auto | Action::TurnUndead | Action::Parley => unordered(view, id, Action::Auto, false),
    }
}

/// Turning, at a fair chance; magic while any would tell; else missiles; else melee.
fn unordered(view: View, id: Id, first: Action, is_ordered: bool) -> Unaimed {
    if view.troop(id).magic.is_empty() && view.troop(id).turning_level.is_none() {
        return shoot_or_strike(view, id);
    }
    let within = |short_by: Inches| view.state.gap(id, nearest_foe(view, id)) - short_by;
    let meanwhile = |why| match shoot_or_strike(view, id) {
        Declaration { reason: Reason::WeaponInHand | Reason::StaysBack | Reason::Unarmed, intent, .. } => {
            Declaration::new(intent, why)
        }
        declaration => declaration.standing(false),
    };
    let fair_chance = |(_, turning): (_, Option<Turning>)| turning.is_some_and(|own| own.needed <= FAIR_CHANCE);
    match spells::choose(view, id, first, is_ordered) {
        Choice::Cast(magic, reason @ (Reason::Ordered | Reason::FirstOnItsList)) => {
            Declaration::new(Intent::Cast(magic), reason)
        }
        _ if turning::prospect(view, id).is_some_and(fair_chance) => Declaration::new(Intent::Turn, Reason::FairChance),
        Choice::Cast(magic, _) if view.troop(id).magic[usize::from(magic)].item == Item::Breath => {
            Declaration::new(Intent::Cast(magic), Reason::WouldCatchAFoe)
        }
        Choice::Cast(magic, reason) => Declaration::new(Intent::Cast(magic), reason),
        Choice::OutOfRange(by) => get_in_range(view, id, within(by), Reason::SpellOutOfRange)
            .unwrap_or_else(|| meanwhile(Reason::SpellOutOfRange)),
        // One who goes to fight will come to the friend's side anyway.
        Choice::FriendOutOfReach(by) => match meanwhile(Reason::FriendOutOfReach) {
            fights @ Declaration { intent: Intent::Strike(Approach::Best), .. } => fights,
            other => get_in_range(view, id, within(by), Reason::FriendOutOfReach).unwrap_or(other),
        },
        Choice::NoneWouldTell => meanwhile(Reason::NoSpellWouldTell),
        Choice::NoneLeft => shoot_or_strike(view, id),
    }
}

/// Itself, if it has no foe left.
fn nearest_foe(view: View, id: Id) -> Id {
    view.state.nearest_foe(id).unwrap_or(id)
}

/// Whether the two sides have yet to meet.
fn are_apart(view: View, id: Id) -> bool {
    let (state, nearest) = (view.state, nearest_foe(view, id));
    state.lines[state[id].side].iter().all(|&friend| state.gap(friend, nearest) > REACH)
}

/// It waits for foes who are coming, and otherwise walks until the nearest is `within` so far.
fn get_in_range(view: View, id: Id, within: Inches, reason: Reason) -> Option<Unaimed> {
    let state = view.state;
    let is_coming = |&foe: &Id| {
        let own = view.troop(foe);
        let may_advance = !matches!(own.orders.action(view.orders_round()), Action::Wait | Action::Set | Action::Parry);
        let only_strikes = own.melee.is_some() && own.missile.is_none() && own.magic.is_empty() && !own.stays_back;
        may_advance && only_strikes && own.walk > 0 && state[foe].vitals.stops_at == Tick::NEVER
    };
    if are_apart(view, id) && state.lines[state[id].side.other()].iter().any(is_coming) {
        return Some(strike(view, id, Some(Approach::Hold), reason).standing(false));
    }
    let feet = (within / FOOT).min(u16::MAX.into()) as u16;
    (within > REACH && !is_falling_back(view, id)).then(|| Declaration::new(Intent::MoveUp(feet), reason))
}

fn shoot_or_strike(view: View, id: Id) -> Unaimed {
    let (figure, troop) = (&view.state[id], view.troop(id));
    let shoot = |reason| Declaration::new(Intent::Shoot, reason);
    let Some(missile) = troop.missile.as_ref().filter(|_| !figure.conduct.drew_weapon) else {
        return strike(view, id, None, Reason::WeaponInHand);
    };
    if troop.needs_room_to_shoot && troop.melee.is_some() && view.state.gap(id, nearest_foe(view, id)) <= REACH {
        return strike(view, id, None, Reason::TooCloseToThrow).standing(false);
    }
    let can_hurt = |foe| damage::can_hurt(view, missile, foe);
    if troop.melee.is_none() {
        return shoot(Reason::OnlyAMissile).standing(true);
    }
    let named = view.aim(id);
    let is_named = |foe: Id| named == Aim::Named(view.state[foe].troop);
    let reason = if can_shoot(view, id, |foe| can_hurt(foe) && !missiles::is_among_friends(&view.state[foe], id)) {
        return shoot(Reason::ClearShot);
    } else if can_shoot(view, id, is_named) {
        return shoot(Reason::Ordered);
    } else if !can_shoot(view, id, |_| true) {
        let waits = get_in_range(view, id, troop.ranges[2], Reason::OutOfBowshot).filter(|_| are_apart(view, id));
        if let Some(declaration) = waits {
            return declaration;
        }
        Reason::OutOfBowshot
    } else if !can_shoot(view, id, can_hurt) {
        Reason::CannotHurt
    } else if troop.friendly_fire {
        return shoot(Reason::HeedlessOfFriends);
    } else {
        Reason::NoClearShot
    };
    strike(view, id, None, reason).standing(false)
}

/// Whether any foe within long range passes a test.
fn can_shoot(view: View, id: Id, test: impl Fn(Id) -> bool) -> bool {
    let (state, range) = (view.state, view.troop(id).ranges[2]);
    state.lines[state[id].side.other()].iter().any(|&foe| state.gap(id, foe) <= range && test(foe))
}

fn is_falling_back(view: View, id: Id) -> bool {
    view.state[id].morale.worst.is_some_and(|result| !result.holds())
}

/// Melee, in the way that is ordered or else as suits the figure.
fn strike(view: View, id: Id, ordered: Option<Approach>, reason: Reason) -> Unaimed {
    let troop = view.troop(id);
    let Some(weapon) = &troop.melee else {
        let closes = ordered == Some(Approach::Close) && !is_falling_back(view, id);
        return match reason {
            _ if closes => Declaration::new(Intent::MoveUp((REACH / FOOT) as u16), reason),
            Reason::OutOfBowshot => Declaration::new(Intent::Shoot, reason),
            Reason::WeaponInHand => Declaration::new(Intent::Nothing, Reason::Unarmed).standing(true),
            _ => Declaration::new(Intent::Nothing, reason).standing(true),
        };
    };
    let plan = view.state.sides[view.state[id].side].plan;
    let (approach, reason) = match ordered {
        Some(approach @ (Approach::Hold | Approach::Set)) => (approach, reason),
        _ if is_falling_back(view, id) => (Approach::Hold, Reason::FallingBack),
        Some(approach) => (approach, reason),
        None if is_useless(view, id, weapon) => return Declaration::new(Intent::Parry, Reason::CannotHurt),
        None if plan == Plan::KeepClear && !troop.stays_back => (Approach::Hold, Reason::KeepsClear),
        None if plan == Plan::AllForward && troop.stays_back => (Approach::Best, Reason::NobodyElseWill),
        None if troop.stays_back => {
            (Approach::Hold, if reason == Reason::WeaponInHand { Reason::StaysBack } else { reason })
        }
        None => (Approach::Best, reason),
    };
    Declaration::new(Intent::Strike(approach), reason).standing(ordered.is_some() || !weapon.may_be_useless)
}

pub(super) fn is_useless(view: View, id: Id, weapon: &Weapon) -> bool {
    let foes = &view.state.lines[view.state[id].side.other()];
    weapon.may_be_useless && !foes.iter().any(|&foe| damage::can_hurt(view, weapon, foe))
}
