//! Which spell, if any: the one that should do most, and none that would affect nobody.

use super::prospect::{Prospect, Prospects, UNDOING};
use super::{Player, prospect};
use crate::engine::questions::area::{Miss, Placement};
use crate::engine::questions::enchantments::Enchantment;
use crate::engine::questions::reach::Radius;
use crate::engine::questions::{View, enchantments, legal, protection, reach};
use crate::engine::state::{Figure, Intent, Reason, Tick};
use crate::engine::tables::{Castable, Effect, Id, Inches, MagicSet};
use crate::scenario::{Action, Item, Recipient, Whom};

pub enum Choice {
    Cast(u8, Reason),
    /// A spell would tell, if the caster were this much nearer.
    OutOfRange(Inches),
    /// A cure is wanted by a friend farther forward.
    FriendOutOfReach(Inches),
    NoneWouldTell,
    NoneLeft,
}

/// What one spell would come to, cast now.
#[derive(Clone, Copy)]
enum Outlook {
    Worth(f64),
    OutOfRange(Inches),
    Nothing,
}

impl Player<'_> {
    /// A potion, then the `cast` list in order, then the best of `spells`, then a device. The magic
    /// that `first` calls on is tried before the rest.
    pub(super) fn choose_magic(&self, first: Action, is_ordered: bool) -> Choice {
        let (magic, spent) = (&self.troop.magic, self.figure.magic.spent);
        let is_due = |&nth: &u8| {
            !spent.contains(MagicSet::nth(nth.into())) && legal::allows(self.view, self.id, Intent::Cast(nth))
        };
        if let Some(nth) = self.policy.first_magic(self.figure.troop).filter(is_due) {
            return Choice::Cast(nth, Reason::Ordered);
        }
        if spent.bits().count_ones() as usize == magic.len() && !magic.iter().any(|own| own.is_endless) {
            return Choice::NoneLeft;
        }
        match (first != Action::Auto).then(|| self.choose_among(first, is_ordered, None)) {
            Some(choice @ Choice::Cast(..)) => choice,
            _ => self.choose_among(Action::Auto, false, None),
        }
    }

    pub(super) fn second_spell(&self, under_way: u8) -> Option<u8> {
        match self.choose_among(Action::Cast, false, Some(under_way)) {
            Choice::Cast(magic, _) => Some(magic),
            _ => None,
        }
    }

    /// The first of a list is as good as ordered, unless another of its kind has been put before it.
    fn opens_its_list(&self, castable: &Castable, nth: u8) -> bool {
        let is_before_it = |first: u8| self.troop.magic[usize::from(first)].activity == castable.activity;
        castable.opens_its_list
            && !self.figure.magic.spent.contains(MagicSet::nth(nth.into()))
            && !self.policy.first_magic(self.figure.troop).is_some_and(is_before_it)
    }

    fn choose_among(&self, action: Action, is_ordered: bool, but: Option<u8>) -> Choice {
        let (mut best, mut short_by, mut fallback) = (None::<(f64, u8)>, None::<(bool, Inches)>, None);
        let mut weighed = MagicSet::empty();
        for (castable, nth) in self.troop.magic.iter().zip(0..) {
            if !legal::has_ready(self.view, self.id, nth) || !action.works(castable.item) || but == Some(nth) {
                continue;
            }
            if let Some((_, best)) = best.filter(|_| !castable.is_memorised) {
                return Choice::Cast(best, Reason::ShouldDoMost);
            }
            let has_a_mark = || reach::has_a_mark(self.view.state, self.id, castable);
            if castable.is_memorised {
                fallback = fallback.or(Some(nth).filter(|_| is_ordered && has_a_mark()));
            } else if (is_ordered || self.opens_its_list(castable, nth)) && has_a_mark() {
                return Choice::Cast(nth, if is_ordered { Reason::Ordered } else { Reason::FirstOnItsList });
            }
            if weighed.intersects(castable.copies) {
                continue;
            }
            weighed |= castable.copies;
            match self.outlook(castable) {
                Outlook::Worth(_) if !castable.is_memorised => return Choice::Cast(nth, Reason::NextOnItsList),
                Outlook::Worth(worth) if worth > best.map_or(0.0, |(most, _)| most) => best = Some((worth, nth)),
                // One with a breath or a power has claws too, and does better to charge than to edge into range.
                Outlook::OutOfRange(_) if matches!(castable.item, Item::Breath | Item::Innate) => {}
                Outlook::OutOfRange(by) => short_by = short_by.into_iter().chain([(castable.is_helpful, by)]).min(),
                Outlook::Worth(_) | Outlook::Nothing => {}
            }
        }
        match (best, fallback, short_by) {
            (Some((_, best)), ..) => Choice::Cast(best, Reason::ShouldDoMost),
            (_, Some(first), _) => Choice::Cast(first, Reason::Ordered),
            (.., Some((false, by))) => Choice::OutOfRange(by),
            (.., Some((true, by))) => Choice::FriendOutOfReach(by),
            _ => Choice::NoneWouldTell,
        }
    }

    fn outlook(&self, castable: &Castable) -> Outlook {
        let Self { view, id, figure: caster, .. } = *self;
        // Of magic whose effect is not simulated, nothing is known for or against.
        let Some((delivery, effect)) = &castable.effect else { return Outlook::Worth(0.0) };
        let Prospects { by_troop: prospects, could_tell } = self.policy.prospects(view.encounter, delivery, *effect);
        if castable.dispels {
            return self.outlook_of_dispelling(castable, prospects);
        }
        if !could_tell[if castable.is_helpful { caster.side } else { caster.side.other() }] {
            return Outlook::Nothing;
        }
        let (state, effect) = (view.state, &view.encounter.effects[*effect as usize]);
        let (friends, foes) = (&state.lines[caster.side], state.foes(id));
        let length = castable.area.as_ref().map_or(castable.range, |area| area.farthest(castable.range));
        let range = Radius::new(caster, length, None);
        let is_in_range = |other: &Figure| range.finds(other);
        let mut scales =
            Scales { view, caster, castable, effect, prospects, range, worth: 0.0, shares: None, short_by: None };
        let is_careful = castable.is_a_burst && !self.troop.friendly_fire;
        let is_clear = |foe| !is_careful || !reach::is_beset(state, foe);
        let mut most = 1.0;
        match (delivery.on, &castable.area) {
            (Recipient::Caster, _) if self.aura_would_fall_short(effect) => {}
            (Recipient::Caster, _) => scales.weigh(&[id], |_| true, |_| true),
            (Recipient::Ally, _) => {
                let range = Radius::new(caster, castable.range, None);
                let foe = std::cell::LazyCell::new(|| self.nearest_foe());
                let is_farther_forward =
                    |friend| reach::gap(state, None, friend, *foe) < reach::gap(state, None, id, *foe);
                scales.weigh(
                    friends,
                    |friend| range.takes_in(friend),
                    |friend| range.takes_in(&state[friend]) || is_farther_forward(friend),
                );
            }
            (Recipient::Foe, None) => scales.weigh(foes, is_in_range, |_| true),
            // In the open, two in reach of each other cannot be parted by a burst.
            (Recipient::Foe, Some(_))
                if is_careful && view.encounter.scenario.width.is_none() && !foes.iter().any(|&foe| is_clear(foe)) => {}
            (Recipient::Foe, Some(area)) => {
                let placement =
                    Placement { caster: id, aim: self.aim(), range: castable.range, scene: None, tick: Tick::NEVER };
                match area.aim(view, &placement, |foe| scales.would_affect(foe)) {
                    Ok(covered) => {
                        most = area.share_caught(view, &covered);
                        scales.weigh(&covered, |_| true, |_| true);
                    }
                    Err(Miss::OutOfRange) => {
                        // Nobody walks up for a burst that could only go wide.

                        scales.weigh(foes, |_| false, is_clear);
                    }
                    Err(_) => {}
                }
            }
        }
        match (scales.shares, scales.short_by) {
            // If it would take in n creatures like this one, this one uses an nth of it.
            (Some(shares), _) => Outlook::Worth(scales.worth * f64::min(most, 1.0 / f64::max(shares, 1e-9))),
            (_, Some(by)) if delivery.on == Recipient::Foe || delivery.effect.heals() => Outlook::OutOfRange(by),
            _ => Outlook::Nothing,
        }
    }

    /// Each condition that it would catch is reckoned to end half the time.
    fn outlook_of_dispelling(&self, castable: &Castable, prospects: &[Prospect]) -> Outlook {
        let View { encounter, state } = self.view;
        let worth = |own: &Enchantment| {
            let severity = prospect::severity(&encounter.scenario.traits[own.condition].modifiers(), true);
            prospects[usize::from(state[own.figure].troop)].hit_dice * severity.max(UNDOING) / 2.0
        };
        let caught = enchantments::aim(self.view, self.id, castable, None);
        if caught.is_empty() { Outlook::Nothing } else { Outlook::Worth(caught.iter().map(worth).sum()) }
    }

    /// Whether its condition acts on foes within some distance, and none is so near.
    fn aura_would_fall_short(&self, effect: &Effect) -> bool {
        let parts = effect.rule.condition().into_iter().flat_map(|which| &self.view.encounter.traits[which].parts);
        let reactions = parts.flat_map(|part| &part.reaction).map(|(reaction, _)| reaction);
        let auras = reactions.filter(|own| own.on == Whom::Foes && own.within.is_some());
        let falls_short =
            |aura| !Radius::of_trait(self.figure, aura, None).takes_in(&self.view.state[self.nearest_foe()]);
        auras.max_by_key(|own| own.within).is_some_and(falls_short)
    }
}

