//! What is left to chance before the fight: hit points, and places in line.

use super::round_end;
use crate::dice::{Address, Dice, Purpose};
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::state::Figure;
use crate::engine::tables::Id;

/// Begins afresh, with everyone's hit points and places in line.
pub fn muster(fight: &mut Fight<impl Dice>) {
    fight.state.copy(fight.opening);
    if !fight.harmless || fight.encounter.plans_by_hit_points() {
        roll_hit_points(fight);
    }
    draw_lots(fight);
    round_end::close_ranks(fight);
}

/// Wounds from before the fight leave a figure on its feet, however low it rolls. The summoned roll as they come.
fn roll_hit_points(fight: &mut Fight<impl Dice>) {
    for (index, troop) in fight.encounter.troops.iter().enumerate() {
        let is_wanted = !troop.is_summoned && fight.fates_only.as_ref().is_none_or(|only| only.rolled[index]);
        let Some(dice) = troop.rolled_hit_points.as_ref().filter(|_| is_wanted) else { continue };
        let members = &mut fight.state.figures[troop.members.start.into()..troop.members.end.into()];
        for (Figure { vitals, .. }, id) in members.iter_mut().zip(troop.members.start..) {
            let wounds = vitals.full_hp - vitals.hp;
            vitals.full_hp = troop.roll_hit_points(id, &mut fight.dice).unwrap_or(vitals.full_hp);
            vitals.hp = (vitals.full_hp - wounds).max(1);
        }
        fight.tell(|view| Event::HitPoints {
            troop: index,
            roll: dice.roll(),
            points: troop.members.clone().map(|id| view.state[id].vitals.hp).collect(),
        });
    }
}

/// Those with an equal claim to a place take theirs by lot.
fn draw_lots(fight: &mut Fight<impl Dice>) {
    for (side, equals) in &fight.encounter.ties {
        for nth in equals.start + 1..equals.end {
            let address = Address::new(0, Purpose::Lot, *side as Id, nth as u32);
            let drawn = fight.dice.pick(address, (nth + 1 - equals.start) as u32);
            fight.state.lines[*side].swap(nth, equals.start + drawn as usize);
        }
    }
}
