//! What a figure's traits come to against one attack or effect.

use super::View;
use crate::engine::tables::{Conditions, Effect, Few, Id, Kinds, Part, Weapon};
use crate::scenario::{Incapacity, Modifiers, Takes, TraitId};

/// A figure's modifiers against an attack or an effect of these kinds.
pub fn against(view: View, id: Id, kinds: Kinds) -> Modifiers {
    attacking(view, id, kinds, Kinds::default())
}

/// How much of an attack or an effect of these kinds gets through to a figure.
#[inline(always)]
pub fn takes(view: View, id: Id, kinds: Kinds) -> Takes {
    let figure = &view.state[id];
    if !figure.modifiers.varies {
        return figure.modifiers.takes;
    }
    view.troop(id)
        .parts
        .warding
        .in_force(figure.conditions)
        .filter(|part| part.holds_against(kinds) && part.holds_wielding(Kinds::default()))
        .fold(figure.modifiers.takes, |least, part| least.max(part.modifiers.takes))
}

/// The condition by which nothing of these kinds gets through to a figure, unless nothing would without it.
pub fn ward(view: View, id: Id, kinds: Kinds) -> Option<TraitId> {
    let (troop, now) = (view.troop(id), view.state[id].conditions);
    let stops = |part: &&Part| part.modifiers.takes == Takes::Nothing && part.holds_against(kinds);
    let wards: Few<TraitId> = troop.parts.warding.in_force(now).filter(stops).map(|part| part.of).collect();
    let are_conditions = wards.iter().all(|&which| now.intersects(view.encounter.traits[which].bit));
    wards.first().copied().filter(|_| are_conditions)
}

/// A figure's modifiers against a foe of some kinds, with an attack of others.
pub fn attacking(view: View, id: Id, foe: Kinds, attack: Kinds) -> Modifiers {
    view.troop(id)
        .parts
        .varying
        .in_force(view.state[id].conditions)
        .filter(|part| part.holds_against(foe) && part.holds_wielding(attack))
        .fold(view.state[id].modifiers, |all, part| all.and(part.modifiers_after(view.state[id].vitals.levels_lost)))
}

/// The d20 that a figure needs to save against an effect, which counts as these `kinds` with its source's.
/// A caster who `is_rapt` in a spell cannot dodge. A natural 1 always fails (DMG 79).
pub fn needed_to_save(view: View, id: Id, effect: &Effect, kinds: Kinds, bonus: i32, is_rapt: bool) -> i32 {
    let (figure, combatant, modifiers) = (&view.state[id], view.encounter.combatant(id), against(view, id, kinds));
    let (options, help) = (&view.encounter.rules.options.saves, effect.rule.save_help);
    let mut bonus = bonus + i32::from(modifiers.saves);
    if options.dexterity && help.dexterity {
        // As with armour class, a penalty is never lost.
        let can_dodge = !is_rapt && !modifiers.no_dexterity && modifiers.incapacity < Incapacity::Helpless;
        let adjustment = -i32::from(combatant.dexterity.defence);
        bonus += if can_dodge { adjustment } else { adjustment.min(0) };
    }
    if let Some(armour) = combatant.armour.filter(|_| options.magic_armour && help.armour) {
        // Metal is no help against lightning (DMG 81), and a shield has metal in it.
        const LEATHER: i8 = 8;
        let (suit, is_lightning) = (armour.without_shield(), effect.rule.kinds.iter().any(|kind| kind == "lightning"));
        bonus += i32::from(match is_lightning {
            true if suit.kind < LEATHER => 0,
            false if !modifiers.no_shield => armour.plus,
            _ => suit.plus,
        });
    }
    let needed = match figure.vitals.levels_lost {
        0 => view.troop(id).saves[effect.save_as as usize],
        lost => combatant.save(effect.save_as, lost),
    };
    (needed - bonus).max(2)
}

/// The best of a figure's percent chances to resist an effect from a source of this level.
pub fn resistance(view: View, id: Id, kinds: Kinds, level: u8) -> i32 {
    view.troop(id)
        .parts
        .resisting
        .in_force(view.state[id].conditions)
        .filter(|part| part.holds_against(kinds))
        .fold(0, |best, part| best.max(part.resistance.against_level(level)))
}

/// What gets through of so many points. Half rounds down.
pub fn taken(points: i32, takes: Takes) -> i32 {
    match takes {
        Takes::All => points,
        Takes::Half => points >> 1,
        Takes::Nothing => 0,
    }
}

#[inline(always)]
pub fn can_hurt(view: View, weapon: &Weapon, foe: Id) -> bool {
    !weapon.may_be_useless || weapon.attacks.iter().any(|attack| takes(view, foe, attack.kinds) != Takes::Nothing)
}

/// Whether a figure's traits ward an effect off altogether.
#[inline(always)]
pub fn is_proof(view: View, effect: &Effect, id: Id) -> bool {
    view.state[id].conditions.intersects(effect.stopped_by)
        || takes(view, id, effect.kinds) == Takes::Nothing
        || effect.only_on.is_some_and(|kinds| !kinds.intersects(view.troop(id).kinds))
}

/// Whether a foe with these conditions must leave a figure alone, as one does who has failed against a sanctuary.
pub fn is_shunned(view: View, id: Id, by: Conditions) -> bool {
    let parts = view.troop(id).parts.reacting.in_force(view.state[id].conditions);
    let wards = parts.flat_map(|part| &part.reaction).filter(|(reaction, _)| reaction.turns_aside);
    wards.flat_map(|(ward, _)| ward.effect.condition()).any(|which| by.intersects(view.encounter.traits[which].bit))
}

/// Whether a figure has a melee weapon, and every foe is proof against it.
#[inline(always)]
pub fn is_unable_to_hurt(view: View, id: Id) -> bool {
    let can_hurt_a_foe = |weapon| view.state.foes(id).iter().any(|&foe| can_hurt(view, weapon, foe));
    view.troop(id).melee.as_ref().is_some_and(|weapon| weapon.may_be_useless && !can_hurt_a_foe(weapon))
}

/// Whether it has no melee weapon, or none that is of any use.
pub fn has_no_blow(view: View, id: Id) -> bool {
    view.troop(id).melee.is_none() || is_unable_to_hurt(view, id)
}
