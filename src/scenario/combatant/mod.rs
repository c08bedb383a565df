//! One combatant or group, with whatever was left out filled in from the tables.

mod assumptions;
mod reading;

use super::arms::{Melee, OffHand, Shooting};
use super::classes::Calling;
use super::hit_points::HitPoints;
use super::items::Outfit;
use super::magic::Magic;
use super::{Action, Orders, TraitId};
use crate::error::{Fault, Place};
use crate::names;
use crate::rules::Ruleset;
use crate::sides::Side;
use crate::tables::{
    Armour, ArmourClass, Charisma, Class, Dexterity, Kind, Monster, SaveKind, Size, Strength, SurpriseChance, Training,
    Undead, Weapon,
};

/// How a combatant's morale is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Never.
    Player,
    /// One by one.
    Hireling,
    /// By the group.
    Monster,
}

#[derive(Clone, Debug)]
pub struct Combatant {
    pub name: String,
    pub side: Side,
    pub count: usize,
    /// 1 is the front.
    pub rank: u8,
    /// The round in which it joins.
    pub arrives: u16,
    pub leader: bool,
    pub role: Role,
    /// What it is in the bestiary.
    pub monster: Option<&'static Monster>,
    pub class: Option<&'static Class>,
    /// Its class level, or else its hit dice.
    pub level: u8,
    pub training: Training,
    pub thac0: Option<i32>,
    pub saves_as: Option<Training>,
    /// With Dexterity counted in.
    pub ac: ArmourClass,
    pub armour: Option<Armour>,
    pub hit_points: HitPoints,
    /// The hit points that it has lost before the fight: none, one number for all its members, or one for each.
    pub wounds: Vec<i32>,
    pub size: Size,
    /// In pounds.
    pub weight: u32,
    /// In inches.
    pub movement: u8,
    pub flight: u8,
    pub strength: Strength,
    pub constitution: u8,
    /// From 0 for the mindless, and 1 for a beast.
    pub intelligence: u8,
    /// A character of no other race, or any creature whose race is human.
    pub is_human: bool,
    pub is_good: bool,
    pub is_evil: bool,
    pub is_chaotic: bool,
    pub dexterity: Dexterity,
    pub charisma: Charisma,
    pub morale: Option<i32>,
    pub loyalty: Option<i32>,
    pub melee: Option<Melee>,
    pub shooting: Option<Shooting>,
    /// In the order that it turns to them: a potion, its spells, a device; and then what its items can do.
    pub magic: Vec<Magic>,
    pub outfit: Outfit,
    /// It flees when this share of its side is out.
    pub retreats_at: Option<f64>,
    pub orders: Orders,
    pub holds_spell: Option<bool>,
    pub moves_back: bool,
    pub surprises_on: SurpriseChance,
    pub surprised_on: SurpriseChance,
    pub iaijutsu: bool,
    pub initiative_bonus: i32,
    /// Percentages.
    pub cover: u8,
    pub concealment: u8,
    pub reaction_modifier: i32,
    /// Its abilities, and the conditions that it starts with.
    pub traits: Vec<TraitId>,
    pub friendly_fire: bool,
    pub mounted: bool,
    pub quadruped: bool,
    pub mindless: bool,
    pub fearless: bool,
    /// Plain bonuses.
    pub to_hit: i32,
    pub damage_bonus: i32,
    pub save_bonus: i32,
    /// In segments, which its `magic` has had taken off already.
    pub casting_bonus: i32,
    /// Its classes besides the one that it fights as.
    pub other_classes: Vec<Calling>,
    /// Its row of the turning table, if its fields or its name give one.
    pub turned_as: Option<&'static Undead>,
    /// For each [`Kind`], whether it is one.
    pub(super) kinds: [bool; Kind::ALL.len()],
    /// Further kinds that it is, of those that a foe's items ask about.
    pub(super) families: Vec<&'static str>,
    pub numbers: Vec<(String, f64)>,
    /// The fields that were given, and where.
    given: Vec<(&'static str, Place)>,
    place: Place,
}

impl Combatant {
    /// The level of cleric as which it turns undead. One with no class does so only if ordered to.
    pub fn turning_level(&self) -> Option<u8> {
        let turns_as = |(class, level): Calling| Some(level.checked_sub(class.turns_undead_at?)? + 1);
        let is_ordered = self.class.is_none() && self.orders.actions.contains(&Action::TurnUndead);
        self.callings().filter_map(turns_as).max().or(is_ordered.then_some(self.level.max(1)))
    }

