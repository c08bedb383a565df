//! The engine: plays one trial of a scenario under a ruleset.
//!
//! It is generic over its dice and over who is watching, so sampling, exact odds and `explain`
//! all run these same rules. A round is `plan` (declare, roll, move, time) and then `resolve`.

mod account;
mod aim;
mod attack;
mod board;
mod brawl;
mod casting;
mod clock;
mod declare;
mod drill;
mod effects;
mod event;
mod initiative;
mod measures;
mod missiles;
mod moment;
mod morale;
mod movement;
mod order;
mod parley;
mod record;
mod roller;
mod schedule;
mod settle;
mod stalemate;
mod stance;
mod state;
mod surprise;
mod troop;
mod vet;

pub use account::{Account, Entry, Observer, Silent, Told};
pub use board::Board;
pub use measures::{Measure, Metric, Scale};
pub use state::State;

#[cfg(test)]
mod tests;

use crate::dice::{Dice, Purpose, Slot};
use crate::error::Fault;
use crate::limits;
use crate::rules::Deed;
use crate::scenario::{Action, HitPoints};
use crate::sides::Side;
use account::say;
use event::{Event, Kind};
use moment::Tick;
use state::{Figure, Id};
use troop::Troop;

/// A table at which trials are played, one after another.
pub struct Fight<'b, D, O = Silent> {
    board: &'b Board,
    pub state: State,
    /// The trial's figures so far, one for each of the board's measures.
    pub outcome: Vec<u64>,
    pub dice: D,
    pub observer: O,
    /// Every attack misses and no spell has any effect: only the order is wanted.
    pub harmless: bool,
    /// The first formula that failed. The trial means nothing once there is one.
    pub fault: Option<Fault>,

    clock: clock::Clock,
    pools: aim::Pools,
    chases: Vec<movement::Chase>,
    /// Room for those on whom a spell falls.
    chosen: Vec<Id>,
    /// Each troop's earliest act in round 1.
    first_acts: Vec<Tick>,
}

impl<'b, D: Dice, O: Observer> Fight<'b, D, O> {
    pub fn new(board: &'b Board, dice: D, observer: O) -> Self {
        Self {
            board,
            state: board.start.clone(),
            outcome: vec![0; board.measures.slots],
            dice,
            observer,
            harmless: false,
            fault: None,

            clock: clock::Clock::default(),
            pools: aim::Pools::default(),
            chases: Vec::new(),
            chosen: Vec::new(),
            first_acts: vec![Tick::NEVER; board.measures.rivals],
        }
    }

    /// Plays a whole trial, and leaves its figures in `outcome`.
    pub fn play(&mut self) {
        self.begin_trial();
        self.play_until(|_| false);
    }

    #[inline]
    fn begin_trial(&mut self) {
        self.outcome.fill(0);
        // The order is reckoned as if nobody were harmed, so what comes before round 1 is rehearsed.
        if self.board.has_prelude() && !O::WATCHING {
            self.rehearse();
        }
        self.open();
    }

    /// Plays on to the trial's end, unless it is called off between two rounds. True if it is.
    #[inline]
    fn play_until(&mut self, is_called_off: impl Fn(&Self) -> bool) -> bool {
        while self.goes_on(self.state.round) {
            if is_called_off(self) {
                return true;
            }
            self.plan();
            if self.state.round == 1 && !self.board.has_prelude() {
                self.record_order();
            }
            self.resolve();
            self.end_any_stalemate();
        }
        self.record_fight(self.state.round);
        if self.spell_runs_on(self.state.round) {
            self.play_out_spells();
        }
        self.record_spells();
        false
    }

    /// Extra rounds, which count only for what becomes of the spells.
    #[cold]
    fn play_out_spells(&mut self) {
        let outcome = self.outcome.clone();
        while self.spell_runs_on(self.state.round) {
            self.plan();
            self.resolve();
        }
        self.outcome = outcome;
    }

    /// Records the planned order of round 1, and nothing else.
    pub fn rehearse(&mut self) {
        let harmless = std::mem::replace(&mut self.harmless, true);
        self.open();
        if !self.state.is_decided() {
            self.plan();
            self.record_order();
        }
        self.harmless = harmless;
    }

    /// Sets everyone back as they were before the fight.
    #[inline]
    pub fn start_afresh(&mut self) {
        self.state.clone_from(&self.board.start);
    }

    /// Everything before round 1: hit points, a first word, surprise.
    #[inline]
    pub fn open(&mut self) {
        self.start_afresh();
        if !self.harmless || self.board.aims_at_weakest {
            self.roll_hit_points();
        }
        if self.board.scenario.reaction && !self.harmless {
            self.first_words();
        }
        if self.board.scenario.surprise && !self.state.truce {
            self.surprise();
        }
    }

    #[inline]
    fn roll_hit_points(&mut self) {
        for troop in &self.board.troops {
            for id in troop.members.clone() {
                if let Some(points) = troop.roll_hit_points(id, &mut self.dice) {
                    let figure = &mut self.state[id];
                    (figure.hp, figure.full_hp) = (points, points);
                }
            }
        }
        for (troop, combatant) in self.board.troops.iter().zip(&self.board.scenario.combatants).filter(|_| O::WATCHING)
        {
            if let (HitPoints::Rolled(roll), Some(_)) = (&combatant.hit_points, &troop.rolled_hit_points) {
                say!(
                    self,
                    "Hit points for {} ({roll}): {}.",
                    combatant.name,
                    troop.members.clone().map(|id| self.state[id].hp.to_string()).collect::<Vec<_>>().join(", ")
                );
            }
        }
    }

