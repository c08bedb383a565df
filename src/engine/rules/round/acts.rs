//! A round's acts: how they come to be, and playing them in order.

use super::{declaration, initiative, schedule};
use crate::dice::Dice;
use crate::engine::questions::legal;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{attack, missiles};
use crate::engine::rules::field::movement::Span;
use crate::engine::rules::field::{flight, movement};
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::{auras, casting, conditions, triggers, turning};
use crate::engine::rules::morale::{checks, parley};
use crate::engine::state::{Act, ActKind, MOST_FREE_SEGMENTS, Tick};
use crate::engine::tables::Needs;

/// The first half of a round: everyone declares, and each action gets its moment.
pub fn begin_round(fight: &mut Fight<impl Dice>) {
    fight.state.round += 1;
    fight.state.beat = MOST_FREE_SEGMENTS + fight.state.round;
    fight.tell(|view| Event::Round { round: view.state.round, free_segment: None });
    declaration::declare(fight);
    initiative::roll_initiative(fight);
    movement::advance(fight, Span::Round);
    schedule::schedule(fight);
}

/// Plays each act in its turn. Where the dice `would_pause`, it stops as soon as all that matters is in the
/// state, and drops the acts that it has played. False if any are left.
pub fn play_acts<D: Dice>(fight: &mut Fight<D>, would_pause: impl Fn(&D) -> bool) -> bool {
    let mut played = 0;
    while let Some(&act) = fight.state.acts.get(played) {
        play_act(fight, &act);
        played += 1;
        let next = fight.state.acts.get(played).map_or(Tick::NEVER, |act| act.tick);
        conditions::reach_moment(fight, next);
        // Moving back looks over all the round's acts, so then none may be dropped.
        if would_pause(&fight.dice)
            && !fight.encounter.needs.intersects(Needs::MOVING_BACK)
            && !fight.scratch.changes.are_due()
            && fight.scratch.before_checks.is_none_or(|(moment, _)| moment != next)
        {
            fight.state.acts.drain(..played);
            return fight.state.acts.is_empty();
        }
    }
    true
}

fn play_act(fight: &mut Fight<impl Dice>, act: &Act) {
    auras::keep_up(fight, act);
    if !legal::can_act(fight.view(), act) {
        return;
    }
    match act.kind {
        ActKind::Blow => attack::blow(fight, act),
        ActKind::Shot => missiles::shot(fight, act),
        ActKind::Harm | ActKind::Help => casting::complete(fight, act),
        ActKind::Turning => turning::turn(fight, act),
        ActKind::Gaze if legal::counts(fight.view(), act) => triggers::gaze(fight, act),
        ActKind::Morale => checks::check(fight, &[fight.state[act.actor].side], act),
        ActKind::Parley => parley::parley(fight, act),
        ActKind::Flight => flight::flee(fight, act),
        ActKind::Gaze | ActKind::Spills | ActKind::Lost | ActKind::Interval => {}
    }
}
