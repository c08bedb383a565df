//! Odds that were published, or worked by hand.

use speedfactor::{Draft, Metric, Results, Row, Study};

use crate::support::{agrees, cases, duel, exactly, sampled, study_of, take};

/// Blow before spell in 36ths, by casting time and speed factor: from an answer on RPG Stack Exchange.
const PUBLISHED: [[u128; 10]; 10] = [
    [20, 19, 18, 17, 16, 15, 15, 15, 15, 15],
    [30, 27, 24, 21, 18, 16, 15, 15, 15, 15],
    [33, 35, 30, 25, 21, 18, 16, 15, 15, 15],
    [35, 36, 36, 30, 25, 21, 18, 16, 15, 15],
    [36, 36, 36, 36, 30, 25, 21, 18, 16, 15],
    [36, 36, 36, 36, 36, 30, 25, 21, 18, 16],
    [36, 36, 36, 36, 36, 36, 30, 25, 21, 18],
    [36, 36, 36, 36, 36, 36, 36, 30, 25, 21],
    [36, 36, 36, 36, 36, 36, 36, 36, 30, 25],
    [36, 36, 36, 36, 36, 36, 36, 36, 36, 30],
];

#[track_caller]
fn assert_is(row: &Row, (ways, of): (u128, u128)) {
    let (above, below) = row.exact.unwrap_or_else(|| panic!("no fraction in {row:?}"));
    assert_eq!(above * of, ways * below, "{row:?} should be {ways}/{of}");
    assert!(row.trials.is_none() || agrees(row, ways as f64 / of as f64), "{row:?} strays from {ways}/{of}");
}

fn built_in(name: &str) -> Study {
    Study::new(Draft::load(name).unwrap()).unwrap()
}

#[test]
fn the_published_table_is_reproduced_by_counting_and_by_sampling() {
    for results in [exactly(built_in("weapon-vs-spell")), sampled(built_in("weapon-vs-spell"), 50_000)] {
        let cells: Vec<&Row> = results.rows().iter().filter(|row| row.metric == Metric::SpellThreatened).collect();
        assert_eq!(cells.len(), 100);
        for row in cells {
            let [speed, time] = [0, 1].map(|axis| row.labels[axis].parse::<usize>().unwrap());
            assert_is(row, (PUBLISHED[time - 1][speed - 1], 36));
        }
    }
}

#[test]
fn a_long_sword_spoils_a_three_segment_spell_77_times_in_240() {
    assert_is(sampled(built_in("duel"), 200_000).get(Metric::SpellDisrupted, "Mage").unwrap(), (77, 240));
}

#[test]
fn each_ruleset_gives_the_sword_its_known_odds() {
    let known = [
        ("dmg,addict", [21, 4, 21], 36),
        ("dmg-losing-die", [12, 8, 12], 36),
        ("segments", [30, 0, 15], 36),
        ("timed-actions", [26, 4, 11], 36),
        ("oriental,bx", [15, 0, 15], 36),
        ("osric2", [30, 3, 15], 36),
        ("osric3", [26, 4, 26], 36),
        ("simple", [15, 6, 15], 36),
        ("2e,2e-individual", [28, 8, 28], 100),
    ];
    for (names, ways, of) in known {
        for name in names.split(',') {
            let results = sampled(built_in("duel").rules(name).unwrap(), 50_000);
            let rows =
                [(Metric::ActsFirst, "Fighter"), (Metric::Simultaneous, "Fighter"), (Metric::SpellThreatened, "Mage")];
            rows.into_iter()
                .zip(ways)
                .for_each(|((metric, subject), ways)| assert_is(results.get(metric, subject).unwrap(), (ways, of)));
        }
    }
}

#[test]
fn surprise_has_its_known_odds() {
    let known = [
        ("dmg", "hp = 1", [9, 9]),
        ("dmg", "hp = 1, surprises_on = 3", [7, 15]),
        ("dmg", "hp = 1, surprises_on = 4", [5, 21]),
        ("oriental", "hp = 1", [9, 9]),
        ("oriental", "hp = 1, dex = 16", [5, 15]),
        ("oriental", "hp = 1, dex = 17", [0, 24]),
    ];
    for (rules, fields, ways) in known {
        let results = sampled(duel(&format!("rules = '{rules}'\nsurprise = true"), fields, "hp = 1"), 20_000);
        ["A", "B"]
            .into_iter()
            .zip(ways)
            .for_each(|(side, ways)| assert_is(results.get(Metric::Surprised, side).unwrap(), (ways, 36)));
    }
}

/// The row and the fraction that `wins A = 1/2 x 1/3` names.
fn expectation<'r>(results: &'r Results, text: &str) -> (&'r Row, (u128, u128)) {
    let (key, factors) = text.split_once(" = ").unwrap();
    let row =
        results.rows().iter().find(|row| format!("{} {} {}", row.metric.name(), row.subject, row.versus).trim() == key);
    let factor = |factor: &str| {
        <[&str; 2]>::from(factor.split_once('/').unwrap_or((factor, "1"))).map(|part| part.parse::<u128>().unwrap())
    };
    (
        row.unwrap_or_else(|| panic!("no row for {key}")),
        factors.split(" x ").map(factor).fold((1, 1), |(ways, of), [above, below]| (ways * above, of * below)),
    )
}

#[test]
fn every_rule_gives_the_odds_worked_by_hand() {
    let mut wrong = Vec::new();
    for mut case in cases("odds.toml") {
        let (title, expected) = (case["title"].clone(), take::<Vec<String>>(&mut case, "expect").unwrap());
        let named = |name: &str| {
            let mut own: toml::Table = take(&mut case, &name.to_lowercase())?;
            own.extend(["name", "side"].map(|field| (field.to_owned(), name.into())));
            Some(toml::Value::from(own))
        };
        let pair: Vec<toml::Value> = ["A", "B"].into_iter().filter_map(named).collect();
        case.entry("combatant").or_insert(pair.into());
        let (counted, played) = (exactly(study_of(case.clone())), sampled(study_of(case), 20_000));
        for text in &expected {
            let ((row, (ways, of)), (played, _)) = (expectation(&counted, text), expectation(&played, text));
            if row.exact.is_none_or(|(above, below)| above * of != ways * below)
                || !agrees(played, ways as f64 / of as f64)
            {
                wrong.push(format!(
                    "{title}: {text}, but counted {:?} and sampled {}",
                    row.exact, played.estimate.value
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
