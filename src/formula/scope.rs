//! What the names in a formula mean: built-in facts, and the file's own `[let]` names.

use std::sync::Arc;

use super::parse::{Context, KEYWORDS, Slip, lone_number, parse, too_long};
use super::{Formula, Term};
use crate::input::{Entry, Findings, Node};
use crate::message::{List, Message, Remedy};
use crate::{limits, names};

#[derive(Clone)]
enum Meaning {
    Unread,
    BeingRead,
    Read(Arc<Term>),
    Faulty,
}

/// The names that a set of formulas may use.
pub struct Scope<'a> {
    facts: Vec<String>,
    has_target: bool,
    has_lets: bool,
    lets: Vec<(String, &'a Node, Meaning)>,
    /// The `[let]` names being written out, outermost first.
    trail: Vec<usize>,
    dice: u32,
}

/// Stands for a slip that was already reported at the `[let]` that made it.
const REPORTED: Slip = (String::new(), Message::EMPTY);

impl<'a> Scope<'a> {
    /// A scope whose facts stand in the order of `facts`; `has_target` allows `target.NAME`.
    pub fn new(facts: &[impl AsRef<str>], has_target: bool) -> Self {
        let facts = facts.iter().map(|fact| fact.as_ref().to_owned()).collect();
        Self { facts, has_target, has_lets: false, lets: Vec::new(), trail: Vec::new(), dice: 0 }
    }

    /// The name that a key gives to formulas, if it can be one.
    pub fn name_of(entry: &Entry, findings: &Findings) -> Option<String> {
        match super::lex::tokens(&entry.key).as_deref() {
            Ok([super::lex::Token::Word(name)]) if !name.contains('.') && !KEYWORDS.contains(&name.as_str()) => {
                Some(name.clone())
            }
            _ => findings.keep(Err(entry.place.fault(
                format!("\"{}\" cannot be a name in a formula", entry.key),
                "use letters, digits and _, as in my_bonus",
            ))),
        }
    }

    /// Adds the file's own names, and checks each whether or not it is used.
    pub fn define(&mut self, entries: &'a [Entry], findings: &Findings) {
        self.has_lets = true;
        for entry in entries {
            match Self::name_of(entry, findings) {
                Some(name) if self.lets.iter().any(|(known, ..)| *known == name) => {
                    findings.add(entry.place.fault(format!("{name} is given twice"), "keep one"))
                }
                Some(name) => self.lets.push((name, &entry.node, Meaning::Unread)),
                None => {}
            }
        }
        for index in 0..self.lets.len() {
            // A slip is reported to `findings` as it is met.
            let _ = Reading { scope: self, findings }.expand(index);
        }
    }

    /// Compiles a formula; `what` names it in any fault.
    pub fn compile(&mut self, what: &str, node: &Node, findings: &Findings) -> Option<Formula> {
        let term = Reading { scope: self, findings }.read(what, node)?;
        Some(Formula { term, text: node.scalar()?, place: node.place.clone() })
    }
}

struct Reading<'s, 'a> {
    scope: &'s mut Scope<'a>,
    findings: &'s Findings,
}

impl Reading<'_, '_> {
    fn read(&mut self, what: &str, node: &Node) -> Option<Arc<Term>> {
        let text = node.scalar().ok_or(("it is not a single formula".to_owned(), "put one formula in quotes".into()));
        // It is a slip, but format 1 allows it.
        if let Some(number) = text.as_deref().ok().and_then(lone_number) {
            let mend = format!("say what is to be {number}, as in NAME == {number}");
            self.findings.note("", format!("in {what}, {number} by itself is always true: {mend}"));
        }
        let mut budget = limits::FORMULA_TERMS;
        match text
            .and_then(|text| parse(&text, self))
            .and_then(|term| if fits(&term, &mut budget) { Ok(term) } else { Err(too_long()) })
        {
            Ok(term) => return Some(term),
            Err(slip) if slip == REPORTED => {}
            Err((cause, mend)) => self.findings.add(node.place.fault(format!("in {what}, {cause}"), mend)),
        }
        None
    }

