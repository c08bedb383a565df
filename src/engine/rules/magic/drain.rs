//! Energy drain: levels go with their hit points, attacks, saves and spells (DMG 119).

use super::conditions;
use crate::dice::Dice;
use crate::engine::questions::facts::Cause;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{damage, out};
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Status};
use crate::engine::tables::{Id, MagicSet};
use crate::scenario::Item;

/// Each level takes an even share of the hit points that the figure began with, and the last all that are left.
pub fn lose_levels(fight: &mut Fight<impl Dice>, now: &Act, id: Id, levels: u8, source: Id) {
    let encounter = fight.encounter;
    let (had, figure) = (encounter.combatant(id).level.max(1), &mut fight.state[id]);
    let before = figure.vitals.levels_lost;
    let lost = before.saturating_add(levels).min(had);
    if lost == before || figure.vitals.status == Status::Slain {
        return;
    }
    let share = |levels: u8| figure.vitals.full_hp * i32::from(levels) / i32::from(had);
    let points = share(lost) - share(before);
    figure.vitals.levels_lost = lost;
    // A spell of level n takes a caster of level 2n - 1.
    for (magic, nth) in encounter.combatant(id).magic.iter().zip(0..) {
        let is_beyond_it =
            magic.item == Item::Spell && 2 * magic.spell_level > magic.caster_level.saturating_sub(lost) + 1;
        if is_beyond_it {
            figure.magic.spent |= MagicSet::nth(nth);
        }
    }
    conditions::refold(fight, id);
    fight.tell(|_| Event::Drained { figure: id, levels: lost - before, left: had - lost });
    if lost == had {
        return out::slay(fight, now, source, id);
    }
    damage::scar(fight, id, points);
    damage::apply(fight, id, Cause::new(now, source, points));
}
