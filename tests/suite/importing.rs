//! Files as people have them, through the real program.

use toml::{Table, Value};

use crate::support::{Desk, assert_mentions, root};

/// The combatants that a file becomes, and the notes. `check` must accept them.
fn import(name: &str, bytes: impl AsRef<[u8]>, options: &str) -> (Vec<Table>, String) {
    let desk = Desk::new();
    desk.write(name, bytes);
    let notes = desk.notes(&format!("import {name} {options} --out fight.toml"));
    assert_mentions(&desk.run("check fight.toml"), &["sound"]);
    (desk.read("fight.toml").parse::<Table>().unwrap().remove("combatant").unwrap().try_into().unwrap(), notes)
}

fn roster(name: &str) -> (Vec<Table>, String) {
    import(name, std::fs::read(root().join("tests/data/rosters").join(name)).unwrap(), "")
}

fn text(text: &str) -> Vec<Table> {
    import("pasted.txt", text, "").0
}

fn refused(text: impl AsRef<[u8]>) -> String {
    let desk = Desk::new();
    desk.write("pasted.txt", text);
    let errors = desk.refused("import pasted.txt --out fight.toml");
    assert!(!desk.path("fight.toml").exists());
    errors
}

/// Some fields of each combatant on a line, with a dash for one that it lacks.
fn lines(combatants: &[Table], fields: &str) -> Vec<String> {
    let shown = |value: Option<&Value>| value.map_or("-".to_owned(), |value| value.to_string().replace('"', ""));
    combatants
        .iter()
        .map(|own| fields.split(' ').map(|field| shown(own.get(field))).collect::<Vec<_>>().join(" | "))
        .collect()
}

#[test]
fn rosters_are_read_as_spreadsheets_save_them() {
    assert_eq!(lines(&roster("current-and-full-hp.csv").0, "name count hp"), ["Aldric | - | 22/28"]);
    assert_eq!(
        lines(&roster("merged-side-cells.csv").0, "side rank"),
        ["Party | -", "Party | -", "Bandits | -", "Bandits | 2"]
    );
    assert_eq!(lines(&roster("excel-windows.csv").0, "name"), ["Éowyn “the Bold”", "Berta", "Orcs"]);
    let (monsters, notes) = roster("number-appearing.csv");
    assert_eq!(lines(&monsters, "name count hd damage"), ["Crag Hag | 7 | 3 | 1d6", "Crawler | 1 | 1/4 | 1"]);
    assert_mentions(&notes, &["2d6 is taken at its mean"]);
    let expected = [
        "Aldric | 1 | 28 | long sword +1",
        "Berta | 1 | 17 | footman's mace",
        "Corin | 1 | 14 | short sword",
        "Gnolls | 4 | 9 | morning star",
    ];
    assert_eq!(lines(&roster("workbook.xlsx").0, "name count hp weapon"), expected);
}

#[test]
fn older_and_open_workbooks_are_read() {
    for name in ["workbook.xls", "workbook.ods"] {
        let (combatants, notes) = roster(name);
        let expected = ["Éowyn | 1 | 3 | 4 | 28 | 1d8", "Gnolls | 4 | -1 | 2+1 | 9 | 2d4"];
        assert_eq!(lines(&combatants, "name count ac hd hp damage"), expected, "{name}");
        assert_mentions(&notes, &["sheets not read: Loot"]);
    }
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    for name in ["merged.xlsx", "merged.ods"] {
        let expected = ["B | 5 | 4+1 | 19", "B | 5 | 4+1 | 21", "B | 5 | 4+1 | 17", "A | 3 | 4 | 28"];
        assert_eq!(lines(&roster(name).0, "side ac hd hp"), expected, "{name}");
    }
    assert_eq!(lines(&roster("merged-across.ods").0, "name side ac"), ["Ogre | B | 5", "Orc | B | 6", "Al | A | 6"]);
    assert_eq!(lines(&roster("hidden.xlsx").0, "name"), ["Orc", "Al"]);
    assert_eq!(lines(&roster("percent.xlsx").0, "traits"), ["[magic resistance 50%]", "-"]);
    let shares = text("name,hd,MR,morale,cover\nA,1,1,0.65,\"0,25\"\nB,1,25,8,50%\n");
    assert_eq!(
        lines(&shares, "traits morale cover"),
        ["[magic resistance 100%] | 65 | 25", "[magic resistance 25] | 8 | 50"]
    );
    for name in ["formula.xlsx", "formula.ods"] {
        let desk = Desk::new();
        desk.write(name, std::fs::read(root().join("tests/data/rosters").join(name)).unwrap());
        assert_mentions(&desk.refused(&format!("import {name}")), &["line 2", "AC is a formula with no saved value"]);
    }
}

