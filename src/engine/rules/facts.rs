//! What the formulas of spells, traits, attacks and saves know of a creature. A name is looked up only when it is read.

use super::formulas::{self, Occasion};
use super::scenes;
use super::traits::Cause;
use crate::dice::Dice;
use crate::engine::state::FOOT;
use crate::engine::{Act, ActKind, Fight, Id, Inches, View};
use crate::formula::Formula;
use crate::rules::CreatureFact;
use crate::scenario::Grip;

/// Whom a formula speaks of.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub id: Id,
    /// The attack or wound in hand, and the creature that `target.` names are of.
    pub cause: Option<(&'a Cause<'a>, Id)>,
    /// When, and between whom, `distance` is measured. Without two parties it is to the nearest foe.
    pub parties: Option<(&'a Act, [Id; 2])>,
    /// Names that the occasion settles.
    pub given: &'a [(CreatureFact, i32)],
}

impl<'a> Subject<'a> {
    #[inline]
    pub fn alone(id: Id, given: &'a [(CreatureFact, i32)]) -> Self {
        Self { id, cause: None, parties: None, given }
    }

    #[inline]
    pub fn reckon(&self, fight: &mut Fight<impl Dice>, formula: &Formula, occasion: &mut Occasion) -> f64 {
        formulas::reckon(fight, formula, |view, index, of_target| self.fact(view, index.into(), of_target), occasion)
    }

    pub fn fact(&self, view: View, name: CreatureFact, of_target: bool) -> f64 {
        let given = || self.given.iter().find(|(given, _)| *given == name);
        let id = match self.cause {
            Some((_, target)) if of_target => target,
            _ if let Some(&(_, value)) = given() => return value.into(),
            _ => self.id,
        };
        let figure = &view.state[id];
        f64::from(match name {
            _ if (name as usize) < CreatureFact::FIXED.len() => return view.troop(id).facts[name as usize],
            CreatureFact::Hp => figure.vitals.hp.max(figure.modifiers.falls_at.into()),
            CreatureFact::FullHp => figure.vitals.full_hp,
            CreatureFact::RoundsHurt => figure.vitals.rounds_hurt.into(),
            CreatureFact::Gripping => (figure.conduct.grip != Grip::None).into(),
            CreatureFact::Round => view.state.round.into(),
            CreatureFact::Charge => figure.guise.is_charging().into(),
            CreatureFact::Distance => self.distance(view) / FOOT,
            _ => self.cause.map_or(0, |(cause, _)| fact_of_the_cause(view, cause, name)),
        })
    }

    fn distance(&self, view: View) -> Inches {
        let (state, scene) = (view.state, self.parties.and_then(|(act, _)| scenes::scene_if_any(view, act)));
        match self.parties {
            Some((_, [one, other])) if one != other => state.gap_in(scene, one, other),
            _ => {
                let foes = state.lines[state[self.id].side.other()].iter();
                foes.map(|&foe| state.gap_in(scene, self.id, foe)).min().unwrap_or(0)
            }
        }
    }
}

fn fact_of_the_cause(view: View, &Cause { act, damage, throw, .. }: &Cause, name: CreatureFact) -> i32 {
    let is_an_attack = matches!(act.kind, ActKind::Blow | ActKind::Shot);
    match name {
        CreatureFact::Blow => (act.kind == ActKind::Blow).into(),
        CreatureFact::Shot => (act.kind == ActKind::Shot).into(),
        CreatureFact::Attack if is_an_attack => 1 + i32::from(act.part),
        CreatureFact::Hits if is_an_attack => view.state[act.actor].turn.hits.into(),
        CreatureFact::Backstab => throw.is_a_backstab.into(),
        CreatureFact::Roll => throw.roll,
        CreatureFact::Needed => throw.needed,
        CreatureFact::Dice => throw.dice,
        CreatureFact::Most => throw.most,
        CreatureFact::Bonus => throw.bonus,
        CreatureFact::Times => throw.times,
        CreatureFact::Damage => damage,
        _ => 0,
    }
}
