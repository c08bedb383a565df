//! A flask that misses lands 1d6 feet off, and splashes one within 3 feet who fails to save against poison (DMG 64).

use super::{casting, saves};
use crate::dice::{Dice, Purpose, Roll};
use crate::engine::questions::facts::Cause;
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::damage;
use crate::engine::rules::log::Event;
use crate::engine::tables::Id;
use crate::tables::SaveKind;

const SPLASH_FEET: u8 = 3;

pub fn splash(fight: &mut Fight<impl Dice>, id: Id, roll: Roll, cause: Cause) {
    let die = |fight: &mut Fight<_>, sides: u32| {
        let nth = fight.state[id].this_round.next_roll();
        let address = fight.address(Purpose::Touch, id, nth);
        Dice::pick(&mut fight.dice, address, sides) + 1
    };
    let feet = die(fight, 6) as u8;
    fight.tell(|_| Event::FlaskLands { feet, is_near: feet <= SPLASH_FEET });
    if feet > SPLASH_FEET {
        return;
    }
    let bonus = protection::against(fight.view(), id, cause.kinds).saves;
    let needed = fight.encounter.combatant(id).save(SaveKind::Poison, fight.state[id].vitals.levels_lost);
    if !saves::roll(fight, id, (needed - i32::from(bonus)).max(2)) {
        let rolled = roll.plus + (0..roll.count).map(|_| die(fight, roll.sides) as i32).sum::<i32>();
        let points = protection::taken(rolled.max(0), protection::takes(fight.view(), id, cause.kinds));
        damage::apply(fight, id, Cause { damage: points, ..cause });
        casting::disturb(fight, id, cause.act, points, true);
    }
}
