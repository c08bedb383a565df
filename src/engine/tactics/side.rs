//! What a whole side agrees on as a round begins: to stand and receive, to close, or to charge.

use super::appraisal::{A_POINT, Appraisal, Rating, Totals, health, is_hard_to_place};
use super::choice::NEXT_ROUND;
use super::forecast::{Course, Front};
use super::{Player, Policy};
use crate::engine::questions::area::Placement;
use crate::engine::questions::{View, legal, protection, reach, undead};
use crate::engine::state::{GivesWay, Plan, Tick};
use crate::engine::tables::{Area, Id, Inches, REACH, ROOM, Wits, ground};
use crate::scenario::Action;
use crate::sides::{BySide, Side};
use crate::tables::{SetAgainst, Size};

/// How much more of its power a side must have at a distance than the other has, to stand for foes who are coming;
/// and for those who are not.
const WORTH_WAITING: f32 = 0.05;
const WORTH_A_DUEL: f32 = 0.2;
/// The same, if the foe has none there at all.
const UNANSWERED: f32 = 0.01;
/// How much less it may have, and still stand while an area is cast or the undead are turned.
const OUTSHOT: f32 = 0.3;
/// What a spell must be worth for its caster to be screened, or for friends to keep out of its way.
const WORTH_COVER: f32 = 0.3;
/// No wound spoils a turning, so a cleric needs cover only if a round of blows should take this share of it.
const MAY_BE_STOPPED: f32 = 0.25;
/// In the open, a screen must be able to hold nearly all the foes: they may need so many times the room that it has.
const OVERFLOW: f32 = 1.1;
/// A part of a side that has less than this share of its staying does not go forward alone, unless it is a match for the foe.
pub const TOO_FEW: f32 = 0.4;
/// The share of its power that a side will leave out of range by a long charge.
const STRAGGLERS: f32 = 0.15;
/// One who has less than this share of its hit points is badly hurt.
pub const BADLY_HURT: f32 = 0.3;

/// What a side has to decide by.
#[derive(Clone, Copy, Default)]
struct Means {
    /// Its power from where it stands, and from any distance that suits it.
    in_range: f32,
    at_range: f32,
    /// The power of the blows of those who would go forward, and what setting their weapons would add.
    blows: f32,
    set: f32,
    /// Some of them do as the side agrees; and some come whatever it does.
    has_a_say: bool,
    comes_anyway: bool,
    /// A charge that they began in surprise has yet to come home.
    is_charging: bool,
    /// The staying of those who would go forward.
    going: f32,
    /// A caster stands in its front rank, and others could step before it.
    has_a_caster_in_front: bool,
    screen: f32,
    /// The room that those who would go forward take round a man, in all of it.
    bulk: f32,
    slowest: [Inches; 2],
    gap: Inches,
    /// One of them could lay an area, which friends who went forward would spoil; or turn foes, who need then not be met.
    is_worth_waiting_for: bool,
    has_casters: bool,
    /// The power of the magic that would still be out of range after a round's walk.
    left_behind: f32,
}

/// Whether a figure goes forward.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Going {
    Never,
    WithItsSide,
    Anyway { charges: bool },
}

impl Policy {
    pub fn plans(&self, view: View, appraisal: &mut Appraisal) -> BySide<Plan> {
        if reach::have_met(view.state) {
            return BySide([Plan::Melee; 2]);
        }
        appraisal.update(view, self);
        BySide::with(|side| appraisal.front(side).plan)
    }

    pub fn gives_way(&self, view: View, appraisal: &mut Appraisal, id: Id) -> GivesWay {
        if !Player::new(view, self, id).minds_its_wounds() {
            return GivesWay::Never;
        }
        appraisal.update(view, self);
        if appraisal.of(id).keeps_out { GivesWay::Anyway } else { GivesWay::ToAFriend }
    }
}

