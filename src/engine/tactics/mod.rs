//! Which of the legal declarations to make. Tactics read the fight, and never change it or roll a die.
//!
//! An order is carried out, wise or not. Where nothing is ordered, each thing that a figure could do is weighed by
//! what it should do to the balance of the fight, and the weightiest is declared.
//!
//! Read `appraisal` first, for what the balance is; then `side`, `choice`, `arms` and `magic`.

mod appraisal;
mod arms;
mod choice;
mod conference;
mod estimates;
mod forecast;
mod magic;
mod orders;
mod side;
mod squads;
mod tending;
mod thrift;

pub use appraisal::Appraisal;
pub use tending::Cure;

use std::sync::Arc;

use crate::engine::questions::{View, legal, protection};
use crate::engine::state::{Declaration, Figure};
use crate::engine::tables::{Encounter, Id, Troop};
use crate::scenario::{Action, Aim, Orders, Rest};
use estimates::Estimates;

/// How everyone in an encounter chooses: by its orders, and otherwise by default play.
#[derive(Clone)]
pub struct Policy {
    /// By troop.
    orders: Vec<Orders>,
    /// The rest that the first side will have before its next fight, if there is one.
    pub next_rest: Option<Rest>,
    estimates: Arc<Estimates>,
}

impl Policy {
    /// With the scenario's own orders.
    pub fn new(encounter: &Encounter) -> Self {
        Self {
            orders: encounter.scenario.everyone().map(|one| one.orders.clone()).collect(),
            next_rest: None,
            estimates: Arc::new(Estimates::new(encounter)),
        }
    }

    /// The same, with other orders for one troop.
    pub fn ordering(mut self, troop: usize, orders: Orders) -> Self {
        self.orders[troop] = orders;
        self
    }

    pub fn orders(&self, troop: u16) -> &Orders {
        &self.orders[usize::from(troop)]
    }

    /// The magic that a troop is to use before any other, whatever the order of its list.
    pub fn first_magic(&self, troop: u16) -> Option<u8> {
        self.orders(troop).opens_with
    }

    /// The last round for which anyone has orders of its own.
    pub fn last_ordered_round(&self) -> usize {
        self.orders.iter().map(Orders::rounds).max().unwrap_or(0)
    }

    /// The `appraisal` is brought up to date if it is wanted, and told of the choice, so that friends do not make the same.
    #[inline(always)]
    pub fn declare(&self, view: View, appraisal: &mut Appraisal, id: Id) -> Declaration {
        let declaration = self.declare_at_once(view, id).unwrap_or_else(|| self.think(view, appraisal, id));
        debug_assert!(legal::allows(view, id, declaration.intent), "{declaration:?} is not legal");
        declaration
    }

    /// What a figure declares, if it has nothing to weigh.
    #[inline(always)]
    pub fn declare_at_once(&self, view: View, id: Id) -> Option<Declaration> {
        Player::new(view, self, id).without_thought()
    }

    /// Whether a figure may shoot, and so waits to see who is in melee before it declares at all.
    pub fn may_shoot(&self, view: View, id: Id) -> bool {
        let player = Player::new(view, self, id);
        player.troop.missile.is_some()
            && !player.must_retreat()
            && legal::compelled(player.figure).is_none()
            && match player.action() {
                Action::Shoot => true,
                Action::Auto | Action::Cast | Action::Use | Action::Drink | Action::TurnUndead | Action::Parley => {
                    player.has_a_bow_in_hand()
                }
                _ => false,
            }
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

    fn action(&self) -> Action {
        self.orders().action(self.view.state.orders_round())
    }

    fn given_aim(&self) -> Option<Aim> {
        self.orders().given_aim(self.view.state.orders_round())
    }

    fn ordered_aim(&self) -> Aim {
        self.given_aim().unwrap_or(Aim::Random)
    }

    fn foes(&self) -> &'a [Id] {
        self.view.state.foes(self.id)
    }

    /// One who has drawn a weapon goes back to its bow only if the weapon is of no use.
    fn has_a_bow_in_hand(&self) -> bool {
        legal::shots_left(self.view, self.id) > 0
            && (!self.figure.conduct.drew_weapon || protection::is_unable_to_hurt(self.view, self.id))
    }
}
