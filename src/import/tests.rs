use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use toml::{Table, Value};

use super::{ImportError, Imported, roster, statblock};

fn cases() -> Vec<Table> {
    let file = include_str!("../../tests/data/stat-blocks.toml");
    let mut file: Table = file.parse().unwrap();
    file.remove("case").unwrap().try_into().unwrap()
}

fn table(imported: &Imported) -> Table {
    let fields = imported.fields.iter().cloned();
    fields.map(|(name, value)| (name.into(), value)).collect()
}

fn means(fields: &str) -> Table {
    let value: Value = format!("{{ {fields} }}").parse().unwrap();
    value.try_into().unwrap()
}

fn messages(errors: &[ImportError]) -> String {
    errors.iter().map(|error| error.message.as_str()).collect()
}

/// The fields of each combatant in a file.
fn fields(text: &str) -> Vec<Table> {
    let read = roster(text).unwrap();
    read.iter().map(|(_, imported)| table(imported)).collect()
}

fn fault_lines(text: &str, cause: &str) -> Vec<usize> {
    let errors = roster(text).unwrap_err();
    let of_cause = errors.iter().filter(|error| error.message.contains(cause));
    of_cause.filter_map(|error| error.line).collect()
}

#[test]
fn each_stat_block_gives_its_fields_typed_out() {
    let mut wrong = Vec::new();
    for case in cases() {
        let text = case["text"].as_str().unwrap();
        let read = statblock(text);
        let (fields, words, expected) = match &read {
            Ok(imported) => (Some(table(imported)), imported.notes.join("\n"), "says"),
            Err(errors) => (None, messages(errors), "fault"),
        };
        let mut expected = case.get(expected).and_then(Value::as_array).into_iter().flatten();
        if fields.as_ref() != case.get("means").and_then(Value::as_table)
            || !expected.all(|part| words.contains(part.as_str().unwrap()))
        {
            wrong.push(format!("{text}\n{}\n{words}", Value::from(fields.unwrap_or_default())));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_stat_block_may_be_wrapped_after_any_word_of_its_figures() {
    let mut wrong = Vec::new();
    for case in cases().iter().filter(|case| case.contains_key("means")) {
        let text = case["text"].as_str().unwrap();
        let Some(figures) = text.find("AC").filter(|_| !text.contains('\n')) else {
            continue;
        };
        for (at, _) in text.match_indices(' ').filter(|(at, _)| *at > figures) {
            let wrapped = format!("{}\n{}", &text[..at], &text[at + 1..]);
            let read = statblock(&wrapped).ok().map(|read| table(&read));
            if read.as_ref() != case["means"].as_table() {
                wrong.push(wrapped);
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn any_two_named_stat_blocks_in_a_file_are_told_apart() {
    let mut named = cases();
    named.retain(|case| case.get("means").is_some_and(|m| m.get("name").is_some()));
    for (first, second) in named.iter().zip(named.iter().cycle().skip(1)) {
        for gap in ["\n", "\r\n\r\n"] {
            let text = [first, second].map(|case| case["text"].as_str().unwrap());
            let text = text.join(gap);
            let expected = [first, second].map(|case| case["means"].as_table().unwrap().clone());
            assert_eq!(fields(&text), expected, "{text}");
        }
    }
}

#[test]
fn headings_give_sides_unless_they_are_names() {
    let text = "Party:\nAldo, F3, long sword\nMira (MU2): AC 10; hp 6\n\n\
                # Raiders\n\n## Ogre\nAC 5; HD 4+1\n\n## Orc\nAC 6; HD 1\n";
    let read = roster(text).unwrap();
    let found: Vec<_> =
        read.iter().map(|(line, one)| format!("{line} {} {}", table(one)["name"], table(one)["side"])).collect();
    let expected = [r#"2 "Aldo" "Party""#, r#"3 "Mira" "Party""#, r#"7 "Ogre" "Raiders""#, r#"10 "Orc" "Raiders""#];
    assert_eq!(found, expected);
    assert!(read[0].1.notes.concat().contains("heading"));
}

#[test]
fn faults_of_stat_blocks_name_their_lines() {
    let text = "Orc: AC 16; HD 1\n\nOgre\nHD 4+1\nAC 15\n";
    assert_eq!(fault_lines(text, "ascending"), [1, 5]);
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let expected = [
        means(r#"name = "Orc", side = "Foes", count = 3, ac = 6, hd = "1", damage = "1d8""#),
        means(r#"name = "Ogre", side = "Foes", ac = 5, hd = "4+1", damage = "1d10""#),
    ];
    let clean = "name,side,count,ac,hd,damage\nOrc,Foes,3,6,1,1-8\nOgre,Foes,,5,4+1,1-10\n";
    let body = clean.split_once('\n').unwrap().1;
    let variants = [
        clean.to_owned(),
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', "  ,  "),
        clean.replace('\n', "\r"),
        format!(",{}", clean.replace('\n', ",,\r\n,,,\r\n\r\n,")),
        clean.replace("1-8", "'1–8").replace("6,", "6.0,"),
        format!("\u{feff}sep=;\r\n{}", clean.replace(',', ";")),
        format!("Level 3 ambush, by the ford\n\n{clean}Total,,4\n"),
        format!("NAME,Team,No.,Armor Class,Hit Dice,Dmg\n{body}"),
        format!("Monster,Team,#,A.C.,HD,Damage/Attack\n{body}"),
        format!("|{}", clean.replace(',', " | ").replace('\n', "|\n|---|\n|")),
    ];
    for text in variants {
        assert_eq!(fields(&text), expected, "{text}");
    }
}

#[test]
fn a_roster_may_hold_any_field() {
    let text = "Name,Class,Lvl,Str,#AT,Weapon,Spells,Leader,Casting time,Monster,Stat block,HP,XP\n\
                Aldo,Fighter,7,18/76,3/2,\"Sword, long +1\",,yes,,,,,900\n\
                Tam,C5,,,,,\"Silence, 15' radius; bless\",,4,,,,\n\
                ,,,,,,,,,gnoll,,,\n\
                ,,,,,,,,,,Orc: AC 6; hp 4,\"7,5\",\n";
    let expected = [
        r#"name = "Aldo", class = "fighter", level = 7, str = "18/76", attacks = "3/2", weapon = "long sword +1", leader = true"#,
        r#"name = "Tam", class = "cleric", level = 5, cast = ["Silence, 15' radius", "bless"], casting_time = 4"#,
        r#"monster = "gnoll""#,
        r#"name = "Orc", ac = 6, hp = [7, 5], count = 2"#,
    ];
    assert_eq!(fields(text), expected.map(means));
    let notes = roster(text).unwrap()[0].1.notes.concat();
    assert!(notes.contains("columns not simulated: XP"), "{notes}");
}

#[test]
fn every_cell_turned_into_a_date_is_reported() {
    let text = "name,#AT,dmg\r\n\r\nA,1,8-Jan\r\nB,02-Mar,1-6\r\nC,1,1/8/2025\r\nD,1,45665\r\n\
                E,1,2025-01-08 00:00:00\r\nF,3,1-4/1-4/2-8\r\nG,1,08.01.2025\r\n";
    assert_eq!(fault_lines(text, "into a date"), [3, 4, 5, 6, 7, 9]);
}

#[test]
fn a_broken_roster_is_refused() {
    assert_eq!(fault_lines("name,hp\nOrcs,7,5,3\n", "4 cells"), [2]);
    assert_eq!(fault_lines("name,ac,x\nA,5,\"9\nB,4,\n", "never closed"), [2]);
    assert_eq!(fault_lines("name,AC,Armor Class\nA,5,4\n", "same"), [1]);
    assert_eq!(fault_lines("name,weapon\nA,long swrod\n", "weapon"), [2]);
    assert!(messages(&roster("name,ac\n").unwrap_err()).contains("no combatant"));
}

#[test]
fn long_text_is_read_or_refused() {
    for piece in ["(", "AC 1 ", "1-", "x, ", "F/", "\n", "a\n", "hp 1\n", "1 or ", "a ", "+1"] {
        for lead in ["", "AC 5; D ", "name,weapon\nA,"] {
            let _ = roster(&format!("{lead}{} HD 1", piece.repeat(9000 / piece.len())));
        }
    }
    let errors = statblock(&"AC 5 ".repeat(9000)).unwrap_err();
    assert!(messages(&errors).contains("limit"));
}

/// Text made of the pieces of stat blocks and rosters, which reaches further than random letters.
fn jumble() -> impl Strategy<Value = String> {
    let words = "AC|HD|hp|D|#AT|MV|S|Str|C|F|MU|Lvl|level|th|x|d|or|and|by weapon|claw|sword|bow|\
                 0|1|2|8|18|999999|-|+|/|(|)|[|]|;|,|:|.| | | |\n|\t|\"|'|½|é|İ|#|**|\
                 name,ac,hd,dmg,#at,class,weapon,statblock\n";
    let word = prop::sample::select(words.split('|').collect::<Vec<_>>());
    prop::collection::vec(word, 0..40).prop_map(|words| words.concat())
}

/// A real stat block with a stretch replaced.
fn damaged() -> impl Strategy<Value = String> {
    let texts = cases().into_iter();
    let texts = texts.map(|case| case["text"].as_str().unwrap().chars().collect::<Vec<_>>());
    let text = prop::sample::select(texts.collect::<Vec<_>>());
    (text, any::<prop::sample::Index>(), 0..6_usize, jumble()).prop_map(|(mut text, at, cut, new)| {
        let at = at.index(text.len());
        text.splice(at..text.len().min(at + cut), new.chars().take(8));
        text.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_with_a_cause(
        text in prop_oneof![any::<String>(), jumble(), damaged()]
    ) {
        for errors in [statblock(&text).err(), roster(&text).err()].into_iter().flatten() {
            prop_assert!(!errors.is_empty());
            prop_assert!(errors.iter().all(|e| !e.message.is_empty() && !e.mend.is_empty()));
        }
    }
}