/// Settles each side's plan, and the pace at which each figure should come forward.
pub fn agree(
    view @ View { state, .. }: View,
    policy: &Policy,
    ratings: &[Rating],
    totals: &BySide<Totals>,
    courses: &mut [Course],
) -> BySide<Front> {
    let player = |id| Player::new(view, policy, id);
    let mut fronts = BySide([Front { slowest: [Inches::MAX; 2], ..Front::default() }; 2]);
    if !reach::have_met(state) {
        let means = BySide::with(|side| means(view, policy, side, ratings, courses));
        for side in Side::BOTH {
            fronts[side].plan = plan(view, side, &means, totals);
            fronts[side].slowest = means[side].slowest;
            fronts[side].gap = means[side].gap;
            fronts[side].awaits_magic = means[side].is_worth_waiting_for;
        }
    }
    for id in state.everyone() {
        let (own, course) = (player(id), &mut courses[usize::from(id)]);
        let front = &mut fronts[own.figure.side];
        if course.is_beset {
            continue;
        }
        let (walk, charges) = match (own.going(&ratings[usize::from(id)], course), front.plan) {
            (Going::Never, _) | (Going::WithItsSide, Plan::Stand) => continue,
            (Going::WithItsSide, Plan::Screen)
                if course.gap >= front.gap + REACH || !own.would_screen(own.wants_cover(&ratings[usize::from(id)])) =>
            {
                continue;
            }
            (Going::WithItsSide, Plan::Screen) => (own.walk().min(own.pace_of_its_rank(front)), false),
            (Going::WithItsSide, plan) => {
                (own.walk().min(own.pace_of_its_rank(front)), plan == Plan::Charge || plan == Plan::Melee)
            }
            (Going::Anyway { charges }, _) => (own.walk(), charges),
        };
        let run = walk * own.troop.charge / own.troop.walk;
        course.charges = charges && own.may_charge() && course.gap - REACH <= 10 * run;
        course.pace = if course.charges { run } else { walk };
        front.goers += 1.0;
        front.going += ratings[usize::from(id)].staying;
        front.fastest = front.fastest.max(course.pace);
    }
    fronts
}

fn means(view: View, policy: &Policy, side: Side, ratings: &[Rating], courses: &[Course]) -> Means {
    let (line, mut means) = (&view.state.lines[side], Means { slowest: [Inches::MAX; 2], ..Means::default() });
    let nearest = line.iter().map(|&id| courses[usize::from(id)].gap).min().unwrap_or(0);
    means.gap = nearest;
    let meets_the_large = view.state.lines[side.other()].iter().any(|&foe| view.state[foe].size == Size::Large);
    for &id in line {
        let (own, rating, course) =
            (Player::new(view, policy, id), &ratings[usize::from(id)], &courses[usize::from(id)]);
        let (strength, is_in_front) = (own.strength(), course.gap < nearest + REACH);
        let wants_cover = is_in_front && own.wants_cover(rating);
        means.has_a_caster_in_front |= course.gap == nearest && wants_cover;
        // An area that can be laid after a short walk is as good as in range, since a melee would rule it out.
        let lays_an_area = own.could_lay_an_area(rating, course.gap - nearest);
        means.is_worth_waiting_for |= lays_an_area || own.is_laying_an_area() || own.could_turn();
        means.in_range += if lays_an_area { rating.arms + rating.magic } else { own.power_from(rating, course.gap) };
        if rating.magic > 0.0 && own.power_from(rating, course.gap - 10 * own.walk()) <= rating.arms {
            means.left_behind += rating.magic;
        }
        means.at_range += own.power_from(rating, 2 * REACH);
        means.has_casters |= !own.troop.magic.is_empty() && own.troop.wits == Wits::Sharp;
        let (going, steps) = (own.going(rating, course), own.walk_into_range(rating, course));
        means.going += rating.staying * f32::from(going != Going::Never || steps.is_some());
        // Nobody gets in front of a friend who is about to breathe.
        if let Some(inches) = steps.filter(|&inches| inches > 0 && rating.menace > WORTH_COVER) {
            means.slowest = means.slowest.map(|slowest| slowest.min(inches / 10).max(1));
        }
        match going {
            Going::Never => continue,
            Going::Anyway { .. } => means.comes_anyway = true,
            Going::WithItsSide => {
                means.has_a_say = true;
                means.is_charging |= own.figure.place.is_charging;
                means.screen += f32::from(is_in_front && own.would_screen(wants_cover));
            }
        }
        let pace = if is_in_front { &mut means.slowest[..] } else { &mut means.slowest[1..] };
        pace.iter_mut().for_each(|slowest| *slowest = own.walk().min(*slowest));
        let can_set = own.troop.set_against == SetAgainst::Always
            || own.troop.set_against != SetAgainst::Never && meets_the_large;
        means.bulk += f32::from(ground::shares(&view.encounter.rules, Size::Medium)[own.figure.size as usize - 1])
            / f32::from(ROOM);
        means.blows += rating.vigour * strength.blows;
        means.set += rating.vigour * strength.blows * f32::from(can_set && is_in_front);
    }
    means
}

