//! Summonings, walls and the ways out of a fight.

use super::super::appraisal::health;
use super::super::choice::GETTING_AWAY;
use super::super::estimates::Prospect;
use super::super::forecast::segments;
use super::super::{Player, Policy};
use super::{Casting, Outlook};
use crate::engine::questions::{View, reach, summoned, walls};
use crate::engine::state::{Doubt, Zone};
use crate::engine::tables::{Id, REACH};
use crate::scenario::{Action, Summons, Wall};

/// The share of its hit points that a creature will give to get through a wall.
const WORTH_CROSSING: f32 = 0.5;
/// What it is worth to keep a foe out of the fight until its friends are beaten, against felling it.
const FOR_LATER: f32 = 0.5;
/// The share of its hit points under which a caster leaves a lost fight.
const TIME_TO_GO: f32 = 0.5;

impl Policy {
    /// Whether a figure would pass through a wall that harms it, and not wait for it to go.
    pub fn dares(&self, view: View, id: Id, wall: &Zone) -> bool {
        let wound = || Prospect::of_effect(view, wall.source, wall.effect, id, false).damage();
        let player = Player::new(view, self, id);
        player.is_heedless()
            || player.figure.side != view.state[wall.source].side
                && player.would_cross(wound(), view.state.hit_points(id) as f32)
    }

    /// Whether a figure stays where a wall scorches it.
    pub fn bears_the_heat(&self, view: View, id: Id, wall: &Zone) -> bool {
        Player::new(view, self, id).is_heedless() || reach::is_beset(view.state, id) && self.dares(view, id, wall)
    }
}

impl Player<'_> {
    /// Whether every foe is beyond a wall that it cannot pass, or will not.
    pub fn is_walled_off(&self) -> bool {
        let (view, id) = (self.view, self.id);
        walls::all(view.state).next().is_some() && {
            let [least, most] = walls::bounds(view, self.figure.place.at, |wall| self.policy.dares(view, id, wall));
            !self.foes().iter().any(|&foe| (least - REACH..=most + REACH).contains(&view.state[foe].place.at))
        }
    }

    /// It is mindless, or has been told where to go or stand.
    fn is_heedless(&self) -> bool {
        use Action::{Auto, Cast, Drink, Flee, Parley, TurnUndead, Use};
        self.view.encounter.combatant(self.id).mindless
            || !matches!(self.action(), Auto | Cast | Use | Drink | TurnUndead | Parley | Flee)
    }

    fn would_cross(&self, wound: f32, hp: f32) -> bool {
        self.troop.melee.is_some() && !self.troop.stays_back && wound < WORTH_CROSSING * hp
    }
}

