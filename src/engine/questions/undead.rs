//! Which undead a cleric could turn (DMG 75-76).

use super::View;
use crate::engine::state::Status;
use crate::engine::tables::Id;
use crate::tables::{Turning, Undead};

/// What a cleric's next try is made on: the kind of standing foe that is easiest to turn.
pub fn next_try(view: View, id: Id) -> Option<(&'static Undead, Option<Turning>)> {
    let level = view.troop(id).turning_level.filter(|_| !view.state[id].magic.has_failed_to_turn)?;
    let level = level.checked_sub(view.state[id].vitals.levels_lost).filter(|&level| level > 0)?;
    let kind = facing(view, id).map(|(_, kind)| kind).min_by_key(|kind| kind.row)?;
    Some((kind, kind.turned_by(level)))
}

pub fn facing<'a>(view: View<'a>, cleric: Id) -> impl Iterator<Item = (Id, &'static Undead)> + 'a {
    let foes = view.state.foes(cleric).iter();
    foes.filter(move |&&foe| view.state[foe].vitals.status == Status::Standing)
        .filter_map(move |&foe| Some((foe, view.troop(foe).undead?)))
}
