//! Telling what was assumed of a combatant, and what may be a slip.

use super::Combatant;
use crate::input::Reader;
use crate::names;
use crate::scenario::arms::Melee;
use crate::scenario::magic::Magic;

impl Combatant {
    pub(super) fn note_defaults(&self, fields: &Reader) {
        let note = |text: String| fields.findings.note(&self.name, text);
        let trained = ["class", "level", "hd"].iter().any(|field| self.gives(field));
        let assumed = [
            (self.class.is_some() && !self.gives("level")).then(|| "level 1".to_owned()),
            (!trained && !self.gives("thac0") && (self.melee.is_some() || self.shooting.is_some()))
                .then(|| "the attacks of 1 hit die (THAC0 19)".to_owned()),
            (!trained && !self.gives("hp")).then(|| "1d8 hit points".to_owned()),
            (!self.gives("ac") && self.armour.is_none() && !self.outfit.betters_armour_class())
                .then(|| format!("armour class {}", self.ac.0)),
        ];
        let assumed: Vec<String> = assumed.into_iter().flatten().collect();
        if !assumed.is_empty() {
            note(format!("assumed {}", names::listed(&assumed, "and")));
        }
        if !self.gives("move") && self.movement < 12 {
            fields.findings.detail(&self.name, format!("assumed a move of {}\" in that armour", self.movement));
        }
        if self.gives("ac") && self.dexterity.defence != 0 {
            fields.findings.detail(&self.name, "ac is taken to include the Dexterity adjustment");
        }
        if self.outfit.has_a_final_ac && self.outfit.betters_armour_class() {
            fields.findings.detail(&self.name, "ac is taken to include what its items add");
        }
        let [_, by_strength] = self.strength_bonuses();
        if let Some(Melee { weapon: Some(weapon), routine, plus, .. }) =
            self.melee.as_ref().filter(|_| self.gives("damage"))
        {
            let usual = weapon.damage.map_or(0, |roll| roll.plus);
            let bonuses =
                [(by_strength, "Strength"), (*plus, "the weapon's magic")].into_iter().filter(|(bonus, _)| *bonus > 0);
            for (bonus, from) in bonuses
                .filter(|(bonus, _)| routine.iter().any(|rolls| rolls[0].count > 0 && rolls[0].plus - usual >= *bonus))
            {
                note(format!(
                    "damage seems to hold the {bonus:+} for {from} already, and that is added again; give the dice alone"
                ));
            }
        }
        let has_only_items = self.magic.iter().all(Magic::is_carried) && !self.gives("spells");
        if has_only_items && self.class.is_some_and(|class| class.casts_as.is_some() && !class.is_fighter()) {
            note("casts no spells, since it has no `cast` or `spells`".to_owned());
        }
        if self.melee.is_none() && self.shooting.is_none() && self.magic.is_empty() {
            // The answer says so itself.
            fields.findings.detail(&self.name, "has no weapon, damage, missile or spell, and so makes no attack");
        }
    }
}
