//! An attack's numbers: the d20 that it needs, and what a hit does (DMG 66, 70, 74).

use std::hint::select_unpredictable;
use std::ops::BitOr;

use super::defence::{Defence, Exposure, defence};
use super::{attack, casting, damage, traits};
use crate::dice::{Check, Dice, Slot, Total};
use crate::engine::compile::{Attack, Encounter, Needs};
use crate::engine::state::{Figure, Guise};
use crate::engine::{Act, Fight, Id, View};
use crate::limits;
use crate::rules::NaturalTwenty;
use crate::scenario::{Takes, Trigger, Triggers};
use crate::tables::{SetAgainst, Size, needed_to_hit};

/// A backstab's bonus to hit (PHB 27).
pub const BACKSTAB: i32 = 4;

/// The triggers that an attack can set off.
const OF_AN_ATTACKER: Triggers =
    Triggers::of(&[Trigger::Attacking, Trigger::Missing, Trigger::AboutToHit, Trigger::Hitting, Trigger::Felling]);
const OF_A_VICTIM: Triggers =
    Triggers::of(&[Trigger::AboutToBeHit, Trigger::BeingHit, Trigger::TakingDamage, Trigger::Falling]);

/// What sets an attack apart from others by the same figure at the same foe.
#[derive(Clone, Copy)]
pub struct Circumstances(u8);

impl Circumstances {
    pub const NONE: Self = Self(0);
    pub const CHARGE: Self = Self(1);
    pub const SET_AGAINST_A_CHARGE: Self = Self(1 << 1);
    /// At one who has turned to run.
    pub const AT_A_BACK: Self = Self(1 << 2);
    pub const BACKSTAB: Self = Self(1 << 3);
    pub const AT_A_RAPT_CASTER: Self = Self(1 << 4);
    const SHOT: Self = Self(1 << 5);
    const RANGE_SHIFT: u8 = 6;

    /// A shot at point blank, or short, medium or long range: 0 to 3.
    #[inline]
    pub fn shot(range: u8) -> Self {
        Self(range << Self::RANGE_SHIFT) | Self::SHOT
    }

    #[inline]
    pub fn when(self, holds: bool) -> Self {
        Self(self.0 * u8::from(holds))
    }

    #[inline]
    pub fn has(self, one: Self) -> bool {
        self.0 & one.0 != 0
    }

    fn edge(self, view: View, attacker: Id, target: Id) -> Edge {
        let (troop, options, mut edge) = (view.troop(attacker), &view.encounter.rules.options, Edge::NONE);
        if self.has(Self::SHOT) {
            edge = troop.by_range[usize::from(self.0 >> Self::RANGE_SHIFT)];
        }
        if self.has(Self::AT_A_BACK) {
            edge.to_hit = options.attacks.parting_to_hit;
            edge.exposure.without_dexterity = options.attacks.parting_ignores_dexterity;
            edge.exposure.without_shield = true;
        }
        if self.has(Self::CHARGE) {
            edge.to_hit += options.charge.to_hit;
            edge.damage_times = 1 + i32::from(troop.has_lance);
        }
        if self.has(Self::SET_AGAINST_A_CHARGE) {
            let is_doubled = troop.set_against == SetAgainst::Always || view.state[target].size == Size::Large;
            edge.damage_times = 1 + i32::from(is_doubled);
        }
        if self.has(Self::BACKSTAB) {
            let exposure = Exposure { without_dexterity: true, without_shield: true, to_a_missile: false };
            edge = Edge { to_hit: BACKSTAB, damage: 0, damage_times: troop.backstab, exposure };
        }
        edge.exposure.without_dexterity |= self.has(Self::AT_A_RAPT_CASTER);
        edge
    }
}

impl BitOr for Circumstances {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What the circumstances add to an attack.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to_hit: i32,
    pub damage: i32,
    pub damage_times: i32,
    pub exposure: Exposure,
}

impl Edge {
    pub const NONE: Self = Self {
        to_hit: 0,
        damage: 0,
        damage_times: 1,
        exposure: Exposure { without_dexterity: false, without_shield: false, to_a_missile: false },
    };
}

/// One attack's numbers against one target.
#[derive(Clone, Copy)]
pub struct Odds<'e> {
    pub attack: &'e Attack,
    pub needed: i32,
    pub dice: &'e Total,
    pub takes: Takes,
    pub how: Circumstances,
    /// Added to the dice, which already hold the attack's own bonus.
    pub bonus: i32,
    pub times: i32,
    /// What the bonuses add once the dice have been multiplied.
    added: i32,
    least: i32,
    /// A trait, a house rule or an immunity has a say, besides these numbers.
    pub needs_care: bool,
    /// Nor could a blow between figures in these guises have any circumstances but a charge.
    pub is_plain: bool,
}

