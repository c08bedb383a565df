//! The grammar, loosest binding first: `if`, `or`, `and`, `not`, comparisons, sums, products.

use std::sync::Arc;

use super::lex::{Token, tokens};
use super::{Function, Operator, Term};
use crate::dice::Total;
use crate::message::Message;
use crate::{limits, names};

const FUNCTIONS: [&str; 7] = ["abs", "min", "max", "floor", "ceil", "pick", "d"];
pub const KEYWORDS: [&str; 7] = ["if", "else", "and", "or", "not", "true", "false"];
const EXAMPLE: &str = "a formula looks like \"max(speed - own, 0)\" or \"1 if won else 2\"";

/// A cause and its mend.
pub type Slip = (String, Message);
type Parsed = Result<Arc<Term>, Slip>;

/// What the parser needs from the file around the formula.
pub trait Context {
    fn name(&mut self, name: &str) -> Parsed;
    /// Numbers the next `count` dice, and gives the first number.
    fn number_dice(&mut self, count: u32) -> u32;
}

pub fn parse(text: &str, context: &mut dyn Context) -> Parsed {
    let tokens = tokens(text).map_err(|cause| (cause, EXAMPLE.into()))?;
    if tokens.len() > limits::FORMULA_TERMS {
        return Err(too_long());
    }
    let mut parser = Parser { rest: &tokens, depth: 0, context };
    let term = parser.conditional()?;
    match parser.rest.first() {
        None => Ok(term),
        Some(token) => Err(unexpected(token)),
    }
}

/// A number that is a whole condition, and so always true: `most if 20 else damage`, `roll == 19 or 20`.
pub fn lone_number(text: &str) -> Option<f64> {
    let tokens = tokens(&format!("({text})")).ok()?;
    let is_any = |token: &Token, words: &[&str]| words.iter().any(|word| token.is(word));
    tokens.windows(3).find_map(|near| {
        let [before, Token::Number(number), after] = near else { return None };
        let follows = is_any(before, &["if", "and", "or"]) && is_any(after, &["if", "else", "and", "or", ")", ","]);
        let leads = is_any(before, &["else", "(", ","]) && is_any(after, &["and", "or"]);
        Some(*number).filter(|&number| (follows || leads) && number != 0.0 && number != 1.0)
    })
}

pub fn too_long() -> Slip {
    (format!("it is past the limit of {} terms", limits::FORMULA_TERMS), "split it between clauses".into())
}

fn unexpected(token: &Token) -> Slip {
    let mend = if token.to_string().starts_with(['x', '×']) { "multiply with *, as in 2 * damage" } else { EXAMPLE };
    (format!("\"{token}\" was not expected there"), mend.into())
}

struct Parser<'a> {
    rest: &'a [Token],
    depth: usize,
    context: &'a mut dyn Context,
}

impl Parser<'_> {
    fn take(&mut self, text: &str) -> bool {
        let found = self.rest.first().is_some_and(|token| token.is(text));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn operator(&mut self, signs: &[(&str, Operator)]) -> Option<Operator> {
        signs.iter().find(|(sign, _)| self.take(sign)).map(|&(_, operator)| operator)
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::FORMULA_DEPTH {
            return Err((
                format!("it is nested past the limit of {}", limits::FORMULA_DEPTH),
                "name its parts under [let]".into(),
            ));
        }
        self.depth += 1;
        let term = rule(self);
        self.depth -= 1;
        term
    }

    fn chain(&mut self, signs: &[(&str, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(signs) {
            left = Term::Binary(operator, left, operand(self)?).into();
        }
        Ok(left)
    }

    fn conditional(&mut self) -> Parsed {
        let then = self.either()?;
        if !self.take("if") {
            return Ok(then);
        }
        let condition = self.either()?;
        if !self.take("else") {
            return Err(("its \"if\" has no \"else\"".to_owned(), "write A if CONDITION else B".into()));
        }
        Ok(Term::If { condition, then, otherwise: self.nested(Self::conditional)? }.into())
    }

    fn either(&mut self) -> Parsed {
        self.chain(&[("or", Operator::Or)], |parser| parser.chain(&[("and", Operator::And)], Self::negation))
    }

    fn negation(&mut self) -> Parsed {
        if self.take("not") {
            Ok(Term::Unary(Function::Not, self.nested(Self::negation)?).into())
        } else {
            self.comparison()
        }
    }

    /// `1 < a < 3` means what it does in arithmetic.
    fn comparison(&mut self) -> Parsed {
        use Operator::{AtLeast, AtMost, Equal, Less, More, Unequal};
        let signs = [("<", Less), ("<=", AtMost), (">", More), (">=", AtLeast), ("==", Equal), ("!=", Unequal)];
        let mut left = self.sum()?;
        let mut all: Option<Arc<Term>> = None;
        while let Some(operator) = self.operator(&signs) {
            let right = self.sum()?;
            let link = Term::Binary(operator, left, right.clone()).into();
            all = Some(match all {
                Some(all) => Term::Binary(Operator::And, all, link).into(),
                None => link,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], |parser| {
            parser.chain(&[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)], Self::atom)
        })
    }

    fn atom(&mut self) -> Parsed {
        let (token, rest) = self.rest.split_first().ok_or(("it ends too soon".to_owned(), EXAMPLE.into()))?;
        self.rest = rest;
        let term = match token {
            Token::Number(number) => Term::Number(*number),
            Token::Dice(roll) => Term::Dice { which: self.context.number_dice(roll.count), total: Total::new(*roll) },
            Token::Sign("-") => Term::Unary(Function::Negate, self.nested(Self::atom)?),
            Token::Sign("+") => return self.nested(Self::atom),
            Token::Sign("(") => {
                let inner = self.nested(Self::conditional)?;
                return self.close().map(|()| inner);
            }
            Token::Word(word) if word == "true" || word == "false" => Term::Number(f64::from(word == "true")),
            Token::Word(word) if !KEYWORDS.contains(&word.as_str()) => {
                return if self.take("(") { self.call(word) } else { self.context.name(word) };
            }
            _ => return Err(unexpected(token)),
        };
        Ok(term.into())
    }

    fn close(&mut self) -> Result<(), Slip> {
        match self.rest.first() {
            _ if self.take(")") => Ok(()),
            Some(token) => Err(unexpected(token)),
            None => Err(("a bracket is never closed".to_owned(), "add the missing )".into())),
        }
    }

    fn call(&mut self, name: &str) -> Parsed {
        if !FUNCTIONS.contains(&name) {
            return Err((format!("there is no function \"{name}\""), names::choices(name, &FUNCTIONS).into()));
        }
        let first = self.nested(Self::conditional)?;
        let mut more = Vec::new();
        while self.take(",") {
            more.push(self.nested(Self::conditional)?);
        }
        self.close()?;
        let term = match (name, more.is_empty()) {
            ("min" | "max", false) => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                return Ok(more.into_iter().fold(first, |left, right| Term::Binary(operator, left, right).into()));
            }
            ("pick", false) => Term::Pick(first, more),
            ("min" | "max" | "pick", true) => {
                return Err((format!("{name} takes two numbers or more"), format!("write {name}(A, B)").into()));
            }
            (_, false) => return Err((format!("{name} takes one number"), format!("write {name}(A)").into())),
            ("abs", _) => Term::Unary(Function::Abs, first),
            ("floor", _) => Term::Unary(Function::Floor, first),
            ("ceil", _) => Term::Unary(Function::Ceil, first),
            _ => Term::Die { which: self.context.number_dice(1), sides: first },
        };
        Ok(term.into())
    }
}
