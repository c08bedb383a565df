//! What rides on each hit, and what heals as a round ends, found by trying the plain rules on a spare fight.

use super::tables::only_stops;
use crate::dice::Seeded;
use crate::engine::questions::facts::{AttackFacts, Cause};
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::rules::magic::effects::Resolution;
use crate::engine::rules::magic::triggers;
use crate::engine::shortcuts::tables::{Tables, WAYS_IN};
use crate::engine::state::{Act, ActKind, Status, Tick};
use crate::engine::tables::{Attack, Id, Kinds, Part, Troop};
use crate::formula::Formula;
use crate::rules::CreatureFact::{self, Blow, Hits, Roll, RoundsHurt, Shot};
use crate::scenario::{Consequence, Grip, Reaction, Save, TraitId, Trigger, Whom};

/// What comes of a hit besides its damage.
#[derive(Clone, Copy)]
pub struct Rider {
    /// A bit for each face of the d20 on which anything may; 0 is for a hit that needs no roll.
    pub faces: u32,
    /// It is not even tried on one whom the blow has slain.
    pub spares_the_slain: bool,
    /// `None` if only the plain rules can play it.
    pub stop: Option<Stop>,
}

impl Rider {
    const UNUSUAL: Self = Self { faces: u32::MAX, spares_the_slain: false, stop: None };
}

/// A chance that the victim is out of the fight, for a time or for good.
#[derive(Clone, Copy)]
pub struct Stop {
    /// The d20 that avoids it, if any is rolled.
    pub save: Option<i32>,
    pub condition: TraitId,
    /// The trait and the effect that give its length.
    pub of: TraitId,
    pub effect: u32,
}

/// Whether a formula reads nothing but what is known before the fight, and these.
fn reads_only(formula: &Formula, more: &[CreatureFact]) -> bool {
    let is_known = |name: usize| name < CreatureFact::FIXED.len() || more.iter().any(|&fact| fact as usize == name);
    formula.names().into_iter().all(|(name, _)| is_known(name))
}

/// The same for several, none of which may roll dice.
fn are_sure<'f>(formulas: impl IntoIterator<Item = &'f Formula>, more: &[CreatureFact]) -> bool {
    formulas.into_iter().all(|formula| reads_only(formula, more) && !formula.rolls_dice())
}

/// The parts of a troop's traits that act on any of some triggers.
fn reacting<'e>(troop: &'e Troop, on: &'e [Trigger]) -> impl Iterator<Item = &'e Part> {
    let parts = troop.parts.reacting.in_force(troop.conditions);
    parts.filter(|part| on.iter().any(|&trigger| part.modifiers.triggers.has(trigger)))
}

/// What one of a troop gets back as a round ends, by the rounds that it has been hurt. `None` if more happens than that.
pub fn healing(probe: &mut Fight<Seeded>, troop: &Troop) -> Option<Vec<i32>> {
    let [part] = reacting(troop, &[Trigger::EndOfRound]).collect::<Vec<_>>()[..] else { return None };
    let (Reaction { on, when, costs, needs_a_hit, effect: rule, .. }, effect) = part.reaction_at(troop.level)?;
    let is_plain = (*on, *costs, *needs_a_hit, rule.save, rule.grip) == (Whom::Owner, 0, false, Save::None, Grip::None)
        && matches!(rule.consequences[..], [Consequence::Healing(_)])
        && are_sure(rule.formulas().chain(when), &[RoundsHurt])
        && probe.encounter.effects[effect as usize].dice.as_ref().is_none_or(|dice| dice.roll().count == 0)
        && triggers::answers(part, troop.kinds);
    let (id, now) = (troop.members.start, Act::interval(Tick::LONG_AGO));
    let by_rounds_hurt = (0..=probe.encounter.traits.most_rounds_hurt).map(|rounds_hurt| {
        let vitals = &mut probe.state[id].vitals;
        (vitals.hp, vitals.full_hp, vitals.rounds_hurt, vitals.out_at) = (1, i32::MAX, rounds_hurt, Tick::NEVER);
        vitals.status = Status::Standing;
        triggers::set_off(probe, id, part, Cause::new(&now, id, 0));
        probe.state[id].vitals.hp - 1
    });
    let healing = is_plain.then(|| by_rounds_hurt.collect());
    probe.state.copy(probe.opening);
    healing.filter(|_| probe.fault.is_none())
}

pub struct Riders<'a, 'e> {
    pub probe: &'a mut Fight<'e, Seeded>,
}

