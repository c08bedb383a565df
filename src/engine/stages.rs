//! A trial played a stage at a time, for dice that fall every way. Between two stages all that
//! matters is in the [`State`](super::State), so trials that have come to the same one can go on as one.

use super::compile::Needs;
use super::rules::{conditions, round_end};
use super::timing::Tick;
use super::{Encounter, Fight, record};
use crate::dice::Branching;

/// What is to be played next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Rehearsal,
    Muster,
    Prelude,
    /// The round's acts, as far as the next that rolls a die.
    Acts,
    RoundEnd,
    Plan,
    Over,
}

impl Stage {
    /// Where a whole trial begins.
    pub fn first(encounter: &Encounter) -> Self {
        if encounter.needs.has(Needs::PRELUDE) { Self::Rehearsal } else { Self::Muster }
    }
}

impl Fight<'_, Branching> {
    /// Plays a stage, and gives the next. First blood is recorded as soon as it is known.
    pub fn play_stage(&mut self, stage: Stage) -> Stage {
        let is_recorded = self.state.sides.0.iter().all(|side| side.first_blood == Tick::LONG_AGO);
        let next = match stage {
            Stage::Rehearsal => {
                self.rehearse();
                self.reset();
                Stage::Muster
            }
            Stage::Muster => {
                self.muster();
                Stage::Prelude
            }
            Stage::Prelude => {
                self.prelude();
                Stage::Plan
            }
            Stage::Plan => {
                self.plan();
                self.state.settle_plan(self.encounter);
                Stage::Acts
            }
            // Moving back looks over all the round's acts, so none may be dropped.
            Stage::Acts if self.encounter.needs.has(Needs::MOVING_BACK) => {
                self.resolve();
                Stage::Plan
            }
            Stage::Acts => {
                self.play_to_a_die();
                if self.state.acts.is_empty() { Stage::RoundEnd } else { Stage::Acts }
            }
            Stage::RoundEnd => {
                self.begin_acts();
                round_end::end_round(self);
                Stage::Plan
            }
            Stage::Over => Stage::Over,
        };
        match next {
            Stage::Plan => self.state.acts.clear(),
            Stage::Acts => self.state.settle_segments(self.encounter),
            _ => {}
        }
        let now = self.state.acts.first().map_or(Tick::NEVER, |act| act.tick);
        if !is_recorded && self.state.sides.0.iter().any(|side| side.first_blood < now) {
            record::record_first_blood(self);
            self.state.sides.0.iter_mut().for_each(|side| side.first_blood = Tick::LONG_AGO);
        }
        next
    }

    /// Plays acts, and drops them from the list, until a die has been rolled and nothing is held over.
    fn play_to_a_die(&mut self) {
        self.begin_acts();
        let mut played = 0;
        while let Some(&act) = self.state.acts.get(played) {
            self.play_act(&act);
            played += 1;
            let next = self.state.acts.get(played).map_or(Tick::NEVER, |act| act.tick);
            conditions::reach_moment(self, next);
            if self.dice.have_been_asked() && !self.scratch.changes.are_due() && !self.checks.go_on_at(next) {
                break;
            }
        }
        self.state.acts.drain(..played);
    }
}
