//! On whom a completed spell, device or potion falls, or a trait that spreads.

use super::area::Few;
use super::effects::{self, Working};
use super::traits::{self, Cause};
use super::{area, auras, casting, conditions, dispelling, scenes};
use crate::dice::{Dice, Purpose};
use crate::engine::compile::{Castable, Part};
use crate::engine::log::Event;
use crate::engine::state::{FOOT, REACH};
use crate::engine::{Act, ActKind, Fight, Id, Inches, tactics};
use crate::scenario::{Aim, CreatureFact, Delivery, Reach, Reaction, Recipient, Save, Trigger, Whom};

/// A spell that picks several victims picks them this near its mark.
const NEAR_THE_MARK: Inches = 20 * FOOT;

/// Why a spell falls on nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    OutOfRange,
    FriendsInTheWay,
    AffectsNobody,
}

pub fn deliver(fight: &mut Fight<impl Dice>, act: &Act, castable: &Castable) {
    let Some((delivery, effect)) = &castable.effect else { return };
    if castable.dispels() {
        let scene = scenes::scene_if_any(fight.view(), act);
        return dispelling::deliver(fight, act, castable, scene);
    }
    let mut working = Working::new(fight, *effect, act.actor, act, None);
    let mut victims = std::mem::take(&mut fight.scratch.victims);
    victims.clear();
    let scene = scenes::scene_if_any(fight.view(), act);
    let found = match delivery.on {
        Recipient::Caster => {
            victims.push(act.actor);
            Ok(())
        }
        Recipient::Ally => friends_in_need(fight, act, castable, scene, &mut victims),
        Recipient::Foe => {
            traits::fire(fight, Trigger::Attacking, act.actor, || Cause::new(act, act.target, 0));
            foes_in_the_way(fight, act, castable, scene, &mut victims)
        }
    };
    take_in(fight, &mut working, delivery, &mut victims);
    match found {
        Ok(()) if !victims.is_empty() => {
            let is_hostile = delivery.on == Recipient::Foe;
            working.fall_on(fight, &victims, is_hostile, delivery.is_a_hostile_touch());
        }
        found => fight.tell(|_| Event::Misses(found.err().unwrap_or(Miss::AffectsNobody))),
    }
    fight.scratch.victims = victims;
}

/// Those in its area; or else its mark, and then the foes who stand near that.
fn foes_in_the_way(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    castable: &Castable,
    scene: Option<i32>,
    victims: &mut Vec<Id>,
) -> Result<(), Miss> {
    let Some((delivery, effect)) = &castable.effect else { return Ok(()) };
    let (caster, effect) = (act.actor, &fight.encounter.effects[*effect as usize]);
    if let Some(area) = &castable.area {
        let (view, prospects) = (fight.view(), tactics::prospects(fight.encounter, delivery, effect));
        let is_wanted = |foe: Id| {
            prospects[usize::from(view.state[foe].troop)].affects
                && (!effects::is_proof(view, effect, foe)
                    || view.state[foe].modifiers.triggers.has(Trigger::WardingOff))
        };
        let shot = area::Shot { caster, range: castable.range, scene, tick: act.tick };
        victims.extend_from_slice(&area.aim(view, &shot, is_wanted)?);
        if area.share_caught(view, victims) < 1.0 {
            // More stand there than it covers, so which of them it takes is by lot.
            let nth = fight.state[caster].turn.next_roll();
            let first = fight.dice.pick(fight.slot(Purpose::Lot, caster, 1 + nth), victims.len() as u32);
            victims.rotate_left(first as usize);
            area.keep_those_caught(fight.view(), victims);
        }
    } else {
        let is_there = fight.state[act.target].stands_at(act.tick)
            && fight.state.gap_in(scene, caster, act.target) <= castable.range;
        let other = |fight: &mut Fight<_>| {
            casting::choose_mark(fight, caster, Some(castable), fight.view().aim(caster), Some((act, scene)))
        };
        let mark = if is_there { act.target } else { other(fight).ok_or(Miss::OutOfRange)? };
        victims.push(mark);
        if delivery.targets.is_some() {
            let (centre, radius) = if delivery.reach == Reach::Any { (mark, NEAR_THE_MARK) } else { (caster, REACH) };
            let foes = &fight.state.lines[fight.state[mark].side];
            let (before, after) = foes.split_at(foes.iter().position(|&foe| foe == mark).unwrap_or(0));
            let is_near = |&&foe: &&Id| {
                foe != mark && fight.state[foe].stands_at(act.tick) && fight.state.gap_in(scene, centre, foe) <= radius
            };
            victims.extend(after.iter().chain(before).filter(is_near));
        }
    }
    // A spell that is measured in hit dice takes the weakest first (PHB 68).
    if delivery.targets.as_ref().is_some_and(|targets| targets.reads(CreatureFact::Hd as usize)) {
        victims.sort_by_key(|&foe| fight.encounter.combatant(foe).training.hit_dice());
    }
    Ok(())
}

