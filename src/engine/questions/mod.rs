//! What can be asked of a fight as it stands. Nothing here changes it or rolls a die.

pub mod area;
pub mod defence;
pub mod dying;
pub mod enchantments;
pub mod facts;
pub mod legal;
pub mod morale;
pub mod odds;
pub mod protection;
pub mod reach;
pub mod room;
pub mod scenes;
pub mod spellwork;
pub mod summoned;
pub mod targets;
pub mod timing;
pub mod undead;
pub mod walls;

use crate::engine::state::State;
use crate::engine::tables::{Encounter, Id, Troop};

/// The fight as it stands, for whatever reads and never writes.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub encounter: &'a Encounter,
    pub state: &'a State,
}

impl<'a> View<'a> {
    pub fn troop(self, id: Id) -> &'a Troop {
        &self.encounter.troops[usize::from(self.state[id].troop)]
    }
}
