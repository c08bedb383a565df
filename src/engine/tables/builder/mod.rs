//! Building troops from combatants, sharing the tables that they have in common.

mod arms;
mod magic;
mod timing;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::armour::{ArmourClasses, Edge, Exposure};
use super::effects::Effects;
use super::traits::Traits;
use super::troop::{Profile, Routines, Troop, Wits};
use super::units::{FOOT, Id, Inches, Kinds, MagicSet};
use crate::formula::Formula;
use crate::rules::{Activity, CreatureFact, CreatureFacts, Dying, Ruleset};
use crate::scenario::{Combatant, HitPoints, Modifiers, Role, Scenario, Shooting};
use crate::sides::BySide;
use crate::tables::{Rate, SaveKind, SetAgainst, Size, Training};
use timing::InHand;

/// Farther than any two figures can be apart.
const ANY_RANGE: Inches = Inches::MAX / 4;

pub struct TroopBuilder<'a> {
    scenario: &'a Scenario,
    rules: &'a Ruleset,
    traits: &'a Traits,
    pub effects: Effects,
    pub profiles: Vec<Profile>,
    known_profiles: FxHashMap<Vec<u64>, u16>,
    can_be_swept: BySide<bool>,
}

impl<'a> TroopBuilder<'a> {
    pub fn new(scenario: &'a Scenario, rules: &'a Ruleset, traits: &'a Traits) -> Self {
        let can_be_swept =
            BySide::with(|side| scenario.ever_on_side(side).any(|one| one.training.hit_dice().is_under_one()));
        let (effects, profiles, known_profiles) = Default::default();
        Self { scenario, rules, traits, effects, profiles, known_profiles, can_be_swept }
    }

    /// Real inches in an inch of the game.
    fn inch(&self, feet_outdoors: i32) -> f64 {
        f64::from(FOOT * if self.scenario.outdoors { feet_outdoors } else { 10 })
    }

