//! Spells a day. Those beyond a character's level or slots are pointed out, and cast all the same.

use super::classes::Calling;
use super::{Combatant, Item};
use crate::input::Reader;
use crate::names;
use crate::tables::{Class, Slots};

/// How many spells of a list and level a caster can hold, after losing one level, two, and so on. One with no
/// class that has the list goes by the list's own class.
pub(super) fn when_drained(callings: &[Calling], level: u8, (list, spell_level): (&str, u8), wisdom: u8) -> Vec<usize> {
    let after = |lost: u8| {
        let of = |(class, level): Calling| Slots::of(class, list, level.saturating_sub(lost), spell_level, wisdom);
        callings.iter().copied().filter_map(of).max().or_else(|| of((Class::find(list)?, level))).unwrap_or(0)
    };
    (1..=level).map(after).collect()
}

pub(super) fn note_excess(one: &Combatant, fields: &Reader) {
    if one.has_any_level() {
        return;
    }
    let held = one.magic.iter().filter(|magic| magic.item == Item::Spell && !magic.is_recalled);
    let mut kinds: Vec<_> = held.filter_map(|magic| magic.book).collect();
    kinds.sort_by_key(|spell| (&spell.class, spell.level));
    let wisdom = fields.whole("wis").unwrap_or(10);
    for like in kinds.chunk_by(|one, other| (&one.class, one.level) == (&other.class, other.level)) {
        let (list, spell_level) = (&like[0].class, like[0].level);
        let slots = one
            .callings()
            .filter_map(|(class, level)| Some((Slots::of(class, list, level, spell_level, wisdom)?, class, level)));
        let Some((slots, class, level)) = slots.max_by_key(|&(slots, ..)| slots) else { continue };
        let caster = format!("a {} of level {level}", class.name);
        if slots == 0 {
            let mut spells: Vec<&String> = like.iter().map(|spell| &spell.name).collect();
            spells.dedup();
            fields.findings.note(
                &one.name,
                format!(
                    "{caster} cannot yet cast {} (level {spell_level}); it is cast all the same",
                    names::listed(&spells, "or")
                ),
            );
        } else if like.len() > slots {
            fields.findings.note(
                &one.name,
                format!("has {} spells of level {spell_level}, where {caster} has {slots}", like.len()),
            );
        }
    }
}
