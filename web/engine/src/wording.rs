//! The library's messages name the program's options. The page's must name its controls.

/// Advice that the page can give in its own terms.
const PHRASES: &[(&str, &str)] = &[
    ("unless --set says otherwise, ", ""),
    ("--set rounds=all fights it out", "setting \"Rounds\" to all fights it out"),
    ("try --metric any_casualty", "under \"Judged by\", try any casualty"),
    ("--metric any_casualty finds", "judging by any casualty finds"),
    ("say whose, as in --metric ", "type whose under \"Judged by\", as in "),
    ("see `speedfactor list monsters`", "choose one from the list"),
    ("see `speedfactor list spells`", "choose one from the list"),
    ("see `speedfactor list weapons`", "choose one from the list"),
    ("see `speedfactor list devices`", "choose one from the list"),
    ("see `speedfactor list traits`", "word it as a stat block would"),
    (
        "check the file's name and folder, or see `speedfactor list rules`",
        "name a built-in ruleset, or house-rule for the one on the House rule tab",
    ),
    ("`speedfactor show RULESET` lists them", "start from that ruleset to see them all"),
    ("`speedfactor list names` gives the built-in names", "the manual's page on house rules gives the built-in names"),
    ("name an ability or spell as `speedfactor check` prints it", "take it out of \"Left out\""),
    ("add a [[combatant]] for each side; `speedfactor new` writes a starter", "add someone to each side"),
    ("give at least one combatant another side, or add one with --against \"6 orcs\"", "add someone to the other side"),
    ("; or import the rest with --skip-unreadable", "; or tick \"Skip what cannot be read\""),
    ("there is one side: add the other to the file, or run it with --against \"6 orcs\"", ""),
    ("as a [[trait]] or [[spell]], or play", "in the fight's Text, as a [[trait]] or [[spell]], or play"),
    ("set outdoors = true", "tick \"Outdoors\" on the Fight tab"),
    ("choose one with --rules", "keep only one under \"Rules\""),
    ("turn it into one with `speedfactor import scenario.toml`", "use \"Paste or import\" under a side"),
    ("give it to another command as --rules scenario.toml", "open it on the House rule tab"),
    ("run it with `speedfactor run house-rule.toml`", "open it on the Fight tab"),
];

/// What parts one piece of advice from the next, the strongest first.
const JOINTS: [&str; 4] = ["; ", ": ", ", or ", ", "];

fn names_the_program(text: &str) -> bool {
    let is_option = |(at, _): (usize, &str)| {
        !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-')
            && text[at + 2..].starts_with(|c: char| c.is_ascii_lowercase())
    };
    text.contains("`speedfactor ") || text.match_indices("--").any(is_option)
}

fn without_the_program(text: &str, joints: &[&str]) -> String {
    match joints {
        _ if !names_the_program(text) => text.to_owned(),
        [] => String::new(),
        [joint, weaker @ ..] => {
            let parts = text.split(joint).map(|part| without_the_program(part, weaker));
            parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(joint)
        }
    }
}

/// A message in the page's terms. Advice that has none is left out.
pub fn reworded(text: &str) -> String {
    let text = PHRASES.iter().fold(text.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours));
    let kept = without_the_program(&text, &JOINTS);
    if text.ends_with('.') && !kept.is_empty() && !kept.ends_with('.') { kept + "." } else { kept }
}
