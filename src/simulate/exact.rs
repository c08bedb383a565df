//! Exact odds: the chance of each state in the [`Graph`] is carried forward, round by round.

use std::ops::Range;

use super::chance::{Chance, Likelihood};
use super::graph::{Graph, NodeId, Stop};
use crate::dice::Branching;
use crate::engine::{Encounter, FatesOnly, Fight, Id, Measure, Scale, Setup, Stage};
use crate::error::{Fault, Result};
use crate::message::Message;
use crate::scenario::Rounds;

/// Work allowed: about two seconds, and a few milliseconds.
const WHEN_ASKED: f64 = 1.2e7;
const WHEN_CHEAP: f64 = 5e4;
/// Who acts first, and whether a spell goes off, are what players count for themselves, and so are worth more.
const FOR_TIMING: f64 = 2e5;
const FOR_A_MATCHUP: f64 = 1e6;
/// A fight to the finish is followed until less than this chance is left.
const NEGLIGIBLE: f64 = 1e-16;
/// Lengths of fight are listed while they are at least this likely.
const WORTH_A_ROW: f64 = 1e-9;

/// The value of each counter, where it is known.
#[derive(Default)]
pub struct Solution {
    counters: Vec<Option<Chance>>,
    lengths: Option<Vec<Chance>>,
}

impl Solution {
    pub fn value(&self, measure: &Measure) -> Option<Chance> {
        let chance = match measure.counter.checked_sub(self.counters.len()) {
            None => self.counters[measure.counter]?,
            Some(rounds) => self.lengths.as_ref()?.get(rounds).copied().unwrap_or(Chance::NEVER),
        };
        let members = if let Scale::Share(members) = measure.scale { members } else { 1 };
        let chance = (chance * Chance::new(1, members.into())).polished();
        Some(if measure.scale == Scale::Mean { chance } else { Chance { value: chance.value.min(1.0), ..chance } })
    }

    pub fn longest(&self) -> usize {
        self.lengths
            .iter()
            .flat_map(|lengths| lengths.iter().rposition(|chance| chance.value >= WORTH_A_ROW))
            .max()
            .unwrap_or(0)
    }
}

/// Everything, or an error if that is too much to count.
pub fn solve(setup: &Setup) -> Result<Solution> {
    match attempt(setup, WHEN_ASKED, true)? {
        solution if solution.lengths.is_some() => Ok(solution),
        _ => Err(Fault::new(
            format!("under {}, this scenario has too many outcomes to count exactly", setup.encounter.rules.name),
            Message::with_flags("sample it", ": leave out --exact, and use --margin or --trials for precision")
                .then("; fixed hit points and named targets make a count smaller"),
        )
        .into()),
    }
}

/// Whatever fractions can be had in a moment.
pub fn solve_if_cheap(setup: &Setup) -> Result<Solution> {
    let mut solution = attempt(setup, WHEN_CHEAP, false)?;
    let rows: Vec<&Measure> = setup.encounter.measures().rows.iter().filter(|row| row.metric.is_a_fate()).collect();
    if solution.lengths.is_none()
        && !rows.is_empty()
        && let Some(fates) = known(fates(setup))?
    {
        rows.into_iter().for_each(|row| solution.counters[row.counter] = fates.counters[row.counter]);
    }
    Ok(solution)
}

/// What becomes of the first spells, with no die counted that falls after they are settled. Hit points are rolled
/// only for those whose hit points turn out to have a say before then.
fn fates(setup @ Setup { encounter, .. }: &Setup) -> Result<Solution, Stop> {
    let mut rolled = vec![encounter.plans_by_hit_points(); encounter.scenario.everyone().count()];
    loop {
        let mut solver =
            Solver::<Chance>::new(setup, Stage::Muster, if encounter.size() == 2 { FOR_A_MATCHUP } else { FOR_TIMING });
        solver.play = |fight, stage| {
            let next = fight.play_to_the_next_die(stage);
            fight.state.forget_addresses();
            next
        };
        solver.graph.fight.fates_only = Some(FatesOnly { rolled: rolled.clone(), needed: rolled.clone() });
        solver.follow_the_spells()?;
        match solver.graph.fight.fates_only.take() {
            Some(FatesOnly { needed, .. }) if needed != rolled => rolled = needed,
            _ => return Ok(solver.solution()),
        }
    }
}

