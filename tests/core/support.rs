//! Turning a worked case into a study.

use speedfactor::{Ruleset, Study};

pub use crate::common::*;

/// Takes a key that is for the test out of a case, leaving the scenario.
pub fn take<T: serde::de::DeserializeOwned>(case: &mut toml::Table, key: &str) -> Option<T> {
    case.remove(key).map(|value| value.try_into().unwrap())
}

/// A case's scenario, under its `house` rule if it has one.
pub fn study_of(mut case: toml::Table) -> Study {
    let house: Option<String> = take(&mut case, "house");
    study(&case.to_string()).rulesets(house.iter().map(|text| Ruleset::parse("house", text).unwrap()).collect())
}
