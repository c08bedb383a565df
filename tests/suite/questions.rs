//! `best`, `even` and `compare`, and the headlines that answer.

use speedfactor::{Draft, Focus, Method, Metric, Results, Row, Study};

use crate::support::{Desk, agrees, assert_mentions, exactly, sampled, study};

/// One round. The post never strikes, and each choice kills it with a chance that can be counted.
const CHOICES: &str = r#"
spell = [
  { name = "dart of fire", casting_time = 1, damage = "1d4" },
  { name = "sure thing", casting_time = 2, damage = "2d4" },
  { name = "twin", casting_time = 3, damage = "2d4" },
]
combatant = [
  { name = "Mage", side = "A", hp = 9, thac0 = 20, damage = "9", spells = ["dart of fire", "sure thing", "twin"] },
  { name = "Post", side = "B", hp = 4, ac = 10 },
]"#;

fn choices(results: &Results, metric: Metric, subject: &str) -> Vec<Row> {
    results.rows().iter().filter(|row| row.metric == metric && row.subject == subject).cloned().collect()
}

#[test]
fn best_picks_the_winner_that_counting_gives() {
    // 2d4 reach 4 on 13 throws in 16, a blow hits on 11 faces in 20, and a d4 shows 4 once in 4.
    let known = [("sure thing", 13.0 / 16.0), ("twin", 13.0 / 16.0), ("strike", 0.55), ("dart of fire", 0.25)];
    let counted = choices(&exactly(study(CHOICES).best("mage")), Metric::Wins, "A");
    let raced = choices(&sampled(study(CHOICES).best("Mage"), 64_000), Metric::Wins, "A");
    assert_eq!([counted.len(), raced.len()], [4, 4]);
    for ((counted, raced), (label, truth)) in counted.iter().zip(&raced).zip(known) {
        assert_eq!([&counted.labels[0], &raced.labels[0]], [label; 2]);
        assert!((counted.estimate.value - truth).abs() < 1e-12 && agrees(raced, truth), "{label}");
        let behind = raced.difference.unwrap();
        assert!((behind.value - (truth - known[0].1)).abs() <= 2.0 * behind.margin() + 1e-12, "{label}: {behind:?}");
    }
    assert!(raced.iter().all(|row| row.trials == Some(64_000)), "a choice is shown on fewer trials than were asked");
}

/// The pyre is sure to take the post, and the mage with it. The squire stands clear.
const PYRE: &str = r#"
spell = [
  { name = "dart of fire", casting_time = 1, damage = "1d4" },
  { name = "pyre", casting_time = 1, range = 1, shape = "burst", radius = 15, damage = "100" },
]
combatant = [
  { name = "Mage", side = "A", hp = 9, friendly_fire = true, spells = ["dart of fire", "pyre"] },
  { name = "Squire", side = "A", hp = 9, rank = 5 },
  { name = "Post", side = "B", hp = 4, ac = 10 },
]"#;

#[test]
fn best_says_when_the_chooser_pays_for_it() {
    let desk = Desk::new();
    desk.write("pyre.toml", PYRE);
    let said = desk.run("best pyre.toml --for Mage --exact");
    assert_mentions(&said, &["Pyre is best", "But then Mage is left standing", "with dart of fire."]);
    desk.write("fight.toml", CHOICES);
    assert!(!desk.run("best fight.toml --for Mage --exact").contains("But then"));
}

#[test]
fn best_tries_what_default_play_would_do() {
    let study = Study::new(Draft::load("party-vs-ghouls").unwrap()).unwrap();
    let wins = |study: Study, labels: &[&str]| {
        let results = sampled(study, 500);
        let is_it = |row: &&Row| row.labels == labels && row.metric == Metric::Wins && row.subject == "Party";
        results.rows().iter().find(is_it).unwrap().estimate.value
    };
    assert_eq!(wins(study.clone().best("Fighter"), &["step in front of the casters"]), wins(study, &[]));
}

