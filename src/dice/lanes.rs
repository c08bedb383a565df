//! Many trials' dice at once, in a form that a processor's vector unit can work on.

use super::seeded::{Trials, word};
use super::{Dice, Seeded, Slot};

/// Trials played side by side.
pub const LANES: usize = 64;

/// One number for each of them.
pub type Lanes = [u32; LANES];

/// A plain loop, which the compiler turns into vector instructions.
#[inline(always)]
pub fn lanes(mut value: impl FnMut(usize) -> u32) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

#[inline(always)]
pub fn any(mut test: impl FnMut(usize) -> bool) -> bool {
    (0..LANES).fold(0, |any, lane| any | u32::from(test(lane))) != 0
}

/// Runs work compiled for the widest vector unit that this processor has. It is all whole numbers,
/// so every processor gives the same answer.
#[inline(always)]
pub fn widest<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// The dice of a trial in each lane.
#[derive(Clone, Copy)]
pub struct LaneDice(pub [Seeded; LANES]);

/// One slot's random word in each lane.
pub struct Throw<'c> {
    dice: &'c LaneDice,
    slots: [u64; LANES],
    words: [u64; LANES],
}

impl LaneDice {
    #[inline(always)]
    pub fn deal(trials: &mut Trials) -> Self {
        let mut dice = Self([Seeded(0); LANES]);
        // Dealt from a copy, which the compiler can keep in registers.
        let mut dealer = trials.clone();
        dice.0.iter_mut().for_each(|dice| *dice = dealer.deal());
        *trials = dealer;
        dice
    }

    #[inline(always)]
    pub fn throw(&self, slot: impl Fn(usize) -> Slot) -> Throw<'_> {
        let mut throw = Throw { dice: self, slots: [0; LANES], words: [0; LANES] };
        for lane in 0..LANES {
            throw.slots[lane] = slot(lane).word;
            throw.words[lane] = word(self.0[lane].0, throw.slots[lane]);
        }
        throw
    }
}

impl Throw<'_> {
    /// What [`Dice::pick`] gives in each lane, for the slot or for its twin.
    #[inline(always)]
    pub fn pick(&self, twin: impl Fn(usize) -> bool, options: impl Fn(usize) -> u32) -> Lanes {
        let (mut faces, mut doubtful) = ([0; LANES], 0);
        for (lane, face) in faces.iter_mut().enumerate() {
            let bits = if twin(lane) { self.words[lane] >> 32 } else { self.words[lane] & 0xffff_ffff };
            let scaled = bits * u64::from(options(lane));
            *face = (scaled >> 32) as u32;
            doubtful |= u32::from((scaled as u32) < options(lane));
        }
        if doubtful != 0 {
            faces = self.pick_with_care(&lanes(|lane| twin(lane).into()), &lanes(options));
        }
        faces
    }

    /// A draw that might favour some face is left to the ordinary dice, which redraw it.
    #[cold]
    #[inline(never)]
    fn pick_with_care(&self, twins: &Lanes, options: &Lanes) -> Lanes {
        lanes(|lane| {
            { self.dice.0[lane] }.pick(Slot { word: self.slots[lane], second: twins[lane] == 1 }, options[lane])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Purpose, Seed};
    use super::*;

    #[test]
    fn each_lane_rolls_what_its_own_dice_would() {
        let (mut trials, slot) = (Seed::new(5).trials(0), Slot::new(3, Purpose::Attack, 2, 1));
        for options in [6, 20, 3 << 30].repeat(20) {
            let dice = LaneDice::deal(&mut trials);
            let together = widest(|| dice.throw(|_| slot).pick(|lane| lane % 2 == 1, |_| options));
            assert_eq!(
                together,
                lanes(|lane| { dice.0[lane] }.pick(if lane % 2 == 1 { slot.twin() } else { slot }, options))
            );
        }
    }
}
