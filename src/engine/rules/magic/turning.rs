//! Turning undead (DMG 75-76).

use crate::dice::{Dice, Purpose};
use crate::engine::questions::{reach, scenes, undead};
use crate::engine::rules::attacks::out;
use crate::engine::rules::log::Event;
use crate::engine::rules::{Fight, log};
use crate::engine::state::Act;
use crate::engine::tables::Id;

/// The nearest are taken first. A failure ends the cleric's tries for the fight.
pub fn turn(fight: &mut Fight<impl Dice>, act: &Act) {
    let (cleric, is_in_surprise) = (act.actor, fight.state.round == 0);
    fight.state[cleric].conduct.has_opened |= is_in_surprise;
    log::tell_act(fight, act, Some(act.target).filter(|_| fight.harmless));
    if fight.harmless {
        return;
    }
    let scene = scenes::scene_if_any(fight.view(), act);
    let Some((kind, Some(turning))) = undead::next_try(fight.view(), cleric, scene) else {
        return fight.tell(|_| Event::CannotTurn);
    };
    let address = fight.address(Purpose::Turning, cleric, 0);
    let check = fight.dice.d20(address, turning.needed);
    let faces = if check.made { fight.dice.pick(address.twin(), turning.number.sides) as i32 } else { 0 };
    let number = turning.number.least() + faces;
    fight.tell(|_| Event::Turns { kind, turning, check, number });
    if !check.made {
        fight.state[cleric].magic.has_failed_to_turn = true;
        return;
    }
    let mut victims: Vec<Id> =
        undead::facing(fight.view(), cleric, scene).filter(|(_, own)| own.row == kind.row).map(|(id, _)| id).collect();
    victims.sort_by_key(|&id| reach::gap(&fight.state, None, cleric, id));
    for id in victims.into_iter().take(number as usize) {
        if turning.destroys {
            out::slay(fight, act, cleric, id);
        } else {
            fight.tell(|_| Event::Flees { actor: id });
            out::desert(fight, id, act);
        }
    }
}
