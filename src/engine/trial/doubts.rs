//! Spells whose fate cannot be told, because a foe may declare magic against them that is not simulated.

use super::Setup;
use super::course::Stage;
use crate::engine::questions::View;
use crate::engine::state::{Intent, Reason};
use crate::engine::tables::{Castable, Measure, Troop};
use crate::engine::tactics::Appraisal;
use crate::sides::BySide;

impl Setup {
    /// The names of their casters.
    fn casters_in_doubt(&self) -> Vec<&str> {
        let (encounter, scenario) = (&*self.encounter, &self.encounter.scenario);
        if scenario.omissions.unsimulated.is_empty() {
            return Vec::new();
        }
        let is_unsimulated = |who: usize, nth: usize| {
            let one = scenario.combatant(who);
            scenario.omissions.unsimulated.iter().any(|own| own.owner == one.name && own.name == one.magic[nth].name)
        };
        let view = View { encounter, state: &self.first_round() };
        let declare = |troop: &Troop| self.policy.declare(view, &mut Appraisal::default(), troop.members.start);
        let declared: Vec<_> = encounter.troops.iter().map(declare).collect();
        let first_magic = |who: usize| match declared[who].intent {
            Intent::Cast(nth) => Some(usize::from(nth)),
            _ => None,
        };
        let mut has_any = BySide([false; 2]);
        let mut opens_with_any = has_any;
        for (who, troop) in encounter.troops.iter().enumerate() {
            let has = (0..troop.magic.len()).any(|nth| is_unsimulated(who, nth));
            has_any[troop.side] |= has;
            // Default play passes over what it cannot weigh, though a player might not.
            let is_free = !matches!(declared[who].reason, Reason::Ordered | Reason::FirstOnItsList);
            opens_with_any[troop.side] |=
                has && is_free || first_magic(who).is_some_and(|nth| is_unsimulated(who, nth));
        }
        // Only what is declared in round 1 can bear on a spell that is sure to be over by then.
        let is_over_at_once = |who: usize| {
            let troop = &encounter.troops[who];
            let latest = encounter.rules.options.initiative.die.most()
                + i32::from(self.opening[troop.members.start].conduct.delay);
            let is_quick =
                |own: &Castable| Some(own.activity) == troop.measured_magic && latest + own.time.roll().most() <= 10;
            Stage::first(encounter) == Stage::Muster
                && !troop.holds_spell
                && first_magic(who).is_some_and(|nth| is_quick(&troop.magic[nth]))
        };
        let is_in_doubt = |&who: &usize| {
            let foes = encounter.troops[who].side.other();
            opens_with_any[foes] || has_any[foes] && !is_over_at_once(who)
        };
        let casters = encounter.measures.casters.iter().map(|&(who, _)| who);
        casters.filter(is_in_doubt).map(|who| scenario.combatants[who].name.as_str()).collect()
    }

    /// Whether a figure of the results holds, whatever the spells and abilities that are not simulated would do.
    pub fn soundness(&self) -> impl Fn(&Measure) -> bool {
        let (is_whole, in_doubt) = (self.encounter.scenario.omissions.unsimulated.is_empty(), self.casters_in_doubt());
        move |row| {
            is_whole || row.metric.is_of_timing() && !(row.metric.is_a_fate() && in_doubt.contains(&&*row.subject))
        }
    }
}
