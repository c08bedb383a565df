//! The tuned loop for a brawl: a few figures, all in reach, with nothing left to do but trade blows.
//!
//! A trial that has come to that is parked in a lane, and all the lanes play each round together,
//! without a branch. Timings, numbers to hit and damage come from the [`Drill`], the dice are the
//! same, and a test holds this loop and the plain one to the same outcome in every trial.

use std::hint::select_unpredictable;

use super::drill::{Drill, Stroke};
use super::moment::Tick;
use super::stalemate::STALEMATE_CHECK;
use super::state::{Id, State};
use super::{Board, Fight, surprise};
use crate::dice::{Cup, Dice, LANES, Lanes, Purpose, Seeded, Slot, Trials, any, lanes, widest};
use crate::sides::{BySide, Side};

/// A figure that has not fallen, or a blow that will not be struck.
const NEVER: u32 = u32::MAX;

/// One figure in every lane. Ranks count from 1 here, so that 0 is an earlier round.
#[derive(Clone)]
#[repr(align(64))]
struct Brawler {
    hp: Lanes,
    /// The rank at which it fell.
    out_at: Lanes,
    dealt: Lanes,
    target: Lanes,
    /// Its place among its side's standing, and its row in the drill.
    place: Lanes,
    row: Lanes,
    /// The rank of its first blow in round 1.
    opening: Lanes,
}

/// One attack of one figure in every lane, rolled in advance: its dice do not depend on its turn.
#[derive(Clone)]
#[repr(align(64))]
struct Blow {
    rank: Lanes,
    target: Lanes,
    damage: Lanes,
    nth: Lanes,
}

/// A trial that is waiting for its lane to finish.
struct Parked {
    trial: Option<usize>,
    /// It was parked before round 1.
    is_new: bool,
    state: State,
    outcome: Vec<u64>,
}

impl Parked {
    fn swap(&mut self, fight: &mut Fight<Seeded>) {
        std::mem::swap(&mut self.state, &mut fight.state);
        std::mem::swap(&mut self.outcome, &mut fight.outcome);
    }
}

pub struct Brawl<'b> {
    board: &'b Board,
    drill: &'b Drill,
    cup: Cup,
    round: Lanes,
    /// When each side first drew blood, as a tick's bits.
    blood: BySide<Lanes>,
    brawlers: Vec<Brawler>,
    blows: Vec<Blow>,
    parked: Vec<Parked>,
}

impl<'b> Fight<'b, Seeded> {
    /// Plays as many trials as `outcomes` has room for, and writes each one's in its place.
    pub fn play_many(&mut self, trials: &mut Trials, outcomes: &mut [u64]) {
        let (board, slots) = (self.board, self.outcome.len());
        let Some(drill) = board.drill.get_or_init(|| Drill::new(board)) else {
            for outcome in outcomes.chunks_exact_mut(slots) {
                self.dice = trials.deal();
                self.play();
                outcome.copy_from_slice(&self.outcome);
            }
            return;
        };
        let mut brawl = Brawl::new(self, drill);
        let (mut begun, count, mut due) = (0, outcomes.len() / slots, u64::MAX >> (64 - LANES));
        loop {
            while due != 0 {
                let lane = due.trailing_zeros() as usize;
                due &= due - 1;
                // The lane's own trial is played on, and then new ones, until one is parked in it.
                let mut trial = brawl.unpark(lane, self);
                while trial.is_some() || begun < count {
                    let nth = trial.take().unwrap_or(begun);
                    if nth == begun {
                        (self.dice, begun) = (trials.deal(), begun + 1);
                        if drill.from_the_start {
                            brawl.start(lane, nth, self.dice);
                            break;
                        }
                        self.begin_trial();
                    }
                    if self.play_until(|fight| drill.admits(fight)) {
                        brawl.park(lane, nth, self);
                        break;
                    }
                    outcomes[nth * slots..][..slots].copy_from_slice(&self.outcome);
                }
            }
            if begun == count && brawl.parked.iter().all(|parked| parked.trial.is_none()) {
                break;
            }
            due = widest(
                #[inline(always)]
                || brawl.play_round(),
            );
        }
    }
}

