//! Timing: works out a ruleset's clauses for a stance against a stance, and remembers the answer.

use rustc_hash::FxHashMap;

use super::Board;
use super::event::{Act, Kind};
use super::moment::{Ladder, Moment, Segment};
use super::stance::Stance;
use crate::error::{Fault, Place};
use crate::formula::{Facts, Formula, Roller, Trouble};
use crate::rules::{Clause, Deed, Fact, Late};

/// Past this many answers the memory is wiped, so that it cannot grow with the trials.
const MOST_REMEMBERED: usize = 200_000;

/// All that a timing can depend on, apart from dice of the formulas' own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub own: Stance,
    pub target: Stance,
    /// No higher than the last round that any formula can tell apart.
    pub round: u16,
    /// Only the start of movement is wanted.
    pub movement: bool,
}

impl Case {
    /// Stances differ in a few scattered bits, which need stirring well.
    #[inline(always)]
    fn stirred(self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            (product >> 64) as u64 ^ product as u64
        };
        let rest = u64::from(self.round) << 40 | u64::from(self.movement) << 63;
        fold(self.own.bits() ^ 0x9e37_79b9_7f4a_7c15, self.target.bits() ^ rest ^ 0xbf58_476d_1ce4_e5b9)
    }
}

impl std::hash::Hash for Case {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.stirred());
    }
}

/// A case's acts, as a stretch of [`Clock::acts`].
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub first: u32,
    pub len: u32,
    /// When casting or movement starts.
    pub starts: Segment,
    /// Nothing but attacks, all in this round.
    pub plain: bool,
}

impl Plan {
    pub const NOTHING: Self = Self { first: 0, len: 0, starts: Segment::NONE, plain: true };
}

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    Unknown,
    /// It depends on a die: the answers for its faces start at `first` in [`Clock::answers`].
    Roll {
        nth: u32,
        sides: u32,
        first: u32,
    },
    Plan(Plan),
}

/// The plans last looked up, each in a place fixed by its case, which is quicker than the map.
pub struct Recent(Box<[(Case, Plan); Self::PLACES]>);

impl Recent {
    const PLACES: usize = 1 << 11;

    #[inline(always)]
    pub fn entry(&mut self, case: Case) -> &mut (Case, Plan) {
        &mut self.0[case.stirred() as usize % Self::PLACES]
    }
}

impl Default for Recent {
    fn default() -> Self {
        let nobody = Stance::new(0, Deed::Idle);
        Self(Box::new(
            [(Case { own: nobody, target: nobody, round: u16::MAX, movement: false }, Plan::NOTHING); Self::PLACES],
        ))
    }
}

#[derive(Default)]
pub struct Clock {
    pub recent: Recent,
    pub ladder: Ladder,
    pub cases: FxHashMap<Case, Answer>,
    pub answers: Vec<Answer>,
    pub acts: Vec<Act>,
    /// What each spilled act came to, where no die had a say.
    carried: FxHashMap<(Case, Act), Act>,
    /// Room for the dice of the case in hand.
    pub rolls: Vec<(u32, i32)>,
}

/// Why a case has no plan yet.
pub enum Stop {
    NeedsDie { nth: u32, sides: u32 },
    Fault(Fault),
}

impl Clock {
    #[inline]
    pub fn forget_if_full(&mut self) {
        if self.acts.len() + self.answers.len() + self.cases.len() + self.carried.len() > MOST_REMEMBERED {
            *self = Self::default();
        }
    }

