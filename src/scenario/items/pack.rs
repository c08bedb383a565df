//! What a combatant has with it: the named weapons in its hands, and each phrase of its `items`.

use super::arming::{self, HANDS, Plain};
use super::counters::Counter;
use super::outfit::{Outfit, Outfitter, name_of};
use super::treasury::Found;
use crate::input::{Node, Table};
use crate::message::{List, Message, Remedy};
use crate::names;
use crate::tables::with_plus;

/// One item of one combatant's.
pub(super) struct Carried<'a> {
    pub found: Found<'a>,
    /// Where it was typed.
    pub node: Node,
    pub hands: Vec<&'static str>,
}

impl<'a> Carried<'a> {
    /// One that is in neither hand.
    pub fn packed(found: Found<'a>, node: &Node) -> Self {
        Self { found, node: node.clone(), hands: Vec::new() }
    }
}

impl<'a> Outfitter<'a> {
    /// Its items that could bear on a fight, and its plain arms.
    pub(super) fn unpack(&mut self, owner: &mut Table, outfit: &mut Outfit) -> (Vec<Carried<'a>>, Vec<(Plain, Node)>) {
        let (mut carried, mut plain) = (self.in_hand(owner), Vec::new());
        for (text, node) in self.listed(owner) {
            let (own, found) = (Plain::find(&text), self.treasury.find(&text));
            let is_only_a_weapon = match (&own, &found) {
                (Some(own), _) => Some(own.is_a_weapon()),
                (_, Some(Found { gear, .. })) => {
                    (!gear.is_of_no_consequence()).then(|| gear.is_a_weapon() && !gear.has("spell"))
                }
                _ => Some(self.armoury.has(&text)),
            };
            outfit.phrases.extend(is_only_a_weapon.map(|is| (text.clone(), is)));
            match (own, found) {
                (Some(own), _) => plain.push((own, node)),
                (_, Some(found)) if found.gear.is_only_against_items() => {
                    let takes_any_item = found.gear.texts("works_on").any(|own| names::same(&own, "items"));
                    outfit.counters.push(Counter { name: text, takes_any_item });
                }
                (_, Some(found)) => self.add(Carried::packed(found, &node), owner, &mut carried),
                _ if self.armoury.has(&text) => {}
                _ => self.unknown(&text, &node, owner, outfit),
            }
        }
        (carried, plain)
    }

    /// The named weapons that its fields put in its hands.
    fn in_hand(&self, owner: &Table) -> Vec<Carried<'a>> {
        let mut carried: Vec<Carried> = Vec::new();
        for (hand, node) in HANDS.into_iter().filter_map(|hand| Some((hand, owner.get(hand)?))) {
            let text = node.scalar().filter(|text| !self.armoury.has(text));
            let Some(mut found) = text.and_then(|text| self.treasury.find(&text)) else { continue };
            if !found.gear.has(if hand == "missile" { hand } else { "weapon" }) {
                continue;
            }
            found.settle_its_loose_number();
            match carried.iter_mut().find(|own| hand == "missile" && own.found.gear.name == found.gear.name) {
                Some(thrown_too) => thrown_too.hands.push(hand),
                None => carried.push(Carried { found, node: node.clone(), hands: vec![hand] }),
            }
        }
        carried
    }

    /// Each phrase of its `items`, and whatever one of them is said to hold, as in `backpack (rope, potion of healing)`.
    fn listed(&self, owner: &Table) -> Vec<(String, Node)> {
        let mut listed = Vec::new();
        for node in owner.get("items").into_iter().flat_map(Node::items) {
            let Some(text) = node.scalar() else {
                self.findings.add(node.place.fault("items takes a list of names", "take out the inner brackets"));
                continue;
            };
            let mut pieces =
                self.pieces(text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(&text));
            let holders =
                pieces.iter().filter_map(|own| self.treasury.find(own)).filter(|own| own.gear.is_of_no_consequence());
            let held = holders.filter_map(|own| own.aside).flat_map(|aside| self.pieces(&aside));
            pieces.extend(held.filter(|own| self.treasury.find(own).is_some()).collect::<Vec<_>>());
            listed.extend(pieces.into_iter().map(|piece| (piece.clone(), Node::text(piece, &node.place))));
        }
        listed
    }

    /// One text may hold several phrases, with commas between.
    fn pieces(&self, text: &str) -> Vec<String> {
        // In `broad sword +1, flame tongue` the sword is not an item by itself.
        let is_whole = |text: &str| match Plain::find(text) {
            Some(own) => own.plus == 0,
            None => self.treasury.find(text).is_some(),
        };
        let pieces = text.split(';').flat_map(|list| names::split(list, is_whole));
        pieces.filter(|piece| !["none", "nothing"].iter().any(|word| names::same(word, piece))).collect()
    }

    fn add(&mut self, mut own: Carried<'a>, owner: &mut Table, carried: &mut Vec<Carried<'a>>) {
        let (gear, about) = (own.found.gear, name_of(owner));
        let text = own.node.scalar().unwrap_or_default();
        if gear.is_of_no_consequence() {
            self.omissions.leaves_out(&about, &text);
            return;
        } else if !gear.is_described() && !gear.is_a_weapon() {
            return self.omissions.lack(&about, &text);
        }
        own.found.settle_its_loose_number();
        if let Some(held) = carried.iter_mut().find(|held| !held.hands.is_empty() && held.found.gear.name == gear.name)
        {
            held.found.phrase.charges = held.found.phrase.charges.or(own.found.phrase.charges);
            return;
        }
        let is_taken = |hand| carried.iter().any(|other| other.hands.contains(&hand));
        let free = ["weapon", "missile"].into_iter().filter(|&hand| arming::is_free(owner, hand) && !is_taken(hand));
        own.hands.extend(free.filter(|hand| gear.has(hand)));
        if let Some(piece) = gear.table.scalar("armour") {
            let plus = own.found.phrase.plus.or(gear.usual_plus());
            arming::put_on(owner, &with_plus(&piece, plus.unwrap_or(0)), &own.node);
        }
        carried.push(own);
    }

    /// What no `[[item]]` names may yet be a `[[spell]]` or a `[[trait]]` of the scenario's own.
    fn unknown(&mut self, text: &str, node: &Node, owner: &mut Table, outfit: &mut Outfit) {
        let about = name_of(owner);
        if self.add_own_spell(text, node, owner, outfit) {
            return;
        } else if self.traits.names.find(text).is_some_and(|own| !self.traits.is_built_in(own)) {
            return owner.append("traits", node.clone());
        }
        self.omissions.lack(&about, text);
        if self.omissions.unsimulated.iter().any(|own| own.name == text) {
            let otherwise = Remedy::See(List::Items).then(", or define it under [[item]]");
            let mend = names::suggest(text, self.treasury.nearest(text).as_deref(), otherwise);
            let cause = Message::from(format!("there is no item called \"{text}\": "));
            self.findings.note(&about, cause.then(mend));
        }
    }
}