    pub fn troop(&mut self, nth: usize, first: Id, band: u16) -> Troop {
        use SaveKind::{Breath, Petrification, Poison, Spell, Wand};
        let (scenario, combatant) = (self.scenario, self.scenario.combatant(nth));
        let summoner = nth.checked_sub(scenario.combatants.len()).map(|nth| scenario.summoned[nth].by);
        let (options, class) = (&self.rules.options, combatant.class);
        // An inch of movement a round is a tenth as far in a segment.
        let inches = combatant.movement.max(if self.scenario.outdoors { combatant.flight } else { 0 });
        let walk = f64::from(inches) * self.inch(options.movement.outdoor_inch) * options.movement.rate / 10.0;
        let marksman = combatant.shooting.as_ref().and_then(|shooting| shooting.specialist);
        let at_range = |range: usize| {
            let [to_hit, damage] = marksman.map_or([0; 2], |own| own.bonuses(range));
            let to_hit = to_hit + options.missiles.by_range[range.saturating_sub(1)];
            let without_dexterity = combatant.shooting.as_ref().is_some_and(|shooting| shooting.missile.boulder);
            let exposure = Exposure { to_a_missile: true, without_dexterity, ..Exposure::default() };
            Edge { to_hit, damage, damage_times: 1 + i32::from(range == 0), exposure }
        };
        let facts = combatant.facts(0);
        let dying = &options.dying;
        let [falls_at, killed_at, dies_at] =
            [(&dying.falls_at, false), (&dying.dies_at, false), (&dying.dies_at, true)].map(
                |(formula, is_bleeding)| {
                    let mut facts = facts;
                    facts[Dying::BLEEDING] = is_bleeding.into();
                    self.reckon(combatant, formula, &facts, -100..=0).unwrap_or(0)
                },
            );
        let shield = combatant.armour.filter(|armour| armour.shield != 0);
        let attack_base = self.attack_base(combatant);
        let charge = match (self.scenario.outdoors, combatant.quadruped || combatant.mounted) {
            (false, _) => options.charge.indoors,
            (true, false) => options.charge.outdoors,
            (true, true) => options.charge.outdoors_quadruped,
        };
        let parts = combatant.traits.iter().flat_map(|&id| &self.scenario.traits[id].parts);
        let leap = parts.filter_map(|part| part.leaps).max().map_or(0, |feet| feet * FOOT / 10);
        let ranges = combatant
            .shooting
            .as_ref()
            .map_or([0.0; 3], |Shooting { missile, .. }| [missile.short, missile.medium, missile.long]);
        let weapon = combatant.melee.as_ref().and_then(|melee| melee.weapon.as_ref());
        let (magic, measured_magic) = self.magic(combatant);
        // DMG 64: a quarter, half, three quarters and nine tenths hidden.
        let hidden = |percent: u8, worth: [i8; 4]| {
            [25, 50, 75, 90].iter().zip(worth).rfind(|(from, _)| percent >= **from).map_or(0, |(_, worth)| worth)
        };
        let sweeps = options.attacks.sweeps
            && class.is_some_and(|class| class.is_fighter())
            && combatant.level > 1
            && self.can_be_swept[combatant.side.other()];
        let turning_level = combatant
            .turning_level()
            .filter(|_| self.scenario.ever_on_side(combatant.side.other()).any(|foe| foe.undead_kind().is_some()));
        Troop {
            members: first..first + combatant.count as Id,
            band,
            side: combatant.side,
            is_summoned: summoner.is_some(),
            spells: combatant.spells().map(MagicSet::nth).collect(),
            counts_for: summoner.unwrap_or(nth) as u16,
            conditions: combatant.traits.iter().map(|&id| self.traits[id].bit).collect(),
            delays: combatant.orders.delays.clone(),
            rolled_hit_points: match combatant.hit_points {
                HitPoints::Rolled(roll) if roll.count > 0 => Some(self.effects.total(roll)),
                _ => None,
            },
            hit_dice: (8.0 * combatant.training.hit_dice().dice()) as u32,
            level: combatant.level,
            facts,
            falls_at: falls_at as i8,
            killed_at,
            dies_at,
            slings_its_shield: shield.is_some()
                && combatant.shooting.as_ref().is_some_and(|own| own.missile.two_handed),
            shield_stops: shield.map_or(0, |own| options.attacks.shield_stops[own.shield_size as usize - 1]),
            is_leader: combatant.leader,
            armour_classes: ArmourClasses::new(combatant, options.charge.armour_penalty),
            armour_types: combatant
                .armour
                .map_or([0; 2], |own| [own.kind as u8, own.kind as u8 + u8::from(own.shield != 0)]),
            cover: hidden(combatant.cover, [2, 4, 7, 10]) + hidden(combatant.concealment, [1, 2, 3, 4]),
            parry: combatant.strength_bonuses()[0].max(0) as i8,
            saves: [Poison, Petrification, Wand, Breath, Spell].map(|kind| combatant.save(kind, 0)),
            attack_base,
            worse_bases: (0..if self.traits.can_drain { combatant.level } else { 0 })
                .map(|lost| (self.matrix(combatant, lost) - self.matrix(combatant, 0)) as i8)
                .collect(),
            kinds: self.kinds(combatant),
            traits: combatant.traits.iter().copied().filter(|&id| self.traits[id].bit.is_empty()).collect(),
            parts: Default::default(),
            idle_key: self.key(combatant, Activity::Idle, InHand::default(), 1, false),
            melee: combatant.melee.as_ref().map(|melee| self.melee(combatant, melee)),
            missile: combatant.shooting.as_ref().map(|shooting| self.missile(combatant, shooting)),
            measured_magic,
            magic,
            walk: walk.round() as Inches,
            charge: ((walk * charge).round() as Inches).max(leap),
            ranges: ranges.map(|inches| (inches * self.inch(options.missiles.outdoor_inch)) as Inches),
            point_blank: marksman.map(|own| own.point_blank * FOOT).filter(|&inches| inches > 0).unwrap_or(-1),
            by_range: std::array::from_fn(at_range),
            ammunition: combatant.shooting.as_ref().and_then(|shooting| shooting.ammunition),
            strikes_within: match options.movement.strike_within {
                _ if !options.movement.strike_after_closing => -ANY_RANGE,
                1.0 => ANY_RANGE,
                share => (10.0 * share * walk.round()) as Inches,
            },
            set_against: weapon.map_or(SetAgainst::Never, |weapon| {
                if options.charge.narrow_set_weapons { weapon.set_narrow } else { weapon.set_broad }
            }),
            has_lance: combatant.mounted && weapon.is_some_and(|weapon| weapon.lance),
            has_pole_arm: weapon.is_some_and(|weapon| weapon.second_row),
            sweep: sweeps.then(|| Routines::new(Rate::new(combatant.level.into(), 1))),
            is_swept: combatant.training.hit_dice().is_under_one(),
            backstab: combatant
                .thief_level()
                .and_then(|level| {
                    let mut facts = facts;
                    facts[CreatureFact::Level as usize] = level.max(1).into();
                    self.reckon(combatant, &options.attacks.backstab, &facts, 1..=100)
                })
                .unwrap_or(0),
            needs_room_to_shoot: combatant.shooting.as_ref().is_some_and(|shooting| shooting.missile.needs_room),
            surges: self.surge(combatant) != 0.0,
            holds_spell: combatant.holds_spell.unwrap_or(options.casting.hold_when_reached),
            moves_back: combatant.moves_back && options.movement.back_after_acting,
            turning_level,
            undead: combatant.undead_kind(),
            wits: Wits::of(combatant.intelligence),
            minds_lives: Wits::of(combatant.intelligence) == Wits::Sharp && combatant.role != Role::Monster,
            has_choices: !combatant.magic.is_empty() || combatant.shooting.is_some() || turning_level.is_some(),
            opening_modifiers: Modifiers::NONE,
            retreats_at: combatant.retreats_at.map(|share| {
                let friends: usize = self.scenario.on_side(combatant.side).map(|one| one.count).sum();
                (share * friends as f64 - 1e-9).ceil().max(1.0) as u16
            }),
            stays_back: class.is_some_and(|class| class.stays_back),
            friendly_fire: combatant.friendly_fire,
            numbers: self.numbers(combatant, &InHand::default()),
        }
    }