#[test]
fn a_sheets_totals_are_not_added_twice() {
    // An elf's +1 with a long sword is the whole of her bonus to hit.
    let expected = "elf | fighter/magic-user | 4/4 | 15 | 19 | - | 2 | [sleep, magic missile, magic missile]";
    assert_eq!(
        lines(&roster("character-sheet.csv").0, "race class level con hp to_hit damage_bonus spells"),
        [expected]
    );
    // Strength 18/76 is +2 and +4 (PHB 9), and the sword +1 to each.
    let sheet = "Name,Class,Level,Str,Weapon,To Hit,Dmg Bonus,Damage\nA,F,5,18/76,long sword +1,+3,+5,1d8+5\nB,F,5,18/76,long sword +1,+4,+7,\n";
    assert_eq!(lines(&text(sheet), "to_hit damage_bonus damage"), ["- | - | -", "1 | 2 | -"]);
}

#[test]
fn the_same_monsters_read_alike_in_every_form() {
    let csv = "name,count,ac,hd,damage\nOrc,3,6,1,1-8\nOgre,1,5,4+1,1-10\n";
    let forms = [
        csv.to_owned(),
        csv.replace(',', ";"),
        csv.replace(',', "\t"),
        csv.replace(',', "  ,  "),
        csv.replace('\n', "\r"),
        format!(",{}", csv.replace('\n', ",,\r\n,,,\r\n\r\n,")),
        csv.replace("1-8", "'1–8").replace("6,", "6.0,"),
        csv.replace("6,", "0.6E+01,"),
        format!("\u{feff}sep=;\r\n{}", csv.replace(',', ";")),
        format!("Level 3 ambush, by the ford\n\n{csv}Total,4\n"),
        csv.replace("name,count,ac,hd,damage", "Monster,#,A.C.,Hit Dice,Damage/Attack"),
        csv.replace(',', " | ").replacen('\n', "\n-|-|-|-|-\n", 1),
        ",Orc,Ogre\nNumber,3,1\nAC,6,5\nHD,1,4+1\nDamage,1-8,1-10\n".to_owned(),
        "| | Orc | Ogre |\n|-|-|-|\n| Count | 3 | 1 |\n| AC | 6 | 5 |\n| HD | 1 | 4+1 |\n| Damage | 1-8 | 1-10 |\n".to_owned(),
        "- name: Orc\n  count: 3\n  ac: 6\n  hd: 1\n  damage: 1d8\n- name: Ogre\n  count: 1\n  stats: {ac: 5, hd: 4+1}\n  attacks:\n    - {name: fist, damage: 1d10}\n".to_owned(),
        r#"{"Orc": {"count": 3, "armor_class": 14, "hitDice": 1, "damage": "1d8"}, "Ogre": {"count": 1, "AC": 15, "HD": "4+1", "damage": "1d10"}}"#.to_owned(),
        "3 Orc (AC 6; HD 1; D 1-8) and 1 Ogre (AC 5; HD 4+1; D 1-10).".to_owned(),
    ];
    for form in forms {
        assert_eq!(
            lines(&text(&form), "name count ac hd damage"),
            ["Orc | 3 | 6 | 1 | 1d8", "Ogre | 1 | 5 | 4+1 | 1d10"],
            "{form}"
        );
    }
}

