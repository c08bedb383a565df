//! Building troops from combatants, sharing the tables that they have in common.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::armour::{ArmourClasses, Edge, Exposure};
use super::effects::Effects;
use super::ground::Area;
use super::timing_key::TimingKey;
use super::traits;
use super::traits::Traits;
use super::troop::{Attack, Castable, Profile, Routines, Troop, Weapon, Wits};
use super::units::{FOOT, Id, Inches, Kinds, MagicSet, REACH};
use crate::dice::Roll;
use crate::error::Fault;
use crate::formula::Formula;
use crate::rules::{Activity, CreatureFact, CreatureFacts, Dying, Fact, Ruleset};
use crate::scenario::{
    Combatant, HitPoints, Item, Magic, Melee, Modifiers, OffHand, Reach, Recipient, Role, Scenario, Shooting,
};
use crate::sides::{BySide, Side};
use crate::tables::{AgainstArmour, Rate, SaveKind, SetAgainst, Size, Training};
use crate::{limits, names};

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

/// What a weapon adds to the attacks made with it.
struct Bonuses {
    to_hit: i32,
    damage: i32,
    against_armour: AgainstArmour,
    kinds: Kinds,
}

/// A weapon or spell, as timing formulas know it.
#[derive(Clone, Copy, Default)]
struct InHand<'a> {
    name: &'a str,
    facts: &'a [(Fact, f64)],
    numbers: &'a [(String, f64)],
}

