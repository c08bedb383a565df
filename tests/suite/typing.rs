//! Input as people type it.

use speedfactor::{Draft, Matchup, Method, Results, Ruleset, Study, catalogue};

use crate::support::{Desk, assert_mentions};

const FIGHT: &str = r#"
combatant = [
  { name = "Tom, Dick and Harry", side = "Party", class = "fighter", hp = [9, 10, 11], weapon = "long sword" },
  { name = "José", side = "Party", class = "mage", hp = 4 },
  { name = "Orc", side = "Lair", monster = "orc", hp = 8 },
  { name = "Orcs", side = "Lair", monster = "orc", hp = [3, 4, 5] },
]"#;

fn fight() -> Study {
    Study::new(Draft::parse("fight", FIGHT).unwrap()).unwrap()
}

fn played(study: Study) -> Results {
    study.method(Method::Trials(20)).run().unwrap()
}

/// The values along the only axis, with a bar between.
fn labels(results: &Results) -> String {
    let mut labels: Vec<&str> = results.iter().map(|row| row.labels[0].as_str()).collect();
    labels.dedup();
    labels.join("|")
}

fn notes(results: &Results) -> String {
    results.notes().iter().map(|note| format!("{note}\n")).collect()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("fight.toml", FIGHT);
    desk
}

#[test]
fn ranges_units_and_thousands_are_read_in_a_sweep() {
    for (field, typed, meant) in [
        ("José.level", "2-4", "2|3|4"),
        ("José.level", "2 to 4", "2|3|4"),
        ("José.level", "2nd – 4th, 7", "2|3|4|7"),
        ("Orc.ac", "-2-0", "-2|-1|0"),
        ("Orc.ac", "-3 to -2,-5", "-3|-2|-5"),
        ("Orc.hd", "1-1, 4+1, 2-3", "1-1|4+1|2|3"),
        ("Orc.damage", "2-12,1-6", "2-12|1-6"),
        ("Orc.hp", "2 to 4", "2|3|4"),
        ("Orc.surprises_on", "1-3,1-4", "1-3|1-4"),
        ("Orc.move", "6\",9 inches", "6|9"),
        ("rounds", "1-2", "1|2"),
        ("rules.charge.to_hit", "1-2", "1|2"),
        ("distance", "30 ft, 40 Feet,50',60ft.", "30|40|50|60"),
        ("distance", "10' to 30' by 10'", "10|20|30"),
        ("distance", "10-30 ft by 20", "10|30"),
        ("distance", "1,000", "1000"),
        ("distance", "500,1,000, 2,050 ft", "500|1000|2050"),
        ("distance", "500..1,500 by 500", "500|1000|1500"),
        ("distance", "10,100", "10|100"),
        ("distance", "30,120", "30|120"),
        ("distance", "100,200,300", "100|200|300"),
        ("Orc.target", "Tom, Dick and Harry,José", "Tom, Dick and Harry|José"),
        ("Orc.monster", "giant, hill,orc", "giant, hill|orc"),
    ] {
        let results = played(fight().vary(field, typed).unwrap());
        assert_eq!(labels(&results), meant, "{field}={typed}");
        assert!(!notes(&results).contains("two values"), "{field}={typed}");
    }
}

#[test]
fn what_could_be_meant_two_ways_is_not_guessed_in_silence() {
    let desk = desk();
    let told = desk.notes("matchup --weapon dagger --spell sleep --distance 1,500 --trials 20");
    assert_mentions(&told, &["1,500 is taken as two values", "write 1500"]);
    assert_mentions(&desk.notes("run fight.toml --vary Orc.hp=2-12 --trials 20"), &["one roll of dice", "2..12"]);
    assert_mentions(&desk.refused("run fight.toml --set 'distance=30 yards'"), &["30 yards", "in feet"]);
}

