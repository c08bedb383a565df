//! No figure without its rules: what is not simulated withholds the outcome, until it is left out.

use speedfactor::Metric;

use crate::support::{Desk, assert_mentions, duel, exactly, value};

const MAN: &str = "hp = 9, thac0 = 20, damage = '9'";
const WAILER: &str = "hp = 1, ac = 10, damage = '0', traits = ['hideous wail']";

#[test]
fn an_unknown_ability_withholds_all_but_the_order() {
    let results = exactly(duel("", MAN, WAILER));
    assert_eq!(results.unsimulated().collect::<Vec<_>>(), [("hideous wail", "B")]);
    assert!(results.rows().iter().all(|row| row.metric.is_of_timing()));
    assert!((value(&results, Metric::ActsFirst, "A") - 15.0 / 36.0).abs() < 1e-12);
    for study in [duel("", MAN, WAILER).leave_out("Hideous Wail"), duel("leave_out = 'all'", MAN, WAILER)] {
        let results = exactly(study);
        assert!((value(&results, Metric::Wins, "A") - 0.55).abs() < 1e-12);
        assert_eq!(results.left_out().collect::<Vec<_>>(), [("hideous wail", "B")]);
    }
}

#[test]
fn what_is_withheld_or_left_out_is_said_wherever_the_figures_go() {
    let desk = Desk::new();
    desk.write(
        "fight.toml",
        format!(
            "rounds = 3\ncombatant = [{{ name = 'A', side = 'A', {MAN} }}, {{ name = 'B', side = 'B', {WAILER} }}]"
        ),
    );
    let said = desk.run("run fight.toml --trials 100");
    assert_mentions(&said, &["withheld", "hideous wail (B)", "--leave-out \"hideous wail\""]);
    assert!(!said.contains("A wins"), "{said}");
    assert_mentions(&desk.refused("best fight.toml --for A --set distance=30"), &["hideous wail", "--leave-out"]);
    assert_mentions(&desk.refused("run fight.toml --leave-out 'hideous whale'"), &["hideous wail"]);
    desk.run("run fight.toml --trials 100 --leave-out all --out post");
    for file in ["chart.svg", "report.md", "report.html", "results.csv"] {
        assert_mentions(&desk.read(&format!("post/{file}")), &["wail"]);
    }
    for format in ["table", "markdown", "bbcode", "html", "text", "json"] {
        assert_mentions(
            &desk.run(&format!("run fight.toml --trials 100 --leave-out all --format {format}")),
            &["hideous wail"],
        );
    }
}

#[test]
fn a_spell_withholds_only_if_it_could_bear_on_the_fight() {
    let wins = |spell: &str| {
        let results = exactly(duel(
            "",
            MAN,
            &format!("hp = 1, class = 'magic-user', level = 18, cast = '{spell}', casting_time = 1"),
        ));
        results.get(Metric::Wins, "A").is_some()
    };
    assert_eq!([wins("wish"), wins("augury"), wins("magic missile")], [false, true, true]);
}

#[test]
fn spells_beyond_a_casters_level_or_slots_get_a_note() {
    let notes = |fields: &str| {
        let results = exactly(duel("", "hp = 9", &format!("hp = 9, {fields}")));
        results.notes().iter().map(|note| format!("{note}\n")).collect::<String>()
    };
    // A magic-user has one spell at first level, and no third-level one before fifth (PHB 26).
    assert_mentions(&notes("class = 'magic-user', level = 4, cast = 'fireball'"), &["cannot yet cast fireball"]);
    assert_mentions(&notes("class = 'magic-user', level = 1, spells = 'sleep x2'"), &["has 2 spells of level 1"]);
    // Wisdom 14 gives a cleric two more (PHB 11).
    assert!(!notes("class = 'cleric', level = 1, wis = 14, spells = 'command x3'").contains("spells of level"));
}

#[test]
fn an_adventure_is_refused_at_the_line_and_encounter_of_what_is_not_simulated() {
    let desk = Desk::new();
    let party = "[[combatant]]\nname = \"Aldo\"\nclass = \"fighter\"\n";
    let rooms =
        "[[encounter]]\nname = \"Gate\"\nfoes = \"2 orcs\"\n[[encounter]]\nname = \"Vault\"\nfoes = \"beholder\"\n";
    desk.write("day.toml", format!("{party}{rooms}"));
    assert_mentions(&desk.refused("run day.toml"), &["line 9", "in the encounter \"Vault\"", "the rays of its eyes"]);
}
