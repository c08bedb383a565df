//! Energy drain, where levels go with their hit points, attacks, saves and spells (DMG 119), and Strength drain.

use super::conditions;
use crate::dice::Dice;
use crate::engine::questions::facts::Cause;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{damage, out};
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Status};
use crate::engine::tables::{Id, MagicSet};
use crate::scenario::{Item, Magic};

#[derive(Clone, Copy)]
pub enum Loss {
    Levels(u8),
    Strength(u8),
}

pub fn suffer(fight: &mut Fight<impl Dice>, now: &Act, id: Id, loss: Loss, source: Id) {
    match loss {
        Loss::Levels(levels) => lose_levels(fight, now, id, levels, source),
        Loss::Strength(points) => lose_strength(fight, now, id, points, source),
    }
}

/// One who has no Strength left is slain, as a shadow's victim is (MM 86).
fn lose_strength(fight: &mut Fight<impl Dice>, now: &Act, id: Id, points: u8, source: Id) {
    let (had, vitals) = (fight.encounter.combatant(id).strength.score, &mut fight.state[id].vitals);
    let before = vitals.strength_lost;
    let lost = before.saturating_add(points).min(had);
    if lost == before || vitals.status == Status::Slain {
        return;
    }
    vitals.strength_lost = lost;
    fight.tell(|_| Event::Sapped { figure: id, points: lost - before, left: had - lost });
    if lost == had {
        out::slay(fight, now, source, id);
    }
}

/// Each level takes an even share of the hit points that the figure began with, and the last all that are left.
fn lose_levels(fight: &mut Fight<impl Dice>, now: &Act, id: Id, levels: u8, source: Id) {
    let encounter = fight.encounter;
    let (had, figure) = (encounter.combatant(id).level.max(1), &mut fight.state[id]);
    let before = figure.vitals.levels_lost;
    let lost = before.saturating_add(levels).min(had);
    if lost == before || figure.vitals.status == Status::Slain {
        return;
    }
    let share = |levels: u8| points_of(levels, had, figure.vitals.full_hp);
    let points = share(lost) - share(before);
    figure.vitals.levels_lost = lost;
    figure.magic.spent |= spells_lost(&encounter.combatant(id).magic, figure.magic.spent, lost);
    conditions::refold(fight, id);
    fight.tell(|_| Event::Drained { figure: id, levels: lost - before, left: had - lost });
    if lost == had {
        return out::slay(fight, now, source, id);
    }
    damage::scar(fight, id, points);
    damage::apply(fight, id, Cause::new(now, source, points));
}

/// The hit points that go with so many of the levels that a figure `had`.
pub fn points_of(levels: u8, had: u8, full_hp: i32) -> i32 {
    full_hp * i32::from(levels) / i32::from(had.max(1))
}

/// Of the spells that it has left, it keeps as many of each level as it now has slots for: those listed first.
pub fn spells_lost(magic: &[Magic], spent: MagicSet, levels_lost: u8) -> MagicSet {
    let left =
        magic.iter().zip(0..).filter(|(own, nth)| own.item == Item::Spell && !spent.contains(MagicSet::nth(*nth)));
    let left = left.filter_map(|(own, nth)| Some((own.slots_when_drained.as_ref()?, nth)));
    let is_lost = |&((kind, slots), nth): &(&(_, Vec<usize>), usize)| {
        let before = left.clone().filter(|&((other, _), at)| other == kind && at < nth).count();
        before >= slots.get(usize::from(levels_lost) - 1).copied().unwrap_or(0)
    };
    left.clone().filter(is_lost).map(|(_, nth)| MagicSet::nth(nth)).collect()
}
