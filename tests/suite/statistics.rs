//! Intervals, pairing, stopping, and replay.

use speedfactor::{Draft, Focus, Method, Metric, Study};

use crate::support::{agrees, duel, exactly, sampled};

fn built_in(name: &str) -> Study {
    Study::new(Draft::load(name).unwrap()).unwrap()
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    const SEEDS: u64 = 600;
    let study = built_in("duel").rules("dmg,dmg-losing-die").unwrap().compare().unwrap().threads(1);
    let mut covered = [0; 3];
    for seed in 0..SEEDS {
        let results = sampled(study.clone().seed(seed), 1_000);
        let change =
            results.rows().iter().rfind(|row| row.metric == Metric::SpellDisrupted).unwrap().difference.unwrap();
        let [lost, damage] = [(Metric::SpellDisrupted, "Mage"), (Metric::Damage, "Fighter")]
            .map(|(metric, subject)| results.get(metric, subject).unwrap().estimate);
        for (count, (interval, truth)) in
            covered.iter_mut().zip([(lost, 77.0 / 240.0), (damage, 0.55 * 4.5), (change, -9.0 / 36.0 * 0.55)])
        {
            *count += u64::from((interval.low..=interval.high).contains(&truth));
        }
    }
    // 570 are due, give or take 5.3.
    assert!(covered.iter().all(|count| (552..=588).contains(count)), "{covered:?} of {SEEDS}");
}

#[test]
fn pairing_narrows_the_interval_of_a_difference() {
    let results = sampled(built_in("duel").rules("dmg,dmg-losing-die").unwrap().compare().unwrap(), 200_000);
    let rows: Vec<_> = results.rows().iter().filter(|row| row.metric == Metric::SpellDisrupted).collect();
    let unpaired = rows[0].estimate.margin().hypot(rows[1].estimate.margin());
    assert!(rows[1].difference.unwrap().margin() <= 0.65 * unpaired);
}

#[test]
fn threads_change_nothing() {
    for (name, method) in [
        ("duel", Method::Margin(0.002)),
        ("party-vs-gnolls", Method::Trials(5_001)),
        ("cat-vs-mage", Method::Exact),
        ("cat-vs-mage", Method::Auto),
    ] {
        let study = built_in(name).rules("dmg,segments,speed-die").unwrap().compare().unwrap().method(method);
        let [one, several] = [1, 5].map(|threads| study.clone().threads(threads).run().unwrap().to_parquet().unwrap());
        assert!(one == several, "{name}");
    }
}

#[test]
fn a_margin_is_met_and_is_an_ordinary_run_of_that_length() {
    let results = built_in("cat-vs-mage").method(Method::Margin(0.004)).run().unwrap();
    let probabilities = || results.rows().iter().filter(|row| row.metric.is_probability());
    assert!(probabilities().all(|row| row.estimate.margin() <= 0.004));
    assert!(probabilities().any(|row| row.estimate.margin() > 0.003), "it ran on too long");
    assert_eq!(results.rows(), sampled(built_in("cat-vs-mage"), results.rows()[0].trials.unwrap()).rows());
}

#[test]
fn replayed_trials_add_up_to_the_run() {
    const TRIALS: u64 = 60;
    for name in ["duel", "reading-oriental", "ambush"] {
        let replays: Vec<_> = (1..=TRIALS).map(|trial| built_in(name).explain_trial(trial).unwrap()).collect();
        let results = sampled(built_in(name), TRIALS);
        let is_checked =
            |row: &&speedfactor::Row| matches!(row.metric, Metric::Wins | Metric::Damage | Metric::SpellDisrupted);
        for row in results.rows().iter().filter(is_checked) {
            let amounts = replays.iter().flat_map(|replay| &replay.outcome);
            let total: u64 = amounts.filter(|own| own.0 == row.metric && own.1 == row.subject).map(|own| own.3).sum();
            assert_eq!(total as f64 / TRIALS as f64, row.estimate.value, "{name}: {row:?}");
        }
        // The account is of the same trial as the figures.
        for replay in &replays {
            let lost = replay.outcome.iter().any(|(metric, .., amount)| *metric == Metric::SpellsLost && *amount > 0);
            let account = replay.render(speedfactor::Format::Table);
            assert_eq!(
                lost,
                ["loses a spell.", "loses magic missile.", "loses sleep."].iter().any(|line| account.contains(line)),
                "{account}"
            );
        }
    }
}

