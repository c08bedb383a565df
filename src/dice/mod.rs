//! Dice: how they are written, and the sources that the engine draws them from.

mod branching;
mod given;
mod lanes;
mod roll;
mod seeded;
mod total;

pub use branching::{Branching, Draw, Fork};
pub use given::Given;
pub use lanes::{LANES, LaneDice, Lanes, any, lanes, widest};
pub use roll::Roll;
pub use seeded::{Seed, Seeded, Trials};
pub use total::Total;

/// What a die is rolled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Initiative,
    HitPoints,
    Target,
    Attack,
    Redirect,
    Stray,
    Timing,
    Onset,
    Effect,
    Touch,
    Save,
    Lingering,
    Concentration,
    PartingBlow,
    Surprise,
    Morale,
    /// The dice in a morale formula.
    Nerve,
    Reaction,
    Lot,
    Turning,
    /// Whether an encounter is met, and how many its foes are.
    Wandering,
    /// A blow or a die that another has earned.
    ExtraBlow,
}

impl Purpose {
    const BITS: u32 = 5;
}

const _: () = assert!((Purpose::ExtraBlow as u32) < 1 << Purpose::BITS, "the last purpose does not fit in an address");

/// The address of one die within a trial.
///
/// A die's value depends on its address and not on what was rolled before it, so two rulesets
/// meet the same dice even when one of them rolls more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    word: u64,
    second: bool,
}

impl Address {
    /// What is left of an address after the actor, the beat and the purpose.
    pub const NTH_BITS: u32 = u64::BITS - 2 * u16::BITS - Purpose::BITS;

    /// The `nth` die that `actor` rolls for `purpose` in a `beat` (a round or a free segment).
    #[inline]
    pub fn new(beat: u16, purpose: Purpose, actor: u16, nth: u32) -> Self {
        Self {
            word: Self::distance(beat, nth) + ((purpose as u64) << (2 * u16::BITS)) + u64::from(actor),
            second: false,
        }
    }

    /// How far apart two addresses are that differ by so many beats and so many dice.
    #[inline(always)]
    fn distance(beats: u16, dice: u32) -> u64 {
        debug_assert!(dice < 1 << Self::NTH_BITS);
        (u64::from(dice) << (u64::BITS - Self::NTH_BITS)) + (u64::from(beats) << u16::BITS)
    }

    /// An initiative die. Two lone combatants meet the same dice that two sides would.
    #[inline]
    pub fn initiative(beat: u16, roller: u16) -> Self {
        Self { second: roller % 2 == 1, ..Self::new(beat, Purpose::Initiative, roller / 2, 0) }
    }

    /// The `nth` handful of a large roll, among that roll's own dice.
    #[inline]
    fn handful(nth: u32) -> Self {
        Self { word: u64::from(nth / 2), second: nth % 2 == 1 }
    }

    #[inline]
    pub fn is_twin(self) -> bool {
        self.second
    }

    /// A second die at the same address, cut from the other half of the same random word.
    #[inline]
    pub fn twin(self) -> Self {
        Self { second: true, ..self }
    }
}

/// A die rolled against a number needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    /// The face rolled. Only for telling: enumerated dice give one face for each outcome.
    pub face: i32,
    pub made: bool,
}

/// Totals that part a roll's results into bands.
pub type Marks = [i32; 4];

/// A source of dice: seeded for sampling, branching for exact odds, or given for a worked round.
pub trait Dice {
    /// Whether a trial on these dice is to be told, and so keeps a log.
    const IS_TOLD: bool = false;

    /// Whether a round's acts should be broken off here, so that trials that have come to the same state can be merged.
    fn would_pause(&self) -> bool {
        false
    }

    /// One of `0..options`, each as likely.
    fn pick(&mut self, address: Address, options: u32) -> u32;

    /// The total of a roll.
    fn total(&mut self, address: Address, total: &Total) -> i32;

    /// The total of a roll, where all that matters is which of some marks it is above.
    #[inline(always)]
    fn banded(&mut self, address: Address, total: &Total, _: Marks) -> i32 {
        self.total(address, total)
    }

    /// A d20 against the number needed.
    fn d20(&mut self, address: Address, needed: i32) -> Check;

    /// The initiative or surprise dice of a round, if they were given and not rolled.
    #[inline(always)]
    fn given(&self, _: Purpose, _round: u16) -> Option<&[u8]> {
        None
    }

    /// Two rolls alike, at an address and its twin.
    #[inline(always)]
    fn twins(&mut self, address: Address, total: &Total) -> [i32; 2] {
        [self.total(address, total), self.total(address.twin(), total)]
    }
}
