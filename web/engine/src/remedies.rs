//! The library's remedies, in the names of the page's controls.

use speedfactor::{Interface, List, Remedy};

pub const ON_THE_PAGE: Interface = Interface(words);

/// An embed has none of those controls, but it has a link to them.
pub const IN_AN_EMBED: Interface = Interface(words_in_an_embed);

fn words_in_an_embed(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Set(..) | Remedy::CommandLine(_) | Remedy::See(List::Monsters | List::Spells | List::Weapons) => {
            words(remedy)
        }
        Remedy::Metric(metric) => format!("\"{}\", after \"Open in speedfactor\"", metric.replace('_', " ")),
        _ => "choose \"Open in speedfactor\" to see to it".into(),
    }
}

fn words(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Set(field, value) => format!("the {field} set to {value}"),
        Remedy::Metric(metric) => format!("\"{}\" under \"Judged by\"", metric.replace('_', " ")),
        Remedy::SayWhose(metric) => format!("type whose under \"Judged by\", as in \"{metric}\""),
        Remedy::See(List::Devices | List::Monsters | List::Spells | List::Weapons) => "choose one from the list".into(),
        Remedy::See(List::Items) => "choose one from the list of items".into(),
        Remedy::See(List::Names) => "see \"Names in formulas\", beside the house rule's Text".into(),
        Remedy::See(List::Rules) => "name a built-in ruleset, or house-rule for the one on the House rule tab".into(),
        Remedy::See(List::Scenarios) => "start from one of the examples".into(),
        Remedy::See(List::Traits) | Remedy::WordAs(_) => "word it as a stat block would".into(),
        Remedy::SeeRuleset => "see the ruleset under \"Start from\", in the house rule's Text".into(),
        Remedy::DescribeOrLeaveOut(only) => {
            let it = if only.is_some() { "it" } else { "each" };
            format!("describe {it} in the fight's Text, as a [[trait]] or [[spell]], or play without it")
        }
        Remedy::LeaveOutWhatIsThere => "take it out of \"Left out\"".into(),
        Remedy::AddCombatants => "add someone to each side".into(),
        Remedy::AddFoes => "add someone to the other side".into(),
        Remedy::ChooseRuleset => "keep only one under \"Rules\"".into(),
        Remedy::SkipUnreadable => "tick \"Skip what cannot be read\"".into(),
        Remedy::Import(_) => "use \"Paste or import\" under a side".into(),
        Remedy::OpenAsRuleset(_) => "open it on the House rule tab".into(),
        Remedy::OpenAsScenario(_) => "open it on the Fight tab".into(),
        Remedy::CommandLine(_) => String::new(),
    }
}
