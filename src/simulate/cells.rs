//! A study laid out as cells, each a few arms that meet the same dice, and all checked before any is played.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::study::option;
use super::{Aside, Caveats, Goal, Method, Question, Study};
use crate::dice::Dice;
use crate::engine::{Day, Fight, Measure, Measures, Setup};
use crate::error::{Error, Fault, Place, Result};
use crate::input::Node;
use crate::limits;
use crate::message::{Message, Remedy};
use crate::names::thousands;
use crate::rules::Ruleset;
use crate::scenario::{self, Axis, Draft, Fields, Omission, Scenario, Stop};
use crate::sides::Side;

/// Cells that are checked before their notes, which mostly repeat, are thinned out.
const SURVEYED_AT_ONCE: usize = 256;
/// A study of more arms than this is too large for any one of them to be remarked on.
pub(super) const MOST_REMARKED: usize = 2_000;
/// The most numbers that `even` tries: it doubles, then halves the gap, and then tries two neighbours.
const MOST_TRIED: usize = 2 * limits::EVEN_FOES.ilog2() as usize + 4;

/// The most rows of results that some fights can come to.
#[derive(Clone, Copy, Default)]
struct Rows {
    figures: u64,
    lengths: u64,
}

impl Rows {
    fn of(arm: &Arm) -> Self {
        let rounds = arm.setup.encounter.last_round;
        let lengths = if rounds > 1 && arm.day.is_none() { rounds.into() } else { 0 };
        Self { figures: arm.measures().rows.len() as u64, lengths }
    }

    fn and(self, more: Self) -> Self {
        Self { figures: self.figures + more.figures, lengths: self.lengths + more.lengths }
    }

    fn times(self, count: usize) -> Self {
        Self { figures: self.figures * count as u64, lengths: self.lengths * count as u64 }
    }

    fn check(self) -> Result<(), Fault> {
        let within = |rows: u64, most: usize, what: &str, mend: Message| {
            let [own, limit] = [rows, most as u64].map(thousands);
            let fault = Fault::new(format!("the sweep could have {own} rows {what}, past the limit of {limit}"), mend);
            if rows > most as u64 { Err(fault) } else { Ok(()) }
        };
        let [group, shorten] = [
            "vary fewer values, or make alike combatants one group with `count`".into(),
            Remedy::Set("rounds", "100").after("vary fewer values, or end the fights sooner: "),
        ];
        within(self.figures, limits::ROWS, "of results", group)?;
        within(self.lengths, limits::LENGTH_ROWS, "for the lengths of its fights", shorten)
    }
}

/// One cell under one ruleset, ready to play.
#[derive(Clone)]
pub struct Arm {
    /// Its place on each of the study's axes, and last among the rulesets.
    pub at: Vec<usize>,
    /// Its value on each axis.
    pub labels: Vec<String>,
    /// The fight; or an adventure's first.
    pub setup: Setup,
    pub day: Option<Day>,
}

impl Arm {
    pub fn measures(&self) -> &Measures {
        self.day.as_ref().map_or(self.setup.encounter.measures(), Day::measures)
    }

    /// An adventure's, each with its encounter's name; or the one, which has none.
    pub fn fights(&self) -> Vec<(&str, &Setup)> {
        self.day.as_ref().map_or_else(
            || vec![("", &self.setup)],
            |day| day.legs().iter().map(|leg| (&*leg.name, &leg.setup)).collect(),
        )
    }

    /// Its [`fights`](Self::fights), ready to be played.
    pub fn ready<D: Dice>(&self, dice: impl Fn() -> D) -> Vec<Fight<'_, D>> {
        self.fights().into_iter().map(|(_, setup)| setup.fight(dice())).collect()
    }

    /// What is measured when all is over.
    pub fn final_rows(&self) -> impl Iterator<Item = &Measure> {
        self.measures().rows.iter().filter(|row| row.after.is_empty())
    }

    /// An adventure's.
    pub fn encounters(&self) -> Vec<String> {
        self.day.iter().flat_map(Day::legs).map(|leg| leg.name.clone()).collect()
    }
}

