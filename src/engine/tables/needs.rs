//! What a fight calls on. A rule that a fight does not need is not paid for, and a shortcut runs
//! only if it supports all that is needed: so a new rule can be slow, but is never skipped.

use bitflags::bitflags;

use crate::rules::CreatureFact;
use crate::scenario::{Consequence, Effect, Incapacity, Modifiers, Trigger, Triggers};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Needs: u32 {
        /// Something can happen before round 1.
        const PRELUDE = 1 << 0;
        const MORALE = 1 << 1;
        /// The ruleset places each side's morale check among the acts.
        const TIMED_MORALE = 1 << 2;
        /// Initiative that is not one fresh die for each who rolls.
        const ODD_INITIATIVE = 1 << 3;
        /// More may want to strike at a foe than fit round it.
        const CROWD = 1 << 4;
        const CORRIDOR = 1 << 5;
        /// Places in line are drawn by lot.
        const LOTS = 1 << 6;
        const MOVING_BACK = 1 << 7;
        /// It matters who is in melee with whom.
        const MELEE_LINKS = 1 << 8;
        /// An archer has a melee weapon too.
        const CHANGING_WEAPONS = 1 << 9;
        /// A side may have more than one plan.
        const PLANS = 1 << 10;
        /// Somebody picks a foe by its hit points.
        const WEAKEST = 1 << 11;
        /// Something reads how many hit points a figure has lost.
        const FULL_HIT_POINTS = 1 << 12;
        /// A trait acts on a trigger that is not one of the `RIDERS`.
        const TRIGGERS = 1 << 13;
        /// A trait acts when a blow hits, as a round ends, or at a time that does not come in a round of blows.
        const RIDERS = 1 << 23;
        /// Somebody who is down can be healed, and rise.
        const RISING = 1 << 24;
        /// Somebody is helpless, or has a condition that will wear off.
        const HELPLESS = 1 << 25;
        /// A condition keeps a figure from acting, or does damage.
        const CONDITIONS = 1 << 14;
        /// A blow may be a backstab.
        const UNSEEN = 1 << 15;
        /// A charge, a casting or a delay runs on from last round.
        const UNDER_WAY = 1 << 16;
        /// Somebody falls at other than 0 hit points, or bleeds by a formula.
        const ODD_DYING = 1 << 17;
        /// The ruleset has formulas for hitting or damage.
        const HOUSE_ATTACKS = 1 << 18;
        /// The ruleset times by distance, hit points or damage.
        const LIVE_TIMING = 1 << 19;
        /// Somebody begins with a trait that acts before anyone declares.
        const EARLY_TRIGGERS = 1 << 20;
        /// Somebody can be down, and bleed to death.
        const BLEEDING = 1 << 21;
        /// Somebody flees when enough of its side are out.
        const RETREAT = 1 << 31;
        /// Somebody's shield counts against only so many attacks.
        const SHIELDS = 1 << 22;
        /// Somebody comes late, or can be summoned.
        const ARRIVALS = 1 << 28;
    }
}

impl Needs {
    pub fn when(self, is_needed: bool) -> Self {
        if is_needed { self } else { Self::empty() }
    }

    /// Every field is named, so that a new modifier must say what it needs.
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
            // No shortcut plays a round in which anybody moves.
            hobbled: _,
            overhead: _,
            // Only the helpless are roused.
            can_be_roused: _,
            falls_at,
            rises,
            unseen,
            incapacity,
            varies_its_routine,
            triggers,
        } = *modifiers;
        use Trigger::*;
        const RIDING: [Trigger; 11] = [
            AboutToHit,
            AboutToBeHit,
            Hitting,
            BeingHit,
            TakingDamage,
            Felling,
            Falling,
            EndOfRound,
            Start,
            WardingOff,
            Holding,
        ];
        Self::UNSEEN.when(unseen)
            | Self::ODD_DYING.when(falls_at != 0)
            | Self::RISING.when(rises)
            | Self::CONDITIONS.when(incapacity != Incapacity::None)
            | Self::RIDERS.when(!triggers.is_empty())
            | Self::TRIGGERS.when(!Triggers::among(&RIDING).contains(triggers) || varies_its_routine)
    }

    /// What the plain rules must keep track of, if this effect can happen at all.
    pub fn of_effect(effect: &Effect) -> Self {
        let of_consequence = |consequence: &Consequence| match consequence {
            Consequence::Healing(_) | Consequence::Drain(_) | Consequence::Scars(_) => Self::FULL_HIT_POINTS,
            Consequence::Summons(_) => Self::ARRIVALS,
            // Who dares a wall goes by its hit points.
            Consequence::Wall(_) => Self::FULL_HIT_POINTS | Self::CONDITIONS,
            Consequence::Damage(_)
            | Consequence::Lingering(_)
            | Consequence::Condition { .. }
            | Consequence::Ends(_)
            | Consequence::Saps(_)
            | Consequence::Keeps(_)
            | Consequence::Instead(_)
            | Consequence::ExtraBlow
            | Consequence::LashesOut => Self::empty(),
        };
        let goes_by_hit_points = effect.affects.as_ref().is_some_and(|own| own.reads(CreatureFact::Hp as usize));
        effect.consequences.iter().map(of_consequence).collect::<Self>() | Self::WEAKEST.when(goes_by_hit_points)
    }
}
