//! A formula as the sum that a referee would do: only the branch taken, with numbers for names.

use std::sync::Arc;

use super::{Facts, Formula, Function, Operator, Roller, Term};

/// Numbers that are added, each as it is written without its sign.
type Addends = Vec<(f64, String)>;

impl Formula {
    /// The name that is all there is to it, and whether it is the target's.
    pub fn lone_name(&self) -> Option<(usize, bool)> {
        if let Term::Name { index, of_target } = *self.term { Some((index, of_target)) } else { None }
    }

    /// As in `5 - 2 = 3`; `None` if there is nothing to work out. `roller` must show each die as it fell.
    pub fn sum(&self, facts: Facts, roller: &mut dyn Roller) -> Option<String> {
        let mut working = Working { formula: self, facts, roller };
        // A count that is turned about, so that the highest goes first, is told the right way up.
        let term = if let Term::Unary(Function::Negate, count) = &*self.term { count } else { &self.term };
        // One that stops at zero is told as it was before it was stopped.
        let term = match &**term {
            Term::Binary(Operator::Max, count, least) if matches!(**least, Term::Number(0.0)) => count,
            _ => term,
        };
        let (mut addends, mut total) = (working.addends(term)?, working.value(term)?);
        if addends.first().is_some_and(|first| first.0 < 0.0) && total < 0.0 {
            (addends, total) = (negated(addends), -total);
        }
        let text = written(&addends);
        text.contains(' ').then(|| format!("{text} = {}", number(total)))
    }
}

struct Working<'a> {
    formula: &'a Formula,
    facts: Facts<'a>,
    roller: &'a mut dyn Roller,
}

impl Working<'_> {
    fn value(&mut self, term: &Arc<Term>) -> Option<f64> {
        Formula { term: term.clone(), ..self.formula.clone() }.evaluate(self.facts, self.roller).ok()
    }

    fn addends(&mut self, term: &Arc<Term>) -> Option<Addends> {
        let value = self.value(term)?;
        let alone = |text: String| Some((value, text)).filter(|_| value != 0.0).into_iter().collect();
        Some(match &**term {
            Term::If { condition, then, otherwise } => {
                let taken = if self.value(condition)? != 0.0 { then } else { otherwise };
                self.addends(taken)?
            }
            Term::Unary(Function::Negate, part) => negated(self.addends(part)?),
            Term::Unary(Function::Abs, part) if self.value(part)? < 0.0 => {
                let mut addends = negated(self.addends(part)?);
                addends.sort_by_key(|own| own.0 < 0.0);
                addends
            }
            Term::Unary(Function::Abs, part) => self.addends(part)?,
            Term::Unary(function @ (Function::Floor | Function::Ceil), part) if self.value(part)? != value => {
                let way = if *function == Function::Floor { "down" } else { "up" };
                let part = self.addends(part)?;
                alone(format!("({}, rounded {way})", written(&if value < 0.0 { negated(part) } else { part })))
            }
            Term::Unary(Function::Floor | Function::Ceil, part) => self.addends(part)?,
            Term::Binary(Operator::Add, left, right) => [self.addends(left)?, self.addends(right)?].concat(),
            Term::Binary(Operator::Subtract, left, right) => {
                [self.addends(left)?, negated(self.addends(right)?)].concat()
            }
            Term::Binary(Operator::Min | Operator::Max, left, right) => {
                let taken = if self.value(right)? == value { right } else { left };
                self.addends(taken)?
            }
            Term::Binary(operator @ (Operator::Multiply | Operator::Divide), left, right) => {
                let (sign, values) =
                    (if *operator == Operator::Multiply { 'x' } else { '/' }, [self.value(left)?, self.value(right)?]);
                let signed = |addends, by: f64| if by < 0.0 { negated(addends) } else { addends };
                match values {
                    [_, by] if by.abs() == 1.0 => signed(self.addends(left)?, by),
                    [by, _] if by.abs() == 1.0 && sign == 'x' => signed(self.addends(right)?, by),
                    [one, other] => {
                        let [one, other] = [signed(self.addends(left)?, one), signed(self.addends(right)?, other)];
                        alone(format!("{} {sign} {}", bracketed(&one), bracketed(&other)))
                    }
                }
            }
            _ => alone(number(value.abs())),
        })
    }
}

fn negated(addends: Addends) -> Addends {
    addends.into_iter().map(|(value, text)| (-value, text)).collect()
}

fn written(addends: &Addends) -> String {
    let part = |(nth, (value, text)): (usize, &(f64, String))| match (nth, *value < 0.0) {
        (0, false) => text.clone(),
        (0, true) => format!("-{text}"),
        (_, false) => format!(" + {text}"),
        (_, true) => format!(" - {text}"),
    };
    addends.iter().enumerate().map(part).collect()
}

fn bracketed(addends: &Addends) -> String {
    let text = written(addends);
    if text.contains(' ') { format!("({text})") } else { text }
}

fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use crate::error::Place;
    use crate::formula::{Facts, NoDice, Scope};
    use crate::input::{Findings, Node};

    #[test]
    fn only_the_arithmetic_that_counts_is_shown() {
        for (text, expected) in [
            ("abs(a - b)", Some("5 - 2 = 3")),
            ("max(1, b - none) + a - 1", Some("5 + 2 - 1 = 6")),
            ("-(9 - b - a * none)", Some("9 - 5 = 4")),
            ("min(-(b + a), 0)", Some("5 + 2 = 7")),
            ("a * (b + 1) if a else b", Some("2 x (5 + 1) = 12")),
            ("a + floor(b / a)", Some("2 + (5 / 2, rounded down) = 4")),
            ("b + none", None),
        ] {
            let (node, mut scope) = (Node::text(text, &Place::Nowhere), Scope::new(&["a", "b", "none"], false));
            let formula = scope.compile("test", &node, &Findings::default()).unwrap();
            assert_eq!(formula.sum(Facts::alone(&[2.0, 5.0, 0.0]), &mut NoDice).as_deref(), expected, "{text}");
        }
    }
}
