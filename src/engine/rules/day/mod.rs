//! What a party takes from one fight to the next. Its hit points and magic stay in the state of the last fight that it
//! had, where it rests, and are copied from there into the next.

mod marching;
mod resting;
mod tending;

pub use marching::{march_in, thin_out};
pub use resting::rest;

use crate::dice::{Dice, Roll};
use crate::engine::questions::{View, dying};
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::state::{Lasting, Status};
use crate::engine::tables::{Id, MoraleResult};
use crate::scenario::{Incapacity, Trait, TraitId, Traits, Trigger};

/// What the day has made of one of the party.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lot {
    Fit,
    /// Its wounds are bound, and it fights no more that day.
    Down,
    Dead,
    /// Its morale broke, and it does not come back.
    Deserted,
}

/// A condition that outlasts the fight in which it was given.
#[derive(Clone, Copy)]
struct Ailment<'d> {
    figure: Id,
    /// Each fight numbers its traits in its own way.
    among: &'d Traits,
    which: TraitId,
    rounds: u32,
    /// The number that it keeps; or if it has slain, the hit points that it took.
    tally: i16,
}

impl<'d> Ailment<'d> {
    fn condition(&self) -> &'d Trait {
        &self.among[self.which]
    }

    fn has_slain(&self) -> bool {
        self.condition().modifiers().incapacity == Incapacity::Slain
    }

    fn keeps_out(&self) -> bool {
        self.condition().modifiers().incapacity != Incapacity::None
    }
}

/// What is told between two fights.
#[derive(Clone, Debug)]
pub enum Happening {
    /// The party waits so many turns, for friends who cannot yet go on.
    Waits {
        turns: u32,
    },
    Tends {
        healer: Id,
        magic: u8,
        patient: Id,
    },
    Recovers {
        figure: Id,
        condition: String,
    },
    Regenerates {
        figure: Id,
        points: i32,
    },
    NoCure,
    Sleeps,
    Succumbs {
        figure: Id,
    },
    Enters {
        figure: Id,
        hp: i32,
        full_hp: i32,
        past_curing: i32,
        levels_lost: u8,
        spells: usize,
        conditions: Vec<String>,
    },
    StaysBehind {
        figure: Id,
        lot: Lot,
        condition: Option<String>,
    },
    Number {
        troop: usize,
        roll: Roll,
        count: i32,
    },
}

/// The party's figures come first in every fight, so each keeps its number.
pub struct Party<'d> {
    pub lots: Vec<Lot>,
    ailments: Vec<Ailment<'d>>,
    /// How long its last fight took, until it has rested.
    rounds: u32,
}

impl<'d> Party<'d> {
    pub fn new(figures: usize) -> Self {
        Self { lots: vec![Lot::Fit; figures], ailments: Vec::new(), rounds: 0 }
    }

    fn members(&self) -> std::ops::Range<Id> {
        0..self.lots.len() as Id
    }

    fn hindrance(&self, id: Id) -> Option<&Ailment<'d>> {
        self.ailments.iter().find(|own| own.figure == id && own.keeps_out())
    }

    pub fn can_fight(&self, id: Id) -> bool {
        self.lots[usize::from(id)] == Lot::Fit && self.hindrance(id).is_none()
    }

    /// Notes what a fight has left of everyone.
    pub fn take_stock(&mut self, fight: &mut Fight<'d, impl Dice>) {
        self.rounds = fight.state.round.into();
        self.let_time_pass(fight, self.rounds);
        let (encounter, state) = (fight.encounter, &fight.state);
        for id in self.members().filter(|&id| state[id].vitals.status != Status::Absent) {
            let figure = &state[id];
            self.lots[usize::from(id)] = match figure.vitals.status {
                Status::Slain if dying::is_dead(View { encounter, state }, id) => Lot::Dead,
                Status::Slain => Lot::Down,
                Status::Gone if figure.morale.worst >= Some(MoraleResult::Retreat) => Lot::Deserted,
                _ => Lot::Fit,
            };
            let gained = figure.conditions - encounter.troop(id).conditions;
            if gained.is_empty() {
                continue;
            }
            for which in encounter.traits.among(gained) {
                let (among, modifiers) = (&encounter.scenario.traits, encounter.traits[which].modifiers);
                let rounds =
                    state.find_lasting(id, which).map_or(among[which].lasts, |at| state.lasting[at].rounds.into());
                let own = Ailment { figure: id, among, which, rounds, tally: state.kept(id, which) };
                // Sleepers are woken; and what acts as it is gained would act again.
                let ends = modifiers.can_be_roused || modifiers.triggers.has(Trigger::Start);
                if own.has_slain() {
                    self.ailments.push(Ailment { tally: figure.vitals.hp_when_slain as i16, ..own });
                } else if rounds != u32::from(Lasting::WHILE_NEAR) && !ends && self.lots[usize::from(id)] != Lot::Dead {
                    self.ailments.push(own);
                }
            }
        }
    }

    /// Conditions wear off, or give way to those that follow them.
    fn let_time_pass(&mut self, fight: &mut Fight<impl Dice>, rounds: u32) {
        let lots = &mut self.lots;
        self.ailments.retain_mut(|own| {
            if own.rounds != Trait::FOR_GOOD {
                own.rounds = own.rounds.saturating_sub(rounds);
            }
            let Some(next) = own.condition().then.filter(|_| own.rounds == 0) else { return own.rounds > 0 };
            (own.which, own.rounds) = (next, own.among[next].lasts);
            if own.has_slain() {
                lots[usize::from(own.figure)] = Lot::Dead;
                fight.state[own.figure].vitals.hp = 0;
                fight.tell(|_| Event::Between(Happening::Succumbs { figure: own.figure }));
                return false;
            }
            own.rounds > 0
        });
    }
}
