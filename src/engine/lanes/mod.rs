//! A shortcut for a brawl: a few figures, all in reach, with nothing left to do but trade blows.
//!
//! A trial that has come to that is parked in a lane, and all the lanes play each round together.
//! The dice are the same, and a test holds the lanes and the plain rules to the same outcome in
//! every trial.

mod kernel;
mod tables;

pub use tables::LaneTables;

use super::compile::{Measures, Needs};
use super::rules::round_end;
use super::timing::Tick;
use super::{Fight, State, Status, record, stalemate};
use crate::dice::{LANES, Seeded, Trials, widest};
use crate::sides::Side;
use kernel::{Kernel, NEVER};

/// A trial that is waiting for its lane to finish.
struct Parked {
    trial: Option<usize>,
    /// It was parked before round 1.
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
}

/// Plays as many trials as `outcomes` has room for, and writes each one's in its place. Gives the
/// number of times that one entered a lane.
pub fn play_many(fight: &mut Fight<Seeded>, trials: &mut Trials, outcomes: &mut [u64]) -> usize {
    let (encounter, slots) = (fight.encounter, fight.outcome.len());
    let Some(tables) = encounter.lane_tables.get_or_init(|| LaneTables::new(encounter)) else {
        for outcome in outcomes.chunks_exact_mut(slots) {
            fight.dice = trials.deal();
            fight.play();
            outcome.copy_from_slice(&fight.outcome);
        }
        return 0;
    };
    let parked = |_| Parked { trial: None, is_new: false, state: fight.state.clone(), outcome: fight.outcome.clone() };
    let mut brawl =
        Brawl { tables, kernel: Kernel::new(encounter, tables, fight.dice), parked: (0..LANES).map(parked).collect() };
    let (count, mut begun, mut entered, mut due) = (outcomes.len() / slots, 0, 0, u64::MAX >> (64 - LANES));
    loop {
        while due != 0 {
            let lane = due.trailing_zeros() as usize % LANES;
            due &= due - 1;
            // The lane's own trial is played on, and then new ones, until one is parked in it.
            let mut trial = brawl.unpark(lane, fight);
            while trial.is_some() || begun < count {
                let nth = trial.take().unwrap_or(begun);
                if nth == begun {
                    fight.dice = trials.deal();
                    begun += 1;
                    if tables.from_the_start {
                        brawl.start(lane, nth, fight);
                        break;
                    }
                    fight.begin_trial();
                }
                if fight.play_until(|view| tables.admits(view)) {
                    brawl.park(lane, nth, fight);
                    break;
                }
                outcomes[nth * slots..][..slots].copy_from_slice(&fight.outcome);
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
    #[inline]
    fn start(&mut self, lane: usize, trial: usize, fight: &mut Fight<Seeded>) {
        let (encounter, kernel) = (fight.encounter, &mut self.kernel);
        for (own, brawler) in kernel.figures.iter_mut().zip(&self.tables.brawlers) {
            let figure = &encounter.start[brawler.id];
            let hp = encounter.troop(figure).roll_hit_points(brawler.id, &mut fight.dice).unwrap_or(figure.vitals.hp);
            own.hp[lane] = hp as u32;
            own.full_hp[lane] = hp as u32;
            own.out_at[lane] = NEVER;
            own.dealt[lane] = 0;
        }
        kernel.dice.0[lane] = fight.dice;
        kernel.round[lane] = 0;
        Side::BOTH.into_iter().for_each(|side| kernel.blood[side][lane] = NEVER);
        self.parked[lane].trial = Some(trial);
        self.parked[lane].is_new = true;
    }

    #[inline]
    fn park(&mut self, lane: usize, trial: usize, fight: &mut Fight<Seeded>) {
        let kernel = &mut self.kernel;
        for (own, brawler) in kernel.figures.iter_mut().zip(&self.tables.brawlers) {
            let vitals = &fight.state[brawler.id].vitals;
            own.hp[lane] = vitals.hp.max(0) as u32;
            own.full_hp[lane] = vitals.full_hp as u32;
            own.out_at[lane] = if vitals.status == Status::Standing { NEVER } else { 0 };
            own.dealt[lane] = 0;
        }
        kernel.dice.0[lane] = fight.dice;
        kernel.round[lane] = fight.state.round.into();
        Side::BOTH.into_iter().for_each(|side| kernel.blood[side][lane] = fight.state.sides[side].first_blood.bits());
        let parked = &mut self.parked[lane];
        parked.trial = Some(trial);
        parked.is_new = fight.state.round == 0;
        parked.swap(fight);
    }

    /// Hands a lane's trial back to the plain engine, and leaves the lane empty.
    #[inline]
    fn unpark(&mut self, lane: usize, fight: &mut Fight<Seeded>) -> Option<usize> {
        let (encounter, kernel, parked) = (fight.encounter, &mut self.kernel, &mut self.parked[lane]);
        let trial = parked.trial.take()?;
        if parked.is_new && self.tables.from_the_start {
            // It began in its lane, and any state of this encounter differs only in what is set below.
            fight.outcome.fill(0);
        } else {
            parked.swap(fight);
        }
        fight.dice = kernel.dice.0[lane];
        fight.state.round = kernel.round[lane] as u16;
        Side::BOTH
            .into_iter()
            .for_each(|side| fight.state.sides[side].first_blood = Tick::from_bits(kernel.blood[side][lane]));
        fight.scratch.first_acts.fill(Tick::NEVER);
        for (own, brawler) in kernel.figures.iter_mut().zip(&self.tables.brawlers) {
            let figure = &mut fight.state[brawler.id];
            figure.vitals.hp = own.hp[lane] as i32;
            figure.vitals.full_hp = own.full_hp[lane] as i32;
            figure.vitals.out_at = Tick::from_bits(std::mem::take(&mut own.out_at[lane]));
            figure.vitals.status = super::rules::out::status(figure);
            fight.outcome[Measures::DAMAGE + usize::from(figure.troop)] += u64::from(own.dealt[lane]);
            let first = &mut fight.scratch.first_acts[encounter.measures.rival(figure)];
            *first = Tick::from_bits(own.opening[lane]).min(*first);
        }
        if parked.is_new && !encounter.needs.has(Needs::PRELUDE) {
            record::record_first_acts(&encounter.measures, &fight.scratch.first_acts, &mut fight.outcome);
        }
        fight.state.take_census(encounter);
        if fight.goes_on(fight.state.round) {
            Side::BOTH.into_iter().for_each(|side| fight.state.lines[side].clone_from(&encounter.start.lines[side]));
            round_end::close_ranks(fight);
            stalemate::end_if_endless(fight);
        }
        Some(trial)
    }
}
