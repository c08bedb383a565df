//! The answer says no more than the figures bear out, and leaves out nothing that explains them.

use regex::Regex;

use crate::support::{Desk, assert_mentions};

/// The sentences between the title and the first table.
fn answer(said: &str) -> &str {
    said.split("\n\n").nth(1).unwrap()
}

fn ask_at(desk: &Desk, line: &str) -> String {
    answer(&desk.run(line)).to_owned()
}

fn ask(line: &str) -> String {
    ask_at(&Desk::new(), line)
}

/// The words that a picture shows.
fn words(svg: &str) -> String {
    Regex::new("<[^>]*>").unwrap().replace_all(svg, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn spells_that_go_off_equally_often_are_not_ranked_on_any_seed() {
    let spells = ["burning hands", "magic missile", "sleep"];
    for seed in 1..=3 {
        let line =
            format!("matchup --monster ogre --spell '{}' --level 5 --trials 20k --seed {seed}", spells.join(","));
        let said = Desk::new().run(&line);
        assert_mentions(answer(&said), &["burning hands, magic missile and sleep go off", "equally often: 66.7%"]);
        let table = &said[said.find("Spell cast").unwrap()..];
        assert!(spells.map(|spell| table.find(spell)).is_sorted(), "{said}");
    }
}

#[test]
fn a_sweep_that_moves_less_than_its_noise_has_no_ends() {
    let said = ask("run party-vs-gnolls --vary Thief.hp=100,101,102 --set rounds=3 --trials 300");
    assert!(said.contains("throughout") && !said.contains("runs from"), "{said}");
}

#[test]
fn choices_within_noise_of_each_other_are_equally_good() {
    let desk = Desk::new();
    let said = desk.run("best front-rank --for Mage --set Gnolls.count=5 --trials 500");
    assert_mentions(&said, &["are equally good, within noise", "equal best"]);
    assert!(!said.contains("is best"), "{said}");
    let cases = desk.run("best front-rank --for Mage --set Gnolls.count=5 --trials 500 --vary Mage.hp=30,31");
    assert_mentions(&cases, &["In every case, two choices or more are equally good"]);
}

#[test]
fn an_even_number_that_the_trials_cannot_settle_says_so() {
    let said = ask("even party-vs-ghouls --against ghouls --chance 85% --trials 60");
    assert_mentions(&said, &["would answer as well, within noise"]);
}

#[test]
fn no_digit_is_shown_that_the_interval_does_not_support() {
    let (desk, tenths) = (Desk::new(), Regex::new(r"[1-8]\d\.\d%").unwrap());
    for line in ["run party-vs-gnolls", "compare party-vs-gnolls --rules dmg,bx --vary Mage.hp=5,9"] {
        let said = ask_at(&desk, &format!("{line} --trials 1k --out out"));
        for text in [said, words(&desk.read("out/chart.svg"))] {
            assert!(text.contains('%') && !tenths.is_match(&text), "{line}: {text}");
        }
    }
    assert_mentions(&ask("run duel --trials 10"), &["58.3% (21/36)"]);
}

#[test]
fn a_comparison_gives_both_figures_and_says_under_which_rules() {
    let duel = "matchup --weapon 'long sword' --spell fireball --trials 1k --rules";
    assert_mentions(
        &ask(&format!("{duel} dmg,segments")),
        &["Under “Segment by segment” in place of “By the book”", "25.0 points more often (83.3% against 58.3%)"],
    );
    assert_mentions(
        &ask(&format!("{duel} dmg,segments,osric2,simple")),
        &[
            "58.3% of the time under “By the book”",
            "83.3% under “Segment by segment” and “OSRIC 2.2”",
            "41.7% under “High die first”",
        ],
    );
}

#[test]
fn a_share_is_higher_or_lower_and_not_more_often() {
    let said = Desk::new().run("compare party-vs-gnolls --rules dmg,bx --metric hp_left --trials 500");
    assert_mentions(answer(&said), &["share of hit points left to", "points higher"]);
    assert!(!said.contains("often"), "{said}");
}

#[test]
fn a_charge_is_named_where_it_changes_the_answer() {
    let duel = "matchup --weapon 'long sword' --spell fireball --trials 1k --distance";
    assert_mentions(&ask(&format!("{duel} 11")), &["a charge by Fighter, at +2 to hit", "in which it arrives"]);
    assert_mentions(&Desk::new().run(&format!("{duel} 10,11")), &["For 11 feet, the fight opens", "11 (charge)"]);
    for line in [format!("{duel} 10"), format!("{duel} 11 --rules bx"), "run party-vs-gnolls --trials 100".to_owned()] {
        assert!(!ask(&line).contains("charge"), "{line}");
    }
}

#[test]
fn a_list_never_leads_with_a_spell_that_cannot_affect_the_foe() {
    let list = "matchup --monster skeleton --trials 500 --spell";
    for more in ["", "--rules dmg,bx", "--distance 10,20"] {
        let said = Desk::new().run(&format!("{list} 'sleep,shield,lightning bolt' {more}"));
        assert!(!answer(&said).contains("sleep") && !answer(&said).contains("shield"), "{said}");
        assert!(
            said.find("  lightning bolt").unwrap() < said.find("  sleep (cannot affect the foe)").unwrap(),
            "{said}"
        );
    }
    assert!(ask(&format!("{list} 'sleep,charm person'")).starts_with("None of these spells"));
    assert_mentions(&Desk::new().run(&format!("{list} 'fireball,sleep'")), &["fireball (cast wide, to spare"]);
}

#[test]
fn what_is_out_of_range_does_not_cost_the_others_their_answers() {
    let desk = Desk::new();
    let said = desk.run("matchup --missile 'dart,long bow' --spell fireball --distance 100 --trials 100");
    assert_mentions(&said, &["100% (long bow)", "dart (out of range)", "beyond the dart's long range of 45 feet"]);
    let said = desk.run("matchup --monster orc --spell 'shocking grasp,sleep' --distance 40 --trials 100");
    assert_mentions(answer(&said), &["sleep goes off", "cannot reach a foe with shocking grasp"]);
    for missiles in ["dart", "dart,javelin"] {
        let line = format!("matchup --missile {missiles} --spell fireball --distance 100");
        assert_mentions(&desk.refused(&line), &["cannot shoot"]);
    }
}

const PARTY: &str = "combatant = [
  { name = 'Fighter', side = 'Party', class = 'fighter', level = 3, armour = 'plate mail', weapon = 'long sword' },
  { name = 'Cleric', side = 'Party', class = 'cleric', level = 3, ac = 4 },
  { name = 'Thief', side = 'Party', class = 'thief', level = 3 },
]";

#[test]
fn a_side_that_is_mostly_unarmed_gets_no_confident_headline() {
    let desk = Desk::new();
    desk.write("s.toml", PARTY);
    let fight = "run s.toml --against '3 orcs' --trials 200";
    let doubt = "These odds may mean little: Cleric and Thief have no weapon";
    assert!(ask_at(&desk, &format!("{fight} --out out")).starts_with(doubt));
    assert_mentions(&words(&desk.read("out/chart.svg")), &[doubt]);
    let said = ask_at(&desk, &format!("{fight} --set Cleric.weapon=club"));
    assert!(said.starts_with("By the book") && said.contains("Thief has no weapon"), "{said}");
}

#[test]
fn only_notes_that_could_change_the_answer_stand_beside_it() {
    let desk = Desk::new();
    desk.write("s.toml", PARTY);
    let (fight, [warning, detail]) = ("s.toml --against '3 orcs'", ["assumed armour class 10", "in that armour"]);
    let notes = desk.notes(&format!("run {fight} --trials 10 --out out"));
    assert!(notes.contains(warning) && !notes.contains(detail) && notes.contains("speedfactor check"), "{notes}");
    assert_mentions(&desk.run(&format!("check {fight}")), &[warning, detail]);
    assert_mentions(&desk.notes(&format!("run {fight} --trials 10 --all")), &[warning, detail]);
    let report = desk.read("out/report.md");
    let places = [warning, "![", "## Assumptions", detail].map(|part| report.find(part).expect(part));
    assert!(places.is_sorted() && report.matches(warning).count() == 1, "{report}");
}

#[test]
fn what_is_left_out_is_listed_once() {
    let output = Desk::new().command("run party-vs-dragon --trials 100 --leave-out 'lightning bolt'").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(said.matches("lightning bolt").count(), 1, "{said}");
}

#[test]
fn a_caster_who_never_begins_a_spell_does_not_lead() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "rounds = 'all'\ncombatant = [
          { name = 'Mage', side = 'A', class = 'magic-user', level = 1, ac = 10, weapon = 'dagger', spells = 'sleep' },
          { monster = 'skeleton', side = 'B' },
        ]",
    );
    for line in ["run s.toml", "compare s.toml --rules dmg,bx,2e", "compare s.toml --rules dmg,bx --set rounds=1"] {
        let said = desk.run(&format!("{line} --trials 2k"));
        assert!(!said.contains("the spell") && !said.contains("Spell lost"), "{said}");
    }
}

