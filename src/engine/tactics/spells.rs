//! Which spell, if any: the one that should do most, and none that would affect nobody.
//!
//! Worth is counted in hit dice put out of the fight, or kept in it.

use super::Reason;
use crate::engine::View;
use crate::engine::compile::{Castable, Effect, Encounter, Kinds};
use crate::engine::rules::facts::Subject;
use crate::engine::rules::victims::Miss;
use crate::engine::rules::{area, dispelling, effects};
use crate::engine::state::{FOOT, Figure, Id, Inches, REACH};
use crate::engine::timing::Tick;
use crate::formula::{Formula, Roller, Trouble};
use crate::rules::{Activity, CreatureFact};
use crate::scenario::{
    Action, Consequence, Delivery, HitPoints, Incapacity, Item, Modifiers, Points, Reach, Recipient, Save, TraitId,
    Whom,
};

/// A condition that lasts this many rounds is as good as one that lasts the fight.
const LONG_ENOUGH: f64 = 3.0;

pub(super) enum Choice {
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

/// A potion, then the `cast` list in order, then the best of `spells`, then a device. The magic
/// that `first` calls on is tried before the rest.
pub(super) fn choose(view: View, id: Id, first: Action, is_ordered: bool) -> Choice {
    let (figure, troop) = (&view.state[id], view.troop(id));
    let called_on = (first != Action::Auto).then(|| choose_among(view, id, first, is_ordered, None));
    match called_on {
        Some(choice @ Choice::Cast(..)) => choice,
        _ if figure.magic.spent.count_ones() as usize == troop.magic.len()
            && !troop.magic.iter().any(|own| own.is_endless) =>
        {
            Choice::NoneLeft
        }
        _ => choose_among(view, id, Action::Auto, false, None),
    }
}

/// The spell to begin once the one under way is done.
pub fn second_spell(view: View, id: Id, under_way: u8) -> Option<u8> {
    match choose_among(view, id, Action::Cast, false, Some(under_way)) {
        Choice::Cast(magic, _) => Some(magic),
        _ => None,
    }
}

fn choose_among(view: View, id: Id, action: Action, is_ordered: bool, but: Option<u8>) -> Choice {
    let (figure, troop) = (&view.state[id], view.troop(id));
    let cannot_cast =
        figure.modifiers.cannot_cast || view.state.round == 0 && !view.encounter.rules.options.surprise.allows_spells;
    let (mut best, mut short_by, mut fallback) = (None::<(f64, u8)>, None::<(bool, Inches)>, None);
    let mut last_weighed = None;
    for (castable, nth) in troop.magic.iter().zip(0..) {
        let is_used = figure.magic.spent >> nth & 1 == 1;
        let is_silenced = castable.activity == Activity::Spell && cannot_cast;
        if is_used && !castable.is_endless || is_silenced || !action.works(castable.item) || but == Some(nth) {
            continue;
        }
        if let Some((_, best)) = best.filter(|_| !castable.is_memorised) {
            return Choice::Cast(best, Reason::ShouldDoMost);
        }
        if castable.is_memorised {
            fallback = fallback.or(Some(nth).filter(|_| is_ordered && has_a_mark(view, id, castable)));
        } else if (is_ordered || castable.opens_its_list && !is_used) && has_a_mark(view, id, castable) {
            return Choice::Cast(nth, if is_ordered { Reason::Ordered } else { Reason::FirstOnItsList });
        }
        if last_weighed.replace(castable).is_some_and(|last| last.is_like(castable)) {
            continue;
        }
        match outlook(view, id, castable) {
            Outlook::Worth(_) if !castable.is_memorised => return Choice::Cast(nth, Reason::NextOnItsList),
            Outlook::Worth(worth) if worth > best.map_or(0.0, |(most, _)| most) => best = Some((worth, nth)),
            // One with a breath or a power has claws too, and does better to charge than to edge into range.
            Outlook::OutOfRange(_) if matches!(castable.item, Item::Breath | Item::Innate) => {}
            Outlook::OutOfRange(by) => short_by = short_by.into_iter().chain([(castable.is_helpful(), by)]).min(),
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

/// Even an order cannot be carried out by touch on a foe who is out of reach.
fn has_a_mark(view: View, id: Id, castable: &Castable) -> bool {
    let needs_a_foe =
        castable.effect.as_ref().is_some_and(|(own, _)| own.reach != Reach::Any && own.on == Recipient::Foe);
    !needs_a_foe || view.state.lines[view.state[id].side.other()].iter().any(|&foe| view.state.gap(id, foe) <= REACH)
}

fn outlook(view: View, id: Id, castable: &Castable) -> Outlook {
    // Of magic whose effect is not simulated, nothing is known for or against.
    let Some((delivery, effect)) = &castable.effect else { return Outlook::Worth(0.0) };
    let (state, effect) = (view.state, &view.encounter.effects[*effect as usize]);
    let prospects = prospects(view.encounter, delivery, effect);
    if castable.dispels() {
        return outlook_of_dispelling(view, id, castable, prospects);
    }
    let (caster, friends, foes) = (&state[id], &state.lines[state[id].side], &state.lines[state[id].side.other()]);
    let mut scales = Scales { view, caster, castable, effect, prospects, worth: 0.0, shares: None, nearest: None };
    let mut most = 1.0;
    match (delivery.on, &castable.area) {
        (Recipient::Caster, _) if aura_would_fall_short(view, id, effect) => {}
        (Recipient::Caster, _) => scales.weigh(&[id], 0, |_| true),
        (Recipient::Ally, _) => {
            let foe = std::cell::LazyCell::new(|| super::nearest_foe(view, id));
            let can_be_reached =
                |friend| state.gap(id, friend) <= castable.range || state.gap(friend, *foe) < state.gap(id, *foe);
            scales.weigh(friends, castable.range, can_be_reached);
        }
        (Recipient::Foe, None) => scales.weigh(foes, castable.range, |_| true),
        (Recipient::Foe, Some(area)) => {
            let is_wanted = |foe: Id| would_affect(view, effect, &prospects[usize::from(state[foe].troop)], foe);
            let shot = area::Shot { caster: id, range: castable.range, scene: None, tick: Tick::NEVER };
            match area.aim(view, &shot, is_wanted) {
                Ok(covered) => {
                    most = area.share_caught(view, &covered);
                    scales.weigh(&covered, Inches::MAX, |_| true);
                }
                Err(Miss::OutOfRange) => {
                    // Nobody walks up for a burst that could only go wide.
                    let is_careful = castable.is_a_burst() && !view.troop(id).friendly_fire;
                    let is_clear = |foe| !is_careful || friends.iter().all(|&friend| state.gap(friend, foe) > REACH);
                    scales.weigh(foes, -1, is_clear);
                }
                Err(Miss::FriendsInTheWay | Miss::AffectsNobody) => {}
            }
        }
    }
    match (scales.shares, scales.nearest) {
        // If it would take in n creatures like this one, this one uses an nth of it.
        (Some(shares), _) => Outlook::Worth(scales.worth * f64::min(most, 1.0 / f64::max(shares, 1e-9))),
        (_, Some(nearest)) if delivery.on == Recipient::Foe || delivery.effect.heals() => Outlook::OutOfRange(
            nearest - castable.area.as_ref().map_or(castable.range, |area| area.farthest(castable.range)),
        ),
        _ => Outlook::Nothing,
    }
}

/// Adds up what a spell would do to those on whom it could fall.
struct Scales<'a> {
    view: View<'a>,
    caster: &'a Figure,
    castable: &'a Castable,
    effect: &'a Effect,
    prospects: &'a [Prospect],
    worth: f64,
    /// How much of the spell those in range would use up, if it would tell on any.
    shares: Option<f64>,
    /// How far off the nearest is of those out of range.
    nearest: Option<Inches>,
}

impl Scales<'_> {
    fn weigh(&mut self, others: &[Id], range: Inches, counts: impl Fn(Id) -> bool) {
        let Self { view, caster, castable, effect, prospects, .. } = *self;
        for &id in others {
            let other = &view.state[id];
            let (prospect, gap) = (&prospects[usize::from(other.troop)], (other.place.at - caster.place.at).abs());
            let worth = prospect.worth(effect, other);
            if worth == 0.0 || !would_affect(view, effect, prospect, id) || !counts(id) {
                continue;
            }
            if other.side == caster.side && !castable.is_helpful() {
                self.worth -= worth;
            } else if worth > 0.0 && gap <= range {
                self.worth += worth;
                *self.shares.get_or_insert(0.0) += prospect.share;
                // One that is used in its turn need only be of some use.
                if !castable.is_memorised {
                    return;
                }
            } else if worth > 0.0 {
                self.nearest = Some(self.nearest.map_or(gap, |nearest| nearest.min(gap)));
            }
        }
    }
}

/// Each condition that it would catch is reckoned to end half the time.
fn outlook_of_dispelling(view: View, id: Id, castable: &Castable, prospects: &[Prospect]) -> Outlook {
    let worth = |own: &dispelling::Enchantment| {
        let severity = severity(&view.encounter.scenario.traits[own.condition].modifiers(), true);
        prospects[usize::from(view.state[own.figure].troop)].hit_dice * severity.max(UNDOING) / 2.0
    };
    let caught = dispelling::aim(view, id, castable, None);
    if caught.is_empty() { Outlook::Nothing } else { Outlook::Worth(caught.iter().map(worth).sum()) }
}

/// Whether its condition acts on foes within some distance, and none is so near.
fn aura_would_fall_short(view: View, id: Id, effect: &Effect) -> bool {
    let parts = effect.rule.condition().into_iter().flat_map(|which| &view.encounter.traits[which].parts);
    let auras = parts.flat_map(|part| &part.reaction).filter(|(reaction, _)| reaction.on == Whom::Foes);
    let farthest = auras.filter_map(|(reaction, _)| reaction.within).max();
    farthest.is_some_and(|feet| view.state.gap(id, super::nearest_foe(view, id)) > (feet * FOOT).max(REACH))
}

/// Whether a condition holds only against kinds that none of a figure's foes can bring to bear.
fn guards_against_nothing(encounter: &Encounter, id: Id, which: TraitId) -> bool {
    let mut met = Kinds::default();
    for troop in
        encounter.troops.iter().filter(|own| encounter.start[own.members.start].side != encounter.start[id].side)
    {
        let attacks = troop.melee.iter().chain(&troop.missile).flat_map(|weapon| &weapon.attacks).map(|own| own.kinds);
        let spells = troop.magic.iter().filter(|own| !own.is_helpful()).flat_map(|own| &own.effect).map(|own| own.1);
        let parts = troop.traits.iter().flat_map(|&own| &encounter.traits[own].parts);
        let reactions = parts.flat_map(|part| &part.reaction).flat_map(|(_, by_level)| by_level).map(|own| own.1);
        let effects = spells.chain(reactions).map(|effect| encounter.effects[effect as usize].kinds);
        met = attacks.chain(effects).fold(met.and(troop.kinds), Kinds::and);
    }
    let is_only_a_guard = encounter.scenario.traits[which].parts.iter().all(|part| !part.against.is_empty());
    is_only_a_guard && !encounter.traits[which].parts.iter().any(|part| part.could_hold(met))
}

#[inline(always)]
fn would_affect(view: View, effect: &Effect, prospect: &Prospect, id: Id) -> bool {
    prospect.affects && view.state[id].vitals.out_at == Tick::NEVER && !effects::is_proof(view, effect, id)
}

/// What a caster can expect of one effect against one troop, going by the dice's average.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub affects: bool,
    /// How much of the spell one member uses up.
    share: f64,
    hit_dice: f64,
    /// The share of a member that its damage and its condition should put out.
    by_damage: f64,
    by_condition: f64,
    healing: f64,
}

impl Prospect {
    #[inline(always)]
    fn worth(&self, effect: &Effect, figure: &Figure) -> f64 {
        let has_it = figure.conditions & effect.condition != 0;
        let mut share = self.by_damage + if has_it { 0.0 } else { self.by_condition };
        if figure.conditions & effect.ends != 0 {
            share += UNDOING;
        }
        if self.healing > 0.0 {
            // A cure is kept until half of it would be used, or half the friend's hit points are gone.
            let (lost, full) = (f64::from(figure.vitals.curable()), f64::from(figure.vitals.full_hp));
            if 2.0 * lost >= self.healing.min(full) {
                share += lost.min(self.healing) / full * (2.0 * lost / full);
            }
        }
        self.hit_dice * share.min(1.0)
    }

