//! The manual's commands work, and the gallery's figures are the engine's.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Desk, root};

/// Runs a page's commands in order. A block whose first line is `# NAME` is a file that they use.
fn follow(page: &str) -> usize {
    let (desk, mut commands) = (Desk::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        match body.strip_prefix("# ").and_then(|body| body.split_once('\n')) {
            Some((name, text)) if language != "sh" => desk.write(name, text),
            _ => {
                for line in body.lines().filter_map(|line| {
                    line.strip_prefix("speedfactor ").or(line.strip_prefix("cargo run --release -- "))
                }) {
                    desk.run(line);
                    commands += 1;
                }
            }
        }
    }
    commands
}

#[test]
fn every_command_in_the_manual_runs() {
    let pages =
        root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([root().join("README.md")]);
    let pages = pages.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    let commands: usize = pages.map(|page| follow(&std::fs::read_to_string(page).unwrap())).sum();
    assert!(commands > 40, "only {commands} commands were found");
}

#[test]
fn every_example_in_the_help_runs() {
    let desk = Desk::new();
    desk.write("party.csv", "name,hd\nOrc,1\n");
    for command in [
        "",
        "run",
        "matchup",
        "compare",
        "best",
        "worth",
        "even",
        "explain",
        "chart",
        "check",
        "new",
        "import",
        "list",
        "show",
        "schema",
        "completions",
    ] {
        let help = desk.run(&format!("{command} --help"));
        let examples: Vec<&str> = help.lines().filter_map(|line| line.strip_prefix("  speedfactor ")).collect();
        assert!(!examples.is_empty(), "{command} has no example");
        examples.iter().for_each(|line| drop(desk.run(line)));
    }
}

/// A figure's value and margin, and its difference's, by the columns that name it.
fn figures(text: &[u8]) -> BTreeMap<Vec<String>, Vec<[f64; 2]>> {
    let mut reader = csv::Reader::from_reader(text);
    let header = reader.headers().unwrap().clone();
    let column = |name| header.iter().position(|own| own == name);
    let (estimate, trials) = (column("estimate").unwrap(), column("trials").unwrap());
    let row = |row: csv::StringRecord| {
        // What is too rare to have been seen in one run may be seen in the next.
        let rare = row[trials].parse().map_or(1e-9, |trials: f64| 5.0 / trials);
        let interval = |at: usize| {
            let [value, low, high] = [0, 1, 2].map(|nth| row[at + nth].parse::<f64>().ok());
            Some([value?, (high? - value?).max(value? - low?) + rare])
        };
        let intervals = [estimate].into_iter().chain(column("difference")).filter_map(interval).collect();
        (row.iter().take(estimate).map(str::to_owned).collect(), intervals)
    };
    reader.records().map(Result::unwrap).map(row).collect()
}

/// The figures that two runs cannot both have come to by chance. The longest fights, and the
/// numbers that a search passes through, are themselves a matter of chance.
fn disagreements(stored: &[u8], now: &[u8], is_a_search: bool) -> Vec<String> {
    let (stored, now) = (figures(stored), figures(now));
    assert!(2 * stored.keys().filter(|name| now.contains_key(*name)).count() > stored.len(), "few rows are the same");
    let are_near = |([one, margin], [other, other_margin]): (&[f64; 2], &[f64; 2])| {
        (one - other).abs() <= 2.6 * margin.hypot(*other_margin)
    };
    let disagrees = |name: &&Vec<String>| match (stored.get(*name), now.get(*name)) {
        (Some(stored), Some(now)) => stored.len() != now.len() || !stored.iter().zip(now).all(are_near),
        _ => !is_a_search && !name.iter().any(|word| word == "fight_length"),
    };
    let names: BTreeSet<_> = stored.keys().chain(now.keys()).filter(disagrees).collect();
    names.into_iter().map(|name| format!("{name:?} was {:?}, and is {:?}", stored.get(name), now.get(name))).collect()
}

#[test]
fn other_dice_are_told_from_other_odds() {
    let run = |options| Desk::new().run(&format!("run cat-vs-mage --format csv {options}")).into_bytes();
    assert!(disagreements(&run(""), &run("--seed 2"), false).is_empty());
    assert!(!disagreements(&run(""), &run("--set Cat.thac0=15"), false).is_empty());
}

#[test]
fn the_gallery_agrees_with_the_engine() {
    let script = std::fs::read_to_string(root().join("reports/rebuild.sh")).unwrap();
    let lines: Vec<_> =
        script.lines().filter_map(|line| line.strip_prefix("speedfactor ")?.split_once(" --out ")).collect();
    assert_eq!(lines.len(), 14);
    let posts = std::fs::read_to_string(root().join("reports/README.md")).unwrap();
    for (line, folder) in lines {
        let (format, file) =
            if line.starts_with("explain") { ("json", "account.json") } else { ("csv", "results.csv") };
        assert!(posts.contains(&format!("speedfactor {line} --out")), "the gallery has no post for {folder}");
        // A post quotes its report's first sentence.
        let report = std::fs::read_to_string(root().join(folder).join("report.md")).ok();
        let answer = report.as_deref().and_then(|report| report.lines().nth(2));
        assert!(answer.is_none_or(|answer| posts.contains(answer)), "the post for {folder} should say: {answer:?}");
        let now =
            Desk::new().command(&format!("{line} --format {format}")).current_dir(root()).output().unwrap().stdout;
        let stored = std::fs::read(root().join(folder).join(file)).unwrap();
        let stale = format!("{folder} is out of date: run `sh reports/rebuild.sh`");
        if format == "json" {
            // Its dice are given, so nothing in it is sampled.
            assert!(now == stored, "{stale}");
        } else {
            let moved = disagreements(&stored, &now, line.starts_with("even"));
            assert!(moved.is_empty(), "{stale}\n{}", moved.join("\n"));
        }
    }
}
