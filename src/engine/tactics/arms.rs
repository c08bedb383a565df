//! What a blow, a shot or turning the undead is worth.

use super::Player;
use super::appraisal::A_POINT;
use super::choice::{Choice, GETTING_AWAY, NEXT_ROUND, Thinker};
use super::estimates::Harm;
use super::forecast::{LATER, abreast, segments};
use super::magic::Claim;
use super::side::TOO_FEW;
use crate::engine::questions::odds::BACKSTAB;
use crate::engine::questions::reach::Radius;
use crate::engine::questions::{legal, protection, reach, targets, undead};
use crate::engine::state::{Approach, Declaration, Doubt, Intent, Plan, Reason, Row, Zone};
use crate::engine::tables::{FOOT, Few, Id, Inches, MagicSet, REACH, TimingKey, Wits};
use crate::scenario::{Aim, Mark};
use crate::tables::{SetAgainst, Size};

/// How much of a blow is saved when it falls on one more body, and not on the same few.
const SHARING: f32 = 0.5;
/// Blows fall at random, and so wound many and fell few. They count for this much beside harm that is aimed.
const SCATTERED: f32 = 0.7;
/// The chance that what one walks to do is still there to be done.
const ON_ARRIVAL: f32 = 0.7;
/// A spell that is spoiled is worth this share of what it would have done, since its caster has others.
const SPOILING: f32 = 0.5;

