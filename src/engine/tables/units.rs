//! The small types that every layer counts in.

use bitflags::bitflags;
use smallvec::SmallVec;

use crate::limits;

/// A figure's place in the list of all figures.
pub type Id = u16;

/// Real inches along the line of battle, from where the first side's front rank starts.
pub type Inches = i32;

pub const FOOT: Inches = 12;
pub const REACH: Inches = FOOT * crate::scenario::REACH_FEET;

/// A list that needs no memory of its own in a fight of the usual size.
pub type Few<T> = SmallVec<[T; 32]>;

/// Declares sets whose members are numbered as an encounter is compiled, and so have no names.
macro_rules! numbered_sets {
    ($($(#[$doc:meta])* pub $name:ident: $bits:ty;)*) => {$(
        bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: $bits { const _ = !0; }
        }

        impl $name {
            /// The set of one member.
            pub fn nth(nth: usize) -> Self {
                Self::from_bits_retain(1 << nth)
            }
        }
    )*};
}

numbered_sets! {
    /// Of the encounter's conditions.
    pub Conditions: u128;
    /// Of kinds of creature or attack. Only those that some trait asks about are numbered.
    pub Kinds: u64;
    /// Of one figure's spells, scrolls, potions and devices.
    pub MagicSet: u64;
    /// Of the ruleset's occasions for checking morale.
    pub Occasions: u16;
}

const _: () = assert!(limits::SPELLS <= u64::BITS as usize);