impl Odds<'_> {
    /// What a hit does, when the dice come to so much.
    #[inline(always)]
    pub fn damage(&self, rolled: i32) -> i32 {
        damage::taken(self.whole_damage(rolled), self.takes)
    }

    /// The same, before the victim's defences.
    #[inline(always)]
    pub fn whole_damage(&self, rolled: i32) -> i32 {
        (rolled * self.times + self.added).max(self.least)
    }

    /// For one that needs no care. Whether it hits is what cannot be predicted, so a miss is a wound of nothing.
    #[inline(always)]
    pub fn throw(&self, dice: &mut impl Dice, slot: Slot) -> (Check, i32) {
        let (check, rolled) = dice.attack(slot, self.needed, self.dice);
        (check, select_unpredictable(check.made, self.whole_damage(rolled), 0))
    }
}

/// The d20 needed. A weapon's adjustment moves the armour class column; bonuses add to the die (DMG 70, 74).
pub fn needed(encounter: &Encounter, base: i32, to_hit: i32, column: i32, defence: Defence) -> i32 {
    let straight = base - defence.ac - column;
    let needed = needed_to_hit(straight) - to_hit - defence.opening;
    match encounter.rules.options.attacks.twenty {
        NaturalTwenty::Plain => needed,
        NaturalTwenty::Needed if straight > 20 => needed.max(20),
        NaturalTwenty::Needed => needed,
        NaturalTwenty::AlwaysHits => needed.min(20),
    }
}

pub fn odds<'e>(view: View, attacker: Id, attack: &'e Attack, target: Id, edge: Edge) -> Odds<'e> {
    let (encounter, victim, troop) = (view.encounter, &view.state[target], view.troop(target));
    let own = traits::attacking(view, attacker, troop.kinds, attack.kinds);
    let theirs = traits::against(view, target, attack.kinds);
    let defence = defence(troop, victim, &theirs, edge.exposure);
    let column = attack.against_armour[usize::from(defence.armour_type) % attack.against_armour.len()];
    let (base, to_hit) = (attack.base + i32::from(own.worse_base), attack.to_hit + edge.to_hit + i32::from(own.to_hit));
    let (bonus, times) = (i32::from(own.damage) + edge.damage, edge.damage_times);
    let is_dice_only = encounter.rules.options.attacks.multiplies_dice_only;
    Odds {
        attack,
        needed: needed(encounter, base, to_hit, column.into(), defence),
        dice: &attack.damage[usize::from(victim.size == Size::Large)],
        takes: theirs.takes,
        how: Circumstances::NONE,
        bonus,
        times,
        added: bonus * times - (attack.bonus + bonus) * (times - 1) * i32::from(is_dice_only),
        least: attack.least_damage * times,
        needs_care: own.triggers.meets(OF_AN_ATTACKER)
            || traits::could_react(view, target, OF_A_VICTIM, view.troop(attacker).kinds.and(attack.kinds))
            || theirs.takes != Takes::All
            || theirs.falls_at != 0
            || encounter.needs.has(Needs::HOUSE_ATTACKS),
        is_plain: false,
    }
}

/// All that an attack's odds depend on, by which they are remembered.
#[inline(always)]
pub fn key(attacker: &Figure, act: &Act, victim: &Figure, how: Circumstances) -> [u64; 1] {
    const _: () = assert!(limits::ATTACKS < 1 << (u64::BITS - 2 * Guise::BITS - u8::BITS));
    let words = [
        (u32::from(act.part), 0),
        (how.0.into(), u8::BITS),
        (victim.guise.bits(), Guise::BITS),
        (attacker.guise.bits(), Guise::BITS),
    ];
    [words.into_iter().fold(0, |key, (word, bits)| key << bits | u64::from(word))]
}

/// The odds of an attack by an act's actor, as things now stand.
#[inline(always)]
pub fn of<'e>(fight: &mut Fight<'e, impl Dice>, act: &Act, target: Id, how: Circumstances) -> Odds<'e> {
    let (attacker, victim) = (&fight.state[act.actor], &fight.state[target]);
    let is_rapt = victim.magic.casting.is_some() && casting::is_rapt(fight.view(), target, act);
    let how = how | Circumstances::AT_A_RAPT_CASTER.when(is_rapt);
    match fight.odds.get(key(attacker, act, victim, how)) {
        Some(&odds) => odds,
        None => learn(fight, act, target, how),
    }
}

/// The odds of an attack that has not been met lately.
#[cold]
#[inline(never)]
fn learn<'e>(fight: &mut Fight<'e, impl Dice>, act: &Act, target: Id, how: Circumstances) -> Odds<'e> {
    let (view, troop) = (fight.view(), fight.troop(act.actor));
    let weapon = if how.has(Circumstances::SHOT) { &troop.missile } else { &troop.melee };
    let attack = &weapon.as_ref().expect("only the armed attack").attacks[usize::from(act.part)];
    let mut odds = Odds { how, ..odds(view, act.actor, attack, target, how.edge(view, act.actor, target)) };
    let (attacker, victim) = (&fight.state[act.actor], &fight.state[target]);
    odds.is_plain = !odds.needs_care && !attack::is_unusual(attacker, victim);
    if fight.encounter.takes_shortcuts && attacker.guise.form().is_numbered() && victim.guise.form().is_numbered() {
        fight.odds.keep(key(attacker, act, victim, how), odds);
    }
    odds
}
