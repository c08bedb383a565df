//! One creature in the fight. Its parts last the whole trial, but for its [`Turn`] and [`Stance`], which last a round.

use super::{Guise, Stance};
use crate::engine::compile::Needs;
use crate::engine::rules::morale::MoraleResult;
use crate::engine::tactics::Declaration;
use crate::engine::timing::{Segment, Tick, TimingKey};
use crate::scenario::{Grip, Incapacity, Modifiers};
use crate::sides::Side;
use crate::tables::Size;

/// A figure's place in the list of all figures.
pub type Id = u16;

/// Real inches along the line of battle, from where the first side's front rank starts.
pub type Inches = i32;

pub const FOOT: Inches = 12;
pub const REACH: Inches = FOOT * crate::scenario::REACH_FEET;

/// Whether one place is within so far of another, in one comparison.
#[inline(always)]
pub fn is_within(place: Inches, range: Inches, other: Inches) -> bool {
    place.wrapping_sub(other).wrapping_add(range) as u32 <= 2 * range as u32
}

/// Whether a creature is in the fight, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// In the fight, even if stunned or entangled.
    Standing,
    /// Asleep or held.
    Helpless,
    /// Felled: dead, or under a rule for dying perhaps only down.
    Slain,
    /// Fled, surrendered or won over.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vitals {
    pub hp: i32,
    pub full_hp: i32,
    /// When it last ceased to be standing.
    pub out_at: Tick,
    /// After this it cannot act: it is out, or stunned.
    pub stops_at: Tick,
    pub status: Status,
    pub incapacity: Incapacity,
    pub deserted: bool,
    pub levels_lost: u8,
    /// The rounds that have ended since its first wound, where a formula asks.
    pub rounds_hurt: u8,
    /// Hit points that cannot be healed.
    pub scars: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Where it ends the round.
    pub at: Inches,
    /// The round in which it has rested enough to charge again.
    pub may_charge_from: u16,
}

/// A spell, device or potion under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Casting {
    pub magic: u8,
    /// Segments still needed, while it is carried through surprise.
    pub time: u16,
    pub starts: Segment,
    pub ends: Tick,
}

/// What has become of a caster's first spell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Unbegun,
    Begun,
    Held,
    Cast,
    Lost,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Magic {
    pub casting: Option<Casting>,
    /// One bit for each of its spells, scrolls and potions that is used up.
    pub spent: u32,
    pub first_spell: Fate,
    pub threatened: bool,
    pub has_surged: bool,
    pub has_failed_to_turn: bool,
}

// A potion and a device come on top of the spells.
const _: () = assert!(crate::limits::SPELLS + 2 <= u32::BITS as usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Morale {
    /// One bit for each occasion on which it has checked. A band's are kept by its first member.
    pub checks_met: u16,
    pub checks_made: u8,
    pub worst: Option<MoraleResult>,
}

/// What it is doing, and what it has done that bears on later rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conduct {
    pub key: TimingKey,
    pub target: Id,
    /// A declaration that holds until something changes it.
    pub standing: Option<Declaration>,
    /// What the standing declaration comes to, if it is of a kind that needs no thought.
    pub routine: Routine,
    /// Its action runs on from last round.
    pub spilled: bool,
    /// Segments owed before its next action.
    pub delay: u8,
    pub drew_weapon: bool,
    pub has_parleyed: bool,
    pub has_backstabbed: bool,
    /// The rounds in which it has shot, where its ammunition is counted.
    pub volleys: u8,
    pub grip: Grip,
}

impl Conduct {
    /// Keeps a declaration that stands.
    #[inline]
    pub fn stand_by(&mut self, declaration: Declaration, routine: Option<(Routine, TimingKey)>) {
        self.standing = Some(declaration);
        (self.routine, self.key) = routine.unwrap_or((Routine::None, self.key));
    }

    /// Its conditions or its nerve have changed, so it must declare afresh.
    #[inline]
    pub fn reconsider(&mut self) {
        self.standing = None;
        self.routine = Routine::None;
    }
}

/// A shortcut for the commonest standing declarations: at any foe, with the same timing key each round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    None,
    Shoots,
    Strikes,
    /// Its number of routines goes by the round.
    StrikesUnevenly,
}

impl Routine {
    #[inline]
    pub fn strikes(self) -> bool {
        matches!(self, Self::Strikes | Self::StrikesUnevenly)
    }
}

/// Where a figure stands among friends who bar a corridor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Row {
    /// Nobody shields it: so is everyone on open ground.
    Front,
    Second,
    Back,
}

/// What holds for this round, or this free segment, only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// How far it moves, signed along the line; at how many inches a segment; and from which segment.
    pub moves: Inches,
    pub pace: u16,
    pub sets_off: u8,
    /// It has a place from which to strike at its target.
    pub placed: bool,
    /// It is in reach of foes, but has found no room at them.
    pub behind: bool,
    pub row: Row,
    /// How much of the room around it is taken by attackers.
    pub crowding: u8,
    /// The segment in which it came into melee: 0 if it began there, or [`Turn::APART`].
    pub joined: u8,
    /// One of the first to come at it, if its timing key says that it is engaged.
    pub assailant: Id,
    /// Surprised, and so unable to act; or recovered, and safe from free attacks.
    pub dazed: bool,
    pub sheltered: bool,
    /// It shoots into melee knowingly, and will not look for a better mark.
    pub takes_the_risk: bool,
    /// The hits so far in its routine, where traits have a say.
    pub hits: u8,
    pub owes_a_blow: bool,
    /// It has come within reach of a foe's stench or the like since the round began, and has met it.
    pub has_come_near: bool,
    /// The damage of its first attack, if the ruleset times it by that; else [`Turn::UNROLLED`].
    pub damage: i16,
    /// Counts its choices, saves and effects, so that each has dice of its own.
    pub rolls: u16,
}

