//! The tests that need no default features, so that a rule can be checked without building polars.

mod adventures;
mod armies;
#[path = "../common/mod.rs"]
mod common;
mod default_play;
mod first_spells;
mod guesses;
mod known_odds;
mod layers;
mod library;
mod plans;
mod support;
mod worked_cases;
mod worked_rounds;
mod worth;
