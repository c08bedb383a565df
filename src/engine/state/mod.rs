//! Everything that changes during a fight, as plain data.

mod act;
mod figure;
mod intent;
mod opening;
mod settle;
mod time;

pub use act::*;
pub use figure::*;
pub use intent::*;
pub use time::*;

use std::ops::{Index, IndexMut};

use crate::engine::tables::{Encounter, Id, Inches, Troop};
use crate::limits;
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

/// A figure that has yet to come into the fight, or will not stay to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    pub figure: Id,
    /// Round ends until it joins; and then until it leaves, unless that is [`limits::ROUNDS`].
    pub comes_in: u16,
    pub stays: u16,
    /// It is one of the scenario's own, and its side has not lost until it has come.
    pub is_awaited: bool,
}

/// A stretch of the line on which a spell lies, as a cloud, a silence or a wall does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Zone {
    pub source: Id,
    /// Its place in the encounter's effects.
    pub effect: u32,
    pub centre: Inches,
    pub radius: Inches,
    /// How far it moves along the line as each round ends.
    pub drift: Inches,
    /// Round ends that it still has to see; `None` if it is there for good.
    pub rounds: Option<u16>,
    pub is_a_wall: bool,
    /// It keeps a condition on whoever is there. If not, it falls once on each foe who comes in.
    pub holds: bool,
    /// The segment of this round's movement up to which it has taken those who came in.
    pub seen: i32,
}

impl Zone {
    /// The round in which it is cast is not one of its `rounds`.
    pub fn new(source: Id, effect: u32, centre: Inches, radius: Inches, rounds: Option<f64>) -> Self {
        let rounds = rounds.filter(|&rounds| rounds < limits::ROUNDS.into()).map(|rounds| rounds.ceil() as u16 + 1);
        Self { source, effect, centre, radius, drift: 0, rounds, is_a_wall: false, holds: false, seen: 0 }
    }

    pub fn covers(&self, place: Inches) -> bool {
        (place - self.centre).abs() <= self.radius
    }
}

/// A side's numbers, by [`Status`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub figures: [u16; 5],
    pub leaders: [u16; 5],
    /// In eighths of a die.
    pub hit_dice_standing: u32,
}

impl Census {
    /// Adds so many members of a troop to those of a status, or takes them away.
    pub fn count(&mut self, troop: &Troop, status: Status, change: i16) {
        // The summoned are no loss to their side.
        let status = if troop.is_summoned && status != Status::Standing { Status::Absent } else { status };
        let add =
            |number: &mut u16, is_counted: bool| *number = number.wrapping_add_signed(change * i16::from(is_counted));
        add(&mut self.figures[status as usize], true);
        add(&mut self.leaders[status as usize], troop.is_leader);
        let hit_dice =
            i32::from(change) * i32::from(status == Status::Standing && !troop.is_summoned) * troop.hit_dice as i32;
        self.hit_dice_standing = self.hit_dice_standing.wrapping_add_signed(hit_dice);
    }
}

/// How far towards the other side's start any of a side has ever come. It only spares searches, so it
/// makes no two states differ.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Advance(pub Inches);

impl PartialEq for Advance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The small facts about one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideState {
    pub census: Census,
    /// In eighths of a die.
    pub hit_dice_at_the_start: u32,
    /// How many of its line are active. The rest wait behind for room, and cost nothing.
    pub active: usize,
    /// Where it bars a corridor this round.
    pub barrier: Option<Inches>,
    pub advance: Advance,
    pub plan: Plan,
    pub first_blood: Tick,
    pub broke: bool,
    pub has_spoken: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// 0 during surprise.
    pub round: u16,
    /// Counts free segments and then rounds; it addresses the dice.
    pub beat: u16,
    /// Those that are left of a surprise, counting this one.
    pub free_segments: u16,
    pub figures: Vec<Figure>,
    /// Those standing at the start of the round, in the order in which they take places.
    pub lines: BySide<Vec<Id>>,
    pub sides: BySide<SideState>,
    pub helpless: Vec<Id>,
    pub initiative: Vec<u8>,
    /// Earliest first.
    pub acts: Vec<Act>,
    pub spills: Vec<Spill>,
    /// A second spell, begun when the first is done.
    pub queued: Vec<(Id, Casting)>,
    /// In order of figure and condition.
    pub lasting: Vec<Lasting>,
    pub lingering: Vec<Lingering>,
    pub zones: Vec<Zone>,
    /// In order of figure.
    pub visits: Vec<Visit>,
    /// The numbers that traits keep for their owners, in order; one that is 0 is not listed.
    pub kept: Vec<((Id, TraitId), i16)>,
    /// Who has come near which stench or the like this round, and has met it; in order.
    pub met: Vec<(Id, TraitId)>,
    pub has_recorded_first_blood: bool,
    pub truce: bool,
    /// Something has happened this round, or could have, that bears on how the fight ends.
    pub is_stirred: bool,
    /// The rounds in a row in which nothing did; and whether they show that nothing ever will.
    pub quiet_rounds: u8,
    pub is_deadlocked: bool,
    /// Somebody moves this round.
    pub moved: bool,
    pub anyone_charges: bool,
}

