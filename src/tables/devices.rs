//! Wands and rods, and the segments that each function takes.

use serde::Deserialize;

use super::{lookup, table};
use crate::names::{self, Typed};

table!(DEVICES: Device = "devices.csv");

/// One function of a device.
#[derive(Debug, Deserialize)]
pub struct Device {
    pub name: String,
    pub function: String,
    pub segments: u16,
    /// The caster's level at which it works.
    pub level: u8,
    pub twice_a_round: bool,
}

impl Device {
    /// Staves have no rows of their own: each takes 2 segments and works at level 8.
    pub const STAFF: (u16, u8) = (2, 8);
    /// About what a wand has when it is found (DMG 132).
    pub const USUAL_CHARGES: u8 = 90;

    pub fn all() -> &'static [Self] {
        &DEVICES
    }

    /// The functions that a name may mean: `wand of fire` has four; `wand of fire (fireball)`
    /// and `wand of fireballs` have one.
    pub fn functions(text: &str) -> Vec<&'static Self> {
        let typed = Typed::new(text);
        let item = lookup("device", &DEVICES, |device| &device.name, text).map(|(device, _)| &device.name);
        let meant = |device: &&Self| match item {
            Some(name) => device.name == *name,
            None => [device.full_name(), device.by_function()].iter().any(|name| typed.spells(&names::squash(name))),
        };
        DEVICES.iter().filter(meant).collect()
    }

    /// The name by its function alone: `wand of fireball`.
    pub fn by_function(&self) -> String {
        format!("{} of {}", self.name.split(' ').next().unwrap_or_default(), self.function)
    }

    /// The names under which its effect may be defined, the nearest first.
    pub fn effect_names(&self) -> [String; 3] {
        [self.full_name(), self.name.clone(), self.function.clone()]
    }

    /// The name with its function: `wand of fire (fireball)`.
    pub fn full_name(&self) -> String {
        format!("{} ({})", self.name, self.function)
    }
}
