//! Spells that stay where they are cast: a silence on a spot (PHB 46), and a cloud that fills a corridor.

use super::effects::Resolution;
use super::{auras, conditions};
use crate::dice::Dice;
use crate::engine::questions::reach::{self, Scene};
use crate::engine::questions::{View, protection, spellwork};
use crate::engine::rules::Fight;
use crate::engine::rules::field::{halting, walls};
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, State, Tick, Zone};
use crate::engine::tables::{Castable, Conditions, FOOT, Few, Id, Inches};
use crate::formula::{Facts, NoDice};

/// Lays an effect's condition on the ground.
pub fn lay(
    fight: &mut Fight<impl Dice>,
    now: &Act,
    effect: u32,
    (centre, radius): (Inches, Inches),
    rounds: f64,
    scene: Scene,
) {
    let Some(which) = fight.encounter.effects[effect as usize].rule.condition() else { return };
    let zone = Zone { holds: true, ..Zone::new(now.actor, effect, centre, radius, Some(rounds)) };
    fight.state.zones.push(zone);
    fight.tell(|_| Event::Stays { feet_across: 2 * radius / FOOT });
    for id in 0..fight.state.figures.len() as Id {
        if fight.state[id].stands_at(now.tick) && !held_by(fight.view(), &zone, id, scene).is_empty() {
            conditions::give_while_there(fight, now, id, which);
        }
    }
}

/// The condition that a zone keeps on a figure, if any.
pub fn held_by(view: View, zone: &Zone, id: Id, scene: Scene) -> Conditions {
    let effect = &view.encounter.effects[zone.effect as usize];
    let is_open = |affects| spellwork::extremes(view, effect, id, affects) != [0.0; 2];
    let is_held = zone.holds
        && zone.covers(view.state[id].place_in(scene))
        && effect.rule.affects.as_ref().is_none_or(is_open)
        && !protection::is_proof(view, effect, id);
    if is_held { effect.condition } else { Conditions::empty() }
}

/// Leaves a cloud on those whom it has `caught`, or else as far towards the foe as it goes. Where the walls
/// leave room, everyone goes round it, and it is of no more account unless it goes on harming those who are in it.
pub fn leave(fight: &mut Fight<impl Dice>, now: &Act, castable: &Castable, effect: u32, caught: &[Id], scene: Scene) {
    let (encounter, state) = (fight.encounter, &fight.state);
    let Some((area, rule)) = castable.area.as_ref().zip(castable.effect.as_ref().and_then(|own| own.0.area.as_ref()))
    else {
        return;
    };
    let fills_the_way = area.fills_the_way(&encounter.scenario);
    let goes_on_harming = encounter.effects[effect as usize].rule.each_round.is_some();
    let Some(stays) = rule.stays.as_ref().filter(|_| fills_the_way || goes_on_harming) else { return };
    let Some(foe) = caught.first().copied().or(reach::nearest_foe(state, now.actor)) else { return };
    let (from, radius) = (state[now.actor].place_in(scene), area.length / 2);
    let way = if state[foe].place_in(scene) < from { -1 } else { 1 };
    let depths = caught.iter().map(|&id| way * (state[id].place_in(scene) - from));
    let middle = depths.clone().min().zip(depths.max()).map(|(nearest, farthest)| (nearest + farthest) / 2);
    let depth = middle.unwrap_or(Inches::MAX).min(area.farthest(castable.range) - radius);
    let level = encounter.effects[effect as usize].level.into();
    let Some(rounds) = stays.evaluate(Facts::alone(&[level]), &mut NoDice).ok().filter(|&rounds| rounds > 0.0) else {
        return;
    };
    let (centre, drift, seen) = (from + way * depth, way * rule.drifts * FOOT, scene.unwrap_or(0));
    fight.state.zones.push(Zone { drift, seen, ..Zone::new(now.actor, effect, centre, radius, Some(rounds)) });
    fight.tell(|_| Event::Stays { feet_across: area.length / FOOT });
}