impl Thinker<'_> {
    fn harms(&self) -> &[Harm] {
        self.policy.estimates.harms(self.view.encounter, self.figure.troop)
    }

    /// The worth of taking so many hit points from a foe.
    fn wounding(&self, foe: Id, points: f32) -> f32 {
        let rating = self.appraisal.of(foe);
        rating.wounded_by((points * self.appraisal.of(self.id).vigour / rating.hp).min(1.0)) * rating.unclaimed
    }

    /// The worth of spoiling a foe's spell of this round, if what is timed so should hit.
    pub fn spoiling(&self, foe: Id, key: TimingKey) -> f32 {
        let (other, rating) = (Player::new(self.view, self.policy, foe), self.appraisal.of(foe));
        let is_at_hand = |nth: u8| other.troop.magic[usize::from(nth)].farthest() >= self.appraisal.course(foe).gap;
        let Some((nth, _)) = rating.best_magic.filter(|&(nth, _)| other.can_lose(nth) && other.is_free()) else {
            return 0.0;
        };
        let menace = if is_at_hand(nth) { rating.menace } else { NEXT_ROUND * rating.menace };

        let race = self.appraisal.chances.race(self.view.encounter, key, other.key_of(nth));
        SPOILING * race.can_spoil * menace
    }

    /// The chance that a foe who is clear of the melee comes into it before what is timed so.
    pub fn joins_before(&self, foe: Id, key: TimingKey) -> f32 {
        let (appraisal, course) = (self.appraisal, self.appraisal.course(foe));
        let coming = appraisal.blow_key(self.view, foe).filter(|_| !course.is_beset && course.contact < LATER);
        coming.map_or(0.0, |own| {
            appraisal.chances.has_moved(self.view.encounter, own.with_contact(0), course.contact, key)
        })
    }

    /// The share of its shots that it should lose to a foe who comes up to it.
    fn rushed_before(&self, key: TimingKey) -> f32 {
        let Player { view, id, .. } = self.player;
        let is_open = self.appraisal.share_of_blows(view, id, false) > 0.0;
        is_open.then(|| reach::nearest_foe(view.state, id)).flatten().map_or(0.0, |foe| self.joins_before(foe, key))
    }

    /// What a round of its blows is worth, among the foes whom it is nearest to.
    pub fn blows(&self) -> f32 {
        if self.troop.melee.is_none() {
            return 0.0;
        }
        let (harms, within) = (self.harms(), self.appraisal.course(self.id).gap.max(1) + REACH - 1);
        let (mut near, mut any) = ((0.0, 0.0), (0.0, 0.0));
        for &foe in self.foes() {
            let points = harms[usize::from(self.view.state[foe].troop)].blows.points;
            if points > 0.0 {
                let own = if self.gap_to(foe) <= within { &mut near } else { &mut any };
                *own = (own.0 + self.wounding(foe, points), own.1 + 1.0);
            }
        }
        let (sum, count) = if near.1 > 0.0 { near } else { any };
        let is_unseen = self.figure.modifiers.unseen && self.troop.backstab > 0;
        let backstab = if is_unseen { self.troop.backstab as f32 * (1.0 + A_POINT * BACKSTAB as f32) } else { 1.0 };
        SCATTERED * backstab * sum / f32::max(count, 1.0)
    }

    /// Striking, and going to strike or standing to receive. It is what a figure does when nothing is worth anything.
    pub fn melee(&self) -> Choice {
        let (troop, course) = (self.troop, self.appraisal.course(self.id));
        let (ours, theirs) = (self.appraisal.front(troop.side), self.appraisal.front(troop.side.other()));
        if troop.melee.is_none() {
            return Choice::new(self.declaration(Intent::Nothing, Reason::Unarmed), 0.0);
        }
        if let Some(flight) = self.slipping_away() {
            return flight;
        }
        if protection::is_unable_to_hurt(self.view, self.id) {
            let parries = Choice::new(self.declaration(Intent::Parry, Reason::CannotHurt), 0.0);
            return self.drawing_blows().unwrap_or(parries);
        }
        let has_a_place = self.figure.this_round.row != Row::Back;
        if course.is_beset && !has_a_place && self.appraisal.of(self.id).keeps_out {
            return Choice::new(self.strike(Approach::Hold, Reason::TooHurt), 0.0);
        }
        if course.is_beset {
            return Choice::new(
                self.strike(Approach::Best, Reason::WeaponInHand),
                if has_a_place { self.blows() } else { 0.0 },
            );
        }
        if let Some(reason) = self.reason_to_stand() {
            let is_reached = self.appraisal.share_of_blows(self.view, self.id, false) > 0.0;
            let step_back = Intent::BackOff((REACH / FOOT) as u16);
            if reason == Reason::TooHurt && is_reached && legal::allows(self.view, self.id, step_back) {
                return Choice::new(self.declaration(step_back, reason), self.appraisal.of(self.id).weight);
            }
            let sets = troop.set_against != SetAgainst::Never && theirs.goers > 0.0 && reason == Reason::StandsFast;
            let declaration = self.strike(if sets { Approach::Set } else { Approach::Hold }, reason);
            let is_lying_in_wait = self.figure.modifiers.unseen && troop.backstab > 0;
            let times = if is_reached {
                1.0 + f32::from(sets)
            } else if is_lying_in_wait {
                NEXT_ROUND
            } else {
                0.0
            };
            return Choice::new(declaration, if times > 0.0 { times * self.blows() } else { 0.0 });
        }
        if ours.plan == Plan::Screen && course.pace > 0 {
            let declaration = Declaration { pace: course.pace, ..self.strike(Approach::Close, Reason::Screens) };
            return Choice::new(declaration, if theirs.strikers > 0.0 { self.blows() } else { 0.0 });
        }
        let is_in_rank = troop.wits != Wits::Beast && ours.plan != Plan::Melee && !self.figure.modifiers.unseen;
        let walk = if is_in_rank { self.walk().min(self.pace_of_its_rank(ours)) } else { self.walk() };
        let may_charge = self.may_charge() && !(is_in_rank && ours.plan == Plan::Close);
        let arrives = segments(course.gap - REACH, walk * troop.charge / troop.walk.max(1)) < LATER;
        let (approach, rounds) = match may_charge && arrives {
            true => (Approach::Best, 0),
            false => (Approach::Close, 1 + (course.gap - REACH) / (10 * (walk + theirs.fastest)).max(1)),
        };
        let reason = match ours.plan {
            _ if troop.stays_back => Reason::IsNeeded,
            Plan::Melee if self.has_a_bow_in_hand() => Reason::NoClearShot,
            _ if walk < self.walk() => Reason::KeepsRank,
            _ => Reason::WeaponInHand,
        };
        // In a corridor that is full, it may wait long for a place.
        let is_shut_out = !has_a_place && ours.plan == Plan::Melee && ours.beset >= self.abreast(self.figure.size);
        let worth = if is_shut_out {
            0.0
        } else {
            (self.blows() + self.relief()) / if self.figure.modifiers.unseen { 1.0 } else { 1.0 + rounds as f32 }
        };
        Choice::new(Declaration { pace: walk, ..self.strike(approach, reason) }, worth)
    }

    /// The last of a side does not show itself only to die, or wait for foes who could never catch it.
    fn slipping_away(&self) -> Option<Choice> {
        let (view, appraisal, side) = (self.view, self.appraisal, self.troop.side);
        let is_unseen = || {
            self.figure.modifiers.unseen
                && self.troop.wits == Wits::Sharp
                && view.state.lines[side].iter().all(|&friend| view.state[friend].modifiers.unseen)
                && (appraisal.is_won(side.other()) || self.troop.stays_back && appraisal.lead(side) < 1.0)
        };
        let is_faster = || {
            self.troop.minds_lives
                && view.state.lines[side].len() == 1
                && !appraisal.course(self.id).is_beset
                && appraisal.is_hopeless(view, side)
                && self.foes().iter().all(|&foe| Player::new(view, self.policy, foe).walk() < self.walk())
        };
        let (reason, worth) = match () {
            _ if is_faster() => (Reason::IsFaster, GETTING_AWAY),
            _ if is_unseen() => (Reason::FightIsLost, 0.0),
            _ => return None,
        };
        (self.friends_lost() > 0 && legal::allows(view, self.id, Intent::Flee))
            .then(|| Choice::new(self.declaration(Intent::Flee, reason), worth))
    }

    /// What it is worth to take some of the blows that would fall on its friends, so that none of them falls so soon.
    fn relief(&self) -> f32 {
        let (side, appraisal) = (self.troop.side, self.appraisal);
        let (ours, theirs) = (appraisal.front(side), appraisal.front(side.other()));
        let usual = appraisal.totals[side].staying / self.view.state.lines[side].len() as f32;
        let (others, blows) = if ours.plan == Plan::Melee {
            // Between walls, only their front row strikes.
            let abreast = self.abreast(self.view.state[self.foes()[0]].size);
            (ours.beset, theirs.blows * (abreast / theirs.strikers.max(1.0)).min(1.0))
        } else {
            (ours.goers, appraisal.totals[side.other()].power - appraisal.totals[side.other()].magic)
        };
        let sturdiness = (appraisal.of(self.id).staying / usual).min(1.0);
        // Its own going relieves nobody, and nor does anything in a fight that is lost.
        if appraisal.is_won(side.other())
            || others == f32::from(ours.plan != Plan::Melee && appraisal.course(self.id).pace > 0)
        {
            0.0
        } else {
            SHARING * sturdiness * sturdiness * appraisal.worth_of(blows, side) / (others + 1.0)
        }
    }

    pub fn abreast(&self, size: Size) -> f32 {
        abreast(self.view.encounter, size)
    }

    /// Whether any friend who is fit for melee is in it, or going to it, or standing to receive it.
    fn friends_fight(&self) -> bool {
        let stands = matches!(self.appraisal.front(self.troop.side).plan, Plan::Stand | Plan::Screen);
        let fights = |&friend: &Id| {
            let (course, rating) = (self.appraisal.course(friend), self.appraisal.of(friend));
            friend != self.id
                && !self.view.troop(friend).stays_back
                && (course.is_beset || course.pace > 0 || stands)
                && rating.arms > 0.0
        };
        self.view.state.lines[self.troop.side].iter().any(fights)
    }

    /// One who can hurt no foe can still stand by those who can, and take its share of the blows.
    fn drawing_blows(&self) -> Option<Choice> {
        let (side, walk) = (self.troop.side, Intent::MoveUp((REACH / FOOT) as u16));
        let ours = self.appraisal.front(side);
        let is_fit = self.troop.wits == Wits::Sharp && !self.troop.stays_back && !self.minds_its_wounds();
        let is_wanted = is_fit
            && ours.plan == Plan::Melee
            && ours.beset < self.abreast(self.figure.size)
            && !self.appraisal.course(self.id).is_beset
            && !self.appraisal.is_won(side)
            && !self.appraisal.is_won(side.other())
            && self.friends_fight();
        (is_wanted && self.walk() > 0 && !self.is_walled_off() && legal::allows(self.view, self.id, walk))
            .then(|| Choice::new(self.declaration(walk, Reason::DrawsBlows), NEXT_ROUND * self.relief()))
    }

    /// Whether one who stays back can do nothing from there for a melee that is going badly, and is not lost.
    fn is_needed_in_melee(&self) -> bool {
        let (side, appraisal) = (self.troop.side, self.appraisal);
        appraisal.front(side).plan == Plan::Melee
            && appraisal.lead(side) < 1.0
            && !appraisal.is_won(side.other())
            && appraisal
                .of(self.id)
                .best_magic
                .is_none_or(|(nth, _)| self.troop.magic[usize::from(nth)].farthest() <= REACH)
            && !self.figure.modifiers.unseen
    }

    /// Why one who is not in melee does not go to it.
    fn reason_to_stand(&self) -> Option<Reason> {
        let (state, side) = (self.view.state, self.troop.side);
        let (ours, theirs) = (self.appraisal.front(side), self.appraisal.front(side.other()));
        let is_spared = || theirs.goers > 0.0 || self.friends_fight();
        let is_deserted = || {
            matches!(ours.plan, Plan::Close | Plan::Charge)
                && self.appraisal.hanging_back[side] > (1.0 - TOO_FEW) * ours.going
        };
        // The surprised only seem to be keeping their ground.
        let is_a_step_off = self.appraisal.course(self.id).gap - REACH <= self.walk();
        let may_steal_up = || theirs.goers == 0.0 && !ours.awaits_magic && (state.round > 0 || is_a_step_off);
        match () {
            _ if legal::is_falling_back(self.figure) => Some(Reason::FallingBack),
            _ if self.is_walled_off() => Some(Reason::WalledOff),
            _ if self.walk() == 0 => Some(Reason::WeaponInHand),
            _ if state.quiet_rounds > 0 || self.troop.wits == Wits::Beast => None,
            _ if self.troop.stays_back && is_spared() && !self.is_needed_in_melee() => Some(Reason::StaysBack),
            _ if self.appraisal.of(self.id).keeps_out && is_spared() => Some(Reason::TooHurt),
            _ if is_deserted() => Some(Reason::WaitsForFriends),
            _ if self.figure.modifiers.unseen && may_steal_up() => None,
            _ => (ours.plan == Plan::Stand || ours.plan == Plan::Screen && self.appraisal.course(self.id).pace == 0)
                .then_some(Reason::StandsFast),
        }
    }

    /// Shooting at the best mark, or else getting to where there is one.
    pub fn shooting(&self) -> Option<Choice> {
        let Player { view, id, figure, troop, .. } = self.player;
        let bow = troop.missile.as_ref().filter(|_| self.has_a_bow_in_hand())?;
        let (harms, course, key) = (self.harms(), self.appraisal.course(id), self.shot_key(bow));
        let (bowshot, has_no_other_weapon) = (Radius::of_bowshot(view, id, None), protection::has_no_blow(view, id));
        // One who is caught alone as the fight opens looses what is on the string.
        let is_hard_pressed = figure.this_round.row == Row::Front
            && (view.state.round > 1 || self.appraisal.front(figure.side).beset > 1.0);
        if course.is_beset && (troop.needs_room_to_shoot || is_hard_pressed) && !has_no_other_weapon {
            return None;
        }
        if let Aim::Named(named) = self.ordered_aim()
            && reach::can_shoot(view, id, |foe| view.state[foe].troop == named)
        {
            return Some(Choice::new(self.declaration(Intent::Shoot, Reason::Ordered), f32::MAX));
        }

        let (mut best, mut all) = (None::<([f32; 3], Id)>, (0.0, 0.0));
        let (mut nearer, mut still_clear) = (0.0_f32, 0.0_f32);
        let is_alone = view.state.lines[figure.side].len() == 1;
        let rushed = if has_no_other_weapon { 0.0 } else { self.rushed_before(key) };
        let is_in_view = |&&foe: &&Id| bowshot.sees(&view.state[foe]) && reach::has_a_line(view.state, id, foe);
        for &foe in self.foes().iter().filter(is_in_view) {
            let (other, inches, own) = (&view.state[foe], self.gap_to(foe), self.appraisal.course(foe));
            let shots = &harms[usize::from(other.troop)].shots;
            let is_clear = !targets::is_among_friends(other, Some(id));
            if !is_clear && !has_no_other_weapon && !troop.friendly_fire {
                continue;
            }
            nearer = nearer.max(self.wounding(foe, shots[1].points));
            if inches > troop.ranges[2] {
                continue;
            }
            if is_clear && (own.contact == LATER || is_alone) {
                let by_then = reach::range_of_a_shot(troop, (inches - 10 * own.pace).max(REACH));
                still_clear = still_clear.max(self.wounding(foe, shots[usize::from(by_then)].points));
            }
            let shots = shots[usize::from(reach::range_of_a_shot(troop, inches))];
            let at_best = (self.wounding(foe, shots.points) + shots.hits.min(1.0) * self.spoiling(foe, key))
                * if is_clear { 1.0 } else { 0.25 };
            // Once its mark has come into melee with a friend, a shot goes at another, or is held.
            let too_late = self.joins_before(foe, key).max(rushed);
            let worth = at_best * (1.0 - too_late);
            all = (all.0 + worth, all.1 + 1.0);
            if best.is_none_or(|(most, _)| [worth, at_best, too_late] > most) {
                best = Some(([worth, at_best, too_late], foe));
            }
        }
        match best {
            // One who has nothing else tries a round of it, whatever the odds.
            Some(([worth, at_best, too_late], foe))
                if at_best + too_late * still_clear > 0.0
                    || troop.melee.is_none() && (nearer == 0.0 || view.state.round <= 1) =>
            {
                let worth = (too_late - if is_alone { 0.0 } else { rushed }) * still_clear
                    + if self.picks_its_mark() { worth } else { all.0 / all.1 };
                let reason = if troop.melee.is_none() && troop.magic.is_empty() {
                    Reason::OnlyAMissile
                } else {
                    Reason::ShouldDoMost
                };
                let declaration =
                    Declaration { aim: self.aim_at(foe, Mark::MostHurt), ..self.declaration(Intent::Shoot, reason) };
                // A shot that may be held still costs one who would only stand there nothing.
                let choice = Choice::new(
                    declaration,
                    worth.max(f32::MIN_POSITIVE) * if figure.modifiers.unseen { NEXT_ROUND } else { 1.0 },
                );
                Some(Choice { at_best: at_best.max(worth), doubt: Some(Doubt::TooLate), ..choice })
            }
            _ if nearer > 0.0
                && (has_no_other_weapon
                    || match troop.stays_back {
                        // No dart is worth walking out for, while others do the fighting.
                        true => !self.friends_fight(),
                        false => self.appraisal.front(troop.side).plan == Plan::Stand,
                    }) =>
            {
                let within = if best.is_some() { troop.ranges[0] } else { troop.ranges[2] };
                self.getting_within(within, Reason::OutOfBowshot, nearer)
            }
            _ => None,
        }
    }

    /// Waiting for foes who are coming, or else walking until the nearest is `within` so far, to do something of some `worth`.
    pub fn getting_within(&self, within: Inches, reason: Reason, worth: f32) -> Option<Choice> {
        let (course, side) = (self.appraisal.course(self.id), self.troop.side);
        let (ours, theirs) = (self.appraisal.front(side), self.appraisal.front(side.other()));
        let walk = Intent::MoveUp((within.max(REACH) / FOOT).min(u16::MAX.into()) as u16);
        // Nobody walks out in front of a line that stands fast, or into the foe's reach before its friends are there.
        let is_too_near = ours.plan == Plan::Stand && within < ours.gap || ours.plan != Plan::Melee && within <= REACH;
        let leaves_cover = || is_too_near && self.friends_fight();
        if course.is_beset {
            None
        } else if ours.plan != Plan::Melee && theirs.goers > 0.0 && self.view.state.quiet_rounds == 0 {
            Some(Choice { is_a_wait: true, ..Choice::new(self.strike(Approach::Hold, reason), NEXT_ROUND * worth) })
        } else if course.gap > within.max(REACH)
            && (within > REACH || reason == Reason::FriendsInTheWay)
            && self.walk() > 0
            && !leaves_cover()
            && legal::allows(self.view, self.id, walk)
        {
            let pace = if ours.goers > 0.0 { self.walk().min(self.pace_of_its_rank(ours)) } else { self.walk() };
            // However far friends have to go, one who lags behind them loses a round of the fight.
            let rounds = if ours.goers > 0.0 { 1 } else { 1 + (course.gap - within) / (10 * pace).max(1) };
            Some(Choice::new(
                Declaration { pace, ..self.declaration(walk, reason) },
                ON_ARRIVAL * worth / (1.0 + rounds as f32),
            ))
        } else {
            None
        }
    }

    /// How near the foe it must go to be `within` so far, and not on ground where it could not cast.
    pub fn past_any_silence(&self, within: Inches) -> Inches {
        let (encounter, gap) = (self.view.encounter, self.appraisal.course(self.id).gap);
        let hushes = |zone: &&Zone| {
            let condition = encounter.effects[zone.effect as usize].rule.condition();
            zone.holds && condition.is_some_and(|which| encounter.traits[which].modifiers.cannot_cast)
        };
        self.view.state.zones.iter().filter(hushes).fold(within, |within, zone| {
            let centre = gap - reach::forwardness(self.figure.side, zone.centre - self.figure.place.at);
            if (within - centre).abs() <= zone.radius { centre - zone.radius - FOOT } else { within }
        })
    }

    /// Walking out of a silence, a darkness or a fog.
    pub fn backing_off(&self) -> Option<Choice> {
        let Player { view, id, figure, .. } = self.player;
        let hushes = |zone: &&Zone| {
            zone.holds
                && zone.covers(figure.place.at)
                && figure.conditions.intersects(view.encounter.effects[zone.effect as usize].condition)
        };
        let zone = view.state.zones.iter().find(hushes).filter(|_| figure.modifiers.cannot_cast)?;
        let inches = zone.radius + reach::forwardness(figure.side, figure.place.at - zone.centre);
        // A spell that would not reach from outside is no reason to go there, unless the foe is coming.
        let (gap, are_coming) = (self.appraisal.course(id).gap, self.appraisal.front(figure.side.other()).goers > 0.0);
        let is_left = |&&(nth, _): &&(u8, f32)| !figure.magic.spent.contains(MagicSet::nth(nth.into()));
        let farthest = |nth: u8| self.troop.magic[usize::from(nth)].farthest();
        let reaches = |&&(nth, _): &&(u8, f32)| are_coming || farthest(nth) > gap + inches;
        let worth = |power: f32| self.appraisal.worth_of(power, figure.side.other());
        let Some(&(_, power)) = self.strength().magic.iter().filter(is_left).find(reaches) else {
            // It walks out on the foe's side instead.
            let &(nth, power) = self.strength().magic.iter().find(is_left)?;
            let within = self.past_any_silence(farthest(nth).min(gap));
            return self.getting_within(within, Reason::Silenced, worth(power));
        };
        let intent =
            Some(Intent::BackOff((inches / FOOT + 1) as u16)).filter(|&intent| legal::allows(view, id, intent))?;
        Some(Choice::new(self.declaration(intent, Reason::Silenced), NEXT_ROUND * worth(power)))
    }

    /// The undead whom it would try to turn, each with the chance that it goes.
    pub fn turned(&self) -> Few<Claim> {
        let Some((kind, Some(turning))) = undead::next_try(self.view, self.id, None) else { return Few::new() };
        let facing = undead::facing(self.view, self.id, None).filter(|(_, own)| own.row == kind.row);
        let foes: Few<Id> = facing.map(|(foe, _)| foe).collect();
        let (numbers, count) = (turning.number.least()..=turning.number.most(), foes.len() as i32);
        let taken = numbers.clone().map(|number| number.min(count)).sum::<i32>() as f32 / numbers.count() as f32;
        let chance = (21 - turning.needed).clamp(0, 20) as f32 / 20.0;
        foes.into_iter().map(|foe| Claim::on(foe, chance * taken / count as f32)).collect()
    }

    pub fn turning(&self) -> Option<Choice> {
        let turned = self.can_turn().then(|| self.turned()).filter(|own| !own.is_empty())?;
        let worth = |claim: &Claim| {
            let rating = self.appraisal.of(claim.id);
            claim.share * rating.weight * rating.unclaimed
        };
        Some(Choice::new(self.declaration(Intent::TurnUndead, Reason::ShouldDoMost), turned.iter().map(worth).sum()))
    }
}
