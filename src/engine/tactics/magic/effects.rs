//! What it is worth to wound, cure or enchant one figure.

use super::super::choice::A_LIFE;
use super::super::estimates::{Change, Prospect};
use super::super::forecast::LATER;
use super::Casting;
use crate::engine::questions::reach::Radius;
use crate::engine::questions::{protection, spellwork};
use crate::engine::state::Row;
use crate::engine::tables::{Effect, Id};
use crate::rules::CreatureFact;
use crate::scenario::{Incapacity, Rest, TraitId, Trigger, Whom};

/// Nobody adds its spell to friends' that have this chance of giving the same condition.
const SEEN_TO: f32 = 0.7;
/// Nobody is reckoned to be in less danger than this, or more, against 1 for an even share of its side's.
const DANGER: [f32; 2] = [0.1, 1.5];
/// A side's strength is a product, so to halve its power costs it more than half as much again would add.
const HINDERING: f32 = 1.4;
/// A spell's wound that fells nobody counts for so much less, since its victim strikes as hard as before.
const STILL_STANDING: f32 = 0.3;

impl Casting<'_> {
    pub(super) fn effect(&self) -> Option<&Effect> {
        self.castable.effect.as_ref().map(|&(_, effect)| &self.caster.view.encounter.effects[effect as usize])
    }

    pub(super) fn prospect(&self, id: Id) -> &Prospect {
        &self.prospects[usize::from(self.caster.view.state[id].troop)]
    }

    /// What it is worth to the caster's side, if it falls on a figure of either.
    pub(super) fn worth_on(&self, id: Id, prospect: &Prospect) -> f32 {
        let (view, rating) = (self.caster.view, self.caster.appraisal.of(id));
        let Some((delivery, effect)) = self
            .castable
            .effect
            .as_ref()
            .map(|(delivery, effect)| (delivery, &view.encounter.effects[*effect as usize]))
        else {
            return 0.0;
        };
        let figure = &view.state[id];
        let only_cures = prospect.healing > 0.0 && effect.rule.consequences.len() == 1;
        if only_cures && !self.needs_a_cure(id, prospect.healing) {
            return 0.0;
        }
        let has_changed = figure.conditions != view.troop(id).conditions;
        if prospect.share == 0.0 && prospect.takes_hold == 0.0
            || has_changed && protection::is_proof(view, effect, id)
            || effect.is_choosy && !spellwork::affects_now(view, delivery, effect, id)
        {
            return 0.0;
        }
        if effect.is_choosy
            && self.will_be_in_melee(id)
            && effect.rule.affects.as_ref().is_some_and(|own| own.reads(CreatureFact::InMelee as usize))
        {
            return 0.0;
        }
        let wounds = prospect.wounds(rating.hp);
        let mut gain = -rating.wounded_by(wounds) * (1.0 - STILL_STANDING * (1.0 - wounds));
        if self.is_listed() && !effect.condition.is_empty() && !figure.conditions.intersects(effect.condition) {
            gain += if self.castable.is_helpful { f32::EPSILON } else { -f32::EPSILON } * prospect.takes_hold;
        }
        for change in prospect.changes.iter().flatten() {
            gain += self.change(id, change, prospect.worth);
        }
        gain = gain.max(-rating.weight);
        if prospect.healing > 0.0 && self.needs_a_cure(id, prospect.healing) {
            gain += self.cure(id, prospect.healing);
        }
        if figure.conditions.intersects(effect.ends) {
            gain -= self.ended(id, effect);
        }
        if figure.side == self.caster.figure.side {
            return gain;
        }
        let spoils = if rating.best_magic.is_some() && !figure.conditions.intersects(effect.condition) {
            prospect.takes_hold * self.caster.spoiling(id, self.key)
        } else {
            0.0
        };
        (spoils * (1.0 - rating.promise_of(effect.condition)) - gain) * rating.unclaimed
    }

    /// What the conditions that an effect would take from a figure are worth to its side.
    fn ended(&self, id: Id, effect: &Effect) -> f32 {
        let (traits, ended) = (&self.caster.view.encounter.traits, self.caster.view.state[id].conditions & effect.ends);
        traits.among(ended).map(|which| self.condition(id, which, f32::MAX)).sum()
    }

    fn will_be_in_melee(&self, id: Id) -> bool {
        self.caster.appraisal.course(id).contact < LATER
            || self.caster.appraisal.share_of_blows(self.caster.view, id, false) > 0.0
    }

    /// A cure is kept until all of it would be used, or half the friend's hit points are gone. One that could as well be
    /// cast after the fight is kept until a third are, and nobody stops fighting to tend itself for less than half.
    fn needs_a_cure(&self, id: Id, points: f32) -> bool {
        let vitals = &self.caster.view.state[id].vitals;
        let full_hp = vitals.full_hp as f32;
        let enough = match () {
            _ if self.is_listed() => points / 2.0,
            _ if id == self.caster.id && self.caster.appraisal.course(id).is_beset => full_hp,
            _ if self.caster.policy.next_rest.is_some_and(|rest| rest > Rest::None) => points.max(full_hp / 3.0),
            _ => points,
        };
        vitals.curable() as f32 >= enough.min(full_hp / 2.0) && !self.caster.appraisal.of(id).is_tended
    }

    fn cure(&self, id: Id, points: f32) -> f32 {
        let (vitals, rating) = (&self.caster.view.state[id].vitals, self.caster.appraisal.of(id));
        let (gained, [by_arms, by_magic]) = ((vitals.curable() as f32).min(points), self.danger(id));
        (rating.weight + A_LIFE) * gained / (vitals.hp.max(1) as f32 + gained) * (by_arms + by_magic).min(1.0)
    }

    /// How fast a figure should lose its staying to arms and to magic, against 1 for its side as a whole.
    fn danger(&self, id: Id) -> [f32; 2] {
        let (view, appraisal, side) = (self.caster.view, self.caster.appraisal, self.caster.view.state[id].side);
        let (ours, theirs, count) =
            (&appraisal.totals[side], &appraisal.totals[side.other()], view.state.lines[side].len() as f32);
        let course = appraisal.course(id);
        let blows = if course.pace > 0 {
            1.0 / appraisal.front(side).fighters.max(1.0)
        } else {
            appraisal.share_of_blows(view, id, true)
        };
        let from_afar = appraisal.front(side.other()).from_afar;
        let arms =
            blows * (theirs.power - theirs.magic - from_afar) + if course.is_beset { 0.0 } else { from_afar / count };
        let frailty = ours.staying / appraisal.of(id).staying / theirs.power;
        [(arms * frailty).clamp(DANGER[0], DANGER[1]), (theirs.magic / count * frailty).min(DANGER[1])]
    }

    /// What a condition that may come is worth to the side of the one who gets it.
    fn change(&self, id: Id, change: &Change, worth: Option<f32>) -> f32 {
        let (view, rating) = (self.caster.view, self.caster.appraisal.of(id));
        let bit = view.encounter.traits[change.condition].bit;
        let promise = rating.promise_of(bit);
        if change.chance == 0.0 || view.state[id].conditions.intersects(bit) || promise > SEEN_TO {
            return 0.0;
        }
        let change = &Change { chance: change.chance * (1.0 - promise), ..*change };
        let Some(worth) = worth else {
            return change.chance * (self.condition(id, change.condition, change.rounds) + self.spread(id, change));
        };
        let shift = self.caster.policy.estimates.shift(view.encounter, change.condition, view.state[id].troop);
        let is_a_boon = self.castable.is_helpful;
        let of_use = if shift.is_a_ward { self.danger(id)[0].min(1.0) } else { 1.0 };
        change.chance
            * worth
            * of_use
            * rating.weight
            * self.lasting(change.rounds, is_a_boon)
            * if is_a_boon { 1.0 } else { -1.0 }
    }

    /// The share of the rest of the fight that a condition lasts. A boon comes too late for much of this round.
    fn lasting(&self, rounds: f32, is_a_boon: bool) -> f32 {
        let appraisal = self.caster.appraisal;
        let is_joined = appraisal.forecast.fronts.0.iter().any(|front| front.strikers > 0.0);
        let left =
            if is_a_boon && is_joined { (appraisal.horizon - 0.5 * self.rounds()).max(0.0) } else { appraisal.horizon };
        rounds.min(left) / appraisal.horizon
    }

    /// What a condition is worth to the side of one who has it for so long.
    pub(super) fn condition(&self, id: Id, condition: TraitId, rounds: f32) -> f32 {
        let (view, appraisal) = (self.caster.view, self.caster.appraisal);
        let (figure, rating) = (&view.state[id], appraisal.of(id));
        let (shift, power) = (
            self.caster.policy.estimates.shift(view.encounter, condition, figure.troop),
            appraisal.totals[figure.side].power,
        );
        if shift.is_out {
            let is_for_good = view.encounter.traits[condition].modifiers.incapacity == Incapacity::Slain;
            return -rating.weight * if is_for_good { 1.0 } else { self.lasting(rounds, false) };
        }
        let rounds = if shift.ends_on_attacking { rounds.min(0.5) } else { rounds };
        // One who waits at the back of a corridor has no use for the first rounds.
        let waits = figure.this_round.row == Row::Back
            && rating.best_magic.is_none()
            && view.troop(id).missile.is_none()
            && figure.side != self.caster.figure.side;
        let rounds = if waits { (rounds - appraisal.horizon / 2.0).max(0.0) } else { rounds };
        let arms = (shift.arms - 1.0) * if shift.arms < 1.0 { HINDERING } else { 1.0 };
        let offence = (arms * rating.arms + (shift.magic - 1.0) * rating.magic) / power;
        let defence = if [shift.by_arms, shift.by_magic] == [1.0; 2] {
            0.0
        } else {
            let ([by_arms, by_magic], spared) = (self.danger(id), |ratio: f32| 1.0 - ratio.min(2.0));
            // One who is easier to hit is only the sooner done with.
            let share = if shift.by_arms > 1.0 { 0.5 } else { 1.0 };
            (share * spared(shift.by_arms) * by_arms + spared(shift.by_magic) * by_magic).min(1.0) * rating.weight
        };
        ((offence + defence) * self.lasting(rounds, offence + defence > 0.0)).max(-rating.weight)
    }

    /// What a condition is worth that gives others to those about its owner, as a prayer does, or takes them away.
    fn spread(&self, owner: Id, change: &Change) -> f32 {
        let (view, mut gain) = (self.caster.view, 0.0);
        for part in &view.encounter.traits[change.condition].parts {
            let Some((reaction, effect)) = part.reaction_at(view.troop(owner).level) else { continue };
            if !reaction.is_spread() || !matches!(reaction.trigger, Trigger::Start | Trigger::Always) {
                continue;
            }
            let (effect, radius) =
                (&view.encounter.effects[effect as usize], Radius::of_trait(&view.state[owner], reaction, None));
            let (side, sign) = if reaction.on == Whom::Friends {
                (view.state[owner].side, 1.0)
            } else {
                (view.state[owner].side.other(), -1.0)
            };
            let is_covered = |&&id: &&Id| {
                let figure = &view.state[id];
                radius.takes_in(figure)
                    && !figure.conditions.intersects(effect.condition)
                    && !protection::is_proof(view, effect, id)
                    && part.holds_against(view.troop(id).kinds)
                    && effect
                        .rule
                        .affects
                        .as_ref()
                        .is_none_or(|own| spellwork::extremes(view, effect, id, own) != [0.0; 2])
            };
            let worth = |&id: &Id| {
                let given = reaction.effect.condition().map_or(0.0, |given| self.condition(id, given, change.rounds));
                given - self.ended(id, effect)
            };
            gain += sign * view.state.lines[side].iter().filter(is_covered).map(worth).sum::<f32>();
        }
        gain
    }
}
