//! Who acts first and what becomes of a first spell: the figures that readers count for themselves.

use speedfactor::{Draft, Matchup, Metric, Results, Row, Study, catalogue};

use crate::common::{agrees, duel, sampled, study};

const MAGE: &str = "class = 'magic-user', level = 5, ac = 10";

fn matchup(monster: &str, spell: &str) -> Study {
    let [monster, spell, level, class] = [monster, spell, "9", "magic-user"].map(|text| Some(text.to_owned()));
    Study::matchup(&Matchup { monster, spell, level, class, ..Matchup::default() }).unwrap()
}

fn rows(results: &Results, metric: Metric) -> Vec<&Row> {
    results.rows().iter().filter(|row| row.metric == metric).collect()
}

/// Checks each row that has an exact figure, and gives how many had.
fn check_against_exact(results: &Results, what: &str) -> usize {
    let exact = results.rows().iter().filter_map(|row| Some((row, row.exact?)));
    let check =
        |(row, (ways, all)): (&Row, (u128, u128))| assert!(agrees(row, ways as f64 / all as f64), "{what}: {row:?}");
    exact.map(check).count()
}

/// The ogre's club falls before a spell of one segment on 15 throws in 36, and hits on 16 faces in 20.
#[test]
fn a_fate_is_counted_whatever_the_spell_would_roll() {
    let results = sampled(matchup("ogre", "burning hands,magic missile,sleep,shocking grasp"), 1_000);
    let cast = rows(&results, Metric::SpellCast);
    assert_eq!(cast.iter().map(|row| row.exact).collect::<Vec<_>>(), [Some((2, 3)); 4]);
    for monster in catalogue::monsters().into_iter().map(|own| own.name) {
        let results = sampled(matchup(&monster, "cone of cold,burning hands"), 100);
        // Where the monster casts too, its fate hangs on the cone's damage.
        let cast = rows(&results, Metric::SpellCast);
        assert!(cast.len() > 2 || cast.iter().all(|row| row.exact.is_some()), "{monster}");
    }
}

/// The guard's 2 points fell the foe half the time, and never would at its most hit points.
#[test]
fn hit_points_are_counted_where_a_friend_may_fell_the_foe_in_time() {
    let text = "rounds = 3\ncombatant = [
      { name = 'Mage', side = 'A', hp = 50, cast = 'cone of cold', level = 9, class = 'magic-user' },
      { name = 'Guard', side = 'A', hp = 50, thac0 = 1, damage = '2' },
      { name = 'Foe', side = 'B', hp = '1d4', thac0 = 1, damage = '1d10/1d10/1d10', target = 'Mage' }]";
    let results = sampled(study(text), 40_000);
    assert!(results.get(Metric::SpellCast, "Mage").unwrap().exact.is_some());
    check_against_exact(&results, text);
}

#[test]
fn a_spell_that_is_never_begun_is_not_lost() {
    let results =
        sampled(duel("rounds = 'all'", &format!("{MAGE}, hp = 3, spells = 'sleep'"), "monster = 'skeleton'"), 500);
    for metric in [Metric::SpellDisrupted, Metric::SpellCast, Metric::SpellsLost] {
        assert_eq!(results.get(metric, "A").unwrap().estimate.value, 0.0);
    }
    assert_eq!(results.get(Metric::Survives, "A").unwrap().estimate.value, 0.0);
}

#[test]
fn every_estimate_agrees_with_the_exact_figure_in_its_row() {
    let (monsters, spells) = (catalogue::monsters(), catalogue::spells());
    let mut checked = 0;
    for (nth, spell) in spells.iter().enumerate() {
        let monster = &monsters[nth % monsters.len()].name;
        let caster = format!("{MAGE}, hp = 30, cast = {:?}, casting_time = {}", spell.name, 1 + nth % 9);
        let blinks = if nth % 7 == 0 { ", traits = 'blinking'" } else { "" };
        let fight = duel("leave_out = 'all'", &format!("monster = {monster:?}"), &(caster + blinks));
        checked += check_against_exact(&sampled(fight, 2_000), &format!("{monster} against {}", spell.name));
    }
    assert!(spells.len() > monsters.len() && checked > 7 * spells.len(), "{checked}");
}

#[test]
fn a_fate_is_withheld_when_what_the_foe_declares_is_not_simulated() {
    let own = format!("{MAGE}, hp = 9, cast = 'fireball'");
    let has_a_fate = |study: Study| {
        let results = sampled(study, 100);
        assert!(results.get(Metric::ActsFirst, "A").is_some());
        results.get(Metric::SpellDisrupted, "A").is_some()
    };
    let against = |top: &str, spells: &str| duel(top, &own, &format!("{MAGE}, hp = 9, cast = {spells}"));
    assert!(!has_a_fate(against("", "'trip'")));
    assert!(has_a_fate(against("", "'trip'").leave_out("trip")));
    assert!(has_a_fate(against("rounds = 3", "['magic missile', 'trip']")));
    assert!(!has_a_fate(against("surprise = true", "['magic missile', 'trip']")));
    // Default play would never choose it, but a player might.
    for field in ["spells = ['trip']", "innate = ['trip']", "spells = ['magic missile', 'trip']"] {
        assert!(!has_a_fate(duel("", &own, &format!("{MAGE}, hp = 9, {field}"))), "{field}");
    }
    // Its own spell has no say in whether it goes off.
    assert!(sampled(against("", "'trip'"), 100).get(Metric::SpellCast, "B").is_some());
}

/// Every orc is surprised for at least a segment, and is too far off for sleep.
#[test]
fn an_order_to_cast_is_carried_out_once_in_surprise() {
    let fight = |orders: &str| {
        let mage = format!(
            "class = 'magic-user', level = 5, hp = 9, move = 0, spells = ['magic missile', 'sleep'], surprised_on = 0{orders}"
        );
        duel("distance = 100\nsurprise = true\nrounds = 4", &mage, "monster = 'orc', count = 6, surprised_on = 6")
    };
    let wins = |study| sampled(study, 2_000).get(Metric::Casualties, "B").unwrap().estimate.value;
    assert_eq!(wins(fight(", action = ['cast', 'auto']")), wins(fight("")));
}

#[test]
fn the_best_choice_is_no_worse_than_no_order() {
    let ambush = || Study::new(Draft::load("ambush").unwrap()).unwrap();
    let [unordered, best] = [ambush(), ambush().best("Mage")]
        .map(|study| sampled(study, 4_000).get(Metric::Wins, "Party").unwrap().estimate);
    assert!(best.value > unordered.low, "{best:?} against {unordered:?}");
}

/// From 60 feet a basilisk is still beyond its gaze's 30 when a fireball goes off, in segment 3.
#[test]
fn a_gaze_that_cannot_reach_is_not_a_first_act() {
    let first = |feet: &str| {
        let results = sampled(matchup("basilisk", "fireball").set("distance", feet).unwrap(), 500);
        results.get(Metric::ActsFirst, "Basilisk").unwrap().estimate.value
    };
    assert!(first("60") == 0.0 && first("30") > 0.3);
}
