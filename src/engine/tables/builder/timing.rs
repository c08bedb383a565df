//! What timing formulas can know of a troop, and of what it has in hand.

use super::TroopBuilder;
use crate::engine::tables::timing_key::TimingKey;
use crate::engine::tables::troop::Profile;
use crate::error::Fault;
use crate::rules::{Activity, Fact};
use crate::scenario::{Combatant, Role};
use crate::sides::Side;

/// A weapon or spell, as timing formulas know it.
#[derive(Clone, Copy, Default)]
pub(super) struct InHand<'a> {
    pub name: &'a str,
    pub facts: &'a [(Fact, f64)],
    pub numbers: &'a [(String, f64)],
}

impl TroopBuilder<'_> {
    /// The combatant's own, or else its weapon's, or else the ruleset's.
    pub(super) fn numbers(&self, combatant: &Combatant, in_hand: &InHand) -> Vec<f64> {
        let own = |name: &String| combatant.numbers.iter().find(|(own, _)| own == name).map(|&(_, value)| value);
        let number = |(name, default): &(String, f64)| own(name).or(self.of_weapon(in_hand, name)).unwrap_or(*default);
        self.rules.timing.numbers.iter().map(number).collect()
    }

    pub(super) fn of_weapon(&self, in_hand: &InHand, number: &str) -> Option<f64> {
        self.rules.options.weapons.number(in_hand.name, in_hand.numbers, number)
    }

    pub(super) fn surge(&self, combatant: &Combatant) -> f64 {
        combatant
            .class
            .filter(|_| self.rules.options.initiative.class_bonuses)
            .map_or(0.0, |class| class.first_spell_initiative.into())
    }

    /// Combatants that no formula can tell apart share a profile, and so share their timings.
    pub(super) fn key(
        &mut self,
        combatant: &Combatant,
        activity: Activity,
        in_hand: InHand,
        attacks: u8,
        separate: bool,
    ) -> TimingKey {
        let class_bonus =
            combatant.class.filter(|_| self.rules.options.initiative.class_bonuses).map_or(0, |class| class.initiative);
        let own: [(Fact, f64); 13] = [
            (Fact::Hd, combatant.training.hit_dice().dice()),
            (Fact::Dex, combatant.dexterity.score.into()),
            (Fact::Reaction, combatant.dexterity.reaction.into()),
            (Fact::Bonus, (combatant.initiative_bonus + class_bonus).into()),
            (Fact::Level, combatant.level.into()),
            (Fact::Size, (combatant.size as u8).into()),
            (Fact::Player, (combatant.role == Role::Player).into()),
            (Fact::Leader, combatant.leader.into()),
            (Fact::FirstSide, (combatant.side == Side::First).into()),
            (Fact::Str, combatant.strength.score.into()),
            (Fact::Move, combatant.movement.into()),
            (Fact::Ac, combatant.ac.0.into()),
            (Fact::Armour, combatant.armour.map_or(10, |armour| armour.kind).into()),
        ];
        let mut facts = vec![0.0; Fact::NAMES.len()];
        own.iter().chain(in_hand.facts).for_each(|&(fact, value)| facts[fact as usize] = value);
        facts.extend(self.numbers(combatant, &in_hand));
        facts
            .iter_mut()
            .zip(self.rules.timing.facts_read())
            .filter(|(_, read)| !**read)
            .for_each(|(fact, _)| *fact = 0.0);
        let profile = Profile { facts, attacks, separate, surge: self.surge(combatant) };
        let bits = profile
            .facts
            .iter()
            .chain(&[attacks.into(), separate.into(), profile.surge])
            .map(|fact| fact.to_bits())
            .collect();
        if self.profiles.len() > usize::from(u16::MAX) && self.effects.faults.is_empty() {
            self.effects.faults.push(Fault::new(
                "the scenario is past the limit of 65,536 different weapons and spells in hand",
                "make like combatants a group with `count`",
            ));
        }
        let index = *self.known_profiles.entry(bits).or_insert_with(|| {
            self.profiles.push(profile);
            (self.profiles.len() - 1) as u16
        });
        TimingKey::new(index, activity)
    }
}
