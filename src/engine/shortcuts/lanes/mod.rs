//! A few figures, all in reach, who from first to last only trade blows: many trials are played side by side,
//! each in a lane of the processor's vectors.

mod kernel;
mod tables;

pub use tables::LaneTables;

use rustc_hash::FxHashMap;

use crate::dice::{LANES, Lanes, Seeded, Trials, widest};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::state::Tick;
use crate::engine::tables::{Encounter, Measures};
use crate::engine::trial::{Stage, record};
use crate::sides::{BySide, Side};
use kernel::{Brawlers, Kernel, LaneFigure, NEVER};
use tables::MOST_FIGURES;

struct Abreast<'e> {
    tables: &'e LaneTables,
    kernel: Kernel<'e>,
    /// For each set of the fallen, a trial that has ended so.
    endings: FxHashMap<Brawlers, usize>,
}

/// Gives the number of trials played.
pub fn play_many(fight: &mut Fight<Seeded>, tables: &LaneTables, trials: &mut Trials, outcomes: &mut [u64]) -> usize {
    let kernel = Kernel::new(fight.encounter, tables, fight.dice);
    let mut abreast = Abreast { tables, kernel, endings: FxHashMap::default() };
    let (count, mut begun, mut ended) = (outcomes.len() / fight.outcome.len(), 0, 0);
    let (mut under_way, mut due): (Lanes<Option<usize>>, _) = ([None; LANES], u64::MAX >> (64 - LANES));
    loop {
        while due != 0 {
            let lane = due.trailing_zeros() as usize % LANES;
            due &= due - 1;
            if let Some(trial) = under_way[lane].take() {
                abreast.end(lane, trial, fight, outcomes);
                ended += 1;
            }
            if begun < count {
                abreast.start(lane, trials.deal(), fight);
                under_way[lane] = Some(begun);
                begun += 1;
            }
        }
        if ended == count {
            return count;
        }
        due = widest(
            #[inline(always)]
            || abreast.kernel.play_round(),
        );
    }
}

impl Abreast<'_> {
    fn start(&mut self, lane: usize, mut dice: Seeded, fight: &Fight<Seeded>) {
        let kernel = &mut self.kernel;
        for troop in &fight.encounter.troops {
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
    }

    fn end(&mut self, lane: usize, trial: usize, fight: &mut Fight<Seeded>, outcomes: &mut [u64]) {
        let fallen = self.kernel.fallen[lane];
        if let Some(&earlier) = self.endings.get(&fallen) {
            return self.end_like(earlier, lane, trial, fight.encounter, outcomes);
        }
        self.hand_back(lane, fight);
        fight.play_out(Stage::Result);
        outcomes[trial * fight.outcome.len()..][..fight.outcome.len()].copy_from_slice(&fight.outcome);
        if fight.state.is_decided() {
            self.endings.insert(fallen, trial);
        }
    }

    /// A trial that has ended with the same figures fallen as an `earlier` one has that one's outcome, but for what
    /// its lane has counted.
    fn end_like(&self, earlier: usize, lane: usize, trial: usize, encounter: &Encounter, outcomes: &mut [u64]) {
        let (kernel, measures) = (&self.kernel, &encounter.measures);
        outcomes.copy_within(earlier * measures.counters..(earlier + 1) * measures.counters, trial * measures.counters);
        let outcome = &mut outcomes[trial * measures.counters..][..measures.counters];
        outcome[measures.rounds] = kernel.round[lane].into();
        record::record_blood_drawn(measures, BySide::with(|side| kernel.blood[side][lane]), outcome);
        let mut first_acts = [Tick::NEVER; MOST_FIGURES];
        for (nth, (&whole, first_act)) in measures.whole_hp.iter().zip(&mut first_acts).enumerate() {
            let left = |own: &LaneFigure| record::share_left(own.hp[lane].into(), own.full_hp[lane].into(), whole);
            outcome[measures.hp_left + nth] = self.members(encounter, nth).map(left).sum();
            let is_dead = |own: &&LaneFigure| {
                own.hp[lane] <= 0 && encounter.troops[nth].is_dead(own.hp[lane].into(), self.bled(own, lane))
            };
            outcome[measures.slain + nth] = self.members(encounter, nth).filter(is_dead).count() as u64;
            (outcome[Measures::DAMAGE + nth], *first_act) = self.blows_of(encounter, nth, lane);
        }
        record::record_first_acts(measures, &first_acts, outcome);
    }

    fn bled(&self, own: &LaneFigure, lane: usize) -> u16 {
        own.rounds_down[lane].saturating_mul(self.tables.shared.bleeds)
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

    /// Gives the plain engine a trial to record. Any state of this encounter differs only in what is set here.
    fn hand_back(&self, lane: usize, fight: &mut Fight<Seeded>) {
        let (encounter, kernel) = (fight.encounter, &self.kernel);
        fight.outcome.fill(0);
        fight.state.round = kernel.round[lane];
        Side::BOTH.into_iter().for_each(|side| fight.state.sides[side].first_blood = kernel.blood[side][lane]);
        for (own, brawler) in kernel.figures.iter().zip(&self.tables.brawlers) {
            let figure = &mut fight.state[brawler.id];
            figure.vitals.bled = self.bled(own, lane);
            figure.vitals.hp = own.hp[lane].into();
            figure.vitals.full_hp = own.full_hp[lane].into();
            figure.vitals.status = out::status(figure);
        }
        let mut first_acts = [Tick::NEVER; MOST_FIGURES];
        for (troop, first) in first_acts.iter_mut().enumerate().take(encounter.troops.len()) {
            (fight.outcome[Measures::DAMAGE + troop], *first) = self.blows_of(encounter, troop, lane);
        }
        record::record_first_acts(&encounter.measures, &first_acts, &mut fight.outcome);
        fight.state.take_census(encounter);
    }
}
