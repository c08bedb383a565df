//! Which of the legal declarations to make. Tactics read the fight, and never change it or roll a die.
//!
//! An order is carried out, wise or not. Where nothing is ordered, a figure does what an ordinary
//! player would.

mod play;
mod prospect;
mod side;
mod spells;

use std::sync::OnceLock;

use crate::engine::questions::{View, legal, reach};
use crate::engine::state::{Declaration, Figure};
use crate::engine::tables::{Encounter, Id, Troop};
use crate::scenario::{Action, Aim, Orders};
use prospect::Prospects;

/// How everyone in an encounter chooses: by its orders, and otherwise by default play.
#[derive(Clone)]
pub struct Policy {
    /// By troop.
    orders: Vec<Orders>,
    first_magic: Vec<Option<u8>>,
    /// By effect, filled in when first wanted.
    prospects: Vec<OnceLock<Prospects>>,
}

/// A first declaration that is put to the test.
#[derive(Clone, Copy)]
pub struct Opening {
    pub action: Action,
    /// By its place in the troop's list.
    pub magic: Option<u8>,
}

impl Policy {
    /// With the scenario's own orders.
    pub fn new(encounter: &Encounter) -> Self {
        Self {
            orders: encounter.scenario.combatants.iter().map(|one| one.orders.clone()).collect(),
            first_magic: vec![None; encounter.troops.len()],
            prospects: vec![OnceLock::new(); encounter.effects.len()],
        }
    }

    /// The same, but for one troop's first declaration. Later rounds go as they would have.
    pub fn opening_with(&self, troop: usize, Opening { action, magic }: Opening) -> Self {
        let mut policy = self.clone();
        let later = match self.orders[troop].actions[..] {
            // These orders are for one round only.
            [] | [Action::Cast | Action::Use | Action::Drink | Action::TurnUndead | Action::Parley] => &[Action::Auto],
            [_] => &self.orders[troop].actions[..],
            [_, ref later @ ..] => later,
        };
        policy.orders[troop].actions = [&[action], later].concat();
        policy.first_magic[troop] = magic;
        policy
    }

    pub fn orders(&self, troop: u16) -> &Orders {
        &self.orders[usize::from(troop)]
    }

    /// The magic that a troop is to use before any other, whatever the order of its list.
    pub fn first_magic(&self, troop: u16) -> Option<u8> {
        self.first_magic[usize::from(troop)]
    }

    /// The last round for which anyone has orders of its own.
    pub fn last_ordered_round(&self) -> usize {
        self.orders.iter().map(Orders::rounds).max().unwrap_or(0)
    }

    #[inline(always)]
    pub fn declare(&self, view: View, id: Id) -> Declaration {
        let declaration = Player::new(view, self, id).declare();
        debug_assert!(legal::allows(view, id, declaration.intent), "{declaration:?} is not legal");
        declaration
    }

    /// Whether a figure will shoot if it can, and so waits to see who is in melee before it declares at all.
    pub fn only_thinks_of_shooting(&self, view: View, id: Id) -> bool {
        let Player { figure, troop, .. } = Player::new(view, self, id);
        troop.missile.is_some()
            && !figure.conduct.drew_weapon
            && troop.magic.is_empty()
            && troop.turning_level.is_none()
            && self.orders(figure.troop).action(view.state.orders_round()) == Action::Auto
            && legal::compelled(figure).is_none()
    }

    /// The spell to begin once the one under way is done.
    pub fn second_spell(&self, view: View, id: Id, under_way: u8) -> Option<u8> {
        Player::new(view, self, id).second_spell(under_way)
    }
}

/// One figure, making up its mind.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    view: View<'a>,
    policy: &'a Policy,
    id: Id,
    figure: &'a Figure,
    troop: &'a Troop,
}

impl<'a> Player<'a> {
    fn new(view: View<'a>, policy: &'a Policy, id: Id) -> Self {
        let figure = &view.state[id];
        Self { view, policy, id, figure, troop: &view.encounter.troops[usize::from(figure.troop)] }
    }

    fn orders(&self) -> &'a Orders {
        self.policy.orders(self.figure.troop)
    }

    fn aim(&self) -> Aim {
        self.orders().aim(self.view.state.orders_round())
    }

    /// Itself, if it has no foe left.
    fn nearest_foe(&self) -> Id {
        reach::nearest_foe(self.view.state, self.id).unwrap_or(self.id)
    }
}