impl Index<Id> for State {
    type Output = Figure;

    fn index(&self, id: Id) -> &Figure {
        &self.figures[usize::from(id)]
    }
}

impl IndexMut<Id> for State {
    fn index_mut(&mut self, id: Id) -> &mut Figure {
        &mut self.figures[usize::from(id)]
    }
}

impl State {
    /// Becomes a copy, in the lists that it already has: this runs once a trial.
    pub fn copy(&mut self, other: &Self) {
        let Self {
            round,
            beat,
            free_segments,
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
            zones,
            visits,
            kept,
            met,
            has_recorded_first_blood,
            truce,
            is_stirred,
            quiet_rounds,
            is_deadlocked,
            moved,
            anyone_charges,
        } = other;
        self.free_segments = *free_segments;
        (self.round, self.beat, self.sides, self.truce) = (*round, *beat, *sides, *truce);
        (self.has_recorded_first_blood, self.moved, self.anyone_charges) =
            (*has_recorded_first_blood, *moved, *anyone_charges);
        (self.is_stirred, self.quiet_rounds, self.is_deadlocked) = (*is_stirred, *quiet_rounds, *is_deadlocked);
        self.figures.clone_from(figures);
        self.lines.0.clone_from(&lines.0);
        self.helpless.clone_from(helpless);
        self.initiative.clone_from(initiative);
        self.acts.clone_from(acts);
        self.spills.clone_from(spills);
        self.queued.clone_from(queued);
        self.lasting.clone_from(lasting);
        self.lingering.clone_from(lingering);
        self.zones.clone_from(zones);
        self.visits.clone_from(visits);
        self.kept.clone_from(kept);
        self.met.clone_from(met);
    }

    /// Those of a side who are not waiting behind.
    pub fn active(&self, side: Side) -> &[Id] {
        &self.lines[side][..self.sides[side].active]
    }

    /// Everyone who was standing when the round began.
    pub fn everyone(&self) -> impl Iterator<Item = Id> + Clone {
        self.lines.0[0].iter().chain(&self.lines.0[1]).copied()
    }

    pub fn die(&self, id: Id) -> u8 {
        self.initiative[usize::from(self[id].roller)]
    }

    /// How many of a side are standing now.
    pub fn standing(&self, side: Side) -> usize {
        self.sides[side].census.figures[Status::Standing as usize].into()
    }

    pub fn is_beaten(&self, side: Side) -> bool {
        self.standing(side) == 0 && !self.visits.iter().any(|own| own.is_awaited && self[own.figure].side == side)
    }

    /// Whether a side has nobody on the field. Until its latecomers arrive, the rounds pass and nobody declares.
    pub fn is_a_lull(&self) -> bool {
        self.standing(Side::First) == 0 || self.standing(Side::Second) == 0
    }

    pub fn is_on_its_way(&self, id: Id) -> bool {
        self.visits.binary_search_by_key(&id, |own| own.figure).is_ok_and(|at| self.visits[at].comes_in > 0)
    }

    pub fn is_decided(&self) -> bool {
        self.is_beaten(Side::First) | self.is_beaten(Side::Second) | self.truce | self.is_deadlocked
    }

    /// Counts each side afresh.
    pub fn take_census(&mut self, encounter: &Encounter) {
        let mut census = BySide::<Census>::default();
        for troop in &encounter.troops {
            let mut counts = [0; Status::ALL.len()];
            troop.members.clone().for_each(|id| counts[self[id].vitals.status as usize] += 1);
            let statuses = Status::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0);
            statuses.for_each(|(status, count)| census[troop.side].count(troop, status, count));
        }
        Side::BOTH.into_iter().for_each(|side| self.sides[side].census = census[side]);
    }

    /// Where a figure's condition is among those that will wear off, or where it would go.
    pub fn find_lasting(&self, id: Id, which: TraitId) -> Result<usize, usize> {
        self.lasting.binary_search_by_key(&(id, which), |own| (own.figure, own.condition))
    }

    pub fn kept(&self, id: Id, which: TraitId) -> i16 {
        self.kept.iter().find(|(keeper, _)| *keeper == (id, which)).map_or(0, |&(_, number)| number)
    }

    pub fn keep(&mut self, id: Id, which: TraitId, number: i16) {
        self.kept.retain(|(keeper, _)| *keeper != (id, which));
        if number != 0 {
            self.kept.insert(self.kept.partition_point(|(keeper, _)| *keeper < (id, which)), ((id, which), number));
        }
    }

    pub fn hit_points(&self, id: Id) -> i32 {
        self[id].vitals.hp.max(0)
    }

    pub fn full_hit_points(&self, id: Id) -> i32 {
        self[id].vitals.full_hp
    }

    /// The other side's line.
    pub fn foes(&self, id: Id) -> &[Id] {
        &self.lines[self[id].side.other()]
    }

    /// The round whose orders hold: surprise follows those of round 1.
    pub fn orders_round(&self) -> usize {
        self.round.max(1).into()
    }

    /// Odd and even go by the round, or in surprise by the free segment.
    pub fn round_for_rates(&self) -> u16 {
        if self.round == 0 { self.beat } else { self.round }
    }
}
