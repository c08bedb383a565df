//! A fight between walls: who bars the way, who stands abreast, and who strikes from the row behind.
//!
//! On open ground no side has a barrier and everyone is in the front row, so all of this allows everything.

use crate::dice::Dice;
use crate::engine::state::{Figure, REACH, Row};
use crate::engine::{Fight, Id, Inches, View, tactics};
use crate::sides::Side;
use crate::tables::Size;

/// The real inches that a figure takes up abreast: four small, three man-sized or two large in 10 feet.
pub fn frontage(size: Size) -> Inches {
    [REACH / 4, REACH / 3, REACH / 2][size as usize - 1]
}

/// How far towards the other side's start a place is.
#[inline]
fn forwardness(side: Side, place: Inches) -> Inches {
    if side == Side::First { place } else { -place }
}

/// Finds where each side bars the way, and sorts those behind that point into rows.
#[inline]
pub fn form_rows(fight: &mut Fight<impl Dice>) {
    if let Some(feet) = fight.encounter.scenario.width {
        Side::BOTH.into_iter().for_each(|side| form_rows_of(fight, side, feet * crate::engine::state::FOOT));
    }
}

fn form_rows_of(fight: &mut Fight<impl Dice>, side: Side, width: Inches) {
    let Fight { encounter, state, scratch, .. } = fight;
    let forward = |figure: &Figure| forwardness(side, figure.place.at);
    let line = &mut scratch.victims;
    line.clone_from(&state.lines[side]);
    line.sort_by_key(|&id| -forward(&state[id]));
    // It takes one figure for each 10 feet, standing within 10 feet of each other.
    let needed = (width as usize).div_ceil(REACH as usize);
    let bars = |abreast: &&[Id]| forward(&state[abreast[0]]) - forward(&state[abreast[needed - 1]]) < REACH;
    let barrier = line.windows(needed).find(bars).map(|abreast| state[abreast[0]].place.at);
    state.sides[side].barrier = barrier;
    // Those who have a place keep it, and those who can hurt no foe give way. Else the line's order holds.
    let view = View { encounter, state };
    let is_useless = |id| view.troop(id).melee.as_ref().is_some_and(|weapon| tactics::is_useless(view, id, weapon));
    line.sort_by_key(|&id| (if state[id].turn.placed { state[id].turn.row } else { Row::Back }, is_useless(id)));
    let (mut front, mut second) = (0, 0);
    let fits = |taken: &mut Inches, figure: &Figure| {
        let fits = *taken == 0 || *taken + frontage(figure.size) <= width;
        *taken += frontage(figure.size) * Inches::from(fits);
        fits
    };
    for &id in line.iter() {
        let figure = &mut state[id];
        let depth = barrier.map_or(-1, |barrier| forwardness(side, barrier) - forward(figure));
        figure.turn.row = if depth < 0 || depth < REACH && fits(&mut front, figure) {
            Row::Front
        } else if depth <= REACH && encounter.troop(figure).has_pole_arm && fits(&mut second, figure) {
            Row::Second
        } else {
            Row::Back
        };
    }
}

/// Whether a foe's side bars the way between it and a place.
#[inline]
pub fn is_beyond_a_barrier(view: View, from: Inches, foe: Id) -> bool {
    let Figure { side, place, .. } = view.state[foe];
    view.state.sides[side].barrier.is_some_and(|barrier| {
        let barrier = forwardness(side, barrier);
        forwardness(side, from) > barrier && forwardness(side, place.at) <= barrier
    })
}

/// Whether a foe cannot be got at from a place, for its friends who bar the way.
#[inline]
pub fn is_screened(view: View, from: Inches, foe: Id) -> bool {
    view.state[foe].turn.row != Row::Front && is_beyond_a_barrier(view, from, foe)
}

#[inline]
pub fn may_strike_at_a_barrier(view: View, id: Id) -> bool {
    view.state[id].turn.row != Row::Back
}

/// At a barred way only those who fit abreast strike, and only the front row is struck.
#[inline]
pub fn allows(view: View, id: Id, foe: Id) -> bool {
    !is_beyond_a_barrier(view, view.state[id].place.at, foe)
        || view.state[foe].turn.row == Row::Front && may_strike_at_a_barrier(view, id)
}

#[inline]
pub fn strikes_from_behind(view: View, id: Id) -> bool {
    view.state[id].turn.row == Row::Second
}

/// A spear or pole arm in the second row reaches past the friend in front.
#[inline]
pub fn reach(view: View, id: Id) -> Inches {
    let Figure { side, place, .. } = &view.state[id];
    let front = view.state.sides[*side].barrier.filter(|_| strikes_from_behind(view, id));
    REACH + front.map_or(0, |front| (front - place.at).abs().min(REACH))
}
