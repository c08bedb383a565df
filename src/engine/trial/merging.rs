//! For dice that fall every way: trials that have come to the same state can go on as one.

use super::course::Stage;
use super::record;
use crate::dice::Branching;
use crate::engine::rules::Fight;
use crate::engine::state::{Fate, State, Tick};
use crate::engine::tables::Needs;

impl Fight<'_, Branching> {
    /// Plays a stage, and then forgets whatever of it cannot bear on the rest of the trial.
    fn play_and_settle(&mut self, stage: Stage) -> Stage {
        let next = self.play_stage(stage);
        match next {
            Stage::Muster => self.state.copy(self.opening),
            Stage::Acts if stage == Stage::Declarations => self.state.settle_plan(self.encounter),
            Stage::RoundEnd if !self.encounter.needs.intersects(Needs::MOVING_BACK) => self.state.acts.clear(),
            _ => {}
        }
        if next == Stage::Acts {
            self.state.settle_segments(self.encounter);
        }
        self.state.settle_hits();
        // First blood is recorded as soon as it is known, so that its moment can be forgotten.
        let now = self.state.acts.first().filter(|_| next == Stage::Acts).map_or(Tick::NEVER, |act| act.tick);
        let is_known = self.state.sides.0.iter().any(|side| side.first_blood < now);
        if is_known && self.state.round <= self.encounter.last_round {
            record::record_first_blood(self);
            self.state.has_recorded_first_blood = true;
            self.state.sides.0.iter_mut().for_each(|side| side.first_blood = Tick::LONG_AGO);
        }
        next
    }

    /// The same, but it plays on through what rolls no die. Trials that are over differ only in their outcomes.
    pub fn play_to_the_next_die(&mut self, stage: Stage) -> Stage {
        let next = self.play_and_settle(stage);
        let next =
            self.play_until(if self.has_answered() { Stage::Fates } else { next }, |_, next| next < Stage::Result);
        if next == Stage::Over {
            self.state.copy(&State::default());
        }
        next
    }

    /// Whether a round after the first is under way, and somebody's first spell has yet to be begun.
    pub fn may_begin_a_spell_late(&self) -> bool {
        let casters =
            self.encounter.measures.casters.iter().flat_map(|&(troop, _)| self.encounter.troops[troop].members.clone());
        let mut waiting = casters.filter(|&id| matches!(self.state[id].magic.first_spell, Fate::Unbegun | Fate::Held));
        (2..=self.encounter.last_round).contains(&self.state.round) && waiting.next().is_some()
    }

    /// A stage, for one who counts the rounds itself and has no use for the dice's addresses. Every round
    /// then leads to [`Stage::Declarations`], and it must ask what really comes [`after`](Self::after).
    pub fn play_timelessly(&mut self, stage: Stage) -> Stage {
        let next = self.play_and_settle(stage);
        self.state.forget_addresses();
        if next < Stage::Declarations {
            return next;
        }
        let settled = self.settled_after();
        self.state.acts.clear();
        self.state.settle(self.encounter, self.opening, settled);
        Stage::Declarations
    }
}
