//! Magic that is aimed at foes: the best mark for it, or the best place.

use smallvec::SmallVec;

use super::super::Player;
use super::super::appraisal::IN_A_MELEE;
use super::super::estimates::{Change, usual_coverage};
use super::super::forecast::{LATER, segments};
use super::{Casting, Outlook};
use crate::engine::questions::area::{Miss, Placement};
use crate::engine::questions::reach::Radius;
use crate::engine::questions::{enchantments, reach, spellwork, targets};
use crate::engine::state::{Doubt, Tick};
use crate::engine::tables::{FOOT, Few, Id, Inches, REACH, TimingKey, Wits};
use crate::scenario::{Aim, Mark, Shape};

/// The chance that dispelling undoes what it catches.
const DISPELS: f32 = 0.5;
/// The share of a sleep that is undone once one foe is free to wake another, who wakes the next.
const WOKEN: f32 = 0.5;

impl Casting<'_> {
    /// Each foe on whom it would tell, with what that is worth. It may be of use only on those who are clear of melee.
    fn marks(&self, must_be_clear: bool) -> Few<(Id, f32)> {
        let (view, prospects, mut marks) = (self.caster.view, self.prospects, Few::new());
        let is_a_flask = self.is_kept_out_of_melee();
        if is_a_flask && self.caster.appraisal.course(self.caster.id).is_beset {
            return marks;
        }
        let must_be_clear = must_be_clear || is_a_flask;
        for &foe in self.caster.foes() {
            let is_open = (!must_be_clear || !self.caster.appraisal.course(foe).is_beset)
                && reach::sees(view.state, self.caster.id, foe)
                && reach::has_a_line(view.state, self.caster.id, foe);
            let worth = if is_open { self.worth_on(foe, &prospects[usize::from(view.state[foe].troop)]) } else { 0.0 };
            if worth > 0.0 {
                marks.push((foe, worth));
            }
        }
        marks
    }

    fn is_kept_out_of_melee(&self) -> bool {
        spellwork::is_kept_out_of_melee(self.caster.view, self.caster.id, self.castable)
    }

    /// Nobody counts on an archer or a caster to come forward.
    fn keeps_its_post(&self, foe: Id) -> bool {
        let (other, appraisal) = (Player::new(self.caster.view, self.caster.policy, foe), self.caster.appraisal);
        other.has_a_bow_in_hand() && appraisal.course(foe).gap <= other.troop.ranges[2]
            || appraisal.of(foe).best_magic.is_some()
    }

    /// The chance that a foe is within so far of the caster when the spell goes off.
    fn comes_within(&self, foe: Id, range: Inches) -> f32 {
        let (view, appraisal) = (self.caster.view, self.caster.appraisal);
        let (short_by, course) = (self.caster.gap_to(foe) - range, appraisal.course(foe));
        if short_by <= 0 {
            return 1.0;
        }
        if self.keeps_its_post(foe) {
            return 0.0;
        }
        // It stops at the first of the caster's friends.
        let wanted = segments(short_by, course.pace);
        match appraisal
            .blow_key(view, foe)
            .filter(|_| wanted <= course.contact && short_by <= course.gap - REACH && wanted < LATER)
        {
            Some(key) => appraisal.chances.has_moved(view.encounter, key.with_contact(0), wanted, self.key),
            None => 0.0,
        }
    }

    /// How near the nearest foe will be, when the caster has come within so far of this one.
    fn within(&self, foe: Id, range: Inches) -> Option<Inches> {
        let short_by = self.caster.gap_to(foe) - range;
        (short_by > 0).then(|| self.caster.appraisal.course(self.caster.id).gap - short_by)
    }

    /// Whether it is laid on the ground, and cannot be put far enough off to spare a friend whom it would affect.
    fn would_cover_a_friend(&self) -> bool {
        let caster @ Player { view, figure, .. } = self.caster.player;
        let Some(((delivery, _), effect)) = self.castable.effect.as_ref().zip(self.effect()) else { return false };
        let Some(feet) = delivery.ground.filter(|_| !caster.troop.friendly_fire) else { return false };
        view.state.lines[figure.side].iter().any(|&friend| {
            self.ahead_after(friend, 10) >= self.castable.range - feet * FOOT
                && spellwork::affects_now(view, delivery, effect, friend)
        })
    }

    pub(super) fn at_a_mark(&self) -> Option<Outlook> {
        if self.would_cover_a_friend() {
            return None;
        }
        let (view, range, marks) = (self.caster.view, self.castable.range, self.marks(false));
        let is_named = |foe: Id| self.caster.ordered_aim() == Aim::Named(view.state[foe].troop);
        let has_a_named = self.caster.foes().iter().any(|&foe| is_named(foe));
        // Having to wait for a mark halves its worth.
        let soon = |foe: Id, least: f32| self.comes_within(foe, range).max(least);
        let best = |least: f32| {
            let open = marks.iter().filter(|&&(foe, _)| !has_a_named || is_named(foe));
            let ranked = open.map(|&(foe, worth)| (worth * soon(foe, least), (foe, worth)));
            let (_, mark) = ranked.reduce(|best, own| if own.0 > best.0 { own } else { best })?;
            self.at(mark, &marks).map(|outlook| (outlook.worth * soon(mark.0, 0.5), outlook))
        };
        // A spell that takes several may do as much at one who is in range already.
        let (worth, outlook) = best(0.5)?;
        let nearer = outlook.wants_to_be_within.and_then(|_| best(0.0)).filter(|&(own, _)| own > worth);
        Some(nearer.map_or(outlook, |(_, outlook)| outlook))
    }

    /// What it would do to one of its `marks`, and to those about that one.
    fn at(&self, (mark, worth): (Id, f32), marks: &[(Id, f32)]) -> Option<Outlook> {
        let (view, range) = (self.caster.view, self.castable.range);
        let (effect, prospect) = (self.effect()?, self.prospect(mark));
        let share = |foe: Id| match self.prospect(foe) {
            own if !effect.shares.is_empty() => (self.caster.appraisal.of(foe).hp / own.damage()).min(1.0),
            own => own.share,
        };
        let mut worth = worth / share(mark).max(1.0);
        if share(mark) < 1.0 {
            let ground = self.castable.effect.as_ref()?.0.ground;
            let about =
                Radius::new(&view.state[mark], ground.map_or(targets::NEAR_THE_MARK, |feet| 2 * feet * FOOT), None);
            let others = marks.iter().filter(|&&(foe, _)| foe != mark && about.takes_in(&view.state[foe]));
            let (sum, shares) =
                others.fold((0.0, 0.0), |(sum, shares), &(foe, worth)| (sum + worth, shares + share(foe)));
            worth += sum * ((1.0 - share(mark)) / f32::max(shares, f32::MIN_POSITIVE)).min(1.0);
            // A fog hides those foes whom it does not hinder.
            let covered =
                self.caster.foes().iter().filter(|&&foe| ground.is_some() && about.takes_in(&view.state[foe]));
            worth += covered.map(|&foe| self.worth_on(foe, self.prospect(foe)).min(0.0)).sum::<f32>();
        }
        let which = if prospect.damage() > 0.0 { Mark::MostHurt } else { Mark::LeastHurt };
        let outlook = Outlook::new(worth, self.caster.aim_at(mark, which));
        let woken = self.share_woken(mark);
        let too_late = if self.is_kept_out_of_melee() { self.caster.joins_before(mark, self.key) } else { 0.0 };
        Some(Outlook {
            finds_them: (self.comes_within(mark, range) - too_late).max(0.0) * (1.0 - woken),
            doubt: match () {
                _ if woken > 0.0 => Doubt::Woken,
                _ if too_late > 0.0 => Doubt::TooLate,
                _ => Doubt::OutOfRange,
            },
            wants_to_be_within: self.within(mark, range),
            ..outlook
        })
    }

    /// The share of its sleepers who should be woken by those who have no room to fight.
    fn share_woken(&self, mark: Id) -> f32 {
        let (view, prospect) = (self.caster.view, self.prospect(mark));
        let can_be_roused = |own: &Change| view.encounter.traits[own.condition].modifiers.can_be_roused;
        let would_wake =
            view.troop(mark).wits != Wits::Beast && self.caster.appraisal.front(view.state[mark].side).beset > 0.0;
        if !would_wake || !prospect.changes.iter().flatten().any(can_be_roused) {
            return 0.0;
        }
        let idle = self.caster.foes().len() as f32 - 1.0 / prospect.share - self.caster.abreast(view.state[mark].size);
        WOKEN * idle.clamp(0.0, 1.0)
    }

    pub(super) fn on_an_area(&self, to_beat: f32) -> Option<Outlook> {
        let (view, appraisal, area) = (self.caster.view, self.caster.appraisal, self.castable.area.as_ref()?);
        let (is_in_the_open, is_careful) = (view.encounter.scenario.width.is_none(), !self.caster.troop.friendly_fire);
        // A burst cannot part two who are in melee.
        let marks = self.marks(area.shape == Shape::Burst && is_careful && is_in_the_open);
        let all: f32 = marks.iter().map(|&(_, worth)| worth).sum();
        let nearest =
            marks.iter().map(|&(foe, _)| foe).min_by_key(|&foe| self.caster.gap_to(foe)).filter(|_| all > to_beat)?;
        let mut by_figure: SmallVec<[f32; 64]> = SmallVec::from_elem(0.0, view.state.figures.len());
        marks.iter().for_each(|&(foe, worth)| by_figure[usize::from(foe)] = worth);
        let worth_of = |id: Id| by_figure[usize::from(id)];
        let placement = Placement::now(self.caster.id, self.caster.ordered_aim(), self.castable.range);
        let shares = |ids: &mut dyn Iterator<Item = Id>| ids.map(|id| self.prospect(id).share).sum::<f32>().max(1.0);
        let as_usual =
            || all * usual_coverage(self.castable, marks.len() as f32) / shares(&mut marks.iter().map(|&(foe, _)| foe));
        // Friends who go forward will be among the foes by the time that it has walked into range.
        let ours = appraisal.front(self.caster.figure.side);
        let are_mixed = ours.beset + ours.goers > f32::from(appraisal.course(self.caster.id).pace > 0);
        match area.aim(view, &placement, worth_of) {
            Ok(covered) => {
                let is_a_friend = |id: Id| view.state[id].side == self.caster.figure.side;
                let worth =
                    |&id: &Id| if is_a_friend(id) { self.worth_on(id, self.prospect(id)) } else { worth_of(id) };
                let (sum, in_time) = covered.iter().fold((0.0, 0.0), |(sum, in_time), id| {
                    let worth = worth(id);
                    (
                        sum + worth,
                        in_time + worth * if worth > 0.0 && is_careful { self.is_clear_by_then(*id) } else { 1.0 },
                    )
                });
                let share = area.share_caught(view, &covered) as f32 / shares(&mut covered.iter().copied());
                // If they part before it goes off, it follows the kind that is worth most in all.
                let mut kinds: Few<(Id, f32)> = Few::new();
                for id in &covered {
                    match kinds.iter_mut().find(|(first, _)| view.troop(*first).band == view.troop(*id).band) {
                        Some((_, sum)) => *sum += worth(id),
                        None => kinds.push((*id, worth(id))),
                    }
                }
                let (mark, _) = kinds.into_iter().reduce(|best, own| if own.1 > best.1 { own } else { best })?;
                let outlook = Outlook::new(sum * share, self.caster.aim_at(mark, Mark::Any));
                Some(Outlook { finds_them: (in_time / sum).clamp(0.0, 1.0), doubt: Doubt::TooLate, ..outlook })
            }
            // From the front rank, a cone has nobody in its way.
            Err(miss @ (Miss::OutOfRange | Miss::FriendsInTheWay))
                if area.shape == Shape::Cone
                    && (miss == Miss::FriendsInTheWay || appraisal.front(self.caster.figure.side).beset > 0.0) =>
            {
                let outlook = Outlook::new(as_usual(), self.caster.ordered_aim());
                Some(Outlook { finds_them: 0.0, wants_to_be_within: Some(REACH), steps_up: true, ..outlook })
            }
            // So it walks up only for those who keep behind the melee.
            Err(_) if area.shape == Shape::Burst && is_careful && are_mixed && appraisal.course(nearest).pace == 0 => {
                let front =
                    appraisal.forecast.knots[self.caster.figure.side.other()].iter().map(|own| own.gap).min()?;
                let is_clear = |foe: Id| appraisal.course(foe).pace == 0 && appraisal.course(foe).gap >= front + REACH;
                // Between walls, so can the rear rows of a crowd.
                let is_deep = marks.len() as f32 > 2.0 * self.caster.abreast(view.state[nearest].size);
                let clear = marks.iter().filter(|&&(foe, _)| is_deep || is_clear(foe));
                let mark = clear.clone().map(|&(foe, _)| foe).min_by_key(|&foe| self.caster.gap_to(foe))?;
                let share = (clear.map(|&(_, worth)| worth).sum::<f32>() / all).min(IN_A_MELEE);
                let outlook = Outlook::new(share * as_usual(), self.caster.ordered_aim());
                let within = self.within(mark, self.castable.range)?;
                Some(Outlook { finds_them: 0.0, wants_to_be_within: Some(within), ..outlook })
            }
            Err(Miss::OutOfRange) => {
                // What starts at its caster must reach the second rank too, and has friends in its way once foes come.
                let starts_here = self.castable.starts_at_its_caster();
                let range = if starts_here { area.length - REACH } else { self.castable.range };
                let comes = match area.shape {
                    _ if starts_here => 0.0,
                    _ if self.bars_the_way() => f32::from(appraisal.course(nearest).pace > 0),
                    Shape::Burst if area.holds.is_infinite() => 0.0,
                    _ => self.comes_within(nearest, area.farthest(range)),
                };
                let share = if are_mixed && is_careful && comes == 0.0 { IN_A_MELEE } else { 1.0 };
                let outlook = Outlook::new(share * as_usual(), self.caster.ordered_aim());
                let finds_them = (comes - (1.0 - self.is_clear_by_then(nearest))).max(0.0);
                Some(Outlook { finds_them, wants_to_be_within: self.within(nearest, range), ..outlook })
                    .filter(|_| range > REACH)
            }
            Err(_) => None,
        }
    }

    /// Whether it stays, and fills a corridor, so that those who come must pass through it.
    fn bars_the_way(&self) -> bool {
        let stays = self
            .castable
            .effect
            .as_ref()
            .is_some_and(|(own, _)| own.area.as_ref().is_some_and(|area| area.stays.is_some()));
        stays
            && self.castable.area.as_ref().is_some_and(|area| area.fills_the_way(&self.caster.view.encounter.scenario))
    }

    /// The chance that the area can still take a foe, and no friend, when it goes off.
    fn is_clear_by_then(&self, foe: Id) -> f32 {
        let (view, appraisal, side) = (self.caster.view, self.caster.appraisal, self.caster.figure.side);
        let (course, ours) = (appraisal.course(foe), appraisal.front(side));
        let (chances, own) = (&appraisal.chances, appraisal.course(self.caster.id));
        let Some(key) = appraisal.blow_key(view, foe) else { return 1.0 };
        let after = |segments: i32| chances.has_moved(view.encounter, key.with_contact(0), segments, self.key);
        let others_go = ours.goers > f32::from(own.pace > 0);
        let is_in_front = || appraisal.forecast.knots[side].iter().all(|knot| knot.gap >= own.gap);
        1.0 - match self.castable.area.as_ref().map(|area| area.shape) {
            _ if course.is_beset => 0.0,
            Some(Shape::Burst) if view.state[foe].this_round.dazed => self.recovers_and_charges_first(foe, key),
            Some(Shape::Burst) if course.strikes => chances.race(view.encounter, key, self.key).is_first,
            Some(Shape::Burst) if others_go && course.pace == 0 => after(segments(course.gap - REACH, ours.fastest)),
            Some(Shape::Cone) if others_go || !is_in_front() => after(1),
            _ => 0.0,
        }
    }

    /// The chance that a surprised foe, whose `blows` are timed so, has charged home before what is left of it is cast.
    fn recovers_and_charges_first(&self, foe: Id, blows: TimingKey) -> f32 {
        let (view, appraisal) = (self.caster.view, self.caster.appraisal);
        let run = reach::stride(&view.state[foe], view.troop(foe).charge);
        let contact = segments(appraisal.course(foe).gap - REACH, run);
        let left = self.key.time().saturating_sub(view.state.free_segments);
        if view.state.free_segments == 0 || left == 0 || contact == LATER || self.keeps_its_post(foe) {
            return 0.0;
        }
        let charge = blows.with_contact(contact as u8).with_charge(true).with_charging(true);
        appraisal.chances.race(view.encounter, charge, self.key.with_time(left).with_carried(true)).is_first
    }

    pub(super) fn dispelling(&self) -> Option<Outlook> {
        let (view, side) = (self.caster.view, self.caster.figure.side);
        let ends = self.effect()?.ends;
        if !view.state.figures.iter().any(|figure| figure.conditions.intersects(ends)) {
            return None;
        }
        let undone = |own: &enchantments::Enchantment| {
            let is_there = view.state[own.figure].stands_at(Tick::NEVER) || view.state.helpless.contains(&own.figure);
            let gain = if is_there { self.condition(own.figure, own.condition, f32::MAX) } else { 0.0 };
            if view.state[own.figure].side == side { -gain } else { gain }
        };
        let caught = enchantments::aim(view, self.caster.id, self.castable, None);
        Some(Outlook::new(DISPELS * caught.iter().map(undone).sum::<f32>(), self.caster.ordered_aim()))
    }
}
