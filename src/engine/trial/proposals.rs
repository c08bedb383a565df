//! The openings that a side could agree on, and the trial of one.

use std::sync::Arc;

use super::{Setup, Stage};
use crate::dice::Trials;
use crate::engine::questions::{View, reach};
use crate::engine::state::{Figure, Plan, Status};
use crate::engine::tables::{Encounter, Few, MagicSet};
use crate::engine::tactics::{Appraisal, Undertaking, health};
use crate::error::Result;
use crate::scenario::{Action, Combatant};
use crate::sides::{BySide, Side};

/// An opening is judged by how the fight stands after so many rounds, so a shorter fight has none.
const HORIZON: u16 = 20;
/// One bit for each figure that is left standing.
type Standing = u128;
/// In a larger fight, one character's first round counts for little and costs much to try.
const MOST_FIGURES: usize = 100;
/// How much of a trial's score is for winning at all, and not for how much is left.
const FOR_WINNING: f64 = 0.5;

/// One point of a side's opening. It goes by names, so that it can be carried to a fight that differs a little.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// Combatants who are alike; or for a plan, the side.
    pub who: Vec<String>,
    pub point: Point,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Point {
    Plan(Plan),
    Opens(Action),
    Casts(String),
    Marks(String),
    Keeps(String),
}

impl Proposal {
    /// Whether both settle the same thing.
    pub fn clashes_with(&self, other: &Self) -> bool {
        use Point::{Casts, Keeps, Marks, Opens, Plan};
        self.who == other.who
            && match (&self.point, &other.point) {
                (Keeps(one), Keeps(other) | Casts(other)) | (Casts(other), Keeps(one)) => one == other,
                (Plan(_), Plan(_)) | (Marks(_), Marks(_)) | (Opens(_) | Casts(_), Opens(_) | Casts(_)) => true,
                _ => false,
            }
    }
}

/// How one trial went for the first side.
pub struct Verdict {
    /// From 0, for a defeat that cost the foe nothing, to 1 for such a victory.
    pub score: f64,
    pub has_won: bool,
    pub is_unscathed: bool,
    standing: Standing,
    /// By troop.
    spent: Few<MagicSet>,
}

impl Setup {
    /// The side that tries out its openings, if any: one with at least twice as many characters as its foes have.
    /// Two that did would each answer what the other had settled on, and the odds would go by who spoke last.
    pub fn party(&self) -> Option<Side> {
        let Encounter { scenario, last_round, .. } = &*self.encounter;
        let figures: usize = scenario.combatants.iter().map(|one| one.count).sum();
        let characters =
            |side| -> usize { scenario.on_side(side).filter(|one| one.class.is_some()).map(|one| one.count).sum() };
        let is_tried = *last_round >= HORIZON && figures <= MOST_FIGURES && scenario.omissions.unsimulated.is_empty();
        Side::BOTH.into_iter().find(|&side| is_tried && characters(side) >= (2 * characters(side.other())).max(1))
    }

    /// The same fight with a side first, and everyone in the order of strength. Dice go by places in the list,
    /// so an opening that is tried out on this cannot turn on how the file was written.
    pub fn seen_from(&self, side: Side) -> Result<Self> {
        let Encounter { scenario, troops, lines, rules, .. } = &*self.encounter;
        let mut order: Vec<usize> = (0..scenario.combatants.len()).collect();
        order.sort_by_cached_key(|&who| {
            let own = &troops[who];
            let place = lines[own.side].iter().position(|id| own.members.contains(id));
            (own.side != side, own.band, place)
        });
        let mut scenario = scenario.reordered(&order);
        // It is for the fight that a side plans, whether or not there turns out to be one.
        scenario.reaction = false;
        Self::new(Arc::new(scenario), rules.clone(), self.takes_shortcuts)
    }

    /// All that a side could agree on.
    pub fn proposals(&self, side: Side) -> Vec<Proposal> {
        let (encounter, scenario) = (&*self.encounter, &self.encounter.scenario);
        let state = &self.first_round();
        let (view, appraisal) = (View { encounter, state }, &mut Appraisal::default());
        let is_there = |who: &usize| state[encounter.troops[*who].members.start].vitals.status == Status::Standing;
        let on = |side| (0..scenario.combatants.len()).filter(move |&who| encounter.troops[who].side == side);
        let is_free = |&who: &usize| self.policy.is_its_own_master(view, encounter.troops[who].members.start);
        let free: Vec<usize> = on(side).filter(is_there).filter(is_free).collect();
        let mut proposals = Vec::new();
        if !free.is_empty() && !reach::have_met(state) {
            let plan = |plan| Proposal { who: vec![scenario.sides[side].clone()], point: Point::Plan(plan) };
            proposals.extend([Plan::Stand, Plan::Screen, Plan::Close, Plan::Charge].map(plan));
        }
        let likeness = |who: usize| (encounter.troops[who].band, scenario.combatants[who].rank);
        for &who in &free {
            let alike: Vec<usize> = free.iter().copied().filter(|&other| likeness(other) == likeness(who)).collect();
            if alike[0] != who {
                continue;
            }
            let (one, id) = (&scenario.combatants[who], encounter.troops[who].members.start);
            let name = |nth: u8| one.magic[usize::from(nth)].name.clone();
            let mut points = Vec::new();
            for (_, first) in self.first_declarations(who) {
                match first.magic {
                    Some(nth) if !self.policy.would_tell(view, appraisal, id, nth) => {}
                    Some(nth) => points.push(Point::Casts(name(nth))),
                    None => points.push(Point::Opens(first.action)),
                }
            }
            if !one.magic.is_empty() {
                points.push(Point::Opens(Action::Wait));
                points.extend((0..one.magic.len() as u8).map(|nth| Point::Keeps(name(nth))));
                let foes: Vec<usize> = on(side.other()).filter(is_there).collect();
                let marks = foes.iter().filter(|_| foes.len() > 1 && one.orders.aims.is_empty());
                points.extend(marks.map(|&foe| Point::Marks(scenario.combatants[foe].name.clone())));
            }
            let mut names: Vec<String> = alike.iter().map(|&who| scenario.combatants[who].name.clone()).collect();
            names.sort_unstable();
            for proposal in points.into_iter().map(|point| Proposal { who: names.clone(), point }) {
                if !proposals.contains(&proposal) {
                    proposals.push(proposal);
                }
            }
        }
        proposals
    }

