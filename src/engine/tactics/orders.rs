//! Declarations that take no weighing: what a figure is ordered to do, and all that one with only a weapon can.

use super::Player;
use super::estimates::Strength;
use crate::engine::questions::{dying, legal, protection, reach, spellwork};
use crate::engine::state::{Approach, Declaration, GivesWay, Intent, Plan, Reason, Status};
use crate::engine::tables::{Castable, FOOT, Id, MagicSet, REACH, TimingKey, Weapon, Wits};
use crate::scenario::{Action, Aim};

impl<'a> Player<'a> {
    pub(super) fn declaration(&self, intent: Intent, reason: Reason) -> Declaration {
        Declaration::new(intent, reason, self.ordered_aim())
    }

    /// For one who would declare the same in every later round.
    fn standing(&self, declaration: Declaration) -> Declaration {
        let orders_are_final = usize::from(self.view.state.round) >= self.orders().rounds().max(1);
        Declaration { stands: orders_are_final && self.troop.retreats_at.is_none(), ..declaration }
    }

    #[inline(always)]
    pub(super) fn without_thought(&self) -> Option<Declaration> {
        if let Some((intent, reason)) = legal::compelled(self.figure) {
            // A spell that runs on is still meant for the same foes.
            let aim = self.given_aim().unwrap_or(self.figure.conduct.aim);
            return Some(Declaration::new(intent, reason, if intent == Intent::GoOn { aim } else { Aim::Random }));
        }
        let (conduct, ordered) = (&self.figure.conduct, |intent| Some(self.declaration(intent, Reason::Ordered)));
        match self.action() {
            _ if self.must_retreat() => Some(self.declaration(Intent::Flee, Reason::Retreats)),
            Action::Parry => ordered(Intent::Parry).map(|own| self.standing(own)),
            Action::Flee if !conduct.was_run_down => ordered(Intent::Flee),
            Action::TurnUndead if self.is_listed() && !self.has_opened() => ordered(Intent::TurnUndead),
            Action::Parley if self.is_listed() || !conduct.has_parleyed => ordered(Intent::Parley),
            Action::Shoot if reach::can_shoot(self.view, self.id, |_| true) => ordered(Intent::Shoot),
            Action::Shoot if self.troop.melee.is_none() && self.has_a_bow_in_hand() => {
                Some(self.declaration(Intent::Shoot, Reason::OutOfBowshot))
            }
            Action::Shoot => Some(Declaration { stands: false, ..self.strike(Approach::Best, Reason::OutOfBowshot) }),
            Action::Strike => Some(self.strike(Approach::Best, Reason::Ordered)),
            Action::Close => Some(self.strike(Approach::Close, Reason::Ordered)),
            Action::Charge => Some(self.strike(Approach::Charge, Reason::Ordered)),
            Action::Wait if self.could_rouse() => Some(self.declaration(Intent::Rouse, Reason::NoFoeToStrike)),
            Action::Wait => Some(self.strike(Approach::Hold, Reason::Ordered)),
            Action::Set => Some(self.strike(Approach::Set, Reason::Ordered)),
            Action::Backstab if conduct.has_backstabbed => Some(self.strike(Approach::Close, Reason::Ordered)),
            Action::Backstab => Some(Declaration { stands: false, ..self.strike(Approach::Sneak, Reason::Ordered) }),
            _ if self.has_a_choice() => None,
            _ => Some(self.only_a_weapon()),
        }
    }

    /// One who has been run down turns to fight.
    #[inline(always)]
    pub(super) fn must_retreat(&self) -> bool {
        self.troop.retreats_at.is_some_and(|enough| {
            self.friends_lost() >= enough && !self.figure.conduct.was_run_down && self.troop.walk > 0
        })
    }

    pub(super) fn friends_lost(&self) -> u16 {
        let figures = &self.view.state.sides[self.figure.side].census.figures;
        [Status::Helpless, Status::Slain, Status::Gone].iter().map(|&own| figures[own as usize]).sum()
    }

    /// An order to use magic, turn or parley holds once, unless a list of actions repeats it.
    pub(super) fn is_listed(&self) -> bool {
        self.view.state.orders_round() <= self.orders().actions.len()
    }

    /// Whether it has carried out such an order in surprise, and round 1 is not over.
    pub(super) fn has_opened(&self) -> bool {
        self.figure.conduct.has_opened && self.view.state.orders_round() == 1
    }

    fn has_a_choice(&self) -> bool {
        let (troop, state) = (self.troop, self.view.state);
        troop.has_choices && (self.has_a_bow_in_hand() || self.has_any_magic() || self.can_turn())
            || state.sides[troop.side].plan != Plan::Melee
            || !state.helpless.is_empty() && self.could_rouse()
            || troop.minds_lives && dying::calls_from_the_melee(self.view, troop.side)
            || self.figure.this_round.gives_way == GivesWay::Anyway
            || troop.stays_back && self.figure.modifiers.unseen
            || (troop.stays_back || self.minds_its_wounds() || protection::is_unable_to_hurt(self.view, self.id))
                && !reach::is_beset(state, self.id)
    }

