//! Everything that the page offers in a list.

use serde::Serialize;
use speedfactor::catalogue::{self, Key, Listed};
use speedfactor::{Draft, Ruleset};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::problem::{Result, sent};

#[derive(Serialize, Tsify)]
pub struct Choice {
    name: String,
    /// What a reader calls it.
    label: String,
    about: String,
    #[tsify(optional)]
    aliases: Vec<String>,
    /// For a spell, those that have it on their own list.
    #[tsify(optional)]
    classes: Vec<String>,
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
    name: &'static str,
    about: String,
    is_list: bool,
    is_switch: bool,
    choices: Vec<&'static str>,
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
    metrics: Vec<Choice>,
    rulesets: Vec<Choice>,
    cookbook: Vec<Choice>,
    examples: Vec<Example>,
    /// A combatant's.
    fields: Vec<Field>,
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
    let field = |key: Key| Field {
        name: key.name,
        about: key.about.to_owned(),
        is_list: key.is_list,
        is_switch: key.is_switch,
        choices: key.choices.to_vec(),
    };
    let [_, combatant, _] = catalogue::keys();
    sent(Lists {
        weapons: choices(catalogue::weapons()),
        missiles: choices(catalogue::missiles()),
        monsters: choices(catalogue::monsters()),
        spells: choices(catalogue::spells()),
        devices: choices(catalogue::devices()),
        classes: choices(catalogue::classes()),
        armours: choices(catalogue::armours()),
        metrics: choices(catalogue::metrics()),
        rulesets: Ruleset::built_in()?.iter().map(|own| ruleset(own)).collect(),
        cookbook: catalogue::house_rules()
            .map(|(name, _)| Ok(ruleset(&*Ruleset::load(name)?)))
            .collect::<Result<_>>()?,
        examples: catalogue::scenarios().map(example).collect::<Result<_>>()?,
        fields: combatant.into_iter().map(field).collect(),
    })
}
