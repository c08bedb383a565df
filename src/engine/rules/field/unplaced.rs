//! What a striker does who has found no place in reach.

use super::melee::Seeker;
use super::{corridor, melee, movement};
use crate::dice::Dice;
use crate::engine::questions::targets::Choosy;
use crate::engine::questions::{View, reach, room, targets};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::other_foes;
use crate::engine::rules::log::{Event, NoBlow};
use crate::engine::state::{Approach, Row, State};
use crate::engine::tables::{Id, Needs};

/// Each who found no place in reach makes for the nearest foe who has room. Failing one that it
/// could get to this round, it finishes the helpless; failing that too, it waits behind.
pub fn look_further(fight: &mut Fight<impl Dice>) {
    // Those who stand together see the same.
    let mut seen = None;
    for nth in 0..fight.scratch.unplaced.len() {
        let seeker @ Seeker { id, quarry, .. } = fight.scratch.unplaced[nth];
        let (view, figure, holds) = (fight.view(), &fight.state[id], seeker.holds_its_ground());
        let choosy = targets::choosy(view, id);
        let viewpoint = (figure.side, figure.size, figure.place.at, choosy, quarry);
        let (goal, has_room) = match seen {
            Some((known, nearest)) if known == viewpoint => nearest,
            _ => seen.insert((viewpoint, nearest_wanted_foe(view, id, choosy, quarry))).1,
        };
        let holds = holds || !reach::sees(view.state, id, goal);
        let walks = !holds && !reach::adjoin(view.state, id, goal);
        let has_better_to_do = || walks && has_room && reach::could_charge_home(view, id, goal);
        if !view.state.helpless.is_empty() && !has_better_to_do() && other_foes::finish_the_helpless(fight, id) {
            continue;
        }
        let figure = &mut fight.state[id];
        figure.conduct.target = goal;
        let is_left_alone = figure.this_round.crowding == 0 && !figure.conduct.key.engaged();
        // In a corridor the rows are formed afresh each round, so nobody leaves the line there.
        let may_leave_the_line = seeker.can_wait && is_left_alone && !fight.encounter.needs.intersects(Needs::CORRIDOR);
        if walks {
            let may_charge = has_room && (figure.this_round.row != Row::Back || corridor::has_a_gap(fight.view(), id));
            let approach = if may_charge { seeker.approach } else { Approach::Close };
            movement::set_off(fight, Seeker { approach, ..seeker });
        } else if !holds && may_leave_the_line {
            fight.scratch.waiting.push(id);
            fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::NoRoom });
        } else {
            melee::set_behind(fight, id, !holds);
            fight.scratch.movement.hold_ground(seeker);
        }
    }
    fight.scratch.unplaced.clear();
}

/// Whether one who has been waiting behind still has foes in reach, and no room at any.
pub fn must_wait(state: &State, id: Id) -> bool {
    let foes = state.active(state[id].side.other());
    state.helpless.is_empty()
        && !foes.iter().any(|&foe| room::has_room(state[id].size, &state[foe]))
        && foes.iter().any(|&foe| reach::adjoin(state, id, foe))
}

/// The nearest wanted foe who has room, or else the nearest of all; and whether it is the former.
fn nearest_wanted_foe(view @ View { state, .. }: View, id: Id, choosy: Choosy, quarry: Option<u16>) -> (Id, bool) {
    let is_worth_it = targets::worth_striking(view, choosy);
    let is_open = |foe: Id| {
        room::has_room(state[id].size, &state[foe])
            && quarry.map_or_else(|| is_worth_it(foe), |troop| state[foe].troop == troop)
            && !reach::is_screened(state, id, foe)
    };
    let foes = state.active(state[id].side.other()).iter().map(|&foe| (foe, is_open(foe)));
    foes.min_by_key(|&(foe, is_open)| (!reach::sees(state, id, foe), !is_open, reach::gap(state, None, id, foe)))
        .unwrap_or((id, false))
}
