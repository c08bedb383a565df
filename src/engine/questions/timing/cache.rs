//! A case is worked out once for each fall of its dice, and then looked up. So a house rule costs what a built-in one does.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::timer::{Moments, Stop, Worked};
use super::{Case, Particulars};
use crate::engine::state::{Act, Segment};
use crate::engine::tables::Encounter;
use crate::error::Fault;

/// Past so many acts or moments all are forgotten, so that memory cannot grow with the trials.
const MOST_ACTS: usize = 200_000;
const MOST_MOMENTS: usize = 20_000;

/// A case's acts, as a stretch of [`TimingCache::acts`].
#[derive(Clone, Copy)]
pub struct TimedActs {
    first: u32,
    len: u32,
    /// When casting or movement starts.
    pub starts: Segment,
}

impl TimedActs {
    pub fn acts(self) -> Range<usize> {
        self.first as usize..(self.first + self.len) as usize
    }
}

#[derive(Clone, Copy)]
pub enum Answer {
    Acts(TimedActs),
    /// It depends on a die. The variants of the case for its faces are numbered from `first`.
    Roll {
        nth: u32,
        sides: u32,
        first: u32,
    },
}

pub struct TimingCache {
    pub acts: Vec<Act>,
    pub moments: Moments,
    /// By case and variant. A case with no particulars, before any die, is variant 0.
    answers: FxHashMap<(u64, u64, u64), Answer>,
    variants: FxHashMap<Particulars, u32>,
    last_variant: u32,
    remembers: bool,
}

impl TimingCache {
    pub fn new(remembers: bool) -> Self {
        let (acts, moments, answers, variants) = Default::default();
        Self { acts, moments, answers, variants, last_variant: 0, remembers }
    }

    /// Only between rounds, since acts name their moments by number.
    pub fn forget_if_full(&mut self) {
        if self.acts.len() + self.answers.len() > MOST_ACTS || self.moments.count() > MOST_MOMENTS {
            *self = Self::new(self.remembers);
        }
    }

    pub fn variant(&mut self, particulars: Particulars) -> u32 {
        *self.variants.entry(particulars).or_insert_with(|| {
            self.last_variant += 1;
            self.last_variant
        })
    }

    fn key(Case { own, target, dice: [die, foe], round }: Case, variant: u32) -> (u64, u64, u64) {
        let rest = u64::from(variant) << 32 | u64::from(round) << 16 | u64::from(die) << 8 | u64::from(foe);
        (own.bits(), target.bits(), rest)
    }

    #[inline(always)]
    pub fn recall(&self, case: Case, variant: u32) -> Option<Answer> {
        self.answers.get(&Self::key(case, variant)).copied()
    }

    /// Works out a variant that has not been met. A formula that fails is a `fault`, and gives no acts.
    pub fn learn(
        &mut self,
        encounter: &Encounter,
        (case, variant): (Case, u32),
        particulars: Particulars,
        rolls: &[(u32, i32)],
        fault: &mut Option<Fault>,
    ) -> Answer {
        let answer = match self.moments.work_out(encounter, case, particulars, rolls) {
            Ok(worked) => self.keep(worked),
            Err(Stop::NeedsDie { nth, sides }) => {
                self.last_variant += sides;
                Answer::Roll { nth, sides, first: self.last_variant - sides + 1 }
            }
            Err(Stop::Fault(failed)) => {
                fault.get_or_insert(failed);
                self.keep(Worked::NOTHING)
            }
        };
        self.answers.extend(self.remembers.then_some((Self::key(case, variant), answer)));
        answer
    }

    fn keep(&mut self, Worked { acts, starts }: Worked) -> Answer {
        let (first, len) = (self.acts.len() as u32, acts.len() as u32);
        self.acts.extend(acts);
        Answer::Acts(TimedActs { first, len, starts })
    }
}
