//! Dice that fall every way in turn: replaying the same play with them visits each outcome once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Address, Check, Dice, Marks, Roll, Total};

/// What the engine asked of the dice. Faces that answer it alike are one branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    Pick(u32),
    D20(i32),
    Total(Roll),
    /// Which of these marks a total is above.
    Band(Roll, Marks),
}

/// The highest total of each band that can come up.
fn tops(roll: Roll, marks: Marks) -> Vec<i32> {
    let mut tops: Vec<i32> = marks.into_iter().filter(|mark| (roll.least()..roll.most()).contains(mark)).collect();
    tops.push(roll.most());
    tops.sort_unstable();
    tops.dedup();
    tops
}

/// The band of a total, given as so much more than the least.
fn band(tops: &[i32], roll: Roll, pips: usize) -> usize {
    tops.partition_point(|&top| top < roll.least() + pips as i32)
}

impl Draw {
    /// The dice that answer it.
    pub fn roll(self) -> Roll {
        match self {
            Self::Pick(options) => Roll::new(1, options, 0),
            Self::D20(_) => Roll::new(1, 20, 0),
            Self::Total(roll) | Self::Band(roll, _) => Roll::new(roll.count, roll.sides, 0),
        }
    }

    /// The branch taken on each total of those dice, lowest first.
    pub fn branch_by_total(self) -> impl Iterator<Item = usize> {
        let tops = if let Self::Band(roll, marks) = self { tops(roll, marks) } else { Vec::new() };
        (0..=(self.roll().most() - self.roll().least()) as usize).map(move |pips| match self {
            Self::Pick(_) | Self::Total(_) => pips,
            Self::D20(needed) => (pips as i32 + 1 >= needed).into(),
            Self::Band(roll, _) => band(&tops, roll, pips),
        })
    }

    fn ways(self) -> Option<Vec<u128>> {
        match self {
            Self::Pick(options) => Some(vec![1; options as usize]),
            Self::D20(needed) => Some(vec![needed as u128 - 1, 21 - needed as u128]),
            Self::Total(roll) => roll.ways(),
            Self::Band(roll, marks) => {
                let tops = tops(roll, marks);
                let mut ways = vec![0; tops.len()];
                roll.ways()?.into_iter().enumerate().for_each(|(pips, own)| ways[band(&tops, roll, pips)] += own);
                Some(ways)
            }
        }
    }
}

/// The ways in which a draw's branches come up.
#[derive(Debug)]
struct Ways {
    each: Vec<u128>,
    all: u128,
    shares: Vec<f64>,
}

impl Ways {
    fn new(draw: Draw) -> Option<Rc<Self>> {
        let each = draw.ways()?;
        let all = each.iter().sum();
        Some(Rc::new(Self { shares: each.iter().map(|&ways| ways as f64 / all as f64).collect(), each, all }))
    }
}

/// One draw on the current path, and the branch being tried.
#[derive(Clone, Debug)]
pub struct Fork {
    pub address: Address,
    pub draw: Draw,
    pub branch: usize,
    ways: Rc<Ways>,
}

impl Fork {
    pub fn branches(&self) -> usize {
        self.ways.each.len()
    }

    /// The chance of the branch being tried, as so many ways out of so many.
    pub fn odds(&self) -> (u128, u128) {
        (self.ways.each[self.branch], self.ways.all)
    }

    pub fn chance(&self) -> f64 {
        self.ways.shares[self.branch]
    }
}

/// An odometer over every path that the dice can take.
#[derive(Debug, Default)]
pub struct Branching {
    path: Vec<Fork>,
    asked: usize,
    known: FxHashMap<Draw, Option<Rc<Ways>>>,
    uncountable: bool,
}

impl Branching {
    /// The path just played. `None` if it held a roll with too many ways to count.
    pub fn path(&self) -> Option<&[Fork]> {
        (!self.uncountable).then_some(&self.path)
    }

    /// How many paths there would be if all asked the same draws as this one.
    pub fn breadth(&self) -> f64 {
        self.path.iter().map(|fork| fork.branches() as f64).product()
    }

    /// Turns to the next path. False once all have been played, and the dice are as new.
    pub fn advance(&mut self) -> bool {
        self.asked = 0;
        while let Some(fork) = self.path.last_mut() {
            fork.branch += 1;
            if fork.branch < fork.branches() {
                return true;
            }
            self.path.pop();
        }
        false
    }

    fn ask(&mut self, address: Address, draw: Draw) -> usize {
        if self.asked == self.path.len() {
            let Some(ways) = self.known.entry(draw).or_insert_with(|| Ways::new(draw)) else {
                self.uncountable = true;
                return 0;
            };
            self.path.push(Fork { address, draw, branch: 0, ways: ways.clone() });
        }
        self.asked += 1;
        self.path.get(self.asked - 1).map_or(0, |fork| fork.branch)
    }
}

impl Dice for Branching {
    /// As soon as this play has left anything to chance.
    fn would_pause(&self) -> bool {
        self.asked > 0
    }

    fn pick(&mut self, address: Address, options: u32) -> u32 {
        if options == 1 { 0 } else { self.ask(address, Draw::Pick(options)) as u32 }
    }

    fn total(&mut self, address: Address, total: &Total) -> i32 {
        let roll = total.roll();
        roll.least() + if roll.least() == roll.most() { 0 } else { self.ask(address, Draw::Total(roll)) as i32 }
    }

    fn banded(&mut self, address: Address, total: &Total, marks: Marks) -> i32 {
        match tops(total.roll(), marks)[..] {
            [only] => only,
            ref tops => tops[self.ask(address, Draw::Band(total.roll(), marks))],
        }
    }

    fn d20(&mut self, address: Address, needed: i32) -> Check {
        let made = needed <= 1 || needed <= 20 && self.ask(address, Draw::D20(needed)) == 1;
        Check { face: if made { 20 } else { 1 }, made }
    }
}
