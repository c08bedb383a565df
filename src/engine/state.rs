//! Everything that changes during a fight.

use std::ops::{Index, IndexMut};

use super::event::{Event, Kind, Spill};
use super::moment::{Segment, Tick};
use super::stance::Stance;
use crate::scenario::Condition;
use crate::sides::{BySide, Side};
use crate::tables::{ArmourClass, Size};

/// A figure's place in [`State::figures`].
pub type Id = u16;

/// Inches along the line of battle, from where the first side starts.
pub type Inches = i32;

pub const REACH: Inches = 12 * crate::scenario::REACH_FEET;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conditions(u16);

impl Conditions {
    #[inline]
    pub fn has(self, condition: Condition) -> bool {
        self.0 >> condition as u16 & 1 == 1
    }

    pub fn set(&mut self, condition: Condition, on: bool) {
        self.0 = self.0 & !(1 << condition as u16) | u16::from(on) << condition as u16;
    }

    pub fn helpless(self) -> bool {
        self.has(Condition::Asleep) || self.has(Condition::Held)
    }

    /// Haste and slow cancel each other.
    #[inline]
    pub fn pace(self) -> (bool, bool) {
        let (hasted, slowed) = (self.has(Condition::Hasted), self.has(Condition::Slowed));
        (hasted && !slowed, slowed && !hasted)
    }
}

/// What an attack on a figure is rolled against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    pub ac: ArmourClass,
    /// Added to attack rolls against it.
    pub opening: i8,
    /// Its armour type, or 0 if it names none.
    pub armour: u8,
    pub size: Size,
}

/// A spell, device or potion under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Casting {
    pub work: u8,
    /// Segments still needed, while it is carried through surprise.
    pub time: u16,
    pub starts: Segment,
    pub ends: Tick,
}

/// What has become of a caster's first spell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fate {
    #[default]
    Pending,
    Held,
    Cast,
    Lost,
}

/// What holds for this round only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Turn {
    /// It has nothing to be timed.
    pub idle: bool,
    /// It found no room to strike, and is out of the foe's reach too.
    pub behind: bool,
    pub parrying: bool,
    /// It flees or parleys in place of acting.
    pub instead: Option<Kind>,
    /// The segment in which it came into melee; 0 if it began there.
    pub joined: Option<u8>,
    /// The first foe to strike at it.
    pub assailant: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub stance: Stance,
    pub turn: Turn,
    pub hp: i32,
    pub full_hp: i32,
    /// When it fell, fled or was made helpless.
    pub out_at: Tick,
    /// After this it cannot act: it is out, or stunned.
    pub stops_at: Tick,
    pub guard: Guard,
    pub troop: u16,
    pub side: Side,
    /// Which initiative die is its own.
    pub roller: u16,
    /// Its first melee attack in [`super::Board::strikes`].
    pub strikes: u32,
    pub target: Id,
    /// It will do just what it did last round, at any foe in reach: nothing need be thought out.
    pub steady: bool,
    /// How much of the room around it is taken by attackers.
    pub crowding: u8,

    /// Where it ends the round, where it began, and how and when it moves between.
    pub place: Inches,
    pub from: Inches,
    pub pace: u16,
    pub sets_off: u8,
    pub charging: bool,
    pub may_charge_from: u16,

    pub casting: Option<Casting>,
    /// One bit for each of its works that is used up.
    pub spent: u32,
    pub first_spell: Fate,
    pub threatened: bool,
    /// Its action runs on from last round.
    pub spilled: bool,
    pub conditions: Conditions,
    /// Segments owed before its next action.
    pub delay: u8,
    pub changed_weapons: bool,
    pub has_surged: bool,
    pub has_parleyed: bool,
    pub has_backstabbed: bool,
    /// Surprised, and so unable to act; or recovered, and safe from free attacks.
    pub dazed: bool,
    pub sheltered: bool,

    /// One bit for each occasion on which it has checked morale.
    pub checks_met: u16,
    pub checks_made: u8,
    /// Its worst morale result so far, counted from 1.
    pub morale: u8,
    pub deserted: bool,
}

impl Figure {
    #[inline]
    pub fn stands_at(&self, tick: Tick) -> bool {
        self.out_at >= tick
    }

