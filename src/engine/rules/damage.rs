//! Hit points lost and regained. Nothing else changes them.

use std::hint::select_unpredictable;

use super::out;
use super::traits::{self, Cause};
use crate::dice::Dice;
use crate::engine::compile::Weapon;
use crate::engine::log::Event;
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Status, View};
use crate::scenario::{Incapacity, Takes, Trigger};

/// What gets through of so many points. Half rounds down.
#[inline(always)]
pub fn taken(points: i32, takes: Takes) -> i32 {
    select_unpredictable(takes == Takes::Nothing, 0, points >> u8::from(takes == Takes::Half))
}

#[inline]
pub fn can_hurt(view: View, weapon: &Weapon, foe: Id) -> bool {
    !weapon.may_be_useless
        || weapon.attacks.iter().any(|attack| traits::against(view, foe, attack.kinds).takes != Takes::Nothing)
}

/// Takes hit points off a victim, to the credit of their source.
#[inline(always)]
pub fn apply(fight: &mut Fight<impl Dice>, victim: Id, wound: Cause) {
    let Cause { act: now, foe: source, damage: points, .. } = wound;
    let (side, troop) = (fight.state[source].side, fight.state[source].troop);
    let figure = &mut fight.state[victim];
    figure.vitals.hp = figure.vitals.hp.saturating_sub(points);
    let (left, has_triggers) = (figure.vitals.hp, !figure.modifiers.triggers.is_empty());
    // A stray arrow in a friend's back is nobody's credit.
    let dealt = select_unpredictable(figure.side != side, points, 0);
    fight.outcome[fight.encounter.measures.damage + usize::from(troop)] += dealt as u64;
    let first_blood = &mut fight.state.sides[side].first_blood;
    *first_blood = select_unpredictable(dealt > 0, now.tick, Tick::NEVER).min(*first_blood);
    if points > 0 {
        fight.tell(|_| Event::Damage { figure: victim, points, left, by: source });
    }
    if has_triggers && points > 0 {
        react(fight, victim, wound);
    } else if left <= 0 {
        out::update(fight, victim, now);
    }
}

/// A trait may act on the wound, and may yet keep its owner from falling.
#[inline(never)]
fn react(fight: &mut Fight<impl Dice>, victim: Id, cause: Cause) {
    traits::fire(fight, Trigger::TakingDamage, victim, cause);
    let vitals = &fight.state[victim].vitals;
    if vitals.hp <= 0 && vitals.hp.saturating_add(cause.damage) > 0 {
        traits::fire(fight, Trigger::Falling, victim, cause);
    }
    out::update(fight, victim, cause.act);
}

/// A cure that comes with the blow that fells is in time; a later one is not.
pub fn heal(fight: &mut Fight<impl Dice>, now: &Act, id: Id, points: i32) {
    let vitals = &mut fight.state[id].vitals;
    let is_past_help =
        vitals.incapacity == Incapacity::Slain || vitals.status == Status::Slain && vitals.out_at < now.tick;
    if !is_past_help && vitals.hp < vitals.full_hp {
        vitals.hp = vitals.hp.saturating_add(points).min(vitals.full_hp);
        fight.tell(|view| Event::Healed { figure: id, left: view.state[id].vitals.hp });
        out::update(fight, id, now);
    }
}
