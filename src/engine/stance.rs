//! Everything that a timing formula may know of a combatant this round, packed in one word so
//! that each case is worked out once and then looked up.

use crate::rules::{Deed, Fact, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stance(u64);

/// Declares a getter and a `with_` for each field: its type, first bit and width.
macro_rules! packed {
    ($($(#[$doc:meta])* $get:ident, $with:ident: $type:tt, $at:literal, $width:literal;)*) => {
        impl Stance {$(
            $(#[$doc])*
            #[inline]
            pub fn $get(self) -> $type {
                let bits = self.0 >> $at & ((1 << $width) - 1);
                packed!(@from bits, $type)
            }

            /// A value too large for its field is kept as the largest that fits.
            #[inline]
            pub fn $with(self, value: $type) -> Self {
                let most: u64 = (1 << $width) - 1;
                Self(self.0 & !(most << $at) | (value as u64).min(most) << $at)
            }
        )*}
    };
    (@from $bits:ident, bool) => { $bits != 0 };
    (@from $bits:ident, Deed) => { Deed::ALL[$bits as usize] };
    (@from $bits:ident, $number:ty) => { $bits as $number };
}

packed! {
    die, with_die: u8, 0, 8;
    /// The board's row of facts that never change: weapon, abilities, spell level.
    profile, with_profile: u16, 8, 16;
    deed, with_deed: Deed, 24, 3;
    routines, with_routines: u32, 27, 8;
    time, with_time: u16, 35, 10;
    delay, with_delay: u8, 45, 6;
    contact, with_contact: u8, 51, 4;
    charge, with_charge: bool, 55, 1;
    engaged, with_engaged: bool, 56, 1;
    carried, with_carried: bool, 57, 1;
    hasted, with_hasted: bool, 58, 1;
    slowed, with_slowed: bool, 59, 1;
    /// A wu jen's once-a-day bonus is being spent.
    surge, with_surge: bool, 60, 1;
    set, with_set: bool, 61, 1;
    sweep, with_sweep: bool, 62, 1;
}

impl Stance {
    pub fn new(profile: u16, deed: Deed) -> Self {
        Self(0).with_profile(profile).with_deed(deed).with_routines((deed != Deed::Idle).into())
    }

    /// A stance with every bit set but for the fields that no formula asks of a target. Targets that
    /// look alike through it share their timings.
    pub fn lens(timing: &Timing) -> Self {
        use Fact::{
            Blow, Bonus, Carried, Charge, Contact, Delay, Device, Engaged, Hasted, Potion, Routines, Set, Shot, Slowed,
            Spell, Sweep, Time, Timed, Turning,
        };
        let none = Self(0);
        let fields: [(Self, &[Fact]); 12] = [
            (none.with_deed(Deed::Idle), &[Timed, Blow, Shot, Spell, Device, Potion, Turning]),
            (none.with_routines(u32::MAX), &[Routines]),
            (none.with_time(u16::MAX), &[Time]),
            (none.with_delay(u8::MAX), &[Delay]),
            (none.with_contact(u8::MAX), &[Contact]),
            (none.with_charge(true), &[Charge]),
            (none.with_engaged(true), &[Engaged]),
            (none.with_carried(true), &[Carried]),
            (none.with_hasted(true), &[Hasted]),
            (none.with_slowed(true), &[Slowed]),
            (none.with_set(true).with_sweep(true), &[Set, Sweep]),
            (none.with_surge(true), &[Bonus]),
        ];
        let is_read = |facts: &[Fact]| facts.iter().any(|&fact| timing.read_of_target[fact as usize]);
        let profile = none.with_profile(if timing.read_of_target.contains(&true) { u16::MAX } else { 0 });
        Self(fields.iter().filter(|(_, facts)| is_read(facts)).fold(profile.0, |bits, (field, _)| bits | field.0))
    }

    #[inline]
    pub fn through(self, lens: Self) -> Self {
        Self(self.0 & lens.0)
    }

    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }
}
