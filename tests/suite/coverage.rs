//! Nothing that the program lists is left untried.

use speedfactor::Metric;

use crate::support::{Desk, cases, duel, sampled, value};

/// Breaths and the powers of classes have their cases in `abilities.toml`.
#[test]
fn every_simulated_spell_wand_and_potion_has_a_worked_case() {
    let listed = Desk::new().run("list spells --format json");
    let spells: Vec<serde_json::Value> = serde_json::from_str(&listed).unwrap();
    let is_reversed = |spell: &serde_json::Value| spell["reverse_of"] != "";
    assert_eq!(spells.iter().filter(|spell| !is_reversed(spell)).count(), 414);
    assert!(spells.iter().filter(|spell| !is_reversed(spell) && spell["effect"] == "simulated").count() >= 100);

    let effects: toml::Table =
        concat!(include_str!("../../data/effects.toml"), include_str!("../../data/conjuring.toml")).parse().unwrap();
    let cases = [cases("spells.toml"), cases("conjuring.toml")].concat();
    let is_tried = |effect: &toml::Value| {
        cases.iter().flat_map(|case| case["combatant"].as_array().unwrap()).any(|one| {
            ["cast", "use", "drink"].iter().any(|key| one.get(key) == effect.get("name"))
                && effect.get("class").is_none_or(|class| one.get("class") == Some(class))
        })
    };
    let needs_a_case = |name: &&str| {
        name.starts_with("wand of") || name.starts_with("potion of") || spells.iter().any(|own| own["name"] == *name)
    };
    let untried = effects["spell"].as_array().unwrap().iter().filter(|effect| !is_tried(effect));
    let untried: Vec<&str> = untried.filter_map(|effect| effect["name"].as_str()).filter(needs_a_case).collect();
    assert!(untried.is_empty(), "tests/data has no case for {untried:?}");
}

#[test]
fn every_monster_of_the_bestiary_can_fight() {
    let listed = Desk::new().run("list monsters --format json");
    let monsters: Vec<serde_json::Value> = serde_json::from_str(&listed).unwrap();
    let is_whole = |monster: &&serde_json::Value| monster["not_simulated"].as_str().is_none_or(str::is_empty);
    for monster in &monsters {
        let fields = format!("monster = {}", monster["name"]);
        let results = sampled(duel("rounds = 5\nleave_out = [\"all\"]", &fields, "hp = 500, damage = '1'"), 200);
        let [damage, wins] = [Metric::Damage, Metric::Wins].map(|metric| value(&results, metric, "A"));
        // A rust monster does nothing but what is not simulated.
        assert!(damage + wins > 0.0 || !is_whole(&monster), "{fields}");
    }
    assert!(monsters.len() >= 300);
    assert!(10 * monsters.iter().filter(is_whole).count() >= 9 * monsters.len());
}
