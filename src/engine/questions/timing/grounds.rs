//! What put an act where it is, for an account to tell.

use super::reckoning::Reckoning;
use crate::engine::state::Act;
use crate::formula::Formula;
use crate::rules::Fact;

/// A clause's own reason is for one attack at the usual pace. These say when that is not what decided.
#[derive(Clone, Debug, PartialEq)]
pub enum Grounds {
    Clause,
    /// The clause, with this arithmetic, and the actor's facts that are numbers in it.
    Sum(String, Vec<(Fact, f64)>),
    /// The clause, after the ruleset has broken a tie of the dice by this fact.
    BrokenTie(Fact),
    /// The clause, which ranks it by a speed factor in place of a segment.
    Speed {
        factor: f64,
    },
    Slowed,
    /// It is one `of` several attacks, and so in another wave than a single one would be.
    Early {
        of: u32,
    },
    Late {
        of: u32,
    },
}

impl Grounds {
    /// Found by asking where the act would have fallen otherwise.
    pub fn of(mut reckoning: Reckoning, act: &Act) -> Self {
        let clause = &reckoning.encounter.rules.timing.clauses[usize::from(act.clause)];
        reckoning.set_routine(act.routine);
        let shift = |formula: &Option<Formula>, otherwise: &[(Fact, f64)]| {
            let [now, then] = [&[], otherwise].map(|facts| reckoning.supposing(formula.as_ref()?, facts));
            now.zip(then).map_or(0.0, |(now, then)| now - then)
        };
        if [&clause.wave, &clause.segment].iter().any(|part| shift(part, &[(Fact::Slowed, 0.0)]) > 0.0) {
            return Self::Slowed;
        }
        let (wave, of) =
            (shift(&clause.wave, &[(Fact::Routine, 1.0), (Fact::Routines, 1.0)]), reckoning.case.own.routines());
        let tie = [Fact::Player, Fact::Dex].into_iter().find(|&fact| breaks_a_tie(&mut reckoning, act, fact));
        let grounds = match clause.segment.as_ref().or(clause.turn.as_ref()) {
            _ if wave < 0.0 => Self::Early { of },
            _ if wave > 0.0 => Self::Late { of },
            Some(count)
                if clause.segment.is_some()
                    && count.lone_name().is_some_and(|(name, _)| name == Fact::Speed as usize) =>
            {
                reckoning.supposing(count, &[]).map_or(Self::Clause, |factor| Self::Speed { factor })
            }
            // A fraction of a turn only slips one act between two others, and is no count to show.
            Some(count)
                if clause.segment.is_none()
                    && reckoning.supposing(count, &[]).is_some_and(|turn| turn.fract() != 0.0) =>
            {
                Self::Clause
            }
            Some(count) if act.pass < Act::EXTRA => Self::sum(&mut reckoning, count).unwrap_or(Self::Clause),
            _ => Self::Clause,
        };
        tie.filter(|_| wave == 0.0).map_or(grounds, Self::BrokenTie)
    }

    fn sum(reckoning: &mut Reckoning, count: &Formula) -> Option<Self> {
        let sum = reckoning.sum(count)?;
        let is_stopped = reckoning.supposing(count, &[]) == Some(0.0) && !sum.ends_with("= 0");
        // A fact is in the sum if a hundredth more of it shows there.
        let term = |fact: Fact| {
            let value = reckoning.own[fact as usize];
            reckoning.own[fact as usize] += 0.01;
            let marked = reckoning.sum(count);
            reckoning.own[fact as usize] = value;
            let mark = format!("{:.2}", (value + 0.01).abs());
            (value != 0.0 && marked?.split_once(" = ")?.0.contains(&mark)).then_some((fact, value))
        };
        let terms = [Fact::Speed, Fact::Own, Fact::Foe, Fact::Time, Fact::MissileDex, Fact::Reaction, Fact::Bonus];
        let terms = terms.into_iter().filter_map(term).collect();
        Some(Self::Sum(if is_stopped { sum + ", counted as 0" } else { sum }, terms))
    }
}

/// Whether, on equal dice, a fact chose the act's clause or moved it by part of a turn.
fn breaks_a_tie(reckoning: &mut Reckoning, act: &Act, fact: Fact) -> bool {
    let (clauses, at) = (reckoning.encounter.rules.timing.main_clauses(), fact as usize);
    let place = |reckoning: &Reckoning| {
        let clause = reckoning.first_match(clauses, reckoning.case.own.activity()).ok()??;
        Some((clause, clauses[clause].turn.as_ref().and_then(|turn| reckoning.supposing(turn, &[])).unwrap_or(0.0)))
    };
    let (now, kept) = (place(reckoning), (reckoning.own[at], reckoning.target[at]));
    (reckoning.own[at], reckoning.target[at]) = (0.0, 0.0);
    let then = place(reckoning);
    (reckoning.own[at], reckoning.target[at]) = kept;
    let differs = now.zip(then).is_some_and(|(now, then)| now.0 != then.0 || (now.1 - then.1).fract() != 0.0);
    differs && act.pass < Act::EXTRA && reckoning.case.dice[0] == reckoning.case.dice[1]
}
