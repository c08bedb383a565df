//! `none`: a field that is left out, though a stat block, a monster, a trait or an item would give it.

use std::borrow::Cow;

use super::fields::{COMBATANT, SCENARIO};
use crate::error::Place;
use crate::input::{Entry, Field, Findings, Kind, Node, Table, Value};
use crate::names;

pub const NONE: &str = "none";

/// Fields of which "none" is an ordinary value.
const HAVE_THEIR_OWN: [&str; 8] =
    ["name", "side", "title", "monster", "armour", "alignment", "turned_as", "retreats_at"];

/// What a creature can do without. The bestiary and its traits still give it anything else, such as hit dice.
const DISPENSABLE: [&str; 11] = [
    "weapon",
    "damage",
    "missile",
    "spells",
    "innate",
    "breath",
    "fly",
    "traits",
    "not_simulated",
    "saves_as",
    "casts_as",
];

/// Where `none` could be meant another way: the field, what leaving it out comes to, and how to say the other.
const DOUBTFUL: [(&str, &str, &str); 6] = [
    ("ammunition", "the usual number of missiles", "0 for an empty quiver"),
    ("move", "the usual rate", "0 for one that cannot move"),
    ("attacks", "the usual routines", "weapon = \"none\" and damage = \"none\" for no attack"),
    ("surprises_on", "the usual chance", "0 for never"),
    ("surprised_on", "the usual chance", "0 for never"),
    ("rounds", "one round", "\"all\" for no limit"),
];

/// A field, those that only describe it, and the orders that need it.
const GO_TOGETHER: [(&str, &[&str], &[&str]); 6] = [
    ("weapon", &["speed", "length", "damage", "off_hand"], &["strike", "charge", "set", "backstab"]),
    ("missile", &["missile_damage", "ammunition"], &["shoot"]),
    ("spells", &["cast", "casting_time"], &["cast"]),
    ("cast", &["casting_time"], &[]),
    ("use", &["activation_time"], &["use"]),
    ("drink", &["activation_time"], &["drink"]),
];

pub fn is_none(node: &Node) -> bool {
    matches!(node.items(), [Node { value: Value::Text(text), .. }] if text.trim().eq_ignore_ascii_case(NONE))
}

/// The field that an entry leaves out. A key that is no field is left for the reader to refuse.
fn left_out(entry: &Entry, fields: &'static [Field]) -> Option<&'static Field> {
    let is_meant = |field: &&Field| entry.is(field.name) && !HAVE_THEIR_OWN.contains(&field.name);
    is_none(&entry.node).then(|| fields.iter().find(is_meant)).flatten()
}

/// A ruleset may have added traits of its own after the word.
fn lacks(typed: &Table, field: &str) -> bool {
    typed.get(field).and_then(|node| node.items().first()).is_some_and(is_none)
}

/// A table without the fields that are `none`. Such a switch is off, whatever its default.
fn without<'a>(table: &'a Table, fields: &'static [Field], about: &str, findings: &Findings) -> Cow<'a, Table> {
    let mut kept = Cow::Borrowed(table);
    for (field, entry) in table.0.iter().filter_map(|entry| Some((left_out(entry, fields)?, entry))) {
        match field.kind {
            Kind::Switch => kept.to_mut().set(field.name, Node::text("false", &entry.node.place)),
            _ => drop(kept.to_mut().remove(field.name)),
        }
        if let Some((name, usual, other)) = DOUBTFUL.iter().find(|(name, ..)| *name == field.name) {
            findings
                .note(about, format!("{name} = \"{NONE}\" leaves the field out, and so means {usual}; write {other}"));
        }
    }
    kept
}

/// A scenario without the settings that are `none`.
pub fn settings<'a>(scenario: &'a Table, findings: &Findings) -> Cow<'a, Table> {
    without(scenario, SCENARIO, "", findings)
}

/// The fields that a combatant does give.
pub fn given<'a>(typed: &'a Table, findings: &Findings) -> Cow<'a, Table> {
    let mut given = without(typed, COMBATANT, &typed.scalar("name").unwrap_or_default(), findings);
    if let Some([first, more @ ..]) = given.get("traits").map(|node| node.items().to_vec()).as_deref()
        && is_none(first)
    {
        given.to_mut().set("traits", Node { value: Value::List(more.to_vec()), place: first.place.clone() });
    }
    if typed.get("numbers").and_then(Node::table).is_some_and(|own| own.0.iter().any(|entry| is_none(&entry.node))) {
        let numbers = given.to_mut().get_mut("numbers").and_then(Node::table_mut);
        numbers.into_iter().for_each(|own| own.0.retain(|entry| !is_none(&entry.node)));
    }
    given
}

