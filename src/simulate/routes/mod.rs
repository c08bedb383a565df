//! A short trial's every path through the engine, recorded once.
//!
//! Where a trial asks few questions of the dice, the engine is played down each branch and the
//! questions are kept as a tree. A sampled trial then rolls the very dice that the engine would
//! and follows them to a leaf. No rule is written here, and the tallies are the engine's own.

use rustc_hash::FxHashMap;

use crate::dice::{Branching, LANES, LaneDice, Lanes, Question, Slot, lanes};
use crate::engine::{Encounter, Fight};

/// Past this many questions, the engine itself is as quick.
const DEEPEST: usize = 14;
const MOST_ROLLS: usize = 63;
const LARGEST_FLAT: u64 = 1 << 16;
const MOST_LEAVES: u64 = 60_000;

/// A question. A leaf asks for roll 0, which is always 0, and leads back to itself.
#[derive(Clone, Copy)]
struct Node {
    /// Which of [`Tree::rolls`] answers it, counted from 1.
    roll: u32,
    /// Where its faces start in [`Tree::branches`].
    table: u32,
    first_child: u32,
    outcome: u32,
}

pub struct Tree {
    nodes: Vec<Node>,
    /// Every die that any path rolls, with its faces.
    rolls: Vec<(Slot, u32)>,
    /// The branch taken on each face of each question.
    branches: Vec<u16>,
    depth: usize,
    /// Where the rolls can fall few enough ways, the outcome of every one.
    flat: Vec<u32>,
    /// Each different outcome.
    pub outcomes: Vec<Vec<u64>>,
}

impl Tree {
    /// `None` if it would be too large to repay growing for so many trials.
    pub fn grow(encounter: &Encounter, trials: u64) -> Option<Self> {
        if encounter.size() > DEEPEST || !encounter.takes_shortcuts {
            return None;
        }
        let leaf = |at: usize| Node { roll: 0, table: 0, first_child: at as u32, outcome: 0 };
        let mut tree = Self {
            nodes: vec![leaf(0)],
            rolls: Vec::new(),
            branches: vec![0],
            depth: 0,
            flat: Vec::new(),
            outcomes: Vec::new(),
        };
        let (mut tables, mut outcomes) =
            (FxHashMap::<Question, (u32, u32)>::default(), FxHashMap::<Vec<u64>, u32>::default());
        let mut fight = Fight::new(encounter, Branching::default());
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
                    if !tree.rolls.contains(&(fork.slot, faces)) {
                        tree.rolls.push((fork.slot, faces));
                    }
                    let roll =
                        1 + tree.rolls.iter().take(MOST_ROLLS).position(|&roll| roll == (fork.slot, faces))? as u32;
                    tree.nodes[at] = Node { roll, table, first_child: first as u32, outcome: 0 };
                    tree.nodes.extend((first..first + fork.branches()).map(leaf));
                }
                at = tree.nodes[at].first_child as usize + fork.branch;
            }
            tree.nodes[at].outcome = outcomes.get(&fight.outcome).copied().unwrap_or_else(|| {
                tree.outcomes.push(fight.outcome.clone());
                *outcomes.entry(fight.outcome.clone()).or_insert(tree.outcomes.len() as u32 - 1)
            });
            if !fight.dice.advance() {
                tree.flatten(trials);
                return Some(tree);
            }
        }
        None
    }

    /// Follows every fall of the rolls in advance, the last roll changing fastest.
    fn flatten(&mut self, trials: u64) {
        let ways = self.rolls.iter().fold(1, |ways: u64, &(_, sides)| ways.saturating_mul(sides.into()));
        let mut faces = Faces::default();
        for first in (0..if ways <= LARGEST_FLAT.min(trials / 8) { ways as u32 } else { 0 }).step_by(LANES) {
            let mut rest = lanes(|lane| first + lane as u32);
            for (faces, &(_, sides)) in faces.0[1..].iter_mut().zip(&self.rolls).rev() {
                (*faces, rest) = (rest.map(|rest| rest % sides), rest.map(|rest| rest / sides));
            }
            self.flat.extend(self.follow(&faces));
        }
    }

    /// The outcome of the trial in each lane.
    #[inline(always)]
    pub fn walk(&self, dice: &LaneDice, faces: &mut Faces) -> Lanes {
        let mut way: Lanes = [0; LANES];
        for (faces, &(slot, sides)) in faces.0[1..].iter_mut().zip(&self.rolls) {
            *faces = dice.throw(|_| slot).pick(|_| slot.is_twin(), |_| sides);
            way = lanes(|lane| way[lane].wrapping_mul(sides).wrapping_add(faces[lane]));
        }
        if self.flat.is_empty() { self.follow(faces) } else { self.look_up(&way) }
    }

    #[inline(never)]
    fn look_up(&self, way: &Lanes) -> Lanes {
        lanes(|lane| self.flat[way[lane] as usize])
    }

    #[inline(never)]
    fn follow(&self, faces: &Faces) -> Lanes {
        let (nodes, branches, mut at) = (&self.nodes[..], &self.branches[..], [0; LANES]);
        for _ in 0..self.depth {
            for (lane, at) in at.iter_mut().enumerate() {
                let node = &nodes[*at as usize];
                *at = node.first_child
                    + u32::from(branches[(node.table + faces.0[node.roll as usize % faces.0.len()][lane]) as usize]);
            }
        }
        lanes(|lane| nodes[at[lane] as usize].outcome)
    }
}

/// Room for each roll's face in each lane.
pub struct Faces([Lanes; MOST_ROLLS + 1]);

impl Default for Faces {
    fn default() -> Self {
        Self([[0; LANES]; MOST_ROLLS + 1])
    }
}
