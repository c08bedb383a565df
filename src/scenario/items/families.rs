//! The kinds of creature that only named weapons ask about, such as reptiles and dragons.

use crate::input::Findings;
use crate::names;
use crate::scenario::{Combatant, Item, Traits};
use crate::tables::{Family, Kind, Size};

/// Gives each combatant those of its families that a foe's items ask about, and says where its name had to tell.
pub fn sort_into_families(combatants: &mut [Combatant], traits: &Traits, findings: &Findings) {
    let mut asked = Vec::new();
    for one in combatants.iter() {
        // A scroll of protection gives a condition, which gives another to those about its reader.
        let carried = one.magic.iter().filter(|own| own.book.is_none()).filter_map(|own| own.delivery.as_ref());
        asked.extend(carried.clone().flat_map(|own| &own.effect.only_on).map(|kind| (one.side, kind.clone())));
        let circles = carried.filter_map(|own| own.effect.condition()).flat_map(|own| &traits[own].parts);
        let given = circles.filter_map(|part| part.reaction.as_ref()?.effect.condition());
        let parts = one.outfit.traits.iter().copied().chain(given).flat_map(|own| &traits[own].parts);
        asked.extend(
            parts
                .flat_map(|part| part.against.iter().chain(&part.unless).chain(&part.with))
                .map(|kind| (one.side, kind.clone())),
        );
    }
    for one in combatants.iter_mut().filter(|_| !asked.is_empty()) {
        let side = one.side.other();
        let is_asked = |kind: &str| asked.iter().any(|(asker, own)| *asker == side && own == kind);
        let has_magic = one.magic.iter().any(|own| matches!(own.item, Item::Spell | Item::Innate));
        let plain = [
            ("small", one.size == Size::Small),
            ("chaotic", one.is_chaotic),
            ("magical", has_magic || one.is(Kind::Conjured)),
        ];
        let mut families: Vec<&str> =
            plain.into_iter().filter(|&(kind, is)| is && is_asked(kind)).map(|(kind, _)| kind).collect();
        let name = one.monster.map_or(names::singular(&one.name), |own| own.name.clone());
        let abilities = one.traits.iter().map(|&own| &traits[own].name).chain(one.magic.iter().map(|own| &own.name));
        for family in Family::all().iter().filter(|family| is_asked(&family.kind)) {
            if abilities.clone().any(|own| family.is_shown_by(own)) {
                families.push(&family.kind);
            } else if one.class.is_none() && family.takes_in(&name) {
                findings.detail(&one.name, format!("counts as \"{}\" for a foe's item, by its name", family.kind));
                families.push(&family.kind);
            }
        }
        one.families = families;
    }
}
