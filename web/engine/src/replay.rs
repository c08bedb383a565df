//! The initiative dice, and one round or fight told step by step.

use serde::{Deserialize, Serialize};
use speedfactor::{Focus, Layout, Method, Replay};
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

fn step(replay: &Replay, wanted: usize, look: ChartStyle) -> Step {
    let passages = replay.passages();
    let (opening, steps) = (&passages[0], &passages[1..]);
    let at = wanted.min(steps.len().saturating_sub(1));
    let shown = Some(opening).filter(|_| at == 0).into_iter().chain(steps.get(at));
    let layout = Layout { style: look.into(), ..Layout::default() };
    let omissions = replay.omissions.iter().map(|note| note.worded(ON_THE_PAGE));
    Step {
        headings: steps.iter().map(|step| step.heading.clone()).collect(),
        at,
        rounds: steps.last().map_or(0, |step| step.round),
        lines: shown.flat_map(|passage| &passage.lines).map(line).collect(),
        timeline: steps.get(at).and_then(|step| replay.timeline_of(step.round, &layout).ok()).map(Chart::from),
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

/// The number of the first fight that a side wins.
#[wasm_bindgen]
pub fn first_win(question: Ts<Question>, side: &str) -> Result<u32> {
    let question = question.to_rust()?;
    let study = question.setup()?;
    study.check()?;
    let never = |_| Refusal::new(format!("no fight was found that {side} won"), "give the side a better chance");
    Ok(study.find(&Focus::new(&format!("wins:{side}"))?).map_err(never)? as u32)
}