#[test]
fn columns_copied_from_a_page_are_a_combatant_each() {
    let page = "MOTH, GIANT\nGRUB ADULT QUEEN\nSIZE Small Medium (5ft) Large\nMOVE 30ft 60ft; 180ft\nflying 60ft\n\
                ARMOUR CLASS 9 [11] 6 [14] -1 [21]\nHIT DICE 1d4 hp 2+1 6\nMELEE ATTACKS None 2 claws (1d3) and\n1 bite (1d6) 1 bite (2d8)\n";
    let expected = [
        "MOTH, GIANT - GRUB | small | 3 | 9 | 1/2 | -",
        "MOTH, GIANT - ADULT | medium | 6 | 6 | 2+1 | 1d3/1d3/1d6",
        "MOTH, GIANT - QUEEN | large | 6 | -1 | 6 | 2d8",
    ];
    assert_eq!(lines(&text(page), "name size move ac hd damage"), expected);
    // A paragraph is about the columns that it names, or is under the subheading of.
    let on_three = "surprises on 1-3";
    for (prose, expected) in [
        ("Surprise. They surprise on 1-3.", [on_three; 3]),
        ("Surprise. The queen surprises on 1-3.", ["-", "-", on_three]),
        ("Surprise (Adult only). On 1-3.", ["-", on_three, "-"]),
        ("Surprise. All but the queen surprise on 1-3.", ["Surprise"; 3]),
        (
            "They eat wool.\nADULT MOTHS\nThey fly.\nDAY NIGHT\nSurprise. On 1-3.\nQUEEN MOTHS\nShe is fat.",
            ["-", on_three, "-"],
        ),
    ] {
        let read = lines(&text(&format!("{page}{prose}\n")), "traits not_simulated");
        let read: Vec<_> =
            read.iter().map(|own| own.replace("- | ", "").replace(" | -", "").replace(['[', ']'], "")).collect();
        assert_eq!(read, expected, "{prose}");
    }
    assert_mentions(&refused(page.replace("None ", "").replace(" and", ",")), &["line 8", "3 columns"]);
}

#[test]
fn a_familys_abilities_go_to_each_kind_and_to_no_other() {
    let kind = |title: &str| format!("{title}\n\n| AC | 6 |\n|-|-|\n| HD | 4 |\n| Attacks | 1 × bite (1d6) |\n\n");
    let page = format!(
        "# Hounds\n\n- **Baying:** All who hear it flee.\n\n{}{}{}",
        kind("## Grey"),
        kind("## Black"),
        kind("# Boar")
    );
    assert_eq!(lines(&text(&page), "name not_simulated"), ["Grey | [Baying]", "Black | [Baying]", "Boar | -"]);
}

#[test]
fn one_figure_over_ten_or_a_flag_makes_armour_classes_ascending() {
    let file = "Guard: AC 10; HD 1\nKnight: AC 17; HD 3\nOgre: AC 5 [15]; HD 4+1\n";
    assert_eq!(lines(&text(file), "ac"), ["10", "3", "5"]);
    assert_eq!(lines(&import("a.txt", "Slug: AC 9; HD 1", "--ascending").0, "ac"), ["11"]);
    assert_mentions(&refused("Knight: AC 2; HD 3\nGuard: AC 14; HD 1\n"), &["line 1", "same scale"]);
}

#[test]
fn sides_are_told_or_asked_for() {
    let module = "Vorn the Black (C5; AC 1; hp 30; mace)\n6 guards (AC 6; HD 1; D 1-6)\n";
    assert_mentions(&refused(module), &["which side Vorn the Black is on", "--party", "--side"]);
    assert_eq!(lines(&import("a.txt", module, "--side Cult").0, "side"), ["Cult", "Cult"]);
    assert_eq!(lines(&import("a.txt", module, "--party guards").0, "side"), ["Monsters", "Party"]);
    assert_eq!(lines(&text("Vorn the Black (C5; AC 1; hp 30; mace)"), "side"), ["Characters"]);
    let headed = "Party:\nAldo, F3, long sword\nMira (MU2): AC 10; hp 6\n\n# Raiders\n\n## Ogre\nAC 5; HD 4+1\n\n## Orc\nAC 6; HD 1\n";
    assert_eq!(
        lines(&text(headed), "name side rank"),
        ["Aldo | Party | -", "Mira | Party | 2", "Ogre | Raiders | -", "Orc | Raiders | -"]
    );
    assert_mentions(&refused("name,side,hd\nA,Red,1\nB,Blue,1\nC,Green,1\n"), &["line 4", "third side"]);
}

#[test]
fn what_changes_a_fight_stands_apart() {
    let (_, notes) = import("a.txt", "Screamer: AC 7; HD 3; D 1-6; SA dreadful ululation; TT Q; XP 65", "");
    assert_mentions(&notes, &["could change a fight, and are not simulated:\n  Screamer: dreadful ululation\n"]);
    assert!(!notes.contains("XP"), "{notes}");
}

#[test]
fn what_is_no_stat_block_is_refused() {
    let kinds: Table = include_str!("../data/not-stat-blocks.toml").parse().unwrap();
    for texts in kinds.values() {
        for text in texts.as_array().unwrap().iter().filter_map(Value::as_str) {
            assert_mentions(&refused(text), &["no stat block or roster"]);
        }
    }
    assert_mentions(&refused("[[combatant]]\nac = 5\nhd = 2\n"), &["a scenario already"]);
    assert_mentions(&refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), &["is not text"]);
}

