//! Gifts: one more spell, item, ally or hit point should never make a side worse.

use std::collections::BTreeMap;
use std::path::Path;

use speedfactor::{Estimate, Metric};
use toml::{Table, Value};

use crate::Result;
use crate::draw::Deck;
use crate::fight::{FOES, Fight, PARTY, spells, text};
use crate::kits::{self, KITS};

/// A gift does harm if it costs more than this, and may do so in this share of fights.
const HARM: f64 = 0.03;
const HARMED_SHARE: f64 = 0.01;

struct Gift {
    kind: &'static str,
    side: String,
    what: String,
    before: Fight,
    after: Fight,
}

pub fn measure(fights: &[Fight], seed: u64, trials: u64, keep: Option<&Path>) -> Result<bool> {
    // For each kind of gift, how many did harm and how many were given.
    let mut tallies: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    let mut harmed = 0;
    for (fight, nth) in fights.iter().zip(1..) {
        let mut is_harmed = false;
        for gift in gifts(fight, &mut Deck::new(!seed, nth)) {
            let mut change = gift.change(trials)?;
            if change.low < -HARM {
                change = gift.change(10 * trials)?;
            }
            let does_harm = change.value < -HARM;
            let [harmful, given] = tallies.entry(gift.kind).or_default();
            *harmful += usize::from(does_harm);
            *given += 1;
            if does_harm {
                is_harmed = true;
                gift.list(change, keep)?;
            }
        }
        harmed += usize::from(is_harmed);
    }
    tallies.iter().for_each(|(kind, [harmful, given])| println!("{kind}: {harmful} of {given} do harm"));
    let share = harmed as f64 / fights.len() as f64;
    println!(
        "a gift costs its side over {:.0} points in {harmed} of {} fights: {:.1}% (at most {:.0}%)",
        100.0 * HARM,
        fights.len(),
        100.0 * share,
        100.0 * HARMED_SHARE
    );
    Ok(share <= HARMED_SHARE)
}

impl Gift {
    /// What it does to its side's wins, on the same dice.
    fn change(&self, trials: u64) -> Result<Estimate> {
        let after = Fight { name: "with the gift".to_owned(), ..self.after.clone() };
        let results = self.before.study(trials)?.compare_with(after.study(trials)?)?.run()?;
        let wins = results.rows().iter().rfind(|row| row.metric == Metric::Wins && row.subject == self.side);
        Ok(wins
            .and_then(|row| row.difference)
            .ok_or_else(|| format!("{}: {} has no figure", self.before.name, self.what))?)
    }

    fn list(&self, change: Estimate, keep: Option<&Path>) -> Result<()> {
        let (points, margin) = (100.0 * change.value, 100.0 * change.margin());
        let finding =
            format!("{}: {points:+.1} ± {margin:.1} to {} when {}", self.before.in_brief(), self.side, self.what);
        println!("{finding}");
        self.before.keep(keep, &format!("-{}-without", self.kind), &finding)?;
        self.after.keep(keep, &format!("-{}-with", self.kind), &finding)
    }
}

/// One of each kind that the fight has anyone to take.
fn gifts(fight: &Fight, deck: &mut Deck) -> Vec<Gift> {
    let level = |one: &Table| one.get("level").and_then(Value::as_integer).unwrap_or(1);
    let slots = |one: &Table| kits::slots(text(one, "class"), level(one));
    let characters: Vec<&Table> = fight.combatants.iter().filter(|one| one.contains_key("class")).collect();
    let casters: Vec<&Table> = characters.iter().copied().filter(|one| !slots(one).is_empty()).collect();
    let to = |kind, one: &Table, field: &str, value: Value, what: &str| Gift {
        kind,
        side: text(one, "side").to_owned(),
        what: format!("{} has {what}", text(one, "name")),
        before: fight.clone(),
        after: fight.with(text(one, "name"), field, value),
    };
    let mut gifts = Vec::new();
    if !casters.is_empty() {
        let one = *deck.pick(&casters);
        let list = deck.pick(slots(one));
        let spell = deck.pick(list).as_str();
        gifts.push(to("spell", one, "spells", [spells(one), vec![spell]].concat().into(), spell));
    }
    if !characters.is_empty() {
        let item = deck.pick(&KITS.items).as_str();
        let holders = if item.starts_with("wand") && !casters.is_empty() { &casters } else { &characters };
        gifts.push(to("item", deck.pick(holders), "items", vec![item].into(), &format!("a {item}")));

        // Its hit points are rolled, so both fights are given a number.
        let one = *deck.pick(&characters);
        let points = level(one) * deck.pick(2..=6);
        let gift =
            to("hit-point", one, "hp", (points + 1).into(), &format!("{} hit points, and not {points}", points + 1));
        gifts.push(Gift { before: fight.with(text(one, "name"), "hp", points), ..gift });
    }
    gifts.push(ally(fight, deck, characters.first().map_or(1, |one| level(one))));
    gifts
}

fn ally(fight: &Fight, deck: &mut Deck, level: i64) -> Gift {
    let (side, kit, level) = (deck.pick([PARTY, PARTY, FOES]), deck.pick(&KITS.kit), deck.pick(1..=level));
    let mut one = deck.character(kit, side, level);
    one["name"] = "Ally".into();
    let mut after = fight.clone();
    after.combatants.push(one);
    let what = format!("a {} of level {level} joins", text(kit, "class"));
    Gift { kind: "ally", side: side.to_owned(), what, before: fight.clone(), after }
}
