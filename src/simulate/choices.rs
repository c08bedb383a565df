//! What `best` and `worth` choose among. A runner is some of the choices taken together, and is played as one arm.

use serde::{Deserialize, Serialize};

use super::{Arm, Question, Study};
use crate::engine::Opening;
use crate::error::{Error, Fault, Result};
use crate::input::Note;
use crate::limits;
use crate::message::{Message, Remedy};
use crate::names;
use crate::scenario::{Action, Thing, Way, Whose};

/// What is chosen in an adventure.
const REST: &str = "rest";

/// By their places among the choices.
pub type Runner = Vec<usize>;

/// What the report must know of an arm that its figures do not say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tried {
    pub rules: String,
    pub labels: Vec<String>,
    pub what: What,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Orders(Vec<Order>),
    /// With the reason, if it has changed no trial.
    Step {
        thing: Thing,
        name: String,
        way: Way,
        why_not: Option<String>,
    },
}

/// How one combatant is to begin a fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// The combatant.
    pub who: String,
    /// The order in words.
    pub name: String,
    /// The fields that give it, each as it is typed in a file: `target = "Wizard"`.
    pub fields: Vec<String>,
}

pub enum Choices {
    /// Ways for one combatant, or each of a side, to begin a fight.
    Openings { arm: Box<Arm>, openings: Vec<Opening>, whose: Whose },
    /// Each is whole in itself.
    Arms(Vec<Arm>),
}

impl Choices {
    /// `None` if the runner is not made of these.
    pub fn arm(&self, runner: &[usize]) -> Option<Arm> {
        let (arm, openings, whose) = match self {
            Self::Arms(arms) => return arms.get(*runner.first()?).cloned(),
            Self::Openings { arm, openings, whose } => (arm, openings, whose),
        };
        let picked: Vec<&Opening> = runner.iter().map(|&nth| openings.get(nth)).collect::<Option<_>>()?;
        let everyone = &arm.setup.encounter.scenario.combatants;
        let has_orders = |&at: &usize| {
            let orders = &everyone[at].orders;
            orders.actions.iter().any(|&own| own != Action::Auto)
                || !orders.aims.is_empty()
                || orders.opens_with.is_some()
        };
        let label = match picked[..] {
            [] if whose.members.iter().any(has_orders) => "the orders as written".to_owned(),
            [] => "default play".to_owned(),
            [only] if !whose.is_a_side => only.name(),
            _ => picked
                .iter()
                .map(|own| format!("{}: {}", everyone[own.who].name, own.name()))
                .collect::<Vec<_>>()
                .join("; "),
        };
        let setup = arm.setup.opening_with(&picked);
        let day = arm.day.as_ref().map(|day| day.beginning_with(setup.clone()));
        Some(Arm { setup, day, ..arm.labelled(label) })
    }

    pub fn arms(&self, runners: &[Runner]) -> Result<Vec<Arm>> {
        let arms = runners.iter().map(|runner| self.arm(runner)).collect::<Option<Vec<_>>>();
        arms.filter(|arms| !arms.is_empty()).ok_or_else(super::share::stray)
    }

    /// Those that name no mark, each by itself.
    pub fn plain(&self) -> Vec<Runner> {
        match self {
            Self::Arms(arms) => (0..arms.len()).map(|nth| vec![nth]).collect(),
            Self::Openings { openings, .. } => {
                (0..openings.len()).filter(|&nth| openings[nth].mark.is_none()).map(|nth| vec![nth]).collect()
            }
        }
    }

    /// What a user would type to have a runner played.
    pub fn orders(&self, runner: &[usize]) -> Option<What> {
        let Self::Openings { arm, openings, .. } = self else { return None };
        let scenario = &arm.setup.encounter.scenario;
        let order = |&nth: &usize| {
            let (own, one) = (&openings[nth], &scenario.combatants[openings[nth].who]);
            Order { who: one.name.clone(), name: own.name(), fields: own.orders.as_fields(one, scenario) }
        };
        Some(What::Orders(runner.iter().map(order).collect()))
    }
}

impl Arm {
    /// The same, as one value of the axis that a question adds.
    pub(super) fn labelled(&self, label: String) -> Self {
        Self { labels: [&self.labels[..], &[label]].concat(), ..self.clone() }
    }

    /// An adventure of one encounter has a first round, as a fight has.
    pub(crate) fn is_asked_where_to_rest(&self, who: &str) -> bool {
        self.day.is_some() && (self.fights().len() > 1 || names::same(who, REST))
    }

