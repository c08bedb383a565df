//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use speedfactor::{Draft, Method, Metric, Results, Row, Ruleset, Study};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn rulesets() -> Vec<String> {
    Ruleset::built_in().unwrap().iter().map(|rules| rules.name().to_owned()).collect()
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

pub fn value(results: &Results, metric: Metric, subject: &str) -> f64 {
    results.get(metric, subject).unwrap_or_else(|| panic!("no {metric:?} for {subject}")).estimate.value
}

/// Whether a sampled figure is within its error of the truth, by a margin that chance will not pass.
pub fn agrees(row: &Row, truth: f64) -> bool {
    let rare = 12.0 / row.trials.unwrap() as f64 * if row.metric.is_probability() { 1.0 } else { 20.0 };
    (row.estimate.value - truth).abs() <= 2.6 * row.estimate.margin() + rare
}

pub fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1979),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// Runs a property, and adds up how often each case put it to the test, so that one that never does is found out.
pub fn count_checks<S: Strategy>(
    cases: u32,
    inputs: S,
    check: impl Fn(S::Value) -> Result<usize, TestCaseError>,
) -> usize {
    let count = std::cell::Cell::new(0);
    let outcome =
        TestRunner::new(config(cases)).run(&inputs, |input| check(input).map(|made| count.set(count.get() + made)));
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    count.get()
}

/// An empty folder in which the real program is run.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|why| panic!("{name}: {why}"))
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_speedfactor"));
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    fn output(&self, line: &str, status: i32) -> [String; 2] {
        let Output { status: ended, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(ended.code(), Some(status), "speedfactor {line}\n{stdout}\n{stderr}");
        [stdout, stderr]
    }

    /// Standard output of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        let [stdout, _] = self.output(line, 0);
        stdout
    }

    /// Standard error of a command that must succeed.
    pub fn notes(&self, line: &str) -> String {
        let [_, stderr] = self.output(line, 0);
        stderr
    }

    /// Standard error of a command that must be refused as bad input.
    pub fn refused(&self, line: &str) -> String {
        let [_, stderr] = self.output(line, 2);
        stderr
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, wanted: &[&str]) {
    for wanted in wanted {
        assert!(text.contains(wanted), "\"{wanted}\" is not in:\n{text}");
    }
}

/// The `[[case]]` tables of a data file.
pub fn cases(file: &str) -> Vec<toml::Table> {
    let mut all: toml::Table = std::fs::read_to_string(root().join("tests/data").join(file)).unwrap().parse().unwrap();
    all.remove("case").unwrap().try_into().unwrap()
}

/// Takes a key that is for the test out of a case, leaving the scenario.
pub fn take<T: serde::de::DeserializeOwned>(case: &mut toml::Table, key: &str) -> Option<T> {
    case.remove(key).map(|value| value.try_into().unwrap())
}

/// A case's scenario, under its `house` rule if it has one.
pub fn study_of(mut case: toml::Table) -> Study {
    let house: Option<String> = take(&mut case, "house");
    study(&case.to_string()).rulesets(house.iter().map(|text| Ruleset::parse("house", text).unwrap()).collect())
}
