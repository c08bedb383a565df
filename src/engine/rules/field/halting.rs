//! Figures who are stopped on their way.

use super::movement;
use crate::dice::Dice;
use crate::engine::questions::scenes;
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::state::Act;
use crate::engine::tables::{Id, Inches};

/// One who is felled, slept or held moves no further.
pub fn halt(fight: &mut Fight<impl Dice>, id: Id, now: &Act) {
    if fight.state[id].this_round.moves != 0 {
        halt_in(fight, id, scenes::scene(fight.view(), now));
    }
}

pub fn halt_in(fight: &mut Fight<impl Dice>, id: Id, scene: i32) {
    halt_at(fight, id, fight.state[id].place_at(scene), scene);
}

/// Ends a move at a place on its way, which it had not passed by some scene.
pub fn halt_at(fight: &mut Fight<impl Dice>, id: Id, at: Inches, scene: i32) {
    let figure = &mut fight.state[id];
    let short_by = figure.place.at - at;
    if short_by != 0 {
        figure.this_round.moves -= short_by;
        figure.place.is_charging = false;
        movement::put(fight, id, at);
        fight.tell(|view| Event::Halts {
            actor: id,
            at: view.state[id].place.at,
            after_segment: ((scene..11).find(|&scene| view.state[id].place_at(scene) == at).unwrap_or(11) - 1).max(0)
                as u8,
        });
    }
}