    /// Whether another round is fought after so many.
    #[inline]
    pub fn goes_on(&self, rounds: u16) -> bool {
        rounds < self.board.last_round && !self.state.is_decided()
    }

    /// Whether a first spell has spilled past the last round, and must be played out.
    pub fn spell_runs_on(&self, rounds: u16) -> bool {
        let first = |spill: &event::Spill| self.is_casting_first_spell(spill.actor);
        self.state.spills.iter().any(first) && rounds < 2 * limits::ROUNDS && !self.state.is_decided()
    }

    /// The first half of a round: everyone declares, and each action gets its moment.
    pub fn plan(&mut self) {
        self.state.round += 1;
        self.state.beat = surprise::MOST_FREE_SEGMENTS + self.state.round;
        self.observer.round(self.state.round, None);
        self.declare();
        self.roll_initiative();
        self.move_and_time();
    }

    fn move_and_time(&mut self) {
        if !self.chases.is_empty() {
            self.close_in(10);
        }
        if self.board.tracks_melee {
            self.join_melee();
        }
        self.schedule();
        self.put_in_order();
    }

    /// The second half of a round: each event in its turn, and then the round's end.
    pub fn resolve(&mut self) {
        self.play_events();
        if self.board.is_eventful {
            self.end_round();
        }
        self.state.clear_the_fallen();
    }

    #[inline]
    fn play_events(&mut self) {
        self.pools.clear();
        for nth in 0..self.state.order.len() {
            let event = self.state.events[self.state.order[nth] as usize];
            // Whoever falls at this very moment still acts: simultaneous events all take effect.
            if self.state[event.actor].stops_at < event.tick && event.act.kind != Kind::Morale {
                continue;
            }
            if event.act.kind == Kind::Blow { self.blow(&event) } else { self.other_event(&event) }
        }
    }

    #[inline(never)]
    fn other_event(&mut self, event: &Event) {
        match event.act.kind {
            Kind::Shot => self.shot(event),
            Kind::Harm | Kind::Help => self.complete(event),
            Kind::Turning => self.tell(event, Some(event.target)),
            Kind::Morale => self.check_morale(&[self.state[event.actor].side], event.tick),
            Kind::Parley => self.parley(event),
            Kind::Flight => self.flee(event),
            Kind::Blow | Kind::Spills | Kind::Lost => {}
        }
    }

    /// What only some fights need between rounds.
    #[inline(never)]
    fn end_round(&mut self) {
        let tick = Tick::end_of(self.state.beat);
        if !self.state.lingering.is_empty() {
            self.linger(tick.before());
        }
        if self.board.scenario.morale && !self.board.morale_is_timed {
            self.check_morale(&Side::BOTH, tick);
        }
        if self.board.anyone_moves_back {
            self.move_back();
        }
        self.tidy_up(true);
        if !self.state.lasting.is_empty() {
            self.wear_off();
        }
    }

    /// Ends what lasts only for a round or a free segment, and readies what runs on.
    fn tidy_up(&mut self, whole_round: bool) {
        let rules = &self.board.rules.options;
        for nth in 0..self.state.standing.len() {
            let id = self.state.standing[nth];
            if self.state[id].steady {
                continue;
            }
            let (troop, arrived) = (self.troop(id), self.has_arrived(id));
            let (round, figure) = (self.state.round, &mut self.state[id]);
            if figure.charging && arrived && !figure.spilled && (whole_round || !figure.turn.idle) {
                (figure.charging, figure.may_charge_from) = (false, round + rules.charge.rest + 1);
            }
            if whole_round
                && figure.stance.engaged()
                && troop.melee.is_some()
                && !figure.changed_weapons
                && figure.stance.deed() == Deed::Shot
            {
                figure.changed_weapons = true;
                figure.delay = if troop.orders.action(usize::from(round) + 1) == Action::Shoot {
                    0
                } else {
                    rules.attacks.changing_weapons
                };
            }
            figure.from = figure.place;
            figure.turn.parrying = false;
            self.refresh_guard(id);
        }
        for nth in 0..self.state.spills.len() {
            let spill = self.state.spills[nth];
            self.state[spill.actor].stance = spill.stance;
        }
        self.state.moved = false;
    }

    #[inline]
    fn troop(&self, id: Id) -> &'b Troop {
        &self.board.troops[usize::from(self.state[id].troop)]
    }

    #[inline]
    fn figures(&self, side: Side) -> impl Iterator<Item = (Id, &Figure)> + Clone {
        self.state.on_side(side).iter().map(|&id| (id, &self.state[id]))
    }

    #[inline]
    fn slot(&self, purpose: Purpose, actor: Id, nth: u32) -> Slot {
        Slot::new(self.state.beat, purpose, actor, nth)
    }

    fn name(&self, id: Id) -> String {
        self.board.name(id)
    }
}