impl Turn {
    pub const APART: u8 = u8::MAX;
    pub const UNROLLED: i16 = i16::MIN;

    pub const FRESH: Self = Self {
        moves: 0,
        pace: 0,
        sets_off: 0,
        placed: false,
        behind: false,
        row: Row::Front,
        crowding: 0,
        joined: Self::APART,
        assailant: 0,
        dazed: false,
        sheltered: false,
        takes_the_risk: false,
        hits: 0,
        owes_a_blow: false,
        has_come_near: false,
        damage: Self::UNROLLED,
        rolls: 0,
    };

    #[inline]
    pub fn next_roll(&mut self) -> u32 {
        let nth = self.rolls;
        self.rolls = nth.wrapping_add(1);
        nth.into()
    }
}

#[derive(Clone, Copy, Debug, Eq)]
pub struct Figure {
    pub troop: u16,
    pub guise: Guise,
    pub side: Side,
    pub size: Size,
    /// The share of the room around it that an attacker of each size takes.
    pub shares: [u8; 3],
    /// Which initiative die is its own.
    pub roller: u16,
    pub vitals: Vitals,
    pub place: Place,
    /// One bit for each condition that it has.
    pub conditions: u64,
    /// What its traits and conditions come to, kept from when they last changed.
    pub modifiers: Modifiers,
    pub magic: Magic,
    pub morale: Morale,
    pub conduct: Conduct,
    pub turn: Turn,
}

/// For one figure in two states of a fight: what never changes, or follows from the rest, is not looked at.
impl PartialEq for Figure {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let Self {
            troop: _,
            guise,
            side: _,
            size: _,
            shares: _,
            roller: _,
            modifiers: _,
            vitals,
            place,
            conditions,
            magic,
            morale,
            conduct,
            turn,
        } = self;
        (vitals, place, conditions, magic) == (&other.vitals, &other.place, &other.conditions, &other.magic)
            && (guise, morale, conduct, turn) == (&other.guise, &other.morale, &other.conduct, &other.turn)
    }
}

impl Vitals {
    /// The hit points that healing could give back.
    pub fn curable(&self) -> i32 {
        (self.full_hp - i32::from(self.scars) - self.hp).max(0)
    }
}

impl Figure {
    /// Ends what holds for one round only.
    #[inline]
    pub fn end_turn(&mut self) {
        self.turn = Turn::FRESH;
        self.guise.set_stance(Stance::Usual);
    }

    #[inline]
    pub fn stands_at(&self, tick: Tick) -> bool {
        self.vitals.out_at >= tick
    }

    /// Where it is in a scene: at the start of a segment, or with `None` in a round when nobody moves.
    #[inline(always)]
    pub fn place_in(&self, scene: Option<i32>) -> Inches {
        scene.map_or(self.place.at, |segment| self.place_at(segment))
    }

    /// Where it is as a segment of the round begins.
    #[inline]
    pub fn place_at(&self, segment: i32) -> Inches {
        let Turn { moves, pace, sets_off, .. } = self.turn;
        let gone = Inches::from(pace) * (segment.min(11) - i32::from(sets_off)).max(0);
        self.place.at - moves + moves.clamp(-gone, gone)
    }

    /// What a shortcut must be able to play, to take this figure on from between two rounds. Every
    /// field is named, so that a new one cannot be forgotten.
    #[inline]
    pub fn needs(&self) -> Needs {
        let Self {
            troop: _,
            guise,
            side: _,
            size: _,
            shares: _,
            roller: _,
            vitals,
            place,
            conditions: _,
            modifiers,
            magic,
            morale: _,
            conduct,
            turn: _,
        } = self;
        let Vitals {
            hp: _,
            full_hp: _,
            out_at: _,
            stops_at,
            status: _,
            incapacity: _,
            deserted: _,
            levels_lost,
            rounds_hurt: _,
            scars: _,
        } = vitals;
        let Place { at: _, may_charge_from: _ } = place;
        let Magic { casting, spent: _, first_spell: _, threatened: _, has_surged: _, has_failed_to_turn: _ } = magic;
        let Conduct {
            key: _,
            target: _,
            standing: _,
            routine: _,
            spilled,
            delay,
            drew_weapon: _,
            has_parleyed: _,
            has_backstabbed: _,
            volleys: _,
            grip,
        } = conduct;
        let is_under_way = guise.is_charging() || casting.is_some() || *spilled || *delay > 0 || *grip != Grip::None;
        Needs::of_modifiers(modifiers)
            | Needs::UNDER_WAY.when(is_under_way)
            | Needs::CONDITIONS.when(*stops_at != Tick::NEVER || *levels_lost > 0)
    }
}
