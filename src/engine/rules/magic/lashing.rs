//! Blows at whoever is nearest, as the confused strike them (PHB 63).

use crate::dice::{Dice, Purpose};
use crate::engine::questions::odds::Circumstances;
use crate::engine::questions::reach::Swing;
use crate::engine::questions::scenes;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{hits, routine};
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, ActKind};
use crate::engine::tables::{Few, Id};

/// All who are in reach are as near as each other, so the victim goes by lot.
pub fn lash_out(fight: &mut Fight<impl Dice>, now: &Act, actor: Id) {
    let Some(weapon) = &fight.troop(actor).melee else { return };
    let state = &fight.state;
    let swing = Swing::of(state, actor, scenes::scene_if_any(fight.view(), now));
    let is_at_hand = |&id: &Id| id != actor && state[id].stands_at(now.tick) && swing.takes_in(state, &state[id]);
    let at_hand: Few<Id> = state.everyone().filter(is_at_hand).collect();
    let routines = weapon.routines.in_round(state.round_for_rates(), &state[actor].modifiers);
    if at_hand.is_empty() {
        return;
    }
    let target = at_hand[fight.draw_lot(actor, at_hand.len() as u32) as usize];
    for part in (0..routines).flat_map(|_| 0..weapon.attacks.len() as u8) {
        let act = Act { tick: now.tick, part, pass: Act::EXTRA, ..Act::untimed(ActKind::Blow, actor, target) };
        if routine::victim(fight, &act) != Some(target) {
            continue;
        }
        fight.tell(|_| Event::LashesOut { actor, target });
        let nth = fight.state[actor].this_round.next_roll();
        hits::roll(fight, &act, fight.address(Purpose::ExtraBlow, actor, nth), None, Circumstances::empty());
    }
}
