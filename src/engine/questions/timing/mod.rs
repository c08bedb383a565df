//! When an action would land: a ruleset's clauses, worked out for one timing key against another.

mod cache;
mod grounds;
mod reckoning;
mod timer;

pub use cache::{Answer, TimedActs, TimingCache};
pub use grounds::Grounds;
pub use reckoning::Reckoning;
pub use timer::{Moments, Stop, Worked};

use smallvec::SmallVec;

use super::{View, reach};
use crate::engine::state::{Act, ThisRound};
use crate::engine::tables::{FOOT, Id, Needs, Routines, TimingKey, Weapon};
use crate::rules::Fact;
use crate::tables::Rate;

/// All that a timing can depend on, apart from dice of the formulas' own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub own: TimingKey,
    pub target: TimingKey,
    /// The initiative dice: its own, and its target's.
    pub dice: [u8; 2],
    /// No higher than the last round that any formula can tell apart.
    pub round: u16,
}

/// What few cases have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Particulars {
    pub live: Option<Live>,
    /// Only the start of movement is wanted.
    pub is_movement: bool,
    /// Only this act, which has run on from last round.
    pub spilled: Option<Act>,
}

/// What changes from round to round: feet to the target, and the hit points and damage of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Live {
    pub distance: i32,
    pub hp: [i32; 2],
    pub damage: [i32; 2],
}

impl Live {
    /// For trying a ruleset's clauses before the fight.
    pub const ANY: Self = Self { distance: 10, hp: [1; 2], damage: [1; 2] };
}

/// The dice that a case's formulas have rolled so far: each one's number, and its face.
pub type Rolls = SmallVec<[(u32, i32); 4]>;

impl Case {
    #[inline(always)]
    pub fn of(View { encounter, state }: View, id: Id, key: TimingKey, target: Id) -> Self {
        Self {
            own: key.with_engaged(state[id].conduct.key.engaged()),
            target: state[target].conduct.key.masked(encounter.target_mask),
            dice: [state.die(id), state.die(target)],
            round: state.round.min(encounter.last_timed_round),
        }
    }
}

/// What no formula reads is left at 0, so that more cases are alike.
pub fn live(View { encounter, state }: View, id: Id, target: Id) -> Option<Live> {
    let read = |fact: Fact, value: i32| value * i32::from(encounter.rules.timing.reads(fact));
    let rolled =
        |id: Id| Some(state[id].this_round.damage).filter(|&own| own != ThisRound::UNROLLED).map_or(0, i32::from);
    encounter.needs.intersects(Needs::LIVE_TIMING).then(|| Live {
        distance: read(Fact::Distance, reach::gap(state, Some(0), id, target) / FOOT),
        hp: [id, target].map(|id| read(Fact::Hp, state[id].vitals.hp)),
        damage: [id, target].map(rolled),
    })
}

/// The usual routines and the sweep of one who has lost levels (DMG 119).
#[cold]
fn routines_when_drained(view: View, id: Id, weapon: &Weapon, sweeps: bool) -> [u32; 2] {
    let (figure, one) = (&view.state[id], view.encounter.combatant(id));
    let level = one.level.saturating_sub(figure.vitals.levels_lost);
    let of_class = one.class.filter(|_| view.encounter.rules.options.attacks.routines_by_level);
    let of_skill = one.melee.as_ref().and_then(|melee| melee.specialist).map(|own| own.rate(level));
    let rate = of_skill.or(of_class.map(|class| class.routines(level))).filter(|_| !one.gives("attacks"));
    let sweep = Rate::new(if sweeps { level.into() } else { 0 }, 1);
    [rate.map_or(weapon.routines, Routines::new), Routines::new(sweep)]
        .map(|routines| routines.in_round(view.state.round_for_rates(), &figure.modifiers))
}

/// The key for striking at a target: a fighter sweeps the weak in place of his usual routines (PHB 25).
#[inline(always)]
pub fn blow_key(view: View, id: Id, weapon: &Weapon, target: Id) -> TimingKey {
    let (modifiers, round) = (&view.state[id].modifiers, view.state.round_for_rates());
    let sweep = view.troop(id).sweep.as_ref().filter(|_| view.troop(target).is_swept);
    let [usual, swept] = match view.state[id].vitals.levels_lost {
        0 => [weapon.routines.in_round(round, modifiers), sweep.map_or(0, |sweep| sweep.in_round(round, modifiers))],
        _ => routines_when_drained(view, id, weapon, sweep.is_some()),
    };
    weapon.key.with_pace(modifiers).with_routines(usual.max(swept) * weapon.timed_as).with_sweep(swept > usual)
}
