//! Walls that spells raise across the line (PHB 60, 79, 82). Nothing is aimed through one. A solid one stops
//! everyone; any other falls on those who pass through it, as a cloud does.

use super::{halting, movement};
use crate::dice::Dice;
use crate::engine::questions::area::Miss;
use crate::engine::questions::reach::Scene;
use crate::engine::questions::{reach, walls};
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::effects::Resolution;
use crate::engine::rules::magic::zones;
use crate::engine::state::{Act, ActKind, Tick, Zone};
use crate::engine::tables::{Few, Id, Inches, REACH};
use crate::scenario::Wall;

pub fn raise(fight: &mut Fight<impl Dice>, now: &Act, (wall, effect): (&Wall, u32), range: Inches, scene: Scene) {
    let (scenario, level) = (&fight.encounter.scenario, fight.encounter.effects[effect as usize].level);
    if !wall.shuts_the_way(level, scenario.width, scenario.height) {
        return fight.tell(|_| Event::Misses(Miss::GoneRound));
    }
    let Some(centre) = walls::site(fight.view(), now.actor, wall, range, scene) else {
        return fight.tell(|_| Event::Misses(Miss::NoClearGround));
    };
    let rounds = wall.rounds(level);
    let zone = Zone { is_a_wall: true, seen: scene.unwrap_or(0), ..Zone::new(now.actor, effect, centre, 0, rounds) };
    fight.state.zones.push(zone);
    fight.tell(|view| Event::RaisesAWall {
        caster: now.actor,
        inches: (centre - view.state[now.actor].place_in(scene)).abs(),
        is_solid: wall.is_solid,
        rounds: rounds.map(|rounds| rounds.ceil() as u16),
    });
    let stopped = scene.map_or(Few::new(), |scene| stop_those_on_their_way(fight, now.actor, scene));
    part(fight);
    // Blows and shots that were to come after it, between those whom it parts, never fall.
    let state = &mut fight.state;
    for nth in 0..state.acts.len() {
        let Act { actor, target, kind, tick, .. } = state.acts[nth];
        let is_cut_off = match kind {
            ActKind::Blow => stopped.contains(&actor) || !reach::has_a_line(state, actor, target),
            ActKind::Shot => !reach::has_a_line(state, actor, target),
            _ => false,
        };
        if is_cut_off && tick > now.tick {
            state.acts[nth].kind = ActKind::Lost;
        }
    }
}

/// The round's movement was planned before the wall was there. Gives those who now go less far.
fn stop_those_on_their_way(fight: &mut Fight<impl Dice>, caster: Id, scene: i32) -> Few<Id> {
    let mut stopped = Few::new();
    for id in fight.state.everyone().collect::<Few<Id>>() {
        let (from, to) = (walls::place_as_it_rises(&fight.state, caster, id, Some(scene)), fight.state[id].place.at);
        let [least, most] = bounds(fight, id, from);
        if !(least..=most).contains(&to) {
            halting::halt_at(fight, id, to.clamp(least, most), scene);
            fight.state[id].this_round.placed = false;
            fight.tell(|_| Event::StopsAtAWall { figure: id });
            stopped.push(id);
        }
    }
    stopped
}

/// The stretch of the line to which walls keep a figure who stands at `from`.
pub fn bounds(fight: &Fight<impl Dice>, id: Id, from: Inches) -> [Inches; 2] {
    walls::bounds(fight.view(), from, |wall| fight.policy.dares(fight.view(), id, wall))
}

/// For when a wall has come or gone.
pub fn part(fight: &mut Fight<impl Dice>) {
    for id in 0..fight.state.figures.len() as Id {
        fight.state[id].place.cell = walls::cell(&fight.state, fight.state[id].place.at);
    }
    fight.pools.forget();
}

/// As a round ends, a wall burns those on its far side. They then draw back, unless they mean to stay.
pub fn give_off_heat(fight: &mut Fight<impl Dice>, now: &Act, zone: &Zone) {
    let Some(wall) = fight.encounter.effects[zone.effect as usize].rule.wall() else { return };
    let state = &fight.state;
    let band = |id: Id| {
        let depth = Some(walls::depth(state, zone, state[id].place.at)).filter(|&depth| depth > 0)?;
        Some((id, wall.heat.get(((depth - 1) / REACH) as usize)?))
    };
    for (id, heat) in zones::there(state).filter_map(band).collect::<Few<_>>() {
        let mut resolution = Resolution::new(fight, zone.effect, zone.source, now, None);
        let is_burnt = resolution.burn(fight, id, heat);
        let is_free = fight.state[id].vitals.stops_at == Tick::NEVER && fight.troop(id).walk > 0;
        if is_burnt && is_free && !fight.policy.bears_the_heat(fight.view(), id, zone) {
            let at = walls::brink(fight.view(), zone, fight.state[id].place.at);
            movement::put(fight, id, at);
            fight.tell(|_| Event::LeavesTheHeat { figure: id });
        }
    }
}
