//! What traits do merely by being there, and the occasions on which they act.

use super::fields;
use crate::input::Reader;
use crate::tables::ArmourClass;

/// The occasions on which a trait can act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Start,
    Declaring,
    Gazing,
    Attacking,
    Missing,
    AboutToHit,
    AboutToBeHit,
    Hitting,
    BeingHit,
    TakingDamage,
    Felling,
    Falling,
    WardingOff,
    Holding,
    EndOfRound,
    Always,
    BeingAttacked,
}

impl Trigger {
    #[rustfmt::skip]
    pub(super) const ALL: [Self; fields::TRIGGERS.len()] = [
        Self::Start, Self::Declaring, Self::Gazing, Self::Attacking, Self::Missing, Self::AboutToHit,
        Self::AboutToBeHit, Self::Hitting, Self::BeingHit, Self::TakingDamage, Self::Felling, Self::Falling,
        Self::WardingOff, Self::Holding, Self::EndOfRound, Self::Always, Self::BeingAttacked,
    ];
}

bitflags::bitflags! {
    /// A set of triggers, so that an unused one costs a single test.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Triggers: u32 { const _ = !0; }
}

const _: () = assert!(Trigger::ALL.len() <= u32::BITS as usize);

impl Triggers {
    fn of(trigger: Trigger) -> Self {
        Self::from_bits_retain(1 << trigger as u8)
    }

    #[inline(always)]
    pub fn among(triggers: &[Trigger]) -> Self {
        triggers.iter().map(|&trigger| Self::of(trigger)).collect()
    }

    pub fn has(self, trigger: Trigger) -> bool {
        self.contains(Self::of(trigger))
    }
}

/// How far a creature is kept from fighting, mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Incapacity {
    #[default]
    None,
    CannotAct,
    Helpless,
    /// Run off, or won over.
    Gone,
    Slain,
}

/// How much of an attack or effect gets through, most first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Takes {
    #[default]
    All,
    Half,
    Nothing,
}

/// What a creature escapes of damage that allows a save for half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evades {
    #[default]
    Never,
    OnASave,
    Always,
}

/// What traits do merely by being there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modifiers {
    pub to_hit: i8,
    pub damage: i8,
    /// Added to its number on the attack matrix, for the levels that it has lost.
    pub worse_base: i8,
    /// Added to attack rolls against it. Only the largest opening counts (DMG 70); guards add up.
    pub opening: i8,
    pub guard: i8,
    pub saves: i8,
    pub best_ac: ArmourClass,
    pub takes: Takes,
    pub evades: Evades,
    /// The hit points at which it is out of the fight.
    pub falls_at: i8,
    pub rises: bool,
    pub can_be_roused: bool,
    pub no_dexterity: bool,
    pub no_shield: bool,
    pub hasted: bool,
    pub slowed: bool,
    /// It moves at half its rate, but attacks as usual.
    pub hobbled: bool,
    pub strikes_last: bool,
    pub unseen: bool,
    /// It is in nobody's way.
    pub overhead: bool,
    pub cannot_cast: bool,
    /// It may forgo some blows of its routine, or spread them among its foes.
    pub varies_its_routine: bool,
    pub incapacity: Incapacity,
    pub triggers: Triggers,
    /// More may apply, against some kinds of foe or attack.
    pub varies: bool,
}

impl Default for Modifiers {
    fn default() -> Self {
        Self::NONE
    }
}

impl Modifiers {
    pub const NONE: Self = Self {
        to_hit: 0,
        damage: 0,
        worse_base: 0,
        opening: 0,
        guard: 0,
        saves: 0,
        best_ac: ArmourClass(i8::MAX),
        takes: Takes::All,
        evades: Evades::Never,
        falls_at: 0,
        rises: false,
        can_be_roused: false,
        no_dexterity: false,
        no_shield: false,
        hasted: false,
        slowed: false,
        hobbled: false,
        strikes_last: false,
        unseen: false,
        overhead: false,
        cannot_cast: false,
        varies_its_routine: false,
        incapacity: Incapacity::None,
        triggers: Triggers::empty(),
        varies: false,
    };

    /// Both sets at once.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            to_hit: self.to_hit.saturating_add(other.to_hit),
            damage: self.damage.saturating_add(other.damage),
            worse_base: self.worse_base.saturating_add(other.worse_base),
            opening: self.opening.max(other.opening),
            guard: self.guard.saturating_add(other.guard),
            saves: self.saves.saturating_add(other.saves),
            best_ac: self.best_ac.min(other.best_ac),
            takes: self.takes.max(other.takes),
            evades: self.evades.max(other.evades),
            falls_at: self.falls_at.min(other.falls_at),
            rises: self.rises | other.rises,
            can_be_roused: self.can_be_roused | other.can_be_roused,
            no_dexterity: self.no_dexterity | other.no_dexterity,
            no_shield: self.no_shield | other.no_shield,
            hasted: self.hasted | other.hasted,
            slowed: self.slowed | other.slowed,
            hobbled: self.hobbled | other.hobbled,
            strikes_last: self.strikes_last | other.strikes_last,
            unseen: self.unseen | other.unseen,
            overhead: self.overhead | other.overhead,
            cannot_cast: self.cannot_cast | other.cannot_cast,
            varies_its_routine: self.varies_its_routine | other.varies_its_routine,
            incapacity: self.incapacity.max(other.incapacity),
            triggers: self.triggers | other.triggers,
            varies: self.varies | other.varies,
        }
    }

    pub(super) fn read(own: &Reader, trigger: Option<Trigger>) -> Self {
        use Incapacity::{CannotAct, Gone, Helpless, Slain};
        let bonus = |field| own.whole::<i8>(field).unwrap_or(0);
        let pace = own.choice("pace", &[(true, false, false), (false, true, false), (false, false, true)]);
        let (hasted, slowed, hobbled) = pace.unwrap_or_default();
        Self {
            to_hit: bonus("to_hit"),
            damage: bonus("damage_bonus"),
            worse_base: 0,
            opening: bonus("to_be_hit").max(0),
            guard: -bonus("to_be_hit").min(0),
            saves: bonus("saves"),
            best_ac: own.whole("ac").map_or(Self::NONE.best_ac, ArmourClass),
            takes: own.choice("takes", &[Takes::Half, Takes::Nothing]).unwrap_or_default(),
            evades: own.choice("evades", &[Evades::OnASave, Evades::Always]).unwrap_or_default(),
            falls_at: bonus("falls_at"),
            rises: own.is_on("rises"),
            can_be_roused: own.is_on("can_be_roused"),
            no_dexterity: own.is_on("no_dexterity"),
            no_shield: own.is_on("no_shield"),
            hasted,
            slowed,
            hobbled,
            strikes_last: own.is_on("strikes_last"),
            unseen: own.is_on("unseen"),
            overhead: own.is_on("overhead"),
            cannot_cast: own.is_on("cannot_cast"),
            varies_its_routine: own.has("forgoes") || own.has("spreads"),
            incapacity: own.choice("state", &[CannotAct, Helpless, Gone, Slain]).unwrap_or_default(),
            triggers: trigger.map_or(Triggers::empty(), Triggers::of),
            varies: false,
        }
    }
}

/// The percent chance that an effect fails outright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resistance {
    None,
    Flat(i32),
    /// Against a caster of level 11.
    ToMagic(i32),
}

impl Resistance {
    pub fn against_level(self, level: u8) -> i32 {
        match self {
            Self::None => 0,
            Self::Flat(percent) => percent,
            Self::ToMagic(percent) => (percent + 5 * (11 - i32::from(level))).clamp(0, 100),
        }
    }
}
