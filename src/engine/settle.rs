//! Making states that will play out alike equal, so that exact odds can merge them.

use super::Board;
use super::moment::{Rung, Segment, Tick};
use super::state::{State, Turn};

impl State {
    /// Forgets, of a planned round, whatever cannot change how it plays out, so that plans which
    /// differ only in their dice become equal.
    pub fn settle_plan(&mut self, board: &Board) {
        let mut ticks: Vec<Tick> = self.events.iter().map(|event| event.tick).collect();
        ticks.sort_unstable();
        ticks.dedup();
        let beat = self.beat;
        let dense = |tick: Tick| ticks.binary_search(&tick).map_or(tick, |rank| Tick::new(beat, rank as u32));
        let mut castings = self
            .figures
            .iter_mut()
            .filter_map(|figure| figure.casting.as_mut())
            .chain(self.queued.iter_mut().map(|(_, casting)| casting))
            .peekable();
        let segments_matter = self.moved || castings.peek().is_some();
        castings.for_each(|casting| casting.ends = dense(casting.ends));
        for event in &mut self.events {
            event.tick = dense(event.tick);
            (event.act.rung, event.act.clause) = (Rung::default(), 0);
            if !segments_matter {
                event.act.segment = Segment::NONE;
            }
        }
        self.spills.iter_mut().for_each(|spill| spill.act.rung = Rung::default());
        if !(board.rules.options.initiative.once || self.moved && board.rules.options.movement.by_turns) {
            self.initiative.fill(0);
        }
    }

    /// Forgets, between rounds, whatever cannot change the rest of the fight, the round's number
    /// included once the rounds have begun to repeat.
    pub fn settle(&mut self, board: &Board) {
        self.events.clear();
        self.order.clear();
        self.settle_plan(board);
        let skipped = self.round - board.earliest_like(self.round);
        (self.round, self.beat) = (self.round - skipped, 0);
        let first = *self.blood.0.iter().min().unwrap_or(&Tick::NEVER);
        self.blood
            .0
            .iter_mut()
            .for_each(|tick| *tick = if *tick == first && first != Tick::NEVER { Tick::LONG_AGO } else { Tick::NEVER });
        for (figure, fresh) in self.figures.iter_mut().zip(&board.start.figures) {
            let wait = figure.may_charge_from.saturating_sub(self.round + skipped + 1);
            figure.may_charge_from = if wait == 0 { 0 } else { self.round + 1 + wait };
            (figure.turn, figure.crowding, figure.pace, figure.sets_off) = (Turn::default(), 0, 0, 0);
            figure.stance = figure.stance.with_engaged(false);
            if !figure.spilled && figure.casting.is_none() {
                figure.target = fresh.target;
                if !figure.steady {
                    figure.stance = fresh.stance;
                }
            }
            if figure.stops_at != Tick::NEVER {
                figure.stops_at = Tick::LONG_AGO;
            }
            if figure.out_at != Tick::NEVER {
                (figure.out_at, figure.hp) = (Tick::LONG_AGO, figure.hp.max(0));
            }
            if !board.counts_wounds {
                figure.full_hp = 0;
            }
        }
    }
}
