//! A trial from its setting up to its record.

mod choices;
mod clauses;
mod course;
mod day;
mod doubts;
mod merging;
pub mod record;
mod vet;

pub use choices::Opening;
pub use course::Stage;
pub use day::{Chapter, Day, Heading};

use std::sync::Arc;

use crate::dice::Dice;
use crate::engine::rules::Fight;
use crate::engine::state::{State, Status};
use crate::engine::tables::Encounter;
use crate::engine::tactics::Policy;
use crate::error::{Fault, Result};
use crate::input::Note;
use crate::rules::Ruleset;
use crate::scenario::{Item, Scenario};

/// All that trials are played from: who fights under what rules, how they choose, and how they begin.
#[derive(Clone)]
pub struct Setup {
    pub encounter: Arc<Encounter>,
    /// What the ruleset ignores or assumes of the scenario.
    pub notes: Vec<Note>,
    /// First shots and touches that cannot reach. They can be played, and come to nothing.
    pub out_of_range: Vec<Fault>,
    /// False only in tests, which hold every shortcut and cache to the plain rules.
    pub takes_shortcuts: bool,
    pub(super) policy: Policy,
    pub(super) opening: State,
}

impl Setup {
    /// With the scenario's own orders, and everyone fresh.
    pub fn new(scenario: Arc<Scenario>, rules: Arc<Ruleset>, takes_shortcuts: bool) -> Result<Self> {
        let encounter = Arc::new(Encounter::new(scenario, rules)?);
        let (policy, opening) = (Policy::new(&encounter), State::fresh(&encounter));
        let notes = vet::check(&encounter, &policy)?;
        let out_of_range = (0..encounter.scenario.combatants.len())
            .filter_map(|who| vet::check_range(&encounter, &policy, who).err())
            .collect();
        Ok(Self { notes, out_of_range, ..Self::from_state(encounter, policy, opening, takes_shortcuts) })
    }

    pub(super) fn from_state(
        encounter: Arc<Encounter>,
        policy: Policy,
        mut opening: State,
        takes_shortcuts: bool,
    ) -> Self {
        // One who opens with a potion has yet to fetch it, unless its own delay says otherwise.
        let is_in_melee = encounter.starts_in_reach() && !opening.is_a_lull();
        for figure in &mut opening.figures {
            let troop = &encounter.troops[usize::from(figure.troop)];
            let first = troop.magic.get(usize::from(policy.first_magic(figure.troop).unwrap_or(0)));
            let drinks = first.is_some_and(|own| {
                own.item == Item::Potion && !own.is_memorised && policy.orders(figure.troop).action(1).works(own.item)
            });
            let fetching = if drinks { encounter.rules.options.devices.fetching } else { 0 };
            figure.conduct.delay = troop.delays.first().copied().unwrap_or(fetching);
            // One who begins with no room to shoot, and nothing to do but strike, has its weapon in hand.
            let only_strikes = troop.magic.is_empty() && policy.orders(figure.troop).actions.is_empty();
            let is_there = figure.vitals.status == Status::Standing;
            figure.conduct.drew_weapon =
                is_in_melee && is_there && only_strikes && troop.needs_room_to_shoot && troop.melee.is_some();
        }
        Self { encounter, notes: Vec::new(), out_of_range: Vec::new(), takes_shortcuts, policy, opening }
    }

    /// The scenario's, and then the ruleset's.
    pub fn all_notes(&self) -> impl Iterator<Item = Note> {
        self.encounter.scenario.notes.iter().chain(&self.notes).cloned()
    }

    /// Where a trial begins, unless it is told.
    pub fn first_stage(&self) -> Stage {
        Stage::first(&self.encounter)
    }

    pub fn fight<D: Dice>(&self, dice: D) -> Fight<'_, D> {
        Fight::new(&self.encounter, &self.policy, &self.opening, dice, self.takes_shortcuts)
    }
}
