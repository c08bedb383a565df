//! The fallen who are not yet dead (DMG 82).

use super::View;
use crate::engine::state::{Figure, Status};
use crate::engine::tables::{Id, Needs};
use crate::scenario::Incapacity;
use crate::sides::Side;

/// One who has so few hit points still to bleed cannot wait for the fight to end.
pub const AT_DEATHS_DOOR: i32 = 3;

/// Under a rule for dying, one who has fallen may be only down; and so is one who can rise, while any of its side stands.
pub fn is_dead(view: View, id: Id) -> bool {
    let Figure { vitals, side, .. } = &view.state[id];
    vitals.status == Status::Slain
        && (vitals.incapacity == Incapacity::Slain
            || view.troop(id).is_dead(vitals.hp, vitals.bled)
                && (!can_rise(&view.state[id]) || view.state.is_beaten(*side)))
}

/// Whether healing could put one who is down back on its feet.
pub fn can_rise(Figure { vitals, modifiers, .. }: &Figure) -> bool {
    modifiers.rises
        && vitals.incapacity != Incapacity::Slain
        && vitals.hp + vitals.curable() > modifiers.falls_at.into()
}

pub fn is_bleeding(view: View, id: Id) -> bool {
    let figure = &view.state[id];
    figure.vitals.status == Status::Slain && !figure.vitals.is_bound && !can_rise(figure) && !is_dead(view, id)
}

/// Each of a side's bleeding, after the hit points that it has still to lose.
pub fn bleeding(view @ View { encounter, state }: View, side: Side) -> impl Iterator<Item = (i32, Id)> {
    let are_any =
        encounter.needs.intersects(Needs::BLEEDING) && state.sides[side].census.figures[Status::Slain as usize] > 0;
    let troops = if are_any { &encounter.troops[..] } else { &[] };
    let troops = troops.iter().filter(move |troop| troop.side == side && troop.can_be_down());
    let left = move |id: Id| view.troop(id).left_to_bleed(state[id].vitals.hp, state[id].vitals.bled);
    troops
        .flat_map(|troop| troop.members.clone())
        .filter(move |&id| is_bleeding(view, id))
        .map(move |id| (left(id), id))
}

/// Whether one of a side could leave the melee for a friend who is at death's door, since the rest can keep every foe busy.
pub fn calls_from_the_melee(view: View, side: Side) -> bool {
    view.state.standing(side) > view.state.standing(side.other())
        && bleeding(view, side).any(|(left, _)| left <= AT_DEATHS_DOOR)
}
