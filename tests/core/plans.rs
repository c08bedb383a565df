//! `best` for a whole side, and with marks.

use speedfactor::{Draft, Focus, Format, Layout, Metric, Results, Study};

use crate::support::{exactly, sampled, study};

/// One round. Each blow hits on 11 faces in 20, and fells the wizard but not the post. Left alone, it falls on either.
const TWO_MARKS: &str = r#"
combatant = [
  { name = "Ann", side = "Ours", hp = 9, thac0 = 20, damage = "1" },
  { name = "Bob", side = "Ours", hp = 9, thac0 = 20, damage = "1" },
  { name = "Post", side = "Theirs", hp = 9, ac = 10 },
  { name = "Wizard", side = "Theirs", hp = 1, ac = 10 },
]"#;

fn figures(results: &Results, metric: Metric, subject: &str) -> Vec<(String, f64)> {
    let rows = results.rows().iter().filter(|row| row.metric == metric && row.subject == subject);
    rows.map(|row| (row.labels.concat(), row.estimate.value)).collect()
}

fn against_the_wizard(who: &str) -> Study {
    study(TWO_MARKS).best(who).judged_by(Focus::new("survives:Wizard").unwrap())
}

fn assert_figures(results: &Results, known: &[(&str, f64)]) {
    let found = figures(results, Metric::Survives, "Wizard");
    assert_eq!(found.iter().map(|own| &*own.0).collect::<Vec<_>>(), known.iter().map(|own| own.0).collect::<Vec<_>>());
    assert!(found.iter().zip(known).all(|(found, known)| (found.1 - known.1).abs() < 1e-12), "{found:?}");
}

#[test]
fn a_sides_best_plan_is_the_known_one() {
    let plan = "Ann: go for Wizard; Bob: go for Wizard";
    assert_figures(&exactly(against_the_wizard("ours")), &[("default play", 0.725 * 0.725), (plan, 0.45 * 0.45)]);
    let results = against_the_wizard("Ours").run().unwrap();
    assert_eq!(figures(&results, Metric::Survives, "Wizard")[1].0, plan);
    let said = results.render(Format::Table, &Layout::default()).unwrap();
    assert!(said.contains("gains 32.3 points") && said.matches("target = \"Wizard\"").count() == 2, "{said}");
}

#[test]
fn one_combatant_tries_its_marks() {
    let known = [("strike at Wizard", 0.45 * 0.725), ("strike", 0.725 * 0.725)];
    assert_figures(&exactly(against_the_wizard("Ann")), &known);
}

#[test]
fn each_member_gets_the_spell_that_counting_gives() {
    // Only both together fell the post: 2d4 and 2d6 reach 12 on half the throws and 1 in 12 more.
    let text = r#"spell = [
      { name = "spark", casting_time = 1, damage = "1d4" },
      { name = "flame", casting_time = 1, damage = "2d4" },
      { name = "blaze", casting_time = 1, damage = "2d6" },
    ]
    combatant = [
      { name = "Ann", side = "Ours", hp = 9, cast = "spark", spells = ["flame"] },
      { name = "Bob", side = "Ours", hp = 9, cast = "spark", spells = ["blaze"] },
      { name = "Post", side = "Theirs", hp = 12 },
    ]"#;
    let throws = (0..4 * 4 * 6 * 6).filter(|nth| 4 + nth % 4 + nth / 4 % 4 + nth / 16 % 6 + nth / 96 >= 12).count();
    let found = figures(&exactly(study(text).best("Ours")), Metric::Wins, "Ours");
    assert_eq!(found[1].0, "Ann: flame; Bob: blaze");
    assert!(found[0].1 == 0.0 && (found[1].1 - throws as f64 / 576.0).abs() < 1e-12, "{found:?}");
}

#[test]
fn a_plan_that_needs_all_but_the_casters_is_found_and_its_price_is_told() {
    let study = Study::new(Draft::load("party-vs-gnolls").unwrap()).unwrap();
    let closes = |study: Study, who| study.set(&format!("{who}.action"), r#"["close", "auto"]"#).unwrap();
    let by_hand = sampled(["Fighter", "Thief"].into_iter().fold(study.clone(), closes), 2000);
    let found = sampled(study.best("Party"), 2000);
    let wins = |results| figures(results, Metric::Wins, "Party").last().unwrap().1;
    assert!(wins(&found) > wins(&by_hand) - 0.03);
    let said = found.render(Format::Table, &Layout::default()).unwrap();
    assert!(said.contains("But then Thief is left standing"), "{said}");
}

#[test]
fn a_side_that_cannot_do_better_is_told_so() {
    let results = exactly(study(TWO_MARKS).best("Ours").judged_by(Focus::new("survives:Post").unwrap()));
    let said = results.render(Format::Table, &Layout::default()).unwrap();
    assert!(said.contains("No opening was found that does better than default play"), "{said}");
}

#[test]
fn pasted_orders_play_the_very_trials_that_were_reported() {
    let mut pasted = 0;
    for (scenario, who) in [("giants-hall", "Party"), ("front-rank", "Mage"), ("party-vs-ghouls", "Cleric")] {
        let plain = Study::new(Draft::load(scenario).unwrap()).unwrap();
        let plain = if scenario == "party-vs-ghouls" { plain.set("Ghouls.count", "5").unwrap() } else { plain };
        let best = sampled(plain.clone().best(who), 40);
        for (labels, orders) in best.orders() {
            let fields = orders.iter().flat_map(|order| order.fields.iter().map(move |field| (&order.who, field)));
            let ordered = fields.fold(plain.clone(), |study, (who, field)| {
                let (field, value) = field.split_once(" = ").unwrap();
                pasted += 1;
                study.set(&format!("{who}.{field}"), value).unwrap()
            });
            let by_hand = sampled(ordered, 40);
            let reported = best.rows().iter().filter(|row| row.labels == labels && row.metric == Metric::Damage);
            let again = by_hand.rows().iter().filter(|row| row.metric == Metric::Damage);
            assert!(reported.map(|row| row.estimate).eq(again.map(|row| row.estimate)), "{scenario}: {labels:?}");
        }
    }
    assert!(pasted > 10, "{pasted}");
}

#[test]
fn an_opening_that_cannot_be_made_is_refused() {
    let refusal = |fields: &str| {
        let text = TWO_MARKS.replacen("damage = \"1\"", &format!("damage = \"1\", spells = \"sleep\", {fields}"), 1);
        study(&text).run().unwrap_err().to_string()
    };
    assert!(refusal("innate = \"sleep x2, web\"").contains(r#"as a list: ["sleep x2", "web"]"#));
    assert!(refusal("opens_with = \"slep\"").contains("sleep"));
    assert!(refusal("opens_with = \"sleep\", action = \"strike\"").contains("its first action is to strike"));
}
