//! Traits: abilities and conditions as data, in one form for the built-in ones and users' own.

use std::sync::{Arc, LazyLock};

use super::effects::{Effect, EffectFact, read_formula, read_kinds};
use super::fields;
use super::spellbook::Spellbook;
use crate::error::{Place, Source};
use crate::formula::{Formula, Scope};
use crate::input::{self, Findings, Node, Reader, Table};
use crate::names;
use crate::tables::ArmourClass;

/// A trait's place in its scenario's [`Traits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TraitId(pub u16);

/// The occasions on which a trait can act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Start,
    Declaring,
    Attacking,
    Hitting,
    BeingHit,
    TakingDamage,
    Falling,
    EndOfRound,
}

impl Trigger {
    #[rustfmt::skip]
    const ALL: [Self; fields::TRIGGERS.len()] = [
        Self::Start, Self::Declaring, Self::Attacking, Self::Hitting, Self::BeingHit, Self::TakingDamage,
        Self::Falling, Self::EndOfRound,
    ];
}

/// A set of triggers, so that an unused one costs a single test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Triggers(u8);

const _: () = assert!(Trigger::ALL.len() <= u8::BITS as usize);

impl Triggers {
    #[inline]
    pub fn has(self, trigger: Trigger) -> bool {
        self.0 >> trigger as u8 & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How far a creature is kept from fighting, mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Incapacity {
    #[default]
    None,
    CannotAct,
    Helpless,
    Slain,
}

/// How much of an attack or effect gets through, most first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Takes {
    #[default]
    All,
    Half,
    Nothing,
}

/// What traits do merely by being there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub to_hit: i8,
    pub damage: i8,
    /// Added to attack rolls against it. Only the largest opening counts (DMG 70); guards add up.
    pub opening: i8,
    pub guard: i8,
    pub saves: i8,
    pub best_ac: ArmourClass,
    pub takes: Takes,
    pub no_dexterity: bool,
    pub hasted: bool,
    pub slowed: bool,
    pub unseen: bool,
    pub cannot_cast: bool,
    pub incapacity: Incapacity,
    pub triggers: Triggers,
    /// More may apply, against some kinds of foe or attack.
    pub varies: bool,
}

impl Modifiers {
    pub const NONE: Self = Self {
        to_hit: 0,
        damage: 0,
        opening: 0,
        guard: 0,
        saves: 0,
        best_ac: ArmourClass(i8::MAX),
        takes: Takes::All,
        no_dexterity: false,
        hasted: false,
        slowed: false,
        unseen: false,
        cannot_cast: false,
        incapacity: Incapacity::None,
        triggers: Triggers(0),
        varies: false,
    };

    /// Whether an attack by or on its owner needs more than its numbers.
    #[inline]
    pub fn is_intricate(&self) -> bool {
        self.varies | !self.triggers.is_empty() | (self.takes != Takes::All)
    }

    /// Both sets at once.
    pub fn and(self, other: Self) -> Self {
        Self {
            to_hit: self.to_hit.saturating_add(other.to_hit),
            damage: self.damage.saturating_add(other.damage),
            opening: self.opening.max(other.opening),
            guard: self.guard.saturating_add(other.guard),
            saves: self.saves.saturating_add(other.saves),
            best_ac: self.best_ac.min(other.best_ac),
            takes: self.takes.max(other.takes),
            no_dexterity: self.no_dexterity | other.no_dexterity,
            hasted: self.hasted | other.hasted,
            slowed: self.slowed | other.slowed,
            unseen: self.unseen | other.unseen,
            cannot_cast: self.cannot_cast | other.cannot_cast,
            incapacity: self.incapacity.max(other.incapacity),
            triggers: self.triggers.and(other.triggers),
            varies: self.varies | other.varies,
        }
    }

    fn read(own: &Reader, trigger: Option<Trigger>) -> Self {
        use Incapacity::{CannotAct, Helpless, Slain};
        let bonus = |field| own.whole::<i8>(field).unwrap_or(0);
        let pace = own.choice("pace", &[true, false]);
        Self {
            to_hit: bonus("to_hit"),
            damage: bonus("damage_bonus"),
            opening: bonus("to_be_hit").max(0),
            guard: -bonus("to_be_hit").min(0),
            saves: bonus("saves"),
            best_ac: own.whole("ac").map_or(Self::NONE.best_ac, ArmourClass),
            takes: own.choice("takes", &[Takes::Half, Takes::Nothing]).unwrap_or_default(),
            no_dexterity: own.is_on("no_dexterity"),
            hasted: pace == Some(true),
            slowed: pace == Some(false),
            unseen: own.is_on("unseen"),
            cannot_cast: own.is_on("cannot_cast"),
            incapacity: own.choice("state", &[CannotAct, Helpless, Slain]).unwrap_or_default(),
            triggers: Triggers(trigger.map_or(0, |trigger| 1 << trigger as u8)),
            varies: false,
        }
    }
}

