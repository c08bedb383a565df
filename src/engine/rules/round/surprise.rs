//! Surprise (DMG 61-62): who loses time, and what the other side does with it.

use super::{acts, declaration, order, round_end, schedule};
use crate::dice::{Address, Dice, Purpose};
use crate::engine::rules::Fight;
use crate::engine::rules::field::movement;
use crate::engine::rules::field::movement::Span;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::casting;
use crate::engine::state::{Act, ActKind, Casting, Moment, Segment, Status};
use crate::engine::tables::{Encounter, Id};
use crate::rules::{Activity, Recovery};
use crate::scenario::Combatant;
use crate::sides::{BySide, Side};
use crate::tables::SurpriseChance;

/// The most segments that a side can lose, before Dexterity.
const MOST_LOST: i32 = 6;

fn present(encounter: &Encounter, side: Side) -> impl Iterator<Item = &Combatant> {
    encounter.scenario.on_side(side).filter(|one| one.arrives == 1)
}

/// The highest face on which a side is surprised, and the percent chance that the next does it too.
/// Unusual chances add, and a side has its most alert member's ears but its clumsiest member's feet.
fn surprised_on(encounter: &Encounter, side: Side) -> (i32, i32) {
    const PIP: i32 = SurpriseChance::PIP;
    let rules = &encounter.rules.options.surprise;
    let least = |side, chance: fn(&Combatant) -> SurpriseChance| {
        present(encounter, side).map(chance).min().map_or(0, |own| own.0 - 2 * PIP)
    };
    let unusual = least(side.other(), |one| one.surprises_on) + least(side, |one| one.surprised_on);
    let chance = rules.usual * PIP + unusual * rules.die as i32 / 6;
    // One who is never surprised is not, however stealthy the foe.
    let chance = if least(side, |one| one.surprised_on) == -2 * PIP { chance.min(0) } else { chance };
    (chance.div_euclid(PIP), chance.rem_euclid(PIP))
}

/// The segments that each side loses, or 1 for a whole round.
fn time_lost(fight: &mut Fight<impl Dice>, rolls: BySide<i32>) -> BySide<i32> {
    let (encounter, rules) = (fight.encounter, &fight.encounter.rules.options.surprise);
    let best = |side, worth: fn(&Combatant) -> i32| present(encounter, side).map(worth).max().unwrap_or(0);
    let mut catches = |side: Side, roll: i32| {
        let (face, percent) = surprised_on(encounter, side);
        roll <= face
            || roll == face + 1 && percent > 0 && {
                let roll = fight.dice.pick(address(side, 1), 100) as i32 + 1;
                fight.tell(|_| Event::CloseToSurprise { side, percent, roll });
                roll <= percent
            }
    };
    if rules.contest {
        // Each rolls to surprise the other, and the quicker side's edge counts both ways.
        let quickness = |side| best(side, |one| one.dexterity.reaction);
        let roll = BySide::with(|side| rolls[side] - best(side, |one| one.iaijutsu.into()));
        let succeeds = BySide(
            Side::BOTH.map(|side| catches(side.other(), roll[side] - quickness(side) + quickness(side.other()))),
        );
        let is_caught = |side: Side| succeeds[side.other()] && (!succeeds[side] || roll[side.other()] < roll[side]);
        return BySide::with(|side| if is_caught(side) { roll[side.other()].clamp(1, MOST_LOST) } else { 0 });
    }
    let most = if rules.whole_round { 1 } else { MOST_LOST };
    let lost = BySide(Side::BOTH.map(|side| if catches(side, rolls[side]) { rolls[side].min(most) } else { 0 }));
    let is_netted = rules.is_netted || rules.whole_round;
    BySide::with(|side| (lost[side] - lost[side.other()] * i32::from(is_netted)).max(0))
}

