//! Giving each of a case's acts its moment.

use super::reckoning::Reckoning;
use super::{Case, Live, Particulars};
use crate::engine::state::{Act, ActKind, Moment, MomentId, Segment};
use crate::engine::tables::Encounter;
use crate::error::{Fault, Result};
use crate::formula::Formula;
use crate::limits;
use crate::rules::{Activity, Late};

/// What a ruleset's clauses make of a case.
pub struct Worked {
    pub acts: Vec<Act>,
    /// When casting or movement starts.
    pub starts: Segment,
}

impl Worked {
    pub const NOTHING: Self = Self { acts: Vec::new(), starts: Segment::NONE };
}

/// Why a case cannot be worked out.
pub enum Stop {
    NeedsDie { nth: u32, sides: u32 },
    Fault(Fault),
}

/// Every moment met so far, ranked, so that a round is sorted by small whole numbers.
#[derive(Default)]
pub struct Moments {
    /// Earliest first.
    sorted: Vec<(Moment, MomentId)>,
    ranks: Vec<u32>,
}

impl Moments {
    pub fn id(&mut self, moment: Moment) -> MomentId {
        let rank = self.sorted.binary_search_by(|(known, _)| known.cmp(&moment)).unwrap_or_else(|rank| {
            self.ranks.iter_mut().for_each(|later| *later += u32::from(*later >= rank as u32));
            self.sorted.insert(rank, (moment, MomentId(self.ranks.len() as u32)));
            self.ranks.push(rank as u32);
            rank
        });
        self.sorted[rank].1
    }

    pub fn get(&self, id: MomentId) -> &Moment {
        &self.sorted[self.rank(id) as usize].0
    }

    pub fn rank(&self, id: MomentId) -> u32 {
        self.ranks[id.0 as usize]
    }

    pub fn count(&self) -> usize {
        self.ranks.len()
    }

    /// Times every routine and extra blow of a case, given the dice rolled so far.
    pub fn work_out(
        &mut self,
        encounter: &Encounter,
        case: Case,
        particulars: Particulars,
        rolls: &[(u32, i32)],
    ) -> Result<Worked, Stop> {
        let (timing, activity) = (&encounter.rules.timing, case.own.activity());
        let mut reckoning = Reckoning::new(encounter, case, particulars.live.unwrap_or(Live::ANY), rolls);
        if let Some(Act { routine, clause, segment, pass, part, .. }) = particulars.spilled {
            // It keeps its clause: the segment drops by 10, and the other parts use the new dice.
            reckoning.set_routine(routine);
            let act = self.time(&mut reckoning, clause.into(), Some(segment.next_round()))?;
            return Ok(Worked { acts: vec![Act { pass, part, ..act }], ..Worked::NOTHING });
        }
        if particulars.is_movement {
            let starts = Segment::new(reckoning.value(&timing.movement_starts, &|| "movement.starts".to_owned())?);
            return Ok(Worked { starts, ..Worked::NOTHING });
        }
        let profile = &encounter.profiles[usize::from(case.own.profile())];
        let mut acts = Vec::new();
        for routine in 1..=case.own.routines() as u8 {
            reckoning.set_routine(routine);
            let Some(clause) = reckoning.first_match(timing.main_clauses(), activity)? else {
                if activity == Activity::Morale {
                    return Ok(Worked::NOTHING);
                }
                return Err(Stop::Fault(reckoning.unmatched()));
            };
            let act = self.time(&mut reckoning, clause, None)?;
            if profile.separate {
                acts.push(Act {
                    pass: (routine - 1) / profile.attacks + 1,
                    part: (routine - 1) % profile.attacks,
                    ..act
                });
            } else {
                acts.extend((0..profile.attacks).map(|part| Act { part, ..act }));
            }
        }
        reckoning.set_routine(1);
        if activity == Activity::Blow && !acts.is_empty() {
            let mut pass = Act::EXTRA;
            for clause in timing.first_extra_blow..timing.clauses.len() {
                let left = limits::CLAUSES as u8 - (pass - Act::EXTRA);
                for nth in 1..=reckoning.repeats(&timing.clauses[clause], left)? {
                    reckoning.set_nth(nth);
                    acts.push(Act { pass, ..self.time(&mut reckoning, clause, None)? });
                    pass += 1;
                }
                reckoning.set_nth(1);
            }
        }
        let mut starts = Segment::NONE;
        if activity.is_timed() {
            starts = Segment::new(reckoning.value(&timing.casting_starts, &|| "casting.starts".to_owned())?);
        }
        Ok(Worked { acts, starts })
    }

    fn time(&mut self, reckoning: &mut Reckoning, index: usize, kept: Option<Segment>) -> Result<Act, Stop> {
        let (encounter, key) = (reckoning.encounter, reckoning.case.own);
        let clause = &encounter.rules.timing.clauses[index];
        let mut act = Act {
            clause: index as u8,
            routine: reckoning.routine,
            pass: reckoning.routine,
            ..Act::untimed(ActKind::Lost, 0, 0)
        };
        if clause.skip {
            return Ok(act);
        }
        let part = |name: &str, formula: Option<&Formula>| {
            formula
                .map(|formula| reckoning.value(formula, &|| format!("the {name} of clause \"{}\"", clause.name)))
                .transpose()
        };
        let (wave, turn) = (part("wave", clause.wave.as_ref())?, part("turn", clause.turn.as_ref())?);
        let segment = match kept {
            Some(segment) => segment.number(),
            None => part("segment", clause.segment.as_ref())?,
        };
        let steps = clause.steps.iter().map(|step| part("step", Some(step))).collect::<Result<Vec<_>, _>>()?;
        act.moment = self.id(Moment::new(
            [wave, turn, segment].into_iter().chain(steps).map(|part| part.unwrap_or(0.0)),
            encounter.moment_parts,
        ));
        act.segment = segment.map_or(Segment::NONE, Segment::new);
        let late = act.segment > Segment::LAST;
        act.kind = match (key.activity(), encounter.rules.options.attacks.past_ten) {
            (Activity::Morale, _) => ActKind::Morale,
            (activity, _) if activity.is_timed() && (late || segment.is_none() && key.time() > 10) => ActKind::Spills,
            (activity, _) if activity.is_timed() => ActKind::Harm,
            (_, Late::Waits) if late => ActKind::Lost,
            (_, Late::Spills) if late => ActKind::Spills,
            (Activity::Blow, _) => ActKind::Blow,
            (Activity::Shot, _) => ActKind::Shot,
            (Activity::Breath | Activity::Innate, _) => ActKind::Harm,
            (Activity::Gaze, _) => ActKind::Gaze,
            _ => ActKind::Turning,
        };
        Ok(act)
    }
}
