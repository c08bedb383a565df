//! How results were made: all that is needed to repeat the run or to redraw its charts.

use serde::{Deserialize, Serialize};

use crate::engine::Day;
use crate::error::Result;
use crate::input::{Note, Weight};
use crate::message::Message;
use crate::names;
use crate::scenario::{Axis, Given, Magic, Omission, Rounds, Whose};
use crate::sides::Side;
use crate::simulate::{Arm, Aside, Caveats, Contest, Counted, DiceGrid, Focus, Goal, Method, Question, Study, Tried};

/// The version of the saved format.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    pub name: String,
    #[serde(default)]
    pub title: String,
    pub summary: String,
    /// What another game's ruleset takes from the first edition.
    #[serde(default)]
    pub borrows: String,
    /// The ways that two initiative dice can fall: the 36 in 21/36.
    pub throws: u64,
    pub toml: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Combatant {
    pub name: String,
    pub side: usize,
    pub count: usize,
    /// It has a first spell, whose fate is measured unless it is withheld.
    #[serde(default)]
    pub casts: bool,
    /// It has nothing to attack with.
    #[serde(default)]
    pub is_unarmed: bool,
    /// Those that each member begins with.
    #[serde(default)]
    pub spells: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct About {
    pub format: u32,
    pub version: String,
    pub title: String,
    pub command: Option<String>,
    /// The files that the command reads, by their paths within the report's folder.
    #[serde(default)]
    pub inputs: Vec<(String, String)>,
    /// As text, since a large seed does not survive JSON as a number.
    pub seed: String,
    /// What `--margin` asked for.
    pub margin: Option<f64>,
    /// How many rows the results have, so that a table cut short is noticed.
    pub rows: usize,
    pub axes: Vec<String>,
    /// An adventure's, in order. They are the values of the last axis.
    #[serde(default)]
    pub encounters: Vec<String>,
    #[serde(default)]
    pub trials: u64,
    #[serde(default)]
    pub question: Question,
    #[serde(default)]
    pub goal: Option<Goal>,
    /// What each choice of `best` and each change of `worth` is.
    #[serde(default)]
    pub tried: Vec<Tried>,
    /// What is the same in every cell, in words.
    #[serde(default)]
    pub setting: String,
    /// The spells of a list that go off and do nothing, each with why.
    #[serde(default)]
    pub wasted: Vec<(String, String)>,
    /// Each file of a comparison has its own ruleset, so rulesets are no dimension.
    #[serde(default)]
    pub rules_go_with_files: bool,
    /// The axis along which differences are taken, when it is not the rulesets.
    pub compared_axis: Option<usize>,
    /// Where a list is ranked by its average against several foes.
    #[serde(default)]
    pub contest: Option<Contest>,
    pub sides: [String; 2],
    pub combatants: Vec<Combatant>,
    /// The two whose order is of most interest: one of each side.
    pub rivals: [String; 2],
    pub is_matchup: bool,
    #[serde(default)]
    pub shows_gains: bool,
    pub to_the_finish: bool,
    pub focus: Option<Focus>,
    /// What could change the answer, and then the rest.
    pub notes: Vec<Message>,
    #[serde(default)]
    pub details: Vec<Message>,
    #[serde(default)]
    pub asides: Vec<Aside>,
    /// What figures are withheld for, and what the fight was played without.
    #[serde(default)]
    pub unsimulated: Vec<Omission>,
    #[serde(default)]
    pub left_out: Vec<Omission>,
    pub dice_grids: Vec<DiceGrid>,
    /// Ruleset options that were set for this run.
    pub rule_changes: Vec<String>,
    pub scenario: String,
    pub rules: Vec<Rules>,
}

impl About {
    pub fn is_an_adventure(&self) -> bool {
        !self.encounters.is_empty()
    }

    pub fn casts(&self, name: &str) -> bool {
        self.combatants.iter().any(|one| one.casts && one.name == name)
    }

    pub(super) fn new(study: &Study, focus: Option<Focus>, mut caveats: Caveats, rows: usize) -> Result<Self> {
        let (arms, fullest) = (study.arms(0)?, study.fullest_arm()?);
        let scenario = &fullest.setup.encounter.scenario;
        // A caster against the first of his foes, or else the first of each side.
        let caster = scenario.combatants.iter().find(|one| one.magic.iter().any(Magic::is_cast));
        let rivals = Side::BOTH.map(|side| {
            caster.filter(|one| one.side == side).or(scenario.on_side(side).next()).map_or("", |one| &one.name)
        });
        let rules = |rules: &std::sync::Arc<crate::Ruleset>| {
            let die = rules.options.initiative.die;
            Rules {
                name: rules.name.clone(),
                title: rules.title.clone(),
                borrows: rules.borrows.clone(),
                summary: rules.summary.clone(),
                throws: u64::from(die.sides).saturating_pow(2 * die.count),
                toml: rules.to_toml(),
            }
        };
        let (title, last_axis, question) = asked(study, &fullest)?;
        let by_encounter = arms[0].day.as_ref().map(|_| "encounter".to_owned());
        let axes: Vec<String> =
            study.axes.iter().map(|axis| axis.name.clone()).chain(last_axis).chain(by_encounter).collect();
        let setting = setting(study, &arms, &caveats.setting.unwrap_or_default());
        let mut rulesets = study.loaded_rules()?.to_vec();
        rulesets.extend(arms.iter().map(|arm| arm.setup.encounter.rules.clone()));
        let mut seen = rustc_hash::FxHashSet::default();
        rulesets.retain(|own| seen.insert(own.name.clone()));
        Ok(Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            title,
            trials: 0,
            question,
            tried: Vec::new(),
            goal: study.goal(&arms[0])?,
            setting,
            wasted: study.wasted(&mut caveats.asides)?,
            rules_go_with_files: rulesets.len() > study.loaded_rules()?.len(),
            command: None,
            inputs: Vec::new(),
            seed: study.seed.to_string(),
            margin: if let Method::Margin(margin) = study.method { Some(margin) } else { None },
            rows,
            encounters: arms[0].encounters(),
            compared_axis: study.compared_axis(),
            contest: study.contest(),
            sides: scenario.sides.0.clone(),
            combatants: scenario
                .combatants
                .iter()
                .take(arms[0].day.as_ref().map_or(usize::MAX, Day::party))
                .map(|one| Combatant {
                    spells: one.spells().count(),
                    name: one.name.clone(),
                    side: one.side as usize,
                    count: one.count,
                    casts: one.magic.iter().any(Magic::is_cast),
                    // A monster may harm by its abilities alone.
                    is_unarmed: one.melee.is_none()
                        && one.shooting.is_none()
                        && one.magic.is_empty()
                        && (one.class.is_some() || one.traits.is_empty()),
                })
                .collect(),
            rivals: rivals.map(str::to_owned),
            is_matchup: study.is_matchup,
            shows_gains: study.shows_gains,
            to_the_finish: scenario.rounds == Rounds::All,
            focus: focus.filter(|_| study.question == Question::Odds),
            notes: Note::gather(caveats.notes.iter().filter(|own| own.weight > Weight::Detail)),
            details: Note::gather(caveats.notes.iter().filter(|own| own.weight == Weight::Detail)),
            asides: caveats.asides,
            unsimulated: caveats.unsimulated,
            left_out: caveats.left_out,
            dice_grids: arms
                .iter()
                .filter(|_| axes.is_empty())
                .filter_map(|arm| DiceGrid::new(&arm.setup, rivals))
                .collect(),
            rule_changes: study.rule_changes(),
            scenario: study.draft.to_toml() + &Axis::to_toml(&study.axes),
            rules: rulesets.iter().map(rules).collect(),
            axes,
        })
    }
}