#[test]
fn a_spell_s_fate_that_is_withheld_says_why() {
    let desk = Desk::new();
    let duel = "matchup --speed 5 --casting-time 3 --trials 100 --set Fighter.class=magic-user --set Fighter.level=18 \
                --set Fighter.cast=wish --set Fighter.casting_time=1";
    for more in ["", "--metric spell_disrupted:Mage", "--rules dmg,bx", "--vary Mage.ac=1..3"] {
        let said = ask_at(&desk, &format!("{duel} {more} --out out"));
        assert_mentions(&said, &["What becomes of Mage's spell", "withheld", "wish (Fighter) is not simulated"]);
        assert_mentions(&words(&desk.read("out/chart.svg")), &["Not simulated: wish"]);
    }
}

#[test]
fn a_spell_that_is_wasted_only_here_and_there_is_marked_just_there() {
    let said = Desk::new().run("matchup --monster skeleton,ogre --spell 'sleep,magic missile'");
    assert_mentions(answer(&said), &["For sleep against skeleton, the spell is wasted: cannot affect the foe."]);
    assert_eq!(said.matches("(wasted)").count(), 1, "{said}");
    let said = Desk::new().run("matchup --monster bugbear --spell sleep,web --distance 30,100 --level 5");
    assert_mentions(answer(&said), &["100 feet, the spell is wasted: out of range."]);
    assert_mentions(&ask("matchup --monster skeleton --spell sleep"), &["The spell is wasted: cannot affect the foe."]);
    for spell in ["shield", "'power word stun'"] {
        assert!(!ask(&format!("matchup --monster ogre --spell {spell}")).contains("wasted"));
    }
}

