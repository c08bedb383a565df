//! One creature in the fight. Its parts last the whole trial, but for [`ThisRound`].

use super::time::{Segment, Tick};
use crate::engine::tables::{Bearing, Conditions, Id, Inches, MagicSet, MoraleResult, Occasions, TimingKey, Troop};
use crate::limits;
use crate::scenario::{Aim, Combatant, Grip, Incapacity, Magic, Modifiers};
use crate::sides::Side;
use crate::tables::Size;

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
    /// It has not come into the fight.
    Absent,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::Standing, Self::Helpless, Self::Slain, Self::Gone, Self::Absent];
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
    pub strength_lost: u8,
    /// The rounds that have ended since its first wound, where a formula asks.
    pub rounds_hurt: u8,
    /// Hit points that cannot be healed.
    pub scars: u16,
    /// What it has lost while down, besides `hp`.
    pub bled: u16,
    /// It is down, and a friend has stopped the bleeding.
    pub is_bound: bool,
    /// What it had when it was slain outright, and would have again if that were undone.
    pub hp_when_slain: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Where it ends the round.
    pub at: Inches,
    /// Which stretch of the line that is in, between the walls that spells have raised.
    pub cell: u8,
    pub is_charging: bool,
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
pub struct Spellwork {
    pub casting: Option<Casting>,
    /// What it can use no more.
    pub spent: MagicSet,
    /// The charges or doses that have gone from each of its stores.
    pub used: [u8; limits::STORES],
    pub first_spell: Fate,
    pub threatened: bool,
    pub has_surged: bool,
    pub has_failed_to_turn: bool,
}

impl Spellwork {
    pub fn charges_left(&self, owner: &Combatant, store: u8) -> u8 {
        owner.outfit.stores[usize::from(store)].charges.saturating_sub(self.used[usize::from(store)])
    }

    pub fn spells_left(&self, troop: &Troop) -> usize {
        (troop.spells - self.spent).bits().count_ones() as usize
    }

    /// With each potion or scroll that was the only one of its kind. What a night gives back is not used up.
    pub fn charges_used(&self, owner: &Combatant) -> u64 {
        let is_used_up = |(nth, own): &(usize, &Magic)| {
            own.cost.is_none() && !own.comes_back() && !own.is_endless && self.spent.contains(MagicSet::nth(*nth))
        };
        let drawn = self.used.iter().zip(0..).filter(|&(&used, store)| used > 0 && !owner.is_daily(store));
        let drawn: u64 = drawn.map(|(&used, _)| u64::from(used)).sum();
        drawn + owner.magic.iter().enumerate().filter(is_used_up).count() as u64
    }

    /// Has back all that a night's sleep gives.
    pub fn sleep(&mut self, owner: &Combatant) {
        for (nth, own) in owner.magic.iter().enumerate().filter(|(_, own)| own.comes_back()) {
            self.spent -= MagicSet::nth(nth);
            own.cost.into_iter().for_each(|cost| self.used[usize::from(cost.store)] = 0);
        }
    }

    /// Counts as spent each power for which too few charges are left.
    pub fn spend_the_drained(&mut self, owner: &Combatant) {
        for (nth, cost) in owner.magic.iter().enumerate().filter_map(|(nth, own)| Some((nth, own.cost?))) {
            if self.charges_left(owner, cost.store) < cost.charges {
                self.spent |= MagicSet::nth(nth);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Morale {
    /// The occasions on which it has checked. A band's are kept by its first member.
    pub checks_met: Occasions,
    pub checks_made: u8,
    pub worst: Option<MoraleResult>,
}

/// What it is doing, and what it has done that bears on later rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conduct {
    pub key: TimingKey,
    pub target: Id,
    /// How it finds another, if that one falls.
    pub aim: Aim,

    /// Its action runs on from last round.
    pub spilled: bool,
    /// Segments owed before its next action.
    pub delay: u8,
    pub drew_weapon: bool,
    /// It has used magic, or tried to turn, in surprise.
    pub has_opened: bool,
    pub has_parleyed: bool,
    pub has_backstabbed: bool,
    /// It has fled, been run down, and turned to fight.
    pub was_run_down: bool,
    /// The missiles that it has loosed, where they can run out.
    pub shots: u16,
    pub grip: Grip,
}

/// Where a figure stands among friends who bar a corridor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Row {
    /// Nobody shields it: so is everyone on open ground.
    Front,
    Second,
    Back,
}

/// Whether a figure would give up its place in the front row of a corridor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GivesWay {
    Never,
    ToAFriend,
    /// So long as friends still bar the way.
    Anyway,
}

/// How a figure has declared to bear itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Usual,
    Parrying,
    Sneaking,
    Fleeing,
    Parleying,
    /// Waking the friend who is its target.
    Rousing,
    Binding,
}

