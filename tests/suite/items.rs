//! Items as users meet them: in lists, in notes and on the command line. Their odds are in `tests/data/equipment.toml`.

use speedfactor::Metric;

use crate::support::{Desk, assert_mentions, duel, exactly, sampled, value};

const ORC: &str = "monster = 'orc'";

#[test]
fn every_item_that_is_listed_can_be_carried_and_shown_and_withholds_only_if_it_says_so() {
    let desk = Desk::new();
    let items: Vec<serde_json::Value> = serde_json::from_str(&desk.run("list items --format json")).unwrap();
    for item in &items {
        let name = item["name"].as_str().unwrap().replace("any spell", "haste");
        let fields = format!("hd = 9, items = [{name:?}]").replace("magic ammunition", "arrows +1");
        let results = sampled(duel("rounds = 3\ndistance = 20", &fields, "monster = 'wight'"), 20);
        let is_withheld = results.unsimulated().next().is_some();
        assert_eq!(is_withheld, item["effect"].as_str().unwrap().starts_with("not simulated"), "{name}");
    }
    assert!(items.iter().filter(|item| item["effect"] == "simulated").count() >= 120);
    assert_mentions(&desk.run("show '+2 ring of protection'"), &["[[item]]", "name = \"ring of protection\""]);
    assert_mentions(&desk.run("show 'wand of lightning'"), &["costs = 2", "wand of lightning (lightning bolt)"]);
}

#[test]
fn an_unknown_item_withholds_the_outcome_and_a_near_name_is_suggested() {
    for (typed, is_near) in [("ring of protecton +1", true), ("cloak +1", false), ("ring (magical)", false)] {
        let fields = format!("items = '{typed}'");
        let results = exactly(duel("", &fields, ORC));
        assert_eq!(results.unsimulated().collect::<Vec<_>>(), [(typed, "A")]);
        let notes: String = results.notes().iter().map(ToString::to_string).collect();
        assert_eq!(notes.contains("did you mean \"ring of protection\""), is_near, "{notes}");
        assert!(exactly(duel("leave_out = 'all'", &fields, ORC)).get(Metric::Wins, "B").is_some());
    }
}

#[test]
fn an_item_that_works_on_items_withholds_the_outcome_only_if_a_foe_has_one() {
    for (foe, is_withheld) in [(ORC, false), ("class = 'magic-user', items = 'wand of fear'", true)] {
        let results = sampled(duel("", "items = 'wand of negation'", foe), 20);
        assert_eq!(results.unsimulated().next().is_some(), is_withheld, "{foe}");
    }
}

#[test]
fn an_item_that_is_left_out_does_nothing() {
    let damage = |settings: &str| {
        let study = duel(settings, "hp = 500, items = 'ring of protection +2'", "thac0 = 20, damage = '1'");
        value(&exactly(study), Metric::Damage, "B")
    };
    assert!((damage("") - 0.45).abs() < 1e-12);
    assert!((damage("leave_out = 'ring of protection'") - 0.55).abs() < 1e-12);
}

#[test]
fn items_can_be_set_and_varied_and_slips_are_refused_with_their_mend() {
    let desk = Desk::new();
    let fight =
        "combatant = [{ name = 'A', side = 'A', hp = 500 }, { name = 'B', side = 'B', thac0 = 20, damage = '1' }]";
    desk.write("fight.toml", fight);
    let varied = "'A.items=none,ring of protection +1,[bracers AC 6, ring of protection +1]'";
    let said = desk.run(&format!("run fight.toml --exact --metric damage --format csv --vary {varied}"));
    assert_mentions(&said, &["11/20", "1/2", "3/10"]);
    for (field, wanted) in [
        ("hp=54/22", "22/54"),
        ("hp=0/22", "at least 1"),
        ("retreats_at=150%", "1% to 100%"),
        ("items=potion of healing x300", "limit of 255"),
        ("weapon=flame tonge", "flame tongue"),
    ] {
        assert_mentions(&desk.refused(&format!("run fight.toml --set 'A.{field}'")), &[wanted]);
    }
}
