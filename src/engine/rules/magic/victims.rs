//! On whom a completed spell, device or potion falls, or a trait that spreads.

use super::effects::Resolution;
use super::{auras, casting, conditions, crowds, dispelling, sanctuary, triggers, zones};
use crate::dice::Dice;
use crate::engine::questions::area::{Miss, Placement};
use crate::engine::questions::facts::Cause;
use crate::engine::questions::reach::{Radius, Scene};
use crate::engine::questions::{View, protection, scenes, spellwork, targets};
use crate::engine::rules::Fight;
use crate::engine::rules::field::walls;
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, ActKind, Row, ThisRound};
use crate::engine::tables::{Castable, Conditions, FOOT, Few, Id, Inches, Part};
use crate::rules::CreatureFact;
use crate::scenario::{Aim, Consequence, Delivery, Reach, Reaction, Recipient, Save, Trigger, Whom};

/// Missiles that are shared out go to those this near their mark (PHB 67).
const BESIDE_THE_MARK: Inches = 10 * FOOT;

pub fn deliver(fight: &mut Fight<impl Dice>, act: &Act, castable: &Castable) {
    let Some((delivery, _)) = &castable.effect else { return };
    let Some(effect) = spellwork::effect_now(fight.view(), act.actor, castable) else { return };
    if let Some(lacking) = fight.encounter.scenario.surroundings.lack(delivery.requires) {
        return fight.tell(|_| Event::Misses(Miss::Lacks(lacking)));
    }
    let scene = scenes::scene_if_any(fight.view(), act);
    if castable.dispels {
        return dispelling::deliver(fight, act, castable, scene);
    } else if let Some(wall) = delivery.effect.wall() {
        return walls::raise(fight, act, (wall, effect), castable.range, scene);
    }
    let mut resolution = Resolution::new(fight, effect, act.actor, act, None);
    let mut victims = std::mem::take(&mut fight.scratch.victims);
    victims.clear();
    let found = match delivery.on {
        Recipient::Caster => {
            victims.push(act.actor);
            Ok(())
        }
        Recipient::Ally => friends_in_need(fight, act, castable, scene, &mut victims),
        Recipient::Foe => {
            triggers::fire(fight, Trigger::Attacking, act.actor, || Cause::new(act, act.target, 0));
            foes_in_the_way(fight, act, castable, scene, &mut victims)
        }
    };
    take_in(fight, &mut resolution, delivery, &mut victims);
    let (is_hostile, needs_a_hit) =
        (delivery.on == Recipient::Foe, spellwork::needs_a_hit(fight.view(), act.actor, delivery));
    match (found, &victims[..]) {
        (Err(miss), _) => fight.tell(|_| Event::Misses(miss)),
        (_, []) => fight.tell(|_| Event::Misses(Miss::AffectsNobody)),
        (_, &[mark]) if let Some(feet) = delivery.ground => {
            let rounds = match &delivery.effect.consequences[..] {
                [Consequence::Condition { rounds: Some(rounds), .. }] => resolution.reckon(fight, rounds, mark),
                _ => f64::MAX,
            };
            let spot = spellwork::spot(fight.view(), act.actor, castable, mark, feet * FOOT, scene);
            zones::lay(fight, act, effect, (spot, feet * FOOT), rounds, scene);
        }
        (_, &[mark]) if is_hostile && !fight.encounter.effects[effect as usize].shares.is_empty() => {
            for (foe, missiles) in share_out(fight, act, (delivery, effect), mark, scene) {
                let mut share = Resolution::new(fight, effect, act.actor, act, None).with_share(missiles);
                if foe == mark || share.works_on(fight, foe) {
                    share.fall_on(fight, &[foe], true, needs_a_hit);
                }
            }
        }
        _ => resolution.fall_on(fight, &victims, is_hostile, needs_a_hit),
    }
    if is_hostile && found != Err(Miss::FriendsInTheWay) {
        zones::leave(fight, act, castable, effect, &victims, scene);
    }
    fight.scratch.victims = victims;
}

