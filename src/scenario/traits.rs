//! Traits: abilities and conditions as data, in one form for the built-in ones and users' own.

use std::cell::LazyCell;
use std::sync::{Arc, LazyLock};

use super::abilities::Ability;
use super::circumstances::Circumstance;
use super::effects::{CreatureFact, read_formula, read_kinds};
use super::fields;
use super::modifiers::{Incapacity, Modifiers, Resistance};
use super::reactions::{Reaction, Whom};
use super::spellbook::Spellbook;
use crate::error::{Place, Source};
use crate::formula::{Formula, Scope};
use crate::input::{self, Findings, Node, Reader, Table};
use crate::message::{List, Remedy};
use crate::names;
use crate::tables::{Kind, Spell};

/// A trait's place in its scenario's [`Traits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TraitId(pub u16);

/// One `[[trait]]` table.
#[derive(Debug)]
pub struct Part {
    pub modifiers: Modifiers,
    /// Where its bonuses go by level, what they are as each level is lost.
    pub when_drained: Vec<Modifiers>,
    /// It holds only until its owner has this condition.
    pub until: Option<TraitId>,
    /// Without this it does nothing, and nor do the abilities that `as_does` names.
    pub requires: Option<Circumstance>,
    pub as_does: Vec<String>,
    /// It holds only against one of these kinds, if any are given, and against none of `unless`.
    pub against: Vec<String>,
    pub unless: Vec<String>,
    /// What it holds against must be one of these kinds too, if any are given.
    pub with: Vec<String>,
    /// It holds only for its owner's attacks of one of these kinds, if any are given.
    pub wielding: Vec<String>,
    pub resistance: Resistance,
    /// Feet that its owner can charge, however slow it is.
    pub leaps: Option<i32>,
    /// Whether a blow of its owner's routine is left unstruck, and the most of them that one foe takes.
    pub forgoes: Option<Formula>,
    pub spreads: Option<u8>,
    pub reaction: Option<Reaction>,
}

/// An ability or a condition: every `[[trait]]` table of one name.
#[derive(Debug)]
pub struct Trait {
    pub name: String,
    /// The kinds of creature that its owner counts as.
    pub kinds: Vec<String>,
    /// Whoever has both this and that has the effect of neither.
    pub cancels: Option<TraitId>,
    /// What takes its place when it runs out.
    pub then: Option<TraitId>,
    /// The rounds for which it goes on after a fight, if it was given for the whole of that.
    pub lasts: u32,
    /// The hit points that its owner gets back in each turn between fights.
    pub regains: u32,
    pub parts: Vec<Part>,
    tables: Vec<Table>,
}

impl Trait {
    pub const FOR_GOOD: u32 = u32::MAX;

    pub(super) fn read(name: &str, tables: &[(&Table, &Place)], known: &TraitNames, findings: &Findings) -> Self {
        let mut read = Self {
            name: name.to_owned(),
            kinds: vec![],
            cancels: None,
            then: None,
            lasts: 0,
            regains: 0,
            parts: vec![],
            tables: vec![],
        };
        for &(table, place) in tables {
            let own = Reader::new(table, place, fields::TRAIT, findings);
            read.kinds.extend(read_kinds(&own, "is"));
            read.cancels = read.cancels.or(known.read(&own, "cancels"));
            read.then = read.then.or(known.read(&own, "then"));
            let lasts = own.text("lasts").and_then(|text| match text.parse::<u16>() {
                _ if names::same(&text, "for good") => Some(Self::FOR_GOOD),
                Ok(rounds) => Some(rounds.into()),
                Err(_) => own.refuse(
                    "lasts",
                    format!("lasts cannot be \"{text}\""),
                    "give a number of rounds, or \"for good\"",
                ),
            });
            read.lasts = lasts.unwrap_or(read.lasts);
            read.regains = own.whole("regains").unwrap_or(read.regains);
            read.parts.push(Part::read(&own, name, known));
            read.tables.push(table.clone());
        }
        read
    }