/// A draft that has been checked.
#[derive(Clone)]
enum Checked {
    Fight(Arc<Scenario>),
    /// With the number of the party's entries.
    Adventure(Arc<[Stop]>, usize),
}

impl Checked {
    fn new(draft: &Draft, rules: Option<&Ruleset>) -> Result<Self> {
        Ok(match draft.is_an_adventure() {
            true => Self::Adventure(draft.stops(rules)?.into(), draft.names().len()),
            false => Self::Fight(Arc::new(draft.check(rules)?)),
        })
    }

    fn ready(self, ruleset: Arc<Ruleset>, takes_shortcuts: bool) -> Result<(Setup, Option<Day>)> {
        Ok(match self {
            Self::Fight(scenario) => (Setup::new(scenario, ruleset, takes_shortcuts)?, None),
            Self::Adventure(stops, party) => {
                let day = Day::new(&stops, party, &ruleset, takes_shortcuts)?;
                (day.first().clone(), Some(day))
            }
        })
    }
}

/// A ruleset, with those of some changes that are to its options.
fn with_options<'a>(ruleset: Arc<Ruleset>, changes: impl Iterator<Item = (&'a str, &'a Node)>) -> Result<Arc<Ruleset>> {
    let mut options = changes.filter_map(|(key, node)| Some((option(key)?, node)));
    options.try_fold(ruleset, |ruleset, (option, node)| ruleset.with(option, node.clone()))
}

impl Study {
    /// A comparison is between two files, or else along the rulesets, or else along the last option
    /// that is varied, a list that is ranked, or the last field. `None` is the rulesets.
    pub(crate) fn compared_axis(&self) -> Option<usize> {
        if !self.compared {
            return None;
        }
        let alone = self.loaded_rules().is_ok_and(|rulesets| rulesets.len() == 1);
        let of_options = self.axes.iter().rposition(|axis| option(&axis.key).is_some());
        let last = || self.axes.iter().rposition(|axis| axis.values.len() > 1);
        let of_fields = || self.contest().map(|own| own.entrants).or_else(last);
        self.files_axis().or(of_options.or_else(of_fields).filter(|_| alone))
    }

    /// How many values each axis has, and last the rulesets.
    fn extents(&self) -> Vec<usize> {
        let rulesets = self.loaded_rules().map_or(1, <[_]>::len);
        self.axes.iter().map(|axis| axis.values.len()).chain([rulesets]).collect()
    }

    /// The dimension that runs through the arms of one cell.
    fn inner(&self) -> usize {
        self.compared_axis().unwrap_or(self.axes.len())
    }

    pub(super) fn arms_in_a_cell(&self) -> usize {
        self.extents()[self.inner()]
    }

    pub(crate) fn cells(&self) -> usize {
        let mut extents = self.extents();
        extents.remove(self.inner());
        extents.into_iter().fold(1, usize::saturating_mul)
    }

