//! Fights in a row: the cases of `tests/data/adventures.toml`, what must hold of any adventure, and bad input.

use std::collections::BTreeMap;
use std::sync::Arc;

use speedfactor::{Draft, Format, Layout, Method, Metric, Results, Row, Study};

use crate::support::{agrees, cases, sampled, study, study_of, take};

const PARTY: &str = "distance = 30
morale = true
combatant = [
  { name = 'Fighter', side = 'Party', class = 'fighter', level = 3, ac = 4, weapon = 'long sword', items = 'potion of healing' },
  { name = 'Cleric', side = 'Party', class = 'cleric', level = 3, ac = 4, weapon = 'mace', spells = ['cure light wounds', 'hold person'] },
  { name = 'Mage', side = 'Party', class = 'magic-user', level = 3, rank = 2, weapon = 'dagger', spells = ['sleep', 'magic missile'] },
]\n";

const FOES: [&str; 6] = ["6 orcs", "an ogre", "2 ghouls", "4 gnolls", "3 wolves", "5 skeletons"];

fn after<'r>(results: &'r Results, encounter: &str, metric: Metric, subject: &str) -> &'r Row {
    let is_it = |row: &&Row| row.labels.last().unwrap() == encounter && row.metric == metric && row.subject == subject;
    results.rows().iter().find(is_it).unwrap_or_else(|| panic!("no {metric:?} of {subject} after {encounter}"))
}

/// Three rooms, from some place in the list of foes.
fn adventure(first: usize) -> Study {
    let room =
        |nth: usize| format!("[[encounter]]\nname = 'Room {nth}'\nfoes = '{}'\n", FOES[(first + nth) % FOES.len()]);
    study(&(PARTY.to_owned() + &(1..=3).map(room).collect::<String>()))
}

