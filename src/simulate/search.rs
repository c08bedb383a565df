//! What `best` and `even` have in common: each looks at some arms for ever more trials, and decides
//! from that what to look at next. Neither knows whether a look is played or recalled from shares.

use super::share::{Look, Scope};
use super::{Arm, Finding, Method, Progress, Question, Study, best, trials_for};
use crate::error::Result;

/// So many 95% margins are four standard errors: one look in 30,000 is misled.
pub const CLEAR: f64 = 2.05;
/// Fewer trials than this tell too little to go by.
const FEWEST: u64 = 500;

/// Gives the findings of a look's arms.
pub type Settle<'a> = dyn Fn(&Look, &[&Arm], Method, &Progress) -> Result<Vec<Finding>> + 'a;

/// Ever longer runs, each four times the last and the first of at most `first`, up to the method itself.
pub fn stages(method: Method, first: u64) -> Vec<Method> {
    let most = match method {
        Method::Trials(trials) => trials,
        Method::Margin(margin) => trials_for(margin),
        Method::Exact => 0,
    };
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
        self.compared || matches!(self.question, Question::Best { .. })
    }

    /// Searches each arm of a cell.
    pub(super) fn searches(&self, cell: usize, settle: &Settle, progress: &Progress) -> Result<Vec<Finding>> {
        let arms = self.encounters()? / self.cells();
        let mut findings = Vec::new();
        for arm in 0..arms {
            findings.extend(self.search(cell, arm, settle, &progress.part(1.0 / arms as f64))?);
        }
        Ok(findings)
    }

    pub(super) fn search(&self, cell: usize, arm: usize, settle: &Settle, progress: &Progress) -> Result<Vec<Finding>> {
        let against = |foes| -> Result<Arm> { Ok(self.arms_against(cell, Some(arm), foes)?.remove(0)) };
        let own = against(None)?;
        match (&self.question, self.goal(&own.encounter)?) {
            (Question::Best { who }, Some(goal)) => {
                let (choices, _) = best::choices(&own, who)?;
                let play = |runners: &[usize], method| {
                    let look = Look(Scope::Choices { cell, arm, runners: runners.to_vec() });
                    let arms: Vec<&Arm> = runners.iter().map(|&nth| &choices[nth]).collect();
                    settle(&look, &arms, method, &progress.unseen())
                };
                self.race(&choices, play, &goal, progress)
            }
            (&Question::Even { chance, .. }, Some(goal)) => {
                let play = |count, method, progress: &Progress| {
                    let look = Look(Scope::Foes { cell, arm, count });
                    Ok(settle(&look, &[&against(Some(count))?], method, progress)?.remove(0))
                };
                self.bisect(&play, (&goal, chance), progress)
            }
            _ => Ok(Vec::new()),
        }
    }
}
