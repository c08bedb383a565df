//! The timing clauses, which give each action its moment.

use super::fields;
use crate::formula::{Formula, Scope, vocabulary};
use crate::input::Reader;
use crate::limits;

vocabulary! {
    /// What a timing formula may know of a combatant. A ruleset's own numbers follow these.
    Fact {
        Own = "own", Foe = "foe", Low = "low", High = "high", Won = "won", Tied = "tied", Lost = "lost",
        DiceSign = "dice_sign",
        Speed = "speed", Length = "length", Plus = "plus", TwoHanded = "two_handed", Armed = "armed",
        Natural = "natural", Timed = "timed", Time = "time", Carried = "carried", SpellLevel = "spell_level",
        Routine = "routine", Routines = "routines", Contact = "contact", Charge = "charge",
        Engaged = "engaged", Delay = "delay", MissileDex = "missile_dex", Dex = "dex",
        Reaction = "reaction", Bonus = "bonus", Level = "level", Size = "size", Hasted = "hasted",
        Slowed = "slowed", Round = "round", Blow = "blow", Shot = "shot", Spell = "spell",
        Device = "device", Potion = "potion", Turning = "turning", Set = "set", Sweep = "sweep",
        Player = "player", Leader = "leader", FirstSide = "first_side", Str = "str", Move = "move",
        Ac = "ac", Armour = "armour", Hd = "hd", Scroll = "scroll", Breath = "breath", Gaze = "gaze",
        Innate = "innate", Charging = "charging", Nth = "nth", Distance = "distance", Hp = "hp", Damage = "damage",
    }
}

/// The kinds of action that a clause can time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    Blow,
    Shot,
    Spell,
    Device,
    Potion,
    Turning,
    Breath,
    Gaze,
    /// A creature's own magic, which is not cast.
    Innate,
    /// A side's morale check. Only a clause that names it applies; without one it ends the round.
    Morale,
    /// Nothing that takes a place in the order.
    Idle,
}

impl Activity {
    #[rustfmt::skip]
    pub const ALL: [Self; 11] = [
        Self::Blow, Self::Shot, Self::Spell, Self::Device, Self::Potion, Self::Turning, Self::Breath, Self::Gaze,
        Self::Innate, Self::Morale, Self::Idle,
    ];

    pub fn name(self) -> &'static str {
        fields::ACTIVITIES.get(self as usize).unwrap_or(&"nothing")
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Spell | Self::Device | Self::Potion)
    }
}

#[derive(Debug)]
pub struct Clause {
    pub name: String,
    pub why: String,
    /// Empty for every action.
    activities: Vec<Activity>,
    pub when: Option<Formula>,
    pub skip: bool,
    pub repeat: Option<Formula>,
    pub wave: Option<Formula>,
    pub turn: Option<Formula>,
    pub segment: Option<Formula>,
    pub steps: Vec<Formula>,
}

impl Clause {
    fn read(clause: &Reader, scope: &mut Scope) -> Self {
        let name = clause.text("name").unwrap_or_default();
        let mut compile = |part: &str, node: &crate::input::Node| {
            // An empty formula takes an inherited part away.
            let node = Some(node).filter(|node| node.scalar().as_deref() != Some(""))?;
            scope.compile(&format!("the {part} of clause \"{name}\""), node, clause.findings)
        };
        let [when, repeat, wave, turn, segment] =
            ["when", "repeat", "wave", "turn", "segment"].map(|part| compile(part, clause.node(part)?));
        let steps = clause.items("step").iter().filter_map(|node| compile("step", node)).collect();
        let activities = clause
            .items("action")
            .iter()
            .filter_map(|node| clause.choice_of("action", node, &Activity::ALL[..Activity::Idle as usize]))
            .collect();
        let why = clause.text("why").unwrap_or_else(|| format!("by the clause \"{name}\""));
        Self { name, why, activities, when, skip: clause.is_on("skip"), repeat, wave, turn, segment, steps }
    }

    /// What goes by the dice and takes no time is timed as turning is, unless an earlier clause has it.
    pub fn covers(&self, activity: Activity) -> bool {
        let is_like_turning = matches!(activity, Activity::Breath | Activity::Gaze | Activity::Innate);
        self.activities.contains(&activity)
            || is_like_turning && self.activities.contains(&Activity::Turning)
            || self.activities.is_empty() && activity != Activity::Morale
    }

    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&self.when, &self.repeat, &self.wave, &self.turn, &self.segment].into_iter().flatten().chain(&self.steps)
    }
}

