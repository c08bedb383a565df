//! When a trial has become a brawl.

use std::sync::OnceLock;

use super::Brawl;
use super::tables::{BrawlTables, only_stops};
use crate::dice::Seeded;
use crate::engine::questions::{View, dying, spellwork};
use crate::engine::rules::Fight;
use crate::engine::shortcuts::support;
use crate::engine::state::{Approach, Intent, Lasting, State, Status};
use crate::engine::tables::{Id, Needs};
use crate::engine::tactics::Policy;
use crate::engine::trial::{Setup, Stage};
use crate::scenario::{Aim, Incapacity};

/// What an encounter may need; and what a figure may.
const SUPPORTED: Needs = support::OF_ANY_BRAWL
    .union(Needs::PRELUDE)
    .union(Needs::LOTS)
    .union(Needs::MORALE)
    .union(Needs::ARRIVALS)
    .union(Needs::CONDITIONS);
const OF_A_FIGURE: Needs = Needs::RIDERS.union(Needs::RISING);

/// A striker's blows from the tables save about as long as it takes to hand over so many figures and take them back.
const FIGURES_TO_A_STRIKER: usize = 4;
/// Brawls that are over too soon to pay for that are given up, once there have been so many.
const FAIR_TRIAL: usize = 16;

/// What every thread knows of an encounter's brawls.
pub struct Brawls {
    /// Filled when a trial first needs them: many fights never come to a brawl.
    tables: OnceLock<Option<BrawlTables>>,
    /// Who can wait, if the fight is a brawl from the start.
    from_the_start: Option<Vec<bool>>,
}

impl Brawls {
    pub fn new(Setup { encounter, policy, opening, .. }: &Setup) -> Option<Self> {
        SUPPORTED.contains(encounter.needs).then(|| {
            let mut can_wait = Vec::new();
            let is_one = !encounter.needs.intersects(Needs::PRELUDE)
                && encounter.rules.timing.last_distinct_round == 0
                && admits(View { encounter, state: &State { round: 1, ..opening.clone() } }, policy, &mut can_wait);
            Self { tables: OnceLock::new(), from_the_start: is_one.then_some(can_wait) }
        })
    }

    pub fn door(&self) -> Door<'_> {
        Door { brawls: self, brawl: None, can_wait: Vec::new(), entries: 0 }
    }
}

/// Passes trials between the plain rules and the brawl.
pub struct Door<'t> {
    brawls: &'t Brawls,
    brawl: Option<Brawl<'t>>,
    can_wait: Vec<bool>,
    pub entries: usize,
}

impl<'t> Door<'t> {
    pub fn play<'e: 't>(&mut self, fight: &mut Fight<'e, Seeded>) {
        let mut stage = fight.begin();
        while stage != Stage::Over {
            let brawled = if stage == Stage::Declarations { self.enter(fight) } else { None };
            stage = brawled.unwrap_or_else(|| fight.play_stage(stage));
        }
    }

    fn enter<'e: 't>(&mut self, fight: &mut Fight<'e, Seeded>) -> Option<Stage> {
        let (encounter, round) = (fight.encounter, fight.state.round);
        let struck = self.brawl.as_ref().map_or(0, |brawl| brawl.struck);
        let pays = self.entries < FAIR_TRIAL || struck * FIGURES_TO_A_STRIKER >= self.entries * encounter.size();
        if !pays || round >= encounter.last_round || self.brawls.tables.get().is_some_and(Option::is_none) {
            return None;
        }
        let can_wait = if round == 0 {
            self.brawls.from_the_start.as_ref()?
        } else {
            let is_one = round >= encounter.rules.timing.last_distinct_round
                && admits(fight.view(), fight.policy, &mut self.can_wait);
            is_one.then_some(&self.can_wait)?
        };
        let tables = self.brawls.tables.get_or_init(|| BrawlTables::new(fight)).as_ref()?;
        self.entries += 1;
        Some(self.brawl.get_or_insert_with(|| Brawl::new(fight, tables)).play(fight, can_wait))
    }
}

/// Whether a fight has become a brawl. If so, it notes of each figure whether it would wait behind its friends.
fn admits(view @ View { encounter, state }: View, policy: &Policy, can_wait: &mut Vec<bool>) -> bool {
    can_wait.resize(state.figures.len(), false);
    let mut only_strikes = |id: Id| {
        support::only_strikes(view, policy, id).is_some_and(|declaration| {
            let holds = matches!(declaration.intent, Intent::Strike(Approach::Hold | Approach::Set));
            can_wait[usize::from(id)] = declaration.stands && !holds;
            declaration.aim == Aim::Random
        })
    };
    let lies_still = |id: Id| {
        let (figure, troop) = (&state[id], view.troop(id));
        let mut given = encounter.traits.among(figure.conditions ^ troop.conditions);
        figure.conditions.contains(troop.conditions)
            && given.all(|which| only_stops(encounter, troop, which))
            && !spellwork::has_magic_left(view, id)
            && (OF_A_FIGURE | Needs::CONDITIONS).contains(support::needs_of(figure))
            && !figure.modifiers.can_be_roused
    };
    let may_rise = |&id: &Id| state[id].vitals.status == Status::Slain && dying::can_rise(&state[id]);
    // One who may rise must come back as its troop began, and do as one of that troop who stands does.
    let is_like_a_friend = |id: Id| {
        let (figure, troop) = (&state[id], view.troop(id));
        figure.conditions == troop.conditions
            && (figure.vitals.incapacity, figure.vitals.levels_lost, figure.vitals.strength_lost)
                == (Incapacity::None, 0, 0)
            && figure.morale.worst.is_none()
            && !troop.has_choices
            && troop.delays.is_empty()
            && policy.orders(figure.troop).rounds() == 0
            && (OF_A_FIGURE | Needs::CONDITIONS).contains(support::needs_of(figure))
    };
    // Those at the back are the likeliest to have something else in mind.
    let standing = || state.lines.0.iter().flat_map(|line| line.iter().rev().copied());
    let risers = || (0..state.figures.len() as Id).filter(may_rise);
    let is_one = Needs::HELPLESS.contains(support::needs_of_the_state(state))
        && standing().all(|id| support::is_plain(view, id, OF_A_FIGURE) && only_strikes(id))
        && state.lasting.iter().all(|own| own.rounds != Lasting::WHILE_NEAR)
        && state.helpless.iter().all(|&id| lies_still(id))
        && risers().all(is_like_a_friend)
        && support::are_all_in_reach(state, standing().chain(state.helpless.iter().copied()).chain(risers()));
    // Whether one who rises would wait is left to the plain rules.
    risers().filter(|_| is_one).for_each(|id| can_wait[usize::from(id)] = false);
    is_one
}
