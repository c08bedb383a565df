//! `none`, named options, alternative foes, and rankings across them.

use proptest::prelude::*;
use proptest::sample::select;
use speedfactor::{Draft, Focus, Layout, Method, Metric, Page, Results, Study};

use crate::support::{Desk, assert_mentions, config, duel, exactly, sampled, study};

/// He hits armour class 10 on 11 throws in 20 and armour class 5 on 6, and nobody can fall in the one round.
const STRIKER: &str = "thac0 = 20, hp = 100, ac = 10, weapon = 'long sword'";
const DUMMY: &str = "hp = 100, ac = 10, damage = '1'";
const PARTY: &str = "combatant = [{ name = 'Aldric', side = 'Party', class = 'fighter', level = 3, armour = 'chain', weapon = 'long sword' }]";

fn with_options(options: &str) -> String {
    format!("combatant = [{{ name = 'A', side = 'A', {STRIKER} }}, {{ name = 'B', side = 'B', {DUMMY} }}]\n{options}")
}

/// A's mean damage in each cell, by its labels.
fn damage(results: &Results) -> Vec<(String, f64)> {
    let rows = results.iter().filter(|row| row.metric == Metric::Damage && row.subject == "A");
    rows.map(|row| (row.labels.join(" / "), (row.best().value * 1e6).round() / 1e6)).collect()
}

fn named(all: &[(&str, f64)]) -> Vec<(String, f64)> {
    all.iter().map(|&(label, value)| (label.to_owned(), value)).collect()
}

fn page(results: &Results, metric: &str) -> Page {
    results.summary(&Layout { metric: Some(Focus::new(metric).unwrap()), ..Layout::default() }).unwrap()
}

fn column(page: &Page, heading: &str) -> Vec<String> {
    let table = &page.tables[0];
    let at = table.header.iter().position(|own| own == heading).unwrap_or_else(|| panic!("{heading}: {table:?}"));
    table.rows.iter().map(|row| row[at].clone()).collect()
}

fn checked(fields: &str, options: &str) -> String {
    let desk = Desk::new();
    desk.write("a.toml", format!("combatant = [{{ name = 'A', side = 'A', {fields} }}]"));
    desk.run(&format!("check a.toml {options}"))
}

#[test]
fn none_is_as_if_the_field_had_never_been_written() {
    let bare = "class = 'fighter', level = 3, weapon = 'long sword', armour = 'chain'";
    for (field, value) in [
        ("off_hand", "'dagger'"),
        ("missile", "'long bow'"),
        ("spells", "['sleep']"),
        ("cast", "'sleep'"),
        ("items", "['ring of protection +1']"),
        ("traits", "'regenerates 3'"),
        ("race", "'dwarf'"),
        ("hp", "30"),
        ("ac", "0"),
        ("str", "'18/76'"),
        ("count", "3"),
        ("specialised", "true"),
        ("to_hit", "2"),
        ("action", "'parry'"),
        ("drink", "'healing'"),
        ("statblock", "'AC 6; HD 1; D 1-8'"),
    ] {
        let meant = checked(bare, "");
        assert_eq!(checked(&format!("{bare}, {field} = {value}"), &format!("--set A.{field}=none")), meant, "{field}");
        assert_eq!(checked(&format!("{bare}, {field} = 'None'"), ""), meant, "{field}");
    }
    assert_mentions(&Desk::new().run("check front-rank --set width=none"), &["on open ground"]);
}

