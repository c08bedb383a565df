//! Playing a short trial down its likely branches, and noting the draws that it asks of the dice.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::dice::{Address, Draw, Fork};
use crate::engine::{Fight, Stage};
use crate::simulate::graph::{Graph, NodeId};

/// A state is played on from only if so many trials should come to it. The others are left to the engine.
const FEWEST_VISITS: f64 = 3.0;
const MOST_LEFT_OUT: f64 = 0.2;

/// Where a branch leads, while the routes are being recorded.
#[derive(Clone, Copy)]
pub enum Branch {
    Untried,
    Ask(usize),
    Node(NodeId),
}

/// A draw, and the share of trials that come to it.
pub struct Ask {
    pub address: Address,
    pub draw: Draw,
    pub first_branch: usize,
    pub chance: f64,
}

/// The draws of each stage that has been played, as a tree whose leaves are nodes of the graph.
#[derive(Default)]
pub struct Record {
    pub asks: Vec<Ask>,
    pub branches: Vec<Branch>,
    /// By node: the branch with which its stage begins.
    pub roots: FxHashMap<NodeId, usize>,
}

impl Record {
    /// Plays the nodes in the order in which trials come to them, so that each one's chance is known by then.
    pub fn new(graph: &mut Graph, trials: f64) -> Option<Self> {
        let (mut record, mut chances, mut left_out) = (Self::default(), vec![1.0], 0.0);
        let mut due = BTreeMap::from([(None, vec![0])]);
        while let Some((_, nodes)) = due.pop_first() {
            let known = graph.nodes.len();
            for from in nodes {
                let chance = chances[from as usize];
                if chance * trials < FEWEST_VISITS {
                    left_out += chance;
                    continue;
                }
                record.roots.insert(from, record.branches.len());
                let root = record.branches.len();
                record.branches.push(Branch::Untried);
                let visit = |path: &[Fork], _: &[u64], to: NodeId| {
                    chances.resize(chances.len().max(to as usize + 1), 0.0);
                    chances[to as usize] += record.add(root, chance, path, to);
                };
                graph.branch(from, Fight::play_to_the_next_die, visit).ok()?;
            }
            for (node, id) in
                graph.nodes[known..].iter().zip(known as NodeId..).filter(|(node, _)| node.stage != Stage::Over)
            {
                let (round, acts) = node.state.progress();
                due.entry(Some((round, node.stage, acts))).or_default().push(id);
            }
        }
        Some(record).filter(|_| left_out < MOST_LEFT_OUT)
    }

    /// Adds a path from a root that trials come to with this chance. Gives the chance of its end.
    fn add(&mut self, mut at: usize, mut chance: f64, path: &[Fork], to: NodeId) -> f64 {
        for fork @ &Fork { address, draw, branch, .. } in path {
            let ask = if let Branch::Ask(ask) = self.branches[at] { ask } else { self.asks.len() };
            if ask == self.asks.len() {
                self.branches[at] = Branch::Ask(ask);
                self.asks.push(Ask { address, draw, first_branch: self.branches.len(), chance });
                self.branches.resize(self.branches.len() + fork.branches(), Branch::Untried);
            }
            at = self.asks[ask].first_branch + branch;
            chance *= fork.chance();
        }
        self.branches[at] = Branch::Node(to);
        chance
    }
}
