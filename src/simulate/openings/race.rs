//! A short race between openings, on dice of its own.
//!
//! Weighing looks a round ahead, and now and then misses what a table would see: that the line should stand, or that
//! a spell is better kept. So every such proposal is tried beside plain default play, on the same dice, and dropped
//! as soon as it is unlikely to be the best. The winner is agreed, and the rest are tried on top of it.

use rayon::prelude::*;

use super::Opening;
use crate::dice::Seed;
use crate::engine::{Point, Proposal, Setup, Verdict};

/// It is not the study's, so that an opening is the same whatever the seed and however many trials are played.
const SEED: u64 = 0x0be9_1a65;
/// The trials that a runner has had at the end of each heat, and the most runners that may have had so many.
const HEATS: [(usize, usize); 5] = [(32, 150), (GLIMPSE, 20), (FAIR_TRIAL, 8), (450, 4), (LAST_HEAT, 3)];
/// A side that wins so many trials in a row needs no better opening.
const GLIMPSE: usize = 80;
/// Nothing is agreed, or called a sacrifice, on fewer.
const FAIR_TRIAL: usize = 200;
const LAST_HEAT: usize = 900;
/// The least that each proposal must add to the score. A point of that is about a point of the chance to win.
const WORTH_AGREEING: f64 = 0.01;
/// After so great a gain it is another fight, and what was dropped is tried again.
const ANOTHER_FIGHT: f64 = 0.05;
/// A plan that is no more than this behind may only need one of the party to do otherwise.
const WORTH_MENDING: f64 = 0.1;
/// What an arm of a comparison must gain by an opening of its own, to leave the first arm's.
const WORTH_DIFFERING: f64 = 0.025;
/// The most of its own chance to survive that anyone will give up, beyond what the party gains by it.
const SACRIFICE: f64 = 0.1;
/// The most that the party will add to its chance of a casualty, whatever it gains.
const MORE_BLOOD: f64 = 0.05;
const MOST_RACES: usize = 3;

/// Some proposals that are tried on top of what is agreed, with the trials that they have had.
struct Runner {
    entry: Opening,
    setup: Setup,
    verdicts: Vec<Verdict>,
}

/// How far one runner is ahead of another, and the standard error of that.
#[derive(Clone, Copy)]
struct Lead {
    mean: f64,
    error: f64,
}

impl Runner {
    fn new(setup: &Setup, entry: Opening) -> Self {
        Self { setup: setup.agreeing(&entry), entry, verdicts: Vec::new() }
    }

    fn trials(&self) -> usize {
        self.verdicts.len()
    }

    fn next_heat(&self) -> Option<(usize, usize)> {
        HEATS.into_iter().find(|&(trials, _)| trials > self.trials())
    }

    fn run_to(&mut self, trials: usize) {
        if let Some(more @ 1..) = trials.checked_sub(self.trials()) {
            self.verdicts.extend(self.setup.try_out(Seed::new(SEED).trials(self.trials() as u64)).take(more));
        }
    }

    /// Over the trials that both have had.
    fn lead_over(&self, other: &Self) -> Lead {
        let leads = self.verdicts.iter().zip(&other.verdicts).map(|(own, other)| own.score - other.score);
        let count = leads.len() as f64;
        let (sum, squares) = leads.fold((0.0, 0.0), |(sum, squares), lead| (sum + lead, squares + lead * lead));
        let mean = sum / count;
        Lead { mean, error: ((squares / count - mean * mean).max(0.0) / count).sqrt() }
    }

    /// Its lead, less what its proposals must be worth.
    fn gain_on(&self, leader: &Self) -> Lead {
        let lead = self.lead_over(leader);
        Lead { mean: lead.mean - WORTH_AGREEING * self.entry.len() as f64, ..lead }
    }

    /// Whether it throws away no life, as far as can yet be told.
    fn is_fair(&self, leader: &Self) -> bool {
        let is_fair = |proposal| {
            let [own, before] = [self, leader].map(|own| own.setup.survival(proposal, &own.verdicts[..self.trials()]));
            own.zip(before).all(|(own, before)| own >= before - SACRIFICE - self.lead_over(leader).mean)
        };
        let [own, before] =
            [self, leader].map(|own| own.verdicts[..self.trials()].iter().filter(|own| own.is_unscathed).count());
        let is_safe = own as f64 >= before as f64 - MORE_BLOOD * self.trials() as f64;
        self.trials() < FAIR_TRIAL || is_safe && self.entry.iter().all(is_fair)
    }
}