/// Lightning slows an iron golem (MM 48).
#[test]
fn a_spell_that_does_something_else_to_the_foe_is_not_wasted() {
    let said = Desk::new()
        .run("matchup --monster 'iron golem' --spell 'lightning bolt,magic missile' --distance 60 --trials 100");
    assert!(!said.contains("None of these") && !said.contains("lightning bolt (cannot"), "{said}");
    assert_mentions(&said, &["magic missile (cannot affect the foe)"]);
}

#[test]
fn the_largest_change_says_what_it_is_the_largest_of() {
    let said = ask("matchup --weapon dagger,halberd --spell fireball --rules dmg,osric2");
    assert_mentions(&said, &["The largest change to how often Fighter acts before Mage is"]);
    let said =
        Desk::new().run("matchup --monster ghast --spell 'magic missile,fireball' --rules dmg,osric3 --trials 5k");
    assert!(said.contains("Ghast is put out of the fight") && !said.contains("Defenders"), "{said}");
}

#[test]
fn what_could_keep_a_spell_from_being_begun_is_named() {
    assert_mentions(
        &ask("matchup --monster mummy --spell fireball"),
        &["never begun", "Mummy's", "before anyone acts"],
    );
    let said = ask("matchup --statblock 'Imp: AC 2; HD 2+2; D 1-4; SA hideous wail' --spell fireball");
    assert_mentions(&said, &["Not simulated, so not counted here: hideous wail (Imp)."]);
}

#[test]
fn cells_that_are_named_together_give_the_span_of_their_figures() {
    let said = Desk::new().run("run party-vs-gnolls --vary Fighter.hp=20,22,24 --trials 300 --metric wins:Party");
    let figure = Regex::new(r"(?m)^ +\d+ +(\d+)%").unwrap();
    let mut printed: Vec<u32> = figure.captures_iter(&said).map(|found| found[1].parse().unwrap()).collect();
    printed.sort_unstable();
    assert_mentions(answer(&said), &[&format!("{}–{}%", printed[0], printed[2])]);
}
