//! How the fight stands, in the one currency in which every choice is weighed.
//!
//! A side's strength is its power to harm times its staying power, since twice the men strike twice as often for
//! twice as long. So a figure's *weight* is its share of its side's power plus its share of its side's staying, and
//! an action is *worth* the weight that it takes from the foe or keeps for its friends.

use rustc_hash::FxHashMap;

use super::estimates::{Chances, Strength};
use super::forecast::Forecast;
use super::side::BADLY_HURT;
use super::squads::Squads;
use super::thrift::Thrift;
use super::{Player, Policy};
use crate::engine::questions::{View, legal, reach, spellwork};
use crate::engine::state::{Declaration, Figure, Tick};
use crate::engine::tables::{Castable, Conditions, Id, Inches, Needs, Troop};
use crate::scenario::Shape;
use crate::sides::{BySide, Side};

/// A caster's power is that of its next few spells, of which some will be lost.
const ROUNDS_AHEAD: usize = 3;
const GOES_OFF: f32 = 0.75;
/// What is left of the power of an area that would catch friends, once the sides have met.
pub const IN_A_MELEE: f32 = 0.3;
/// How much of its blows one who stays back is good for.
const RELUCTANT: f32 = 0.25;
/// What a point on the attack roll adds to the harm done, at the usual odds.
pub const A_POINT: f32 = 0.1;
/// A side that is so many times as strong has as good as won.
pub const AS_GOOD_AS_WON: f32 = 4.0;
/// A side has no hope against one that is so many times as strong. A lucky spell can still beat less.
const HOPELESS: f32 = 25.0;
/// In a side that is weaker than this beside its foe, everyone fights who can stand.
const DESPERATE: f32 = 0.5;
/// No side is reckoned to have less than this, so that nothing is divided by nothing.
pub const LEAST: f32 = 0.01;

/// One figure, as everyone sees it.
#[derive(Clone, Copy, Default)]
pub struct Rating {
    /// By its kind and its wounds.
    pub hp: f32,
    pub staying: f32,
    /// How much of that a round would take, if the foes shared their attacks out evenly.
    pub frailty: f32,
    /// What haste, slowness and the like make of its attacks.
    pub vigour: f32,
    /// Its power by arms, and what its magic adds to that.
    pub arms: f32,
    pub magic: f32,
    /// The spell that it is most to be feared for, and that one's power.
    pub best_magic: Option<(u8, f32)>,
    /// The one that it would be, if it were not kept for a harder fight.
    pub spared: Option<u8>,
    /// What that spell should be worth.
    pub menace: f32,
    pub weight: f32,
    /// The part of that which is for its magic.
    pub weight_of_magic: f32,
    /// The share of it that its foes' spells of this round should leave.
    pub unclaimed: f32,
    /// The conditions that friends' or foes' spells of this round are to give it, and the chance that they will.
    pub promised: Conditions,
    pub promise: f32,
    /// A cure is on its way.
    pub is_tended: bool,
    /// It is badly hurt, and its side can do without it in melee.
    pub keeps_out: bool,
    /// Its friends know what it will do.
    pub has_spoken: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub power: f32,
    pub magic: f32,
    pub staying: f32,
    /// Those who have a spell to be feared.
    pub casters: f32,
}

/// What sets one archer's choice apart from its neighbour's.
pub type Viewpoint = (u16, Inches, Conditions, u16, [bool; 4]);

#[derive(Default)]
pub struct Appraisal {
    is_current: bool,
    /// By figure.
    pub(super) ratings: Vec<Rating>,
    pub(super) totals: BySide<Totals>,
    /// The rounds that one who is in the fight now should go on fighting, on average.
    pub(super) horizon: f32,
    pub(super) thrift: Thrift,
    /// How many have declared that they will bind the fallen.
    pub(super) binders: BySide<usize>,
    /// The staying of those who were to go forward, and have declared something else.
    pub(super) hanging_back: BySide<f32>,
    /// What casters have declared before their turn.
    pub(super) heard: FxHashMap<Id, Declaration>,
    pub(super) forecast: Forecast,
    pub(super) chances: Chances,
    pub(super) last_archer: Option<(Viewpoint, Declaration)>,
    pub(super) squads: Squads,
}

impl Appraisal {
    /// For when the fight may have moved on.
    pub fn forget(&mut self) {
        self.is_current = false;
    }

