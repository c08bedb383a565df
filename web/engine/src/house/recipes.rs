//! The cookbook's rules as boxes to tick, and which of them go together.

use std::sync::Arc;

use serde::Serialize;
use speedfactor::{Ruleset, catalogue};
use tsify::Tsify;

use crate::problem::{Refusal, Result};
use crate::text::{get, parse};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Other,
    /// It changes the order of its base.
    Order,
    /// It extends nothing, and brings a whole order of its own.
    System,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    name: &'static str,
    title: String,
    about: String,
    subject: &'static str,
    is_ticked: bool,
    /// Why it cannot be ticked.
    obstacle: Option<String>,
    /// The title of the ruleset that becomes the base if it is.
    moves_to: Option<String>,
}

/// What a house rule extends.
#[derive(Clone)]
pub struct Stack {
    pub base: String,
    pub ticked: Vec<String>,
}

fn kind_of(name: &str) -> Kind {
    let file = catalogue::house_rules().find(|(own, _)| *own == name).and_then(|(_, text)| parse(text).ok());
    let has = |key: &str| file.as_ref().is_some_and(|file| get(file.as_table(), key).is_some());
    match () {
        _ if has("timing") && !has("extends") => Kind::System,
        _ if ["timing", "let", "initiative", "casting"].into_iter().any(has) => Kind::Order,
        _ => Kind::Other,
    }
}

fn title_of(name: &str) -> String {
    Ruleset::load(name).map_or(name.to_owned(), |own| own.title().to_owned())
}

impl Stack {
    pub fn read(extends: &[String]) -> Result<Self> {
        let names = extends.iter().flat_map(|own| own.split('+')).flat_map(catalogue::rulesets_in);
        let (mut ticked, default): (Vec<String>, _) =
            (names.collect(), catalogue::rulesets().next().unwrap_or_default());
        let base = Ruleset::load(ticked.first().map_or(default, String::as_str))?.base().to_owned();
        ticked.retain(|name| *name != base);
        let stack = Self { base, ticked };
        stack.load().map(|_| stack)
    }

    /// As `extends` lists it. A whole order of its own takes the place of the base's, and so comes in its stead.
    pub fn names(&self) -> Vec<String> {
        let (systems, rest): (Vec<String>, _) =
            self.ticked.iter().cloned().partition(|own| kind_of(own) == Kind::System);
        let is_default = catalogue::rulesets().next() == Some(&self.base);
        let base = Some(self.base.clone()).filter(|_| systems.is_empty() || !is_default);
        base.into_iter().chain(systems).chain(rest).collect()
    }

    pub fn load(&self) -> Result<Arc<Ruleset>> {
        Ok(Ruleset::load(&self.names().join("+"))?)
    }

    fn is_sound(&self) -> bool {
        let systems: Vec<&String> = self.ticked.iter().filter(|own| kind_of(own) == Kind::System).collect();
        (systems.is_empty() || systems.len() == 1 && !self.names().contains(&self.base)) && self.load().is_ok()
    }

    fn of(base: &str, ticked: &[&String]) -> Self {
        Self { base: base.to_owned(), ticked: ticked.iter().copied().cloned().collect() }
    }

    /// With one more rule, on that rule's own base if need be; or else the rule that is in its way.
    pub fn with(&self, name: &str) -> std::result::Result<Self, String> {
        let name = name.to_owned();
        let all: Vec<&String> = self.ticked.iter().chain([&name]).collect();
        let own_base = || Ruleset::load(&name).map_or(&*self.base, |own| own.base());
        let on = |all: &[&String]| {
            Some(Self::of(&self.base, all))
                .filter(Self::is_sound)
                .or_else(|| Some(Self::of(own_base(), all)).filter(Self::is_sound))
        };
        on(&all).ok_or_else(|| {
            let rival = self.ticked.iter().find(|own| on(&[own, &name]).is_none());
            rival.map_or("those that are ticked".to_owned(), |own| format!("“{}”", title_of(own)))
        })
    }

    pub fn on(&self, base: &str) -> Result<Self> {
        match self.ticked.iter().find(|own| !Self::of(base, &[own]).is_sound()) {
            Some(own) => Err(Refusal::new(
                format!("“{}” is written for {}, and not for {}", title_of(own), title_of(&self.base), title_of(base)),
                "untick it first",
            )),
            None => Ok(Self { base: base.to_owned(), ..self.clone() }),
        }
    }

    pub fn recipes(&self) -> Result<Vec<Recipe>> {
        let mut names: Vec<&str> = catalogue::house_rules().map(|(name, _)| name).collect();
        names.sort_by_cached_key(|name| kind_of(name));
        let recipe = |name: &'static str| {
            let (own, is_ticked) = (Ruleset::load(name)?, self.ticked.iter().any(|own| own == name));
            let added = if is_ticked { Ok(self.clone()) } else { self.with(name) };
            Ok(Recipe {
                name,
                title: own.title().to_owned(),
                about: own.summary().to_owned(),
                subject: match kind_of(name) {
                    Kind::Other => "Hitting, damage and dying",
                    Kind::Order => "Who goes first, and spoiling spells",
                    Kind::System => "Other systems of initiative",
                },
                is_ticked,
                moves_to: added
                    .as_ref()
                    .ok()
                    .filter(|added| added.base != self.base)
                    .map(|added| title_of(&added.base)),
                obstacle: added.err().map(|rival| format!("Not together with {rival}")),
            })
        };
        names.into_iter().map(recipe).collect()
    }
}
