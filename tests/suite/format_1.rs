//! Files that a release has saved, in `tests/data/format-1`, must always open. They are never made again.

use std::path::{Path, PathBuf};

use speedfactor::{Draft, Format, Layout, Metric, Results, Study};

use crate::support::{Desk, assert_mentions, root, sampled};

fn saved(name: &str) -> PathBuf {
    root().join("tests/data/format-1").join(name)
}

#[test]
fn results_saved_in_format_1_still_open() {
    for ending in ["parquet", "csv"] {
        let results = Results::load(&saved(&format!("results.{ending}"))).unwrap();
        assert_eq!(results.get(Metric::SpellDisrupted, "Mage").unwrap().exact, Some((77, 240)));
    }
}

#[test]
fn a_scenario_and_a_house_rule_in_format_1_still_open() {
    let file = saved("scenario.toml");
    let draft = Draft::load(file.to_str().unwrap()).unwrap();
    assert_eq!(sampled(Study::new(draft).unwrap(), 10).rows()[0].rules, "house-rule");
}

#[test]
fn a_number_as_a_condition_is_still_true() {
    let desk = Desk::new();
    let odds = |when: &str| {
        desk.write(
            "rule.toml",
            format!("format = 1\nextends = \"dmg\"\n[let]\nspeed = \"speed + (9 if {when} else 0)\"\n"),
        );
        desk.run("run duel --rules rule.toml --trials 500")
    };
    assert_eq!(odds("round == 5 or 6"), odds("true"));
    assert_ne!(odds("round == 5 or round == 6"), odds("round == 5 or 6"));
    assert!(desk.notes("run duel --rules rule.toml --trials 500").contains("6 by itself is always true"));
}

/// Opens a folder's Parquet and its CSV, holds each to every cell that was written, and draws it.
fn opened(folder: &str) -> [Results; 2] {
    let table = |text: &str| -> Vec<std::collections::BTreeMap<String, String>> {
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    };
    let written = table(&std::fs::read_to_string(saved(folder).join("results.csv")).unwrap());
    ["results.parquet", "results.csv"].map(|file| {
        let results = Results::load(&saved(folder).join(file)).unwrap_or_else(|error| panic!("{folder}: {error}"));
        let read = table(&results.render(Format::Csv, &Layout::default()).unwrap());
        assert_eq!(read.len(), written.len(), "{folder}/{file}");
        for (read, written) in read.iter().zip(&written) {
            assert!(written.iter().all(|(column, cell)| read.get(column) == Some(cell)), "{written:?} became {read:?}");
        }
        assert!(!results.charts(&Layout::default()).unwrap().0.is_empty(), "{folder}/{file}");
        results
    })
}

fn text(results: &Results) -> String {
    results.render(Format::Markdown, &Layout::default()).unwrap()
}

#[test]
fn the_answers_of_best_and_even_still_open() {
    for best in opened("best") {
        assert_eq!(best.axes(), ["choice"]);
        assert_mentions(&text(&best), &["What should Mage declare first?", "magic missile", "Behind the best"]);
    }
    for even in opened("even") {
        assert_eq!(even.even_numbers().unwrap(), [Some(1)]);
    }
}

#[test]
fn comparisons_and_exact_odds_still_open() {
    for files in opened("two-files") {
        assert_eq!(files.axes(), ["scenario"]);
        // A long sword comes first on 21 throws in 36, and a halberd on 15.
        let first = files.iter().filter(|row| row.metric == Metric::ActsFirst && row.subject == "Fighter");
        assert_eq!(first.map(|row| row.exact).collect::<Vec<_>>(), [Some((7, 12)), Some((5, 12))]);
        assert_mentions(&text(&files), &["What changes from one to other?"]);
    }
    for exact in opened("exact") {
        assert!(exact.iter().all(|row| row.trials.is_none()));
        assert_eq!(exact.dice_grids().len(), 2);
    }
}

#[test]
fn a_matchup_of_two_lists_and_several_bands_of_foes_still_open() {
    for matchup in opened("matchup") {
        assert_eq!(matchup.axes(), ["monster", "spell"]);
        assert_mentions(&text(&matchup), &["Mage gets the spell off", "ogre", "fireball"]);
    }
    for foes in opened("foes") {
        assert_eq!(foes.axes(), ["foes"]);
        assert_mentions(&text(&foes), &["2 orcs", "1 ogre"]);
    }
}

#[test]
fn results_still_say_what_they_lack() {
    for results in opened("left-out") {
        assert_eq!(results.left_out().collect::<Vec<_>>(), [("hideous wail", "Beast")]);
    }
    for results in opened("withheld") {
        assert_eq!(results.unsimulated().collect::<Vec<_>>(), [("hideous wail", "Fighter")]);
        assert_mentions(&text(&results), &["withheld"]);
    }
}

#[test]
fn a_saved_folder_can_still_be_redrawn_and_its_command_repeated() {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir(to).unwrap();
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            match entry.path().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
            }
        }
    }
    let desk = Desk::new();
    copy(&saved("two-files"), &desk.path("old"));
    desk.run("chart old --title Redrawn");
    assert_mentions(&desk.read("old/report.md"), &["Redrawn"]);
    assert_mentions(&desk.run("compare old/inputs/one.toml old/inputs/other.toml --exact"), &["16.7"]);
}

#[test]
fn a_scenario_with_its_own_traits_spells_and_weapons_still_plays_them() {
    let file = saved("own-traits.toml");
    let understood = Desk::new().run(&format!("check '{}'", file.display()));
    assert_mentions(&understood, &["katana", "beast-bane", "ice dart", "numbing bite", "stone skin", "regeneration"]);
    let results = sampled(Study::new(Draft::load(file.to_str().unwrap()).unwrap()).unwrap(), 200);
    assert_eq!((results.axes(), results.unsimulated().count()), (&["Beast.ac".to_owned()][..], 0));
    assert!(results.get(Metric::Damage, "Mage").unwrap().estimate.value > 0.0);
}

#[test]
fn an_imported_roster_still_opens() {
    let understood = Desk::new().run(&format!("check '{}'", saved("imported.toml").display()));
    assert_mentions(&understood, &["Aldric", "long sword +1", "Berta", "gnolls x6"]);
}
