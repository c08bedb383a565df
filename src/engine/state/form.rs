//! Numbering the forms that figures take, so that what follows from one can be remembered.

use rustc_hash::FxHashMap;

use super::Figure;
use crate::engine::Encounter;
use crate::scenario::Modifiers;

/// A troop with certain conditions and lost levels. As a troop begins the fight, it has the troop's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form(pub u16);

impl Form {
    /// For all that come after the numbers have run out.
    const UNNUMBERED: Self = Self(u16::MAX);

    pub fn is_numbered(self) -> bool {
        self != Self::UNNUMBERED
    }
}

/// How a figure has declared to bear itself this round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Usual,
    Parrying,
    Sneaking,
    Fleeing,
    Parleying,
}

/// All about a figure that bears on the odds of an attack by it or on it, in one number: its form, its stance,
/// and whether it is charging.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guise(u32);

impl Guise {
    const STANCE: u32 = 0b111 << u16::BITS;
    const CHARGING: u32 = 0b1000 << u16::BITS;
    pub const BITS: u32 = Self::CHARGING.ilog2() + 1;

    pub fn new(form: Form) -> Self {
        const { assert!((Stance::Parleying as u32) << u16::BITS <= Self::STANCE, "the last stance does not fit") };
        Self(form.0.into())
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn form(self) -> Form {
        Form(self.0 as u16)
    }

    #[inline]
    pub fn set_form(&mut self, form: Form) {
        self.0 = self.0 & (Self::STANCE | Self::CHARGING) | u32::from(form.0);
    }

    #[inline]
    pub fn is(self, stance: Stance) -> bool {
        self.0 & Self::STANCE == (stance as u32) << u16::BITS
    }

    #[inline]
    pub fn set_stance(&mut self, stance: Stance) {
        self.0 = self.0 & !Self::STANCE | (stance as u32) << u16::BITS;
    }

    #[inline]
    pub fn is_charging(self) -> bool {
        self.0 & Self::CHARGING != 0
    }

    #[inline]
    pub fn set_charging(&mut self, is_charging: bool) {
        self.0 = self.0 & !Self::CHARGING | (Self::CHARGING * u32::from(is_charging));
    }
}

#[derive(Default)]
pub struct Forms(FxHashMap<(u16, u64, u8), (Form, Modifiers)>);

impl Forms {
    /// A figure's form and its modifiers, which `fold` works out if the form is new.
    pub fn of(
        &mut self,
        encounter: &Encounter,
        figure: &Figure,
        fold: impl FnOnce() -> Modifiers,
    ) -> (Form, Modifiers) {
        let key = |figure: &Figure| (figure.troop, figure.conditions, figure.vitals.levels_lost);
        let fresh = &encounter.start[encounter.troop(figure).members.start];
        if key(figure) == key(fresh) {
            return (fresh.guise.form(), fresh.modifiers);
        }
        self.0.get(&key(figure)).copied().unwrap_or_else(|| {
            let new = (Form((encounter.troops.len() + self.0.len()) as u16), fold());
            self.0.extend(new.0.is_numbered().then_some((key(figure), new)));
            new
        })
    }
}
