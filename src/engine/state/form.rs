//! Numbering the forms that figures take, so that what follows from one can be remembered.

use rustc_hash::FxHashMap;

use super::Figure;
use crate::engine::Encounter;
use crate::scenario::Modifiers;

/// A troop with certain conditions and lost levels. As a troop begins the fight, it has the troop's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// All about a figure that bears on the odds of an attack by it or on it, laid out to be read as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Guise {
    pub form: Form,
    pub stance: Stance,
    pub is_charging: bool,
}

impl Guise {
    pub const BITS: u32 = 25;

    #[inline(always)]
    pub fn bits(self) -> u32 {
        let ([low, high], Self { form: _, stance, is_charging }) = (self.form.0.to_le_bytes(), self);
        u32::from_le_bytes([low, high, stance as u8, is_charging.into()])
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
            return (fresh.guise.form, fresh.modifiers);
        }
        self.0.get(&key(figure)).copied().unwrap_or_else(|| {
            let new = (Form((encounter.troops.len() + self.0.len()) as u16), fold());
            self.0.extend(new.0.is_numbered().then_some((key(figure), new)));
            new
        })
    }
}
