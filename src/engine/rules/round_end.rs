//! The end of a round, or of a free segment.

use std::hint::select_unpredictable;

use super::{conditions, damage, lingering, missiles, morale, movement, traits};
use crate::dice::Dice;
use crate::engine::compile::Needs;
use crate::engine::log::Event;
use crate::engine::state::Figure;
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Status};
use crate::rules::Activity;
use crate::scenario::{Action, Trigger};
use crate::sides::Side;

#[inline]
pub fn end_round(fight: &mut Fight<impl Dice>) {
    let (needs, end) = (fight.encounter.needs, Tick::end_of(fight.state.beat));
    fight.tell(|_| Event::RoundEnds);
    if !fight.state.lingering.is_empty() {
        lingering::go_on(fight, &Act::interval(end.before()));
    }
    if needs.has(Needs::DYING) {
        damage::bleed(fight);
    }
    if let most @ 1.. = fight.encounter.traits.most_rounds_hurt {
        for figure in fight.state.figures.iter_mut().filter(|figure| !figure.modifiers.triggers.is_empty()) {
            let vitals = &mut figure.vitals;
            vitals.rounds_hurt +=
                u8::from((vitals.hp < vitals.full_hp || vitals.rounds_hurt > 0) && vitals.rounds_hurt < most);
        }
    }
    traits::fire_for_all(fight, Trigger::EndOfRound);
    if needs.has(Needs::MORALE) && !needs.has(Needs::TIMED_MORALE) {
        morale::check(fight, &Side::BOTH, &Act::interval(end));
    }
    conditions::reach_moment(fight, Tick::NEVER);
    if needs.has(Needs::MOVING_BACK) {
        movement::move_back(fight);
    }
    tidy_up(fight, true);
    if !fight.state.lasting.is_empty() {
        conditions::wear_off(fight, &Act::interval(end));
    }
}

/// Ends what lasts only for a round or a free segment, and takes the fallen out of the lines.
#[inline(always)]
pub fn tidy_up(fight: &mut Fight<impl Dice>, is_whole_round: bool) {
    if fight.state.anyone_charges {
        end_charges(fight, is_whole_round);
    }
    if is_whole_round && fight.encounter.needs.has(Needs::CHANGING_WEAPONS) {
        draw_weapons(fight);
    }
    for side in Side::BOTH {
        let (active, mut kept) = (fight.state.sides[side].active, 0);
        let (line, figures) = (&mut fight.state.lines[side][..active], &mut fight.state.figures[..]);
        for nth in 0..line.len() {
            let (id, figure) = (line[nth], &mut figures[usize::from(line[nth])]);
            figure.end_turn();
            figure.conduct.key = figure.conduct.key.for_next_round();
            // Who has fallen is just what cannot be predicted, so this has no branch.
            line[kept] = id;
            kept += usize::from(figure.vitals.status == Status::Standing);
        }
        let line = &mut fight.state.lines[side];
        if line.len() == active {
            line.truncate(kept);
        } else if kept < active {
            line.drain(kept..active);
        }
        // As many step up from behind as have fallen.
        fight.state.sides[side].active = active.min(line.len());
    }
    let state = &mut fight.state;
    if Side::BOTH.into_iter().any(|side| state.lines[side].len() != state.standing(side)) {
        close_ranks(fight);
    }
    let state = &mut fight.state;
    for nth in 0..state.helpless.len() {
        let id = state.helpless[nth];
        state[id].end_turn();
        state[id].conduct.key = fight.encounter.troop(&state[id]).idle_key;
    }
    for nth in 0..state.spills.len() {
        let spill = state.spills[nth];
        state[spill.act.actor].conduct.key = spill.key;
    }
    state.moved = false;
}

/// Takes out of the lines all who are no longer standing, and calls up those who waited behind.
#[cold]
pub fn close_ranks(fight: &mut Fight<impl Dice>) {
    let state = &mut fight.state;
    for side in Side::BOTH {
        state.lines[side].retain(|&id| state.figures[usize::from(id)].vitals.status == Status::Standing);
        state.sides[side].active = state.lines[side].len();
    }
}

/// A charge ends once it has come home, or has found nowhere to go.
#[inline(never)]
fn end_charges(fight: &mut Fight<impl Dice>, is_whole_round: bool) {
    let state = &mut fight.state;
    let (rested, mut anyone_charges) = (state.round + fight.encounter.rules.options.charge.rest + 1, false);
    for side in Side::BOTH {
        for &id in &state.lines[side][..state.sides[side].active] {
            let figure = &mut state.figures[usize::from(id)];
            let has_stopped = figure.turn.placed | is_whole_round & (figure.turn.behind | (figure.turn.moves == 0));
            let ends = figure.guise.is_charging() & has_stopped & !figure.conduct.spilled;
            figure.guise.set_charging(figure.guise.is_charging() & !ends);
            figure.place.may_charge_from = select_unpredictable(ends, rested, figure.place.may_charge_from);
            anyone_charges |= figure.guise.is_charging();
        }
    }
    state.anyone_charges = anyone_charges;
}

/// An archer who has spent a round in melee takes up its weapon for good.
#[inline(never)]
fn draw_weapons(fight: &mut Fight<impl Dice>) {
    for troop in fight.encounter.troops.iter().filter(|troop| troop.melee.is_some() && troop.missile.is_some()) {
        for id in troop.members.clone() {
            let Figure { conduct, turn, .. } = &mut fight.state[id];
            conduct.volleys += u8::from(troop.volleys > 0 && conduct.key.is(Activity::Shot) && !conduct.drew_weapon);
            let has_run_out = troop.volleys > 0 && conduct.volleys == troop.volleys;
            let was_caught = conduct.key.engaged() && conduct.key.is(Activity::Shot);
            if !conduct.drew_weapon && (was_caught || turn.placed || has_run_out) {
                let is_told_to_shoot = troop.orders.action(usize::from(fight.state.round) + 1) == Action::Shoot;
                missiles::put_up_bow(fight, id, was_caught && !is_told_to_shoot);
            }
        }
    }
}
