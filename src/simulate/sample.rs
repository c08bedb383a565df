//! Sampling one cell in parallel chunks. A trial's dice depend on its number alone and tallies are
//! whole numbers, so neither the threads nor the chunks can change a result.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Arm;
use super::routes::{CommonRolls, Pairs, Routes};
use super::tally::{ChunkTally, Tally, mark_unfinished, merged};
use crate::dice::{LANES, LaneDice, Seed, Seeded, widest};
use crate::engine::{Encounter, Fight, Setup, Shortcut, play_many};
use crate::error::Result;

/// A [`ChunkTally`] can hold this many trials.
const LARGEST_CHUNK: u64 = 1 << 17;
/// Trials are played in batches whose outcomes hold about this many numbers.
const BATCH_COUNTERS: usize = 1 << 16;
/// One arm's routes are followed by this many trials before the next arm's, so that they stay in the cache.
const STRETCH: usize = 32 * LANES;

pub struct Sampler<'b> {
    arms: Vec<&'b Arm>,
    /// For each encounter that may become a brawl, where there are no routes.
    shortcuts: Vec<Option<Shortcut>>,
    /// One for each encounter, where all are small enough.
    routes: Option<Vec<Routes>>,
    /// For each arm after the first, if they have routes and are paired.
    pairs: Vec<Pairs>,
    rolls: CommonRolls,
    seed: Seed,
    paired: bool,
    /// For each encounter's counters, the first's that measure the same.
    matches: Vec<Vec<usize>>,
    /// Fights between chunks, kept for the timings that they have learnt.
    idle: Mutex<Vec<Fights<'b>>>,
}

/// For each arm: one, or one for each encounter of an adventure.
type Fights<'b> = Vec<Vec<Fight<'b, Seeded>>>;

impl<'b> Sampler<'b> {
    /// `trials` is how many are expected, to judge whether routes are worth recording.
    pub fn new(arms: Vec<&'b Arm>, seed: Seed, trials: u64, paired: bool) -> Self {
        let encounters: Vec<&Encounter> = arms.iter().map(|arm| &*arm.setup.encounter).collect();
        let fights = || arms.par_iter().map(|arm| Some(&arm.setup).filter(|_| arm.day.is_none()));
        let mut routes: Option<Vec<Routes>> = fights().map(|setup| Routes::record(setup?, trials)).collect();
        let shortcuts = fights().map(|setup| Shortcut::new(setup.filter(|_| routes.is_none())?)).collect();
        let rolls = CommonRolls::new(routes.as_deref_mut().unwrap_or_default());
        let matched = |arm: &&Arm| arm.measures().matched_with(arms[0].measures());
        let matches: Vec<Vec<usize>> = arms.iter().filter(|_| paired).map(matched).collect();
        let pair = |routes: &[Routes], nth: usize| {
            let (own, first) = (encounters[nth], encounters[0]);
            let lengths = (first.counters()..).take(usize::from(own.last_round) + 1);
            let counters = matches[nth].iter().copied().chain(lengths).enumerate();
            Pairs::new(
                counters.map(|(counter, alike)| [routes[nth].column(counter, own), routes[0].column(alike, first)]),
            )
        };
        let pairs = routes.iter().flat_map(|routes| (1..matches.len()).map(|nth| pair(routes, nth))).collect();
        Self { arms, shortcuts, routes, pairs, rolls, seed, paired, matches, idle: Mutex::default() }
    }

    /// An outcome of the first arm, laid out as the `nth` arm's are.
    #[inline]
    fn as_laid_out(&self, nth: usize, first: &[u64]) -> impl Iterator<Item = u64> {
        self.matches[nth].iter().map(move |&counter| first[counter])
    }

    /// One tally for each encounter. `progress` is told of each chunk's trials.
    pub fn run(&self, trials: Range<u64>, progress: &(dyn Fn(u64) + Sync)) -> Result<Vec<Tally>> {
        let count = trials.end - trials.start;
        let effort = |(_, setup): (_, &Setup)| {
            let figures = setup.encounter.size() as u64;
            figures.pow(2).div_ceil(2).min(8 * figures)
        };
        let effort = if self.routes.is_some() { 1 } else { self.arms[0].fights().into_iter().map(effort).sum() };
        let size = (LARGEST_CHUNK / effort).min(count / 4).max(1);
        let chunk = |nth: u64| {
            let start = trials.start + nth * size;
            let trials = start..trials.end.min(start + size);
            let tallies = match &self.routes {
                Some(routes) => self.follow(routes, trials.clone()),
                None => self.play(trials.clone()),
            };
            progress(trials.end - trials.start);
            tallies
        };
        // Short stretches, so that a thread that falls idle near the end can still take one.
        let chunks = (0..count.div_ceil(size) as usize).into_par_iter().with_max_len(2);
        chunks.map(|nth| chunk(nth as u64)).try_reduce(|| self.fresh(), |one, other| Ok(merged(one, other)))
    }

