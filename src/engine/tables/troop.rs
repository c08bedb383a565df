//! A scenario's combatant or group, with every number that play needs worked out in advance.

use std::ops::Range;
use std::sync::Arc;

use super::armour::{ArmourClasses, Edge};
use super::ground::Area;
use super::timing_key::TimingKey;
use super::traits::Parts;
use super::units::{Conditions, Id, Inches, Kinds, MagicSet, REACH};
use crate::dice::{Address, Dice, Purpose, Total};
use crate::rules::{Activity, CreatureFacts};
use crate::scenario::{Delivery, Item, Modifiers, Shape, TraitId};
use crate::sides::Side;
use crate::tables::{Rate, SetAgainst, Undead};

/// Every rate of attack repeats within this many rounds, even when slowed.
const CYCLE: usize = 24;

/// One attack of a routine, or one shot.
pub struct Attack {
    /// The matrix number for armour class 0.
    pub base: i32,
    pub to_hit: i32,
    /// By armour type; 0 where the target names none.
    pub against_armour: [i8; 16],
    /// To smaller foes, and to large ones.
    pub damage: [Total; 2],
    /// What Strength, magic and skill have added to those.
    pub bonus: i32,
    /// A penalty cannot take a hit's damage below this.
    pub least_damage: i32,
    /// What it counts as, with what its wielder does.
    pub kinds: Kinds,
}

/// How many routines or shots fall in each round, as haste and slow leave them (PHB 74, 75).
#[derive(Clone, Copy)]
pub struct Routines {
    rate: Rate,
    by_pace_and_round: [[u8; CYCLE]; 3],
}

impl Routines {
    pub fn new(rate: Rate) -> Self {
        let in_rounds = |pace| std::array::from_fn(|nth| rate.times(pace).in_round((CYCLE + nth) as u32) as u8);
        Self { rate, by_pace_and_round: Self::PACES.map(in_rounds) }
    }

    const PACES: [Rate; 3] = [Rate::new(1, 2), Rate::ONE, Rate::new(2, 1)];

    fn pace(modifiers: &Modifiers) -> usize {
        1 + usize::from(modifiers.hasted) - usize::from(modifiers.slowed)
    }

    /// `round` counts from 1.
    pub fn in_round(&self, round: u16, modifiers: &Modifiers) -> u32 {
        self.by_pace_and_round[Self::pace(modifiers)][usize::from(round) % CYCLE].into()
    }

    pub fn rate(&self, modifiers: &Modifiers) -> Rate {
        self.rate.times(Self::PACES[Self::pace(modifiers)])
    }
}

/// A melee or missile weapon, or a set of claws and teeth.
pub struct Weapon {
    pub key: TimingKey,
    pub routines: Routines,
    /// The attacks of one routine.
    pub attacks: Vec<Attack>,
    /// How many routines the timing counts each as: 1, or one for each attack.
    pub timed_as: u32,
    /// Some foe may be proof against it.
    pub may_be_useless: bool,
}

/// A spell, device or potion.
pub struct Castable {
    pub item: Item,
    pub activity: Activity,
    pub key: TimingKey,
    pub time: Total,
    pub spell_level: u8,
    /// The caster may choose when to use it; the others are used in order.
    pub is_memorised: bool,
    /// It comes first among its kind, and so is as good as ordered.
    pub opens_its_list: bool,
    pub is_endless: bool,
    /// The next in the list follows it in the same round.
    pub is_used_twice: bool,
    /// Those in its list that are the same spell again.
    pub copies: MagicSet,
    pub is_helpful: bool,
    pub heals: bool,
    /// It is a burst that only ends conditions.
    pub dispels: bool,
    pub range: Inches,
    pub area: Option<Area>,
    /// Whom it reaches, and its place in the encounter's effects; `None` if it is only timed.
    pub effect: Option<(Arc<Delivery>, u32)>,
}

impl Castable {
    /// The farthest that it can take anyone.
    pub fn farthest(&self) -> Inches {
        self.area.as_ref().map_or(self.range, |area| area.farthest(self.range))
    }

    /// It is a cone, or a line with no range, as a breath is.
    pub fn starts_at_its_caster(&self) -> bool {
        self.area
            .as_ref()
            .is_some_and(|area| area.shape == Shape::Cone || area.shape == Shape::Line && self.range <= REACH)
    }

    pub fn usual_time(&self) -> u16 {
        ((self.time.roll().least() + self.time.roll().most()) / 2) as u16
    }

    pub fn is_a_wall(&self) -> bool {
        self.effect.as_ref().is_some_and(|(delivery, _)| delivery.effect.wall().is_some())
    }

    /// Its caster must stand at a foe, as a striker does.
    pub fn needs_a_place(&self) -> bool {
        self.effect.as_ref().is_some_and(|(delivery, _)| delivery.is_a_hostile_touch())
    }
}

/// How well a creature plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wits {
    /// It goes for the nearest.
    Beast,
    /// It keeps to its side's plan.
    Dull,
    /// It also picks its marks, and looks after itself.
    Sharp,
}

impl Wits {
    /// By the Monster Manual's bands: low Intelligence begins at 5, and average at 8.
    pub fn of(intelligence: u8) -> Self {
        match intelligence {
            ..5 => Self::Beast,
            5..8 => Self::Dull,
            _ => Self::Sharp,
        }
    }
}