impl<'b> Brawl<'b> {
    fn new(fight: &Fight<'b, Seeded>, drill: &'b Drill) -> Self {
        let zeros = [0; LANES];
        let brawler = Brawler {
            hp: zeros,
            out_at: zeros,
            dealt: zeros,
            target: zeros,
            place: zeros,
            row: zeros,
            opening: [NEVER; LANES],
        };
        Self {
            board: fight.board,
            drill,
            cup: Cup([fight.dice; LANES]),
            round: zeros,
            blood: BySide([zeros; 2]),
            brawlers: vec![brawler; drill.figures.len()],
            blows: vec![Blow { rank: zeros, target: zeros, damage: zeros, nth: zeros }; drill.strikers.len()],
            parked: (0..LANES)
                .map(|_| Parked {
                    trial: None,
                    is_new: false,
                    state: fight.state.clone(),
                    outcome: fight.outcome.clone(),
                })
                .collect(),
        }
    }

    /// Begins a trial in a lane, where the plain engine would have nothing to do first.
    #[inline]
    fn start(&mut self, lane: usize, trial: usize, mut dice: Seeded) {
        let (lane, board) = (lane % LANES, self.board);
        for ((brawler, figure), id) in self.brawlers.iter_mut().zip(&board.start.figures).zip(0..) {
            let hp = board.troops[usize::from(figure.troop)].roll_hit_points(id, &mut dice).unwrap_or(figure.hp);
            (brawler.hp[lane], brawler.out_at[lane], brawler.dealt[lane]) = (hp as u32, NEVER, 0);
        }
        (self.cup.0[lane], self.round[lane], self.blood.0[0][lane], self.blood.0[1][lane]) = (dice, 0, NEVER, NEVER);
        (self.parked[lane].trial, self.parked[lane].is_new) = (Some(trial), true);
    }

    #[inline]
    fn park(&mut self, lane: usize, trial: usize, fight: &mut Fight<Seeded>) {
        let lane = lane % LANES;
        for (brawler, figure) in self.brawlers.iter_mut().zip(&fight.state.figures) {
            (brawler.hp[lane], brawler.dealt[lane]) = (figure.hp.max(0) as u32, 0);
            brawler.out_at[lane] = if figure.out_at == Tick::NEVER { NEVER } else { 0 };
        }
        (self.cup.0[lane], self.round[lane]) = (fight.dice, fight.state.round.into());
        Side::BOTH.into_iter().for_each(|side| self.blood[side][lane] = fight.state.blood[side].bits());
        let parked = &mut self.parked[lane];
        parked.trial = Some(trial);
        parked.is_new = fight.state.round == 0;
        parked.swap(fight);
    }

    /// Hands a lane's trial back to the plain engine, and leaves the lane empty.
    #[inline]
    fn unpark(&mut self, lane: usize, fight: &mut Fight<Seeded>) -> Option<usize> {
        let (lane, measures) = (lane % LANES, &self.board.measures);
        let parked = &mut self.parked[lane];
        let trial = parked.trial.take()?;
        if parked.is_new && self.drill.from_the_start {
            // It began in its lane, and so has nothing to take back but a full muster.
            fight.outcome.fill(0);
            fight.state.standing.clone_from(&self.board.start.standing);
            fight.state.split = self.board.start.split;
        } else {
            parked.swap(fight);
        }
        (fight.dice, fight.state.blood) =
            (self.cup.0[lane], BySide::with(|side| Tick::from_bits(self.blood[side][lane])));
        fight.state.round = self.round[lane] as u16;
        fight.first_acts.fill(Tick::NEVER);
        for (brawler, figure) in self.brawlers.iter_mut().zip(&mut fight.state.figures) {
            figure.hp = brawler.hp[lane] as i32;
            figure.out_at = Tick::from_bits(std::mem::take(&mut brawler.out_at[lane]));
            fight.outcome[measures.damage + usize::from(figure.troop)] += u64::from(brawler.dealt[lane]);
            let first = &mut fight.first_acts[measures.rival(figure)];
            *first = Tick::from_bits(brawler.opening[lane]).min(*first);
        }
        if parked.is_new && !self.board.has_prelude() {
            fight.record_first_acts();
        }
        fight.state.clear_the_fallen();
        fight.end_any_stalemate();
        Some(trial)
    }