#[test]
fn best_says_by_how_much_and_what_is_as_good() {
    let desk = Desk::new();
    desk.write("fight.toml", CHOICES);
    let said = desk.run("best fight.toml --for Mage --exact");
    assert_mentions(&said, &["Sure thing and twin are equally good", "81.3%", "26.3 points ahead of strike"]);
    let said = desk.run("best fight.toml --for Mage --exact --metric damage");
    assert_mentions(&said, &["equally good: the mean damage dealt by Mage is 5.00", "0.05 ahead of strike"]);
    assert_mentions(&desk.run("best fight.toml --for Mage --exact --set Post.hp=9"), &["Strike is best", "55.0%"]);
    assert_mentions(&desk.refused("best fight.toml --for Maeg"), &["no combatant or side called", "Mage"]);
    assert_mentions(&desk.refused("best fight.toml --for Post"), &["no choice"]);
    assert_mentions(&desk.refused("best fight.toml --for Mage --metric draws"), &["neither good nor bad"]);
}

#[test]
fn fewer_casualties_are_better_and_so_are_more_of_the_foes() {
    let first = |metric: &str| {
        let results = exactly(study(CHOICES).best("Mage").judged_by(Focus::new(metric).unwrap()));
        results.rows()[0].labels[0].clone()
    };
    assert_eq!([first("any_casualty:B"), first("survives:Post")], ["sure thing"; 2]);
}

#[test]
fn a_race_gives_the_same_on_any_number_of_threads_and_differences_from_its_winner() {
    let study = Study::new(Draft::load("front-rank").unwrap()).unwrap().best("Mage");
    for seed in 0..6 {
        let [one, two] = [1, 2].map(|threads| sampled(study.clone().seed(seed).threads(threads), 3_200));
        assert_eq!(one.rows(), two.rows());
        let wins = choices(&one, Metric::Wins, "Party");
        assert_eq!((wins.len(), wins[0].difference.unwrap().value), (4, 0.0));
        for row in wins.iter().filter(|row| row.trials == wins[0].trials) {
            let apart = row.estimate.value - wins[0].estimate.value;
            assert!(apart <= 0.0 && (row.difference.unwrap().value - apart).abs() < 1e-12);
        }
    }
}

/// The cells of each row of a table of choices.
fn standings(said: &str) -> Vec<Vec<&str>> {
    let rows = said.lines().skip_while(|line| !line.starts_with('─')).skip(1).take_while(|line| !line.is_empty());
    rows.map(|line| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()).collect()
}

#[test]
fn each_gap_is_the_best_figure_less_the_one_beside_it() {
    let desk = Desk::new();
    let number = |cell: &str| cell.split(['%', ' ', ',']).next().unwrap().parse::<f64>().ok();
    for options in ["", "--trials 300", "--trials 3k --seed 2", "--trials 3k --seed 3", "--set rounds=3"] {
        let said = desk.run(&format!("best front-rank --for Mage {options}"));
        let rows = standings(&said);
        let best = rows.iter().filter_map(|row| number(row[1])).fold(0.0, f64::max);
        assert_eq!(rows.len(), 4, "{said}");
        for (own, gap) in rows.iter().filter_map(|row| number(row[1]).zip(number(row[2]))) {
            assert!((best - own - gap).abs() < 1e-9, "{said}");
        }
    }
}

#[test]
fn every_choice_is_known_to_half_a_point() {
    let results = Study::new(Draft::load("front-rank").unwrap()).unwrap().best("Mage").run().unwrap();
    let wins = choices(&results, Metric::Wins, "Party");
    for row in &wins {
        let apart = row.estimate.value - wins[0].estimate.value;
        assert!(row.estimate.margin() <= 0.005 && (row.difference.unwrap().value - apart).abs() < 1e-12, "{row:?}");
    }
}

#[test]
fn choices_that_tie_behind_the_best_are_shown_as_tied() {
    let desk = Desk::new();
    desk.write("fight.toml", CHOICES);
    let said = desk.run("best fight.toml --for Mage --exact --set Post.hp=7");
    assert_mentions(&said, &["Strike is best", "ahead of sure thing and twin."]);
    assert_eq!(said.matches(", equal 2nd").count(), 2, "{said}");
}

#[test]
fn a_wasted_spell_is_neither_advised_nor_put_above_its_equal() {
    for options in ["--trials 500", "--trials 8000"] {
        let said = Desk::new().run(&format!("best front-rank --for Mage --set Gnolls.count=4 {options}"));
        let order: Vec<&str> = standings(&said).iter().map(|row| &row[0][..3]).collect();
        assert!(order[..2].contains(&"sle") && order[..2].contains(&"mag") && order[2..].contains(&"web"), "{said}");
        assert!(!said.lines().nth(2).unwrap().contains("web") && said.contains("level, but wasted"), "{said}");
    }
}

