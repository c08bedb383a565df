//! What a fight calls on. A rule that a fight does not need is not paid for, and a shortcut runs
//! only if it supports all that is needed: so a new rule can be slow, but is never skipped.

use std::ops::{BitOr, BitOrAssign};

use crate::scenario::{Consequence, Effect, Incapacity, Modifiers};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs(u32);

/// Gives each need the next bit. One too many fails to compile.
macro_rules! needs {
    ($($(#[$doc:meta])* $need:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "each is named as its constant")]
        enum Bit { $($need),* }

        impl Needs {
            $($(#[$doc])* pub const $need: Self = Self(1 << Bit::$need as u32);)*
        }
    };
}

needs! {
    /// Something can happen before round 1.
    PRELUDE,
    MORALE,
    /// The ruleset places each side's morale check among the acts.
    TIMED_MORALE,
    /// Initiative that is not one fresh die for each who rolls.
    ODD_INITIATIVE,
    /// More may want to strike at a foe than fit round it.
    CROWD,
    CORRIDOR,
    /// Places in line are drawn by lot.
    LOTS,
    MOVING_BACK,
    /// It matters who is in melee with whom.
    MELEE_LINKS,
    /// An archer has a melee weapon too.
    CHANGING_WEAPONS,
    /// A side may have more than one plan.
    PLANS,
    /// Somebody aims at the weakest.
    WEAKEST,
    /// Something reads how many hit points a figure has lost.
    FULL_HIT_POINTS,
    /// A trait acts on a trigger.
    TRIGGERS,
    /// A condition keeps a figure from acting, or will wear off or do damage.
    CONDITIONS,
    /// A blow may be a backstab.
    UNSEEN,
    /// A charge, a casting or a delay runs on from last round.
    UNDER_WAY,
    /// Somebody falls or dies at other than 0 hit points.
    DYING,
    /// The ruleset has formulas for hitting or damage.
    HOUSE_ATTACKS,
    /// The ruleset times by distance, hit points or damage.
    LIVE_TIMING,
}

impl Needs {
    pub const NONE: Self = Self(0);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn when(self, is_needed: bool) -> Self {
        Self(self.0 * u32::from(is_needed))
    }

    #[inline]
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    #[inline]
    pub fn is_within(self, supported: Self) -> bool {
        self.0 & !supported.0 == 0
    }

    /// Every field is named, so that a new modifier must say what it needs.
    #[inline]
    pub fn of_modifiers(modifiers: &Modifiers) -> Self {
        let Modifiers {
            // These only change the numbers of an attack, which every shortcut takes from the plain rules.
            to_hit: _,
            damage: _,
            worse_base: _,
            strikes_last: _,
            opening: _,
            guard: _,
            best_ac: _,
            no_dexterity: _,
            no_shield: _,
            hasted: _,
            slowed: _,
            varies: _,
            takes: _,
            // These tell only on magic, which no shortcut plays.
            saves: _,
            evades: _,
            cannot_cast: _,
            falls_at,
            unseen,
            incapacity,
            triggers,
        } = *modifiers;
        Self::UNSEEN.when(unseen)
            | Self::DYING.when(falls_at != 0)
            | Self::CONDITIONS.when(incapacity != Incapacity::None)
            | Self::TRIGGERS.when(!triggers.is_empty())
    }

    /// What the plain rules must keep track of, if this effect can happen at all.
    pub fn of_effect(effect: &Effect) -> Self {
        let of_consequence = |consequence: &Consequence| match consequence {
            Consequence::Healing(_) | Consequence::Drain(_) | Consequence::Scars(_) => Self::FULL_HIT_POINTS,
            Consequence::Damage(_)
            | Consequence::Lingering(_)
            | Consequence::Condition { .. }
            | Consequence::Ends(_)
            | Consequence::Keeps(_)
            | Consequence::Instead(_)
            | Consequence::ExtraBlow => Self::NONE,
        };
        effect.consequences.iter().map(of_consequence).fold(Self::NONE, Self::and)
    }
}

impl BitOr for Needs {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

impl BitOrAssign for Needs {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