/// A side stands if more of its power tells at a distance than of the foe's. Both cannot, so somebody closes.
fn plan(view: View, side: Side, means: &BySide<Means>, totals: &BySide<Totals>) -> Plan {
    let (state, rules, foe) = (view.state, &view.encounter.rules.options, side.other());
    let lead = |side: Side, own: fn(&Means) -> f32| {
        own(&means[side]) / totals[side].power - own(&means[side.other()]) / totals[side.other()].power
    };
    let worth = |side: Side, power: f32| power / totals[side.other()].staying;
    // What a charge gains on the roll, it partly gives back in armour class.
    let charge_gains = |side: Side| {
        let opening = f32::from(rules.charge.armour_penalty) * worth(side.other(), means[side.other()].blows);
        A_POINT * (rules.charge.to_hit as f32 * worth(side, means[side].blows) - opening)
    };
    let would_set = |side: Side| means[side].set > 0.0 && worth(side, means[side].set) > charge_gains(side);
    let quickening = if view.encounter.scenario.outdoors { rules.charge.outdoors } else { rules.charge.indoors };
    let run = |side: Side| means[side].slowest[0] as f32 * quickening as f32;
    let is_a_free_segment = state.round == 0 && !rules.surprise.whole_round;
    let are_too_few = |side: Side| {
        let (Means { going, blows, .. }, theirs) = (means[side], &totals[side.other()]);
        going < TOO_FEW * totals[side].staying && going * blows < theirs.staying * theirs.power
    };
    let stands = |side: Side| {
        let (theirs, now) = (&means[side.other()], lead(side, |own| own.in_range));
        match () {
            // Nothing came of the last round.
            _ if state.quiet_rounds > 0 => false,
            _ if means[side].is_worth_waiting_for && now > -OUTSHOT => true,
            _ if means[side].is_charging => false,
            // A free segment is a round's shooting, and only a step of a charge.
            _ if is_a_free_segment && means[side].in_range > 0.0 && means[side].gap - REACH > run(side) as Inches => {
                true
            }
            // The rest would stay to shoot or cast.
            _ if means[side].in_range > 0.0 && are_too_few(side) => true,
            _ if !theirs.has_a_say && !theirs.comes_anyway => now > WORTH_A_DUEL,
            _ if now.abs() > WORTH_WAITING => now > 0.0,
            // Harm that cannot be answered is worth having, however little.
            _ if now.abs() > UNANSWERED && means[side].in_range.min(theirs.in_range) == 0.0 => now > 0.0,
            _ if lead(side, |own| own.at_range).abs() > WORTH_WAITING => lead(side, |own| own.at_range) > 0.0,
            // Those who stopped to cast would be left behind by a charge.
            _ if theirs.comes_anyway && means[side].has_casters => true,
            _ => would_set(side) && (theirs.comes_anyway || !would_set(side.other())),
        }
    };
    let gap = means[side].gap;
    // To close costs a round under fire, and to charge a standing foe costs what its spears do.
    let under_fire = f32::from(!rules.movement.strike_after_closing)
        * (worth(foe, means[foe].at_range) - worth(side, means[side].in_range));
    let foe_stands = stands(foe);
    let on_the_spears = if foe_stands { worth(foe, means[foe].set) } else { 0.0 };
    let can_be_held = means[side].screen > 0.0
        && (view.encounter.scenario.width.is_some() || means[foe].bulk <= OVERFLOW * means[side].screen);
    let is_charged = means[foe].comes_anyway || means[foe].has_a_say && !foe_stands;
    let would_split = !is_charged
        && (gap - REACH) / 10 > means[side].slowest[0]
        && means[side].left_behind > STRAGGLERS * totals[side].power;
    if stands(side) {
        if is_charged && means[side].has_a_caster_in_front && can_be_held { Plan::Screen } else { Plan::Stand }
    } else if (gap - REACH) as f32 <= 10.0 * run(side)
        && !would_split
        && (on_the_spears == 0.0 || charge_gains(side) - on_the_spears > -under_fire)
    {
        Plan::Charge
    } else {
        Plan::Close
    }
}

