//! Finding a foe to strike at, and room to do it (DMG 69-70).

use std::hint::select_unpredictable;

use super::pools::{Errand, Pool, Query, unfitness};
use super::room::{has_room, needs_room, take_room, take_room_at};
use super::{corridor, damage, declaration, unplaced};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::compile::{Needs, Weapon};
use crate::engine::log::Event;
use crate::engine::state::{Figure, REACH, Routine, Stance, is_within};
use crate::engine::timing::TimingKey;
use crate::engine::{Approach, Declaration, Fight, Id, Intent, Status, View};
use crate::scenario::Aim;
use crate::sides::Side;

/// The key for striking at a target: a fighter sweeps the weak in place of his usual routines (PHB 25).
#[inline(always)]
pub fn blow_key(view: View, id: Id, weapon: &Weapon, target: Id) -> TimingKey {
    let (modifiers, round) = (&view.state[id].modifiers, round_for_rates(view));
    let usual = weapon.routines.in_round(round, modifiers);
    let sweep = view.troop(id).sweep.as_ref().filter(|_| view.troop(target).is_swept);
    let swept = sweep.map_or(0, |sweep| sweep.in_round(round, modifiers));
    weapon.key.with_pace(modifiers).with_routines(usual.max(swept) * weapon.timed_as).with_sweep(swept > usual)
}

/// Odd and even go by the round, or in surprise by the free segment.
#[inline]
pub fn round_for_rates(view: View) -> u16 {
    if view.state.round == 0 { view.state.beat } else { view.state.round }
}

/// A striker who has yet to find a place.
#[derive(Clone, Copy)]
pub struct Seeker {
    pub id: Id,
    pub approach: Approach,
    pub aim: Aim,
    /// The named troop, for which it passes all others by.
    pub quarry: Option<u16>,
    /// Any foe in reach will do.
    pub is_plain: bool,
}

impl Seeker {
    #[inline]
    pub fn holds_its_ground(&self) -> bool {
        matches!(self.approach, Approach::Hold | Approach::Set)
    }
}

/// Whether any foe in reach will do for this weapon and aim.
#[inline]
pub fn is_plain(view: View, weapon: &Weapon, aim: Aim) -> bool {
    aim == Aim::Random && !weapon.may_be_useless && view.state.round > 0 && !view.encounter.needs.has(Needs::CORRIDOR)
}

/// A shortcut for [`strike`], where a standing declaration has left nothing to settle but the foe.
/// It goes down a line, as far as `end`, and gives the first who does not strike by routine.
#[inline(always)]
pub fn take_places_by_routine<D: Dice>(fight: &mut Fight<D>, side: Side, asked: &mut usize, end: usize) -> Option<Id> {
    let Fight { encounter, state, pools, dice, scratch, .. } = fight;
    let (is_limited, are_linked) = (encounter.needs.has(Needs::CROWD), encounter.needs.has(Needs::MELEE_LINKS));
    let (beat, round, any_helpless) = (state.beat, state.round, !state.helpless.is_empty());
    let (figures, line) = (&mut state.figures[..], &state.lines[side][..end]);
    let foes = &state.lines[side.other()][..state.sides[side.other()].active];
    while let Some(&first) = line.get(*asked) {
        let figure = &figures[usize::from(first)];
        if !figure.conduct.routine.strikes() || D::IS_TOLD {
            *asked += 1;
            return Some(first);
        }
        // Those who stand together choose from the same pool.
        let (size, place) = (figure.size, figure.place.at);
        let pool = pools.in_reach(viewpoint(figure), |pool| gather_any_places(pool, figures, foes, first, is_limited));
        while let Some(&id) = line.get(*asked) {
            let figure = &mut figures[usize::from(id)];
            if !figure.conduct.routine.strikes() || figure.place.at != place || figure.size != size {
                break;
            }
            if figure.conduct.routine == Routine::StrikesUnevenly
                && let Some(weapon) = &encounter.troop(figure).melee
            {
                let routines = weapon.routines.in_round(round, &figure.modifiers) * weapon.timed_as;
                figure.conduct.key = figure.conduct.key.with_routines(routines);
            }
            if let Some(target) = draw_place(pool, figures, dice, beat, id, is_limited) {
                join(figures, id, target, 0, are_linked);
                scratch.acting.push(id);
            } else if pool.is_spent {
                break;
            } else if let Some(Declaration { intent: Intent::Strike(approach), .. }) =
                figures[usize::from(id)].conduct.standing
            {
                unplaced::add(
                    scratch,
                    any_helpless,
                    Seeker { id, approach, aim: Aim::Random, quarry: None, is_plain: true },
                );
            }
            *asked += 1;
        }
    }
    None
}