    /// Its speed factor, which a ruleset may give its weapon. A natural attack has none.
    pub fn speed_under(&self, rules: &Ruleset) -> Option<f64> {
        let melee = self.melee.as_ref()?;
        let weapon = melee.weapon.as_ref().filter(|_| !self.gives("speed"));
        let ruled = weapon.and_then(|own| rules.options.weapons.number(&own.name, &own.numbers, "speed"));
        ruled.or(melee.speed.map(|speed| speed.0.into()))
    }

    pub fn callings(&self) -> impl Iterator<Item = Calling> {
        self.class.map(|class| (class, self.level)).into_iter().chain(self.other_classes.iter().copied())
    }

    /// Its level as one who backstabs.
    pub fn thief_level(&self) -> Option<u8> {
        self.callings().filter(|(class, _)| class.backstabs).map(|(_, level)| level).max()
    }

    /// The roll that it needs, by the best of its classes, once it has lost so many levels.
    pub fn save(&self, kind: SaveKind, levels_lost: u8) -> i32 {
        let others = self.other_classes.iter().map(|&(class, level)| Training::Class(class, level));
        let save = |training: Training| training.drained(levels_lost).save(kind);
        others.map(save).fold(save(self.saves_as.unwrap_or(self.training)), i32::min) - self.save_bonus
    }

    /// What Strength adds to its blows: to hit, and to damage.
    pub fn strength_bonuses(&self) -> [i32; 2] {
        self.bonuses_at(self.strength)
    }

    /// How much less those are, once it has lost so many points.
    pub fn bonuses_lost_with(&self, points: u8) -> [i32; 2] {
        let [before, after] = [self.strength, self.strength.less(points)].map(|own| self.bonuses_at(own));
        [before[0] - after[0], before[1] - after[1]]
    }

    fn bonuses_at(&self, strength: Strength) -> [i32; 2] {
        let counts = self.class.is_none_or(|class| class.uses_strength);
        let own = [strength.to_hit(), strength.damage()].map(|bonus| bonus * i32::from(counts));
        self.outfit.strength.unwrap_or(own)
    }

    /// Refuses a second weapon of the book's that the ruleset forbids. One of the user's own is the user's affair.
    pub fn check_off_hand(&self, rules: &Ruleset) -> Result<(), Fault> {
        let Some(Melee { weapon: Some(first), off_hand: Some(OffHand { weapon: second, .. }), .. }) = &self.melee
        else {
            return Ok(());
        };
        let allowed = &rules.options.attacks.off_hand;
        let is_in_the_book = Weapon::all().iter().any(|weapon| weapon.name == second.name);
        if !is_in_the_book || allowed.iter().any(|own| own.allows(second, first)) {
            return Ok(());
        }
        let allowed: Vec<String> = allowed.iter().map(|own| own.in_words()).collect();
        let takes =
            if allowed.is_empty() { "no weapon".to_owned() } else { format!("only {}", names::listed(&allowed, "or")) };
        let cause =
            format!("{} has a {} in the off hand, which under {} takes {takes}", self.name, second.name, rules.name());
        let mend =
            format!("change the weapon, or allow it with a house rule: rules = \"{}+any-off-hand\"", rules.name());
        Err(self.place_of("off_hand").fault(cause, mend))
    }

    /// How hard it is to turn: as it says, or else by its hit dice.
    pub fn undead_kind(&self) -> Option<&'static Undead> {
        self.turned_as.or_else(|| Undead::with(self.training.hit_dice()).filter(|_| self.is(Kind::Undead)))
    }

    /// Whether the field was given, and not left to its default.
    pub fn gives(&self, field: &str) -> bool {
        self.given.iter().any(|(name, _)| *name == field)
    }

    /// Whether its level was put in by the program only because it must have one.
    pub(super) fn has_any_level(&self) -> bool {
        self.gives("level") && !self.magic.is_empty() && matches!(self.place_of("level"), Place::Nowhere)
    }

    /// Where a field was given, or else where the combatant starts.
    pub fn place_of(&self, field: &str) -> &Place {
        self.given.iter().find(|(name, _)| *name == field).map_or(&self.place, |(_, place)| place)
    }
}
