//! Advice is data, so that an interface with no command line never speaks of one.

use std::path::{Path, PathBuf};

use speedfactor::{Draft, Error, Interface, Layout, Matchup, Method, Remedy, Study};

/// What only the program says, and the page's own "as a command".
const FOR_THE_PROGRAM: [&str; 6] = [
    "src/cli",
    "src/message.rs",
    "src/report/save",
    "src/results/frame.rs",
    "src/results/saved.rs",
    "web/engine/src/command.rs",
];

/// The calls whose text no other interface shows.
const FOR_FLAGS: [&str; 3] = ["Message::with_flags(", "Remedy::CommandLine(", "Place::option("];

fn names_the_program(text: &str) -> bool {
    let is_flag = |(at, _)| text[at + 2..].starts_with(|c: char| c.is_ascii_lowercase());
    text.contains("`speedfactor ") || text.match_indices("--").any(is_flag)
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().is_some_and(|ending| ending == "rs").then(|| path.to_owned()).into_iter().collect(),
    }
}

/// The code without the last argument of each such call.
fn without_flags(mut code: String, call: &str) -> String {
    while let Some(start) = code.find(call) {
        let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
        let mut last_argument = start + call.len();
        let end = code[start..].char_indices().map(|(at, c)| (start + at, c)).find(|&(at, c)| {
            match c {
                '"' if !is_escaped => is_quoted = !is_quoted,
                '(' if !is_quoted => depth += 1,
                ')' if !is_quoted => depth -= 1,
                ',' if !is_quoted && depth == 1 && !code[at + 1..].trim_start().starts_with(')') => last_argument = at,
                _ => {}
            }
            is_escaped = c == '\\' && !is_escaped;
            c == ')' && depth == 0
        });
        code.replace_range(last_argument..end.unwrap().0, "");
        code.replace_range(start..start + call.len(), "(");
    }
    code
}

#[test]
fn no_text_that_the_page_can_show_names_a_flag_or_a_command() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = [sources(&root.join("src")), sources(&root.join("web/engine/src"))].concat();
    files.retain(|file| !FOR_THE_PROGRAM.iter().any(|own| file.starts_with(root.join(own))));
    assert!(files.iter().any(|file| file.ends_with("web/engine/src/remedies.rs")));
    let mut found = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let code = FOR_FLAGS.into_iter().fold(code.join("\n"), without_flags);
        let lines = code.lines().filter(|line| names_the_program(line));
        found.extend(lines.map(|line| format!("{}: {}", file.display(), line.trim())));
    }
    assert!(found.is_empty(), "give a Remedy, or use Message::with_flags:\n{}", found.join("\n"));
}

#[test]
fn faults_notes_and_answers_take_an_interfaces_words() {
    let interface =
        Interface(|remedy| if let Remedy::CommandLine(_) = remedy { "" } else { "press the button" }.into());
    let study = |foe: &str| {
        let fighter = "{ name = 'Fighter', side = 'A', hd = 1, damage = '1d6' }";
        let text = format!("rounds = 'all'\ncombatant = [{fighter}, {{ name = 'Foe', side = 'B', {foe} }}]");
        Study::new(Draft::parse("fight", &text)?)?.method(Method::Trials(10)).run()
    };

    let Err(Error::Input(faults)) = study("monster = 'gobiln'") else { panic!("there is no such monster") };
    let mend = |advice| format!("did you mean \"goblin\"? If not, {advice}, or paste a stat block");
    assert_eq!(faults[0].mend.to_string(), mend("see `speedfactor list monsters`"));
    assert_eq!(faults[0].mend.worded(interface), mend("press the button"));

    let withheld = study("hd = 1, damage = '1d6', not_simulated = 'ululation'").unwrap();
    let answer = |interface| withheld.summary(&Layout { interface, ..Layout::default() }).unwrap().answer[1].clone();
    assert!(answer(Interface::default()).ends_with("--leave-out \"ululation\"."));
    assert_eq!(answer(interface), "Press the button.");

    let matchup = Matchup { weapon: Some("long sword".into()), spell: Some("sleep".into()), ..Matchup::default() };
    let results = Study::matchup(&matchup).unwrap().method(Method::Trials(10)).run().unwrap();
    let assumed = results.notes().iter().find(|note| names_the_program(&note.to_string())).unwrap();
    assert_eq!(assumed.to_string(), format!("unless --set says otherwise, {}", assumed.worded(interface)));
}