/// What holds for this round, or this free segment, only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThisRound {
    pub stance: Stance,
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
    /// Where it stands round its target.
    pub bearing: Bearing,
    /// The attacks that its shield has counted against.
    pub shield_has_met: u8,
    /// It has come up this round, and struck.
    pub has_struck: bool,
    pub gives_way: GivesWay,
    /// A foe has begun a spell at it that gives a condition.
    pub is_marked: bool,
    /// A friend is waking it.
    pub is_being_roused: bool,
    /// The segment in which it came into melee: 0 if it began there, or [`ThisRound::APART`].
    pub joined: u8,
    /// One of the first to come at it, if its timing key says that it is engaged.
    pub assailant: Id,
    /// Surprised, and so unable to act; or recovered, and safe from free attacks.
    pub dazed: bool,
    pub sheltered: bool,
    /// It shoots into melee knowingly, and will not look for a better mark.
    pub takes_the_risk: bool,
    /// The hits so far in its routine.
    pub hits: u8,
    pub owes_a_blow: bool,

    /// The damage of its first attack, if the ruleset times it by that; else [`ThisRound::UNROLLED`].
    pub damage: i16,
    /// Counts its choices, saves and effects, so that each has dice of its own.
    pub rolls: u16,
}

impl ThisRound {
    pub const APART: u8 = u8::MAX;
    pub const UNROLLED: i16 = i16::MIN;

    pub const FRESH: Self = Self {
        stance: Stance::Usual,
        moves: 0,
        pace: 0,
        sets_off: 0,
        placed: false,
        behind: false,
        row: Row::Front,
        crowding: 0,
        bearing: Bearing::Front,
        shield_has_met: 0,
        has_struck: false,
        gives_way: GivesWay::Never,
        is_marked: false,
        is_being_roused: false,
        joined: Self::APART,
        assailant: 0,
        dazed: false,
        sheltered: false,
        takes_the_risk: false,
        hits: 0,
        owes_a_blow: false,

        damage: Self::UNROLLED,
        rolls: 0,
    };

    pub fn next_roll(&mut self) -> u32 {
        let nth = self.rolls;
        self.rolls = nth.wrapping_add(1);
        nth.into()
    }
}

#[derive(Clone, Copy, Debug, Eq)]
pub struct Figure {
    pub troop: u16,

    pub side: Side,
    pub size: Size,
    /// The share of the room around it that an attacker of each size takes.
    pub shares: [u8; 3],
    /// Which initiative die is its own.
    pub roller: u16,
    pub vitals: Vitals,
    pub place: Position,
    pub conditions: Conditions,
    /// What its traits and conditions come to, kept from when they last changed.
    pub modifiers: Modifiers,
    pub magic: Spellwork,
    pub morale: Morale,
    pub conduct: Conduct,
    pub this_round: ThisRound,
}

/// For one figure in two states of a fight: what never changes, or follows from the rest, is not looked at.
impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            troop: _,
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
            this_round,
        } = self;
        (vitals, place, conditions, magic) == (&other.vitals, &other.place, &other.conditions, &other.magic)
            && (morale, conduct, this_round) == (&other.morale, &other.conduct, &other.this_round)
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
    pub fn forget_round(&mut self) {
        self.this_round = ThisRound::FRESH;
    }

    /// Whether it has run up this round and has yet to strike, and so is not yet locked in melee.
    pub fn is_arriving(&self) -> bool {
        self.this_round.moves != 0 && !self.this_round.has_struck
    }

    pub fn stands_at(&self, tick: Tick) -> bool {
        self.vitals.out_at >= tick
    }

    /// Where it is in a scene: at the start of a segment, or with `None` in a round when nobody moves.
    pub fn place_in(&self, scene: Option<i32>) -> Inches {
        scene.map_or(self.place.at, |segment| self.place_at(segment))
    }

    /// Where it is as a segment of the round begins.
    pub fn place_at(&self, segment: i32) -> Inches {
        let ThisRound { moves, pace, sets_off, .. } = self.this_round;
        let gone = Inches::from(pace) * (segment.min(11) - i32::from(sets_off)).max(0);
        self.place.at - moves + moves.clamp(-gone, gone)
    }
}
