//! What the library can do with no default features. With them, the same must hold.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use speedfactor::{Draft, Format, Layout, Method, Metric, Result, Ruleset, Share, Size, Study, Style};

fn duel() -> Result<Study> {
    Ok(Study::new(Draft::load("duel")?)?.method(Method::Trials(20_000)))
}

fn files(texts: &[(&str, &str)]) -> BTreeMap<PathBuf, String> {
    texts.iter().map(|&(path, text)| (path.into(), text.to_owned())).collect()
}

#[test]
fn a_duel_is_sampled_counted_and_told() -> Result<()> {
    let results = duel()?.run()?;
    let lost = results.get(Metric::SpellDisrupted, "Mage").unwrap();
    assert_eq!((lost.exact, lost.trials), (Some((77, 240)), Some(20_000)));
    assert!((lost.estimate.value - 77.0 / 240.0).abs() < 0.015);
    for (format, mark) in
        [(Format::Text, "+--"), (Format::Markdown, "| ---"), (Format::Bbcode, "[table]"), (Format::Html, "<table>")]
    {
        let text = results.render(format, &Layout::default())?;
        assert!(text.contains(mark) && text.contains("32.1%"), "{text}");
    }
    assert!(results.render(Format::Json, &Layout::default()).unwrap().starts_with(r#"[{"rules":"dmg","#));
    Ok(())
}

#[test]
fn results_and_replays_are_drawn_as_svg() -> Result<()> {
    let layout = Layout { title: Some("Sword or spell".into()), ..Layout::default() };
    let (charts, skipped) = duel()?.run()?.charts(&layout)?;
    assert!(skipped.is_empty(), "{skipped:?}");
    let replay = duel()?.explain_trial(1)?;
    assert!(replay.render(Format::Text).contains("Fighter strikes at Mage"));
    for (drawing, name) in [(&charts[0], "chart"), (&replay.timelines(&layout)?[0], "timeline")] {
        let svg = &drawing.picture.svg;
        assert_eq!(drawing.name, name);
        assert!(svg.starts_with("<svg") && svg.contains("Sword or spell") && svg.contains("Mage"), "{svg}");
    }
    Ok(())
}

#[test]
fn rulesets_and_what_they_extend_come_through_the_hook() -> Result<()> {
    let files = Arc::new(files(&[
        ("club/house.toml", "extends = '../base'"),
        ("base.toml", "extends = 'dmg'\r\ncasting.spoiled_by = 'nothing'"),
    ]));
    let text = Draft::load("duel")?.to_toml();
    let study = Study::new(Draft::parse_with("duel", &text, files)?)?.rules("dmg,club/house")?.method(Method::Exact);
    let results = study.run()?;
    let lost = results.rows().iter().filter(|row| row.metric == Metric::SpellDisrupted);
    let lost: Vec<_> = lost.map(|row| (row.rules.as_str(), row.estimate.value)).collect();
    assert_eq!([lost[0].0, lost[1].0], ["dmg", "house"]);
    assert!(lost[1].1 < lost[0].1, "{lost:?}");
    Ok(())
}

#[test]
fn a_scenario_finds_its_rulesets_beside_it() -> Result<()> {
    let scenario =
        "rules = 'house'\ncombatant = [{ monster = 'orc', side = 'Red' }, { monster = 'gnoll', side = 'Blue' }]";
    let files = files(&[("club/fight.toml", scenario), ("club/house.toml", "extends = 'dmg'")]);
    let study = Study::new(Draft::load_from("club/fight", Arc::new(files))?)?;
    assert_eq!(study.explain_trial(1)?.rules, "house");
    Ok(())
}

#[test]
fn a_circle_in_the_hook_is_refused() {
    let files = files(&[("a.toml", "extends = './b'"), ("b.toml", "extends = 'a'")]);
    let error = Ruleset::parse_with("house", "extends = 'a'", &files).unwrap_err().to_string();
    assert!(error.contains("circular: a.toml extends b.toml extends a.toml"), "{error}");
}

#[test]
fn only_the_native_default_reads_the_disk() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/rulesets/dmg.toml");
    assert_eq!(Ruleset::load(path).is_ok(), cfg!(feature = "native"));
    assert!(Ruleset::load_from(path, &files(&[])).is_err());
}

#[test]
fn shares_sent_as_text_join_to_give_the_figures_of_one_run() {
    let study = Study::new(Draft::load("party-vs-gnolls").unwrap()).unwrap().rules("dmg,segments").unwrap();
    let study = study.vary("distance", "10,60").unwrap().compare().unwrap().method(Method::Trials(90));
    let (selection, _) = study.wants(&[]).unwrap().remove(0);
    let sent = |trials| -> Share {
        serde_json::from_str(&serde_json::to_string(&study.play(&selection, trials).unwrap()).unwrap()).unwrap()
    };
    let played = [sent(40..90), sent(0..1).join(sent(1..40)).unwrap()];
    assert_eq!(study.conclude(&played).unwrap().rows(), study.run().unwrap().rows());
    assert_eq!(study.wants(&played[1..]).unwrap(), [(selection.clone(), 40..90)]);
    assert!(sent(0..1).join(sent(2..3)).is_err());
    assert!(study.conclude(&played[..1]).is_err());
}

/// Plays all that a study wants, in uneven pieces.
fn play_out(study: &Study, played: &mut Vec<Share>, piece: u64) {
    while let wanted @ [_, ..] = &study.wants(played).unwrap()[..] {
        for (selection, Range { start, end }) in wanted {
            played.push(study.play(selection, *start..(start + piece).min(*end)).unwrap());
        }
    }
}

/// Small, since each step of a search is also counted exactly where that is cheap.
fn skirmish() -> Study {
    let text = "rounds = 2
    combatant = [
      { name = 'Mage', side = 'A', hp = 2, ac = 0, damage = '1', spells = ['dart'] },
      { name = 'Rat', side = 'B', hp = 1, damage = '1' },
    ]
    spell = [{ name = 'dart', casting_time = 9, damage = '1' }]";
    Study::new(Draft::parse("skirmish", text).unwrap()).unwrap()
}

#[test]
fn a_search_broken_off_at_any_trial_gives_the_figures_of_one_run_at_each_length() {
    let best = skirmish().rules("dmg,segments").unwrap().vary("Mage.hp", "1,2").unwrap().best("Mage");
    let even = skirmish().even("Rat", None).unwrap();
    let stray = best.wants(&[]).unwrap().remove(0).0;
    assert!(even.play(&stray, 0..1).is_err());
    for study in [best, even, skirmish().best("Mage").set("Rat.count", "2").unwrap(), skirmish().worth("Mage")] {
        let mut played = Vec::new();
        let lengths = study.clone().method(Method::Trials(2_001)).previews().unwrap();
        assert_eq!(lengths, [500, 2_001]);
        for study in lengths.into_iter().map(|trials| study.clone().method(Method::Trials(trials))) {
            play_out(&study, &mut played, 1_430);
            assert_eq!(study.conclude(&played).unwrap().rows(), study.run().unwrap().rows());
        }
    }
}

#[test]
fn shares_stop_where_one_run_stops_in_each_cell() {
    // Who acts first is near an even chance in one cell, and certain in the other.
    let study = skirmish().set("Mage.action", "strike").unwrap().vary("Rat.initiative_bonus", "0,9").unwrap();
    let study = study.set("Rat.ac", "2").unwrap();
    let mut played = Vec::new();
    play_out(&study, &mut played, 7_001);
    let results = study.run().unwrap();
    assert_eq!(study.conclude(&played).unwrap().rows(), results.rows());
    assert_eq!(study.conclude(&played).unwrap().trials_played(), results.trials_played());
    assert_ne!(results.rows()[0].trials, results.rows().last().unwrap().trials);
}

#[test]
fn a_chart_for_a_screen_is_as_wide_as_the_screen() {
    let results = Study::new(Draft::load("duel").unwrap()).unwrap().method(Method::Exact).run().unwrap();
    for width in [360, 900] {
        let style = Style { size: Some(Size { width, height: 0 }), ..Default::default() };
        assert_eq!(results.charts(&Layout { style, ..Layout::default() }).unwrap().0[0].picture.width, width);
    }
}
