//! What a user is told. Advice that depends on the interface is kept as data, for each to put in its own words.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Something to do that is done one way at the command line, and another way elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Remedy {
    /// A field of the scenario with a value for it, worded as a noun.
    Set(&'static str, &'static str),
    /// A metric to judge by, worded as a noun.
    Metric(String),
    /// Say whose metric is meant, as in this example.
    SayWhose(String),
    /// Look for a name among those that are built in.
    See(List),
    /// Look for a name among a ruleset's own.
    SeeRuleset,
    /// Word this ability in the usual way.
    WordAs(String),
    /// Describe what is not simulated, or leave it out. It is named if there is only one.
    DescribeOrLeaveOut(Option<String>),
    /// Leave out only what someone in the fight has.
    LeaveOutWhatIsThere,
    /// Put someone on each side.
    AddCombatants,
    /// Put someone on a second side.
    AddFoes,
    /// Keep one ruleset of several.
    ChooseRuleset,
    /// Import what can be read, and skip the rest.
    SkipUnreadable,
    /// Import this file.
    Import(String),
    /// Open this file as a ruleset.
    OpenAsRuleset(String),
    /// Open this file as a scenario.
    OpenAsScenario(String),
    /// Words that are of use only at the command line. The message is whole without them.
    CommandLine(String),
}

/// A list of what is built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named for what it lists")]
pub enum List {
    Devices,
    Items,
    /// The names that a formula may use.
    Names,
    Monsters,
    Rules,
    Scenarios,
    Spells,
    Traits,
    Weapons,
}

impl Remedy {
    /// Some words, and then this.
    pub(crate) fn after(self, text: impl Into<Message>) -> Message {
        text.into().then(self)
    }

    pub(crate) fn then(self, more: impl Into<Message>) -> Message {
        Message::from(self).then(more)
    }
}

/// Whatever shows messages, known by its words for each remedy. The default is the command line.
#[derive(Clone, Copy, Debug)]
pub struct Interface(pub fn(&Remedy) -> String);

impl Default for Interface {
    fn default() -> Self {
        Self(at_the_command_line)
    }
}

fn at_the_command_line(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Set(field, value) => format!("--set {field}={value}"),
        Remedy::Metric(metric) => format!("--metric {metric}"),
        Remedy::SayWhose(metric) => format!("say whose, as in --metric \"{metric}\""),
        Remedy::See(list) => {
            let list = match list {
                List::Devices => "devices",
                List::Items => "items",
                List::Names => "names",
                List::Monsters => "monsters",
                List::Rules => "rules",
                List::Scenarios => "scenarios",
                List::Spells => "spells",
                List::Traits => "traits",
                List::Weapons => "weapons",
            };
            format!("see `speedfactor list {list}`")
        }
        Remedy::SeeRuleset => "`speedfactor show RULESET` lists them".to_owned(),
        Remedy::WordAs(ability) => format!("word it as `speedfactor show \"{ability}\"` does"),
        Remedy::DescribeOrLeaveOut(only) => {
            let (it, name) = match only {
                Some(name) => ("it", crate::input::quoted(name)),
                None => ("each", "NAME or --leave-out all".to_owned()),
            };
            format!("describe {it} as a [[trait]] or [[spell]], or play without it: --leave-out {name}")
        }
        Remedy::LeaveOutWhatIsThere => "name an ability or spell as `speedfactor check` prints it".to_owned(),
        Remedy::AddCombatants => "add a [[combatant]] for each side; `speedfactor new` writes a starter".to_owned(),
        Remedy::AddFoes => "give at least one combatant another side, or add one with --against \"6 orcs\"".to_owned(),
        Remedy::ChooseRuleset => "choose one with --rules".to_owned(),
        Remedy::SkipUnreadable => "import the rest with --skip-unreadable".to_owned(),
        Remedy::Import(file) => format!("turn it into one with `speedfactor import {file}`"),
        Remedy::OpenAsRuleset(file) => format!("give it to another command as --rules {file}"),
        Remedy::OpenAsScenario(file) => format!("run it with `speedfactor run {file}`"),
        Remedy::CommandLine(words) => words.clone(),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Part {
    Text(String),
    Remedy(Remedy),
}

/// A mend or a note: plain text, with any [`Remedy`] in its place. It displays in the command line's words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<Part>);

impl Message {
    pub(crate) const EMPTY: Self = Self(Vec::new());

    /// Words for everyone, and then more for the command line alone.
    pub(crate) fn with_flags(text: impl Into<Self>, more: impl Into<String>) -> Self {
        Remedy::CommandLine(more.into()).after(text)
    }

    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.append(&mut more.into().0);
        self
    }

    /// The message in an interface's own words.
    pub fn worded(&self, Interface(words): Interface) -> String {
        let word = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Remedy(remedy) => words(remedy),
        };
        self.0.iter().map(word).collect()
    }

    /// What it advises, for an interface that can offer to do it.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.0.iter().filter_map(|part| if let Part::Remedy(remedy) = part { Some(remedy) } else { None })
    }
}

impl<Text: Into<String>> From<Text> for Message {
    fn from(text: Text) -> Self {
        Self(vec![Part::Text(text.into())])
    }
}

impl From<Remedy> for Message {
    fn from(remedy: Remedy) -> Self {
        Self(vec![Part::Remedy(remedy)])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.worded(Interface::default()))
    }
}

/// Saved files hold a message as the command line words it.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