#[test]
fn a_long_text_needs_more_than_two_stray_figures() {
    let prose = "The road winds on through the hills, and nothing stirs in the heather.\n\n".repeat(30);
    let (weak, strong) = ("Spike trap: HD 3; D 2d6\n\nWARDS (CLERIC LEVEL 3)\n\n", "4 Reavers (AC 6; hp 5)\n\n");
    assert_eq!(lines(&text("Spike trap: HD 3; D 2d6"), "hd"), ["3"]);
    assert_eq!(lines(&text("Drover\nAC: Usually 7\nHD: 1"), "hd"), ["1"]);
    assert_mentions(&refused(format!("{prose}{weak}")), &["no stat block or roster"]);
    let (combatants, notes) = import("a.txt", format!("{weak}{strong}{prose}A wight is an undead thing."), "");
    assert_eq!(lines(&combatants, "name undead"), ["Reavers | -"]);
    assert_mentions(&notes, &["not made a combatant: line 1; line 3"]);
}

#[test]
fn skipping_every_entry_gives_their_faults() {
    let desk = Desk::new();
    desk.write("a.csv", "name,monster\nA,gnol\n");
    assert_mentions(&desk.refused("import a.csv --skip-unreadable"), &["line 2", "gnoll"]);
}

#[test]
fn faults_name_their_lines_and_can_be_skipped() {
    let dates = "name,hd,#AT,dmg\r\n\r\nA,1,1,8-Jan\r\nB,1,02-Mar,1-6\r\nC,1,1,1/8/2025\r\nD,1,1,45665\r\nE,1,3,1-4/1-4/2-8\r\nF,99,1,1\r\n";
    let errors = refused(dates);
    assert_mentions(&errors, &["line 3", "line 4", "line 5", "line 6", "into a date", "--skip-unreadable"]);
    let (rest, notes) = import("a.csv", dates, "--skip-unreadable");
    assert_eq!(lines(&rest, "name"), ["E"]);
    assert_mentions(&notes, &["line 3 is left out", "line 8 is left out"]);
    for (file, words) in [
        ("name,hp\nOrcs,7,5,3\n", ["line 2", "4 cells"]),
        ("name,ac,hd\nA,5,\"9\nB,4,\n", ["line 2", "never closed"]),
        ("name,AC,Armor Class\nA,5,4\n", ["line 1", "the same thing"]),
        ("name,weapon\nA,long swrod\n", ["line 2", "not a known weapon"]),
        ("name,monster\nA,gnol\n", ["line 2", "gnoll"]),
        ("[{\"name\": \"Orc\",\n\"ac\": 6 \"hd\": 1}]", ["line 2", "YAML or JSON"]),
    ] {
        assert_mentions(&refused(file), &words);
    }
    assert_mentions(&refused(format!("name,hd\n{}", "Orc,1\n".repeat(10_001))), &["limit of 10,000"]);
}

#[test]
fn results_that_a_spreadsheet_saved_again_make_the_same_chart() {
    let desk = Desk::new();
    desk.run("run duel --trials 2k --vary distance=10,20 --out first");
    let (csv, chart) = (desk.read("first/results.csv"), |folder: &str| {
        desk.run(&format!("chart {folder}/results.csv --out {folder}-drawn"));
        desk.read(&format!("{folder}-drawn/chart.svg"))
    });
    let expected = chart("first");
    let saved = [
        csv.replace(',', ";").replace("0.", "0,").replace('\n', "\r\n") + ";;;\r\n;;;\r\n",
        format!("\u{feff}{}\n\n", csv.replace(',', "\t")),
        csv.replace('\n', ",,\r"),
    ];
    for (nth, text) in saved.iter().enumerate() {
        desk.write(&format!("again{nth}/results.csv"), text);
        desk.write(&format!("again{nth}/results.about.json"), desk.read("first/results.about.json"));
        assert!(chart(&format!("again{nth}")) == expected, "{text}");
    }
}

#[test]
fn a_scenario_is_not_taken_for_a_stat_block() {
    let desk = Desk::new();
    desk.write("fight.toml", desk.run("show party-vs-gnolls"));
    assert_mentions(&desk.refused("import fight.toml"), &["a scenario already", "speedfactor run"]);
}

