//! Single trials: a worked round on given dice, or any trial of a run over again.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Study, unless_faulted};
use crate::dice::{Given, Seed};
use crate::engine::{Account, Board, Entry, Fight, Measure, Metric, Silent};
use crate::error::{Fault, Place, Result};
use crate::input::{Node, Note};
use crate::limits;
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
    /// What a trial adds to a run's tally: metric, subject, versus and amount.
    pub outcome: Vec<(Metric, String, String, u64)>,
    /// What was assumed.
    pub notes: Vec<String>,
    pub(crate) figures: Vec<(String, Side)>,
    pub(crate) sides: [String; 2],
}

/// Who of two acts first on each fall of the initiative dice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiceGrid {
    pub rules: String,
    pub rivals: [String; 2],
    /// By the first side's die and then the second's: 0 the first, 1 together, 2 the second, 3 it varies.
    pub cells: Vec<Vec<usize>>,
}

impl Study {
    /// The one board of a study that has no axes and one ruleset.
    fn only_board(&self) -> Result<(Board, Vec<String>)> {
        let mut arms = self.arms(0)?;
        if arms.len() > 1 {
            return Err(
                Fault::new("a round is explained under one ruleset at a time", "choose one with --rules").into()
            );
        }
        let arm = arms.remove(0);
        let first = self.axes.iter().zip(&arm.labels).map(|(axis, label)| {
            Note::new(
                "",
                format!("{} is varied: this is its first value, {label}; choose another with --set", axis.name),
            )
        });
        let notes: Vec<Note> = first.chain(arm.board.scenario.notes.iter().chain(&arm.board.notes).cloned()).collect();
        Ok((arm.board, Note::gather(&notes)))
    }

    fn retell(&self, board: &Board, dice: Given, harmless: bool, notes: Vec<String>) -> Result<Replay> {
        let mut fight = Fight::new(board, dice, Account::default());
        fight.harmless = harmless;
        if harmless {
            fight.open();
            while fight.goes_on(fight.state.round) {
                fight.plan();
                fight.resolve();
            }
        } else {
            fight.play();
        }
        let replay = Replay {
            title: self.draft.title(),
            rules: board.rules.name.clone(),
            trial: None,
            entries: fight.observer.entries,
            outcome: Vec::new(),
            notes,
            figures: board.figures().map(|(name, side, _)| (name, side)).collect(),
            sides: board.scenario.sides.0.clone(),
        };
        unless_faulted(&mut fight.fault, replay)
    }

    /// The order of events on given dice, supposing that every attack misses and no spell has any
    /// effect. Each round has a die for each side, or for each who rolls.
    pub fn explain_dice(&self, rounds: &[Vec<i64>], surprise: Option<&[i64]>) -> Result<Replay> {
        let mut study = self.clone();
        study.draft.set("rounds", Node::text(rounds.len().to_string(), &Place::option("--dice")))?;
        if surprise.is_some() {
            study.draft.set("surprise", Node::text("true", &Place::Nowhere))?;
        }
        let (board, mut notes) = study.only_board()?;
        let initiative = rounds.iter().map(|dice| initiative_dice(&board, dice)).collect::<Result<_, _>>()?;
        let surprise = match surprise {
            Some(&[one @ 1..=6, other @ 1..=6]) => Some([one as u8, other as u8]),
            Some(_) => {
                return Err(Fault::new(
                    "the surprise dice are two numbers from 1 to 6",
                    "write them as in --surprise-dice 6,2",
                )
                .into());
            }
            None => None,
        };
        if board.scenario.surprise && surprise.is_none() {
            notes.push("no --surprise-dice were given, so they are rolled from the seed".to_owned());
        }
        if board.rules.options.initiative.once && rounds.windows(2).any(|pair| pair[0] != pair[1]) {
            notes.push(format!("{} rolls initiative once, so the first dice stand", board.rules.name));
        }
        self.retell(&board, Given { initiative, surprise, rest: Seed::new(self.seed).trial(0) }, true, notes)
    }

    /// Replays one trial of the run, counted from 1, with all its rolls.
    pub fn explain_trial(&self, trial: u64) -> Result<Replay> {
        if !(1..=limits::TRIALS).contains(&trial) {
            return Err(Fault::new(
                format!("trials are counted from 1 to the limit of {}", thousands(limits::TRIALS)),
                "the first is --trial 1",
            )
            .into());
        }
        let (board, notes) = self.only_board()?;
        let dice = Seed::new(self.seed).trial(trial - 1);
        let mut fight = Fight::new(&board, dice, Silent);
        fight.play();
        let counted = |measure: &Measure| {
            (measure.metric, measure.subject.clone(), measure.versus.clone(), fight.outcome[measure.slot])
        };
        let replay = self.retell(&board, Given { initiative: Vec::new(), surprise: None, rest: dice }, false, notes)?;
        Ok(Replay {
            trial: Some((trial, self.seed)),
            outcome: board.measures().iter().map(counted).collect(),
            ..replay
        })
    }

