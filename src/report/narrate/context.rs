//! Events that are told otherwise, or not at all, because of what comes just before or after them in a round.

use super::Narrator;
use crate::engine::log::Event;
use crate::engine::{Id, Miss};
use crate::report::Entry;

impl Narrator<'_> {
    pub(super) fn needs_no_line(&self, events: &[Event], nth: usize) -> bool {
        let (earlier, next) = (&events[..nth], events.get(nth + 1));
        match events[nth] {
            // What stays may yet catch them.
            Event::Misses(Miss::OutOfRange) => matches!(next, Some(Event::Stays { .. })),
            Event::Misses(Miss::AffectsNobody) => has_had_an_effect(earlier),
            // The act has named it already.
            Event::Triggers { .. } if matches!(self.entries.last(), Some(Entry::Act(told)) if told.action == "gaze") => {
                true
            }
            // One condition that leads to another needs no naming.
            Event::Triggers { owner, is_a_condition: true, .. } if matches!(next, Some(Event::Gains { figure, .. }) if *figure == owner) => {
                true
            }
            Event::Gains { .. } | Event::Sheds { .. } => only_flickers(events, nth),
            _ => has_been_told(&events[nth], earlier),
        }
    }

    pub(super) fn remark_in_context(&self, events: &[Event], nth: usize) -> Option<String> {
        let (earlier, name) = (&events[..nth], |id| self.names.spoken(id));
        Some(match (earlier.last(), &events[nth], events.get(nth + 1)) {
            // What sets off a trait has had an effect, though not its own.
            (_, &Event::Unharmed { figure, .. }, Some(&Event::Triggers { owner, .. })) if owner == figure => {
                format!("{} is proof against its usual effect.", name(figure))
            }
            (Some(&Event::Damage { figure: hurt, .. }), &Event::Unharmed { figure, ward: None }, _)
                if hurt == figure =>
            {
                format!("{} is proof against what comes with the wound.", name(figure))
            }
            (_, Event::AttackRoll { needed, check, .. }, Some(Event::Acts { .. } | Event::RoundEnds)) if check.made => {
                format!("Needs {needed} and rolls {}: a hit, but the damage comes to nothing.", check.face)
            }
            (_, &Event::Healed { figure, left: left @ 1.. }, _) if answers_a_wound(figure, earlier) => {
                format!("That takes up the harm, and {} has {left}.", name(figure))
            }
            _ => return None,
        })
    }
}

/// Whether anything has come of the last act among these.
fn has_had_an_effect(events: &[Event]) -> bool {
    let mut since = events.iter().rev().take_while(|event| !matches!(event, Event::Acts { .. }));
    since.any(|event| matches!(event, Event::Triggers { .. } | Event::Gains { .. } | Event::Healed { .. }))
}

/// One at the edge of an aura may be in and out of it as each act finds it. Only the first change is told, and the
/// last if that undoes it.
fn only_flickers(events: &[Event], nth: usize) -> bool {
    let change = |event: &Event| match *event {
        Event::Gains { figure, condition } | Event::Sheds { figure, condition } => Some((figure, condition)),
        _ => None,
    };
    let [before, after] = [&events[..nth], &events[nth + 1..]]
        .map(|some| some.iter().filter(|&own| change(own) == change(&events[nth])).count());
    before > 0 && (after > 0 || before % 2 == 0)
}

/// Whether a trait of a figure's own has come into play since the wound that it has just taken, as heroism does.
fn answers_a_wound(id: Id, earlier: &[Event]) -> bool {
    let mut since = earlier.iter().rev().take_while(|own| !matches!(own, Event::Acts { .. } | Event::RoundEnds));
    since.any(|own| matches!(*own, Event::Triggers { owner, .. } if owner == id))
        && since.any(|own| matches!(*own, Event::Damage { figure, .. } if figure == id))
}

/// A trait is named once in an act. A shot or a charge is held, and a shield is missed, once in a round.
fn has_been_told(event: &Event, earlier: &[Event]) -> bool {
    let mut earlier = earlier.iter().rev();
    match *event {
        Event::HoldsFire { actor: id, .. } => {
            earlier.any(|own| matches!(*own, Event::HoldsFire { actor, .. } if actor == id))
        }
        Event::NoRoomToShoot { actor: id } => {
            earlier.any(|own| matches!(*own, Event::NoRoomToShoot { actor } if actor == id))
        }
        Event::ShieldIsSlung { target: id } => {
            earlier.any(|own| matches!(*own, Event::ShieldIsSlung { target } if target == id))
        }
        Event::KeepsItem { actor: id, .. } => {
            earlier.any(|own| matches!(*own, Event::KeepsItem { actor, .. } if actor == id))
        }
        Event::Triggers { owner: id, which: named, .. } => {
            earlier.take_while(|own| !matches!(own, Event::Acts { .. } | Event::RoundEnds)).any(|own| match *own {
                Event::Triggers { owner, which, .. } | Event::Gains { figure: owner, condition: which } => {
                    (owner, which) == (id, named)
                }
                _ => false,
            })
        }
        _ => false,
    }
}