    /// Times every routine and extra blow of a case, given the dice rolled so far.
    pub fn work_out(&mut self, board: &Board, case: Case, rolls: &[(u32, i32)]) -> Result<Plan, Stop> {
        let (timing, deed) = (&board.rules.timing, case.own.deed());
        let mut sum = Sum::new(board, case, rolls);
        let mut plan = Plan { first: self.acts.len() as u32, ..Plan::NOTHING };
        if case.movement {
            plan.starts = Segment::new(sum.value(&timing.movement_starts, &|| "movement.starts".to_owned())?);
            return Ok(plan);
        }
        let profile = &board.profiles[usize::from(case.own.profile())];
        let mut acts = Vec::new();
        for routine in 1..=case.own.routines() as u8 {
            sum.set_routine(routine);
            let Some(clause) = sum.first_match(timing.main_clauses(), deed)? else {
                if deed == Deed::Morale {
                    return Ok(plan);
                }
                return Err(Stop::Fault(sum.unmatched()));
            };
            let act = self.time(&mut sum, clause, None)?;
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
        sum.set_routine(1);
        if deed == Deed::Blow && !acts.is_empty() {
            for (nth, clause) in (timing.first_extra_blow..timing.clauses.len()).enumerate() {
                if sum.matches(&timing.clauses[clause], deed)? {
                    acts.push(Act { pass: Act::EXTRA + nth as u8, ..self.time(&mut sum, clause, None)? });
                }
            }
        }
        if deed.is_timed() {
            plan.starts = Segment::new(sum.value(&timing.casting_starts, &|| "casting.starts".to_owned())?);
        }
        plan.plain = acts.iter().all(|act| matches!(act.kind, Kind::Blow | Kind::Shot | Kind::Turning));
        plan.len = acts.len() as u32;
        self.acts.append(&mut acts);
        Ok(plan)
    }

    /// An action that spilled keeps its clause: the segment drops by 10, and the other parts use
    /// the new dice.
    pub fn carry_on(&mut self, board: &Board, case: Case, rolls: &[(u32, i32)], act: Act) -> Result<Act, Stop> {
        let key = (case, Act { rung: Default::default(), ..act });
        if let Some(&known) = self.carried.get(&key) {
            return Ok(known);
        }
        let mut sum = Sum::new(board, case, rolls);
        sum.set_routine(act.routine);
        let act = Act {
            pass: act.pass,
            part: act.part,
            ..self.time(&mut sum, act.clause.into(), Some(act.segment.next_round()))?
        };
        if rolls.is_empty() {
            self.carried.insert(key, act);
        }
        Ok(act)
    }

    fn time(&mut self, sum: &mut Sum, index: usize, kept: Option<Segment>) -> Result<Act, Stop> {
        let (board, stance) = (sum.board, sum.case.own);
        let clause = &board.rules.timing.clauses[index];
        let mut act = Act {
            rung: Default::default(),
            segment: Segment::NONE,
            kind: Kind::Lost,
            clause: index as u8,
            routine: sum.routine,
            pass: sum.routine,
            part: 0,
        };
        if clause.skip {
            return Ok(act);
        }
        let part = |name: &str, formula: Option<&Formula>| {
            formula
                .map(|formula| sum.value(formula, &|| format!("the {name} of clause \"{}\"", clause.name)))
                .transpose()
        };
        let (wave, turn) = (part("wave", clause.wave.as_ref())?, part("turn", clause.turn.as_ref())?);
        let segment = match kept {
            Some(segment) => segment.number(),
            None => part("segment", clause.segment.as_ref())?,
        };
        let steps = clause.steps.iter().map(|step| part("step", Some(step))).collect::<Result<Vec<_>, _>>()?;
        act.rung = self.ladder.rung(Moment::new(
            [wave, turn, segment].into_iter().chain(steps).map(|part| part.unwrap_or(0.0)),
            board.moment_parts,
        ));
        act.segment = segment.map_or(Segment::NONE, Segment::new);
        let late = act.segment > Segment::LAST;
        act.kind = match (stance.deed(), board.rules.options.attacks.past_ten) {
            (Deed::Morale, _) => Kind::Morale,
            (deed, _) if deed.is_timed() && (late || segment.is_none() && stance.time() > 10) => Kind::Spills,
            (deed, _) if deed.is_timed() => Kind::Harm,
            (_, Late::Waits) if late => Kind::Lost,
            (_, Late::Spills) if late => Kind::Spills,
            (Deed::Blow, _) => Kind::Blow,
            (Deed::Shot, _) => Kind::Shot,
            _ => Kind::Turning,
        };
        Ok(act)
    }
}

/// One case being worked out.
struct Sum<'a> {
    board: &'a Board,
    case: Case,
    own: Vec<f64>,
    target: Vec<f64>,
    routine: u8,
    rolls: &'a [(u32, i32)],
}

/// The dice rolled so far, by their number within the actor's round.
struct Rolled<'a>(&'a [(u32, i32)], u8);

impl Roller for Rolled<'_> {
    fn die(&mut self, which: u32, sides: u32) -> Result<i32, Trouble> {
        let which = (which % (1 << 19)) << 8 | u32::from(self.1);
        self.0
            .iter()
            .find(|(known, _)| *known == which)
            .map(|&(_, face)| face)
            .ok_or(Trouble::NeedsDie { which, sides })
    }
}

impl<'a> Sum<'a> {
    fn new(board: &'a Board, case: Case, rolls: &'a [(u32, i32)]) -> Self {
        let [own, target] = [(case.own, case.target), (case.target, case.own)]
            .map(|(stance, other)| facts(board, stance, other.die(), case.round));
        Self { board, case, own, target, routine: 1, rolls }
    }

