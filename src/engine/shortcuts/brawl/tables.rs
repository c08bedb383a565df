//! What a brawl needs to know besides the blows, filled in by asking the plain rules.

use super::riders::{Rider, Riders, healing};
use crate::dice::Seeded;
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::shortcuts::tables::Tables;
use crate::engine::tables::{Bearing, Encounter, Id, Needs, Troop};
use crate::scenario::{Incapacity, Modifiers, TraitId, Trigger};
use crate::sides::Side;

/// Strikers to whom the same foes are open.
#[derive(PartialEq)]
pub struct Taste {
    pub side: Side,
    /// Its place among a foe's shares of room.
    pub size: usize,
    /// By troop, whether their weapons can hurt it.
    pub can_hurt: Vec<bool>,
}

/// A figure that has something to do as a round ends.
pub struct Restless {
    pub id: Id,
    /// The hit points that come back, by the rounds that it has been hurt; empty if none ever do.
    pub healing: Vec<i32>,
}

pub struct BrawlTables {
    pub shared: Tables,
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
                let can_hurt = encounter.troops.iter().map(|foe| foe.side == troop.side || hurts(foe)).collect();
                let taste = Taste { side: troop.side, size: opening[troop.members.start].size as usize - 1, can_hurt };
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
        Some(Self {
            riders: Riders { probe: &mut probe }.all(&shared),
            shared,
            tastes,
            taste_of,
            bearings: std::array::from_fn(bearing),
            restless,
            calls_all_up: triggers.has(Trigger::Declaring) || triggers.has(Trigger::Always),
        })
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
