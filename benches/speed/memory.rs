//! The most memory that a command holds, as GNU time measures it.

use std::process::{Command, Stdio};

use speedfactor::{Error, Result};

use super::Bench;

const SWEEP: [&str; 6] = ["run", "benches/scenarios/distinct.toml", "--vary", "distance=1..1000", "--trials", "100"];

fn peak(arguments: &[&str]) -> Result<String> {
    let output = Command::new("/usr/bin/time")
        .args(["--format", "%M", env!("CARGO_BIN_EXE_speedfactor")])
        .args(arguments)
        .stdout(Stdio::null())
        .output()
        .map_err(|why| Error::Failed(format!("/usr/bin/time cannot be run: {why}")))?;
    let said = String::from_utf8_lossy(&output.stderr);
    match said.lines().last().and_then(|line| line.parse::<f64>().ok()) {
        Some(kibibytes) if output.status.success() => Ok(format!("{:.0} MB", kibibytes * 1024.0 / 1e6)),
        _ => Err(Error::Failed(said.into_owned())),
    }
}

pub fn rows(bench: &mut Bench) {
    let label = "peak memory: 20 distinct a side at 1,000 distances";
    bench.row(label, || peak(&SWEEP));
    bench.row(&format!("{label}, with a report"), || {
        let folder = tempfile::tempdir().map_err(|why| Error::Failed(why.to_string()))?;
        peak(&[&SWEEP[..], &["--out", &folder.path().to_string_lossy()]].concat())
    });
}
