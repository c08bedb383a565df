//! What `--out` writes, and what it leaves alone.

use speedfactor::Results;

use crate::support::{Desk, assert_mentions};

const AWKWARD: &str = r#"title = "<script>alert(1)</script>"
combatant = [
  { name = "<script>", side = "a|b", speed = 3 }, { name = "=1+1", side = "a|b", speed = 9 },
  { name = "../x", side = "[b]", casting_time = 3 }, { name = "Éowyn", side = "[b]", speed = 5 },
]"#;

fn files(desk: &Desk, folder: &str) -> Vec<(String, Vec<u8>)> {
    let file = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())).unwrap()
    };
    let mut files: Vec<_> = desk.path(folder).read_dir().unwrap().map(file).collect();
    files.sort();
    files
}

#[test]
fn names_stay_text_in_every_format() {
    let desk = Desk::new();
    desk.write("s.toml", AWKWARD);
    let run = |options: &str| desk.run(&format!("run s.toml --trials 500 --all {options}"));
    run("--out out");
    for text in ["report.html", "report.md", "chart.svg", "chart-dice.svg"]
        .map(|name| desk.read(&format!("out/{name}")))
        .into_iter()
        .chain([run("--format html")])
    {
        // The scenario itself is quoted in a fenced block, where nothing is markup.
        assert!(!text.split("```").next().unwrap().contains("<script"), "{text}");
    }
    assert_mentions(&run("--format markdown"), &["a\\|b", "\\[b\\]", "Éowyn"]);
    assert_mentions(&run("--format bbcode"), &["[\u{200b}b]"]);
    assert_mentions(&desk.read("out/results.csv"), &["\u{feff}rules,", ",'=1+1,"]);
    assert_eq!(desk.path("").read_dir().unwrap().count(), 2, "nothing is written outside the folder");
}

#[test]
fn saved_results_come_back_whole_and_redraw_the_same() {
    let desk = Desk::new();
    desk.write("s.toml", AWKWARD);
    desk.run("compare s.toml --rules dmg,bx --vary Éowyn.ac=-1..2 --trials 50 --out out");
    let [parquet, csv] =
        ["parquet", "csv"].map(|ending| Results::load(&desk.path(&format!("out/results.{ending}"))).unwrap());
    assert_eq!(parquet.rows(), csv.rows());
    assert!(parquet.rows().iter().any(|row| row.subject == "=1+1" && row.labels == ["-1"]));
    desk.run("chart out/results.csv --out again");
    assert_eq!(desk.read("out/chart.svg"), desk.read("again/chart.svg"));
    desk.write("out/results.csv", desk.read("out/results.csv").lines().take(20).collect::<Vec<_>>().join("\n"));
    assert_mentions(&desk.refused("chart out/results.csv --out cut"), &["there are 19 rows"]);
}

#[test]
fn the_same_bytes_are_written_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.run("run cat-vs-mage --trials 20k --threads 1 --out one");
    desk.run("run cat-vs-mage --trials 20k --threads 3 --out three");
    assert!(files(&desk, "one") == files(&desk, "three"));
}

#[test]
fn a_file_that_is_not_its_own_is_never_destroyed() {
    let desk = Desk::new();
    desk.write("mine/report.md", "my draft");
    assert_mentions(&desk.refused("run duel --trials 10 --out mine"), &["report.md"]);
    assert_eq!(files(&desk, "mine"), [("report.md".to_owned(), b"my draft".to_vec())]);

    desk.write("out/chart-of-mine.png", "mine");
    desk.run("run duel --trials 10 --out out");
    desk.run("run duel --trials 10 --vary Mage.ac=1..3 --out out");
    assert!(!desk.path("out/chart-dice.png").exists(), "its own stale chart is cleared away");
    assert_eq!(desk.read("out/chart-of-mine.png"), "mine");
    desk.write("out/report.md", "edited for my post");
    assert_mentions(&desk.refused("run duel --trials 10 --out out"), &["edited"]);
}

