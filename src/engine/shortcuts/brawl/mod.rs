//! A brawl: any number of figures, all in reach, with nothing left to do but trade blows.
//!
//! Its rounds are played from tables, one trial at a time, on a few bytes for each figure. The tables hold flanks and
//! shields, what rides on a hit, and healing. A round that holds anything else is left to the plain rules, and the
//! trial comes back after it.

mod blows;
mod door;
mod handover;
mod places;
mod riders;
mod round_end;
mod schedule;
mod stops;
mod tables;

pub use door::Brawls;

use crate::dice::Seeded;
use crate::engine::rules::Fight;
use crate::engine::state::{MOST_FREE_SEGMENTS, Tick};
use crate::engine::tables::{Encounter, Id, Needs};
use crate::engine::trial::Stage;
use crate::scenario::{Incapacity, TraitId};
use crate::sides::{BySide, Side};
use blows::Others;
use places::Places;
use schedule::Schedule;
use tables::BrawlTables;

/// The round holds something that only the plain rules can play.
struct Unusual;

/// Its size is rounded up to a power of two, so that one is found by a shift.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Brawler {
    hp: i32,
    /// When it ceased to stand.
    out_at: Tick,
    troop: u16,
    roller: u16,
    /// Its troop's first row in the tables.
    first_row: u16,
    /// Its place among the tables' tastes, if it has a weapon.
    taste: Option<u8>,
    /// Its place among a foe's shares of room.
    size: u8,
    target: Id,
    /// As the plain rules count them, to address its dice.
    rolls: u16,
    side: Side,
    incapacity: Incapacity,
    rounds_hurt: u8,
    /// The room round it that is taken, and what an attacker of each size takes.
    crowding: u8,
    shares: [u8; 3],
    /// With more than this taken, some of its foes may find no room.
    roomy_until: u8,
    /// The attacks that its shield counts against in a round, and those that it still can.
    shield: u8,
    shield_left: u8,
}

impl Brawler {
    fn stands(&self) -> bool {
        self.out_at == Tick::NEVER
    }

    fn is_slain(&self) -> bool {
        self.hp <= 0 || self.incapacity == Incapacity::Slain
    }
}

/// A condition that a rider has given, and the round at whose end it runs out.
#[derive(Clone, Copy)]
struct Hold {
    victim: Id,
    condition: TraitId,
    until: u16,
}

impl Hold {
    const FOR_GOOD: u16 = u16::MAX;
}

struct Brawl<'t> {
    encounter: &'t Encounter,
    tables: &'t BrawlTables,
    dice: Seeded,
    round: u16,
    /// By figure.
    figures: Vec<Brawler>,
    /// As the state has them.
    lines: BySide<Vec<Id>>,
    active: BySide<usize>,
    helpless: Vec<Id>,
    /// By roller, the face of its die, counted from 0.
    initiative: Vec<u16>,
    holds: Vec<Hold>,
    /// The first round at whose end some condition runs out.
    runs_out: u16,
    first_blood: BySide<Tick>,
    /// By troop.
    dealt: Vec<u64>,
    places: Places,
    schedule: Schedule,
    others: Others,
    /// The flurries that it has played so far.
    struck: usize,
}

impl Brawl<'_> {
    fn beat(&self) -> u16 {
        MOST_FREE_SEGMENTS + self.round
    }

    /// Takes a trial from the start of a round for as far as it can, and gives the stage that comes next.
    /// `can_wait` says of each figure whether it would wait behind its friends.
    fn play(&mut self, fight: &mut Fight<Seeded>, can_wait: &[bool]) -> Stage {
        if let Ok(next) = self.play_rounds(fight, can_wait, fight.encounter.last_round) {
            return next;
        }
        // Playing again up to that round costs less than being ready to undo every round.
        let usual = self.round - 1;
        if usual > fight.state.round {
            _ = self.play_rounds(fight, can_wait, usual);
        }
        fight.play_stage(Stage::Declarations)
    }

    /// The state is changed only if all goes as usual.
    fn play_rounds(&mut self, fight: &mut Fight<Seeded>, can_wait: &[bool], last: u16) -> Result<Stage, Unusual> {
        self.take_over(fight);
        loop {
            self.round += 1;
            self.take_places(fight, can_wait)?;
            self.roll_initiative();
            self.schedule()?;
            if self.round == 1 && Stage::first(self.encounter) != Stage::Rehearsal {
                self.record_order(&mut fight.outcome);
            }
            self.strike(fight)?;
            if self.round == self.runs_out || self.encounter.needs.intersects(Needs::MORALE) {
                self.hand_back_for_the_round_end(fight);
                return Ok(Stage::RoundEnd);
            }
            self.end_round(fight)?;
            if self.round == last || self.lines.0.iter().any(Vec::is_empty) || self.may_call_for_aid(fight) {
                self.hand_back(fight, self.round);
                return Ok(fight.after(self.round));
            }
        }
    }
}
