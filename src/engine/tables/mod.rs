//! A scenario and a ruleset, compiled into the plain data that trials are played from.

mod armour;
mod builder;
mod effects;
pub mod ground;
mod lineup;
mod measures;
mod needs;
pub mod nerve;
mod timing_key;
mod traits;
mod troop;
mod units;

pub use armour::{Edge, Exposure};
pub use effects::{Effect, reads_what_changes};
pub use ground::{Area, Bearing, ROOM, ROW};
pub use measures::{MOST_PAIRS, Measure, Measures, Metric, Scale};
pub use needs::Needs;
pub use nerve::MoraleResult;
pub use timing_key::TimingKey;
pub use traits::Part;
pub use troop::{Attack, Castable, Profile, Routines, Troop, Weapon, Wits};
pub use units::*;

use std::ops::Range;
use std::sync::Arc;

use crate::dice::Total;
use crate::error::{Error, Result};
use crate::rules::{Activity, Fact, RolledBy, Ruleset};
use crate::scenario::{Aim, Combatant, Consequence, Incapacity, Modifiers, Role, Scenario, TraitId, Trigger};
use crate::sides::{BySide, Side};
use builder::TroopBuilder;
use lineup::Band;

/// One scenario under one ruleset, ready to play.
pub struct Encounter {
    pub scenario: Arc<Scenario>,
    pub rules: Arc<Ruleset>,

    pub last_round: u16,

    pub needs: Needs,
    pub troops: Vec<Troop>,
    pub bands: Vec<Band>,
    pub ties: Vec<(Side, Range<usize>)>,

    pub traits: traits::Traits,
    /// What an attack from the side or behind counts as.
    pub flank: Kinds,
    /// The room round any of a side in which one place is as good as another.
    pub even_room: BySide<u8>,
    pub effects: Vec<Effect>,
    pub profiles: Vec<Profile>,
    pub measures: Measures,
    /// Each figure's troop.
    pub troop_of: Vec<u16>,
    /// Each side's figures, in the order in which they take places.
    pub lines: BySide<Vec<Id>>,
    pub initiative_die: Total,
    pub morale_dice: Total,
    /// The parts in every moment of this ruleset.
    pub moment_parts: usize,
    /// The fields of a target's timing key that any formula reads.
    pub target_mask: TimingKey,
    /// Every later round is timed as this one is.
    pub last_timed_round: u16,
    /// The segment in which movement starts, if it is always the same.
    pub movement_starts: Option<f64>,
    /// After this round, and the last that has orders, rounds differ only by where they fall in `period`.
    pub settled_after: u16,
    pub period: u16,
}

