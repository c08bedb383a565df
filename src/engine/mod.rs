//! The engine: plays one trial of a scenario under a ruleset.
//!
//! It is generic over its dice, so sampling, exact odds and `explain` all run the same rules. Each layer
//! uses only those before it: tables, state, questions, tactics, rules, trial, shortcuts.

mod questions;
mod rules;
mod shortcuts;
mod state;
mod tables;
mod tactics;
mod trial;

#[cfg(test)]
mod tests;

pub use questions::area::Miss;
pub use questions::spellwork::Peril;
pub use questions::timing::Grounds;
pub use rules::day::{Happening, Lot};
pub use rules::field::movement::Span;
pub use rules::{FatesOnly, Fight, log};
pub use shortcuts::{Shortcut, play_many};
pub use state::{Act, ActKind, Approach, Declaration, Doubt, Intent, Reason, State, Status};
pub use tables::{Encounter, Id, Inches, Measure, Measures, Metric, MoraleResult, Scale};
pub use trial::{Chapter, Day, Heading, Opening, Setup, Stage};
