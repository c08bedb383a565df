//! What a figure declares: what it is ordered to, or else the first of its means that would tell.

use super::Player;
use super::spells::Choice;
use crate::engine::questions::{legal, protection, reach, targets, undead};
use crate::engine::state::{Approach, Declaration, Intent, Plan, Reason, Tick};
use crate::engine::tables::{FOOT, Id, Inches, REACH};
use crate::scenario::{Action, Aim, Item};
use crate::tables::Turning;

/// A cleric who needs no more than this on a d20, a chance in four, tries to turn undead unasked.
const FAIR_CHANCE: i32 = 16;

/// A declaration, before the orders say at whom.
#[derive(Clone, Copy)]
struct Pick {
    intent: Intent,
    reason: Reason,
    stands: bool,
}

impl Pick {
    fn new(intent: Intent, reason: Reason) -> Self {
        Self { intent, reason, stands: false }
    }

    fn standing(self, stands: bool) -> Self {
        Self { stands, ..self }
    }
}

impl Player<'_> {
    #[inline(always)]
    pub(super) fn declare(&self) -> Declaration {
        let Pick { intent, reason, stands } = match legal::compelled(self.figure) {
            Some((intent, reason)) => Pick::new(intent, reason),
            None => self.follow_orders(),
        };
        let orders_are_final = usize::from(self.view.state.round) >= self.orders().rounds().max(1);
        Declaration { intent, reason, aim: self.aim(), stands: stands && orders_are_final }
    }

    fn follow_orders(&self) -> Pick {
        let (orders, round, conduct) = (self.orders(), self.view.state.orders_round(), &self.figure.conduct);
        let ordered = |intent| Pick::new(intent, Reason::Ordered);
        let strike = |approach| self.strike(Some(approach), Reason::Ordered);
        // An order to use magic, turn or parley holds once, unless a list of actions repeats it.
        let is_listed = round <= orders.actions.len();
        let is_done = conduct.has_opened && round == 1;
        match orders.action(round) {
            Action::Parry => ordered(Intent::Parry).standing(true),
            Action::Flee if !conduct.was_run_down => ordered(Intent::Flee),
            Action::Auto | Action::Wait
                if legal::allows(self.view, self.id, Intent::Rouse) && !reach::is_beset(self.view.state, self.id) =>
            {
                Pick::new(Intent::Rouse, Reason::NoFoeToStrike)
            }
            Action::TurnUndead if is_listed && !is_done => ordered(Intent::TurnUndead),
            Action::Parley if is_listed || !conduct.has_parleyed => ordered(Intent::Parley),
            Action::Shoot if self.can_shoot(|_| true) => ordered(Intent::Shoot),
            Action::Shoot => self.strike(None, Reason::OutOfBowshot).standing(false),
            Action::Strike => strike(Approach::Best),
            Action::Close => strike(Approach::Close),
            Action::Charge => strike(Approach::Charge),
            Action::Wait => strike(Approach::Hold),
            Action::Set => strike(Approach::Set),
            Action::Backstab if conduct.has_backstabbed => strike(Approach::Close),
            Action::Backstab => strike(Approach::Sneak).standing(false),
            _ if self.troop.magic.is_empty() && self.troop.turning_level.is_none() => self.shoot_or_strike(),
            action @ (Action::Cast | Action::Use | Action::Drink) if !is_done => self.use_magic(action, is_listed),
            Action::Auto
            | Action::Cast
            | Action::Use
            | Action::Drink
            | Action::TurnUndead
            | Action::Parley
            | Action::Flee => self.use_magic(Action::Auto, false),
        }
    }

    /// Turning, at a fair chance; magic while any would tell; else missiles; else melee.
    fn use_magic(&self, first: Action, is_ordered: bool) -> Pick {
        let within = |short_by: Inches| reach::gap(self.view.state, None, self.id, self.nearest_foe()) - short_by;
        let meanwhile = |why| match self.shoot_or_strike() {
            Pick { reason: Reason::WeaponInHand | Reason::StaysBack | Reason::Unarmed, intent, .. } => {
                Pick::new(intent, why)
            }
            pick => pick.standing(false),
        };
        let fair_chance = |(_, turning): (_, Option<Turning>)| turning.is_some_and(|own| own.needed <= FAIR_CHANCE);
        match self.choose_magic(first, is_ordered) {
            Choice::Cast(magic, reason @ (Reason::Ordered | Reason::FirstOnItsList)) => {
                Pick::new(Intent::Cast(magic), reason)
            }
            _ if undead::next_try(self.view, self.id, None).is_some_and(fair_chance) => {
                Pick::new(Intent::TurnUndead, Reason::FairChance)
            }
            Choice::Cast(magic, _) if self.troop.magic[usize::from(magic)].item == Item::Breath => {
                Pick::new(Intent::Cast(magic), Reason::WouldCatchAFoe)
            }
            Choice::Cast(magic, reason) => Pick::new(Intent::Cast(magic), reason),
            Choice::OutOfRange(by) => self
                .get_in_range(within(by), Reason::SpellOutOfRange)
                .unwrap_or_else(|| meanwhile(Reason::SpellOutOfRange)),
            // One who goes to fight will come to the friend's side anyway.
            Choice::FriendOutOfReach(by) => match meanwhile(Reason::FriendOutOfReach) {
                fights @ Pick { intent: Intent::Strike(Approach::Best), .. } => fights,
                other => self.get_in_range(within(by), Reason::FriendOutOfReach).unwrap_or(other),
            },
            Choice::NoneWouldTell => meanwhile(Reason::NoSpellWouldTell),
            Choice::NoneLeft => self.shoot_or_strike(),
        }
    }

    /// It waits for foes who are coming, and otherwise walks until the nearest is `within` so far.
    fn get_in_range(&self, within: Inches, reason: Reason) -> Option<Pick> {
        let state = self.view.state;
        let is_coming = |&foe: &Id| {
            let (own, orders) = (self.view.troop(foe), self.policy.orders(state[foe].troop));
            let may_advance =
                !matches!(orders.action(state.orders_round()), Action::Wait | Action::Set | Action::Parry);
            let only_strikes = own.melee.is_some() && own.missile.is_none() && own.magic.is_empty() && !own.stays_back;
            may_advance && only_strikes && own.walk > 0 && state[foe].vitals.stops_at == Tick::NEVER
        };
        if reach::are_apart(state, self.id) && state.foes(self.id).iter().any(is_coming) {
            return Some(self.strike(Some(Approach::Hold), reason).standing(false));
        }
        let walk = Intent::MoveUp((within / FOOT).min(u16::MAX.into()) as u16);
        (within > REACH && legal::allows(self.view, self.id, walk)).then(|| Pick::new(walk, reason))
    }

    fn can_shoot(&self, test: impl Fn(Id) -> bool) -> bool {
        reach::can_shoot(self.view, self.id, test)
    }

    fn shoot_or_strike(&self) -> Pick {
        let Self { view, id, figure, troop, .. } = *self;
        let shoot = |reason| Pick::new(Intent::Shoot, reason);
        let Some(missile) =
            troop.missile.as_ref().filter(|_| !figure.conduct.drew_weapon && legal::shots_left(view, id) > 0)
        else {
            return self.strike(None, Reason::WeaponInHand);
        };
        if troop.melee.is_none() {
            return shoot(Reason::OnlyAMissile).standing(troop.ammunition.is_none());
        }
        if troop.needs_room_to_shoot && reach::is_beset(view.state, id) {
            return self.strike(None, Reason::TooCloseToThrow).standing(false);
        }
        let can_hurt = |foe| protection::can_hurt(view, missile, foe);
        let reason = if self.can_shoot(|foe| !targets::is_among_friends(&view.state[foe], Some(id)) && can_hurt(foe)) {
            return shoot(Reason::ClearShot);
        } else if let Aim::Named(named) = self.aim()
            && self.can_shoot(|foe| view.state[foe].troop == named)
        {
            return shoot(Reason::Ordered);
        } else if !self.can_shoot(|_| true) {
            let waits = self.get_in_range(troop.ranges[2], Reason::OutOfBowshot);
            if let Some(pick) = waits.filter(|_| reach::are_apart(view.state, id)) {
                return pick;
            }
            Reason::OutOfBowshot
        } else if !self.can_shoot(can_hurt) {
            Reason::CannotHurt
        } else if troop.friendly_fire {
            return shoot(Reason::HeedlessOfFriends);
        } else {
            Reason::NoClearShot
        };
        self.strike(None, reason).standing(false)
    }

    /// Melee, in the way that is ordered or else as suits the figure.
    fn strike(&self, ordered: Option<Approach>, reason: Reason) -> Pick {
        let (troop, is_falling_back) = (self.troop, legal::is_falling_back(self.figure));
        let Some(weapon) = &troop.melee else {
            let closes = ordered == Some(Approach::Close) && !is_falling_back;
            return match reason {
                _ if closes => Pick::new(Intent::MoveUp((REACH / FOOT) as u16), reason),
                Reason::OutOfBowshot if legal::shots_left(self.view, self.id) > 0 => Pick::new(Intent::Shoot, reason),
                Reason::WeaponInHand => Pick::new(Intent::Nothing, Reason::Unarmed).standing(true),
                _ => Pick::new(Intent::Nothing, reason).standing(true),
            };
        };
        let plan = self.view.state.sides[troop.side].plan;
        let (approach, reason) = match ordered {
            Some(approach @ (Approach::Hold | Approach::Set)) => (approach, reason),
            _ if is_falling_back => (Approach::Hold, Reason::FallingBack),
            Some(approach) => (approach, reason),
            None if weapon.may_be_useless && protection::is_unable_to_hurt(self.view, self.id) => {
                return Pick::new(Intent::Parry, Reason::CannotHurt);
            }
            None if plan == Plan::KeepClear && !troop.stays_back => (Approach::Hold, Reason::KeepsClear),
            None if plan == Plan::AllForward && troop.stays_back => (Approach::Best, Reason::NobodyElseWill),
            None if troop.stays_back => {
                (Approach::Hold, if reason == Reason::WeaponInHand { Reason::StaysBack } else { reason })
            }
            None => (Approach::Best, reason),
        };
        Pick::new(Intent::Strike(approach), reason).standing(ordered.is_some() || !weapon.may_be_useless)
    }
}
