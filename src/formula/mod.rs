//! The formula language of rulesets and spell effects.

mod evaluate;
mod lex;
mod parse;
mod scope;
mod sum;

use std::sync::Arc;

pub use evaluate::{Facts, Loaded, NoDice, Roller, Trouble};
pub use scope::Scope;

use crate::dice::Total;
use crate::error::Place;

/// Declares the names that one kind of formula may use: an enum that indexes the facts, and the
/// same names as they are typed.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $vocabulary:ident { $($name:ident = $typed:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "each is named as it is typed")]
        pub enum $vocabulary { $($name),* }

        impl From<usize> for $vocabulary {
            #[inline]
            fn from(index: usize) -> Self {
                [$(Self::$name),*][index]
            }
        }

        impl $vocabulary {
            pub const NAMES: &[&str] = &[$($typed),*];
        }
    };
}
pub(crate) use vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    AtMost,
    More,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Min,
    Max,
}

impl Operator {
    fn compares(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::More | Self::AtLeast | Self::Equal | Self::Unequal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
}

#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    /// An index into the facts: the actor's, or the target's.
    Name {
        index: usize,
        of_target: bool,
    },
    /// `d(N)`. Each die written has a number, so that a `[let]` used twice is rolled once.
    Die {
        which: u32,
        sides: Arc<Term>,
    },
    /// `2d6`, which takes a number for each of its dice.
    Dice {
        which: u32,
        total: Total,
    },
    Unary(Function, Arc<Term>),
    Binary(Operator, Arc<Term>, Arc<Term>),
    If {
        condition: Arc<Term>,
        then: Arc<Term>,
        otherwise: Arc<Term>,
    },
    /// `pick(N, A, B, ...)`: a row of a table.
    Pick(Arc<Term>, Vec<Arc<Term>>),
}

impl Term {
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Name { .. } | Self::Dice { .. } => vec![],
            Self::Die { sides: part, .. } | Self::Unary(_, part) => vec![part],
            Self::Binary(_, left, right) => vec![left, right],
            Self::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Self::Pick(nth, row) => [nth].into_iter().chain(row).map(|part| &**part).collect(),
        }
    }

    fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    fn is_name(&self, wanted: usize) -> bool {
        matches!(self, Self::Name { index, .. } if *index == wanted)
    }

    fn horizon(&self, name: usize) -> f64 {
        match self {
            Self::Binary(operator, left, right) if operator.compares() => match (&**left, &**right) {
                (term, Self::Number(bound)) | (Self::Number(bound), term) if term.is_name(name) => *bound,
                _ => left.horizon(name).max(right.horizon(name)),
            },
            _ if self.is_name(name) => f64::INFINITY,
            _ => self.parts().iter().map(|part| part.horizon(name)).fold(0.0, f64::max),
        }
    }
}

/// A compiled formula.
#[derive(Clone, Debug)]
pub struct Formula {
    term: Arc<Term>,
    pub text: String,
    pub place: Place,
}

impl Formula {
    /// Whether it uses the name with that index, of the actor or of the target.
    pub fn reads(&self, name: usize) -> bool {
        self.term.any(&|term| term.is_name(name))
    }

    /// The index of each name that it uses, and whether it is the target's.
    pub fn names(&self) -> Vec<(usize, bool)> {
        let (mut names, mut unseen) = (Vec::new(), vec![&*self.term]);
        while let Some(term) = unseen.pop() {
            match *term {
                Term::Name { index, of_target } => names.push((index, of_target)),
                _ => unseen.extend(term.parts()),
            }
        }
        names
    }

    /// The value of a name past which the formula no longer changes: 1 for `round == 1`.
    pub fn horizon(&self, name: usize) -> f64 {
        self.term.horizon(name)
    }

    /// Its value, if it is just a number.
    #[inline]
    pub fn constant(&self) -> Option<f64> {
        if let Term::Number(number) = *self.term { Some(number) } else { None }
    }

    pub fn rolls_dice(&self) -> bool {
        self.term.any(&|term| matches!(term, Term::Die { .. } | Term::Dice { .. }))
    }

    /// Whether some facts might make it divide by zero or roll a die with no sides.
    pub fn can_fail(&self) -> bool {
        self.term.any(&|term| match term {
            Term::Binary(Operator::Divide | Operator::Remainder, _, by) => {
                !matches!(**by, Term::Number(by) if by != 0.0)
            }
            Term::Die { sides, .. } => !matches!(**sides, Term::Number(sides) if evaluate::is_die(sides)),
            _ => false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Findings, Node};

    fn value(text: &str) -> Result<f64, String> {
        let findings = Findings::default();
        let formula = Scope::new(&["a", "b"], true).compile("test", &Node::text(text, &Place::Nowhere), &findings);
        findings.finish().map_err(|error| error.to_string())?;
        let facts = Facts { own: &[2.0, 5.0], target: &[7.0, 0.0] };
        formula.unwrap().evaluate(facts, &mut NoDice).map_err(|trouble| trouble.to_string())
    }

    #[test]
    fn arithmetic_follows_the_usual_precedence() {
        for (text, expected) in [
            ("1 + 2 * 3", 7.0),
            ("10 - 4 - 3", 3.0),
            ("-a * -b", 10.0),
            ("abs(a - b)", 3.0),
            ("MAX(a, b, 4) + min(a, 1)", 6.0),
            ("floor(b / a) + ceil(b / a)", 5.0),
            ("1 if a > b else 2 if a < b else 3", 2.0),
            ("not a == b and b >= 5 or 0", 1.0),
            ("1 < a < 2", 0.0),
            ("pick(a, 10, 20, 30) + pick(b, 1, 2, 3) + pick(0, 100, 200)", 123.0),
            ("target.a % a + (a < b)", 2.0),
            ("target.b != 0 and 1 / target.b > 2", 0.0),
            ("1 / 10 + 2 / 10 == 0.3", 1.0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_number_as_a_condition_is_true_with_a_note() {
        for (text, expected, is_noted) in [
            ("a if 20 else b", 2.0, true),
            ("a == 19 or 20", 1.0, true),
            ("20 and a == 19", 0.0, true),
            ("a == 2 and b == 5", 1.0, false),
            ("20 if a == 1 or 2 * a == 4 else 30", 20.0, false),
        ] {
            let findings = Findings::default();
            Scope::new(&["a", "b"], true).compile("test", &Node::text(text, &Place::Nowhere), &findings);
            let notes: String = findings.finish().unwrap().iter().map(|note| note.text.to_string()).collect();
            assert_eq!((value(text), notes.contains("by itself is always true")), (Ok(expected), is_noted), "{text}");
        }
    }

    #[test]
    fn each_slip_is_named() {
        for (text, expected) in [
            ("1 +", "ends too soon"),
            ("(1", "never closed"),
            ("1 if a", "else"),
            ("abs(1, 2)", "one number"),
            ("mux(1, 2)", "\"max\""),
            ("a b", "\"b\""),
            ("c", "no name \"c\""),
            ("1 / target.b", "divides by zero"),
        ] {
            let error = value(text).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
        assert!(value(&"(".repeat(500)).unwrap_err().contains("limit of 64"));
    }
}
