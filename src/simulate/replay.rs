//! Single trials: a worked round on given dice, or any trial of a run over again.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Arm, Study, unless_faulted};
use crate::dice::{Dice, Given, Seed, Seeded};
use crate::engine::log::Event;
use crate::engine::{Chapter, Encounter, Fight, Id, Measure, Metric, Setup, Stage};
use crate::error::{Fault, Place, Result};
use crate::input::{Node, Note, Weight};
use crate::limits;
use crate::message::{Message, Remedy};
use crate::names::{self, counted, thousands};
use crate::sides::Side;

/// Figures played through a round before `find` gives up: some seconds.
const SEARCH_EFFORT: u64 = 200_000_000;
const SEARCH_BATCH: u64 = 128;
/// The largest initiative die that is drawn as a grid.
const LARGEST_GRID: u32 = 20;

/// A metric, and perhaps whose: `wins`, `wins:Party`, `acts_first:Fighter:Mage`, `morale:panic`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    text: String,
}

impl Focus {
    /// Checks that it names a metric.
    pub fn new(text: &str) -> Result<Self> {
        Self::at(text, &Place::Nowhere)
    }

    pub(crate) fn at(text: &str, place: &Place) -> Result<Self> {
        let (focus, name) = (Self { text: text.to_owned() }, text.split(':').next().unwrap_or(text));
        let known: Vec<&str> = Metric::ALL.iter().map(|metric| metric.name()).collect();
        let unknown =
            || place.fault(format!("there is no metric called \"{name}\""), names::choices(name, &known)).into();
        Metric::named(name).map(|_| focus).ok_or_else(unknown)
    }

    pub(crate) fn metric(&self) -> Metric {
        self.text.split(':').next().and_then(Metric::named).unwrap_or(Metric::Wins)
    }

    pub(crate) fn covers(&self, metric: Metric, subject: &str, versus: &str) -> bool {
        let (name, whose) = self.text.split_once(':').unwrap_or((&self.text, ""));
        let is = |name: &str| name == whose.trim() || names::same(name, whose);
        Metric::named(name) == Some(metric)
            && (whose.is_empty()
                || is(subject)
                || is(&format!("{subject}:{versus}"))
                || metric != Metric::ActsFirst && is(versus))
    }

    /// The fault when nothing measured is covered.
    pub(crate) fn missed<'a>(&self, measured: impl Iterator<Item = (Metric, &'a str)>) -> Fault {
        let mut known: Vec<String> = Vec::new();
        for (metric, subject) in measured {
            let same = self.text.split(':').next().and_then(Metric::named) == Some(metric);
            known.push(if same && !subject.is_empty() {
                format!("{}:{subject}", metric.name())
            } else {
                metric.name().to_owned()
            });
        }
        known.dedup();
        Fault::new(
            format!("this scenario does not measure \"{}\"", self.text),
            format!("choose from {}", names::listed(&known, "or")),
        )
    }
}

/// One round or fight, played again with its log.
pub struct Trial {
    /// One, or an adventure's.
    pub chapters: Vec<Chapter>,
    /// What it came to at the end; empty if the dice were given.
    pub outcome: Vec<(Measure, u64)>,
    pub notes: Vec<Note>,
}

impl Arm {
    /// Plays one trial in the fights that are [ready](Self::ready), and writes its `outcome`.
    pub(super) fn play<'a, D: Dice>(
        &'a self,
        fights: &mut [Fight<'a, D>],
        trial: Seeded,
        dice: impl Fn(Seeded) -> D,
        outcome: &mut [u64],
    ) -> Result<Vec<Chapter>> {
        let chapters = if let Some(day) = &self.day {
            day.play(fights, trial, dice, outcome)
        } else {
            fights[0].dice = dice(trial);
            fights[0].play();
            outcome.copy_from_slice(&fights[0].outcome);
            D::IS_TOLD.then(|| chapter(&self.setup, std::mem::take(&mut fights[0].log))).into_iter().collect()
        };
        fights.iter_mut().try_for_each(|fight| unless_faulted(&mut fight.fault, ()))?;
        Ok(chapters)
    }
}

fn chapter(setup: &Setup, log: Vec<Event>) -> Chapter {
    Chapter { heading: None, encounter: setup.encounter.clone(), log }
}

/// Who of two acts first on each fall of the initiative dice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiceGrid {
    /// The ruleset's name.
    pub rules: String,
    /// One of each side.
    pub rivals: [String; 2],
    /// By the first side's die and then the second's: 0 the first, 1 together, 2 the second, 3 it varies.
    pub cells: Vec<Vec<usize>>,
}

