//! What the circumstances of an attack are worth (DMG 64-66, 70).

use crate::scenario::Combatant;
use crate::tables::ArmourClass;

/// What the circumstances of an attack take from its target, or give it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exposure {
    pub without_dexterity: bool,
    pub without_shield: bool,
    pub to_a_missile: bool,
    /// It comes from the side or behind, for traits that guard only the front.
    pub from_the_flank: bool,
}

impl Exposure {
    pub const FLANKED: Self =
        Self { without_dexterity: true, without_shield: true, to_a_missile: false, from_the_flank: true };
}

/// A combatant's own armour class, by whether it is charging, has no use of its Dexterity, and has
/// no use of its shield.
pub struct ArmourClasses([[[ArmourClass; 2]; 2]; 2]);

impl ArmourClasses {
    pub fn new(combatant: &Combatant, charge_costs_armour: bool) -> Self {
        let class = |is_charging: bool, without_dexterity: bool, without_shield: bool| {
            let is_charging = is_charging && charge_costs_armour;
            // A Dexterity penalty is never lost, and a charger with no bonus to lose is 1 worse.
            let lost = match -combatant.dexterity.defence {
                bonus @ 1.. if is_charging || without_dexterity => bonus,
                1.. => 0,
                _ => is_charging.into(),
            };
            let shield = combatant.armour.filter(|_| without_shield).map_or(0, |armour| armour.shield);
            combatant.ac.worsened(lost + shield)
        };
        let both = [false, true];
        Self(both.map(|charging| both.map(|clumsy| both.map(|unshielded| class(charging, clumsy, unshielded)))))
    }

    pub fn when(&self, is_charging: bool, without_dexterity: bool, without_shield: bool) -> ArmourClass {
        self.0[usize::from(is_charging)][usize::from(without_dexterity)][usize::from(without_shield)]
    }
}

/// What the circumstances add to an attack.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to_hit: i32,
    pub damage: i32,
    pub damage_times: i32,
    pub exposure: Exposure,
}

impl Edge {
    pub const NONE: Self = Self {
        to_hit: 0,
        damage: 0,
        damage_times: 1,
        exposure: Exposure {
            without_dexterity: false,
            without_shield: false,
            to_a_missile: false,
            from_the_flank: false,
        },
    };
}
