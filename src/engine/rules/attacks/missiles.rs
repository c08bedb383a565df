//! Shots: choosing a mark, range, and where an arrow lands in a melee (DMG 63-64).

use super::hits;
use crate::dice::{Dice, Purpose};
use crate::engine::questions::odds::Circumstances;
use crate::engine::questions::reach::{Radius, Scene};
use crate::engine::questions::targets::{Search, Sought};
use crate::engine::questions::{View, legal, protection, reach, scenes, targets};
use crate::engine::rules::field::movement;
use crate::engine::rules::log::Event;
use crate::engine::rules::round::declaration;
use crate::engine::rules::{Fight, log, pools};
use crate::engine::state::{Act, Declaration, Reason, Tick};
use crate::engine::tables::Id;
use crate::scenario::Aim;

/// A shot's dice are not those of a blow in the same round.
pub const SHOT: u32 = 1 << 16;

fn choose_mark(fight: &mut Fight<impl Dice>, id: Id, aim: Aim, scene: Scene, tick: Tick) -> Option<Id> {
    let figure = &fight.state[id];
    let choosy = fight.troop(id).missile.as_ref()?.may_be_useless.then_some(figure.troop);
    let shooter = figure.conduct.key.engaged().then_some(id);
    let sought = Sought::Mark { range: Radius::of_bowshot(fight.view(), id, scene), choosy, shooter };
    let target = pools::choose_target(fight, id, Search { sought, foes: figure.side.other(), aim, tick })?;
    fight.state[id].this_round.takes_the_risk = !targets::is_clear(&fight.state[target], Some(id), scene);
    Some(target)
}

/// With no foe in range, it walks until there is one.
pub fn draw_bow(fight: &mut Fight<impl Dice>, id: Id, declaration: Declaration) {
    let troop = fight.troop(id);
    let Some(weapon) =
        troop.missile.as_ref().filter(|_| choose_mark(fight, id, declaration.aim, None, Tick::NEVER).is_some())
    else {
        declaration::stand_idle(fight, id);
        if declaration.reason != Reason::Ordered {
            movement::move_up(fight, id, troop.ranges[2], declaration.pace);
        }
        return;
    };
    let shots = weapon.routines.in_round(fight.state.round_for_rates(), &fight.state[id].modifiers);
    declaration::set_key(fight, id, weapon.key.with_routines(shots.min(legal::shots_left(fight.view(), id))));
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

pub fn shot(fight: &mut Fight<impl Dice>, act: &Act) {
    let (id, troop, rules) = (act.actor, fight.troop(act.actor), &fight.encounter.rules.options.missiles);
    let scene = scenes::scene_if_any(fight.view(), act);
    if legal::shots_left(fight.view(), id) == 0 {
        return;
    }
    let Some(aimed) = mark(fight, act, scene) else { return };
    let was_rushed = fight.state[id].this_round.joined > 0 && targets::has_joined(&fight.state[id], scene);
    // One who fights alone looses what is on the string at whoever has come up.
    let is_point_blank = || fight.state.lines[troop.side].len() == 1 && reach::adjoin(&fight.state, id, aimed);
    if was_rushed && !is_point_blank() && !is_willing(fight, id, aimed) {
        fight.tell(|view| Event::MovesOn { stage: log::stage(view, act) });
        return fight.tell(|_| Event::NoRoomToShoot { actor: id });
    }
    let is_risky = !rules.aimed_into_melee && !targets::is_clear(&fight.state[aimed], Some(id), scene);
    if is_risky && !is_willing(fight, id, aimed) && has_a_friend_at(fight.view(), act, aimed) {
        fight.tell(|view| Event::MovesOn { stage: log::stage(view, act) });
        return fight.tell(|_| Event::HoldsFire { actor: id, target: aimed });
    }
    log::tell_act(fight, act, Some(aimed));
    fight.state.is_stirred |= troop.ammunition.is_some();
    fight.state[id].conduct.shots += u16::from(troop.ammunition.is_some());
    let target = if is_risky && !fight.harmless { stray(fight, act, aimed, scene) } else { aimed };
    if target != aimed {
        fight.tell(|_| Event::Strays { target });
    }
    let inches = reach::gap(&fight.state, scene, id, target);
    let range = reach::range_of_a_shot(troop, inches);
    let edge = &troop.by_range[usize::from(range)];
    if (edge.to_hit, edge.damage_times) != (0, 1) && !fight.harmless {
        fight.tell(|_| Event::AtRange { inches, to_hit: edge.to_hit, times: edge.damage_times });
    }
    let address = fight.address(Purpose::Attack, id, SHOT | act.nth());
    hits::roll(fight, &Act { target, ..*act }, address, Some(range), Circumstances::empty());
    if legal::shots_left(fight.view(), id) == 0 {
        fight.tell(|_| Event::RunsOut { actor: id });
    }
}

/// The foe shot at now. Another is sought if the last has fallen, or has since come into melee and is not named.
fn mark(fight: &mut Fight<impl Dice>, act: &Act, scene: Scene) -> Option<Id> {
    let (figure, aim) = (&fight.state[act.actor], fight.aim(act.actor));
    let last = &fight.state[figure.conduct.target];
    let will_do = figure.this_round.takes_the_risk
        || targets::is_clear(last, Some(act.actor), scene)
        || aim == Aim::Named(last.troop);
    if last.stands_at(act.tick) && will_do {
        Some(figure.conduct.target)
    } else {
        choose_mark(fight, act.actor, aim, scene, act.tick)
    }
}

/// Those who came to grips with a foe may since have fallen.
fn has_a_friend_at(view: View, act: &Act, foe: Id) -> bool {
    let mut friends = view.state.active(view.state[act.actor].side).iter().filter(|&&friend| friend != act.actor);
    friends.any(|&friend| view.state[friend].stands_at(act.tick) && reach::adjoin(view.state, friend, foe))
}

/// Whether it shoots at the risk of its friends: when told to, or when it has nothing else.
fn is_willing(fight: &Fight<impl Dice>, id: Id, foe: Id) -> bool {
    let troop = fight.troop(id);
    protection::has_no_blow(fight.view(), id)
        || troop.friendly_fire
        || fight.is_told_to_shoot(id, fight.state.orders_round())
        || fight.aim(id) == Aim::Named(fight.state[foe].troop)
}

/// A shot into a melee flies at anyone in it (DMG 63). If no friend is left there, it flies true.
fn stray(fight: &mut Fight<impl Dice>, act: &Act, aimed: Id, scene: Scene) -> Id {
    let figure = &fight.state[act.actor];
    // The shooter may be in the thick of it too, but cannot hit himself.
    let shooter = targets::has_joined(figure, scene).then_some(act.actor);
    let sought = Sought::Melee { about: Radius::of_melee(&fight.state[aimed], None), scene, shooter };
    let search = Search { sought, foes: figure.side.other(), aim: Aim::Random, tick: act.tick };
    pools::draw(fight, search, fight.address(Purpose::Stray, act.actor, act.nth())).map_or(aimed, |(id, _)| id)
}