/// The title, the axis that the question adds, and the question with its names as the scenario spells them.
fn asked(study: &Study, arm: &Arm) -> Result<(String, Option<String>, Question)> {
    let question = study.question.clone();
    Ok(match &question {
        Question::Odds if let Some(axis) = study.files_axis() => {
            let names: Vec<&str> = study.axes[axis].values.iter().map(|(name, _)| name.as_str()).collect();
            let is_shared = |title: &String| study.drafts().all(|own| own.own_title().as_ref() == Some(title));
            let of_their_names = format!("What changes from {} to {}?", names[0], names::listed(&names[1..], "or"));
            (study.draft.own_title().filter(is_shared).unwrap_or(of_their_names), None, question)
        }
        Question::Odds if study.compared && !study.draft.has_a_title() => {
            (format!("What changes in {}?", study.draft.name()), None, question)
        }
        Question::Odds => (study.draft.title(), None, question),
        Question::Best { who } if arm.is_asked_where_to_rest(who) => {
            ("Where should the party rest for the night?".to_owned(), Some("choice".to_owned()), question)
        }
        Question::Best { who } | Question::Plan { side: who } => match arm.whose(who)? {
            Whose { name: side, is_a_side: true, .. } => {
                (format!("How should {side} open the fight?"), Some("choice".to_owned()), Question::Plan { side })
            }
            Whose { name: who, .. } => {
                (format!("What should {who} declare first?"), Some("choice".to_owned()), Question::Best { who })
            }
        },
        Question::Worth { who } => {
            let who = arm.whose(who)?.name;
            (format!("What is each thing worth to {who}?"), Some("change".to_owned()), Question::Worth { who })
        }
        Question::Even { chance, counted } => {
            let (foes, how_many) = match counted {
                Counted::Kind(name) => (name.as_str(), names::plural(name)),
                Counted::EachKind => ("each kind of foe", "of each kind of foe".to_owned()),
                Counted::Bands(_) => ("foes", "foes".to_owned()),
            };
            let title = match chance {
                None if study.judged_by.is_none() => format!("How many {how_many} make an even fight?"),
                _ => format!("How many {how_many} are too many?"),
            };
            (title, Some(format!("{foes}.count")), question)
        }
    })
}

/// What is the same in every cell; and where files are compared, what each has of its own.
fn setting(study: &Study, arms: &[Arm], common: &[Given]) -> String {
    let own = |arm: &Arm| {
        let mut own = arm.setup.encounter.scenario.setting();
        own.retain(|given| !common.contains(given));
        Some(format!(" · in {}: {}", arm.labels.last()?, Given::line(&own))).filter(|_| !own.is_empty())
    };
    let is_of_files_alone = study.is_of_files && study.axes.len() == 1;
    // One of a large party is described if it is the one who is weighed.
    let scenario = &arms[0].setup.encounter.scenario;
    let weighed = match &study.question {
        Question::Worth { who } if study.axes.is_empty() => scenario.whose(who).ok().filter(|own| !own.is_a_side),
        _ => None,
    };
    let more = weighed.into_iter().flat_map(|whose| scenario.combatants[whose.members[0]].setting());
    let all: Vec<Given> = more.filter(|given| !common.contains(given)).chain(common.iter().cloned()).collect();
    Given::line(&all) + &arms.iter().filter(|_| is_of_files_alone).filter_map(own).collect::<String>()
}
