//! A scenario and a ruleset, compiled into the flat tables that trials are played from.

use std::sync::{Arc, OnceLock};

use super::drill::Drill;
use super::measures::{Measure, Measures};
use super::moment::Tick;
use super::stance::Stance;
use super::state::{Conditions, Fate, Figure, Guard, Id, State, Turn};
use super::troop::{Profile, Quartermaster, Strike, Troop};
use super::{Fight, Silent, aim, morale, vet};
use crate::dice::{Seed, Total};
use crate::error::{Error, Result};
use crate::input::Note;
use crate::rules::{Deed, Fact, RolledBy, Ruleset};
use crate::scenario::{Action, Aim, Combatant, Condition, Effect, HitPoints, Item, Scenario};
use crate::sides::Side;

pub struct Board {
    pub scenario: Arc<Scenario>,
    pub rules: Arc<Ruleset>,
    /// What this ruleset ignores or assumes of this scenario.
    pub notes: Vec<Note>,
    pub last_round: u16,
    pub(super) troops: Vec<Troop>,
    pub(super) strikes: Vec<Strike>,
    pub(super) profiles: Vec<Profile>,
    pub(super) attack_bases: Vec<i32>,
    pub(super) measures: Measures,
    pub(super) start: State,
    pub(super) initiative_die: Total,
    pub(super) morale_dice: Total,
    /// Each troop's own morale score, if it gives one, on the ruleset's dice.
    pub(super) morale_scores: Vec<Option<i32>>,
    /// The parts in every moment of this ruleset.
    pub(super) moment_parts: usize,
    pub(super) lens: Stance,

    // A fight pays only for the rules that it can use.
    pub(super) is_eventful: bool,
    pub(super) can_crowd: bool,
    pub(super) anyone_moves_back: bool,
    pub(super) tracks_melee: bool,
    pub(super) morale_is_timed: bool,
    pub(super) aims_at_weakest: bool,
    pub(super) counts_wounds: bool,

    /// After this round, rounds differ only by where they fall in `period`.
    pub(super) settled_after: u16,
    pub(super) period: u16,
    /// Filled in when a trial first needs it.
    pub(super) drill: OnceLock<Option<Drill>>,
}

impl Board {
    pub fn new(scenario: Arc<Scenario>, rules: Arc<Ruleset>) -> Result<Self> {
        let measures = Measures::new(&scenario);
        let mut stores = Quartermaster::new(&scenario, &rules);
        let (mut troops, mut figures) = (Vec::new(), Vec::new());
        for (index, combatant) in scenario.combatants.iter().enumerate() {
            let troop = stores.troop(combatant, figures.len() as Id, measures.damage + index);
            figures.extend(troop.members.clone().map(|id| figure(&scenario, &rules, index, &troop, id)));
            troops.push(troop);
        }
        let attack_bases = scenario.combatants.iter().map(|combatant| stores.attack_base(combatant)).collect();
        let Quartermaster { strikes, profiles, faults, .. } = stores;
        Error::unless(faults, ())?;

        let anyone = |test: &dyn Fn(&Combatant) -> bool| scenario.combatants.iter().any(test);
        let any_effect = |test: &dyn Fn(&Effect) -> bool| {
            anyone(&|one| one.magic.iter().filter_map(|magic| magic.effect.as_deref()).any(test))
        };
        let slows = anyone(&|one| one.slowed) || any_effect(&|effect| effect.condition == Some(Condition::Slowed));
        let rates = troops.iter().flat_map(|troop| troop.melee.iter().chain(&troop.missile)).map(|arm| arm.rate.rounds);
        let period = (1..).find(|period| rates.clone().all(|rounds| period % rounds == 0)).unwrap_or(1)
            * if slows { 2 } else { 1 };
        let scripted =
            troops.iter().map(|troop| troop.orders.rounds()).max().unwrap_or(0).min(scenario.rounds.limit().into());
        let rollers = figures.iter().map(|figure| usize::from(figure.roller) + 1).max().unwrap_or(0);
        let mut board = Self {
            notes: Vec::new(),
            last_round: scenario.rounds.limit(),
            initiative_die: Total::new(rules.options.initiative.die),
            morale_dice: Total::new(rules.options.morale.roll),
            morale_scores: scenario
                .combatants
                .iter()
                .map(|one| {
                    morale::own_score(one)
                        .map(|(score, dice)| morale::converted(score, dice, rules.options.morale.roll))
                })
                .collect(),
            moment_parts: 3 + rules.timing.clauses.iter().map(|clause| clause.steps.len()).max().unwrap_or(0).max(1),
            lens: Stance::lens(&rules.timing),
            is_eventful: true,
            can_crowd: rules.options.attacks.surround && aim::can_crowd(&scenario),
            anyone_moves_back: troops.iter().any(|troop| troop.moves_back),
            tracks_melee: rules.timing.reads(Fact::Engaged) && anyone(&|one| one.melee.is_some())
                || anyone(&|one| one.shooting.is_some())
                || troops.iter().any(|troop| troop.holds_spell && troop.first_spell.is_some()),
            morale_is_timed: rules.timing.main_clauses().iter().any(|clause| clause.covers(Deed::Morale)),
            aims_at_weakest: anyone(&|one| one.orders.aims.contains(&Aim::Weakest)),
            counts_wounds: scenario.morale || any_effect(&|effect| effect.heals),
            settled_after: (scripted as u16).max(rules.timing.last_distinct_round).max(1),
            period: period as u16,
            drill: OnceLock::new(),
            start: State::new(figures, rollers),
            troops,
            strikes,
            profiles,
            attack_bases,
            measures,
            scenario,
            rules,
        };
        board.notes = vet::check(&board)?;
        board.warm_up();
        Ok(board)
    }

