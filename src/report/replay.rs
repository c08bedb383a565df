//! One round or fight, as the items of an account.

use super::narrate::{self, Names};
use crate::engine::{Chapter, Heading, Id, Measure, Metric};
use crate::error::Result;
use crate::input::{Note, Weight};
use crate::message::Message;
use crate::sides::Side;
use crate::simulate::{Study, Trial};

/// A blow, shot, completed spell, device, potion or turning.
#[derive(Clone, Debug, PartialEq)]
pub struct Told {
    /// 0 in surprise.
    pub round: u16,
    /// Counted through the whole fight; equal means simultaneous.
    pub order: u32,
    /// `None` where the rule gives none, or a wave overrides it.
    pub segment: Option<f64>,
    /// Who acts: a combatant's name, or a group's and a number, as in `Orcs 4`.
    pub actor: String,
    /// `blow`, `shot`, `spell`, `device`, `potion`, `breath`, `gaze`, `innate` or `turning`.
    pub action: &'static str,
    /// The weapon or spell, if it has a name.
    pub with: String,
    /// Which of the actor's routines this round, for a blow or shot that is not an extra one.
    pub routine: Option<u8>,
    /// Whom it is aimed at, if anyone.
    pub target: Option<String>,
    /// The clause that placed it.
    pub rule: String,
    /// That clause's reason, unless being slowed or having several attacks overrode it.
    pub why: String,
    /// The numbers behind the reason, as in `5 - 2 = 3`.
    pub sum: Option<String>,
    /// What the sum's numbers are, as in `speed factor 5, die 2`.
    pub terms: Option<String>,
    /// Its `segment` is only a speed factor, which ranks it.
    pub is_by_speed: bool,
    /// How far the round's movement has gone by now.
    pub stage: u8,
    /// For timed actions, the segment in which it was begun; 0 for the start of the round.
    pub begun: Option<f64>,
    /// The act in a sentence.
    pub text: String,
}

/// Where a combatant is as a round begins.
#[derive(Clone, Debug, PartialEq)]
pub struct Whereabouts {
    /// As in [`Told::actor`].
    pub name: String,
    /// Feet along the line, from where the first side's last rank started.
    pub feet: f64,
    /// Its hit points.
    pub hp: i32,
    /// It is asleep or held.
    pub is_helpless: bool,
}

/// What befalls a combatant.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// It loses hit points.
    Wounded {
        /// Whose blow, shot, spell or trait it was.
        by: String,
        /// How many.
        points: i32,
    },
    /// It is at 0 hit points or below.
    Falls,
    /// It is asleep or held, and out of the fight while that lasts.
    MadeHelpless,
    /// It flees or surrenders.
    Leaves,
    /// It is back in the fight.
    Returns,
    /// It comes to have a condition.
    Gains(String),
    /// It no longer has one.
    Sheds(String),
    /// Its spell, device or potion is lost before it goes off.
    Loses {
        /// Which.
        spell: String,
        /// As in [`Told::begun`].
        begun: f64,
    },
}

/// One item of an account.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    /// In an adventure, an encounter or a rest begins.
    Chapter {
        /// The encounter's name, or the kind of rest.
        heading: String,
    },
    /// A round begins, or a free segment.
    Round {
        /// 0 in surprise.
        round: u16,
        /// Which free segment, where surprise goes by segments.
        free_segment: Option<u8>,
    },
    /// Where everyone stands who is still on the field.
    Places {
        /// 0 in surprise.
        round: u16,
        /// In the scenario's order.
        all: Vec<Whereabouts>,
    },
    /// Somebody acts.
    Act(Told),
    /// Somebody moves.
    Move {
        /// 0 in surprise.
        round: u16,
        /// Who moves.
        actor: String,
        /// Whether it is a charge.
        charges: bool,
        /// The first and last segments of the move, where the ruleset moves by segments.
        segments: Option<[u8; 2]>,
        /// It begins before any act of a later [`Told::stage`].
        stage: u8,
        /// How far.
        feet: f64,
        /// The move in a sentence, which those who move together share.
        text: String,
    },
    /// Something befalls a combatant.
    Change {
        /// 0 before round 1.
        round: u16,
        /// The [`Told::order`] of the act before it; `None` as a round begins or ends.
        order: Option<u32>,
        /// As in [`Told::actor`].
        subject: String,
        /// What.
        change: Change,
    },
    /// A roll, a choice, or anything else worth a line.
    Remark {
        /// 0 before round 1.
        round: u16,
        /// What happened.
        text: String,
    },
}

