//! Telling a study that plays a list of spells, weapons or options against several foes.

use serde::{Deserialize, Serialize};

use super::{Question, Study};
use crate::names;
use crate::scenario::{Axis, FOES};

/// What is chosen among, in the order in which a list of it is taken for the question.
const CHOSEN: [&[&str]; 2] =
    [&["cast", "spells"], &["weapon", "off_hand", "missile", "armour", "items", "use", "drink", "innate", "breath"]];
/// What makes one foe another, the plainest first.
const OF_A_FOE: [&[&str]; 2] =
    [&["monster", "statblock", "foes"], &["count", "hd", "level", "class", "ac", "armour", "weapon", "missile"]];

/// Two axes, of which the first is ranked by its average along the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contest {
    pub entrants: usize,
    pub foes: usize,
    /// The side that chooses.
    pub side: usize,
}

/// The first of some lists that has a field which the axis sets.
fn grade(axis: &Axis, lists: [&[&str]; 2]) -> Option<usize> {
    let sets = |field: &&str| axis.keys().any(|key| key.rsplit('.').next().is_some_and(|own| names::same(own, field)));
    lists.iter().position(|list| list.iter().any(sets))
}

impl Study {
    /// The side that an axis changes, if it changes only one.
    fn side_of(&self, axis: &Axis) -> Option<usize> {
        if axis.is_of_drafts() {
            return Some(usize::from(axis.name == FOES));
        }
        let mut sides = axis.keys().filter_map(|key| self.draft.side_of(key));
        sides.next().filter(|&first| sides.all(|side| side == first))
    }

    pub(crate) fn contest(&self) -> Option<Contest> {
        let lists = || self.axes.iter().enumerate().filter(|(_, axis)| axis.values.len() > 1);
        let as_foes = |axis: &Axis| match grade(axis, OF_A_FOE) {
            _ if axis.is_of_drafts() => (axis.name == FOES).then_some(0),
            grade => grade.or(axis.is_of_options.then_some(OF_A_FOE.len())),
        };
        let contests = lists().filter(|_| self.question == Question::Odds).filter_map(|(entrants, axis)| {
            let (side, is_of_files) = (self.side_of(axis).unwrap_or(0), self.files_axis() == Some(entrants));
            let turn = match grade(axis, CHOSEN) {
                _ if is_of_files => CHOSEN.len(),
                _ if as_foes(axis) == Some(0) => return None,
                _ if axis.is_of_options => 0,
                grade => grade?,
            };
            let theirs = lists().filter(|&(nth, own)| nth != entrants && self.side_of(own) == Some(1 - side));
            // Files that are compared along a field are asked what changes, and not which is best.
            let theirs = theirs.filter(|(_, own)| !is_of_files || own.is_of_drafts());
            let (_, foes) = theirs.filter_map(|(nth, own)| Some((as_foes(own)?, nth))).min()?;
            Some(((turn, side), Contest { entrants, foes, side }))
        });
        contests.min_by_key(|&(turn, _)| turn).map(|(_, contest)| contest)
    }
}
