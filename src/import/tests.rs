use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use toml::{Table, Value};

use super::{ImportError, Imported, Options, scenario, statblock};

fn cases_of(file: &str) -> Vec<Table> {
    file.parse::<Table>().unwrap().remove("case").unwrap().try_into().unwrap()
}

fn cases() -> Vec<Table> {
    cases_of(include_str!("../../tests/data/stat-blocks.toml"))
}

fn table(imported: &Imported) -> Table {
    let fields = imported.fields.iter().cloned();
    fields.map(|(name, value)| (name.into(), value)).collect()
}

fn messages(errors: &[ImportError]) -> String {
    errors.iter().map(|error| error.message.as_str()).collect()
}

/// The fields of each combatant in a file, but for a side.
fn fields(text: &str) -> Vec<Table> {
    let options = Options { side: Some("Any".to_owned()), ..Options::default() };
    let written = scenario("test", text.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut all: Vec<Table> = written.text.parse::<Table>().unwrap().remove("combatant").unwrap().try_into().unwrap();
    all.iter_mut().for_each(|own| own.retain(|field, value| field != "rank" && value.as_str() != Some("Any")));
    all
}

#[test]
fn each_stat_block_gives_its_fields_typed_out() {
    let mut wrong = Vec::new();
    for case in cases() {
        let text = case["text"].as_str().unwrap();
        let read = statblock(text);
        let (fields, words, expected) = match &read {
            Ok(imported) => {
                (Some(table(imported)), [&imported.notes[..], &imported.no_bearing].concat().join("\n"), "says")
            }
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
    let (mut named, mut wrong) = (cases(), Vec::new());
    named.retain(|case| case.get("means").is_some_and(|m| m.get("name").is_some()));
    // An ascending armour class would change its neighbour's.
    named.retain(|case| !case["text"].as_str().unwrap().contains("Save As"));
    // JSON and a section's heading take in the rest of their file.
    named.retain(|case| !case["text"].as_str().unwrap().starts_with("[{") && !case.contains_key("is_a_file"));
    for (first, second) in named.iter().zip(named.iter().cycle().skip(1)) {
        for gap in ["\n", "\r\n\r\n"] {
            let text = [first, second].map(|case| case["text"].as_str().unwrap());
            let text = text.join(gap);
            let expected = [first, second].map(|case| case["means"].as_table().unwrap().clone());
            if fields(&text) != expected {
                wrong.push(format!("{text}\n{}", Value::from(fields(&text))));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn each_sheet_is_read_whole_or_refused() {
    let mut wrong = Vec::new();
    for case in cases_of(include_str!("../../tests/data/sheets.toml")) {
        let text = case["text"].as_str().unwrap();
        let options = Options { side: Some("Any".to_owned()), ..Options::default() };
        match (scenario("test", text.as_bytes(), &options), case.get("refused").and_then(Value::as_str)) {
            (Ok(_), None) if Value::from(fields(text)) == case["means"] => {}
            (Err(error), Some(cause)) if [cause, "on one line"].iter().all(|own| error.to_string().contains(own)) => {}
            (Ok(written), _) => wrong.push(format!("{text}\n{}", written.text)),
            (Err(error), _) => wrong.push(format!("{text}\n{error}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn each_paragraph_is_read_passed_over_or_withheld() {
    let mut wrong = Vec::new();
    for case in cases_of(include_str!("../../tests/data/paragraphs.toml")) {
        let given = |key, otherwise| case.get(key).and_then(Value::as_str).unwrap_or(otherwise);
        let [name, attacks, text] = [given("name", "Creeper"), given("attacks", "1 bite (1d6)"), given("text", "")];
        let read = statblock(&format!("{name}\nArmour Class: 5\nHit Dice: 6\nAttacks: {attacks}\n\n{text}")).unwrap();
        let notes = read.notes.join("\n");
        if [read.get("traits"), read.get("not_simulated")] != [case.get("traits"), case.get("withheld")]
            || !notes.contains(given("says", ""))
        {
            wrong.push(format!("{text}\n{}\n{notes}", Value::from(table(&read))));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn long_text_is_read_or_refused() {
    for piece in ["(", "AC 1 ", "1-", "x, ", "F/", "\n", "a\n", "hp 1\n", "1 or ", "a ", "+1"] {
        for lead in ["", "AC 5; D ", "name,weapon\nA,"] {
            let text = format!("{lead}{} HD 1", piece.repeat(9000 / piece.len()));
            let _ = scenario("test", text.as_bytes(), &Options::default());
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
        if let Ok(written) = scenario("test", text.as_bytes(), &Options::default()) {
            let mut draft = crate::Draft::parse("test", &written.text).unwrap();
            if draft.is_an_adventure() {
                let party = "[[combatant]]\nname = \"(the party)\"\n";
                let whole = format!("{}{}", if draft.names().is_empty() { party } else { "" }, written.text);
                prop_assert!(crate::Draft::parse("test", &whole).unwrap().stops(None).is_ok(), "{}", written.text);
            } else {
                draft.add_stand_in();
                prop_assert!(draft.check(None).is_ok(), "{}", written.text);
            }
        }
        if let Err(errors) = statblock(&text) {
            prop_assert!(!errors.is_empty());
            prop_assert!(errors.iter().all(|e| !e.message.is_empty() && !e.mend.to_string().is_empty()));
        }
    }
}
