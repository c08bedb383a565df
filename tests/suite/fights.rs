//! Whole fights.

use speedfactor::{Draft, Metric, Study};

use crate::support::{agrees, duel, exactly, root, rulesets, sampled, value};

/// The figures are from icepool, and from a plain recursion.
#[test]
fn a_duel_to_the_finish_is_solved_to_nine_places() {
    for (points, wins) in [(8, 0.521_953_462), (20, 0.525_368_775)] {
        let study = duel(
            "rules = 'simple'\nrounds = 'all'",
            &format!("thac0 = 14, ac = 0, damage = '1d8', hp = {points}"),
            &format!("thac0 = 15, ac = 0, damage = '2d4', hp = {points}"),
        );
        let counted = value(&exactly(study.clone()), Metric::Wins, "A");
        assert!((counted - wins).abs() < 5e-10, "{counted}");
        assert!(agrees(sampled(study, 100_000).get(Metric::Wins, "A").unwrap(), wins));
    }
}

/// The figures are from the benchmark's own loop, over 20 million fights.
#[test]
fn four_gnolls_against_four_is_even_and_lasts_five_and_a_half_rounds() {
    let file = root().join("benches/scenarios/melee.toml");
    let results = sampled(Study::new(Draft::load(file.to_str().unwrap()).unwrap()).unwrap(), 500_000);
    for (metric, subject, known) in [
        (Metric::Wins, "Red", 0.4982),
        (Metric::Wins, "Blue", 0.4982),
        (Metric::Draws, "", 0.0036),
        (Metric::Rounds, "", 5.516),
    ] {
        assert!(agrees(results.get(metric, subject).unwrap(), known), "{metric:?} {subject}");
    }
    let lengths = || results.rows().iter().filter(|row| row.metric == Metric::FightLength);
    let mean: f64 = lengths().map(|row| row.estimate.value * row.versus.parse::<f64>().unwrap()).sum();
    assert!((lengths().map(|row| row.estimate.value).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!((mean - value(&results, Metric::Rounds, "")).abs() < 1e-9);
}

#[test]
fn a_mirror_match_is_even_under_every_ruleset() {
    let band = |side: &str| {
        let members = [
            "class = 'fighter', level = 7, hp = 14, weapon = 'spear', leader = true",
            "count = 7, hd = '1-1', weapon = 'hand axe', move = 9",
            "role = 'hireling', missile = 'short bow', weapon = 'dagger', dex = 16",
            "class = 'magic-user', level = 3, cast = ['shield', 'magic missile', 'slow'], weapon = 'dagger'",
            "class = 'cleric', level = 2, cast = ['command', 'cure light wounds', 'hold person'], weapon = 'club', target = 'weakest'",
        ];
        members
            .iter()
            .enumerate()
            .map(|(nth, fields)| format!("{{ name = '{side}{nth}', side = '{side}', {fields} }},"))
            .collect::<String>()
    };
    for (rules, distance) in rulesets().iter().flat_map(|rules| [(rules, 10), (rules, 70)]) {
        let text = format!(
            "rules = '{rules}'\nrounds = 'all'\ndistance = {distance}\nsurprise = true\nmorale = true\ncombatant = [{}{}]",
            band("A"),
            band("B")
        );
        let results = sampled(crate::support::study(&text), 10_000);
        for metric in [Metric::Wins, Metric::FirstBlood, Metric::Routs] {
            let lead = value(&results, metric, "A") - value(&results, metric, "B");
            assert!(lead.abs() < 0.04, "{rules} at {distance} feet: {metric:?} leans {lead}");
        }
    }
}

#[test]
fn a_fight_that_cannot_end_is_unfinished() {
    let top = "rounds = 'all'\ntrait = [{ name = 'mending', trigger = 'end of round', healing = 1 }]";
    let mender = "damage = '1', ac = 10, hp = 5, traits = 'mending'";
    let study = duel(top, mender, mender);
    for results in [sampled(study.clone(), 200), exactly(study)] {
        let figures = [(Metric::Unfinished, ""), (Metric::Wins, "A"), (Metric::Wins, "B")]
            .map(|(metric, subject)| value(&results, metric, subject).round());
        assert_eq!(figures, [1.0, 0.0, 0.0]);
        assert!(results.get(Metric::Rounds, "").is_none());
        assert!(results.iter().all(|row| row.metric != Metric::FightLength || row.estimate.value == 0.0));
        let layout = speedfactor::Layout::default();
        let page = results.summary(&layout).unwrap();
        assert!(!page.answer[0].contains("rounds") && page.answer.concat().contains("unfinished"), "{:?}", page.answer);
        assert!(!results.charts(&layout).unwrap().0.is_empty());
    }
}

#[test]
fn a_thousand_a_side_fight_to_an_end() {
    let orcs = "count = 1000, monster = 'orc'";
    let results = sampled(duel("rounds = 'all'\ndistance = 60", orcs, orcs), 60);
    assert_eq!(value(&results, Metric::Unfinished, ""), 0.0);
    assert!(agrees(results.get(Metric::Wins, "A").unwrap(), 0.5));
}

/// Two hirelings each hold on 50 - 5 for the quarter lost - 10 for the dead friend - 10 for having
/// killed nobody. The first deserts 6 times in 10, and then the second, at 25 worse, cannot hold.
/// Which of them checks first is by lot.
#[test]
fn a_desertion_tells_on_the_next_to_check() {
    let text = "morale = true\ncombatant = [\
        { name = 'Ogre', side = 'A', hd = 2, hp = 50, role = 'player', damage = '9', thac0 = 1, target = 'Victim' },\
        { name = 'Victim', side = 'B', hp = 1, role = 'player' }, { name = 'Master', side = 'B', hp = 1, role = 'player' },\
        { name = 'First', side = 'B', hp = 1, role = 'hireling' }, { name = 'Second', side = 'B', hp = 1, role = 'hireling' }]";
    let results = exactly(crate::support::study(text));
    for hireling in ["First", "Second"] {
        assert!((value(&results, Metric::Morale, hireling) - (0.25 + 0.4 * 0.25) / 2.0).abs() < 1e-12);
    }
}
