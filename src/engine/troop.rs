//! A scenario's combatant or group, with every number that play needs worked out in advance.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::state::{Id, Inches};
use crate::dice::{Dice, Purpose, Roll, Slot, Total};
use crate::error::Fault;
use crate::formula::{Facts, Formula, NoDice};
use crate::limits;
use crate::rules::{Deed, Fact, Ruleset};
use crate::scenario::{Combatant, Effect, HitPoints, Item, Magic, Melee, Orders, Scenario, Shooting};
use crate::tables::{AgainstArmour, Rate, SaveKind, SetAgainst, Training};

/// One attack of a routine.
pub struct Strike {
    /// The matrix number for armour class 0.
    pub base: i32,
    pub to_hit: i32,
    /// By armour type; 0 where the target names none.
    pub against_armour: [i8; 16],
    /// To smaller foes, and to large ones.
    pub damage: [Total; 2],
    /// A penalty cannot take a hit's damage below this.
    pub least_damage: i32,
    /// The measure that its damage is added to.
    pub credit: usize,
}

/// A melee or missile weapon.
pub struct Arm {
    pub profile: u16,
    pub rate: Rate,
    /// The attacks of one routine, in [`super::Board::strikes`].
    pub strikes: Range<u32>,
    /// Each attack is timed as a routine of its own.
    pub separate: bool,
}

/// A spell, device or potion.
pub struct Work {
    pub name: String,
    pub item: Item,
    pub deed: Deed,
    pub profile: u16,
    pub time: Total,
    pub level: u8,
    pub spell_level: u8,
    pub effect: Option<Arc<Effect>>,
    /// Its damage or healing at this caster's level.
    pub dice: Option<Total>,
    pub lingering: Vec<Total>,
    pub save_as: SaveKind,
}

pub struct Troop {
    pub members: Range<Id>,
    pub orders: Orders,
    pub rolled_hit_points: Option<Total>,
    pub idle_profile: u16,
    pub melee: Option<Arm>,
    pub missile: Option<Arm>,
    pub works: Vec<Work>,
    /// The work that the three spell metrics follow.
    pub first_spell: Option<u8>,
    /// Inches a segment.
    pub walk: Inches,
    pub charge: Inches,
    /// The ends of short, medium and long range.
    pub ranges: [Inches; 3],
    pub set_against: SetAgainst,
    /// Its attacks on creatures under one hit die; 0 if it cannot sweep.
    pub sweep: u32,
    pub is_swept: bool,
    /// What a backstab multiplies damage by; 0 for those who have none.
    pub backstab: i32,
    pub surges: bool,
    pub holds_spell: bool,
    pub moves_back: bool,
    /// Armour class against missiles is better by this much.
    pub cover: i8,
    /// By [`SaveKind`].
    pub saves: [i32; 5],
    /// The value of each of the ruleset's own numbers.
    pub numbers: Vec<f64>,
}

impl Troop {
    /// A member's hit points for this trial, unless they are fixed.
    #[inline(always)]
    pub fn roll_hit_points(&self, id: Id, dice: &mut impl Dice) -> Option<i32> {
        Some(dice.total(Slot::new(0, Purpose::HitPoints, id, 0), self.rolled_hit_points.as_ref()?).max(1))
    }
}

/// The facts about a combatant and what it wields that hold all through the fight.
#[derive(Clone, PartialEq)]
pub struct Profile {
    pub facts: Vec<f64>,
    pub attacks: u8,
    pub separate: bool,
    pub surge: f64,
}

/// Builds troops, sharing the tables that they have in common.
pub struct Quartermaster<'a> {
    pub scenario: &'a Scenario,
    pub rules: &'a Ruleset,
    pub strikes: Vec<Strike>,
    pub profiles: Vec<Profile>,
    pub faults: Vec<Fault>,
    known_profiles: FxHashMap<Vec<u64>, u16>,
    totals: FxHashMap<Roll, Total>,
}

impl<'a> Quartermaster<'a> {
    pub fn new(scenario: &'a Scenario, rules: &'a Ruleset) -> Self {
        Self {
            scenario,
            rules,
            strikes: Vec::new(),
            profiles: Vec::new(),
            faults: Vec::new(),
            known_profiles: Default::default(),
            totals: Default::default(),
        }
    }

    fn total(&mut self, roll: Roll) -> Total {
        self.totals.entry(roll).or_insert_with(|| Total::new(roll)).clone()
    }

