//! Rounds worked out by hand, from `tests/data`.

use speedfactor::Told;

use crate::support::{cases, study_of, take};

/// Whether an event is `Name`, `Name@SEGMENT` or `Name@ROUND.SEGMENT`.
fn is(event: &Told, expected: &str) -> bool {
    let (name, when) = expected.split_once('@').unwrap_or((expected, ""));
    let (round, segment) = when.split_once('.').unwrap_or(("1", when));
    event.actor == name
        && (when.is_empty() || event.round.to_string() == round && event.segment == segment.parse().ok())
}

fn check(file: &str) -> usize {
    let cases = cases(file);
    for mut case in cases.clone() {
        let title = case["title"].clone();
        let dice: Vec<Vec<i64>> = take(&mut case, "dice").unwrap();
        let surprise: Option<Vec<i64>> = take(&mut case, "surprise_dice");
        let order: Vec<String> = take(&mut case, "order").unwrap();
        let replay =
            study_of(case).explain_dice(&dice, surprise.as_deref()).unwrap_or_else(|error| panic!("{title}: {error}"));
        let events: Vec<&Told> = replay.events().collect();
        let moments: Vec<&[&Told]> = events.chunk_by(|one, other| one.order == other.order).collect();
        let matches = |(moment, expected): (&&[&Told], &String)| {
            let expected: Vec<&str> = expected.split(" = ").collect();
            let count = |name: &&str| {
                moment.iter().filter(|event| is(event, name)).count()
                    == expected.iter().filter(|other| *other == name).count()
            };
            moment.len() == expected.len() && expected.iter().all(count)
        };
        let account = replay.render(speedfactor::Format::Table);
        assert!(
            moments.len() == order.len() && moments.iter().zip(&order).all(matches),
            "expected {order:?}\n{account}"
        );
    }
    cases.len()
}

#[test]
fn every_published_round_is_reproduced() {
    assert_eq!(check("rounds.toml"), 37);
}

#[test]
fn every_round_worked_from_the_rules_is_reproduced() {
    assert!(check("more-rounds.toml") > 20);
}
