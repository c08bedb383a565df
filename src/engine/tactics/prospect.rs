//! What a caster can expect of a spell, going by the dice's average.
//!
//! Worth is counted in hit dice put out of the fight, or kept in it.

use super::Policy;
use crate::dice::Roll;
use crate::engine::questions::{View, spellwork};
use crate::engine::state::{Figure, State};
use crate::engine::tables::{Effect, Encounter, Id, Kinds};
use crate::formula::Formula;
use crate::scenario::{Consequence, Delivery, HitPoints, Incapacity, Modifiers, Points, Recipient, Save, TraitId};
use crate::sides::BySide;

/// A condition that lasts this many rounds is as good as one that lasts the fight.
const LONG_ENOUGH: f64 = 3.0;

/// The worth of a change that cannot be weighed, or of one point on a die.
const SLIGHT: f64 = 0.02;

/// The worth of ending a condition that a creature has.
pub const UNDOING: f64 = 0.2;

/// What a caster can expect of one effect against one troop.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub affects: bool,
    /// How much of the spell one member uses up.
    pub share: f64,
    pub hit_dice: f64,
    /// The share of a member that its damage and its condition should put out.
    by_damage: f64,
    by_condition: f64,
    healing: f64,
}

impl Prospect {
    pub fn worth(&self, effect: &Effect, figure: &Figure) -> f64 {
        let has_it = figure.conditions.intersects(effect.condition);
        let mut share = self.by_damage + if has_it { 0.0 } else { self.by_condition };
        if figure.conditions.intersects(effect.ends) {
            share += UNDOING;
        }
        if self.healing > 0.0 {
            // A cure is kept until half of it would be used, or half the friend's hit points are gone.
            let (lost, full) = (f64::from(figure.vitals.curable()), f64::from(figure.vitals.full_hp));
            if 2.0 * lost >= self.healing.min(full) {
                share += lost.min(self.healing) / full * (2.0 * lost / full);
            }
        }
        self.hit_dice * if share > 1.0 { 1.0 } else { share }
    }

    fn new(view: View, delivery: &Delivery, effect: &Effect, id: Id) -> Self {
        let (encounter, troop, rule) = (view.encounter, view.troop(id), &effect.rule);
        let extremes = |formula: &Formula| spellwork::extremes(view, effect, id, formula);
        let mean =
            |formula: &Option<Formula>| formula.as_ref().map(|formula| extremes(formula).iter().sum::<f64>() / 2.0);
        let of_roll = |roll: Roll| f64::from(roll.least() + roll.most()) / 2.0;
        let points = |points: &Points| match points {
            Points::Formula(formula) => extremes(formula).iter().sum::<f64>() / 2.0,
            Points::Dice { .. } => effect.dice.as_ref().map_or(0.0, |dice| of_roll(dice.roll())),
        };
        let hp = match &encounter.combatant(id).hit_points {
            HitPoints::Rolled(roll) => of_roll(*roll),
            HitPoints::Each(points) => f64::from(points.iter().sum::<i32>()) / points.len() as f64,
        };
        let needed = f64::from(troop.saves[effect.save_as as usize]) - mean(&rule.save_bonus).unwrap_or(0.0);
        let may_save = rule.save != Save::None && mean(&rule.save_when) != Some(0.0);
        let fails = if may_save { ((needed - 1.0) / 20.0).clamp(0.05, 1.0) } else { 1.0 };
        let gets_through = if rule.save == Save::Half { (1.0 + fails) / 2.0 } else { fails };
        let targets = mean(&delivery.targets).unwrap_or(if delivery.area.is_some() { f64::INFINITY } else { 1.0 });
        let mut prospect = Self {
            affects: spellwork::could_affect(encounter, delivery, effect)[usize::from(view.state[id].troop)],
            share: 1.0 / targets,
            hit_dice: f64::from(troop.hit_dice.max(4)) / 8.0,
            by_damage: 0.0,
            by_condition: 0.0,
            healing: 0.0,
        };
        for consequence in &rule.consequences {
            match consequence {
                Consequence::Damage(own) => prospect.by_damage += gets_through * (points(own) / hp).min(1.0),
                Consequence::Healing(own) => prospect.healing = points(own),
                Consequence::Lingering(rolls) => {
                    prospect.by_damage += fails * rolls.iter().copied().map(of_roll).sum::<f64>() / hp / 2.0;
                }
                Consequence::Condition { which, .. }
                    if delivery.on != Recipient::Foe && guards_against_nothing(encounter, id, *which) => {}
                Consequence::Condition { which, rounds, on_save } => {
                    let lasts = mean(rounds).map_or(1.0, |rounds| (rounds / LONG_ENOUGH).min(1.0));
                    let fights = troop.melee.is_some() || troop.missile.is_some();
                    let severity = severity(&encounter.scenario.traits[*which].modifiers(), fights);
                    prospect.by_condition += if *on_save {
                        (1.0 - fails) * lasts * severity
                    } else {
                        fails * lasts * delivery.worth.unwrap_or(severity)
                    };
                }
                Consequence::Drain(levels) => prospect.by_damage += fails * extremes(levels)[0] / prospect.hit_dice,
                Consequence::Scars(_) => prospect.by_damage += fails * SLIGHT,
                Consequence::Ends(_)
                | Consequence::Keeps(_)
                | Consequence::Instead(_)
                | Consequence::ExtraBlow
                | Consequence::LashesOut => {}
            }
        }
        prospect
    }
}