impl Casting<'_> {
    /// The least that one in `cast` is worth, since it need only be able to work.
    fn at_least(&self) -> f32 {
        if self.is_listed() { f32::EPSILON } else { 0.0 }
    }

    fn is_hopeless(&self) -> bool {
        self.caster.appraisal.is_hopeless(self.caster.view, self.caster.figure.side)
    }

    /// To add a share to one's own side is as good as to take it from the foe, for as much of the fight as they are there.
    pub(super) fn summoning(&self, summons: &Summons) -> Option<Outlook> {
        let (view, appraisal, level) = (self.caster.view, self.caster.appraisal, self.effect()?.level);
        let (strengths, ours) =
            (self.caster.policy.estimates.strengths(view.encounter), &appraisal.totals[self.caster.figure.side]);
        let (mut worth, mut shares) = (0.0, 0.0);
        for (creature, troop) in summoned::rows(view.encounter, self.caster.figure.troop, summons) {
            let own = &strengths[usize::from(view.state[summoned::uncalled(view.state, troop)?].troop)];
            let (number, share) = (creature.usual_number(level) as f32, creature.share(level) as f32);
            let power = number * (own.blows.max(own.shots[2]) + own.besides) / ours.power;
            let staying = number * own.hit_points * own.toughness / ours.staying;
            worth += share * (power / (1.0 + power) + staying / (1.0 + staying));
            shares += share;
        }
        let [comes_in, stays] = summons.usual_rounds(level).map(|rounds| rounds as f32);
        // They are of no use until a wall that parts the sides is gone.
        let wall = walls::all(view.state)
            .filter(|_| self.caster.is_walled_off())
            .map(|own| own.rounds.unwrap_or(u16::MAX))
            .max();
        let stays = (stays - (f32::from(wall.unwrap_or(0)) - comes_in).max(0.0)).max(0.0);
        // Sides that are still apart will fight for that much longer.
        let (fight, approach) = (2.0 * appraisal.horizon, f32::from(!reach::have_met(view.state)));
        let there = (fight + approach - comes_in - (self.rounds() - 1.0)).clamp(0.0, fight).min(stays) / fight;
        let worth = (shares > 0.0).then(|| f32::from(summons.chance) / 100.0 * there * worth / shares)?;
        Some(Outlook::new(worth.max(self.at_least()), self.caster.ordered_aim()))
    }

    /// A wall is worth the harm that it does, and the foes whom it keeps from their friends. One that only puts the fight
    /// off is worth nothing, and one that ends it in a draw is kept for a fight that is lost.
    pub(super) fn walling(&self, wall: &Wall) -> Option<Outlook> {
        let (view, appraisal, side) = (self.caster.view, self.caster.appraisal, self.caster.figure.side);
        let (scenario, level) = (&view.encounter.scenario, self.effect()?.level);
        let site = walls::site(view, self.caster.id, wall, self.castable.range, None)
            .filter(|_| wall.shuts_the_way(level, scenario.width, scenario.height))?;
        let (mut harm, mut kept_off, mut others, mut in_time) = (0.0, 0.0, 0.0, 1.0_f32);
        for &foe in self.caster.foes().iter().filter(|&&foe| reach::has_a_line(view.state, self.caster.id, foe)) {
            let (rating, course, other) =
                (appraisal.of(foe), appraisal.course(foe), Player::new(view, self.caster.policy, foe));
            let depth = reach::forwardness(side, view.state[foe].place.at - site);
            if depth < 0 || course.is_beset {
                others += rating.weight;
                continue;
            }
            let prospect = self.prospect(foe);
            if wall.is_solid || !other.is_heedless() && !other.would_cross(prospect.damage(), rating.hp) {
                kept_off += rating.weight;
            } else {
                others += rating.weight;
                harm += f32::from(course.pace > 0) * rating.wounded_by(prospect.wounds(rating.hp)) * rating.unclaimed;
            }
            if let Some(key) = appraisal.blow_key(view, foe).filter(|_| course.pace > 0) {
                let too_near = segments(course.gap - REACH, course.pace + appraisal.front(side).fastest);
                let has_come = appraisal.chances.has_moved(view.encounter, key.with_contact(0), too_near, self.key);
                in_time = in_time.min(1.0 - has_come);
            }
        }
        let parting = match wall.rounds(level) {
            None if wall.is_solid => f32::from(others == 0.0 && self.is_hopeless()) * kept_off.min(GETTING_AWAY),
            _ => FOR_LATER * f32::min(kept_off, others),
        };
        let outlook = Outlook::new((harm + parting).max(self.at_least()), self.caster.ordered_aim());
        Some(Outlook { finds_them: in_time, doubt: Doubt::TooLate, ..outlook })
    }

    /// Nobody leaves a fight that could be won, or before it has come to harm.
    pub(super) fn leaving(&self) -> Outlook {
        let (caster, view) = (&self.caster, self.caster.view);
        let is_time = self.is_hopeless() && health(view, caster.figure) < TIME_TO_GO;
        Outlook::new(if is_time { GETTING_AWAY } else { self.at_least() }, caster.ordered_aim())
    }
}