const CAVES: &str = "THE CAVES OF WOE\n\n\
    1. GUARD ROOM: Six orcs (AC 6; HD 1; hp 5 each; D 1-8) are playing dice.\n\n\
    2. STOREROOM: Barrels and crates.\n\n\
    3. KENNEL. In the corner lurk 3 giant rats (AC 7; HD 1/2; D 1-3). Their keeper is a gnoll (AC 5; HD 2; D 2-8).\n\n\
    4a. Chief's Hall\nHe sits on a throne.\nOgre (AC 5; HD 4+1; D 1-10)\n2d4 Orcs (AC 6; HD 1; D 1-8)\n";

/// The party, and then each room with its foes.
fn dungeon(text: &str, options: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.write("a.txt", text);
    desk.notes(&format!("import a.txt {options} --out a.toml"));
    let file: Table = desk.read("a.toml").parse().unwrap();
    let all = |table: &Table, key| table.get(key).map_or(Vec::<Table>::new(), |own| own.clone().try_into().unwrap());
    let foes = |room: &Table| lines(&all(room, "combatant"), "count name side").join(", ").replace(" | -", "");
    let rooms =
        all(&file, "encounter").into_iter().map(|room| format!("{}: {}", room["name"].as_str().unwrap(), foes(&room)));
    let rooms = rooms.map(|room| room.replace("- | ", "").replace(" | ", " "));
    lines(&all(&file, "combatant"), "name").into_iter().chain(rooms).collect()
}

#[test]
fn a_dungeon_is_an_adventure_that_a_party_can_be_run_against() {
    let expected = ["1. GUARD ROOM: 6 Orcs", "3. KENNEL: 3 Giant rats, Gnoll", "4a. Chief's Hall: Ogre, 2d4 Orcs"];
    assert_eq!(dungeon(CAVES, ""), expected);
    let led = "1. Crypt: Twenty skeletons (AC 7; HD 1; D 1-6) led by Vorn the Black (C5; AC 1; hp 30; mace).";
    assert_eq!(dungeon(led, ""), ["1. Crypt: 20 Skeletons, Vorn the Black"]);
    assert_eq!(dungeon(CAVES, "--side Foes"), ["Orcs", "Giant rats", "Gnoll", "Ogre", "Orcs (2)"]);
    let (desk, hero) = (Desk::new(), "Aldric, F9; AC 0; hp 70; long sword\n");
    desk.write("caves.txt", CAVES);
    desk.write("party.txt", hero);
    desk.write("both.txt", format!("Party:\n{hero}\n{CAVES}"));
    assert_mentions(
        &desk.notes("import caves.txt --out caves.toml"),
        &["no stat block: 2. STOREROOM", "no party", "10 feet"],
    );
    desk.notes("import party.txt --out party.toml");
    desk.notes("import both.txt --out both.toml");
    for command in ["run party.toml --against caves.toml --trials 50", "run both.toml --trials 50"] {
        assert_mentions(&desk.run(command), &["1. GUARD ROOM", "3. KENNEL", "4a. Chief's Hall"]);
    }
}

#[test]
fn rooms_are_keyed_in_many_ways() {
    for (key, name) in [
        ("Room N - Crypt\n", "Room N. Crypt"),
        ("N) Crypt. ", "N. Crypt"),
        ("Na. CRYPT (30' x 40'): It is dark; ", "Na. CRYPT"),
        ("N. OLD CRYPT ", "N. OLD CRYPT"),
        ("**BN. Crypt** ", "BN. Crypt"),
        ("## Ambush N\n", "Ambush N"),
        ("### N. Crypt\n#### Creatures\n1. ", "N. Crypt"),
        ("N. It is dark in here, and very cold. Against the wall stand ", "Room N"),
    ] {
        let text = ["1", "2"].map(|nth| format!("{}Two orcs (AC 6; HD 1; D 1-8)\n\n", key.replace('N', nth)));
        assert_eq!(dungeon(&text.concat(), ""), ["1", "2"].map(|nth| name.replace('N', nth) + ": 2 Orcs"), "{key}");
    }
}

#[test]
fn a_dungeons_party_is_told_and_not_guessed() {
    let (aldo, room) = ("Aldo, F3; AC 4; hp 20; mace\n", "\n1. Cell: Here lives Grok (AC 5; HD 4; D 1-10).\n");
    for (party, options) in [
        (format!("## Party\n{aldo}"), ""),
        (aldo.to_owned(), "--party Aldo"),
        ("Name,Side,Class,Level,AC\nAldo,Party,fighter,3,4\n".to_owned(), ""),
    ] {
        assert_eq!(dungeon(&(party + room), options), ["Aldo", "1. Cell: Grok"]);
    }
    assert_mentions(&refused(format!("{aldo}{room}")), &["line 1", "Aldo is in no room"]);
}

