//! What a striker does who has found no place in reach.

use std::hint::select_unpredictable;

use super::melee::{Seeker, worth_striking};
use super::other_foes::finish_the_helpless;
use super::room::has_room;
use super::{corridor, movement};
use crate::dice::Dice;
use crate::engine::compile::Needs;
use crate::engine::log::{Event, NoBlow};
use crate::engine::state::{Figure, REACH, Row, is_within};
use crate::engine::{Approach, Encounter, Fight, Id, Inches, View};

/// Each who found no place in reach makes for the nearest foe who has room. Failing one that it
/// could get to this round, it finishes the helpless; failing that too, it waits behind.
#[inline(never)]
pub fn look_further(fight: &mut Fight<impl Dice>) {
    // Those who stand together see the same.
    let mut last = None;
    for nth in 0..fight.scratch.unplaced.len() {
        let seeker = fight.scratch.unplaced[nth];
        let (id, figure) = (seeker.id, &fight.state[seeker.id]);
        let holds = matches!(seeker.approach, Approach::Hold | Approach::Set);
        if holds && fight.state.helpless.is_empty() {
            fight.scratch.movement.hold_ground(seeker);
            continue;
        }
        let viewpoint = Some((figure.place.at, figure.size, figure.side)).filter(|_| seeker.is_plain);
        let (goal, gap, has_room) = match last {
            Some((known, seen)) if Some(known) == viewpoint => seen,
            _ => nearest_foe(fight.view(), &seeker),
        };
        last = viewpoint.map(|viewpoint| (viewpoint, (goal, gap, has_room)));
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

/// The nearest foe who has room, or else the nearest of all; how far off it is; and whether it has room.
#[inline]
fn nearest_foe(view: View, &Seeker { id, quarry, is_plain, .. }: &Seeker) -> (Id, Inches, bool) {
    let (state, figure) = (view.state, &view.state[id]);
    let is_worth_it = (!is_plain).then(|| worth_striking(view, id));
    let is_wanted = |foe: Id| {
        is_worth_it.as_ref().is_none_or(|is_worth_it| {
            quarry.map_or_else(|| is_worth_it(foe), |troop| state[foe].troop == troop)
                && !corridor::is_screened(view, figure.place.at, foe)
        })
    };
    let mut nearest = (u64::MAX, id);
    for &foe in state.active(figure.side.other()) {
        let is_open = has_room(figure.size, &state[foe]) & is_wanted(foe);
        let remoteness = u64::from(!is_open) << u32::BITS | u64::from(state[foe].place.at.abs_diff(figure.place.at));
        nearest = select_unpredictable(remoteness < nearest.0, (remoteness, foe), nearest);
    }
    (nearest.1, nearest.0 as Inches, nearest.0 >> u32::BITS == 0)
}
