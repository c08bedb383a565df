//! Bursts, cones and lines: where one is aimed, and whom it covers.

use std::cmp::Reverse;

use super::reach::{Radius, Scene};
use super::{View, reach, targets};
use crate::engine::state::{Row, Tick};
use crate::engine::tables::{Area, FOOT, Few, Id, Inches, REACH, ROW, ground};
use crate::error::Result;
use crate::scenario::{Aim, Shape};

/// Why a spell falls on nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    OutOfRange,
    FriendsInTheWay,
    AffectsNobody,
    /// For a wall: the foe can go round it; there is nowhere to put it.
    GoneRound,
    NoClearGround,
    Lacks(crate::scenario::Circumstance),
}

/// One casting of an area.
pub struct Placement {
    pub caster: Id,
    pub aim: Aim,
    pub range: Inches,
    pub scene: Scene,
    pub tick: Tick,
}

impl Placement {
    /// With everyone where they stand as the round is declared.
    pub fn now(caster: Id, aim: Aim, range: Inches) -> Self {
        Self { caster, aim, range, scene: None, tick: Tick::NEVER }
    }
}

/// A figure as the caster sees it, looking one way along the line.
#[derive(Clone, Copy)]
struct Sighting {
    id: Id,
    /// How far off it is. In rows, that is farther if others are in front.
    depth: Inches,
    row: Row,
    is_friend: bool,
    /// A foe, and the area is wide enough to take it in.
    is_open: bool,
    /// What it is worth to catch.
    worth: f32,
    is_arriving: bool,
}

