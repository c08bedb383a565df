//! A scenario and a ruleset, compiled into the flat tables that trials are played from.

mod builder;
mod effects;
mod lineup;
mod measures;
mod needs;
mod traits;
mod trial_timings;
mod troop;
mod vet;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use effects::Effect;
pub use measures::{MOST_PAIRS, Measure, Measures, Metric, Scale};
pub use needs::Needs;
pub use traits::{Kinds, Part};
pub use troop::{Attack, Castable, Profile, Troop, Weapon};

use super::lanes::LaneTables;
use super::rules::{declaration, traits::fold};
use super::state::{
    Conduct, FOOT, Figure, Form, Guise, Id, Inches, Place, REACH, Routine, State, Status, Turn, Vitals,
};
use super::timing::{Segment, Tick, TimingKey};
use super::{Approach, Intent, View, tactics};
use crate::dice::Total;
use crate::engine::rules::room;
use crate::error::{Error, Result};
use crate::input::Note;
use crate::rules::{Activity, Fact, RolledBy, Ruleset};
use crate::scenario::{Action, Aim, Combatant, HitPoints, Incapacity, Item, Modifiers, Role, Scenario};
use crate::sides::{BySide, Side};
use builder::TroopBuilder;
use lineup::Band;

/// One scenario under one ruleset, ready to play.
pub struct Encounter {
    pub scenario: Arc<Scenario>,
    pub rules: Arc<Ruleset>,
    /// What this ruleset ignores or assumes of this scenario.
    pub notes: Vec<Note>,
    pub last_round: u16,
    /// False only in tests, which hold every shortcut to the plain rules.
    pub takes_shortcuts: bool,
    pub(super) needs: Needs,
    pub(super) troops: Vec<Troop>,
    pub(super) bands: Vec<Band>,
    pub(super) ties: Vec<(Side, Range<usize>)>,
    /// Those who have a burst, and will not risk friends with it.
    pub(super) burst_casters: BySide<Vec<Id>>,
    pub(super) traits: traits::Traits,
    pub(super) effects: Vec<Effect>,
    pub(super) profiles: Vec<Profile>,
    pub(super) measures: Measures,
    pub(super) start: State,
    pub(super) initiative_die: Total,
    pub(super) morale_dice: Total,
    /// The parts in every moment of this ruleset.
    pub(super) moment_parts: usize,
    /// The fields of a target's timing key that any formula reads.
    pub(super) target_mask: TimingKey,
    /// Every later round is timed as this one is.
    pub(super) last_timed_round: u16,
    /// The segment in which movement starts, if it is always the same.
    pub(super) movement_starts: Option<i32>,
    /// After this round, rounds differ only by where they fall in `period`.
    pub(super) settled_after: u16,
    pub(super) period: u16,
    /// Filled in when a trial first needs it.
    pub(super) lane_tables: OnceLock<Option<LaneTables>>,
}

