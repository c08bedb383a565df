//! Finding a fight in which a house rule makes a difference.

use serde::Deserialize;
use speedfactor::{Estimate, Method, RowRef};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::form::form;
use crate::problem::Result;
use crate::question::{Question, Subject};

const TRIALS: u64 = 500;
/// A larger fight, or one of more cases, would hold up the search.
const MOST_FIGURES: usize = 100;
const MOST_CASES: usize = 400;
/// A difference of so many margins is plain, even as the largest of many.
const PLAIN: f64 = 1.5;

/// The same comparison on each of several subjects, the most wanted first.
#[derive(Deserialize, Tsify)]
pub struct Grounds {
    question: Question,
    subjects: Vec<Subject>,
}

/// The largest difference that its answer would show, in margins.
fn strength(question: &Question) -> Option<f64> {
    let is_matchup = match &question.subject {
        Subject::Scenario { text } if form(text).ok()?.figures() > MOST_FIGURES => return None,
        subject => matches!(subject, Subject::Matchup(_)),
    };
    let study = question.study_of(None).ok().filter(|own| own.encounters().is_ok_and(|cases| cases <= MOST_CASES))?;
    let results = study.method(Method::Trials(TRIALS)).run().ok()?;
    let is_shown = |row: &RowRef| !is_matchup || row.metric.is_of_timing();
    let differences = results.iter().filter(is_shown).filter_map(|row| row.difference);
    let in_margins = |by: Estimate| by.value.abs() / by.margin();
    differences.filter(|by| by.value.abs() > 1e-9).map(in_margins).max_by(f64::total_cmp)
}

/// The first subject on which the difference is plain, or else the one where it is largest. None if it changes none.
#[wasm_bindgen]
pub fn where_it_tells(grounds: Ts<Grounds>) -> Result<Option<usize>> {
    let Grounds { question, subjects } = grounds.to_rust()?;
    let mut best = None;
    for (at, subject) in subjects.into_iter().enumerate() {
        match strength(&Question { subject, ..question.clone() }) {
            Some(own) if own > PLAIN => return Ok(Some(at)),
            Some(own) if best.is_none_or(|(_, best)| own > best) => best = Some((at, own)),
            _ => {}
        }
    }
    Ok(best.map(|(at, _)| at))
}
