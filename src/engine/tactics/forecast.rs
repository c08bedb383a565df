//! Where everyone should be as the round goes on, and who will be attacked.

use super::appraisal::{A_POINT, Appraisal, Rating, Totals};
use super::{Player, Policy, side};
use crate::engine::questions::{View, reach, room};
use crate::engine::state::{Plan, Row};
use crate::engine::tables::{Encounter, FOOT, Few, Id, Inches, REACH, ROOM, TimingKey, Wits, ground};
use crate::sides::{BySide, Side};
use crate::tables::Size;

/// So many can strike at one man in a line.
const IN_FRONT: f32 = 3.0;
/// The share of the foes who are still there in a later round.
const THINNED: f32 = 0.8;
/// The chance that a foe's spell spoils one's own, if it comes first.
const BY_A_SPELL: f32 = 0.5;
/// No segment of this round.
pub const LATER: i32 = 11;

/// One figure's part in the round.
#[derive(Clone, Copy, Default)]
pub struct Course {
    pub is_beset: bool,
    /// How far it is from the other side's front.
    pub gap: Inches,
    /// Inches a segment, if it is expected to come forward.
    pub pace: Inches,
    pub charges: bool,
    /// The segment in which it comes into melee: 0 if it is there, or [`LATER`].
    pub contact: i32,
    /// It should strike this round.
    pub strikes: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Front {
    pub plan: Plan,
    /// How far its front rank is from the foe, until they meet.
    pub gap: Inches,
    /// A friend who went forward would spoil an area, or meet foes who are about to be turned.
    pub awaits_magic: bool,
    /// The pace of the slowest who go forward in the front rank, and in any rank.
    pub slowest: [Inches; 2],
    /// How many go forward, and the fastest pace among them.
    pub goers: f32,
    pub fastest: Inches,
    /// Their staying.
    pub going: f32,
    /// How many are beset, and how many should strike, this round and when all have come up.
    pub beset: f32,
    pub strikers: f32,
    pub fighters: f32,
    /// The power of those who should strike this round.
    pub blows: f32,
    /// The power of those who shoot, and do not come forward.
    pub from_afar: f32,
}

/// Friends who stand alike, counted so that an army is not gone through once for each of its members.
#[derive(Clone, Copy)]
pub struct Knot {
    pub gap: Inches,
    goes_forward: bool,
    count: f32,
}

#[derive(Default)]
pub struct Forecast {
    /// By figure.
    pub courses: Vec<Course>,
    pub fronts: BySide<Front>,
    pub knots: BySide<Vec<Knot>>,
    places: BySide<Vec<Inches>>,
}

impl Forecast {
    pub fn update(
        &mut self,
        view @ View { state, .. }: View,
        policy: &Policy,
        ratings: &[Rating],
        totals: &BySide<Totals>,
    ) {
        self.courses.resize(state.figures.len(), Course::default());
        for side in Side::BOTH {
            let places = &mut self.places[side];
            places.clear();
            places.extend(state.lines[side].iter().map(|&id| state[id].place.at));
            places.sort_unstable();
            places.dedup();
            self.knots[side].clear();
        }
        for id in state.everyone() {
            let (at, foes) = (state[id].place.at, &self.places[state[id].side.other()]);
            let gap = foes.iter().map(|place| (place - at).abs()).min().unwrap_or(0);
            self.courses[usize::from(id)] = Course { is_beset: gap <= REACH, gap, ..Course::default() };
        }
        self.fronts = side::agree(view, policy, ratings, totals, &mut self.courses);
        let strikes_on_closing = view.encounter.rules.options.movement.strike_after_closing;
        for id in state.everyone() {
            let (own, side, troop) = (&mut self.courses[usize::from(id)], state[id].side, view.troop(id));
            let closing = own.pace + if own.pace > 0 { self.fronts[side.other()].fastest } else { 0 };
            own.contact = if own.is_beset { 0 } else { segments(own.gap - REACH, closing) };
            let can_strike = troop.melee.is_some() && Player::new(view, policy, id).is_free();
            own.strikes = can_strike && (own.is_beset || own.contact < LATER && (own.charges || strikes_on_closing));
            let (knots, goes_forward) = (&mut self.knots[side], own.pace > 0);
            match knots.iter_mut().find(|knot| (knot.gap, knot.goes_forward) == (own.gap, goes_forward)) {
                Some(knot) => knot.count += 1.0,
                None => knots.push(Knot { gap: own.gap, goes_forward, count: 1.0 }),
            }
            let front = &mut self.fronts[side];
            let is_an_archer = !own.is_beset && own.pace == 0 && Player::new(view, policy, id).has_a_bow_in_hand();
            front.blows += f32::from(own.strikes) * ratings[usize::from(id)].arms;
            front.from_afar += f32::from(is_an_archer) * ratings[usize::from(id)].arms;
            front.beset += f32::from(own.is_beset);
            front.strikers += f32::from(own.strikes);
            front.fighters += f32::from(troop.melee.is_some() && (own.is_beset || !troop.stays_back));
        }
    }
}

/// How many of a size fit between the walls.
pub fn abreast(encounter: &Encounter, size: Size) -> f32 {
    encounter.scenario.width.map_or(f32::MAX, |feet| (feet * FOOT / ground::frontage(size)).max(1) as f32)
}

/// How long it takes to cover some distance; [`LATER`] if more than the round.
pub fn segments(inches: Inches, pace: Inches) -> i32 {
    match inches {
        ..=0 => 0,
        _ if pace <= 0 => LATER,
        _ => ((inches + pace - 1) / pace).min(LATER),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// Once all have come up.
    Later,
    /// Then, if it has stepped up to the front rank.
    InFront,
}

/// The attacks that one who stands still can expect in a round.
#[derive(Default)]
pub struct Peril {
    /// The hits, by how each is timed.
    pub hits: Few<(TimingKey, f32)>,
    /// The power of those who strike or shoot at it.
    pub power: f32,
}

impl Appraisal {
    pub(super) fn course(&self, id: Id) -> &Course {
        &self.forecast.courses[usize::from(id)]
    }

    pub(super) fn front(&self, side: Side) -> &Front {
        &self.forecast.fronts[side]
    }

    /// How a foe's blows are timed, as it comes in.
    pub(super) fn blow_key(&self, view: View, id: Id) -> Option<TimingKey> {
        let (course, weapon) = (self.course(id), view.troop(id).melee.as_ref()?);
        let key = weapon.key.with_routines(weapon.timed_as).with_contact(course.contact as u8);
        Some(key.with_charge(course.charges).with_charging(course.charges))
    }

    /// The share of each striker's blows that should fall on a figure who stays where it is, in this round or
    /// once all have come up.
    pub(super) fn share_of_blows(&self, View { encounter, state }: View, id: Id, is_later: bool) -> f32 {
        let (figure, course) = (&state[id], self.course(id));
        let (ours, theirs) = (self.front(figure.side), self.front(figure.side.other()));
        let strikers = if is_later { theirs.fighters } else { theirs.strikers };
        let is_between_walls = encounter.scenario.width.is_some();
        if strikers == 0.0 || figure.this_round.row != Row::Front {
            return 0.0;
        }
        let (mut screen, mut level) = (0.0, 0.0);
        if course.is_beset {
            level = ours.beset;
        } else {
            for knot in &self.forecast.knots[figure.side] {
                if knot.gap <= course.gap - REACH || knot.goes_forward {
                    screen += knot.count;
                } else if knot.gap < course.gap + REACH {
                    level += knot.count;
                }
            }
            // Nobody screens itself.
            if course.pace > 0 && screen > 0.0 {
                (screen, level) = (screen - 1.0, level + 1.0);
            }
        }
        let foe = &state[state.foes(id)[0]];
        let room = if is_between_walls { IN_FRONT } else { f32::from(ROOM / room::share(foe.size, figure)) };
        // By then every fighter has come up, and some foes have fallen.
        let (level, strikers_left) =
            if is_later && screen == 0.0 { (ours.fighters.max(level), THINNED * strikers) } else { (level, strikers) };
        let past_the_screen =
            if is_between_walls && screen > 0.0 { 0.0 } else { (strikers_left - room * screen).max(0.0) };
        (past_the_screen.min(abreast(encounter, foe.size)) / level).min(room) / strikers
    }

    /// The same for one who steps up to the melee. Between walls it can keep behind a full front row.
    fn share_in_front(&self, View { encounter, state }: View, id: Id) -> f32 {
        let (figure, foe) = (&state[id], &state[state.foes(id)[0]]);
        let (ours, strikers) = (self.front(figure.side), self.front(figure.side.other()).fighters.max(1.0));
        let room = f32::from(ROOM / room::share(foe.size, figure));
        let each = (strikers.min(abreast(encounter, foe.size)) / (ours.fighters + 1.0)).min(room);
        if ours.fighters >= abreast(encounter, figure.size) { 0.0 } else { each / strikers }
    }

    pub(super) fn peril(&self, player @ Player { view, policy, id, figure, .. }: Player, when: When) -> Peril {
        let (is_later, course, mut peril) = (when != When::Now, self.course(id), Peril::default());
        let blows =
            if when == When::InFront { self.share_in_front(view, id) } else { self.share_of_blows(view, id, is_later) };
        let (ours, friends) = (&self.totals[figure.side], view.state.lines[figure.side].len() as f32);
        let charge = 1.0 + 1.5 * A_POINT * view.encounter.rules.options.charge.to_hit as f32;
        let mut add = |key: TimingKey, hits: f32| match peril.hits.last_mut() {
            Some((last, all)) if *last == key => *all += hits,
            _ => peril.hits.push((key, hits)),
        };
        for &foe in player.foes() {
            let (other, own, rating) = (Player::new(view, policy, foe), self.course(foe), self.of(foe));
            if !other.is_free() {
                continue;
            }
            // A foe with its wits about it aims at casters.
            let is_a_mark = other.troop.wits == Wits::Sharp && self.of(id).best_magic.is_some();
            let aimed = 1.0 / if is_a_mark { ours.casters } else { friends };
            let harm = || &policy.estimates.harms(view.encounter, other.figure.troop)[usize::from(figure.troop)];
            let strikes = if is_later { own.is_beset || own.pace > 0 } else { own.strikes };
            let is_in_view = reach::has_a_line(view.state, foe, id) && reach::sees(view.state, foe, id);
            if let Some((nth, _)) = rating.best_magic {
                let reaches = is_later || other.troop.magic[usize::from(nth)].farthest() >= player.gap_to(foe);
                add(other.key_of(nth), BY_A_SPELL * aimed * f32::from(is_in_view && reaches));
            } else if strikes && let Some(weapon) = &other.troop.melee {
                if blows > 0.0 {
                    let key = if is_later {
                        Some(weapon.key.with_routines(weapon.timed_as))
                    } else {
                        self.blow_key(view, foe)
                    };
                    add(
                        key.unwrap_or(weapon.key),
                        blows * rating.vigour * harm().blows.hits * if own.charges && !is_later { charge } else { 1.0 },
                    );
                    peril.power += blows * rating.arms;
                }
            } else if let Some(bow) =
                other.troop.missile.as_ref().filter(|_| is_in_view && !course.is_beset && other.has_a_bow_in_hand())
            {
                let inches = reach::gap(view.state, None, id, foe);
                if inches <= other.troop.ranges[2] {
                    let range = usize::from(reach::range_of_a_shot(other.troop, inches));
                    add(other.shot_key(bow), aimed * rating.vigour * harm().shots[range].hits);
                    peril.power += aimed * rating.arms;
                }
            }
        }
        peril
    }
}
