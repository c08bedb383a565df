//! What a spell or a trait should do to one creature.

use super::{chance_of, mean, usual_hit_points};
use crate::engine::questions::{View, odds, protection, spellwork};
use crate::engine::tables::{Castable, Effect, Encounter, FOOT, Id, Inches, Kinds};
use crate::formula::Formula;
use crate::scenario::{Consequence, Evades, Grip, Incapacity, Points, Recipient, Save, Takes, TraitId};

/// A condition that lasts so many rounds is reckoned to last the fight, until more is known of the fight.
const LONG_ENOUGH: f32 = 3.0;

/// How far off a flask's mark is reckoned to be.
const USUAL_THROW: Inches = 20 * FOOT;

#[derive(Clone, Copy, Debug, Default)]
pub struct Prospect {
    /// How much of the spell it uses up.
    pub share: f32,
    /// The chance that it takes hold: it is not resisted, dodged or saved against.
    pub takes_hold: f32,
    /// The chance that it is only saved against.
    saved: f32,
    /// Hit points lost if it takes hold, and on a save.
    damage: [f32; 2],
    pub healing: f32,
    pub changes: [Option<Change>; 2],
    /// The share of a creature that the spell's author reckons its condition to be worth.
    pub worth: Option<f32>,
}

/// A condition that may come of it.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub condition: TraitId,
    pub chance: f32,
    pub rounds: f32,
}

impl Prospect {
    pub fn of_magic(view: View, caster: Id, castable: &Castable, id: Id) -> Self {
        let Some((delivery, index)) = &castable.effect else { return Self::default() };
        let effect = &view.encounter.effects[*index as usize];
        if !spellwork::could_affect(view.encounter, delivery, effect)[usize::from(view.state[id].troop)] {
            return Self::default();
        }
        let is_wide = delivery.area.is_some() || delivery.ground.is_some();
        let most = delivery.targets.as_ref().map(|targets| spellwork::extremes(view, effect, id, targets));
        let most = most.map_or(if is_wide { f64::INFINITY } else { 1.0 }, |[least, most]| (least + most) / 2.0);
        let own = Self::new(
            view,
            caster,
            *index,
            id,
            spellwork::needs_a_hit(view, caster, delivery),
            delivery.on == Recipient::Foe,
        );
        Self { share: (1.0 / most) as f32, worth: delivery.worth.map(|worth| worth as f32), ..own }
    }

    pub fn of_effect(view: View, source: Id, effect: u32, id: Id, needs_a_hit: bool) -> Self {
        let own = &view.encounter.effects[effect as usize];
        let is_open =
            own.rule.affects.as_ref().is_none_or(|affects| spellwork::extremes(view, own, id, affects) != [0.0; 2]);
        let is_hostile = view.state[source].side != view.state[id].side;
        if is_open { Self::new(view, source, effect, id, needs_a_hit, is_hostile) } else { Self::default() }
    }

