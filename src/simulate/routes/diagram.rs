//! The recorded draws as a decision diagram: a roll that decides nothing is dropped, and
//! draws that lead to the same places are one.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Routes;
use super::record::{Branch, Record};
use crate::dice::{Address, Dice, Roll, Seeded, Total};
use crate::engine::Stage;
use crate::limits;
use crate::simulate::graph::Graph;

/// Where a trial goes next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum To {
    Row(u32),
    Outcome(u32),
}

/// A roll, and the stretch of [`Diagram::links`] that says where each of its totals leads.
pub struct Row {
    pub roll: usize,
    pub links: Range<usize>,
}

pub struct Rolled {
    pub address: Address,
    pub total: Total,
    /// The share of trials that ask for it.
    pub chance: f64,
}

pub struct Diagram {
    pub start: To,
    /// Each comes after all that it leads to.
    pub rows: Vec<Row>,
    pub links: Vec<To>,
    /// In the order in which trials first ask for them.
    pub rolls: Vec<Rolled>,
}

impl Diagram {
    /// Also gives each different outcome. `None` if a pick is among more than a die has sides.
    pub fn new(record: &Record, graph: Graph) -> Option<(Self, Vec<Vec<u64>>)> {
        let (strayed, mut outcomes) = (To::Outcome(Routes::STRAYED), vec![Vec::new()]);
        let mut ends = vec![strayed; graph.nodes.len()];
        for (node, end) in graph.nodes.into_iter().zip(&mut ends).filter(|(node, _)| node.stage == Stage::Over) {
            *end = To::Outcome(outcomes.len() as u32);
            outcomes.push(node.outcome);
        }
        let mut diagram = Self { start: strayed, rows: Vec::new(), links: Vec::new(), rolls: Vec::new() };
        let mut numbers = FxHashMap::<(Address, Roll), usize>::default();
        for ask in &record.asks {
            let (address, roll) = (ask.address, Some(ask.draw.roll()).filter(|roll| roll.sides <= limits::SIDES)?);
            numbers.entry((address, roll)).or_insert_with(|| {
                diagram.rolls.push(Rolled { address, total: Total::new(roll), chance: 0.0 });
                diagram.rolls.len() - 1
            });
        }
        let (mut asked, mut known) = (vec![strayed; record.asks.len()], FxHashMap::<(usize, Vec<To>), u32>::default());
        let lead = |mut branch: Branch, asked: &[To]| loop {
            match branch {
                Branch::Ask(ask) => break asked[ask],
                // A stage that rolls no die is passed straight through.
                Branch::Node(id) if let Some(&root) = record.roots.get(&id) => branch = record.branches[root],
                Branch::Node(id) => break ends[id as usize],
                Branch::Untried => break strayed,
            }
        };
        for (nth, ask) in record.asks.iter().enumerate().rev() {
            let (roll, branches) = (numbers[&(ask.address, ask.draw.roll())], &record.branches[ask.first_branch..]);
            let links: Vec<To> = ask.draw.branch_by_total().map(|branch| lead(branches[branch], &asked)).collect();
            asked[nth] = links[0];
            if links.iter().any(|&link| link != links[0]) {
                diagram.rolls[roll].chance += ask.chance;
                asked[nth] = To::Row(*known.entry((roll, links)).or_insert_with_key(|(_, links)| {
                    diagram.rows.push(Row { roll, links: diagram.links.len()..diagram.links.len() + links.len() });
                    diagram.links.extend(links);
                    diagram.rows.len() as u32 - 1
                }));
            }
        }
        diagram.start = lead(Branch::Node(0), &asked);
        Some((diagram, outcomes))
    }

    /// Goes on for as long as `pips` says what each roll shows above its least.
    #[inline]
    pub fn follow(&self, mut to: To, mut pips: impl FnMut(usize) -> Option<u32>) -> To {
        while let To::Row(row) = to
            && let row = &self.rows[row as usize]
            && let Some(pips) = pips(row.roll)
        {
            to = self.links[row.links.start + pips as usize];
        }
        to
    }

    /// One trial's outcome, from a row on.
    #[inline(never)]
    pub fn outcome(&self, row: u32, mut dice: Seeded) -> u32 {
        let pips = |roll: usize| {
            let Rolled { address, total, .. } = &self.rolls[roll];
            Some((dice.total(*address, total) - total.roll().least()) as u32)
        };
        let (To::Outcome(outcome) | To::Row(outcome)) = self.follow(To::Row(row), pips);
        outcome
    }

    /// The pips of a roll that lead somewhere, from some row, that one fewer would not.
    pub fn steps(&self, roll: usize) -> Vec<u32> {
        let own = self.rolls[roll].total.roll();
        let rows = self.rows.iter().filter(|row| row.roll == roll).map(|row| &self.links[row.links.clone()]);
        let is_a_step = |&pips: &u32| rows.clone().any(|links| links[pips as usize] != links[pips as usize - 1]);
        (1..=(own.most() - own.least()) as u32).filter(is_a_step).collect()
    }

    /// The rows of some rolls that a trial can come to from outside them.
    pub fn entrances(&self, is_within: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut is_entered = vec![false; self.rows.len()];
        let outside = self.rows.iter().filter(|row| !is_within(row.roll));
        for to in outside.flat_map(|row| &self.links[row.links.clone()]).chain([&self.start]) {
            if let &To::Row(row) = to {
                is_entered[row as usize] = true;
            }
        }
        (0..self.rows.len() as u32)
            .filter(|&row| is_entered[row as usize] && is_within(self.rows[row as usize].roll))
            .collect()
    }
}