fn known(result: Result<Solution, Stop>) -> Result<Option<Solution>> {
    match result {
        Ok(solution) => Ok(Some(solution)),
        Err(Stop::TooLarge) => Ok(None),
        Err(Stop::Faulted(error)) => Err(error),
    }
}

fn attempt(setup @ Setup { encounter, .. }: &Setup, budget: f64, wants_all: bool) -> Result<Solution> {
    let unknown = || Solution { counters: vec![None; encounter.counters()], lengths: None };
    let Some(order) = known(Solver::<Chance>::new(setup, Stage::Rehearsal, (budget / 4.0).max(FOR_TIMING)).order())?
    else {
        return Ok(unknown());
    };
    let fight = match encounter.scenario.rounds {
        // A fight to the finish has no last round, and so no fraction.
        Rounds::All if wants_all => Solver::<f64>::new(setup, Stage::Muster, budget).fight(),
        Rounds::All => Err(Stop::TooLarge),
        Rounds::AtMost(_) => Solver::<Chance>::new(setup, Stage::Muster, budget).fight(),
    };
    let (mut solution, counters) =
        (known(fight)?.unwrap_or_else(unknown), encounter.measures().order..encounter.measures().first_blood);
    solution.counters[counters.clone()].copy_from_slice(&order.counters[counters]);
    Ok(solution)
}

/// Chances by node, in an order that depends on the fight alone, so that the sums come out the same every time.
type Spread<W> = Vec<(NodeId, W)>;

/// What is known of a node.
#[derive(Clone)]
struct Step<W> {
    /// Where its stage leads, and what that adds to the outcome on average: stretches of the solver's lists.
    next: Range<usize>,
    gains: Range<usize>,
    /// How often a trial passes through it.
    visits: W,
    stage: Stage,
}

struct Solver<'e, W> {
    encounter: &'e Encounter,
    graph: Graph<'e>,
    /// Plays one of its stages.
    play: fn(&mut Fight<'e, Branching>, Stage) -> Stage,
    steps: Vec<Step<W>>,
    next: Spread<W>,
    gains: Vec<(usize, W)>,
    gathered: Gathering<W>,
    totals: Vec<W>,
    lengths: Vec<W>,
    /// A negligible chance was left unfollowed, so no fraction is exact.
    was_cut_short: bool,
}

/// Adds up chances by node.
struct Gathering<W> {
    sums: Vec<W>,
    /// The nodes that have been added to.
    reached: Vec<NodeId>,
}

impl<W: Likelihood> Gathering<W> {
    /// Adds so much of each chance.
    #[inline(always)]
    fn add(&mut self, part: W, chances: &[(NodeId, W)]) {
        let sums = &mut self.sums[..];
        for &(id, chance) in chances {
            let sum = &mut sums[id as usize];
            if sum.value() == 0.0 {
                self.reached.push(id);
            }
            *sum += part * chance;
        }
    }

    fn take(&mut self) -> Spread<W> {
        self.reached.drain(..).map(|id| (id, std::mem::replace(&mut self.sums[id as usize], W::NEVER))).collect()
    }

    fn merge(&mut self, spreads: &[&Spread<W>]) -> Spread<W> {
        spreads.iter().for_each(|spread| self.add(W::new(1, 1), spread));
        self.take()
    }
}

impl<'e, W: Likelihood> Solver<'e, W> {
    fn new(setup @ Setup { encounter, .. }: &'e Setup, first: Stage, budget: f64) -> Self {
        Self {
            encounter,
            graph: Graph::new(setup, first, false, budget),
            play: Fight::play_timelessly,
            steps: vec![Step { next: 0..0, gains: 0..0, visits: W::NEVER, stage: first }],
            next: Vec::new(),
            gains: Vec::new(),
            gathered: Gathering { sums: Vec::new(), reached: Vec::new() },
            totals: vec![W::NEVER; encounter.counters()],
            lengths: Vec::new(),
            was_cut_short: false,
        }
    }

    fn order(mut self) -> Result<Solution, Stop> {
        self.advance(&[(0, W::new(1, 1))], true)?;
        Ok(self.solution())
    }

