//! The initiative dice, and one round or fight told step by step.

use serde::{Deserialize, Serialize};
use speedfactor::{Entry, Focus, Format, Layout, Method, Replay};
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

/// The account gives a line's part by how far it is indented.
fn line(text: &str) -> Line {
    let bare = text.trim_start();
    let is_numbered = bare.split_once(". ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    let kind = match text.len() - bare.len() {
        _ if bare.starts_with("Why: ") => LineKind::Why,
        ..=6 if is_numbered => LineKind::Act,
        _ if bare.starts_with("At the same moment") => LineKind::Act,
        7.. => LineKind::Detail,
        _ => LineKind::Remark,
    };
    Line { kind, text: bare.to_owned() }
}

fn step(replay: &Replay, wanted: usize, look: ChartStyle) -> Step {
    let round = |entry: &Entry| if let Entry::Round { round, .. } = entry { Some(*round) } else { None };
    let rounds: Vec<u16> = replay.entries.iter().filter_map(round).collect();
    // A blank line comes before each round, and before the outcome.
    let account = replay.render(Format::Table);
    let passages: Vec<Vec<&str>> = account.split("\n\n").map(|passage| passage.lines().collect()).collect();
    let (opening, rest) = (&passages[0], &passages[1..]);
    let (steps, ending) = rest.split_at(rounds.len().min(rest.len()));
    let at = wanted.min(steps.len().saturating_sub(1));
    let before = opening.iter().filter(|text| at == 0 && text.starts_with(' '));
    let lines = before.chain(steps.get(at).into_iter().flatten().skip(1));
    let layout = Layout { style: look.into(), ..Layout::default() };
    let omissions = replay
        .notes
        .iter()
        .map(|note| note.worded(ON_THE_PAGE))
        .filter(|note| note.contains("not simulated") || note.contains("left out") || note.contains("is varied"));
    let source = opening.get(1).map(|&line| line.to_owned()).into_iter().chain(omissions);
    Step {
        headings: steps.iter().filter_map(|step| step.first()).map(|&heading| heading.to_owned()).collect(),
        at,
        rounds: rounds.last().copied().unwrap_or_default(),
        lines: lines.map(|text| line(text)).collect(),
        timeline: rounds.get(at).and_then(|&round| replay.timeline_of(round, &layout).ok()).map(Chart::from),
        source: source.collect::<Vec<_>>().join(" · "),
        outcome: ending.concat().join(" "),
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
