//! Turning undead (DMG 75-76).

use super::out;
use crate::dice::{Dice, Purpose};
use crate::engine::log::{self, Event};
use crate::engine::{Act, Fight, Id, Status, View};
use crate::tables::{Turning, Undead};

/// What a cleric's next try is made on: the kind of standing foe that is easiest to turn.
pub fn prospect(view: View, id: Id) -> Option<(&'static Undead, Option<Turning>)> {
    let level = view.troop(id).turning_level.filter(|_| !view.state[id].magic.has_failed_to_turn)?;
    let level = level.checked_sub(view.state[id].vitals.levels_lost).filter(|&level| level > 0)?;
    let kind = undead(view, id).map(|(_, kind)| kind).min_by_key(|kind| kind.row)?;
    Some((kind, kind.turned_by(level)))
}

fn undead<'a>(view: View<'a>, cleric: Id) -> impl Iterator<Item = (Id, &'static Undead)> + 'a {
    let foes = view.state.lines[view.state[cleric].side.other()].iter();
    foes.filter(move |&&foe| view.state[foe].vitals.status == Status::Standing)
        .filter_map(move |&foe| Some((foe, view.troop(foe).undead?)))
}

/// The nearest are taken first. A failure ends the cleric's tries for the fight.
#[cold]
pub fn turn(fight: &mut Fight<impl Dice>, act: &Act) {
    let cleric = act.actor;
    log::tell_act(fight, act, Some(act.target).filter(|_| fight.harmless));
    if fight.harmless {
        return;
    }
    let Some((kind, Some(turning))) = prospect(fight.view(), cleric) else {
        return fight.tell(|_| Event::CannotTurn);
    };
    let slot = fight.slot(Purpose::Turning, cleric, 0);
    let check = fight.dice.d20(slot, turning.needed);
    let faces = if check.made { fight.dice.pick(slot.twin(), turning.number.sides) as i32 } else { 0 };
    let number = turning.number.least() + faces;
    fight.tell(|_| Event::Turns { kind, turning, check, number });
    if !check.made {
        fight.state[cleric].magic.has_failed_to_turn = true;
        return;
    }
    let mut victims: Vec<Id> =
        undead(fight.view(), cleric).filter(|(_, own)| own.row == kind.row).map(|(id, _)| id).collect();
    victims.sort_by_key(|&id| fight.state.gap(cleric, id));
    for id in victims.into_iter().take(number as usize) {
        if turning.destroys {
            out::slay(fight, act, cleric, id);
        } else {
            fight.tell(|_| Event::Flees { actor: id });
            out::desert(fight, id, act);
        }
    }
}
