//! Magic for oneself or a friend: who should have it.

use super::{Casting, Outlook};
use crate::engine::questions::reach;
use crate::engine::tables::{FOOT, Id, Inches, REACH};
use crate::scenario::{Aim, Mark};

impl Casting<'_> {
    /// How far in front of the caster a friend should be after so many segments.
    pub(super) fn ahead_after(&self, friend: Id, segments: i32) -> Inches {
        let (caster, course) = (self.caster.player, self.caster.appraisal.course(friend));
        let goes = if friend == caster.id { 0 } else { (segments * course.pace).min(course.gap - REACH).max(0) };
        reach::forwardness(caster.figure.side, caster.view.state[friend].place.at - caster.figure.place.at) + goes
    }

    pub(super) fn on_friends(&self) -> Option<Outlook> {
        let (caster, range) = (&self.caster, self.castable.range);
        let (state, aim) = (caster.view.state, caster.ordered_aim());
        if self.is_on_itself() {
            // What is laid on the ground falls on everyone who stands there.
            let worth = |id: Id| self.worth_on(id, self.prospect(id));
            let about = |feet| state.everyone().filter(|&id| caster.gap_to(id) <= feet * FOOT).map(worth).sum();
            let ground = self.castable.effect.as_ref()?.0.ground;
            return Some(Outlook::new(ground.map_or_else(|| worth(caster.id), about), aim));
        }
        let (friends, prospects) = (&state.lines[caster.figure.side], self.prospects);
        let has_a_named = friends.iter().any(|&id| aim == Aim::Named(state[id].troop) && caster.gap_to(id) <= range);
        let (mut best, mut farther, mut sum, mut shares) = (None::<(f32, Id)>, None::<(f32, Id)>, 0.0, 0.0);
        for &id in friends {
            let prospect = &prospects[usize::from(state[id].troop)];
            let worth = self.worth_on(id, prospect);
            let is_in_range = self.ahead_after(id, self.key.time().min(10).into()).abs() <= range;
            if is_in_range {
                (sum, shares) = (sum + worth, shares + prospect.share);
            }
            let kept = if is_in_range { &mut best } else { &mut farther };
            if worth > kept.map_or(0.0, |(most, _)| most) && (!has_a_named || aim == Aim::Named(state[id].troop)) {
                *kept = Some((worth, id));
            }
        }
        let gap = |id: Id| caster.appraisal.course(id).gap;
        match (best, farther) {
            (Some((_, id)), _) if self.prospect(id).share < 1.0 => Some(Outlook::new(sum / f32::max(shares, 1.0), aim)),
            (Some((worth, id)), _) => Some(Outlook::new(worth, caster.aim_at(id, Mark::Any))),
            // A healer walks up to a friend who is farther forward.
            (None, Some((worth, id)))
                if self.prospect(id).healing > 0.0 && gap(id) < gap(caster.id) && caster.gap_to(id) > range =>
            {
                let within = gap(caster.id) - (caster.gap_to(id) - range);
                Some(Outlook { finds_them: 0.0, wants_to_be_within: Some(within), ..Outlook::new(worth, aim) })
            }
            _ => None,
        }
    }
}
