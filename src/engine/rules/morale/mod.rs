//! Fights that end by nerve or by talk.

pub mod checks;
pub mod parley;
