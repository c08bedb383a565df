//! Hit points lost and regained. Nothing else changes them.

use super::out;
use crate::dice::{Dice, Purpose};
use crate::engine::questions::dying;
use crate::engine::questions::facts::{Cause, Subject};
use crate::engine::rules::Fight;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::drain;
use crate::engine::rules::magic::{lingering, triggers};
use crate::engine::state::{Act, Figure, Stance, State, Status, Tick, Vitals};
use crate::engine::tables::{Id, Measures, Needs};
use crate::scenario::{Aim, Grip, Incapacity, Modifiers, Trigger};
use crate::sides::Side;

/// Far below any rule for dying, and far enough from overflow for any wound.
const FEWEST_HIT_POINTS: i32 = i32::MIN / 4;

fn set_hit_points(fight: &mut Fight<impl Dice>, id: Id, hp: i32) {
    fight.state[id].vitals.hp = hp.max(FEWEST_HIT_POINTS);
    fight.use_hit_points(id);
    if fight.encounter.needs.intersects(Needs::WEAKEST) {
        fight.pools.forget_if(|search, _| search.aim == Aim::Weakest);
    }
}

/// A wound, and all that comes of it.
pub fn apply(fight: &mut Fight<impl Dice>, victim: Id, cause: Cause) {
    let (Cause { foe: source, damage: points, act, .. }, state) = (cause, &mut fight.state);
    let Figure { side, troop, .. } = state[source];
    // A stray arrow in a friend's back is nobody's credit.
    if points > 0 && state[victim].side != side {
        fight.outcome[Measures::DAMAGE + usize::from(fight.encounter.troops[usize::from(troop)].counts_for)] +=
            points as u64;
        state.sides[side].first_blood = state.sides[side].first_blood.min(act.tick);
    }
    set_hit_points(fight, victim, fight.state[victim].vitals.hp - points);
    let Figure { vitals: Vitals { hp: left, .. }, modifiers: Modifiers { falls_at, triggers, .. }, .. } =
        fight.state[victim];
    if points > 0 {
        fight.tell(|view| {
            let may_live = !view.troop(victim).is_dead(left, 0) || dying::can_rise(&view.state[victim]);
            let could_be_down = view.troop(victim).can_be_down() || view.state[victim].modifiers.rises;
            Event::Damage {
                figure: victim,
                points,
                left,
                by: source,
                falls_at: falls_at.into(),
                is_fatal: could_be_down.then_some(!may_live),
            }
        });
        if fight.state[victim].conduct.grip == Grip::Concentrating {
            lingering::lose_concentration(fight, victim);
        }
    }
    if triggers.has(Trigger::TakingDamage) || triggers.has(Trigger::Falling) {
        react(fight, victim, cause);
    } else if left <= 0 {
        out::update(fight, victim, act);
    }
}

/// A trait may act on the wound, and may yet keep its owner from falling.
#[inline(never)]
fn react(fight: &mut Fight<impl Dice>, victim: Id, cause: Cause) {
    if cause.damage > 0 {
        triggers::fire(fight, Trigger::TakingDamage, victim, || cause);
    }
    let Figure { vitals, modifiers, .. } = &fight.state[victim];
    let floor = modifiers.falls_at.into();
    if vitals.hp <= floor && vitals.hp.saturating_add(cause.damage) > floor {
        triggers::fire(fight, Trigger::Falling, victim, || cause);
    }
    out::update(fight, victim, cause.act);
}

/// A cure that comes with the blow that fells is in time; a later one is not.
pub fn heal(fight: &mut Fight<impl Dice>, now: &Act, id: Id, points: i32) {
    let vitals = fight.state[id].vitals;
    let is_too_late = vitals.status == Status::Slain && vitals.out_at < now.tick && !is_mending(&fight.state, id);
    let is_past_help = vitals.incapacity == Incapacity::Slain || is_too_late;
    let most = vitals.full_hp - i32::from(vitals.scars);
    if !is_past_help && vitals.hp < most {
        set_hit_points(fight, id, vitals.hp.saturating_add(points).min(most));
        fight.tell(|view| Event::Healed { figure: id, left: view.state[id].vitals.hp });
        out::update(fight, id, now);
    }
}

/// Whether one who is down can still be healed. A side that is all down has lost, and none of it rises.
pub fn is_mending(state: &State, id: Id) -> bool {
    state[id].vitals.status == Status::Slain && dying::can_rise(&state[id]) && !state.is_beaten(state[id].side)
}

/// Puts so many hit points past healing, or so many fewer. Those that went with lost levels stay so.
pub fn scar(fight: &mut Fight<impl Dice>, id: Id, points: i32) {
    let (level, vitals) = (fight.troop(id).level, &mut fight.state[id].vitals);
    let scars = i32::from(vitals.scars);
    let least = drain::points_of(vitals.levels_lost, level, vitals.full_hp).min(scars);
    vitals.scars = scars.min(vitals.full_hp).saturating_add(points).clamp(least, u16::MAX.into()) as u16;
}

/// Those who have been down since before this round lose what the ruleset says (DMG 82).
pub fn bleed(fight: &mut Fight<impl Dice>) {
    let Some(bleeds) = &fight.encounter.rules.options.dying.bleeds else { return };
    for id in fight.encounter.troops.iter().filter(|troop| troop.can_be_down()).flat_map(|troop| troop.members.clone())
    {
        if fight.state[id].vitals.out_at < Tick::new(fight.state.beat, 0) && dying::is_bleeding(fight.view(), id) {
            let points = bleeds.constant().unwrap_or_else(|| {
                let mut occasion = Occasion::new(fight, Purpose::Effect, id);
                Subject::alone(id, &[]).reckon(fight, bleeds, &mut occasion)
            });

            let bled = &mut fight.state[id].vitals.bled;
            *bled = bled.saturating_add(points as u16);
            fight.tell(|view| {
                let Vitals { hp, bled, .. } = view.state[id].vitals;
                Event::Bleeds { figure: id, left: hp - i32::from(bled), dies: dying::is_dead(view, id) }
            });
        }
    }
}

/// Each who has kept at it all round binds the friend who needs it most, who then loses no more (DMG 82).
pub fn bind_wounds(fight: &mut Fight<impl Dice>) {
    for side in Side::BOTH {
        for nth in 0..fight.state.sides[side].active {
            let actor = fight.state.lines[side][nth];
            if fight.state[actor].this_round.stance == Stance::Binding
                && fight.state[actor].vitals.stops_at == Tick::NEVER
                && let Some((_, friend)) = dying::bleeding(fight.view(), side).min()
            {
                fight.state[friend].vitals.is_bound = true;
                fight.tell(|_| Event::Binds { actor, friend });
            }
        }
    }
}