    /// In an adventure, only the party can be asked about.
    pub(crate) fn whose(&self, who: &str) -> Result<Whose> {
        let whose = self.setup.encounter.scenario.whose(who)?;
        if self.day.as_ref().is_some_and(|day| whose.members.iter().any(|&at| at >= day.party())) {
            let cause = format!("{} is not of the party, and an adventure's figures are the party's", whose.name);
            return Err(Fault::new(cause, "ask about one of the party, or make the encounter a fight by itself").into());
        }
        if whose.members.len() > limits::ASKED_ABOUT {
            let cause = format!(
                "{} has {} entries, past the limit of {}",
                whose.name,
                whose.members.len(),
                limits::ASKED_ABOUT
            );
            return Err(
                Fault::new(cause, "ask about one of them, or make alike combatants one group with `count`").into()
            );
        }
        Ok(whose)
    }
}

impl Study {
    /// Those of its question, and notes of what is not tried.
    pub(super) fn choices(&self, arm: &Arm) -> Result<(Choices, Vec<Note>)> {
        match &self.question {
            Question::Worth { who } => {
                let changes = self.changes(arm, who)?;
                Ok((Choices::Arms(changes.arms), changes.notes))
            }
            Question::Best { who } if arm.is_asked_where_to_rest(who) => Ok((places_to_rest(arm, who)?, Vec::new())),
            Question::Best { who } => openings(arm, arm.whose(who)?),
            _ => Err(super::share::stray()),
        }
    }
}

fn places_to_rest(arm: &Arm, who: &str) -> Result<Choices> {
    let places = arm.day.iter().flat_map(|day| day.places_to_rest());
    let arms: Vec<Arm> = places.map(|(label, day)| Arm { day: Some(day), ..arm.labelled(label) }).collect();
    match (names::same(who, REST), arms.len()) {
        (true, 2..) => Ok(Choices::Arms(arms)),
        (true, _) => Err(Fault::new("the adventure has no place for a night's rest", "add an encounter").into()),
        (false, _) => {
            let cause = format!("an adventure has many first rounds, so no one of them can be asked of {who}");
            Err(Fault::new(cause, Message::with_flags("ask of one fight, or ask where to rest", ": --for rest")).into())
        }
    }
}

fn openings(arm: &Arm, whose: Whose) -> Result<(Choices, Vec<Note>)> {
    let (scenario, mut all, mut notes) = (&arm.setup.encounter.scenario, Vec::new(), Vec::new());
    for (who, one) in whose.members.iter().map(|&who| (who, &scenario.combatants[who])) {
        if one.arrives > 1 && !whose.is_a_side {
            let cause = format!("{} arrives in round {}, and so declares nothing in the first", one.name, one.arrives);
            let fault =
                one.place_of("arrives").fault(cause, "ask about another, or compare orders for it with `action`");
            return Err(Error::from(fault));
        } else if one.arrives == 1 {
            let (own, untried) = arm.setup.openings(who);
            let note = |magic| Note::new(&one.name, format!("{magic} is not tried: it is out of reach in round 1"));
            notes.extend(untried.into_iter().map(note));
            // Most of a side's openings are never shown.
            for own in own.iter().filter(|own| own.mark.is_none() && !whose.is_a_side) {
                notes.extend(own.notes.iter().map(|note| note.clone().after(&format!("with \"{}\", ", own.name()))));
            }
            all.extend(own);
        }
    }
    let declared: Vec<String> = all.iter().filter(|own| own.mark.is_none()).map(Opening::name).collect();
    if !whose.is_a_side {
        // Each of these is one of its declarations at a mark.
        all.retain(|own| own.declaration.is_some());
        let mut marks: Vec<&str> = all.iter().filter_map(|own| own.mark.as_deref()).collect();
        marks.sort_unstable();
        marks.dedup();
        let tried = format!("{} were tried as marks, and are shown where they do better", names::listed(&marks, "and"));
        notes.extend((!marks.is_empty()).then(|| Note::new(&whose.name, tried)));
    }
    if all.len() <= whose.members.len().min(declared.len()) {
        let only = declared.first().filter(|_| !whose.is_a_side).map_or(String::new(), |own| format!(" but \"{own}\""));
        let mend = Remedy::Set("distance", "60").after("give it spells or a missile, or start the sides apart: ");
        return Err(Fault::new(format!("{} has no choice{only}", whose.name), mend).into());
    }
    notes.extend(whose.doubt(scenario));
    Ok((Choices::Openings { arm: Box::new(arm.clone()), openings: all, whose }, notes))
}