impl Area {
    /// Everyone on the stretch of the line where the foes whom it catches are worth most, and it catches no
    /// friend. A caster with `friendly_fire` will risk friends to catch more.
    pub fn aim(&self, view: View, placement: &Placement, worth: impl Fn(Id) -> f32) -> Result<Few<Id>, Miss> {
        let (state, named, takes_risks) = (view.state, placement.aim, view.troop(placement.caster).friendly_fire);
        let near_enough = Radius::new(&state[placement.caster], self.farthest(placement.range), placement.scene);
        if !state.foes(placement.caster).iter().chain(&state.helpless).any(|&id| near_enough.takes_in(&state[id])) {
            return Err(Miss::OutOfRange);
        }
        let (mut best, mut caught, mut miss) = (None, Few::new(), Miss::OutOfRange);
        let (mut seen, mut starts, is_in_the_open) = (Few::new(), Few::new(), view.encounter.scenario.width.is_none());
        for way in [1, -1] {
            if !self.look(view, placement, way, &mut seen) {
                continue;
            }
            for own in seen.iter_mut().filter(|own| !own.is_friend) {
                let is_a_mark = state[own.id].stands_at(placement.tick) && near_enough.sees(&state[own.id]);
                own.worth = if is_a_mark { worth(own.id) } else { 0.0 };
            }
            self.lay_out(view, placement.aim, &mut seen);
            let (seen, mut covered) = (&seen[..], 0..0);
            let length = self.stretches(seen, placement.range, &mut starts);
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
                let is_hemmed_in = !takes_risks && near_by.iter().any(|own| own.is_friend);
                // But it can still be put where it takes those who have run up and not yet struck, if no wall is in the way.
                let takes_arrivals = self.shape == Shape::Burst
                    && (is_in_the_open || seen[next.clone()].iter().all(|own| !own.is_friend));
                let friends = || near_by.iter().filter(|own| own.is_friend && takes_risks);
                let taken = || foes().filter(|foe| !is_hemmed_in || takes_arrivals && foe.is_arriving);
                let wanted = || taken().filter(|foe| foe.worth > 0.0);
                if !foes().any(|foe| foe.worth > 0.0) {
                    miss = if miss == Miss::OutOfRange { Miss::AffectsNobody } else { miss };
                } else if wanted().next().is_none() {
                    miss = Miss::FriendsInTheWay;
                } else {
                    let has_the_named = wanted().any(|foe| targets::is_picked(view, named, foe.id));
                    let (enough, sum) = (4.0 * self.holds as f32 + 1.0, wanted().map(|foe| foe.worth).sum::<f32>());
                    let sum = sum / (wanted().count() as f32 / enough).max(1.0);
                    let score = Some((has_the_named, sum, Reverse(friends().count())));
                    if score > best {
                        best = score;
                        caught.clear();
                        taken().chain(friends()).for_each(|own| caught.push(own.id));
                    }
                }
            }
        }
        if best.is_some() { Ok(caught) } else { Err(miss) }
    }

    /// Lists everyone who could be caught, nearest first. False if no foe lies that way.
    fn look(&self, view: View, placement: &Placement, way: i32, seen: &mut Few<Sighting>) -> bool {
        let (state, side, from) =
            (view.state, view.state[placement.caster].side, view.state[placement.caster].place_in(placement.scene));
        let distance = |id: Id| way * (state[id].place_in(placement.scene) - from);
        if !state.foes(placement.caster).iter().any(|&foe| distance(foe) >= 0) {
            return false;
        }
        let farthest = self.farthest(placement.range) + REACH;
        seen.clear();
        for (ids, are_helpless) in [(&state.lines.0[0], false), (&state.lines.0[1], false), (&state.helpless, true)] {
            for &id in ids {
                let (depth, is_friend, row) = (distance(id), state[id].side == side, state[id].this_round.row);
                if state[id].stands_at(placement.tick) != are_helpless
                    && depth <= farthest
                    && reach::has_a_line(state, placement.caster, id)
                {
                    seen.push(Sighting {
                        id,
                        depth,
                        row,
                        is_friend,
                        is_open: !is_friend,
                        worth: 0.0,
                        is_arriving: state[id].is_arriving(),
                    });
                }
            }
        }
        seen.sort_by_key(|own| (own.depth, own.row));
        true
    }

    /// Puts the foes where they stand in their rows, and marks those whom the area is wide enough for.
    fn lay_out(&self, view: View, aim: Aim, seen: &mut [Sighting]) {
        match view.encounter.scenario.width {
            Some(feet) => self.lay_out_between_walls(view, feet * FOOT, seen),
            None if self.shape != Shape::Burst => self.lay_out_in_blocks(view, aim, seen),
            None => return,
        }
        seen.sort_by_key(|own| own.depth);
    }

    /// Foes stand in rows as wide as the corridor.
    fn lay_out_between_walls(&self, view: View, width: Inches, seen: &mut [Sighting]) {
        let (mut row, mut taken) = (Inches::MIN, 0);
        for foe in seen.iter_mut().filter(|own| !own.is_friend && own.depth >= 0) {
            let needs = ground::frontage(view.state[foe.id].size);
            if foe.depth > row || taken + needs > width {
                row = if foe.depth > row { foe.depth } else { row + ROW };
                taken = 0;
            }
            self.place_in_a_row(foe, row, &mut taken, needs);
        }
    }

    /// Foes who stand at one place form a block as near square as can be. The caster picks the file of a named foe, or else of those who are wanted.
    fn lay_out_in_blocks(&self, view: View, aim: Aim, seen: &mut [Sighting]) {
        let mut foes: Few<&mut Sighting> = seen.iter_mut().filter(|own| !own.is_friend && own.depth >= 0).collect();
        let mut rest = &mut foes[..];
        while let Some(front) = rest.first().map(|own| own.depth) {
            let block;
            (block, rest) = rest.split_at_mut(rest.partition_point(|own| own.depth < front + REACH));
            block.sort_by_key(|own| (!targets::is_picked(view, aim, own.id), Reverse(own.worth.to_bits())));
            let files = (block.len() - 1).isqrt() + 1;
            for (row, nth) in block.chunks_mut(files).zip(0..) {
                let mut taken = 0;
                for foe in row {
                    let needs = ground::spacing(view.state[foe.id].size);
                    self.place_in_a_row(foe, front + nth * ROW, &mut taken, needs);
                }
            }
        }
    }

    /// A row fills from the middle, and the area covers as much of it as it is wide there.
    fn place_in_a_row(&self, foe: &mut Sighting, depth: Inches, taken: &mut Inches, needs: Inches) {
        foe.depth = depth.max(1);
        foe.is_open = *taken == 0 || *taken + needs <= self.width_at(depth.max(REACH));
        *taken += needs;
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

    /// The share of these figures that it has room for.
    pub fn share_caught(&self, view: View, covered: &[Id]) -> f64 {
        (self.holds / covered.iter().map(|&id| ground::footprint(view.state[id].size)).sum::<f64>()).min(1.0)
    }

    /// As many of these as it has room for, and at least one.
    pub fn those_caught(&self, view: View, covered: impl Iterator<Item = Id>) -> impl Iterator<Item = Id> {
        let mut taken = 0.0;
        covered.take_while(move |&id| {
            let is_first = taken == 0.0;
            taken += ground::footprint(view.state[id].size);
            is_first || taken <= self.holds
        })
    }
}
