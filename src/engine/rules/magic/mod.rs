//! Spells, and creatures' traits, which share their effects.

pub mod auras;
pub mod casting;
pub mod charges;
pub mod conditions;
pub mod crowds;
pub mod dispelling;
pub mod drain;
pub mod effects;
pub mod lashing;
pub mod lingering;
pub mod sanctuary;
pub mod saves;
pub mod splash;
pub mod triggers;
pub mod turning;
pub mod victims;
pub mod zones;
