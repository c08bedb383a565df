//! Asking the ruleset when an action lands, and rolling any dice that its formulas call for.

use crate::dice::{Dice, Purpose};
use crate::engine::questions::timing;
use crate::engine::questions::timing::{Answer, Case, Grounds, Live, Particulars, Reckoning, Rolls, TimedActs};
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Conduct, MomentId, Segment, Tick};
use crate::engine::tables::{Id, TimingKey};

/// The acts of a figure's action against a target.
#[inline(always)]
pub fn of_action(fight: &mut Fight<impl Dice>, id: Id, key: TimingKey, target: Id) -> TimedActs {
    // Where a ruleset's cases have particulars, none is known without them.
    match fight.timings.recall(Case::of(fight.view(), id, key, target), 0) {
        Some(Answer::Acts(timed)) => timed,
        _ => consult(fight, id, key, target, Particulars::default()),
    }
}

/// An act that has run on from last round, as this round's dice place it.
pub fn of_spill(fight: &mut Fight<impl Dice>, act: Act) -> Option<Act> {
    let Conduct { key, target, .. } = fight.state[act.actor].conduct;
    let spilled = Some(Act { actor: 0, target: 0, moment: MomentId::default(), tick: Tick::NEVER, ..act });
    let timed = consult(fight, act.actor, key, target, Particulars { spilled, ..Particulars::default() });
    first_act(fight, timed, act.actor, target)
}

/// The first segment in which a figure moves.
pub fn movement_starts(fight: &mut Fight<impl Dice>, id: Id) -> i32 {
    let starts = fight.encounter.movement_starts.map_or_else(
        || {
            let Conduct { key, target, .. } = fight.state[id].conduct;
            consult(fight, id, key, target, Particulars { is_movement: true, ..Particulars::default() }).starts
        },
        Segment::new,
    );
    starts.rounded_up().max(1)
}

pub fn first_act(fight: &Fight<impl Dice>, timed: TimedActs, actor: Id, target: Id) -> Option<Act> {
    fight.timings.acts[timed.acts()].first().map(|&act| Act { actor, target, ..act })
}

fn consult(
    fight: &mut Fight<impl Dice>,
    id: Id,
    key: TimingKey,
    target: Id,
    mut particulars: Particulars,
) -> TimedActs {
    let case = Case::of(fight.view(), id, key, target);
    particulars.live = timing::live(fight.view(), id, target);
    let mut variant = if particulars == Particulars::default() { 0 } else { fight.timings.variant(particulars) };
    let mut rolls = Rolls::new();
    loop {
        let Fight { encounter, timings, fault, .. } = fight;
        let known = timings.recall(case, variant);
        match known.unwrap_or_else(|| timings.learn(encounter, (case, variant), particulars, &rolls, fault)) {
            Answer::Acts(timed) => {
                tell_grounds(fight, id, (case, particulars, &rolls), timed);
                return timed;
            }
            Answer::Roll { nth, sides, first } => {
                let face = fight.dice.pick(fight.address(Purpose::Timing, id, nth), sides);
                fight.tell(|_| Event::RollsForTiming { actor: id, sides, face: face + 1 });
                rolls.push((nth, face as i32 + 1));
                variant = first + face;
            }
        }
    }
}

fn tell_grounds<D: Dice>(
    fight: &mut Fight<D>,
    actor: Id,
    (case, particulars, rolls): (Case, Particulars, &Rolls),
    timed: TimedActs,
) {
    // An act that has run on keeps the place that last round's dice gave it.
    if !D::IS_TOLD || particulars.spilled.is_some() {
        return;
    }
    for at in timed.acts() {
        let act @ Act { clause, routine, .. } = fight.timings.acts[at];
        let reckoning = Reckoning::new(fight.encounter, case, particulars.live.unwrap_or(Live::ANY), rolls);
        fight.tell(|_| Event::Timed { actor, clause, routine, grounds: Grounds::of(reckoning, &act) });
    }
}
