//! `best`: a race between a few choices, on the same dice. Every one is played to the
//! usual precision, since every one is shown; only those near the best are played further.

use rustc_hash::FxHashMap;

use super::precision::{CLEAR, FIRST_TRIALS, HALF_A_POINT, to_tell};
use super::{Estimate, Finding, Goal, Method, Progress, Statistic};
use crate::error::Result;

/// The heat, which guesses at the winner, has at most one in so many of the trials.
const HEAT_DIVISOR: u64 = 16;
/// Choices that so many trials cannot part are within about a quarter of a point, and either will do.
const MOST_IN_DOUBT: u64 = 100_000;
/// The share of the work that is taken to be the run of all the choices.
const MAIN_RUN: f64 = 0.8;

/// The findings for each choice, the best first, each with its difference from the best.
/// `play` plays some of the choices, each paired with the first of them.
pub fn race(
    choices: usize,
    play: impl Fn(&[usize], Method, &Progress) -> Result<Vec<Finding>>,
    method: Method,
    goal: &Goal,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let score = |finding: &Finding| finding.of(goal).map_or(f64::MIN, |own| goal.sign * own.best().value);
    let ranked = |runners: &[usize], method, progress: &Progress| -> Result<Vec<(usize, Finding)>> {
        let mut ranked: Vec<_> = runners.iter().copied().zip(play(runners, method, progress)?).collect();
        ranked.sort_by(|(_, one), (_, other)| score(other).total_cmp(&score(one)));
        Ok(ranked)
    };
    let usual = if method == Method::Auto { Method::Margin(HALF_A_POINT) } else { method };
    let mut runners: Vec<usize> = (0..choices).collect();
    // Differences are taken from the first runner, so a right guess saves playing again.
    let heat = FIRST_TRIALS.min(usual.usual_trials() / HEAT_DIVISOR);
    if heat > 0 {
        let favourite = ranked(&runners, Method::Trials(heat), &progress.unseen())?[0].0;
        runners[..=favourite].rotate_right(1);
    }
    let mut field = ranked(&runners, usual, &progress.part(MAIN_RUN))?;
    let mut beaten = Vec::new();
    loop {
        let (winner, best) = (field[0].0, field[0].1.of(goal));
        let next = match field[0].1.trials {
            trials if winner != runners[0] => trials.map_or(Method::Exact, Method::Trials),
            Some(done @ ..MOST_IN_DOUBT) if method == Method::Auto => {
                let in_doubt = |(_, own): &(usize, Finding)| to_tell(own.of(goal)?.difference?, goal.metric(), done);
                let Some(more) = field[1..].iter().filter_map(in_doubt).max() else { break };
                Method::Trials(more.min(MOST_IN_DOUBT))
            }
            _ => break,
        };
        // One that drops out loses its pairing, so it must be clearly behind without that. A margin that
        // was asked for holds for the differences too, so then none does.
        let is_beaten = |finding: &Finding| {
            let behind = finding.of(goal).zip(best).map(|(own, best)| Estimate::minus(own.best(), best.best()));
            !matches!(method, Method::Margin(_)) && behind.is_some_and(|by| by.value.abs() > CLEAR * by.margin())
        };
        runners = field.iter().filter(|(_, finding)| !is_beaten(finding)).map(|&(nth, _)| nth).collect();
        beaten.extend(field.into_iter().filter(|(nth, _)| !runners.contains(nth)).map(|(_, finding)| finding));
        field = ranked(&runners, next, &progress.unseen())?;
    }
    progress.advance(1.0 - MAIN_RUN);
    beaten.iter_mut().for_each(|finding| set_against(finding, &field[0].1));
    let mut findings: Vec<Finding> = field.into_iter().map(|(_, finding)| finding).chain(beaten).collect();
    findings[1..].sort_by(|one, other| score(other).total_cmp(&score(one)));
    Ok(findings)
}

/// Takes a finding's differences afresh, from the figures of one that it was not played beside.
fn set_against(finding: &mut Finding, best: &Finding) {
    let key = |own: &Statistic| (own.metric, own.subject.clone(), own.versus.clone(), own.after.clone());
    let firsts: FxHashMap<_, Estimate> = best.statistics.iter().map(|own| (key(own), own.estimate)).collect();
    for own in &mut finding.statistics {
        own.difference = firsts.get(&key(own)).map(|&first| Estimate::minus(own.estimate, first));
    }
}
