//! What a formula may know of a combatant before the fight.

use std::ops::RangeInclusive;

use super::{Combatant, Magic, Role};
use crate::error::Fault;
use crate::formula::{Facts, Formula, NoDice};
use crate::rules::{CreatureFact, CreatureFacts};
use crate::sides::Side;
use crate::tables::{Kind, Training};

impl Combatant {
    /// Its [fixed](CreatureFact::FIXED) facts, once it has lost so many levels.
    pub fn facts(&self, levels_lost: u8) -> CreatureFacts {
        let training = self.training.drained(levels_lost);
        let (hit_dice, matrix) = (training.hit_dice(), self.class.map(|class| class.attacks_as.as_str()));
        let hit_die = match training {
            Training::Class(class, level) => class.hit_points(level),
            Training::Monster { hit_dice, .. } => hit_dice.hit_points(),
        };
        let numbers: [(CreatureFact, f64); 14] = [
            (CreatureFact::FirstDice, self.class.map_or(1, |class| class.hit_points(1).count).into()),
            (CreatureFact::Level, self.level.saturating_sub(levels_lost).into()),
            (CreatureFact::Hd, hit_dice.dice()),
            (CreatureFact::HdPlus, hit_dice.plus().into()),
            (CreatureFact::HitDie, hit_die.sides.into()),
            (CreatureFact::Thac0, self.thac0.unwrap_or(training.attack_base()).into()),
            (CreatureFact::Ac, self.ac.0.into()),
            (CreatureFact::Size, (self.size as u8).into()),
            (CreatureFact::Weight, self.weight.into()),
            (CreatureFact::Str, self.strength.score.into()),
            (CreatureFact::Dex, self.dexterity.score.into()),
            (CreatureFact::Con, self.constitution.into()),
            (CreatureFact::Int, self.intelligence.into()),
            (CreatureFact::Armour, self.armour.map_or(10, |armour| armour.kind).into()),
        ];
        // Each of the four attack matrices is a name.
        let matrices = [CreatureFact::Fighter, CreatureFact::Cleric, CreatureFact::Thief, CreatureFact::MagicUser]
            .map(|fact| (fact, matrix.is_some_and(|own| crate::names::same(own, CreatureFact::NAMES[fact as usize]))));
        let truths = [
            (CreatureFact::Shield, self.armour.is_some_and(|armour| armour.shield != 0)),
            (CreatureFact::Armed, self.melee.as_ref().is_some_and(|melee| melee.speed.is_some())),
            (CreatureFact::Caster, self.magic.iter().any(Magic::is_cast)),
            (CreatureFact::Character, self.class.is_some()),
            (CreatureFact::Human, self.is_human),
            (CreatureFact::Good, self.is_good),
            (CreatureFact::Evil, self.is_evil),
            (CreatureFact::Player, self.role == Role::Player),
            (CreatureFact::Leader, self.leader),
            (CreatureFact::FirstSide, self.side == Side::First),
        ];
        let kinds = Kind::ALL.map(|kind| (CreatureFact::of_kind(kind), self.is(kind)));
        let truths = truths.into_iter().chain(matrices).chain(kinds);
        let mut facts = [0.0; CreatureFact::NAMES.len()];
        for (fact, value) in truths.map(|(fact, truth)| (fact, truth.into())).chain(numbers) {
            facts[fact as usize] = value;
        }
        facts
    }

    /// A formula of its fixed facts, rounded down.
    pub fn reckon(&self, formula: &Formula, facts: &CreatureFacts, within: RangeInclusive<i32>) -> Result<i32, Fault> {
        let value = formula.evaluate(Facts::alone(facts), &mut NoDice);
        let value = value.map_err(|trouble| formula.fault("the formula", trouble, &format!("for {}", self.name)))?;
        let (whole, (least, most)) = ((value + 1e-9).floor() as i32, within.into_inner());
        if whole < least || whole > most {
            let cause = format!(
                "\"{}\" comes to {value} for {}, past the limits of {least} and {most}",
                formula.text, self.name
            );
            let mend = match (least..=most).contains(&-whole) {
                true => "does it need a minus before it?",
                false => "keep it within them, with min and max if need be",
            };
            return Err(formula.place.fault(cause, mend));
        }
        Ok(whole)
    }
}
