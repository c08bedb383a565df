//! `best`: a race between a combatant's first declarations, on the same dice. One that falls clearly
//! behind is played no further.

use super::precision::{CLEAR, to_tell};
use super::search::stages;
use super::{Arm, Finding, Goal, Method, Progress};

use crate::error::{Fault, Result};
use crate::input::Note;
use crate::message::Remedy;

/// An arm for each declaration that the rules allow, and a note of the magic that they do not.
pub fn choices(Arm { labels, setup }: &Arm, who: &str) -> Result<(Vec<Arm>, Vec<Note>)> {
    let at = setup.encounter.scenario.find(who)?;
    let ((choices, untried), name) = (setup.choices(at), &setup.encounter.scenario.combatants[at].name);
    let arm = |(label, setup)| Arm { labels: [&labels[..], &[label]].concat(), setup };
    let arms: Vec<Arm> = choices.into_iter().map(arm).collect();
    let note = |magic| Note::new(name, format!("{magic} is not tried: it is out of reach in round 1"));
    let notes = untried.into_iter().map(note).collect();
    if arms.len() < 2 {
        let only =
            arms.first().and_then(|arm| arm.labels.last()).map_or(String::new(), |own| format!(" but \"{own}\""));
        let mend = Remedy::Set("distance", "60").after("give it spells or a missile, or start the sides apart: ");
        return Err(Fault::new(format!("{name} has no choice{only}"), mend).into());
    }
    Ok((arms, notes))
}

/// The findings for each choice, the best first, each with its difference from the best.
/// `play` plays some of the choices, each paired with the first of them.
pub fn race(
    arms: &[Arm],
    play: impl Fn(&[usize], Method) -> Result<Vec<Finding>>,
    method: Method,
    goal: &Goal,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let score = |finding: &Finding| finding.of(goal).map_or(f64::MIN, |own| goal.sign * own.best().value);
    let in_doubt = |finding: &Finding| to_tell(finding.of(goal)?.difference?, goal.metric(), finding.trials?);
    let is_beaten = |finding: &Finding| {
        let behind = finding.of(goal).and_then(|own| own.difference);
        behind.is_some_and(|by| -goal.sign * by.value > CLEAR * by.margin())
    };
    // Each choice's last finding, with how it was played and which choice it was set against.
    let mut latest: Vec<Option<(Finding, Method, usize)>> = arms.iter().map(|_| None).collect();
    let mut runners: Vec<usize> = (0..arms.len()).collect();
    let (mut stages, mut done) = (stages(method, u64::MAX), 0);
    let planned = stages.len();
    while let Some(&stage) = stages.get(done) {
        let (leader, findings) = (runners[0], play(&runners, stage)?);
        let mut ranked: Vec<(usize, Finding)> = runners.iter().copied().zip(findings).collect();
        ranked.sort_by(|(_, one), (_, other)| score(other).total_cmp(&score(one)));
        let is_settled = ranked[0].0 == leader && ranked[1..].iter().all(|(_, finding)| is_beaten(finding));
        // The second stays in, so that the winning margin is between figures of the same trials.
        let stays = |(place, (_, finding)): &(usize, &(usize, Finding))| *place < 2 || !is_beaten(finding);
        runners = ranked.iter().enumerate().filter(stays).map(|(_, (nth, _))| *nth).collect();
        let more = ranked.iter().filter_map(|(_, finding)| in_doubt(finding)).max();
        ranked.into_iter().for_each(|(nth, finding)| latest[nth] = Some((finding, stage, leader)));
        let next = match method {
            // However soon the winner is known, its figures are played to the usual precision.
            Method::Auto if is_settled && done + 1 < planned => planned - 1,
            Method::Auto if done + 1 == stages.len() => {
                stages.extend(more.map(Method::Trials));
                done + 1
            }
            _ if is_settled => stages.len(),
            _ => done + 1,
        };
        progress.advance((next.min(planned) - done.min(planned)) as f64 / (planned + 1) as f64);
        done = next;
    }
    progress.advance(1.0 / (planned + 1) as f64);
    let winner = runners[0];
    let mut findings = Vec::new();
    for &stage in stages.iter().rev() {
        let mut again = vec![winner];
        for (nth, own) in latest.iter_mut().enumerate() {
            match own.take_if(|(_, played, _)| *played == stage) {
                Some((finding, _, against)) if against == winner => findings.push(finding),
                Some(_) if nth != winner => again.push(nth),
                _ => {}
            }
        }
        let has_the_winner = findings.iter().any(|own: &Finding| own.labels == arms[winner].labels);
        if again.len() > 1 {
            findings.extend(play(&again, stage)?.into_iter().skip(usize::from(has_the_winner)));
        }
    }
    let is_behind = |finding: &Finding| finding.labels != arms[winner].labels;
    findings.sort_by(|one, other| is_behind(one).cmp(&is_behind(other)).then(score(other).total_cmp(&score(one))));
    Ok(findings)
}