/// Takes up a weapon, and looks for a place at which to use it.
pub fn strike(fight: &mut Fight<impl Dice>, id: Id, approach: Approach, aim: Aim) {
    let Some(weapon) = &fight.troop(id).melee else { return };
    if approach == Approach::Sneak {
        fight.state[id].guise.set_stance(Stance::Sneaking);
    }
    let target = seek(fight, id, approach, aim);
    // A routine comes with its key.
    if !fight.state[id].conduct.routine.strikes() {
        let key =
            blow_key(fight.view(), id, weapon, target.unwrap_or(fight.state.lines[fight.state[id].side.other()][0]));
        declaration::set_key(fight, id, key.with_set(approach == Approach::Set && target.is_none()));
    }
    if target.is_some() {
        fight.scratch.acting.push(id);
    }
}

/// A foe in reach comes first, unless a named one can be got at.
pub fn seek(fight: &mut Fight<impl Dice>, id: Id, approach: Approach, aim: Aim) -> Option<Id> {
    let is_plain = fight.troop(id).melee.as_ref().is_some_and(|weapon| is_plain(fight.view(), weapon, aim));
    let seeker = Seeker { id, approach, aim, quarry: quarry(fight.view(), id, approach, aim), is_plain };
    let target = find_place(fight, &seeker);
    match target {
        Some(target) => engage(fight, id, target, 0),
        None => unplaced::add(&mut fight.scratch, !fight.state.helpless.is_empty(), seeker),
    }
    target
}

/// The named troop, if the figure is free to go for it and one of it could be struck.
fn quarry(view: View, id: Id, approach: Approach, aim: Aim) -> Option<u16> {
    let Aim::Named(troop) = aim else { return None };
    let (state, figure) = (view.state, &view.state[id]);
    let is_open = |foe: Id| {
        state[foe].side != figure.side
            && state[foe].vitals.status == Status::Standing
            && has_room(figure.size, &state[foe])
            && !corridor::is_screened(view, figure.place.at, foe)
            && (!matches!(approach, Approach::Hold | Approach::Set) || state.gap(id, foe) <= REACH)
    };
    view.encounter.troops[usize::from(troop)].members.clone().any(is_open).then_some(troop)
}

/// A foe at random from those in reach who have room and best suit the aim.
#[inline(always)]
pub fn find_place(fight: &mut Fight<impl Dice>, seeker: &Seeker) -> Option<Id> {
    if seeker.is_plain { find_any_place(fight, seeker.id) } else { find_a_chosen_place(fight, seeker) }
}

/// All that decides how the foes look to a figure, if any will do. It is never 0.
#[inline(always)]
pub fn viewpoint(figure: &Figure) -> u32 {
    (8 * figure.place.at + 2 * figure.size as i32 + figure.side as i32) as u32
}

#[inline(always)]
fn find_any_place(fight: &mut Fight<impl Dice>, id: Id) -> Option<Id> {
    let Fight { encounter, state, pools, dice, .. } = fight;
    let (is_limited, figure) = (encounter.needs.has(Needs::CROWD), &state[id]);
    let viewpoint = viewpoint(figure);
    loop {
        let pool = pools.in_reach(viewpoint, |pool| {
            gather_any_places(pool, &state.figures, state.active(state[id].side.other()), id, is_limited)
        });
        let target = draw_place(pool, &mut state.figures, dice, state.beat, id, is_limited);
        if target.is_some() || !pool.is_spent {
            return tell_of_a_choice(pool.len() > 1, fight, id, target);
        }
    }
}