    fn expand(&mut self, index: usize) -> Result<Arc<Term>, Slip> {
        let (name, node, meaning) = self.scope.lets[index].clone();
        match meaning {
            Meaning::Read(term) => Ok(term),
            Meaning::Faulty => Err(REPORTED),
            Meaning::BeingRead => {
                let circle = self.scope.trail.iter().skip_while(|&&at| at != index).chain([&index]);
                let circle: Vec<&str> = circle.map(|&at| self.scope.lets[at].0.as_str()).collect();
                Err((
                    format!("the [let] names are circular: {}", circle.join(" needs ")),
                    "define one of them without the others".into(),
                ))
            }
            Meaning::Unread => {
                self.scope.lets[index].2 = Meaning::BeingRead;
                self.scope.trail.push(index);
                let term = self.read(&format!("[let] {name}"), node);
                self.scope.trail.pop();
                self.scope.lets[index].2 = term.clone().map_or(Meaning::Faulty, Meaning::Read);
                term.ok_or(REPORTED)
            }
        }
    }
}

impl Context for Reading<'_, '_> {
    fn name(&mut self, typed: &str) -> Result<Arc<Term>, Slip> {
        let scope = &self.scope;
        let of_target = typed.strip_prefix("target.").filter(|_| scope.has_target);
        let (name, of_target) = (of_target.unwrap_or(typed), of_target.is_some());
        // A ruleset's own numbers come last, and take the place of a built-in name.
        let fact = scope.facts.iter().rposition(|fact| fact == name);
        match (scope.lets.iter().position(|(known, ..)| known == name), fact) {
            // A [let] may redefine a fact, and within its own formula the name is still the fact.
            (Some(index), _) if fact.is_none() || scope.trail.last() != Some(&index) => {
                let term = self.expand(index)?;
                let secret =
                    || (format!("{name} rolls a die, so {typed} cannot be known"), "compare moments, not rolls".into());
                if of_target { turned(&term).ok_or_else(secret) } else { Ok(term) }
            }
            (_, Some(index)) => Ok(Term::Name { index, of_target }.into()),
            _ => {
                let known = scope.facts.iter().chain(scope.lets.iter().map(|(name, ..)| name)).map(String::as_str);
                let otherwise = match scope.has_lets {
                    true => {
                        Remedy::See(List::Names).after("define it under [let] or [numbers]; for the built-in names, ")
                    }
                    false => format!("choose from {}", names::listed(&scope.facts, "or")).into(),
                };
                let name = if ["max", "maximum"].contains(&name) { "most" } else { name };
                Err((format!("there is no name \"{typed}\""), names::suggest(name, known, otherwise)))
            }
        }
    }

    fn number_dice(&mut self, count: u32) -> u32 {
        self.scope.dice += count;
        self.scope.dice - count
    }
}

fn fits(term: &Term, budget: &mut usize) -> bool {
    *budget = budget.saturating_sub(1);
    *budget > 0 && term.parts().into_iter().all(|part| fits(part, budget))
}

/// The same formula from the target's side. `None` if it rolls dice.
fn turned(term: &Arc<Term>) -> Option<Arc<Term>> {
    let term = match &**term {
        Term::Number(number) => Term::Number(*number),
        Term::Name { index, of_target } => Term::Name { index: *index, of_target: !of_target },
        Term::Die { .. } | Term::Dice { .. } => return None,
        Term::Unary(function, part) => Term::Unary(*function, turned(part)?),
        Term::Binary(operator, left, right) => Term::Binary(*operator, turned(left)?, turned(right)?),
        Term::Pick(nth, row) => Term::Pick(turned(nth)?, row.iter().map(turned).collect::<Option<_>>()?),
        Term::If { condition, then, otherwise } => {
            Term::If { condition: turned(condition)?, then: turned(then)?, otherwise: turned(otherwise)? }
        }
    };
    Some(term.into())
}
