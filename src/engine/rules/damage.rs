//! Hit points lost and regained. Nothing else changes them.

use std::hint::select_unpredictable;

use super::facts::Subject;
use super::formulas::Occasion;
use super::out;
use super::traits::{self, Cause};
use crate::dice::{Dice, Purpose};
use crate::engine::compile::{Measures, Weapon};
use crate::engine::log::Event;
use crate::engine::state::{Figure, SideState};
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Status, View};
use crate::scenario::{Incapacity, Takes, Trigger};
use crate::sides::BySide;

/// Far below any rule for dying, and far enough from overflow for any wound.
const FEWEST_HIT_POINTS: i32 = i32::MIN / 4;

/// What gets through of so many points. Half rounds down.
#[inline(always)]
pub fn taken(points: i32, takes: Takes) -> i32 {
    select_unpredictable(takes == Takes::Nothing, 0, points >> u8::from(takes == Takes::Half))
}

#[inline]
pub fn can_hurt(view: View, weapon: &Weapon, foe: Id) -> bool {
    !weapon.may_be_useless
        || weapon.attacks.iter().any(|attack| traits::takes(view, foe, attack.kinds) != Takes::Nothing)
}

/// All that a wound changes, borrowed apart from the rest of the fight.
pub struct Ledger<'a> {
    pub figures: &'a mut [Figure],
    pub sides: &'a mut BySide<SideState>,
    pub outcome: &'a mut [u64],
}

impl Ledger<'_> {
    /// Takes hit points off a victim, to the credit of their source. Gives what is left.
    #[inline(always)]
    pub fn wound(&mut self, source: Id, victim: Id, points: i32, now: Tick) -> i32 {
        let Figure { side, troop, .. } = self.figures[usize::from(source)];
        let figure = &mut self.figures[usize::from(victim)];
        let left = (figure.vitals.hp - points).max(FEWEST_HIT_POINTS);
        figure.vitals.hp = left;
        // A stray arrow in a friend's back is nobody's credit.
        let dealt = select_unpredictable(figure.side != side, points, 0);
        self.outcome[Measures::DAMAGE + usize::from(troop)] += u64::from(dealt as u32);
        let first_blood = &mut self.sides[side].first_blood;
        if now < *first_blood {
            *first_blood = select_unpredictable(dealt > 0, now, *first_blood);
        }
        left
    }
}

/// A wound, before anything comes of it. Gives the hit points that are left.
#[inline(always)]
pub fn wound(fight: &mut Fight<impl Dice>, source: Id, victim: Id, points: i32, now: Tick) -> i32 {
    let Fight { state, outcome, .. } = fight;
    let left =
        Ledger { figures: &mut state.figures, sides: &mut state.sides, outcome }.wound(source, victim, points, now);
    if points > 0 {
        fight.tell(|view| {
            let falls_at = view.state[victim].modifiers.falls_at.into();
            Event::Damage { figure: victim, points, left, by: source, falls_at }
        });
    }
    left
}

/// A wound, and all that comes of it.
#[inline(always)]
pub fn apply(fight: &mut Fight<impl Dice>, victim: Id, cause: Cause) {
    let left = wound(fight, cause.foe, victim, cause.damage, cause.act.tick);
    let triggers = fight.state[victim].modifiers.triggers;
    if triggers.has(Trigger::TakingDamage) | triggers.has(Trigger::Falling) {
        react(fight, victim, cause);
    } else if left <= 0 {
        out::update(fight, victim, cause.act);
    }
}

/// A trait may act on the wound, and may yet keep its owner from falling.
#[inline(never)]
fn react(fight: &mut Fight<impl Dice>, victim: Id, cause: Cause) {
    if cause.damage > 0 {
        traits::fire(fight, Trigger::TakingDamage, victim, || cause);
    }
    let Figure { vitals, modifiers, .. } = &fight.state[victim];
    let floor = modifiers.falls_at.into();
    if vitals.hp <= floor && vitals.hp.saturating_add(cause.damage) > floor {
        traits::fire(fight, Trigger::Falling, victim, || cause);
    }
    out::update(fight, victim, cause.act);
}

/// A cure that comes with the blow that fells is in time; a later one is not.
pub fn heal(fight: &mut Fight<impl Dice>, now: &Act, id: Id, points: i32) {
    let vitals = &mut fight.state[id].vitals;
    let is_past_help =
        vitals.incapacity == Incapacity::Slain || vitals.status == Status::Slain && vitals.out_at < now.tick;
    let most = vitals.full_hp - i32::from(vitals.scars);
    if !is_past_help && vitals.hp < most {
        vitals.hp = vitals.hp.saturating_add(points).min(most);
        fight.tell(|view| Event::Healed { figure: id, left: view.state[id].vitals.hp });
        out::update(fight, id, now);
    }
}

/// Puts so many hit points past healing.
pub fn scar(fight: &mut Fight<impl Dice>, id: Id, points: i32) {
    let scars = &mut fight.state[id].vitals.scars;
    *scars = scars.saturating_add(points.clamp(0, u16::MAX.into()) as u16);
}

/// Those who have been down since before this round lose what the ruleset says.
#[cold]
pub fn bleed(fight: &mut Fight<impl Dice>) {
    let Some(bleeds) = &fight.encounter.rules.options.dying.bleeds else { return };
    for id in 0..fight.state.figures.len() as Id {
        let vitals = &fight.state[id].vitals;
        if vitals.status == Status::Slain
            && vitals.out_at < Tick::new(fight.state.beat, 0)
            && !out::is_dead(fight.troop(id), vitals)
        {
            let mut occasion = Occasion::new(fight, Purpose::Effect, id);
            let points = Subject::alone(id, &[]).reckon(fight, bleeds, &mut occasion).clamp(0.0, 1e6) as i32;
            fight.state[id].vitals.hp -= points;
            fight.tell(|view| Event::Bleeds {
                figure: id,
                left: view.state[id].vitals.hp,
                dies: out::is_dead(view.troop(id), &view.state[id].vitals),
            });
        }
    }
}
