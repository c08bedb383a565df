//! How much each creature counts for in this fight, against these foes.
//!
//! The unit is one round of the attacks of an average member of a side. A creature's *staying* is how many of those
//! it can take, and its *power* is how many it is good for in a round.

use super::{Harm, Prospect, sample, usual_hit_points};
use crate::engine::questions::View;
use crate::engine::tables::{Castable, Id, ROW};
use crate::scenario::Shape;
use crate::sides::{BySide, Side};

/// One whom its foes can hardly hurt is reckoned to take this share of what its friends do; and anyone, so many points.
const LEAST_SHARE: f32 = 0.1;
const LEAST_POINTS: f32 = 0.01;

/// A spell that takes longer is no threat.
const MOST_ROUNDS: u16 = 2;

pub struct Strength {
    pub hit_points: f32,
    /// The staying of each of them.
    pub toughness: f32,
    /// Its power with blows, with shots at each range, and by gaze and the like.
    pub blows: f32,
    pub shots: [f32; 4],
    pub besides: f32,
    /// The power of each of its spells, breaths and devices that has any, the greatest first.
    pub magic: Vec<(u8, f32)>,
}

pub fn of_all(view: View) -> Box<[Strength]> {
    let (encounter, samples) = (view.encounter, BySide::with(|side| sample(view.encounter, side)));
    let average = |side: Side, own: &dyn Fn(Id) -> f32| {
        let (sum, count) =
            samples[side].iter().fold((0.0, 0.0), |(sum, all), &(id, count)| (sum + count * own(id), all + count));
        sum / count
    };
    let suffers = |id: Id| average(view.state[id].side.other(), &|foe| Harm::new(view, foe, id).most());
    let least = BySide::with(|side| (LEAST_SHARE * average(side, &suffers)).max(LEAST_POINTS));
    let toughness: Vec<f32> =
        encounter.troops.iter().map(|troop| 1.0 / suffers(troop.members.start).max(least[troop.side])).collect();
    let toughness = |id: Id| toughness[usize::from(view.state[id].troop)];
    let strength = |id: Id| {
        let foes = &samples[view.state[id].side.other()];
        let harms: Vec<Harm> = foes.iter().map(|&(foe, _)| Harm::new(view, id, foe)).collect();
        let all: f32 = foes.iter().map(|&(_, count)| count).sum();
        let power = |points: &dyn Fn(&Harm) -> f32| {
            foes.iter().zip(&harms).map(|(&(foe, count), harm)| count * points(harm) * toughness(foe)).sum::<f32>()
                / all
        };
        let of_spell = |castable: &Castable| {
            let (mut staying, mut shares) = (0.0, 0.0);
            for &(foe, count) in foes {
                let (prospect, hp) = (Prospect::of_magic(view, id, castable, foe), usual_hit_points(encounter, foe));
                staying += count * prospect.share_taken(encounter, hp) * hp * toughness(foe);
                shares += count * prospect.share;
            }
            let rounds = castable.usual_time().div_ceil(10).max(1);
            if rounds > MOST_ROUNDS {
                0.0
            } else {
                staying * usual_coverage(castable, all) / shares.max(1.0) / f32::from(rounds)
            }
        };
        let hostile = view.troop(id).magic.iter().zip(0..).filter(|(own, _)| !own.is_helpful && !own.is_a_wall());
        let mut magic: Vec<(u8, f32)> =
            hostile.map(|(own, nth)| (nth, of_spell(own))).filter(|&(_, power)| power > 0.0).collect();
        magic.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        Strength {
            hit_points: usual_hit_points(encounter, id),
            toughness: toughness(id),
            blows: power(&|harm| harm.blows.points),
            shots: std::array::from_fn(|range| power(&|harm| harm.shots[range].points)),
            besides: power(&|harm| harm.besides),
            magic,
        }
    };
    encounter.troops.iter().map(|troop| strength(troop.members.start)).collect()
}

/// The share of a crowd that an area covers, if they stand in a square.
pub fn usual_coverage(castable: &Castable, crowd: f32) -> f32 {
    castable.area.as_ref().map_or(1.0, |area| match area.shape {
        // It cannot be put far enough off to spare its caster.
        Shape::Burst if area.length / 2 >= castable.range && area.holds.is_infinite() => 0.0,
        Shape::Burst => (area.holds as f32 / crowd).min(1.0),
        Shape::Cone | Shape::Line => {
            let [files, rows] =
                [area.width_at(area.length / 2), area.length].map(|inches| (inches / ROW).max(1) as f32);
            (files / crowd.sqrt()).min(1.0) * (rows / crowd.sqrt()).min(1.0)
        }
    })
}