impl Riders<'_, '_> {
    /// Laid out as the chances are; empty if there is none.
    pub fn all(&mut self, tables: &Tables) -> Vec<Option<Rider>> {
        let (troops, mut all) = (&self.probe.encounter.troops, Vec::new());
        for troop in troops {
            for (attack, part) in troop.melee.iter().flat_map(|weapon| &weapon.attacks).zip(0..) {
                for foe in troops {
                    let act = Act::untimed(ActKind::Blow, troop.members.start, foe.members.start);
                    let rider = (foe.side != troop.side).then(|| self.on(&Act { part, ..act }, attack)).flatten();
                    let chances = &tables.chances[all.len()..][..WAYS_IN.len()];
                    all.extend(chances.iter().map(|own| rider.filter(|_| !own.is_warded_off)));
                }
            }
        }
        if all.iter().all(Option::is_none) { Vec::new() } else { all }
    }

    fn on(&mut self, act: &Act, attack: &Attack) -> Option<Rider> {
        use Trigger::*;
        let [troop, foe] = [act.actor, act.target].map(|id| self.probe.encounter.troop(id));
        let answers = |part: &Part, kinds: Kinds| triggers::answers(part, kinds);
        let is_felt = reacting(foe, &[AboutToBeHit, BeingHit, TakingDamage, Falling])
            .any(|part| answers(part, troop.kinds | attack.kinds) || answers(part, troop.kinds));
        let own: Vec<&Part> =
            reacting(troop, &[AboutToHit, Hitting, Felling]).filter(|part| answers(part, foe.kinds)).collect();
        match own[..] {
            [] if !is_felt => None,
            [part] if !is_felt && part.modifiers.triggers.has(Hitting) => {
                Some(self.try_out(act, part).filter(|_| self.probe.fault.is_none()).unwrap_or(Rider::UNUSUAL))
            }
            _ => Some(Rider::UNUSUAL),
        }
    }

    fn try_out(&mut self, act @ &Act { actor, target, part: nth, .. }: &Act, part: &Part) -> Option<Rider> {
        let probe = &mut *self.probe;
        let (reaction, index) = part.reaction_at(probe.encounter.troop(actor).level)?;
        let effect = &probe.encounter.effects[index as usize];
        if (reaction.on, reaction.costs) != (Whom::Foe, 0)
            || !are_sure(&reaction.when, &[Blow, Shot, CreatureFact::Attack, Hits, Roll])
            || triggers::is_idle(probe, effect, target)
        {
            return None;
        }
        let mut faces = 0;
        let is_sure_whom = are_sure(&effect.rule.affects, &[]);
        for (face, hits) in (0..=20).flat_map(|face| (1..=nth + 1).map(move |hits| (face, hits))) {
            probe.state[actor].this_round.hits = hits;
            let numbers = AttackFacts { roll: face, ..AttackFacts::default() };
            let cause = Cause { numbers, ..Cause::new(act, target, 0) };
            let mut resolution = Resolution::new(probe, index, actor, act, Some((part.of, cause)));
            let is_due = resolution.is_due(probe, reaction, target);
            faces |= u32::from(is_due && (!is_sure_whom || resolution.works_on(probe, target))) << face;
        }
        let status = std::mem::replace(&mut probe.state[target].vitals.status, Status::Slain);
        let spares_the_slain = triggers::is_idle(probe, effect, target);
        probe.state[target].vitals.status = status;
        let goes_by_hits = reaction.when.as_ref().is_some_and(|when| when.reads(Hits as usize));
        let stop = self.stop(act, part.of, reaction, index).filter(|_| is_sure_whom && !goes_by_hits);
        Some(Rider { faces, spares_the_slain, stop })
    }

    fn stop(&mut self, act: &Act, of: TraitId, reaction: &Reaction, index: u32) -> Option<Stop> {
        let (probe, victim): (_, Id) = (&mut *self.probe, act.target);
        let (encounter, rule) = (probe.encounter, &reaction.effect);
        let effect = &encounter.effects[index as usize];
        let [Consequence::Condition { which, ref rounds, on_save: false }] = rule.consequences[..] else { return None };
        let known = [Blow, Shot, CreatureFact::Attack];
        let is_plain = !reaction.needs_a_hit
            && rule.grip == Grip::None
            && matches!(rule.save, Save::None | Save::Negates)
            && encounter.rules.options.saves.succeeds.is_none()
            && are_sure(rule.save_when.iter().chain(&rule.save_bonus), &known)
            && rounds.as_ref().is_none_or(|rounds| reads_only(rounds, &known))
            && protection::resistance(probe.view(), victim, effect.kinds, effect.level) == 0
            && only_stops(encounter, encounter.troop(victim), which);
        is_plain.then(|| {
            let mut resolution = Resolution::new(probe, index, act.actor, act, Some((of, Cause::new(act, victim, 0))));
            let (bonus, kinds) = (resolution.save_bonus(probe, victim), resolution.kinds(probe));
            let save = bonus.map(|bonus| protection::needed_to_save(probe.view(), victim, effect, kinds, bonus, false));
            Stop { save, condition: which, of, effect: index }
        })
    }
}
