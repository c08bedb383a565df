//! Whom a blow goes to when it has no standing foe of its own.

use super::melee::{detail, engage, rekey, worth_striking};
use super::pools::{Errand, Query, unfitness};
use super::room::{has_room, take_room_at};
use super::{corridor, damage, scenes};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::compile::Needs;
use crate::engine::state::{REACH, is_within};
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Inches, View};
use crate::rules::Activity;

/// Whom one who is set upon strikes back at: its assailant, unless that one is behind a friend.
pub fn foe_to_answer(view: View, id: Id) -> Option<Id> {
    let (state, assailant) = (view.state, view.state[id].turn.assailant);
    let others = state.active(state[assailant].side).iter().copied().filter(|&foe| state.gap(id, foe) <= REACH);
    std::iter::once(assailant).chain(others).find(|&foe| corridor::allows(view, id, foe))
}

#[inline(never)]
pub(super) fn finish_the_helpless(fight: &mut Fight<impl Dice>, id: Id) -> bool {
    let Some(target) = find_the_helpless(fight, id, Tick::NEVER).filter(|&foe| take_room_at(fight, id, foe)) else {
        return false;
    };
    engage(fight, id, target, 0);
    if fight.state[id].conduct.key.is(Activity::Blow) {
        rekey(fight, id);
        fight.scratch.acting.push(id);
    }
    true
}

/// A foe in reach who was helpless before `tick`, and has room.
fn find_the_helpless(fight: &mut Fight<impl Dice>, id: Id, tick: Tick) -> Option<Id> {
    if fight.state.helpless.is_empty() {
        return None;
    }
    let view = View { encounter: fight.encounter, state: &fight.state };
    let figure = &view.state[id];
    let is_at_hand = |&foe: &Id| {
        let other = &view.state[foe];
        other.side != figure.side
            && !other.stands_at(tick)
            && view.state.gap(id, foe) <= REACH
            && (figure.turn.placed || has_room(figure.size, other))
            && corridor::allows(view, id, foe)
            && view.troop(id).melee.as_ref().is_some_and(|weapon| damage::can_hurt(view, weapon, foe))
    };
    let mut at_hand = view.state.helpless.iter().copied().filter(is_at_hand);
    let count = Some(at_hand.clone().count() as u32).filter(|&count| count > 0)?;
    let slot = Slot::new(view.state.beat, Purpose::Target, id, figure.turn.rolls.into());
    let drawn = at_hand.nth(fight.dice.pick(slot, count) as usize);
    fight.state[id].turn.next_roll();
    drawn
}

/// A look round for foes within reach, as things stand at some moment.
struct Search<'a> {
    view: View<'a>,
    id: Id,
    tick: Tick,
    scene: Option<i32>,
    place: Inches,
    reach: Inches,
}

impl Search<'_> {
    #[inline(always)]
    fn finds(&self, foe: Id) -> bool {
        let Self { view, id, tick, scene, place, reach } = *self;
        let other = &view.state[foe];
        let is_there = other.stands_at(tick) & !other.turn.sheltered & is_within(other.place_in(scene), reach, place);
        is_there & (!view.encounter.needs.has(Needs::CORRIDOR) || corridor::allows(view, id, foe))
    }
}

/// Another foe for a blow whose target fell, or was stopped short, at an earlier moment.
#[inline(never)]
pub fn other_foe(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let view = View { encounter: fight.encounter, state: &fight.state };
    let (id, state, figure) = (act.actor, view.state, &view.state[act.actor]);
    let (scene, reach) = (scenes::scene_if_any(view, act), corridor::reach(view, id));
    let place = figure.place_in(scene);
    let search = Search { view, id, tick: act.tick, scene, place, reach };
    // The rest of its attacks follow the first one that was turned aside.
    let last = figure.conduct.target;
    if last != act.target && state[last].side != figure.side && search.finds(last) {
        return Some(last);
    }
    let aim = view.aim(id);
    let sweeps = figure.conduct.key.sweep();
    let query = || Query {
        tick: act.tick,
        detail: (detail(view, id) << 1 | u64::from(sweeps)) << 8 | scene.unwrap_or(0) as u64,
        ..Query::new(Errand::OtherFoe, figure.side, place, reach, aim)
    };
    let (active, waiting) = state.lines[figure.side.other()].split_at(state.sides[figure.side.other()].active);
    let pool = fight.pools.get(active.len(), query, |pool| {
        let is_worth_it = worth_striking(view, id);
        for foes in [active, waiting] {
            pool.fill_with_fittest(foes, |foe| {
                unfitness(
                    search.finds(foe) & is_worth_it(foe),
                    [sweeps && !view.troop(foe).is_swept, state[foe].turn.behind],
                )
            });
            if !pool.is_empty() {
                break;
            }
        }
        pool.prefer_aimed_at(view, aim);
    });
    let Some((target, _)) = pool.draw(&mut fight.dice, Slot::new(state.beat, Purpose::Redirect, id, act.nth())) else {
        return find_the_helpless(fight, id, act.tick);
    };
    fight.state[id].conduct.target = target;
    Some(target)
}
