//! All that changes a fight, each rule with one owner, to be read beside the book.

pub mod attacks;
pub mod day;
pub mod field;
mod formulas;
pub mod log;
pub mod magic;
pub mod morale;
mod pools;
pub mod round;

use crate::dice::{Address, Dice, Purpose};
use crate::engine::questions::odds::OddsCache;
use crate::engine::questions::timing::TimingCache;
use crate::engine::questions::{View, spellwork};
use crate::engine::state::{Census, State, Tick};
use crate::engine::tables::{Encounter, Id, Troop};
use crate::engine::tactics::{Appraisal, Policy};
use crate::error::Fault;
use crate::scenario::{Action, Aim};
use crate::sides::BySide;
use field::melee::Seeker;
use field::movement::Movers;
use log::Event;
use magic::auras::Auras;
use magic::conditions::Changes;
use magic::crowds::Crowds;
use pools::Pools;
use round::openings::Openings;

/// Lists that are filled afresh each round, kept so that a trial allocates nothing.
#[derive(Default)]
pub struct Scratch {
    /// Those with something to be timed.
    acting: Vec<Id>,
    archers: Vec<Id>,
    /// Strikers who found no place in reach, and those of them who can only wait.
    unplaced: Vec<Seeker>,
    waiting: Vec<Id>,
    movement: Movers,
    victims: Vec<Id>,
    /// Conditions that come or go when the present moment ends.
    changes: Changes,
    auras: Auras,
    /// How many traits have set each other off.
    chain: u8,
    /// One of them is falling on all about its owner.
    is_spreading: bool,
    crowds: Crowds,
    /// Both sides as they stood before the first morale check of a moment.
    before_checks: Option<(Tick, BySide<Census>)>,
}

/// By troop: those whose hit points are rolled, and those whose hit points have had a say while a spell was
/// still in question. The dice of the rest need not be counted.
pub struct FatesOnly {
    pub rolled: Vec<bool>,
    pub needed: Vec<bool>,
}

/// Plays trials of one encounter, one after another.
pub struct Fight<'e, D> {
    pub encounter: &'e Encounter,
    pub policy: &'e Policy,
    /// The state from which each trial begins.
    pub opening: &'e State,
    pub state: State,
    /// The trial's results so far, one for each of the encounter's counters.
    pub outcome: Vec<u64>,
    pub dice: D,
    /// What happened, if the dice are of the kind that is told.
    pub log: Vec<Event>,
    /// Every attack misses and no spell has any effect: only the order is wanted.
    pub harmless: bool,
    /// The trial began as the opening state has it, but for hit points that were rolled.
    pub is_as_it_opens: bool,
    /// Only what becomes of the first spells is wanted.
    pub fates_only: Option<FatesOnly>,
    /// The first formula that failed. The trial means nothing once there is one.
    pub fault: Option<Fault>,

    appraisal: Appraisal,
    timings: TimingCache,
    odds: OddsCache<'e>,
    pools: Pools,
    openings: Openings,
    scratch: Scratch,
}

impl<'e, D: Dice> Fight<'e, D> {
    pub fn new(
        encounter: &'e Encounter,
        policy: &'e Policy,
        opening: &'e State,
        dice: D,
        takes_shortcuts: bool,
    ) -> Self {
        Self {
            encounter,
            policy,
            opening,
            state: opening.clone(),
            outcome: vec![0; encounter.counters()],
            dice,
            log: Vec::new(),
            harmless: false,
            is_as_it_opens: true,
            fates_only: None,
            fault: None,
            appraisal: Appraisal::default(),
            timings: TimingCache::new(takes_shortcuts),
            odds: OddsCache::new(encounter, takes_shortcuts),
            pools: Pools::new(takes_shortcuts),
            openings: Openings::new(View { encounter, state: opening }, takes_shortcuts),
            scratch: Scratch { changes: Changes::new(encounter.size()), ..Scratch::default() },
        }
    }

    /// Forgets what was learnt of the state, for when that may be another's.
    pub fn look_afresh(&mut self) {
        self.pools.forget();
        self.scratch.auras.forget();
        self.scratch.before_checks = None;
        self.scratch.crowds.forget();
    }

    /// Whether all that is wanted of this trial is known, so that no more dice need be rolled.
    pub fn has_answered(&self) -> bool {
        self.fates_only.is_some() && spellwork::are_fates_settled(self.view())
    }

    /// Notes that a figure's hit points have been changed, or asked for.
    fn use_hit_points(&mut self, id: Id) {
        if !self.has_answered()
            && let Some(only) = &mut self.fates_only
        {
            only.needed[usize::from(self.state[id].troop)] = true;
        }
    }

    pub fn view(&self) -> View<'_> {
        View { encounter: self.encounter, state: &self.state }
    }

    fn troop(&self, id: Id) -> &'e Troop {
        &self.encounter.troops[usize::from(self.state[id].troop)]
    }

    /// Whom a figure has declared that it aims at.
    fn aim(&self, id: Id) -> Aim {
        self.state[id].conduct.aim
    }

    /// Whether its orders have it shoot in a round, come what may.
    fn is_told_to_shoot(&self, id: Id, round: usize) -> bool {
        self.policy.orders(self.state[id].troop).action(round) == Action::Shoot
    }

    /// Notes that the round has not been one in which nothing could happen.
    fn stir(&mut self) {
        self.state.is_stirred = true;
    }

    /// The address of a die that is rolled in this round or free segment.
    fn address(&self, purpose: Purpose, actor: Id, nth: u32) -> Address {
        Address::new(self.state.beat, purpose, actor, nth)
    }

    /// Draws one of so many lots, as a figure's next roll.
    fn draw_lot(&mut self, actor: Id, lots: u32) -> u32 {
        let nth = self.state[actor].this_round.next_roll();
        self.dice.pick(self.address(Purpose::Lot, actor, 1 + nth), lots)
    }

    /// Adds an event to the log. It costs nothing when the trial is not told.
    pub fn tell(&mut self, event: impl FnOnce(View) -> Event) {
        if D::IS_TOLD {
            let event = event(self.view());
            self.log.push(event);
        }
    }
}
