//! What magic a figure has left or under way, and whom a spell could affect.

use std::sync::Arc;

use super::View;
use super::facts::Subject;
use super::reach::Scene;
use crate::engine::state::{Act, ActKind, Casting, Fate, Segment, State, Tick};
use crate::engine::tables::{Castable, Effect, Encounter, Few, Id, Inches, MagicSet, Troop, reads_what_changes};
use crate::formula::{Facts, Formula, Loaded, NoDice};
use crate::names;
use crate::rules::{Activity, CreatureFact, Spoiler};
use crate::scenario::{Cost, Delivery, Item, Reaction, Recipient, TraitId};

/// The spells, scrolls, breaths and devices that it has still to use.
pub fn magic_left(view: View<'_>, id: Id) -> impl Iterator<Item = &Castable> {
    let spent = view.state[id].magic.spent;
    let is_left = move |(castable, nth): &(&Castable, usize)| {
        castable.is_endless
            || !matches!(castable.item, Item::Potion | Item::Thrown) && !spent.contains(MagicSet::nth(*nth))
    };
    view.troop(id).magic.iter().zip(0..).filter(is_left).map(|(castable, _)| castable)
}

pub fn has_magic_left(view: View, id: Id) -> bool {
    magic_left(view, id).next().is_some()
}

/// How many more times a figure could use some magic that it has ready.
pub fn uses_left(view: View, id: Id, magic: u8) -> usize {
    let owner = view.encounter.combatant(id);
    match &owner.magic[usize::from(magic)] {
        own if own.is_endless => usize::MAX,
        own => own.cost.map_or(1, |cost| (view.state[id].magic.charges_left(owner, cost.store) / cost.charges).into()),
    }
}

/// What a trait takes from the item that it comes with, each time that it acts.
#[inline]
pub fn cost_of_a_trait(view: View, id: Id, which: TraitId, reaction: &Reaction) -> Option<Cost> {
    let charges = Some(reaction.costs).filter(|&charges| charges > 0)?;
    let store = view.encounter.combatant(id).outfit.stores.iter().position(|own| own.of_trait == Some(which))?;
    Some(Cost { store: store as u8, charges })
}

pub fn can_pay(view: View, id: Id, cost: Cost) -> bool {
    view.state[id].magic.charges_left(view.encounter.combatant(id), cost.store) >= cost.charges
}

pub fn under_way<'a>(view: View<'a>, id: Id) -> Option<(Casting, &'a Castable)> {
    view.state[id].magic.casting.map(|casting| (casting, &view.troop(id).magic[usize::from(casting.magic)]))
}

pub fn is_casting_first_spell(view: View, id: Id) -> bool {
    view.state[id].magic.first_spell == Fate::Begun
        && under_way(view, id).is_some_and(|(_, castable)| Some(castable.activity) == view.troop(id).measured_magic)
}

/// Whether casting has begun by the time of an act, or counts as begun.
fn has_begun(view: View, casting: Casting, act: &Act) -> bool {
    view.encounter.rules.options.casting.exposed_from == crate::rules::Exposure::Declaration
        || act.segment == Segment::NONE
        || act.segment >= casting.starts
}

/// A caster has no use of its Dexterity until the spell is off (DMG 65).
#[inline(always)]
pub fn is_rapt(view: View, id: Id, act: &Act) -> bool {
    under_way(view, id).is_some_and(|(casting, own)| own.activity == Activity::Spell && has_begun(view, casting, act))
        && !view.encounter.rules.options.casting.keeps_dexterity
}

pub fn can_be_spoiled(view: View, id: Id, act: &Act) -> bool {
    let options = &view.encounter.rules.options;
    under_way(view, id).is_some_and(|(casting, Castable { activity, .. })| {
        let together = options.casting.simultaneous_spoils
            && act.tick == casting.ends
            && matches!(act.kind, ActKind::Blow | ActKind::Shot);
        let is_fragile = *activity == Activity::Spell || *activity == Activity::Device && options.devices.spoilable;
        is_fragile
            && options.casting.spoiled_by != Spoiler::Nothing
            && has_begun(view, casting, act)
            && (act.tick < casting.ends || together)
    })
}

