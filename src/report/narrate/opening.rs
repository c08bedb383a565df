//! What is settled before a round's acts, in sentences: places, dice and movement.

use super::Names;
use crate::engine::log::{Event, Move, NoBlow, Snapshot};
use crate::engine::{Encounter, Id, Inches, Span, Status};
use crate::report::Entry;
use crate::rules::RolledBy;

pub fn feet(inches: Inches) -> f64 {
    (f64::from(inches) / 12.0).round()
}

fn in_feet(feet: f64) -> String {
    if feet == 1.0 { "1 foot".to_owned() } else { format!("{feet} feet") }
}

/// Puts together the figures of whom the same thing is said, in the order that each is first said.
pub fn gathered<K: PartialEq>(all: impl IntoIterator<Item = (Id, K)>) -> Vec<(Vec<Id>, K)> {
    let mut groups: Vec<(Vec<Id>, K)> = Vec::new();
    for (id, said) in all {
        match groups.iter_mut().rfind(|(_, known)| *known == said) {
            Some((ids, _)) => ids.push(id),
            None => groups.push((vec![id], said)),
        }
    }
    groups
}

pub fn places(names: &Names, positions: &[Snapshot], origin: Inches) -> String {
    let mut all: Vec<(Id, (f64, bool))> =
        positions.iter().map(|own| (own.figure, (feet(own.place - origin), own.status == Status::Helpless))).collect();
    all.sort_by(|(_, one), (_, other)| one.0.total_cmp(&other.0));
    let at = |(ids, (feet, is_helpless)): (Vec<Id>, (f64, bool))| {
        format!("{}{} at {feet}", names.several(&ids), if is_helpless { ", helpless," } else { "" })
    };
    format!("Places, in feet: {}.", gathered(all).into_iter().map(at).collect::<Vec<_>>().join("; "))
}

pub fn no_blow(why: NoBlow) -> &'static str {
    match why {
        NoBlow::Closing => "closing without a charge takes the round",
        NoBlow::OutOfReach => "no foe comes within reach",
        NoBlow::NoRoom => "there is no room at the foe",
        NoBlow::TooSlow => "it is too slow to strike in every round",
        NoBlow::NoTime => "no time is left",
    }
}

pub fn initiative(encounter: &Encounter, names: &Names, dice: &[(Id, u8)]) -> String {
    let (rules, sides) = (&encounter.rules.options.initiative, &encounter.scenario.sides);
    let mut dice = dice.to_vec();
    dice.sort_by_key(|&(id, _)| encounter.roller(id));
    dice.dedup_by_key(|&mut (id, _)| encounter.roller(id));
    let roller = |id: Id| match rules.rolled_by {
        RolledBy::Side => sides[encounter.combatant(id).side].clone(),
        RolledBy::Group => encounter.combatant(id).name.clone(),
        RolledBy::Combatant => names.spoken(id),
    };
    let verdict = match dice[..] {
        [(_, one), (_, other)] if rules.rolled_by == RolledBy::Side && one == other => "; a tie".to_owned(),
        [one, other] if rules.rolled_by == RolledBy::Side => {
            format!("; won by {}", roller(if rules.beats(one.1, other.1) { one.0 } else { other.0 }))
        }
        _ => String::new(),
    };
    let rolls: Vec<String> = dice.iter().map(|&(id, die)| format!("{} {die}", roller(id))).collect();
    format!("Initiative: {}{verdict}.", rolls.join(", "))
}

/// A round's moves as they turned out, from its events. Those who move together share a sentence.
pub fn moves(
    encounter: &Encounter,
    names: &Names,
    events: &[Event],
    round: u16,
    free_segment: Option<u8>,
) -> Vec<Entry> {
    let halt = |id: Id| {
        events.iter().find_map(|event| match *event {
            Event::Halts { actor, at, after_segment } if actor == id => Some((at, after_segment)),
            _ => None,
        })
    };
    let as_it_went = |event: &Event| {
        let Event::Moves(Move { actor, towards, charges, span, from, to, pace, sets_off, contact, gap }) = *event
        else {
            return None;
        };
        let gone = (halt(actor).map_or(to, |(at, _)| at) - from).abs();
        let last = (sets_off + ((gone - 1) / pace.max(1)).min(10) as u8).min(10);
        let segments = match span {
            Span::Round => Some([
                sets_off,
                halt(actor).map_or(contact.unwrap_or(last), |(_, after)| after).min(last.max(contact.unwrap_or(0))),
            ]),
            Span::FreeSegment => Some([free_segment.unwrap_or(1); 2]),
            Span::Turns => None,
        };
        let during = match segments {
            None => "in the movement phase".to_owned(),
            Some([first, last]) if first >= last => format!("in segment {first}"),
            Some([first, last]) => format!("in segments {first} to {last}, at {} a segment", in_feet(feet(pace))),
        };
        let ends = match contact {
            _ if halt(actor).is_some() => ", and no farther".to_owned(),
            _ if halt(towards).is_some() => String::new(),
            Some(_) => ", to within reach".to_owned(),
            None => format!(", to {} feet from {}", feet(gap), names.spoken(towards)),
        };
        let stage = if span == Span::FreeSegment { 0 } else { sets_off };
        let said = (encounter.combatant(actor).side, charges, segments, stage, feet(gone), during + &ends);
        Some((actor, said)).filter(|_| feet(gone) > 0.0)
    };
    let mut entries = Vec::new();
    for (ids, (_, charges, segments, stage, feet, how)) in gathered(events.iter().filter_map(as_it_went)) {
        let verb = format!("{}{}", if charges { "charge" } else { "move" }, if ids.len() == 1 { "s" } else { "" });
        let text = format!("{} {verb} {} {how}.", names.several(&ids), in_feet(feet));
        let entry = |&id: &Id| Entry::Move {
            round,
            actor: names.listed(id),
            charges,
            segments,
            stage,
            feet,
            text: text.clone(),
        };
        entries.extend(ids.iter().map(entry));
    }
    entries
}
