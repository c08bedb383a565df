//! Shots: choosing a mark, range, and where an arrow lands in a melee (DMG 63-64).

use std::hint::select_unpredictable;

use super::attack;
use super::odds::Circumstances;
use super::pools::{Errand, Pool, Query, unfitness};
use super::{damage, declaration, melee, movement, scenes};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::log::{self, Event};
use crate::engine::state::{Figure, REACH, is_within};
use crate::engine::timing::Tick;
use crate::engine::{Act, Declaration, Fight, Id, Inches, Reason, View, tactics};
use crate::rules::Activity;
use crate::scenario::{Action, Aim};

/// A shot's dice are not those of a blow in the same round.
pub const SHOT: u32 = 1 << 16;

/// Whether a foe is in melee with anyone but the shooter.
#[inline]
pub fn is_among_friends(foe: &Figure, shooter: Id) -> bool {
    foe.conduct.key.engaged() | foe.turn.placed & (foe.conduct.target != shooter)
}

/// Whether a figure has come into melee by the time of a scene.
#[inline]
fn has_joined(figure: &Figure, scene: Option<i32>) -> bool {
    i32::from(figure.turn.joined) < scene.unwrap_or(0).max(1)
}

#[inline]
fn is_clear(foe: &Figure, shooter: Id, scene: Option<i32>) -> bool {
    !(is_among_friends(foe, shooter) & has_joined(foe, scene))
}

/// A foe in range: a named one; else one that can be hurt, and that is not in melee.
#[inline(always)]
fn choose_mark(fight: &mut Fight<impl Dice>, id: Id, aim: Aim, scene: Option<i32>, tick: Tick) -> Option<Id> {
    let view = View { encounter: fight.encounter, state: &fight.state };
    let (figure, troop) = (&view.state[id], view.troop(id));
    let weapon = troop.missile.as_ref()?;
    let query = || {
        // Only to one who is struck at himself does a foe look different from how it does to his neighbour.
        let is_personal = figure.conduct.key.engaged() || weapon.may_be_useless;
        let detail = (u64::from(is_personal) * (1 + u64::from(id))) << 8 | scene.unwrap_or(0) as u64;
        Query { tick, detail, ..Query::new(Errand::Shot, figure.side, figure.place_in(scene), troop.ranges[2], aim) }
    };
    let foes = &view.state.lines[figure.side.other()];
    let pool = fight.pools.get(foes.len(), query, |pool| {
        if aim == Aim::Random && !weapon.may_be_useless && view.state.round > 0 {
            gather_marks(pool, view, id, scene, tick, |_| [false; 3]);
        } else {
            gather_chosen_marks(pool, view, id, aim, scene, tick);
        }
    });
    let was_a_choice = pool.len() > 1;
    let (target, _) =
        pool.draw(&mut fight.dice, Slot::new(view.state.beat, Purpose::Target, id, figure.turn.rolls.into()))?;
    let is_risky = !is_clear(&view.state[target], id, scene);
    let figure = &mut fight.state[id];
    figure.turn.next_roll();
    figure.conduct.target = target;
    figure.turn.takes_the_risk = is_risky;
    melee::tell_of_a_choice(was_a_choice, fight, id, Some(target))
}

/// Of the foes in range, those with the least of some drawbacks, and then those who are not in melee.
#[inline(always)]
fn gather_marks(
    pool: &mut Pool,
    view: View,
    id: Id,
    scene: Option<i32>,
    tick: Tick,
    drawbacks: impl Fn(Id) -> [bool; 3],
) {
    let (figures, figure) = (&view.state.figures[..], &view.state[id]);
    let (place, range) = (figure.place_in(scene), view.troop(id).ranges[2]);
    pool.fill_with_fittest(&view.state.lines[figure.side.other()], |foe| {
        let (other, [first, second, third]) = (&figures[usize::from(foe)], drawbacks(foe));
        let is_in_range = other.stands_at(tick) & is_within(other.place_in(scene), range, place);
        unfitness(is_in_range, [first, second, third, !is_clear(other, id, scene)])
    });
}

