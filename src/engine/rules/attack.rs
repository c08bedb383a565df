//! Blows, and the attack roll (DMG 66, 70).

use super::hits::roll_with_care;
use super::odds::{self, BACKSTAB, Circumstances};
use super::{corridor, damage, melee, other_foes, out};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::log::{self, Event};
use crate::engine::state::{Figure, Stance};
use crate::engine::timing::Tick;
use crate::engine::{Act, ActKind, Fight, Id, Status, View};
use crate::rules::Activity;
use crate::sides::Side;

#[inline(never)]
pub fn blow(fight: &mut Fight<impl Dice>, act: &Act) {
    let is_late = fight.state[act.target].vitals.stops_at < act.tick;
    let Some(target) = (if is_late { target_of_a_late_blow(fight, act) } else { Some(act.target) }) else { return };
    log::tell_act(fight, act, Some(target));
    let how = circumstances(fight, act, target);
    roll(fight, act, target, fight.slot(Purpose::Attack, act.actor, act.nth()), how);
}

/// For a blow whose target has been stopped at an earlier moment.
#[inline]
fn target_of_a_late_blow(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let (view, foe) = (fight.view(), &fight.state[act.target]);
    let is_still_meant = match foe.vitals.status {
        _ if foe.stands_at(act.tick) => view.state.gap(act.actor, act.target) <= corridor::reach(view, act.actor),
        Status::Helpless => foe.vitals.out_at < Tick::new(view.state.beat, 0),
        _ => false,
    };
    if is_still_meant {
        return Some(act.target);
    }
    let other = other_foes::other_foe(fight, act)?;
    // A sweep is for the weak alone: a stronger foe takes no more than the usual routines.
    let (view, figure) = (fight.view(), &fight.state[act.actor]);
    let usual = || {
        view.troop(act.actor)
            .melee
            .as_ref()
            .map_or(0, |weapon| weapon.routines.in_round(melee::round_for_rates(view), &figure.modifiers))
    };
    let is_extra = figure.conduct.key.sweep() && u32::from(act.pass) > usual();
    Some(other).filter(|&other| !is_extra || view.troop(other).is_swept)
}

/// Charges and set weapons tell on the first routine only (DMG 66), and a thief backstabs once unless unseen (PHB 27).
#[inline(always)]
fn circumstances(fight: &mut Fight<impl Dice>, act: &Act, target: Id) -> Circumstances {
    let (figure, foe) = (&fight.state[act.actor], &fight.state[target]);
    let set =
        Circumstances::SET_AGAINST_A_CHARGE.when(figure.conduct.key.set() & foe.guise.is_charging() & (act.pass == 1));
    let usual = charge(figure, act) | set;
    if !is_unusual(figure, foe) {
        return usual;
    }
    let at_a_back = Circumstances::AT_A_BACK.when(foe.guise.is(Stance::Fleeing));
    let may_backstab = figure.modifiers.unseen || figure.guise.is(Stance::Sneaking) && !figure.conduct.has_backstabbed;
    if may_backstab && let times @ 1.. = fight.troop(act.actor).backstab {
        fight.state[act.actor].conduct.has_backstabbed = true;
        fight.tell(|_| Event::Backstabs { to_hit: BACKSTAB, times });
        return Circumstances::BACKSTAB;
    }
    usual | at_a_back
}

#[inline(always)]
pub fn charge(figure: &Figure, act: &Act) -> Circumstances {
    Circumstances::CHARGE.when(figure.guise.is_charging() & (act.pass == 1))
}

/// Whether a blow between figures in these guises could be at a back.
#[inline(always)]
pub fn is_unusual(figure: &Figure, foe: &Figure) -> bool {
    figure.modifiers.unseen | figure.guise.is(Stance::Sneaking) | foe.guise.is(Stance::Fleeing)
}

/// Rolls one attack by an act's actor, and applies what comes of it.
#[inline(always)]
pub fn roll(fight: &mut Fight<impl Dice>, act: &Act, target: Id, slot: Slot, how: Circumstances) {
    let odds = odds::of(fight, act, target, how);
    let victim = &fight.state[target];
    if odds.needs_care || victim.magic.casting.is_some() || !victim.stands_at(act.tick) || fight.harmless {
        return roll_with_care(fight, &Act { target, ..*act }, slot, &odds);
    }
    let (needed, (check, points)) = (odds.needed, odds.throw(&mut fight.dice, slot));
    fight.tell(|_| Event::AttackRoll { needed, check });
    if damage::wound(fight, act.actor, target, points, act.tick) <= 0 {
        out::update(fight, target, act);
    }
}

/// Everyone striking at one who has just turned to run gets a free routine (DMG 70).
pub fn parting_blows(fight: &mut Fight<impl Dice>, strikers: Side, now: &Act, runs: impl Fn(View, Id) -> bool) {
    if !fight.encounter.rules.options.attacks.parting_is_free {
        return;
    }
    for nth in 0..fight.state.sides[strikers].active {
        let actor = fight.state.lines[strikers][nth];
        let figure = &fight.state[actor];
        let (key, target) = (figure.conduct.key, figure.conduct.target);
        // Those who run at this same moment have no blow to spare.
        let is_able = key.is(Activity::Blow) && figure.turn.placed && figure.vitals.stops_at > now.tick;
        let has_met = key.contact() == 0 || now.kind == ActKind::Interval;
        let weapon = fight.troop(actor).melee.as_ref().filter(|_| is_able && has_met && runs(fight.view(), target));
        for part in 0..weapon.map_or(0, |weapon| weapon.attacks.len() as u8) {
            fight.tell(|_| Event::PartingBlow { actor, target });
            let act = Act { tick: now.tick, part, ..Act::untimed(ActKind::Blow, actor, target) };
            let slot = fight.slot(Purpose::PartingBlow, actor, part.into());
            roll(fight, &act, target, slot, Circumstances::AT_A_BACK);
        }
    }
}
