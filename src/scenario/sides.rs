//! Changing who is on a draft's sides.

use std::path::Path;

use super::foes::{self, Kind};
use super::{Draft, fields, folded, presets};
use crate::error::{Error, Fault, Place, Result};
use crate::input::{Findings, Node, Table};
use crate::message::Message;
use crate::names;
use crate::tables::Monster;

impl Draft {
    pub(super) fn members(&self) -> impl Iterator<Item = &Table> {
        self.table.get("combatant").into_iter().flat_map(Node::items).filter_map(Node::table)
    }

    pub(super) fn members_mut(&mut self) -> impl Iterator<Item = &mut Table> {
        self.table.get_mut("combatant").into_iter().flat_map(Node::items_mut).filter_map(Node::table_mut)
    }

    /// In the order that they first appear.
    pub(super) fn sides(&self) -> Vec<String> {
        let mut sides: Vec<String> = Vec::new();
        for side in self.members().filter_map(|one| one.scalar("side")) {
            sides.extend(Some(side.clone()).filter(|_| sides.iter().all(|known| folded(known) != folded(&side))));
        }
        sides
    }

    /// The name for a second side.
    pub(super) fn other_side(&self, place: &Place) -> Result<&'static str, Fault> {
        match &self.sides()[..] {
            [one, other, ..] => {
                let cause = format!("the foes would be a second side, and the scenario already has {one} and {other}");
                Err(place.fault(
                    cause,
                    Message::with_flags("give everyone in the file the same side", "; `import --side Party` does so"),
                ))
            }
            [only] if folded(only) == "foes" => Ok("Enemies"),
            _ => Ok("Foes"),
        }
    }

    /// Whether what is given as foes is the name of a scenario's file.
    pub(crate) fn is_named_by(foes: &str) -> bool {
        foes.to_lowercase().ends_with(".toml") && !foes.contains('\n')
    }

    /// Everyone in a file, as a second side, with all that it defines.
    pub(super) fn foes_in(&self, file: &str, folder: &Path, place: &Place) -> Result<Table> {
        let at_the_place = |fault: Fault| match fault.place {
            Place::Nowhere => Fault { place: place.clone(), ..fault },
            _ => fault,
        };
        let mut foes = Self::as_typed(file, self.files.clone(), folder)
            .map_err(|error| Error::Input(error.into_faults().into_iter().map(at_the_place).collect()))?;
        if foes.is_an_adventure() {
            let cause = format!("{file} is an adventure, and one adventure cannot include itself or another");
            return Err(place.fault(cause, "name a file that holds only the foes, as [[combatant]] tables").into());
        }
        if let [one, other, ..] = &foes.sides()[..] {
            let cause = format!("{file} has two sides of its own, {one} and {other}");
            let mend = Message::with_flags("give everyone in it the same side", "; `import --side Foes` does so");
            return Err(place.fault(cause, mend).into());
        }
        let side = self.other_side(place)?;
        foes.members_mut().for_each(|one| one.set("side", Node::text(side, place)));
        let mut kept = Table::default();
        for list in ["combatant"].into_iter().chain(fields::DEFINITIONS) {
            foes.table.remove(list).into_iter().for_each(|own| kept.set(list, own));
        }
        Ok(kept)
    }

    fn stem_of(file: &str) -> String {
        Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Adds those in some files and a band as a side of their own, to be fought to the finish unless the scenario
    /// says otherwise, and gives the band's names. Those that are to be counted may be there already.
    pub(super) fn add_foes(
        &mut self,
        files: &[Kind],
        band: &[Kind],
        are_to_be_counted: bool,
        place: &Place,
    ) -> Result<Vec<String>> {
        self.table.fill("rounds", Node::text("all", place));
        if are_to_be_counted && files.is_empty() && self.sides().len() > 1 {
            return band.iter().map(|kind| Ok(self.find_foe(kind, place)?)).collect();
        }
        let filed =
            files.iter().map(|own| self.foes_in(&own.text, Path::new(""), place)).collect::<Result<Vec<_>>>()?;
        let (foes, party) = (self.foes(band, place)?, self.names().len());
        let names = foes.iter().map(|foe| foe.scalar("name").unwrap_or_default()).collect();
        filed.into_iter().flat_map(|own| own.0).for_each(|own| self.table.append(&own.key, own.node));
        // A file that holds one kind of foe, and stands alone, is the kind to be counted.
        if let ([only], true) = (&self.names()[party..], are_to_be_counted && band.is_empty()) {
            self.uncounted.push(only.clone());
        }
        foes.into_iter().for_each(|foe| self.table.append("combatant", Node::list_of(foe, place)));
        Ok(names)
    }

    pub(super) fn find_foe(&self, kind: &Kind, place: &Place) -> Result<String, Fault> {
        let names: Vec<String> = self.members().filter_map(|one| one.scalar("name")).collect();
        let monster = |text: &str| Monster::find(text).map(|own| &own.name);
        let is_of_the_kind = |one: &&Table| {
            monster(&kind.text).is_some_and(|meant| one.scalar("monster").and_then(|own| monster(&own)) == Some(meant))
        };
        let alike: Vec<String> = self.members().filter(is_of_the_kind).filter_map(|one| one.scalar("name")).collect();
        let spellings: [fn(&str) -> String; 3] =
            [names::folded, names::squash, |name| names::squash(&names::plural(name))];
        let named = spellings.iter().find_map(|spelt| names.iter().find(|name| spelt(name) == spelt(&kind.text)));
        named.or(alike.first().filter(|_| alike.len() == 1)).cloned().ok_or_else(|| {
            let known: Vec<&str> = names.iter().map(String::as_str).take(30).collect();
            let cause = format!("the scenario has two sides already, and no one group called \"{}\"", kind.text);
            place.fault(cause, names::choices(&kind.text, &known))
        })
    }

    /// A combatant for each kind of a band, with no number as yet.
    pub(super) fn foes(&self, band: &[Kind], place: &Place) -> Result<Vec<Table>, Fault> {
        let (side, mut taken, mut foes) = (self.other_side(place)?, self.names(), Vec::new());
        for kind in band {
            let mut foe = Self::foe(kind, place)?;
            let name = presets::expand(&foe, &Findings::default()).scalar("name").unwrap_or("Foe".to_owned());
            let is_taken = taken.iter().any(|own| names::same(own, &name));
            taken.push(if is_taken { format!("Enemy {}", name.to_lowercase()) } else { name });
            foe.set("name", Node::text(&taken[taken.len() - 1], place));
            foe.set("side", Node::text(side, place));
            foes.push(foe);
        }
        Ok(foes)
    }

    fn foe(kind: &Kind, place: &Place) -> Result<Table, Fault> {
        let (text, is_block) = (&kind.text, kind.is_a_stat_block());
        if [".txt", ".csv", ".md", ".xlsx"].iter().any(|ending| text.to_lowercase().ends_with(ending)) {
            let mend = Message::with_flags(
                "import it first",
                format!(": `speedfactor import {text} --out foes.toml`, and then --against foes.toml"),
            );
            return Err(place.fault(format!("{text} is not a scenario's file"), mend));
        }
        if is_block && crate::import::statblock(text).is_err() && !text.contains([':', ';', ',']) {
            let mend = "give each kind of foe after its number, as in \"6 gnolls and an ogre\" or \"10..60 by 5 orcs\"";
            return Err(place.fault(format!("\"{text}\" is not a monster or a stat block"), mend));
        }
        Ok(Table::at_path(&[if is_block { "statblock" } else { "monster" }], Node::text(text, place)))
    }

    /// A band as a label: `6 gnolls and 1 ogre`. A range is left to its axis.
    pub(crate) fn foes_in_words(band: &[Kind], are_to_be_counted: bool) -> String {
        let in_words = |kind: &Kind| {
            let count =
                kind.count.clone().filter(|count| count.parse::<usize>().is_ok() || foes::dice(count).is_some());
            let name = || presets::expand(&Self::foe(kind, &Place::Nowhere).ok()?, &Findings::default()).scalar("name");
            let text = if kind.is_a_stat_block() { name().unwrap_or("Foe".to_owned()) } else { kind.text.clone() };
            match kind.count {
                _ if kind.is_a_file() => Self::stem_of(&text),
                None if !are_to_be_counted => format!("1 {}", names::singular(&text)),
                _ => Kind { count, text }.written(),
            }
        };
        names::listed(&band.iter().map(in_words).collect::<Vec<_>>(), "and")
    }

    /// Gives it a title, made from its first side's name, if it has none.
    pub(crate) fn call_it(&mut self, title: impl Fn(&str) -> String) {
        let title = title(self.sides().first().map_or(self.name(), String::as_str));
        self.table.fill("title", Node::text(title, &Place::Nowhere));
    }

    pub(crate) fn count_foes(&mut self, count: Node) -> Result<()> {
        self.uncounted.clone().iter().try_for_each(|name| self.set(&format!("{name}.count"), count.clone()))
    }

    /// Results know a side by its name. Where files call one differently, it takes all its names: `Orcs / Gnolls`.
    pub(crate) fn agree_on_sides(drafts: Vec<&mut Self>) {
        let mut pairs: Vec<Vec<String>> = drafts.iter().map(|draft| draft.sides()).collect();
        if pairs.iter().any(|pair| pair.len() != 2) {
            return;
        }
        let first = pairs[0].clone();
        for pair in &mut pairs {
            if folded(&pair[0]) == folded(&first[1]) || folded(&pair[1]) == folded(&first[0]) {
                pair.reverse();
            }
        }
        let joined = [0, 1].map(|side| {
            let mut all: Vec<&str> = Vec::new();
            for name in pairs.iter().map(|pair| pair[side].as_str()) {
                all.extend(Some(name).filter(|_| all.iter().all(|known| folded(known) != folded(name))));
            }
            all.join(" / ")
        });
        for (draft, pair) in drafts.into_iter().zip(&pairs) {
            for one in draft.members_mut() {
                let side =
                    pair.iter().position(|name| one.scalar("side").is_some_and(|own| folded(&own) == folded(name)));
                side.into_iter().for_each(|side| one.set("side", Node::text(&joined[side], &Place::Nowhere)));
            }
        }
    }
}