/// What a trait does when its trigger comes.
#[derive(Debug)]
pub struct Reaction {
    pub trigger: Trigger,
    pub when: Option<Formula>,
    /// It falls on the foe in the attack or wound, and not on the trait's owner.
    pub on_foe: bool,
    pub effect: Arc<Effect>,
}

/// One `[[trait]]` table.
#[derive(Debug)]
pub struct Part {
    pub modifiers: Modifiers,
    /// It holds only against one of these kinds, if any are given, and against none of `unless`.
    pub against: Vec<String>,
    pub unless: Vec<String>,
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
    pub parts: Vec<Part>,
    tables: Vec<Table>,
}

impl Trait {
    fn read(name: &str, tables: &[(&Table, &Place)], known: &TraitNames, findings: &Findings) -> Self {
        let mut read = Self { name: name.to_owned(), kinds: vec![], cancels: None, parts: vec![], tables: vec![] };
        for &(table, place) in tables {
            let own = Reader::new(table, place, fields::TRAIT, findings);
            read.kinds.extend(read_kinds(&own, "is"));
            read.cancels = read.cancels.or(known.read(&own, "cancels"));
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
        let hinders = all.incapacity != Incapacity::None || all.cannot_cast || all.slowed || all.no_dexterity;
        let burdens = all.opening > 0 || [all.to_hit, all.damage, all.saves].iter().any(|&bonus| bonus < 0);
        let harms_its_owner = |reaction: &Reaction| !reaction.on_foe && reaction.effect.harms();
        !hinders && !burdens && !self.parts.iter().flat_map(|part| &part.reaction).any(harms_its_owner)
    }

    /// Its keys and their values, without its name.
    pub fn in_a_line(&self) -> String {
        let keys = |table: &Table| {
            let keys = table.0.iter().filter(|entry| !entry.is("name"));
            keys.map(ToString::to_string).collect::<Vec<_>>().join(", ")
        };
        self.tables.iter().map(keys).collect::<Vec<_>>().join("; ")
    }

    /// The trait as tables to copy into a scenario.
    pub fn to_toml(&self) -> String {
        self.tables.iter().map(|table| format!("[[trait]]\n{}", table.to_toml())).collect::<Vec<_>>().join("\n")
    }
}

impl Effect {
    fn harms(&self) -> bool {
        use super::effects::Consequence::{Damage, Lingering};
        self.consequences.iter().any(|consequence| matches!(consequence, Damage(_) | Lingering(_)))
    }
}

impl Part {
    fn read(own: &Reader, name: &str, known: &TraitNames) -> Self {
        use Trigger::{Attacking, BeingHit, Falling, Hitting, TakingDamage};
        let faults = own.findings.faults();
        let trigger = own.choice("trigger", &Trigger::ALL);
        let mut scope = Scope::new(EffectFact::NAMES, true);
        let when = read_formula(own, &mut scope, "when", name);
        let effect = Effect::read(own, name, &mut scope, known);
        let meets_a_foe = matches!(trigger, Some(Attacking | Hitting | BeingHit | TakingDamage | Falling));
        let on_foe = own.choice("on", &[true, false]).unwrap_or(trigger == Some(Hitting));
        match (trigger, &effect) {
            _ if own.findings.faults() > faults => {}
            (Some(_), None) => own.fault(
                "trigger",
                format!("{name} has a trigger, but nothing happens when it comes"),
                "add damage, healing, lingering, condition or ends",
            ),
            (None, _) if effect.is_some() || when.is_some() || own.has("save") => own.fault(
                "name",
                format!("{name} does something, but has no trigger to say when"),
                format!("add a trigger: {}", names::listed(fields::TRIGGERS, "or")),
            ),
            _ if on_foe && !meets_a_foe => own.fault(
                "on",
                format!("no foe has a part in the trigger of {name}"),
                "write on = \"self\", or choose a trigger such as \"hitting\"",
            ),
            _ => {}
        }
        let holds_always = ["pace", "unseen", "cannot_cast", "state"].into_iter().find(|field| own.has(field));
        if let Some(field) = holds_always.filter(|_| own.has("against") || own.has("unless")) {
            let cause = format!("the {field} of {name} cannot hold against some kinds and not others");
            own.fault(field, cause, "move it to a [[trait]] of the same name, with no against or unless");
        }
        Self {
            modifiers: Modifiers::read(own, trigger),
            against: read_kinds(own, "against"),
            unless: read_kinds(own, "unless"),
            reaction: trigger.zip(effect).map(|(trigger, effect)| Reaction {
                trigger,
                when,
                on_foe,
                effect: effect.into(),
            }),
        }
    }
}

/// The name of every trait, by its [`TraitId`].
#[derive(Clone, Debug, Default)]
pub struct TraitNames(Vec<String>);

impl TraitNames {
    pub fn find(&self, text: &str) -> Option<TraitId> {
        let exact = self.0.iter().position(|name| name == text);
        exact.or_else(|| self.0.iter().position(|name| names::same(name, text))).map(|at| TraitId(at as u16))
    }

