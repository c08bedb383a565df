//! The initiative dice (DMG 62).

use super::account::say;
use super::moment::Tick;
use super::state::Id;
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose, Slot};
use crate::rules::RolledBy;

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    #[inline]
    pub(super) fn roll_initiative(&mut self) {
        let (rules, die) = (&self.board.rules.options.initiative, &self.board.initiative_die);
        let slot = Slot::initiative(self.state.beat, 0);
        if rules.once && self.state.round > 1 {
            // The first round's dice stand.
        } else if let Some(given) = self.dice.given(Purpose::Initiative, self.state.round) {
            self.state.initiative.copy_from_slice(given);
        } else if rules.rolled_by != RolledBy::Side {
            self.roll_for_each();
        } else if rules.reroll_ties {
            // Rolling until the dice differ leaves every other face as likely.
            let (sides, least) = (rules.die.sides, rules.die.least() as u8);
            let (first, other) = (self.dice.pick(slot, sides), self.dice.pick(slot.twin(), sides - 1));
            self.state
                .initiative
                .copy_from_slice(&[first, other + u32::from(other >= first)].map(|face| face as u8 + least));
        } else {
            let dice = [self.dice.total(slot, die) as u8, self.dice.total(slot.twin(), die) as u8];
            self.state.initiative[..2].copy_from_slice(&dice);
        }
        if O::WATCHING {
            self.tell_of_initiative();
        }
    }

    #[inline(never)]
    fn roll_for_each(&mut self) {
        let once = self.board.rules.options.initiative.once;
        let mut last = None;
        for id in 0..self.state.figures.len() as Id {
            let roller = self.state[id].roller;
            if (once || self.state[id].out_at == Tick::NEVER) && last.replace(roller) != Some(roller) {
                let slot = Slot::initiative(self.state.beat, roller);
                self.state.initiative[usize::from(roller)] = self.dice.total(slot, &self.board.initiative_die) as u8;
            }
        }
    }

    fn tell_of_initiative(&mut self) {
        let (board, dice) = (self.board, &self.state.initiative);
        let rules = &board.rules.options.initiative;
        if rules.rolled_by == RolledBy::Side {
            let sides = &board.scenario.sides.0;
            let winner = [(0, 1), (1, 0)].into_iter().find(|&(own, foe)| rules.beats(dice[own], dice[foe]));
            let verdict = winner.map_or("a tie".to_owned(), |(own, _)| format!("won by {}", sides[own]));
            say!(self, "Initiative: {} {}, {} {}; {verdict}.", sides[0], dice[0], sides[1], dice[1]);
        } else {
            let name = |id: Id| {
                if rules.rolled_by == RolledBy::Group {
                    board.combatant(&self.state[id]).name.clone()
                } else {
                    self.name(id)
                }
            };
            let mut rolls: Vec<String> =
                self.state.standing.iter().map(|&id| format!("{} {}", name(id), self.die(id))).collect();
            rolls.dedup();
            say!(self, "Initiative: {}.", rolls.join(", "));
        }
    }

    #[inline]
    pub(super) fn die(&self, id: Id) -> u8 {
        self.state.initiative[usize::from(self.state[id].roller)]
    }
}
