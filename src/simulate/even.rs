//! `even`: finding by search how many foes make a fight even. A number that is clearly too few or
//! too many is played only until that is clear.

use std::collections::BTreeMap;

use super::precision::{CLEAR, to_tell};
use super::search::stages;
use super::{Estimate, Finding, Goal, Method, Progress};
use crate::engine::Metric;
use crate::error::Result;
use crate::limits;

/// Foes times trials in a first stage, so that a horde costs no more than a handful.
const FIRST_STAGE: u64 = 250_000;

/// The findings for each number that was tried, in order. `play` plays the fight against so many.
pub fn bisect(
    play: &dyn Fn(usize, Method, &Progress) -> Result<Finding>,
    method: Method,
    (goal, chance): (&Goal, Option<f64>),
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let lead = |finding: &Finding| {
        let foes_win = finding.find(Metric::Wins, &goal.foes, "").filter(|_| goal.is_a_contest(chance));
        let [own, foes] = [finding.of(goal), foes_win].map(|row| row.map(|row| row.best()).unwrap_or_default());
        Estimate::around(goal.lead(chance, own.value, foes.value), own.margin() + foes.margin())
    };
    let more_trials = |difference, done: Option<u64>| {
        to_tell(difference, goal.metric(), done.filter(|_| method == Method::Auto)?).map(Method::Trials)
    };
    // Each number's last finding, and whether that had all its trials.
    let mut tried: BTreeMap<usize, (Finding, bool)> = BTreeMap::new();
    let mut prevails = |count: usize| -> Result<bool> {
        let mut stages = stages(method, FIRST_STAGE / count as u64).into_iter();
        let (mut next, mut prevails) = (stages.next(), false);
        while let Some(stage) = next {
            let finding = play(count, stage, &progress.unseen())?;
            let (lead, is_full) = (lead(&finding), stages.len() == 0);
            // Given a chance, the answer rests on which side of it each number falls.
            let beyond = more_trials(lead, finding.trials).filter(|_| chance.is_some());
            next = if lead.value.abs() > CLEAR * lead.margin() { None } else { stages.next().or(beyond) };
            prevails = lead.value >= 0.0;
            tried.insert(count, (finding, is_full));
        }
        Ok(prevails)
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
        [few - 1, many + 1].into_iter().filter(|&count| count > 0).try_for_each(|count| prevails(count).map(drop))?;
    }
    let finish = |count: usize| {
        match tried.get_mut(&count).filter(|(_, is_full)| !is_full && count < limits::EVEN_FOES) {
            Some(own) => own.0 = play(count, method, &progress.part(0.5))?,
            None => progress.advance(0.5),
        }
        Ok(())
    };
    // Both are asked for before either can fail, so that workers are given them together.
    [few, many].map(finish).into_iter().collect::<Result<()>>()?;
    // Without a chance, it rests on which of the two is nearer to even.
    if is_crossed && chance.is_none() {
        loop {
            let both = [few, many].map(|count| &tried[&count].0);
            let [one, other] = both.map(lead);
            let nearer_by = one.minus(Estimate::around(-other.value, other.margin()));
            let Some(stage) = more_trials(nearer_by, both[0].trials.max(both[1].trials)) else { break };
            let [one, other] = [few, many].map(|count| play(count, stage, &progress.unseen()));
            tried.extend([(few, (one?, true)), (many, (other?, true))]);
        }
    }
    Ok(tried.into_values().map(|(finding, _)| finding).collect())
}
