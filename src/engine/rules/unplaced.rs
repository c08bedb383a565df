//! What a striker does who has found no place in reach.

use std::hint::select_unpredictable;

use super::melee::{Seeker, viewpoint, worth_striking};
use super::other_foes::finish_the_helpless;
use super::room::has_room;
use super::{corridor, movement};
use crate::dice::Dice;
use crate::engine::compile::Needs;
use crate::engine::log::{Event, NoBlow};
use crate::engine::state::{Figure, REACH, Row, State, is_within};
use crate::engine::{Approach, Encounter, Fight, Id, Inches, Scratch, View};

/// Notes a striker who has found no place in reach.
#[inline(always)]
pub fn add(scratch: &mut Scratch, any_helpless: bool, seeker: Seeker) {
    if seeker.holds_its_ground() && !any_helpless {
        scratch.movement.hold_ground(seeker);
    } else {
        scratch.unplaced.push(seeker);
    }
}

/// Each who found no place in reach makes for the nearest foe who has room. Failing one that it
/// could get to this round, it finishes the helpless; failing that too, it waits behind.
#[inline(never)]
pub fn look_further(fight: &mut Fight<impl Dice>) {
    // Those who stand together see the same.
    let (mut seen_from, mut nearest) = ((0, None), (0, 0, false));
    for nth in 0..fight.scratch.unplaced.len() {
        let seeker = fight.scratch.unplaced[nth];
        let (id, holds, viewpoint) = (seeker.id, seeker.holds_its_ground(), viewpoint(&fight.state[seeker.id]));
        let wants = (!seeker.is_plain).then_some((fight.state[id].troop, seeker.quarry));
        if seen_from != (viewpoint, wants) {
            seen_from = (viewpoint, wants);
            nearest = match wants {
                None => nearest_foe(&fight.state, id, |_| true),
                Some(_) => nearest_wanted_foe(fight.view(), &seeker),
            };
        }
        let (goal, gap, has_room) = nearest;
        if !fight.state.helpless.is_empty() {
            let is_better = has_room && !holds && gap > REACH && movement::could_charge_home(fight.view(), id, gap);
            if !is_better && finish_the_helpless(fight, id) {
                continue;
            }
        }
        let figure = &mut fight.state[id];
        figure.conduct.target = goal;
        if gap > REACH && !holds {
            let may_charge = has_room && figure.turn.row != Row::Back;
            movement::set_off(
                fight,
                Seeker { approach: if may_charge { seeker.approach } else { Approach::Close }, ..seeker },
                gap,
            );
        } else if !holds && may_leave_the_line(fight.encounter, figure) {
            fight.scratch.waiting.push(id);
            fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::NoRoom });
        } else {
            figure.turn.behind = !holds;
            fight.scratch.movement.hold_ground(seeker);
        }
    }
    fight.scratch.unplaced.clear();
}

/// Whether one who has been waiting behind still has foes in reach, and no room at any.
#[inline]
pub fn must_wait(view: View, id: Id) -> bool {
    let (state, figure) = (view.state, &view.state[id]);
    let foes = || state.active(figure.side.other()).iter().map(|&foe| &state[foe]);
    state.helpless.is_empty()
        && !foes().any(|foe| has_room(figure.size, foe))
        && foes().any(|foe| is_within(foe.place.at, REACH, figure.place.at))
}

/// In a corridor the rows are formed afresh each round, so nobody leaves the line there.
#[inline]
fn may_leave_the_line(encounter: &Encounter, figure: &Figure) -> bool {
    let is_left_alone = figure.turn.crowding == 0 && !figure.conduct.key.engaged();
    figure.conduct.standing.is_some() && is_left_alone && !encounter.needs.has(Needs::CORRIDOR)
}

#[inline(never)]
fn nearest_wanted_foe(view: View, &Seeker { id, quarry, .. }: &Seeker) -> (Id, Inches, bool) {
    let (state, is_worth_it) = (view.state, worth_striking(view, id));
    nearest_foe(state, id, |foe| {
        quarry.map_or_else(|| is_worth_it(foe), |troop| state[foe].troop == troop)
            && !corridor::is_screened(view, state[id].place.at, foe)
    })
}

/// The nearest wanted foe who has room, or else the nearest of all; how far off it is; and whether it has room.
#[inline(always)]
fn nearest_foe(state: &State, id: Id, is_wanted: impl Fn(Id) -> bool) -> (Id, Inches, bool) {
    let (Figure { side, size, place, .. }, mut nearest) = (state[id], (u64::MAX, id));
    for &foe in state.active(side.other()) {
        let is_open = has_room(size, &state[foe]) & is_wanted(foe);
        let remoteness = u64::from(!is_open) << u32::BITS | u64::from(state[foe].place.at.abs_diff(place.at));
        nearest = select_unpredictable(remoteness < nearest.0, (remoteness, foe), nearest);
    }
    (nearest.1, nearest.0 as Inches, nearest.0 >> u32::BITS == 0)
}
