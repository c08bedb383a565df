//! Finding a combatant or a side by the name that a user gives.

use super::Scenario;
use crate::error::Fault;
use crate::input::Note;
use crate::names;
use crate::sides::Side;

/// Whom a question is asked about.
pub struct Whose {
    /// As the scenario spells it.
    pub name: String,
    pub side: Side,
    /// By their places among the combatants.
    pub members: Vec<usize>,
    pub is_a_side: bool,
}

impl Whose {
    /// Says so if the name could have meant a whole side.
    pub fn doubt(&self, scenario: &Scenario) -> Option<Note> {
        let is_shared = names::same(&self.name, &scenario.sides[self.side]);
        (is_shared && scenario.on_side(self.side).count() > self.members.len()).then(|| {
            Note::new(
                &self.name,
                format!("is taken as the combatant; for its whole side, ask for \"side {}\"", self.name),
            )
        })
    }
}

impl Scenario {
    /// The place of the combatant that a name means.
    pub fn find(&self, name: &str) -> Option<usize> {
        let known = || self.combatants.iter().map(|one| one.name.as_str());
        known().position(|own| own == name).or_else(|| known().position(|own| names::same(own, name)))
    }

    /// A combatant, or else a side. Where the two share a name, the side is `side Orcs`.
    pub fn whose(&self, name: &str) -> Result<Whose, Fault> {
        let is_meant = |&side: &Side| {
            ["", "the", "side", "the side"]
                .iter()
                .any(|more| names::same(&format!("{more} {}", self.sides[side]), name))
        };
        let side = Side::BOTH.into_iter().find(is_meant);
        let as_a_group = || self.find(&names::singular(name)).filter(|_| side.is_none());
        if let Some(at) = self.find(name).or_else(as_a_group) {
            let one = &self.combatants[at];
            return Ok(Whose { name: one.name.clone(), side: one.side, members: vec![at], is_a_side: false });
        }
        let side = side.ok_or_else(|| {
            let mut known: Vec<&str> = self.combatants.iter().take(30).map(|one| one.name.as_str()).collect();
            known.extend(self.sides.0.iter().filter(|side| self.find(side).is_none()).map(String::as_str));
            Fault::new(format!("there is no combatant or side called \"{name}\""), names::choices(name, &known))
        })?;
        let members = (0..self.combatants.len()).filter(|&at| self.combatants[at].side == side).collect();
        Ok(Whose { name: self.sides[side].clone(), side, members, is_a_side: true })
    }
}