    /// The same fight, once some of its [proposals](Self::proposals) are agreed.
    pub fn agreeing(&self, proposals: &[Proposal]) -> Self {
        let (encounter, scenario) = (&*self.encounter, &self.encounter.scenario);
        let mut policy = self.policy.clone();
        for proposal in proposals {
            for who in self.those_in(proposal) {
                let undertaking = match &proposal.point {
                    &Point::Plan(plan) => Some(Undertaking::Follows(plan)),
                    &Point::Opens(action) => Some(Undertaking::Opens(action)),
                    Point::Casts(magic) => self.place_of(who, magic).map(Undertaking::Casts),
                    Point::Keeps(magic) => self.place_of(who, magic).map(Undertaking::Keeps),
                    Point::Marks(foe) => scenario.find(foe).ok().map(|foe| Undertaking::Marks(foe as u16)),
                };
                undertaking.into_iter().for_each(|own| policy.undertake(encounter, who, own));
            }
        }
        Self { policy, agreed: [&self.agreed[..], proposals].concat(), ..self.clone() }
    }

    fn place_of(&self, who: usize, magic: &str) -> Option<u8> {
        self.encounter.scenario.combatants[who].magic.iter().position(|own| own.name == magic).map(|nth| nth as u8)
    }

    /// Plays trial after trial, as far as an opening is judged.
    pub fn try_out(&self, mut dice: Trials) -> impl Iterator<Item = Verdict> {
        let mut fight = self.fight(dice.deal());
        std::iter::repeat_with(move || {
            fight.begin();
            fight.play_until(Stage::Muster, |fight, next| {
                next == Stage::Result || next == Stage::Declarations && fight.state.round >= HORIZON
            });
            fight.dice = dice.deal();
            self.verdict(fight.view())
        })
    }

    /// Whether a proposal could have changed any of some trials. Magic that was never used need not be kept.
    pub fn bears_on(&self, proposal: &Proposal, verdicts: &[Verdict]) -> bool {
        let Point::Keeps(magic) = &proposal.point else { return true };
        self.those_in(proposal).any(|who| {
            let own = self.place_of(who, magic).map(|nth| &self.encounter.troops[who].magic[usize::from(nth)]);
            own.is_some_and(|own| {
                own.is_endless || verdicts.iter().any(|trial| trial.spent[who].intersects(own.copies))
            })
        })
    }

    /// For each combatant whom a proposal binds, the share of its members who were left standing.
    pub fn survival(&self, proposal: &Proposal, verdicts: &[Verdict]) -> impl Iterator<Item = f64> {
        self.those_in(proposal).map(move |who| {
            let members = self.encounter.troops[who].members.clone();
            let theirs = members.clone().fold(0, |all: Standing, id| all | 1 << id);
            let left: u32 = verdicts.iter().map(|own| (own.standing & theirs).count_ones()).sum();
            f64::from(left) / (verdicts.len() * members.len()) as f64
        })
    }

    /// The combatants whom a proposal binds. A plan binds a whole side.
    fn those_in(&self, Proposal { who, point }: &Proposal) -> impl Iterator<Item = usize> {
        let (scenario, is_a_plan) = (&self.encounter.scenario, matches!(point, Point::Plan(_)));
        let is_bound =
            move |one: &Combatant| who.contains(if is_a_plan { &scenario.sides[one.side] } else { &one.name });
        scenario.combatants.iter().enumerate().filter(move |(_, one)| is_bound(one)).map(|(who, _)| who)
    }

    fn verdict(&self, view @ View { state, .. }: View) -> Verdict {
        let stands = |figure: &Figure| figure.vitals.status == Status::Standing;
        let left = BySide::with(|side| {
            let line = &self.opening.lines[side];
            let standing = line.iter().map(|&id| &state[id]).filter(|figure| stands(figure));
            let sum: f32 = standing.map(|figure| (1.0 + health(view, figure).min(1.0)) / 2.0).sum();
            f64::from(sum) / line.len().max(1) as f64
        });
        let (lead, all) = (left[Side::First] - left[Side::Second], left[Side::First] + left[Side::Second]);
        let winning = if all > 0.0 { lead / all } else { 0.0 };
        Verdict {
            score: (1.0 + FOR_WINNING * winning + (1.0 - FOR_WINNING) * lead) / 2.0,
            has_won: winning == 1.0,
            is_unscathed: winning > 0.0 && state.sides[Side::First].census.figures[Status::Slain as usize] == 0,
            spent: self.encounter.troops.iter().map(|troop| state[troop.members.start].magic.spent).collect(),
            standing: state
                .figures
                .iter()
                .take(MOST_FIGURES)
                .rev()
                .fold(0, |all, figure| all << 1 | Standing::from(stands(figure))),
        }
    }
}
