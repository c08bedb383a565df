//! Why an act falls where it does, and what its place means for a spell.

use super::Narrator;
use crate::engine::log::Event;
use crate::engine::{Act, ActKind, Grounds, Id, Peril};
use crate::rules::Spoiler;

impl Narrator<'_> {
    /// What placed an act, besides its clause.
    pub(super) fn grounds(act: &Act, earlier: &[Event]) -> Grounds {
        let is_it = |event: &Event| match event {
            Event::Timed { actor, clause, routine, grounds } => {
                ((*actor, *clause, *routine) == (act.actor, act.clause, act.routine)).then(|| grounds.clone())
            }
            _ => None,
        };
        earlier.iter().rev().find_map(is_it).unwrap_or(Grounds::Clause)
    }

    /// The name of an act's clause, and the reason for its place.
    pub(super) fn reason(&self, act: &Act, grounds: &Grounds) -> (String, String) {
        let Some(clause) = self.encounter.rules.timing.clauses.get(usize::from(act.clause)) else {
            return ("surprise".to_owned(), "a free segment: the other side is surprised".to_owned());
        };
        let attacks = if act.kind == ActKind::Shot { "shots" } else { "attacks" };
        let why = match grounds {
            Grounds::Slowed => "the slowed act late in the round, whatever the dice".to_owned(),
            Grounds::Early { of: 2 } => {
                format!("the first of two {attacks} goes before spells and single attacks, whatever the dice")
            }
            Grounds::Late { of: 2 } => format!("the second of two {attacks} comes after spells and single attacks"),
            Grounds::Early { .. } => {
                format!("of several {attacks}, the earlier go before spells and single attacks, whatever the dice")
            }
            Grounds::Late { .. } => format!("of several {attacks}, the later come after spells and single attacks"),
            Grounds::Clause | Grounds::Sum(_) | Grounds::Speed { .. } => clause.why.clone(),
        };
        (clause.name.clone(), why)
    }

    /// What a blow or shot can do to its target's spell. It is said once for each casting.
    pub(super) fn tell_peril(&mut self, caster: Id, magic: u8, peril: Peril) {
        if self.perils.contains(&(caster, peril)) {
            return;
        }
        self.perils.push((caster, peril));
        let (name, spell) = (self.names.spoken(caster), self.magic(caster, magic));
        let rules = &self.encounter.rules.options.casting;
        let cause = if rules.spoiled_by == Spoiler::Damage { "a hit that does damage" } else { "a hit" };
        let spoils = if rules.keeps.constant() == Some(0.0) { "spoils" } else { "may spoil" };
        self.say(match peril {
            Peril::Exposed => format!("{name} is still casting {spell}: {cause} {spoils} it."),
            Peril::ExposedTogether => {
                format!("{name} completes {spell} at this same moment, and by these rules {cause} still {spoils} it.")
            }
            Peril::Together => format!(
                "{name} completes {spell} at this same moment. Only a hit that lands first spoils a spell, so this one cannot."
            ),
            Peril::NotBegun => format!("{name} has not yet begun {spell}, so a hit now does not spoil it."),
            Peril::Proof => format!("By these rules a hit does not spoil {spell}."),
        });
    }

    /// What the order has meant for a spell that is now complete.
    pub(super) fn tell_safety(&mut self, caster: Id, [earlier, later]: [&[Event]; 2]) {
        let side = |id: Id| self.encounter.combatant(id).side;
        let is_attacked = later.iter().any(
            |event| matches!(event, Event::Acts { act, target, .. } if *target == Some(caster) && !act.kind.is_magic()),
        );
        let is_hostile = |event: &Event| matches!(event, Event::Acts { act, .. } if side(act.actor) != side(caster) && matches!(act.kind, ActKind::Harm | ActKind::Gaze));
        let perils: Vec<Peril> =
            self.perils.extract_if(.., |(who, _)| *who == caster).map(|(_, peril)| peril).collect();
        let was_exposed = perils.iter().any(|peril| matches!(peril, Peril::Exposed | Peril::ExposedTogether));
        // Where the attacks are rolled, what came of them speaks for itself.
        let verdict = match (was_exposed || earlier.iter().any(is_hostile), self.is_supposed) {
            (true, true) => "It goes off only if no attack above has spoiled it.",
            (false, _) if is_attacked || !perils.is_empty() || self.is_supposed && self.encounter.size() == 2 => {
                "The spell is safe: no attack comes in time to spoil it."
            }
            _ => return,
        };
        self.say(verdict.to_owned());
    }
}