impl Study {
    /// The one encounter of a study that has no axes and one ruleset.
    fn only_board(&self) -> Result<(Arm, Vec<Note>)> {
        let mut arms = self.arms(0)?;
        if arms.len() > 1 {
            return Err(Fault::new("a round is explained under one ruleset at a time", Remedy::ChooseRuleset).into());
        }
        let arm = arms.remove(0);
        let first = self.axes.iter().zip(&arm.labels).map(|(axis, label)| {
            Note::new(
                "",
                Message::with_flags(
                    format!("{} is varied: this is its first value, {label}", axis.name),
                    "; choose another with --set",
                ),
            )
            .weighing(Weight::Omission)
        });
        let of_a_fight = |(_, setup): (_, &Setup)| {
            setup.encounter.scenario.omissions.notes().chain(setup.all_notes()).collect::<Vec<_>>()
        };
        let notes = first.chain(arm.fights().into_iter().flat_map(of_a_fight)).collect();
        Ok((arm, notes))
    }

    /// Plays rounds on given dice, in which every attack misses and no spell has any effect.
    pub(crate) fn replay_dice(&self, rounds: &[Vec<i64>], surprise: Option<&[i64]>) -> Result<Trial> {
        if self.draft.is_an_adventure() {
            let mend = Message::with_flags("tell one of its trials", ", as in --trial 1");
            return Err(Fault::new("dice can be given only for a single fight, and this is an adventure", mend).into());
        }
        let mut study = self.clone();
        study.draft.set("rounds", Node::text(rounds.len().to_string(), &Place::option("--dice")))?;
        if surprise.is_some() {
            study.draft.set("surprise", Node::text("true", &Place::Nowhere))?;
        }
        let (Arm { setup, .. }, mut notes) = study.only_board()?;
        let encounter = setup.encounter.clone();
        let initiative = rounds.iter().map(|dice| initiative_dice(&encounter, dice)).collect::<Result<_, _>>()?;
        let sides = encounter.rules.options.surprise.die;
        let surprise = match surprise {
            Some(&[one, other]) if one.min(other) >= 1 && one.max(other) <= i64::from(sides) => {
                Some([one as u8, other as u8])
            }
            Some(_) => {
                return Err(Fault::new(
                    format!("the surprise dice are two numbers from 1 to {sides}"),
                    Message::with_flags("write one for each side", ", as in --surprise-dice 6,2"),
                )
                .into());
            }
            None => None,
        };
        if encounter.scenario.surprise && surprise.is_none() {
            notes.push(Note::new(
                "",
                Message::with_flags(
                    "the surprise dice are rolled from the seed",
                    ", since no --surprise-dice were given",
                ),
            ));
        }
        if encounter.rules.options.initiative.once && rounds.windows(2).any(|pair| pair[0] != pair[1]) {
            notes.push(Note::new(
                "",
                format!("{} rolls initiative once, so the first dice stand", encounter.rules.name),
            ));
        }
        let mut fight = setup.fight(Given { initiative, surprise, rest: Seed::new(self.seed).trial(0) });
        fight.harmless = true;
        fight.play_until(Stage::Muster, |_, next| next == Stage::Result);
        let log = unless_faulted(&mut fight.fault, fight.log)?;
        Ok(Trial { chapters: vec![chapter(&setup, log)], outcome: Vec::new(), notes })
    }

    /// Plays one trial of the run again, counted from 1.
    pub(crate) fn replay_trial(&self, trial: u64) -> Result<Trial> {
        if !(1..=limits::TRIALS).contains(&trial) {
            return Err(Fault::new(
                format!("trials are counted from 1 to the limit of {}", thousands(limits::TRIALS)),
                Message::with_flags("give a number between the two", ": the first is --trial 1"),
            )
            .into());
        }
        let ((arm, notes), dice) = (self.only_board()?, Seed::new(self.seed).trial(trial - 1));
        let mut outcome = vec![0; arm.measures().counters];
        arm.play(&mut arm.ready(|| dice), dice, |own| own, &mut outcome)?;
        let chapters = arm.play(&mut arm.ready(|| Given::none(dice)), dice, Given::none, &mut outcome.clone())?;
        Ok(Trial {
            chapters,
            outcome: arm.final_rows().map(|row| (row.clone(), outcome[row.counter])).collect(),
            notes,
        })
    }

