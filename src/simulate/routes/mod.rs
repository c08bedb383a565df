//! A short trial's routes through the engine, recorded once.
//!
//! A sampled trial rolls the very dice that the engine would, and looks up where they lead. The
//! common rolls are made for many trials at once, and are bundled so that one look-up serves for
//! several. No rule is written here, and the tallies are the engine's own.

mod diagram;
mod pairs;
mod record;
mod rolls;

use super::graph::Graph;
use crate::dice::{LANES, LaneDice, Lanes, lanes};
use crate::engine::{Encounter, Measures, Setup};
use diagram::{Diagram, To};
pub use pairs::Pairs;
use record::Record;
pub use rolls::CommonRolls;

/// Longer or larger fights branch too widely, and the lanes or the engine are quicker.
const MOST_ROUNDS: u16 = 3;
const MOST_FIGURES: usize = 9;
/// Work allowed in recording them: for each trial to come, and in all.
const WORK_A_TRIAL: f64 = 0.6;
const MOST_WORK: f64 = 600_000.0;
/// A roll is made in every lane if this share of trials will want it.
const COMMON: f64 = 0.1;
/// A bundle takes in another roll while its look-up stays within so many links, and one for so many trials.
const LARGEST_BUNDLE: u64 = 1 << 15;
const TRIALS_A_LINK: u64 = 32;
/// A roll with no more steps than this is looked up by how many of them it reaches.
const FEW_STEPS: usize = 4;

/// A place in the table, and the bundle whose dice pick among the links that start there.
#[derive(Clone, Copy)]
struct Link(u32);

impl Link {
    const KINDS: u32 = 16;
    /// In place of a bundle: the trial wants a roll that is not common, or has come to its outcome.
    const RARE: u32 = Self::KINDS - 2;
    const END: u32 = Self::KINDS - 1;

    fn new(place: usize, bundle: u32) -> Self {
        Self(place as u32 * Self::KINDS + bundle)
    }

    #[inline(always)]
    fn place(self) -> u32 {
        self.0 / Self::KINDS
    }

    #[inline(always)]
    fn bundle(self) -> u32 {
        self.0 % Self::KINDS
    }
}

/// A common roll. Its totals fall into classes, each of which leads everywhere alike.
struct Common {
    /// Its places among the diagram's rolls and the [`CommonRolls`].
    roll: usize,
    shared: usize,
    /// The pips at which each class after the first begins.
    steps: Vec<u32>,
    /// Each total is a class of its own.
    is_whole: bool,
}

impl Common {
    fn new(diagram: &Diagram, roll: usize) -> Self {
        let (steps, own) = (diagram.steps(roll), diagram.rolls[roll].total.roll());
        let every_step: Vec<u32> = (1..=(own.most() - own.least()) as u32).collect();
        let is_whole = steps.len() > FEW_STEPS || steps == every_step;
        Self { roll, shared: 0, steps: if is_whole { every_step } else { steps }, is_whole }
    }

    fn classes(&self) -> usize {
        self.steps.len() + 1
    }
}

fn ways(bundle: &[Common]) -> usize {
    bundle.iter().map(Common::classes).product()
}

fn entrances(diagram: &Diagram, bundle: &[Common]) -> Vec<u32> {
    diagram.entrances(|roll| bundle.iter().any(|common| common.roll == roll))
}

fn bundles(diagram: &Diagram, most_links: u64) -> Vec<Vec<Common>> {
    let mut bundles = vec![Vec::new()];
    for roll in (0..diagram.rolls.len()).filter(|&roll| diagram.rolls[roll].chance >= COMMON) {
        let last = bundles.len() - 1;
        let bundle = &mut bundles[last];
        bundle.push(Common::new(diagram, roll));
        if bundle.len() > 1 && (entrances(diagram, bundle).len() * ways(bundle)) as u64 > most_links {
            let next = bundle.split_off(bundle.len() - 1);
            bundles.push(next);
        }
    }
    bundles.truncate(Link::RARE as usize);
    bundles
}

pub struct Routes {
    diagram: Diagram,
    bundles: Vec<Vec<Common>>,
    start: Link,
    /// First a link to itself for each outcome and each row of the diagram; then each entrance to a bundle.
    table: Vec<Link>,
    /// Each different outcome.
    pub outcomes: Vec<Vec<u64>>,
}

/// Room for the way that each bundle falls in each lane.
pub type Falls = [Lanes; Link::KINDS as usize];

impl Routes {
    /// In place of an outcome, for a trial that has left the recorded routes.
    pub const STRAYED: u32 = 0;
    pub const NO_FALLS: Falls = [[0; LANES]; Link::KINDS as usize];

