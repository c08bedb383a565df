//! How hard a figure is to hit. Nothing else decides it (DMG 64-66, 70).

use crate::engine::state::{Figure, Stance};
use crate::engine::tables::{Exposure, Troop};
use crate::scenario::Modifiers;

#[derive(Clone, Copy, Debug)]
pub struct Defence {
    pub ac: i32,
    /// What a weapon's adjustment goes by; 0 if it names no armour.
    pub armour_type: u8,
    /// Added to the attack roll.
    pub opening: i32,
}

/// `modifiers` are the figure's against this attack.
pub fn defence(troop: &Troop, figure: &Figure, modifiers: &Modifiers, exposure: Exposure) -> Defence {
    let without_dexterity = exposure.without_dexterity | modifiers.no_dexterity;
    let without_shield = exposure.without_shield | modifiers.no_shield;

    let ac =
        troop.armour_classes.when(figure.place.is_charging, without_dexterity, without_shield).min(modifiers.best_ac);
    let cover = i32::from(troop.cover) * i32::from(exposure.to_a_missile);
    // A parry takes the Strength bonus to hit off attacks (PHB 104).
    let parry = i32::from(troop.parry) * i32::from(figure.this_round.stance == Stance::Parrying);
    Defence {
        ac: i32::from(ac.0) - cover,
        armour_type: troop.armour_types[usize::from(without_shield)],
        opening: i32::from(modifiers.opening) - i32::from(modifiers.guard) - parry,
    }
}