#[test]
fn the_footer_of_a_search_says_how_good_the_answer_is() {
    let desk = Desk::new();
    desk.write("orcs.toml", ORCS);
    assert_mentions(&desk.run("even orcs.toml --against orcs"), &["margin ±0.5 points for the answer, ±", "at worst"]);
}

#[test]
fn a_spell_of_another_class_is_refused_with_the_classes_that_have_it() {
    let said = Desk::new().refused("matchup --weapon mace --spell 'cure light wounds' --class wizard");
    assert_mentions(&said, &["is no magic-user spell", "cleric and druid lists", "cure light wounds (cleric)"]);
    assert_mentions(&Desk::new().refused("matchup --weapon mace --spell light --class druid"), &["no druid spell"]);
}

#[test]
fn show_knows_the_items_that_a_scenario_accepts() {
    let desk = Desk::new();
    assert_mentions(&desk.run("show 'cube of force'"), &["Not simulated", "--leave-out"]);
    assert_mentions(&desk.refused("show 'staff of pwer'"), &["staff of power"]);
    assert_mentions(&desk.run("show 'scroll of fireball'"), &["[[item]]", "name = \"fireball\""]);
}

#[test]
fn what_comes_with_a_class_is_not_noted_as_ignored() {
    let desk = Desk::new();
    let fight = "combatant = [{ name = 'A', side = 'A', class = 'monk', level = 3 }, { side = 'B', monster = 'orc' }]";
    desk.write("monk.toml", fight);
    assert!(!desk.notes("run monk.toml --leave-out all --trials 100").contains("is ignored"));
    let asked = desk.notes("run monk.toml --leave-out all --trials 100 --set A.surprised_on=1");
    assert_mentions(&asked, &["surprised_on is ignored"]);
}

const ORCS: &str = "combatant = [{ side = 'Ours', monster = 'orc', count = 12 }]";

#[test]
fn twelve_orcs_are_even_with_twelve_in_a_third_of_the_trials_of_a_sweep() {
    let method = Method::Margin(0.005);
    let found = study(ORCS).even("orcs", None).unwrap().method(method).run().unwrap();
    assert_eq!(found.even_numbers().unwrap(), [Some(12)]);
    let sweep = study(ORCS).against("1..40 orcs").unwrap().method(method).run().unwrap();
    assert!(
        3 * found.trials_played() < sweep.trials_played(),
        "{} of {}",
        found.trials_played(),
        sweep.trials_played()
    );
}

#[test]
fn even_finds_the_most_for_a_chance() {
    // Each foe kills the post on 1 face in 20, and it is safe from n of them 0.95^n of the time.
    let fight = "rounds = 1
        combatant = [{ name = 'Post', side = 'A', hp = 1, ac = 0 }, { name = 'Rats', side = 'B', thac0 = 20, damage = '1' }]";
    for (chance, most) in [(0.1, Some(2)), (0.2, Some(4)), (0.01, None)] {
        let study = study(fight).even("rats", Some(chance)).unwrap().judged_by(Focus::new("any_casualty").unwrap());
        assert_eq!(sampled(study, 100_000).even_numbers().unwrap(), [most], "{chance}");
    }
}

#[test]
fn even_does_not_go_by_what_a_foe_is_called() {
    let fight = "rounds = 'all'
        combatant = [
          { name = 'Knight', side = 'A', hp = 30, ac = 2, damage = '1d8' },
          { name = 'each uisge', side = 'B', hd = 1, damage = '1d6' },
          { name = 'Rat', side = 'B', hp = 1, damage = '1' },
        ]";
    let page = |foes| sampled(study(fight).even(foes, None).unwrap(), 2_000).summary(&Default::default()).unwrap();
    let (one, both) = (page("each uisge"), page("each uisge and rat"));
    assert_eq!(one.title, "How many each uisges make an even fight?");
    assert_mentions(&one.answer[0], &[" each uisges:"]);
    assert_eq!(one.tables[0].header[0], "Number of each uisges");
    assert_mentions(&both.answer[0], &[" of each kind of foe:"]);
    assert_eq!(both.tables[0].header[0], "Number of each kind of foe");
}

