//! What a figure's traits come to against one attack or effect.

use super::View;
use crate::engine::tables::{Effect, Id, Kinds, Weapon};
use crate::scenario::{Modifiers, Takes};

/// A figure's modifiers against an attack or an effect of these kinds.
pub fn against(view: View, id: Id, kinds: Kinds) -> Modifiers {
    attacking(view, id, kinds, Kinds::default())
}

/// How much of an attack or an effect of these kinds gets through to a figure.
#[inline(always)]
pub fn takes(view: View, id: Id, kinds: Kinds) -> Takes {
    let figure = &view.state[id];
    if !figure.modifiers.varies {
        return figure.modifiers.takes;
    }
    view.troop(id)
        .parts
        .warding
        .in_force(figure.conditions)
        .filter(|part| part.holds_against(kinds) && part.holds_wielding(Kinds::default()))
        .fold(figure.modifiers.takes, |least, part| least.max(part.modifiers.takes))
}

/// A figure's modifiers against a foe of some kinds, with an attack of others.
pub fn attacking(view: View, id: Id, foe: Kinds, attack: Kinds) -> Modifiers {
    view.troop(id)
        .parts
        .varying
        .in_force(view.state[id].conditions)
        .filter(|part| part.holds_against(foe) && part.holds_wielding(attack))
        .fold(view.state[id].modifiers, |all, part| all.and(part.modifiers))
}

/// The best of a figure's percent chances to resist an effect from a source of this level.
pub fn resistance(view: View, id: Id, kinds: Kinds, level: u8) -> i32 {
    view.troop(id)
        .parts
        .resisting
        .in_force(view.state[id].conditions)
        .filter(|part| part.holds_against(kinds))
        .fold(0, |best, part| best.max(part.resistance.against_level(level)))
}

/// What gets through of so many points. Half rounds down.
pub fn taken(points: i32, takes: Takes) -> i32 {
    match takes {
        Takes::All => points,
        Takes::Half => points >> 1,
        Takes::Nothing => 0,
    }
}

#[inline(always)]
pub fn can_hurt(view: View, weapon: &Weapon, foe: Id) -> bool {
    !weapon.may_be_useless || weapon.attacks.iter().any(|attack| takes(view, foe, attack.kinds) != Takes::Nothing)
}

/// Whether a figure's traits ward an effect off altogether.
#[inline(always)]
pub fn is_proof(view: View, effect: &Effect, id: Id) -> bool {
    view.state[id].conditions.intersects(effect.stopped_by) || takes(view, id, effect.kinds) == Takes::Nothing
}

/// Whether a figure has a melee weapon, and every foe is proof against it.
#[inline(always)]
pub fn is_unable_to_hurt(view: View, id: Id) -> bool {
    let can_hurt_a_foe = |weapon| view.state.foes(id).iter().any(|&foe| can_hurt(view, weapon, foe));
    view.troop(id).melee.as_ref().is_some_and(|weapon| weapon.may_be_useless && !can_hurt_a_foe(weapon))
}
