//! Building troops from combatants, sharing the tables that they have in common.

use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::traits::{Kinds, Traits};
use super::troop::{Attack, Castable, Profile, Routines, Troop, Weapon};
use crate::dice::Roll;
use crate::engine::rules::area::Area;
use crate::engine::rules::defence::ArmourClasses;
use crate::engine::state::{FOOT, Id, Inches, REACH};
use crate::engine::timing::TimingKey;
use crate::error::Fault;
use crate::limits;
use crate::names;
use crate::rules::{Activity, Fact, Ruleset};
use crate::scenario::{Combatant, HitPoints, Item, Magic, Melee, Reach, Role, Scenario, Shooting};
use crate::sides::{BySide, Side};
use crate::tables::{AgainstArmour, Rate, SaveKind, SetAgainst, Training};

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

fn edge(is_blunt: bool) -> &'static str {
    if is_blunt { "blunt" } else { "edged" }
}

impl<'a> TroopBuilder<'a> {
    pub fn new(scenario: &'a Scenario, rules: &'a Ruleset, traits: &'a Traits) -> Self {
        let can_be_swept =
            BySide::with(|side| scenario.on_side(side).any(|one| one.training.hit_dice().is_under_one()));
        let (effects, profiles, known_profiles) = Default::default();
        Self { scenario, rules, traits, effects, profiles, known_profiles, can_be_swept }
    }

    /// Real inches in an inch of the game.
    fn inch(&self, feet_outdoors: i32) -> f64 {
        f64::from(FOOT * if self.scenario.outdoors { feet_outdoors } else { 10 })
    }

    pub fn troop(&mut self, combatant: &Combatant, first: Id, band: u16) -> Troop {
        use SaveKind::{Breath, Petrification, Poison, Spell, Wand};
        let (options, class) = (&self.rules.options, combatant.class);
        // An inch of movement a round is a tenth as far in a segment.
        let walk = f64::from(combatant.movement) * self.inch(options.movement.outdoor_inch) / 10.0;
        let charge = match (self.scenario.outdoors, combatant.quadruped || combatant.mounted) {
            (false, _) => options.charge.indoors,
            (true, false) => options.charge.outdoors,
            (true, true) => options.charge.outdoors_quadruped,
        };
        let ranges = combatant
            .shooting
            .as_ref()
            .map_or([0.0; 3], |Shooting { missile, .. }| [missile.short, missile.medium, missile.long]);
        let weapon = combatant.melee.as_ref().and_then(|melee| melee.weapon.as_ref());
        let magic: Vec<Castable> = combatant.magic.iter().map(|magic| self.castable(combatant, magic)).collect();
        let has = |activity: &Activity| magic.iter().any(|castable| castable.activity == *activity);
        // DMG 64: a quarter, half, three quarters and nine tenths hidden.
        let hidden = |percent: u8, worth: [i8; 4]| {
            [25, 50, 75, 90].iter().zip(worth).rfind(|(from, _)| percent >= **from).map_or(0, |(_, worth)| worth)
        };
        let sweeps = options.attacks.sweeps
            && class.is_some_and(|class| class.is_fighter())
            && combatant.level > 1
            && self.can_be_swept[combatant.side.other()];
        Troop {
            members: first..first + combatant.count as Id,
            band,
            orders: combatant.orders.clone(),
            rolled_hit_points: match combatant.hit_points {
                HitPoints::Rolled(roll) if roll.count > 0 => Some(self.effects.total(roll)),
                _ => None,
            },
            hit_dice: (8.0 * combatant.training.hit_dice().dice()) as u32,
            is_leader: combatant.leader,
            armour_classes: ArmourClasses::new(combatant, options.charge.armour_penalty),
            armour_type: combatant.armour.map_or(0, |armour| armour.kind as u8),
            cover: hidden(combatant.cover, [2, 4, 7, 10]) + hidden(combatant.concealment, [1, 2, 3, 4]),
            parry: combatant.strength.to_hit().max(0) as i8,
            saves: [Poison, Petrification, Wand, Breath, Spell].map(|kind| combatant.save(kind, 0)),
            attack_base: self.attack_base(combatant),
            worse_bases: (0..if self.traits.can_drain { combatant.level } else { 0 })
                .map(|lost| (self.matrix(combatant.training.drained(lost)) - self.matrix(combatant.training)) as i8)
                .collect(),
            kinds: self.kinds(combatant),
            traits: combatant.traits.iter().copied().filter(|&id| self.traits[id].bit == 0).collect(),
            idle_key: self.key(combatant, Activity::Idle, &[], 1, false),
            melee: combatant.melee.as_ref().map(|melee| self.melee(combatant, melee)),
            missile: combatant.shooting.as_ref().map(|shooting| self.missile(combatant, shooting)),
            measured_magic: [Activity::Spell, Activity::Device].into_iter().find(has),
            magic,
            walk: walk.round() as Inches,
            charge: (walk * charge).round() as Inches,
            ranges: ranges.map(|inches| (inches * self.inch(options.missiles.outdoor_inch)) as Inches),
            set_against: weapon.map_or(SetAgainst::Never, |weapon| {
                if options.charge.narrow_set_weapons { weapon.set_narrow } else { weapon.set_broad }
            }),
            has_lance: combatant.mounted && weapon.is_some_and(|weapon| weapon.lance),
            has_pole_arm: weapon.is_some_and(|weapon| weapon.second_row),
            sweep: sweeps.then(|| Routines::new(Rate::new(combatant.level.into(), 1))),
            is_swept: combatant.training.hit_dice().is_under_one(),
            // PHB 27: double at levels 1 to 4, and once more for each four levels, up to five times.
            backstab: combatant.thief_level().map_or(0, |level| 2 + i32::from(level.clamp(1, 16) - 1) / 4),
            needs_room_to_shoot: combatant.shooting.as_ref().is_some_and(|shooting| shooting.missile.needs_room),
            surges: self.surge(combatant) != 0.0,
            holds_spell: combatant.holds_spell.unwrap_or(options.casting.hold_when_reached),
            moves_back: combatant.moves_back && options.movement.back_after_acting,
            turning_level: combatant
                .turning_level()
                .filter(|_| self.scenario.on_side(combatant.side.other()).any(|foe| foe.undead_kind().is_some())),
            undead: combatant.undead_kind(),
            stays_back: class.is_some_and(|class| class.stays_back),
            friendly_fire: combatant.friendly_fire,
            numbers: self.numbers(combatant).collect(),
        }
    }