    /// For when more have come into melee.
    pub fn forget_archers(&mut self) {
        self.last_archer = None;
        self.squads.forget();
    }

    /// It reads nothing that a declaration changes, so that neither side gains by declaring last.
    pub(super) fn update(&mut self, view @ View { state, .. }: View, policy: &Policy) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        let strengths = policy.estimates.strengths(view.encounter);
        self.ratings.resize(state.figures.len(), Rating::default());
        self.forget_archers();
        self.binders = BySide::default();
        self.hanging_back = BySide::default();
        self.heard.clear();
        let have_met = reach::have_met(state);
        let rate =
            |id: Id| Rating::new(Player::new(view, policy, id), &strengths[usize::from(state[id].troop)], have_met);
        for side in Side::BOTH {
            let mut totals = Totals { power: LEAST, staying: LEAST, ..Totals::default() };
            for &id in &state.lines[side] {
                let own = rate(id);
                totals.power += own.arms + own.magic;
                totals.magic += own.magic;
                totals.staying += own.staying;
                totals.casters += f32::from(own.best_magic.is_some());
                self.ratings[usize::from(id)] = own;
            }
            self.totals[side] = totals;
        }
        self.thrift = self.thrift_against(view, policy, 1.0);
        for &id in state.lines[Side::First].iter().filter(|_| self.thrift != Thrift::None) {
            let own = &mut self.ratings[usize::from(id)];
            let is_kept = |&mut (nth, _): &mut (u8, f32)| self.thrift.keeps(Player::new(view, policy, id), nth);
            own.spared = own.best_magic.take_if(is_kept).map(|(nth, _)| nth);
        }
        // The helpless have the weight that they would have if they were up.
        state.helpless.iter().for_each(|&id| self.ratings[usize::from(id)] = rate(id));
        for id in state.everyone().chain(state.helpless.iter().copied()) {
            let (own, totals) = (&mut self.ratings[usize::from(id)], &self.totals[state[id].side]);
            let theirs = &self.totals[state[id].side.other()];
            own.frailty = theirs.power / (own.staying * state.lines[state[id].side].len() as f32);
            own.menace = own.best_magic.map_or(0.0, |(_, power)| worth_of(power, theirs));
            own.weight_of_magic = (own.magic / totals.power).min(1.0);
            own.weight = ((own.arms + own.magic) / totals.power).min(1.0) + (own.staying / totals.staying).min(1.0);
        }
        Side::BOTH.into_iter().for_each(|side| self.excuse_the_hurt(view, policy, side));
        // Magic runs out, so it counts for half.
        let lasts = |side: Side| {
            self.totals[side].staying / (self.totals[side.other()].power - self.totals[side.other()].magic / 2.0)
        };
        self.horizon = (lasts(Side::First).min(lasts(Side::Second)) / 2.0).max(1.0);
        self.forecast.update(view, policy, &self.ratings, &self.totals);
    }

    /// The worse one is hurt, the worse the fight must go before it joins in. Somebody else must be fitter to.
    fn excuse_the_hurt(&mut self, view: View, policy: &Policy, side: Side) {
        let (line, lead) = (&view.state.lines[side], self.lead(side));
        let is_fitter = |player: Player, hp: i32| {
            let can_fight = player.troop.melee.is_some() && !player.troop.stays_back && player.is_free();
            can_fight && (!player.minds_its_wounds() || player.figure.vitals.hp > hp)
        };
        for &id in line.iter().filter(|&&id| Player::new(view, policy, id).minds_its_wounds()) {
            let left = health(view, &view.state[id]) / BADLY_HURT;
            self.ratings[usize::from(id)].keeps_out = lead > (AS_GOOD_AS_WON * left * left).max(DESPERATE)
                && line.iter().any(|&friend| is_fitter(Player::new(view, policy, friend), view.state[id].vitals.hp));
        }
    }

    /// How many times as strong as the other a side is.
    pub(super) fn lead(&self, side: Side) -> f32 {
        let [ours, theirs] = [side, side.other()].map(|side| self.totals[side].power * self.totals[side].staying);
        ours / theirs
    }

    pub(super) fn of(&self, id: Id) -> &Rating {
        &self.ratings[usize::from(id)]
    }

    /// The worth of so much power, brought to bear on a side for a round.
    pub(super) fn worth_of(&self, power: f32, against: Side) -> f32 {
        worth_of(power, &self.totals[against])
    }

    pub(super) fn is_won(&self, side: Side) -> bool {
        self.lead(side) > AS_GOOD_AS_WON
    }

    pub(super) fn is_hopeless(&self, View { state, .. }: View, side: Side) -> bool {
        // A friend who is held or asleep may be back.
        self.lead(side.other()) > HOPELESS && state.helpless.iter().all(|&id| state[id].side != side)
    }
}

