//! Bursts, cones and lines: where one is aimed, and whom it covers.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::corridor::frontage;
use super::victims::Miss;
use crate::engine::state::{FOOT, REACH, Row};
use crate::engine::timing::Tick;
use crate::engine::{Id, Inches, View};
use crate::scenario::{Aim, Shape};
use crate::tables::Size;

/// Rows in a corridor are this far apart.
const ROW: Inches = 5 * FOOT;

pub struct Area {
    pub shape: Shape,
    /// Along the line of battle, and across it at its widest.
    length: Inches,
    width: Inches,
    /// How many man-sized figures it covers in the open.
    holds: f64,
}

/// One casting of an area.
pub struct Shot {
    pub caster: Id,
    pub range: Inches,
    pub scene: Option<i32>,
    pub tick: Tick,
}

/// A list that needs no memory of its own in a fight of the usual size.
pub type Few<T> = SmallVec<[T; 32]>;

/// A figure as the caster sees it, looking one way along the line.
#[derive(Clone, Copy)]
struct Sighting {
    id: Id,
    /// How far off it is. In a corridor's rows, that is farther if others are in front.
    depth: Inches,
    row: Row,
    is_friend: bool,
    /// A foe, and the area is wide enough to take it in.
    is_open: bool,
    is_wanted: bool,
}

/// The ground that a figure takes in the open, against a man's 25 square feet.
fn footprint(size: Size) -> f64 {
    (f64::from(frontage(size)) / f64::from(frontage(Size::Medium))).powi(2)
}

impl Area {
    /// `size` is a burst's radius, or the length of a cone or line.
    pub fn new(shape: Shape, size: Inches, width: Inches) -> Self {
        let (length, width, share_of_its_box) = match shape {
            Shape::Burst => (2 * size, 2 * size, std::f64::consts::FRAC_PI_4),
            Shape::Cone => (size, width, 0.5),
            Shape::Line => (size, width, 1.0),
        };
        let holds = share_of_its_box * f64::from(length) * f64::from(width) / f64::from(ROW * ROW);
        Self { shape, length, width, holds }
    }

    /// The farthest that it can catch anyone from its caster.
    pub fn farthest(&self, range: Inches) -> Inches {
        match self.shape {
            Shape::Burst => range + self.length / 2 - 1,
            Shape::Cone => self.length.max(REACH),
            Shape::Line => range + self.length - 1,
        }
    }

    /// Everyone on the stretch of the line where it catches most of the foes who are wanted, and no
    /// friend. A caster with `friendly_fire` will risk friends to catch more.
    pub fn aim(&self, view: View, shot: &Shot, is_wanted: impl Fn(Id) -> bool) -> Result<Few<Id>, Miss> {
        let (state, named, takes_risks) = (view.state, view.aim(shot.caster), view.troop(shot.caster).friendly_fire);
        let (mut best, mut caught, mut miss) = (None, Few::new(), Miss::OutOfRange);
        let (mut seen, mut starts) = (Few::new(), Few::new());
        for way in [1, -1] {
            if !self.look(view, shot, way, &mut seen) {
                continue;
            }
            for own in seen.iter_mut().filter(|own| own.is_open) {
                own.is_wanted = state[own.id].stands_at(shot.tick) && is_wanted(own.id);
            }
            let (seen, mut covered) = (&seen[..], 0..0);
            let length = self.stretches(seen, shot.range, &mut starts);
            for &near in &starts {
                let first_from =
                    |from: usize, depth| from + seen[from..].iter().take_while(|own| own.depth < depth).count();
                let next = first_from(covered.start, near)..first_from(covered.end, near + length);
                if std::mem::replace(&mut covered, next.clone()) == next {
                    continue;
                }
                let foes = || seen[next.clone()].iter().filter(|own| own.is_open);
                let (Some(nearest), Some(farthest)) = (foes().next(), foes().next_back()) else { continue };
                // Two in reach of each other cannot be parted by a burst.
                let bound = if self.shape == Shape::Burst { REACH } else { 0 };
                let at_risk = near.min(nearest.depth - bound)..(near + length).max(farthest.depth + bound + 1);
                let near_by =
                    &seen[seen.partition_point(|own| own.depth < at_risk.start)..first_from(next.end, at_risk.end)];
                let friends = || near_by.iter().filter(|own| own.is_friend);
                let wanted = || foes().filter(|foe| foe.is_wanted);
                if wanted().next().is_none() {
                    miss = if miss == Miss::OutOfRange { Miss::AffectsNobody } else { miss };
                } else if !takes_risks && friends().next().is_some() {
                    miss = Miss::FriendsInTheWay;
                } else {
                    let has_the_named =
                        matches!(named, Aim::Named(troop) if wanted().any(|foe| state[foe.id].troop == troop));
                    let enough = 4 * self.holds as usize + 1;
                    let score = Some((has_the_named, wanted().count().min(enough), Reverse(friends().count())));
                    if score > best {
                        best = score;
                        caught.clear();
                        foes().chain(friends()).for_each(|own| caught.push(own.id));
                    }
                }
            }
        }
        if best.is_some() { Ok(caught) } else { Err(miss) }
    }