    /// Takes it out of the fight.
    pub fn leave(&mut self, tick: Tick) {
        (self.out_at, self.stops_at) = (self.out_at.min(tick), self.stops_at.min(tick));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lasting {
    pub figure: Id,
    pub condition: Condition,
    /// Round ends that it still has to see.
    pub rounds: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lingering {
    pub victim: Id,
    pub caster: Id,
    pub work: u8,
    pub round: u8,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// 0 during surprise.
    pub round: u16,
    /// Counts free segments and then rounds; it addresses the dice.
    pub(super) beat: u16,
    pub(super) figures: Vec<Figure>,
    /// Those in the fight at the start of the round: the first side's, then from `split` the second's.
    pub(super) standing: Vec<Id>,
    pub(super) split: usize,
    pub(super) initiative: Vec<u8>,
    pub(super) events: Vec<Event>,
    /// Indexes into `events`, earliest first.
    pub(super) order: Vec<u32>,
    pub(super) spills: Vec<Spill>,
    /// A second spell, begun when the first is done.
    pub(super) queued: Vec<(Id, Casting)>,
    pub(super) lasting: Vec<Lasting>,
    pub(super) lingering: Vec<Lingering>,
    /// When each side first drew blood.
    pub(super) blood: BySide<Tick>,
    pub(super) broke: BySide<bool>,
    pub(super) has_spoken: BySide<bool>,
    pub(super) truce: bool,
    /// Somebody moves this round.
    pub(super) moved: bool,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::new(Vec::new(), 0);
        copy.clone_from(self);
        copy
    }

    /// Reuses the lists, since it runs once a trial.
    #[inline]
    fn clone_from(&mut self, other: &Self) {
        #[inline]
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
            to.clear();
            if !from.is_empty() {
                to.extend_from_slice(from);
            }
        }
        let Self {
            round,
            beat,
            figures,
            standing,
            split,
            initiative,
            events,
            order,
            spills,
            queued,
            lasting,
            lingering,
            blood,
            broke,
            has_spoken,
            truce,
            moved,
        } = other;
        copy(&mut self.figures, figures);
        copy(&mut self.standing, standing);
        copy(&mut self.initiative, initiative);
        copy(&mut self.events, events);
        copy(&mut self.order, order);
        copy(&mut self.spills, spills);
        copy(&mut self.queued, queued);
        copy(&mut self.lasting, lasting);
        copy(&mut self.lingering, lingering);
        (self.round, self.beat, self.split, self.blood) = (*round, *beat, *split, *blood);
        (self.broke, self.has_spoken, self.truce, self.moved) = (*broke, *has_spoken, *truce, *moved);
    }
}

impl Index<Id> for State {
    type Output = Figure;

    #[inline]
    fn index(&self, id: Id) -> &Figure {
        &self.figures[usize::from(id)]
    }
}

impl IndexMut<Id> for State {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Figure {
        &mut self.figures[usize::from(id)]
    }
}

impl State {
    pub(super) fn new(figures: Vec<Figure>, rollers: usize) -> Self {
        let mut state = Self {
            round: 0,
            beat: 0,
            figures,
            standing: Vec::new(),
            split: 0,
            initiative: vec![0; rollers],
            events: Vec::new(),
            order: Vec::new(),
            spills: Vec::new(),
            queued: Vec::new(),
            lasting: Vec::new(),
            lingering: Vec::new(),
            blood: BySide([Tick::NEVER; 2]),
            broke: BySide::default(),
            has_spoken: BySide::default(),
            truce: false,
            moved: false,
        };
        state.muster();
        state
    }

    /// Lists everyone who is in the fight.
    pub(super) fn muster(&mut self) {
        self.standing.clear();
        for side in Side::BOTH {
            self.split = self.standing.len();
            let present =
                self.figures.iter().zip(0..).filter(|(figure, _)| figure.side == side && figure.out_at == Tick::NEVER);
            self.standing.extend(present.map(|(_, id): (_, Id)| id));
        }
    }

    /// Written without a branch: who has fallen is just what cannot be predicted.
    #[inline]
    pub(super) fn clear_the_fallen(&mut self) {
        let (mut kept, mut split, standing) = (0, 0, &mut self.standing[..]);
        for nth in 0..standing.len() {
            let id = standing[nth];
            standing[kept] = id;
            kept += usize::from(self.figures[usize::from(id)].out_at == Tick::NEVER);
            split = std::hint::select_unpredictable(nth < self.split, kept, split);
        }
        self.standing.truncate(kept);
        self.split = split;
    }

    #[inline]
    pub(super) fn on_side(&self, side: Side) -> &[Id] {
        let (first, second) = self.standing.split_at(self.split);
        if side == Side::First { first } else { second }
    }

    #[inline]
    pub fn is_decided(&self) -> bool {
        (self.split == 0) | (self.split == self.standing.len()) | self.truce
    }
}
