//! What a spell, breath, device or potion is worth: its effect, times its chance of going off where the foes will be by then.

mod at_foes;
mod conjuring;
mod effects;
mod on_friends;
mod timing;

use super::Player;
use super::appraisal::Rating;
use super::choice::Thinker;
use super::estimates::{Prospect, usual_coverage};
use crate::engine::questions::protection;
use crate::engine::state::{Declaration, Doubt, Intent, Reason};
use crate::engine::tables::{Castable, Conditions, Few, Id, Inches, TimingKey};
use crate::rules::{Activity, Spoiler};
use crate::scenario::{Aim, Grip, Incapacity, Item, Recipient};

/// The share of the fight for which a caster is reckoned to keep up a spell that takes concentration.
const KEPT_UP: f32 = 0.7;

/// What some magic would do, if it went off.
#[derive(Clone, Copy)]
struct Outlook {
    worth: f32,
    aim: Aim,
    /// The chance that anyone will be where it can take them, and why not.
    finds_them: f32,
    doubt: Doubt,
    /// How near the nearest foe must be for it to be in range, if it is not.
    wants_to_be_within: Option<Inches>,
    /// That is in the front rank, since friends are in its way.
    steps_up: bool,
}

impl Outlook {
    fn new(worth: f32, aim: Aim) -> Self {
        Self { worth, aim, finds_them: 1.0, doubt: Doubt::OutOfRange, wants_to_be_within: None, steps_up: false }
    }
}

/// What a spell that has been declared leaves for friends to do to one figure.
pub struct Claim {
    pub id: Id,
    pub share: f32,
    condition: Conditions,
    chance: f32,
    is_a_cure: bool,
}

impl Claim {
    /// For a foe who has some chance of being put out of the fight.
    pub fn on(id: Id, share: f32) -> Self {
        Self { id, share, condition: Conditions::empty(), chance: 0.0, is_a_cure: false }
    }

    pub fn enter(self, ratings: &mut [Rating], casters: usize) {
        let own = &mut ratings[usize::from(self.id)];
        // The divisor is roughly what the rest of a squad take.
        own.unclaimed *= (1.0 - self.share) / (1.0 + self.share * (casters - 1) as f32);
        if self.chance > 0.0 {
            own.promise = 1.0 - (1.0 - own.promise_of(self.condition)) * (1.0 - self.chance);
            own.promised |= self.condition;
        }
        own.is_tended |= self.is_a_cure;
    }
}

/// One piece of magic in one caster's hands.
#[derive(Clone, Copy)]
struct Casting<'a> {
    caster: Thinker<'a>,
    castable: &'a Castable,
    key: TimingKey,
    /// By troop.
    prospects: &'a [Prospect],
}

impl Player<'_> {
    /// Whether a piece of its magic has any chance against a foe of that kind.
    pub(super) fn could_take(&self, nth: u8, foe: Id) -> bool {
        let prospects = self.policy.estimates.prospects(self.view.encounter, self.figure.troop, nth);
        prospects[usize::from(self.view.state[foe].troop)].takes_hold > 0.0
    }

    /// Whether a hit can spoil one of its spells.
    pub(super) fn can_lose(&self, nth: u8) -> bool {
        let options = &self.view.encounter.rules.options;
        let activity = self.troop.magic[usize::from(nth)].activity;
        (activity == Activity::Spell || activity == Activity::Device && options.devices.spoilable)
            && options.casting.spoiled_by != Spoiler::Nothing
            && options.casting.keeps.constant().is_none_or(|keeps| keeps == 0.0)
    }
}