/// Each cloud falls on the foes who have come into it by a scene, or have run through it; and a wall on friends too.
pub fn take_arrivals(fight: &mut Fight<impl Dice>, now: &Act, scene: Scene) {
    for nth in 0..fight.state.zones.len() {
        let zone = fight.state.zones[nth];
        fight.state.zones[nth].seen = scene.map_or(0, |scene| scene.max(zone.seen));
        let Some(scene) = scene.filter(|_| !zone.holds) else { continue };
        let is_in = |place| !zone.is_a_wall && zone.covers(place);
        let entry = |id: Id| {
            let (figure, began) = (&fight.state[id], fight.state[id].place_at(zone.seen));
            let has_reached = |&segment: &i32| {
                let place = figure.place_at(segment);
                is_in(place) || (place <= zone.centre) != (began <= zone.centre)
            };
            (zone.seen + 1..=scene).find(has_reached).filter(|_| !is_in(began)).map(|segment| (id, segment))
        };
        let is_at_risk = |&id: &Id| zone.is_a_wall || fight.state[id].side != fight.state[zone.source].side;
        let arrivals: Few<(Id, i32)> = fight.state.everyone().filter(is_at_risk).filter_map(entry).collect();
        for (id, segment) in arrivals {
            fall_on(fight, now, &zone, id);
            if fight.state[id].vitals.stops_at != Tick::NEVER {
                halting::halt_in(fight, id, segment);
            }
        }
    }
}

fn fall_on(fight: &mut Fight<impl Dice>, now: &Act, zone: &Zone, id: Id) {
    let mut resolution = Resolution::new(fight, zone.effect, zone.source, now, None);
    if fight.state[id].stands_at(now.tick) && resolution.works_on(fight, id) {
        fight.tell(|_| Event::ComesInto { figure: id, source: zone.source, is_a_wall: zone.is_a_wall });
        resolution.fall_on(fight, &[id], true, false);
    }
}

/// As a round ends, each drifts on or burns, and may lift.
pub fn go_on(fight: &mut Fight<impl Dice>, now: &Act) {
    for nth in 0..fight.state.zones.len() {
        let was = fight.state.zones[nth];
        let zone = Zone { centre: was.centre + was.drift, rounds: was.rounds.map(|rounds| rounds - 1), seen: 0, ..was };
        fight.state.zones[nth] = zone;
        let is_overtaken = |&id: &Id| zone.covers(fight.state[id].place.at) && !was.covers(fight.state[id].place.at);
        let overtaken: Few<Id> = fight.state.foes(zone.source).iter().copied().filter(is_overtaken).collect();
        overtaken.into_iter().filter(|_| zone.rounds != Some(0)).for_each(|id| fall_on(fight, now, &zone, id));
        harm_those_in_it(fight, now, &zone);
        walls::give_off_heat(fight, now, &zone);
        if zone.is_a_wall && zone.rounds == Some(0) {
            fight.tell(|_| Event::WallEnds { caster: zone.source });
        }
    }
    lift(fight, now, |zone| zone.rounds == Some(0));
}

fn harm_those_in_it(fight: &mut Fight<impl Dice>, now: &Act, zone: &Zone) {
    let Some(damage) = &fight.encounter.effects[zone.effect as usize].rule.each_round else { return };
    for id in there(&fight.state).filter(|&id| zone.covers(fight.state[id].place.at)).collect::<Few<Id>>() {
        Resolution::new(fight, zone.effect, zone.source, now, None).burn(fight, id, damage);
    }
}

/// Those who are standing or helpless as a round ends.
pub fn there(state: &State) -> impl Iterator<Item = Id> {
    state.everyone().filter(|&id| state[id].stands_at(Tick::NEVER)).chain(state.helpless.iter().copied())
}

pub fn lift(fight: &mut Fight<impl Dice>, now: &Act, is_gone: impl Fn(&Zone) -> bool) {
    if fight.state.zones.iter().any(&is_gone) {
        fight.state.zones.retain(|zone| !is_gone(zone));
        fight.stir();
        walls::part(fight);
        auras::look_again(fight, now);
    }
}
