//! Blows and shots, and the wounds that they leave.

pub mod attack;
pub mod damage;
pub mod hits;
pub mod missiles;
pub mod other_foes;
pub mod out;
pub mod routine;
