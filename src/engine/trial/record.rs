//! Writing down how a trial went.

use crate::dice::Dice;
use crate::engine::questions::{View, dying, legal, spellwork};
use crate::engine::rules::Fight;
use crate::engine::state::{Fate, Figure, Status, Tick};
use crate::engine::tables::{Encounter, Few, Id, Measures, Metric, MoraleResult};
use crate::sides::{BySide, Side};

/// Who acts first, by the plan just made.
pub fn record_order(fight: &mut Fight<impl Dice>) {
    let view @ View { encounter, state } = View { encounter: fight.encounter, state: &fight.state };
    let acts = state.acts.iter().filter(|act| legal::counts(view, act));
    record_acts(encounter, acts.map(|act| (state[act.actor].troop, act.tick)), &mut fight.outcome);
}

/// The same, from each act's troop and moment.
pub fn record_acts(encounter: &Encounter, acts: impl Iterator<Item = (u16, Tick)>, outcome: &mut [u64]) {
    let measures = &encounter.measures;
    let mut first_acts = Few::from_elem(Tick::NEVER, measures.rivals);
    acts.for_each(|(troop, tick)| {
        let troop = &encounter.troops[usize::from(troop)];
        let first = &mut first_acts[measures.rival(troop.side, troop.counts_for)];
        *first = tick.min(*first);
    });
    record_first_acts(measures, &first_acts, outcome);
}

pub fn record_first_acts(measures: &Measures, first_acts: &[Tick], outcome: &mut [u64]) {
    for (pair, counters) in measures.pairs.iter().zip(outcome[measures.order..].as_chunks_mut().0) {
        let [one, other] = pair.map(|rival| first_acts[usize::from(rival)]);
        *counters = [one < other, other < one, (one == other) & (one != Tick::NEVER)].map(u64::from);
    }
}

pub fn record_first_blood(fight: &mut Fight<impl Dice>) {
    let drawn = BySide::with(|side| fight.state.sides[side].first_blood);
    if !fight.state.has_recorded_first_blood {
        record_blood_drawn(&fight.encounter.measures, drawn, &mut fight.outcome);
    }
}

pub fn record_blood_drawn(measures: &Measures, drawn: BySide<Tick>, outcome: &mut [u64]) {
    for side in Side::BOTH {
        let is_first = (drawn[side] <= drawn[side.other()]) & (drawn[side] != Tick::NEVER);
        outcome[measures.first_blood + side as usize] = is_first.into();
    }
}

/// What is left of a figure's hit points, where the `whole` of them counts for so much.
pub fn share_left(hp: i32, full_hp: i32, whole: u32) -> u64 {
    (f64::from(hp.max(0)) * f64::from(whole) / f64::from(full_hp) + 0.5) as i64 as u64
}

/// The levels or charges that a figure has lost, or else the spells that it has left. One who `is_out` has none.
pub fn cost(view: View, metric: Metric, id: Id, is_out: bool) -> u64 {
    let Figure { vitals, magic, .. } = &view.state[id];
    match metric {
        Metric::LevelsLost => vitals.levels_lost.into(),
        Metric::ChargesUsed => magic.charges_used(view.encounter.combatant(id)),
        _ if is_out => 0,
        _ => magic.spells_left(view.troop(id)) as u64,
    }
}

/// How the fight stands after its last round.
pub fn record_fight(fight: &mut Fight<impl Dice>) {
    record_first_blood(fight);
    let (encounter, state, outcome) = (fight.encounter, &fight.state, &mut fight.outcome[..]);
    let measures = &encounter.measures;
    let is_beaten = BySide::with(|side| state.is_beaten(side));
    let wins = BySide::with(|side| is_beaten[side.other()] & !is_beaten[side]);
    for side in Side::BOTH {
        let (own, at) = (&state.sides[side], side as usize);
        outcome[measures.wins + at] = wins[side].into();
        // Sleepers live on only while someone is left to guard them.
        let count = |status: Status| u64::from(own.census.figures[status as usize]);
        let casualties = count(Status::Slain) + count(Status::Helpless) * u64::from(is_beaten[side]);
        outcome[measures.casualties + at] = casualties;
        outcome[measures.any_casualty + at] = (casualties > 0).into();
    }
    outcome[measures.draws] = (is_beaten.0[0] == is_beaten.0[1]).into();
    outcome[measures.rounds] = state.round.into();
    if let Some(counter) = measures.unfinished {
        outcome[counter] = (!state.is_decided()).into();
    }
    if let Some(counter) = measures.truce {
        outcome[counter] = state.truce.into();
    }
    for (nth, (troop, &whole)) in encounter.troops.iter().zip(&measures.whole_hp).enumerate() {
        let (mut present, mut slain, mut left) = (0, 0, 0);
        for id in troop.members.clone() {
            let vitals = &state[id].vitals;
            present +=
                u64::from(matches!(vitals.status, Status::Standing | Status::Helpless) || state.is_on_its_way(id));
            slain += u64::from(dying::is_dead(View { encounter, state }, id));
            left += share_left(vitals.hp, vitals.full_hp, whole);
        }
        outcome[measures.survives + nth] = present * u64::from(!is_beaten[troop.side]);
        outcome[measures.slain + nth] = slain;
        outcome[measures.hp_left + nth] = left;
    }
    for &(metric, troop, counter) in &measures.costs {
        let members = encounter.troops[troop].members.clone();
        let of_one = |id| cost(View { encounter, state }, metric, id, state[id].vitals.status == Status::Slain);
        outcome[counter] = members.map(of_one).sum();
    }
    if let Some([wins_by_rout, results]) = measures.morale {
        for side in Side::BOTH {
            outcome[measures.routs + side as usize] = (state.sides[side].broke & is_beaten[side]).into();
            outcome[wins_by_rout + side as usize] = (wins[side] & state.sides[side.other()].broke).into();
        }
        for figure in state.figures.iter().filter(|figure| !encounter.troops[usize::from(figure.troop)].is_summoned) {
            let result = figure.morale.worst.map_or(0, |result| result as usize);
            let counter = results + usize::from(figure.troop) * MoraleResult::ALL.len() + result;
            outcome[counter] += u64::from(figure.morale.worst.is_some());
        }
    }
}

/// What became of each caster's first spell.
pub fn record_spells(fight: &mut Fight<impl Dice>) {
    for &(troop, counter) in &fight.encounter.measures.casters {
        for id in fight.encounter.troops[troop].members.clone() {
            let figure = &fight.state[id];
            let fate = match figure.magic.first_spell {
                Fate::Begun if figure.vitals.status == Status::Slain => Fate::Lost,
                // Nobody is left to stop it.
                Fate::Begun
                    if spellwork::is_casting_first_spell(fight.view(), id)
                        && fight.state.is_beaten(figure.side.other()) =>
                {
                    Fate::Cast
                }
                fate => fate,
            };
            fight.outcome[counter] += u64::from(figure.magic.threatened);
            fight.outcome[counter + 1] += u64::from(fate == Fate::Lost);
            fight.outcome[counter + 2] += u64::from(fate == Fate::Cast);
        }
    }
}