    /// The trait that a field names.
    pub(super) fn read(&self, own: &Reader, field: &str) -> Option<TraitId> {
        self.read_item(own, field, own.node(field)?)
    }

    pub(super) fn read_item(&self, own: &Reader, field: &str, node: &Node) -> Option<TraitId> {
        let text = own.text_of(field, node)?;
        let unknown = || {
            let otherwise = "see `speedfactor list traits`, or define it under [[trait]]";
            let mend = names::suggest(&text, self.0.iter().map(String::as_str), otherwise);
            node.place.fault(format!("there is no trait or condition called \"{text}\""), mend)
        };
        own.findings.keep(self.find(&text).ok_or_else(unknown))
    }
}

/// The kinds that creatures and attacks have without being given them, besides each plus.
const STOCK_KINDS: [&str; 6] = ["undead", "person", "weapon", "blow", "missile", "magic"];

/// The built-in traits, and then a scenario's own.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub names: TraitNames,
    all: Vec<Arc<Trait>>,
}

static BUILT_IN: LazyLock<Arc<Traits>> = LazyLock::new(|| {
    let text = include_str!("../../data/traits.toml").to_owned();
    let file = input::parse(Source { name: "the built-in traits".to_owned(), text }).expect("the traits are sound");
    let findings = Findings::default();
    let traits = Traits::default().with(&Reader::new(&file, &Place::Nowhere, fields::SCENARIO, &findings));
    findings.finish().expect("the traits are sound");
    traits.into()
});

impl Traits {
    pub fn built_in() -> &'static Arc<Self> {
        &BUILT_IN
    }

    pub(super) fn read(file: &Reader) -> Arc<Self> {
        if file.has("trait") { Self::clone(&BUILT_IN).with(file).into() } else { BUILT_IN.clone() }
    }

    /// Adds a file's traits. One with a name already known takes that one's place.
    fn with(mut self, file: &Reader) -> Self {
        if file.items("trait").len() > crate::limits::TRAITS {
            let cause = format!("[[trait]] is past the limit of {}", crate::limits::TRAITS);
            file.fault("trait", cause, "keep those that the fight uses");
            return self;
        }
        let mut tables = std::collections::BTreeMap::<TraitId, Vec<_>>::new();
        for (table, place) in file.tables("trait") {
            let Some(name) = table.scalar("name").filter(|name| !name.is_empty()) else {
                file.findings.add(place.fault("this trait has no name", "add name = \"...\""));
                continue;
            };
            let id = self.names.find(&name).unwrap_or_else(|| {
                self.names.0.push(name.replace(char::is_control, " "));
                TraitId(self.names.0.len() as u16 - 1)
            });
            tables.entry(id).or_default().push((table, place));
        }
        for (TraitId(id), tables) in tables {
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

    /// Any word can be a kind, so one that nothing could count as may be a slip, and is pointed out.
    pub(super) fn note_unknown_kinds(&self, spellbook: &Spellbook, findings: &Findings) {
        let parts = || self.all.iter().flat_map(|own| own.parts.iter().map(move |part| (own, part)));
        let effects =
            parts().flat_map(|(_, part)| &part.reaction).map(|reaction| &*reaction.effect).chain(spellbook.effects());
        let given = effects.flat_map(|effect| &effect.kinds).chain(self.all.iter().flat_map(|own| &own.kinds));
        let known: Vec<&str> = given.map(String::as_str).chain(STOCK_KINDS).collect();
        for (own, part) in parts() {
            let is_plus = |kind: &str| kind.strip_prefix('+').is_some_and(|plus| plus.parse::<u8>().is_ok());
            for kind in
                part.against.iter().chain(&part.unless).filter(|kind| !is_plus(kind) && !known.contains(&kind.as_str()))
            {
                let mend =
                    names::suggest(kind, known.iter().copied(), "give it with `is` in a trait, or `kind` in a spell");
                findings.note(&own.name, format!("nothing counts as \"{kind}\": {mend}"));
            }
        }
    }

    /// A combatant's own: its `traits`, and those that a switch of the same name stands for.
    pub(super) fn of_combatant(&self, own: &Reader) -> Vec<TraitId> {
        let listed = own.items("traits").iter().filter_map(|node| self.names.read_item(own, "traits", node));
        let switched = fields::TRAIT_SWITCHES.iter().filter(|switch| own.is_on(switch));
        let mut traits: Vec<TraitId> = listed.chain(switched.filter_map(|switch| self.names.find(switch))).collect();
        traits.sort_unstable();
        traits.dedup();
        traits
    }
}

impl std::ops::Index<TraitId> for Traits {
    type Output = Trait;

    fn index(&self, id: TraitId) -> &Trait {
        &self.all[usize::from(id.0)]
    }
}