#[inline(never)]
fn gather_any_places(pool: &mut Pool, figures: &[Figure], foes: &[Id], id: Id, is_limited: bool) {
    let Figure { size, place, .. } = figures[usize::from(id)];
    let is_in_reach = |foe: &Figure| is_within(foe.place.at, REACH, place.at);
    if !is_limited {
        return pool.add(foes, |foe| is_in_reach(&figures[usize::from(foe)]));
    }
    // One who is stuck behind his friends is the last resort.
    for may_be_behind in [false, true] {
        let mut anyone_is_open = false;
        pool.add(foes, |foe| {
            let foe = &figures[usize::from(foe)];
            let is_open = is_in_reach(foe) & has_room(size, foe);
            anyone_is_open |= is_open;
            is_open & (foe.turn.behind == may_be_behind)
        });
        if !pool.is_empty() || !anyone_is_open {
            break;
        }
    }
}

#[inline(never)]
fn find_a_chosen_place(fight: &mut Fight<impl Dice>, &Seeker { id, aim, quarry, .. }: &Seeker) -> Option<Id> {
    let Fight { encounter, state, pools, dice, .. } = fight;
    loop {
        let (view, figure) = (View { encounter, state }, &state[id]);
        let is_limited = needs_room(view, id);
        let query = Query {
            detail: detail(view, id) << 2 | u64::from(is_limited) << 1 | u64::from(quarry.is_some()),
            ..Query::new(Errand::Place, figure.side, figure.place.at, corridor::reach(view, id), aim)
        };
        let pool = pools.shared(query, |pool| gather_chosen_places(pool, view, id, aim, quarry));
        let target = draw_place(pool, &mut state.figures, dice, state.beat, id, is_limited);
        if !pool.is_spent {
            return tell_of_a_choice(pool.len() > 1, fight, id, target);
        }
    }
}

/// Draws until it finds a foe who still has room, striking off those who have none.
#[inline(always)]
fn draw_place(
    pool: &mut Pool,
    figures: &mut [Figure],
    dice: &mut impl Dice,
    beat: u16,
    id: Id,
    is_limited: bool,
) -> Option<Id> {
    loop {
        let figure = &mut figures[usize::from(id)];
        let (target, at) = pool.draw(dice, Slot::new(beat, Purpose::Target, id, figure.turn.rolls.into()))?;
        figure.turn.next_roll();
        let size = figure.size;
        if !is_limited || take_room(&mut figures[usize::from(target)], size, true) {
            return Some(target);
        }
        pool.strike_off(at);
    }
}

/// On given dice, whatever else is left to chance is said.
#[inline(always)]
pub fn tell_of_a_choice(was_a_choice: bool, fight: &mut Fight<impl Dice>, actor: Id, target: Option<Id>) -> Option<Id> {
    if let Some(target) = target.filter(|_| was_a_choice && fight.harmless) {
        fight.tell(|_| Event::PicksAtRandom { actor, target });
    }
    target
}

/// What, besides its place, decides whom a figure can strike.
#[inline(always)]
pub(super) fn detail(view: View, id: Id) -> u64 {
    let figure = &view.state[id];
    let is_choosy = view.troop(id).melee.as_ref().is_some_and(|weapon| weapon.may_be_useless);
    let size = if view.encounter.needs.has(Needs::CROWD) { figure.size as u64 } else { 0 };
    size | u64::from(corridor::may_strike_at_a_barrier(view, id)) << 2
        | (u64::from(is_choosy) * (1 + u64::from(figure.troop))) << 3
}

