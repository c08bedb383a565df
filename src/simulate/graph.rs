//! Every state that a trial can come to, found by playing the engine with dice that fall every way.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::dice::{Branching, Fork};
use crate::engine::{Fight, Setup, Stage, State};
use crate::error::Error;

/// Work is counted, not timed, so that every machine gives up at the same point. A unit is about one
/// figure's share of one act. Planning a round costs more, and keeping a state costs memory besides.
const PLANNING: f64 = 3.0;
const KEEPING: f64 = 10.0;
const TELLING_APART: f64 = 0.3;

pub enum Stop {
    TooLarge,
    Faulted(Error),
}

/// A node's place in the graph. The first is the trial's start.
pub type NodeId = u32;

pub struct Node {
    pub stage: Stage,
    pub state: State,
    /// What has been recorded on the way, if nodes are told apart by that.
    pub outcome: Vec<u64>,
    /// An earlier node with the same fingerprint.
    alike: Option<NodeId>,
}

pub struct Graph<'e> {
    pub nodes: Vec<Node>,
    pub fight: Fight<'e, Branching>,
    newest: FxHashMap<u64, NodeId>,
    keeps_outcomes: bool,
    figures: f64,
    budget: f64,
}

impl<'e> Graph<'e> {
    /// Unless it `keeps_outcomes`, each stage begins with nothing recorded.
    pub fn new(setup: &'e Setup, first: Stage, keeps_outcomes: bool, budget: f64) -> Self {
        let fight = setup.fight(Branching::default());
        let figures = setup.encounter.size() as f64;
        let mut graph =
            Self { nodes: Vec::new(), fight, newest: FxHashMap::default(), keeps_outcomes, figures, budget };
        graph.find_or_add(first);
        graph
    }

    pub fn spend(&mut self, work: f64) -> Result<(), Stop> {
        self.budget -= work;
        if self.budget < 0.0 { Err(Stop::TooLarge) } else { Ok(()) }
    }

    /// Looks at the fight as it stands at a node.
    pub fn look_at<T>(&mut self, id: NodeId, look: impl FnOnce(&mut Fight<'e, Branching>) -> T) -> T {
        std::mem::swap(&mut self.fight.state, &mut self.nodes[id as usize].state);
        let seen = look(&mut self.fight);
        std::mem::swap(&mut self.fight.state, &mut self.nodes[id as usize].state);
        seen
    }

    /// Plays a node's stage down every branch. `visit` is given each path, its outcome, and where it leads.
    pub fn branch(
        &mut self,
        from: NodeId,
        play: impl Fn(&mut Fight<'e, Branching>, Stage) -> Stage,
        mut visit: impl FnMut(&[Fork], &[u64], NodeId),
    ) -> Result<(), Stop> {
        let stage = self.nodes[from as usize].stage;
        let work = self.figures * if stage == Stage::Acts || stage == Stage::RoundEnd { 1.0 } else { PLANNING };
        for nth in 0_u64.. {
            let Node { state, outcome, .. } = &self.nodes[from as usize];
            self.fight.state.copy(state);
            if self.keeps_outcomes {
                self.fight.outcome.copy_from_slice(outcome)
            } else {
                self.fight.outcome.fill(0)
            }
            let next = play(&mut self.fight, stage);
            super::unless_faulted(&mut self.fight.fault, ()).map_err(Stop::Faulted)?;
            // The first branch, on which everything misses, shows at once if there are far too many.
            if nth == 0 && self.fight.dice.breadth() * work > self.budget {
                return Err(Stop::TooLarge);
            }
            let to = self.find_or_add(next);
            self.spend(work)?;
            visit(self.fight.dice.path().ok_or(Stop::TooLarge)?, &self.fight.outcome, to);
            if !self.fight.dice.advance() {
                break;
            }
        }
        Ok(())
    }

    /// The node for the fight as it now stands.
    fn find_or_add(&mut self, stage: Stage) -> NodeId {
        let (state, outcome) = (&self.fight.state, if self.keeps_outcomes { &self.fight.outcome[..] } else { &[] });
        let fingerprint = FxBuildHasher.hash_one((state.fingerprint(), stage as u8, outcome));
        let alike = self.newest.get(&fingerprint).copied();
        let mut next = alike;
        while let Some(id) = next {
            let node = &self.nodes[id as usize];
            if node.stage == stage && node.state == *state && node.outcome == outcome {
                return id;
            }
            next = node.alike;
            self.budget -= TELLING_APART * self.figures;
        }
        let id = self.nodes.len() as NodeId;
        self.budget -= KEEPING * self.figures;
        self.nodes.push(Node { stage, state: state.clone(), outcome: outcome.to_vec(), alike });
        self.newest.insert(fingerprint, id);
        id
    }
}
