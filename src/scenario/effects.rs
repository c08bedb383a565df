//! What a spell or a trait does to one creature. What each key means is said once, in `fields.rs`.

use std::sync::Arc;

use super::arms::read_roll;
use super::summons::Summons;
use super::traits::{TraitId, TraitNames};
use super::walls::Wall;
use crate::dice::Roll;
use crate::formula::{Formula, Scope};
use crate::input::Reader;
use crate::names;
pub use crate::rules::CreatureFact;
use crate::tables::SaveKind;

/// The most rounds of lingering damage.
const MOST_LINGERING: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Save {
    None,
    Negates,
    Half,
    /// It works only if the save is made.
    Needed,
}

/// Whether a creature has hold of another, and what else it can do meanwhile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Grip {
    #[default]
    None,
    Alone,
    WhileFighting,
    /// It does nothing else, holds any number, and lets go when it is wounded.
    Concentrating,
}

/// Hit points taken or given.
#[derive(Debug)]
pub enum Points {
    /// Dice, rolled `times` over with `plus` added: formulas of the source's level.
    Dice {
        roll: Roll,
        times: Option<Formula>,
        plus: Option<Formula>,
    },
    Formula(Formula),
}

/// The closed set of things that can be done to a creature.
#[derive(Debug)]
pub enum Consequence {
    Damage(Points),
    Healing(Points),
    /// Damage at the end of this round and each that follows.
    Lingering(Vec<Roll>),
    Condition {
        which: TraitId,
        rounds: Option<Formula>,
        /// It is for one who saves, and not for one who fails.
        on_save: bool,
    },
    Ends(TraitId),
    /// Levels lost.
    Drain(Formula),
    /// Points of Strength lost.
    Saps(Formula),
    /// Hit points that can no longer be healed.
    Scars(Formula),
    /// The number that a trait keeps for its owner.
    Keeps(Formula),
    /// The damage of the hit in hand.
    Instead(Formula),
    ExtraBlow,
    /// The creature strikes at one of those in its reach, friend or foe.
    LashesOut,
    /// Creatures come to its source's side.
    Summons(Arc<Summons>),
    /// The rest of the effect waits in a wall.
    Wall(Wall),
}

/// What adds to a saving throw, where the ruleset allows it.
#[derive(Clone, Copy, Debug)]
pub struct SaveHelp {
    pub dexterity: bool,
    pub armour: bool,
}

#[derive(Debug)]
pub struct Effect {
    /// Such as fire or sleep, for traits that work `against` them.
    pub kinds: Vec<String>,
    pub affects: Option<Formula>,
    /// It works only on creatures of these kinds, if any are given.
    pub only_on: Vec<String>,
    pub stopped_by: Option<TraitId>,
    pub grip: Grip,
    pub save: Save,
    pub save_as: Option<SaveKind>,
    pub save_when: Option<Formula>,
    pub save_bonus: Option<Formula>,
    /// What a save for half leaves, if that is not half.
    pub damage_on_save: Option<Formula>,
    /// Damage as each round ends, to whoever is where it stays.
    pub each_round: Option<Formula>,
    pub save_help: SaveHelp,
    /// Each of the `times` that its dice are rolled is a missile, which may go to a foe of its own.
    pub is_shared: bool,
    pub throw: Option<super::spellbook::Throw>,
    pub consequences: Vec<Consequence>,
}

/// A field's words for kinds of creature or attack, as they are compared.
pub fn read_kinds(own: &Reader, field: &str) -> Vec<String> {
    let spelt = |text: String| format!("{}{}", if text.starts_with('+') { "+" } else { "" }, names::squash(&text));
    own.items(field).iter().filter_map(|node| own.text_of(field, node)).map(spelt).collect()
}

/// Compiles one of the formulas of the spell or trait called `name`.
pub fn read_formula(own: &Reader, scope: &mut Scope, field: &str, name: &str) -> Option<Formula> {
    scope.compile(&format!("the {field} of {name}"), own.node(field)?, own.findings)
}

