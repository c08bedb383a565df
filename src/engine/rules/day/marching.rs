//! Coming to the next fight: who is there, and in what state.

use super::{Happening, Party};
use crate::dice::{Address, Dice, Purpose, Total};
use crate::engine::questions::View;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::conditions;
use crate::engine::rules::round::round_end;
use crate::engine::state::{Figure, Lasting};
use crate::engine::tables::Id;
use crate::limits;

/// Puts the party, as it was left `before`, into a fight that has been mustered.
pub fn march_in(fight: &mut Fight<impl Dice>, party: &mut Party, before: View) {
    let troops = fight.state[party.members().end - 1].troop;
    fight.log.retain(|event| !matches!(*event, Event::HitPoints { troop, .. } if troop <= troops.into()));
    let told = std::mem::take(&mut fight.log);
    for id in party.members() {
        bring_tallies(fight, before, id);
        let (Figure { vitals, magic, .. }, was) = (&mut fight.state[id], &before.state[id]);
        (vitals.hp, vitals.full_hp) = (was.vitals.hp, was.vitals.full_hp);
        (vitals.scars, vitals.levels_lost) = (was.vitals.scars, was.vitals.levels_lost);
        (magic.spent, magic.used) = (was.magic.spent, was.magic.used);
        if !party.can_fight(id) {
            out::leave_behind(fight, id);
            let (lot, condition) = (party.lots[usize::from(id)], party.hindrance(id));
            let condition = || condition.map(|own| own.condition().name.clone());
            fight.tell(|_| Event::Between(Happening::StaysBehind { figure: id, lot, condition: condition() }));
            continue;
        }
        // One who fought on below 0 has had its wounds bound.
        vitals.hp = vitals.hp.max(1);
        bring_conditions(fight, party, id);
        fight.tell(|view| {
            let (Figure { vitals, magic, conditions, .. }, encounter) = (&view.state[id], view.encounter);
            let brought = encounter.traits.among(*conditions - view.troop(id).conditions);
            Event::Between(Happening::Enters {
                figure: id,
                hp: vitals.hp,
                full_hp: vitals.full_hp,
                past_curing: vitals.full_hp - vitals.hp - vitals.curable(),
                levels_lost: vitals.levels_lost,
                spells: magic.spells_left(view.troop(id)),
                conditions: brought.map(|own| encounter.scenario.traits[own].name.clone()).collect(),
            })
        });
    }
    fight.log.extend(told);
    count_afresh(fight);
}

/// What its own traits have counted, if they `last`: the points that a brooch has taken, or the arrows that are shot.
fn bring_tallies(fight: &mut Fight<impl Dice>, before: View, id: Id) {
    let (traits, own) = (&fight.encounter.scenario.traits, &fight.encounter.combatant(id).traits);
    for &((_, which), tally) in before.state.kept.iter().filter(|((keeper, _), _)| *keeper == id) {
        let was = &before.encounter.scenario.traits[which];
        if let Some(&which) = own.iter().find(|&&own| was.lasts > 0 && traits[own].name == was.name) {
            fight.state.keep(id, which, tally);
        }
    }
}

/// Those that the fight knows are now its business.
fn bring_conditions(fight: &mut Fight<impl Dice>, party: &mut Party, id: Id) {
    let (encounter, before) = (fight.encounter, fight.state[id].conditions);
    party.ailments.retain(|own| {
        let is_it = |which: &&_| own.figure == id && encounter.scenario.traits[**which].name == own.condition().name;
        let Some(&which) = encounter.traits.conditions.iter().find(is_it) else { return true };
        fight.state[id].conditions |= encounter.traits[which].bit;
        fight.state.keep(id, which, own.tally);
        if own.rounds < limits::ROUNDS.into()
            && let Err(at) = fight.state.find_lasting(id, which)
        {
            fight.state.lasting.insert(at, Lasting { figure: id, condition: which, rounds: own.rounds as u16 });
        }
        false
    });
    if fight.state[id].conditions != before || fight.state[id].vitals.levels_lost > 0 {
        conditions::refold(fight, id);
    }
}

/// Rolls how many there are of a troop that was mustered at its most.
pub fn thin_out(fight: &mut Fight<impl Dice>, troop: usize, dice: &Total) {
    let members = fight.encounter.troops[troop].members.clone();
    let count = fight.dice.total(Address::new(0, Purpose::Wandering, members.start, 0), dice);
    members.skip(count as usize).for_each(|id| out::leave_behind(fight, id));
    fight.tell(|_| Event::Between(Happening::Number { troop, roll: dice.roll(), count }));
    let rolled =
        fight.log.iter().position(|event| matches!(*event, Event::HitPoints { troop: own, .. } if own == troop));
    if let Some(Event::HitPoints { roll, mut points, .. }) = rolled.map(|at| fight.log.remove(at)) {
        points.truncate(count as usize);
        fight.log.push(Event::HitPoints { troop, roll, points });
    }
    count_afresh(fight);
}

fn count_afresh(fight: &mut Fight<impl Dice>) {
    fight.is_as_it_opens = false;
    fight.state.count_those_who_begin(fight.encounter);
    round_end::close_ranks(fight);
}
