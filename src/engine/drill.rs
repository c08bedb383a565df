//! The tables that a brawl is played from, all filled in by asking the plain engine.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::aim::{ROOM, share};
use super::clock::Case;
use super::event::Act;
use super::stance::Stance;
use super::state::{Figure, Id};
use super::troop::Troop;
use super::{Board, Fight, Silent};
use crate::dice::{Roll, Seed, Seeded};
use crate::rules::{Deed, Fact};
use crate::scenario::{Action, Aim, Condition};
use crate::sides::{BySide, Side};
use crate::tables::Size;

/// A lane's work grows with the square of the figures, and with their blows. Past these, and past
/// tables that take longer to fill than they save, the plain engine is the quicker.
const MOST_FIGURES: usize = 16;
const MOST_BLOWS: usize = 48;
const MOST_CELLS: u32 = 100_000;
const MOST_CASES: usize = 20_000;
const MOST_RANKS: usize = 2_000;

/// One attack by one troop on another, on one fall of the dice, packed so that a lane fetches it whole.
#[derive(Clone, Copy)]
pub struct Stroke(u64);

impl Stroke {
    pub const NONE: Self = Self(1 << 48);

    fn new(needed: i32, damage: u16, ways: u16) -> Self {
        Self((needed.clamp(0, 21) as u64) << 27 | u64::from(damage) << 32 | u64::from(ways) << 48)
    }

    fn timed(self, rank: u32, nth: u32) -> Self {
        Self(self.0 | u64::from(rank + 1) << 16 | u64::from(nth))
    }

    /// Which of the actor's dice it uses.
    #[inline(always)]
    pub fn nth(self) -> u32 {
        self.0 as u32 & 0xffff
    }

    /// Counted from 1; 0 where there is no such attack.
    #[inline(always)]
    pub fn rank(self) -> u32 {
        self.0 as u32 >> 16 & 0x7ff
    }

    #[inline(always)]
    pub fn needed(self) -> u32 {
        self.0 as u32 >> 27
    }

    /// Where its damage starts in [`Drill::damage`], which has an entry for each of its `ways`.
    #[inline(always)]
    pub fn damage(self) -> u32 {
        (self.0 >> 32) as u32 & 0xffff
    }

    #[inline(always)]
    pub fn ways(self) -> u32 {
        (self.0 >> 48) as u32
    }
}

/// What a figure does in a brawl, and what must hold for it to be in one.
pub struct Habit {
    pub side: Side,
    pub roller: u16,
    /// Its troop's first row in the tables; its initiative die picks the row from there.
    pub first_row: u32,
    /// The most attacks that it ever makes in a round.
    pub strokes: usize,
    pub named: Option<Id>,
    troop: usize,
    can_brawl: bool,
    /// Its orders are to strike, whatever else it carries.
    only_strikes: bool,
    all_works: u32,
    shoots: bool,
    /// The most room that it can take up around a foe.
    bulk: u8,
}

impl Habit {
    fn new(board: &Board, figure: &Figure, faces: u32) -> Self {
        use Action::{Auto, Cast, Charge, Close, Drink, Set, Strike, Use, Wait};
        let troop = &board.troops[usize::from(figure.troop)];
        let action = troop.orders.action(usize::MAX);
        let only_strikes = matches!(action, Strike | Close | Charge | Wait | Set);
        let named = match troop.orders.aim(usize::MAX) {
            Aim::Random => Some(None),
            Aim::Named(foe) if board.scenario.combatants[foe].side == figure.side => Some(None),
            Aim::Named(foe) if board.troops[foe].members.len() == 1 => Some(Some(board.troops[foe].members.start)),
            _ => None,
        };
        let foes = board.scenario.on_side(figure.side.other()).filter(|_| troop.melee.is_some());
        Self {
            side: figure.side,
            roller: figure.roller,
            first_row: u32::from(figure.troop) * faces,
            strokes: 0,
            named: named.flatten(),
            troop: figure.troop.into(),
            can_brawl: named.is_some()
                && (only_strikes || matches!(action, Auto | Cast | Use | Drink))
                && !figure.conditions.has(Condition::Invisible),
            only_strikes,
            all_works: ((1_u64 << troop.works.len()) - 1) as u32,
            shoots: troop.missile.is_some(),
            bulk: foes.map(|foe| share(figure.guard.size, foe.size)).max().unwrap_or(0),
        }
    }