/// What a hit would do to a spell that is under way, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peril {
    Exposed,
    /// It comes as the spell goes off, and the ruleset counts that.
    ExposedTogether,
    Together,
    NotBegun,
    /// The ruleset lets nothing spoil it.
    Proof,
}

/// With the spell's place in its caster's list.
pub fn peril(view: View, id: Id, act: &Act) -> Option<(u8, Peril)> {
    let (casting, _) = under_way(view, id).filter(|(_, own)| own.activity != Activity::Potion)?;
    let peril = match (can_be_spoiled(view, id, act), act.tick == casting.ends) {
        (true, false) => Peril::Exposed,
        (true, true) => Peril::ExposedTogether,
        (false, _) if !can_be_spoiled(view, id, &Act { tick: Tick::LONG_AGO, segment: Segment::NONE, ..*act }) => {
            Peril::Proof
        }
        (false, true) => Peril::Together,
        (false, false) => Peril::NotBegun,
    };
    Some((casting.magic, peril))
}

/// By troop: whether an effect could do anything to it at some time, whatever its protection.
pub fn could_affect<'e>(encounter: &Encounter, delivery: &Delivery, effect: &'e Effect) -> &'e [bool] {
    effect.affects.get_or_init(|| {
        let view = View { encounter, state: &State::fresh(encounter) };
        // How far off the victim will be, or how hurt, is not known yet.
        let mean = |formula: &Option<Formula>, troop: &Troop| {
            let is_known = |own: &&Formula| !own.reads(CreatureFact::Distance as usize) && !reads_what_changes(own);
            let formula = formula.as_ref().filter(is_known)?;
            Some(extremes(view, effect, troop.members.start, formula).iter().sum::<f64>() / 2.0)
        };
        let is_open = |troop| {
            encounter.scenario.surroundings.lack(delivery.requires).is_none()
                && mean(&effect.rule.affects, troop) != Some(0.0)
                && mean(&delivery.targets, troop).is_none_or(|most| most > 0.0)
        };
        encounter.troops.iter().map(is_open).collect()
    })
}

/// Whether an effect could do anything to a figure as it is now, whatever its protection.
#[inline]
pub fn affects_now(view: View, delivery: &Delivery, effect: &Effect, id: Id) -> bool {
    let holds = |affects: &Formula| {
        affects.reads(CreatureFact::Distance as usize) || extremes(view, effect, id, affects) != [0.0; 2]
    };
    could_affect(view.encounter, delivery, effect)[usize::from(view.state[id].troop)]
        && (!effect.is_choosy || effect.rule.affects.as_ref().is_none_or(holds))
}

/// Burning oil is not thrown among friends, or at arm's length, unless that is ordered. Holy water can do them no harm.
pub fn is_kept_out_of_melee(view: View, id: Id, castable: &Castable) -> bool {
    let could_harm_its_thrower = |(delivery, effect): &(Arc<Delivery>, u32)| {
        affects_now(view, delivery, &view.encounter.effects[*effect as usize], id)
    };
    castable.item == Item::Thrown
        && castable.is_memorised
        && !view.troop(id).friendly_fire
        && castable.effect.as_ref().is_some_and(could_harm_its_thrower)
}

/// The place among the encounter's effects of a figure's magic. Its own spells weaken as it is drained.
pub fn effect_now(view: View, id: Id, castable: &Castable) -> Option<u32> {
    let (effect, lost) = (castable.effect.as_ref()?.1, view.state[id].vitals.levels_lost);
    let weaker = view.encounter.effects[effect as usize].when_drained.iter().take(lost.into()).next_back();
    Some(weaker.copied().filter(|_| castable.item == Item::Spell).unwrap_or(effect))
}

/// Whether a figure must make an attack roll with some magic. One of several classes counts as each.
pub fn needs_a_hit(view: View, id: Id, delivery: &Delivery) -> bool {
    let holds = |formula: &Formula| {
        let mut facts = view.troop(id).facts;
        for (class, _) in &view.encounter.combatant(id).other_classes {
            let matrix = CreatureFact::FIXED.iter().position(|name| names::same(name, &class.attacks_as));
            matrix.into_iter().for_each(|fact| facts[fact] = 1.0);
        }
        formula.evaluate(Facts::alone(&facts), &mut NoDice) != Ok(0.0)
    };
    delivery.is_a_hostile_touch()
        || delivery.effect.throw.is_some()
        || delivery.on == Recipient::Foe && delivery.needs_a_hit.as_ref().is_some_and(holds)
}

