//! Works out a ruleset's clauses for one timing key against another, and remembers the answer.

use rustc_hash::FxHashMap;

use super::act::{Act, ActKind};
use super::key::TimingKey;
use super::moment::{Moment, Moments, Segment, Tick};
use super::reckoning::Reckoning;
use crate::engine::Encounter;
use crate::engine::memo::Memo;
use crate::error::Fault;
use crate::formula::Formula;
use crate::limits;
use crate::rules::{Activity, Late};

/// Past this many answers the memory is wiped, so that it cannot grow with the trials.
const MOST_REMEMBERED: usize = 200_000;
/// A page has a line for each pair of so many faces of the initiative dice.
const FACES: usize = 8;

/// All that a timing can depend on, apart from dice of the formulas' own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub own: TimingKey,
    pub target: TimingKey,
    /// The initiative dice: its own, and its target's.
    pub dice: [u8; 2],
    /// No higher than the last round that any formula can tell apart.
    pub round: u16,
    /// Only the start of movement is wanted.
    pub movement: bool,
    /// Its [`Live`] facts, counted from 1 among those met; 0 where no formula reads any.
    pub live: u32,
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
    const ANY: Self = Self { distance: 10, hp: [1; 2], damage: [1; 2] };
}

impl Case {
    #[inline]
    pub fn new(own: TimingKey, target: TimingKey, dice: [u8; 2], round: u16) -> Self {
        Self { own, target, dice, round, movement: false, live: 0 }
    }

    /// The cases that differ only in small dice share a page of the cache: its key, and this one's line.
    #[inline(always)]
    fn page_and_line(self) -> ([u64; 3], usize) {
        let [own, foe] = self.dice.map(usize::from);
        let rest = u64::from(self.round) << 16 | u64::from(self.movement) << 32 | u64::from(self.live) << 33;
        let large = (own << 8 | foe) & !((FACES - 1) << 8 | (FACES - 1));
        ([self.own.bits(), self.target.bits(), rest | large as u64], own % FACES * FACES + foe % FACES)
    }
}

/// What a ruleset's clauses make of a case.
#[derive(PartialEq, Eq, Hash)]
pub struct Worked {
    pub acts: Vec<Act>,
    starts: Segment,
}

impl Worked {
    pub const NOTHING: Self = Self { acts: Vec::new(), starts: Segment::NONE };

    pub fn is_plain(&self) -> bool {
        self.acts.iter().all(|act| matches!(act.kind, ActKind::Blow | ActKind::Shot))
    }
}

/// A case's acts, as a stretch of [`TimingCache::acts`].
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub first: u32,
    pub len: u16,
    /// When casting or movement starts.
    pub starts: Segment,
    /// Nothing but attacks, all in this round.
    pub plain: bool,
}

impl Plan {
    #[inline]
    pub fn acts(self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.len)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    /// It depends on a die: the lines for its faces start at `first`.
    Roll {
        nth: u32,
        sides: u32,
        first: u32,
    },
    Plan(Plan),
}

/// A line whose case has not been worked out.
const BLANK: u32 = u32::MAX;

/// Many cases come to the same plan, which is kept once, so that all that a fight uses stays close at hand.
#[derive(Default)]
pub struct TimingCache {
    /// Each page's first line; and the same for those last looked up, which is quicker than the map.
    pages: FxHashMap<[u64; 3], u32>,
    recent: Memo<u32, 3>,
    /// Places in `answers`.
    lines: Vec<u32>,
    answers: Vec<Answer>,
    plans: FxHashMap<Worked, u32>,
    pub acts: Vec<Act>,
    pub moments: Moments,
    /// What each spilled act came to, where no die had a say.
    carried: FxHashMap<(Case, Act), Act>,
    lives: Vec<Live>,
    live_numbers: FxHashMap<Live, u32>,
}

/// Why a case has no plan yet.
pub enum Stop {
    NeedsDie { nth: u32, sides: u32 },
    Fault(Fault),
}

