//! What magic a figure has left or under way, and whom a spell could affect.

use super::View;
use super::facts::Subject;
use crate::engine::state::{Act, ActKind, Casting, Fate, Segment, State, Tick};
use crate::engine::tables::{Castable, Effect, Encounter, Id, MagicSet, Troop};
use crate::formula::{Formula, Roller, Trouble};
use crate::rules::{Activity, CreatureFact, Spoiler};
use crate::scenario::Delivery;

/// The spells, scrolls, breaths and devices that it has still to use.
pub fn magic_left(view: View<'_>, id: Id) -> impl Iterator<Item = &Castable> {
    let spent = view.state[id].magic.spent;
    let is_left = move |(castable, nth): &(&Castable, usize)| {
        castable.is_endless || castable.activity != Activity::Potion && !spent.contains(MagicSet::nth(*nth))
    };
    view.troop(id).magic.iter().zip(0..).filter(is_left).map(|(castable, _)| castable)
}

pub fn has_magic_left(view: View, id: Id) -> bool {
    magic_left(view, id).next().is_some()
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

/// By troop: whether an effect could do anything to it as the fight begins, whatever its protection.
pub fn could_affect<'e>(encounter: &Encounter, delivery: &Delivery, effect: &'e Effect) -> &'e [bool] {
    effect.affects.get_or_init(|| {
        let view = View { encounter, state: &State::fresh(encounter) };
        // How far off the victim will be is not known yet.
        let mean = |formula: &Option<Formula>, troop: &Troop| {
            let formula = formula.as_ref().filter(|own| !own.reads(CreatureFact::Distance as usize))?;
            Some(extremes(view, effect, troop.members.start, formula).iter().sum::<f64>() / 2.0)
        };
        let is_open = |troop| {
            mean(&effect.rule.affects, troop) != Some(0.0)
                && mean(&delivery.targets, troop).is_none_or(|most| most > 0.0)
        };
        encounter.troops.iter().map(is_open).collect()
    })
}

/// One of an effect's formulas for a victim, when its dice all show their lowest faces, and their highest.
pub fn extremes(view: View, effect: &Effect, id: Id, formula: &Formula) -> [f64; 2] {
    let given = [(CreatureFact::Level, effect.level.into()), (CreatureFact::Victims, 1)];
    let fact = |index: usize, _| match index.into() {
        CreatureFact::SourceHp => 4.5 * f64::from(effect.level),
        name => Subject::alone(id, &given).fact(view, name, false),
    };
    [false, true].map(|high| formula.evaluate(fact, &mut Loaded { high }).unwrap_or(0.0))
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

/// Whether nothing more can become of any first spell.
pub fn are_fates_settled(View { encounter, state }: View) -> bool {
    let mut casters = encounter.measures.casters.iter().flat_map(|&(troop, _)| encounter.troops[troop].members.clone());
    casters.all(|id| matches!(state[id].magic.first_spell, Fate::Cast | Fate::Lost))
}