impl Effect {
    /// `None` if it does nothing. `scope` numbers the dice of all its owner's formulas, and `first`
    /// are the consequences that only that kind of owner can have.
    pub(super) fn read(
        own: &Reader,
        name: &str,
        scope: &mut Scope,
        traits: &TraitNames,
        first: Vec<Consequence>,
    ) -> Option<Self> {
        use SaveKind::{Breath, Petrification, Poison, Spell, Wand};
        if own.has("damage") && own.has("healing") {
            own.fault("healing", format!("{name} cannot both harm and heal"), "keep damage or healing");
        }
        if own.items("lingering").len() > MOST_LINGERING {
            let cause = format!("lingering is past the limit of {MOST_LINGERING} rounds");
            own.fault("lingering", cause, "shorten the list");
        }
        let grip = own.choice("grip", &[Grip::Alone, Grip::WhileFighting, Grip::Concentrating]).unwrap_or_default();
        let mut lingering: Vec<Roll> =
            own.items("lingering").iter().filter_map(|node| read_roll(own, "lingering", node, name)).collect();
        if grip != Grip::None && lingering.is_empty() {
            lingering.push(Roll::fixed(0));
        }
        let [condition, on_save] =
            [("condition", "duration"), ("on_save", "on_save_duration")].map(|(field, lasts)| {
                if own.has(lasts) && !own.has(field) && !(lasts == "duration" && own.has("summons")) {
                    let cause = format!("{name} has a duration, but gives no condition to last so long");
                    own.fault(lasts, cause, format!("add {field}, or take the duration out"));
                }
                let rounds = own.has(field).then(|| read_formula(own, scope, lasts, name)).flatten();
                traits.read(own, field).map(|which| Consequence::Condition {
                    which,
                    rounds,
                    on_save: field == "on_save",
                })
            });
        let consequences = [
            Points::read(own, "damage", name, scope).map(Consequence::Damage),
            Points::read(own, "healing", name, scope).map(Consequence::Healing),
            (!lingering.is_empty()).then_some(Consequence::Lingering(lingering)),
            condition,
            on_save,
            read_formula(own, scope, "drains", name).map(Consequence::Drain),
            read_formula(own, scope, "saps", name).map(Consequence::Saps),
            read_formula(own, scope, "scars", name).map(Consequence::Scars),
            read_formula(own, scope, "tally", name).map(Consequence::Keeps),
            Summons::read(own, name).map(|summons| Consequence::Summons(summons.into())),
        ];
        let ends =
            own.items("ends").iter().filter_map(|node| traits.read_one(own, "ends", node)).map(Consequence::Ends);
        let kinds = read_kinds(own, "kind");
        let save = own.choice("save", &[Save::None, Save::Negates, Save::Half, Save::Needed]).unwrap_or(Save::None);
        let save_as =
            own.choice("save_as", &[Poison, Poison, Poison, Petrification, Petrification, Wand, Breath, Spell]);
        // Armour helps against bodily harm, but not against gas or poison (DMG 81). A blast can be dodged too (PHB 11).
        let is_bodily =
            own.has("damage") && save_as != Some(Poison) && !kinds.iter().any(|kind| kind == "gas" || kind == "poison");
        let usual = SaveHelp { dexterity: is_bodily && save == Save::Half, armour: is_bodily };
        if own.has("damage_on_save") && (save != Save::Half || !own.has("damage")) {
            let cause = format!("{name} has damage_on_save, but no damage that a save lessens");
            own.fault("damage_on_save", cause, "add damage, and save = \"half\"");
        }
        let effect = Self {
            each_round: None,
            only_on: read_kinds(own, "only_on"),
            damage_on_save: read_formula(own, scope, "damage_on_save", name),
            kinds,
            save_help: if own.has("save_helped_by") { SaveHelp::read(own) } else { usual },
            is_shared: false,
            throw: None,
            affects: read_formula(own, scope, "affects", name),
            stopped_by: traits.read(own, "stopped_by"),
            grip,
            save,
            save_as,
            save_when: read_formula(own, scope, "save_when", name),
            save_bonus: read_formula(own, scope, "save_bonus", name),
            consequences: first.into_iter().chain(consequences.into_iter().flatten()).chain(ends).collect(),
        };
        Some(effect).filter(|effect| !effect.consequences.is_empty() || own.has("each_round"))
    }