    #[inline]
    fn holds(&self, figure: &Figure, fresh: &Figure) -> bool {
        let has_nothing_else =
            self.only_strikes || figure.spent == self.all_works && (!self.shoots || figure.changed_weapons);
        let is_settled = figure.casting.is_none() && !figure.spilled && !figure.charging && figure.delay == 0;
        self.can_brawl && has_nothing_else && is_settled && figure.conditions == fresh.conditions
    }
}

pub struct Drill {
    pub figures: Vec<Habit>,
    pub sides: BySide<Vec<Id>>,
    /// The actor of each blow that a round may hold.
    pub strikers: Vec<Id>,
    /// For a figure's first attack, its second and so on: the stroke by the round's place in the
    /// period, then the actor's row, then the target's.
    pub strokes: Vec<Vec<Stroke>>,
    /// Entry 0 is a miss.
    pub damage: Box<[u16; 1 << 16]>,
    pub faces: u32,
    /// Troops times faces.
    pub width: u32,
    pub period: u32,
    /// Each attack of each troop on each other, without its timing.
    attacks: Vec<Vec<Vec<Stroke>>>,
    /// The first round with no orders or timing of its own.
    from_round: u16,
    /// The fight is never anything else.
    pub from_the_start: bool,
}

impl Drill {
    /// `None` if this scenario or ruleset has more to it than a brawl can play.
    pub fn new(board: &Board) -> Option<Self> {
        let initiative = &board.rules.options.initiative;
        let is_plain = initiative.die.count == 1
            && !initiative.once
            && !initiative.reroll_ties
            && !board.scenario.morale
            && !board.anyone_moves_back;
        let (faces, period) = (initiative.die.sides, u32::from(board.period));
        let width = board.troops.len() as u32 * faces;
        if !is_plain || board.size() > MOST_FIGURES || width * width * period > MOST_CELLS {
            return None;
        }
        let figures: Vec<Habit> = board.start.figures.iter().map(|figure| Habit::new(board, figure, faces)).collect();
        let scripted =
            board.troops.iter().map(|troop| troop.orders.rounds()).filter(|&rounds| rounds > 1).max().unwrap_or(0);
        let mut drill = Self {
            from_round: 1 + board.rules.timing.last_distinct_round.max(scripted.min(board.last_round.into()) as u16),
            from_the_start: !board.is_eventful
                && !board.can_crowd
                && !board.has_prelude()
                && board.rules.timing.last_distinct_round == 0
                && figures.iter().all(|habit| habit.can_brawl),
            figures,
            sides: BySide::with(|side| board.start.on_side(side).to_vec()),
            strikers: Vec::new(),
            strokes: Vec::new(),
            damage: vec![0; 1 << 16].try_into().ok()?,
            faces,
            width,
            period,
            attacks: Vec::new(),
        };
        let mut fight = Fight::new(board, Seed::new(0).trial(0), Silent);
        drill.weigh_attacks(&fight)?;
        drill.time_attacks(&mut fight)?;
        drill.strikers =
            drill.figures.iter().zip(0..).flat_map(|(figure, id)| std::iter::repeat_n(id, figure.strokes)).collect();
        Some(drill).filter(|drill| drill.strikers.len() <= MOST_BLOWS)
    }

    /// Whether a fight has become a brawl.
    #[inline]
    pub fn admits(&self, fight: &Fight<Seeded>) -> bool {
        let (board, state) = (fight.board, &fight.state);
        let holds = |&id: &Id| self.figures[usize::from(id)].holds(&state[id], &board.start[id]);
        let has_room =
            |side| state.on_side(side).iter().map(|&id| self.figures[usize::from(id)].bulk).sum::<u8>() <= ROOM;
        let has_become_one = || {
            let is_quiet = state.lasting.is_empty() && state.lingering.is_empty();
            is_quiet
                && state.standing.iter().all(holds)
                && fight.all_in_reach()
                && (!board.can_crowd || Side::BOTH.into_iter().all(has_room))
        };
        state.round + 1 >= self.from_round && (self.from_the_start || has_become_one())
    }

    /// One figure's attack on another, by the number of its dice.
    pub fn attack(&self, id: Id, foe: Id, nth: u32) -> Stroke {
        let [troop, foe] = [id, foe].map(|id| self.figures[usize::from(id)].troop);
        self.attacks[troop][foe][nth as usize >> 8]
    }

