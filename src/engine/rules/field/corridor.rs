//! A fight between walls: who bars the way, who stands abreast, and who strikes from the row behind.

use crate::dice::Dice;
use crate::engine::questions::{View, protection, reach};
use crate::engine::rules::Fight;
use crate::engine::state::{Figure, GivesWay, Row};
use crate::engine::tables::{FOOT, Id, Inches, REACH, ground};
use crate::sides::Side;

/// Finds where each side bars the way, and sorts those behind that point into rows.
pub fn form_rows(fight: &mut Fight<impl Dice>) {
    if let Some(feet) = fight.encounter.scenario.width {
        Side::BOTH.into_iter().for_each(|side| form_rows_of(fight, side, feet * FOOT));
    }
}

/// Whether the front row has a place for one who is behind it, besides those who are charging up already.
pub fn has_a_gap(View { encounter, state }: View, id: Id) -> bool {
    let friends = state.lines[state[id].side].iter().filter(|&&friend| friend != id).map(|&friend| &state[friend]);
    let mut abreast = friends.filter(|own| own.this_round.row == Row::Front || own.place.is_charging);
    let left = encounter.scenario.width.unwrap_or(0) * FOOT - ground::frontage(state[id].size);
    abreast.try_fold(left, |left, own| Some(left - ground::frontage(own.size)).filter(|&left| left >= 0)).is_some()
}

fn form_rows_of(fight: &mut Fight<impl Dice>, side: Side, width: Inches) {
    let Fight { encounter, state, scratch, pools, .. } = fight;
    pools.forget();
    let forward = |figure: &Figure| reach::forwardness(side, figure.place.at);
    let line = &mut scratch.victims;
    line.clone_from(&state.lines[side]);
    line.sort_by_key(|&id| (state[id].modifiers.overhead, -forward(&state[id])));
    let on_foot = line.partition_point(|&id| !state[id].modifiers.overhead);
    // It takes one figure for each 10 feet, standing within 10 feet of each other.
    let needed = (width as usize).div_ceil(REACH as usize);
    let bars = |abreast: &&[Id]| forward(&state[abreast[0]]) - forward(&state[abreast[needed - 1]]) < REACH;
    let barrier = line[..on_foot].windows(needed).find(bars).map(|abreast| state[abreast[0]].place.at);
    state.sides[side].barrier = barrier;
    // Those who have a place keep it, and those who can hurt no foe give way, as do those who wish to. Else the line's order holds.
    let view = View { encounter, state };
    let is_useless = |id| protection::is_unable_to_hurt(view, id);
    line.sort_by_key(|&id| {
        (
            if state[id].this_round.placed { state[id].this_round.row } else { Row::Back },
            is_useless(id),
            state[id].this_round.gives_way,
        )
    });
    let (mut front, mut second, mut abreast) = (0, 0, 0);
    let fits = |taken: &mut Inches, figure: &Figure| {
        let fits = *taken == 0 || *taken + ground::frontage(figure.size) <= width;
        *taken += ground::frontage(figure.size) * Inches::from(fits);
        fits
    };
    for &id in line.iter() {
        let figure = &mut state[id];
        let depth = barrier.map_or(-1, |barrier| reach::forwardness(side, barrier) - forward(figure));
        let steps_back = figure.this_round.gives_way == GivesWay::Anyway && abreast >= needed;
        figure.this_round.row = if depth < 0 || depth < REACH && !steps_back && fits(&mut front, figure) {
            abreast += usize::from(depth >= 0);
            Row::Front
        } else if depth <= REACH && encounter.troop(id).has_pole_arm && fits(&mut second, figure) {
            Row::Second
        } else {
            Row::Back
        };
    }
}