#[test]
fn adventures_give_the_odds_worked_by_hand() {
    let mut wrong = Vec::new();
    for mut case in cases("adventures.toml") {
        let title = format!("{} ({})", case["title"].clone(), take::<String>(&mut case, "why").unwrap());
        let expectations: Vec<(String, String, String, f64)> = take(&mut case, "expect").unwrap();
        let results = sampled(study_of(case), 20_000);
        for (encounter, metric, subject, value) in expectations {
            let row = after(&results, &encounter, Metric::named(&metric).unwrap(), &subject);
            let is_certain = value == 0.0 || value == 1.0;
            if !(if is_certain { row.estimate.value == value } else { agrees(row, value) }) {
                wrong.push(format!("{title}: {metric} of {subject} after {encounter} is {}", row.estimate.value));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_adventure_of_one_encounter_is_that_fight() {
    for foes in FOES {
        let fight = sampled(study(PARTY).against(foes).unwrap(), 500);
        let day = sampled(study(&format!("{PARTY}[[encounter]]\nfoes = '{foes}'")), 500);
        let shared = day.rows().iter().filter_map(|row| Some((row, fight.get(row.metric, &row.subject)?)));
        assert!(shared.clone().count() > 20);
        for (row, alone) in shared {
            assert!((row.estimate.value - alone.estimate.value).abs() < 1e-4, "{foes}: {row:?} against {alone:?}");
        }
    }
}

#[test]
fn nothing_spent_comes_back_without_its_rest() {
    for (first, trial) in (0..FOES.len()).flat_map(|first| (0..8).map(move |trial| (first, trial))) {
        // One trial to a run, so that each figure is that trial's own.
        let study = adventure(first).set("Fighter.action", "strike").unwrap().seed(trial);
        let results = sampled(study.set("Cleric.action", "strike").unwrap().set("Mage.action", "cast").unwrap(), 1);
        let by_room =
            |metric| [1, 2, 3].map(|nth| after(&results, &format!("Room {nth}"), metric, "Party").estimate.value);
        for falls in [Metric::Wins, Metric::SpellsLeft].map(by_room) {
            assert!(falls.iter().rev().is_sorted(), "{falls:?}");
        }
        for rises in [Metric::ChargesUsed, Metric::Casualties, Metric::Slain, Metric::AnyDeath].map(by_room) {
            assert!(rises.is_sorted(), "{rises:?}");
        }
    }
}

#[test]
fn a_rest_never_lowers_the_chance_of_getting_through() {
    for first in 0..FOES.len() {
        let study = adventure(first).vary("Room 3.rest", "none,turn,night,full").unwrap().compare().unwrap();
        let results = sampled(study, 1_500);
        let is_the_end = |row: &&Row| row.metric == Metric::Wins && row.subject == "Party" && row.labels[1] == "Room 3";
        let wins: Vec<f64> = results.rows().iter().filter(is_the_end).map(|row| row.estimate.value).collect();
        assert!(wins.windows(2).all(|pair| pair[1] >= pair[0] - 0.01) && wins[3] > wins[0], "{wins:?}");
    }
}

#[test]
fn threads_and_shares_change_nothing() {
    let study = adventure(0).rules("dmg,2e").unwrap().compare().unwrap().method(Method::Trials(700));
    let mut shares = Vec::new();
    while let Some((selection, trials)) = study.wants(&shares).unwrap().pop() {
        shares.push(study.play(&selection, trials.start..trials.end.min(trials.start + 300)).unwrap());
    }
    let csv = |results: Results| results.render(Format::Csv, &Layout::default()).unwrap();
    let whole = csv(study.clone().threads(3).run().unwrap());
    assert!(whole.starts_with("rules,encounter,metric"), "{}", &whole[..60]);
    assert_eq!(whole, csv(study.conclude(&shares).unwrap()));
    assert_eq!(whole, csv(study.threads(1).run().unwrap()));
}

/// The mage has one missile, and needs one in each of the first two rooms.
#[test]
fn the_best_place_to_rest_is_the_known_one() {
    let text = "distance = 30
        combatant = [{ name = 'Mage', class = 'magic-user', spells = 'magic missile' }]
        encounter = [
          { name = 'Hall', combatant = [{ hp = 1 }] },
          { name = 'Crypt', combatant = [{ hp = 1 }] },
          { name = 'Shrine', chance = '0%', combatant = [{ hp = 1 }] },
        ]";
    let results = sampled(study(text).best("rest"), 100);
    let answer = results.summary(&Layout::default()).unwrap().answer.concat();
    assert!(answer.starts_with("Resting before Crypt is best: Party wins 100%"), "{answer}");
}

#[test]
fn foes_in_a_row_make_an_adventure_which_explain_tells_with_its_rests() {
    let study = study(PARTY).against("2d4 kobolds, then an ogre").unwrap();
    let told = study.explain_trial(1).unwrap().render(Format::Text);
    let places =
        ["== 2d4 kobolds ==", "The number of Kobolds (2d4)", "== A turn's rest ==", "== 1 ogre ==\n  Fighter has "];
    let places = places.map(|own| told.find(own).unwrap_or_else(|| panic!("{own} is not in\n{told}")));
    assert!(places.is_sorted(), "{told}");
    let answer = sampled(study, 300).summary(&Layout::default()).unwrap().answer.join(" ");
    assert!(answer.contains("Party gets through both encounters") && answer.contains("1 ogre costs most"), "{answer}");
}

#[test]
fn bad_input_is_refused_at_its_line_with_the_name_of_its_encounter() {
    let too_many =
        "foes = 'an orc'\n".to_owned() + &"[[encounter]]\nfoes = 'an orc'\n".repeat(speedfactor::limits::ENCOUNTERS);
    for (fields, line, cause) in [
        ("", 4, "in the encounter \"Cellar\", there are no foes"),
        ("foes = 'an orc'\nrest = 'nap'", 6, "in the encounter \"Cellar\", rest cannot be \"nap\""),
        ("foes = 'an orc'\nchance = '7 in 6'", 6, "in the encounter \"Cellar\", chance cannot be \"7 in 6\""),
        ("foes = '3 orks and a gnol'", 5, "in the encounter \"Cellar\", "),
        ("foes = '1d4-1 orcs'", 5, "in the encounter \"Cellar\", the number of foes could be none"),
        ("foes = 'missing.toml'", 5, "in the encounter \"Cellar\", there is no file"),
        ("foes = 'keep.toml'", 5, "in the encounter \"Cellar\", keep.toml is an adventure"),
        ("foes = 'an orc'\n[[encounter]]\nname = 'cellar'\nfoes = 'an orc'", 7, "two encounters are called"),
        ("foe = 'an orc'", 5, "in the encounter \"Cellar\", there is no field called \"foe\""),
        (&too_many, 604, "past the limit of 300"),
    ] {
        let text =
            format!("combatant = [{{ name = 'Hero', damage = '1' }}]\n\n[[encounter]]\nname = 'Cellar'\n{fields}");
        let files = Arc::new(BTreeMap::from([("keep.toml".into(), text)]));
        let error = Draft::load_from("keep.toml", files).and_then(Study::new).and_then(|own| own.check()).unwrap_err();
        let speedfactor::Error::Input(faults) = error else { panic!("{error}") };
        let fault = &faults[0];
        assert!(fault.cause.contains(cause) && fault.line() == Some(("keep.toml", line)), "{fault}");
    }
}

#[test]
fn foes_come_from_a_file_beside_the_adventure_and_can_be_changed_by_name() {
    let files = BTreeMap::from([
        ("level/keep.toml".into(), "combatant = [{ name = 'Hero', thac0 = 1, damage = '1' }]\n[[encounter]]\nname = 'Yard'\nfoes = 'posts.toml'".to_owned()),
        ("level/posts.toml".into(), "combatant = [{ name = 'Posts', side = 'Wood', hp = 1, count = 2 }]".to_owned()),
    ]);
    let study = Study::new(Draft::load_from("level/keep.toml", Arc::new(files)).unwrap()).unwrap();
    let rounds = |study: Study| after(&sampled(study, 10), "Yard", Metric::Rounds, "").estimate.value;
    assert_eq!(rounds(study.clone()), 2.0);
    assert_eq!(rounds(study.clone().set("Posts.count", "5").unwrap()), 5.0);
    assert_eq!(rounds(study.set("yard.posts.hp", "3").unwrap()), 6.0);
}

#[test]
fn a_party_can_be_sent_into_a_dungeon_that_has_none() {
    let dungeon = "distance = 100\n[[encounter]]\nname = 'Yard'\ncombatant = [{ hp = 1, move = 0 }]";
    let files = Arc::new(BTreeMap::from([("dungeon.toml".into(), dungeon.to_owned())]));
    let error = Study::new(Draft::load_from("dungeon.toml", files.clone()).unwrap()).unwrap().check().unwrap_err();
    assert!(error.to_string().contains("the adventure has no party"), "{error}");
    // He takes round 1 to walk there, and strikes in round 2.
    let hero = study("combatant = [{ name = 'Hero', thac0 = 1, damage = '1', action = 'close' }]").files(files);
    let results = sampled(hero.against("dungeon.toml").unwrap(), 10);
    assert_eq!(after(&results, "Yard", Metric::Rounds, "").estimate.value, 2.0);
}

#[test]
fn a_combatant_among_the_encounters_is_not_taken_for_one_of_the_party() {
    let [hero, room, ogre] =
        ["[[combatant]]\nhp = 9\n", "[[encounter]]\nfoes = '2-8 orcs'\n", "[[combatant]]\nmonster = 'ogre'\n"];
    for stray in [[hero, room, ogre], [room, ogre, room]] {
        let error = study(&stray.concat()).check().unwrap_err().to_string();
        assert!(error.contains("[[encounter.combatant]]"), "{error}");
    }
    study(&[room, room, hero, ogre].concat()).check().unwrap();
}
