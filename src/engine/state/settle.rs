//! Making states that will play out alike equal, so that exact odds can merge them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::State;
use super::figure::{Figure, Status};
use super::time::{MomentId, Segment, Tick};
use crate::engine::tables::{Encounter, Needs};

impl State {
    /// Forgets, of a planned round, whatever cannot change how it plays out, so that plans which
    /// differ only in their dice become equal.
    pub fn settle_plan(&mut self, encounter: &Encounter) {
        // Acts are in order, so each tick's new rank is the place of its first act.
        let (acts, beat) = (&self.acts, self.beat);
        let dense = |tick: Tick| {
            acts.iter().position(|act| act.tick == tick).map_or(tick, |at| Tick::of_moment(beat, at as u32))
        };
        let castings = self.figures.iter_mut().filter_map(|figure| figure.magic.casting.as_mut());
        castings
            .chain(self.queued.iter_mut().map(|(_, casting)| casting))
            .for_each(|casting| casting.ends = dense(casting.ends));
        let mut moment = (Tick::NEVER, 0);
        for (act, at) in self.acts.iter_mut().zip(0..) {
            moment = if act.tick == moment.0 { moment } else { (act.tick, at) };
            act.tick = Tick::of_moment(beat, moment.1);
            act.moment = MomentId::default();
            act.clause = 0;
        }
        for spill in &mut self.spills {
            spill.act.moment = MomentId::default();
            spill.act.tick = Tick::NEVER;
        }
        let options = &encounter.rules.options;
        if !(options.initiative.once || self.moved && options.movement.by_turns) {
            self.initiative.fill(0);
        }
    }

    /// Once acts are in order, and if nobody moves, a segment tells only whether each casting has begun by then.
    pub fn settle_segments(&mut self, encounter: &Encounter) {
        if self.moved || encounter.needs.intersects(Needs::MOVING_BACK) {
            return;
        }
        let castings = self.figures.iter_mut().filter_map(|figure| figure.magic.casting.as_mut());
        let mut castings: Vec<_> = castings.chain(self.queued.iter_mut().map(|(_, casting)| casting)).collect();
        let starts: Vec<Segment> = castings.iter().map(|casting| casting.starts).collect();
        let begun_by = |segment: Segment| starts.iter().filter(|&&starts| starts <= segment).count();
        for act in &mut self.acts {
            if begun_by(act.segment) == starts.len() {
                act.segment = Segment::NONE;
            } else if act.segment != Segment::NONE && self.spills.is_empty() {
                act.segment = Segment::whole(begun_by(act.segment) as i32);
            }
        }
        // One that runs on needs its true start next round.
        if self.spills.is_empty() {
            castings.iter_mut().for_each(|casting| casting.starts = Segment::whole(begun_by(casting.starts) as i32));
        }
    }

    /// Forgets the hits of routines that are over.
    pub fn settle_hits(&mut self) {
        for (figure, id) in self.figures.iter_mut().zip(0..).filter(|(figure, _)| figure.this_round.hits > 0) {
            figure.this_round.hits *= u8::from(self.acts.iter().any(|act| act.actor == id && act.part > 0));
        }
    }

    /// For dice that fall every way, and so need none.
    pub fn forget_addresses(&mut self) {
        self.figures.iter_mut().for_each(|figure| figure.this_round.rolls = 0);
    }

    /// Forgets, between rounds, whatever cannot change the rest of the fight, the round's number
    /// included once the rounds have begun to repeat, as they do after round `settled`.
    pub fn settle(&mut self, encounter: &Encounter, opening: &Self, settled: u16) {
        self.settle_plan(encounter);
        let next_round = self.round + 1;
        self.round = self.round.checked_sub(settled).map_or(self.round, |later| settled + later % encounter.period);
        self.beat = 0;
        for (figure, fresh) in self.figures.iter_mut().zip(&opening.figures) {
            let wait = figure.place.may_charge_from.saturating_sub(next_round);
            figure.place.may_charge_from = if wait == 0 { 0 } else { self.round + 1 + wait };
            figure.forget_round();
            if !figure.conduct.spilled && figure.magic.casting.is_none() {
                (figure.conduct.target, figure.conduct.aim) = (fresh.conduct.target, fresh.conduct.aim);
                figure.conduct.key = fresh.conduct.key;
            }
            let vitals = &mut figure.vitals;
            vitals.hp_when_slain = 0;
            if vitals.stops_at != Tick::NEVER {
                vitals.stops_at = Tick::LONG_AGO;
            }
            if vitals.out_at != Tick::NEVER {
                vitals.out_at = Tick::LONG_AGO;
            }
            let (troop, stays_down) = (
                &encounter.troops[usize::from(fresh.troop)],
                vitals.status == Status::Slain && !figure.modifiers.rises,
            );
            if stays_down {
                // All that matters of the fallen is how long they have to live.
                let floor = i32::from(figure.modifiers.falls_at);
                if troop.is_dead(vitals.hp, vitals.bled) {
                    (vitals.hp, vitals.bled) = (troop.killed_at.min(floor), 0);
                } else if vitals.hp < floor {
                    (vitals.hp, vitals.bled) = (floor, vitals.bled + (floor - vitals.hp) as u16);
                }
            }
            if !encounter.needs.intersects(Needs::FULL_HIT_POINTS) {
                vitals.full_hp = fresh.vitals.full_hp;
            }
            if stays_down || vitals.deserted {
                figure.place = fresh.place;

                figure.conduct = fresh.conduct;
            }
        }
    }

    /// Which of two states comes first in a trial, within a stage.
    pub fn progress(&self) -> (u16, std::cmp::Reverse<usize>) {
        (self.round, std::cmp::Reverse(self.acts.len()))
    }

    /// A hash of the parts in which states mostly differ. Hashing them all would take longer than playing an act.
    pub fn fingerprint(&self) -> u64 {
        let pair = |one: u32, other: u32| u64::from(one) << u32::BITS | u64::from(other);
        let mut hasher = FxHasher::default();
        for Figure { vitals, place, conditions, magic, morale, conduct, this_round, .. } in &self.figures {
            let aims = u32::from(conduct.target) << u16::BITS | u32::from(this_round.assailant);
            let marks = [
                magic.first_spell as u8,
                magic.threatened.into(),
                vitals.levels_lost,
                morale.worst.map_or(0, |worst| 1 + worst as u8),
            ];
            for word in [
                pair((vitals.hp - i32::from(vitals.bled)) as u32, vitals.full_hp as u32),
                pair(vitals.stops_at.bits(), place.at as u32),
                pair(aims, u32::from(conduct.shots) << u16::BITS | u32::from(magic.used[0])) ^ magic.spent.bits() << 8,
                pair(
                    u32::from_le_bytes(marks),
                    u32::from(this_round.damage as u16) << u16::BITS | u32::from(morale.checks_met.bits()),
                ),
                conduct.key.bits() ^ (conditions.bits() as u64).rotate_right(8),
            ] {
                hasher.write_u64(word);
            }
        }
        for act in &self.acts {
            hasher.write_u64(pair(
                act.tick.bits() ^ (act.segment.rounded_up() as u32) << 8,
                u32::from(act.actor) << u16::BITS | u32::from(act.target),
            ));
        }
        self.everyone().for_each(|id| hasher.write_u16(id));
        self.initiative.iter().for_each(|&die| hasher.write_u8(die));
        (self.round, &self.lasting, &self.lingering, &self.kept, &self.visits).hash(&mut hasher);
        hasher.finish()
    }
}
