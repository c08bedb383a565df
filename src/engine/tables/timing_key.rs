//! Everything that a timing formula may know of a combatant this round, packed in one word so
//! that each case is worked out once and then looked up.

use crate::limits;
use crate::rules::{Activity, Fact, Timing};
use crate::scenario::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimingKey(u64);

/// Declares a getter and a `with_` for each field, from its type, its largest value and the facts
/// that it stands for. Each takes the bits that it needs after the last; too many fail to compile.
macro_rules! packed {
    ($($(#[$doc:meta])* $get:ident, $with:ident: $type:tt <= $most:expr, [$($fact:ident),*];)*) => {
        packed!(@fields 0; $($(#[$doc])* $get, $with: $type <= $most;)*);

        impl TimingKey {
            /// Every bit of each field that some formula asks of a target, and of the profile.
            fn fields_read(timing: &Timing) -> Self {
                let mut mask = Self(0);
                $(if [$(Fact::$fact as usize),*].iter().any(|&fact: &usize| timing.read_of_target[fact]) {
                    mask.0 |= packed!(@all $get, $with, $type);
                })*
                mask
            }
        }
    };
    (@fields $at:expr;) => {
        const _: () = assert!($at <= u64::BITS, "the fields of a timing key do not fit in it");
    };
    (@fields $at:expr; $(#[$doc:meta])* $get:ident, $with:ident: $type:tt <= $most:expr; $($rest:tt)*) => {
        impl TimingKey {
            $(#[$doc])*
            pub fn $get(self) -> $type {
                let bits = self.0 >> $at & ones($most as u64);
                packed!(@from bits, $type)
            }

            /// A value too large for its field is kept as the largest that fits.
            pub fn $with(self, value: $type) -> Self {
                let most = ones($most as u64);
                Self(self.0 & !(most << $at) | (value as u64).min(most) << $at)
            }
        }
        packed!(@fields ($at + ones($most as u64).count_ones()); $($rest)*);
    };
    (@from $bits:ident, bool) => { $bits != 0 };
    (@from $bits:ident, Activity) => { Activity::ALL[($bits as usize).min(Activity::ALL.len() - 1)] };
    (@from $bits:ident, $number:ty) => { $bits as $number };
    (@all $get:ident, $with:ident, bool) => { TimingKey(0).$with(true).0 };
    (@all $get:ident, $with:ident, Activity) => { !TimingKey(u64::MAX).$with(Activity::ALL[0]).0 };
    (@all $get:ident, $with:ident, $number:ty) => { TimingKey(0).$with(<$number>::MAX).0 };
}

/// A mask just wide enough for a number.
const fn ones(most: u64) -> u64 {
    u64::MAX >> most.leading_zeros()
}

packed! {
    /// The encounter's row of facts that never change: weapon, abilities, spell level.
    profile, with_profile: u16 <= u16::MAX, [];
    activity, with_activity: Activity <= Activity::Idle, [Timed, Blow, Shot, Spell, Device, Potion, Turning, Breath, Gaze, Innate];
    routines, with_routines: u32 <= u8::MAX, [Routines];
    time, with_time: u16 <= limits::CASTING_TIME, [Time];
    delay, with_delay: u8 <= 63, [Delay];
    contact, with_contact: u8 <= 10, [Contact];
    charge, with_charge: bool <= true, [Charge];
    /// It is the one who charges, and does not merely meet a charge.
    charging, with_charging: bool <= true, [Charging];
    engaged, with_engaged: bool <= true, [Engaged];
    carried, with_carried: bool <= true, [Carried];
    hasted, with_hasted: bool <= true, [Hasted];
    slowed, with_slowed: bool <= true, [Slowed];
    /// A wu jen's once-a-day bonus is being spent.
    surge, with_surge: bool <= true, [Bonus];
    set, with_set: bool <= true, [Set];
    sweep, with_sweep: bool <= true, [Sweep];
}

const _: () = assert!(Activity::Idle as usize + 1 == Activity::ALL.len(), "the last activity sets the field's width");

impl TimingKey {
    pub fn new(profile: u16, activity: Activity) -> Self {
        Self(0).with_profile(profile).with_activity(activity).with_routines((activity != Activity::Idle).into())
    }

    /// Quicker than comparing [`Self::activity`].
    pub fn is(self, activity: Activity) -> bool {
        self.with_activity(activity) == self
    }

    /// Targets that look alike through this mask share their timings.
    pub fn mask_for_targets(timing: &Timing) -> Self {
        Self::fields_read(timing).with_profile(if timing.read_of_target.contains(&true) { u16::MAX } else { 0 })
    }

    /// Without what holds for one round only.
    pub fn for_next_round(self) -> Self {
        self.with_delay(0).with_contact(0).with_charge(false).with_charging(false).with_engaged(false).with_set(false)
    }

    pub fn masked(self, mask: Self) -> Self {
        Self(self.0 & mask.0)
    }

    pub fn with_pace(self, modifiers: &Modifiers) -> Self {
        self.with_hasted(modifiers.hasted).with_slowed(modifiers.slowed | modifiers.strikes_last)
    }

    pub fn bits(self) -> u64 {
        self.0
    }
}
