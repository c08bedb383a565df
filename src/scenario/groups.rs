//! Changing a group that has a list of hit points, which also says how many it is.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::presets;
use crate::input::{Findings, Node, Note, Table, Value, numbers};
use crate::limits;

/// Its own list, or its stat block's.
fn listed_hit_points(group: &Table) -> Option<Node> {
    let of_its_block =
        || group.get("statblock").and_then(|_| presets::expand(group, &Findings::default()).remove("hp"));
    group.get("hp").cloned().or_else(of_its_block).filter(|hp| hp.items().len() > 1)
}

/// Writes down how many it is, before one number takes the place of its list.
pub fn keep_count(group: &mut Table) {
    if let Some(hp) = listed_hit_points(group) {
        group.fill("count", Node::text(hp.items().len().to_string(), &hp.place));
    }
}

/// The scenario, with the list of each group that was `recounted` cut short or repeated to fit.
pub fn fit_hit_points<'a>(scenario: &'a Table, recounted: &BTreeSet<usize>) -> (Cow<'a, Table>, Vec<Note>) {
    let (mut fitted, mut notes) = (Cow::Borrowed(scenario), Vec::new());
    let groups = scenario.get("combatant").into_iter().flat_map(Node::items).filter_map(Node::table);
    for (at, group) in groups.enumerate().filter(|(at, _)| recounted.contains(at)) {
        let count = group.scalar("count").and_then(|count| numbers::bare(&count, "count").parse::<usize>().ok());
        let count = count.filter(|count| (1..=limits::COMBATANTS_A_SIDE).contains(count));
        let Some((count, hp)) = count.zip(listed_hit_points(group)) else { continue };
        let value = Value::List(hp.items().iter().cycle().take(count).cloned().collect());
        let own = fitted.to_mut().get_mut("combatant").into_iter().flat_map(Node::items_mut);
        if let Some(own) = own.filter_map(Node::table_mut).nth(at) {
            own.set("hp", Node { value, place: hp.place });
        }
        let note = "its members take the listed hit points in turn, starting again when the list runs out";
        notes.push(Note::new(&group.scalar("name").unwrap_or_default(), note));
    }
    (fitted, notes)
}
