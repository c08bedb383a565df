//! Playing a share of the trials, and what the shares come to. A share travels as JSON text, since its
//! sums are too large for a script's numbers.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use speedfactor::{Format, Layout, Order, Page, Results, Ruleset, Share, Study};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::command::{Command, command};
use crate::lists::distinct;
use crate::picture::{Chart, ChartStyle};
use crate::problem::{Refusal, Result, sent};
use crate::question::{Ask, HOUSE_RULE, Question, Subject, files};
use crate::{form, house};

/// The rest of a table is in the CSV.
const MOST_ROWS: usize = 300;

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
    /// What the house rule is, if it is played.
    house_rule: Option<String>,
    charts: Vec<Chart>,
    tables: Vec<Table>,
    footer: String,
    /// What could change the answer, and the rest of what was assumed.
    notes: Vec<String>,
    details: Vec<String>,
    /// The abilities and spells for which figures are withheld.
    unsimulated: Vec<String>,
    /// Each number that an even fight came to.
    even_numbers: Vec<usize>,
    /// Each set of orders that was tried and is not yet given, the best first.
    plans: Vec<Plan>,
}

#[derive(PartialEq, Serialize, Tsify)]
pub struct Plan {
    label: String,
    orders: Vec<form::Order>,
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

/// A warning for each house rule that is set beside a ruleset other than the one that it changes.
fn unfair_comparisons(question: &Question, results: &Results) -> Vec<String> {
    let names = distinct(results.iter().map(|row| row.rules));
    let load = |name: &str| Ruleset::load_from(name, &files(&question.house_rule)).ok();
    let warning = |name: &&str| {
        let (first, own) = (load(names[0])?, load(name)?);
        let base = if *name == HOUSE_RULE { house::base_of(&question.house_rule).ok()? } else { own.base().to_owned() };
        let base = load(&base).filter(|base| ![own.name(), first.base()].contains(&base.name()))?;
        let [own, base, first] = [own.title(), base.title(), first.title()];
        Some(format!(
            "“{own}” is a change to {base}, so its difference from {first} takes in all that differs between those two"
        ))
    };
    names.iter().skip(1).filter_map(warning).collect()
}

/// The page has a button that gives orders, so its tables need not hold the text for them.
fn drop_fields_to_paste(page: &mut Page, results: &Results) {
    let fields: Vec<&String> = results.orders().flat_map(|(_, orders)| orders).flat_map(|own| &own.fields).collect();
    let ends_in_one = |row: &Vec<String>| row.last().is_some_and(|cell| fields.contains(&cell));
    for table in page.tables.iter_mut().filter(|table| table.rows.iter().any(ends_in_one)) {
        table.header.pop();
        table.labels = table.labels.min(table.header.len());
        table.rows.iter_mut().for_each(|row| row.truncate(table.header.len()));
        table.rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    }
}

/// What is on the screen, and so what a post holds.
fn page(question: &Question, results: &Results, layout: &Layout) -> Result<Page> {
    let mut page = results.summary(&Layout { all: true, ..layout.clone() })?;
    drop_fields_to_paste(&mut page, results);
    page.notes.splice(..0, unfair_comparisons(question, results));
    if let Subject::Scenario { text } = &question.subject {
        page.notes.extend(form::unread(text));
    }
    for table in page.tables.iter_mut().filter(|table| table.rows.len() > MOST_ROWS) {
        table.rows.truncate(MOST_ROWS);
        table.caption = format!("{} (the first {MOST_ROWS} rows)", table.caption).trim_start().to_owned();
    }
    Ok(page)
}

fn house_rule(question: &Question) -> Option<String> {
    let own = question.names_house_rule().then(|| house::choice(&question.house_rule))?;
    Some(format!("“{}” is {}", own.label, own.about))
}

fn plans(results: &Results) -> Vec<Plan> {
    let plan = |orders: &[Order]| Plan {
        label: orders.iter().map(|own| format!("{}: {}", own.who, own.name)).collect::<Vec<_>>().join("; "),
        orders: orders.iter().map(|own| form::Order { who: own.who.clone(), fields: own.fields.clone() }).collect(),
    };
    let all = results.orders().map(|(_, orders)| orders);
    distinct(all.filter(|orders| orders.iter().any(|own| !own.fields.is_empty())).map(plan))
}

#[wasm_bindgen]
pub fn answer(question: Ts<Question>, played: Ts<Played>, look: Ts<ChartStyle>) -> Result<Ts<Answer>> {
    let question = question.to_rust()?;
    let (results, layout) = conclude(&question, &played.to_rust()?, look.to_rust()?)?;
    let page = page(&question, &results, &layout)?;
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
    let mut even_numbers = Vec::new();
    if let Ask::Even { .. } = question.ask {
        even_numbers.extend(results.even_numbers()?.into_iter().flatten());
        even_numbers.sort_unstable();
        even_numbers.dedup();
    }
    sent(Answer {
        title: page.title,
        sentences: page.answer,
        house_rule: house_rule(&question),
        charts,
        tables: page.tables.into_iter().map(table).collect(),
        footer: page.footer,
        notes: skipped.into_iter().chain(page.notes).collect(),
        details: results.details().iter().map(|note| note.worded(layout.interface)).collect(),
        unsimulated,
        even_numbers,
        plans: plans(&results),
    })
}

#[wasm_bindgen]
pub fn exports(question: Ts<Question>, played: Ts<Played>, look: Ts<ChartStyle>) -> Result<Ts<Exports>> {
    let (question, played) = (question.to_rust()?, played.to_rust()?);
    let (results, layout) = conclude(&question, &played, look.to_rust()?)?;
    let mut post = page(&question, &results, &layout)?;
    let notes = post.notes.iter().map(|note| format!("Note: {}.", note.trim_end_matches('.')));
    post.answer.extend(house_rule(&question).into_iter().chain(notes));
    sent(Exports {
        csv: results.render(Format::Csv, &layout)?,
        markdown: post.render(Format::Markdown),
        bbcode: post.render(Format::Bbcode),
        charts: charts(&results, &layout).0,
        command: command(&question, played.trials),
    })
}