#[test]
fn every_field_takes_none() {
    let listed = Desk::new().run("schema scenario");
    let schema: serde_json::Value = serde_json::from_str(&listed).unwrap();
    let keys = |table: &serde_json::Value| table["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let fields = keys(&schema["properties"]["combatant"]["anyOf"][0]).into_iter().map(|field| format!("A.{field}"));
    let all: Vec<String> = fields.chain(keys(&schema)).collect();
    assert!(all.len() > 90);
    for key in all.iter().filter(|key| {
        !["combatant", "encounter", "options", "trait", "spell", "item", "weapon"].contains(&key.as_str())
    }) {
        let study = duel("", "monster = 'troll'", DUMMY).set(key, "none").and_then(|study| study.check());
        study.unwrap_or_else(|error| panic!("{key}: {error}"));
    }
}

#[test]
fn none_takes_away_what_a_monster_a_class_or_an_item_would_give() {
    for (fields, field, gone) in [
        ("monster = 'hill giant'", "missile", "shoots with"),
        ("monster = 'troll'", "traits", "regenerat"),
        ("monster = 'drow'", "weapon", "short sword"),
        ("monster = 'ogre'", "damage", "strikes with"),
        ("class = 'paladin', weapon = 'long sword'", "innate", "laying on of hands: one use"),
        ("class = 'fighter', items = ['long sword']", "weapon", "strikes with"),
        ("statblock = 'AC 6; HD 1; hp 7; D 1-8'", "hp", "hp 7"),
        ("class = 'mage', cast = 'sleep', action = 'cast', spells = 'shield'", "spells", "sleep"),
        ("class = 'fighter', weapon = 'mace', specialised = true, off_hand = 'dagger', speed = 2", "weapon", "strikes"),
    ] {
        assert_mentions(&checked(fields, ""), &[gone]);
        let without = checked(fields, &format!("--set A.{field}=none"));
        assert!(!without.contains(gone), "{field}: {without}");
    }
    // Plate is armour class 3, and an orc cannot be without hit dice.
    assert_mentions(
        &checked("monster = 'orc', armour = 'plate', hd = 5", "--set A.ac=none --set A.hd=none"),
        &["AC 3", "1 HD"],
    );
}

#[test]
fn none_keeps_the_meanings_that_it_had_and_owns_to_a_doubt() {
    assert_mentions(&checked("class = 'fighter', armour = 'none'", ""), &["armour of type 10"]);
    assert!(!checked("monster = 'orc', alignment = 'none'", "").contains("\n  evil"));
    assert_mentions(&checked("missile = 'long bow', ammunition = 'none'", ""), &["write 0 for an empty quiver"]);
    assert_mentions(&checked("ac = 4", "--set A.weapon=none --set rounds=none"), &["\"all\" for no limit"]);
}

#[test]
fn none_is_one_of_the_values_of_a_sweep() {
    // With two weapons he is -2 and -4: 9 in 20 for 1d8, and 7 in 20 for 1d4.
    let meant = named(&[("none", 2.475), ("dagger", 2.9)]);
    assert_eq!(damage(&exactly(duel("", STRIKER, DUMMY).vary("A.off_hand", "none,dagger").unwrap())), meant);
    assert_eq!(damage(&exactly(study(&with_options("[vary]\nA.off_hand = ['none', 'dagger']")))), meant);
    let said = Desk::new().run("run duel --vary Mage.cast=none,sleep --exact");
    assert!(!said.contains("mean little"), "{said}");
}

#[test]
fn named_options_change_several_fields_together_however_they_are_written() {
    let meant = named(&[("as he is", 2.475), ("big sword, at plate", 1.1), ("knives", 2.0)]);
    for options in [
        "[options.A]\n'as he is' = {}\n'big sword, at plate' = { weapon = 'two-handed sword', B.ac = 3 }\nknives = { weapon = 'dagger', off_hand = 'dagger' }",
        "[options]\n'as he is' = {}\n'big sword, at plate' = { A.weapon = 'two-handed sword', 'B.ac' = 3 }\nknives = { A = { weapon = 'dagger', off_hand = 'dagger' } }",
        "[options.a.'as he is']\n[options.a.'big sword, at plate']\nweapon = 'two-handed sword'\nB.ac = 3\n[options.a.knives]\nweapon = 'dagger'\nOff-Hand = 'dagger'",
    ] {
        let text = with_options(options);
        assert_eq!(damage(&exactly(study(&text))), meant, "{options}");
        assert_eq!(damage(&exactly(study(&Draft::parse("copy", &text).unwrap().to_toml()))), meant, "{options}");
        assert_eq!(damage(&exactly(study(&text).set("option", "Knives").unwrap())), meant[2..]);
        assert_eq!(damage(&exactly(study(&text).vary("option", "big sword, at plate, knives").unwrap())), meant[1..]);
    }
    let ruled = "[options]\nusual = {}\n'all d6' = { rules.attacks.damage = '6' }";
    assert_eq!(damage(&exactly(study(&with_options(ruled)))), named(&[("usual", 2.475), ("all d6", 3.3)]));
}

#[test]
fn a_fault_in_an_option_is_told_at_its_line() {
    for (second, cause) in [
        ("bad = { wepon = 'dagger' }", "did you mean \"weapon\""),
        ("bad = { weapon = 'daggger' }", "no weapon called"),
        ("bad = 'dagger'", "has no fields"),
        ("GOOD = {}", "two options are called"),
        ("'' = {}", "has no name"),
        ("bad = { C.ac = 3 }", "no combatant called \"C\""),
        ("bad = { rules = 'osric' }", "cannot differ"),
        ("bad = { name = 'Z' }", "cannot differ"),
        ("bad = { ac = 3, 'A.ac' = 4 }", "given twice"),
        ("bad = { rules.casting.spoilt = 1 }", "spoilt"),
    ] {
        let desk = Desk::new();
        desk.write("a.toml", with_options(&format!("[options.A]\ngood = {{ ac = 5 }}\n{second}")));
        assert_mentions(&desk.refused("run a.toml"), &["a.toml, line 4", cause]);
    }
    let desk = Desk::new();
    desk.write("a.toml", with_options("[options]\nbad = { weapon = 'dagger' }"));
    assert_mentions(&desk.refused("run a.toml"), &["line 3", "whose weapon"]);
    assert_mentions(
        &desk.refused("run fighting-styles --set option=sheild"),
        &["no option called", "sword and shield"],
    );
    assert_mentions(&desk.refused("run duel --set option=a"), &["no named options"]);
}

#[test]
fn what_an_option_or_a_given_armour_class_overrules_is_noted() {
    let notes = |options| Desk::new().run(&format!("check fighting-styles {options}"));
    assert_mentions(&notes("--set Fighter.armour=plate"), &["stays as the option gives it in \"sword and shield\""]);
    assert_mentions(&notes("--set Fighter.ac=2"), &["its ac is final"]);
}

fn desk_with_foes() -> Desk {
    let desk = Desk::new();
    desk.write("party.toml", PARTY);
    desk.write("brute.toml", "combatant = [{ side = 'Lair', monster = 'ogre' }]");
    desk.write("rats and bats.toml", "combatant = [{ side = 'Lair', monster = 'giant rat', count = 3 }]");
    desk.write("cave.toml", "encounter = [{ foes = '2 kobolds' }, { foes = 'an orc' }]");
    desk
}

/// The party's last figure for winning against each of the foes.
fn wins(desk: &Desk, foes: &str) -> Vec<(String, String)> {
    let text = desk.run(&format!("run party.toml --against '{foes}' --trials 100 --format csv"));
    let mut all: Vec<(String, String)> = Vec::new();
    for row in csv::Reader::from_reader(text.as_bytes()).deserialize::<std::collections::BTreeMap<String, String>>() {
        let row = row.unwrap();
        if row["metric"] == "wins" && row["subject"] == "Party" {
            let foes = row.get("foes").cloned().unwrap_or_default();
            all.retain(|(own, _)| *own != foes);
            all.push((foes, row["estimate"].clone()));
        }
    }
    all
}

#[test]
fn each_alternative_goes_as_it_would_by_itself() {
    let desk = desk_with_foes();
    let singles = [
        "brute.toml",
        "rats and bats.toml",
        "2 orcs and a wolf",
        "Thug: AC 5, HD 2, D 1-8 or by weapon",
        "an orc and brute.toml",
    ];
    let days = ["2d4 kobolds", "an orc then brute.toml", "cave.toml", "brute.toml"];
    for all in [&singles[..], &days] {
        let together: Vec<String> = wins(&desk, &all.join(" or ")).into_iter().map(|own| own.1).collect();
        assert_eq!(together, all.iter().map(|own| wins(&desk, own).remove(0).1).collect::<Vec<_>>(), "{all:?}");
    }
    let labels: Vec<String> = wins(&desk, "2..3 orcs or brute.toml").into_iter().map(|own| own.0).collect();
    assert_eq!(labels, ["2 orcs", "3 orcs", "brute"]);
}

#[test]
fn a_rolled_number_of_foes_is_the_mixture_of_each_number() {
    let against = |foes| sampled(study(PARTY).against(foes).unwrap(), 4000);
    let wins = |results: &Results| -> Vec<f64> {
        results
            .iter()
            .filter(|row| row.metric == Metric::Wins && row.subject == "Party")
            .map(|row| row.estimate.value)
            .collect()
    };
    // Two coins come to 2, 3 and 4 once, twice and once in four.
    let mixture: f64 = wins(&against("2..4 orcs")).iter().zip([0.25, 0.5, 0.25]).map(|(own, share)| own * share).sum();
    assert!((wins(&against("2d2 orcs"))[0] - mixture).abs() < 0.03);
}

#[test]
fn every_command_takes_alternatives_and_a_report_keeps_their_files() {
    let desk = desk_with_foes();
    desk.write("other.toml", PARTY.replace("level = 3", "level = 5"));
    let foes = "--against 'brute.toml or rats and bats.toml'";
    for command in [
        "best party.toml --for Aldric --set distance=60",
        "worth party.toml --for Aldric",
        "even party.toml",
        "compare party.toml",
    ] {
        assert_mentions(&desk.run(&format!("{command} {foes} --trials 50")), &["brute", "rats and bats"]);
    }
    assert_mentions(&desk.run(&format!("explain party.toml {foes}")), &["Ogre"]);
    assert_mentions(&desk.run(&format!("check party.toml {foes}")), &["foes takes 2 values"]);
    let said = desk.run(&format!("compare party.toml other.toml {foes} --trials 300 --out kept"));
    assert_mentions(&said, &["other is best on average across the 2 foes"]);
    let report = desk.read("kept/report.md");
    let command = report.lines().find_map(|line| line.strip_prefix("speedfactor ")).unwrap();
    ["party.toml", "brute.toml"].iter().for_each(|file| std::fs::remove_file(desk.path(file)).unwrap());
    assert_eq!(desk.command(command).current_dir(desk.path("kept")).output().unwrap().stdout, said.as_bytes());
    assert_mentions(&desk.refused("run other.toml --against 'an orc or lost.toml'"), &["lost.toml"]);
    assert_mentions(&desk.refused("run other.toml --against '1..900 orcs or 1..900 gnolls'"), &["limit of 1,000"]);
}

#[test]
fn compared_scenarios_keep_a_title_only_if_they_share_it() {
    let desk = Desk::new();
    for (file, title) in
        [("a", "title = 'Is it wise?'"), ("b", "title = 'Is it wise?'"), ("c", "title = 'No'"), ("d", ""), ("e", "")]
    {
        desk.write(&format!("{file}.toml"), format!("{title}\n{PARTY}"));
    }
    let title =
        |files| desk.run(&format!("compare {files} --against 'an orc' --trials 10")).lines().next().unwrap().to_owned();
    assert_eq!(title("a.toml b.toml"), "Is it wise?");
    assert_eq!(title("a.toml b.toml c.toml"), "What changes from a to b or c?");
    assert_eq!(title("d.toml e.toml"), "What changes from d to e?");
}

fn weapons_against_armour(weapons: &str) -> Study {
    duel("", STRIKER, DUMMY).vary("A.weapon", weapons).unwrap().vary("B.ac", "10,5").unwrap()
}

#[test]
fn weapons_are_sorted_by_their_average_and_equals_share_a_place() {
    // He hits 17 times in 40, for means of 2.5, 5, 5.5, 4.5 and 5.
    let study = weapons_against_armour("dagger,broad sword,two-handed sword,long sword,bastard sword");
    for study in [study.clone(), study.compare().unwrap()] {
        let results = exactly(study);
        let page = page(&results, "damage:A");
        assert_eq!(
            column(&page, "A's weapon"),
            ["two-handed sword", "broad sword", "bastard sword", "long sword", "dagger"]
        );
        assert_eq!(column(&page, "Average"), ["2.34", "2.13", "2.13", "1.91", "1.06"]);
        assert_eq!(column(&page, "Place"), ["1", "2=", "2=", "4", "5"]);
        assert_mentions(
            &page.answer[0],
            &["two-handed sword is best on average", "2.13 with broad sword and bastard sword"],
        );
        let layout = Layout { metric: Some(Focus::new("damage:A").unwrap()), ..Layout::default() };
        let [chart] = &results.charts(&layout).unwrap().0[..] else { panic!("there should be one chart") };
        assert_mentions(&chart.alt, &["two-handed sword: 2.34; broad sword: 2.13; bastard sword: 2.13; long sword"]);
    }
}

#[test]
fn the_best_is_the_lowest_where_less_is_better() {
    // The foe keeps most hit points against the dagger, which is no reason to choose it.
    let results = exactly(weapons_against_armour("dagger,two-handed sword,long sword"));
    assert_eq!(column(&page(&results, "hp_left:B"), "A's weapon"), ["two-handed sword", "long sword", "dagger"]);
}

#[test]
fn an_average_is_within_its_margin_and_noise_ranks_nothing() {
    let mut covered = 0;
    for seed in 0..20 {
        let results =
            sampled(weapons_against_armour("broad sword,bastard sword").set("rounds", "12").unwrap().seed(seed), 60);
        let page = page(&results, "damage:A");
        assert_eq!(column(&page, "Place"), ["1=", "1="]);
        assert_mentions(&page.answer[0], &["come out alike"]);
        let [average, margin] =
            ["Average", "Margin"].map(|own| column(&page, own)[0].replace('±', "").parse::<f64>().unwrap_or(0.0));
        covered += usize::from((average - 12.0 * 2.125).abs() <= margin + 0.005);
    }
    assert!(covered >= 18, "{covered}");
}

#[test]
fn a_matchup_ranks_spells_by_what_they_do_to_several_monsters() {
    let desk = Desk::new();
    let said = desk.run("matchup --monster orc,skeleton --spell 'shield,magic missile,sleep' --exact --out post");
    // Sleep takes the orc whenever it goes off, as it does 3 times in 4, and never takes the skeleton.
    assert_mentions(
        &said,
        &["sleep is best on average across the 2 foes", "37.5%", "But magic missile does better against skeleton."],
    );
    let table = &said[said.find("Place").unwrap()..];
    assert!(["sleep", "magic missile", "shield"].map(|spell| table.find(spell)).is_sorted(), "{said}");
    assert_eq!(desk.run("chart post"), said);
}

#[test]
fn a_foe_or_an_option_with_no_figures_is_left_out_of_the_average() {
    let options = "[options.A]\nplain = {}\nodd = { traits = 'hideous wail' }\nknife = { weapon = 'dagger' }\n\
                   [options.B]\nsoft = {}\nhard = { ac = 5 }\nweird = { traits = 'hideous wail' }";
    let page = page(&exactly(study(&with_options(options))), "damage:A");
    assert_eq!(column(&page, "Average"), ["1.91", "1.06", "withheld"]);
    assert_mentions(&page.answer.concat(), &["across 2 of the 3 foes"]);
}

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "\n[options]\n", "\n[options.A]\n", "\n[options.B.x]\n", "\n[[options]]\n", "options = 3\n", "a = {}\n", "'' = { A.ac = 'none' }\n",
    "A = { A = { A = {} } }\n", "b = { weapon = 'none', '.' = 1 }\n", "c = { rules.x = [] }\n", "d = { B.monster = 'none', count = 'none' }\n",
    "numbers = { a = 'none' }\n", "e = { combatant = 'none', encounter = 1 }\n", "f = { traits = ['none', 'none'] }\n", "ac = 4\n",
];
#[rustfmt::skip]
const FOES: &[&str] = &[
    " or ", " then ", " and ", ", ", "\n\n", "2d4 ", "1..3 ", "0 ", "orcs", "an ogre", "x.toml", "duel.toml", "É: AC 5, HD 2", "none", "1d40 ",
];

fn jumble(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

fn is_told_or_refused(study: Result<Study, speedfactor::Error>) -> bool {
    let told = study.and_then(|study| study.method(Method::Trials(2)).run()?.summary(&Layout::default()));
    told.map_or_else(|error| error.to_string().contains("help:"), |page| !page.footer.is_empty())
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn no_options_panic(options in jumble(OPTIONS), heading in select(&OPTIONS[..2])) {
        let text = with_options(&[heading, &options].concat());
        prop_assert!(is_told_or_refused(Draft::parse("test", &text).and_then(Study::new)));
    }

    #[test]
    fn no_foes_panic(foes in jumble(FOES)) {
        prop_assert!(is_told_or_refused(study(PARTY).against(&foes)));
    }
}