    /// The first trial in which something happened, counted from 1.
    pub fn find(&self, focus: &Focus) -> Result<u64> {
        let (arm, _) = self.only_board()?;
        let covered = |measure: &&Measure| focus.covers(measure.metric, &measure.subject, &measure.versus);
        let counters: Vec<usize> = arm.final_rows().filter(covered).map(|measure| measure.counter).collect();
        if counters.is_empty() {
            return Err(focus
                .missed(arm.final_rows().map(|measure| (measure.metric, measure.subject.as_str())))
                .into());
        }
        let effort = |(_, Setup { encounter, .. }): (_, &Setup)| {
            encounter.size() as u64 * u64::from(encounter.last_round.min(50))
        };
        let most = (SEARCH_EFFORT / arm.fights().into_iter().map(effort).sum::<u64>()).min(10_000_000);
        let seed = Seed::new(self.seed);
        let batches = (0..most.div_ceil(SEARCH_BATCH)).into_par_iter();
        let found = batches.map_init(
            || arm.ready(|| seed.trial(0)),
            |fights, batch| {
                let (mut dealer, mut outcome) = (seed.trials(batch * SEARCH_BATCH), vec![0; arm.measures().counters]);
                (1..=SEARCH_BATCH).map(|nth| batch * SEARCH_BATCH + nth).find(|_| {
                    arm.play(fights, dealer.deal(), |own| own, &mut outcome).is_err()
                        || counters.iter().any(|&counter| outcome[counter] > 0)
                })
            },
        );
        let found = found.find_map_first(|found| found);
        found.ok_or_else(|| {
            Fault::new(
                format!("{} did not happen in the first {} trials", focus.text, thousands(most)),
                Message::with_flags("it may be that it cannot", ": `speedfactor run` gives its odds"),
            )
            .into()
        })
    }
}

/// One die for each who rolls, from one for each side or one for each roller.
fn initiative_dice(encounter: &Encounter, dice: &[i64]) -> Result<Vec<u8>, Fault> {
    let rules = &encounter.rules.options.initiative;
    let place = Place::option(format!("--dice {}", dice.iter().map(i64::to_string).collect::<Vec<_>>().join(",")));
    let mut sides: Vec<(usize, Side)> =
        (0..encounter.size() as Id).map(|id| (encounter.roller(id), encounter.combatant(id).side)).collect();
    sides.sort_unstable();
    sides.dedup();
    let faces = i64::from(rules.die.least())..=i64::from(rules.die.most());
    if let Some(face) = dice.iter().find(|&face| !faces.contains(face)) {
        return Err(place.fault(
            format!("{} rolls {} for initiative, which cannot show {face}", encounter.rules.name, rules.die),
            format!("give numbers from {} to {}", rules.die.least(), rules.die.most()),
        ));
    }
    match dice {
        [one, other] if one == other && rules.reroll_ties => {
            Err(place.fault(format!("{} rolls a tie again", encounter.rules.name), "give the dice that settled it"))
        }
        _ if dice.len() == sides.len() => Ok(dice.iter().map(|&face| face as u8).collect()),
        [_, _] => Ok(sides.iter().map(|&(_, side)| dice[side as usize] as u8).collect()),
        _ => {
            let each = if sides.len() > 2 {
                format!(", or one for each of the {} who roll", sides.len())
            } else {
                String::new()
            };
            Err(place.fault(
                format!("a round needs 2 dice, and this gives {}", counted(dice.len(), "number")),
                Message::with_flags("give one for each side", ", as in --dice 5,2").then(each),
            ))
        }
    }
}

impl DiceGrid {
    /// The grid for two rivals, where one die a side decides between them.
    pub(crate) fn new(setup @ Setup { encounter, .. }: &Setup, rivals: [&str; 2]) -> Option<Self> {
        /// Enough to notice that random targets or other dice also have a say.
        const TRIES: u64 = 12;
        let die = Some(encounter.rules.options.initiative.die)
            .filter(|die| die.count == 1 && die.plus == 0 && (2..=LARGEST_GRID).contains(&die.sides))?;
        let counter = |metric, [one, other]: [&str; 2]| {
            encounter
                .measures()
                .rows
                .iter()
                .find(|row| row.metric == metric && row.subject == one && row.versus == other)
                .map(|row| row.counter)
        };
        let counters = [
            counter(Metric::ActsFirst, rivals)?,
            counter(Metric::Simultaneous, rivals)?,
            counter(Metric::ActsFirst, [rivals[1], rivals[0]])?,
        ];
        if encounter.size() > 100 || encounter.scenario.surprise {
            return None;
        }
        let seed = Seed::new(0);
        let mut fight = setup.fight(Given::none(seed.trial(0)));
        let mut cell = |one: u32, other: u32| {
            fight.dice.initiative = vec![initiative_dice(encounter, &[one.into(), other.into()]).ok()?];
            let mut verdicts = (0..TRIES).map(|trial| {
                fight.dice.rest = seed.trial(trial);
                fight.log.clear();
                fight.play_stage(Stage::Rehearsal);
                counters.iter().position(|&counter| fight.outcome[counter] == 1)
            });
            let first = verdicts.next()?;
            first.filter(|_| verdicts.all(|verdict| verdict == first))
        };
        let cells =
            (1..=die.sides).map(|one| (1..=die.sides).map(|other| cell(one, other).unwrap_or(3)).collect()).collect();
        Some(Self { rules: encounter.rules.name.clone(), rivals: rivals.map(str::to_owned), cells })
    }
}