fn gather_chosen_places(pool: &mut Pool, view: View, id: Id, aim: Aim, quarry: Option<u16>) {
    let (state, figure) = (view.state, &view.state[id]);
    let (reach, needs_room, foes) =
        (corridor::reach(view, id), needs_room(view, id), state.active(figure.side.other()));
    let in_a_corridor = view.encounter.needs.has(Needs::CORRIDOR);
    let is_worth_it = worth_striking(view, id);
    pool.fill_with_fittest(foes, |foe| {
        let other = &state[foe];
        let is_open = is_within(other.place.at, reach, figure.place.at)
            && quarry.map_or_else(|| is_worth_it(foe), |troop| other.troop == troop)
            && (!needs_room || has_room(figure.size, other))
            && (!in_a_corridor || corridor::allows(view, id, foe));
        // One who is safe from surprise, or stuck behind his friends, is the last resort.
        unfitness(is_open, [other.turn.sheltered | other.turn.behind])
    });
    if quarry.is_none() {
        pool.prefer_aimed_at(view, aim);
    }
}

/// Nobody strikes at what its weapon cannot hurt, while there is any foe that it can.
#[inline(always)]
pub(super) fn worth_striking(view: View, id: Id) -> impl Fn(Id) -> bool {
    let foes = &view.state.lines[view.state[id].side.other()];
    let is_choosy =
        |weapon: &&Weapon| weapon.may_be_useless && foes.iter().any(|&foe| damage::can_hurt(view, weapon, foe));
    let weapon = view.troop(id).melee.as_ref().filter(is_choosy);
    move |foe| weapon.is_none_or(|weapon| damage::can_hurt(view, weapon, foe))
}

/// Joins a figure to its target in melee, from a segment on.
#[inline(always)]
pub fn engage(fight: &mut Fight<impl Dice>, id: Id, target: Id, contact: u8) {
    join(&mut fight.state.figures, id, target, contact, fight.encounter.needs.has(Needs::MELEE_LINKS));
}

#[inline(always)]
fn join(figures: &mut [Figure], id: Id, target: Id, contact: u8, are_linked: bool) {
    let figure = &mut figures[usize::from(id)];
    figure.conduct.target = target;
    figure.turn.placed = true;
    if are_linked {
        figure.turn.joined = figure.turn.joined.min(contact);
        let foe = &mut figures[usize::from(target)];
        let is_first = !foe.conduct.key.engaged() | (contact <= foe.turn.joined);
        foe.turn.assailant = select_unpredictable(is_first, id, foe.turn.assailant);
        foe.conduct.key = foe.conduct.key.with_engaged(true);
        foe.turn.joined = foe.turn.joined.min(contact);
    }
}

/// One whose blow runs on from last round stays with its foe, if it can.
pub fn keep_place(fight: &mut Fight<impl Dice>, id: Id, aim: Aim) {
    let (view, target) = (fight.view(), fight.state[id].conduct.target);
    let is_there = view.state[target].vitals.status == Status::Standing
        && view.state.gap(id, target) <= corridor::reach(view, id)
        && corridor::allows(view, id, target);
    let kept = Some(target).filter(|_| is_there && take_room_at(fight, id, target));
    match kept.or_else(|| {
        find_a_chosen_place(fight, &Seeker { id, approach: Approach::Hold, aim, quarry: None, is_plain: false })
    }) {
        Some(target) => engage(fight, id, target, 0),
        None => fight.state[id].conduct.spilled = false,
    }
}

/// A fighter's sweep depends on the foe that he has come to strike at.
#[inline(always)]
pub fn rekey(fight: &mut Fight<impl Dice>, id: Id) {
    let (troop, conduct) = (fight.troop(id), &fight.state[id].conduct);
    if let Some(weapon) = troop.sweep.as_ref().and(troop.melee.as_ref()) {
        let key = blow_key(fight.view(), id, weapon, conduct.target);
        fight.state[id].conduct.key = conduct.key.with_routines(key.routines()).with_sweep(key.sweep());
    }
}
