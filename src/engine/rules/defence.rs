//! How hard a figure is to hit. Nothing else decides it (DMG 64-66, 70).

use crate::engine::compile::Troop;
use crate::engine::state::{Figure, Stance};
use crate::scenario::{Combatant, Modifiers};
use crate::tables::ArmourClass;

/// What the circumstances of an attack take from its target, or give it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exposure {
    pub without_dexterity: bool,
    pub without_shield: bool,
    pub to_a_missile: bool,
}

/// A combatant's own armour class, by whether it is charging, has no use of its Dexterity, and has
/// no use of its shield.
pub struct ArmourClasses([ArmourClass; 8]);

impl ArmourClasses {
    pub fn new(combatant: &Combatant, charge_costs_armour: bool) -> Self {
        Self(std::array::from_fn(|index| {
            let [is_charging, without_dexterity, without_shield] = [4, 2, 1].map(|bit| index & bit != 0);
            let is_charging = is_charging && charge_costs_armour;
            // A Dexterity penalty is never lost, and a charger with no bonus to lose is 1 worse.
            let lost = match -combatant.dexterity.defence {
                bonus @ 1.. if is_charging || without_dexterity => bonus,
                1.. => 0,
                _ => is_charging.into(),
            };
            let shield = combatant.armour.filter(|_| without_shield).map_or(0, |armour| armour.shield);
            combatant.ac.worsened(lost + shield)
        }))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Defence {
    pub ac: i32,
    /// What a weapon's adjustment goes by; 0 if it names no armour.
    pub armour_type: u8,
    /// Added to the attack roll.
    pub opening: i32,
}

/// `modifiers` are the figure's against this attack.
#[inline(always)]
pub fn defence(troop: &Troop, figure: &Figure, modifiers: &Modifiers, exposure: Exposure) -> Defence {
    let without_dexterity = exposure.without_dexterity | modifiers.no_dexterity;
    let without_shield = exposure.without_shield | modifiers.no_shield;
    let index = usize::from(figure.guise.is_charging()) << 2
        | usize::from(without_dexterity) << 1
        | usize::from(without_shield);
    let ac = troop.armour_classes.0[index].min(modifiers.best_ac);
    let cover = i32::from(troop.cover) * i32::from(exposure.to_a_missile);
    // A parry takes the Strength bonus to hit off attacks (PHB 104).
    let parry = i32::from(troop.parry) * i32::from(figure.guise.is(Stance::Parrying));
    Defence {
        ac: i32::from(ac.0) - cover,
        armour_type: troop.armour_types[usize::from(without_shield)],
        opening: i32::from(modifiers.opening) - i32::from(modifiers.guard) - parry,
    }
}