    fn kinds(&self, combatant: &Combatant) -> Kinds {
        let switches = [
            ("evil", combatant.is_evil),
            ("good", combatant.is_good),
            ("large", combatant.size == Size::Large),
            ("flying", combatant.flight > 0),
        ];
        let of_traits = combatant.traits.iter().flat_map(|&id| &self.scenario.traits[id].kinds).map(String::as_str);
        let given = switches.iter().filter(|(_, on)| *on).map(|(word, _)| *word);
        self.traits.words.kinds(combatant.kind_names().chain(given)) | self.traits.words.kinds(of_traits)
    }

    /// One of the ruleset's formulas of a combatant, if it has that one.
    fn reckon(
        &mut self,
        combatant: &Combatant,
        formula: &Option<Formula>,
        facts: &CreatureFacts,
        within: RangeInclusive<i32>,
    ) -> Option<i32> {
        combatant.reckon(formula.as_ref()?, facts, within).map_err(|fault| self.effects.faults.push(fault)).ok()
    }

    fn attack_base(&mut self, combatant: &Combatant) -> i32 {
        combatant.thac0.unwrap_or_else(|| self.matrix(combatant, 0))
    }

    fn matrix(&mut self, combatant: &Combatant, levels_lost: u8) -> i32 {
        let options = &self.rules.options.attacks;
        self.reckon(combatant, &options.thac0, &combatant.facts(levels_lost), -100..=1000).unwrap_or(
            match combatant.training.drained(levels_lost) {
                Training::Class(class, level) if options.fighters_every_level && class.is_fighter() => {
                    21 - i32::from(level.min(17))
                }
                training => training.attack_base(),
            },
        )
    }
}
