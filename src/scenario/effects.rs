//! What spells, potions and devices do: data in the same form for built-in ones and users' own.

use std::sync::{Arc, LazyLock};

use super::arms::read_roll;
use super::fields;
use crate::dice::Roll;
use crate::error::{Place, Source};
use crate::formula::{Formula, Scope, vocabulary};
use crate::input::{self, Findings, Node, Reader, Table};
use crate::names;
use crate::tables::{Class, SaveKind, Spell};

/// The most rounds of lingering damage.
const MOST_LINGERING: usize = 100;

vocabulary! {
    /// What an effect's formulas may know: the caster's level, and the creature that it falls on.
    Working {
        Level = "level", Victims = "victims", Hd = "hd", HdPlus = "hd_plus", Size = "size", Str = "str",
        Armour = "armour", Armed = "armed", Undead = "undead", Person = "person", Caster = "caster",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Asleep,
    Held,
    Stunned,
    Silenced,
    Hasted,
    Slowed,
    Shielded,
    MissileProof,
    Protected,
    Invisible,
    Slain,
}

impl Condition {
    #[rustfmt::skip]
    pub const ALL: [Self; 11] = [
        Self::Asleep, Self::Held, Self::Stunned, Self::Silenced, Self::Hasted, Self::Slowed,
        Self::Shielded, Self::MissileProof, Self::Protected, Self::Invisible, Self::Slain,
    ];

    pub fn name(self) -> &'static str {
        fields::CONDITIONS[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    Foe,
    Ally,
    Caster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Any,
    Near,
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Save {
    None,
    Negates,
    Half,
}

/// What each field means is said once, in `fields.rs`.
#[derive(Debug)]
pub struct Effect {
    pub on: Recipient,
    pub reach: Reach,
    pub targets: Option<Formula>,
    pub affects: Option<Formula>,
    pub stopped_by: Option<Condition>,
    /// Damage, or healing if `heals`.
    pub dice: Option<Roll>,
    pub heals: bool,
    pub times: Option<Formula>,
    pub plus: Option<Formula>,
    pub lingering: Vec<Roll>,
    pub save: Save,
    pub save_as: Option<SaveKind>,
    pub save_when: Option<Formula>,
    pub save_bonus: Option<Formula>,
    pub condition: Option<Condition>,
    pub duration: Option<Formula>,
    pub note: Option<String>,
}

/// One `[[spell]]`.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    class: Option<String>,
    pub level: Option<u8>,
    pub casting_time: Option<u16>,
    pub effect: Option<Arc<Effect>>,
    table: Table,
}

impl Definition {
    fn read(table: Table, place: &Place, findings: &Findings) -> Option<Self> {
        use SaveKind::{Breath, Petrification, Poison, Spell, Wand};
        let own = Reader::new(&table, place, fields::SPELL, findings);
        let name = own.text("name").or_else(|| own.refuse("name", "this spell has no name", "add name = \"...\""))?;
        let class =
            own.text("class").and_then(|text| match Class::find(&text).and_then(|class| class.casts_as.clone()) {
                None => own.refuse(
                    "class",
                    format!("\"{text}\" is not a class with spells"),
                    "choose cleric, druid, illusionist or magic-user",
                ),
                found => found,
            });
        let (mut of_creature, mut of_caster) =
            (Scope::new(Working::NAMES, false), Scope::new(&Working::NAMES[..1], false));
        let compile = |scope: &mut Scope, field: &str| {
            scope.compile(&format!("the {field} of {name}"), own.node(field)?, findings)
        };
        let rolls = |field| {
            own.items(field).iter().filter_map(|node| read_roll(&own, field, node, &name)).collect::<Vec<Roll>>()
        };
        let [damage, healing] = ["damage", "healing"].map(|field| read_roll(&own, field, own.node(field)?, &name));
        if damage.is_some() && healing.is_some() {
            own.fault("healing", format!("{name} cannot both harm and heal"), "keep damage or healing");
        }
        if own.items("lingering").len() > MOST_LINGERING {
            own.fault(
                "lingering",
                format!("lingering is past the limit of {MOST_LINGERING} rounds"),
                "shorten the list",
            );
        }
        let condition = own.choice("condition", &Condition::ALL);
        let kindly = healing.is_some()
            || condition.is_some_and(|condition| {
                use Condition::{Hasted, Invisible, MissileProof, Protected, Shielded};
                matches!(condition, Hasted | Shielded | MissileProof | Protected | Invisible)
            });
        let effect = Effect {
            on: own.choice("on", &[Recipient::Foe, Recipient::Ally, Recipient::Caster]).unwrap_or(if kindly {
                Recipient::Ally
            } else {
                Recipient::Foe
            }),
            reach: own.choice("reach", &[Reach::Any, Reach::Near, Reach::Touch]).unwrap_or(Reach::Any),
            targets: compile(&mut of_creature, "targets"),
            affects: compile(&mut of_creature, "affects"),
            stopped_by: own.choice("stopped_by", &Condition::ALL),
            dice: damage.or(healing),
            heals: healing.is_some(),
            times: compile(&mut of_caster, "times"),
            plus: compile(&mut of_caster, "plus"),
            lingering: rolls("lingering"),
            save: own.choice("save", &[Save::None, Save::Negates, Save::Half]).unwrap_or(Save::None),
            save_as: own.choice("save_as", &[Poison, Petrification, Wand, Breath, Spell]),
            save_when: compile(&mut of_creature, "save_when"),
            save_bonus: compile(&mut of_creature, "save_bonus"),
            condition,
            duration: compile(&mut of_creature, "duration"),
            note: own.text("note").filter(|note| !note.is_empty()),
        };
        let does_something = effect.dice.is_some() || effect.condition.is_some() || !effect.lingering.is_empty();
        let (level, casting_time) = (own.whole("level"), own.whole("casting_time"));
        Some(Self { name, class, level, casting_time, effect: does_something.then(|| effect.into()), table })
    }

    fn is_for(&self, name: &str, class: Option<&str>) -> bool {
        names::same(&self.name, name) && (self.class.is_none() || class.is_none() || self.class.as_deref() == class)
    }
}

static BUILT_IN: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let source =
        Source { name: "the built-in effects".to_owned(), text: include_str!("../../data/effects.toml").to_owned() };
    let file = input::parse(source).expect("the built-in effects are sound");
    let findings = Findings::default();
    let read = |node: &Node| Definition::read(node.table()?.clone(), &node.place, &findings);
    let definitions = file.get("spell").map_or(&[][..], Node::items).iter().filter_map(read).collect();
    findings.finish().expect("the built-in effects are sound");
    definitions
});