/// Of friends in range, a named one first; then for a cure whoever needs it most, for a crowd the
/// fighters, and else the caster.
fn friends_in_need(
    fight: &Fight<impl Dice>,
    act: &Act,
    castable: &Castable,
    scene: Option<i32>,
    victims: &mut Vec<Id>,
) -> Result<(), Miss> {
    let Some((delivery, effect)) = &castable.effect else { return Ok(()) };
    let (state, caster, aim) = (&fight.state, act.actor, fight.view().aim(act.actor));
    let is_in_range = |&id: &Id| state[id].stands_at(act.tick) && state.gap_in(scene, caster, id) <= castable.range;
    victims.extend(state.lines[state[caster].side].iter().copied().filter(is_in_range));
    victims.sort_by_key(|&id| {
        let (friend, troop) = (&state[id], fight.troop(id));
        let need = match &delivery.targets {
            _ if delivery.effect.heals() => (i64::from(friend.vitals.hp) << 20) / i64::from(friend.vitals.full_hp),
            Some(_) => i64::from(troop.melee.is_none() && troop.missile.is_none() || troop.stays_back),
            None => i64::from(id != caster),
        };
        let effect = &fight.encounter.effects[*effect as usize];
        let (has_it, has_nothing_to_end) =
            (friend.conditions & effect.condition != 0, friend.conditions & effect.ends == 0);
        (aim != Aim::Named(friend.troop), has_it, has_nothing_to_end, need)
    });
    Ok(())
}

/// Keeps those that the effect works on, until it is used up. If it would take in n creatures like
/// this one, this one uses an nth of it.
fn take_in(fight: &mut Fight<impl Dice>, working: &mut Working, delivery: &Delivery, victims: &mut Vec<Id>) {
    const SLACK: f64 = 1e-9;
    let mut used = 0.0;
    victims.retain(|&id| {
        if used > 1.0 - SLACK || !working.works_on(fight, id) {
            return false;
        }
        let share = match &delivery.targets {
            Some(targets) => 1.0 / working.reckon(fight, targets, id).floor().max(0.0),
            None => f64::from(delivery.area.is_none() || delivery.on != Recipient::Foe),
        };
        let fits = used + share < 1.0 + SLACK;
        used += if fits { share } else { 0.0 };
        fits
    });
}

/// The foes or friends about a trait's owner on whom it would work, but for those who have met it already.
pub fn around(
    fight: &mut Fight<impl Dice>,
    working: &mut Working,
    owner: Id,
    (reaction, part, effect): (&Reaction, &Part, u32),
    now: &Act,
) -> Few<Id> {
    let (view, effect) = (fight.view(), &fight.encounter.effects[effect as usize]);
    let (state, scene) = (view.state, scenes::scene_if_any(view, now));
    let side = if reaction.on == Whom::Friends { state[owner].side } else { state[owner].side.other() };
    // What friends are given is kept up for as long as they stay near.
    let is_renewed = reaction.on == Whom::Friends && effect.rule.save == Save::None && reaction.targets.is_none();
    let is_open = |&id: &Id| {
        state[id].stands_at(now.tick)
            && state.gap_in(scene, owner, id) <= traits::reach(reaction)
            && (now.kind == ActKind::Interval
                || !reaction.meets_arrivals()
                || auras::arrives(view, scene, owner, reaction, id))
            && (is_renewed || conditions::had_or_due(fight, id) & (effect.condition | effect.on_save) == 0)
            && part.holds_against(view.troop(id).kinds)
            && !effects::is_proof(view, effect, id)
    };
    let mut victims = Few::new();
    for id in &state.lines[side] {
        if is_open(id) {
            victims.push(*id);
        }
    }
    victims.retain(|&mut id| {
        (!reaction.asks_of_each || working.is_due(fight, reaction, id)) && working.works_on(fight, id)
    });
    if let Some(most) = reaction.targets.filter(|&most| most < victims.len()) {
        let nth = fight.state[owner].turn.next_roll();
        let first = fight.dice.pick(fight.slot(Purpose::Lot, owner, 1 + nth), victims.len() as u32);
        victims.rotate_left(first as usize);
        victims.truncate(most);
    }
    victims
}
