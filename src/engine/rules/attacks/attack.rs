//! Blows: whom one falls on, and in what circumstances (DMG 66, 70).

use super::{hits, other_foes, routine};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::View;
use crate::engine::questions::odds::{BACKSTAB, Circumstances};
use crate::engine::questions::reach::Swing;
use crate::engine::rules::log::Event;
use crate::engine::rules::{Fight, log};
use crate::engine::state::{Act, ActKind, Stance, Status, Tick};
use crate::engine::tables::{Bearing, Id};
use crate::rules::Activity;
use crate::sides::Side;

pub fn blow(fight: &mut Fight<impl Dice>, act: &Act) {
    let bearing = fight.state[act.actor].this_round.bearing;
    if fight.state[act.target].vitals.stops_at >= act.tick {
        strike(fight, act, bearing);
    } else if let Some(target) = target_of_a_late_blow(fight, act) {
        strike(fight, &Act { target, ..*act }, if target == act.target { bearing } else { Bearing::Front });
    }
}

fn strike(fight: &mut Fight<impl Dice>, act: &Act, bearing: Bearing) {
    let Some(target) = routine::victim(fight, act) else { return };
    let (bearing, act) = (if target == act.target { bearing } else { Bearing::Front }, &Act { target, ..*act });
    log::tell_act(fight, act, Some(act.target));
    let this_round = &mut fight.state[act.actor].this_round;
    this_round.has_struck = this_round.moves != 0;
    let how = circumstances(fight, act, bearing);
    hits::roll(fight, act, fight.address(Purpose::Attack, act.actor, act.nth()), None, how);
}

/// For a blow whose target has been stopped at an earlier moment.
fn target_of_a_late_blow(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let (view, foe) = (fight.view(), &fight.state[act.target]);
    let is_still_meant = match foe.vitals.status {
        _ if foe.stands_at(act.tick) => Swing::of(view.state, act.actor, None).radius.takes_in(foe),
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
            .map_or(0, |weapon| weapon.routines.in_round(view.state.round_for_rates(), &figure.modifiers))
    };
    let is_extra = figure.conduct.key.sweep() && u32::from(act.pass) > usual();
    Some(other).filter(|&other| !is_extra || view.troop(other).is_swept)
}

/// Charges and set weapons tell on the first routine only (DMG 66), and a thief backstabs once unless unseen (PHB 27).
fn circumstances(fight: &mut Fight<impl Dice>, act: &Act, bearing: Bearing) -> Circumstances {
    let (figure, foe) = (&fight.state[act.actor], &fight.state[act.target]);
    let is_sneaking = figure.this_round.stance == Stance::Sneaking && !figure.conduct.has_backstabbed;
    if (figure.modifiers.unseen || is_sneaking)
        && let times @ 1.. = fight.troop(act.actor).backstab
    {
        fight.state[act.actor].conduct.has_backstabbed = true;
        fight.tell(|_| Event::Backstabs { to_hit: BACKSTAB, times });
        return Circumstances::BACKSTAB;
    }
    let mut how = Circumstances::empty();
    how.set(Circumstances::CHARGE, figure.place.is_charging && act.pass == 1);
    how.set(Circumstances::SET_AGAINST_A_CHARGE, figure.conduct.key.set() && foe.place.is_charging && act.pass == 1);
    how.set(Circumstances::AT_A_BACK, foe.this_round.stance == Stance::Fleeing);
    if bearing != Bearing::Front && !how.contains(Circumstances::AT_A_BACK) && foe.stands_at(act.tick) {
        how |= if bearing == Bearing::Rear { Circumstances::FROM_THE_REAR } else { Circumstances::FROM_THE_FLANK };
        fight.tell(|_| Event::Outflanks { target: act.target, is_behind: bearing == Bearing::Rear });
    }
    how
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
        let is_able = key.is(Activity::Blow) && figure.this_round.placed && figure.vitals.stops_at > now.tick;
        let has_met = key.contact() == 0 || now.kind == ActKind::Interval;
        let weapon = fight.troop(actor).melee.as_ref().filter(|_| is_able && has_met && runs(fight.view(), target));
        for part in 0..weapon.map_or(0, |weapon| weapon.attacks.len() as u8) {
            let act = Act { tick: now.tick, part, ..Act::untimed(ActKind::Blow, actor, target) };
            if routine::victim(fight, &act) != Some(target) {
                continue;
            }
            fight.tell(|_| Event::PartingBlow { actor, target });
            let address = fight.address(Purpose::PartingBlow, actor, part.into());
            hits::roll(fight, &act, address, None, Circumstances::AT_A_BACK);
        }
    }
}