/// Who is sent how many missiles: the mark, and then the weakest beside it. A named foe or group takes them all.
fn share_out(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    (delivery, effect): (&Delivery, u32),
    mark: Id,
    scene: Scene,
) -> Few<(Id, usize)> {
    let (view, effect) = (fight.view(), &fight.encounter.effects[effect as usize]);
    let (state, is_named) = (view.state, fight.aim(act.actor) == Aim::Named(view.state[mark].troop));
    let beside = Radius::new(&state[mark], BESIDE_THE_MARK, scene);
    let is_open = |&foe: &Id| {
        state[foe].stands_at(act.tick)
            && beside.takes_in(&state[foe])
            && Radius::of_melee(&state[act.actor], scene).sees(&state[foe])
            && !protection::is_shunned(view, foe, Conditions::all())
            && (!is_named || state[foe].troop == state[mark].troop)
            && spellwork::affects_now(view, delivery, effect, foe)
            && !protection::is_proof(view, effect, foe)
    };
    // No more can be sent a missile than there are missiles.
    let (mut foes, most) = (Few::from_elem(mark, 1), effect.shares.len() + 1);
    for &foe in state.foes(act.actor) {
        let is_no_stronger = |&other: &Id| state[other].vitals.hp <= state[foe].vitals.hp;
        if !foes.get(most - 1).is_some_and(is_no_stronger) && foe != mark && is_open(&foe) {
            foes.insert(1 + foes[1..].partition_point(is_no_stronger), foe);
            foes.truncate(most);
        }
    }
    let shares = spellwork::share_out(view, effect, &foes);
    if fight.fates_only.is_some() {
        let all: Few<Id> = state.foes(act.actor).iter().copied().filter(is_open).collect();
        all.into_iter().chain([mark]).for_each(|foe| fight.use_hit_points(foe));
    }
    foes.into_iter().zip(shares).filter(|&(_, missiles)| missiles > 0).collect()
}

