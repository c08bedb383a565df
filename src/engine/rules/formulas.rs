//! Resolution out a formula in the middle of a fight, with its dice rolled as it asks for them.

use smallvec::SmallVec;

use super::Fight;
use crate::dice::{Address, Dice, Purpose, Total};
use crate::engine::questions::View;
use crate::engine::questions::facts::Subject;
use crate::engine::tables::Id;
use crate::formula::{Formula, Roller, Trouble};
use crate::limits;
use crate::rules::CreatureFact;

/// An address has room for this many dice in one occasion's formulas.
const MOST_DICE: u32 = (1 << (Address::NTH_BITS - u16::BITS)) - 1;

/// The dice of one occasion. A die asked for twice, as for each victim of a spell, is rolled once.
pub struct Occasion {
    purpose: Purpose,
    actor: Id,
    nth: u32,
    rolled: SmallVec<[((u32, u32), i32); 4]>,
}

const _: () = assert!(limits::FORMULA_TERMS as u32 <= MOST_DICE);

impl Occasion {
    /// A figure's next occasion in this round.
    pub fn new(fight: &mut Fight<impl Dice>, purpose: Purpose, actor: Id) -> Self {
        Self { purpose, actor, nth: fight.state[actor].this_round.next_roll(), rolled: SmallVec::new() }
    }

    /// The address of its own roll, which no formula's die shares.
    pub fn address(&self, beat: u16) -> Address {
        Address::new(beat, self.purpose, self.actor, self.nth)
    }

    pub fn faces(&self) -> impl Iterator<Item = i32> {
        self.rolled.iter().map(|&(_, face)| face)
    }
}

struct OccasionDice<'a, D> {
    dice: &'a mut D,
    beat: u16,
    occasion: &'a mut Occasion,
}

impl<D: Dice> OccasionDice<'_, D> {
    fn once(&mut self, which: u32, sides: u32, roll: impl FnOnce(&mut D, Address) -> i32) -> Result<i32, Trouble> {
        let Occasion { purpose, actor, nth, rolled } = self.occasion;
        if let Some(&(_, value)) = rolled.iter().find(|(known, _)| *known == (which, sides)) {
            return Ok(value);
        }
        let die = 1 + rolled.len() as u32 % MOST_DICE;
        let value = roll(self.dice, Address::new(self.beat, *purpose, *actor, die << u16::BITS | *nth));
        rolled.push(((which, sides), value));
        Ok(value)
    }
}

impl<D: Dice> Roller for OccasionDice<'_, D> {
    fn die(&mut self, which: u32, sides: u32) -> Result<i32, Trouble> {
        self.once(which, sides, |dice, address| dice.pick(address, sides) as i32 + 1)
    }

    fn total(&mut self, which: u32, total: &Total) -> Result<i32, Trouble> {
        self.once(which, total.roll().sides, |dice, address| dice.total(address, total))
    }
}

/// A formula's value. If it has none, the run is faulted and the value is 0.
/// `fact` gives a name's value, by its index and whether it is the target's.
pub fn reckon(
    fight: &mut Fight<impl Dice>,
    formula: &Formula,
    fact: impl Fn(View, usize, bool) -> f64,
    occasion: &mut Occasion,
) -> f64 {
    let view = View { encounter: fight.encounter, state: &fight.state };
    let mut roller = OccasionDice { dice: &mut fight.dice, beat: fight.state.beat, occasion };
    formula.evaluate(|index, of_target| fact(view, index, of_target), &mut roller).unwrap_or_else(|trouble| {
        fight.fault.get_or_insert_with(|| formula.fault("the formula", trouble, "in the course of the fight"));
        0.0
    })
}

impl Subject<'_> {
    pub fn reckon(&self, fight: &mut Fight<impl Dice>, formula: &Formula, occasion: &mut Occasion) -> f64 {
        let of_hit_points = [CreatureFact::Hp, CreatureFact::FullHp, CreatureFact::SourceHp];
        if fight.fates_only.is_some() && of_hit_points.iter().any(|&fact| formula.reads(fact as usize)) {
            let others = self
                .cause
                .map(|(_, target)| target)
                .into_iter()
                .chain(self.parties.into_iter().flat_map(|(_, both)| both));
            others.chain([self.id]).for_each(|id| fight.use_hit_points(id));
        }
        reckon(fight, formula, |view, index, of_target| self.fact(view, index.into(), of_target), occasion)
    }
}
