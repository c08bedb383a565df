//! A brawl: a few figures, all in reach, with nothing left to do but trade blows.
//!
//! A trial that has come to that is parked in a lane, and all the lanes play each round together.
//! The dice are the same, and a test holds the lanes and the plain rules to the same outcome in
//! every trial.

mod kernel;
mod tables;

pub use tables::LaneTables;

use rustc_hash::FxHashMap;

use crate::dice::{LANES, Seeded, Trials, widest};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::round::round_end;
use crate::engine::state::{State, Status, Tick};
use crate::engine::tables::{Encounter, Measures};
use crate::engine::trial::{Stage, record};
use crate::sides::{BySide, Side};
use kernel::{Brawlers, Kernel, LaneFigure, NEVER};
use tables::MOST_FIGURES;

/// A trial that is waiting for its lane to finish.
struct Parked {
    trial: Option<usize>,
    /// It began in the lane, and has no state of its own.
    is_new: bool,
    state: State,
    outcome: Vec<u64>,
}

impl Parked {
    fn swap(&mut self, fight: &mut Fight<Seeded>) {
        std::mem::swap(&mut self.state, &mut fight.state);
        std::mem::swap(&mut self.outcome, &mut fight.outcome);
    }
}

struct Brawl<'e> {
    tables: &'e LaneTables,
    kernel: Kernel<'e>,
    parked: Vec<Parked>,
    /// For each set of the fallen, a trial that has ended so, of those that were never anything but a brawl.
    endings: FxHashMap<Brawlers, usize>,
}

/// Plays as many trials as `outcomes` has room for, and writes each one's in its place. Gives the
/// number of times that one entered a lane.
pub fn play_many(
    fight: &mut Fight<Seeded>,
    tables: Option<&LaneTables>,
    trials: &mut Trials,
    outcomes: &mut [u64],
) -> usize {
    let (encounter, counters) = (fight.encounter, fight.outcome.len());
    let Some(tables) = tables else {
        for outcome in outcomes.chunks_exact_mut(counters) {
            fight.dice = trials.deal();
            fight.play();
            outcome.copy_from_slice(&fight.outcome);
        }
        return 0;
    };
    let parked = |_| Parked { trial: None, is_new: false, state: fight.state.clone(), outcome: fight.outcome.clone() };
    let (kernel, parked) = (Kernel::new(encounter, tables, fight.dice), (0..LANES).map(parked).collect());
    let mut brawl = Brawl { tables, kernel, parked, endings: FxHashMap::default() };
    let (count, mut begun, mut entered, mut due) = (outcomes.len() / counters, 0, 0, u64::MAX >> (64 - LANES));
    loop {
        while due != 0 {
            let lane = due.trailing_zeros() as usize % LANES;
            due &= due - 1;
            // The lane's own trial is played on, and then new ones, until one is parked in it.
            brawl.end_like_another(lane, fight, outcomes);
            let mut trial = brawl.unpark(lane, fight);
            while trial.is_some() || begun < count {
                let nth = trial.take().unwrap_or(begun);
                let stage = if nth == begun {
                    fight.dice = trials.deal();
                    begun += 1;
                    if tables.from_the_start {
                        brawl.start(lane, nth, fight);
                        break;
                    }
                    fight.begin()
                } else {
                    fight.after(fight.state.round)
                };
                if fight.play_on(stage, |fight| tables.admits(fight.view(), fight.policy)) {
                    brawl.park(lane, nth, fight);
                    break;
                }
                outcomes[nth * counters..][..counters].copy_from_slice(&fight.outcome);
                if tables.from_the_start && fight.state.is_decided() {
                    brawl.endings.insert(brawl.kernel.fallen[lane], nth);
                }
            }
            entered += usize::from(brawl.parked[lane].trial.is_some());
        }
        if begun == count && brawl.parked.iter().all(|parked| parked.trial.is_none()) {
            return entered;
        }
        due = widest(
            #[inline(always)]
            || brawl.kernel.play_round(),
        );
    }
}

