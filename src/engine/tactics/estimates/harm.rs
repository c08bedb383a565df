//! What one creature does to another in a round, with weapons, claws and gaze.

use super::{Prospect, chance_of, usual_hit_points};
use crate::engine::questions::facts::Subject;
use crate::engine::questions::{View, odds};
use crate::engine::tables::{Edge, Id, Part, Weapon};
use crate::formula::Loaded;
use crate::rules::CreatureFact;
use crate::scenario::{Incapacity, Reaction, Takes, Trigger, Whom};

/// How often a trait comes into play, if that depends on the dice or the round.
const SOMETIMES: f32 = 0.3;
/// What spreads is reckoned to take so many.
const USUAL_VICTIMS: usize = 2;

/// In hit points a round. What else a hit does, such as paralysis, counts as the hit points that it is as good as.
#[derive(Clone, Copy, Debug, Default)]
pub struct Harm {
    pub blows: Attacks,
    /// At point blank, and at short, medium and long range.
    pub shots: [Attacks; 4],
    /// By gaze and the like, whatever it declares.
    pub besides: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Attacks {
    pub points: f32,
    pub hits: f32,
}

impl Harm {
    pub fn new(view: View, id: Id, foe: Id) -> Self {
        let (troop, figure) = (view.troop(id), &view.state[id]);
        if figure.side == view.state[foe].side {
            return Self::default();
        }
        let can_act = figure.modifiers.incapacity == Incapacity::None;
        let with = |weapon: &Option<Weapon>, edge| {
            weapon
                .as_ref()
                .filter(|_| can_act)
                .map_or(Attacks::default(), |weapon| attacks(view, id, weapon, edge, foe))
        };
        // A trait that keeps its owner from acting may act in its place.
        let is_at_work =
            |part: &&Part| can_act || view.encounter.traits[part.of].modifiers.incapacity != Incapacity::None;
        let gaze = |part: &Part| {
            let (reaction, points) = reaction(view, id, part, foe, [Trigger::Gazing, Trigger::Declaring], [&[], &[]])?;
            Some(points * reaction.targets.unwrap_or(USUAL_VICTIMS).min(USUAL_VICTIMS) as f32)
        };
        Self {
            blows: with(&troop.melee, Edge::NONE),
            shots: troop.by_range.map(|edge| with(&troop.missile, edge)),
            besides: troop.parts.reacting.in_force(figure.conditions).filter(is_at_work).filter_map(gaze).sum(),
        }
    }

    /// By whichever means is best.
    pub fn most(&self) -> f32 {
        self.blows.points.max(self.shots[1].points) + self.besides
    }
}

fn attacks(view: View, id: Id, weapon: &Weapon, edge: Edge, foe: Id) -> Attacks {
    let (troop, figure, hp) = (view.troop(id), &view.state[id], usual_hit_points(view.encounter, foe));
    let is_a_shot = edge.exposure.to_a_missile;
    let sweep = troop.sweep.as_ref().filter(|_| !is_a_shot && view.troop(foe).is_swept);
    let rates = std::iter::once(&weapon.routines).chain(sweep).map(|own| own.rate(&figure.modifiers));
    let routines = rates.map(|rate| rate.attacks as f32 / rate.rounds as f32).fold(0.0, f32::max);
    let mut all = Attacks::default();
    for (attack, nth) in weapon.attacks.iter().zip(1..) {
        let odds = odds::odds(view, id, attack, foe, edge);
        // A house rule may hit where the table does not.
        let needed =
            if view.encounter.rules.options.attacks.hits.is_some() { odds.needed.min(20) } else { odds.needed };
        let hits = if odds.takes == Takes::Nothing { 0.0 } else { routines * chance_of(needed) };
        let roll = odds.dice.roll();
        let wound = (odds.damage(roll.least()) + odds.damage(roll.most())) as f32 / 2.0;
        let kind = if is_a_shot { CreatureFact::Shot } else { CreatureFact::Blow };
        let [worst, best] = [(needed, 1), (20, nth)].map(|(roll, so_far)| {
            let facts = [(kind, 1), (CreatureFact::Attack, nth), (CreatureFact::Needed, needed)];
            [&facts[..], &[(CreatureFact::Roll, roll), (CreatureFact::Hits, so_far)]].concat()
        });
        let rider = |part| Some(reaction(view, id, part, foe, [Trigger::Hitting], [&worst, &best])?.1);
        let riders: f32 = troop.parts.reacting.in_force(figure.conditions).filter_map(rider).sum();
        all.points += hits * (wound + riders).min(hp);
        all.hits += hits;
    }
    all
}

/// What a trait does to a foe each time that one of some triggers comes, going by the worst and the best of occasions.
fn reaction<'a, const N: usize>(
    view: View,
    id: Id,
    part: &'a Part,
    foe: Id,
    triggers: [Trigger; N],
    occasions: [&[(CreatureFact, i32)]; 2],
) -> Option<(&'a Reaction, f32)> {
    let (reaction, effect) = part.reaction_at(view.troop(id).level)?;
    let is_at_a_foe = matches!(reaction.on, Whom::Foe | Whom::Foes) && part.holds_against(view.troop(foe).kinds);
    if !triggers.contains(&reaction.trigger) || !is_at_a_foe {
        return None;
    }
    let holds = |high: bool| {
        let fact = |index: usize, of_target| {
            let subject =
                if of_target { Subject::alone(foe, &[]) } else { Subject::alone(id, occasions[usize::from(high)]) };
            subject.fact(view, index.into(), false)
        };
        reaction.when.as_ref().is_none_or(|when| when.evaluate(fact, &mut Loaded { high }) != Ok(0.0))
    };
    let often = [0.0, SOMETIMES, 1.0][usize::from(holds(false)) + usize::from(holds(true))];
    let prospect = Prospect::of_effect(view, id, effect, foe, reaction.needs_a_hit);
    let hp = usual_hit_points(view.encounter, foe);
    Some((reaction, often * hp * prospect.share_taken(view.encounter, hp)))
}
