//! Those who come late or are summoned. They are compiled with everyone else, begin absent, and join between two rounds.

use super::movement;
use crate::dice::{Dice, Purpose};
use crate::engine::questions::facts::Cause;
use crate::engine::questions::{dying, reach, spellwork, summoned};
use crate::engine::rules::attacks::out;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::{conditions, triggers};
use crate::engine::rules::round::round_end;
use crate::engine::rules::{Fight, formulas};
use crate::engine::state::{Act, Status, Tick, Visit};
use crate::engine::tables::{Few, Id};
use crate::formula::Formula;
use crate::limits;
use crate::scenario::{Summons, Trigger};

/// Settles who will answer a summons, when, and for how long.
pub fn summon<D: Dice>(fight: &mut Fight<D>, summoner: Id, summons: &Summons, level: u8) {
    // Whoever answers in the last round comes too late to count.
    if !D::IS_TOLD && fight.state.round >= fight.encounter.last_round && spellwork::are_fates_settled(fight.view()) {
        return;
    }
    let rows: Few<_> = summoned::rows(fight.encounter, fight.state[summoner].troop, summons).collect();
    let shares: Few<u32> = rows.iter().map(|(creature, _)| creature.share(level)).collect();
    let all = shares.iter().sum();
    let is_heard =
        |fight: &mut Fight<_>| summons.chance == 100 || fight.draw_lot(summoner, 100) < summons.chance.into();
    if all == 0 || !is_heard(fight) {
        return fight.tell(|_| Event::Summons { summoner, figures: Vec::new(), comes_in: 0 });
    }
    let roll_a_row = |fight: &mut Fight<_>| {
        let mut left = if rows.len() > 1 { fight.draw_lot(summoner, all) } else { 0 };
        let is_hit = |&share: &u32| left.checked_sub(share).map(|rest| left = rest).is_none();
        rows[shares.iter().position(is_hit).unwrap_or(0)]
    };
    let amount = |fight: &mut Fight<_>, formula: &Option<Formula>, default: u16| {
        formula.as_ref().map_or(default, |formula| {
            let mut occasion = Occasion::new(fight, Purpose::Effect, summoner);
            formulas::reckon(fight, formula, |_, _, _| level.into(), &mut occasion) as u16
        })
    };
    let first = if summons.is_mixed { rows[0] } else { roll_a_row(fight) };
    let number = amount(fight, &first.0.number, 1);
    let comes_in = amount(fight, &summons.comes_in, 1).max(1);
    let stays = amount(fight, &summons.stays, limits::ROUNDS).clamp(1, limits::ROUNDS);
    let mut figures = Few::new();
    for _ in 0..number {
        let (_, troop) = if summons.is_mixed { roll_a_row(fight) } else { first };
        let Some(figure) = summoned::uncalled(&fight.state, troop) else { continue };
        let at = fight.state.visits.partition_point(|own| own.figure < figure);
        fight.state.visits.insert(at, Visit { figure, comes_in, stays, is_awaited: false });
        figures.push(figure);
    }
    fight.tell(|_| Event::Summons { summoner, figures: figures.to_vec(), comes_in });
}

/// As a round ends, those whose time is up leave, and those who are due join.
pub fn come_and_go(fight: &mut Fight<impl Dice>, now: &Act) {
    if fight.state.is_decided() {
        return;
    }
    let (mut coming, mut going, mut visits) = (Few::new(), Few::new(), std::mem::take(&mut fight.state.visits));
    visits.retain_mut(|Visit { figure, comes_in, stays, is_awaited }| match (*comes_in, *stays) {
        // A round of surprise comes before round 1.
        _ if *is_awaited && fight.state.round == 0 => true,
        (0, _) if fight.state[*figure].vitals.status == Status::Slain && !dying::can_rise(&fight.state[*figure]) => {
            false
        }
        (0, 1) => {
            going.push(*figure);
            false
        }
        (0, _) => {
            *stays -= 1;
            true
        }
        _ => {
            *comes_in -= 1;
            coming.extend((*comes_in == 0).then_some(*figure));
            *comes_in > 0 || *stays < limits::ROUNDS
        }
    });
    fight.state.visits = visits;
    if !coming.is_empty() {
        fight.tell(|_| Event::Arrive { figures: coming.to_vec() });
        coming.iter().for_each(|&id| join(fight, now, id));
        for &id in &coming {
            triggers::fire(fight, Trigger::Start, id, || Cause::new(now, id, 0));
        }
        conditions::reach_moment(fight, Tick::NEVER);
    }
    if !going.is_empty() {
        fight.tell(|_| Event::Depart { figures: going.to_vec() });
        going.iter().for_each(|&id| out::desert(fight, id, now));
    }
    if !coming.is_empty() || !going.is_empty() {
        fight.stir();
        round_end::close_ranks(fight);
    }
}

/// A latecomer enters at its rank's starting place, and one who is summoned beside the foremost of its side.
fn join(fight: &mut Fight<impl Dice>, now: &Act, id: Id) {
    let (troop, state) = (fight.troop(id), &fight.state);
    let places = state.lines[troop.side].iter().map(|&friend| state[friend].place.at);
    let front = places.max_by_key(|&place| reach::forwardness(troop.side, place));
    let at = front.filter(|_| troop.is_summoned).unwrap_or(state[id].place.at);
    movement::put(fight, id, at);
    if !troop.is_summoned {
        fight.state.sides[troop.side].hit_dice_at_the_start += troop.hit_dice;
    } else if let Some(hp) = troop.roll_hit_points(id, &mut fight.dice) {
        let vitals = &mut fight.state[id].vitals;
        (vitals.hp, vitals.full_hp) = (hp, hp);
    }
    out::come_in(fight, id, now);
}
