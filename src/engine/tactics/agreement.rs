//! What a side may agree on before a fight, in place of what weighing would choose.

use super::appraisal::Appraisal;
use super::choice::Thinker;
use super::{FirstDeclaration, Player, Policy};
use crate::engine::questions::View;
use crate::engine::state::Plan;
use crate::engine::tables::{Encounter, Id, MagicSet, Wits};
use crate::scenario::{Action, Item};

/// One thing that a troop may agree to. Magic is known by its place in the troop's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undertaking {
    /// Its side's plan, until the sides meet.
    Follows(Plan),
    /// What it does with its arms in round 1.
    Opens(Action),
    /// The magic that it uses first, if that would still tell when the time comes.
    Casts(u8),
    /// The troop at which it aims its magic.
    Marks(u16),
    /// Magic that it leaves unused.
    Keeps(u8),
}

/// All that one troop has agreed to.
#[derive(Clone, Copy, Default)]
pub struct Agreed {
    /// Its order for round 1 is its own choice.
    pub opens: bool,
    pub casts: Option<u8>,
    pub mark: Option<u16>,
    pub keeps: MagicSet,
}

impl Policy {
    pub fn undertake(&mut self, encounter: &Encounter, troop: usize, undertaking: Undertaking) {
        match undertaking {
            Undertaking::Follows(plan) => self.agreed_plans[encounter.troops[troop].side] = Some(plan),
            Undertaking::Opens(action) => {
                *self = self.opening_with(troop, FirstDeclaration { action, magic: None });
                self.agreed[troop].opens = true;
            }
            Undertaking::Casts(nth) => self.agreed[troop].casts = Some(nth),
            Undertaking::Marks(foe) => self.agreed[troop].mark = Some(foe),
            Undertaking::Keeps(nth) => {
                self.agreed[troop].keeps |= encounter.troops[troop].magic[usize::from(nth)].copies;
            }
        }
    }

    /// Whether a figure has the wits to make plans, and no order stands in the way.
    pub fn is_its_own_master(&self, view: View, id: Id) -> bool {
        let player = Player::new(view, self, id);
        player.troop.wits == Wits::Sharp
            && player.orders().actions.iter().all(|&action| action == Action::Auto)
            && player.troop.magic.iter().all(|own| own.is_memorised || own.item != Item::Spell)
            && player.ordered_magic().is_none()
    }

    /// Whether some magic could do any good, if it were begun now.
    pub fn would_tell(&self, view: View, appraisal: &mut Appraisal, id: Id, nth: u8) -> bool {
        appraisal.update(view, self);
        Thinker { player: Player::new(view, self, id), appraisal }.would_tell(nth)
    }
}

impl Player<'_> {
    pub(super) fn agreed(&self) -> &Agreed {
        &self.policy.agreed[usize::from(self.figure.troop)]
    }

    pub(super) fn agreed_magic(&self) -> Option<u8> {
        self.agreed().casts.filter(|&nth| self.view.state.round <= 1 && self.may_cast(nth))
    }

    /// Whether it has not agreed to leave some magic unused.
    pub(super) fn would_use(&self, nth: u8) -> bool {
        !self.agreed().keeps.contains(MagicSet::nth(nth.into()))
    }
}
