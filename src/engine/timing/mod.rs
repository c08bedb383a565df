//! Timing: declarations and the initiative dice become acts, each with its moment.

mod act;
mod cache;
mod initiative;
mod key;
mod moment;
mod order;
mod reckoning;
mod schedule;

pub use act::{Act, ActKind, Spill};
pub use cache::{Case, Stop, TimingCache};
pub use initiative::roll_initiative;
pub use key::TimingKey;
pub use moment::{Moment, MomentId, Segment, Tick};
pub use order::put_in_order;
pub use schedule::{gazers, push_at, schedule};

use smallvec::SmallVec;

use super::compile::Needs;
use super::log::Event;
use super::state::{Conduct, FOOT, Figure, Turn};
use super::{Fight, Id, View};
use crate::dice::{Dice, Purpose};
use crate::rules::Fact;
use cache::{Answer, Live, Plan, Worked};

/// What the timing of a round's actions depends on, under most rulesets.
#[derive(Clone, Copy)]
struct UsualCases<'a> {
    figures: &'a [Figure],
    dice: &'a [u8],
    target_mask: TimingKey,
    round: u16,
}

impl<'a> UsualCases<'a> {
    #[inline(always)]
    fn new(View { encounter, state }: View<'a>) -> Self {
        let round = state.round.min(encounter.last_timed_round);
        Self { figures: &state.figures, dice: &state.initiative, target_mask: encounter.target_mask, round }
    }

    #[inline(always)]
    fn of(self, id: Id, key: TimingKey, target: Id) -> Case {
        let [own, foe] = [&self.figures[usize::from(id)], &self.figures[usize::from(target)]];
        let dice = [self.dice[usize::from(own.roller)], self.dice[usize::from(foe.roller)]];
        Case::new(key, foe.conduct.key.masked(self.target_mask), dice, self.round)
    }
}

/// The same under any ruleset, for any key that the figure may take.
#[inline(always)]
fn case(fight: &mut Fight<impl Dice>, id: Id, key: TimingKey, target: Id) -> Case {
    let case = UsualCases::new(fight.view()).of(id, key.with_engaged(fight.state[id].conduct.key.engaged()), target);
    if fight.encounter.needs.has(Needs::LIVE_TIMING) { Case { live: live(fight, id, target), ..case } } else { case }
}

/// What no formula reads is left at 0, so that more cases are alike.
#[cold]
fn live(fight: &mut Fight<impl Dice>, id: Id, target: Id) -> u32 {
    let (state, timing) = (&fight.state, &fight.encounter.rules.timing);
    let read = |fact: Fact, value: i32| value * i32::from(timing.reads(fact));
    let rolled = |id: Id| Some(state[id].turn.damage).filter(|&damage| damage != Turn::UNROLLED).map_or(0, i32::from);
    fight.timings.number(Live {
        distance: read(Fact::Distance, state.gap_in(Some(0), id, target) / FOOT),
        hp: [id, target].map(|id| read(Fact::Hp, state[id].vitals.hp)),
        damage: [id, target].map(rolled),
    })
}

/// The plan for a figure's action against a target.
#[inline(always)]
fn plan_against(fight: &mut Fight<impl Dice>, id: Id, key: TimingKey, target: Id) -> Plan {
    let case = case(fight, id, key, target);
    plan_for(fight, id, case)
}

/// The plan for a case: looked up, or worked out if it has not been met before.
#[inline(always)]
fn plan_for(fight: &mut Fight<impl Dice>, id: Id, case: Case) -> Plan {
    fight.timings.recall(case).copied().unwrap_or_else(|| consult(fight, id, case))
}

/// Follows a case through the dice that its formulas roll.
#[inline(never)]
fn consult(fight: &mut Fight<impl Dice>, id: Id, case: Case) -> Plan {
    let (mut line, mut rolls) = (fight.timings.line(case), Rolls::new());
    loop {
        match fight.timings.answer(line) {
            Some(&Answer::Plan(plan)) => return plan,
            Some(&Answer::Roll { nth, sides, first }) => {
                line = (first + roll_for_timing(fight, id, nth, sides, &mut rolls)) as usize;
            }
            None => match fight.timings.work_out(fight.encounter, case, &rolls) {
                Ok(worked) => fight.timings.note_plan(line, worked),
                Err(Stop::NeedsDie { nth, sides }) => fight.timings.note_roll(line, nth, sides),
                Err(Stop::Fault(fault)) => {
                    fight.fault.get_or_insert(fault);
                    fight.timings.note_plan(line, Worked::NOTHING);
                }
            },
        }
    }
}

/// The dice that a case's formulas have rolled so far: each one's number, and its face.
type Rolls = SmallVec<[(u32, i32); 4]>;

/// Rolls one of a timing formula's own dice, and gives its face counted from 0.
fn roll_for_timing(fight: &mut Fight<impl Dice>, id: Id, nth: u32, sides: u32, rolls: &mut Rolls) -> u32 {
    let face = fight.dice.pick(fight.slot(Purpose::Timing, id, nth), sides);
    rolls.push((nth, face as i32 + 1));
    fight.tell(|_| Event::RollsForTiming { actor: id, sides, face: face + 1 });
    face
}

/// The first segment in which a figure moves.
#[inline(always)]
pub fn movement_starts(fight: &mut Fight<impl Dice>, id: Id) -> i32 {
    let starts = fight.encounter.movement_starts.unwrap_or_else(|| {
        let Conduct { key, target, .. } = fight.state[id].conduct;
        let case = Case { movement: true, ..case(fight, id, key, target) };
        plan_for(fight, id, case).starts.rounded_up()
    });
    starts.max(1)
}
