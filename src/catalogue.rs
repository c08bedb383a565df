//! What is built in, by the names that a scenario takes, for a caller that offers it in lists.

use serde::Serialize;

pub use crate::input::Key;
pub use crate::rules::{GLOSSARY, Names, Setting};
use crate::scenario::{self, Spellbook, Treasury};
use crate::tables::{Armour, Class, Device, Missile, Monster, Spell, Weapon};
use crate::{Metric, names, rules, tables};

/// One thing in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listed {
    /// What a scenario calls it.
    pub name: String,
    /// Its main figures, in a few words.
    pub about: String,
    /// What else people call it.
    pub aliases: Vec<String>,
    /// For a spell, the classes that have it on their own list.
    pub classes: Vec<String>,
}

fn listed(name: impl Into<String>, about: impl Into<String>) -> Listed {
    Listed { name: name.into(), about: about.into(), aliases: Vec::new(), classes: Vec::new() }
}

impl Listed {
    fn or<'a>(mut self, aliases: impl IntoIterator<Item = &'a str>) -> Self {
        self.aliases.extend(aliases.into_iter().map(str::to_owned));
        self
    }

    fn with_aliases(self, table: &str) -> Self {
        let aliases: Vec<&str> = tables::aliases(table, &self.name).collect();
        self.or(aliases)
    }
}

/// Melee weapons.
pub fn weapons() -> Vec<Listed> {
    let one = |weapon: &Weapon| {
        let slowest = if weapon.slowest == weapon.speed { String::new() } else { format!("-{}", weapon.slowest.0) };
        let damage = weapon.damage.map_or(String::new(), |roll| format!(", {roll}"));
        listed(&weapon.name, format!("speed {}{slowest}{damage}", weapon.speed.0)).with_aliases("weapon")
    };
    Weapon::all().iter().map(one).collect()
}

/// Missile weapons.
pub fn missiles() -> Vec<Listed> {
    Missile::all()
        .iter()
        .map(|own| listed(&own.name, format!("missile, {} a round, {}", own.rate, own.damage)).with_aliases("missile"))
        .collect()
}

/// The bestiary.
pub fn monsters() -> Vec<Listed> {
    let one = |own: &Monster| {
        let strength = if own.hd.is_empty() { format!("hp {}", own.hp) } else { format!("HD {}", own.hd) };
        listed(&own.name, format!("{strength}, AC {}", own.ac))
            .or(own.aliases())
            .or([names::plural(&own.name).as_str()])
    };
    Monster::all().iter().map(one).collect()
}

/// The spells that have a fixed casting time. One that several classes have is named with its class.
pub fn spells() -> Vec<Listed> {
    let one = |spell: &Spell| {
        let time = names::counted(spell.casting_time()?, "segment");
        let is_shared = Spell::all().iter().filter(|other| other.name == spell.name).count() > 1;
        let is_known = spell.no_consequence || Spellbook::built_in_toml(spell).is_some();
        let about = format!("{} {}, {time}{}", spell.class, spell.level, if is_known { "" } else { ", timing only" });
        let casters = Class::all().iter().filter(|class| class.casts_as.as_ref() == Some(&spell.class));
        let own = listed(if is_shared { spell.full_name() } else { spell.name.clone() }, about);
        let own = own.or([spell.name.as_str()]).or(tables::aliases("spell", &spell.name));
        Some(Listed { classes: casters.map(|class| class.name.clone()).collect(), ..own })
    };
    Spell::all().iter().filter_map(one).collect()
}

/// Wands, staves and rods.
pub fn devices() -> Vec<Listed> {
    let one = |own: &Device| {
        let others = [own.name.clone(), own.by_function()];
        let device = listed(own.full_name(), names::counted(own.segments, "segment"));
        device.or(others.iter().map(String::as_str)).or(tables::aliases("device", &own.name))
    };
    Device::all().iter().map(one).collect()
}

/// Magic items and gear that have a bearing on a fight.
pub fn items() -> Vec<Listed> {
    let all = Treasury::built_in().iter().filter(|own| !own.is_of_no_consequence());
    all.map(|own| listed(&own.name, if own.is_described() { "" } else { "not simulated" })).collect()
}

/// The magic items that are melee weapons.
pub fn magic_weapons() -> Vec<Listed> {
    Treasury::weapons().map(|name| listed(name, "magic")).collect()
}

/// Character classes.
pub fn classes() -> Vec<Listed> {
    Class::all().iter().map(|class| listed(&class.name, "character").with_aliases("class")).collect()
}

/// Suits of armour, each with and without a shield.
pub fn armours() -> Vec<Listed> {
    let both =
        |name: &str| [name.to_owned(), if name == "none" { "shield".to_owned() } else { format!("{name} and shield") }];
    let one = |name: String| {
        Armour::find(&name).map(|armour| listed(name, format!("AC {}", armour.class().0)).with_aliases("armour"))
    };
    Armour::names().into_iter().flat_map(both).filter_map(one).collect()
}

/// What can be measured.
pub fn metrics() -> Vec<Listed> {
    Metric::ALL.iter().map(|metric| listed(metric.name(), metric.meaning())).collect()
}

/// The rulesets' names, the default first.
pub fn rulesets<'a>() -> impl Iterator<Item = &'a str> {
    rules::built_in_names().map(|name| name as &str)
}

/// What else a built-in ruleset is called, beside its title: `1e`, `b/x`.
pub fn ruleset_aliases(name: &str) -> Vec<String> {
    tables::aliases("ruleset", name).map(str::to_owned).collect()
}

/// The rulesets of a list with commas between. One that is built in is given by its name, however it was called.
pub fn rulesets_in(list: &str) -> Vec<String> {
    rules::named_in(list).into_iter().map(|typed| rules::called(&typed).map_or(typed, str::to_owned)).collect()
}

/// Each scenario's name and text.
pub fn scenarios() -> impl Iterator<Item = (&'static str, &'static str)> {
    scenario::built_in()
}

/// Each cookbook rule's name and text.
pub fn house_rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    rules::house_rules()
}

/// The keys of a scenario that hold plain values, those of a combatant, and those of an adventure's encounter.
pub fn keys() -> [Vec<Key>; 3] {
    [scenario::FIELDS, scenario::COMBATANT_FIELDS, scenario::ENCOUNTER_FIELDS]
        .map(|fields| fields.iter().filter_map(Key::of).collect())
}