/// Those in its area; or else its mark, and then the foes who stand near that.
fn foes_in_the_way(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    castable: &Castable,
    scene: Scene,
    victims: &mut Vec<Id>,
) -> Result<(), Miss> {
    let Some((delivery, effect)) = &castable.effect else { return Ok(()) };
    let (caster, effect) = (act.actor, &fight.encounter.effects[*effect as usize]);
    if let Some(area) = &castable.area {
        let placement = Placement { caster, aim: fight.aim(caster), range: castable.range, scene, tick: act.tick };
        crowds::caught(fight, act, (castable, area), &placement, victims)?;
    } else {
        let is_there = fight.state[act.target].stands_at(act.tick)
            && Radius::new(&fight.state[caster], castable.range, scene).finds(&fight.state[act.target]);
        let other = |fight: &mut Fight<_>| {
            casting::choose_mark(fight, caster, Some(act.part), fight.aim(caster), scene, act.tick)
        };
        let mark = if is_there { act.target } else { other(fight).ok_or(Miss::OutOfRange)? };
        let range = Radius::new(&fight.state[caster], castable.range, scene);
        let is_in_range = |view: View, foe: Id| range.finds(&view.state[foe]);
        let mark = sanctuary::victim(fight, act, (mark, effect.kinds), is_in_range).ok_or(Miss::AffectsNobody)?;
        victims.push(mark);
        if delivery.targets.is_some() {
            let about = if delivery.reach == Reach::Any {
                Radius::new(&fight.state[mark], targets::NEAR_THE_MARK, scene)
            } else {
                Radius::of_melee(&fight.state[caster], scene)
            };
            let foes = &fight.state.lines[fight.state[mark].side];
            let (before, after) = foes.split_at(foes.iter().position(|&foe| foe == mark).unwrap_or(0));
            let is_near =
                |&&foe: &&Id| foe != mark && fight.state[foe].stands_at(act.tick) && about.takes_in(&fight.state[foe]);
            // Those who have it already, or who wait at the back of a corridor, come last.
            let place = |&foe: &Id| {
                let ThisRound { is_marked, row, .. } = fight.state[foe].this_round;
                let has_it = conditions::had_or_due(fight, foe).intersects(effect.condition);
                (4 * u8::from(has_it) + 2 * u8::from(is_marked) + u8::from(row != Row::Front), foe)
            };
            let near: Few<(u8, Id)> = after.iter().chain(before).filter(is_near).map(place).collect();
            for wanted in 0..=near.iter().map(|&(place, _)| place).max().unwrap_or(0) {
                victims.extend(near.iter().filter(|&&(place, _)| place == wanted).map(|&(_, foe)| foe));
            }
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
    scene: Scene,
    victims: &mut Vec<Id>,
) -> Result<(), Miss> {
    let Some((delivery, effect)) = &castable.effect else { return Ok(()) };
    let (state, caster, aim) = (&fight.state, act.actor, fight.aim(act.actor));
    let range = Radius::new(&state[caster], castable.range, scene);
    let is_in_range = |&id: &Id| state[id].stands_at(act.tick) && range.takes_in(&state[id]);
    victims.extend(state.lines[state[caster].side].iter().copied().filter(is_in_range));
    victims.sort_by_cached_key(|&id| {
        let (friend, troop) = (&state[id], fight.troop(id));
        let need = match &delivery.targets {
            _ if delivery.effect.heals() => (i64::from(friend.vitals.hp) << 20) / i64::from(friend.vitals.full_hp),
            Some(_) => i64::from(troop.melee.is_none() && troop.missile.is_none() || troop.stays_back),
            None => i64::from(id != caster),
        };
        let effect = &fight.encounter.effects[*effect as usize];
        let (has_it, has_nothing_to_end) =
            (friend.conditions.intersects(effect.condition), !friend.conditions.intersects(effect.ends));
        (!targets::is_picked(fight.view(), aim, id), has_it, has_nothing_to_end, need)
    });
    Ok(())
}

/// Keeps those that the effect works on, until it is used up. If it would take in n creatures like
/// this one, this one uses an nth of it.
fn take_in(fight: &mut Fight<impl Dice>, resolution: &mut Resolution, delivery: &Delivery, victims: &mut Vec<Id>) {
    const SLACK: f64 = 1e-9;
    let mut used = 0.0;
    victims.retain(|&id| {
        let is_wished = delivery.on != Recipient::Foe;
        if used > 1.0 - SLACK || !resolution.is_let_in(fight, id, is_wished) {
            return false;
        }
        let share = match &delivery.targets {
            Some(targets) => 1.0 / resolution.reckon(fight, targets, id).floor().max(0.0),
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
    resolution: &mut Resolution,
    owner: Id,
    (reaction, part, effect): (&Reaction, &Part, u32),
    now: &Act,
) -> Few<Id> {
    let (view, effect) = (fight.view(), &fight.encounter.effects[effect as usize]);
    let (state, scene) = (view.state, scenes::scene_if_any(view, now));
    let side = if reaction.on == Whom::Friends { state[owner].side } else { state[owner].side.other() };
    // What friends are given is kept up for as long as they stay near.
    let is_renewed = reaction.on == Whom::Friends && effect.rule.save == Save::None && reaction.targets.is_none();
    let radius = Radius::of_trait(&state[owner], reaction, scene);
    let is_open = |&id: &Id| {
        state[id].stands_at(now.tick)
            && radius.takes_in(&state[id])
            && (now.kind == ActKind::Interval
                || !reaction.meets_arrivals()
                || auras::arrives(view, scene, owner, (part.of, reaction), id))
            && (is_renewed || !conditions::had_or_due(fight, id).intersects(effect.condition | effect.on_save))
            && part.holds_against(view.troop(id).kinds)
            && !protection::is_proof(view, effect, id)
    };
    let mut victims: Few<Id> = state.lines[side].iter().copied().filter(is_open).collect();
    victims.retain(|&mut id| {
        (!reaction.asks_of_each || resolution.is_due(fight, reaction, id)) && resolution.works_on(fight, id)
    });
    if let Some(most) = reaction.targets.filter(|&most| most < victims.len()) {
        let first = fight.draw_lot(owner, victims.len() as u32);
        victims.rotate_left(first as usize);
        victims.truncate(most);
    }
    victims
}