    fn weigh_attacks(&mut self, fight: &Fight<Seeded>) -> Option<()> {
        let (board, mut known, mut filled) = (fight.board, FxHashMap::<(Roll, i32), (u16, u16)>::default(), 1);
        let mut weigh = |strike: u32, foe: &Figure| {
            let strike = &board.strikes[strike as usize];
            let total = &strike.damage[usize::from(foe.guard.size == Size::Large)];
            let (damage, ways) = match known.entry((total.roll(), strike.least_damage)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let start = filled;
                    for damage in total.by_way() {
                        *self.damage.get_mut(filled)? = damage.max(strike.least_damage).try_into().ok()?;
                        filled += 1;
                    }
                    *new.insert((start as u16, Some((filled - start) as u16).filter(|&ways| ways > 0)?))
                }
            };
            let needed = fight.needed(
                strike.base,
                strike.to_hit,
                strike.against_armour[usize::from(foe.guard.armour)].into(),
                foe,
            );
            Some(Stroke::new(needed, damage, ways))
        };
        for troop in &board.troops {
            let on = |foe: &Troop| {
                troop
                    .melee
                    .iter()
                    .flat_map(|arm| arm.strikes.clone())
                    .map(|strike| weigh(strike, &board.start[foe.members.start]))
                    .collect()
            };
            self.attacks.push(board.troops.iter().map(on).collect::<Option<_>>()?);
        }
        Some(())
    }

    fn time_attacks(&mut self, fight: &mut Fight<Seeded>) -> Option<()> {
        let (board, faces, width) = (fight.board, self.faces as usize, self.width as usize);
        let lowest_face = board.rules.options.initiative.die.least() as usize;
        let (mut plans, mut cases) = (FxHashMap::<Case, Vec<Act>>::default(), Vec::new());
        for phase in 0..board.period {
            fight.state.round = board.period + phase;
            let stances = board.troops.iter().map(|troop| stance(fight, troop)).collect::<Option<Vec<Stance>>>()?;
            let with_die = |row: usize| stances[row / faces].with_die((row % faces + lowest_face) as u8);
            for (own, other) in (0..width).flat_map(|own| (0..width).map(move |other| (own, other))) {
                let [actor, foe] =
                    [own, other].map(|row| &self.figures[usize::from(board.troops[row / faces].members.start)]);
                let case = Case {
                    own: with_die(own),
                    target: with_die(other),
                    round: board.rules.timing.last_distinct_round + 1,
                    movement: false,
                };
                let case = Some(case)
                    .filter(|case| actor.side != foe.side && actor.can_brawl && case.own.deed() == Deed::Blow);
                if let Some(case) = case.filter(|case| !plans.contains_key(case)) {
                    plans.insert(
                        case,
                        acts(fight, case).filter(|acts| plans.len() < MOST_CASES && acts.len() <= MOST_BLOWS)?,
                    );
                }
                cases.push((own / faces, other / faces, case));
            }
        }
        if fight.clock.ladder.rank_all() > MOST_RANKS {
            return None;
        }
        self.strokes = vec![vec![Stroke::NONE; cases.len()]; plans.values().map(Vec::len).max().unwrap_or(0)];
        for (cell, (troop, foe, case)) in cases.into_iter().enumerate() {
            let acts = case.map_or(&[][..], |case| &plans[&case]);
            for (table, act) in self.strokes.iter_mut().zip(acts) {
                table[cell] =
                    self.attacks[troop][foe][usize::from(act.part)].timed(fight.clock.ladder.rank(act.rung), act.nth());
            }
            board.troops[troop].members.clone().for_each(|id| {
                let most = &mut self.figures[usize::from(id)].strokes;
                *most = acts.len().max(*most);
            });
        }
        Some(())
    }
}

/// A troop's stance in this round of a brawl. `None` if it depends on whom it strikes at.
fn stance(fight: &Fight<Seeded>, troop: &Troop) -> Option<Stance> {
    let id = troop.members.start;
    let Some(arm) = &troop.melee else { return Some(fight.stance(id, troop.idle_profile, Deed::Idle)) };
    let mut stances = fight.figures(fight.state[id].side.other()).map(|(foe, _)| fight.blow_stance(id, arm, foe));
    stances.next().filter(|&first| stances.all(|stance| stance == first))
}

/// A case's attacks. `None` if they roll dice, run late, or depend on who is engaged.
fn acts(fight: &mut Fight<Seeded>, case: Case) -> Option<Vec<Act>> {
    let board = fight.board;
    let mut acts_if = |engaged: bool| {
        let case = Case { own: case.own.with_engaged(engaged), target: case.target.with_engaged(true), ..case };
        let plan = fight.clock.work_out(board, case, &[]).ok().filter(|plan| plan.plain)?;
        Some(fight.clock.acts.split_off(plan.first as usize))
    };
    acts_if(false).filter(|acts| !board.rules.timing.reads(Fact::Engaged) || acts_if(true).as_ref() == Some(acts))
}