/// The scenario's own spells, over the built-in ones.
#[derive(Default)]
pub struct Spellbook(Vec<Definition>);

impl Spellbook {
    pub fn read(file: &Reader) -> Self {
        let mut own = Vec::new();
        for (table, place) in file.tables("spell") {
            let typed = table.scalar("name").unwrap_or_default();
            let name = Spell::versions(&typed).first().map_or(typed, |spell| spell.name.clone());
            let class = table.scalar("class").and_then(|class| Class::find(&class)?.casts_as.as_deref());
            // Naming a built-in spell changes only the keys that are given.
            let mut bases: Vec<Table> =
                BUILT_IN.iter().filter(|base| base.is_for(&name, class)).map(|base| base.table.clone()).collect();
            bases.resize(bases.len().max(1), Table::default());
            for mut base in bases {
                if table.get("targets").is_some() {
                    base.remove("note");
                }
                base.merge(table.clone());
                if !name.is_empty() {
                    base.set("name", Node::text(&name, place));
                }
                own.extend(Definition::read(base, place, file.findings));
            }
        }
        Self(own)
    }

    /// The definition for one class's version of a spell, or for a potion or device.
    pub fn find(&self, name: &str, class: Option<&str>) -> Option<&Definition> {
        self.0.iter().chain(BUILT_IN.iter()).find(|definition| definition.is_for(name, class))
    }

    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|definition| definition.name.as_str())
    }
}

impl Effect {
    /// The built-in effect of a spell, as a `[[spell]]` to copy into a scenario.
    pub fn built_in_toml(spell: &Spell) -> Option<String> {
        let definition = BUILT_IN.iter().find(|definition| definition.is_for(&spell.name, Some(&spell.class)))?;
        Some(format!("[[spell]]\n{}", definition.table.to_toml()))
    }
}
