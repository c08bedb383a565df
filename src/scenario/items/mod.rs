//! Magic items and gear as data. An item is traits and spells, with a count of their uses.
//!
//! `phrase` reads a sheet's wording, the [`Treasury`] finds what it means, `pack` gathers a combatant's, and `outfit`
//! puts them to work.

mod arming;
mod blanks;
mod counters;
mod families;
mod outfit;
mod pack;
mod phrase;
mod powers;
mod treasury;

pub(super) use counters::meet_counters;
pub(super) use families::sort_into_families;
pub use outfit::{Outfit, Outfitter};
pub use powers::Cost;
#[cfg(feature = "native")]
pub use treasury::Found;
pub use treasury::{Treasury, is_a_named_weapon, is_an_item};

use super::fields;
use crate::error::Place;
use crate::input::{Findings, Node, Reader, Table};

/// The keys that name an item, and give it nothing to do.
const NAMING: [&str; 4] = ["name", "says", "taken_for", "note"];

/// One `[[item]]`, with its blanks unfilled.
#[derive(Clone, Debug)]
pub struct Gear {
    pub name: String,
    /// Each of its names as it is compared, and whether that could mean others too.
    keys: Vec<(String, bool)>,
    table: Table,
    place: Place,
}

impl Gear {
    fn read(table: &Table, place: &Place, findings: &Findings) -> Option<Self> {
        let own = Reader::new(table, place, fields::ITEM, findings);
        let name = own.text("name").filter(|name| !phrase::key(name).is_empty());
        let name = name.or_else(|| own.refuse("name", "this item has no name", "add name = \"...\""))?;
        ["trait", "attack", "spell"].into_iter().for_each(|field| drop(own.sections(field)));
        let others = |field: &'static str| {
            let texts = own.items(field).iter().filter_map(|node| own.text_of(field, node));
            texts.map(|text| (phrase::key(&text), field == "taken_for")).collect::<Vec<_>>()
        };
        let keys = [vec![(phrase::key(&name), false)], others("says"), others("taken_for")].concat();
        Some(Self { name: name.replace(char::is_control, " "), keys, table: table.clone(), place: place.clone() })
    }

    fn has(&self, key: &str) -> bool {
        self.table.get(key).is_some()
    }

    fn is_on(&self, key: &str) -> bool {
        self.table.get(key).and_then(Node::switch) == Some(true)
    }

    fn texts(&self, key: &str) -> impl Iterator<Item = String> {
        self.table.get(key).into_iter().flat_map(Node::items).filter_map(Node::scalar)
    }

    fn has_the_blank(&self, blank: &str) -> bool {
        let blank = format!("{{{blank}}}");
        self.table.0.iter().any(|entry| entry.node.to_string().contains(&blank))
    }

    fn is_a_weapon(&self) -> bool {
        self.has("weapon") || self.has("missile")
    }

    /// `None` if it has none, or that is a sum.
    fn usual_plus(&self) -> Option<i32> {
        self.table.scalar("plus")?.parse().ok()
    }

    /// The plain weapon that it is, with its usual plus.
    pub fn as_a_weapon(&self) -> Option<(String, i32)> {
        Some((self.texts("weapon").chain(self.texts("missile")).next()?, self.usual_plus().unwrap_or(0)))
    }

    pub fn is_of_no_consequence(&self) -> bool {
        self.is_on("no_consequence")
    }

    pub fn is_only_against_items(&self) -> bool {
        self.has("works_on")
    }

    /// One that has nothing but a name is known to be an item, and no more.
    pub fn is_described(&self) -> bool {
        !self.is_on("not_simulated") && self.table.0.iter().any(|entry| !NAMING.iter().any(|key| entry.is(key)))
    }

    #[cfg(feature = "native")]
    pub fn listed_as(&self) -> String {
        format!("{}{}", self.name, if self.is_on("holds_spells") { " of any spell" } else { "" })
    }

    #[cfg(feature = "native")]
    pub fn to_toml(&self) -> String {
        let line = |entry: &crate::input::Entry| match entry.node.items() {
            tables @ [first, _, ..] if first.table().is_some() => {
                format!("{} = [\n{}]\n", entry.key, tables.iter().map(|own| format!("  {own},\n")).collect::<String>())
            }
            _ => format!("{entry}\n"),
        };
        format!("[[item]]\n{}", self.table.0.iter().map(line).collect::<String>())
    }
}