    /// The fields that are set at some place on the axes. A named option's go last, and so prevail.
    fn changes_at<'a>(&'a self, at: &'a [usize]) -> impl Iterator<Item = Vec<(&'a str, &'a Node)>> {
        let those =
            move |are_options| self.axes.iter().zip(at).filter(move |(axis, _)| axis.is_of_options == are_options);
        [false, true]
            .into_iter()
            .map(move |are_options| those(are_options).flat_map(|(axis, &at)| axis.changes(at)).collect())
    }

    /// The scenario at some place on the axes.
    pub(super) fn draft_at(&self, at: &[usize]) -> Result<Draft> {
        let through_drafts = self.axes.iter().zip(at).rev().filter(|(axis, _)| axis.is_of_drafts());
        let nth = through_drafts.fold(0, |nth, (axis, at)| nth * axis.values.len() + at);
        let mut draft = self.drafts().nth(nth).unwrap_or(&self.draft).clone();
        for changes in self.changes_at(at) {
            draft.set_all(changes.into_iter().filter(|(key, _)| option(key).is_none()))?;
        }
        Ok(draft)
    }

    /// The encounters of one cell, which all meet the same dice.
    pub(crate) fn arms(&self, cell: usize) -> Result<Vec<Arm>> {
        self.arms_against(cell, None, None)
    }

    /// The first arm in which nothing that varies is `none`: the one that shows who has what.
    pub(crate) fn fullest_arm(&self) -> Result<Arm> {
        let is_full = |axis: &Axis, at: usize| axis.changes(at).iter().all(|(_, node)| !scenario::is_none(node));
        let first = |axis: &Axis| (0..axis.values.len()).find(|&at| is_full(axis, at)).unwrap_or(0);
        let at: Vec<usize> = self.axes.iter().map(first).chain([0]).collect();
        let (extents, inner) = (self.extents(), self.inner());
        let cell = (0..at.len()).filter(|&nth| nth != inner).fold(0, |cell, nth| cell * extents[nth] + at[nth]);
        Ok(self.arms_against(cell, Some(at[inner]), None)?.remove(0))
    }

    /// As [`Study::arms`], but perhaps only one of them, and against so many of the foes that `even` counts.
    pub(super) fn arms_against(&self, mut cell: usize, only: Option<usize>, foes: Option<usize>) -> Result<Vec<Arm>> {
        let (extents, inner) = (self.extents(), self.inner());
        let mut at = vec![0; extents.len()];
        for nth in (0..extents.len()).rev().filter(|&nth| nth != inner) {
            (at[nth], cell) = (cell % extents[nth], cell / extents[nth]);
        }
        let rulesets = match self.loaded_rules() {
            Ok(rulesets) => rulesets,
            Err(error) => {
                let faults = Checked::new(&self.draft_at(&at)?, None).err().into_iter().chain([error]);
                return Err(Error::Input(faults.flat_map(Error::into_faults).collect()));
            }
        };
        let changes_the_scenario = self.axes.get(inner).is_some_and(|axis| option(&axis.key).is_none());
        let (mut arms, mut plain) = (Vec::new(), None);
        for value in only.map_or(0..extents[inner], |only| only..only + 1) {
            at[inner] = value;
            let read = |rules| {
                let mut draft = self.draft_at(&at)?;
                foes.into_iter()
                    .try_for_each(|count| draft.count_foes(Node::text(count.to_string(), &Place::Nowhere)))?;
                Checked::new(&draft, rules)
            };
            let ruleset = match self.files_axis().filter(|_| self.own_rules.len() > 1) {
                Some(axis) => self.changed(self.own_rules[at[axis]].clone())?,
                None => rulesets[at[self.axes.len()]].clone(),
            };
            let ruleset = with_options(ruleset, self.changes_at(&at).flatten())?;
            let scenario = match plain.clone() {
                _ if ruleset.changes_combatants() => read(Some(&ruleset))?,
                Some(scenario) if !changes_the_scenario => scenario,
                _ => plain.insert(read(None)?).clone(),
            };
            let labels = self.axes.iter().zip(&at).map(|(axis, &at)| axis.values[at].0.clone());
            let labels = labels.chain(foes.map(|count| count.to_string())).collect();
            let (setup, day) = scenario.ready(ruleset, self.takes_shortcuts)?;
            // Among others, one that is out of range is played and marked, so that they keep their answers.
            if day.is_none() && extents.iter().all(|&extent| extent == 1) {
                Error::unless(setup.out_of_range.clone(), ())?;
            }
            arms.push(Arm { at: at.clone(), labels, setup, day });
        }
        Ok(arms)
    }

    /// One of its arms, with some more fields or options set.
    pub(super) fn arm_with(&self, arm: &Arm, fields: &Fields) -> Result<Arm> {
        let (mut draft, changes) = (self.draft_at(&arm.at)?, || fields.iter().map(|(key, node)| (key.as_str(), node)));
        draft.set_all(changes().filter(|(key, _)| option(key).is_none()))?;
        let ruleset = with_options(arm.setup.encounter.rules.clone(), changes())?;
        let scenario = Checked::new(&draft, Some(&*ruleset).filter(|own| own.changes_combatants()))?;
        let (setup, day) = scenario.ready(ruleset, self.takes_shortcuts)?;
        Ok(Arm { at: arm.at.clone(), labels: arm.labels.clone(), setup, day })
    }

    /// What the study's question is judged by, in some encounter.
    pub(crate) fn goal(&self, arm: &Arm) -> Result<Option<Goal>> {
        let scenario = &arm.setup.encounter.scenario;
        let (side, who) = match &self.question {
            Question::Odds => return Ok(None),
            Question::Best { who } if arm.is_asked_where_to_rest(who) => (Side::First, String::new()),
            Question::Best { who } | Question::Plan { side: who } | Question::Worth { who } => {
                arm.whose(who).map(|whose| (whose.side, whose.name))?
            }
            Question::Even { .. } => {
                let is_counted = |name: &String| self.drafts().any(|draft| draft.uncounted.contains(name));
                let foe = scenario.combatants.iter().find(|one| is_counted(&one.name));
                (foe.map_or(Side::First, |foe| foe.side.other()), String::new())
            }
        };
        let goal = Goal::new(self.judged_by.as_ref(), arm, side, &who)?;
        if matches!(self.question, Question::Even { .. }) && !goal.metric().is_probability() {
            let cause = format!("{} is a mean, and an even fight is found by a chance", goal.metric().name());
            return Err(Fault::new(cause, Remedy::Metric("any_casualty".to_owned()).after("try ")).into());
        }
        Ok(Some(goal))
    }

    /// What must be said of some arms, and how many rows they may come to.
    fn survey(&self, arms: Vec<Arm>) -> Result<(Caveats, Rows)> {
        let (mut all, mut rows) = (Caveats::default(), Rows::default());
        for arm in &arms {
            self.goal(arm)?;
            all = arm.fights().into_iter().fold(all, |all, (_, setup)| all.and(Caveats::of(setup)));
            let findings = match &self.question {
                Question::Odds => {
                    if arm.day.is_none() && self.cells() * self.arms_in_a_cell() <= MOST_REMARKED {
                        all.asides.extend(Aside::of(arm, self));
                    }
                    1
                }
                Question::Even { .. } => MOST_TRIED,
                _ => {
                    let (choices, mut notes) = self.choices(arm)?;
                    let choices = choices.arms(&choices.plain())?;
                    choices.iter().try_for_each(|own| self.goal(own).map(drop))?;
                    all.notes.append(&mut notes);
                    choices.len()
                }
            };
            rows = rows.and(Rows::of(arm).times(findings));
        }
        Ok((all, rows))
    }

    /// Checks every cell before any is played.
    pub(crate) fn vet(&self) -> Result<Caveats> {
        self.check_size()?;
        let (arms, cells) = (self.arms_in_a_cell(), self.cells());
        // What is wrong with the first cell is most often wrong with them all, and the rest are as large.
        let first = self.arms_against(0, Some(0), None)?;
        if self.compared && arms < 2 {
            return Err(Fault::new(
                "a comparison needs two rulesets or more, two files, or a field that varies",
                Message::with_flags(
                    "give it something to compare",
                    ": add --rules A,B or --rules all, a second file, or --vary FIELD=A,B",
                ),
            )
            .into());
        }
        let first = self.survey(first)?;
        first.1.times(arms * cells).check()?;
        let (first, mut rows) = if arms == 1 { first } else { self.survey(self.arms(0)?)? };
        let mut found = vec![Ok(first)];
        if matches!(self.question, Question::Even { .. }) {
            // The number of foes is not among what is held fixed.
            found.extend([1, 2].map(|foes| Ok(self.survey(self.arms_against(0, None, Some(foes))?)?.0)));
        }
        let (mut all, mut seen, mut faults) = (
            Caveats::noting([self.notes.clone(), self.draft.idle_armour(&self.axes)].concat()),
            FxHashSet::default(),
            Vec::new(),
        );
        for start in (1..=cells).step_by(SURVEYED_AT_ONCE) {
            let batch = (start..cells.min(start + SURVEYED_AT_ONCE)).into_par_iter();
            for survey in batch.map(|cell| self.survey(self.arms(cell)?)).collect::<Vec<_>>() {
                rows = rows.and(survey.as_ref().map_or(Rows::default(), |survey| survey.1));
                found.push(survey.map(|survey| survey.0));
            }
            rows.check()?;
            for caveats in found.drain(..) {
                match caveats {
                    Ok(caveats) => all = all.and(caveats),
                    Err(error) => {
                        faults.extend(error.into_faults().into_iter().filter(|fault| seen.insert(fault.cause.clone())))
                    }
                }
            }
            all.drop_repeats();
        }
        Error::unless(faults, ())?;
        all.finished(!self.is_matchup)
    }

    /// Refuses to play an adventure that could have no figures.
    pub(super) fn check_adventure(&self, caveats: &Caveats) -> Result<()> {
        let fault = match self.method {
            _ if !self.draft.is_an_adventure() => return Ok(()),
            Method::Exact => Fault::new(
                "an adventure, or a rolled number of foes, has too many outcomes to count",
                Message::with_flags("sample it", ": leave out --exact"),
            ),
            _ if caveats.unsimulated.is_empty() => return Ok(()),
            _ => {
                let (arms, mut seen) = (self.arms(0)?, FxHashSet::default());
                let fights = arms.iter().flat_map(Arm::fights);
                let each = fights.flat_map(|(name, setup)| {
                    let owners = setup.encounter.scenario.omissions.unsimulated.chunk_by(|a, b| a.owner == b.owner);
                    owners.map(move |own| self.draft.lay_to(name, &own[0].owner, Omission::fault(own)))
                });
                Error::unless(each.filter(|fault| seen.insert(fault.cause.clone())).collect(), ())?;
                // It is only in a later cell of a sweep.
                Omission::fault(&caveats.unsimulated)
            }
        };
        Err(fault.into())
    }

    pub(super) fn check_size(&self) -> Result<()> {
        if self.extents().into_iter().fold(1, usize::saturating_mul) > limits::CELLS {
            let place = self.axes.last().map_or(Place::Nowhere, |axis| axis.values[0].1.place.clone());
            return Err(scenario::too_many(&place).into());
        }
        let fault = match self.method {
            Method::Trials(0) => {
                Fault::new("there must be at least 1 trial", Message::with_flags("ask for more", ": try --trials 1M"))
            }
            Method::Trials(trials) if trials > limits::TRIALS => Fault::new(
                format!("the trials are past the limit of {}", thousands(limits::TRIALS)),
                "a million gives a margin of 0.1 points",
            ),
            Method::Margin(margin) if !(margin > 0.0 && margin < 0.5) => Fault::new(
                "the margin must be more than 0% and less than 50%",
                Message::with_flags("give one between the two", ": try --margin 0.05%"),
            ),
            _ if self.arms_in_a_cell() > limits::COMPARED => Fault::new(
                format!(
                    "the comparison is past the limit of {} rulesets or values",
                    thousands(limits::COMPARED as u64)
                ),
                Message::with_flags("compare fewer", ", or sweep the values with `run`"),
            ),
            _ if self.threads > limits::THREADS => Fault::new(
                format!("the threads are past the limit of {}", limits::THREADS),
                Message::with_flags("ask for fewer", ", or leave --threads out to use every core"),
            ),
            _ if matches!(self.question, Question::Even { chance: Some(own), .. } if !(own > 0.0 && own < 1.0)) => {
                Fault::new(
                    "the chance must be more than 0% and less than 100%",
                    Message::with_flags("give one between the two", ": try --chance 90%"),
                )
            }
            _ if self.compared && self.question != Question::Odds => {
                Fault::new("`best`, `worth` and `even` cannot also be compared", "leave the comparison out")
            }
            _ => return Ok(()),
        };
        Err(fault.into())
    }
}
