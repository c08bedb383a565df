//! Whom a blow goes to when it has no standing foe of its own.

use super::melee::{detail, engage, rekey, worth_striking};
use super::pools::{Errand, Pool, Query, unfitness};
use super::room::{has_room, take_room_at};
use super::{corridor, damage, scenes};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::compile::Needs;
use crate::engine::state::{Figure, REACH, State, is_within};
use crate::engine::timing::Tick;
use crate::engine::{Act, Fight, Id, Inches, View};
use crate::rules::Activity;
use crate::sides::Side;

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
    state: &'a State,
    foes: Side,
    tick: Tick,
    scene: Option<i32>,
    place: Inches,
    reach: Inches,
}

impl Search<'_> {
    #[inline(always)]
    fn finds(&self, foe: &Figure) -> bool {
        foe.stands_at(self.tick) & !foe.turn.sheltered & is_within(foe.place_in(self.scene), self.reach, self.place)
    }

    /// Those found who will do, and have no `drawback` if that can be. Any who wait behind are the last resort.
    #[inline(always)]
    fn gather(&self, pool: &mut Pool, will_do: impl Fn(Id) -> bool, drawback: impl Fn(Id) -> bool) {
        let (figures, side) = (&self.state.figures[..], self.foes);
        for foes in <[_; 2]>::from(self.state.lines[side].split_at(self.state.sides[side].active)) {
            pool.fill_with_fittest(foes, |id| {
                let foe = &figures[usize::from(id)];
                unfitness(self.finds(foe) & will_do(id), [drawback(id), foe.turn.behind])
            });
            if !pool.is_empty() {
                break;
            }
        }
    }
}

/// Another foe for a blow whose target fell, or was stopped short, at an earlier moment.
#[inline(never)]
pub fn other_foe(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let view = View { encounter: fight.encounter, state: &fight.state };
    let (id, state, figure) = (act.actor, view.state, &view.state[act.actor]);
    let (scene, reach) = (scenes::scene_if_any(view, act), corridor::reach(view, id));
    let place = figure.place_in(scene);
    let search = Search { state, foes: figure.side.other(), tick: act.tick, scene, place, reach };
    // The rest of its attacks follow the first one that was turned aside.
    let last = figure.conduct.target;
    if last != act.target
        && state[last].side != figure.side
        && search.finds(&state[last])
        && corridor::allows(view, id, last)
    {
        return Some(last);
    }
    let aim = view.aim(id);
    let sweeps = figure.conduct.key.sweep();
    let query = || Query {
        tick: act.tick,
        detail: (detail(view, id) << 1 | u64::from(sweeps)) << 8 | scene.unwrap_or(0) as u64,
        ..Query::new(Errand::OtherFoe, figure.side, place, reach, aim)
    };
    let pool = fight.pools.get(state.active(search.foes).len(), query, |pool| {
        let is_choosy = view.troop(id).melee.as_ref().is_some_and(|weapon| weapon.may_be_useless);
        if is_choosy || sweeps || view.encounter.needs.has(Needs::CORRIDOR) {
            let is_worth_it = worth_striking(view, id);
            let will_do = |foe| corridor::allows(view, id, foe) && is_worth_it(foe);
            search.gather(pool, will_do, |foe| sweeps && !view.troop(foe).is_swept);
        } else {
            search.gather(pool, |_| true, |_| false);
        }
        pool.prefer_aimed_at(view, aim);
    });
    let Some((target, _)) = pool.draw(&mut fight.dice, Slot::new(state.beat, Purpose::Redirect, id, act.nth())) else {
        return find_the_helpless(fight, id, act.tick);
    };
    fight.state[id].conduct.target = target;
    Some(target)
}