    pub fn heals(&self) -> bool {
        self.consequences.iter().any(|consequence| matches!(consequence, Consequence::Healing(_)))
    }

    pub fn summons(&self) -> Option<&Arc<Summons>> {
        self.consequences
            .iter()
            .find_map(|own| if let Consequence::Summons(summons) = own { Some(summons) } else { None })
    }

    pub fn wall(&self) -> Option<&Wall> {
        self.consequences.iter().find_map(|own| if let Consequence::Wall(wall) = own { Some(wall) } else { None })
    }

    /// Whether it only keeps count, so that an account has nothing to tell.
    pub fn is_bookkeeping(&self) -> bool {
        self.save == Save::None
            && self.consequences.iter().all(|own| matches!(own, Consequence::Keeps(_) | Consequence::Scars(_)))
    }

    /// The condition that it gives, if any.
    pub fn condition(&self) -> Option<TraitId> {
        self.consequences.iter().find_map(|consequence| match consequence {
            Consequence::Condition { which, on_save: false, .. } => Some(*which),
            _ => None,
        })
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let own = self.consequences.iter().filter_map(|consequence| match consequence {
            Consequence::Damage(Points::Formula(formula)) | Consequence::Healing(Points::Formula(formula)) => {
                Some(formula)
            }
            Consequence::Drain(formula)
            | Consequence::Saps(formula)
            | Consequence::Scars(formula)
            | Consequence::Keeps(formula)
            | Consequence::Instead(formula) => Some(formula),
            Consequence::Condition { rounds, .. } => rounds.as_ref(),
            Consequence::Damage(_)
            | Consequence::Healing(_)
            | Consequence::Lingering(_)
            | Consequence::Ends(_)
            | Consequence::ExtraBlow
            | Consequence::Summons(_)
            | Consequence::Wall(_)
            | Consequence::LashesOut => None,
        });
        let others = [&self.affects, &self.save_when, &self.save_bonus, &self.damage_on_save, &self.each_round]
            .into_iter()
            .flatten();
        own.chain(others).chain(self.wall().into_iter().flat_map(|wall| &wall.heat))
    }
}

impl SaveHelp {
    fn read(own: &Reader) -> Self {
        let choose = |node| own.choice_of("save_helped_by", node, &[Some(true), Some(false), None])?;
        let is_dexterity: Vec<bool> = own.items("save_helped_by").iter().filter_map(choose).collect();
        Self { dexterity: is_dexterity.contains(&true), armour: is_dexterity.contains(&false) }
    }
}

impl Points {
    fn read(own: &Reader, field: &str, name: &str, scope: &mut Scope) -> Option<Self> {
        let node = own.node(field)?;
        // "2-8" is a range of dice and not a sum, so only text with a word in it is a formula.
        if node.scalar().is_some_and(|text| text.contains(|c: char| c.is_alphabetic() && !"dD".contains(c))) {
            for scaling in ["times", "plus"].into_iter().filter(|scaling| own.has(scaling)) {
                own.fault(scaling, format!("{scaling} goes with plain dice"), format!("write it into {field}"));
            }
            return read_formula(own, scope, field, name).map(Self::Formula);
        }
        let mut of_level = Scope::new(&CreatureFact::NAMES[..1], false);
        let [times, plus] = ["times", "plus"].map(|field| read_formula(own, &mut of_level, field, name));
        Some(Self::Dice { roll: read_roll(own, field, node, name)?, times, plus })
    }
}