    /// Gives up where a spell may be begun after round 1, since the whole fight then has a say.
    fn follow_the_spells(&mut self) -> Result<(), Stop> {
        let mut going = vec![(0, W::new(1, 1))];
        while !going.is_empty() {
            going = self.advance(&going, true)?;
            going.retain(|&(id, _)| self.steps[id as usize].stage != Stage::Over);
            if going.iter().any(|&(id, _)| self.graph.look_at(id, |fight| fight.may_begin_a_spell_late())) {
                return Err(Stop::TooLarge);
            }
        }
        Ok(())
    }

    fn fight(mut self) -> Result<Solution, Stop> {
        let mustered = self.advance(&[(0, W::new(1, 1))], true)?;
        let ends = self.follow(mustered.clone(), true)?;
        let measures = self.encounter.measures();
        for (troop, (members, &whole)) in self.encounter.members().zip(&measures.whole_hp).enumerate() {
            let mut share = W::NEVER;
            for figure in members {
                share += self.share_of_hit_points(figure, &mustered, &ends)?;
            }
            self.totals[measures.hp_left + troop] = share * W::new(whole.into(), 1);
        }
        Ok(self.solution())
    }

    fn solution(mut self) -> Solution {
        for step in &self.steps {
            self.gains[step.gains.clone()]
                .iter()
                .for_each(|&(counter, gain)| self.totals[counter] += step.visits * gain);
        }
        let chance = |weight: W| if self.was_cut_short { weight.value().into() } else { weight.into() };
        Solution {
            counters: self.totals.into_iter().map(chance).map(Some).collect(),
            lengths: Some(self.lengths.into_iter().map(chance).collect()),
        }
    }

    /// States are merged whatever hit points a figure began with, so a share of rolled ones is found
    /// by carrying each start through again, divided by what it began with.
    fn share_of_hit_points(&mut self, figure: Id, mustered: &Spread<W>, ends: &Spread<W>) -> Result<W, Stop> {
        let hp = |solver: &Self, id: NodeId| solver.graph.nodes[id as usize].state.hit_points(figure) as u128;
        let full_hp = |solver: &Self, id: NodeId| solver.graph.nodes[id as usize].state.full_hit_points(figure) as u128;
        let full = full_hp(self, mustered[0].0);
        let (ends, part) = if mustered.iter().all(|&(id, _)| full_hp(self, id) == full) {
            (ends.clone(), W::new(1, full))
        } else {
            let weighted = mustered.iter().map(|&(id, chance)| (id, chance * W::new(1, full_hp(self, id)))).collect();
            (self.follow(weighted, false)?, W::new(1, 1))
        };
        let mut share = W::NEVER;
        ends.into_iter().for_each(|(id, chance)| share += chance * W::new(hp(self, id), 1));
        Ok(share * part)
    }

    /// Carries the chances from the muster to the fight's end, and gives those of the last states.
    /// `counts` adds what happens to the totals.
    fn follow(&mut self, mustered: Spread<W>, counts: bool) -> Result<Spread<W>, Stop> {
        let mut going = self.go_to_the_next_round(mustered, counts)?;
        // `casting` holds fights that are over but for a spell that runs on, and `done` those that are quite over.
        let (mut ends, mut casting, mut done) = (Spread::new(), Spread::new(), Spread::new());
        for rounds in 0.. {
            let ended = self.take_unless(&mut going, |fight| fight.after(rounds) == Stage::Declarations)?;
            if counts {
                let mut length = W::NEVER;
                ended.iter().for_each(|&(_, chance)| length += chance);
                self.lengths.push(length);
                self.totals[self.encounter.measures().rounds] += length * W::new(rounds.into(), 1);
                casting.extend(&ended);
                let over =
                    self.take_unless(&mut casting, |fight| fight.after_the_result(rounds) == Stage::Declarations)?;
                done = self.gathered.merge(&[&done, &over]);
            }
            ends = self.gathered.merge(&[&ends, &ended]);
            self.graph.spend(W::WORK * (ends.len() + done.len()) as f64)?;
            if going.iter().chain(&casting).map(|(_, chance)| chance.value()).sum::<f64>() < NEGLIGIBLE {
                self.was_cut_short |= !going.is_empty() || !casting.is_empty();
                break;
            }
            going.retain(|(_, chance)| chance.value() >= W::LEAST);
            going = self.go_to_the_next_round(going, counts)?;
            casting = self.go_to_the_next_round(casting, false)?;
        }
        if counts {
            self.record(&ends, Stage::Result)?;
            self.record(&done, Stage::Fates)?;
        }
        Ok(ends)
    }