    fn set_routine(&mut self, routine: u8) {
        self.routine = routine;
        self.own[Fact::Routine as usize] = routine.into();
    }

    fn value(&self, formula: &Formula, what: &dyn Fn() -> String) -> Result<f64, Stop> {
        formula.evaluate(Facts { own: &self.own, target: &self.target }, &mut Rolled(self.rolls, self.routine)).map_err(
            |trouble| match trouble {
                Trouble::NeedsDie { which, sides } => Stop::NeedsDie { nth: which, sides },
                trouble => Stop::Fault(formula.fault(&what(), trouble, &self.circumstances())),
            },
        )
    }

    fn matches(&self, clause: &Clause, deed: Deed) -> Result<bool, Stop> {
        match &clause.when {
            _ if !clause.covers(deed) => Ok(false),
            Some(when) => Ok(self.value(when, &|| format!("the when of clause \"{}\"", clause.name))? != 0.0),
            None => Ok(true),
        }
    }

    fn first_match(&self, clauses: &[Clause], deed: Deed) -> Result<Option<usize>, Stop> {
        for (index, clause) in clauses.iter().enumerate() {
            if self.matches(clause, deed)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn circumstances(&self) -> String {
        let Case { own, target, .. } = self.case;
        let rolls: String = self.rolls.iter().map(|(_, face)| format!(", d() = {face}")).collect();
        format!("for a {} when the dice are own = {}, foe = {}{rolls}", own.deed().name(), own.die(), target.die())
    }

    fn unmatched(&self) -> Fault {
        let (timing, deed) = (&self.board.rules.timing, self.case.own.deed());
        let tried: Vec<&Clause> = timing.main_clauses().iter().filter(|clause| clause.covers(deed)).collect();
        let names: Vec<String> = tried.iter().map(|clause| format!("\"{}\"", clause.name)).collect();
        let place = tried.last().and_then(|clause| clause.when.as_ref()).map_or(&Place::Nowhere, |when| &when.place);
        let detail = match names[..] {
            [] => format!("a {}", deed.name()),
            _ => format!("{}; tried {}", self.circumstances().trim_start_matches("for "), names.join(", ")),
        };
        place.fault(
            format!("in {}, no [[timing]] clause matches {detail}", self.board.rules.name),
            format!("add a last clause with action = [\"{}\"] and no `when`", deed.name()),
        )
    }
}

/// The value of every name for one combatant.
fn facts(board: &Board, stance: Stance, foe: u8, round: u16) -> Vec<f64> {
    let (profile, initiative) = (&board.profiles[usize::from(stance.profile())], &board.rules.options.initiative);
    let (own, deed) = (stance.die(), stance.deed());
    let numbers = [
        (Fact::Own, own.into()),
        (Fact::Foe, foe.into()),
        (Fact::Low, own.min(foe).into()),
        (Fact::High, own.max(foe).into()),
        (Fact::DiceSign, if initiative.low_wins { -1.0 } else { 1.0 }),
        (Fact::Time, stance.time().into()),
        (Fact::Routine, 1.0),
        (Fact::Routines, stance.routines().into()),
        (Fact::Contact, stance.contact().into()),
        (Fact::Delay, stance.delay().into()),
        (Fact::Round, round.into()),
        (Fact::Bonus, profile.facts[Fact::Bonus as usize] + if stance.surge() { profile.surge } else { 0.0 }),
    ];
    let truths = [
        (Fact::Won, initiative.beats(own, foe)),
        (Fact::Tied, own == foe),
        (Fact::Lost, initiative.beats(foe, own)),
        (Fact::Timed, deed.is_timed()),
        (Fact::Carried, stance.carried()),
        (Fact::Charge, stance.charge()),
        (Fact::Engaged, stance.engaged()),
        (Fact::Hasted, stance.hasted()),
        (Fact::Slowed, stance.slowed()),
        (Fact::Set, stance.set()),
        (Fact::Sweep, stance.sweep()),
    ];
    let deeds = [Fact::Blow, Fact::Shot, Fact::Spell, Fact::Device, Fact::Potion, Fact::Turning]
        .into_iter()
        .zip(Deed::ALL)
        .map(|(fact, own)| (fact, own == deed));
    let mut facts = profile.facts.clone();
    for (fact, value) in truths.into_iter().chain(deeds).map(|(fact, truth)| (fact, truth.into())).chain(numbers) {
        facts[fact as usize] = value;
    }
    facts
}
