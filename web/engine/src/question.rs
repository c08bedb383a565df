//! What the controls ask, and the study that answers it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;
use speedfactor::{Draft, Focus, Layout, Matchup, Method, Study, limits};
use tsify::Tsify;

use crate::form::form;
use crate::problem::{Refusal, Result};
use crate::remedies::{IN_AN_EMBED, ON_THE_PAGE};

/// The names by which faults and the command line know the page's two texts.
pub const SCENARIO_FILE: &str = "scenario.toml";
pub const HOUSE_RULE_FILE: &str = "house-rule.toml";
/// How a list of rulesets names the house rule.
pub const HOUSE_RULE: &str = "house-rule";

/// Every worker holds the tallies of every encounter.
const MOST_ENCOUNTERS: usize = 5_000;

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Subject {
    Matchup(Picks),
    Scenario { text: String },
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Ask {
    Odds,
    Sweep {
        field: String,
        values: String,
    },
    Best {
        name: String,
    },
    /// With a field and its values, each of those is one more change to weigh.
    Worth {
        name: String,
        field: String,
        values: String,
    },
    Even {
        against: String,
        percent: u8,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub subject: Subject,
    pub ask: Ask,
    /// Empty for the scenario's own.
    pub rules: Vec<String>,
    /// Empty if none has been made.
    pub house_rule: String,
    pub leave_out: Vec<String>,
    /// Empty for the usual one.
    pub metric: String,
    pub seed: u32,
    /// It is asked in an embed, which has few controls.
    pub is_embedded: bool,
}

/// The files that a scenario or a list of rulesets may name.
pub fn files(house_rule: &str) -> BTreeMap<PathBuf, String> {
    BTreeMap::from([(HOUSE_RULE_FILE.into(), house_rule.to_owned())])
}

pub fn within_limit(bytes: usize) -> Result<()> {
    match bytes as u64 > limits::FILE_BYTES {
        true => Err(Refusal::new("this is past the limit of a megabyte", "check that it is the right file")),
        false => Ok(()),
    }
}

/// An even fight is one that the sides win equally often, which draws may put at less than 50%.
pub fn chance(percent: u8) -> Option<f64> {
    (percent != 50).then(|| f64::from(percent) * 0.01)
}

/// One attacker against one caster. `level` and `distance` are empty for the usual ones.
#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct Picks {
    /// `weapon`, `missile` or `monster`.
    pub attacker: String,
    pub attackers: Vec<String>,
    pub spells: Vec<String>,
    pub level: String,
    pub distance: String,
}

fn matchup(Picks { attacker, attackers, spells, level, distance }: &Picks) -> Result<Matchup> {
    if attackers.is_empty() {
        return Err(Refusal::new("nobody attacks", format!("choose a {attacker} from the list")));
    } else if spells.is_empty() {
        return Err(Refusal::new("nothing is cast", "choose a spell from the list"));
    }
    let given = |kind| (attacker == kind).then(|| attackers.join(","));
    Ok(Matchup {
        weapon: given("weapon"),
        missile: given("missile"),
        monster: given("monster"),
        spell: Some(spells.join(",")),
        level: (!level.is_empty()).then(|| level.clone()),
        distance: (!distance.is_empty()).then(|| distance.clone()),
        ..Matchup::default()
    })
}

impl Question {
    /// The subject under its rulesets, with nothing yet asked of it.
    pub fn setup(&self) -> Result<Study> {
        within_limit(self.house_rule.len())?;
        if self.house_rule.is_empty() && self.names_house_rule() {
            let mend = "make or open one on the House rule tab, or choose other rules";
            return Err(Refusal::new("this is to be played under your house rule, and there is none yet", mend));
        }
        let files = Arc::new(files(&self.house_rule));
        let mut study = match &self.subject {
            Subject::Matchup(picks) => Study::matchup(&matchup(picks)?)?.files(files),
            Subject::Scenario { text } => {
                within_limit(text.len())?;
                let draft = Draft::parse_with(SCENARIO_FILE, text, files)?;
                // The program would head its charts with the file's name, which the page never shows.
                let is_untitled = draft.title() == SCENARIO_FILE;
                let study = Study::new(draft)?;
                if is_untitled { study.set("title", "How does the fight go?")? } else { study }
            }
        };
        study = self.leave_out.iter().fold(study, |study, name| study.leave_out(name));
        if !self.rules.is_empty() {
            study = study.rules(&self.rules.join(","))?;
        }
        Ok(study.seed(self.seed.into()))
    }

    /// Whether it is played under the rule on the House rule tab.
    pub fn names_house_rule(&self) -> bool {
        let own = match &self.subject {
            Subject::Scenario { text } if self.rules.is_empty() && text.contains(HOUSE_RULE) => {
                form(text).map_or(Vec::new(), |form| form.rules_from_outside())
            }
            _ => Vec::new(),
        };
        self.rules.iter().chain(&own).any(|name| name.contains(HOUSE_RULE))
    }

    /// Whether each ruleset is set against the first.
    pub fn compares(&self) -> bool {
        self.rules.len() > 1 && !self.is_search()
    }

    pub fn is_search(&self) -> bool {
        !matches!(self.ask, Ask::Odds | Ask::Sweep { .. })
    }

    fn make_study(&self) -> Result<Study> {
        let setup = self.setup()?;
        let study = match &self.ask {
            Ask::Odds => setup,
            Ask::Sweep { field, values } => setup.vary(field, values)?,
            Ask::Best { name } => setup.best(name),
            Ask::Worth { name, values, .. } if values.is_empty() => setup.worth(name),
            Ask::Worth { name, field, values } => setup.worth(name).vary(field, values)?,
            Ask::Even { against, percent } => setup.even(against, chance(*percent))?,
        };
        let study = self.layout()?.metric.into_iter().fold(study, Study::judged_by);
        if study.encounters()? > MOST_ENCOUNTERS {
            return Err(Refusal::new(
                "this asks for more than 5,000 cases at once, which is the page's limit",
                "choose fewer values or rulesets, or step a range, as in 10..500 by 10",
            ));
        }
        Ok(if self.compares() { study.compare()? } else { study })
    }

    /// The study, which is kept for as long as the same question is asked.
    pub fn study(&self) -> Result<Rc<Study>> {
        thread_local! {
            static LAST: RefCell<Option<(Question, Rc<Study>)>> = const { RefCell::new(None) };
        }
        LAST.with_borrow_mut(|last| match last {
            Some((question, study)) if question == self => Ok(study.clone()),
            _ => Ok(last.insert((self.clone(), Rc::new(self.make_study()?))).1.clone()),
        })
    }

    /// Without a number of trials, it plays as many as the answer needs.
    pub fn study_of(&self, trials: Option<u32>) -> Result<Study> {
        Ok(Study::clone(&*self.study()?).method(trials.map_or(Method::Auto, |trials| Method::Trials(trials.into()))))
    }

    pub fn layout(&self) -> Result<Layout> {
        let metric = (!self.metric.is_empty()).then(|| Focus::new(&self.metric)).transpose()?;
        Ok(Layout { metric, interface: if self.is_embedded { IN_AN_EMBED } else { ON_THE_PAGE }, ..Layout::default() })
    }
}