/// Takes out of a stat block's fields all that the combatant leaves out.
pub fn trim_stat_block(typed: &Table, block: &mut Table) {
    for field in typed.0.iter().filter_map(|entry| left_out(entry, COMBATANT)) {
        block.remove(field.name);
    }
    if lacks(typed, "traits") {
        ["traits", "not_simulated"].iter().for_each(|field| drop(block.remove(field)));
    }
}

/// The same for a monster's fields, of those that it can do without. Gives a note if that may not be enough.
pub fn trim_monster(typed: &Table, monster: &mut Table) -> Option<String> {
    // What it counts as is no ability of its own, but what its foes' bonuses go by.
    let mut kinds = monster.get("traits").map_or(Vec::new(), |node| node.items().to_vec());
    kinds.retain(|node| node.scalar().is_some_and(|own| own.starts_with("counts as ")));
    DISPENSABLE.iter().filter(|field| lacks(typed, field)).for_each(|field| drop(monster.remove(field)));
    if lacks(typed, "traits") {
        monster.remove("not_simulated");
        monster.set("traits", Node { value: Value::List(kinds), place: Place::Nowhere });
    }
    if lacks(typed, "damage") && typed.get("weapon").is_none_or(is_none) {
        ["weapon", "length"].iter().for_each(|field| drop(monster.remove(field)));
    }
    // Its armour class then comes from what it wears.
    if lacks(typed, "ac") && typed.get("armour").is_some() {
        monster.remove("ac");
    }
    (lacks(typed, "weapon") && monster.get("damage").is_some())
        .then(|| format!("has no weapon, but keeps the bestiary's damage; damage = \"{NONE}\" takes that away too"))
}

/// Does something with a combatant's empty hands held shut, so that no weapon among its items is taken up.
pub fn with_hands_shut<T>(typed: &Table, owner: &mut Table, equip: impl FnOnce(&mut Table) -> T) -> T {
    let hands = || ["weapon", "missile"].into_iter().filter(|hand| lacks(typed, hand));
    hands().for_each(|hand| owner.set(hand, Node::text(NONE, &Place::Nowhere)));
    let outfit = equip(owner);
    hands().for_each(|hand| drop(owner.remove(hand)));
    outfit
}

/// Takes back what its items and traits have given it. A monk keeps his open hand, which is no weapon.
pub fn take_back(typed: &Table, owner: &mut Table) {
    for field in DISPENSABLE.iter().filter(|&&field| field != "weapon" && lacks(typed, field)) {
        owner.remove(field);
    }
    // A caster who is said to have no spells need not be told so.
    if let Some(node) = typed.get("spells").filter(|node| is_none(node)) {
        owner.set("spells", Node { value: Value::List(Vec::new()), place: node.place.clone() });
    }
}

/// Before a field is changed to `none`, takes out what would be senseless without it.
pub fn make_way(combatant: &mut Table, field: &str) {
    let Some(&(field, details, orders)) = GO_TOGETHER.iter().find(|(own, ..)| names::same(own, field)) else { return };
    // Claws have a damage and a length of their own; and a bare casting time is a spell.
    if combatant.get(field).is_none() && !["spells", "cast"].contains(&field) {
        return;
    }
    let is_for_a_missile = combatant.get("weapon").is_none()
        || combatant.scalar("specialised").is_some_and(|own| names::same(&own, "missile"));
    if field == if is_for_a_missile { "missile" } else { "weapon" } {
        combatant.remove("specialised");
    }
    details.iter().for_each(|own| drop(combatant.remove(own)));
    let is_idle =
        |node: &&mut Node| node.scalar().is_some_and(|own| orders.iter().any(|order| names::same(order, &own)));
    for order in combatant.get_mut("action").into_iter().flat_map(Node::items_mut).filter(is_idle) {
        order.value = Value::Text("auto".to_owned());
    }
}
