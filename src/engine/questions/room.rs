//! How many can stand round a foe (DMG 69).

use super::{View, reach};
use crate::engine::state::{Figure, Row};
use crate::engine::tables::{Bearing, Id, Needs, ROOM};
use crate::tables::Size;

pub fn share(attacker: Size, foe: &Figure) -> u8 {
    foe.shares[attacker as usize - 1]
}

/// Room is only taken where there can be a crowd, so elsewhere there is always some.
pub fn has_room(attacker: Size, foe: &Figure) -> bool {
    fits(foe.this_round.crowding, share(attacker, foe))
}

/// Whether one more share of the room round a foe can be had, when so much is `taken`.
#[inline(always)]
pub fn fits(taken: u8, share: u8) -> bool {
    u32::from(taken) + u32::from(share) <= ROOM.into()
}

/// The size for which a figure must find room. There is always some where there can be no crowd, and a pole
/// arm that reaches over a friend takes none.
pub fn needed_by(view: View, id: Id) -> Option<Size> {
    let figure = &view.state[id];
    (view.encounter.needs.intersects(Needs::CROWD) && figure.this_round.row != Row::Second).then_some(figure.size)
}

/// Where the next to come at a foe stands. Nobody gets round one whose side bars the way.
pub fn next_bearing(View { encounter, state }: View, id: Id, target: Id) -> Bearing {
    let (figure, foe) = (&state[id], &state[target]);
    if reach::is_beyond_a_barrier(state, figure.place.at, foe) {
        return Bearing::Front;
    }
    Bearing::new(&encounter.rules, foe.this_round.crowding, share(figure.size, foe))
}