#[test]
fn a_room_that_does_not_say_who_and_how_many_is_refused() {
    for (lead, cause) in [
        ("Several orcs", "does not tell who"),
        ("Two dozen orcs", "does not tell who"),
        ("Six orcs live here. They", "does not tell who"),
        ("Six orcs guard a chest", "does not tell who"),
        ("The orcs", "how many \"Orcs\""),
        ("The 2nd level fighters", "how many"),
        ("", "has no name"),
    ] {
        assert_mentions(&refused(format!("{CAVES}\n5. PIT: {lead} (AC 6; HD 1; D 1-8)\n")), &["line 14", cause]);
    }
    assert_mentions(&refused(format!("{CAVES}\n5. PIT: 2 orcs (AC 6; HD 99; D 1-8)\n")), &["line 14"]);
}

/// The foes of a room that has an ogre in it too, and the notes.
fn beside_an_ogre(sentence: &str) -> (Vec<String>, String) {
    let desk = Desk::new();
    desk.write("a.txt", format!("1. HALL: Here sits an ogre (AC 5; HD 4+1; D 1-10). {sentence}\n"));
    let notes = desk.notes("import a.txt --out a.toml");
    let file: Table = desk.read("a.toml").parse().unwrap();
    let foes: Vec<Table> = file["encounter"][0]["combatant"].clone().try_into().unwrap();
    (lines(&foes, "name arrives"), notes)
}

#[test]
fn those_who_come_late_are_given_their_round() {
    for (sentence, round) in [
        ("On the third round 6 zombies @ arrive.", "3"),
        ("In 2 rounds 6 zombies @ burst in.", "3"),
        ("Six zombies @ will come on round 4.", "4"),
        ("Next door are 6 zombies @. They arrive after one round.", "2"),
        ("In the round pit stand 6 zombies @.", "-"),
        ("Six zombies @ emerge when the door is opened.", "-"),
        ("After 1-4 rounds 6 zombies (AC 8; HD 2; D 1-8; arrives: 5) come.", "5"),
    ] {
        let (foes, _) = beside_an_ogre(&sentence.replace('@', "(AC 8; HD 2; D 1-8)"));
        assert_eq!(foes, ["Ogre | -".to_owned(), format!("Zombies | {round}")], "{sentence}");
    }
    let vague = format!("{CAVES}\n5. PIT: 6 zombies (AC 8; HD 2; D 1-8) arrive in 1-4 rounds.\n");
    assert_mentions(&refused(vague), &["line 14", "not in which round", "arrives: 3"]);
}

#[test]
fn a_captive_is_no_foe_but_its_guards_are() {
    for sentence in [
        "In a cage is a captive dwarf @.",
        "Chained to the wall is a dwarf @.",
        "In the corner is a dwarf @, who is a prisoner.",
        "In the corner is a dwarf @. He will gladly join the party.",
    ] {
        let (foes, notes) = beside_an_ogre(&sentence.replace('@', "(F4; AC 10; hp 9; club)"));
        assert_eq!(foes, ["Ogre | -"], "{sentence}");
        assert_mentions(&notes, &["line 1 is left out", "captive"]);
    }
    for sentence in [
        "Two orcs @ guard a dwarf who is a prisoner.",
        "Guarding the prisoners are 2 orcs @.",
        "Beside a captive stand two orcs @.",
        "Chained to the wall are 2 wolves @.",
    ] {
        assert_eq!(beside_an_ogre(&sentence.replace('@', "(AC 6; HD 2; D 1-8)")).0.len(), 2, "{sentence}");
    }
}

#[test]
fn lists_and_bestiaries_are_no_dungeons() {
    for list in [
        "1. Orcs (6): AC 6; HD 1; D 1-8\n2. Gnolls (4): AC 5; HD 2; D 2-8\n",
        "1. 6 Orcs; AC 6; HD 1; D 1-8\n2. 4 Gnolls, AC 5, HD 2, D 2-8\n",
        "## Cave dwellers\nOrcs: AC 6; HD 1; D 1-8\n## Hyena men\nGnolls: AC 5; HD 2; D 2-8\n",
    ] {
        assert_eq!(lines(&text(list), "name side"), ["Orcs | Monsters", "Gnolls | Monsters"]);
    }
}