    /// Its modifiers against everything at once.
    pub fn modifiers(&self) -> Modifiers {
        self.parts.iter().fold(Modifiers::NONE, |all, part| all.and(part.modifiers))
    }

    /// Whether a caster would wish it on a friend.
    pub fn is_welcome(&self) -> bool {
        let all = self.modifiers();
        let hinders =
            all.incapacity != Incapacity::None || all.cannot_cast || all.slowed || all.hobbled || all.no_dexterity;
        let burdens = all.opening > 0 || [all.to_hit, all.damage, all.saves].iter().any(|&bonus| bonus < 0);
        let harms_its_owner = |reaction: &Reaction| reaction.on == Whom::Owner && reaction.harms();
        !hinders && !burdens && !self.parts.iter().flat_map(|part| &part.reaction).any(harms_its_owner)
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.tables.iter().filter_map(|table| table.scalar("note"))
    }

    /// What the number that it keeps stands for, if that is worth telling.
    pub fn tally_means(&self) -> Option<String> {
        self.tables.iter().find_map(|table| table.scalar("tally_means"))
    }

    pub fn in_a_line(&self) -> String {
        in_a_line(&self.tables)
    }

    #[cfg(feature = "native")]
    pub fn to_toml(&self) -> String {
        to_toml(&self.tables)
    }
}

/// The keys that say what a trait does, and their values.
pub(super) fn in_a_line<'a>(tables: impl IntoIterator<Item = &'a Table>) -> String {
    let keys = |table: &Table| {
        let keys = table
            .0
            .iter()
            .filter(|entry| !["name", "note", "tally_means", "says", "one_of", "for"].iter().any(|key| entry.is(key)));
        keys.map(ToString::to_string).collect::<Vec<_>>().join(", ")
    };
    tables.into_iter().map(keys).collect::<Vec<_>>().join("; ")
}

/// A trait's tables, to copy into a scenario.
#[cfg(feature = "native")]
pub(super) fn to_toml<'a>(tables: impl IntoIterator<Item = &'a Table>) -> String {
    tables.into_iter().map(|table| format!("[[trait]]\n{}", table.to_toml())).collect::<Vec<_>>().join("\n")
}

impl Part {
    fn read(own: &Reader, name: &str, known: &TraitNames) -> Self {
        let reaction = Reaction::read(own, name, known);
        let holds_always = [
            "pace",
            "strikes_last",
            "unseen",
            "overhead",
            "cannot_cast",
            "state",
            "falls_at",
            "leaps",
            "forgoes",
            "spreads",
        ]
        .into_iter()
        .find(|field| own.has(field));
        if let Some(field) =
            holds_always.filter(|_| ["against", "unless", "with", "wielding"].iter().any(|key| own.has(key)))
        {
            let cause = format!("the {field} of {name} cannot hold against some kinds and not others");
            own.fault(field, cause, "move it to a [[trait]] of the same name, with no against or unless");
        }
        if own.has("as_does") && !own.has("requires") {
            let cause = format!("{name} has as_does, but does not say what is required");
            own.fault("as_does", cause, "add requires = \"sky\", \"plants\", \"darkness\" or \"headroom\"");
        }
        Self {
            when_drained: Vec::new(),
            until: known.read(own, "until"),
            requires: Circumstance::read(own),
            as_does: read_kinds(own, "as_does"),
            with: read_kinds(own, "with"),
            modifiers: Modifiers::read(own, reaction.as_ref().map(|reaction| reaction.trigger)),
            against: read_kinds(own, "against"),
            unless: read_kinds(own, "unless"),
            wielding: read_kinds(own, "wielding"),
            resistance: (own.whole("magic_resistance").filter(|&percent| percent > 0).map(Resistance::ToMagic))
                .or(own.whole("resists").map(Resistance::Flat))
                .unwrap_or(Resistance::None),
            leaps: own.whole("leaps"),
            forgoes: read_formula(own, &mut Scope::new(CreatureFact::NAMES, true), "forgoes", name),
            spreads: own.whole("spreads"),
            reaction,
        }
    }
}