    /// Lists everyone who could be caught, nearest first. False if no foe lies that way.
    fn look(&self, view: View, shot: &Shot, way: i32, seen: &mut Few<Sighting>) -> bool {
        let (state, side, from) =
            (view.state, view.state[shot.caster].side, view.state[shot.caster].place_in(shot.scene));
        let distance = |id: Id| way * (state[id].place_in(shot.scene) - from);
        if !state.lines[side.other()].iter().any(|&foe| distance(foe) >= 0) {
            return false;
        }
        let farthest = self.farthest(shot.range) + REACH;
        seen.clear();
        for (ids, are_helpless) in [(&state.lines.0[0], false), (&state.lines.0[1], false), (&state.helpless, true)] {
            for &id in ids {
                let (depth, is_friend, row) = (distance(id), state[id].side == side, state[id].turn.row);
                if state[id].stands_at(shot.tick) != are_helpless && depth <= farthest {
                    seen.push(Sighting { id, depth, row, is_friend, is_open: !is_friend, is_wanted: false });
                }
            }
        }
        seen.sort_by_key(|own| (own.depth, own.row));
        if let Some(feet) = view.encounter.scenario.width {
            let (mut row, mut taken) = (Inches::MIN, 0);
            for foe in seen.iter_mut().filter(|own| !own.is_friend && own.depth >= 0) {
                let needs = frontage(state[foe.id].size);
                if foe.depth > row || taken + needs > feet * FOOT {
                    row = if foe.depth > row { foe.depth } else { row + ROW };
                    taken = 0;
                }
                foe.depth = row;
                foe.is_open = taken == 0 || taken + needs <= self.width_at(row);
                taken += needs;
            }
            seen.sort_by_key(|own| own.depth);
        }
        true
    }

    /// Lists the near ends of the stretches worth trying, in order, and gives their length.
    fn stretches(&self, seen: &[Sighting], range: Inches, starts: &mut Few<Inches>) -> Inches {
        let (nearest, farthest, length) = match self.shape {
            Shape::Cone => (1, 1, self.farthest(range)),
            Shape::Burst => (-self.length / 2, range - self.length / 2, self.length),
            Shape::Line => (1, range, self.length),
        };
        starts.clear();
        for together in seen.chunk_by(|one, other| (one.depth, one.is_friend) == (other.depth, other.is_friend)) {
            // It starts at a foe, or ends at one, or starts just clear of a friend.
            let offsets = if together[0].is_friend { [1, REACH + 1] } else { [1 - length, 0] };
            offsets.into_iter().for_each(|offset| starts.push((together[0].depth + offset).clamp(nearest, farthest)));
        }
        starts.sort_unstable();
        length
    }

    /// How wide it is, so far from its caster.
    fn width_at(&self, depth: Inches) -> Inches {
        match self.shape {
            Shape::Cone => (i64::from(self.width) * i64::from(depth) / i64::from(self.length)) as Inches,
            Shape::Burst | Shape::Line => self.width,
        }
    }

    /// The share of these figures that it has room for.
    pub fn share_caught(&self, view: View, covered: &[Id]) -> f64 {
        (self.holds / covered.iter().map(|&id| footprint(view.state[id].size)).sum::<f64>()).min(1.0)
    }

    /// Keeps as many as it has room for, and at least one.
    pub fn keep_those_caught(&self, view: View, covered: &mut Vec<Id>) {
        let mut taken = 0.0;
        let fits = |&&id: &&Id| {
            taken += footprint(view.state[id].size);
            taken <= self.holds
        };
        covered.truncate(covered.iter().take_while(fits).count().max(1));
    }
}