impl Encounter {
    pub fn new(scenario: Arc<Scenario>, rules: Arc<Ruleset>, takes_shortcuts: bool) -> Result<Self> {
        let mut traits = traits::Traits::new(&scenario, &rules)?;
        let (mut bands, band_of) = lineup::bands(&scenario, &rules);
        let mut builder = TroopBuilder::new(&scenario, &rules, &traits);
        let mut troops: Vec<Troop> = Vec::new();
        for (combatant, band) in scenario.combatants.iter().zip(band_of) {
            let troop = builder.troop(combatant, troops.last().map_or(0, |last| last.members.end), band);
            bands[usize::from(band)].members.extend(troop.members.clone());
            troops.push(troop);
        }
        let TroopBuilder { mut effects, profiles, .. } = builder;
        traits.add_effects(&scenario, &mut effects);
        Error::unless(effects.faults, ())?;

        let lineup::Lineup { lines, ties } = lineup::lineup(&scenario, &troops);
        let weapons = troops.iter().flat_map(|troop| troop.melee.iter().chain(&troop.missile));
        let attacks = weapons.clone().flat_map(|weapon| &weapon.attacks).map(|attack| attack.kinds);
        let kinds =
            attacks.chain(troops.iter().map(|troop| troop.kinds)).chain(effects.all.iter().map(|effect| effect.kinds));
        traits.keep_those_that_meet(kinds.fold(Kinds::default(), Kinds::and));
        let rates = weapons.map(|weapon| weapon.routines.rate(&Modifiers::NONE).rounds);
        let period = (1..).find(|period| rates.clone().all(|rounds| period % rounds == 0)).unwrap_or(1);
        troops.iter_mut().for_each(|troop| troop.parts = traits.parts(&troop.traits));
        let scripted = troops.iter().map(|troop| troop.orders.rounds()).max().unwrap_or(0);
        let steps = rules.timing.clauses.iter().map(|clause| clause.steps.len()).max().unwrap_or(0);
        let burst_casters = BySide::with(|side| {
            let has_one = |(troop, one): &(&Troop, &Combatant)| {
                one.side == side && !troop.friendly_fire && troop.magic.iter().any(Castable::is_a_burst)
            };
            troops
                .iter()
                .zip(&scenario.combatants)
                .filter(has_one)
                .flat_map(|(troop, _)| troop.members.clone())
                .collect()
        });
        let mut encounter = Self {
            notes: Vec::new(),
            last_round: scenario.rounds.limit(),
            takes_shortcuts,
            needs: effects.needs | traits.needs,
            initiative_die: Total::new(rules.options.initiative.die),
            morale_dice: Total::new(rules.options.morale.roll),
            moment_parts: 3 + steps.max(1),
            target_mask: TimingKey::mask_for_targets(&rules.timing),
            last_timed_round: rules.timing.last_distinct_round + 1,
            movement_starts: rules.timing.movement_starts.constant().map(|starts| Segment::new(starts).rounded_up()),
            settled_after: (scripted.min(scenario.rounds.limit().into()) as u16)
                .max(rules.timing.last_distinct_round)
                .max(traits.last_distinct_round)
                .max(1),
            period: period as u16 * if traits.can_slow { 2 } else { 1 },
            measures: Measures::new(&scenario),
            lane_tables: OnceLock::new(),
            start: State::new(Vec::new(), BySide::default()),
            burst_casters,
            effects: effects.all,
            troops,
            bands,
            ties,
            traits,
            profiles,
            scenario,
            rules,
        };
        encounter.needs |= encounter.needs_of_the_setting();
        if !encounter.needs.has(Needs::LOTS) {
            encounter.ties.clear();
        }
        encounter.start = encounter.first_state(lines);
        encounter.notes = vet::check(&encounter)?;
        encounter.declare_in_advance();
        Ok(encounter)
    }