impl<'a> Thinker<'a> {
    fn casting(&self, nth: u8) -> Casting<'a> {
        let prospects = self.policy.estimates.prospects(self.view.encounter, self.figure.troop, nth);
        Casting { caster: *self, prospects, castable: &self.troop.magic[usize::from(nth)], key: self.key_of(nth) }
    }

    /// An order settles the spell, but not which foe it is aimed at.
    pub fn cast_as_told(&self, nth: u8, reason: Reason) -> Declaration {
        let casting = self.casting(nth);
        let aim =
            casting.outlook(0.0).filter(|_| !casting.castable.is_helpful).map_or(self.ordered_aim(), |own| own.aim);
        Declaration { aim, ..self.declaration(Intent::Cast(nth), reason) }
    }

    /// The earliest spell in `cast` that would tell. One whose effect is not simulated takes its turn.
    pub fn next_on_its_list(&self, is_wanted: impl Fn(u8) -> bool) -> Option<Declaration> {
        let listed = self.troop.magic.iter().zip(0..).filter(|(own, _)| !own.is_memorised && own.item == Item::Spell);
        let tells = |&(own, nth): &(&Castable, u8)| {
            is_wanted(nth)
                && self.may_cast(nth)
                && (own.effect.is_none()
                    || self.casting(nth).outlook(0.0).is_some_and(|own| own.wants_to_be_within.is_none()))
        };
        listed.into_iter().find(tells).map(|(_, nth)| self.cast_as_told(nth, Reason::NextOnItsList))
    }

    /// Those on whom a spell that it has declared should fall.
    pub fn claims(&self, nth: u8, declaration: Declaration) -> Few<Claim> {
        let (casting, chance) = (self.casting(nth), f32::from(declaration.chance) / 100.0);
        let Some(effect) = casting.effect().filter(|_| !casting.castable.is_a_wall()) else { return Few::new() };
        let is_chosen = |&&id: &&Id| match declaration.aim {
            Aim::Chosen(band, _) => self.view.troop(id).band == band,
            _ => true,
        };
        let side = if casting.castable.is_helpful { self.figure.side } else { self.figure.side.other() };
        let mut marks: Few<Id> = self.view.state.lines[side].iter().filter(is_chosen).copied().collect();
        if casting.is_on_itself() {
            marks = Few::from_elem(self.id, 1);
        }
        let shares: f32 = marks.iter().map(|&id| casting.prospect(id).share).sum();
        let each = chance * usual_coverage(casting.castable, marks.len() as f32) / shares.max(1.0);
        // A hindrance takes no share of a foe, so friends count off those who should come by it.
        let hinders = casting.only_hinders();
        let mut aimed_at = usual_coverage(casting.castable, marks.len() as f32) * marks.len() as f32 / shares.max(1.0);
        marks.sort_by(|&one, &other| self.appraisal.of(one).promise.total_cmp(&self.appraisal.of(other).promise));
        let claim = |id: Id| {
            let (prospect, is_helpful) = (casting.prospect(id), casting.castable.is_helpful);
            let is_aimed_at = hinders && aimed_at > 0.5 && !self.view.state[id].conditions.intersects(effect.condition);
            aimed_at -= f32::from(is_aimed_at);
            let chance =
                if is_helpful { f32::from(each > 0.5) } else { f32::from(is_aimed_at) * chance * prospect.takes_hold };
            let share = if is_helpful {
                0.0
            } else if hinders {
                each * prospect.wounds(self.appraisal.of(id).hp)
            } else {
                each * prospect.share_taken(self.view.encounter, self.appraisal.of(id).hp)
            };
            Claim { id, share, condition: effect.condition, chance, is_a_cure: prospect.healing > 0.0 && each > 0.5 }
        };
        marks.into_iter().map(claim).collect()
    }
}

impl Casting<'_> {
    /// `None` if it would do no good, or plainly less than `to_beat`.
    fn outlook(&self, to_beat: f32) -> Option<Outlook> {
        let (delivery, traits) = (&self.castable.effect.as_ref()?.0, &self.caster.view.encounter.traits);
        let is_gone = |which| traits[which].modifiers.incapacity == Incapacity::Gone;
        let outlook = match delivery.on {
            _ if self.caster.view.encounter.scenario.surroundings.lack(delivery.requires).is_some() => None,
            _ if let Some(wall) = delivery.effect.wall() => self.walling(wall),
            Recipient::Caster if let Some(summons) = delivery.effect.summons() => self.summoning(summons),
            Recipient::Caster if delivery.effect.condition().is_some_and(is_gone) => Some(self.leaving()),
            _ if self.castable.dispels => self.dispelling(),
            Recipient::Foe if self.castable.area.is_some() => self.on_an_area(to_beat),
            Recipient::Foe => self.at_a_mark(),
            Recipient::Ally | Recipient::Caster => self.on_friends(),
        };
        // One who must keep it up does nothing else.
        let (appraisal, is_tied) =
            (self.caster.appraisal, matches!(delivery.effect.grip, Grip::Alone | Grip::Concentrating));
        let idle = || {
            let own = appraisal.of(self.caster.id);
            KEPT_UP * (own.arms + own.magic) / appraisal.totals[self.caster.figure.side].power
        };
        let kept = |worth: f32| if is_tied && !self.is_listed() { worth * (1.0 - idle()) } else { worth };
        outlook.map(|own| Outlook { worth: kept(own.worth), ..own }).filter(|own| own.worth > 0.0)
    }

    /// It is in `cast`, and so need only be able to work.
    fn is_listed(&self) -> bool {
        !self.castable.is_memorised && self.castable.item == Item::Spell
    }

    fn is_on_itself(&self) -> bool {
        self.castable.effect.as_ref().is_some_and(|(delivery, _)| delivery.on == Recipient::Caster)
    }

    fn rounds(&self) -> f32 {
        // Where casting starts on a die, a spell of a round runs into the next.
        let starts = if self.caster.view.encounter.rules.timing.casting_starts.constant().is_some() { 0 } else { 1 };
        (self.key.time() + starts).div_ceil(10).max(1).into()
    }

    /// The fight will be over before it is cast, or is won already and it has a price.
    fn is_too_dear(&self) -> bool {
        let (appraisal, side) = (self.caster.appraisal, self.caster.figure.side);
        let has_a_price = self.castable.effect.as_ref().is_some_and(|(delivery, _)| delivery.is_a_last_resort);

        !self.is_listed() && (has_a_price && appraisal.is_won(side) || self.rounds() > 1.0 + appraisal.horizon)
    }

    /// It gives a condition that takes nobody out of the fight.
    fn only_hinders(&self) -> bool {
        let is_mild = |which| self.caster.view.encounter.traits[which].modifiers.incapacity == Incapacity::None;
        self.effect().and_then(|effect| effect.rule.condition()).is_some_and(is_mild)
    }

    /// It could be used for ever, but only helps in a fight that none of its side has the means to win.
    fn only_drags_on(&self) -> bool {
        let view = self.caster.view;
        self.castable.is_endless
            && self.only_hinders()
            && self.prospects.iter().all(|own| own.damage() == 0.0)
            && view.state.lines[self.caster.figure.side].iter().all(|&id| protection::is_unable_to_hurt(view, id))
    }
}
