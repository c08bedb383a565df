//! What a whole side agrees on as a round begins.

use super::{Intent, are_apart, declare, is_falling_back};
use crate::engine::View;
use crate::engine::compile::Castable;
use crate::engine::rules::casting;
use crate::engine::state::Id;
use crate::engine::timing::Tick;
use crate::sides::Side;

/// It bears only on those who have no orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plan {
    #[default]
    Usual,
    /// A friend is casting a burst, which would go wide if anyone ran in.
    KeepClear,
    /// No foe will come and no friend will go, so those who would stay back must fight.
    AllForward,
}

#[inline(always)]
pub fn plan(view: View, side: Side) -> Plan {
    let (friends, foes) = (&view.state.lines[side], &view.state.lines[side.other()]);
    let mut casters = view.encounter.burst_casters[side].iter().copied();
    if casters.any(|id| casts_a_burst(view, id)) {
        Plan::KeepClear
    } else if friends.iter().all(|&id| never_advances(view, id)) && are_no_threat(view, foes) {
        Plan::AllForward
    } else {
        Plan::Usual
    }
}

#[inline(never)]
fn casts_a_burst(view: View, id: Id) -> bool {
    let figure = &view.state[id];
    let has_one = casting::magic_left(view, id).any(Castable::is_a_burst);
    let can_cast = figure.vitals.stops_at == Tick::NEVER && has_one && are_apart(view, id);
    let magic = || match declare(view, id).intent {
        Intent::Cast(magic) => Some(magic),
        Intent::GoOn => figure.magic.casting.map(|casting| casting.magic),
        _ => None,
    };
    can_cast && magic().is_some_and(|magic| view.troop(id).magic[usize::from(magic)].is_a_burst())
}

#[inline]
fn never_advances(view: View, id: Id) -> bool {
    let troop = view.troop(id);
    (troop.stays_back || troop.melee.is_none()) && troop.missile.is_none()
}

#[inline(never)]
fn are_no_threat(view: View, foes: &[Id]) -> bool {
    let will_not_come = |id| view.troop(id).stays_back || is_falling_back(view, id);
    let is_spent = |id| will_not_come(id) && view.troop(id).missile.is_none() && !casts_at_all(view, id);
    foes.iter().all(|&id| view.state[id].vitals.stops_at != Tick::NEVER || is_spent(id))
}

fn casts_at_all(view: View, id: Id) -> bool {
    casting::has_magic_left(view, id)
        && matches!(declare(view, id).intent, Intent::Cast(_) | Intent::GoOn | Intent::MoveUp(_))
}