#[inline(never)]
fn gather_chosen_marks(pool: &mut Pool, view: View, id: Id, aim: Aim, scene: Option<i32>, tick: Tick) {
    let Some(weapon) = &view.troop(id).missile else { return };
    gather_marks(pool, view, id, scene, tick, |foe| {
        let other = &view.state[foe];
        [other.turn.sheltered, aim != Aim::Named(other.troop), !damage::can_hurt(view, weapon, foe)]
    });
    pool.prefer_aimed_at(view, aim);
}

/// False if no foe is in range.
#[inline]
pub fn shoot_by_routine(fight: &mut Fight<impl Dice>, id: Id) -> bool {
    let has_a_mark = fight.state[id].conduct.key.is(Activity::Shot)
        && choose_mark(fight, id, Aim::Random, None, Tick::NEVER).is_some();
    if has_a_mark {
        fight.tell(|view| Event::Declares { actor: id, declaration: tactics::declare(view, id) });
        fight.scratch.acting.push(id);
    }
    has_a_mark
}

/// With no foe in range, it walks until there is one.
pub fn draw_bow(fight: &mut Fight<impl Dice>, id: Id, declaration: Declaration) {
    let troop = fight.troop(id);
    let Some(weapon) =
        troop.missile.as_ref().filter(|_| choose_mark(fight, id, declaration.aim, None, Tick::NEVER).is_some())
    else {
        declaration::stand_idle(fight, id);
        if declaration.reason != Reason::Ordered {
            movement::move_up(fight, id, troop.ranges[2]);
        }
        return;
    };
    let shots = weapon.routines.in_round(melee::round_for_rates(fight.view()), &fight.state[id].modifiers);
    declaration::set_key(fight, id, weapon.key.with_routines(shots));
    fight.scratch.acting.push(id);
    if shots == 0 && fight.state.round > 0 {
        fight.tell(|_| Event::Reloads { actor: id });
    }
}

/// An archer takes up its weapon for good. That takes time only if the bow was already in hand.
pub fn put_up_bow(fight: &mut Fight<impl Dice>, id: Id, was_in_hand: bool) {
    let conduct = &mut fight.state[id].conduct;
    conduct.drew_weapon = true;
    if was_in_hand {
        conduct.delay = conduct.delay.saturating_add(fight.encounter.rules.options.attacks.changing_weapons);
    }
}

#[inline(never)]
pub fn shot(fight: &mut Fight<impl Dice>, act: &Act) {
    let (id, troop, rules) = (act.actor, fight.troop(act.actor), &fight.encounter.rules.options.missiles);
    let scene = scenes::scene_if_any(fight.view(), act);
    let Some(aimed) = mark(fight, act, scene) else { return };
    let is_risky = !rules.aimed_into_melee && !is_clear(&fight.state[aimed], id, scene);
    if is_risky && !is_willing(fight.view(), id, aimed) && has_a_friend_at(fight.view(), act, aimed) {
        return fight.tell(|_| Event::HoldsFire { actor: id, target: aimed });
    }
    log::tell_act(fight, act, Some(aimed));
    let target = if is_risky && !fight.harmless { stray(fight, act, aimed, scene) } else { aimed };
    if target != aimed {
        fight.tell(|_| Event::Strays { target });
    }
    let inches = fight.state.gap_in(scene, id, target);
    let beyond = |end: Inches| usize::from(inches > end);
    let range = beyond(troop.point_blank) * (1 + beyond(troop.ranges[0]) + beyond(troop.ranges[1]));
    let edge = &troop.by_range[range];
    if (edge.to_hit, edge.damage_times) != (0, 1) && !fight.harmless {
        fight.tell(|_| Event::AtRange { inches, to_hit: edge.to_hit, times: edge.damage_times });
    }
    let slot = fight.slot(Purpose::Attack, id, SHOT | act.nth());
    attack::roll(fight, act, target, slot, Circumstances::shot(range as u8));
}

