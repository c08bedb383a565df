//! The engine: plays one trial of a scenario under a ruleset.
//!
//! It is generic over its dice, so sampling, exact odds and `explain` all run these same rules. A
//! round is `plan` (declare, roll, move, time) and then `resolve`. docs/architecture.md has a glossary.

mod compile;
mod lanes;
pub mod log;
mod memo;
mod record;
mod rules;
mod stages;
mod stalemate;
mod state;
mod tactics;
mod timing;

#[cfg(test)]
mod tests;

pub use compile::{Encounter, Measure, Measures, Metric, Scale};
pub use lanes::play_many;
pub use record::{are_spells_settled, record_fight, record_spells};
pub use stages::Stage;
pub use state::{Id, Inches, State, Status};
pub use tactics::{Approach, Declaration, Intent, Reason};
pub use timing::{Act, ActKind};

use crate::dice::{Dice, Purpose, Slot};
use crate::error::Fault;
use crate::limits;
use crate::scenario::{Aim, Trigger, Triggers};
use compile::{Needs, Troop};
use log::Event;
use rules::{
    attack, auras, casting, conditions, declaration, missiles, morale, movement, out, parley, plain_blows, round_end,
    surprise, traits,
};
use timing::Tick;

/// The fight as it stands, for whatever reads and never writes.
#[derive(Clone, Copy)]
struct View<'a> {
    encounter: &'a Encounter,
    state: &'a State,
}

impl<'a> View<'a> {
    #[inline]
    fn troop(self, id: Id) -> &'a Troop {
        self.encounter.troop(&self.state[id])
    }

    /// The round whose orders hold: surprise follows those of round 1.
    #[inline]
    fn orders_round(self) -> usize {
        self.state.round.max(1).into()
    }

    /// Whom a figure's orders have it aim at this round.
    #[inline]
    fn aim(self, id: Id) -> Aim {
        self.troop(id).orders.aim(self.orders_round())
    }
}

/// Lists that are filled afresh each round, kept so that a trial allocates nothing.
#[derive(Default)]
struct Scratch {
    /// Those with something to be timed.
    acting: Vec<Id>,
    archers: Vec<Id>,
    /// Archers who have chosen to strike.
    swordsmen: Vec<(Id, Declaration)>,
    /// Strikers who found no place in reach, and those of them who can only wait.
    unplaced: Vec<rules::melee::Seeker>,
    waiting: Vec<Id>,
    movement: movement::Movers,
    victims: Vec<Id>,
    /// Conditions that come or go when the present moment ends.
    changes: conditions::Changes,
    auras: auras::Auras,
    /// How many traits have set each other off.
    chain: u8,
    /// The round's acts, in the order in which they were declared.
    unsorted: Vec<Act>,
    /// For sorting a large round.
    counts: Vec<u32>,
    /// Each troop's earliest act in round 1.
    first_acts: Vec<Tick>,
}

/// Plays trials of one encounter, one after another.
pub struct Fight<'e, D> {
    encounter: &'e Encounter,
    pub state: State,
    /// The trial's results so far, one for each of the encounter's slots.
    pub outcome: Vec<u64>,
    pub dice: D,
    /// What happened, if the dice are of the kind that is told.
    pub log: Vec<Event>,
    /// Every attack misses and no spell has any effect: only the order is wanted.
    pub harmless: bool,
    /// The first formula that failed. The trial means nothing once there is one.
    pub fault: Option<Fault>,

    /// Who acts first is taken from a rehearsal, and not from round 1 itself.
    is_rehearsed: bool,
    timings: timing::TimingCache,
    odds: memo::Memo<rules::odds::Odds<'e>, 1>,
    forms: state::Forms,
    pools: rules::pools::Pools,
    checks: morale::CheckCache,
    scratch: Scratch,
}

impl<'e, D: Dice> Fight<'e, D> {
    pub fn new(encounter: &'e Encounter, dice: D) -> Self {
        Self {
            encounter,
            state: encounter.start.clone(),
            outcome: vec![0; encounter.slots()],
            dice,
            log: Vec::new(),
            harmless: false,
            fault: None,
            is_rehearsed: encounter.needs.has(Needs::PRELUDE),
            timings: Default::default(),
            odds: Default::default(),
            forms: Default::default(),
            pools: Default::default(),
            checks: Default::default(),
            scratch: Scratch {
                changes: conditions::Changes::new(encounter.size()),
                first_acts: vec![Tick::NEVER; encounter.measures.rivals],
                ..Default::default()
            },
        }
    }

    /// Plays a whole trial, and leaves its results in `outcome`.
    pub fn play(&mut self) {
        self.begin_trial();
        self.play_until(|_| false);
    }

    fn begin_trial(&mut self) {
        self.outcome.fill(0);
        // The order is reckoned as if nobody were harmed, so what comes before round 1 is rehearsed.
        self.is_rehearsed = self.encounter.needs.has(Needs::PRELUDE) && (D::IS_TOLD || self.may_open_eventfully());
        if self.is_rehearsed && !D::IS_TOLD {
            self.rehearse();
        }
        self.open();
    }

    /// False if it is sure that nothing will happen before round 1 is planned, which then needs no rehearsal.
    fn may_open_eventfully(&mut self) -> bool {
        let Encounter { scenario, traits, takes_shortcuts, .. } = self.encounter;
        let has_only_surprise = !scenario.reaction && !traits.needs.has(Needs::PRELUDE);
        !(*takes_shortcuts
            && has_only_surprise
            && !traits.triggers.meets(Triggers::of(&[Trigger::Declaring, Trigger::Always])))
            || surprise::catches_anyone(self)
    }