#[test]
fn one_number_may_have_its_unit_and_its_thousands_mark() {
    let desk = desk();
    for (typed, plain) in [
        ("distance=30 ft", "distance=30"),
        ("distance=1,500'", "distance=1500"),
        ("rounds=3 rounds", "rounds=3"),
        ("Orc.hp=1,000", "Orc.hp=1000"),
    ] {
        let [typed, plain] = [typed, plain].map(|set| desk.run(&format!("check fight.toml --set \"{set}\"")));
        assert_eq!(typed, plain);
    }
    assert_mentions(&desk.run("check fight.toml --set 'Orc.damage=2 to 12'"), &["2d6"]);
    desk.write("roster.csv", "Name,AC,HP\nTitan,4,\"1,050\"\n");
    assert_mentions(&desk.run("import roster.csv"), &["hp = 1050"]);
}

#[test]
fn foes_are_numbered_as_sweeps_are() {
    let party = "combatant = [{ side = 'Party', class = 'fighter', weapon = 'spear' }]";
    let against = |foes| played(Study::new(Draft::parse("party", party).unwrap()).unwrap().against(foes).unwrap());
    assert_eq!(labels(&against("2 to 4 orcs")), "2|3|4");
    assert_eq!(labels(&against("2-4 gnolls")), "2|3|4");
    assert_eq!(labels(&against("1,000 orcs or 2 giant lynxes")), "1000 orcs|2 giant lynxes");
}

#[test]
fn every_alias_that_a_list_offers_is_one_that_a_scenario_takes() {
    let lists = [
        ("weapon", catalogue::weapons(), "war hammer"),
        ("class", catalogue::classes(), "wizard"),
        ("monster", catalogue::monsters(), "gnolls"),
    ];
    for (field, list, usual) in lists {
        let aliases: Vec<String> = list.into_iter().flat_map(|own| own.aliases).collect();
        assert!(aliases.iter().any(|alias| alias == usual), "{usual}");
        for alias in aliases {
            let text = format!("combatant = [{{ side = 'A', {field} = \"{alias}\" }}, {{ side = 'B' }}]");
            played(Study::new(Draft::parse("alias", &text).unwrap()).unwrap().leave_out("all"));
        }
    }
}

#[test]
fn a_ruleset_is_found_by_its_title_or_its_edition() {
    let all = Ruleset::built_in().unwrap();
    let titles: Vec<&str> = all.iter().map(|own| own.title()).collect();
    assert_eq!(catalogue::rulesets_in(&titles.join(", ")), catalogue::rulesets().collect::<Vec<_>>());
    for (typed, name) in [
        ("1e", "dmg"),
        ("2nd Edition", "2e"),
        ("B/X", "bx"),
        ("Basic/Expert", "bx"),
        ("by the book + critical hits", "dmg+critical-hits"),
    ] {
        assert_eq!(Ruleset::load(typed).unwrap().name(), name);
    }
    let desk = desk();
    let table = desk.run("run fight.toml --rules 'By the book, losing die,b/x' --trials 20 --format csv");
    assert_mentions(&table, &["\ndmg-losing-die,", "\nbx,"]);
    assert_eq!(desk.run("show 1e 'second edition'"), desk.run("show dmg 2e"));
    assert_mentions(&desk.refused("run fight.toml --rules ./dmg"), &["no ruleset or file"]);
    desk.write("1e.toml", "extends = 'simple'");
    assert_mentions(&desk.run("run fight.toml --rules 1e --trials 20 --format csv"), &["\n1e,"]);
}

#[test]
fn an_accent_is_the_same_whether_or_not_it_is_joined_to_its_letter() {
    let desk = desk();
    let check = |name: &str| desk.run(&format!("check fight.toml --set {name}.level=3 --set Orc.target={name}"));
    assert_eq!(check("Jose\u{301}"), check("José"));
    assert_mentions(&desk.refused("check fight.toml --set Orc.name=Jose\u{301}"), &["two combatants are called"]);
}

#[test]
fn saved_results_are_read_with_their_header_in_another_case() {
    let desk = desk();
    let table = desk.run("compare fight.toml --vary José.level=1,2 --trials 20 --out saved --format csv");
    let saved = desk.read("saved/results.csv");
    let (header, rows) = saved.split_once('\n').unwrap();
    let rows = rows.replacen("dmg,", "DMG,", 1);
    desk.write("saved/results.csv", format!("{}\n{rows}", header.to_uppercase().replace('_', " ")));
    assert_eq!(desk.run("chart saved/results.csv --out drawn --format csv"), table);
}