impl Brawl<'_> {
    /// Begins a trial in a lane, where the plain engine would have nothing to do first.
    fn start(&mut self, lane: usize, trial: usize, fight: &mut Fight<Seeded>) {
        let (encounter, kernel, mut dice) = (fight.encounter, &mut self.kernel, fight.dice);
        for troop in &encounter.troops {
            for id in troop.members.clone() {
                let own = &mut kernel.figures[usize::from(self.tables.places[usize::from(id)])];
                let hp = troop.roll_hit_points(id, &mut dice).unwrap_or_else(|| fight.opening[id].vitals.hp) as i16;
                own.hp[lane] = hp;
                own.full_hp[lane] = hp;
                own.dealt[lane] = 0;
                own.rounds_down[lane] = 0;
            }
        }
        kernel.dice.0[lane] = dice;
        kernel.round[lane] = 0;
        Side::BOTH.into_iter().for_each(|side| kernel.blood[side][lane] = Tick::NEVER);
        self.parked[lane].trial = Some(trial);
        self.parked[lane].is_new = true;
    }

    fn park(&mut self, lane: usize, trial: usize, fight: &mut Fight<Seeded>) {
        let kernel = &mut self.kernel;
        for (own, brawler) in kernel.figures.iter_mut().zip(&self.tables.brawlers) {
            let vitals = &fight.state[brawler.id].vitals;
            own.hp[lane] = if vitals.status == Status::Standing { vitals.hp as i16 } else { 0 };
            own.dealt[lane] = 0;
            own.rounds_down[lane] = 0;
        }
        kernel.dice.0[lane] = fight.dice;
        kernel.round[lane] = fight.state.round;
        Side::BOTH.into_iter().for_each(|side| kernel.blood[side][lane] = fight.state.sides[side].first_blood);
        let parked = &mut self.parked[lane];
        parked.trial = Some(trial);
        parked.is_new = false;
        parked.swap(fight);
    }

    /// If a lane's trial has ended with the same figures fallen as an earlier one, its outcome is that one's but
    /// for what the lane has counted. The lane is then left empty.
    fn end_like_another(&mut self, lane: usize, fight: &mut Fight<Seeded>, outcomes: &mut [u64]) {
        let (kernel, measures) = (&self.kernel, &fight.encounter.measures);
        let Some(&earlier) = self.endings.get(&kernel.fallen[lane]) else { return };
        let Some(trial) = self.parked[lane].trial.filter(|_| self.parked[lane].is_new) else { return };
        self.parked[lane].trial = None;
        outcomes.copy_within(earlier * measures.counters..(earlier + 1) * measures.counters, trial * measures.counters);
        let outcome = &mut outcomes[trial * measures.counters..][..measures.counters];
        outcome[measures.rounds] = kernel.round[lane].into();
        record::record_blood_drawn(measures, BySide::with(|side| kernel.blood[side][lane]), outcome);
        let mut first_acts = [Tick::NEVER; MOST_FIGURES];
        for (nth, (&whole, first_act)) in measures.whole_hp.iter().zip(&mut first_acts).enumerate() {
            let left = |own: &LaneFigure| record::share_left(own.hp[lane].into(), own.full_hp[lane].into(), whole);
            outcome[measures.hp_left + nth] = self.members(fight.encounter, nth).map(left).sum();
            let is_dead = |own: &&LaneFigure| {
                own.hp[lane] <= 0 && fight.encounter.troops[nth].is_dead(own.hp[lane].into(), self.bled(own, lane))
            };
            outcome[measures.slain + nth] = self.members(fight.encounter, nth).filter(is_dead).count() as u64;
            (outcome[Measures::DAMAGE + nth], *first_act) = self.blows_of(fight.encounter, nth, lane);
        }
        record::record_first_acts(measures, &first_acts, outcome);
    }

    fn bled(&self, own: &LaneFigure, lane: usize) -> u16 {
        own.rounds_down[lane].saturating_mul(self.tables.bleeds)
    }

    fn members(&self, encounter: &Encounter, troop: usize) -> impl Iterator<Item = &LaneFigure> {
        let members = &encounter.troops[troop].members;
        let places = &self.tables.places[usize::from(members.start)..usize::from(members.end)];
        places.iter().map(|&place| &self.kernel.figures[usize::from(place)])
    }

    /// The damage that a troop has dealt in a lane, and when it first struck in round 1.
    fn blows_of(&self, encounter: &Encounter, troop: usize, lane: usize) -> (u64, Tick) {
        let (dealt, opening) = self.members(encounter, troop).fold((0, NEVER), |(dealt, opening), own| {
            (dealt + u64::from(own.dealt[lane]), own.opening[lane].min(opening))
        });
        (dealt, if opening == NEVER { Tick::NEVER } else { Tick::new(0, opening.into()) })
    }

    /// Hands a lane's trial back to the plain engine, and leaves the lane empty.
    fn unpark(&mut self, lane: usize, fight: &mut Fight<Seeded>) -> Option<usize> {
        let (encounter, kernel, parked) = (fight.encounter, &self.kernel, &mut self.parked[lane]);
        let (trial, began_here) = (parked.trial.take()?, parked.is_new);

        if began_here {
            // Any state of this encounter differs only in what is set below.
            fight.outcome.fill(0);
        } else {
            parked.swap(fight);
        }
        fight.dice = kernel.dice.0[lane];
        fight.state.round = kernel.round[lane];
        Side::BOTH.into_iter().for_each(|side| fight.state.sides[side].first_blood = kernel.blood[side][lane]);
        for (own, brawler) in kernel.figures.iter().zip(&self.tables.brawlers) {
            let figure = &mut fight.state[brawler.id];
            figure.vitals.bled = self.bled(own, lane).saturating_add(figure.vitals.bled * u16::from(!began_here));
            if began_here || figure.vitals.status == Status::Standing {
                figure.vitals.hp = own.hp[lane].into();
                figure.vitals.full_hp = if began_here { own.full_hp[lane].into() } else { figure.vitals.full_hp };
                figure.vitals.out_at = if own.hp[lane] <= 0 { Tick::LONG_AGO } else { Tick::NEVER };
                figure.vitals.status = out::status(figure);
            }
        }
        let mut first_acts = [Tick::NEVER; MOST_FIGURES];
        for (troop, first) in first_acts.iter_mut().enumerate().take(encounter.troops.len()) {
            let (dealt, first_act) = self.blows_of(encounter, troop, lane);
            fight.outcome[Measures::DAMAGE + troop] += dealt;
            *first = first_act;
        }
        if began_here {
            record::record_first_acts(&encounter.measures, &first_acts, &mut fight.outcome);
        }
        fight.state.take_census(encounter);
        if fight.after(fight.state.round) == Stage::Declarations {
            fight.state.lines.0.clone_from(&encounter.lines.0);
            round_end::close_ranks(fight);
        }
        Some(trial)
    }
}