    pub fn troop(&mut self, combatant: &Combatant, first: Id, credit: usize) -> Troop {
        use SaveKind::{Breath, Petrification, Poison, Spell, Wand};
        let (options, outdoors) = (&self.rules.options, self.scenario.outdoors);
        let class = combatant.class;
        let feet_an_inch = |outdoor_inch| if outdoors { outdoor_inch } else { 10 };
        // An inch of movement a round is a tenth as far in a segment.
        let walk = f64::from(i32::from(combatant.movement) * feet_an_inch(options.movement.outdoor_inch) * 12) / 10.0;
        let charge = match (outdoors, combatant.quadruped || combatant.mounted) {
            (false, _) => options.charge.indoors,
            (true, false) => options.charge.outdoors,
            (true, true) => options.charge.outdoors_quadruped,
        };
        let ranges = combatant
            .shooting
            .as_ref()
            .map_or([0.0; 3], |Shooting { missile, .. }| [missile.short, missile.medium, missile.long]);
        let weapon = combatant.melee.as_ref().and_then(|melee| melee.weapon.as_ref());
        let works: Vec<Work> = combatant.magic.iter().map(|magic| self.work(combatant, magic)).collect();
        let first_of = |deed| works.iter().position(|work| work.deed == deed);
        // DMG 64: a quarter, half, three quarters and nine tenths hidden.
        let band = |percent: u8, worth: [i8; 4]| {
            [25, 50, 75, 90].iter().zip(worth).rfind(|(from, _)| percent >= **from).map_or(0, |(_, worth)| worth)
        };
        Troop {
            members: first..first + combatant.count as Id,
            orders: combatant.orders.clone(),
            rolled_hit_points: match combatant.hit_points {
                HitPoints::Rolled(roll) if roll.count > 0 => Some(self.total(roll)),
                _ => None,
            },
            idle_profile: self.profile(combatant, &[], 1, false),
            melee: combatant.melee.as_ref().map(|melee| self.melee(combatant, melee, credit)),
            missile: combatant.shooting.as_ref().map(|shooting| self.missile(combatant, shooting, credit)),
            first_spell: first_of(Deed::Spell).or(first_of(Deed::Device)).map(|at| at as u8),
            works,
            walk: walk.round() as Inches,
            charge: (walk * charge).round() as Inches,
            ranges: ranges
                .map(|inches| (inches * f64::from(feet_an_inch(options.missiles.outdoor_inch) * 12)) as Inches),
            set_against: weapon.map_or(SetAgainst::Never, |weapon| {
                if options.charge.narrow_set_weapons { weapon.set_narrow } else { weapon.set_broad }
            }),
            sweep: if options.attacks.sweeps && class.is_some_and(|class| class.is_fighter()) {
                combatant.level.into()
            } else {
                0
            },
            is_swept: combatant.training.hit_dice().is_under_one(),
            // PHB 27: double at levels 1 to 4, and once more for each four levels.
            backstab: if class.is_some_and(|class| class.backstabs) {
                2 + i32::from(combatant.level.max(1) - 1) / 4
            } else {
                0
            },
            surges: self.surge(combatant) != 0.0,
            holds_spell: combatant.holds_spell.unwrap_or(options.casting.hold_when_reached),
            moves_back: combatant.moves_back && options.movement.back_after_acting,
            cover: band(combatant.cover, [2, 4, 7, 10]) + band(combatant.concealment, [1, 2, 3, 4]),
            saves: [Poison, Petrification, Wand, Breath, Spell].map(|kind| combatant.training.save(kind)),
            numbers: self.numbers(combatant).collect(),
        }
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
    fn profile(&mut self, combatant: &Combatant, wielded: &[(Fact, f64)], attacks: u8, separate: bool) -> u16 {
        let class_bonus =
            combatant.class.filter(|_| self.rules.options.initiative.class_bonuses).map_or(0, |class| class.initiative);
        let own: [(Fact, f64); 12] = [
            (Fact::Dex, combatant.dexterity.score.into()),
            (Fact::Reaction, combatant.dexterity.reaction.into()),
            (Fact::Bonus, (combatant.initiative_bonus + class_bonus).into()),
            (Fact::Level, combatant.level.into()),
            (Fact::Size, (combatant.size as u8).into()),
            (Fact::Player, (combatant.role == crate::scenario::Role::Player).into()),
            (Fact::Leader, combatant.leader.into()),
            (Fact::FirstSide, (combatant.side == crate::sides::Side::First).into()),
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
        let key = profile
            .facts
            .iter()
            .chain(&[attacks.into(), separate.into(), profile.surge])
            .map(|fact| fact.to_bits())
            .collect();
        if self.profiles.len() > usize::from(u16::MAX) && self.faults.is_empty() {
            self.faults.push(Fault::new(
                "the scenario is past the limit of 65,536 different weapons and spells in hand",
                "make like combatants a group with `count`",
            ));
        }
        *self.known_profiles.entry(key).or_insert_with(|| {
            self.profiles.push(profile);
            (self.profiles.len() - 1) as u16
        })
    }

    pub fn attack_base(&self, combatant: &Combatant) -> i32 {
        let every_level = self.rules.options.attacks.fighters_every_level;
        combatant.thac0.unwrap_or(match combatant.training {
            Training::Class(class, level) if every_level && class.is_fighter() => 21 - i32::from(level.min(17)),
            training => training.attack_base(),
        })
    }

    fn strikes(
        &mut self,
        combatant: &Combatant,
        routine: &[[Roll; 2]],
        (to_hit, damage): (i32, i32),
        adjustments: AgainstArmour,
        credit: usize,
    ) -> Range<u32> {
        let first = self.strikes.len() as u32;
        let mut against_armour = [0; 16];
        if self.rules.options.attacks.against_armour {
            against_armour[2..=10].copy_from_slice(&adjustments.0);
        }
        for rolls in routine {
            let strike = Strike {
                base: self.attack_base(combatant),
                to_hit,
                against_armour,
                damage: rolls.map(|roll| self.total(roll.raised(damage))),
                least_damage: rolls[0].least().clamp(0, 1),
                credit,
            };
            self.strikes.push(strike);
        }
        first..self.strikes.len() as u32
    }

    fn melee(&mut self, combatant: &Combatant, melee: &Melee, credit: usize) -> Arm {
        let wielded = [
            (Fact::Speed, melee.speed.map_or(0.0, |speed| speed.0.into())),
            (Fact::Length, melee.length),
            (Fact::Plus, melee.plus.into()),
            (Fact::TwoHanded, melee.weapon.as_ref().is_some_and(|weapon| weapon.two_handed).into()),
            (Fact::Armed, melee.speed.is_some().into()),
            (Fact::Natural, melee.speed.is_none().into()),
        ];
        let separate = melee.speed.is_none() && self.rules.options.separate_natural_attacks;
        let bonuses = (combatant.strength.to_hit() + melee.plus, combatant.strength.damage() + melee.plus);
        let adjustments = melee.weapon.as_ref().map(|weapon| weapon.against_armour).unwrap_or_default();
        Arm {
            profile: self.profile(combatant, &wielded, melee.routine.len() as u8, separate),
            rate: melee.rate,
            strikes: self.strikes(combatant, &melee.routine, bonuses, adjustments, credit),
            separate,
        }
    }

    /// Dexterity helps a missile, and Strength does not (DMG 63-64).
    fn missile(&mut self, combatant: &Combatant, Shooting { missile, plus }: &Shooting, credit: usize) -> Arm {
        let reaction = combatant.dexterity.reaction;
        Arm {
            profile: self.profile(
                combatant,
                &[(Fact::MissileDex, reaction.into()), (Fact::Plus, (*plus).into())],
                1,
                false,
            ),
            rate: missile.rate,
            strikes: self.strikes(
                combatant,
                &[[missile.damage, missile.damage_large]],
                (reaction + plus, *plus),
                missile.against_armour,
                credit,
            ),
            separate: false,
        }
    }

    fn work(&mut self, combatant: &Combatant, magic: &Magic) -> Work {
        let devices = &self.rules.options.devices;
        let (deed, ruled_time) = match magic.item {
            Item::Spell | Item::Scroll => (Deed::Spell, 0),
            Item::Wand => (Deed::Device, devices.wand),
            Item::Staff => (Deed::Device, devices.staff),
            Item::Rod => (Deed::Device, devices.rod),
            Item::Other => (Deed::Device, 0),
            Item::Potion => (Deed::Potion, 0),
        };
        let time = if ruled_time > 0 && !magic.time_given { Some(ruled_time) } else { magic.time };
        let effect = magic.effect.as_deref();
        let dice = effect.and_then(|effect| self.scaled_dice(magic, effect));
        Work {
            name: magic.name.clone(),
            item: magic.item,
            deed,
            profile: self.profile(combatant, &[(Fact::SpellLevel, magic.spell_level.into())], 1, false),
            time: self.total(time.map_or(devices.potion, |time| Roll::fixed(time.into()))),
            level: magic.caster_level,
            spell_level: magic.spell_level,
            effect: magic.effect.clone(),
            dice: dice.map(|roll| self.total(roll)),
            lingering: effect.into_iter().flat_map(|effect| &effect.lingering).map(|&roll| self.total(roll)).collect(),
            save_as: effect.and_then(|effect| effect.save_as).unwrap_or(if deed == Deed::Device {
                SaveKind::Wand
            } else {
                SaveKind::Spell
            }),
        }
    }

    /// The effect's dice, rolled `times` over with `plus` added, at the caster's level.
    fn scaled_dice(&mut self, magic: &Magic, effect: &Effect) -> Option<Roll> {
        let roll = effect.dice?;
        let mut value = |formula: &Option<Formula>, default: f64, most: i32| {
            let Some(formula) = formula else { return default as i32 };
            match formula.evaluate(Facts::alone(&[magic.caster_level.into()]), &mut NoDice) {
                Ok(value) if value.abs() <= most.into() => return value.floor() as i32,
                Ok(value) => self
                    .faults
                    .push(formula.place.fault(format!("{value} is past the limit of {most} here"), "lower it")),
                Err(trouble) => {
                    self.faults.push(formula.fault(&magic.name, trouble, &format!("at level {}", magic.caster_level)))
                }
            }
            0
        };
        let (times, plus) =
            (value(&effect.times, 1.0, limits::DICE as i32).max(0), value(&effect.plus, 0.0, limits::POINTS));
        Some(Roll::new(roll.count * times as u32, roll.sides, roll.plus * times + plus))
    }
}
