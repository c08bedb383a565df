//! The end of a round, or of a free segment.

use super::declaration;
use crate::dice::Dice;
use crate::engine::questions::legal;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{damage, missiles};
use crate::engine::rules::field::{arrivals, movement, rousing};
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::{conditions, lingering, triggers, zones};
use crate::engine::rules::morale::checks;
use crate::engine::state::{Act, Figure, State, Status, Tick};
use crate::engine::tables::{Encounter, Needs};
use crate::rules::Activity;
use crate::scenario::Trigger;
use crate::sides::Side;

pub fn end_round(fight: &mut Fight<impl Dice>) {
    let (needs, end) = (fight.encounter.needs, Tick::end_of(fight.state.beat));
    fight.tell(|_| Event::RoundEnds);
    if !fight.state.lingering.is_empty() {
        fight.stir();
        lingering::go_on(fight, &Act::interval(end.before()));
    }
    if needs.intersects(Needs::BLEEDING) {
        damage::bind_wounds(fight);
        damage::bleed(fight);
    }
    if let most @ 1.. = fight.encounter.traits.most_rounds_hurt {
        for figure in fight.state.figures.iter_mut().filter(|figure| !figure.modifiers.triggers.is_empty()) {
            let vitals = &mut figure.vitals;
            let counts = (vitals.hp < vitals.full_hp || vitals.rounds_hurt > 0) && vitals.rounds_hurt < most;
            vitals.rounds_hurt += u8::from(counts);
            fight.state.is_stirred |= counts;
        }
    }
    if !fight.state.helpless.is_empty() {
        rousing::wake_sleepers(fight, &Act::interval(end.before()));
    }
    triggers::fire_for_all(fight, Trigger::EndOfRound);
    if !fight.state.zones.is_empty() {
        zones::go_on(fight, &Act::interval(end.before()));
    }
    if needs.intersects(Needs::MORALE) && !needs.intersects(Needs::TIMED_MORALE) {
        checks::check(fight, &Side::BOTH, &Act::interval(end));
    }
    conditions::reach_moment(fight, Tick::NEVER);
    if needs.intersects(Needs::MOVING_BACK) {
        movement::move_back(fight);
    }
    tidy_up(fight, true);
    if !fight.state.lasting.is_empty() {
        conditions::wear_off(fight, &Act::interval(end));
    }
    if !fight.state.visits.is_empty() {
        arrivals::come_and_go(fight, &Act::interval(end));
    }
}

/// Ends what lasts only for a round or a free segment, and takes the fallen out of the lines.
pub fn tidy_up(fight: &mut Fight<impl Dice>, is_whole_round: bool) {
    if fight.state.anyone_charges {
        end_charges(fight, is_whole_round);
    }
    if is_whole_round && fight.encounter.needs.intersects(Needs::CHANGING_WEAPONS) {
        draw_weapons(fight);
    }
    for side in Side::BOTH {
        let State { lines, figures, sides, .. } = &mut fight.state;
        let (line, active, mut kept) = (&mut lines[side], sides[side].active, 0);
        for nth in 0..active {
            let figure = &mut figures[usize::from(line[nth])];
            figure.forget_round();
            figure.conduct.key = figure.conduct.key.for_next_round();
            line[kept] = line[nth];
            kept += usize::from(figure.vitals.status == Status::Standing);
        }
        if fight.encounter.needs.intersects(Needs::SHIELDS) {
            // Those who wait behind can still be shot at.
            line[active..].iter().for_each(|&id| figures[usize::from(id)].this_round.shield_has_met = 0);
        }
        if kept < active {
            line.drain(kept..active);
        }
        // As many step up from behind as have fallen.
        let active = active.min(line.len());
        declaration::call_up(fight, side, active);
    }
    let state = &mut fight.state;
    if Side::BOTH.into_iter().any(|side| state.lines[side].len() != state.standing(side)) {
        close_ranks(fight);
    }
    let state = &mut fight.state;
    for nth in 0..state.helpless.len() {
        let id = state.helpless[nth];
        state[id].forget_round();
        state[id].conduct.key = fight.encounter.troop(id).idle_key;
    }
    for nth in 0..state.spills.len() {
        let spill = state.spills[nth];
        state[spill.act.actor].conduct.key = spill.key;
    }
    state.is_stirred |= std::mem::take(&mut state.moved);
    state.acts.clear();
    state.met.clear();
}

/// Takes out of the lines all who are no longer standing, and calls up those who waited behind.
pub fn close_ranks(fight: &mut Fight<impl Dice>) {
    for side in Side::BOTH {
        let state = &mut fight.state;
        state.lines[side].retain(|&id| state.figures[usize::from(id)].vitals.status == Status::Standing);
        declaration::call_up(fight, side, fight.state.lines[side].len());
    }
}

/// A charge ends once it has come home, or has found nowhere to go.
fn end_charges(fight: &mut Fight<impl Dice>, is_whole_round: bool) {
    let state = &mut fight.state;
    let mut anyone_charges = false;
    for side in Side::BOTH {
        for &id in &state.lines[side][..state.sides[side].active] {
            let figure = &mut state.figures[usize::from(id)];
            let has_stopped = figure.this_round.placed
                || is_whole_round && (figure.this_round.behind || figure.this_round.moves == 0);
            if has_stopped && !figure.conduct.spilled {
                end_charge(fight.encounter, state.round, figure);
            }
            anyone_charges |= figure.place.is_charging;
        }
    }
    state.anyone_charges = anyone_charges;
}

pub fn end_charge(encounter: &Encounter, round: u16, figure: &mut Figure) {
    if std::mem::take(&mut figure.place.is_charging) {
        figure.place.may_charge_from = round + encounter.rules.options.charge.rest + 1;
    }
}

/// An archer who has spent a round in melee takes up its weapon for good.
fn draw_weapons(fight: &mut Fight<impl Dice>) {
    for troop in fight.encounter.troops.iter().filter(|troop| troop.melee.is_some() && troop.missile.is_some()) {
        for id in troop.members.clone() {
            let Figure { conduct, this_round, .. } = &fight.state[id];
            let has_run_out = legal::shots_left(fight.view(), id) == 0;
            let was_caught = conduct.key.engaged() && conduct.key.is(Activity::Shot);
            if !conduct.drew_weapon && (was_caught || this_round.placed || has_run_out) {
                let is_told_to_shoot = fight.is_told_to_shoot(id, usize::from(fight.state.round) + 1);
                missiles::put_up_bow(fight, id, was_caught && !is_told_to_shoot);
            }
        }
    }
}
