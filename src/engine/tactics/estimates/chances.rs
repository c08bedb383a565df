//! Who is likely to be first: the ruleset's own timing, counted over the falls of the initiative dice.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::engine::questions::timing::{Case, Moments, Particulars, Stop, Worked};
use crate::engine::state::{Act, ActKind, Segment};
use crate::engine::tables::{Encounter, TimingKey};
use crate::rules::Exposure;

/// A larger die is tried on only this many faces.
const MOST_FACES: i32 = 10;
const SEGMENTS: usize = 10;

/// How an attack and a spell that are declared together should fall out.
#[derive(Clone, Copy, Default)]
pub struct Race {
    /// The chance that the attack has begun to land when the spell goes off.
    pub is_first: f32,
    /// The share of it that lands while the spell can be spoiled.
    pub can_spoil: f32,
    /// The chance that any of it does.
    pub is_a_threat: f32,
}

/// The chance that foes have been moving for at least so many segments when an action comes.
type HeadStart = [f32; SEGMENTS + 1];

#[derive(Default)]
pub struct Chances {
    races: RefCell<FxHashMap<[TimingKey; 2], Race>>,
    head_starts: RefCell<FxHashMap<[TimingKey; 2], HeadStart>>,
}

impl Chances {
    pub fn race(&self, encounter: &Encounter, attack: TimingKey, spell: TimingKey) -> Race {
        *self.races.borrow_mut().entry([attack, spell]).or_insert_with(|| race(encounter, attack, spell))
    }

    /// The chance that a foe has moved for so many segments before an action comes.
    pub fn has_moved(&self, encounter: &Encounter, foe: TimingKey, segments: i32, action: TimingKey) -> f32 {
        let mut known = self.head_starts.borrow_mut();
        let chances = known.entry([foe, action]).or_insert_with(|| head_start(encounter, foe, action));
        chances.get(segments.max(0) as usize).copied().unwrap_or(0.0)
    }
}

/// The mean of something over the falls of two initiative dice.
fn over_the_dice<const N: usize>(encounter: &Encounter, mut own: impl FnMut([u8; 2]) -> [f32; N]) -> [f32; N] {
    let rules = &encounter.rules.options.initiative;
    let step = (rules.die.most() - rules.die.least()) / MOST_FACES + 1;
    let faces = (rules.die.least()..=rules.die.most()).step_by(step as usize).map(|face| face as u8);
    let falls = faces.clone().flat_map(|one| faces.clone().map(move |other| [one, other]));
    let (mut sums, mut count) = ([0.0; N], 0.0);
    for dice in falls.filter(|[one, other]| one != other || !rules.reroll_ties) {
        sums.iter_mut().zip(own(dice)).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sums.map(|sum| sum / count)
}

/// Any die of the formulas' own shows a middling face.
fn work_out(
    encounter: &Encounter,
    moments: &mut Moments,
    [own, target]: [TimingKey; 2],
    dice: [u8; 2],
    is_movement: bool,
) -> Worked {
    let (case, mut rolls) = (Case { own, target, dice, round: 1 }, Vec::new());
    loop {
        match moments.work_out(encounter, case, Particulars { is_movement, ..Particulars::default() }, &rolls) {
            Ok(worked) => return worked,
            Err(Stop::NeedsDie { nth, sides }) => rolls.push((nth, sides.div_ceil(2) as i32)),
            // The rules report it, if it is ever played.
            Err(Stop::Fault(_)) => return Worked::NOTHING,
        }
    }
}

fn race(encounter: &Encounter, attack: TimingKey, spell: TimingKey) -> Race {
    let (rules, mut moments) = (&encounter.rules.options.casting, Moments::default());
    let [is_first, can_spoil, is_a_threat] = over_the_dice(encounter, |[one, other]| {
        let attacks = work_out(encounter, &mut moments, [attack, spell], [one, other], false).acts;
        let casting = work_out(encounter, &mut moments, [spell, attack], [other, one], false);
        let ends = casting
            .acts
            .first()
            .filter(|act| act.kind == ActKind::Harm)
            .map_or(u32::MAX, |act| moments.rank(act.moment));
        let landing = || attacks.iter().filter(|act| act.kind.is_action());
        let spoils = |act: &&Act| {
            let has_begun = rules.exposed_from == Exposure::Declaration
                || act.segment == Segment::NONE
                || act.segment >= casting.starts;
            has_begun
                && (moments.rank(act.moment) < ends || rules.simultaneous_spoils && moments.rank(act.moment) == ends)
        };
        // Of those that come together, attacks are played first.
        let is_first = landing().any(|act| moments.rank(act.moment) <= ends);
        let in_time = landing().filter(spoils).count() as f32;
        [is_first.into(), in_time / attacks.len().max(1) as f32, in_time.min(1.0)]
    });
    Race { is_first, can_spoil, is_a_threat }
}

fn head_start(encounter: &Encounter, foe: TimingKey, action: TimingKey) -> HeadStart {
    let (options, mut moments) = (&encounter.rules.options, Moments::default());
    over_the_dice(encounter, |[one, other]| {
        let starts = work_out(encounter, &mut moments, [foe, action], [one, other], true).starts.rounded_up().max(1);
        let acts = work_out(encounter, &mut moments, [action, foe], [other, one], false).acts;
        let moved = |act: &Act| match act.segment {
            _ if options.movement.by_turns => SEGMENTS as i32 * i32::from(!options.initiative.beats(other, one)),
            Segment::NONE if act.kind == ActKind::Shot && act.pass == 1 => 0,
            Segment::NONE => SEGMENTS as i32,
            segment => segment.rounded_up() - starts,
        };
        let share = |segments: usize| acts.iter().filter(|act| moved(act).max(0) >= segments as i32).count() as f32;
        std::array::from_fn(|segments| share(segments) / acts.len().max(1) as f32)
    })
}
