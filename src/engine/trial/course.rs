//! The course of a trial. Sampling, exact odds, routes and replays all step through these stages.

use super::record;
use crate::dice::Dice;
use crate::engine::questions::spellwork;
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::conditions;
use crate::engine::rules::morale::parley;
use crate::engine::rules::round::{acts, muster, round_end, surprise};
use crate::engine::state::{Lasting, Plan};
use crate::engine::tables::{Encounter, Needs};
use crate::limits;
use crate::scenario::Rounds;

/// What is to be played next. Between two stages, all that matters is in the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Who acts first is reckoned as if nobody were harmed, so whatever comes before round 1's acts is played so once.
    Rehearsal,
    Muster,
    /// Traits that act at the start, a first word, and surprise.
    Prelude,
    /// A round's acts, or as many as the dice will play at once.
    Acts,
    RoundEnd,
    /// A round begins: everyone declares, and each action gets its moment.
    Declarations,
    /// How the fight stands is recorded; and last, what became of each first spell.
    Result,
    Fates,
    Over,
}

impl Stage {
    /// Where nothing comes before round 1's acts, that round itself shows who acts first.
    pub fn first(encounter: &Encounter) -> Self {
        if encounter.needs.intersects(Needs::PRELUDE | Needs::EARLY_TRIGGERS) { Self::Rehearsal } else { Self::Muster }
    }
}

impl<D: Dice> Fight<'_, D> {
    /// Clears the record, and gives the stage at which a trial begins.
    pub fn begin(&mut self) -> Stage {
        self.outcome.fill(0);
        if D::IS_TOLD { Stage::Muster } else { Stage::first(self.encounter) }
    }

    /// Plays on until the trial is over, or the next stage is one to stop at. Gives that stage.
    pub fn play_until(&mut self, mut stage: Stage, stops: impl Fn(&Self, Stage) -> bool) -> Stage {
        while stage != Stage::Over && !stops(self, stage) {
            stage = self.play_stage(stage);
        }
        stage
    }

    /// Plays a stage, and gives the next.
    pub fn play_stage(&mut self, stage: Stage) -> Stage {
        self.look_afresh();
        let round = self.state.round + u16::from(stage == Stage::Declarations);
        let is_in_a_round = matches!(stage, Stage::Declarations | Stage::Acts | Stage::RoundEnd);
        if !is_in_a_round || round <= self.encounter.last_round {
            return self.carry_out(stage);
        }
        // Rounds past the last count only for what becomes of the spells.
        let outcome = self.outcome.clone();
        let next = self.carry_out(stage);
        self.outcome = outcome;
        if spellwork::are_fates_settled(self.view()) { Stage::Fates } else { next }
    }

    fn carry_out(&mut self, stage: Stage) -> Stage {
        match stage {
            Stage::Rehearsal => {
                let harmless = std::mem::replace(&mut self.harmless, true);
                let is_open = |_: &Self, next| next > Stage::Prelude;
                if self.play_until(Stage::Muster, is_open) == Stage::Declarations {
                    acts::begin_round(self);
                    record::record_order(self);
                }
                self.harmless = harmless;
                Stage::Muster
            }
            Stage::Muster => {
                muster::muster(self);
                Stage::Prelude
            }
            Stage::Prelude => {
                if self.encounter.needs.intersects(Needs::PRELUDE) {
                    self.prelude();
                }
                self.after(0)
            }
            Stage::Declarations => {
                acts::begin_round(self);
                if self.state.round == 1 && Stage::first(self.encounter) != Stage::Rehearsal {
                    record::record_order(self);
                }
                Stage::Acts
            }
            Stage::Acts if acts::play_acts(self, D::would_pause) => Stage::RoundEnd,
            Stage::Acts => Stage::Acts,
            Stage::RoundEnd => {
                round_end::end_round(self);
                self.note_the_quiet();
                self.after(self.state.round)
            }
            Stage::Result => {
                record::record_fight(self);
                self.after_the_result(self.state.round)
            }
            Stage::Fates => {
                record::record_spells(self);
                Stage::Over
            }
            Stage::Over => Stage::Over,
        }
    }

    fn prelude(&mut self) {
        conditions::begin_fight(self);
        if self.encounter.scenario.reaction && !self.harmless {
            parley::first_words(self);
        }
        if self.encounter.scenario.surprise && !self.state.is_decided() {
            surprise::roll(self);
        }
    }

    /// A fight in which nothing could happen, round after round, is drawn, unless some magic has yet to wear off,
    /// or somebody to come.
    /// A side that stood has one more in which to close.
    fn note_the_quiet(&mut self) {
        // Where a formula counts the rounds for ever, a turn of quiet is taken to show that it will bring nothing.
        let never_settles = self.settled_after() >= limits::ROUNDS;
        if std::mem::take(&mut self.state.is_stirred) || self.state.round < self.settled_after() && !never_settles {
            return self.state.quiet_rounds = 0;
        }
        let may_yet_close = self.state.sides.0.iter().any(|side| side.plan != Plan::Melee);
        let enough = self.encounter.period as u8 + if never_settles { 10 } else { may_yet_close.into() };
        self.state.quiet_rounds = (self.state.quiet_rounds + 1).min(enough);
        let is_waiting = !self.state.visits.is_empty()
            || self.state.zones.iter().any(|zone| zone.rounds.is_some())
            || self.state.lasting.iter().any(|own| own.rounds != Lasting::WHILE_NEAR);
        if self.state.quiet_rounds == enough
            && !is_waiting
            && self.encounter.scenario.rounds == Rounds::All
            && !self.state.is_decided()
        {
            self.state.is_deadlocked = true;
            self.tell(|_| Event::Stalemate);
        }
    }

    /// What comes after so many rounds.
    pub fn after(&self, rounds: u16) -> Stage {
        match rounds.cmp(&self.encounter.last_round) {
            std::cmp::Ordering::Less if !self.state.is_decided() => Stage::Declarations,
            std::cmp::Ordering::Greater => self.after_the_result(rounds),
            _ => Stage::Result,
        }
    }

    /// A first spell that has run on past the last round is played out.
    pub fn after_the_result(&self, rounds: u16) -> Stage {
        let runs_on =
            self.state.spills.iter().any(|spill| spellwork::is_casting_first_spell(self.view(), spill.act.actor));
        if runs_on && rounds < 2 * limits::ROUNDS && !self.state.is_decided() {
            Stage::Declarations
        } else {
            Stage::Fates
        }
    }

    /// After this round, rounds differ only by where they fall in the encounter's period.
    pub fn settled_after(&self) -> u16 {
        let last_ordered = self.policy.last_ordered_round().min(self.encounter.last_round.into());
        self.encounter.settled_after.max(last_ordered as u16)
    }
}