    fn needs_of_the_setting(&self) -> Needs {
        let (scenario, rules, troops) = (&self.scenario, &self.rules, &self.troops);
        let initiative = &rules.options.initiative;
        let times_morale = rules.timing.main_clauses().iter().any(|clause| clause.covers(Activity::Morale));
        let can_crowd = rules.options.attacks.surround && room::can_crowd(scenario, rules);
        let watches_melee = |troop: &Troop| troop.missile.is_some() || troop.holds_spell && !troop.magic.is_empty();
        let takes_several = |castable: &Castable| {
            let delivery = castable.effect.as_ref().map(|(delivery, _)| delivery);
            castable.is_helpful()
                || delivery.is_some_and(|delivery| delivery.targets.is_some() || delivery.area.is_some())
        };
        let order_matters = can_crowd
            || scenario.width.is_some()
            || troops.iter().any(|troop| troop.turning_level.is_some())
            || scenario.morale && self.bands.iter().any(|band| band.role == Role::Hireling)
            || troops.iter().flat_map(|troop| &troop.magic).any(takes_several);
        Needs::PRELUDE.when(scenario.surprise || scenario.reaction)
            | (Needs::MORALE | Needs::FULL_HIT_POINTS | Needs::TIMED_MORALE.when(times_morale)).when(scenario.morale)
            | Needs::ODD_INITIATIVE.when(initiative.die.count != 1 || initiative.once || initiative.reroll_ties)
            | Needs::HOUSE_ATTACKS.when(rules.options.attacks.are_unusual() || rules.timing.reads(Fact::Damage))
            | Needs::LIVE_TIMING.when(rules.timing.is_live())
            | Needs::DYING.when(troops.iter().any(|troop| troop.dies_at != 0))
            | Needs::CROWD.when(can_crowd)
            | Needs::CORRIDOR.when(scenario.width.is_some())
            | Needs::LOTS.when(order_matters && !self.ties.is_empty())
            | Needs::MOVING_BACK.when(troops.iter().any(|troop| troop.moves_back))
            | Needs::MELEE_LINKS.when(rules.timing.reads(Fact::Engaged) || troops.iter().any(watches_melee))
            | Needs::CHANGING_WEAPONS.when(troops.iter().any(|troop| troop.missile.is_some() && troop.melee.is_some()))
            | Needs::PLANS.when(
                troops.iter().any(|troop| troop.stays_back) || self.burst_casters.0.iter().any(|ids| !ids.is_empty()),
            )
            | Needs::WEAKEST.when(troops.iter().any(|troop| troop.orders.aims.contains(&Aim::Weakest)))
    }

    fn first_state(&self, lines: BySide<Vec<Id>>) -> State {
        let of_troop = |(index, troop): (usize, &Troop)| troop.members.clone().map(move |id| self.figure(index, id));
        let mut state = State::new(self.troops.iter().enumerate().flat_map(of_troop).collect(), lines);
        state.take_census(self);
        state
    }

    fn figure(&self, index: usize, id: Id) -> Figure {
        let (combatant, troop, options) = (&self.scenario.combatants[index], &self.troops[index], &self.rules.options);
        let hp = match &combatant.hit_points {
            HitPoints::Rolled(roll) => roll.most(),
            HitPoints::Each(points) => points[usize::from(id - troop.members.start)],
        };
        let conditions = combatant.traits.iter().fold(0, |bits, &id| bits | self.traits[id].bit);
        let modifiers = fold(troop, conditions, 0);
        let drinks_first = troop.magic.first().is_some_and(|castable| castable.item == Item::Potion)
            && matches!(troop.orders.action(1), Action::Auto | Action::Drink);
        let fetching = if drinks_first { options.devices.fetching } else { 0 };
        Figure {
            troop: index as u16,
            guise: Guise::new(Form(index as u16)),
            side: combatant.side,
            size: combatant.size,
            shares: room::shares(&self.rules, combatant.size),
            roller: match options.initiative.rolled_by {
                RolledBy::Side => combatant.side as u16,
                RolledBy::Group => index as u16,
                RolledBy::Combatant => id,
            },
            vitals: Vitals {
                hp,
                full_hp: hp,
                out_at: Tick::NEVER,
                stops_at: Tick::NEVER,
                status: Status::Standing,
                incapacity: Incapacity::None,
                deserted: false,
                levels_lost: 0,
                rounds_hurt: 0,
                scars: 0,
            },
            place: Place { at: self.first_place(combatant), ..Place::default() },
            conditions,
            modifiers,
            magic: Default::default(),
            morale: Default::default(),
            conduct: Conduct {
                key: troop.idle_key,
                target: id,
                standing: None,
                routine: Routine::None,
                spilled: false,
                delay: troop.orders.delays.first().copied().unwrap_or(fetching),
                drew_weapon: false,
                has_parleyed: false,
                has_backstabbed: false,
                volleys: 0,
                grip: Default::default(),
            },
            turn: Turn::FRESH,
        }
    }