/// The name of every trait, by its [`TraitId`].
#[derive(Clone, Debug, Default)]
pub struct TraitNames(Vec<String>);

impl TraitNames {
    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn find(&self, text: &str) -> Option<TraitId> {
        let exact = self.0.iter().position(|name| name == text);
        exact.or_else(|| self.0.iter().position(|name| names::same(name, text))).map(|at| TraitId(at as u16))
    }

    /// The trait that a field names.
    pub(super) fn read(&self, own: &Reader, field: &str) -> Option<TraitId> {
        self.read_one(own, field, own.node(field)?)
    }

    pub(super) fn read_one(&self, own: &Reader, field: &str, node: &Node) -> Option<TraitId> {
        let text = own.text_of(field, node)?;
        let unknown = || {
            let otherwise = Remedy::See(List::Traits).then(", or define it under [[trait]]");
            let mend = names::suggest(&text, self.0.iter().map(String::as_str), otherwise);
            node.place.fault(format!("there is no trait or condition called \"{text}\""), mend)
        };
        own.findings.keep(self.find(&text).ok_or_else(unknown))
    }
}

/// The kinds that creatures and attacks have without being given them, besides each plus, spell level and attack of a routine.
#[rustfmt::skip]
const STOCK_KINDS: [&str; 17] = [
    "evil", "good", "large", "flying", "iron", "weapon", "blow", "missile", "hurled", "boulder", "flank", "magic",
    "breath", "silver", "edged", "blunt", "spellsave",
];

/// The built-in traits, and then a scenario's own.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub names: TraitNames,
    /// Those with names, and then those made from abilities.
    all: Vec<Arc<Trait>>,
    /// The scenario's own.
    pub(super) abilities: Vec<Ability>,
    /// The `spell` of each ability that somebody has, with its blanks filled, until the spellbook takes it.
    pub(super) spells: Vec<Node>,
}

/// A file's `[[trait]]` tables, gathered under each name in turn.
pub(super) fn by_name<'a>(file: &Reader<'a>) -> Vec<(String, Vec<(&'a Table, &'a Place)>)> {
    let mut all: Vec<(String, Vec<_>)> = Vec::new();
    for (table, place) in file.tables("trait") {
        let Some(name) = table.scalar("name").filter(|name| !name.is_empty()) else {
            file.findings.add(place.fault("this trait has no name", "add name = \"...\""));
            continue;
        };
        match all.iter_mut().find(|(known, _)| names::same(known, &name)) {
            Some((_, tables)) => tables.push((table, place)),
            None => all.push((name.replace(char::is_control, " "), vec![(table, place)])),
        }
    }
    all
}

static BUILT_IN: LazyLock<Traits> = LazyLock::new(|| {
    let files = [include_str!("../../data/traits.toml"), include_str!("../../data/afflictions.toml")];
    let text = files.join("\n");
    let file = input::parse(Source { name: "the built-in traits".to_owned(), text }).expect("the traits are sound");
    let findings = Findings::default();
    let traits = Traits::default().with(&Reader::new(&file, &Place::Nowhere, fields::SCENARIO, &findings));
    findings.finish().expect("the traits are sound");
    traits
});

impl Traits {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub(super) fn read(file: &Reader) -> Self {
        BUILT_IN.clone().with(file)
    }