    pub(super) fn has_any_magic(&self) -> bool {
        (self.figure.magic.spent.bits().count_ones() as usize) < self.troop.magic.len()
            || spellwork::has_magic_left(self.view, self.id)
    }

    pub(super) fn can_turn(&self) -> bool {
        self.troop.turning_level.is_some() && !self.figure.magic.has_failed_to_turn
    }

    pub(super) fn could_rouse(&self) -> bool {
        self.troop.wits != Wits::Beast
            && legal::allows(self.view, self.id, Intent::Rouse)
            && !reach::has_a_place(self.view, self.id)
    }

    /// Once the sides have met, one who has nothing else goes for the nearest foe who has room.
    fn only_a_weapon(&self) -> Declaration {
        match &self.troop.melee {
            None => self.standing(self.declaration(Intent::Nothing, Reason::Unarmed)),
            Some(_) if protection::is_unable_to_hurt(self.view, self.id) => {
                self.declaration(Intent::Parry, Reason::CannotHurt)
            }
            Some(weapon) => {
                let declaration = self.strike(Approach::Best, Reason::WeaponInHand);
                Declaration { stands: declaration.stands && !weapon.may_be_useless, ..declaration }
            }
        }
    }

    pub(super) fn strike(&self, approach: Approach, reason: Reason) -> Declaration {
        let is_falling_back = legal::is_falling_back(self.figure);
        let (intent, reason) = match approach {
            Approach::Close if self.troop.melee.is_none() && !is_falling_back => {
                return self.declaration(Intent::MoveUp((REACH / FOOT) as u16), reason);
            }
            _ if self.troop.melee.is_none() => (Intent::Nothing, reason),
            Approach::Hold | Approach::Set => (Intent::Strike(approach), reason),
            _ if is_falling_back => (Intent::Strike(Approach::Hold), Reason::FallingBack),
            _ => (Intent::Strike(approach), reason),
        };
        self.standing(self.declaration(intent, reason))
    }

    /// The magic that is put to the test, or that opens its list and so is as good as ordered.
    pub(super) fn ordered_magic(&self) -> Option<(u8, Reason)> {
        let (magic, first) = (&self.troop.magic, self.policy.first_magic(self.figure.troop));
        let is_due = |&nth: &u8| !self.figure.magic.spent.contains(MagicSet::nth(nth.into())) && self.may_cast(nth);
        if let Some(nth) = first.filter(is_due) {
            return Some((nth, Reason::Ordered));
        }
        let listed = || magic.iter().zip(0..).filter(|(own, _)| !own.is_memorised);
        let opens = |&(own, nth): &(&Castable, u8)| {
            own.opens_its_list
                && is_due(&nth)
                && first.is_none_or(|first| magic[usize::from(first)].activity != own.activity)
        };
        let of_its_order = self.magic_action().and_then(|action| {
            let mut wanted = listed().filter(|&(own, nth)| action.works(own.item) && self.may_cast(nth));
            if self.is_listed() {
                wanted.next().map(|(_, nth)| (nth, Reason::Ordered))
            } else {
                wanted.find(opens).map(|(_, nth)| (nth, Reason::FirstOnItsList))
            }
        });
        of_its_order.or_else(|| listed().find(opens).map(|(_, nth)| (nth, Reason::FirstOnItsList)))
    }

    /// It may be thinking of the spell to follow one that is under way.
    pub(super) fn may_cast(&self, nth: u8) -> bool {
        legal::has_ready(self.view, self.id, nth)
            && reach::has_a_mark(self.view.state, self.id, &self.troop.magic[usize::from(nth)])
    }

    /// Its order, if that is to cast, use or drink.
    pub(super) fn magic_action(&self) -> Option<Action> {
        Some(self.action())
            .filter(|action| matches!(action, Action::Cast | Action::Use | Action::Drink) && !self.has_opened())
    }

    pub(super) fn strength(&self) -> &'a Strength {
        &self.policy.estimates.strengths(self.view.encounter)[usize::from(self.figure.troop)]
    }

    /// How one of its spells is timed.
    pub(super) fn key_of(&self, nth: u8) -> TimingKey {
        let castable = &self.troop.magic[usize::from(nth)];
        castable.key.with_time(castable.usual_time())
    }

    pub(super) fn shot_key(&self, bow: &Weapon) -> TimingKey {
        bow.key.with_routines(bow.routines.in_round(1, &self.figure.modifiers).max(1))
    }

    pub(super) fn gap_to(&self, other: Id) -> i32 {
        reach::gap(self.view.state, None, self.id, other)
    }
}