#[test]
fn find_gives_the_first_trial_in_which_it_happened() {
    let study = built_in("duel").set("Mage.ac", "0").unwrap();
    let trial = study.find(&Focus::new("spell_disrupted").unwrap()).unwrap();
    let count = |trials: u64| {
        (sampled(study.clone(), trials).get(Metric::SpellDisrupted, "Mage").unwrap().estimate.value * trials as f64)
            .round()
    };
    assert_eq!([count(trial - 1), count(trial)], [0.0, 1.0]);
}

#[test]
fn an_option_can_be_swept_and_compared() {
    let results =
        exactly(built_in("duel").vary("rules.casting.simultaneous_spoils", "false,true").unwrap().compare().unwrap());
    let change = results.rows().iter().rfind(|row| row.metric == Metric::SpellDisrupted).unwrap().difference.unwrap();
    assert!((change.value - 4.0 / 36.0 * 0.55).abs() < 1e-12);
}

#[test]
fn morale_is_counted_by_its_results_and_agrees_with_sampling() {
    let study = duel(
        "rules = 'segments'\nrounds = 2\nmorale = true",
        "hd = 1, damage = '1-3/1-3/1-6', ac = 3, hp = 3, delay = 2, action = 'strike'",
        "monster = 'gnoll', hp = 3, missile = 'dart', initiative_bonus = 1, leader = true",
    );
    let (counted, sampled) = (exactly(study.clone()), sampled(study, 100_000));
    assert!(counted.rows().iter().any(|row| row.versus == "panic" && row.estimate.value > 0.001));
    for (counted, sampled) in counted.rows().iter().zip(sampled.rows()) {
        assert!(agrees(sampled, counted.estimate.value), "{sampled:?}, but {counted:?}");
    }
}

#[test]
fn an_interval_holds_only_what_is_possible() {
    let study = duel("rounds = 2", "damage = '1d6', thac0 = 20, hp = 1", "damage = '1d6', thac0 = 20, ac = 1, hp = 1");
    let study = study.vary("B.thac0", "20,2").unwrap().compare().unwrap();
    let mut cut = 0;
    for seed in 0..20 {
        for row in sampled(study.clone().seed(seed), 5).rows() {
            let (least, most) = match row.metric {
                Metric::Rounds => (1.0, 2.0),
                Metric::Damage => (0.0, f64::INFINITY),
                _ => (0.0, 1.0),
            };
            let (own, by) = (row.estimate, row.difference.unwrap());
            assert!(
                least <= own.low && own.high <= most && least - most <= by.low && by.high <= most - least,
                "{row:?}"
            );
            // Once in five trials is 0.2 give or take 0.39.
            cut += usize::from(row.metric == Metric::Casualties && own.value == 0.2 && own.low == 0.0);
        }
    }
    assert!(cut > 0);
}

/// A's one spell does 1d4 in round 1. After that B mends as fast as it is cut, and cannot hit A.
const ONE_CHANCE: &str = "rounds = 'all'
combatant = [
  { name = 'A', side = 'A', hp = 5, ac = -10, damage = '1', cast = 'bolt' },
  { name = 'B', side = 'B', hp = 3, ac = 10, damage = '1', traits = 'mending' },
]
trait = [{ name = 'mending', trigger = 'end of round', healing = 4 }]
spell = [{ name = 'bolt', casting_time = 1, damage = '1d4' }]";

#[test]
fn an_unfinished_fight_has_no_length() {
    let study = crate::support::study(ONE_CHANCE).vary("B.hp", "3,4,5").unwrap().compare().unwrap();
    for results in [exactly(study.clone()), sampled(study, 2_000)] {
        let of = |metric| results.rows().iter().filter(move |row| row.metric == metric);
        // Those that end, end in round 1; with 5 hit points none does.
        let rounds: Vec<_> = of(Metric::Rounds).collect();
        assert_eq!(rounds.iter().map(|row| row.labels[0].as_str()).collect::<Vec<_>>(), ["3", "4"]);
        for row in rounds {
            let by = row.difference.unwrap();
            assert!((row.estimate.value - 1.0).abs() + by.value.abs() + by.margin() < 1e-9, "{row:?}");
        }
        assert_eq!(of(Metric::FightLength).count(), 3);
        for ((length, unfinished), ends) in of(Metric::FightLength).zip(of(Metric::Unfinished)).zip([0.5, 0.25, 0.0]) {
            let within = if length.trials.is_some() { 0.05 } else { 1e-9 };
            assert!((length.estimate.value - ends).abs() < within, "{length:?}");
            assert!((length.difference.unwrap().value - (ends - 0.5)).abs() < within, "{length:?}");
            assert!((length.estimate.value + unfinished.estimate.value - 1.0).abs() < 1e-9, "{unfinished:?}");
        }
    }
}