    /// Adds a file's traits. One with a name already known takes that one's place.
    fn with(mut self, file: &Reader) -> Self {
        if file.items("trait").len() > crate::limits::TRAITS {
            let cause = format!("[[trait]] is past the limit of {}", crate::limits::TRAITS);
            file.fault("trait", cause, "keep those that the fight uses");
            return self;
        }
        let mut named = Vec::new();
        for (name, tables) in by_name(file) {
            if Ability::is_one(&tables) {
                self.abilities.push(Ability::new(&name, &tables, file.findings));
                continue;
            }
            let id = self.names.find(&name).unwrap_or_else(|| {
                self.names.0.push(name);
                TraitId(self.names.0.len() as u16 - 1)
            });
            named.push((id, tables));
        }
        for (TraitId(id), tables) in named {
            let read = Trait::read(&self.names.0[usize::from(id)], &tables, &self.names, file.findings).into();
            match self.all.get_mut(usize::from(id)) {
                Some(old) => *old = read,
                None => self.all.push(read),
            }
        }
        self
    }

    pub fn all(&self) -> &[Arc<Trait>] {
        &self.all
    }

    pub(super) fn is_built_in(&self, TraitId(id): TraitId) -> bool {
        BUILT_IN.all.get(usize::from(id)).is_some_and(|built_in| Arc::ptr_eq(built_in, &self.all[usize::from(id)]))
    }

    /// Any word can be a kind, so one that nothing could count as may be a slip, and is pointed out.
    pub(super) fn note_unknown_kinds(&self, spellbook: &Spellbook, findings: &Findings) {
        let parts = || self.all.iter().flat_map(|own| own.parts.iter().map(move |part| (own, part)));
        // Most fights have no kind to look up, and so need not read every spell's effect.
        let known = LazyCell::new(|| -> Vec<&str> {
            let effects = parts()
                .flat_map(|(_, part)| &part.reaction)
                .map(|reaction| &*reaction.effect)
                .chain(spellbook.effects());
            let given = effects.flat_map(|effect| &effect.kinds).chain(self.all.iter().flat_map(|own| &own.kinds));
            given.map(String::as_str).chain(STOCK_KINDS).chain(Kind::ALL.map(Kind::name)).collect()
        });
        let named = self.all.iter().zip(0..).take(self.names.0.len()).filter(|&(_, id)| !self.is_built_in(TraitId(id)));
        for (own, part) in named.flat_map(|(own, _)| own.parts.iter().map(move |part| (own, part))) {
            let is_numbered = |kind: &str| {
                ["+", "level", "attack"]
                    .iter()
                    .filter_map(|word| kind.strip_prefix(word))
                    .any(|nth| nth.parse::<u8>().is_ok())
            };
            let is_known = |kind: &str| is_numbered(kind) || known.contains(&kind) || !Spell::versions(kind).is_empty();
            for kind in part.against.iter().chain(&part.unless).chain(&part.with).filter(|kind| !is_known(kind)) {
                let mend =
                    names::suggest(kind, known.iter().copied(), "give it with `is` in a trait, or `kind` in a spell");
                findings.note(&own.name, format!("nothing counts as \"{kind}\": {mend}"));
            }
        }
    }

    /// Adds a trait that was made from an ability, unless there is one just like it.
    pub(super) fn add_unnamed(&mut self, made: Trait, node: &Node, findings: &Findings) -> Option<TraitId> {
        let (line, named) = (made.in_a_line(), self.names.0.len());
        let drains_alike =
            |own: &Trait| own.parts.iter().zip(&made.parts).all(|(one, other)| one.when_drained == other.when_drained);
        let like = self.all[named..]
            .iter()
            .position(|own| own.name == made.name && own.in_a_line() == line && drains_alike(own));
        if like.is_none() && self.all.len() - named >= crate::limits::TRAITS {
            let cause =
                format!("the combatants' abilities are past the limit of {} different ones", crate::limits::TRAITS);
            return findings.keep(Err(node.place.fault(cause, "make like combatants a group with `count`")));
        }
        self.all.extend(like.is_none().then(|| made.into()));
        Some(TraitId(like.map_or(self.all.len() - 1, |nth| named + nth) as u16))
    }
}

impl std::ops::Index<TraitId> for Traits {
    type Output = Trait;

    fn index(&self, id: TraitId) -> &Trait {
        &self.all[usize::from(id.0)]
    }
}
