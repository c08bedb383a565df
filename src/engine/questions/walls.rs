//! Where a wall can be raised, whom it parts, and how near it one may come.

use super::View;
use super::reach::{Scene, forwardness};
use crate::engine::state::{State, Zone};
use crate::engine::tables::{Id, Inches, REACH};
use crate::scenario::Wall;

pub fn all(state: &State) -> impl Iterator<Item = &Zone> {
    state.zones.iter().filter(|zone| zone.is_a_wall)
}

pub fn rule<'a>(view: View<'a>, zone: &Zone) -> &'a Wall {
    view.encounter.effects[zone.effect as usize].rule.wall().expect("only a wall is asked for its rule")
}

/// The number of walls between a place and the start of the line. Two who differ in it have a wall between them.
pub fn cell(state: &State, place: Inches) -> u8 {
    all(state).filter(|wall| wall.centre < place).count() as u8
}

/// How far a place is beyond a wall, as its caster sees it; negative on the near side.
pub fn depth(state: &State, wall: &Zone, place: Inches) -> Inches {
    forwardness(state[wall.source].side, place - wall.centre)
}

/// Where a figure is as a wall goes up. The caster's friends know that it is coming, and have not run on past it
/// unless they are in melee already.
pub fn place_as_it_rises(state: &State, caster: Id, id: Id, scene: Scene) -> Inches {
    let figure = &state[id];
    let has_met = figure.this_round.placed && i32::from(figure.conduct.key.contact()) < scene.unwrap_or(0);
    let holds_back =
        figure.side == state[caster].side && !has_met && forwardness(figure.side, figure.this_round.moves) > 0;
    figure.place_in(scene.map(|scene| if holds_back { 0 } else { scene }))
}

/// Where a caster puts a wall: with all its friends behind it, and as near the foes beyond as its range allows.
/// A solid one needs ground that is clear of the melee, and so may shut off only the rear ranks.
pub fn site(View { state, .. }: View, caster: Id, wall: &Wall, range: Inches, scene: Scene) -> Option<Inches> {
    let side = state[caster].side;
    let forward = |&id: &Id| forwardness(side, place_as_it_rises(state, caster, id, scene));
    let front = state.lines[side].iter().map(forward).max()?;
    let least = front + if wall.is_solid { REACH + 1 } else { 1 };
    let foe = state.foes(caster).iter().map(forward).filter(|&foe| foe > least).min()?;
    let farthest = forward(&caster) + range;
    (farthest >= front).then(|| forwardness(side, farthest.max(front + REACH + 1).min(foe - 1)))
}

/// The nearest place to a wall, on the side of `from`, for one who does not pass it: out of reach of the far side,
/// or out of its heat.
pub fn brink(view: View, wall: &Zone, from: Inches) -> Inches {
    let is_beyond = depth(view.state, wall, from) > 0;
    let depth = if is_beyond { rule(view, wall).heat.len() as Inches * REACH + 1 } else { -REACH - 1 };
    wall.centre + forwardness(view.state[wall.source].side, depth)
}

/// The stretch of the line to which one who stands at `from` is kept, by solid walls and those that it does not dare.
pub fn bounds(view: View, from: Inches, dares: impl Fn(&Zone) -> bool) -> [Inches; 2] {
    let [mut least, mut most] = [Inches::MIN / 2, Inches::MAX / 2];
    for wall in all(view.state).filter(|wall| rule(view, wall).is_solid || !dares(wall)) {
        if wall.centre < from {
            least = least.max(brink(view, wall, from).min(from));
        } else {
            most = most.min(brink(view, wall, from).max(from));
        }
    }
    [least, most]
}
