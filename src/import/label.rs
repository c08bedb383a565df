//! The labels of stat blocks. Their spellings are in `data/import/labels.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::text::after_word;
use crate::input::{Field, Kind};
use crate::scenario;

/// What a label introduces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Name,
    Count,
    /// How many are usually met, which need not be how many are here.
    Appearing,
    Class,
    Level,
    Race,
    /// What kind of creature it is.
    Kind,
    Ac,
    AscendingAc,
    Move,
    Hd,
    Hp,
    FullHp,
    Thac0,
    /// Another game's stand-in for the attack tables.
    AttackBonus,
    Attacks,
    Damage,
    Gear,
    Missile,
    Morale,
    Size,
    Alignment,
    /// An ability score, by its field.
    #[serde(skip)]
    Score(&'static str),
    /// Intelligence, as a score or in a word.
    Int,
    /// An ability score that no rule uses.
    OtherScore,
    /// A saving throw, whose letters and classes are not the combatant's own.
    Save,
    /// Special attacks, or abilities of any kind.
    Special,
    Defences,
    MagicResistance,
    Spells,
    /// The spells that it could memorise.
    Spellbook,
    Description,
    Statblock,
    NoBearing,
    /// Any other field of a combatant, which is taken as it stands.
    #[serde(skip)]
    Field(&'static str),
}

/// Where a spelling is a label, from the most places to the fewest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Anywhere,
    Keys,
    Columns,
}

struct Spelling {
    label: Label,
    scope: Scope,
    words: String,
    key: String,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let file: BTreeMap<Scope, BTreeMap<String, Vec<String>>> =
        toml::from_str(include_str!("../../data/import/labels.toml")).expect("the labels are sound");
    let mut all = Vec::new();
    for (scope, labels) in file {
        for (name, spellings) in labels {
            let label = Label::called(&name).expect("each label is known");
            all.extend(spellings.into_iter().map(|words| Spelling { label, scope, key: key(&words), words }));
        }
    }
    all
});

/// The field of a combatant that has this name.
pub fn field(name: &str) -> Option<&'static Field> {
    let fields = scenario::FIELDS.iter().find_map(|field| match field.kind {
        Kind::Several(Kind::Section(fields)) if field.name == "combatant" => Some(*fields),
        _ => None,
    });
    fields?.iter().find(|field| key(field.name) == key(name) && !matches!(field.kind, Kind::Named(_)))
}

/// A heading without its case, spacing or punctuation.
pub fn key(heading: &str) -> String {
    heading.to_lowercase().chars().filter(|c| c.is_alphanumeric() || *c == '#').collect()
}

impl Label {
    fn called(name: &str) -> Option<Self> {
        let own: Result<Self, serde::de::value::Error> = Self::deserialize(name.into_deserializer());
        own.ok().or_else(|| {
            let name = field(name)?.name;
            Some(if ["str", "dex", "con", "wis", "cha"].contains(&name) {
                Self::Score(name)
            } else {
                Self::Field(name)
            })
        })
    }

    /// Whether the label marks a stat block, which gives it only once.
    pub fn is_mark(self) -> bool {
        matches!(self, Self::Ac | Self::AscendingAc | Self::Hd | Self::Hp | Self::Move | Self::Thac0)
    }

    /// Whether the value may be words, where others start with a figure.
    pub fn takes_words(self) -> bool {
        use Label::{Alignment, Attacks, Damage, Gear, Int, Missile, Morale, OtherScore, Size};
        matches!(self, Alignment | Attacks | Damage | Gear | Int | Missile | Morale | OtherScore | Size)
            || self.is_free_text()
    }

    /// Whether the value may run on in words of any kind.
    pub fn is_free_text(self) -> bool {
        use Label::{Description, MagicResistance, NoBearing, Save, Spellbook};
        self.is_list() || matches!(self, Description | MagicResistance | NoBearing | Save | Spellbook)
    }

    /// Whether the value is a list of abilities or spells.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Special | Self::Defences | Self::Spells)
    }

    /// The longest label with which running text starts, and the rest of the text.
    pub fn starting(text: &str) -> Option<(Self, &str)> {
        let first = text.bytes().next()?.to_ascii_lowercase();
        let fits = |spelling: &Spelling| {
            let rest = after_spelling(text, &spelling.words)?;
            let is_key = || rest.trim_start_matches(' ').starts_with([':', '\t']);
            (spelling.scope == Scope::Anywhere || is_key()).then_some((spelling.label, rest))
        };
        let candidates = SPELLINGS.iter().filter(|own| own.scope < Scope::Columns && own.words.as_bytes()[0] == first);
        candidates.filter_map(fits).min_by_key(|(_, rest)| rest.len())
    }

    /// What the heading of a column names. A unit or a hint may follow it: `Move (in)`.
    pub fn of_column(heading: &str) -> Option<Self> {
        let heading = key(heading.split('(').next().unwrap_or(heading));
        let spelled = SPELLINGS.iter().rfind(|spelling| spelling.key == heading);
        spelled.map(|spelling| spelling.label).or_else(|| Some(Self::Field(field(&heading)?.name)))
    }

    /// What a key of YAML or JSON names. There `speed` is a movement rate, as it is in running text.
    pub fn of_key(name: &str) -> Option<Self> {
        let spelled = SPELLINGS.iter().find(|spelling| spelling.key == key(name));
        spelled.map(|spelling| spelling.label).or_else(|| Self::of_column(name))
    }
}

/// What follows the spelling, whose words may be shortened with points or wrapped.
fn after_spelling<'a>(text: &'a str, spelling: &str) -> Option<&'a str> {
    spelling.split(' ').try_fold(text, |rest, word| {
        let rest = after_word(rest, &[word])?;
        let decimal = rest.starts_with(".5");
        Some(rest.strip_prefix('.').filter(|_| !decimal).unwrap_or(rest))
    })
}
