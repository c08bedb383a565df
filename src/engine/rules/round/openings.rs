//! What everyone declared in a first round that began as this one does, so that it is weighed once.
//!
//! Until a die has been rolled in anger, trials differ only in hit points and in the order of the lines. Tactics judge
//! the unhurt by their kind, so the lines are all that a first declaration can depend on.

use rustc_hash::FxHashMap;

use crate::engine::questions::{View, reach};
use crate::engine::state::{Declaration, Plan, State};
use crate::engine::tables::{Id, Needs};
use crate::sides::BySide;

/// In the declarations of all openings together.
const MOST_KEPT: usize = 1 << 14;

#[derive(Default)]
pub struct FirstRound {
    pub plans: Option<BySide<Plan>>,
    /// By figure.
    pub declarations: Vec<Option<Declaration>>,
}

#[derive(Default)]
pub struct Openings {
    remembers: bool,
    by_lines: FxHashMap<[Vec<Id>; 2], usize>,
    all: Vec<FirstRound>,
    this_round: Option<usize>,
}

impl Openings {
    pub fn new(View { encounter, state }: View, remembers: bool) -> Self {
        let is_always_alike = !encounter.needs.intersects(Needs::PRELUDE | Needs::EARLY_TRIGGERS)
            && !encounter.plans_by_hit_points()
            && state.figures.iter().all(|own| own.vitals.hp == own.vitals.full_hp);
        let is_weighed = encounter.needs.intersects(Needs::PLANS);
        Self { remembers: remembers && is_always_alike && is_weighed, ..Self::default() }
    }

    /// Finds this round's entry, if it can have one. In melee, places are taken by lot and bear on what is declared.
    pub fn turn_to(&mut self, state: &State, is_as_it_opens: bool) {
        self.this_round = None;
        if !self.remembers || !is_as_it_opens || state.round != 1 || reach::have_met(state) {
            return;
        }
        self.this_round = self.by_lines.get(&state.lines.0).copied();
        if self.this_round.is_none() && (self.all.len() + 1) * state.figures.len() <= MOST_KEPT {
            self.this_round = Some(self.all.len());
            self.by_lines.insert(state.lines.0.clone(), self.all.len());
            self.all.push(FirstRound { plans: None, declarations: vec![None; state.figures.len()] });
        }
    }

    pub fn this_round(&mut self) -> Option<&mut FirstRound> {
        self.this_round.map(|nth| &mut self.all[nth])
    }
}
