//! Each spell's and trait's effect, with its dice worked out for its source's level.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::needs::Needs;
use super::units::{Conditions, Kinds};
use crate::dice::{Roll, Total};
use crate::error::Fault;
use crate::formula::{Facts, Formula, NoDice};
use crate::limits;
use crate::scenario::{Consequence, Points};
use crate::tables::SaveKind;

pub struct Effect {
    pub rule: Arc<crate::scenario::Effect>,
    pub level: u8,
    pub kinds: Kinds,
    /// The conditions that it gives, gives on a save, and ends; and the one that wards it off.
    pub condition: Conditions,
    pub on_save: Conditions,
    pub ends: Conditions,
    pub stopped_by: Conditions,
    pub save_as: SaveKind,
    /// Its damage or healing, unless that is a formula.
    pub dice: Option<Total>,
    pub lingering: Vec<Total>,
    /// Whether it could affect each troop, filled in when first asked.
    pub affects: OnceLock<Vec<bool>>,
}

/// Gathers an encounter's effects and dice, sharing those that are alike.
#[derive(Default)]
pub struct Effects {
    pub all: Vec<Effect>,
    pub needs: Needs,
    pub faults: Vec<Fault>,
    known: FxHashMap<(*const crate::scenario::Effect, u8, usize, Kinds), u32>,
    totals: FxHashMap<Roll, Total>,
}

impl Effects {
    pub fn total(&mut self, roll: Roll) -> Total {
        self.totals.entry(roll).or_insert_with(|| Total::new(roll)).clone()
    }

    /// Gives the effect's place in the list. `usual_save` is for one that names no column.
    pub fn add(
        &mut self,
        name: &str,
        rule: &Arc<crate::scenario::Effect>,
        level: u8,
        usual_save: SaveKind,
        kinds: Kinds,
    ) -> u32 {
        let save_as = rule.save_as.unwrap_or(usual_save);
        let key = (Arc::as_ptr(rule), level, save_as as usize, kinds);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut effect = Effect {
            rule: rule.clone(),
            level,
            kinds,
            condition: Conditions::empty(),
            on_save: Conditions::empty(),
            ends: Conditions::empty(),
            stopped_by: Conditions::empty(),
            save_as,
            dice: None,
            lingering: vec![],
            affects: OnceLock::new(),
        };
        for consequence in &rule.consequences {
            match consequence {
                Consequence::Damage(points) | Consequence::Healing(points) => {
                    effect.dice = self.dice(name, points, level).map(|roll| self.total(roll));
                }
                Consequence::Lingering(rolls) => {
                    effect.lingering = rolls.iter().map(|&roll| self.total(roll)).collect()
                }
                Consequence::Condition { .. }
                | Consequence::Ends(_)
                | Consequence::Drain(_)
                | Consequence::Scars(_)
                | Consequence::Keeps(_)
                | Consequence::Instead(_)
                | Consequence::ExtraBlow => {}
            }
        }
        self.needs |= Needs::of_effect(rule);
        self.all.push(effect);
        *self.known.entry(key).or_insert(self.all.len() as u32 - 1)
    }

    fn dice(&mut self, name: &str, points: &Points, level: u8) -> Option<Roll> {
        let Points::Dice { roll, times, plus } = points else { return None };
        let mut whole = |formula: &Option<Formula>, most: i32| {
            formula.as_ref().map(|formula| self.at_level(name, formula, level, most.into()).floor() as i32)
        };
        let times = whole(times, limits::DICE as i32).unwrap_or(1).max(0);
        let plus = whole(plus, limits::POINTS).unwrap_or(0);
        Some(Roll::new(roll.count * times as u32, roll.sides, roll.plus * times + plus))
    }

    /// A formula of `level` alone. One that fails or passes `most` is a fault, and comes to 0.
    pub fn at_level(&mut self, name: &str, formula: &Formula, level: u8, most: f64) -> f64 {
        self.faults.push(match formula.evaluate(Facts::alone(&[level.into()]), &mut NoDice) {
            Ok(value) if value.abs() <= most => return value,
            Ok(value) => formula.place.fault(format!("{value} is past the limit of {most} here"), "lower it"),
            Err(trouble) => formula.fault(name, trouble, &format!("at level {level}")),
        });
        0.0
    }
}