#[test]
fn a_group_with_a_list_of_hit_points_can_be_counted_and_swept() {
    let desk = desk();
    let check = |options: &str| desk.run(&format!("check fight.toml {options}"));
    assert_mentions(&check("--set Orcs.count=5"), &["3, 4, 5, 3, 4"]);
    assert_eq!(check("--set Orcs.hp=6"), check("--set Orcs.hp=6 --set Orcs.count=3"));
    assert_eq!(labels(&played(fight().vary("Orcs.count", "1-4").unwrap())), "1|2|3|4");
    desk.write("slip.toml", FIGHT.replace("hp = [3,", "count = 2, hp = [3,"));
    assert_mentions(&desk.refused("check slip.toml"), &["hp lists 3 numbers"]);
}

#[test]
fn even_counts_the_group_that_has_just_that_name() {
    for (typed, counted) in [
        ("orcs", "Orcs: its members"),
        ("tom, dick & harry", "Tom, Dick and Harry: its members"),
        ("Tom, Dick and Harry and 2 José", "Tom, Dick and Harry: its members"),
    ] {
        assert_mentions(&notes(&played(fight().even(typed, None).unwrap())), &[counted]);
    }
}

#[test]
fn a_party_may_have_a_comma_in_a_name() {
    let desk = Desk::new();
    desk.write("roster.csv", "Name,AC,HD\n\"Tom, the Bold\",4,2\nAnn,5,1\nOrc,6,1\n");
    assert_eq!(desk.run("import roster.csv --party 'Tom, the Bold,Ann'").matches("side = \"Party\"").count(), 2);
}

#[test]
fn show_knows_potions_and_wands() {
    let desk = Desk::new();
    for (typed, name) in [
        ("potion of healing", "potion of healing"),
        ("Healing Potion", "potion of healing"),
        ("potions", "potion of speed"),
        ("wand of fireballs", "wand of fire (fireball)"),
        ("wand of paralysis", "wand of paralyzation"),
        ("red dragon breath", "red dragon breath"),
    ] {
        assert_mentions(&desk.run(&format!("show '{typed}'")), &[&format!("name = \"{name}\"")]);
    }
}

#[test]
fn every_spell_that_is_listed_as_simulated_can_be_cast() {
    let spells: Vec<serde_json::Value> = serde_json::from_str(&Desk::new().run("list spells --format json")).unwrap();
    let simulated: Vec<_> = spells.iter().filter(|spell| spell["effect"] == "simulated").collect();
    assert!(simulated.len() > 100);
    for spell in simulated {
        let [spell, class] = ["name", "class"].map(|key| spell[key].as_str().map(str::to_owned));
        let matchup = Matchup { monster: Some("ogre".to_owned()), spell, class, ..Matchup::default() };
        let results = Study::matchup(&matchup).and_then(|study| study.method(Method::Trials(1)).run());
        assert!(results.unwrap_or_else(|error| panic!("{error}")).unsimulated().next().is_none(), "{matchup:?}");
    }
}

#[test]
fn runs_that_write_to_one_folder_at_once_leave_one_whole_report() {
    let desk = desk();
    let line = |seed: usize| format!("run fight.toml --trials 200 --seed {seed} --format csv --out shared");
    let outputs = std::thread::scope(|scope| {
        let runs = [1, 2, 3].map(|seed| desk.command(&line(seed))).map(|mut run| scope.spawn(move || run.output()));
        runs.map(|run| run.join().unwrap().unwrap())
    });
    let (winners, losers): (Vec<_>, Vec<_>) = outputs.iter().partition(|output| output.status.success());
    for loser in losers {
        assert_mentions(&String::from_utf8_lossy(&loser.stderr), &["another run of speedfactor"]);
    }
    let kept = ["csv", "parquet"]
        .map(|ending| desk.run(&format!("chart shared/results.{ending} --out drawn --format csv")).into_bytes());
    assert!(winners.iter().any(|winner| kept.iter().all(|table| *table == winner.stdout)));
    desk.run(&line(4));
    let names = desk.path("shared").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.filter(|name| name.starts_with('.')).collect::<Vec<_>>(), [".speedfactor-files.json"]);
}
