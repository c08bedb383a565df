//! Giving a ruleset's timing formulas the facts of one case.

use super::timer::Stop;
use super::{Case, Live};
use crate::engine::tables::{Encounter, TimingKey};
use crate::error::{Fault, Place, Result};
use crate::formula::{Facts, Formula, Roller, Trouble};
use crate::limits;
use crate::rules::{Activity, Clause, Fact};

/// One case being worked out.
pub struct Reckoning<'a> {
    pub encounter: &'a Encounter,
    pub case: Case,
    pub(super) own: Vec<f64>,
    pub(super) target: Vec<f64>,
    pub routine: u8,
    /// Which of an extra blow's repeats it is.
    nth: u8,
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

impl<'a> Reckoning<'a> {
    pub fn new(encounter: &'a Encounter, case: Case, live: Live, rolls: &'a [(u32, i32)]) -> Self {
        let [own, target] = [(case.own, 0), (case.target, 1)].map(|(key, whose)| {
            let mut facts = facts(encounter, key, [case.dice[whose], case.dice[1 - whose]], case.round);
            facts[Fact::Distance as usize] = live.distance.into();
            facts[Fact::Hp as usize] = live.hp[whose].into();
            facts[Fact::Damage as usize] = live.damage[whose].into();
            facts
        });
        Self { encounter, case, own, target, routine: 1, nth: 1, rolls }
    }

    pub fn set_nth(&mut self, nth: u8) {
        self.nth = nth;
        self.own[Fact::Nth as usize] = nth.into();
    }

    /// How many blows an `[[extra_blow]]` adds, of the `most` that there is room for.
    pub fn repeats(&self, clause: &Clause, most: u8) -> Result<u8, Stop> {
        let matches = self.matches(clause, Activity::Blow)?;
        let Some(repeat) = clause.repeat.as_ref().filter(|_| matches) else { return Ok(u8::from(matches).min(most)) };
        match self.value(repeat, &|| format!("the repeat of clause \"{}\"", clause.name))? + 1e-9 {
            blows if blows < f64::from(most) + 1.0 => Ok(blows as u8),
            _ => {
                let cause =
                    format!("the extra blows are past the limit of {} {}", limits::CLAUSES, self.circumstances());
                Err(Stop::Fault(repeat.place.fault(cause, "lower it, as in min(A, 10)")))
            }
        }
    }

    pub fn set_routine(&mut self, routine: u8) {
        self.routine = routine;
        self.own[Fact::Routine as usize] = routine.into();
    }

    pub fn value(&self, formula: &Formula, what: &dyn Fn() -> String) -> Result<f64, Stop> {
        formula
            .evaluate(
                Facts { own: &self.own, target: &self.target },
                &mut Rolled(self.rolls, self.routine + self.nth - 1),
            )
            .map_err(|trouble| match trouble {
                Trouble::NeedsDie { which, sides } => Stop::NeedsDie { nth: which, sides },
                trouble => Stop::Fault(formula.fault(&what(), trouble, &self.circumstances())),
            })
    }

    /// A formula's value if some facts were otherwise.
    pub fn supposing(&self, formula: &Formula, otherwise: &[(Fact, f64)]) -> Option<f64> {
        let mut own = self.own.clone();
        otherwise.iter().for_each(|&(fact, value)| own[fact as usize] = value);
        formula.evaluate(Facts { own: &own, target: &self.target }, &mut Rolled(self.rolls, self.routine)).ok()
    }

    pub fn sum(&self, formula: &Formula) -> Option<String> {
        formula.sum(Facts { own: &self.own, target: &self.target }, &mut Rolled(self.rolls, self.routine))
    }

    pub fn matches(&self, clause: &Clause, activity: Activity) -> Result<bool, Stop> {
        match &clause.when {
            _ if !clause.covers(activity) => Ok(false),
            Some(when) => Ok(self.value(when, &|| format!("the when of clause \"{}\"", clause.name))? != 0.0),
            None => Ok(true),
        }
    }

    pub fn first_match(&self, clauses: &[Clause], activity: Activity) -> Result<Option<usize>, Stop> {
        for (index, clause) in clauses.iter().enumerate() {
            if self.matches(clause, activity)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn circumstances(&self) -> String {
        let Case { own, dice: [die, foe], .. } = self.case;
        let rolls: String = self.rolls.iter().map(|(_, face)| format!(", d() = {face}")).collect();
        format!("for a {} when the dice are own = {die}, foe = {foe}{rolls}", own.activity().name())
    }

    pub fn unmatched(&self) -> Fault {
        let (timing, activity) = (&self.encounter.rules.timing, self.case.own.activity());
        let tried: Vec<&Clause> = timing.main_clauses().iter().filter(|clause| clause.covers(activity)).collect();
        let names: Vec<String> = tried.iter().map(|clause| format!("\"{}\"", clause.name)).collect();
        let place = tried.last().and_then(|clause| clause.when.as_ref()).map_or(&Place::Nowhere, |when| &when.place);
        let detail = match names[..] {
            [] => format!("a {}", activity.name()),
            _ => format!("{}; tried {}", self.circumstances().trim_start_matches("for "), names.join(", ")),
        };
        place.fault(
            format!("in {}, no [[timing]] clause matches {detail}", self.encounter.rules.name),
            format!("add a last clause with action = [\"{}\"] and no `when`", activity.name()),
        )
    }
}

/// The value of every name for one combatant.
fn facts(encounter: &Encounter, key: TimingKey, [own, foe]: [u8; 2], round: u16) -> Vec<f64> {
    let (profile, initiative) = (&encounter.profiles[usize::from(key.profile())], &encounter.rules.options.initiative);
    let activity = key.activity();
    let numbers = [
        (Fact::Own, own.into()),
        (Fact::Foe, foe.into()),
        (Fact::Low, own.min(foe).into()),
        (Fact::High, own.max(foe).into()),
        (Fact::DiceSign, if initiative.low_wins { -1.0 } else { 1.0 }),
        (Fact::Time, key.time().into()),
        (Fact::Routine, 1.0),
        (Fact::Nth, 1.0),
        (Fact::Routines, key.routines().into()),
        (Fact::Contact, key.contact().into()),
        (Fact::Delay, key.delay().into()),
        (Fact::Round, round.into()),
        (Fact::Bonus, profile.facts[Fact::Bonus as usize] + if key.surge() { profile.surge } else { 0.0 }),
    ];
    let truths = [
        (Fact::Won, initiative.beats(own, foe)),
        (Fact::Tied, own == foe),
        (Fact::Lost, initiative.beats(foe, own)),
        (Fact::Timed, activity.is_timed()),
        (Fact::Carried, key.carried()),
        (Fact::Charge, key.charge()),
        (Fact::Charging, key.charging()),
        (Fact::Engaged, key.engaged()),
        (Fact::Hasted, key.hasted()),
        (Fact::Slowed, key.slowed()),
        (Fact::Set, key.set()),
        (Fact::Sweep, key.sweep()),
    ];
    let activities = [
        Fact::Blow,
        Fact::Shot,
        Fact::Spell,
        Fact::Device,
        Fact::Potion,
        Fact::Turning,
        Fact::Breath,
        Fact::Gaze,
        Fact::Innate,
    ]
    .into_iter()
    .zip(Activity::ALL)
    .map(|(fact, own)| (fact, own == activity));
    let mut facts = profile.facts.clone();
    for (fact, value) in truths.into_iter().chain(activities).map(|(fact, truth)| (fact, truth.into())).chain(numbers) {
        facts[fact as usize] = value;
    }
    facts
}
