//! The cookbook's house rules, each against odds counted here from its plain meaning.

use speedfactor::{Metric, Ruleset};

use crate::support::{duel, exactly, root, rulesets, value};

/// The share of throws of two dice on which a test holds.
fn share((one, other): (i32, i32), test: impl Fn(i32, i32) -> bool) -> f64 {
    let ways = (1..=one).flat_map(|a| (1..=other).map(move |b| (a, b))).filter(|&(a, b)| test(a, b)).count();
    ways as f64 / f64::from(one * other)
}

const SWORD: &str = "weapon = 'long sword', thac0 = 20, hp = 50";
const SPELL: &str = "casting_time = 3, class = 'magic-user', hp = 50";
const D6: (i32, i32) = (6, 6);

#[test]
fn each_house_rule_does_what_it_says() {
    let (first, lost) = ((Metric::ActsFirst, "A"), (Metric::SpellDisrupted, "B"));
    let (quick, dagger) = (format!("{SWORD}, dex = 17"), "weapon = 'dagger', thac0 = 20, hp = 50");
    let hero = format!("{SWORD}, class = 'fighter'");
    let known = [
        ("d6-plus-speed", SWORD, SPELL, first, share(D6, |a, b| a + 5 < b + 3)),
        // It must hit, on 10, and the save of 12 must fail.
        ("d10-less-dexterity", &quick, SPELL, lost, share((10, 10), |a, b| a - 2 < b + 3) * 0.55 * 0.55),
        ("speed-die", SWORD, SPELL, first, share((5, 3), |a, b| a < b)),
        ("own-die-segment", SWORD, SPELL, lost, share(D6, |a, b| b <= a && a < b + 3) * 0.55),
        ("loser-adds-margin", SWORD, SPELL, first, share(D6, |a, b| 5 + (b - a).max(0) < 3 + (a - b).max(0))),
        ("dexterity-less-speed", &quick, SPELL, first, 1.0),
        ("long-then-short", SWORD, dagger, first, 1.0),
        ("ties-to-players", &hero, dagger, first, share(D6, |a, b| a >= b)),
        ("ties-by-dexterity", dagger, &quick, first, share(D6, |a, b| a > b)),
        ("fixed-ladder", SWORD, SPELL, first, 0.0),
        ("never-below-zero", dagger, SPELL, first, 1.0),
        ("simultaneous-hit-spoils", SWORD, SPELL, lost, share(D6, |a, b| a > b || a < b && 5 - a <= 3) * 0.55),
        ("timed-actions-late-spells", SWORD, SPELL, first, share(D6, |a, b| b < a + 3)),
        ("timed-actions-speed-ties", dagger, SWORD, first, share(D6, |a, b| a >= b)),
    ];
    let folder = root().join("scenarios/house-rules");
    let worked = crate::support::cases("house-rules.toml");
    for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let is_worked = worked.iter().any(|case| case.get("rules").and_then(toml::Value::as_str) == Some(name));
        assert!(is_worked || known.iter().any(|case| case.0 == name), "{name} has no case");
        assert!(std::fs::read_to_string(&file).unwrap().lines().count() <= 20, "{name} is too long");
    }
    for (name, a, b, (metric, subject), expected) in known {
        let file = folder.join(format!("{name}.toml"));
        let found = value(&exactly(duel("", a, b).rules(file.to_str().unwrap()).unwrap()), metric, subject);
        assert!((found - expected).abs() < 1e-12, "{name}: {found}, not {expected}");
    }
}

#[test]
fn short_weapons_go_first_after_round_one() {
    let study = duel("rules = 'long-then-short'", SWORD, "weapon = 'dagger'");
    let replay = study.explain_dice(&[vec![1, 6], vec![6, 1]], None).unwrap();
    assert_eq!(replay.events().map(|event| event.actor.as_str()).collect::<String>(), "ABBA");
}

#[test]
fn a_ruleset_shown_and_copied_is_the_same_ruleset() {
    for name in rulesets() {
        let original = Ruleset::load(&name).unwrap();
        let copy = Ruleset::parse("copy", &original.to_toml()).unwrap();
        let study = speedfactor::Study::new(speedfactor::Draft::load("reading-oriental").unwrap()).unwrap();
        let results = crate::support::sampled(study.rulesets(vec![original, copy]).compare().unwrap(), 2_000);
        assert!(
            results.rows().iter().all(|row| row.difference.is_some_and(|by| by.low == 0.0 && by.high == 0.0)),
            "{name}"
        );
    }
}

#[test]
fn a_stack_that_cannot_be_meant_is_refused() {
    let desk = crate::support::Desk::new();
    desk.write("mine.toml", "extends = 'dmg'\nattacks.explodes = 1");
    desk.write("odd.toml", "extends = 'dmg'\n[[trait]]\nname = 'odd'\nfor = 'everyone'\ntrigger = 'sneezing'");
    for (line, said) in [
        ("run duel --rules dmg+exploding-damage+mine", "both set attacks.explodes"),
        ("run duel --rules dmg+osric2", "a whole ruleset"),
        ("run duel --rules bx+no-weapon-speed", "changes the timing of dmg"),
        ("run duel --rules dmg+critcal-hits", "critical-hits"),
        ("check odd.toml", "sneezing"),
    ] {
        crate::support::assert_mentions(&desk.refused(line), &[said]);
    }
}

#[test]
fn a_house_rule_is_told_when_it_acts() {
    let desk = crate::support::Desk::new();
    let told = desk.run("explain lord-vs-orcs --rules dmg+critical-hits+cleave --trial 1");
    crate::support::assert_mentions(&told.to_lowercase(), &["critical hit", "cleave"]);
}

#[test]
fn a_list_in_extends_is_a_stack_on_its_first() {
    let listed = Ruleset::parse("mine", "extends = ['osric2', 'Critical hits', 'death-at-zero']").unwrap();
    assert_eq!(listed.base(), "osric2");
    assert!(listed.differences(&Ruleset::load("osric2+critical-hits+death-at-zero").unwrap()).is_empty());
    assert_eq!(Ruleset::parse("mine", "extends = ['addict']").unwrap().base(), "addict");
    assert_eq!(Ruleset::load("speed-die").unwrap().base(), "dmg");
    for (list, said) in [
        ("[]", "extends cannot be []"),
        ("[['dmg']]", "extends cannot be"),
        ("['dmg', 'bx']", "a whole ruleset"),
        ("['dmg', 'max-damage-on-20', 'all-weapons-d6']", "both set attacks.damage"),
    ] {
        let error = Ruleset::parse("mine", &format!("extends = {list}")).unwrap_err();
        crate::support::assert_mentions(&error.to_string(), &[said]);
    }
}

#[test]
fn a_scenario_is_played_under_the_rule_that_it_carries() {
    let desk = crate::support::Desk::new();
    desk.write("house-rule.toml", "extends = 'dmg'");
    desk.write(
        "carried.toml",
        "rules = 'house-rule'\nhouse_rule = '''\ntitle = 'Sevens'\nextends = 'dmg'\nattacks.damage = '7'\n'''\n\
         combatant = [{ name = 'A', side = 'A', thac0 = 1, damage = '1' }, { name = 'B', side = 'B', hp = 7 }]",
    );
    crate::support::assert_mentions(&desk.run("run carried.toml --exact --metric wins:A"), &["Sevens", "100%"]);
}
