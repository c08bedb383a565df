//! Which undead a cleric could turn (DMG 75-76).

use super::View;
use super::reach::{Radius, Scene};
use crate::engine::state::Status;
use crate::engine::tables::{FOOT, Id};
use crate::tables::{Turning, Undead};

/// What a cleric's next try is made on: the kind of standing foe in range that is easiest to turn.
pub fn next_try(view: View, id: Id, scene: Scene) -> Option<(&'static Undead, Option<Turning>)> {
    let level = view.troop(id).turning_level.filter(|_| !view.state[id].magic.has_failed_to_turn)?;
    let level = level.checked_sub(view.state[id].vitals.levels_lost).filter(|&level| level > 0)?;
    let kind = facing(view, id, scene).map(|(_, kind)| kind).min_by_key(|kind| kind.row)?;
    Some((kind, kind.turned_by(level)))
}

pub fn range(view: View, cleric: Id, scene: Scene) -> Radius {
    Radius::new(&view.state[cleric], FOOT * view.encounter.rules.options.casting.turning_range, scene)
}

pub fn facing<'a>(view: View<'a>, cleric: Id, scene: Scene) -> impl Iterator<Item = (Id, &'static Undead)> + 'a {
    let (foes, range) = (view.state.foes(cleric).iter(), range(view, cleric, scene));
    foes.filter(move |&&foe| view.state[foe].vitals.status == Status::Standing && range.takes_in(&view.state[foe]))
        .filter_map(move |&foe| Some((foe, view.troop(foe).undead?)))
}