impl Rating {
    /// The weight of some share of its hit points. A caster is as dangerous as ever until it falls.
    pub fn wounded_by(&self, share: f32) -> f32 {
        share * (self.weight - (1.0 - share) * self.weight_of_magic)
    }

    /// The chance that it is about to be given one of some conditions.
    pub fn promise_of(&self, conditions: Conditions) -> f32 {
        if self.promised.intersects(conditions) { self.promise } else { 0.0 }
    }

    fn new(player @ Player { view, id, figure, troop, .. }: Player, strength: &Strength, have_met: bool) -> Self {
        let Figure { vitals, modifiers, .. } = figure;
        let hp = match troop.rolled_hit_points {
            None => vitals.hp.max(1) as f32,
            Some(_) => strength.hit_points * health(view, figure),
        };
        let vigour = vigour(figure, troop);
        let shots = if player.has_a_bow_in_hand() { strength.shots[2] } else { 0.0 };
        let arms =
            vigour * (strength.blows * if troop.stays_back { RELUCTANT } else { 1.0 }).max(shots) + strength.besides;
        let (mut magic, mut best_magic, mut rounds) = (0.0, None, ROUNDS_AHEAD);
        let is_ready = |&&(nth, _): &&(u8, f32)| legal::has_ready(view, id, nth);
        for &(nth, power) in strength.magic.iter().filter(is_ready) {
            let castable = &troop.magic[usize::from(nth)];
            let uses = spellwork::uses_left(view, id, nth).min(rounds);
            let power = if have_met && is_hard_to_place(castable, troop) { IN_A_MELEE * power } else { power };
            magic += uses as f32 * (GOES_OFF * power - arms).max(0.0) / ROUNDS_AHEAD as f32;
            best_magic =
                if power > best_magic.map_or(arms, |(_, most)| most) { Some((nth, power)) } else { best_magic };
            rounds -= uses;
            if rounds == 0 {
                break;
            }
        }
        // One who is stunned or entangled will be back.
        let is_stopped = vitals.stops_at != Tick::NEVER && figure.stands_at(Tick::NEVER);
        let share = if is_stopped { 0.3 } else { 1.0 };
        let exposure = 1.0 + A_POINT * f32::from(modifiers.opening - troop.opening_modifiers.opening);
        Self {
            hp,
            staying: hp * strength.toughness / exposure.max(0.5),
            vigour,
            arms: share * arms,
            magic: share * magic,
            best_magic: best_magic.filter(|_| !is_stopped),
            unclaimed: 1.0,
            ..Self::default()
        }
    }
}

fn worth_of(power: f32, against: &Totals) -> f32 {
    (2.0 * power / against.staying).min(2.0)
}

pub fn is_hard_to_place(castable: &Castable, troop: &Troop) -> bool {
    castable
        .area
        .as_ref()
        .is_some_and(|area| area.shape == Shape::Burst || area.shape == Shape::Cone && troop.stays_back)
}

/// The share of its hit points that a figure has left, as far as anyone keeps track.
pub fn health(view: View, Figure { vitals, .. }: &Figure) -> f32 {
    if view.encounter.needs.intersects(Needs::FULL_HIT_POINTS) {
        vitals.hp.max(1) as f32 / vitals.full_hp as f32
    } else {
        1.0
    }
}

/// Against what it began the fight with.
fn vigour(figure: &Figure, troop: &Troop) -> f32 {
    if figure.conditions == troop.conditions && figure.vitals.levels_lost == 0 {
        return 1.0;
    }
    let [now, before] = [&figure.modifiers, &troop.opening_modifiers].map(|own| {
        let pace = (1.0 + f32::from(own.hasted)) / (1.0 + f32::from(own.slowed));
        pace * (1.0 + A_POINT * (f32::from(own.to_hit) - f32::from(own.worse_base))).max(0.2)
    });
    now / before
}
