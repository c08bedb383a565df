//! Faults, as the page shows them.

use serde::Serialize;
use speedfactor::{Error, Fault, Remedy};
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;

use crate::remedies::{IN_AN_EMBED, ON_THE_PAGE};

/// The most that are shown at once.
const MOST: usize = 20;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    cause: String,
    mend: String,
    /// The same, where the page's controls are not to hand.
    mend_in_an_embed: String,
    file: Option<String>,
    line: Option<usize>,
    /// Playing without what is not simulated would mend it.
    offers_leave_out: bool,
    /// Nothing is wrong but that a side has yet to be filled.
    lacks_a_side: bool,
}

/// What every call throws.
#[derive(Serialize, Tsify)]
pub struct Refusal {
    problems: Vec<Problem>,
}

pub type Result<T> = std::result::Result<T, Refusal>;

/// A call's value, as the script receives it.
pub fn sent<T: Tsify + Serialize>(value: T) -> Result<Ts<T>> {
    Ok(Ts::from_rust(&value)?)
}

impl Refusal {
    pub fn new(cause: impl Into<String>, mend: impl Into<String>) -> Self {
        Error::from(Fault::new(cause, mend.into())).into()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let faults = match error {
            Error::Input(faults) => faults,
            Error::Failed(why) => vec![Fault::new(why, "reload the page")],
        };
        let problem = |fault: &Fault| Problem {
            cause: fault.cause.clone(),
            mend: fault.mend.worded(ON_THE_PAGE),
            mend_in_an_embed: fault.mend.worded(IN_AN_EMBED),
            file: fault.line().map(|(file, _)| file.to_owned()),
            line: fault.line().map(|(_, line)| line),
            offers_leave_out: fault.mend.remedies().any(|remedy| matches!(remedy, Remedy::DescribeOrLeaveOut(_))),
            lacks_a_side: fault.mend.remedies().any(|remedy| matches!(remedy, Remedy::AddCombatants | Remedy::AddFoes)),
        };
        Self { problems: faults.iter().take(MOST).map(problem).collect() }
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Error::Failed(format!("a worker's tallies could not be read: {error}")).into()
    }
}

impl From<tsify::Error> for Refusal {
    fn from(error: tsify::Error) -> Self {
        Error::Failed(format!("the engine could not read what it was asked: {error}")).into()
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        Ts::from_rust(&refusal).map_or(Self::UNDEFINED, Self::from)
    }
}
