//! Where everyone stands: movement, places in melee, corridors, walls, and those who come late.

pub mod arrivals;
pub mod corridor;
pub mod flight;
pub mod halting;
pub mod melee;
pub mod movement;
pub mod rousing;
pub mod unplaced;
pub mod walls;
