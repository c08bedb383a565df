//! The figures that a question can lead with, or be judged by.

use serde::Serialize;
use speedfactor::{Method, Metric};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::lists::{Choice, distinct};
use crate::problem::{Result, sent};
use crate::question::Question;

/// Past so many, whose figure is meant must be typed.
const MOST_OWNERS: usize = 12;

#[derive(Serialize, Tsify)]
pub struct Offered {
    figures: Vec<Choice>,
}

#[wasm_bindgen]
pub fn figures(question: Ts<Question>) -> Result<Ts<Offered>> {
    let question = question.to_rust()?;
    let results = question.setup()?.method(Method::Trials(1)).run()?;
    let mut figures = Vec::new();
    for &metric in Metric::ALL {
        let mut owners = distinct(results.iter().filter(|row| row.metric == metric).map(|row| row.subject));
        owners.truncate(MOST_OWNERS);
        let (name, label) = (metric.name(), metric.name().replace('_', " "));
        figures.extend((!owners.is_empty()).then(|| Choice::plain(name, label.clone(), metric.meaning())));
        let whose = owners.iter().filter(|owner| owners.len() > 1 && !owner.is_empty());
        figures.extend(whose.map(|owner| Choice::plain(format!("{name}:{owner}"), format!("{label}: {owner}"), "")));
    }
    // A search refuses a figure that is nobody's gain, or that several have, as soon as it begins.
    let can_judge = |figure: &Choice| {
        let judged = Question { metric: figure.name.clone(), ..question.clone() };
        judged.study_of(Some(1)).is_ok_and(|study| study.wants(&[]).is_ok())
    };
    figures.retain(|figure| !question.is_search() || can_judge(figure));
    sent(Offered { figures })
}