/// How much of a creature a condition takes from the fight, or adds to it.
pub fn severity(modifiers: &Modifiers, fights: bool) -> f64 {
    let points = [modifiers.to_hit, modifiers.damage, modifiers.opening, modifiers.guard, modifiers.saves];
    let points: f64 = points.iter().map(|points| f64::from(points.unsigned_abs())).sum();
    match modifiers.incapacity {
        Incapacity::Helpless | Incapacity::Gone | Incapacity::Slain => 1.0,
        Incapacity::CannotAct => 0.8,
        Incapacity::None if modifiers.cannot_cast => 0.7,
        Incapacity::None if (modifiers.hasted || modifiers.slowed) && fights => 0.4,
        Incapacity::None => SLIGHT * (1.0 + points),
    }
}

/// Whether a condition holds only against kinds that none of a figure's foes can bring to bear.
fn guards_against_nothing(encounter: &Encounter, id: Id, which: TraitId) -> bool {
    let mut met = Kinds::default();
    for troop in encounter.troops.iter().filter(|own| own.side != encounter.troop(id).side) {
        let attacks = troop.melee.iter().chain(&troop.missile).flat_map(|weapon| &weapon.attacks).map(|own| own.kinds);
        let spells = troop.magic.iter().filter(|own| !own.is_helpful).flat_map(|own| &own.effect).map(|own| own.1);
        let parts = troop.traits.iter().flat_map(|&own| &encounter.traits[own].parts);
        let reactions = parts.flat_map(|part| &part.reaction).flat_map(|(_, by_level)| by_level).map(|own| own.1);
        let effects = spells.chain(reactions).map(|effect| encounter.effects[effect as usize].kinds);
        met = attacks.chain(effects).fold(met | troop.kinds, Kinds::union);
    }
    let is_only_a_guard = encounter.scenario.traits[which].parts.iter().all(|part| !part.against.is_empty());
    is_only_a_guard && !encounter.traits[which].parts.iter().any(|part| part.could_hold(met))
}

#[derive(Clone)]
pub struct Prospects {
    pub by_troop: Vec<Prospect>,
    /// Whether it could be worth anything on anyone of a side.
    pub could_tell: BySide<bool>,
}

impl Policy {
    pub(super) fn prospects(&self, encounter: &Encounter, delivery: &Delivery, effect: u32) -> &Prospects {
        self.prospects[effect as usize].get_or_init(|| {
            let (view, effect) =
                (View { encounter, state: &State::fresh(encounter) }, &encounter.effects[effect as usize]);
            let by_troop: Vec<_> = encounter
                .troops
                .iter()
                .map(|troop| Prospect::new(view, delivery, effect, troop.members.start))
                .collect();
            let tells = |own: &Prospect| {
                own.affects && ([own.by_damage, own.by_condition, own.healing] != [0.0; 3] || !effect.ends.is_empty())
            };
            let could_tell = BySide::with(|side| {
                encounter.troops.iter().zip(&by_troop).any(|(troop, own)| troop.side == side && tells(own))
            });
            Prospects { by_troop, could_tell }
        })
    }
}