    fn kinds(&self, combatant: &Combatant) -> Kinds {
        let switches = [("undead", combatant.undead), ("person", combatant.person)];
        let of_traits = combatant.traits.iter().flat_map(|&id| &self.scenario.traits[id].kinds).map(String::as_str);
        self.traits.words.kinds(switches.iter().filter(|(_, on)| *on).map(|(word, _)| *word).chain(of_traits))
    }

    /// What an attack counts as: a weapon, some words of its own, each plus up to its own, and its wielder.
    fn attack_kinds(&self, combatant: &Combatant, words: &[&str], plus: i32, is_silver: bool) -> Kinds {
        let pluses = (1..=plus).map(|plus| format!("+{plus}"));
        let words = words.iter().copied().chain(["weapon"]).chain(is_silver.then_some("silver")).map(names::squash);
        self.traits.words.kinds(pluses.chain(words)).and(self.kinds(combatant))
    }

    fn numbers(&self, combatant: &Combatant) -> impl Iterator<Item = f64> {
        let own = |name: &String| combatant.numbers.iter().find(|(own, _)| own == name).map(|&(_, value)| value);
        self.rules.timing.numbers.iter().map(move |(name, default)| own(name).unwrap_or(*default))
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
        wielded: &[(Fact, f64)],
        attacks: u8,
        separate: bool,
    ) -> TimingKey {
        let class_bonus =
            combatant.class.filter(|_| self.rules.options.initiative.class_bonuses).map_or(0, |class| class.initiative);
        let own: [(Fact, f64); 12] = [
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
        own.iter().chain(wielded).for_each(|&(fact, value)| facts[fact as usize] = value);
        facts.extend(self.numbers(combatant));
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

    fn attack_base(&self, combatant: &Combatant) -> i32 {
        combatant.thac0.unwrap_or(self.matrix(combatant.training))
    }

    fn matrix(&self, training: Training) -> i32 {
        let every_level = self.rules.options.attacks.fighters_every_level;
        match training {
            Training::Class(class, level) if every_level && class.is_fighter() => 21 - i32::from(level.min(17)),
            training => training.attack_base(),
        }
    }

    fn attacks(&mut self, combatant: &Combatant, routine: &[[Roll; 2]], bonuses: &Bonuses) -> Vec<Attack> {
        let mut against_armour = [0; 16];
        if self.rules.options.attacks.against_armour {
            against_armour[2..=10].copy_from_slice(&bonuses.against_armour.0);
        }
        let attack = |rolls: &[Roll; 2]| Attack {
            base: self.attack_base(combatant),
            to_hit: bonuses.to_hit + combatant.to_hit,
            against_armour,
            damage: rolls.map(|roll| self.effects.total(roll.raised(bonuses.damage + combatant.damage_bonus))),
            least_damage: rolls[0].least().clamp(0, 1),
            kinds: bonuses.kinds,
        };
        routine.iter().map(attack).collect()
    }

    fn melee(&mut self, combatant: &Combatant, melee: &Melee) -> Weapon {
        let wielded = [
            (Fact::Speed, melee.speed.map_or(0.0, |speed| speed.0.into())),
            (Fact::Length, melee.length),
            (Fact::Plus, melee.plus.into()),
            (Fact::TwoHanded, melee.weapon.as_ref().is_some_and(|weapon| weapon.two_handed).into()),
            (Fact::Armed, melee.speed.is_some().into()),
            (Fact::Natural, melee.speed.is_none().into()),
        ];
        let separate = melee.speed.is_none() && self.rules.options.separate_natural_attacks;
        let bonuses = Bonuses {
            // A specialist has +1 and +2 (UA 18).
            to_hit: combatant.strength.to_hit() + melee.plus + i32::from(combatant.is_specialised),
            damage: combatant.strength.damage() + melee.plus + 2 * i32::from(combatant.is_specialised),
            against_armour: melee.weapon.as_ref().map(|weapon| weapon.against_armour).unwrap_or_default(),
            kinds: match &melee.weapon {
                Some(own) => {
                    self.attack_kinds(combatant, &["blow", &own.name, edge(own.blunt)], melee.plus, melee.is_silver)
                }
                None => self.attack_kinds(combatant, &["blow"], combatant.training.natural_plus(), false),
            },
        };
        Weapon {
            key: self.key(combatant, Activity::Blow, &wielded, melee.routine.len() as u8, separate),
            routines: Routines::new(melee.rate),
            attacks: self.attacks(combatant, &melee.routine, &bonuses),
            timed_as: if separate { melee.routine.len() as u32 } else { 1 },
            may_be_useless: self.traits.can_ward_off(bonuses.kinds),
        }
    }

    /// Dexterity helps a missile, and Strength does not (DMG 63-64).
    fn missile(&mut self, combatant: &Combatant, Shooting { missile, plus, is_silver }: &Shooting) -> Weapon {
        let reaction = combatant.dexterity.reaction;
        let wielded = [(Fact::MissileDex, reaction.into()), (Fact::Plus, (*plus).into())];
        let bonuses = Bonuses {
            to_hit: reaction + plus,
            damage: *plus,
            against_armour: missile.against_armour,
            kinds: self.attack_kinds(
                combatant,
                &["missile", &missile.name, edge(missile.blunt), if missile.hurled { "hurled" } else { "" }],
                *plus,
                *is_silver,
            ),
        };
        Weapon {
            key: self.key(combatant, Activity::Shot, &wielded, 1, false),
            routines: Routines::new(missile.rate),
            attacks: self.attacks(combatant, &[[missile.damage, missile.damage_large]], &bonuses),
            timed_as: 1,
            may_be_useless: self.traits.can_ward_off(bonuses.kinds),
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
            // Like turning, it goes by the dice and takes no time.
            Item::Breath => (Activity::Turning, 0),
        };
        let time = if ruled_time > 0 && !magic.time_given { Some(ruled_time) } else { magic.time };
        let (usual_save, kind) = match activity {
            Activity::Device => (SaveKind::Wand, "magic"),
            Activity::Turning => (SaveKind::Breath, "breath"),
            _ => (SaveKind::Spell, "magic"),
        };
        let effect = magic.delivery.as_ref().map(|delivery| {
            let kinds = self.traits.words.kinds(delivery.effect.kinds.iter().map(String::as_str).chain([kind]));
            (delivery.clone(), self.effects.add(&magic.name, &delivery.effect, magic.caster_level, usual_save, kinds))
        });
        let area = self.area(magic);
        Castable {
            item: magic.item,
            activity,
            key: self.key(combatant, activity, &[(Fact::SpellLevel, magic.spell_level.into())], 1, false),
            time: self.effects.total(time.map_or(devices.potion, |time| Roll::fixed(time.into()))),
            spell_level: magic.spell_level,
            is_memorised: magic.is_memorised,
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
        Some(Area::new(area.shape, size, area.width.as_ref().map_or(size, inches)))
    }
}
