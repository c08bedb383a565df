//! Everything that the page offers in a list.

use serde::Serialize;
use speedfactor::catalogue::{self, Key, Listed};
use speedfactor::{Draft, Ruleset};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Result, sent};

#[derive(Serialize, Tsify)]
pub struct Choice {
    pub name: String,
    /// What a reader calls it.
    pub label: String,
    pub about: String,
    #[tsify(optional)]
    aliases: Vec<String>,
    /// For a spell, those that have it on their own list.
    #[tsify(optional)]
    classes: Vec<String>,
}

impl Choice {
    pub fn plain(name: impl Into<String>, label: String, about: impl Into<String>) -> Self {
        Self { name: name.into(), label, about: about.into(), aliases: Vec::new(), classes: Vec::new() }
    }
}

/// The names that one kind of formula may use, with their meanings.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Names {
    subject: &'static str,
    used_in: &'static str,
    rows: Vec<(&'static str, &'static str)>,
}

#[derive(Serialize, Tsify)]
pub struct Example {
    name: &'static str,
    title: String,
    text: &'static str,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: &'static str,
    pub about: &'static str,
    is_list: bool,
    pub is_switch: bool,
    choices: Vec<&'static str>,
}

impl From<Key> for Field {
    fn from(Key { name, about, is_list, is_switch, choices, .. }: Key) -> Self {
        Self { name, about, is_list, is_switch, choices: choices.to_vec() }
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Lists {
    weapons: Vec<Choice>,
    missiles: Vec<Choice>,
    monsters: Vec<Choice>,
    spells: Vec<Choice>,
    devices: Vec<Choice>,
    classes: Vec<Choice>,
    armours: Vec<Choice>,
    items: Vec<Choice>,
    magic_weapons: Vec<Choice>,
    rulesets: Vec<Choice>,
    cookbook: Vec<Choice>,
    examples: Vec<Example>,
    /// The user's own, which `house_choice` keeps up to date.
    house_rule: Choice,
    glossary: Vec<Names>,
    scenario_fields: Vec<Field>,
    member_fields: Vec<Field>,
    encounter_fields: Vec<Field>,
}

/// Each once, in the order in which they first come.
pub fn distinct<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}

fn choices(all: Vec<Listed>) -> Vec<Choice> {
    all.into_iter()
        .map(|Listed { name, about, aliases, classes }| Choice { label: name.clone(), name, about, aliases, classes })
        .collect()
}

#[wasm_bindgen]
pub fn lists() -> Result<Ts<Lists>> {
    let ruleset = |own: &Ruleset| Choice {
        name: own.name().to_owned(),
        label: own.title().to_owned(),
        about: own.summary().to_owned(),
        aliases: catalogue::ruleset_aliases(own.name()),
        classes: Vec::new(),
    };
    let example = |(name, text)| Ok(Example { name, title: Draft::parse(name, text)?.title(), text });
    let [scenario_fields, member_fields, encounter_fields] =
        catalogue::keys().map(|all| all.into_iter().map(Field::from).collect());
    let names = |own: catalogue::Names| Names { subject: own.subject, used_in: own.used_in, rows: own.rows.to_vec() };
    sent(Lists {
        weapons: choices(catalogue::weapons()),
        missiles: choices(catalogue::missiles()),
        monsters: choices(catalogue::monsters()),
        spells: choices(catalogue::spells()),
        devices: choices(catalogue::devices()),
        classes: choices(catalogue::classes()),
        armours: choices(catalogue::armours()),
        items: choices(catalogue::items()),
        magic_weapons: choices(catalogue::magic_weapons()),
        rulesets: Ruleset::built_in()?.iter().map(|own| ruleset(own)).collect(),
        cookbook: catalogue::house_rules()
            .map(|(name, _)| Ok(ruleset(&*Ruleset::load(name)?)))
            .collect::<Result<_>>()?,
        examples: catalogue::scenarios().map(example).collect::<Result<_>>()?,
        house_rule: crate::house::choice(""),
        glossary: catalogue::GLOSSARY.map(names).into(),
        scenario_fields,
        member_fields,
        encounter_fields,
    })
}