/// The segments that one member of a side loses. Dexterity never makes surprise of none.
fn segments_lost(encounter: &Encounter, combatant: &Combatant, lost: BySide<i32>) -> i32 {
    let (rules, side_loses) = (&encounter.rules.options.surprise, lost[combatant.side]);
    match combatant.dexterity.reaction {
        _ if rules.dexterity == Recovery::Ignored || side_loses == 0 => side_loses,
        1.. if combatant.movement < rules.dexterity_needs_move => side_loses,
        reaction => (side_loses - reaction).max(0),
    }
}

fn roll_dice(fight: &mut Fight<impl Dice>) -> BySide<i32> {
    let die = fight.encounter.rules.options.surprise.die;
    match fight.dice.given(Purpose::Surprise, 0) {
        Some(given) => BySide::with(|side| given[side as usize].into()),
        None => BySide::with(|side| fight.dice.pick(address(side, 0), die) as i32 + 1),
    }
}

fn address(side: Side, nth: u32) -> Address {
    Address::new(0, Purpose::Surprise, side as Id, nth)
}

pub fn roll(fight: &mut Fight<impl Dice>) {
    let (encounter, rules, rolls) = (fight.encounter, &fight.encounter.rules.options.surprise, roll_dice(fight));
    let lost = time_lost(fight, rolls);
    fight.tell(|_| Event::Surprise { rolls, lost });
    for side in Side::BOTH.into_iter().filter(|&side| lost[side] > 0) {
        fight.outcome[encounter.measures.surprised + side as usize] = (!fight.harmless).into();
    }
    match Side::BOTH.into_iter().find(|&side| lost[side] > 0) {
        Some(caught) if rules.whole_round => free_round(fight, caught),
        Some(_) => free_segments(fight, lost),
        None => {}
    }
}

/// An ordinary round in which only one side acts, as if it had won by the most that it could.
fn free_round(fight: &mut Fight<impl Dice>, caught: Side) {
    let rules = &fight.encounter.rules.options.initiative;
    fight.state.beat = 1;
    fight.tell(|_| Event::Round { round: 0, free_segment: None });
    for figure in &mut fight.state.figures {
        figure.this_round.dazed = figure.side == caught;
        let die = if figure.this_round.dazed == rules.low_wins { rules.die.most() } else { rules.die.least() };
        fight.state.initiative[usize::from(figure.roller)] = die as u8;
    }
    declaration::declare(fight);
    movement::advance(fight, Span::Round);
    schedule::schedule(fight);
    acts::play_acts(fight, |_| false);
    round_end::end_round(fight);
}

fn free_segments(fight: &mut Fight<impl Dice>, lost: BySide<i32>) {
    let (encounter, recovery) = (fight.encounter, fight.encounter.rules.options.surprise.dexterity);
    let mut longest = lost.0[0].max(lost.0[1]);
    for (troop, one) in encounter.scenario.combatants.iter().enumerate().filter(|(_, one)| one.arrives == 1) {
        let segments = segments_lost(encounter, one, lost);
        let is_there = |id: Id| fight.state[id].vitals.status == Status::Standing;
        if !encounter.troops[troop].members.clone().any(is_there) {
            continue;
        }
        longest = longest.max(segments);
        if segments != lost[one.side] {
            fight.tell(|_| Event::QuickToRecover { troop, segments });
        }
    }
    for segment in 1..=longest {
        if fight.state.is_decided() {
            break;
        }
        (fight.state.beat, fight.state.free_segments) = (segment as u16, (longest - segment + 1) as u16);
        fight.tell(|_| Event::Round { round: 0, free_segment: Some(segment as u8) });
        for side in Side::BOTH.into_iter().filter(|&side| lost[side] > 0) {
            for nth in 0..fight.state.lines[side].len() {
                let id = fight.state.lines[side][nth];
                let has_recovered = segment > segments_lost(encounter, encounter.combatant(id), lost);
                let this_round = &mut fight.state[id].this_round;
                // Of two sides that are both surprised, the first to recover has free segments like any other.
                this_round.sheltered = has_recovered && recovery != Recovery::Acts && lost[side] >= lost[side.other()];
                this_round.dazed = !has_recovered || this_round.sheltered;
            }
        }
        declaration::declare(fight);
        movement::advance(fight, Span::FreeSegment);
        spend_delays(fight);
        for nth in 0..fight.scratch.acting.len() {
            act_freely(fight, fight.scratch.acting[nth], segment);
        }
        if segment == 1 {
            for gaze in schedule::gazes(fight.view()) {
                let act = Act { segment: Segment::whole(1), ..gaze };
                schedule::push_at(fight, Moment::new([0.0, 0.0, 1.0], encounter.moment_parts), act);
            }
        }
        order::put_in_order(fight);
        acts::play_acts(fight, |_| false);
        round_end::tidy_up(fight, false);
    }
    fight.state.free_segments = 0;
}