    /// Plays on to the trial's end, unless it is called off between two rounds. True if it is.
    fn play_until(&mut self, is_called_off: impl Fn(View) -> bool) -> bool {
        while self.goes_on(self.state.round) {
            if is_called_off(self.view()) {
                return true;
            }
            self.plan();
            self.resolve();
            stalemate::end_if_endless(self);
        }
        record::record_first_blood(self);
        record_fight(self, self.state.round);
        if self.spell_runs_on(self.state.round) {
            self.play_out_spells();
        }
        record_spells(self);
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
            self.plan_acts();
            record::record_order(self);
        }
        self.harmless = harmless;
    }

    /// Everything before round 1.
    pub fn open(&mut self) {
        self.muster();
        self.prelude();
    }

    /// Sets everyone back as they were before the fight.
    pub fn reset(&mut self) {
        self.state.clone_from(&self.encounter.start);
    }

    /// Begins afresh, with everyone's hit points and places in line.
    pub fn muster(&mut self) {
        self.reset();
        if !self.harmless || self.encounter.needs.has(Needs::WEAKEST | Needs::LIVE_TIMING) {
            rules::muster::roll_hit_points(self);
        }
        rules::muster::draw_lots(self);
    }

    /// Traits that act at the start, a first word, and surprise.
    pub fn prelude(&mut self) {
        if !self.encounter.needs.has(Needs::PRELUDE) {
            return;
        }
        conditions::begin_fight(self);
        if self.encounter.scenario.reaction && !self.harmless {
            parley::first_words(self);
        }
        if self.encounter.scenario.surprise && !self.state.is_decided() {
            surprise::roll(self);
        }
    }

    /// Whether another round is fought after so many.
    pub fn goes_on(&self, rounds: u16) -> bool {
        rounds < self.encounter.last_round && !self.state.is_decided()
    }

    /// Whether a first spell has spilled past the last round, and must be played out.
    pub fn spell_runs_on(&self, rounds: u16) -> bool {
        self.state.spills.iter().any(|spill| casting::is_casting_first_spell(self.view(), spill.act.actor))
            && rounds < 2 * limits::ROUNDS
            && !self.state.is_decided()
    }

    /// The first half of a round: everyone declares, and each action gets its moment.
    #[inline]
    pub fn plan(&mut self) {
        self.plan_acts();
        if self.state.round == 1 && !self.is_rehearsed {
            record::record_order(self);
        }
    }

    fn plan_acts(&mut self) {
        self.state.round += 1;
        self.state.beat = surprise::MOST_FREE_SEGMENTS + self.state.round;
        self.tell(|view| Event::Round { round: view.state.round, free_segment: None });
        declaration::declare(self);
        timing::roll_initiative(self);
        movement::advance(self, movement::Span::Round);
        timing::schedule(self);
    }

    /// The second half of a round: each act in its turn, and then the round's end.
    pub fn resolve(&mut self) {
        self.play_acts();
        round_end::end_round(self);
    }

    #[inline]
    fn begin_acts(&mut self) {
        self.pools.forget();
        self.checks.forget();
        self.scratch.auras.forget();
    }

    fn play_acts(&mut self) {
        self.begin_acts();
        let mut played = 0;
        while let Some(act) = self.state.acts.get(played) {
            if act.kind == ActKind::Blow {
                played = plain_blows::play(self, played);
            }
            let Some(&act) = self.state.acts.get(played) else { break };
            self.play_act(&act);
            played += 1;
        }
        conditions::reach_moment(self, Tick::NEVER);
    }

    #[inline(always)]
    fn play_act(&mut self, act: &Act) {
        conditions::reach_moment(self, act.tick);
        auras::keep_up(self, act);
        // Whoever falls at this very moment still acts: simultaneous acts all take effect.
        if self.state[act.actor].vitals.stops_at < act.tick && !matches!(act.kind, ActKind::Morale | ActKind::Gaze) {
            return;
        }
        match act.kind {
            ActKind::Blow => attack::blow(self, act),
            ActKind::Shot => missiles::shot(self, act),
            _ => self.play_other_act(act),
        }
    }

    #[inline(never)]
    fn play_other_act(&mut self, act: &Act) {
        match act.kind {
            ActKind::Harm | ActKind::Help => casting::complete(self, act),
            ActKind::Turning => rules::turning::turn(self, act),
            ActKind::Gaze => traits::gaze(self, act),
            ActKind::Morale => morale::check(self, &[self.state[act.actor].side], act),
            ActKind::Parley => parley::parley(self, act),
            ActKind::Flight => out::flee(self, act),
            ActKind::Blow | ActKind::Shot | ActKind::Spills | ActKind::Lost | ActKind::Interval => {}
        }
    }

    #[inline]
    fn view(&self) -> View<'_> {
        View { encounter: self.encounter, state: &self.state }
    }

    #[inline]
    fn troop(&self, id: Id) -> &'e Troop {
        self.encounter.troop(&self.state[id])
    }

    /// The address of a die that is rolled in this round or free segment.
    #[inline]
    fn slot(&self, purpose: Purpose, actor: Id, nth: u32) -> Slot {
        Slot::new(self.state.beat, purpose, actor, nth)
    }

    /// Adds an event to the log. It costs nothing when the trial is not told.
    #[inline(always)]
    fn tell(&mut self, event: impl FnOnce(View) -> Event) {
        if D::IS_TOLD {
            let event = event(self.view());
            self.log.push(event);
        }
    }
}