#[derive(Debug)]
pub struct Timing {
    /// The `[[timing]]` clauses, followed by the `[[extra_blow]]` ones.
    pub clauses: Vec<Clause>,
    pub first_extra_blow: usize,
    pub casting_starts: Formula,
    pub movement_starts: Formula,
    /// The ruleset's own numbers, with the value for a combatant that gives none.
    pub numbers: Vec<(String, f64)>,
    read: Vec<bool>,
    /// The same, for `target.NAME` alone.
    pub read_of_target: Vec<bool>,
    /// The round after which no formula tells one round from another.
    pub last_distinct_round: u16,
    /// Whether some scenario could find a formula that fails, or an action with no clause.
    pub can_fail: bool,
}

impl Timing {
    pub(super) fn read(file: &Reader, numbers: &[(String, f64)]) -> Option<Self> {
        let facts: Vec<&str> = Fact::NAMES.iter().copied().chain(numbers.iter().map(|(name, _)| &**name)).collect();
        for table in ["let", "numbers"] {
            if file.named(table).len() > limits::CLAUSES {
                return file.refuse(
                    table,
                    format!("[{table}] is past the limit of {} names", limits::CLAUSES),
                    "join some together",
                );
            }
        }
        let mut scope = Scope::new(&facts, true);
        scope.define(file.named("let"), file.findings);
        let mut clauses: Vec<Clause> =
            file.sections("timing").iter().map(|clause| Clause::read(clause, &mut scope)).collect();
        let first_extra_blow = clauses.len();
        for repeat in clauses.iter().flat_map(|clause| &clause.repeat) {
            file.findings
                .add(repeat.place.fault("only an [[extra_blow]] can repeat", "move the clause under that heading"));
        }
        clauses.extend(file.sections("extra_blow").iter().map(|clause| Clause::read(clause, &mut scope)));
        if first_extra_blow == 0 {
            file.fault(
                "timing",
                "the ruleset has no [[timing]] clause",
                format!("add one, or start the file with extends = \"{}\"", super::default_name()),
            );
        }
        let [casting_starts, movement_starts] = ["casting", "movement"].map(|section| {
            scope.compile(&format!("{section}.starts"), file.node(section)?.table()?.get("starts")?, file.findings)
        });
        let (casting_starts, movement_starts) = casting_starts.zip(movement_starts)?;
        if movement_starts.rolls_dice() {
            file.findings.add(
                movement_starts
                    .place
                    .fault("movement.starts cannot roll dice of its own", "use the initiative dice, own and foe"),
            );
        }
        let formulas = || clauses.iter().flat_map(Clause::formulas).chain([&casting_starts, &movement_starts]);
        let always_timed = |activity: &Activity| {
            clauses[..first_extra_blow].iter().any(|clause| clause.covers(*activity) && clause.when.is_none())
        };
        let horizon = formulas().map(|formula| formula.horizon(Fact::Round as usize)).fold(0.0, f64::max);
        let (mut read, mut read_of_target) = (vec![false; facts.len()], vec![false; facts.len()]);
        for (fact, is_of_target) in formulas().flat_map(Formula::names) {
            read[fact] = true;
            read_of_target[fact] |= is_of_target;
        }
        Some(Self {
            read,
            read_of_target,
            last_distinct_round: horizon.ceil().min(limits::ROUNDS.into()) as u16,
            can_fail: formulas().any(Formula::can_fail) || !Activity::ALL[..6].iter().all(always_timed),
            clauses,
            first_extra_blow,
            casting_starts,
            movement_starts,
            numbers: numbers.to_vec(),
        })
    }

    pub fn reads(&self, fact: Fact) -> bool {
        self.read[fact as usize]
    }

    /// Whether any formula reads what changes from one round to the next.
    pub fn is_live(&self) -> bool {
        [Fact::Distance, Fact::Hp, Fact::Damage].into_iter().any(|fact| self.reads(fact))
    }

    /// For each fact and then each of the ruleset's numbers, whether any formula reads it.
    pub fn facts_read(&self) -> &[bool] {
        &self.read
    }

    pub fn main_clauses(&self) -> &[Clause] {
        &self.clauses[..self.first_extra_blow]
    }
}
