//! Many trials' dice at once, in a form that a processor's vector unit can work on.

use super::seeded::{Trials, word};
use super::{Address, Dice, Seeded, Total};

/// Trials played side by side.
pub const LANES: usize = 64;

/// One number for each of them.
pub type Lanes<T = u32> = [T; LANES];

/// A plain loop, which the compiler turns into vector instructions.
#[inline(always)]
pub fn lanes<T: Copy + Default>(mut value: impl FnMut(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); LANES];
    for (lane, address) in lanes.iter_mut().enumerate() {
        *address = value(lane);
    }
    lanes
}

#[inline(always)]
pub fn any(mut test: impl FnMut(usize) -> bool) -> bool {
    (0..LANES).fold(0, |any, lane| any | u16::from(test(lane))) != 0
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

/// One address's random word in each lane.
pub struct Throw<'c> {
    dice: &'c LaneDice,
    address: Address,
    words: Lanes<u64>,
}

impl LaneDice {
    #[inline(always)]
    pub fn deal(trials: &mut Trials) -> Self {
        Self(trials.deal_many())
    }

    /// Dice that show in beat 0 what these would in each lane's own beat, so that all lanes can ask for one address.
    #[inline(always)]
    pub fn in_beat(&self, beat: &Lanes<u16>) -> Self {
        let mut dice = *self;
        dice.0.iter_mut().zip(beat).for_each(|(dice, &beat)| *dice = dice.skipping(beat, 0));
        dice
    }

    /// What [`Dice::pick`] gives in each lane, for an address and for its twin, made into a result by `then`.
    /// `ask` says which of the address's dice the lane wants, and how many options each has.
    #[inline(always)]
    pub fn pick_twins<T>(
        &self,
        results: &mut Lanes<T>,
        address: Address,
        ask: impl Fn(usize) -> (u32, [u32; 2]),
        then: impl Fn(usize, [u64; 2]) -> T,
    ) {
        let mut shortfall = 0;
        for (lane, result) in results.iter_mut().enumerate() {
            let (nth, options) = ask(lane);
            let word = word(self.0[lane].skipping(0, nth).0, address.word);
            let mut scale = |bits: u64, options: u32| {
                let scaled = bits * u64::from(options);
                shortfall |= (scaled & 0xffff_ffff) as i64 - i64::from(options);
                scaled >> 32
            };
            *result = then(lane, [scale(word & 0xffff_ffff, options[0]), scale(word >> 32, options[1])]);
        }
        if shortfall < 0 {
            with_care(results, |lane| {
                let (nth, options) = ask(lane);
                let pick = |second: bool| {
                    self.0[lane].skipping(0, nth).pick(Address { second, ..address }, options[usize::from(second)])
                };
                then(lane, [false, true].map(pick).map(u64::from))
            });
        }
    }

    #[inline(always)]
    pub fn throw(&self, address: Address) -> Throw<'_> {
        let mut throw = Throw { dice: self, address, words: [0; LANES] };
        throw.words.iter_mut().zip(&self.0).for_each(|(own, dice)| *own = word(dice.0, address.word));
        throw
    }
}

/// A draw that might favour some face is left to the ordinary dice, which redraw it.
#[cold]
#[inline(never)]
fn with_care<T>(results: &mut Lanes<T>, roll: impl Fn(usize) -> T) {
    *results = std::array::from_fn(roll);
}

impl Throw<'_> {
    /// What [`Dice::total`] gives in each lane, as pips above the least.
    #[inline(always)]
    pub fn pips(&self, is_twin: bool, total: &Total) -> Lanes {
        let (mut pips, mut is_doubtful, sides) = ([0; LANES], false, total.roll().sides);
        if total.is_one_handful() {
            is_doubtful = add_pips(&mut pips, &self.words, is_twin, total.roll().count, sides);
        } else {
            let mut words = [0; LANES];
            for (dice, nth) in total.handfuls().zip(0..) {
                let address = Address::handful(nth);
                for (own, &key) in words.iter_mut().zip(&self.words).take(if address.is_twin() { 0 } else { LANES }) {
                    *own = word(Seeded::for_handfuls(key, is_twin).0, address.word);
                }
                is_doubtful |= add_pips(&mut pips, &words, address.is_twin(), dice, sides);
            }
        }
        if is_doubtful {
            let address = Address { second: is_twin, ..self.address };
            with_care(&mut pips, |lane| ({ self.dice.0[lane] }.total(address, total) - total.least()) as u32);
        }
        pips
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
        let (mut trials, address) = (Seed::new(5).trials(0), Address::new(3, Purpose::Attack, 2, 1));
        for options in [[6, 20], [3 << 30, 1], [8, 3 << 30]].repeat(20) {
            let (dice, beats, mut together) = (LaneDice::deal(&mut trials), lanes(|lane| lane as u16), [[0; 2]; LANES]);
            let (first, ask) = (Address::new(0, Purpose::Attack, 2, 0), |lane: usize| (lane as u32 * 5, options));
            widest(|| dice.in_beat(&beats).pick_twins(&mut together, first, ask, |_, faces| faces));
            let alone = |lane: usize| {
                let (mut dice, address) = (dice.0[lane], Address::new(beats[lane], Purpose::Attack, 2, ask(lane).0));
                [dice.pick(address, options[0]), dice.pick(address.twin(), options[1])].map(u64::from)
            };
            assert_eq!(together, lanes(alone));
        }
        for (count, sides, address) in
            [(1, 8, address), (3, 6, address.twin()), (9, 4, address), (30, 6, address.twin())]
        {
            let (dice, total) = (LaneDice::deal(&mut trials), Total::new(Roll::new(count, sides, 0)));
            let together = widest(|| dice.throw(address).pips(address.is_twin(), &total));
            assert_eq!(together, lanes(|lane| { dice.0[lane] }.total(address, &total) as u32 - count));
        }
    }
}