    fn new(encounter: &Encounter, delivery: &Delivery, effect: &Effect, id: Id) -> Self {
        let (troop, rule) = (encounter.troop(&encounter.start[id]), &effect.rule);
        let given = [(CreatureFact::Level, effect.level.into()), (CreatureFact::Victims, 1)];
        let fact = |index: usize, _| match index.into() {
            CreatureFact::SourceHp => 4.5 * f64::from(effect.level),
            name => Subject::alone(id, &given).fact(View { encounter, state: &encounter.start }, name, false),
        };
        let extremes =
            |formula: &Formula| [false, true].map(|high| formula.evaluate(fact, &mut Loaded { high }).unwrap_or(0.0));
        let mean =
            |formula: &Option<Formula>| formula.as_ref().map(|formula| extremes(formula).iter().sum::<f64>() / 2.0);
        let of_roll = |roll: crate::dice::Roll| f64::from(roll.least() + roll.most()) / 2.0;
        let points = |points: &Points| match points {
            Points::Formula(formula) => extremes(formula).iter().sum::<f64>() / 2.0,
            Points::Dice { .. } => effect.dice.as_ref().map_or(0.0, |dice| of_roll(dice.roll())),
        };
        let hp = match &encounter.combatant(id).hit_points {
            HitPoints::Rolled(roll) => of_roll(*roll),
            HitPoints::Each(points) => f64::from(points.iter().sum::<i32>()) / points.len() as f64,
        };
        let needed = f64::from(troop.saves[effect.save_as as usize]) - mean(&rule.save_bonus).unwrap_or(0.0);
        let may_save = rule.save != Save::None && mean(&rule.save_when) != Some(0.0);
        let fails = if may_save { ((needed - 1.0) / 20.0).clamp(0.05, 1.0) } else { 1.0 };
        let gets_through = if rule.save == Save::Half { (1.0 + fails) / 2.0 } else { fails };
        let targets = mean(&delivery.targets).unwrap_or(if delivery.area.is_some() { f64::INFINITY } else { 1.0 });
        // How far off the victim will be is not known yet.
        let goes_by_distance =
            |formula: &Option<Formula>| formula.as_ref().is_some_and(|own| own.reads(CreatureFact::Distance as usize));
        let mut prospect = Self {
            affects: (goes_by_distance(&rule.affects) || mean(&rule.affects) != Some(0.0))
                && (goes_by_distance(&delivery.targets) || targets > 0.0),
            share: 1.0 / targets,
            hit_dice: f64::from(troop.hit_dice.max(4)) / 8.0,
            by_damage: 0.0,
            by_condition: 0.0,
            healing: 0.0,
        };
        for consequence in &rule.consequences {
            match consequence {
                Consequence::Damage(own) => prospect.by_damage += gets_through * (points(own) / hp).min(1.0),
                Consequence::Healing(own) => prospect.healing = points(own),
                Consequence::Lingering(rolls) => {
                    prospect.by_damage += fails * rolls.iter().copied().map(of_roll).sum::<f64>() / hp / 2.0;
                }
                Consequence::Condition { which, .. }
                    if delivery.on != Recipient::Foe && guards_against_nothing(encounter, id, *which) => {}
                Consequence::Condition { which, rounds, on_save } => {
                    let lasts = mean(rounds).map_or(1.0, |rounds| (rounds / LONG_ENOUGH).min(1.0));
                    let fights = troop.melee.is_some() || troop.missile.is_some();
                    let severity = severity(&encounter.scenario.traits[*which].modifiers(), fights);
                    prospect.by_condition += if *on_save {
                        (1.0 - fails) * lasts * severity
                    } else {
                        fails * lasts * delivery.worth.unwrap_or(severity)
                    };
                }
                Consequence::Drain(levels) => prospect.by_damage += fails * extremes(levels)[0] / prospect.hit_dice,
                Consequence::Scars(_) => prospect.by_damage += fails * SLIGHT,
                Consequence::Ends(_) | Consequence::Keeps(_) | Consequence::Instead(_) | Consequence::ExtraBlow => {}
            }
        }
        prospect
    }
}

/// The worth of a change that cannot be weighed, or of one point on a die.
const SLIGHT: f64 = 0.02;

/// The worth of ending a condition that a creature has.
const UNDOING: f64 = 0.2;

/// How much of a creature a condition takes from the fight, or adds to it.
fn severity(modifiers: &Modifiers, fights: bool) -> f64 {
    let points = [modifiers.to_hit, modifiers.damage, modifiers.opening, modifiers.guard, modifiers.saves];
    let points: f64 = points.iter().map(|points| f64::from(points.unsigned_abs())).sum();
    match modifiers.incapacity {
        Incapacity::Helpless | Incapacity::Gone | Incapacity::Slain => 1.0,
        Incapacity::CannotAct => 0.8,
        Incapacity::None if modifiers.cannot_cast => 0.7,
        Incapacity::None if (modifiers.hasted || modifiers.slowed) && fights => 0.4,
        Incapacity::None => SLIGHT * (1.0 + points),
    }
}

/// By troop.
pub fn prospects<'e>(encounter: &Encounter, delivery: &Delivery, effect: &'e Effect) -> &'e [Prospect] {
    let of_troop =
        |troop: &crate::engine::compile::Troop| Prospect::new(encounter, delivery, effect, troop.members.start);
    effect.prospects.get_or_init(|| encounter.troops.iter().map(of_troop).collect())
}

/// Dice that all show their lowest face, or their highest.
struct Loaded {
    high: bool,
}

impl Roller for Loaded {
    fn die(&mut self, _: u32, sides: u32) -> Result<i32, Trouble> {
        Ok(if self.high { sides as i32 } else { 1 })
    }
}
