//! What is left to chance before the fight: hit points, and places in line.

use crate::dice::{Dice, Purpose, Slot};
use crate::engine::log::Event;
use crate::engine::state::Figure;
use crate::engine::{Fight, Id};

pub fn roll_hit_points(fight: &mut Fight<impl Dice>) {
    for (index, troop) in fight.encounter.troops.iter().enumerate() {
        let Some(dice) = &troop.rolled_hit_points else { continue };
        let members = &mut fight.state.figures[troop.members.start.into()..troop.members.end.into()];
        for (Figure { vitals, .. }, id) in members.iter_mut().zip(troop.members.start..) {
            vitals.full_hp = troop.roll_hit_points(id, &mut fight.dice).unwrap_or(vitals.full_hp);
            vitals.hp = vitals.full_hp;
        }
        fight.tell(|view| Event::HitPoints {
            troop: index,
            roll: dice.roll(),
            points: troop.members.clone().map(|id| view.state[id].vitals.hp).collect(),
        });
    }
}

/// Those with an equal claim to a place take theirs by lot.
pub fn draw_lots(fight: &mut Fight<impl Dice>) {
    for (side, equals) in &fight.encounter.ties {
        for nth in equals.start + 1..equals.end {
            let slot = Slot::new(0, Purpose::Lot, *side as Id, nth as u32);
            let drawn = fight.dice.pick(slot, (nth + 1 - equals.start) as u32);
            fight.state.lines[*side].swap(nth, equals.start + drawn as usize);
        }
    }
}