#[test]
fn foes_of_several_kinds_fight_together_or_in_turn() {
    let desk = Desk::new();
    desk.write("orcs.toml", ORCS);
    let band = desk.run("check orcs.toml --against '6 gnolls and an ogre' --against '2 Brute: AC 5; HD 2; D 1-8'");
    assert_mentions(&band, &["Gnoll x6", "Ogre (Foes)", "Brute x2"]);
    assert_mentions(&desk.run("run orcs.toml --against '6 gnolls or 2 ogres' --trials 500"), &["6 gnolls", "2 ogres"]);
    let each = desk.run("even orcs.toml --against 'orcs, goblins' --trials 3k --out each");
    assert_mentions(&each, &["12 orcs (Ours win", "goblins"]);
    assert_mentions(&desk.refused("even orcs.toml --against '6 orcs'"), &["already has its number"]);
    assert_mentions(&desk.refused("even orcs.toml"), &["--against orcs"]);
    assert_mentions(&desk.refused("even party-vs-ghouls --against orcs"), &["Ghouls"]);
}

#[test]
fn two_files_are_compared_on_the_same_dice() {
    let file = |ac: u8, side: &str| {
        format!(
            "combatant = [{{ name = 'A', side = 'A', thac0 = 20, damage = '1' }}, {{ name = 'B', side = '{side}', hp = 1, ac = {ac} }}]"
        )
    };
    let both = study(&file(10, "Orcs")).compare_with(study(&file(8, "Gnolls"))).unwrap();
    let wins = choices(&sampled(both, 40_000), Metric::Wins, "A");
    let by = wins[1].difference.unwrap();
    // Only a roll of 10 or 11 tells the two apart: 1.96 x sqrt(0.1 x 0.9 / 40,000) is 0.0029.
    assert!((by.value + 0.1).abs() < 0.006 && (by.margin() - 0.0029).abs() < 0.0002, "{by:?}");
    let varied = study(&file(10, "Orcs")).vary("B.ac", "10,8").unwrap().compare().unwrap();
    assert_eq!(choices(&sampled(varied, 40_000), Metric::Wins, "A")[1].difference, Some(by));
}

#[test]
fn each_file_keeps_its_own_rules() {
    let desk = Desk::new();
    let duel = desk.run("show duel").replace("rules = \"dmg\"", "");
    desk.write("a.toml", &duel);
    desk.write("b.toml", format!("rules = 'simple'\n{duel}"));
    // By the book the sword is first on 21 throws, and by the high die on 15.
    assert_mentions(&desk.run("compare a.toml b.toml --exact"), &["With b in place of a", "16.7 points less often"]);
}

#[test]
fn a_change_to_a_whole_fight_is_told_as_winning_casualties_and_length() {
    let said = Desk::new().run("compare party-vs-gnolls --rules dmg+critical-hits --trials 3k");
    let first = said.lines().nth(2).unwrap();
    let places = ["Party wins", "Party has a casualty", "the fight is"].map(|part| first.find(part).expect(part));
    assert!(places.is_sorted(), "{first}");
}

#[test]
fn a_sweep_leads_with_what_moves_and_spells_with_going_off() {
    let desk = Desk::new();
    // Each arrow hits 6 times in 20, at long range.
    assert_mentions(
        &desk.run("run archers-vs-caster --trials 2k"),
        &["Mage loses the spell runs from 30.0% (1 Archer)"],
    );
    let said =
        desk.run("matchup --monster bugbear --spell 'lightning bolt,ray of enfeeblement,magic missile' --trials 2k");
    // A bugbear hits armour class 10 on 6, and is first on 15, 16 and 18 throws.
    assert_mentions(&said, &["magic missile goes off most often (68.8%) and lightning bolt least (62.5%)"]);
    let table = &said[said.find("Spell cast").unwrap()..];
    assert!(["magic missile", "ray of", "lightning bolt"].map(|spell| table.find(spell)).is_sorted(), "{said}");
}

#[test]
fn a_default_table_fits_a_screen_and_all_gives_the_rest() {
    let desk = Desk::new();
    for line in [
        "run party-vs-ghouls",
        "run gnolls",
        "matchup --weapon all --spell fireball",
        "run weapon-vs-spell --rules all",
    ] {
        let [short, long] = ["", "--all"].map(|all| desk.run(&format!("{line} --trials 200 {all}")).lines().count());
        assert!(short <= 40 && long > short, "{line}: {short} and {long} lines");
    }
}