    fn go_to_the_next_round(&mut self, mut spread: Spread<W>, counts: bool) -> Result<Spread<W>, Stop> {
        let mut arrived = Spread::new();
        while !spread.is_empty() {
            spread = self.advance(&spread, counts)?;
            arrived.extend(spread.extract_if(.., |(id, _)| self.steps[*id as usize].stage == Stage::Declarations));
        }
        Ok(self.gathered.merge(&[&arrived]))
    }

    /// Takes out the nodes that fail a test.
    fn take_unless(
        &mut self,
        spread: &mut Spread<W>,
        test: impl Fn(&Fight<'e, Branching>) -> bool,
    ) -> Result<Spread<W>, Stop> {
        self.graph.spend(0.3 * spread.len() as f64)?;
        Ok(spread.extract_if(.., |(id, _)| !self.graph.look_at(*id, |fight| test(fight))).collect())
    }

    fn record(&mut self, spread: &Spread<W>, stage: Stage) -> Result<(), Stop> {
        for &(id, chance) in spread {
            let added = self.graph.look_at(id, |fight| {
                fight.outcome.fill(0);
                fight.play_stage(stage);
                // A state does not know how many rounds led to it, so they are counted apart.
                fight.outcome[self.encounter.measures().rounds] = 0;
                add_outcome(&mut self.totals, &fight.outcome, chance)
            });
            self.graph.spend(W::WORK * added as f64)?;
        }
        Ok(())
    }

    /// Carries the chances through one stage. `counts` adds what happens to the totals.
    fn advance(&mut self, spread: &[(NodeId, W)], counts: bool) -> Result<Spread<W>, Stop> {
        for &(id, _) in spread {
            if self.steps[id as usize].next.is_empty() {
                self.explore(id)?;
            }
            self.graph.spend(W::WORK * (2 + self.steps[id as usize].next.len()) as f64)?;
        }
        for &(id, chance) in spread {
            let step = &mut self.steps[id as usize];
            if counts && !step.gains.is_empty() {
                step.visits += chance;
            }
            self.gathered.add(chance, &self.next[step.next.clone()]);
        }
        Ok(self.gathered.take())
    }

    #[inline(never)]
    fn explore(&mut self, from: NodeId) -> Result<(), Stop> {
        let (mut next, mut gains, mut added) = (Spread::new(), vec![W::NEVER; self.encounter.counters()], 0);
        self.graph.branch(from, self.play, |path, outcome, to| {
            let chance = W::of_path(path);
            added += 1 + add_outcome(&mut gains, outcome, chance);
            next.push((to, chance));
        })?;
        self.gathered.sums.resize(self.graph.nodes.len(), W::NEVER);
        let (first_next, first_gain) = (self.next.len(), self.gains.len());
        self.next.append(&mut self.gathered.merge(&[&next]));
        self.gains.extend(gains.into_iter().enumerate().filter(|(_, gain)| gain.value() > 0.0));
        let new = self.graph.nodes[self.steps.len()..].iter();
        self.steps.extend(new.map(|node| Step { next: 0..0, gains: 0..0, visits: W::NEVER, stage: node.stage }));
        let step = &mut self.steps[from as usize];
        (step.next, step.gains) = (first_next..self.next.len(), first_gain..self.gains.len());
        self.graph.spend(W::WORK * added as f64)
    }
}

/// Gives how many of the totals it has added to.
fn add_outcome<W: Likelihood>(totals: &mut [W], outcome: &[u64], chance: W) -> usize {
    let mut added = 0;
    for (total, &value) in totals.iter_mut().zip(outcome).filter(|(_, value)| **value > 0) {
        *total += if value == 1 { chance } else { chance * W::new(value.into(), 1) };
        added += 1;
    }
    added
}
