//! Bursts, cones and lines: where one is aimed, and whom it covers.

use super::corridor::frontage;
use super::victims::Miss;
use crate::engine::state::{FOOT, REACH};
use crate::engine::timing::Tick;
use crate::engine::{Id, Inches, Status, View};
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

/// A figure as the caster sees it, looking one way along the line.
#[derive(Clone, Copy)]
struct Sighting {
    id: Id,
    distance: Inches,
    /// Where it stands in a corridor's rows, which is farther off if others are in front.
    depth: Inches,
    /// How much of its row is taken before it.
    across: Inches,
    is_friend: bool,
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
    pub fn aim(&self, view: View, shot: &Shot, is_wanted: impl Fn(Id) -> bool) -> Result<Vec<Id>, Miss> {
        let (state, troop) = (view.state, view.troop(shot.caster));
        let named = view.aim(shot.caster);
        let (mut best, mut miss) = (None, Miss::OutOfRange);
        for way in [1, -1] {
            let seen = self.sightings(view, shot, way);
            for (near, far) in self.stretches(&seen, shot.range) {
                let covered =
                    &seen[seen.partition_point(|own| own.depth < near)..seen.partition_point(|own| own.depth < far)];
                if covered.iter().all(|own| own.is_friend) {
                    continue;
                }
                let foes = || covered.iter().filter(|own| !own.is_friend && self.spans(view, own));
                // Two in reach of each other cannot be parted by a burst.
                let is_bound = |friend: &Sighting| foes().any(|foe| (foe.depth - friend.depth).abs() <= REACH);
                let is_at_risk = |own: &&Sighting| {
                    own.is_friend && ((near..far).contains(&own.depth) || self.shape == Shape::Burst && is_bound(own))
                };
                let near_by = &seen[seen.partition_point(|own| own.depth < near - REACH)
                    ..seen.partition_point(|own| own.depth < far + REACH)];
                let friends = || near_by.iter().filter(is_at_risk);
                let wanted = || foes().filter(|foe| state[foe.id].stands_at(shot.tick) && is_wanted(foe.id));
                if wanted().next().is_none() {
                    miss = if miss == Miss::OutOfRange && foes().next().is_some() { Miss::AffectsNobody } else { miss };
                } else if !troop.friendly_fire && friends().next().is_some() {
                    miss = Miss::FriendsInTheWay;
                } else {
                    let has_the_named = wanted().any(|foe| named == Aim::Named(state[foe.id].troop));
                    let score = (
                        has_the_named,
                        wanted().count().min(4 * self.holds as usize + 1),
                        std::cmp::Reverse(friends().count()),
                    );
                    if best.as_ref().is_none_or(|(most, _)| score > *most) {
                        best = Some((score, foes().chain(friends()).map(|own| own.id).collect()));
                    }
                }
            }
        }
        best.map(|(_, covered)| covered).ok_or(miss)
    }

    /// Everyone who could be caught, nearest first. None if no foe lies that way.
    fn sightings(&self, view: View, shot: &Shot, way: i32) -> Vec<Sighting> {
        let (state, caster) = (view.state, &view.state[shot.caster]);
        let is_present = |&id: &Id| state[id].stands_at(shot.tick);
        let is_helpless = |&id: &Id| state[id].vitals.status == Status::Helpless && !state[id].stands_at(shot.tick);
        let sighting = |id: Id| {
            let distance = way * (state[id].place_in(shot.scene) - caster.place_in(shot.scene));
            Sighting { id, distance, depth: distance, across: 0, is_friend: state[id].side == caster.side }
        };
        if !state.lines[caster.side.other()].iter().any(|&foe| sighting(foe).distance >= 0) {
            return Vec::new();
        }
        let mut seen = Vec::with_capacity(state.figures.len());
        for ids in [&state.lines.0[0], &state.lines.0[1]] {
            seen.extend(ids.iter().copied().filter(is_present).map(sighting));
        }
        seen.extend(state.helpless.iter().copied().filter(is_helpless).map(sighting));
        let farthest = self.farthest(shot.range) + REACH;
        seen.retain(|own| own.distance <= farthest);
        seen.sort_by_key(|own| (own.distance, state[own.id].turn.row));
        if let Some(feet) = view.encounter.scenario.width {
            let (mut row, mut taken) = (Inches::MIN, 0);
            for foe in seen.iter_mut().filter(|own| !own.is_friend && own.distance >= 0) {
                let needs = frontage(state[foe.id].size);
                if foe.distance > row || taken + needs > feet * FOOT {
                    row = if foe.distance > row { foe.distance } else { row + ROW };
                    taken = 0;
                }
                foe.depth = row;
                foe.across = taken;
                taken += needs;
            }
            seen.sort_by_key(|own| own.depth);
        }
        seen
    }

    /// The stretches worth trying, each from its near end up to but not including its far one.
    fn stretches(&self, seen: &[Sighting], range: Inches) -> Vec<(Inches, Inches)> {
        let (nearest, farthest) = match self.shape {
            Shape::Cone => return vec![(1, 1 + self.farthest(range))],
            Shape::Burst => (-self.length / 2, range - self.length / 2),
            Shape::Line => (1, range),
        };
        // It starts at a foe, or ends at one, or starts just clear of a friend.
        let starts = |own: &Sighting| match own.is_friend {
            true => [own.depth + 1, own.depth + REACH + 1],
            false => [own.depth, own.depth + 1 - self.length],
        };
        let mut starts: Vec<Inches> = seen.iter().flat_map(starts).map(|near| near.clamp(nearest, farthest)).collect();
        starts.sort_unstable();
        starts.dedup();
        starts.into_iter().map(|near| (near, near + self.length)).collect()
    }

    /// Whether it is wide enough, at a figure's row of a corridor, to take that figure in.
    fn spans(&self, view: View, own: &Sighting) -> bool {
        let width = match self.shape {
            Shape::Cone => (i64::from(self.width) * i64::from(own.depth) / i64::from(self.length)) as Inches,
            Shape::Burst | Shape::Line => self.width,
        };
        own.across == 0 || own.across + frontage(view.state[own.id].size) <= width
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
