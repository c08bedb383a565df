//! Everything that changes during a fight.

mod figure;
mod form;
mod settle;

use std::ops::{Index, IndexMut};

pub use figure::*;
pub use form::{Form, Forms, Guise, Stance};

use super::compile::{Encounter, Needs, Troop};
use super::tactics::Plan;
use super::timing::{Act, Spill, Tick};
use crate::scenario::TraitId;
use crate::sides::{BySide, Side};

/// A condition that will wear off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lasting {
    pub figure: Id,
    pub condition: TraitId,
    /// Round ends that it still has to see.
    pub rounds: u16,
}

impl Lasting {
    /// In place of its rounds: an aura keeps it up.
    pub const WHILE_NEAR: u16 = 0;
}

/// Damage that goes on from round to round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lingering {
    pub victim: Id,
    pub source: Id,
    /// Its place in the encounter's effects.
    pub effect: u32,
    pub round: u8,
}

/// A side's numbers, by [`Status`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub figures: [u16; 4],
    pub leaders: [u16; 4],
    /// In eighths of a die.
    pub hit_dice_standing: u32,
}

impl Census {
    /// Adds a member of a troop to those of a status, or with -1 takes one away.
    #[inline]
    pub fn count(&mut self, troop: &Troop, status: Status, change: i16) {
        let add =
            |number: &mut u16, is_counted: bool| *number = number.wrapping_add_signed(change * i16::from(is_counted));
        add(&mut self.figures[status as usize], true);
        add(&mut self.leaders[status as usize], troop.is_leader);
        let hit_dice = i32::from(change) * i32::from(status == Status::Standing) * troop.hit_dice as i32;
        self.hit_dice_standing = self.hit_dice_standing.wrapping_add_signed(hit_dice);
    }
}

