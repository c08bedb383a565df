//! `worth`, against odds that can be counted.

use speedfactor::{Draft, Focus, Format, Layout, Metric, Results, Row, Study};

use crate::support::{exactly, sampled, study};

/// The first hit wins. A hits on 10 or more, and B on 15 or more.
const FIRST_HIT: &str = r#"
rounds = "all"
rules = "simple"
combatant = [
  { name = "A", side = "Ours", hp = 1, ac = 5, thac0 = 20, weapon = "long sword" },
  { name = "B", side = "Theirs", hp = 1, ac = 10, thac0 = 20, weapon = "long sword" },
]"#;

/// A's chance, from the faces on which each hits, and the throws in 36 on which A is first.
fn first_hit(own: f64, foe: f64, first: f64) -> f64 {
    let (own, foe, first) = (own / 20.0, foe / 20.0, first / 36.0);
    (first * own + (1.0 - first) * (1.0 - foe) * own) / (1.0 - (1.0 - own) * (1.0 - foe))
}

fn row<'r>(results: &'r Results, change: &str, metric: Metric, subject: &str) -> &'r Row {
    let is_it = |row: &&Row| row.labels.contains(&change.to_owned()) && row.metric == metric && row.subject == subject;
    results.rows().iter().rfind(is_it).unwrap_or_else(|| panic!("there is no row for {change}"))
}

fn said(results: &Results) -> String {
    results.render(Format::Table, &Layout::default()).unwrap()
}

#[test]
fn each_weight_is_the_difference_that_counting_gives() {
    let unchanged = first_hit(11.0, 6.0, 15.0);
    let known = [
        ("+1 to hit", first_hit(12.0, 6.0, 15.0)),
        ("-1 to hit", first_hit(10.0, 6.0, 15.0)),
        ("armour class 1 better", first_hit(11.0, 5.0, 15.0)),
        ("armour class 1 worse", first_hit(11.0, 7.0, 15.0)),
        ("+1 initiative", first_hit(11.0, 6.0, 21.0)),
        ("-1 initiative", first_hit(11.0, 6.0, 10.0)),
        ("winning the dice", first_hit(11.0, 6.0, 30.0)),
        ("losing the dice", first_hit(11.0, 6.0, 0.0)),
        ("+1 damage", unchanged),
        ("speed factor 1 lower", unchanged),
    ];
    let asked = study(FIRST_HIT).worth("a");
    let (counted, rolled) = (exactly(asked.clone()), sampled(asked, 40_000));
    for (change, truth) in known {
        let [counted, rolled] =
            [&counted, &rolled].map(|own| row(own, change, Metric::Wins, "Ours").difference.unwrap());
        assert!((counted.value - (truth - unchanged)).abs() < 1e-9, "{change}: {counted:?}");
        assert!((rolled.value - (truth - unchanged)).abs() <= 2.0 * rolled.margin() + 1e-12, "{change}: {rolled:?}");
    }
    let said = said(&counted);
    assert!(
        said.contains("the ruleset has no speed factors") && said.contains("no saving throw is called for"),
        "{said}"
    );
}

#[test]
fn a_step_is_given_in_hit_points() {
    // One round, in which the foe's d4 is sure to hit. With 2 hit points A lives through 1 roll in 4, and each
    // hit point is one roll more. The foe needs an 11, so a point of armour class turns 1 roll in 20 of the rest.
    let text = r#"combatant = [
      { name = "A", side = "Ours", hp = 2, ac = 9 },
      { name = "B", side = "Theirs", hp = 9, thac0 = 20, damage = "1d4" },
    ]"#;
    let results = exactly(study(text).worth("A").judged_by(Focus::new("survives").unwrap()));
    let by = |change| row(&results, change, Metric::Survives, "A").difference.unwrap().value;
    assert!(
        (by("+1 hit point") - 0.5 / 4.0).abs() < 1e-12 && (by("armour class 1 better") - 0.75 / 20.0).abs() < 1e-12
    );
    let said = said(&results);
    let meant =
        "For A a point of armour class is worth 0.3 hit points, and a point to hit and a point of damage nothing";
    assert!(said.contains(meant), "{said}");
    assert!(said.contains("no attack is made by A"), "{said}");
}

#[test]
fn a_segment_of_casting_time_is_worth_what_a_quicker_spell_would_gain() {
    // The blow always hits, and the dart always fells. So A wins just when the spell goes off.
    let text = r#"spell = [{ name = "dart", casting_time = 3, damage = "9" }]
    combatant = [
      { name = "A", side = "Ours", hp = 9, ac = 10, spells = ["dart"] },
      { name = "B", side = "Theirs", hp = 1, thac0 = 1, damage = "1" },
    ]"#;
    let results = exactly(study(text).worth("A"));
    let wins = |casting_time: u8| {
        let results = exactly(study(&text.replace("= 3", &format!("= {casting_time}"))));
        results.get(Metric::Wins, "Ours").unwrap().estimate.value
    };
    let by = |change| row(&results, change, Metric::Wins, "Ours").difference.unwrap().value;
    assert!(wins(2) > wins(3) && wins(3) > wins(4));
    assert!((by("casting time 1 shorter") - (wins(2) - wins(3))).abs() < 1e-12);
    assert!((by("casting time 1 longer") - (wins(4) - wins(3))).abs() < 1e-12);
    assert!((by("without dart") + wins(3)).abs() < 1e-12);
}