impl Encounter {
    pub fn new(scenario: Arc<Scenario>, rules: Arc<Ruleset>) -> Result<Self> {
        let mut traits = traits::Traits::new(&scenario, &rules)?;
        let (mut bands, band_of) = lineup::bands(&scenario, &rules);
        let mut builder = TroopBuilder::new(&scenario, &rules, &traits);
        let mut troops: Vec<Troop> = Vec::new();
        for (nth, band) in band_of.into_iter().enumerate() {
            let troop = builder.troop(nth, troops.last().map_or(0, |last| last.members.end), band);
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
        let flank = traits.words.kinds(["flank"]);
        traits.keep_those_that_meet(kinds.fold(flank, Kinds::union));
        let rates = weapons.map(|weapon| weapon.routines.rate(&Modifiers::NONE).rounds);
        let period = (1..).find(|period| rates.clone().all(|rounds| period % rounds == 0)).unwrap_or(1);
        for troop in &mut troops {
            troop.parts = traits.parts(&troop.traits);
            troop.opening_modifiers = troop.modifiers(troop.conditions, 0);
        }
        let troop_of =
            troops.iter().zip(0..).flat_map(|(troop, nth)| troop.members.clone().map(move |_| nth)).collect();
        let steps = rules.timing.clauses.iter().map(|clause| clause.steps.len()).max().unwrap_or(0);
        let mut encounter = Self {
            last_round: scenario.rounds.limit(),
            needs: effects.needs | traits.needs,
            initiative_die: Total::new(rules.options.initiative.die),
            morale_dice: Total::new(rules.options.morale.roll),
            moment_parts: 3 + steps.max(1),
            target_mask: TimingKey::mask_for_targets(&rules.timing),
            last_timed_round: rules.timing.last_distinct_round + 1,
            movement_starts: rules.timing.movement_starts.constant(),
            settled_after: rules.timing.last_distinct_round.max(traits.last_distinct_round).max(1),
            period: period as u16 * if traits.can_slow { 2 } else { 1 },
            measures: Measures::new(&scenario, traits.can_drain),
            flank,
            even_room: BySide::with(|side| ground::even_room(&scenario, &rules, side, !flank.is_empty())),
            troop_of,
            lines,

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
        if !encounter.needs.intersects(Needs::LOTS) {
            encounter.ties.clear();
        }

        Ok(encounter)
    }

    fn needs_of_the_setting(&self) -> Needs {
        let (scenario, rules, troops) = (&self.scenario, &self.rules, &self.troops);
        let initiative = &rules.options.initiative;
        let times_morale = rules.timing.main_clauses().iter().any(|clause| clause.covers(Activity::Morale));
        let crowds = |side: Side| ground::can_crowd(scenario, rules, side, self.even_room[side.other()]);
        let can_crowd = rules.options.attacks.surround && Side::BOTH.into_iter().any(crowds);
        let bleeds_oddly = rules.options.dying.bleeds.as_ref().is_some_and(|bleeds| bleeds.constant().is_none());
        let watches_melee = |troop: &Troop| troop.missile.is_some() || troop.holds_spell && !troop.magic.is_empty();
        let takes_several = |castable: &Castable| {
            let delivery = castable.effect.as_ref().map(|(delivery, _)| delivery);
            castable.is_helpful
                || delivery.is_some_and(|delivery| delivery.targets.is_some() || delivery.area.is_some())
        };
        let order_matters = can_crowd
            || scenario.width.is_some()
            || troops.iter().any(|troop| troop.turning_level.is_some())
            || scenario.morale && self.bands.iter().any(|band| band.role == Role::Hireling)
            || troops.iter().flat_map(|troop| &troop.magic).any(takes_several);
        // One spell that is ordered, or one missile at one foe, leaves nothing to weigh.
        let has_options = |troop: &Troop| {
            let unordered = troop.magic.iter().any(|own| !own.opens_its_list || own.is_endless);
            unordered || troop.has_choices && self.size() > 2 || troop.missile.is_some() && troop.melee.is_some()
        };
        let starts_hurt = scenario.everyone().flat_map(|one| &one.wounds).any(|&wounds| wounds > 0);
        let weighs_wounds = starts_hurt || scenario.width.is_some() || troops.iter().any(has_options);
        let acts_early = |troop: &Troop| {
            let triggers = troop.opening_modifiers.triggers;
            triggers.has(Trigger::Declaring) || triggers.has(Trigger::Always)
        };
        Needs::PRELUDE.when(scenario.surprise || scenario.reaction)
            | Needs::EARLY_TRIGGERS.when(troops.iter().any(acts_early))
            | (Needs::MORALE | Needs::FULL_HIT_POINTS | Needs::TIMED_MORALE.when(times_morale)).when(scenario.morale)
            | Needs::ODD_INITIATIVE.when(initiative.die.count != 1 || initiative.once || initiative.reroll_ties)
            | Needs::ODD_INITIATIVE.when(scenario.wins_initiative.is_some())
            | Needs::HOUSE_ATTACKS.when(rules.options.attacks.are_unusual() || rules.timing.reads(Fact::Damage))
            | Needs::LIVE_TIMING.when(rules.timing.is_live())
            | Needs::ODD_DYING.when(bleeds_oddly)
            | Needs::BLEEDING.when(rules.options.dying.bleeds.is_some() && troops.iter().any(Troop::can_be_down))
            | Needs::SHIELDS.when(troops.iter().any(|troop| troop.shield_stops > 0 || troop.slings_its_shield))
            | Needs::RETREAT.when(troops.iter().any(|troop| troop.retreats_at.is_some()))
            | Needs::CROWD.when(can_crowd)
            | Needs::CORRIDOR.when(scenario.width.is_some())
            | Needs::LOTS.when(order_matters && !self.ties.is_empty())
            | Needs::MOVING_BACK.when(troops.iter().any(|troop| troop.moves_back))
            | Needs::MELEE_LINKS.when(rules.timing.reads(Fact::Engaged) || troops.iter().any(watches_melee))
            | Needs::CHANGING_WEAPONS.when(troops.iter().any(|troop| troop.missile.is_some() && troop.melee.is_some()))
            | Needs::PLANS.when(!self.starts_in_reach())
            | Needs::FULL_HIT_POINTS.when(weighs_wounds)
            | Needs::WEAKEST.when(scenario.everyone().any(|one| one.orders.aims.contains(&Some(Aim::Weakest))))
            | Needs::ARRIVALS.when(scenario.combatants.iter().any(|one| one.arrives > 1))
    }

    /// The names of the conditions that could hamper someone who still fights, long after this fight is over.
    pub fn ailments(&self) -> impl Iterator<Item = &str> {
        let is_timed = |which: TraitId| {
            let mut all = self.effects.iter().flat_map(|effect| &effect.rule.consequences);
            all.any(
                |own| matches!(*own, Consequence::Condition { which: given, rounds: Some(_), .. } if given == which),
            )
        };
        let lasting =
            self.traits.conditions.iter().filter(move |&&own| self.scenario.traits[own].lasts > 0 || is_timed(own));
        let all = lasting.map(|&own| &self.scenario.traits[own]);
        all.filter(|own| !own.is_welcome() && own.modifiers().incapacity == Incapacity::None).map(|own| &*own.name)
    }

    /// Each further rank is 10 feet further back. Fronts that are nearer than 10 feet count as 10
    /// apart, so that a second rank is always out of reach.
    pub fn first_place(&self, combatant: &Combatant) -> Inches {
        let depth = REACH * (Inches::from(combatant.rank) - 1);
        match combatant.side {
            Side::First => -depth,
            Side::Second => REACH.max(FOOT * self.scenario.distance) + depth,
        }
    }

    pub fn starts_in_reach(&self) -> bool {
        FOOT * self.scenario.distance <= REACH && self.scenario.combatants.iter().all(|one| one.rank == 1)
    }

    pub fn troop(&self, id: Id) -> &Troop {
        &self.troops[usize::from(self.troop_of[usize::from(id)])]
    }

    /// What the scenario says of a figure.
    pub fn combatant(&self, id: Id) -> &Combatant {
        self.scenario.combatant(self.troop_of[usize::from(id)].into())
    }

    /// A figure's number within its group, counted from 1.
    pub fn number_in_group(&self, id: Id) -> u16 {
        id - self.troop(id).members.start + 1
    }

    /// Which initiative die is a figure's own.
    pub fn roller(&self, id: Id) -> usize {
        match self.rules.options.initiative.rolled_by {
            RolledBy::Side => self.troop(id).side as usize,
            RolledBy::Group => self.troop_of[usize::from(id)].into(),
            RolledBy::Combatant => id.into(),
        }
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
        self.troop_of.len()
    }

    pub fn measures(&self) -> &Measures {
        &self.measures
    }

    /// Whether everyone's hit points have a say in how a round is planned.
    pub fn plans_by_hit_points(&self) -> bool {
        self.needs.intersects(Needs::LIVE_TIMING | Needs::WEAKEST)
    }

    /// The length of a trial's outcome.
    pub fn counters(&self) -> usize {
        self.measures.counters
    }
}
