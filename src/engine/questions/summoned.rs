//! Who is left to be summoned.

use crate::engine::state::{State, Status};
use crate::engine::tables::{Encounter, Id, Troop};
use crate::scenario::{Creature, Summons};

/// Each row of a summoning's list, with the troop that stands ready for it. There are none for one who is itself summoned.
pub fn rows<'e, 's>(
    encounter: &'e Encounter,
    summoner: u16,
    summons: &'s Summons,
) -> impl Iterator<Item = (&'s Creature, &'e Troop)> {
    let scenario = &encounter.scenario;
    let all = scenario.summoned.iter().zip(&encounter.troops[scenario.combatants.len()..]);
    let own = all.filter(move |(own, _)| own.by == usize::from(summoner) && std::ptr::eq(&*own.summons, summons));
    summons.creatures.iter().zip(own.map(|(_, troop)| troop))
}

/// One of a troop who has not come, and is not on its way.
pub fn uncalled(state: &State, troop: &Troop) -> Option<Id> {
    troop.members.clone().find(|&id| state[id].vitals.status == Status::Absent && !state.is_on_its_way(id))
}