fn edge(is_blunt: bool) -> &'static str {
    if is_blunt { "blunt" } else { "edged" }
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
        let mut magic: Vec<Castable> = combatant.magic.iter().map(|magic| self.castable(combatant, magic)).collect();
        let marks = |own: &Castable| {
            (
                own.effect.as_ref().map(|(delivery, effect)| (Arc::as_ptr(delivery), *effect)),
                own.item,
                own.range,
                own.is_memorised,
            )
        };
        for nth in 0..magic.len() {
            magic[nth].copies = (0..magic.len())
                .filter(|&other| marks(&magic[other]) == marks(&magic[nth]))
                .map(MagicSet::nth)
                .collect();
        }
        let first_of = |is_wanted: fn(&Magic) -> bool| {
            let wanted = || magic.iter().zip(&combatant.magic).filter(|(_, own)| is_wanted(own));
            [Activity::Spell, Activity::Device]
                .into_iter()
                .find(|&activity| wanted().any(|(own, _)| own.activity == activity))
        };
        let measured_magic = first_of(|own| !own.is_carried()).or_else(|| first_of(Magic::is_cast));
        for activity in measured_magic.into_iter().chain([Activity::Potion]) {
            let first = magic.iter_mut().zip(&combatant.magic).find(|(own, _)| own.activity == activity);
            first.into_iter().for_each(|(castable, own)| castable.opens_its_list = !own.is_carried());
        }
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

    /// What an attack counts as: a weapon, some words of its own, each plus up to its own, and its wielder.
    fn attack_kinds(&self, combatant: &Combatant, words: &[&str], plus: i32, bane: Option<&str>) -> Kinds {
        let pluses = (1..=plus).map(|plus| format!("+{plus}"));
        let words = words.iter().copied().chain(["weapon"]).chain(bane).map(names::squash);
        self.traits.words.kinds(pluses.chain(words)) | self.kinds(combatant)
    }

    /// The combatant's own, or else its weapon's, or else the ruleset's.
    fn numbers(&self, combatant: &Combatant, in_hand: &InHand) -> Vec<f64> {
        let own = |name: &String| combatant.numbers.iter().find(|(own, _)| own == name).map(|&(_, value)| value);
        let number = |(name, default): &(String, f64)| own(name).or(self.of_weapon(in_hand, name)).unwrap_or(*default);
        self.rules.timing.numbers.iter().map(number).collect()
    }

    fn of_weapon(&self, in_hand: &InHand, number: &str) -> Option<f64> {
        self.rules.options.weapons.number(in_hand.name, in_hand.numbers, number)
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

    fn surge(&self, combatant: &Combatant) -> f64 {
        combatant
            .class
            .filter(|_| self.rules.options.initiative.class_bonuses)
            .map_or(0.0, |class| class.first_spell_initiative.into())
    }

    /// Combatants that no formula can tell apart share a profile, and so share their timings.
    fn key(
        &mut self,
        combatant: &Combatant,
        activity: Activity,
        in_hand: InHand,
        attacks: u8,
        separate: bool,
    ) -> TimingKey {
        let class_bonus =
            combatant.class.filter(|_| self.rules.options.initiative.class_bonuses).map_or(0, |class| class.initiative);
        let own: [(Fact, f64); 13] = [
            (Fact::Hd, combatant.training.hit_dice().dice()),
            (Fact::Dex, combatant.dexterity.score.into()),
            (Fact::Reaction, combatant.dexterity.reaction.into()),
            (Fact::Bonus, (combatant.initiative_bonus + class_bonus).into()),
            (Fact::Level, combatant.level.into()),
            (Fact::Size, (combatant.size as u8).into()),
            (Fact::Player, (combatant.role == Role::Player).into()),
            (Fact::Leader, combatant.leader.into()),
            (Fact::FirstSide, (combatant.side == Side::First).into()),
            (Fact::Str, combatant.strength.score.into()),
            (Fact::Move, combatant.movement.into()),
            (Fact::Ac, combatant.ac.0.into()),
            (Fact::Armour, combatant.armour.map_or(10, |armour| armour.kind).into()),
        ];
        let mut facts = vec![0.0; Fact::NAMES.len()];
        own.iter().chain(in_hand.facts).for_each(|&(fact, value)| facts[fact as usize] = value);
        facts.extend(self.numbers(combatant, &in_hand));
        facts
            .iter_mut()
            .zip(self.rules.timing.facts_read())
            .filter(|(_, read)| !**read)
            .for_each(|(fact, _)| *fact = 0.0);
        let profile = Profile { facts, attacks, separate, surge: self.surge(combatant) };
        let bits = profile
            .facts
            .iter()
            .chain(&[attacks.into(), separate.into(), profile.surge])
            .map(|fact| fact.to_bits())
            .collect();
        if self.profiles.len() > usize::from(u16::MAX) && self.effects.faults.is_empty() {
            self.effects.faults.push(Fault::new(
                "the scenario is past the limit of 65,536 different weapons and spells in hand",
                "make like combatants a group with `count`",
            ));
        }
        let index = *self.known_profiles.entry(bits).or_insert_with(|| {
            self.profiles.push(profile);
            (self.profiles.len() - 1) as u16
        });
        TimingKey::new(index, activity)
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

    fn attack(&mut self, combatant: &Combatant, rolls: [Roll; 2], bonuses: &Bonuses) -> Attack {
        let mut against_armour = [0; 16];
        if self.rules.options.attacks.against_armour {
            against_armour[2..=10].copy_from_slice(&bonuses.against_armour.0);
        }
        let bonus = bonuses.damage + combatant.damage_bonus;
        Attack {
            base: self.attack_base(combatant),
            to_hit: bonuses.to_hit + combatant.to_hit,
            against_armour,
            damage: rolls.map(|roll| self.effects.total(roll.raised(bonus))),
            bonus,
            least_damage: rolls[0].least().clamp(0, 1),
            kinds: bonuses.kinds,
        }
    }

    /// For a melee weapon, or for claws. `skill` is to hit and to damage.
    fn melee_bonuses(
        &self,
        combatant: &Combatant,
        weapon: Option<&crate::tables::Weapon>,
        (plus, bane): (i32, Option<&str>),
        skill: [i32; 2],
    ) -> Bonuses {
        let [to_hit, damage] = combatant.strength_bonuses();
        Bonuses {
            to_hit: to_hit + plus + skill[0],
            damage: damage + plus + skill[1],
            against_armour: weapon.map(|weapon| weapon.against_armour).unwrap_or_default(),
            kinds: match weapon {
                Some(own) => {
                    let words = ["blow", &own.name, edge(own.blunt), own.item.as_deref().unwrap_or_default()];
                    self.attack_kinds(combatant, &words, plus.max(own.counts_as), bane)
                }
                None => self.attack_kinds(combatant, &["blow"], combatant.training.natural_plus(), None),
            },
        }
    }

    fn melee(&mut self, combatant: &Combatant, melee: &Melee) -> Weapon {
        let weapon = melee.weapon.as_ref();
        let in_hand =
            weapon.map_or(InHand::default(), |own| InHand { name: &own.name, numbers: &own.numbers, facts: &[] });
        let length = self.of_weapon(&in_hand, "length").filter(|_| !combatant.gives("length"));
        let facts = &[
            (Fact::Speed, combatant.speed_under(self.rules).unwrap_or(0.0)),
            (Fact::Length, length.unwrap_or(melee.length)),
            (Fact::Plus, melee.plus.into()),
            (Fact::TwoHanded, weapon.is_some_and(|weapon| weapon.two_handed).into()),
            (Fact::Armed, melee.speed.is_some().into()),
            (Fact::Natural, melee.speed.is_none().into()),
        ];
        let separate = melee.speed.is_none() && self.rules.options.separate_natural_attacks;
        // Two weapons are at -2 and -4, which Dexterity may cancel but never make a bonus (DMG 70).
        let awkward =
            |penalty: i32| (penalty + combatant.dexterity.reaction).min(0) * i32::from(melee.off_hand.is_some());
        let [to_hit, damage] = melee.specialist.map_or([0; 2], |own| own.bonuses(0));
        let bonuses = self.melee_bonuses(combatant, weapon, (melee.plus, melee.bane), [to_hit + awkward(-2), damage]);
        let mut attacks: Vec<Attack> =
            melee.routine.iter().map(|&rolls| self.attack(combatant, rolls, &bonuses)).collect();
        if let Some(second @ OffHand { weapon, plus, bane }) = &melee.off_hand {
            let bonuses = self.melee_bonuses(combatant, Some(weapon), (*plus, *bane), [awkward(-4), 0]);
            attacks.push(self.attack(combatant, second.damage(), &bonuses));
        }
        for (attack, nth) in attacks.iter_mut().zip(1..) {
            attack.kinds |= self.traits.words.kinds([format!("attack{nth}")]);
        }
        let is_by_level =
            self.rules.options.attacks.routines_by_level || combatant.gives("attacks") || melee.specialist.is_some();
        Weapon {
            key: self.key(combatant, Activity::Blow, InHand { facts, ..in_hand }, attacks.len() as u8, separate),
            routines: Routines::new(if is_by_level { melee.rate } else { Rate::ONE }),
            timed_as: if separate { attacks.len() as u32 } else { 1 },
            may_be_useless: attacks.iter().any(|attack| self.traits.can_ward_off(attack.kinds)),
            attacks,
        }
    }

    /// Dexterity helps a missile, and Strength does not (DMG 63-64).
    fn missile(
        &mut self,
        combatant: &Combatant,
        Shooting { missile, plus, bane, specialist, .. }: &Shooting,
    ) -> Weapon {
        let reaction = combatant.dexterity.reaction;
        let in_hand = InHand { name: &missile.name, numbers: &missile.numbers, facts: &[] };
        let speed = self.of_weapon(&in_hand, "speed").unwrap_or(0.0);
        let facts = &[(Fact::MissileDex, reaction.into()), (Fact::Plus, (*plus).into()), (Fact::Speed, speed)];
        let sorts =
            [("hurled", missile.hurled), ("boulder", missile.boulder)].map(|(word, is)| if is { word } else { "" });
        let words = [
            "missile",
            &missile.name,
            edge(missile.blunt),
            sorts[0],
            sorts[1],
            missile.item.as_deref().unwrap_or_default(),
        ];
        let kinds = self.attack_kinds(combatant, &words, missile.counts_as.max(*plus), *bane);
        let bonuses = Bonuses { to_hit: reaction + plus, damage: *plus, against_armour: missile.against_armour, kinds };
        // A volley of spikes, or a specialist's rate, is no part of a ruleset's one shot.
        let is_capped = self.rules.options.missiles.once_a_round && !missile.volley && specialist.is_none();
        Weapon {
            key: self.key(combatant, Activity::Shot, InHand { facts, ..in_hand }, 1, false),
            routines: Routines::new(if is_capped { Rate::ONE } else { missile.rate }),
            attacks: vec![self.attack(combatant, [missile.damage, missile.damage_large], &bonuses)],
            timed_as: 1,
            may_be_useless: self.traits.can_ward_off(kinds),
        }
    }

    fn castable(&mut self, combatant: &Combatant, magic: &Magic) -> Castable {
        let devices = &self.rules.options.devices;
        let (activity, ruled_time) = match magic.item {
            Item::Spell | Item::Scroll => (Activity::Spell, 0),
            Item::Wand => (Activity::Device, devices.wand),
            Item::Staff => (Activity::Device, devices.staff),
            Item::Rod => (Activity::Device, devices.rod),
            Item::Other => (Activity::Device, 0),
            Item::Potion => (Activity::Potion, 0),
            Item::Breath => (Activity::Breath, 0),
            Item::Innate | Item::Thrown => (Activity::Innate, 0),
        };
        let time = if ruled_time > 0 && !magic.time_given { Some(ruled_time) } else { magic.time };
        let (usual_save, kind) = match activity {
            _ if magic.item == Item::Thrown => (SaveKind::Breath, "hurled"),
            Activity::Device => (SaveKind::Wand, "magic"),
            Activity::Breath => (SaveKind::Breath, "breath"),
            _ => (SaveKind::Spell, "magic"),
        };
        let effect = magic.delivery.as_ref().map(|delivery| {
            let level = format!("level{}", magic.book.map_or(magic.spell_level, |spell| spell.level));
            let [name, spell] =
                [&magic.name, magic.book.map_or(&magic.name, |own| &own.name)].map(|own| names::squash(own));
            let kinds = self
                .traits
                .words
                .kinds(delivery.effect.kinds.iter().map(String::as_str).chain([kind, &level, &name, &spell]));
            (delivery.clone(), self.effects.add(&magic.name, &delivery.effect, magic.caster_level, usual_save, kinds))
        });
        let area = self.area(magic);
        let facts =
            &[(Fact::SpellLevel, magic.spell_level.into()), (Fact::Scroll, (magic.item == Item::Scroll).into())];
        let is_helpful = magic.delivery.as_ref().is_some_and(|own| own.on != Recipient::Foe);
        let dispels = magic.delivery.as_deref().is_some_and(traits::dispels);
        Castable {
            is_helpful,
            heals: is_helpful && magic.delivery.as_ref().is_some_and(|own| own.effect.heals()),
            dispels,

            copies: MagicSet::empty(),
            item: magic.item,
            activity,
            key: self.key(combatant, activity, InHand { facts, ..InHand::default() }, 1, false),
            time: self.effects.total(time.map_or(devices.potion, |time| Roll::fixed(time.into()))),
            spell_level: magic.spell_level,
            is_memorised: magic.is_memorised,
            opens_its_list: false,
            is_endless: magic.is_endless,
            is_used_twice: magic.is_used_twice,
            // A breath that has an area starts at the mouth.
            range: if magic.item == Item::Breath && area.is_some() { 1 } else { self.range(magic) },
            area,
            effect,
        }
    }

    /// Outdoors a range is in yards, as a missile's is. A foe in reach is always in range.
    fn range(&mut self, magic: &Magic) -> Inches {
        let inch = self.inch(self.rules.options.missiles.outdoor_inch);
        match &magic.range {
            _ if magic.delivery.as_ref().is_some_and(|delivery| delivery.reach != Reach::Any) => REACH,
            Some(range) => {
                let inches = inch * self.effects.at_level(&magic.name, range, magic.caster_level, 1e9);
                (inches as Inches).clamp(REACH, ANY_RANGE)
            }
            None => ANY_RANGE,
        }
    }

    /// An area stays in feet outdoors (PHB 39).
    fn area(&mut self, magic: &Magic) -> Option<Area> {
        let area = magic.delivery.as_ref()?.area.as_ref()?;
        let mut inches = |feet| {
            let feet = self.effects.at_level(&magic.name, feet, magic.caster_level, limits::DISTANCE as f64);
            ((feet * f64::from(FOOT)) as Inches).max(1)
        };
        let size = inches(&area.size);
        let open = Area::new(area.shape, size, area.width.as_ref().map_or(size, inches));
        let walls = self.scenario.width.filter(|_| self.rules.options.casting.bursts_fill && !self.scenario.outdoors);
        Some(match area.fills.zip(walls) {
            Some((cubic_feet, width)) => open.filling(cubic_feet.into(), width, self.scenario.height),
            None => open,
        })
    }
}