/// The foe shot at now. Another is sought if the last has fallen, or has since come into melee.
#[inline]
fn mark(fight: &mut Fight<impl Dice>, act: &Act, scene: Option<i32>) -> Option<Id> {
    let figure = &fight.state[act.actor];
    let last = &fight.state[figure.conduct.target];
    let will_do = last.stands_at(act.tick) & (figure.turn.takes_the_risk | is_clear(last, act.actor, scene));
    if will_do { Some(figure.conduct.target) } else { other_mark(fight, act, scene) }
}

#[inline(never)]
fn other_mark(fight: &mut Fight<impl Dice>, act: &Act, scene: Option<i32>) -> Option<Id> {
    let (last, aim) = (fight.state[act.actor].conduct.target, fight.view().aim(act.actor));
    let is_ordered = fight.state[last].stands_at(act.tick) && aim == Aim::Named(fight.state[last].troop);
    if is_ordered { Some(last) } else { choose_mark(fight, act.actor, aim, scene, act.tick) }
}

/// Those who came to grips with a foe may since have fallen.
fn has_a_friend_at(view: View, act: &Act, foe: Id) -> bool {
    let mut friends = view.state.active(view.state[act.actor].side).iter().filter(|&&friend| friend != act.actor);
    friends.any(|&friend| view.state[friend].stands_at(act.tick) && view.state.gap(friend, foe) <= REACH)
}

/// Whether it shoots at the risk of its friends: when told to, or when it has nothing else.
#[inline(always)]
fn is_willing(view: View, id: Id, foe: Id) -> bool {
    let troop = view.troop(id);
    troop.melee.is_none()
        || troop.friendly_fire
        || troop.orders.action(view.orders_round()) == Action::Shoot
        || view.aim(id) == Aim::Named(view.state[foe].troop)
}

/// A shot into a melee flies at anyone in it, a small figure counting half and a large one half
/// again (DMG 63). If no friend is left there, it flies true.
#[inline]
fn stray(fight: &mut Fight<impl Dice>, act: &Act, aimed: Id, scene: Option<i32>) -> Id {
    let (state, shooter) = (&fight.state, act.actor);
    let (figures, side, place) = (&state.figures[..], state[shooter].side, state[aimed].place.at);
    // The shooter may be in the thick of it too, but cannot hit himself.
    let query = || {
        let detail =
            (u64::from(has_joined(&state[shooter], scene)) * (1 + u64::from(shooter))) << 8 | scene.unwrap_or(0) as u64;
        Query { tick: act.tick, detail, ..Query::new(Errand::Melee, side, place, REACH, Aim::Random) }
    };
    let (friends, foes) = (state.active(side), state.active(side.other()));
    let pool = fight.pools.get(friends.len().max(foes.len()), query, |pool| {
        gather_melee(pool, figures, [friends, foes], place, act, scene);
    });
    pool.draw(&mut fight.dice, Slot::new(state.beat, Purpose::Stray, shooter, act.nth())).map_or(aimed, |(id, _)| id)
}

#[inline(never)]
fn gather_melee(pool: &mut Pool, figures: &[Figure], sides: [&[Id]; 2], place: Inches, act: &Act, scene: Option<i32>) {
    let Act { actor: shooter, tick, .. } = *act;
    for side in sides {
        pool.add_weighted::<4>(side, |id| {
            let figure = &figures[usize::from(id)];
            let is_in_it = has_joined(figure, scene) & is_within(figure.place.at, REACH, place);
            select_unpredictable(figure.stands_at(tick) & is_in_it & (id != shooter), figure.size as usize, 0)
        });
        if pool.is_empty() {
            return;
        }
    }
}