    fn fresh(&self) -> Vec<Tally> {
        self.arms.iter().map(|arm| Tally::new(arm.measures())).collect()
    }

    fn take_fights(&self) -> Fights<'b> {
        let rested = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        rested.unwrap_or_else(|| self.arms.iter().map(|&arm| arm.ready(|| self.seed.trial(0))).collect())
    }

    /// Keeps fights for the next chunk, unless a formula has failed in one.
    fn put_back(&self, mut fights: Fights<'b>) -> Result<()> {
        fights.iter_mut().flatten().try_for_each(|fight| super::unless_faulted(&mut fight.fault, ()))?;
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(fights);
        }
        Ok(())
    }

    fn play(&self, trials: Range<u64>) -> Result<Vec<Tally>> {
        let mut fights = self.take_fights();
        let (mut tallies, mut chunks) =
            (self.fresh(), self.arms.iter().map(|arm| ChunkTally::new(arm.measures())).collect::<Vec<_>>());
        let batch = (BATCH_COUNTERS / self.arms[0].measures().counters).max(1);
        let (mut first, mut own, mut alike) = (Vec::new(), Vec::new(), Vec::new());
        for start in trials.clone().step_by(batch) {
            for (nth, (fights, &arm)) in fights.iter_mut().zip(&self.arms).enumerate() {
                let (counters, mut dealer) = (arm.measures().counters, self.seed.trials(start));
                own.resize(counters * batch.min((trials.end - start) as usize), 0);
                if let Some(day) = &arm.day {
                    own.chunks_exact_mut(counters)
                        .for_each(|own| drop(day.play(fights, dealer.deal(), |dice| dice, own)));
                } else {
                    play_many(&mut fights[0], self.shortcuts[nth].as_ref(), &mut dealer, &mut own);
                    mark_unfinished(arm.measures(), &mut own);
                }
                alike.clear();
                for outcome in first.chunks_exact(self.arms[0].measures().counters).filter(|_| self.paired && nth > 0) {
                    alike.extend(self.as_laid_out(nth, outcome));
                }
                let mut firsts = alike.chunks_exact(counters);
                widest(
                    #[inline(always)]
                    || {
                        for outcome in own.chunks_exact(counters) {
                            chunks[nth].add(outcome, firsts.next(), &mut tallies[nth]);
                        }
                    },
                );
                if nth == 0 {
                    std::mem::swap(&mut first, &mut own);
                }
            }
        }
        chunks.into_iter().zip(&mut tallies).for_each(|(chunk, tally)| chunk.settle(tally));
        self.put_back(fights).map(|()| tallies)
    }

    /// Counts how often each outcome comes up, and adds them last.
    fn follow(&self, routes: &[Routes], trials: Range<u64>) -> Result<Vec<Tally>> {
        let (mut tallies, mut fights) = (self.fresh(), self.take_fights());
        let mut counts: Vec<Vec<u32>> = routes.iter().map(|own| vec![0; own.outcomes.len()]).collect();
        let mut products: Vec<_> = self.pairs.iter().map(Pairs::no_sums).collect();
        let (mut dealer, mut falls) = (self.seed.trials(trials.start), Routes::NO_FALLS);
        let (mut dice, mut pips, mut ends) =
            (Vec::new(), vec![Vec::new(); STRETCH / LANES], vec![Vec::new(); routes.len()]);
        for start in trials.clone().step_by(STRETCH) {
            let count = STRETCH.min((trials.end - start) as usize);
            dice.clear();
            dice.resize_with(count.div_ceil(LANES), || LaneDice::deal(&mut dealer));
            widest(
                #[inline(always)]
                || {
                    for (dice, pips) in dice.iter().zip(&mut pips) {
                        self.rolls.make(dice, pips);
                    }
                },
            );
            for (nth, own) in routes.iter().enumerate() {
                ends[nth].clear();
                widest(
                    #[inline(always)]
                    || {
                        for (dice, pips) in dice.iter().zip(&pips) {
                            ends[nth].extend_from_slice(&own.follow(dice, pips, &mut falls));
                        }
                        ends[nth].truncate(count);
                        if nth > 0 && self.paired {
                            self.pairs[nth - 1].add(&mut products[nth - 1], [&ends[nth], &ends[0]]);
                        }
                    },
                );
                let counts = &mut counts[nth][..];
                ends[nth].iter().for_each(|&outcome| counts[outcome as usize] += 1);
            }
            let strays = |counts: &mut Vec<u32>| std::mem::take(&mut counts[Routes::STRAYED as usize]);
            if counts.iter_mut().map(strays).sum::<u32>() > 0 {
                self.play_strays(routes, &ends, &dice, &mut fights, &mut tallies);
            }
        }
        for ((own, counts), tally) in routes.iter().zip(counts).zip(&mut tallies) {
            let seen = own.outcomes.iter().zip(counts).filter(|&(_, times)| times > 0);
            seen.for_each(|(outcome, times)| tally.add(outcome, times.into()));
        }
        for ((pairs, sums), tally) in self.pairs.iter().zip(&products).zip(&mut tallies[1..]) {
            pairs.by_counter(sums).for_each(|(counter, products)| tally.add_products(counter, products));
        }
        self.put_back(fights).map(|()| tallies)
    }

    /// Gives the engine those trials that have left an arm's routes.
    fn play_strays(
        &self,
        routes: &[Routes],
        ends: &[Vec<u32>],
        dice: &[LaneDice],
        fights: &mut [Vec<Fight<Seeded>>],
        tallies: &mut [Tally],
    ) {
        let strays = ends.iter().flat_map(|ends| (0..ends.len()).filter(|&trial| ends[trial] == Routes::STRAYED));
        for trial in strays.collect::<BTreeSet<usize>>() {
            let has_strayed = |nth: usize| ends[nth][trial] == Routes::STRAYED;
            for (nth, tally) in tallies.iter_mut().enumerate() {
                if has_strayed(nth) {
                    fights[nth][0].dice = dice[trial / LANES].0[trial % LANES];
                    fights[nth][0].play();
                    tally.add(&fights[nth][0].outcome, 1);
                }
                if self.paired && nth > 0 && (has_strayed(0) || has_strayed(nth)) {
                    let [own, first] = [nth, 0].map(|nth| {
                        if has_strayed(nth) {
                            &fights[nth][0].outcome
                        } else {
                            &routes[nth].outcomes[ends[nth][trial] as usize]
                        }
                    });
                    tally.add_pair(own, self.as_laid_out(nth, first));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Draft, Study};

    const ARMS: [&str; 12] = [
        "weapon = 'dagger'",
        "weapon = 'awl pike'",
        "missile = 'long bow'\ndex = 17",
        "damage = '1d2/1d3'",
        "cast = 'fireball'\nlevel = 2",
        "cast = 'cone of cold'\nlevel = 9",
        "casting_time = 7",
        "casting_time = 95",
        "drink = 'healing'",
        "speed = 4\nattacks = 2\ndamage = '1d2'",
        "monster = 'ghoul'",
        "weapon = 'dagger'\nmoves_back = true",
    ];
    const SETTINGS: [&str; 5] = ["", "distance = 40", "rounds = 2", "surprise = true", "morale = true"];

    #[test]
    fn routes_and_the_engine_give_identical_tallies() {
        let (mut compared, mut with_strays) = (0, 0);
        for nth in 0..ARMS.len().pow(2) {
            let (one, other, setting) =
                (ARMS[nth % ARMS.len()], ARMS[nth / ARMS.len()], SETTINGS[nth % SETTINGS.len()]);
            let text = format!(
                "{setting}\n[[combatant]]\nname = 'A'\nside = 'A'\nhp = 4\n{one}\n[[combatant]]\nside = 'B'\nhp = 30\n{other}"
            );
            let names: Vec<&str> = crate::rules::built_in_names().cycle().skip(nth).take(2).collect();
            let study = Study::new(Draft::parse("test", &text).unwrap()).unwrap();
            let arms = study.rules(&names.join(",")).unwrap().arms(0).unwrap();
            let sampler = Sampler::new(arms.iter().collect(), Seed::new(nth as u64), [300_000, 30_000][nth % 2], true);
            if let Some(routes) = &sampler.routes {
                assert_eq!(sampler.follow(routes, 5..9_000).unwrap(), sampler.play(5..9_000).unwrap(), "{text}");
                compared += 1;
                let (mut trials, mut pips) = (sampler.seed.trials(5), Vec::new());
                let strays = |_| {
                    let dice = LaneDice::deal(&mut trials);
                    sampler.rolls.make(&dice, &mut pips);
                    routes[0].follow(&dice, &pips, &mut { Routes::NO_FALLS }).contains(&Routes::STRAYED)
                };
                with_strays += usize::from((0..40).any(strays));
            }
        }
        assert!(compared > 80 && with_strays > 3, "{compared} had routes, and trials left {with_strays} of them");
    }
}
