//! `even`: finding by search how many foes make a fight even. A number that is clearly too few or
//! too many is played only until that is clear.

use std::collections::BTreeMap;

use super::search::{CLEAR, stages};
use super::{Finding, Goal, Method, Progress, Study};
use crate::engine::Metric;
use crate::error::Result;
use crate::limits;

/// Foes times trials in a first look, so that a horde costs no more than a handful.
const FIRST_LOOK: u64 = 250_000;

impl Study {
    /// The findings for each number that was tried, in order. `play` plays the fight against so many.
    pub(super) fn bisect(
        &self,
        play: &dyn Fn(usize, Method, &Progress) -> Result<Finding>,
        (goal, chance): (&Goal, Option<f64>),
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        let lead = |finding: &Finding| {
            let foes_win = finding.find(Metric::Wins, &goal.foes, "").filter(|_| goal.is_a_contest(chance));
            let [own, foes] = [finding.of(goal), foes_win].map(|row| row.map(|row| row.best()).unwrap_or_default());
            (goal.lead(chance, own.value, foes.value), own.margin() + foes.margin())
        };
        let mut tried: BTreeMap<usize, (Finding, Method)> = BTreeMap::new();
        let mut prevails = |count: usize| -> Result<bool> {
            for method in stages(self.method, FIRST_LOOK / count as u64) {
                let finding = play(count, method, &progress.unseen())?;
                let (lead, margin) = lead(&finding);
                tried.insert(count, (finding, method));
                if lead.abs() > CLEAR * margin || method == self.method {
                    return Ok(lead >= 0.0);
                }
            }
            Ok(false)
        };
        // The most that are known to be too few, and the fewest known to be too many.
        let (mut few, mut many) = (0, 1);
        while few < limits::EVEN_FOES && prevails(many)? {
            (few, many) = (many, (2 * many).min(limits::EVEN_FOES));
        }
        while many - few > 1 {
            let middle = few.midpoint(many);
            if prevails(middle)? { few = middle } else { many = middle }
        }
        let is_crossed = few > 0 && few < many;
        // The nearer of the two is the answer, and its other neighbour shows how steep the slope is.
        if is_crossed {
            [few - 1, many + 1]
                .into_iter()
                .filter(|&count| count > 0)
                .try_for_each(|count| prevails(count).map(drop))?;
        }
        let finish = |count: usize| {
            match tried.get_mut(&count).filter(|(_, method)| *method != self.method && count < limits::EVEN_FOES) {
                Some(own) => own.0 = play(count, self.method, &progress.part(0.5))?,
                None => progress.advance(0.5),
            }
            Ok(())
        };
        // Both are asked for before either can fail, so that workers are given them together.
        [few, many].map(finish).into_iter().collect::<Result<()>>()?;
        Ok(tried.into_values().map(|(finding, _)| finding).collect())
    }
}
