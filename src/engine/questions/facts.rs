//! What the formulas of spells, traits, attacks and saves know of a creature. A name is looked up only when it is read.

use super::odds::{Circumstances, Odds};
use super::reach::Radius;
use super::{View, reach, scenes};
use crate::engine::state::{Act, ActKind, Tick};
use crate::engine::tables::{FOOT, Id, Inches, Kinds};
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
    pub fn alone(id: Id, given: &'a [(CreatureFact, i32)]) -> Self {
        Self { id, cause: None, parties: None, given }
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
            CreatureFact::InMelee => self.is_in_melee(view, id).into(),
            CreatureFact::Round => view.state.round.into(),
            CreatureFact::Charge => figure.place.is_charging.into(),
            CreatureFact::Distance => self.distance(view) / FOOT,
            _ => self.cause.map_or(0, |(cause, _)| fact_of_the_cause(view, cause, name)),
        })
    }

    fn is_in_melee(&self, view: View, id: Id) -> bool {
        let (state, scene) = (view.state, self.parties.and_then(|(act, _)| scenes::scene_if_any(view, act)));
        let (reach, tick) =
            (Radius::of_melee(&state[id], scene), self.parties.map_or(Tick::NEVER, |(act, _)| act.tick));
        reach::foes_about(state, id, reach).iter().any(|&foe| state[foe].stands_at(tick) && reach.takes_in(&state[foe]))
    }

    fn distance(&self, view: View) -> Inches {
        let (state, scene) = (view.state, self.parties.and_then(|(act, _)| scenes::scene_if_any(view, act)));
        match self.parties {
            Some((_, [one, other])) if one != other => reach::gap(state, scene, one, other),
            _ => {
                let foes = state.foes(self.id).iter();
                foes.map(|&foe| reach::gap(state, scene, self.id, foe)).min().unwrap_or(0)
            }
        }
    }
}

fn fact_of_the_cause(view: View, &Cause { act, damage, numbers, .. }: &Cause, name: CreatureFact) -> i32 {
    let is_an_attack = matches!(act.kind, ActKind::Blow | ActKind::Shot);
    match name {
        CreatureFact::Blow => (act.kind == ActKind::Blow).into(),
        CreatureFact::Shot => (act.kind == ActKind::Shot).into(),
        CreatureFact::Attack if is_an_attack => 1 + i32::from(act.part),
        CreatureFact::Hits if is_an_attack => view.state[act.actor].this_round.hits.into(),
        CreatureFact::Backstab => numbers.is_a_backstab.into(),
        CreatureFact::Roll => numbers.roll,
        CreatureFact::Needed => numbers.needed,
        CreatureFact::Dice => numbers.dice,
        CreatureFact::Most => numbers.most,
        CreatureFact::Bonus => numbers.bonus,
        CreatureFact::Times => numbers.times,
        CreatureFact::Saved => numbers.has_saved.into(),
        CreatureFact::Damage => damage,
        _ => 0,
    }
}

/// What sets a trait off.
#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub act: &'a Act,
    /// The other party to the attack or wound; the trait's owner, where there is none.
    pub foe: Id,
    pub damage: i32,
    /// What the attack or effect counts as, where the trait's owner is its victim.
    pub kinds: Kinds,
    pub numbers: AttackFacts,
}

/// An attack's numbers, as formulas know them.
#[derive(Clone, Copy, Default)]
pub struct AttackFacts {
    /// The face of the d20, once it is rolled.
    pub roll: i32,
    pub needed: i32,
    /// What the weapon's own dice come to, and the most that they could.
    pub dice: i32,
    pub most: i32,
    pub bonus: i32,
    pub times: i32,
    pub is_a_backstab: bool,
    pub has_saved: bool,
}

impl AttackFacts {
    pub fn new(odds: &Odds) -> Self {
        let (most, bonus) = (odds.dice.roll().most() - odds.attack.bonus, odds.attack.bonus + odds.bonus);
        let (times, is_a_backstab) = (odds.times, odds.how.contains(Circumstances::BACKSTAB));
        Self { roll: 0, needed: odds.needed, dice: 0, most, bonus, times, is_a_backstab, has_saved: false }
    }
}

impl<'a> Cause<'a> {
    pub fn new(act: &'a Act, foe: Id, damage: i32) -> Self {
        Self { act, foe, damage, kinds: Kinds::default(), numbers: AttackFacts::default() }
    }

    pub fn of_kinds(self, kinds: Kinds) -> Self {
        Self { kinds, ..self }
    }
}
