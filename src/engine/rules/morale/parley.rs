//! Reactions and parley (DMG 63).

use crate::dice::{Dice, Purpose};
use crate::engine::questions::morale;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::rules::{Fight, formulas};
use crate::engine::state::{Act, Stance};
use crate::engine::tables::Id;
use crate::sides::Side;
use crate::tables::Reaction;

/// Before the fight, the first side speaks with its best Charisma.
pub fn first_words(fight: &mut Fight<impl Dice>) {
    let speakers = fight.state.lines[Side::First].iter().copied();
    if let Some(speaker) = speakers.min_by_key(|&id| -fight.encounter.combatant(id).charisma.reaction) {
        let occasion = Occasion::new(fight, Purpose::Reaction, speaker);
        speak(fight, speaker, 0, &occasion);
    }
}

/// A parley in the fight, backed by the show of force. One voice speaks for a band.
pub fn parley(fight: &mut Fight<impl Dice>, act: &Act) {
    let (id, state) = (act.actor, &fight.state);
    let band = &fight.encounter.bands[usize::from(fight.troop(id).band)];
    let speaks =
        |&&other: &&Id| state[other].this_round.stance == Stance::Parleying && state[other].vitals.stops_at >= act.tick;
    let is_the_voice = band.members.iter().find(speaks) == Some(&id);
    let has_a_hearer = state.lines[state[id].side.other()].iter().any(|&foe| state[foe].stands_at(act.tick));
    fight.state[id].conduct.has_parleyed = true;
    if !is_the_voice || !has_a_hearer || fight.harmless {
        return;
    }
    let facts = morale::facts(fight.view(), id, &morale::census(fight.view()));
    let mut occasion = Occasion::new(fight, Purpose::Reaction, id);
    let force =
        formulas::reckon(fight, &fight.encounter.rules.options.parley.force, |_, index, _| facts[index], &mut occasion);
    speak(fight, id, force.clamp(-1e6, 1e6).round() as i32, &occasion);
    if fight.state.truce {
        for figure in &mut fight.state.figures {
            figure.vitals.stops_at = figure.vitals.stops_at.min(act.tick);
        }
    }
}

fn speak(fight: &mut Fight<impl Dice>, speaker: Id, force: i32, occasion: &Occasion) {
    let (side, encounter) = (fight.state[speaker].side, fight.encounter);
    // A bribe or an old hatred is between the sides, whoever it is written on.
    let modifier = |side| {
        let all = encounter.scenario.on_side(side).map(|one| one.reaction_modifier);
        all.max_by_key(|&modifier| (modifier.abs(), modifier)).unwrap_or(0)
    };
    let added = encounter.combatant(speaker).charisma.reaction + modifier(side) + modifier(side.other()) + force;
    let roll = fight.dice.pick(occasion.address(fight.state.beat), 100) as i32 + 1;
    let band = Reaction::band(roll + added);
    let is_first = !std::mem::replace(&mut fight.state.sides[side].has_spoken, true);
    if let Some(address) = encounter.measures.reactions[side].filter(|_| is_first) {
        fight.outcome[address + band] = 1;
    }
    fight.state.truce |= Reaction::bands()[band].ends_fight;
    fight.tell(|_| Event::Parleys { speaker, roll, added, band });
}
