//! Each spell's and trait's effect, with its dice worked out for its source's level.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::needs::Needs;
use super::units::{Conditions, Kinds};
use crate::dice::{Roll, Total};
use crate::error::Fault;
use crate::formula::{Facts, Formula, NoDice};
use crate::limits;
use crate::rules::CreatureFact;
use crate::scenario::{Consequence, Points};
use crate::tables::SaveKind;

/// More missiles than this are not shared out.
const MOST_SHARES: i32 = limits::LEVEL as i32;

pub struct Effect {
    pub rule: Arc<crate::scenario::Effect>,
    pub level: u8,
    pub kinds: Kinds,
    /// The conditions that it gives, gives on a save, and ends; and the one that wards it off.
    pub condition: Conditions,
    pub on_save: Conditions,
    pub ends: Conditions,
    pub stopped_by: Conditions,
    /// The kinds of creature that it is kept to, if it is.
    pub only_on: Option<Kinds>,
    pub save_as: SaveKind,
    /// Its damage or healing, unless that is a formula.
    pub dice: Option<Total>,
    /// If it is shared out, the dice for one missile, for two, and so on.
    pub shares: Vec<Total>,
    pub lingering: Vec<Total>,
    /// Where anything drains: the place of the same effect as its caster loses one level, two, and so on.
    pub when_drained: Vec<u32>,
    /// Whom it `affects` can change in the course of a fight.
    pub is_choosy: bool,
    /// Whether it could affect each troop, filled in when first asked.
    pub affects: OnceLock<Vec<bool>>,
}

pub fn reads_what_changes(formula: &Formula) -> bool {
    use CreatureFact::{Charge, FullHp, Gripping, Hp, InMelee, Round, RoundsHurt};
    [Hp, FullHp, RoundsHurt, Gripping, InMelee, Round, Charge].iter().any(|&fact| formula.reads(fact as usize))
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
            only_on: None,
            save_as,
            dice: None,
            shares: vec![],
            lingering: vec![],
            when_drained: vec![],
            is_choosy: rule.affects.as_ref().is_some_and(reads_what_changes),
            affects: OnceLock::new(),
        };
        for consequence in &rule.consequences {
            match consequence {
                Consequence::Damage(points) | Consequence::Healing(points) => {
                    let rolls = self.dice(name, points, level, rule.is_shared);
                    effect.dice = rolls.last().map(|&roll| self.total(roll));
                    if rolls.len() > 1 {
                        effect.shares = rolls.into_iter().map(|roll| self.total(roll)).collect();
                    }
                }
                Consequence::Lingering(rolls) => {
                    effect.lingering = rolls.iter().map(|&roll| self.total(roll)).collect()
                }
                Consequence::Condition { .. }
                | Consequence::Ends(_)
                | Consequence::Drain(_)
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
        self.needs |= Needs::of_effect(rule);
        self.all.push(effect);
        *self.known.entry(key).or_insert(self.all.len() as u32 - 1)
    }

    /// Works out each effect so far for every lower level.
    pub fn add_weaker(&mut self) {
        for nth in 0..self.all.len() {
            let Effect { ref rule, level, kinds, save_as, .. } = self.all[nth];
            let (rule, faults) = (rule.clone(), self.faults.len());
            let weaker = (1..level).rev().map(|lower| self.add("a spell", &rule, lower, save_as, kinds)).collect();
            self.all[nth].when_drained = weaker;
            // A formula need not hold at a level at which nobody could cast it.
            self.faults.truncate(faults);
        }
    }

    /// Its whole roll, after each smaller share if it `is_shared`.
    fn dice(&mut self, name: &str, points: &Points, level: u8, is_shared: bool) -> Vec<Roll> {
        let Points::Dice { roll, times, plus } = points else { return Vec::new() };
        let mut whole = |formula: &Option<Formula>, most: i32| {
            formula.as_ref().map(|formula| self.at_level(name, formula, level, most.into()).floor() as i32)
        };
        let times = whole(times, limits::DICE as i32).unwrap_or(1).max(0);
        let plus = whole(plus, limits::POINTS).unwrap_or(0);
        let least = if is_shared && times <= MOST_SHARES { times.min(1) } else { times };
        (least..=times)
            .map(|times| Roll::new(roll.count * times as u32, roll.sides, roll.plus * times + plus))
            .collect()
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
