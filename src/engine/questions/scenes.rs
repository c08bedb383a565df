//! How far the round's movement has gone when an act is played.

use super::View;
use super::reach::Scene;
use crate::engine::state::{Act, ActKind, Segment};
use crate::engine::tables::Id;

pub fn moves_by_turns(view: View) -> bool {
    let options = &view.encounter.rules.options;
    options.movement.by_turns && (view.state.round > 0 || options.surprise.whole_round)
}

/// 1 if its side moves first, as both do on a tie, and else 2.
pub fn turn_to_move(view: View, id: Id) -> i32 {
    let (own, foe) = (view.state.die(id), view.state.die(view.state[id].conduct.target));
    1 + i32::from(view.encounter.rules.options.initiative.beats(foe, own))
}

/// The act's [`scene`], if anyone moves this round.
pub fn scene_if_any(view: View, act: &Act) -> Scene {
    view.state.moved.then(|| scene(view, act).clamp(0, 11))
}

/// The segment at whose start everyone stands where an act finds them.
pub fn scene(view: View, act: &Act) -> i32 {
    let own = scene_by_its_segment(view, act);
    if act.moved_until > 0 { own.max(i32::from(act.moved_until) + 1) } else { own }
}

fn scene_by_its_segment(view: View, act: &Act) -> i32 {
    const BEFORE_MOVING: i32 = 0;
    const AFTER_MOVING: i32 = 11;
    let key = view.state[act.actor].conduct.key;
    match (act.kind, act.segment) {
        (ActKind::Interval, _) => AFTER_MOVING,
        (ActKind::Flight, _) => BEFORE_MOVING,
        (ActKind::Morale, _) if moves_by_turns(view) => turn_to_move(view, act.actor),
        _ if moves_by_turns(view) => 1 + turn_to_move(view, act.actor).max(key.contact().into()),
        (ActKind::Blow, _) if view.state.round == 0 => AFTER_MOVING,
        (_, _) if view.state.round == 0 => BEFORE_MOVING,
        (ActKind::Blow, Segment::NONE)
            if view.encounter.rules.options.movement.strike_after_closing || key.charge() =>
        {
            AFTER_MOVING
        }
        // With no segment to go by, a first attack comes before anyone moves, and the rest after.
        (ActKind::Blow | ActKind::Gaze, Segment::NONE) => BEFORE_MOVING,
        (ActKind::Shot, Segment::NONE) if act.pass == 1 => BEFORE_MOVING,
        (_, Segment::NONE) => AFTER_MOVING,
        // A blow may find those who arrive in its own segment.
        (ActKind::Blow, segment) => segment.rounded_up().max(key.contact().into()) + 1,
        (_, segment) => segment.rounded_up(),
    }
}