    fn new(view: View, source: Id, effect: u32, id: Id, needs_a_hit: bool, is_hostile: bool) -> Self {
        let effect = &view.encounter.effects[effect as usize];
        if protection::is_proof(view, effect, id) {
            return Self::default();
        }
        let (rule, kinds, hp) =
            (&effect.rule, effect.kinds | view.troop(source).kinds, usual_hit_points(view.encounter, id));
        let source_hp = usual_hit_points(view.encounter, source).into();
        let usual = |formula: &Formula| {
            spellwork::extremes_from(view, effect, source_hp, id, formula).iter().sum::<f64>() as f32 / 2.0
        };
        let points = |points: &Points| match points {
            Points::Formula(formula) => usual(formula).max(0.0),
            Points::Dice { .. } => effect.dice.as_ref().map_or(0.0, |dice| mean(dice.roll())),
        };
        let resisted = if is_hostile { protection::resistance(view, id, effect.kinds, effect.level) } else { 0 };
        let lands = (1.0 - resisted as f32 / 100.0)
            * if needs_a_hit { touches(view, source, id, (effect, kinds)) } else { 1.0 };
        let bonus = rule.save_bonus.as_ref().map_or(0.0, usual) as i32;
        let may_save = rule.save != Save::None && rule.save_when.as_ref().map(usual) != Some(0.0);
        let made =
            if may_save { chance_of(protection::needed_to_save(view, id, effect, kinds, bonus, false)) } else { 0.0 };
        let saves = if rule.save == Save::Needed { 1.0 - made } else { made };
        let theirs = protection::against(view, id, kinds);
        let gets_through = match (rule.save, theirs.evades) {
            (Save::Half, Evades::Never) => [1.0, 0.5],
            (Save::Half, Evades::Always) => [0.5, 0.0],
            _ => [1.0, 0.0],
        };
        let mut own = Self { takes_hold: lands * (1.0 - saves), saved: lands * saves, ..Self::default() };
        let mut wound = LONG_ENOUGH * rule.each_round.as_ref().map_or(0.0, usual);
        for consequence in &rule.consequences {
            match consequence {
                Consequence::Damage(damage) => wound += points(damage),
                Consequence::Healing(healing) => own.healing = points(healing),
                Consequence::Lingering(rolls) if rule.grip == Grip::Concentrating => {
                    wound += LONG_ENOUGH * rolls.last().copied().map_or(0.0, mean)
                }
                // Half of it comes too late to tell.
                Consequence::Lingering(rolls) => wound += rolls.iter().copied().map(mean).sum::<f32>() / 2.0,
                // A level takes its skill with it, as well as its hit points.
                Consequence::Drain(levels) => {
                    wound += 1.5 * usual(levels) * hp / f32::from(view.troop(id).level.max(1))
                }
                &Consequence::Condition { which, ref rounds, on_save } => {
                    let chance = if on_save { own.saved } else { own.takes_hold };
                    let (rounds, held) = (rounds.as_ref().map_or(f32::MAX, usual), &view.encounter.traits[which]);
                    own.changes[usize::from(on_save)] = Some(match held.then {
                        // A condition that only leads to another is judged by that one, at half for the wait.
                        Some(then) if held.parts.is_empty() && rounds > 0.0 => {
                            Change { condition: then, chance: chance / 2.0, rounds: f32::MAX }
                        }
                        _ => Change { condition: which, chance, rounds },
                    });
                }
                Consequence::Ends(_)
                | Consequence::Saps(_)
                | Consequence::Scars(_)
                | Consequence::Keeps(_)
                | Consequence::Instead(_)
                | Consequence::Summons(_)
                | Consequence::Wall(_)
                | Consequence::ExtraBlow
                | Consequence::LashesOut => {}
            }
        }
        own.damage = gets_through.map(|share| share * wound * if theirs.takes == Takes::Half { 0.5 } else { 1.0 });
        own
    }

    pub fn damage(&self) -> f32 {
        self.damage[0]
    }

    /// The share of so many hit points that it should take.
    pub fn wounds(&self, hp: f32) -> f32 {
        (self.takes_hold * self.damage[0].min(hp) + self.saved * self.damage[1].min(hp)) / hp
    }

    /// The share of a foe that it should take out of the fight, by wounds and conditions together.
    pub fn share_taken(&self, encounter: &Encounter, hp: f32) -> f32 {
        let by_condition = |change: &Change| {
            let modifiers = &encounter.traits[change.condition].modifiers;
            let severity = match modifiers.incapacity {
                Incapacity::Helpless | Incapacity::Gone | Incapacity::Slain => 1.0,
                Incapacity::CannotAct => 0.7,
                Incapacity::None if modifiers.slowed => 0.4,
                Incapacity::None => 0.05 * f32::from(modifiers.opening - modifiers.to_hit).max(0.0),
            };
            change.chance * (change.rounds / LONG_ENOUGH).min(1.0) * self.worth.unwrap_or(severity)
        };
        (self.wounds(hp) + self.changes.iter().flatten().map(by_condition).sum::<f32>()).min(1.0)
    }
}

fn touches(view: View, source: Id, id: Id, with: (&Effect, Kinds)) -> f32 {
    chance_of(odds::needed_to_touch(view, source, id, with, USUAL_THROW, false))
}
