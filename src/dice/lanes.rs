//! Many trials' dice at once, in a form that a processor's vector unit can work on.

use super::seeded::{Trials, word};
use super::{Dice, Seeded, Slot, Total};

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
        Self(trials.deal_many())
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

    /// What [`Dice::total`] gives in each lane, as pips above the least.
    #[inline(always)]
    pub fn pips(&self, is_twin: bool, total: &Total) -> Lanes {
        let (mut pips, mut is_doubtful, sides) = ([0; LANES], false, total.roll().sides);
        if total.is_one_handful() {
            is_doubtful = add_pips(&mut pips, &self.words, is_twin, total.roll().count, sides);
        } else {
            let mut words = [0; LANES];
            for (dice, nth) in total.handfuls().zip(0..) {
                let slot = Slot::handful(nth);
                for (own, &key) in words.iter_mut().zip(&self.words).take(if slot.is_twin() { 0 } else { LANES }) {
                    *own = word(Seeded::for_handfuls(key, is_twin).0, slot.word);
                }
                is_doubtful |= add_pips(&mut pips, &words, slot.is_twin(), dice, sides);
            }
        }
        if is_doubtful {
            pips = self.pips_with_care(is_twin, total);
        }
        pips
    }

    #[cold]
    #[inline(never)]
    fn pips_with_care(&self, second: bool, total: &Total) -> Lanes {
        lanes(|lane| {
            ({ self.dice.0[lane] }.total(Slot { word: self.slots[lane], second }, total) - total.least()) as u32
        })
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

/// Adds a handful's pips, and says whether any draw might favour some face. A pick among all the ways
/// that the dice can fall has their faces as its digits, and scaling the draw again and again gives those.
#[inline(always)]
fn add_pips(pips: &mut Lanes, words: &[u64; LANES], is_twin: bool, dice: u32, sides: u32) -> bool {
    let mut rest = if is_twin { lanes(|lane| (words[lane] >> 32) as u32) } else { lanes(|lane| words[lane] as u32) };
    for _ in 0..dice {
        for (pips, rest) in pips.iter_mut().zip(&mut rest) {
            // By halves, since a die's sides fit in 16 bits and a vector holds twice as many narrow products.
            let (high, low) = ((*rest >> 16) * sides, (*rest & 0xffff) * sides);
            *pips += (high + (low >> 16)) >> 16;
            *rest = (high << 16).wrapping_add(low);
        }
    }
    rest.iter().fold(u32::MAX, |least, &rest| least.min(rest)) < sides.pow(dice)
}

#[cfg(test)]
mod tests {
    use super::super::{Purpose, Roll, Seed};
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
        for (count, sides, slot) in [(1, 8, slot), (3, 6, slot.twin()), (9, 4, slot), (30, 6, slot.twin())] {
            let (dice, total) = (LaneDice::deal(&mut trials), Total::new(Roll::new(count, sides, 0)));
            let together = widest(|| dice.throw(|_| slot).pips(slot.is_twin(), &total));
            assert_eq!(together, lanes(|lane| { dice.0[lane] }.total(slot, &total) as u32 - count));
        }
    }
}
