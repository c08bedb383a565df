//! Surprise (DMG 61-62): who loses time, and what the other side does with it.

use super::account::say;
use super::event::{Act, Kind};
use super::moment::{Moment, Segment};
use super::state::{Casting, Id};
use super::{Board, Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::names::counted;
use crate::rules::{Deed, Recovery};
use crate::scenario::{Combatant, Recipient};
use crate::sides::{BySide, Side};

/// A die's worth, and as many again as the worst Dexterity adds. Rounds are counted on from here.
pub const MOST_FREE_SEGMENTS: u16 = 9;

impl Board {
    /// The roll on which a side is surprised. Unusual chances add in sixths, and a side has its
    /// most alert member's ears but its clumsiest member's feet.
    fn surprised_on(&self, side: Side) -> i32 {
        let least = |side, chance: fn(&Combatant) -> i32| self.scenario.on_side(side).map(chance).min().unwrap_or(2);
        least(side.other(), |one| one.surprises_on) + least(side, |one| one.surprised_on) - 2
    }

    /// The segments that each side loses, net, or 1 for a whole round.
    fn time_lost(&self, rolls: BySide<i32>) -> BySide<i32> {
        let rules = &self.rules.options.surprise;
        let best = |side, worth: fn(&Combatant) -> i32| self.scenario.on_side(side).map(worth).max().unwrap_or(0);
        if rules.contest {
            // Each rolls to surprise the other, and the quicker side's edge counts both ways.
            let quickness = |side| best(side, |one| one.dexterity.reaction);
            let roll = BySide::with(|side| rolls[side] - best(side, |one| one.iaijutsu.into()));
            let succeeds = BySide::with(|side| {
                roll[side] <= self.surprised_on(side.other()) + quickness(side) - quickness(side.other())
            });
            let is_caught = |side: Side| succeeds[side.other()] && (!succeeds[side] || roll[side.other()] < roll[side]);
            return BySide::with(|side| if is_caught(side) { roll[side.other()].max(1) } else { 0 });
        }
        let lost = BySide::with(|side| {
            if rolls[side] > self.surprised_on(side) {
                0
            } else if rules.whole_round {
                1
            } else {
                rolls[side]
            }
        });
        BySide::with(|side| (lost[side] - lost[side.other()]).max(0))
    }

    /// The segments that one member of a surprised side loses.
    fn segments_lost(&self, combatant: &Combatant, side_loses: i32) -> i32 {
        let rules = &self.rules.options.surprise;
        match combatant.dexterity.reaction {
            _ if rules.dexterity == Recovery::Ignored => side_loses,
            1.. if combatant.movement < rules.dexterity_needs_move => side_loses,
            reaction => side_loses - reaction,
        }
    }
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    #[inline(never)]
    pub(super) fn surprise(&mut self) {
        let board = self.board;
        let rolls = match self.dice.given(Purpose::Surprise, 0) {
            Some(given) => BySide::with(|side| given[side as usize].into()),
            None => BySide::with(|side| self.dice.pick(self.slot(Purpose::Surprise, side as Id, 0), 6) as i32 + 1),
        };
        let (lost, sides) = (board.time_lost(rolls), &board.scenario.sides);
        let caught = Side::BOTH.into_iter().find(|&side| lost[side] > 0);
        let whole_round = board.rules.options.surprise.whole_round;
        let cost = |side| if whole_round { "a whole round".to_owned() } else { counted(lost[side], "segment") };
        let verdict = || {
            caught.map_or("neither side gains".to_owned(), |side| format!("it costs {} {}", sides[side], cost(side)))
        };
        say!(self, "Surprise: {} {}, {} {}; {}.", sides.0[0], rolls.0[0], sides.0[1], rolls.0[1], verdict());
        let Some(side) = caught else { return };
        self.outcome[board.measures.surprised + side as usize] = (!self.harmless).into();
        if whole_round {
            self.free_round(side)
        } else {
            self.free_segments(side, lost[side])
        }
        self.state.figures.iter_mut().for_each(|figure| (figure.dazed, figure.sheltered) = (false, false));
    }

    /// An ordinary round in which only one side acts, as if it had won by the most that it could.
    fn free_round(&mut self, caught: Side) {
        let rules = &self.board.rules.options.initiative;
        self.state.beat = 1;
        self.observer.round(0, None);
        for figure in &mut self.state.figures {
            figure.dazed = figure.side == caught;
            self.state.initiative[usize::from(figure.roller)] =
                if figure.dazed == rules.low_wins { rules.die.most() } else { rules.die.least() } as u8;
        }
        self.declare();
        self.move_and_time();
        self.resolve();
    }

    fn free_segments(&mut self, caught: Side, lost: i32) {
        let (board, recovery) = (self.board, self.board.rules.options.surprise.dexterity);
        let longest = board.scenario.on_side(caught).map(|one| board.segments_lost(one, lost)).fold(lost, i32::max);
        for one in board.scenario.on_side(caught).filter(|one| O::WATCHING && board.segments_lost(one, lost) != lost) {
            say!(
                self,
                "Dexterity makes that {} for {}.",
                counted(board.segments_lost(one, lost).max(0), "segment"),
                one.name
            );
        }
        for segment in 1..=longest {
            if self.state.is_decided() {
                break;
            }
            self.state.beat = segment as u16;
            self.observer.round(0, Some(segment as u8));
            for figure in self.state.figures.iter_mut().filter(|figure| figure.side == caught) {
                let recovered = segment > board.segments_lost(board.combatant(figure), lost);
                figure.sheltered = recovered && recovery != Recovery::Acts;
                figure.dazed = !recovered || figure.sheltered;
            }
            self.declare();
            self.spend_delays();
            if !self.chases.is_empty() {
                self.close_in(1);
            }
            self.join_melee();
            self.state.events.clear();
            (0..self.state.standing.len()).for_each(|nth| self.act_freely(self.state.standing[nth], segment));
            self.put_in_order();
            self.play_events();
            self.tidy_up(false);
            self.state.clear_the_fallen();
        }
    }

    /// Whoever has yet to fetch or ready something spends the segment on that.
    fn spend_delays(&mut self) {
        for nth in 0..self.state.standing.len() {
            let id = self.state.standing[nth];
            let figure = &mut self.state[id];
            if let Some(left) = figure.stance.delay().checked_sub(1) {
                (figure.delay, figure.casting, figure.turn.idle, figure.pace) = (left, None, true, 0);
                say!(self, "{} gets ready.", self.name(id));
            }
        }
    }

    /// A free segment allows a whole round's routines, but only a segment's casting.
    fn act_freely(&mut self, id: Id, segment: i32) {
        let (figure, troop, rules) = (self.state[id], self.troop(id), &self.board.rules.options.surprise);
        let act = |kind, routine: u32, pass: u32, part: u32| Act {
            segment: Segment::whole(segment),
            routine: routine as u8,
            pass: pass as u8,
            part: part as u8,
            ..Act::untimed(kind)
        };
        let mut acts = Vec::new();
        let arriving = figure.stance.contact() > 0 && !(figure.stance.charge() && rules.strike_on_arriving);
        match (figure.stance.deed(), figure.casting, &troop.melee, &troop.missile) {
            _ if figure.turn.idle => {}
            (_, Some(casting), ..) => {
                let helps = troop.works[usize::from(casting.work)]
                    .effect
                    .as_ref()
                    .is_some_and(|effect| effect.on != Recipient::Foe);
                self.state[id].casting = Some(Casting { time: casting.time.saturating_sub(1), ..casting });
                match casting.time {
                    0 | 1 => acts.push(act(if helps { Kind::Help } else { Kind::Harm }, 1, 1, casting.work.into())),
                    time => say!(
                        self,
                        "{} goes on with {}: {} to go.",
                        self.name(id),
                        troop.works[usize::from(casting.work)].name,
                        counted(time - 1, "segment")
                    ),
                }
            }
            (Deed::Blow | Deed::Shot, ..) if self.state[figure.target].sheltered => {
                say!(self, "{} has recovered, and {} gets no free attack.", self.name(figure.target), self.name(id));
            }
            (Deed::Blow, _, Some(arm), _) if !arriving => {
                let attacks = arm.strikes.len() as u32;
                let passes = figure.stance.routines() / if arm.separate { attacks } else { 1 };
                for (pass, part) in (0..passes).flat_map(|pass| (0..attacks).map(move |part| (pass, part))) {
                    acts.push(act(
                        Kind::Blow,
                        1 + if arm.separate { pass * attacks + part } else { pass },
                        pass + 1,
                        part,
                    ));
                }
            }
            (Deed::Shot, _, _, Some(arm)) => {
                let rate = self.paced(id, arm.rate);
                let loosed_by = |segment: i32| {
                    (f64::from(segment) * rules.missile_rate * f64::from(rate.attacks) / f64::from(rate.rounds) - 1e-9)
                        .ceil() as u32
                };
                acts.extend(
                    (1..=loosed_by(segment) - loosed_by(segment - 1)).map(|shot| act(Kind::Shot, shot, shot, 0)),
                );
            }
            _ => {}
        }
        self.state[id].turn.idle = acts.is_empty();
        for act in acts {
            self.push_at(id, Moment::new([0.0, 0.0, segment.into(), act.routine.into()], self.board.moment_parts), act);
        }
    }
}