    /// Each further rank is 10 feet further back. Fronts that are nearer than 10 feet count as 10
    /// apart, so that a second rank is always out of reach.
    pub(super) fn first_place(&self, combatant: &Combatant) -> Inches {
        let depth = REACH * (Inches::from(combatant.rank) - 1);
        match combatant.side {
            Side::First => -depth,
            Side::Second => REACH.max(FOOT * self.scenario.distance) + depth,
        }
    }

    pub(super) fn starts_in_reach(&self) -> bool {
        FOOT * self.scenario.distance <= REACH && self.scenario.combatants.iter().all(|one| one.rank == 1)
    }

    /// Makes once, for every trial, those first declarations that will stand.
    fn declare_in_advance(&mut self) {
        if self.needs.has(Needs::PRELUDE) {
            return;
        }
        let mut state = self.start.clone();
        state.round = 1;
        for id in 0..self.size() as Id {
            let view = View { encounter: self, state: &state };
            let declaration = tactics::declare(view, id);
            if declaration.stands {
                let routine = declaration::routine(view, id, declaration);
                self.start[id].conduct.stand_by(declaration, routine);
            }
        }
        if self.starts_in_reach() && self.needs.has(Needs::CROWD) && !self.needs.has(Needs::CORRIDOR | Needs::LOTS) {
            Side::BOTH.into_iter().for_each(|side| self.start.sides[side].active = self.first_to_wait(side));
        }
    }

    /// Where in a side's line those begin who cannot find room in round 1: the rest of a last group
    /// of strikers, once it could have surrounded every foe.
    fn first_to_wait(&self, side: Side) -> usize {
        let (line, foes) = (&self.start.lines[side], &self.start.lines[side.other()]);
        let last = &self.start[line[line.len() - 1]];
        let strikes = last.conduct.standing.is_some_and(|own| own.intent == Intent::Strike(Approach::Best));
        let group = line.iter().rev().take_while(|&&id| strikes && self.start[id].troop == last.troop).count();
        let room = foes.iter().map(|&foe| usize::from(room::ROOM / room::share(last.size, &self.start[foe])));
        line.len() - group.saturating_sub(room.sum())
    }

    /// The earliest round that plays just as this one does.
    pub(super) fn earliest_like(&self, round: u16) -> u16 {
        round.checked_sub(self.settled_after).map_or(round, |later| self.settled_after + later % self.period)
    }

    #[inline]
    pub(super) fn troop(&self, figure: &Figure) -> &Troop {
        &self.troops[usize::from(figure.troop)]
    }

    /// What the scenario says of a figure.
    pub fn combatant(&self, id: Id) -> &Combatant {
        &self.scenario.combatants[usize::from(self.start[id].troop)]
    }

    /// A figure's number within its group, counted from 1.
    pub fn number_in_group(&self, id: Id) -> u16 {
        id - self.troop(&self.start[id]).members.start + 1
    }

    /// Which initiative die is a figure's own.
    pub fn roller(&self, id: Id) -> usize {
        self.start[id].roller.into()
    }

    /// The matrix number with which each combatant hits armour class 0.
    #[cfg(feature = "native")]
    pub fn attack_bases(&self) -> impl Iterator<Item = i32> {
        self.troops.iter().map(|troop| troop.attack_base)
    }

    /// Each combatant's figures.
    pub fn members(&self) -> impl Iterator<Item = Range<Id>> {
        self.troops.iter().map(|troop| troop.members.clone())
    }

    /// How many figures fight.
    pub fn size(&self) -> usize {
        self.start.figures.len()
    }

    pub fn measures(&self) -> &Measures {
        &self.measures
    }

    /// Whether hit points and damage have no say in the order of a round.
    pub fn is_timed_by_the_dice_alone(&self) -> bool {
        !self.needs.has(Needs::LIVE_TIMING)
    }

    /// The length of a trial's outcome.
    pub fn slots(&self) -> usize {
        self.measures.slots
    }
}
