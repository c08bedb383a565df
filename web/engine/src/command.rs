//! The command line that asks the program the same question.

use serde::Serialize;
use speedfactor::catalogue;
use tsify::Tsify;

use crate::question::{Ask, HOUSE_RULE_FILE, Picks, Question, SCENARIO_FILE, Subject, chance};

#[derive(Serialize, Tsify)]
pub struct Command {
    line: String,
    /// The name and text of each file that it reads.
    files: Vec<(String, String)>,
}

/// Double quotes serve in every shell, Windows' among them, unless a shell would act on what they hold.
fn quoted(word: &str) -> String {
    let only = |others: &str| word.chars().all(|c| c.is_alphanumeric() || others.contains(c));
    match word {
        _ if !word.is_empty() && only("-_./=,:+%") => word.to_owned(),
        _ if only("-_./=,:+ '()") => format!("\"{word}\""),
        _ => shlex::try_quote(word).unwrap_or_default().into_owned(),
    }
}

pub fn command(question: &Question, trials: Option<u32>) -> Command {
    let (mut files, mut options) = (Vec::new(), Vec::<(&str, String)>::new());
    let verb = match &question.ask {
        Ask::Best { name } => {
            options.push(("for", name.clone()));
            "best"
        }
        Ask::Worth { name, .. } => {
            options.push(("for", name.clone()));
            "worth"
        }
        Ask::Even { against, percent } => {
            options.push(("against", against.clone()));
            options.extend(chance(*percent).map(|_| ("chance", format!("{percent}%"))));
            "even"
        }
        _ if question.compares() => "compare",
        _ => "run",
    };
    if let Ask::Sweep { field, values } | Ask::Worth { field, values, .. } = &question.ask
        && !values.is_empty()
    {
        options.push(("vary", format!("{field}={values}")));
    }
    let start = match &question.subject {
        Subject::Matchup(Picks { attacker, attackers, spells, level, distance }) => {
            options.extend([(attacker.as_str(), attackers.join(",")), ("spell", spells.join(","))]);
            options.extend([("level", level.clone()), ("distance", distance.clone())]);
            "matchup".to_owned()
        }
        Subject::Scenario { text } => {
            let built_in = catalogue::scenarios().find(|(_, own)| own == text).map(|(name, _)| name);
            files.extend(built_in.is_none().then(|| (SCENARIO_FILE.to_owned(), text.clone())));
            format!("{verb} {}", built_in.unwrap_or(SCENARIO_FILE))
        }
    };
    files.extend(question.names_house_rule().then(|| (HOUSE_RULE_FILE.to_owned(), question.house_rule.clone())));
    options.extend([("rules", question.rules.join(",")), ("metric", question.metric.clone())]);
    options.extend(question.leave_out.iter().map(|name| ("leave-out", name.clone())));
    options.extend([
        ("trials", trials.map(|trials| trials.to_string()).unwrap_or_default()),
        ("seed", question.seed.to_string()),
    ]);
    let typed = |(option, value): &(&str, String)| {
        let gap = if value.starts_with('-') { '=' } else { ' ' };
        format!(" {}{gap}{}", quoted(&format!("--{option}")), quoted(value))
    };
    let options: String = options.iter().filter(|(_, value)| !value.is_empty()).map(typed).collect();
    Command { line: format!("speedfactor {start}{options}"), files }
}