    /// The first trial in which something happened, counted from 1.
    pub fn find(&self, focus: &Focus) -> Result<u64> {
        let (board, _) = self.only_board()?;
        let covered = |measure: &&Measure| focus.covers(measure.metric, &measure.subject, &measure.versus);
        let slots: Vec<usize> = board.measures().iter().filter(covered).map(|measure| measure.slot).collect();
        if slots.is_empty() {
            return Err(focus
                .missed(board.measures().iter().map(|measure| (measure.metric, measure.subject.as_str())))
                .into());
        }
        let most = (SEARCH_EFFORT / (board.size() as u64 * u64::from(board.last_round.min(50)))).min(10_000_000);
        let seed = Seed::new(self.seed);
        let search = |fight: &mut Fight<_>, batch: u64| {
            let mut dealer = seed.trials(batch * SEARCH_BATCH);
            (1..=SEARCH_BATCH).map(|nth| batch * SEARCH_BATCH + nth).find(|_| {
                fight.dice = dealer.deal();
                fight.play();
                fight.fault.is_some() || slots.iter().any(|&slot| fight.outcome[slot] > 0)
            })
        };
        let batches = (0..most.div_ceil(SEARCH_BATCH)).into_par_iter();
        let found =
            batches.map_init(|| Fight::new(&board, seed.trial(0), Silent), search).find_map_first(|found| found);
        found.ok_or_else(|| {
            Fault::new(
                format!("{} did not happen in the first {} trials", focus.text, thousands(most)),
                "`speedfactor run` shows whether it can",
            )
            .into()
        })
    }
}

/// One die for each who rolls, from one for each side or one for each roller.
fn initiative_dice(board: &Board, dice: &[i64]) -> Result<Vec<u8>, Fault> {
    let rules = &board.rules.options.initiative;
    let place = Place::option(format!("--dice {}", dice.iter().map(i64::to_string).collect::<Vec<_>>().join(",")));
    let mut sides: Vec<(usize, Side)> = board.figures().map(|(_, side, roller)| (roller, side)).collect();
    sides.sort_unstable();
    sides.dedup();
    let faces = i64::from(rules.die.least())..=i64::from(rules.die.most());
    if let Some(face) = dice.iter().find(|&face| !faces.contains(face)) {
        return Err(place.fault(
            format!("{} rolls {} for initiative, which cannot show {face}", board.rules.name, rules.die),
            format!("give numbers from {} to {}", rules.die.least(), rules.die.most()),
        ));
    }
    match dice {
        [one, other] if one == other && rules.reroll_ties => {
            Err(place.fault(format!("{} rolls a tie again", board.rules.name), "give the dice that settled it"))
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
                format!("give one for each side, as in --dice 5,2{each}"),
            ))
        }
    }
}

impl DiceGrid {
    /// The grid for two rivals, where one die a side decides between them.
    pub(crate) fn new(board: &Board, rivals: [&str; 2]) -> Option<Self> {
        /// Enough to notice that random targets or other dice also have a say.
        const TRIES: u64 = 12;
        let die = Some(board.rules.options.initiative.die)
            .filter(|die| die.count == 1 && die.plus == 0 && (2..=LARGEST_GRID).contains(&die.sides))?;
        let slot = |metric, [one, other]: [&str; 2]| {
            board
                .measures()
                .iter()
                .find(|row| row.metric == metric && row.subject == one && row.versus == other)
                .map(|row| row.slot)
        };
        let slots = [
            slot(Metric::ActsFirst, rivals)?,
            slot(Metric::Simultaneous, rivals)?,
            slot(Metric::ActsFirst, [rivals[1], rivals[0]])?,
        ];
        if board.size() > 100 || board.scenario.surprise {
            return None;
        }
        let seed = Seed::new(0);
        let mut fight =
            Fight::new(board, Given { initiative: Vec::new(), surprise: None, rest: seed.trial(0) }, Silent);
        let mut cell = |one: u32, other: u32| {
            fight.dice.initiative = vec![initiative_dice(board, &[one.into(), other.into()]).ok()?];
            let mut verdicts = (0..TRIES).map(|trial| {
                fight.dice.rest = seed.trial(trial);
                fight.rehearse();
                slots.iter().position(|&slot| fight.outcome[slot] == 1)
            });
            let first = verdicts.next()?;
            first.filter(|_| verdicts.all(|verdict| verdict == first))
        };
        let cells =
            (1..=die.sides).map(|one| (1..=die.sides).map(|other| cell(one, other).unwrap_or(3)).collect()).collect();
        Some(Self { rules: board.rules.name.clone(), rivals: rivals.map(str::to_owned), cells })
    }
}
