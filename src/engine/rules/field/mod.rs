//! Where everyone stands: movement, places in melee, and corridors.

pub mod corridor;
pub mod flight;
pub mod halting;
pub mod melee;
pub mod movement;
pub mod rousing;
pub mod unplaced;