impl TimingCache {
    #[inline]
    pub fn forget_if_full(&mut self) {
        if self.acts.len() + self.lines.len() / FACES + self.carried.len() > MOST_REMEMBERED {
            self.forget();
        }
    }

    #[cold]
    fn forget(&mut self) {
        *self = Self::default();
    }

    /// The plan for a case that has been met lately, and that rolls no die.
    #[inline(always)]
    pub fn recall(&self, case: Case) -> Option<&Plan> {
        let (page, line) = case.page_and_line();
        match self.answer(*self.recent.get(page)? as usize + line)? {
            Answer::Plan(plan) => Some(plan),
            Answer::Roll { .. } => None,
        }
    }

    #[inline(always)]
    pub fn answer(&self, line: usize) -> Option<&Answer> {
        self.answers.get(*self.lines.get(line)? as usize)
    }

    pub fn line(&mut self, case: Case) -> usize {
        let (page, line) = case.page_and_line();
        let first = self.recent.get(page).copied().unwrap_or_else(|| {
            let first = self.pages.get(&page).copied().unwrap_or_else(|| self.add_lines(FACES * FACES));
            self.pages.insert(page, first);
            self.recent.keep(page, first);
            first
        });
        first as usize + line
    }

    fn add_lines(&mut self, lines: usize) -> u32 {
        self.lines.extend(std::iter::repeat_n(BLANK, lines));
        (self.lines.len() - lines) as u32
    }

    pub fn note_roll(&mut self, line: usize, nth: u32, sides: u32) {
        let first = self.add_lines(sides as usize);
        self.lines[line] = self.answers.len() as u32;
        self.answers.push(Answer::Roll { nth, sides, first });
    }

    pub fn note_plan(&mut self, line: usize, worked: Worked) {
        self.lines[line] = *self.plans.entry(worked).or_insert_with_key(|worked| {
            let (first, len) = (self.acts.len() as u32, worked.acts.len() as u16);
            self.acts.extend(&worked.acts);
            self.answers.push(Answer::Plan(Plan { first, len, starts: worked.starts, plain: worked.is_plain() }));
            self.answers.len() as u32 - 1
        });
    }

    /// The number by which a [`Case`] knows these facts.
    pub fn number(&mut self, live: Live) -> u32 {
        *self.live_numbers.entry(live).or_insert_with(|| {
            self.lives.push(live);
            self.lives.len() as u32
        })
    }

    fn reckoning<'a>(&self, encounter: &'a Encounter, case: Case, rolls: &'a [(u32, i32)]) -> Reckoning<'a> {
        Reckoning::new(encounter, case, case.live.checked_sub(1).map_or(Live::ANY, |at| self.lives[at as usize]), rolls)
    }

    /// Times every routine and extra blow of a case, given the dice rolled so far.
    pub fn work_out(&mut self, encounter: &Encounter, case: Case, rolls: &[(u32, i32)]) -> Result<Worked, Stop> {
        let (timing, activity) = (&encounter.rules.timing, case.own.activity());
        let mut reckoning = self.reckoning(encounter, case, rolls);
        if case.movement {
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

    /// An action that spilled keeps its clause: the segment drops by 10, and the other parts use
    /// the new dice.
    pub fn carry_on(&mut self, encounter: &Encounter, case: Case, rolls: &[(u32, i32)], act: Act) -> Result<Act, Stop> {
        let spilled = (case, Act { actor: 0, target: 0, moment: Default::default(), tick: Tick::NEVER, ..act });
        if let Some(&known) = self.carried.get(&spilled) {
            return Ok(known);
        }
        let mut reckoning = self.reckoning(encounter, case, rolls);
        reckoning.set_routine(act.routine);
        let act = Act {
            pass: act.pass,
            part: act.part,
            ..self.time(&mut reckoning, act.clause.into(), Some(act.segment.next_round()))?
        };
        if rolls.is_empty() {
            self.carried.insert(spilled, act);
        }
        Ok(act)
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
        act.moment = self.moments.id(Moment::new(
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
