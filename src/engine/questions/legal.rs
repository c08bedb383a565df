//! What a figure may declare, and whether it can still act when its moment comes.

use super::{View, dying, reach, scenes};
use crate::engine::state::{Act, ActKind, Approach, Figure, Intent, Reason, Tick};
use crate::engine::tables::{FOOT, Id, MagicSet, Part, REACH};
use crate::rules::Activity;
use crate::scenario::{Grip, Incapacity, Trigger};
use crate::tables::SetAgainst;

/// Every declaration that the rules allow a figure now. Each walk is listed once: forward to its foes' reach, and back by a rank.
pub fn legal(view: View, id: Id) -> impl Iterator<Item = Intent> {
    use Approach::{Best, Charge, Close, Hold, Set, Sneak};
    let magic = (0..view.troop(id).magic.len() as u8).map(Intent::Cast);
    let arms =
        [Intent::Strike(Best), Intent::Shoot].into_iter().chain([Charge, Close, Set, Hold, Sneak].map(Intent::Strike));
    let walk = Intent::MoveUp((REACH / FOOT) as u16);
    let others = [
        Intent::Nothing,
        Intent::TurnUndead,
        Intent::Rouse,
        Intent::Bind,
        walk,
        Intent::BackOff((REACH / FOOT) as u16),
        Intent::Parry,
        Intent::Flee,
        Intent::Parley,
        Intent::GoOn,
    ];
    magic.chain(arms).chain(others).filter(move |&intent| allows(view, id, intent))
}

pub fn allows(view: View, id: Id, intent: Intent) -> bool {
    let (figure, troop, combatant) = (&view.state[id], view.troop(id), view.encounter.combatant(id));
    if let Some((only, _)) = compelled(figure) {
        return intent == only;
    }
    match intent {
        Intent::Nothing | Intent::Parry | Intent::Parley => true,
        Intent::Flee => !figure.conduct.was_run_down,
        // It takes a whole round, which a free segment is not.
        Intent::Rouse => view.state.round > 0 && reach::sleeper_at_hand(view.state, id).is_some(),
        Intent::Bind => could_bind(view, id),
        Intent::GoOn => false,
        Intent::Strike(_) if troop.melee.is_none() => false,
        Intent::Strike(Approach::Hold) => true,
        Intent::Strike(Approach::Set) => troop.set_against != SetAgainst::Never,
        Intent::Strike(_) | Intent::MoveUp(_) if is_falling_back(figure) => false,
        Intent::Strike(Approach::Sneak) => combatant.thief_level().is_some() && !figure.conduct.has_backstabbed,
        Intent::Strike(Approach::Best | Approach::Charge | Approach::Close) | Intent::MoveUp(_) => true,
        Intent::BackOff(_) => troop.walk > 0 && !reach::is_beset(view.state, id),
        Intent::Shoot => shots_left(view, id) > 0,
        Intent::Cast(magic) => {
            has_ready(view, id, magic) && reach::has_a_mark(view.state, id, &troop.magic[usize::from(magic)])
        }
        Intent::TurnUndead => combatant.turning_level().is_some(),
    }
}

fn could_bind(view: View, id: Id) -> bool {
    let side = view.state[id].side;
    // One who lies at the foes' feet can be got at only while friends keep them busy.
    let can_be_reached = |(_, friend)| reach::have_met(view.state) || !reach::is_beset(view.state, friend);
    view.state.round > 0
        && view.troop(id).walk > 0
        && dying::bleeding(view, side).min().is_some_and(can_be_reached)
        && (dying::calls_from_the_melee(view, side) || !reach::is_beset(view.state, id))
}

/// The one thing that a figure can declare, if it has no choice.
pub fn compelled(figure: &Figure) -> Option<(Intent, Reason)> {
    if figure.this_round.dazed {
        Some((Intent::Nothing, Reason::Surprised))
    } else if figure.vitals.stops_at != Tick::NEVER {
        Some((Intent::Nothing, Reason::Unable))
    } else if figure.conduct.grip == Grip::Alone {
        Some((Intent::Nothing, Reason::HoldsOn))
    } else if figure.conduct.grip == Grip::Concentrating {
        Some((Intent::Nothing, Reason::Concentrates))
    } else {
        (figure.conduct.spilled || figure.magic.casting.is_some()).then_some((Intent::GoOn, Reason::UnderWay))
    }
}

pub fn shots_left(view: View, id: Id) -> u32 {
    let troop = view.troop(id);
    let carried = if troop.missile.is_some() { u32::MAX } else { 0 };
    troop.ammunition.map_or(carried, |all| (all - view.state[id].conduct.shots).into())
}

/// One whose morale has failed does not advance (DMG 67).
pub fn is_falling_back(figure: &Figure) -> bool {
    figure.morale.worst.is_some_and(|result| !result.holds())
}

/// Whether a figure still has a spell, device or potion, and is free to begin it.
#[inline(always)]
pub fn has_ready(view: View, id: Id, magic: u8) -> bool {
    let (figure, castable) = (&view.state[id], &view.troop(id).magic[usize::from(magic)]);
    let cannot_cast =
        figure.modifiers.cannot_cast || view.state.round == 0 && !view.encounter.rules.options.surprise.allows_spells;
    (castable.is_endless || !figure.magic.spent.contains(MagicSet::nth(magic.into())))
        && !(castable.activity == Activity::Spell && cannot_cast)
}

/// Whoever is stopped at this very moment still acts: simultaneous acts all take effect.
#[inline(always)]
pub fn can_act(view: View, act: &Act) -> bool {
    match act.kind {
        // It is the whole side's.
        ActKind::Morale => true,
        ActKind::Gaze => can_gaze(view, act.actor, act.tick),
        _ => view.state[act.actor].vitals.stops_at >= act.tick,
    }
}

/// Whether an act does anything of its own. A gaze with nobody in range does not.
pub fn counts(view: View, act: &Act) -> bool {
    act.kind.is_action()
        && (act.kind != ActKind::Gaze || reach::is_in_sight(view, act.actor, scenes::scene_if_any(view, act)))
}

/// A trait that comes on its owner's turn does so even if that very trait leaves it unable to do more.
fn can_gaze(view: View, id: Id, tick: Tick) -> bool {
    let figure = &view.state[id];
    let is_its_own_doing = |part: &Part| view.encounter.traits[part.of].modifiers.triggers.has(Trigger::Gazing);
    let parts = view.troop(id).parts.all.in_force(figure.conditions);
    let mut hindrances = parts.filter(|part| part.modifiers.incapacity != Incapacity::None);
    figure.modifiers.triggers.has(Trigger::Gazing)
        && (figure.vitals.stops_at >= tick
            || figure.stands_at(tick) && !view.state.truce && hindrances.all(is_its_own_doing))
}