/// A combatant, or one member of a group.
#[derive(Clone, Debug)]
pub(super) struct Member {
    /// As in [`Told::actor`], and as a sentence has it.
    pub name: String,
    pub spoken: String,
    pub side: Side,
}

/// One round or fight, event by event.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The scenario's title.
    pub title: String,
    /// The ruleset's name.
    pub rules: String,
    /// The trial's number and the seed; `None` if the dice were given.
    pub trial: Option<(u64, u64)>,
    /// What happened, in order.
    pub entries: Vec<Entry>,
    /// What came of a trial: metric, subject, versus and amount.
    pub outcome: Vec<(Metric, String, String, u64)>,
    /// What was written and is not played: what is left out or not simulated, and the other values of a sweep.
    pub omissions: Vec<Message>,
    /// What was assumed or ignored that could change the fight.
    pub notes: Vec<Message>,
    pub(super) rules_title: String,
    /// Those of each chapter. A single fight is one.
    pub(super) members: Vec<Vec<Member>>,
    pub(super) sides: [String; 2],
}

impl Study {
    /// The order of events on given dice, supposing that every attack misses and no spell has any
    /// effect. Each round has a die for each side, or for each who rolls.
    pub fn explain_dice(&self, rounds: &[Vec<i64>], surprise: Option<&[i64]>) -> Result<Replay> {
        Ok(self.retell(self.replay_dice(rounds, surprise)?, None))
    }

    /// Replays one trial of the run, counted from 1, with all its rolls.
    pub fn explain_trial(&self, trial: u64) -> Result<Replay> {
        Ok(self.retell(self.replay_trial(trial)?, Some((trial, self.seed))))
    }

    fn retell(&self, Trial { chapters, outcome, notes }: Trial, trial: Option<(u64, u64)>) -> Replay {
        let first_fight = chapters.iter().find(|own| matches!(own.heading, Some(Heading::Encounter(_))));
        let encounter = &first_fight.unwrap_or(&chapters[0]).encounter;
        // A share of hit points is tallied in parts that would mean nothing here.
        let counted = |(Measure { metric, subject, versus, .. }, amount)| {
            (metric != Metric::HpLeft).then_some((metric, subject, versus, amount))
        };
        let told = |Chapter { heading, encounter, log }: &Chapter| {
            let heading = heading.as_ref().map(|own| Entry::Chapter { heading: narrate::heading(own) });
            heading.into_iter().chain(narrate::entries(encounter, &Names::new(encounter), log, trial.is_none()))
        };
        let members = |Chapter { encounter, .. }: &Chapter| {
            let names = Names::new(encounter);
            let member =
                |id| Member { name: names.listed(id), spoken: names.spoken(id), side: encounter.combatant(id).side };
            (0..encounter.size() as Id).map(member).collect()
        };
        let weighing = |weight| Note::gather(notes.iter().filter(|own| own.weight == weight));
        Replay {
            title: self.draft.title(),
            rules: encounter.rules.name.clone(),
            rules_title: encounter.rules.title.clone(),
            trial,
            entries: chapters.iter().flat_map(told).collect(),
            outcome: outcome.into_iter().filter_map(counted).collect(),
            omissions: weighing(Weight::Omission),
            notes: weighing(Weight::Warning),
            members: chapters.iter().map(members).collect(),
            sides: encounter.scenario.sides.0.clone(),
        }
    }
}
