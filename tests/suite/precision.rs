//! How many trials are played when nobody says.

use speedfactor::{Draft, Focus, Method, Metric, Results, Row, Study};

use crate::support::{duel, sampled, study};

/// An even chance is within half a point after 1.96^2 x 0.25 / 0.005^2 trials.
const FOR_AN_EVEN_CHANCE: u64 = 38_415;

/// Each spell fells B half the time, but not in the same trials, so no number of them tells the two apart.
const RIVAL_SPELLS: &str = "rounds = 2
combatant = [
  { name = 'A', side = 'A', hp = 5, ac = -10, damage = '1', cast = 'one' },
  { name = 'B', side = 'B', hp = 11, ac = -10, damage = '1' },
]
spell = [{ name = 'one', casting_time = 15, damage = '1d20' }, { name = 'other', casting_time = 15, damage = '3d6' }]";

fn trials(results: &Results) -> u64 {
    results.iter().filter_map(|row| row.trials).max().unwrap()
}

fn last(results: &Results, metric: Metric) -> &Row {
    results.rows().iter().rfind(|row| row.metric == metric).unwrap()
}

fn assert_within_half_a_point(results: &Results) {
    for row in results.rows().iter().filter(|row| row.metric.is_probability()) {
        assert!(row.difference.iter().chain([&row.estimate]).all(|own| own.margin() <= 0.005), "{row:?}");
    }
}

#[test]
fn one_round_has_a_million_trials() {
    assert_eq!(trials(&Study::new(Draft::load("duel").unwrap()).unwrap().run().unwrap()), 1_000_000);
}

#[test]
fn a_fight_stops_at_half_a_point_and_is_an_ordinary_run_of_that_length() {
    let study = duel("rounds = 'all'", "monster = 'orc'", "monster = 'orc'");
    let results = study.run().unwrap();
    assert_within_half_a_point(&results);
    assert!((FOR_AN_EVEN_CHANCE..=40_000).contains(&trials(&results)), "{}", trials(&results));
    assert_eq!(results.trials_played(), trials(&results));
    assert_eq!(results.rows(), sampled(study, trials(&results)).rows());
}

#[test]
fn a_comparison_stops_when_its_differences_are_within_half_a_point() {
    let study = duel("rounds = 'all'", "monster = 'orc', count = 3", "monster = 'orc', count = 3");
    let results = study.vary("A.hp", "4,5").unwrap().compare().unwrap().run().unwrap();
    assert_within_half_a_point(&results);
    let margins = results.rows().iter().filter(|row| row.metric.is_probability());
    let widest = margins.map(|row| row.estimate.margin().max(row.difference.unwrap().margin())).fold(0.0, f64::max);
    assert!(widest > 0.0048, "it ran on to {widest}");
}

#[test]
fn a_difference_of_nothing_on_the_same_dice_does_not_play_on() {
    // Either is felled by any hit.
    let study = duel("rounds = 'all'", "damage = '1d6+1', hp = 1", "damage = '1d6+1', hp = 1");
    let results = study.vary("A.hp", "1,2").unwrap().compare().unwrap().run().unwrap();
    assert_eq!(last(&results, Metric::Wins).difference.unwrap().margin(), 0.0);
    assert!(trials(&results) <= 40_000, "{}", trials(&results));
}

#[test]
fn an_answer_that_rests_on_a_small_difference_plays_on() {
    let study = study(RIVAL_SPELLS).vary("A.cast", "one,other").unwrap().compare().unwrap();
    let to_half_a_point = study.clone().method(Method::Margin(0.005)).run().unwrap();
    assert_within_half_a_point(&to_half_a_point);
    assert!(trials(&to_half_a_point) <= 4 * FOR_AN_EVEN_CHANCE);
    assert_eq!(trials(&study.run().unwrap()), 1_000_000);
    // Both spells always go off, so an answer about that rests on nothing doubtful.
    let clear = study.judged_by(Focus::new("spell_cast").unwrap()).run().unwrap();
    assert_eq!(trials(&clear), trials(&to_half_a_point));
}

/// Each spell fells the foe on so many faces in 1,000, and there is time for only one.
fn choice_of(faces: [u32; 2]) -> Results {
    let [one, other] = faces.map(|faces| faces - 1);
    let text = format!(
        "rounds = 2
        combatant = [
          {{ name = 'A', side = 'A', hp = 5, ac = -10, damage = '1', spells = ['one', 'other'] }},
          {{ name = 'B', side = 'B', hp = 1000, ac = -10, damage = '1' }},
        ]
        spell = [
          {{ name = 'one', casting_time = 15, damage = '1d1000+{one}' }},
          {{ name = 'other', casting_time = 15, damage = '1d1000+{other}' }},
        ]"
    );
    study(&text).best("A").run().unwrap()
}

#[test]
fn the_best_choice_is_known_to_half_a_point_and_twins_do_not_play_on() {
    for faces in [[500, 200], [500, 500]] {
        let results = choice_of(faces);
        let wins = results.get(Metric::Wins, "A").unwrap().estimate;
        assert!(wins.margin() <= 0.005 && (wins.value - 0.5).abs() < 0.012, "{wins:?}");
        assert!(trials(&results) <= 40_000, "{}", trials(&results));
    }
}

#[test]
fn choices_that_are_too_close_to_call_play_on() {
    let results = study(&RIVAL_SPELLS.replace("cast = 'one'", "spells = ['one', 'other']")).best("A").run().unwrap();
    assert!((2 * FOR_AN_EVEN_CHANCE..=100_000).contains(&trials(&results)), "{}", trials(&results));
}

#[test]
fn an_even_fight_plays_on_only_while_the_number_is_in_doubt() {
    // Two orcs against two win half of the fights that either side wins; against one or three, far from it.
    let orcs = || study("rules = 'simple'\ncombatant = [{ side = 'Ours', monster = 'orc', count = 2 }]");
    let clear = orcs().even("orcs", None).unwrap().run().unwrap();
    assert_eq!(clear.even_numbers().unwrap(), [Some(2)]);
    assert!((FOR_AN_EVEN_CHANCE..=40_000).contains(&trials(&clear)), "{}", trials(&clear));
    let wins = clear.rows().iter().find(|row| row.metric == Metric::Wins && row.labels == ["2"]).unwrap();
    let close = orcs().even("orcs", Some(wins.estimate.value)).unwrap().run().unwrap();
    assert!((2 * FOR_AN_EVEN_CHANCE..=1_000_000).contains(&trials(&close)), "{}", trials(&close));
}
