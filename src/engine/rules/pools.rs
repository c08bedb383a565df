//! Drawing a target at random. Those who stand together make the same search, so each answer is kept,
//! and a round's cost grows with the figures and not with their square.
//!
//! Whatever owns a thing that a search reads says when that changes: `movement::put` for places, `out` for who is
//! standing, `conditions::refold` for conditions, `damage` for hit points, and `melee` for room and engagements.

use super::Fight;
use super::log::Event;
use crate::dice::{Address, Dice, Purpose};
use crate::engine::questions::View;
use crate::engine::questions::targets::{Search, Sought};
use crate::engine::state::Tick;
use crate::engine::tables::Id;
use crate::scenario::{Aim, Mark};

const MOST_KEPT: usize = 8;

pub struct Pools {
    searches: Vec<Search>,
    /// The answer to each. Those past the last search are spare.
    answers: [Vec<Id>; MOST_KEPT],
    remembers: bool,
}

impl Pools {
    pub fn new(remembers: bool) -> Self {
        Self { searches: Vec::new(), answers: Default::default(), remembers }
    }

    #[inline(always)]
    fn answer(&mut self, view: View, search: Search) -> &[Id] {
        for (at, known) in self.searches.iter().enumerate() {
            if *known == search {
                return &self.answers[at];
            }
        }
        let at = self.learn(view, search);
        &self.answers[at]
    }

    /// Gives where the answer is.
    #[inline(never)]
    fn learn(&mut self, view: View, search: Search) -> usize {
        if self.searches.len() == MOST_KEPT {
            self.forget();
        }
        let at = self.searches.len();
        search.gather(view, &mut self.answers[at]);
        // Nobody is wounded while a round is declared.
        let goes_by_wounds =
            matches!(search.aim, Aim::Chosen(_, Mark::MostHurt | Mark::LeastHurt)) && search.tick != Tick::NEVER;
        if self.remembers && !goes_by_wounds && !matches!(search.sought, Sought::Mark { shooter: Some(_), .. }) {
            self.searches.push(search);
        }
        at
    }

    pub fn forget(&mut self) {
        self.searches.clear();
    }

    /// For a figure who has become less fit for some searches. Those who are left in a list are still the fittest,
    /// unless there are none.
    pub fn strike_off(&mut self, id: Id, is_less_fit: impl Fn(&Search) -> bool) {
        self.forget_if(|search, found| {
            let at = is_less_fit(search).then(|| found.iter().position(|&own| own == id)).flatten();
            at.map(|at| found.remove(at)).is_some() && found.is_empty()
        });
    }

    pub fn forget_if(&mut self, mut is_stale: impl FnMut(&Search, &mut Vec<Id>) -> bool) {
        for at in (0..self.searches.len()).rev() {
            if is_stale(&self.searches[at], &mut self.answers[at]) {
                self.searches.swap_remove(at);
                self.answers.swap(at, self.searches.len());
            }
        }
    }
}

/// One of those whom a search finds, and whether there was any other.
#[inline(always)]
pub fn draw(fight: &mut Fight<impl Dice>, search: Search, address: Address) -> Option<(Id, bool)> {
    match fight.pools.answer(View { encounter: fight.encounter, state: &fight.state }, search) {
        [] => None,
        &[only] => Some((only, false)),
        found => Some((found[fight.dice.pick(address, found.len() as u32) as usize], true)),
    }
}

/// Gives a figure a target from among those whom a search finds.
#[inline(always)]
pub fn choose_target(fight: &mut Fight<impl Dice>, actor: Id, search: Search) -> Option<Id> {
    let address = fight.address(Purpose::Target, actor, fight.state[actor].this_round.rolls.into());
    let (target, was_a_choice) = draw(fight, search, address)?;
    fight.state[actor].this_round.next_roll();
    fight.state[actor].conduct.target = target;
    // On given dice, whatever else is left to chance is said.
    if was_a_choice && fight.harmless && !matches!(search.sought, Sought::Victim { magic: None, .. }) {
        fight.tell(|_| Event::PicksAtRandom { actor, target });
    }
    Some(target)
}