    /// Lets everyone take guard, and settles in advance those whose first round needs no thought.
    fn warm_up(&mut self) {
        let mut fight = Fight::new(self, Seed::new(0).trial(0), Silent);
        (0..self.start.figures.len() as Id).for_each(|id| fight.refresh_guard(id));
        let mut start = fight.state.clone();
        if self.scenario.starts_in_reach() && !self.scenario.surprise {
            fight.state.round = 1;
            fight.declare();
            for (figure, declared) in
                start.figures.iter_mut().zip(&fight.state.figures).filter(|(_, declared)| declared.steady)
            {
                (figure.steady, figure.stance) = (true, declared.stance);
            }
        }
        let spills = self.rules.options.attacks.past_ten == crate::rules::Late::Spills;
        self.is_eventful = self.scenario.morale
            || spills
            || self.anyone_moves_back
            || start.figures.iter().any(|figure| !figure.steady);
        self.start = start;
    }

    /// Whether anything can happen before round 1.
    pub(super) fn has_prelude(&self) -> bool {
        self.scenario.surprise || self.scenario.reaction
    }

    /// The earliest round that plays just as this one does.
    pub(super) fn earliest_like(&self, round: u16) -> u16 {
        if round <= self.settled_after {
            round
        } else {
            self.settled_after + (round - self.settled_after) % self.period
        }
    }

    pub fn measures(&self) -> &[Measure] {
        &self.measures.rows
    }

    /// How many figures fight.
    pub fn size(&self) -> usize {
        self.start.figures.len()
    }

    /// The length of a trial's outcome.
    pub fn slots(&self) -> usize {
        self.measures.slots
    }

    /// The slots that record the planned order of round 1.
    pub fn order_slots(&self) -> std::ops::Range<usize> {
        self.measures.order..self.measures.first_blood
    }

    /// The slot of the rounds fought.
    pub fn rounds_slot(&self) -> usize {
        self.measures.rounds
    }

    pub(super) fn combatant(&self, figure: &Figure) -> &Combatant {
        &self.scenario.combatants[usize::from(figure.troop)]
    }

    /// Every figure's name and side, and which initiative die is its own.
    pub fn figures(&self) -> impl Iterator<Item = (String, Side, usize)> {
        self.start.figures.iter().zip(0..).map(|(figure, id)| (self.name(id), figure.side, figure.roller.into()))
    }

    /// A group's members are numbered.
    pub(super) fn name(&self, id: Id) -> String {
        let (figure, combatant) = (&self.start[id], self.combatant(&self.start[id]));
        match combatant.count {
            1 => combatant.name.clone(),
            _ => format!("{} {}", combatant.name, id - self.troops[usize::from(figure.troop)].members.start + 1),
        }
    }

    /// The matrix number with which each combatant hits armour class 0.
    pub fn attack_bases(&self) -> &[i32] {
        &self.attack_bases
    }
}

fn figure(scenario: &Scenario, rules: &Ruleset, index: usize, troop: &Troop, id: Id) -> Figure {
    let combatant = &scenario.combatants[index];
    let hp = match &combatant.hit_points {
        HitPoints::Rolled(roll) => roll.most(),
        HitPoints::Each(points) => points[usize::from(id - troop.members.start)],
    };
    let place = if combatant.side == Side::First { 0 } else { 12 * scenario.distance };
    let mut conditions = Conditions::default();
    conditions.set(Condition::Hasted, combatant.hasted);
    conditions.set(Condition::Slowed, combatant.slowed);
    conditions.set(Condition::Invisible, combatant.invisible);
    let drinks_first = troop.works.first().is_some_and(|work| work.item == Item::Potion)
        && matches!(troop.orders.action(1), Action::Auto | Action::Drink);
    Figure {
        stance: Stance::new(troop.idle_profile, Deed::Idle),
        turn: Turn::default(),
        hp,
        full_hp: hp,
        out_at: Tick::NEVER,
        stops_at: Tick::NEVER,
        guard: Guard {
            ac: combatant.ac,
            opening: 0,
            armour: combatant.armour.map_or(0, |armour| armour.kind as u8),
            size: combatant.size,
        },
        troop: index as u16,
        side: combatant.side,
        roller: match rules.options.initiative.rolled_by {
            RolledBy::Side => combatant.side as u16,
            RolledBy::Group => index as u16,
            RolledBy::Combatant => id,
        },
        strikes: troop.melee.as_ref().map_or(0, |arm| arm.strikes.start),
        target: id,
        steady: false,
        crowding: 0,
        place,
        from: place,
        pace: 0,
        sets_off: 0,
        charging: false,
        may_charge_from: 0,
        casting: None,
        spent: 0,
        first_spell: Fate::Pending,
        threatened: false,
        spilled: false,
        conditions,
        delay: troop.orders.delays.first().copied().unwrap_or(if drinks_first {
            rules.options.devices.fetching
        } else {
            0
        }),
        changed_weapons: false,
        has_surged: false,
        has_parleyed: false,
        has_backstabbed: false,
        dazed: false,
        sheltered: false,
        checks_met: 0,
        checks_made: 0,
        morale: 0,
        deserted: false,
    }
}