/// Whoever has yet to fetch or ready something spends the segment on that.
fn spend_delays(fight: &mut Fight<impl Dice>) {
    for side in Side::BOTH {
        for nth in 0..fight.state.lines[side].len() {
            let actor = fight.state.lines[side][nth];
            let figure = &mut fight.state[actor];
            if let Some(left) = figure.conduct.key.delay().checked_sub(1) {
                figure.conduct.delay = left;
                figure.magic.casting = None;
                fight.scratch.acting.retain(|&other| other != actor);
                fight.tell(|_| Event::GetsReady { actor });
            }
        }
    }
}

/// A free segment allows a whole round's routines, but only a segment's casting.
fn act_freely(fight: &mut Fight<impl Dice>, actor: Id, segment: i32) {
    let (figure, troop, rules) = (fight.state[actor], fight.troop(actor), &fight.encounter.rules.options.surprise);
    let (key, target) = (figure.conduct.key, figure.conduct.target);
    let push = |fight: &mut Fight<_>, kind, routine: u32, pass: u32, part: u32| {
        let moment = Moment::new([0.0, 0.0, segment.into(), routine.into()], fight.encounter.moment_parts);
        let (routine, pass, part) = (routine as u8, pass as u8, part as u8);
        let act = Act { segment: Segment::whole(segment), routine, pass, part, ..Act::untimed(kind, actor, target) };
        schedule::push_at(fight, moment, act);
    };
    let is_arriving = key.contact() > 0 && !(key.charge() && rules.strike_on_arriving);
    match (key.activity(), figure.magic.casting, &troop.melee, &troop.missile) {
        (_, Some(casting @ Casting { magic, time, .. }), ..) => {
            let segments_left = time.saturating_sub(1);
            fight.state[actor].magic.casting = Some(Casting { time: segments_left, ..casting });
            match segments_left {
                0 => push(fight, casting::kind(troop, magic), 1, 1, magic.into()),
                _ => fight.tell(|_| Event::KeepsCasting { actor, magic, segments_left }),
            }
        }
        (Activity::Turning, ..) => push(fight, ActKind::Turning, 1, 1, 0),
        (Activity::Blow | Activity::Shot, ..) if fight.state[target].this_round.sheltered => {
            fight.state[actor].this_round.placed = false;
            fight.tell(|_| Event::NoFreeAttack { actor, target });
        }
        // Its charge has yet to come home.
        (Activity::Blow, ..) if is_arriving => fight.state[actor].this_round.placed = false,
        (Activity::Blow, _, Some(weapon), _) => {
            let attacks = weapon.attacks.len() as u32;
            for (pass, part) in
                (0..key.routines() / weapon.timed_as).flat_map(|pass| (0..attacks).map(move |part| (pass, part)))
            {
                let routine = if weapon.timed_as > 1 { pass * attacks + part } else { pass };
                push(fight, ActKind::Blow, routine + 1, pass + 1, part);
            }
        }
        (Activity::Shot, _, _, Some(weapon)) => {
            let rate = weapon.routines.rate(&figure.modifiers);
            let loosed_by = |segment: i32| {
                (f64::from(segment) * rules.missile_rate * f64::from(rate.attacks) / f64::from(rate.rounds) - 1e-9)
                    .ceil() as u32
            };
            (1..=loosed_by(segment) - loosed_by(segment - 1))
                .for_each(|shot| push(fight, ActKind::Shot, shot, shot, 0));
        }
        _ => {}
    }
}
