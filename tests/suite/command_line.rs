//! The real program, driven end to end from an empty folder.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Desk, assert_mentions, cases, root};

fn json(desk: &Desk, line: &str) -> Value {
    serde_json::from_str(&desk.run(&format!("{line} --format json"))).unwrap()
}

#[test]
fn a_matchup_answers_in_a_sentence_and_counts_as_players_do() {
    let desk = Desk::new();
    assert_mentions(
        &desk.run("matchup --weapon 'long sword' --spell fireball"),
        &["By the book", "58.3%", "21/36", "77/240"],
    );
    assert_mentions(
        &desk.run("compare duel --rules dmg,dmg-losing-die"),
        &["Mage loses the spell 13.8 points less often"],
    );
    assert_mentions(&desk.run("compare cat-vs-mage --rules simple,osric3 --metric wins --trials 300"), &["noise"]);
}

#[test]
fn the_frame_has_its_columns() {
    let csv = Desk::new().run("compare duel --rules dmg,simple --vary Fighter.speed=2,5 --trials 100 --format csv");
    let columns = "rules,Fighter.speed,metric,subject,versus,estimate,low,high,trials,exact,difference,difference_low,difference_high";
    assert_eq!(csv.lines().next(), Some(columns));
}

#[test]
fn names_are_taken_as_people_spell_them() {
    let desk = Desk::new();
    let spellings = [
        ("longsword", 5),
        ("Sword, long", 5),
        ("battle-axe", 7),
        ("2H sword", 10),
        ("morningstar", 7),
        ("mace", 7),
        ("staff", 4),
        ("+1 spear", 6),
    ];
    for (weapon, speed) in spellings {
        let order = |attacker: String| {
            json(&desk, &format!("matchup {attacker} --spell 'Curse, bestow' --class MU --exact"))[0].clone()
        };
        assert_eq!(order(format!("--weapon '{weapon}'")), order(format!("--speed {speed}")), "{weapon}");
    }
    assert_mentions(
        &desk.notes("matchup --weapon mace,spear --casting-time 1 --trials 1"),
        &["taken as a footman's mace", "6-8: assumed 6"],
    );
}

#[test]
fn every_spell_gives_a_row_or_is_said_to_be_skipped() {
    let (desk, line) = (Desk::new(), "matchup --weapon dagger --spell all --trials 10");
    let rows = json(&desk, line);
    assert_eq!(rows.as_array().unwrap().iter().filter(|row| row["metric"] == "spell_cast").count(), 414 - 17);
    assert_mentions(&desk.notes(line), &["skipped 17 spells", "wish"]);
}

#[test]
fn an_explained_event_names_its_rule() {
    assert_mentions(&Desk::new().run("explain duel --dice 3,5"), &["Rules: By the book (dmg) · "]);
    let event = &json(&Desk::new(), "explain duel --dice 3,5")["events"][0];
    let expected = serde_json::json!([1, 1, 2, "Fighter", "blow", "Mage", "weapon-at-caster"]);
    assert_eq!(
        ["round", "order", "segment", "actor", "action", "target", "rule"].map(|key| event[key].clone())[..],
        expected.as_array().unwrap()[..]
    );
}

#[test]
fn a_file_as_windows_or_a_word_processor_saves_it_gives_the_same_result() {
    let (desk, clean) = (Desk::new(), std::fs::read_to_string(root().join("scenarios/duel.toml")).unwrap());
    let curly: String =
        clean.split('"').zip(["“", "”"].iter().cycle()).map(|(text, quote)| format!("{text}{quote}")).collect();
    let variants: [Vec<u8>; 4] = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        [0xfeff].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        curly.trim_end_matches('“').into(),
        clean
            .replace("casting_time", "Casting-Time")
            .replacen("[[combatant]]", "[[Combatant]]", 1)
            .replace("ac =", "  AC\u{a0}=")
            .replace("long sword", " LONG  Sword")
            .into(),
    ];
    let expected = desk.run("run duel --exact --format csv");
    for variant in variants {
        desk.write("s.toml", variant);
        assert_eq!(desk.run("run s.toml --exact --format csv"), expected);
    }
}

#[test]
fn a_stat_block_gives_the_same_result_as_its_fields() {
    let foe: toml::Table = "name = 'Foe'\nside = 'B'\nhd = 3\ndamage = '1d6'".parse().unwrap();
    let rows = |mut own: toml::Table| {
        own.extend([("name", "It"), ("side", "A")].map(|(field, text)| (field.to_owned(), text.into())));
        let text = toml::Table::from_iter([
            ("rounds".to_owned(), 3.into()),
            ("combatant".to_owned(), vec![own, foe.clone()].into()),
        ])
        .to_string();
        crate::support::sampled(crate::support::study(&text), 200).rows().to_vec()
    };
    for case in cases("stat-blocks.toml").iter().filter(|case| case.contains_key("means")) {
        let block = toml::Table::from_iter([("statblock".to_owned(), case["text"].clone())]);
        assert_eq!(rows(block), rows(case["means"].as_table().unwrap().clone()), "{}", case["text"]);
    }
}

#[test]
fn a_roster_becomes_a_scenario_that_runs() {
    let desk = Desk::new();
    desk.write("party.csv", "\u{feff}Our heroes;;;\r\n\r\nNAME;Class;Level;Armor Class;Weapon\r\nÉowyn;Fighter;4;3;longsword\r\n;;;;\r\nMerry;thief;3;7;dagger\r\n");
    desk.run("import party.csv --out party.toml");
    assert_mentions(&desk.run("run party.toml --against '1..12 orcs' --trials 3k"), &["the fight is even at about"]);
    assert_mentions(&desk.refused("import party.csv --out party.toml"), &["already exists"]);
}

#[test]
fn every_built_in_scenario_runs_under_every_ruleset() {
    let desk = Desk::new();
    desk.run("new starter");
    let listed = json(&desk, "list scenarios");
    for name in listed.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).chain(["starter.toml"]) {
        assert_mentions(&desk.run(&format!("check {name}")), &["The scenario is sound"]);
        assert_mentions(&desk.run(&format!("run {name} --rules all --trials 20")), &["12 rulesets"]);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    let mut child = desk
        .command("run weapon-vs-spell --trials 10 --format json")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn the_schemas_describe_the_fields() {
    let schema = |of: &str| serde_json::from_str::<Value>(&Desk::new().run(&format!("schema {of}"))).unwrap();
    assert_eq!(schema("scenario")["properties"]["combatant"]["anyOf"][0]["properties"]["dex"]["maximum"], 18);
    assert_eq!(
        schema("ruleset")["properties"]["initiative"]["properties"]["wins"]["enum"],
        serde_json::json!(["high", "low"])
    );
}
