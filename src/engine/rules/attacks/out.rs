//! Going out of the fight, and coming back. Nothing else changes a figure's status.

use super::damage;
use crate::dice::Dice;
use crate::engine::questions::facts::Cause;
use crate::engine::rules::Fight;
use crate::engine::rules::field::halting;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::casting;
use crate::engine::state::{Act, Figure, Status, Tick};
use crate::engine::tables::Id;
use crate::scenario::Incapacity;

pub fn status(figure: &Figure) -> Status {
    if figure.vitals.status == Status::Absent { Status::Absent } else { status_on_the_field(figure) }
}

fn status_on_the_field(Figure { vitals, modifiers, .. }: &Figure) -> Status {
    match vitals.incapacity {
        _ if vitals.hp <= modifiers.falls_at.into() => Status::Slain,
        Incapacity::Slain => Status::Slain,
        Incapacity::Gone => Status::Gone,
        _ if vitals.deserted => Status::Gone,
        Incapacity::Helpless => Status::Helpless,
        Incapacity::None | Incapacity::CannotAct => Status::Standing,
    }
}

/// Death outright, whatever its hit points.
pub fn slay(fight: &mut Fight<impl Dice>, now: &Act, source: Id, id: Id) {
    let vitals = &mut fight.state[id].vitals;
    vitals.incapacity = Incapacity::Slain;
    let all = vitals.hp.max(0);
    vitals.hp_when_slain = vitals.hp_when_slain.max(all as u16);
    damage::apply(fight, id, Cause::new(now, source, all));
    update(fight, id, now);
}

/// Puts a figure in or out of the fight, as its hit points, conditions and nerve now have it.
pub fn update(fight: &mut Fight<impl Dice>, id: Id, now: &Act) {
    set_status(fight, id, status(&fight.state[id]), now);
}

/// Keeps a figure out of a fight that has yet to begin. The sides must then be counted afresh.
pub fn leave_behind(fight: &mut Fight<impl Dice>, id: Id) {
    let vitals = &mut fight.state[id].vitals;
    (vitals.status, vitals.out_at, vitals.stops_at) = (Status::Absent, Tick::LONG_AGO, Tick::LONG_AGO);
    fight.state.visits.retain(|visit| visit.figure != id);
}

/// Brings in one who has been absent.
pub fn come_in(fight: &mut Fight<impl Dice>, id: Id, now: &Act) {
    let figure = &mut fight.state[id];
    figure.vitals.incapacity = figure.modifiers.incapacity;
    set_status(fight, id, status_on_the_field(&fight.state[id]), now);
}

fn set_status(fight: &mut Fight<impl Dice>, id: Id, is: Status, now: &Act) {
    let troop = fight.troop(id);
    let figure = &mut fight.state[id];
    let (side, was) = (figure.side, figure.vitals.status);
    let can_act = is == Status::Standing && figure.vitals.incapacity == Incapacity::None;
    let vitals = &mut figure.vitals;
    let could_act = vitals.stops_at == Tick::NEVER;
    vitals.status = is;
    vitals.out_at = if is == Status::Standing { Tick::NEVER } else { vitals.out_at.min(now.tick) };
    if (was, is) == (Status::Helpless, Status::Slain) {
        // However long it has lain there, it is down only from this round.
        vitals.out_at = vitals.out_at.max(Tick::new(now.tick.beat(), 0));
    }
    vitals.stops_at = if can_act { Tick::NEVER } else { vitals.stops_at.min(now.tick) };
    let is_busy = figure.magic.casting.is_some() || figure.conduct.spilled;
    if is != was {
        let census = &mut fight.state.sides[side].census;
        census.count(troop, was, -1);
        census.count(troop, is, 1);
        if was == Status::Helpless || is == Status::Helpless {
            list_the_helpless(fight, id);
        }
        if is == Status::Standing {
            (fight.state[id].vitals.bled, fight.state[id].vitals.is_bound) = (0, false);
            rejoin(fight, id);
        }
        // One who goes out now is still there for whatever else happens at this moment.
        fight.pools.forget_if(|search, _| is == Status::Standing || search.tick > now.tick);
        if was != Status::Absent {
            fight.tell(|_| Event::Becomes { figure: id, status: is });
        }
    }
    if could_act && !can_act {
        halting::halt(fight, id, now);
    }
    if is_busy && !can_act {
        casting::interrupt(fight, id, now.tick);
    }
}

fn list_the_helpless(fight: &mut Fight<impl Dice>, id: Id) {
    let helpless = &mut fight.state.helpless;
    match helpless.binary_search(&id) {
        Ok(at) => drop(helpless.remove(at)),
        Err(at) => helpless.insert(at, id),
    }
}

/// One who wakes or comes back rejoins the line, unless it went out in this same round and never left it.
fn rejoin(fight: &mut Fight<impl Dice>, id: Id) {
    let (side, state) = (fight.state[id].side, &mut fight.state);
    if !state.lines[side].contains(&id) {
        let rolls = state[id].this_round.rolls;
        state[id].forget_round();
        state[id].this_round.rolls = rolls;
        state.lines[side].insert(state.sides[side].active, id);
        state.sides[side].active += 1;
    }
}

pub fn desert(fight: &mut Fight<impl Dice>, id: Id, now: &Act) {
    fight.state[id].vitals.deserted = true;
    update(fight, id, now);
}