    /// Plays a round in every lane, and gives a bit for each lane that is now due to be unparked.
    #[inline(always)]
    fn play_round(&mut self) -> u64 {
        self.round = lanes(|lane| self.round[lane].wrapping_add(1));
        let beat = lanes(|lane| self.round[lane].wrapping_add(surprise::MOST_FREE_SEGMENTS.into()) & 0x7ff);
        self.roll_initiative(&beat);
        self.roll_blows(&beat);
        let mut now = [0; LANES];
        loop {
            // Each lane moves on to its own next moment.
            let mut next = [NEVER; LANES];
            for blow in &self.blows {
                next = lanes(|lane| next[lane].min(if blow.rank[lane] > now[lane] { blow.rank[lane] } else { NEVER }));
            }
            if !any(|lane| next[lane] != NEVER) {
                break;
            }
            now = next;
            self.land_blows(&now, &beat);
        }
        let mut left = BySide([[0; LANES]; 2]);
        for (brawler, figure) in self.brawlers.iter_mut().zip(&self.drill.figures) {
            brawler.out_at = lanes(|lane| if brawler.out_at[lane] == NEVER { NEVER } else { 0 });
            left[figure.side] = lanes(|lane| left[figure.side][lane] | brawler.out_at[lane]);
        }
        let (last, [one, other]) = (u32::from(self.board.last_round), &left.0);
        let is_due = |lane: usize| {
            (one[lane] & other[lane] == 0)
                | (self.round[lane] == last)
                | self.round[lane].is_multiple_of(STALEMATE_CHECK.into())
        };
        (0..LANES).fold(0, |due, lane| due | u64::from(is_due(lane)) << lane)
    }

    #[inline(always)]
    fn roll_initiative(&mut self, beat: &Lanes) {
        let (mut die, mut last) = ([0; LANES], None);
        for (brawler, figure) in self.brawlers.iter_mut().zip(&self.drill.figures) {
            if last.replace(figure.roller) != Some(figure.roller) {
                let slot = |lane: usize| Slot::initiative(beat[lane] as u16, figure.roller);
                die = self.cup.throw(slot).pick(|_| slot(0).is_twin(), |_| self.drill.faces);
            }
            brawler.row = lanes(|lane| figure.first_row + die[lane]);
        }
    }

    #[inline(always)]
    fn roll_blows(&mut self, beat: &Lanes) {
        let drill = self.drill;
        let mut standing = BySide([[0; LANES]; 2]);
        for (brawler, figure) in self.brawlers.iter_mut().zip(&drill.figures) {
            let count = &mut standing[figure.side];
            brawler.place = lanes(|lane| count[lane] | u32::from(brawler.out_at[lane] != NEVER).wrapping_neg());
            *count = lanes(|lane| count[lane] + u32::from(brawler.out_at[lane] == NEVER));
        }
        let phase = if drill.period == 1 { [0; LANES] } else { lanes(|lane| self.round[lane] % drill.period) };
        let mut blows = self.blows.iter_mut();
        for (figure, id) in drill.figures.iter().zip(0..).filter(|(figure, _)| figure.strokes > 0) {
            let foes = &standing[figure.side.other()];
            let mut place = self
                .cup
                .throw(|lane| Slot::new(beat[lane] as u16, Purpose::Target, id, 0))
                .pick(|_| false, |lane| foes[lane].max(1));
            if let Some(named) = figure.named {
                let named = &self.brawlers[usize::from(named)].place;
                place = lanes(|lane| select_unpredictable(named[lane] == NEVER, place[lane], named[lane]));
            }
            // Of all the foes' tags, the least is that of the one whose place was drawn.
            let mut tag = [NEVER; LANES];
            for &foe in &drill.sides[figure.side.other()] {
                let brawler = &self.brawlers[usize::from(foe)];
                tag = lanes(|lane| {
                    tag[lane].min((brawler.place[lane] ^ place[lane]) << 24 | brawler.row[lane] << 8 | u32::from(foe))
                });
            }
            let (target, column) = (lanes(|lane| tag[lane] & 0xff), lanes(|lane| tag[lane] >> 8 & 0xffff));
            let actor = &mut self.brawlers[usize::from(id)];
            actor.target = target;
            let cell = lanes(|lane| (phase[lane] * drill.width + actor.row[lane]) * drill.width + column[lane]);
            let mut opening = [NEVER; LANES];
            for (table, blow) in drill.strokes[..figure.strokes].iter().zip(blows.by_ref()) {
                let mut strokes = [Stroke::NONE; LANES];
                for (stroke, &cell) in strokes.iter_mut().zip(&cell) {
                    *stroke = table[cell as usize];
                }
                let throw =
                    self.cup.throw(|lane| Slot::new(beat[lane] as u16, Purpose::Attack, id, strokes[lane].nth()));
                let (d20, way) = (throw.pick(|_| false, |_| 20), throw.pick(|_| true, |lane| strokes[lane].ways()));
                let at =
                    lanes(
                        |lane| {
                            if d20[lane] + 1 >= strokes[lane].needed() { strokes[lane].damage() + way[lane] } else { 0 }
                        },
                    );
                (blow.damage, blow.nth, blow.target) = (
                    lanes(|lane| drill.damage[usize::from(at[lane] as u16)].into()),
                    lanes(|lane| strokes[lane].nth()),
                    target,
                );
                blow.rank = lanes(|lane| {
                    if (actor.out_at[lane] == NEVER) & (strokes[lane].rank() != 0) {
                        strokes[lane].rank()
                    } else {
                        NEVER
                    }
                });
                opening = lanes(|lane| opening[lane].min(blow.rank[lane]));
            }
            actor.opening =
                lanes(|lane| select_unpredictable(self.round[lane] == 1, opening[lane], actor.opening[lane]));
        }
    }