/// The small facts about one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SideState {
    pub census: Census,
    /// How many of its line are active. The rest wait behind for room, and cost nothing.
    pub active: usize,
    /// Where it bars a corridor this round.
    pub barrier: Option<Inches>,
    pub plan: Plan,
    pub first_blood: Tick,
    pub broke: bool,
    pub has_spoken: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct State {
    /// 0 during surprise.
    pub round: u16,
    /// Counts free segments and then rounds; it addresses the dice.
    pub(super) beat: u16,
    pub(super) figures: Vec<Figure>,
    /// Those standing at the start of the round, in the order in which they take places.
    pub(super) lines: BySide<Vec<Id>>,
    pub(super) sides: BySide<SideState>,
    pub(super) helpless: Vec<Id>,
    pub(super) initiative: Vec<u8>,
    /// Earliest first.
    pub(super) acts: Vec<Act>,
    pub(super) spills: Vec<Spill>,
    /// A second spell, begun when the first is done.
    pub(super) queued: Vec<(Id, Casting)>,
    /// In order of figure and condition.
    pub(super) lasting: Vec<Lasting>,
    pub(super) lingering: Vec<Lingering>,
    /// The numbers that traits keep for their owners, in order; one that is 0 is not listed.
    tallies: Vec<((Id, TraitId), i16)>,
    pub(super) truce: bool,
    /// Somebody moves this round.
    pub(super) moved: bool,
    pub(super) anyone_charges: bool,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::new(Vec::new(), BySide::default());
        copy.clone_from(self);
        copy
    }

    /// Reuses the lists, since it runs once a trial.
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
            lines,
            sides,
            helpless,
            initiative,
            acts,
            spills,
            queued,
            lasting,
            lingering,
            tallies,
            truce,
            moved,
            anyone_charges,
        } = other;
        self.round = *round;
        self.beat = *beat;
        copy(&mut self.figures, figures);
        Side::BOTH.into_iter().for_each(|side| copy(&mut self.lines[side], &lines[side]));
        self.sides = *sides;
        copy(&mut self.helpless, helpless);
        copy(&mut self.initiative, initiative);
        copy(&mut self.acts, acts);
        copy(&mut self.spills, spills);
        copy(&mut self.queued, queued);
        copy(&mut self.lasting, lasting);
        copy(&mut self.lingering, lingering);
        copy(&mut self.tallies, tallies);
        self.truce = *truce;
        self.moved = *moved;
        self.anyone_charges = *anyone_charges;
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
    pub(super) fn new(figures: Vec<Figure>, lines: BySide<Vec<Id>>) -> Self {
        let side = |side: Side| SideState {
            census: Census::default(),
            active: lines[side].len(),
            barrier: None,
            plan: Plan::Usual,
            first_blood: Tick::NEVER,
            broke: false,
            has_spoken: false,
        };
        Self {
            round: 0,
            beat: 0,
            initiative: vec![0; figures.iter().map(|figure| usize::from(figure.roller) + 1).max().unwrap_or(0)],
            figures,
            sides: BySide::with(side),
            lines,
            helpless: Vec::new(),
            acts: Vec::new(),
            spills: Vec::new(),
            queued: Vec::new(),
            lasting: Vec::new(),
            lingering: Vec::new(),
            tallies: Vec::new(),
            truce: false,
            moved: false,
            anyone_charges: false,
        }
    }

    /// Those of a side who are not waiting behind.
    #[inline]
    pub(super) fn active(&self, side: Side) -> &[Id] {
        &self.lines[side][..self.sides[side].active]
    }

    /// Everyone who was standing when the round began.
    pub(super) fn everyone(&self) -> impl Iterator<Item = Id> + Clone {
        self.lines.0[0].iter().chain(&self.lines.0[1]).copied()
    }

    #[inline]
    pub(super) fn gap(&self, one: Id, other: Id) -> Inches {
        (self[one].place.at - self[other].place.at).abs()
    }

    /// The gap as it is in a scene of this round's movement.
    #[inline(always)]
    pub(super) fn gap_in(&self, scene: Option<i32>, one: Id, other: Id) -> Inches {
        (self[one].place_in(scene) - self[other].place_in(scene)).abs()
    }

    pub(super) fn nearest_foe(&self, id: Id) -> Option<Id> {
        self.lines[self[id].side.other()].iter().copied().min_by_key(|&foe| self.gap(id, foe))
    }

    #[inline]
    pub(super) fn die(&self, id: Id) -> u8 {
        self.initiative[usize::from(self[id].roller)]
    }

    /// How many of a side are standing now.
    #[inline]
    pub(super) fn standing(&self, side: Side) -> usize {
        self.sides[side].census.figures[Status::Standing as usize].into()
    }

    #[inline]
    pub(super) fn is_beaten(&self, side: Side) -> bool {
        self.standing(side) == 0
    }

    #[inline]
    pub fn is_decided(&self) -> bool {
        self.is_beaten(Side::First) | self.is_beaten(Side::Second) | self.truce
    }

    /// Counts each side afresh, after a shortcut has played.
    #[inline]
    pub(super) fn take_census(&mut self, encounter: &Encounter) {
        let mut census = BySide::<Census>::default();
        self.figures
            .iter()
            .for_each(|figure| census[figure.side].count(encounter.troop(figure), figure.vitals.status, 1));
        Side::BOTH.into_iter().for_each(|side| self.sides[side].census = census[side]);
    }

    /// Where a figure's condition is among those that will wear off, or where it would go.
    #[inline]
    pub(super) fn find_lasting(&self, id: Id, which: TraitId) -> Result<usize, usize> {
        self.lasting.binary_search_by_key(&(id, which), |own| (own.figure, own.condition))
    }

    #[inline]
    pub(super) fn tally(&self, id: Id, which: TraitId) -> i16 {
        self.tallies.iter().find(|(keeper, _)| *keeper == (id, which)).map_or(0, |&(_, number)| number)
    }

    pub(super) fn set_tally(&mut self, id: Id, which: TraitId, number: i16) {
        self.tallies.retain(|(keeper, _)| *keeper != (id, which));
        if number != 0 {
            self.tallies
                .insert(self.tallies.partition_point(|(keeper, _)| *keeper < (id, which)), ((id, which), number));
        }
    }

    pub fn hit_points(&self, id: Id) -> i32 {
        self[id].vitals.hp.max(0)
    }

    /// What a shortcut must be able to play, besides each figure's own needs, to take the fight on
    /// from between two rounds. Every field is named, so that a new one cannot be forgotten.
    #[inline]
    pub(super) fn needs(&self) -> Needs {
        let Self {
            round: _,
            beat: _,
            figures: _,
            lines,
            sides,
            helpless,
            initiative: _,
            acts: _,
            spills,
            queued,
            lasting,
            lingering,
            // Only a trigger reads them.
            tallies: _,
            truce: _,
            moved: _,
            anyone_charges,
        } = self;
        Needs::CONDITIONS.when(!helpless.is_empty() || !lasting.is_empty() || !lingering.is_empty())
            | Needs::UNDER_WAY.when(!spills.is_empty() || !queued.is_empty() || *anyone_charges)
            | Needs::CROWD.when(Side::BOTH.into_iter().any(|side| sides[side].active < lines[side].len()))
    }
}
