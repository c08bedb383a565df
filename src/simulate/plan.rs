//! Searching among more openings than can each be played in full: marks for one combatant, and orders for a side.
//! The search has dice of its own, so that whatever it has picked by luck gains nothing in the figure that is given.

use super::choices::Runner;
use super::precision::{CLEAR, TOLD_APART};
use super::search::stages;
use super::{Estimate, Finding, Goal, Method};
use crate::engine::Opening;
use crate::error::Result;

/// The challengers that go on from the first heat. Each later heat halves them.
const SURVIVORS: usize = 6;
/// Each member is asked at most so many times, since a later order may spoil an earlier one.
const PASSES: usize = 3;
/// Exact figures closer than this differ by rounding error.
const NOTHING: f64 = 1e-12;

/// Plays some runners on the search's dice, each paired with the first.
type Play<'a> = dyn Fn(&[Runner], Method) -> Result<Vec<Finding>> + 'a;

pub struct Heats<'a> {
    pub play: &'a Play<'a>,
    pub method: Method,
    pub goal: &'a Goal,
}

impl Heats<'_> {
    /// The challenger that does best, if it surely does better than the holder.
    fn challenge(&self, holder: &Runner, mut challengers: Vec<Runner>) -> Result<Option<Runner>> {
        let mut heats = stages(self.method, 0);
        heats.truncate((heats.len() - 1).max(1));
        let mut lead = Estimate::default();
        for (nth, heat) in heats.into_iter().enumerate() {
            if challengers.is_empty() || challengers.len() == 1 && lead.value > CLEAR * lead.margin() {
                break;
            }
            let findings = (self.play)(&[std::slice::from_ref(holder), &challengers[..]].concat(), heat)?;
            let lead_of = |finding: &Finding| self.goal.gain(finding).unwrap_or_default();
            let mut ranked: Vec<_> = challengers.into_iter().zip(findings[1..].iter().map(lead_of)).collect();
            ranked.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
            lead = ranked[0].1;
            ranked.retain(|(_, own)| own.high > NOTHING && own.high >= lead.low);
            challengers = ranked.into_iter().take((SURVIVORS >> nth).max(1)).map(|(runner, _)| runner).collect();
        }
        Ok(challengers.into_iter().next().filter(|_| lead.value > TOLD_APART * lead.margin()))
    }

    /// Each of one combatant's declarations, and after it the same at a mark where that does better.
    pub fn declarations(&self, openings: &[Opening]) -> Result<Vec<Runner>> {
        let all: Vec<Runner> = (0..openings.len()).map(|nth| vec![nth]).collect();
        let alike = all.chunk_by(|one, other| openings[one[0]].declaration == openings[other[0]].declaration);
        let with_its_mark = |own: &[Runner]| {
            let marked = self.challenge(&own[0], own[1..].to_vec())?;
            // One who has no other choice is shown its marks, though none does better.
            let shown = if marked.is_none() && own.len() == all.len() { own } else { &own[..1] };
            Ok(shown.iter().cloned().chain(marked).collect::<Vec<_>>())
        };
        // All are asked for before any can fail, so that workers are given them together.
        let each: Vec<Result<Vec<Runner>>> = alike.map(with_its_mark).collect();
        Ok(each.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// The best orders for a side, found one member at a time. There are none if nothing does better than it does.
    pub fn plan(&self, openings: &[Opening]) -> Result<Runner> {
        // One who waits or shoots while the rest go forward only does worse, so first all try the same.
        let order = |nth: usize| {
            let own = &openings[nth];
            let is_plain = own.orders.opens_with.is_none() && own.declaration.is_some() != own.mark.is_some();
            is_plain.then(|| (own.declaration.as_ref().map(|_| own.orders.action(1)), &own.mark))
        };
        let all = || 0..openings.len();
        let firsts = all().filter(|&nth| order(nth).is_some() && (0..nth).all(|other| order(other) != order(nth)));
        let together = firsts.map(|first| all().filter(|&nth| order(nth) == order(first)).collect::<Runner>());
        // Or all but the casters do, and so cover them.
        let casts =
            |nth: usize| openings.iter().any(|own| own.who == openings[nth].who && own.orders.opens_with.is_some());
        let mut starts: Vec<Runner> =
            together.flat_map(|own| [own.iter().copied().filter(|&nth| !casts(nth)).collect(), own]).collect();
        starts.dedup();
        starts.retain(|own| own.len() > 1);
        let mut plan = self.challenge(&Vec::new(), starts)?.unwrap_or_default();

        let mut members: Vec<usize> = openings.iter().map(|own| own.who).collect();
        members.dedup();
        let mut content = 0;
        for &who in members.iter().cycle().take(PASSES * members.len()) {
            let others = || plan.iter().copied().filter(|&nth| openings[nth].who != who);
            let with = |own: Option<usize>| {
                let mut runner: Runner = others().chain(own).collect();
                runner.sort_unstable();
                runner
            };
            let its_own = all().filter(|&nth| openings[nth].who == who).map(Some);
            let challengers = [None].into_iter().chain(its_own).map(with).filter(|own| *own != plan).collect();
            (plan, content) = self.challenge(&plan, challengers)?.map_or((plan, content + 1), |better| (better, 1));
            if content == members.len() {
                break;
            }
        }
        Ok(plan)
    }
}
