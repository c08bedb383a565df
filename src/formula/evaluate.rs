//! Working a formula out.

use std::fmt;

use super::{Formula, Function, Operator, Term};
use crate::dice::Total;
use crate::error::Fault;
use crate::limits;

/// Numbers this close are equal, so that three thirds make one.
const SLACK: f64 = 1e-9;

/// Where a formula's names get their values.
pub trait Names {
    /// By the name's place in its vocabulary.
    fn value(&self, index: usize, of_target: bool) -> f64;
}

impl<F: Fn(usize, bool) -> f64> Names for F {
    fn value(&self, index: usize, of_target: bool) -> f64 {
        self(index, of_target)
    }
}

impl Names for Facts<'_> {
    fn value(&self, index: usize, of_target: bool) -> f64 {
        (if of_target { self.target } else { self.own })[index]
    }
}

/// The value of each name, for the actor and for its target.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub own: &'a [f64],
    pub target: &'a [f64],
}

impl<'a> Facts<'a> {
    /// Facts for a formula that has no target.
    pub fn alone(own: &'a [f64]) -> Self {
        Self { own, target: own }
    }
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    DividesByZero,
    NoSuchDie(f64),
    TooLarge,
    /// The roller has not yet rolled this die.
    NeedsDie {
        which: u32,
        sides: u32,
    },
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DividesByZero => write!(f, "divides by zero"),
            Self::NoSuchDie(sides) => write!(f, "rolls a die with {sides} sides"),
            Self::TooLarge => write!(f, "comes to more than a trillion"),
            Self::NeedsDie { .. } => write!(f, "rolls a die where none can be rolled"),
        }
    }
}

/// Where a formula's dice come from.
pub trait Roller {
    fn die(&mut self, which: u32, sides: u32) -> Result<i32, Trouble>;

    fn total(&mut self, which: u32, total: &Total) -> Result<i32, Trouble> {
        (0..total.roll().count).map(|nth| self.die(which + nth, total.roll().sides)).sum()
    }
}

/// For formulas that roll nothing.
pub struct NoDice;

impl Roller for NoDice {
    fn die(&mut self, which: u32, sides: u32) -> Result<i32, Trouble> {
        Err(Trouble::NeedsDie { which, sides })
    }
}

/// Dice that all show their lowest face, or their highest.
pub struct Loaded {
    pub high: bool,
}

impl Roller for Loaded {
    fn die(&mut self, _: u32, sides: u32) -> Result<i32, Trouble> {
        Ok(if self.high { sides as i32 } else { 1 })
    }
}

pub(super) fn is_die(sides: f64) -> bool {
    sides.fract() == 0.0 && (1.0..=limits::SIDES.into()).contains(&sides)
}

impl Formula {
    pub fn evaluate(&self, names: impl Names, roller: &mut dyn Roller) -> Result<f64, Trouble> {
        let mut evaluation = Evaluation { names: &names, roller, trouble: None };
        let value = evaluation.value(&self.term);
        match evaluation.trouble {
            Some(trouble) => Err(trouble),
            None if value.abs() <= 1e12 => Ok(value),
            None => Err(Trouble::TooLarge),
        }
    }

    /// The fault to report when this formula, known as `what`, meets trouble in some circumstances.
    pub fn fault(&self, what: &str, trouble: Trouble, circumstances: &str) -> Fault {
        let mend = match trouble {
            Trouble::DividesByZero => "guard the divisor, as in A / max(B, 1)",
            Trouble::NoSuchDie(_) => "a die has from 1 to 1000 sides: guard it, as in d(max(speed, 1))",
            Trouble::TooLarge | Trouble::NeedsDie { .. } => "simplify it",
        };
        self.place.fault(format!("{what}, \"{}\", {trouble} {circumstances}", self.text).trim_end(), mend)
    }
}

/// The first trouble is noted, and after it no die is rolled and the value means nothing.
struct Evaluation<'a> {
    names: &'a dyn Names,
    roller: &'a mut dyn Roller,
    trouble: Option<Trouble>,
}

impl Evaluation<'_> {
    /// Half of all terms are numbers and names, which are not worth a call.
    #[inline(always)]
    fn value(&mut self, term: &Term) -> f64 {
        match *term {
            Term::Number(number) => number,
            Term::Name { index, of_target } => self.names.value(index, of_target),
            _ => self.value_of_parts(term),
        }
    }

    fn value_of_parts(&mut self, term: &Term) -> f64 {
        match term {
            Term::Number(_) | Term::Name { .. } => self.value(term),
            Term::Dice { which, total } => self.roll(|roller| roller.total(*which, total)),
            Term::Die { which, sides } => match self.value(sides) {
                sides if is_die(sides) => self.roll(|roller| roller.die(*which, sides as u32)),
                sides => self.fail(Trouble::NoSuchDie(sides)),
            },
            Term::If { condition, then, otherwise } => {
                let chosen = if self.value(condition) != 0.0 { then } else { otherwise };
                self.value(chosen)
            }
            Term::Pick(nth, row) => {
                let nth = (self.value(nth) + SLACK) as usize;
                self.value(&row[nth.clamp(1, row.len()) - 1])
            }
            Term::Unary(function, part) => {
                let value = self.value(part);
                match function {
                    Function::Negate => -value,
                    Function::Not => f64::from(value == 0.0),
                    Function::Abs => value.abs(),
                    Function::Floor => (value + SLACK).floor(),
                    Function::Ceil => (value - SLACK).ceil(),
                }
            }
            Term::Binary(operator, left, right) => match (operator, self.value(left)) {
                (Operator::And, 0.0) => 0.0,
                (Operator::Or, left) if left != 0.0 => 1.0,
                (_, left) => {
                    operator.apply(left, self.value(right)).unwrap_or_else(|| self.fail(Trouble::DividesByZero))
                }
            },
        }
    }

    #[inline(never)]
    fn roll(&mut self, dice: impl FnOnce(&mut dyn Roller) -> Result<i32, Trouble>) -> f64 {
        self.trouble.map_or_else(|| dice(self.roller), Err).map_or_else(|trouble| self.fail(trouble), f64::from)
    }

    #[cold]
    fn fail(&mut self, trouble: Trouble) -> f64 {
        self.trouble.get_or_insert(trouble);
        0.0
    }
}

impl Operator {
    /// `None` if it divides by zero.
    #[inline(always)]
    fn apply(self, left: f64, right: f64) -> Option<f64> {
        let equal = || (left - right).abs() < SLACK;
        Some(match self {
            Self::Divide | Self::Remainder if right.abs() < SLACK => return None,
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left.rem_euclid(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => f64::from(left < right && !equal()),
            Self::AtMost => f64::from(left < right || equal()),
            Self::More => f64::from(left > right && !equal()),
            Self::AtLeast => f64::from(left > right || equal()),
            Self::Equal => f64::from(equal()),
            Self::Unequal => f64::from(!equal()),
            Self::And | Self::Or => f64::from(right != 0.0),
        })
    }
}
