//! What put an act where it is, for an account to tell.

use super::reckoning::Reckoning;
use crate::engine::state::Act;
use crate::formula::Formula;
use crate::rules::Fact;

/// A clause's own reason is for one attack at the usual pace. These say when that is not what decided.
#[derive(Clone, Debug, PartialEq)]
pub enum Grounds {
    Clause,
    /// The clause, with this arithmetic.
    Sum(String),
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
        match clause.segment.as_ref().or(clause.turn.as_ref()) {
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
            Some(count) if act.pass < Act::EXTRA => reckoning.sum(count).map_or(Self::Clause, Self::Sum),
            _ => Self::Clause,
        }
    }
}