#[test]
fn figures_that_are_given_move_with_what_they_hold() {
    // The foe needs a 20 less the armour class, and any hit fells.
    let text = r#"combatant = [
      { name = "A", side = "Ours", class = "fighter", level = 2, hp = 10, dex = 15, ac = 2, armour = "chain and shield", items = "ring of protection +2, rope" },
      { name = "B", side = "Theirs", hp = 9, thac0 = 15, damage = "15" },
    ]"#;
    let results = exactly(study(text).worth("A").judged_by(Focus::new("survives").unwrap()));
    // A third d10 takes it past 15 hit points.
    let known = [
        ("+1 Dexterity", 0.05),
        ("-1 Dexterity", -0.05),
        ("without the shield", -0.05),
        ("without ring of protection +2", -0.10),
        ("+1 level", 8.0 / 20.0),
    ];
    for (change, truth) in known {
        let by = row(&results, change, Metric::Survives, "A").difference.unwrap().value;
        assert!((by - truth).abs() < 1e-12, "{change}: {by}");
    }
    assert!(results.rows().iter().all(|row| !row.labels[0].contains("rope")));
}

#[test]
fn a_lost_level_leaves_at_least_a_hit_point() {
    // A d10 would take all 3. With 1 left, the sure blow of 2 fells.
    let text = r#"combatant = [
      { name = "A", side = "Ours", class = "fighter", level = 2, hp = 3, ac = 10 },
      { name = "B", side = "Theirs", hp = 9, thac0 = 1, damage = "2" },
    ]"#;
    let results = exactly(study(text).worth("A").judged_by(Focus::new("survives").unwrap()));
    assert!((row(&results, "-1 level", Metric::Survives, "A").difference.unwrap().value + 1.0).abs() < 1e-12);
}

#[test]
fn a_monsters_ability_is_weighed() {
    // A plain blade cannot hurt a gargoyle. Without that ward it needs a 15, and any hit fells.
    let text = r#"combatant = [
      { name = "A", side = "Ours", hp = 99, thac0 = 20, weapon = "long sword" },
      { name = "Gargoyle", side = "Theirs", monster = "gargoyle", hp = 1 },
    ]"#;
    let results = exactly(study(text).worth("gargoyles").judged_by(Focus::new("survives").unwrap()));
    let is_it = |row: &&Row| row.labels[0].starts_with("without") && row.metric == Metric::Survives;
    let losses = results.rows().iter().filter(is_it).map(|row| row.difference.unwrap().value);
    assert!((losses.fold(0.0, f64::min) + 6.0 / 20.0).abs() < 1e-12);
}

#[test]
fn a_few_trials_call_nothing_worthless() {
    let said = said(&sampled(study(FIRST_HIT).worth("A"), 10));
    assert!(said.contains("too little for these trials to show") && !said.contains("Does nothing"), "{said}");
}

#[test]
fn what_is_varied_is_one_more_change_under_each_ruleset() {
    let asked = study(FIRST_HIT).rules("simple,bx").unwrap().worth("Ours").vary("B.ac", "9,6").unwrap();
    let results = exactly(asked);
    assert_eq!(results.axes(), ["change"]);
    let is_it = |row: &&Row| row.labels[0] == "B.ac = 6" && row.metric == Metric::Wins && row.subject == "Ours";
    let rows: Vec<&Row> = results.rows().iter().filter(is_it).collect();
    assert_eq!(rows.len(), 2);
    assert!(
        (rows[0].difference.unwrap().value - (first_hit(7.0, 6.0, 15.0) - first_hit(11.0, 6.0, 15.0))).abs() < 1e-9
    );
    assert!(study(FIRST_HIT).worth("A").vary("A.weapon", "sord").unwrap().run().is_err());
}

#[test]
fn by_default_a_party_member_takes_less_than_a_million_trials() {
    let text = r#"combatant = [
      { name = "A", side = "Ours", class = "fighter", level = 2, weapon = "long sword", armour = "chain" },
      { name = "Men", side = "Ours", count = 5, hp = 4, weapon = "spear" },
      { name = "B", side = "Theirs", monster = "orc" },
    ]"#;
    let results = study(text).worth("A").run().unwrap();
    assert!((100_000..1_000_000).contains(&results.trials_played()), "{}", results.trials_played());
}

#[test]
fn an_adventure_is_weighed_as_it_ends() {
    let keep = Study::new(Draft::load("ruined-keep").unwrap()).unwrap();
    let name = Draft::load("ruined-keep").unwrap().names().remove(0);
    let results = sampled(keep.clone().worth(&name), 20);
    let by_hand = sampled(keep.set(&format!("{name}.to_hit"), "1").unwrap(), 20);
    let damage = |results: &Results| {
        let is_it = |row: &&Row| row.metric == Metric::HpLeft && row.subject == name;
        let rows =
            results.rows().iter().filter(is_it).filter(|row| row.labels.len() == 1 || row.labels[0] == "+1 to hit");
        rows.map(|row| row.estimate).collect::<Vec<_>>()
    };
    assert!(damage(&results).len() > 5 && damage(&results) == damage(&by_hand));
}
