//! The fallen who are not yet dead (DMG 82).

use super::View;
use crate::engine::state::{Figure, Status};
use crate::engine::tables::{Id, Needs};
use crate::scenario::Incapacity;
use crate::sides::Side;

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

/// Of a side's bleeding, the one who has the fewest hit points still to lose, and how many.
pub fn nearest_to_death(view @ View { encounter, state }: View, side: Side) -> Option<(i32, Id)> {
    if !encounter.needs.intersects(Needs::BLEEDING) || state.sides[side].census.figures[Status::Slain as usize] == 0 {
        return None;
    }
    let troops = encounter.troops.iter().filter(|troop| troop.side == side && troop.can_be_down());
    let left = |id: Id| state[id].vitals.hp - i32::from(state[id].vitals.bled) - view.troop(id).dies_at;
    troops.flat_map(|troop| troop.members.clone()).filter(|&id| is_bleeding(view, id)).map(|id| (left(id), id)).min()
}
