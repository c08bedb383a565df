//! The initiative dice, and one round or fight told step by step.

use serde::{Deserialize, Serialize};
use speedfactor::{Focus, Layout, Method, Passage, Replay};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::picture::{Chart, ChartStyle};
use crate::problem::{Refusal, Result, sent};
use crate::question::Question;
use crate::remedies::ON_THE_PAGE;

#[derive(Serialize, Tsify)]
pub struct Grid {
    rivals: [String; 2],
    /// By the first's die and then the second's: 0 the first, 1 together, 2 the second, 3 it varies.
    cells: Vec<Vec<usize>>,
}

#[wasm_bindgen]
pub fn grid(question: Ts<Question>) -> Result<Ts<Grid>> {
    let question = question.to_rust()?;
    let results = question.setup()?.method(Method::Trials(1)).run()?;
    let none = Refusal::new(
        "there is no grid of dice here",
        "it takes one die a side for initiative, one level and one distance",
    );
    let grid = results.dice_grids().first().ok_or(none)?;
    sent(Grid { rivals: grid.rivals.clone(), cells: grid.cells.clone() })
}

/// Which round or fight to tell.
#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Which {
    Dice { dice: [u8; 2] },
    Trial { trial: u32 },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum LineKind {
    Act,
    Why,
    Detail,
    Remark,
}

#[derive(Serialize, Tsify)]
pub struct Line {
    kind: LineKind,
    text: String,
}

/// One step of an account: a round, or a free segment of surprise.
#[derive(Serialize, Tsify)]
pub struct Step {
    /// Of every step.
    headings: Vec<String>,
    /// Which of them this is.
    at: usize,
    /// How many rounds were fought, without surprise.
    rounds: u16,
    lines: Vec<Line>,
    timeline: Option<Chart>,
    source: String,
    outcome: String,
}

fn line((kind, text): &(speedfactor::LineKind, String)) -> Line {
    let kind = match kind {
        speedfactor::LineKind::Act => LineKind::Act,
        speedfactor::LineKind::Why => LineKind::Why,
        speedfactor::LineKind::Detail => LineKind::Detail,
        speedfactor::LineKind::Move | speedfactor::LineKind::Remark => LineKind::Remark,
    };
    Line { kind, text: text.trim_start().to_owned() }
}

/// What comes before a first round is told with that round.
fn passages(fight: &Replay) -> Vec<Passage> {
    let mut all = fight.passages();
    if all.len() > 1 && all[0].heading.is_empty() {
        let before = all.remove(0).lines;
        all[0].lines.splice(..0, before);
    }
    all.extend(all.is_empty().then(Passage::default));
    all
}

/// An adventure is told a chapter at a time: each encounter, and each rest between.
fn step(replay: &Replay, wanted: usize, look: ChartStyle) -> Step {
    let chapters = replay.chapters();
    let fights = if chapters.is_empty() { std::slice::from_ref(replay) } else { &chapters };
    let steps: Vec<_> =
        fights.iter().flat_map(|fight| passages(fight).into_iter().map(move |own| (fight, own))).collect();
    let heading = |(fight, own): &(&Replay, Passage)| match own.heading.as_str() {
        round if chapters.is_empty() => round.to_owned(),
        "" => fight.title.clone(),
        round => format!("{}: {round}", fight.title),
    };
    let at = wanted.min(steps.len() - 1);
    let (fight, shown) = &steps[at];
    let layout = Layout { style: look.into(), ..Layout::default() };
    let omissions = replay.omissions.iter().map(|note| note.worded(ON_THE_PAGE));
    Step {
        headings: steps.iter().map(heading).collect(),
        at,
        rounds: fight.passages().last().map_or(0, |own| own.round),
        lines: shown.lines.iter().map(line).collect(),
        timeline: fight.was_fought().then(|| fight.timeline_of(shown.round, &layout).ok()).flatten().map(Chart::from),
        source: [replay.source()].into_iter().chain(omissions).collect::<Vec<_>>().join(" · "),
        outcome: replay.ending().unwrap_or_default(),
    }
}

#[wasm_bindgen]
pub fn tell(question: Ts<Question>, which: Ts<Which>, at: usize, look: Ts<ChartStyle>) -> Result<Ts<Step>> {
    let (question, which, look) = (question.to_rust()?, which.to_rust()?, look.to_rust()?);
    let study = question.setup()?;
    let replay = match which {
        Which::Dice { dice } => study.explain_dice(&[dice.map(i64::from).into()], None)?,
        Which::Trial { trial } => study.explain_trial(trial.into())?,
    };
    sent(step(&replay, at, look))
}

/// The number of the first fight in which a figure such as `wins:Party` comes true, if one is found.
#[wasm_bindgen]
pub fn first_with(question: Ts<Question>, figure: &str) -> Result<Option<u32>> {
    let study = question.to_rust()?.setup()?;
    study.check()?;
    Ok(study.find(&Focus::new(figure)?).ok().map(|trial| trial as u32))
}
