//! Finding a combatant by the name that a user gives.

use super::Scenario;
use crate::error::Fault;
use crate::names;

impl Scenario {
    /// The place of the combatant that a name means.
    pub fn find(&self, name: &str) -> Result<usize, Fault> {
        let known: Vec<&str> = self.combatants.iter().map(|one| one.name.as_str()).collect();
        let at =
            known.iter().position(|own| *own == name).or_else(|| known.iter().position(|own| names::same(own, name)));
        let mend = || names::choices(name, &known[..known.len().min(30)]);
        at.ok_or_else(|| Fault::new(format!("there is no combatant called \"{name}\""), mend()))
    }
}