#[test]
fn a_report_holds_all_that_its_command_needs() {
    let desk = Desk::new();
    desk.write("mine/base.toml", "extends = 'dmg'\ncasting.simultaneous_spoils = true");
    desk.write("mine/rules/house.toml", "extends = '../base.toml'\ninitiative.die = 'd8'");
    desk.write("mine/fight.toml", format!("rules = 'rules/house.toml'\n{CHOICES}"));
    desk.write("mine/other.toml", CHOICES.replace("hp = 4", "hp = 6"));
    let lines = [
        "run mine/fight.toml",
        "run - --rules=mine/rules/house.toml,simple",
        "compare mine/other.toml mine/base.toml",
        "compare mine/fight.toml mine/other.toml",
        "best mine/other.toml --for Mage --set rules=mine/base.toml+critical-hits",
        "matchup --weapon dagger --spell sleep --rules dmg,mine/base.toml",
    ];
    for (nth, line) in lines.iter().enumerate() {
        let mut command = desk.command(&format!("{line} --trials 999 --out report{nth}"));
        let output = command.stdin(std::fs::File::open(desk.path("mine/other.toml")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
    std::fs::remove_dir_all(desk.path("mine")).unwrap();
    for nth in 0..lines.len() {
        let report = desk.read(&format!("report{nth}/report.md"));
        let line = report.lines().find_map(|line| line.strip_prefix("speedfactor ")).unwrap();
        let again =
            desk.command(&format!("{line} --format csv")).current_dir(desk.path(&format!("report{nth}"))).output();
        let again = again.unwrap();
        assert_eq!(
            String::from_utf8_lossy(&again.stdout),
            desk.read(&format!("report{nth}/results.csv")),
            "{line}: {again:?}"
        );
        // The saved results alone give the same answer again.
        let redrawn = desk.run(&format!("chart report{nth}/results.parquet --out again{nth} --format markdown"));
        assert!(report.contains(redrawn.lines().nth(2).unwrap()), "{redrawn}");
    }
}

#[test]
fn a_chart_says_what_is_held_fixed_and_what_another_game_borrows() {
    let desk = Desk::new();
    desk.run(
        "matchup --weapon dagger,halberd,mace --spell fireball --distance 10 --rules osric2 --trials 500 --out post",
    );
    let texts = regex::Regex::new("<[^>]*>").unwrap().replace_all(&desk.read("post/chart.svg"), " ").into_owned();
    let text = texts.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(&text, &["Mage: level 5, AC 10, fireball, 3 segments", "within reach", "OSRIC 2.2: first-"]);
    assert!(!text.contains("speed 2"), "the weapon varies:\n{text}");
}

#[test]
fn a_spell_of_many_dice_goes_off_exactly_as_often_as_one_of_none() {
    let desk = Desk::new();
    for rules in crate::support::rulesets() {
        let cast = |spell: &str| {
            let csv = desk.run(&format!("matchup --monster ogre {spell} --rules {rules} --trials 20k --format csv"));
            let row: Vec<String> =
                csv.lines().find(|line| line.contains("spell_cast")).unwrap().split(',').map(Into::into).collect();
            (row[4].clone(), row[8].clone())
        };
        let [real, bare] = ["--spell 'cone of cold' --level 20", "--casting-time 5"].map(cast);
        assert!(!real.1.is_empty() && real == bare, "{rules}: {real:?}, {bare:?}");
    }
}

#[test]
fn a_spell_that_can_do_nothing_is_marked_with_why() {
    let spells = "--spell 'sleep,web,magic missile' --distance 50 --trials 100";
    let said = Desk::new().run(&format!("matchup --monster 'hill giant' --set 'Hill giant.action=wait' {spells}"));
    // At third level sleep reaches 60 feet but takes nothing over 4+4 dice, and web reaches 15.
    assert_mentions(
        &said,
        &["sleep (cannot affect the foe)", "web (out of range)", "can affect the foe, magic missile"],
    );
}

#[test]
fn foes_may_come_from_a_file() {
    let desk = Desk::new();
    desk.write("ours.toml", ORCS);
    desk.write("theirs.toml", "combatant = [{ name = 'Raiders', side = 'Ours', monster = 'orc', count = 12 }]");
    assert_mentions(
        &desk.run("run ours.toml --against theirs.toml --trials 200 --out post"),
        &["Ours against theirs", "Foes win"],
    );
    assert_mentions(&desk.read("post/report.md"), &["run inputs/ours.toml --against inputs/theirs.toml"]);
    assert_mentions(&desk.refused("run ours.toml --against theirs.txt"), &["import theirs.txt"]);
}
