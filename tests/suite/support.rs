//! What the suite's tests share.

use std::path::PathBuf;
use std::process::{Command, Output};

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use speedfactor::{Metric, Results, Ruleset};

pub use crate::common::*;

pub fn rulesets() -> Vec<String> {
    Ruleset::built_in().unwrap().iter().map(|rules| rules.name().to_owned()).collect()
}

pub fn value(results: &Results, metric: Metric, subject: &str) -> f64 {
    results.get(metric, subject).unwrap_or_else(|| panic!("no {metric:?} for {subject}")).estimate.value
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
