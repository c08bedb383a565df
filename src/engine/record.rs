//! Writing down how a trial went.

use super::moment::Tick;
use super::morale::RESULTS;
use super::state::{Fate, Id};
use super::{Fight, Observer};
use crate::dice::Dice;
use crate::sides::{BySide, Side};

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    /// Who acts first, by the plan just made.
    #[inline]
    pub(super) fn record_order(&mut self) {
        self.first_acts.fill(Tick::NEVER);
        for event in self.state.events.iter().filter(|event| event.act.kind.is_act()) {
            let first = &mut self.first_acts[self.board.measures.rival(&self.state[event.actor])];
            *first = event.tick.min(*first);
        }
        self.record_first_acts();
    }

    #[inline]
    pub(super) fn record_first_acts(&mut self) {
        let measures = &self.board.measures;
        for (pair, slots) in measures.pairs.iter().zip(self.outcome[measures.order..].as_chunks_mut().0) {
            let [one, other] = pair.map(|rival| self.first_acts[usize::from(rival)]);
            *slots = [one < other, other < one, (one == other) & (one != Tick::NEVER)].map(u64::from);
        }
    }

    /// How the fight stands after its last round.
    #[inline(always)]
    pub fn record_fight(&mut self, rounds: u16) {
        let (measures, state, outcome) = (&self.board.measures, &self.state, &mut self.outcome[..]);
        let is_out = BySide([state.split == 0, state.split == state.standing.len()]);
        let wins = BySide::with(|side| is_out[side.other()] & !is_out[side]);
        for side in Side::BOTH {
            let blood = state.blood[side];
            outcome[measures.first_blood + side as usize] =
                ((blood <= state.blood[side.other()]) & (blood != Tick::NEVER)).into();
            outcome[measures.wins + side as usize] = wins[side].into();
        }
        outcome[measures.draws] = (is_out.0[0] == is_out.0[1]).into();
        outcome[measures.rounds] = rounds.into();
        if let Some(slot) = measures.unfinished {
            outcome[slot] = (!state.is_decided()).into();
        }
        for figure in &state.figures {
            // Sleepers live on only while someone is left to guard them.
            outcome[measures.survives + usize::from(figure.troop)] +=
                u64::from((figure.hp > 0) & !figure.deserted & !is_out[figure.side]);
        }
        if let Some(slot) = measures.truce {
            outcome[slot] = state.truce.into();
        }
        if let Some([wins_by_rout, slain, results]) = measures.morale {
            for side in Side::BOTH {
                outcome[measures.routs + side as usize] = (state.broke[side] && is_out[side]).into();
                outcome[wins_by_rout + side as usize] = (wins[side] && state.broke[side.other()]).into();
            }
            for figure in &state.figures {
                let troop = usize::from(figure.troop);
                outcome[slain + troop] += u64::from(figure.hp <= 0);
                if let Some(result) = figure.morale.checked_sub(1) {
                    outcome[results + troop * RESULTS.len() + usize::from(result)] += 1;
                }
            }
        }
    }

    /// What became of each caster's first spell.
    #[inline]
    pub fn record_spells(&mut self) {
        for &(troop, slot) in &self.board.measures.casters {
            for id in self.board.troops[troop].members.clone() {
                let figure = &self.state[id];
                let fate = match figure.first_spell {
                    Fate::Pending if figure.hp <= 0 => Fate::Lost,
                    // Nobody is left to stop it.
                    _ if self.is_casting_first_spell(id) && self.state.on_side(figure.side.other()).is_empty() => {
                        Fate::Cast
                    }
                    fate => fate,
                };
                self.outcome[slot] += u64::from(figure.threatened);
                self.outcome[slot + 1] += u64::from(fate == Fate::Lost);
                self.outcome[slot + 2] += u64::from(fate == Fate::Cast);
            }
        }
    }

    pub(super) fn record_lost_spell(&mut self, id: Id) {
        let casters = &self.board.measures.casters;
        if let Ok(at) = casters.binary_search_by_key(&self.state[id].troop.into(), |&(troop, _)| troop) {
            self.outcome[casters[at].1 + 3] += 1;
        }
    }
}