pub struct Troop {
    pub members: Range<Id>,
    /// Its place among the encounter's bands.
    pub band: u16,
    pub side: Side,
    pub is_summoned: bool,
    /// Those of its magic that count as spells left.
    pub spells: MagicSet,
    /// The troop in whose results its deeds count: itself, or its summoner.
    pub counts_for: u16,
    /// The conditions that it begins with.
    pub conditions: Conditions,
    /// Segments owed before its action in each round.
    pub delays: Vec<u8>,
    pub rolled_hit_points: Option<Total>,
    /// In eighths of a die.
    pub hit_dice: u32,
    pub level: u8,
    /// What formulas know of it before the fight.
    pub facts: CreatureFacts,
    /// The hit points at which the ruleset has it fall, die of a blow, and die of bleeding.
    pub falls_at: i8,
    pub killed_at: i32,
    pub dies_at: i32,
    pub is_leader: bool,
    pub armour_classes: ArmourClasses,
    /// Its armour type, and the same without its shield; 0 if it names none.
    pub armour_types: [u8; 2],
    /// The attacks a round that its shield counts against; 0 for all, or if it has none.
    pub shield_stops: u8,
    /// It has a shield, and a bow that takes both hands.
    pub slings_its_shield: bool,
    /// Armour class against missiles is better by this much.
    pub cover: i8,
    /// What a parry takes off attacks on it.
    pub parry: i8,
    /// By [`crate::tables::SaveKind`].
    pub saves: [i32; 5],
    /// The matrix number for armour class 0.
    pub attack_base: i32,
    /// How much worse that is by the levels lost; empty where nothing drains.
    pub worse_bases: Vec<i8>,

    pub needs_room_to_shoot: bool,
    /// The kinds of creature that it counts as.
    pub kinds: Kinds,
    /// Its traits that are not conditions, and so cannot be lost.
    pub traits: Vec<TraitId>,
    pub parts: Parts,
    pub idle_key: TimingKey,
    pub melee: Option<Weapon>,
    pub missile: Option<Weapon>,
    pub magic: Vec<Castable>,
    /// The magic that the three spell metrics follow: the first of this activity that it begins.
    pub measured_magic: Option<Activity>,
    /// Inches a segment.
    pub walk: Inches,
    pub charge: Inches,
    /// The ends of short, medium and long range.
    pub ranges: [Inches; 3],
    /// The end of point blank, for a specialist; and what that and each of the others adds to a shot.
    pub point_blank: Inches,
    pub by_range: [Edge; 4],
    /// How many missiles it has, if they can run out.
    pub ammunition: Option<u16>,
    /// The farthest that it can close and still strike without a charge; negative if it never can.
    pub strikes_within: Inches,
    pub set_against: SetAgainst,
    /// Its charge does double damage.
    pub has_lance: bool,
    /// Its weapon can strike from the row behind.
    pub has_pole_arm: bool,
    /// Its attacks on creatures under one hit die, if it can sweep and has any such foe.
    pub sweep: Option<Routines>,
    pub is_swept: bool,
    /// What a backstab multiplies damage by; 0 for those who have none.
    pub backstab: i32,
    /// The level of cleric as which it turns, if it can and has undead to face.
    pub turning_level: Option<u8>,
    pub undead: Option<&'static Undead>,
    pub surges: bool,
    pub holds_spell: bool,
    pub moves_back: bool,
    pub wits: Wits,
    /// It binds the fallen and saves its own skin, as a player would. Monsters leave their fallen, and run only by morale.
    pub minds_lives: bool,
    /// It has something besides one weapon, and so may have a choice to make.
    pub has_choices: bool,
    /// What its traits come to as the fight begins.
    pub opening_modifiers: Modifiers,
    /// It flees when so many of its side are out.
    pub retreats_at: Option<u16>,
    pub stays_back: bool,
    pub friendly_fire: bool,
    /// The value of each of the ruleset's own numbers.
    pub numbers: Vec<f64>,
}

impl Troop {
    /// What a member's traits come to against everything.
    pub fn modifiers(&self, conditions: Conditions, levels_lost: u8) -> Modifiers {
        let worse_base = self.worse_bases.get(usize::from(levels_lost)).copied().unwrap_or(0);
        let own = Modifiers { worse_base, falls_at: self.falls_at, ..Modifiers::NONE };
        self.parts.all.in_force(conditions).fold(own, |all, part| {
            let only_at_times = Modifiers { varies: true, triggers: part.modifiers.triggers, ..Modifiers::NONE };
            all.and(if part.varies() { only_at_times } else { part.modifiers_after(levels_lost) })
        })
    }

    /// Whether one who has fallen is dead, when blows have left it so many hit points and it has `bled` so many more.
    pub fn is_dead(&self, hp: i32, bled: u16) -> bool {
        hp <= self.killed_at || self.left_to_bleed(hp, bled) <= 0
    }

    pub fn left_to_bleed(&self, hp: i32, bled: u16) -> i32 {
        hp - i32::from(bled) - self.dies_at
    }

    pub fn can_be_down(&self) -> bool {
        !self.is_dead(self.falls_at.into(), 0)
    }

    /// A member's hit points for this trial, unless they are fixed.
    #[inline]
    pub fn roll_hit_points(&self, id: Id, dice: &mut impl Dice) -> Option<i32> {
        Some(dice.total(Address::new(0, Purpose::HitPoints, id, 0), self.rolled_hit_points.as_ref()?).max(1))
    }
}

/// The facts about a combatant and what it wields that hold all through the fight.
#[derive(Clone, PartialEq)]
pub struct Profile {
    pub facts: Vec<f64>,
    pub attacks: u8,
    pub separate: bool,
    pub surge: f64,
}