/// How many missiles each of some foes is sent, all settled before a die is rolled (PHB 67). Each in turn has as
/// many as should fell it. Any left over go to those who might yet stand, and then to the first.
pub fn share_out(view: View, effect: &Effect, foes: &[Id]) -> Few<usize> {
    let (one, mut left) = (effect.shares[0].roll(), effect.shares.len());
    let mut shares: Few<usize> = foes.iter().map(|_| 0).collect();
    for doubled_points in [one.least() + one.most(), 2 * one.least()] {
        for (share, &foe) in shares.iter_mut().zip(foes) {
            let hp = view.state[foe].vitals.hp - i32::from(view.state[foe].modifiers.falls_at);
            let enough = (2 * hp.max(1) as usize).div_ceil(doubled_points.max(1) as usize);
            let more = enough.saturating_sub(*share).min(left);
            *share += more;
            left -= more;
        }
    }
    shares[0] += left;
    shares
}

/// The spot on which to lay a condition of some radius so that it covers a mark: with it the fewest friends
/// whom it would affect, and then the most such foes. A caster with `friendly_fire` will give one for one.
pub fn spot(view: View, caster: Id, castable: &Castable, mark: Id, radius: Inches, scene: Scene) -> Inches {
    let (state, at) = (view.state, view.state[mark].place_in(scene));
    let Some((delivery, effect)) = &castable.effect else { return at };
    let effect = &view.encounter.effects[*effect as usize];
    let open = state.everyone().filter(|&id| affects_now(view, delivery, effect, id));
    let mut open: Few<(Inches, bool)> =
        open.map(|id| (state[id].place_in(scene), state[id].side == state[mark].side)).collect();
    open.sort_unstable();
    let loss = if view.troop(caster).friendly_fire { 1 } else { open.len() as i32 };
    let gain = |spot: Inches| -> i32 {
        let covered = open.iter().filter(|(place, _)| (place - spot).abs() <= radius);
        covered.map(|&(_, is_wanted)| if is_wanted { 1 } else { -loss }).sum()
    };
    // It just takes in a foe, or just leaves out a friend.
    let edges = open.chunk_by(|one, other| one == other).flat_map(|alike| {
        let (place, off) = (alike[0].0, radius + Inches::from(!alike[0].1));
        [place - off, place + off]
    });
    let from = state[caster].place_in(scene);
    let spots = edges.filter(|spot| (spot - at).abs() <= radius && (spot - from).abs() <= castable.range);
    spots.chain([at]).max_by_key(|&spot| (gain(spot), -(spot - at).abs(), (spot - from).abs())).unwrap_or(at)
}

/// One of an effect's formulas for a victim, when its dice all show their lowest faces, and their highest.
pub fn extremes(view: View, effect: &Effect, id: Id, formula: &Formula) -> [f64; 2] {
    extremes_from(view, effect, 4.5 * f64::from(effect.level), id, formula)
}

/// The same, from a source that has so many hit points.
pub fn extremes_from(view: View, effect: &Effect, source_hp: f64, id: Id, formula: &Formula) -> [f64; 2] {
    let given = [(CreatureFact::Level, effect.level.into()), (CreatureFact::Victims, 1)];
    let fact = |index: usize, _| match index.into() {
        CreatureFact::SourceHp => source_hp,
        name => Subject::alone(id, &given).fact(view, name, false),
    };
    [false, true].map(|high| formula.evaluate(fact, &mut Loaded { high }).unwrap_or(0.0))
}

/// Whether nothing more can become of any first spell.
pub fn are_fates_settled(View { encounter, state }: View) -> bool {
    let mut casters = encounter.measures.casters.iter().flat_map(|&(troop, _)| encounter.troops[troop].members.clone());
    casters.all(|id| matches!(state[id].magic.first_spell, Fate::Cast | Fate::Lost))
}
