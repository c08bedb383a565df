//! Large sweeps: the memory that they take, their files, and their limits.

use speedfactor::Results;

use crate::support::{Desk, assert_mentions, root};

/// 1,774 rows a cell: 4 for each of 400 pairs of foes, 4 for each of 40 combatants, 6 for each side, and 2 for the fight.
fn crowd() -> Desk {
    let desk = Desk::new();
    desk.write("crowd.toml", std::fs::read(root().join("benches/scenarios/distinct.toml")).unwrap());
    desk
}

#[cfg(target_os = "linux")]
#[test]
fn a_row_takes_under_a_hundred_bytes() {
    use std::io::Read;
    let desk = crowd();
    let peak = |cells: usize| {
        // The program waits, with all its work done, for a reader of this much.
        let title = "x".repeat(100_000);
        let line = format!("run crowd.toml --vary distance=1..{cells} --trials 1 --threads 1 --title {title}");
        let mut child = desk.command(&line).stdout(std::process::Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        assert!(child.wait_with_output().unwrap().status.success());
        let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
        1024 * kilobytes.parse::<usize>().unwrap()
    };
    let each = peak(110).saturating_sub(peak(10)) / (100 * 1_774);
    assert!(each < 100, "a row takes {each} bytes");
}

#[test]
fn files_that_are_written_and_read_in_parts_hold_every_row() {
    let desk = crowd();
    let json = desk.run("run crowd.toml --vary distance=1..19 --trials 3 --format json --out out");
    let json: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    let [parquet, csv] =
        ["parquet", "csv"].map(|ending| Results::load(&desk.path(&format!("out/results.{ending}"))).unwrap());
    assert_eq!([json.len(), parquet.rows().len(), csv.frame().height()], [19 * 1_774; 3]);
    assert!(parquet.iter().eq(csv.iter()));
    for (object, row) in json.iter().zip(parquet.iter()) {
        assert_eq!(object["distance"].to_string(), row.labels[0]);
        assert_eq!(object["versus"].as_str().unwrap_or_default(), row.versus);
    }
}

#[test]
fn a_csv_that_has_been_sorted_gives_the_same_figures() {
    let desk = Desk::new();
    let answer = desk.run("run duel --vary Fighter.speed=1..5 --trials 100 --out out");
    let csv = desk.read("out/results.csv");
    let mut lines: Vec<&str> = csv.lines().collect();
    lines[1..].sort_by_key(|line| line.split(',').nth(2));
    desk.write("out/results.csv", lines.join("\n"));
    assert_eq!(desk.run("chart out/results.csv --out again"), answer);
}

#[test]
fn a_sweep_that_could_outgrow_memory_is_refused() {
    let desk = crowd();
    for (line, wanted) in [
        ("run crowd.toml --vary distance=1..1700", "rows of results, past the limit of 3,000,000"),
        ("even crowd.toml --against B1 --vary distance=1..100", "rows of results, past the limit"),
        ("best crowd.toml --for A1 --vary distance=30..1029", "rows of results, past the limit"),
        ("run duel --set rounds=all --vary distance=1..5000 --vary Mage.hp=1..5", "--set rounds=100"),
        ("compare duel --vary distance=1..1001", "limit of 1,000 rulesets or values"),
    ] {
        assert_mentions(&desk.refused(&format!("{line} --trials 1")), &[wanted]);
    }
}
