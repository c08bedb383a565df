//! What a brawl needs to know besides the blows, filled in by asking the plain rules.

use std::ops::Range;

use super::riders::{Rider, Riders, healing};
use crate::dice::Seeded;
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::shortcuts::tables::{Chances, Tables, Timing};
use crate::engine::tables::{Bearing, Encounter, Id, Needs, Troop};
use crate::scenario::{Incapacity, Modifiers, TraitId, Trigger};
use crate::sides::Side;

const BEARINGS: [Bearing; 3] = [Bearing::Front, Bearing::Flank, Bearing::Rear];

/// Strikers to whom the same foes are open.
#[derive(PartialEq)]
pub struct Taste {
    pub side: Side,
    /// Its place among a foe's shares of room.
    pub size: usize,
    /// By troop, whether their weapons can hurt it.
    pub can_hurt: Vec<bool>,
    pub is_choosy: bool,
}

/// A figure that has something to do as a round ends.
pub struct Restless {
    pub id: Id,
    /// The hit points that come back, by the rounds that it has been hurt; empty if none ever do.
    pub healing: Vec<i32>,
}

/// The blows that one striker lands at one moment, on one kind of foe and from one bearing.
pub struct Flurry {
    /// Among the planned.
    pub blows: Range<u32>,
    pub rank: u16,
    pub bearing: Bearing,
    pub could_wound: bool,
    pub meets_a_shield: bool,
}

pub struct Planned {
    /// Which of the actor's dice it uses.
    pub nth: u16,
    pub chances: Chances,
    /// Something rides on any face of the d20 above this.
    pub plain_up_to: u8,
}

pub struct BrawlTables {
    pub shared: Tables,
    /// For each cell and bearing in turn, its stretch of the flurries.
    cells: Vec<Range<u32>>,
    pub flurries: Vec<Flurry>,
    pub planned: Vec<Planned>,
    pub tastes: Vec<Taste>,
    /// By troop; `None` if it has no weapon.
    pub taste_of: Vec<Option<u8>>,
    /// By where round a foe the middle of a striker's place is.
    pub bearings: [Bearing; 1 << u8::BITS],
    /// Laid out as the chances are; empty if nothing rides on any hit.
    pub riders: Vec<Option<Rider>>,
    pub restless: Vec<Restless>,
    /// Those who wait behind are called up for every round.
    pub calls_all_up: bool,
}

impl BrawlTables {
    pub fn new(&Fight { encounter, policy, opening, dice, .. }: &Fight<Seeded>) -> Option<Self> {
        let shared = Tables::new(encounter, opening)?;
        let mut probe = Fight::new(encounter, policy, opening, dice, false);
        let (mut tastes, mut taste_of, mut restless) = (Vec::new(), Vec::new(), Vec::new());
        for troop in &encounter.troops {
            taste_of.push(troop.melee.as_ref().map(|weapon| {
                let hurts = |foe: &Troop| protection::can_hurt(probe.view(), weapon, foe.members.start);
                let can_hurt: Vec<bool> =
                    encounter.troops.iter().map(|foe| foe.side == troop.side || hurts(foe)).collect();
                let (size, is_choosy) = (opening[troop.members.start].size as usize - 1, can_hurt.contains(&false));
                let taste = Taste { side: troop.side, size, can_hurt, is_choosy };
                tastes.iter().position(|known| *known == taste).unwrap_or_else(|| {
                    tastes.push(taste);
                    tastes.len() - 1
                }) as u8
            }));
            let triggers = troop.opening_modifiers.triggers;
            let heals = triggers.has(Trigger::EndOfRound);
            if heals || !triggers.is_empty() && encounter.traits.most_rounds_hurt > 0 {
                let healing = if heals { healing(&mut probe, troop)? } else { Vec::new() };
                restless.extend(troop.members.clone().map(|id| Restless { id, healing: healing.clone() }));
            }
        }
        let triggers = encounter.traits.triggers;
        let has_room_for_all = !encounter.needs.intersects(Needs::CROWD);
        let bearing = |middle: usize| Bearing::new(&encounter.rules, middle as u8 * u8::from(!has_room_for_all), 0);
        let mut tables = Self {
            planned: Vec::new(),
            cells: Vec::new(),
            flurries: Vec::new(),
            riders: Riders { probe: &mut probe }.all(&shared),
            shared,
            tastes,
            taste_of,
            bearings: std::array::from_fn(bearing),
            restless,
            calls_all_up: triggers.has(Trigger::Declaring) || triggers.has(Trigger::Always),
        };
        (0..tables.shared.cells()).for_each(|cell| tables.plan(encounter, cell));
        Some(tables)
    }

    fn plan(&mut self, encounter: &Encounter, cell: usize) {
        let [troop, foe] = self.shared.troops_of(cell);
        for bearing in BEARINGS {
            let first = self.flurries.len() as u32;
            for together in self.shared.timings(cell).chunk_by(|one, other| one.rank == other.rank) {
                let start = self.planned.len();
                for &Timing { nth, .. } in together {
                    let place = self.shared.place(troop, nth, foe) + bearing as usize;
                    let chances = self.shared.chances[place];
                    let has_a_rider = matches!(self.riders.get(place), Some(Some(_)));
                    self.planned.push(Planned {
                        nth,
                        chances,
                        plain_up_to: if has_a_rider { chances.needed } else { 20 },
                    });
                }
                self.flurries.push(Flurry {
                    blows: start as u32..self.planned.len() as u32,
                    rank: together[0].rank,
                    bearing,
                    could_wound: self.planned[start..].iter().any(|own| own.chances.could_wound),
                    meets_a_shield: bearing == Bearing::Front && encounter.troops[foe].shield_stops > 0,
                });
            }
            self.cells.push(first..self.flurries.len() as u32);
        }
    }

    #[inline(always)]
    pub fn flurries_of(&self, cell: usize, bearing: Bearing) -> Range<u32> {
        self.cells[cell * BEARINGS.len() + bearing as usize].clone()
    }
}

/// Whether all that a condition does to one of a troop is to leave it helpless or dead, so that the tables still hold.
pub fn only_stops(encounter: &Encounter, troop: &Troop, which: TraitId) -> bool {
    let condition = &encounter.traits[which];
    let others = |conditions| troop.parts.all.in_force(conditions).filter(|part| part.of != which).count();
    let incapacity = condition.modifiers.incapacity;
    matches!(incapacity, Incapacity::Helpless | Incapacity::Slain)
        && condition.modifiers == Modifiers { incapacity, ..Modifiers::NONE }
        && condition.parts.iter().all(|part| part.reaction.is_none() && !part.varies())
        && others(troop.conditions) == others(troop.conditions | condition.bit)
}