/// Adds up what a spell would do to those on whom it could fall.
struct Scales<'a> {
    view: View<'a>,
    caster: &'a Figure,
    castable: &'a Castable,
    effect: &'a Effect,
    prospects: &'a [Prospect],
    range: Radius,
    worth: f64,
    /// How much of the spell those in range would use up, if it would tell on any.
    shares: Option<f64>,
    /// How far out of range the nearest is of the rest.
    short_by: Option<Inches>,
}

impl Scales<'_> {
    #[inline(always)]
    fn would_affect(&self, id: Id) -> bool {
        let figure = &self.view.state[id];
        self.prospects[usize::from(figure.troop)].affects
            && figure.stands_at(Tick::NEVER)
            && self.castable.effect.as_ref().is_some_and(|(delivery, _)| {
                crate::engine::questions::spellwork::affects_now(self.view, delivery, self.effect, id)
            })
            && !protection::is_proof(self.view, self.effect, id)
    }

    fn weigh(&mut self, others: &[Id], is_reached: impl Fn(&Figure) -> bool, counts: impl Fn(Id) -> bool) {
        for &id in others {
            let other = &self.view.state[id];
            let prospect = &self.prospects[usize::from(other.troop)];
            let worth = if prospect.affects { prospect.worth(self.effect, other) } else { 0.0 };
            if worth == 0.0 || !self.would_affect(id) || !counts(id) {
                continue;
            }
            if other.side == self.caster.side && !self.castable.is_helpful {
                self.worth -= worth;
            } else if worth > 0.0 && is_reached(other) {
                self.worth += worth;
                *self.shares.get_or_insert(0.0) += prospect.share;
                // One that is used in its turn need only be of some use.
                if !self.castable.is_memorised {
                    return;
                }
            } else if worth > 0.0 {
                let by = self.range.falls_short_by(other);
                self.short_by = Some(self.short_by.map_or(by, |least| least.min(by)));
            }
        }
    }
}
