//! What the tests of the core and the suite share.

use std::path::Path;

use speedfactor::{Draft, Method, Results, Row, Study};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn study(text: &str) -> Study {
    Study::new(Draft::parse("test", text).unwrap_or_else(|error| panic!("{error}\n{text}"))).unwrap()
}

/// A scenario of A against B, from its top-level lines and each one's fields.
pub fn duel(top: &str, a: &str, b: &str) -> Study {
    study(&format!("{top}\ncombatant = [{{ name = 'A', side = 'A', {a} }}, {{ name = 'B', side = 'B', {b} }}]"))
}

pub fn exactly(study: Study) -> Results {
    study.method(Method::Exact).run().unwrap_or_else(|error| panic!("{error}"))
}

pub fn sampled(study: Study, trials: u64) -> Results {
    study.method(Method::Trials(trials)).run().unwrap_or_else(|error| panic!("{error}"))
}

/// Whether a sampled figure is within its error of the truth, by a margin that chance will not pass.
pub fn agrees(row: &Row, truth: f64) -> bool {
    let rare = 12.0 / row.trials.unwrap() as f64 * if row.metric.is_probability() { 1.0 } else { 20.0 };
    (row.estimate.value - truth).abs() <= 2.6 * row.estimate.margin() + rare
}

/// The `[[case]]` tables of a data file.
pub fn cases(file: &str) -> Vec<toml::Table> {
    let mut all: toml::Table = std::fs::read_to_string(root().join("tests/data").join(file)).unwrap().parse().unwrap();
    all.remove("case").unwrap().try_into().unwrap()
}
