//! How many can stand round a foe (DMG 69).

use super::corridor;
use crate::dice::Dice;
use crate::engine::compile::Needs;
use crate::engine::state::Figure;
use crate::engine::{Fight, Id, View};
use crate::rules::Ruleset;
use crate::scenario::Scenario;
use crate::sides::Side;
use crate::tables::Size;

/// The room around any figure. An attacker takes up a share of it.
pub const ROOM: u8 = 240;

/// The share that an attacker of each size takes, from how many of that size fit round the target (DMG 69).
pub fn shares(rules: &Ruleset, target: Size) -> [u8; 3] {
    rules.options.attacks.room[target as usize - 1].map(|fit| ROOM / fit)
}

#[inline]
pub fn share(attacker: Size, foe: &Figure) -> u8 {
    foe.shares[attacker as usize - 1]
}

/// Whether a side has more strikers than could fit round one of its foes.
pub fn can_crowd(scenario: &Scenario, rules: &Ruleset) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let most =
            |size: Size| scenario.on_side(side.other()).map(|foe| shares(rules, foe.size)[size as usize - 1]).max();
        let strikers = scenario.on_side(side).filter(|one| {
            one.melee.is_some()
                || one.magic.iter().flat_map(|magic| &magic.delivery).any(|own| own.is_a_hostile_touch())
        });
        strikers.map(|one| one.count * usize::from(most(one.size).unwrap_or(0))).sum::<usize>() > ROOM.into()
    })
}

/// Room is only taken where there can be a crowd, so elsewhere there is always some.
#[inline]
pub fn has_room(attacker: Size, foe: &Figure) -> bool {
    u32::from(foe.turn.crowding) + u32::from(share(attacker, foe)) <= ROOM.into()
}

/// Takes a place round a foe, if there is one. `is_limited` is false where there can be no crowd.
#[inline(always)]
pub(super) fn take_room(foe: &mut Figure, attacker: Size, is_limited: bool) -> bool {
    let fits = !is_limited || has_room(attacker, foe);
    if fits && is_limited {
        foe.turn.crowding += share(attacker, foe);
    }
    fits
}

/// A pole arm that reaches over a friend takes no room.
pub(super) fn needs_room(view: View, id: Id) -> bool {
    view.encounter.needs.has(Needs::CROWD) && !corridor::strikes_from_behind(view, id)
}

pub(super) fn take_room_at(fight: &mut Fight<impl Dice>, id: Id, target: Id) -> bool {
    let (size, is_limited) = (fight.state[id].size, needs_room(fight.view(), id));
    take_room(&mut fight.state[target], size, is_limited)
}
