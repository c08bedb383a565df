//! Noticing a fight that can never end, so that it need not be played to the limit.

use super::account::say;
use super::state::{Figure, Id, Inches, REACH};
use super::troop::{Arm, Strike};
use super::{Fight, Observer};
use crate::dice::Dice;
use crate::rules::Deed;
use crate::scenario::Action;

/// How often a long fight is looked over, in rounds.
pub const STALEMATE_CHECK: u16 = 16;

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    #[inline]
    pub(super) fn end_any_stalemate(&mut self) {
        if self.state.round.is_multiple_of(STALEMATE_CHECK) && self.is_stalemate() {
            say!(self, "Nobody left can harm anybody: the fight would never end.");
            self.state.round = self.board.last_round;
        }
    }

    /// Whether nothing can ever change again. In any doubt the answer is no, and the fight goes on.
    #[cold]
    fn is_stalemate(&self) -> bool {
        let (board, state) = (self.board, &self.state);
        let is_quiet = state.lasting.is_empty() && state.lingering.is_empty() && state.round > board.settled_after;
        let may_stray = state.standing.len() > 2 && board.troops.iter().any(|troop| troop.missile.is_some());
        is_quiet
            && !state.is_decided()
            && !may_stray
            && state.standing.iter().all(|&id| self.is_harmless(id))
            && !(board.scenario.morale && self.could_break())
    }

    fn is_harmless(&self, id: Id) -> bool {
        let (figure, troop) = (&self.state[id], self.troop(id));
        let action = troop.orders.action(self.state.round.into());
        let holds_ground = troop.walk == 0 || matches!(action, Action::Wait | Action::Set | Action::Parry);
        let has_nowhere_to_go = troop.melee.is_none() && action != Action::Close
            || self.figures(figure.side.other()).all(|(foe, _)| self.gap(id, foe) <= REACH);
        let has_magic = troop.works.iter().zip(0..).any(|(work, nth)| {
            let is_idle =
                work.deed == Deed::Device && work.effect.is_none() && figure.first_spell != super::state::Fate::Pending;
            figure.spent >> nth & 1 == 0 && !is_idle
        });
        let can_hit = |arm: &Option<Arm>, range| arm.as_ref().is_some_and(|arm| self.can_hit(id, arm, range));
        let can_attack =
            action != Action::Parry && (can_hit(&troop.melee, REACH) || can_hit(&troop.missile, Inches::MAX));
        let is_busy = figure.charging || figure.turn.instead.is_some() || troop.moves_back;
        (holds_ground || has_nowhere_to_go) && !has_magic && !can_attack && !is_busy
    }

    fn can_hit(&self, id: Id, arm: &Arm, range: Inches) -> bool {
        let wounds = |strike: &Strike, foe: &Figure| {
            let needed = self.needed(
                strike.base,
                strike.to_hit,
                strike.against_armour[usize::from(foe.guard.armour)].into(),
                foe,
            );
            needed <= 20 && strike.damage.iter().any(|damage| damage.roll().most().max(strike.least_damage) > 0)
        };
        let strikes = &self.board.strikes[arm.strikes.start as usize..arm.strikes.end as usize];
        let mut foes = self.figures(self.state[id].side.other()).filter(|&(foe, _)| self.gap(id, foe) <= range);
        arm.rate.attacks > 0 && foes.any(|(_, foe)| strikes.iter().any(|strike| wounds(strike, foe)))
    }
}
