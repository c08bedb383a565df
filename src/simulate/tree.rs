//! A short trial's every path through the engine, recorded once.
//!
//! Where a trial asks few questions of the dice, the engine is played down each branch and the
//! questions are kept as a tree. A sampled trial then rolls the very dice that the engine would
//! and follows them to a leaf. No rule is written here, and the tallies are the engine's own.

use rustc_hash::FxHashMap;

use crate::dice::{Branching, Dice, Purpose, Question, Seed, Seeded, Slot};
use crate::engine::{Board, Fight, Silent};

/// Past this many questions, the engine itself is as quick.
const DEEPEST: usize = 14;
const MOST_LEAVES: u64 = 60_000;
/// Trials walked side by side, so that the processor never waits on one of them.
pub const LANES: usize = 64;

/// A question. A leaf is a one-sided die that leads back to itself.
#[derive(Clone, Copy)]
struct Node {
    slot: Slot,
    faces: u32,
    /// Where its faces start in [`Tree::branches`].
    table: u32,
    first_child: u32,
    outcome: u32,
}

pub struct Tree {
    nodes: Vec<Node>,
    /// The branch taken on each face of each question.
    branches: Vec<u16>,
    depth: usize,
    /// Each different outcome.
    pub outcomes: Vec<Vec<u64>>,
}

impl Tree {
    /// `None` if it would be too large to repay growing for so many trials.
    pub fn grow(board: &Board, trials: u64) -> Option<Self> {
        let leaf = |at: usize| Node {
            slot: Slot::new(0, Purpose::Initiative, 0, 0),
            faces: 1,
            table: 0,
            first_child: at as u32,
            outcome: 0,
        };
        let mut tree = Self { nodes: vec![leaf(0)], branches: vec![0], depth: 0, outcomes: Vec::new() };
        let (mut tables, mut outcomes) =
            (FxHashMap::<Question, (u32, u32)>::default(), FxHashMap::<Vec<u64>, u32>::default());
        let mut fight = Fight::new(board, Branching::default(), Silent);
        let budget = (trials / 25).min(MOST_LEAVES);
        for _ in 0..budget {
            fight.play();
            let path = fight.dice.path().filter(|path| path.len() <= DEEPEST && fight.fault.is_none())?;
            if tree.nodes.len() == 1 && fight.dice.breadth() > budget as f64 {
                return None;
            }
            tree.depth = tree.depth.max(path.len());
            let mut at = 0;
            for fork in path {
                if tree.nodes[at].first_child == at as u32 {
                    let (table, faces) = match tables.get(&fork.question) {
                        Some(&known) => known,
                        None => {
                            let (start, branches) = (tree.branches.len(), fork.question.branch_by_face()?);
                            tree.branches.extend(&branches);
                            *tables.entry(fork.question).or_insert((start as u32, branches.len() as u32))
                        }
                    };
                    let first = tree.nodes.len();
                    tree.nodes[at] = Node { slot: fork.slot, faces, table, first_child: first as u32, outcome: 0 };
                    tree.nodes.extend((first..first + fork.branches()).map(leaf));
                }
                at = tree.nodes[at].first_child as usize + fork.branch;
            }
            tree.nodes[at].outcome = outcomes.get(&fight.outcome).copied().unwrap_or_else(|| {
                tree.outcomes.push(fight.outcome.clone());
                *outcomes.entry(fight.outcome.clone()).or_insert(tree.outcomes.len() as u32 - 1)
            });
            if !fight.dice.advance() {
                return Some(tree);
            }
        }
        None
    }

    /// The outcomes of [`LANES`] trials, starting with `first`.
    pub fn walk(&self, seed: Seed, first: u64) -> [u32; LANES] {
        let mut dice: [Seeded; LANES] = std::array::from_fn(|lane| seed.trial(first + lane as u64));
        let mut at = [0; LANES];
        for _ in 0..self.depth {
            for (at, dice) in at.iter_mut().zip(&mut dice) {
                let node = &self.nodes[*at as usize];
                *at = node.first_child
                    + u32::from(self.branches[(node.table + dice.pick(node.slot, node.faces)) as usize]);
            }
        }
        at.map(|at| self.nodes[at as usize].outcome)
    }
}