pub fn is_much_better(setup: &Setup, openings: [&Opening; 2]) -> bool {
    let mut runners = openings.map(|opening| Runner::new(setup, opening.clone()));
    runners.par_iter_mut().for_each(|own| own.run_to(LAST_HEAT));
    runners[0].lead_over(&runners[1]).mean > WORTH_DIFFERING
}

pub fn race(setup: &Setup, proposals: &[Proposal]) -> Opening {
    let (mut leader, mut hopefuls) = (Runner::new(setup, Opening::new()), None);
    for _ in 0..MOST_RACES {
        leader.run_to(GLIMPSE);
        let glimpse = &leader.verdicts[..GLIMPSE];
        if proposals.is_empty() || glimpse.iter().all(|own| own.has_won) {
            break;
        }
        let agreed = &leader.setup.agreed;
        let is_open = |own: &Proposal| !agreed.iter().any(|other| other.clashes_with(own));
        let open: Vec<&Proposal> =
            proposals.iter().filter(|own| is_open(own) && setup.bears_on(own, glimpse)).collect();
        let mut entries: Vec<Opening> = hopefuls.unwrap_or_else(|| entries(&leader, &open));
        entries.retain(|entry| entry.iter().all(is_open));
        let mut field = heats(&mut leader, entries).into_iter();
        let Some(winner) = field.next().filter(|own| own.gain_on(&leader).mean > 0.0) else { break };
        let is_the_same_fight = winner.lead_over(&leader).mean < ANOTHER_FIGHT;
        hopefuls = is_the_same_fight.then(|| field.map(|own| own.entry).collect());
        leader = winner;
    }
    leader.setup.agreed
}

/// Each proposal alone; and each first deed or mark with the two best other plans, since a plan may fail for one member's sake.
fn entries(leader: &Runner, open: &[&Proposal]) -> Vec<Opening> {
    let plans = open.iter().filter(|own| matches!(own.point, Point::Plan(_)));
    let mut plans: Vec<Runner> = plans.map(|&own| Runner::new(&leader.setup, vec![own.clone()])).collect();
    plans.par_iter_mut().for_each(|own| own.run_to(GLIMPSE));
    plans.retain(|own| own.lead_over(leader).error > 0.0 && own.lead_over(leader).mean > -WORTH_MENDING);
    plans.sort_by(|one, other| other.lead_over(leader).mean.total_cmp(&one.lead_over(leader).mean));
    let deeds = open.iter().filter(|own| matches!(own.point, Point::Opens(_) | Point::Marks(_)));
    let pairs =
        plans.iter().take(2).flat_map(|plan| deeds.clone().map(|&own| vec![plan.entry[0].clone(), own.clone()]));
    open.iter().map(|&own| vec![own.clone()]).chain(pairs).collect()
}

/// Those that may gain on the leader, the best first.
fn heats(leader: &mut Runner, entries: Vec<Opening>) -> Vec<Runner> {
    let mut field: Vec<Runner> =
        entries.into_iter().take(HEATS[0].1).map(|own| Runner::new(&leader.setup, own)).collect();
    // The trials that each is to have had after the next heat.
    let mut due = vec![HEATS[0].0; field.len()];
    while field.iter().zip(&due).any(|(own, &due)| due > own.trials()) {
        let runners = field.par_iter_mut().zip(due.par_iter().copied());
        runners.chain([(&mut *leader, due.iter().copied().max().unwrap_or(0))]).for_each(|(own, due)| own.run_to(due));

        let gain = |own: &Runner| own.gain_on(leader);
        field.retain(|own| gain(own).mean + gain(own).error > 0.0 && own.is_fair(leader));
        field.sort_by(|one, other| {
            (gain(other).mean - gain(other).error).total_cmp(&(gain(one).mean - gain(one).error))
        });
        // Many orders come to the same thing.
        field.dedup_by(|own, ahead| own.trials() == ahead.trials() && own.lead_over(ahead).error == 0.0);
        let Some(best) = field.first().map(gain) else { break };
        // One that is well behind waits, in case the best has only been lucky.
        let is_near = |own: &Runner| gain(own).mean + gain(own).error >= best.mean - best.error / 2.0;
        if field[0].trials() >= FAIR_TRIAL && best.mean > 2.0 * best.error && !field[1..].iter().any(is_near) {
            break;
        }
        due = field.iter().map(Runner::trials).collect();
        for (nth, own) in field.iter().enumerate().filter(|(_, own)| is_near(own)) {
            let has_room =
                |&(trials, most): &(usize, usize)| nth == 0 || due.iter().filter(|&&own| own >= trials).count() < most;
            due[nth] = own.next_heat().filter(has_room).map_or(due[nth], |(trials, _)| trials);
        }
    }
    field
}
