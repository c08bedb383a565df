//! What a whole side agrees on as a round begins.

use super::Policy;
use crate::engine::questions::{View, legal, reach, spellwork};
use crate::engine::state::{Intent, Plan, Tick};
use crate::engine::tables::{Id, Troop};
use crate::sides::Side;

impl Policy {
    pub fn plan(&self, view: View, side: Side) -> Plan {
        let (friends, foes) = (&view.state.lines[side], &view.state.lines[side.other()]);
        if view.encounter.burst_casters[side].iter().any(|&id| self.casts_a_burst(view, id)) {
            Plan::KeepClear
        } else if friends.iter().all(|&id| never_advances(view.troop(id)))
            && foes.iter().all(|&id| self.is_no_threat(view, id))
        {
            Plan::AllForward
        } else {
            Plan::Usual
        }
    }

    fn casts_a_burst(&self, view: View, id: Id) -> bool {
        let figure = &view.state[id];
        let can_cast = figure.vitals.stops_at == Tick::NEVER
            && reach::are_apart(view.state, id)
            && spellwork::magic_left(view, id).any(|own| own.is_a_burst);
        let magic = || match self.declare(view, id).intent {
            Intent::Cast(magic) => Some(magic),
            Intent::GoOn => figure.magic.casting.map(|casting| casting.magic),
            _ => None,
        };
        can_cast && magic().is_some_and(|magic| view.troop(id).magic[usize::from(magic)].is_a_burst)
    }

    fn is_no_threat(&self, view: View, id: Id) -> bool {
        let (figure, troop) = (&view.state[id], view.troop(id));
        let casts = || {
            spellwork::has_magic_left(view, id)
                && matches!(self.declare(view, id).intent, Intent::Cast(_) | Intent::GoOn | Intent::MoveUp(_))
        };
        let will_not_come = troop.stays_back || legal::is_falling_back(figure);
        figure.vitals.stops_at != Tick::NEVER || will_not_come && troop.missile.is_none() && !casts()
    }
}

fn never_advances(troop: &Troop) -> bool {
    (troop.stays_back || troop.melee.is_none()) && troop.missile.is_none()
}