    /// `None` if they would be too many to repay recording for so many trials.
    pub fn record(setup @ Setup { encounter, .. }: &Setup, trials: u64) -> Option<Self> {
        let figures: usize = encounter.scenario.combatants.iter().map(|one| one.count).sum();
        if figures > MOST_FIGURES || encounter.last_round > MOST_ROUNDS || !setup.takes_shortcuts {
            return None;
        }
        let budget = (trials as f64 * WORK_A_TRIAL).min(MOST_WORK);
        let mut graph = Graph::new(setup, setup.first_stage(), true, budget);
        let record = Record::new(&mut graph, budget / WORK_A_TRIAL)?;
        let (diagram, outcomes) = Diagram::new(&record, graph)?;
        if outcomes.iter().flatten().any(|&number| number >= u64::from(Measures::NARROW)) {
            return None;
        }
        let bundles = bundles(&diagram, LARGEST_BUNDLE.min(trials / TRIALS_A_LINK));
        let mut routes = Self { diagram, bundles, start: Link(0), table: Vec::new(), outcomes };
        routes.fill_table();
        Some(routes)
    }

    fn fill_table(&mut self) {
        let (diagram, ends) = (&self.diagram, self.outcomes.len());
        self.table = (0..ends + diagram.rows.len())
            .map(|at| Link::new(at, if at < ends { Link::END } else { Link::RARE }))
            .collect();
        let entrances: Vec<Vec<u32>> = self.bundles.iter().map(|bundle| entrances(diagram, bundle)).collect();
        let (mut links, mut place) = (self.table.clone(), self.table.len());
        let at = |to: To| match to {
            To::Outcome(outcome) => outcome as usize,
            To::Row(row) => ends + row as usize,
        };
        for ((bundle, entrances), nth) in self.bundles.iter().zip(&entrances).zip(0..) {
            for &row in entrances {
                links[at(To::Row(row))] = Link::new(place, nth);
                place += ways(bundle);
            }
        }
        self.start = links[at(diagram.start)];
        self.table.resize(place, self.start);
        for (bundle, entrances) in self.bundles.iter().zip(&entrances) {
            let mut pips = vec![None; diagram.rolls.len()];
            for way in 0..ways(bundle) {
                // The last roll changes fastest.
                bundle.iter().rev().fold(way, |rest, common| {
                    pips[common.roll] =
                        Some((rest % common.classes()).checked_sub(1).map_or(0, |step| common.steps[step]));
                    rest / common.classes()
                });
                for to in entrances.iter().map(|&row| To::Row(row)) {
                    self.table[links[at(to)].place() as usize + way] = links[at(diagram.follow(to, |roll| pips[roll]))];
                }
            }
        }
    }

    /// Each outcome's number in a counter, or after the counters whether it took so many rounds. A stray has none.
    pub fn column(&self, counter: usize, encounter: &Encounter) -> Vec<u32> {
        let number = |outcome: &Vec<u64>| match counter.checked_sub(encounter.counters()) {
            None => outcome.get(counter).map_or(0, |&number| number as u32),
            Some(rounds) => (outcome.get(encounter.measures().rounds) == Some(&(rounds as u64))).into(),
        };
        self.outcomes.iter().map(number).collect()
    }

    /// The outcome of the trial in each lane, given the `pips` of the common rolls.
    #[inline(always)]
    pub fn follow(&self, dice: &LaneDice, pips: &[Lanes], falls: &mut Falls) -> Lanes {
        for (bundle, way) in self.bundles.iter().zip(&mut *falls) {
            *way = way_of(bundle, pips);
        }
        let mut links = [self.start; LANES];
        for (link, &way) in links.iter_mut().zip(&falls[self.start.bundle() as usize]) {
            *link = self.table[(self.start.place() + way) as usize];
        }
        while links.iter().map(|link| u32::from(link.bundle() < Link::RARE)).sum::<u32>() > LANES as u32 / 32 {
            look_up(&self.table, falls, &mut links);
        }
        let mut outcomes = lanes(|lane| links[lane].place());
        let mut going =
            (0..LANES).fold(0_u64, |going, lane| going | u64::from(links[lane].bundle() != Link::END) << lane);
        while going != 0 {
            let lane = going.trailing_zeros() as usize % LANES;
            going &= going - 1;
            let mut link = links[lane];
            while link.bundle() < Link::RARE {
                link = next(&self.table, falls, link, lane);
            }
            let row = link.place().checked_sub(self.outcomes.len() as u32);
            outcomes[lane] = row.map_or(link.place(), |row| self.diagram.outcome(row, dice.0[lane]));
        }
        outcomes
    }
}

/// The way that a bundle falls in each lane.
#[inline(always)]
fn way_of(bundle: &[Common], pips: &[Lanes]) -> Lanes {
    let mut way = [0; LANES];
    for common in bundle {
        let (pips, classes, whole) =
            (&pips[common.shared], common.classes() as u32, u32::from(common.is_whole).wrapping_neg());
        way.iter_mut().zip(pips).for_each(|(way, pips)| *way = *way * classes + (pips & whole));
        for &step in if common.is_whole { &[][..] } else { &common.steps } {
            way.iter_mut().zip(pips).for_each(|(way, &pips)| *way += u32::from(pips as i32 >= step as i32));
        }
    }
    way
}

#[inline(always)]
fn next(table: &[Link], falls: &Falls, link: Link, lane: usize) -> Link {
    table[(link.place() + falls[link.bundle() as usize][lane]) as usize]
}

#[inline(never)]
fn look_up(table: &[Link], falls: &Falls, links: &mut [Link; LANES]) {
    for (lane, link) in links.iter_mut().enumerate() {
        *link = next(table, falls, *link, lane);
    }
}