#[test]
fn a_failed_run_leaves_the_last_report_whole() {
    let desk = Desk::new();
    desk.run("run duel --trials 10 --out out");
    let before = files(&desk, "out");
    desk.refused("run duel --trials 20 --chart heatmap --out out");
    desk.refused("matchup --weapon all --casting-time 1..10 --trials 1 --size 300x200 --out out");
    assert!(before == files(&desk, "out"));
}

#[test]
fn the_chart_suits_the_shape_of_the_results() {
    let desk = Desk::new();
    let shapes: &[(&str, &[&str])] = &[
        ("run duel --rules dmg,bx", &["Chance that Fighter acts before Mage", "bx", "exact"]),
        ("run duel --vary Fighter.speed=1..5 --size preview", &["speed factor", "width=\"1200\""]),
        (
            "compare duel --rules dmg,bx --vary Fighter.speed=1..3 --vary Mage.casting_time=1..3",
            &["the change from “By the book”"],
        ),
        ("run cat-vs-mage", &["How the fight ends", "seed 1979"]),
        ("run cat-vs-mage --chart length", &["Share of fights"]),
        ("run cat-vs-mage --vary Magic-user.hp=1..9", &["even fight"]),
    ];
    for (line, wanted) in shapes {
        desk.run(&format!("{line} --trials 2k --out out"));
        assert_mentions(&desk.read("out/chart.svg"), wanted);
    }
    desk.run("explain reading-segments --dice 1,3 --out out");
    assert_mentions(&desk.read("out/timeline.svg"), &["charges", "fireball", "100\u{a0}ft"]);
}

#[test]
fn a_timeline_shows_wounds_falls_and_conditions() {
    let study = crate::support::study(
        "distance = 30\ncombatant = [
          { name = 'Mage', side = 'A', class = 'magic-user', hp = 4, cast = 'magic missile', target = 'Rat', rank = 2 },
          { name = 'Witch', side = 'A', class = 'magic-user', hp = 3, cast = 'sleep', target = 'Orc' },
          { name = 'Rat', side = 'B', hd = 5, hp = 1, action = 'wait' },
          { name = 'Orc', side = 'B', hd = 1, hp = 8, action = 'wait' },
        ]",
    );
    let drawings = study.explain_trial(1).unwrap().timelines(&speedfactor::Layout::default()).unwrap();
    let svg = drawings[0].picture.svg.replace('\u{a0}', " ");
    assert_mentions(&svg, &["at 0 ft", "at 10 ft", "at 40 ft", "8 hp", "Hit points lost", "\nfalls\n", "\nasleep\n"]);
}

/// The blow cannot miss, and at 9 segments the spell comes after it whatever the dice.
#[test]
fn a_timeline_shows_where_a_spell_is_lost() {
    let study = crate::support::study(
        "combatant = [
          { name = 'Mage', side = 'A', class = 'magic-user', hp = 9, cast = 'sleep', casting_time = 9 },
          { name = 'Wolf', side = 'B', hd = 2, thac0 = 1, damage = '1d2' },
        ]",
    );
    let drawings = study.explain_trial(1).unwrap().timelines(&speedfactor::Layout::default()).unwrap();
    assert_mentions(&drawings[0].picture.svg, &["loses sleep"]);
}

#[test]
fn an_account_names_the_weapon_in_each_hand() {
    let study = crate::support::study(
        "combatant = [
          { name = 'Man', side = 'A', class = 'fighter', weapon = 'long sword', off_hand = 'dagger' },
          { name = 'Post', side = 'B', hp = 500 },
        ]",
    );
    let replay = study.explain_trial(1).unwrap();
    assert_eq!(replay.events().map(|act| act.with.as_str()).collect::<Vec<_>>(), ["long sword", "dagger"]);
}

#[test]
fn what_a_killed_run_set_aside_is_cleared_by_the_next() {
    let desk = Desk::new();
    desk.write("out/.speedfactor-Ab12Cd/chart.png", "half");
    desk.write("out/.speedfactor-lock", "");
    desk.run("run duel --trials 100 --out out");
    assert!(!desk.path("out/.speedfactor-Ab12Cd").exists() && !desk.path("out/.speedfactor-lock").exists());
}