impl Player<'_> {
    /// Whether it can do anything this round.
    pub(super) fn is_free(&self) -> bool {
        self.figure.vitals.stops_at == Tick::NEVER && !self.figure.this_round.dazed
    }

    /// It is badly hurt, and has the wits and the leave to do something about it.
    pub(super) fn minds_its_wounds(&self) -> bool {
        self.troop.wits == Wits::Sharp && health(self.view, self.figure) < BADLY_HURT && self.action() == Action::Auto
    }

    fn sees_a_foe(&self) -> bool {
        self.foes().iter().any(|&foe| reach::sees(self.view.state, self.id, foe))
    }

    pub(super) fn walk(&self) -> Inches {
        reach::stride(self.figure, self.troop.walk)
    }

    pub(super) fn may_charge(&self) -> bool {
        self.figure.place.is_charging || self.view.state.round.max(1) >= self.figure.place.may_charge_from
    }

    /// A rank moves at the pace of its slowest, and those behind do not pass it.
    pub(super) fn pace_of_its_rank(&self, front: &Front) -> Inches {
        front.slowest[usize::from(self.view.encounter.combatant(self.id).rank > 1)]
    }

    pub(super) fn could_turn(&self) -> bool {
        self.can_turn()
            && self.is_free()
            && matches!(self.action(), Action::Auto | Action::TurnUndead)
            && undead::next_try(self.view, self.id, None).is_some_and(|(_, turning)| turning.is_some())
    }

    /// Whether the foes are worth keeping off it: it could turn them, if they did not stop it first; or it has a spell for
    /// those who are in range or will be.
    pub(super) fn wants_cover(&self, rating: &Rating) -> bool {
        rating.frailty > MAY_BE_STOPPED && self.could_turn()
            || rating.best_magic.is_some_and(|(nth, _)| {
                let takes = |&foe: &Id| {
                    // A screen stops those who charge after about two thirds of the way.
                    let (gap, comes) = (self.gap_to(foe), self.view.troop(foe).magic.is_empty());
                    self.troop.magic[usize::from(nth)].farthest() >= if comes { gap.min(gap / 3 + REACH) } else { gap }
                        && self.could_take(nth, foe)
                };
                rating.menace > WORTH_COVER && self.can_lose(nth) && self.foes().iter().any(takes)
            })
    }

    /// A cleric who can turn the foes has better to do, whether or not it `wants_cover` for that.
    fn would_screen(&self, wants_cover: bool) -> bool {
        !wants_cover && !self.minds_its_wounds() && !self.could_turn()
    }

    /// Whether its best spell is an area that is worth waiting for, which it could put on the foe and on no friend from
    /// where it stands, or by walking up to a front rank that is so far `ahead`.
    fn could_lay_an_area(&self, rating: &Rating, ahead: Inches) -> bool {
        let is_ready = |&(nth, _): &(u8, f32)| {
            let castable = &self.troop.magic[usize::from(nth)];
            let placement = Placement::now(self.id, self.ordered_aim(), castable.range + ahead.min(10 * self.walk()));
            let finds_a_place = |area: &Area| area.aim(self.view, &placement, |_| 1.0).is_ok();
            (is_hard_to_place(castable, self.troop) || castable.starts_at_its_caster())
                && castable.area.as_ref().is_some_and(finds_a_place)
        };
        let is_its_choice = self.is_free() && matches!(self.action(), Action::Auto | Action::Cast | Action::Use);
        rating.menace > WORTH_COVER && is_its_choice && rating.best_magic.as_ref().is_some_and(is_ready)
    }

    /// Whether it has begun one already, as in surprise.
    fn is_laying_an_area(&self) -> bool {
        self.figure.magic.casting.is_some_and(|own| self.troop.magic[usize::from(own.magic)].area.is_some())
    }

    /// Its power against foes so far off.
    fn power_from(&self, rating: &Rating, gap: Inches) -> f32 {
        let (strength, troop) = (self.strength(), self.troop);
        let can_shoot = self.has_a_bow_in_hand() && gap <= troop.ranges[2];
        let shots = if can_shoot {
            rating.vigour * strength.shots[usize::from(reach::range_of_a_shot(troop, gap))]
        } else {
            0.0
        };
        let reaches = |&(nth, _): &(u8, f32)| {
            legal::has_ready(self.view, self.id, nth) && troop.magic[usize::from(nth)].farthest() >= gap
        };
        let can_cast =
            rating.best_magic.is_some() && strength.magic.iter().take_while(|own| own.1 > rating.arms).any(reaches);
        f32::from(self.is_free()) * if can_cast { rating.arms + rating.magic } else { shots.min(rating.arms) }
    }

    /// How good beside its blows an attack from afar must be, to keep it where it is.
    fn patience(&self, course: &Course) -> f32 {
        if self.may_charge() && course.gap - REACH <= 10 * reach::stride(self.figure, self.troop.charge) {
            0.9
        } else {
            NEXT_ROUND
        }
    }

    /// How far it has to go, if it has a breath or the like that is worth a round's walk, and can be loosed from outside the melee.
    fn walk_into_range(&self, rating: &Rating, course: &Course) -> Option<Inches> {
        let (nth, power) = rating.best_magic?;
        let castable = &self.troop.magic[usize::from(nth)];
        let is_worth_it = castable.starts_at_its_caster()
            && castable.farthest() > (course.gap - 10 * self.walk()).max(2 * REACH)
            && NEXT_ROUND * power > rating.arms;
        is_worth_it.then(|| course.gap - castable.farthest())
    }

    /// What anyone who watched it would expect.
    fn going(&self, rating: &Rating, course: &Course) -> Going {
        let (troop, strength) = (self.troop, self.strength());
        if troop.melee.is_none()
            || self.walk() == 0
            || !self.is_free()
            || !self.sees_a_foe()
            || self.is_walled_off()
            || legal::is_falling_back(self.figure)
        {
            return Going::Never;
        }
        match self.action() {
            Action::Strike | Action::Charge => Going::Anyway { charges: true },
            Action::Close | Action::Backstab => Going::Anyway { charges: false },
            Action::Wait | Action::Set | Action::Parry | Action::Flee | Action::Shoot => Going::Never,
            _ if self.ordered_magic().is_some() || troop.stays_back || strength.blows == 0.0 => Going::Never,
            _ if rating.keeps_out || protection::is_unable_to_hurt(self.view, self.id) => Going::Never,
            _ if self.power_from(rating, course.gap) > self.patience(course) * rating.vigour * strength.blows => {
                Going::Never
            }
            _ if self.walk_into_range(rating, course).is_some() => Going::Never,
            _ if troop.wits == Wits::Beast => Going::Anyway { charges: true },
            _ => Going::WithItsSide,
        }
    }
}
