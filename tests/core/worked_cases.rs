//! Fights whose odds were worked out by hand, from `tests/data`.

use speedfactor::{Method, Metric, Row};

use crate::support::{agrees, cases, sampled, study_of, take};

/// The row that an expectation names, and the least and most that it may be.
fn expected<'r>(rows: &'r [Row], expectation: &[toml::Value]) -> (&'r Row, [f64; 2]) {
    let (metric, subject) =
        (Metric::named(expectation[0].as_str().unwrap()).unwrap(), expectation[1].as_str().unwrap());
    let number = |value: &toml::Value| value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap();
    let row = rows.iter().find(|row| row.metric == metric && row.subject == subject);
    (
        row.unwrap_or_else(|| panic!("no row for {expectation:?}")),
        [&expectation[2], &expectation[expectation.len() - 1]].map(number),
    )
}

/// Samples every case, and counts those that are small enough. Gives how many were counted.
fn check(file: &str) -> usize {
    let (mut wrong, mut counted) = (Vec::new(), 0);
    for mut case in cases(file) {
        let why: String = take(&mut case, "why").unwrap_or_default();
        case.retain(|key, _| !["orders", "gifts", "told", "in_order"].contains(&key));
        let title = format!("{} ({why})", case["title"]);
        let Some(expectations) = take::<Vec<Vec<toml::Value>>>(&mut case, "expect") else { continue };
        let figures = |one: &toml::Value| one.get("count").and_then(toml::Value::as_integer).unwrap_or(1);
        let is_small = case["combatant"].as_array().unwrap().iter().map(figures).sum::<i64>() <= 4;
        let study = study_of(case);
        let solved = match is_small.then(|| study.clone().method(Method::Exact).run()) {
            Some(Ok(solved)) => Some(solved),
            Some(Err(error)) if !error.to_string().contains("too many outcomes") => {
                wrong.push(format!("{title}: counting it fails: {error}"));
                continue;
            }
            _ => None,
        };
        counted += usize::from(solved.is_some());
        for results in solved.into_iter().chain([sampled(study, 20_000)]) {
            for expectation in &expectations {
                let (row, [least, most]) = expected(results.rows(), expectation);
                let (value, is_certain) = (row.estimate.value, row.metric.is_probability() && least.fract() == 0.0);
                let is_near =
                    least == most && !is_certain && least != 0.0 && row.trials.is_some() && agrees(row, least);
                if !is_near && !(least - 1e-9..=most + 1e-9).contains(&value) {
                    wrong.push(format!("{title}: {expectation:?}, but {value} from {:?} trials", row.trials));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    counted
}

#[test]
fn ranks_width_ranges_areas_and_tactics_give_the_odds_worked_by_hand() {
    assert!(check("battlefield.toml") >= 4);
}

#[test]
fn traits_give_the_odds_worked_by_hand() {
    assert!(check("traits.toml") >= 1);
}

#[test]
fn turning_gives_the_odds_of_the_table() {
    assert!(check("turning.toml") >= 5);
}

#[test]
fn monsters_races_and_classes_give_the_odds_worked_by_hand() {
    assert!(check("abilities.toml") >= 25);
}

#[test]
fn the_ways_of_monsters_give_the_odds_worked_by_hand() {
    assert!(check("monsters.toml") >= 30);
}

#[test]
fn kinds_reach_and_known_names_give_the_odds_worked_by_hand() {
    assert!(check("creatures.toml") >= 5);
}

#[test]
fn spells_give_the_odds_worked_by_hand() {
    assert!(check("spells.toml") >= 20);
}

#[test]
fn items_give_the_odds_worked_by_hand() {
    assert!(check("equipment.toml") >= 30);
}

#[test]
fn summonings_walls_and_latecomers_give_the_odds_worked_by_hand() {
    assert!(check("conjuring.toml") >= 100);
}

#[test]
fn house_rules_and_the_other_games_give_the_odds_worked_by_hand() {
    assert!(check("house-rules.toml") >= 8);
}

#[test]
fn the_rulings_give_the_odds_worked_by_hand() {
    assert!(check("by-the-book.toml") >= 10);
}

#[test]
fn default_play_gives_the_odds_worked_by_hand() {
    check("tactics.toml");
}
