//! `worth`: a fight as it stands, and with each small change to one combatant, all on the same dice.

use rayon::prelude::*;

use super::choices::{Runner, What};
use super::precision::{FIRST_TRIALS, to_weigh};
use super::{Arm, Finding, Goal, Method, Study, idle};
use crate::error::{Error, Fault, Result};
use crate::input::Note;
use crate::scenario::{Step, Thing, Way};

/// The label of the fight as it stands.
const UNCHANGED: &str = "no change";
/// By default, the trials of all the changes together. With the first heat they come to less than a million.
const MOST_TRIALS: u64 = 750_000;

pub struct Changes {
    /// The fight as it stands, and then one for each step.
    pub arms: Vec<Arm>,
    pub steps: Vec<Step>,
    pub notes: Vec<Note>,
}

impl Study {
    /// Those of the user's own asking.
    fn asked_steps(&self) -> impl Iterator<Item = Step> {
        self.changes.iter().flat_map(|axis| {
            (0..axis.values.len()).map(|at| {
                let name = format!("{} = {}", axis.name, axis.values[at].0);
                let fields = axis.changes(at).into_iter().map(|(key, node)| (key.to_owned(), node.clone())).collect();
                Step { thing: Thing::Asked, label: name.clone(), name, way: Way::Better, members: Vec::new(), fields }
            })
        })
    }

    fn after(&self, arm: &Arm, step: &Step) -> Result<Arm> {
        let mut changed = self.arm_with(arm, &step.fields)?;
        let [before, after] = [arm, &changed].map(|own| &own.setup.encounter);
        let in_step =
            |&at: &usize| before.scenario.combatants[at].in_step_with(&after.scenario.combatants[at], &before.rules);
        let more: Vec<_> = step.members.iter().flat_map(in_step).collect();
        if !more.is_empty() {
            changed = self.arm_with(arm, &[step.fields.clone(), more].concat())?;
        }
        if self.goal(&changed)? != self.goal(arm)? {
            let cause = "it leaves no such figure to measure";
            return Err(Fault::new(cause, "weigh it by another metric, such as wins").into());
        }
        Ok(changed.labelled(step.label.clone()))
    }

    /// A step that cannot be played is left out with a note, unless the user has asked for it.
    pub(super) fn changes(&self, arm: &Arm, who: &str) -> Result<Changes> {
        let (whose, encounter) = (arm.whose(who)?, &arm.setup.encounter);
        let mut steps = self.draft_at(&arm.at)?.steps(&encounter.scenario, &whose, &encounter.rules);
        steps.extend(self.asked_steps());
        let tried: Vec<Result<Arm>> = steps.par_iter().map(|step| self.after(arm, step)).collect();
        let notes = whose.doubt(&encounter.scenario).into_iter().collect();
        let mut all = Changes { arms: vec![arm.labelled(UNCHANGED.to_owned())], steps: Vec::new(), notes };
        for (step, arm) in steps.into_iter().zip(tried) {
            match arm {
                Ok(arm) => {
                    let is_asked = step.thing == Thing::Asked;
                    all.notes
                        .extend(arm.fights().into_iter().filter(|_| is_asked).flat_map(|(_, own)| own.all_notes()));
                    all.arms.push(arm);
                    all.steps.push(step);
                }
                Err(Error::Input(faults)) if step.thing != Thing::Asked => {
                    let note =
                        |cause| Note::new(&whose.name, format!("\"{}\" is not tried, since {cause}", step.label));
                    all.notes.extend(faults.first().map(|fault| note(&fault.cause)));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(all)
    }
}

/// Whether every figure is the same in every trial.
fn is_unchanged(finding: &Finding) -> bool {
    finding.statistics.iter().filter_map(|own| own.difference).all(|by| by.low == 0.0 && by.high == 0.0)
}

/// The findings for the fight as it stands, and then for each step. `play` is told whether it is only a heat.
pub fn weigh(
    (unchanged, steps): (&Arm, &[Step]),
    play: impl Fn(&[Runner], Method, bool) -> Result<Vec<Finding>>,
    method: Method,
    (goal, who): (&Goal, &str),
) -> Result<Vec<Finding>> {
    let all: Vec<Runner> = (0..=steps.len()).map(|nth| vec![nth]).collect();
    let mut findings = if method == Method::Auto {
        // A heat shows how many trials are needed, and which steps can be spared them.
        let mut findings = play(&all, Method::Trials(FIRST_TRIALS), true)?;
        let runners: Vec<Runner> =
            all.into_iter().filter(|own| own[0] == 0 || !is_unchanged(&findings[own[0]])).collect();
        let gains: Vec<_> = runners.iter().filter_map(|own| goal.gain(&findings[own[0]])).collect();
        let trials = to_weigh(&gains, goal.metric(), MOST_TRIALS / runners.len() as u64);
        for (runner, finding) in runners.iter().zip(play(&runners, Method::Trials(trials), false)?) {
            findings[runner[0]] = finding;
        }
        findings
    } else {
        play(&all, method, false)?
    };
    let doings = std::cell::LazyCell::new(|| idle::Doings::of(unchanged));
    for (finding, step) in findings[1..].iter_mut().zip(steps) {
        let why_not = is_unchanged(finding).then(|| doings.why_not(step, who));
        finding.what = Some(What::Step { thing: step.thing, name: step.name.clone(), way: step.way, why_not });
    }
    Ok(findings)
}
