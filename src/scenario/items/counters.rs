//! Items that work only on a foe's items. None is simulated, but in most fights none could matter.

use crate::input::Findings;
use crate::scenario::{Combatant, Item, Omissions};

#[derive(Clone, Debug)]
pub struct Counter {
    pub name: String,
    /// It works on what is worn and wielded too, and not only on devices.
    pub takes_any_item: bool,
}

impl Counter {
    fn could_work_on(&self, foe: &Combatant) -> bool {
        let is_a_device = |item| matches!(item, Item::Wand | Item::Staff | Item::Rod | Item::Other);
        let has_others = !foe.outfit.names.is_empty() || foe.melee.as_ref().is_some_and(|melee| melee.plus > 0);
        foe.magic.iter().any(|own| is_a_device(own.item)) || self.takes_any_item && has_others
    }
}

/// Withholds the outcome for each that has something to work on.
pub fn meet_counters(combatants: &[Combatant], omissions: &mut Omissions, findings: &Findings) {
    for (one, own) in combatants.iter().flat_map(|one| one.outfit.counters.iter().map(move |own| (one, own))) {
        if combatants.iter().any(|foe| foe.side != one.side && own.could_work_on(foe)) {
            omissions.lack(&one.name, &own.name);
        } else if !omissions.leaves_out(&one.name, &own.name) {
            findings.detail(&one.name, format!("its {} does nothing: no foe has an item for it to work on", own.name));
        }
    }
}
