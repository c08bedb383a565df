//! What `best`, `even` and `worth` have in common: each tries some arms for ever more trials, and decides
//! from that what to try next. None knows whether they are played or recalled from shares.

use super::choices::{Choices, Runner};
use super::plan::Heats;
use super::precision::FIRST_TRIALS;
use super::share::{Scope, Selection};
use super::worth::{self, Changes};
use super::{Arm, Finding, Method, Progress, Question, Study, best, even};
use crate::error::Result;

/// Fewer trials than this tell too little to go by.
const FEWEST: u64 = 500;

/// Gives the findings of a selection's arms.
pub type Settle<'a> = dyn Fn(&Selection, &[&Arm], Method, &Progress) -> Result<Vec<Finding>> + 'a;

/// Ever longer runs, each four times the last and the first of at most `first`, up to the method itself.
pub fn stages(method: Method, first: u64) -> Vec<Method> {
    // By default the stages end where the intervals are read in any case, so that no trial is played twice.
    let most = if method == Method::Auto { 16 * FIRST_TRIALS } else { method.usual_trials() };
    let shorter = (1..).map(|nth| most >> (2 * nth)).take_while(|&trials| trials >= FEWEST);
    let mut stages = vec![method];
    for trials in shorter {
        stages.push(Method::Trials(trials));
        if stages.len() > 3 && trials <= first {
            break;
        }
    }
    stages.reverse();
    stages
}

impl Study {
    /// Whether arms that are played together each get their difference from the first.
    pub(super) fn pairs(&self) -> bool {
        self.compared || matches!(self.question, Question::Best { .. } | Question::Worth { .. })
    }

    /// Searches each arm of a cell.
    pub(super) fn searches(&self, cell: usize, settle: &Settle, progress: &Progress) -> Result<Vec<Finding>> {
        let arms = self.arms_in_a_cell();
        let mut findings = Vec::new();
        for arm in 0..arms {
            findings.extend(self.search(cell, arm, settle, &progress.part(1.0 / arms as f64))?);
        }
        Ok(findings)
    }

    pub(super) fn search(&self, cell: usize, arm: usize, settle: &Settle, progress: &Progress) -> Result<Vec<Finding>> {
        let against = |foes| -> Result<Arm> { Ok(self.arms_against(cell, Some(arm), foes)?.remove(0)) };
        let own = against(None)?;
        let play = |choices: &Choices, runners: &[Runner], method, is_a_heat, progress: &Progress| {
            let selection = Selection(Scope::Choices { cell, arm, runners: runners.to_vec(), is_a_heat });
            let mut findings =
                settle(&selection, &choices.arms(runners)?.iter().collect::<Vec<_>>(), method, progress)?;
            findings.iter_mut().zip(runners).for_each(|(finding, runner)| finding.what = choices.orders(runner));
            Ok(findings)
        };
        match (&self.question, self.goal(&own)?) {
            (Question::Best { .. }, Some(goal)) => {
                let (choices, _) = self.choices(&own)?;
                let heats = Heats {
                    play: &|runners, method| play(&choices, runners, method, true, &progress.unseen()),
                    method: self.method.for_these(&[&own.setup.encounter]),
                    goal: &goal,
                };
                let runners = match &choices {
                    Choices::Openings { openings, whose, .. } if whose.is_a_side => {
                        let mut both = vec![Vec::new(), heats.plan(openings)?];
                        both.dedup();
                        return play(&choices, &both, self.method, false, progress);
                    }
                    Choices::Openings { openings, .. } => heats.declarations(openings)?,
                    Choices::Arms(_) => choices.plain(),
                };
                let race = |some: &[usize], method, progress: &Progress| {
                    play(
                        &choices,
                        &some.iter().map(|&nth| runners[nth].clone()).collect::<Vec<_>>(),
                        method,
                        false,
                        progress,
                    )
                };
                best::race(runners.len(), race, self.method, &goal, progress)
            }
            (Question::Worth { who }, Some(goal)) => {
                let Changes { arms, steps, .. } = self.changes(&own, who)?;
                let choices = Choices::Arms(arms);
                let weigh = |runners: &[Runner], method, is_a_heat: bool| {
                    play(&choices, runners, method, is_a_heat, &progress.part(f64::from(u8::from(!is_a_heat))))
                };
                worth::weigh((&own, &steps), weigh, self.method, (&goal, &own.whose(who)?.name))
            }
            (&Question::Even { chance, .. }, Some(goal)) => {
                let play = |count, method, progress: &Progress| {
                    let selection = Selection(Scope::Foes { cell, arm, count });
                    Ok(settle(&selection, &[&against(Some(count))?], method, progress)?.remove(0))
                };
                let method = self.method.for_these(&[&own.setup.encounter]);
                even::bisect(&play, method, (&goal, chance), progress)
            }
            _ => Ok(Vec::new()),
        }
    }
}
