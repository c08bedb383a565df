//! Playing a share of the trials, and what the shares come to. A share travels as JSON text, since its
//! sums are too large for a script's numbers.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use speedfactor::{Format, Layout, Results, Share, Study};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::command::{Command, command};
use crate::picture::{Chart, ChartStyle};
use crate::problem::{Refusal, Result, sent};
use crate::question::Question;
use crate::remedies::ON_THE_PAGE;

#[derive(Serialize, Tsify)]
pub struct Table {
    caption: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// How many leading columns are words.
    labels: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    title: String,
    sentences: Vec<String>,
    charts: Vec<Chart>,
    tables: Vec<Table>,
    footer: String,
    /// What could change the answer, and the rest of what was assumed.
    notes: Vec<String>,
    details: Vec<String>,
    /// The abilities and spells for which figures are withheld.
    unsimulated: Vec<String>,
}

/// An answer in each form in which it can be taken away.
#[derive(Serialize, Tsify)]
pub struct Exports {
    csv: String,
    markdown: String,
    bbcode: String,
    charts: Vec<Chart>,
    command: Command,
}

/// Trials that are to be played, from `from` up to `to`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Want {
    /// Of which encounters, in a form that only the engine reads.
    selection: String,
    /// They are all that the question has, so it can be answered after any of these trials.
    is_all: bool,
    from: u64,
    to: u64,
}

/// What so many trials came to.
#[derive(Deserialize, Tsify)]
pub struct Played {
    shares: Vec<String>,
    /// `null` for as many as the answer needs.
    trials: Option<u32>,
}

impl Played {
    fn read(&self, question: &Question) -> Result<(Study, Vec<Share>)> {
        let shares = self.shares.iter().map(|share| serde_json::from_str(share));
        Ok((question.study_of(self.trials)?, shares.collect::<serde_json::Result<_>>()?))
    }
}

/// Throws every fault that can be found without playing, and gives the numbers of trials to answer at.
#[wasm_bindgen]
pub fn prepare(question: Ts<Question>, trials: Option<u32>) -> Result<Vec<u32>> {
    let question = question.to_rust()?;
    question.layout()?;
    let study = question.study_of(trials)?;
    study.check()?;
    Ok(study.previews()?.into_iter().map(|length| length as u32).collect())
}

/// What is to be played next, if the shares do not yet answer for so many trials.
#[wasm_bindgen]
pub fn wants(question: Ts<Question>, played: Ts<Played>) -> Result<Vec<Ts<Want>>> {
    let (study, shares) = played.to_rust()?.read(&question.to_rust()?)?;
    let want = |(selection, trials): (_, Range<u64>)| {
        let is_all = study.is_all_of(&selection);
        sent(Want { selection: serde_json::to_string(&selection)?, is_all, from: trials.start, to: trials.end })
    };
    study.wants(&shares)?.into_iter().map(want).collect()
}

#[wasm_bindgen]
pub fn play(question: Ts<Question>, selection: &str, from: u32, to: u32) -> Result<String> {
    let share = question.to_rust()?.study()?.play(&serde_json::from_str(selection)?, from.into()..to.into())?;
    Ok(serde_json::to_string(&share)?)
}

/// Joins shares that follow one another.
#[wasm_bindgen]
pub fn join(shares: Vec<String>) -> Result<String> {
    let (first, rest) = shares.split_first().ok_or(Refusal::new("no trial was played", "play it again"))?;
    let mut joined: Share = serde_json::from_str(first)?;
    for next in rest {
        joined = joined.join(serde_json::from_str(next)?)?;
    }
    Ok(serde_json::to_string(&joined)?)
}

fn conclude(question: &Question, played: &Played, look: ChartStyle) -> Result<(Results, Layout)> {
    let (study, shares) = played.read(question)?;
    Ok((study.conclude(&shares)?, Layout { style: look.into(), ..question.layout()? }))
}

/// The charts, and why any is missing. A chart that cannot be drawn must not cost the figures.
fn charts(results: &Results, layout: &Layout) -> (Vec<Chart>, Vec<String>) {
    let too_much = |_| (Vec::new(), vec!["there is too much here for one chart: choose fewer values".to_owned()]);
    let (drawings, skipped) = results.charts(layout).unwrap_or_else(too_much);
    (drawings.into_iter().map(Chart::from).collect(), skipped)
}

#[wasm_bindgen]
pub fn answer(question: Ts<Question>, played: Ts<Played>, look: Ts<ChartStyle>) -> Result<Ts<Answer>> {
    let (results, layout) = conclude(&question.to_rust()?, &played.to_rust()?, look.to_rust()?)?;
    let page = results.summary(&Layout { all: true, ..layout.clone() })?;
    let (charts, skipped) = charts(&results, &layout);
    let mut unsimulated: Vec<String> = results.unsimulated().map(|(name, _)| name.to_owned()).collect();
    unsimulated.sort_unstable();
    unsimulated.dedup();
    let table = |own: speedfactor::Table| Table {
        caption: own.caption,
        header: own.header,
        rows: own.rows,
        labels: own.labels,
    };
    sent(Answer {
        title: page.title,
        sentences: page.answer,
        charts,
        tables: page.tables.into_iter().map(table).collect(),
        footer: page.footer,
        notes: skipped.into_iter().chain(page.notes).collect(),
        details: results.details().iter().map(|note| note.worded(ON_THE_PAGE)).collect(),
        unsimulated,
    })
}

#[wasm_bindgen]
pub fn exports(question: Ts<Question>, played: Ts<Played>, look: Ts<ChartStyle>) -> Result<Ts<Exports>> {
    let (question, played) = (question.to_rust()?, played.to_rust()?);
    let (results, layout) = conclude(&question, &played, look.to_rust()?)?;
    sent(Exports {
        csv: results.render(Format::Csv, &layout)?,
        markdown: results.render(Format::Markdown, &layout)?,
        bbcode: results.render(Format::Bbcode, &layout)?,
        charts: charts(&results, &layout).0,
        command: command(&question, played.trials),
    })
}