    /// Lands the blows of one moment. They all take effect before anyone falls.
    #[inline(always)]
    fn land_blows(&mut self, now: &Lanes, beat: &Lanes) {
        let drill = self.drill;
        // For each lane, a bit for each figure that fell earlier this round.
        let mut fallen = [0; LANES];
        for (brawler, id) in self.brawlers.iter().zip(0..) {
            fallen = lanes(|lane| fallen[lane] | u32::from(brawler.out_at[lane] < now[lane]) << id);
        }
        for (nth, &id) in drill.strikers.iter().enumerate() {
            let (side, blow) = (drill.figures[usize::from(id)].side, &self.blows[nth]);
            let strikes =
                lanes(|lane| u32::from((blow.rank[lane] == now[lane]) & (now[lane] != NEVER)) & !(fallen[lane] >> id));
            if any(|lane| strikes[lane] & fallen[lane] >> (blow.target[lane] % 32) != 0) {
                self.turn_aside(nth, &strikes, &fallen, beat);
            }
            let blow = &self.blows[nth];
            let damage = lanes(|lane| blow.damage[lane] & strikes[lane].wrapping_neg());
            for &foe in &drill.sides[side.other()] {
                let hp = &mut self.brawlers[usize::from(foe)].hp;
                *hp = lanes(|lane| {
                    hp[lane]
                        .saturating_sub(damage[lane] & u32::from(blow.target[lane] == u32::from(foe)).wrapping_neg())
                });
            }
            let (dealt, blood) = (&mut self.brawlers[usize::from(id)].dealt, &mut self.blood[side]);
            *dealt = lanes(|lane| dealt[lane] + damage[lane]);
            *blood = lanes(|lane| {
                blood[lane].min(if damage[lane] > 0 { Tick::new(beat[lane] as u16, now[lane]).bits() } else { NEVER })
            });
        }
        for brawler in &mut self.brawlers {
            brawler.out_at =
                lanes(|lane| brawler.out_at[lane].min(if brawler.hp[lane] == 0 { now[lane] } else { NEVER }));
        }
    }

    /// Aims a blow at another foe in the lanes where its target fell at an earlier moment.
    #[inline(never)]
    fn turn_aside(&mut self, nth: usize, strikes: &Lanes, fallen: &Lanes, beat: &Lanes) {
        let (drill, id, blow) = (self.drill, self.drill.strikers[nth], &mut self.blows[nth]);
        let (foes, last) =
            (&drill.sides[drill.figures[usize::from(id)].side.other()], &mut self.brawlers[usize::from(id)].target);
        let everyone = foes.iter().fold(0_u32, |bits, foe| bits | 1 << foe);
        let mut due = (0..LANES)
            .fold(0_u64, |due, lane| due | u64::from(strikes[lane] & fallen[lane] >> (blow.target[lane] % 32)) << lane);
        while due != 0 {
            let lane = due.trailing_zeros() as usize % LANES;
            due &= due - 1;
            let (mut dice, beat, nth, standing) =
                (self.cup.0[lane], beat[lane] as u16, blow.nth[lane], everyone & !fallen[lane]);
            if standing == 0 {
                blow.damage[lane] = 0;
                continue;
            }
            if standing >> last[lane] & 1 == 0 {
                let place = dice.pick(Slot::new(beat, Purpose::Redirect, id, nth), standing.count_ones());
                last[lane] = (0..place).fold(standing, |bits, _| bits & (bits - 1)).trailing_zeros();
            }
            let (stroke, slot) = (drill.attack(id, last[lane] as Id, nth), Slot::new(beat, Purpose::Attack, id, nth));
            let damage = drill.damage[(stroke.damage() + dice.pick(slot.twin(), stroke.ways())) as usize];
            (blow.target[lane], blow.damage[lane]) =
                (last[lane], u32::from(damage) * u32::from(dice.d20(slot, stroke.needed() as i32).made));
        }
    }
}
