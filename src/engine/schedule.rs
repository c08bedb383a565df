//! Turning each declaration into events with their moments.

use super::account::say;
use super::clock::{Answer, Case, Plan, Stop};
use super::event::{Act, Event, Kind, Spill};
use super::moment::{Moment, Segment, Tick};
use super::stance::Stance;
use super::state::{Casting, Fate, Id};
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::rules::Deed;
use crate::scenario::{Action, Condition, Recipient};
use crate::sides::Side;

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    #[inline]
    fn case(&self, id: Id, stance: Stance, target: Id) -> Case {
        Case {
            own: stance.with_die(self.die(id)),
            target: self.state[target].stance.through(self.board.lens).with_die(self.die(target)),
            round: self.state.round.min(self.board.rules.timing.last_distinct_round + 1),
            movement: false,
        }
    }

    /// The plan for a case: looked up, or worked out if it has not been met before.
    #[inline(always)]
    fn plan_for(&mut self, id: Id, case: Case) -> Plan {
        match self.clock.recent.entry(case) {
            (known, plan) if *known == case => *plan,
            _ => self.consult(id, case),
        }
    }

    /// Follows a case through the dice that its formulas roll.
    #[inline(never)]
    fn consult(&mut self, id: Id, case: Case) -> Plan {
        let mut rolls = std::mem::take(&mut self.clock.rolls);
        rolls.clear();
        let (mut answer, mut at) = (self.clock.cases.get(&case).copied().unwrap_or(Answer::Unknown), None::<usize>);
        let plan = loop {
            match answer {
                Answer::Plan(plan) => break plan,
                Answer::Roll { nth, sides, first } => {
                    let face = self.roll_for_timing(id, nth, sides, &mut rolls);
                    at = Some((first + face) as usize);
                    answer = self.clock.answers[(first + face) as usize];
                }
                Answer::Unknown => {
                    answer = match self.clock.work_out(self.board, case, &rolls) {
                        Ok(plan) => Answer::Plan(plan),
                        Err(Stop::NeedsDie { nth, sides }) => {
                            let first = self.clock.answers.len();
                            self.clock.answers.resize(first + sides as usize, Answer::Unknown);
                            Answer::Roll { nth, sides, first: first as u32 }
                        }
                        Err(Stop::Fault(fault)) => {
                            self.fault.get_or_insert(fault);
                            Answer::Plan(Plan::NOTHING)
                        }
                    };
                    match at {
                        Some(at) => self.clock.answers[at] = answer,
                        None => drop(self.clock.cases.insert(case, answer)),
                    }
                }
            }
        };
        if rolls.is_empty() {
            *self.clock.recent.entry(case) = (case, plan);
        }
        self.clock.rolls = rolls;
        plan
    }

    fn roll_for_timing(&mut self, id: Id, nth: u32, sides: u32, rolls: &mut Vec<(u32, i32)>) -> u32 {
        let face = self.dice.pick(self.slot(Purpose::Timing, id, nth), sides);
        rolls.push((nth, face as i32 + 1));
        say!(self, "{} rolls {} on a d{sides} for timing.", self.name(id), face + 1);
        face
    }

    pub(super) fn movement_starts(&mut self, id: Id) -> i32 {
        let case = self.case(id, self.state[id].stance, self.state[id].target);
        self.plan_for(id, Case { movement: true, ..case }).starts.rounded_up().max(1)
    }

    #[inline]
    fn push(&mut self, actor: Id, target: Id, act: Act) {
        self.state.events.push(Event { act, tick: Tick::NEVER, actor, target });
    }

    /// Adds an event that no clause times.
    pub(super) fn push_at(&mut self, actor: Id, moment: Moment, act: Act) {
        let rung = self.clock.ladder.rung(moment);
        self.push(actor, self.state[actor].target, Act { rung, ..act });
    }

    #[inline(never)]
    pub(super) fn schedule(&mut self) {
        self.clock.forget_if_full();
        self.state.events.clear();
        let spills = if self.state.spills.is_empty() { Vec::new() } else { std::mem::take(&mut self.state.spills) };
        for nth in 0..self.state.standing.len() {
            let id = self.state.standing[nth];
            let figure = &self.state[id];
            if figure.turn.idle || figure.spilled {
                if figure.turn.instead.is_some() {
                    self.schedule_instead(id);
                }
                continue;
            }
            let (stance, target) = (figure.stance, figure.target);
            let plan = self.plan_for(id, self.case(id, stance, target));
            if plan.plain {
                for at in plan.first..plan.first + plan.len {
                    self.push(id, target, self.clock.acts[at as usize]);
                }
            } else {
                self.schedule_with_care(id, plan);
            }
        }
        if !spills.is_empty() {
            self.schedule_spills(spills);
        }
        if self.board.morale_is_timed && self.board.scenario.morale {
            self.schedule_morale();
        }
    }

    fn schedule_morale(&mut self) {
        for side in Side::BOTH {
            let (id, foe) = (self.state.on_side(side)[0], self.state.on_side(side.other())[0]);
            let plan = self.plan_for(id, self.case(id, Stance::new(self.troop(id).idle_profile, Deed::Morale), foe));
            match plan.len {
                _ if self.state[id].dazed => {}
                0 => self.push_at(id, Moment::last(), Act::untimed(Kind::Morale)),
                _ => self.push(id, foe, self.clock.acts[plan.first as usize]),
            }
        }
    }

    /// Flight comes before anything else, and so does a parley by a side that did not lose the dice.
    #[cold]
    fn schedule_instead(&mut self, id: Id) {
        let (figure, rules) = (&self.state[id], &self.board.rules.options);
        let Some(kind) = figure.turn.instead else { return };
        let lost = kind == Kind::Parley && rules.initiative.beats(self.die(figure.target), self.die(id));
        if lost && rules.parley.needs_initiative {
            say!(self, "{} cannot parley without the initiative.", self.name(id));
        } else {
            self.push_at(id, if lost { Moment::last() } else { Moment::first() }, Act::untimed(kind));
        }
    }

    /// Magic, and attacks that are lost or run late.
    #[inline(never)]
    fn schedule_with_care(&mut self, id: Id, plan: Plan) {
        let stance = self.state[id].stance;
        let mut last_shot = None;
        for at in plan.first..plan.first + plan.len {
            let act = self.clock.acts[at as usize];
            match self.state[id].casting {
                Some(casting) => return self.schedule_magic(id, Act { part: casting.work, ..act }, plan.starts),
                None => self.place(id, stance, act),
            }
            last_shot = last_shot.max(Some(act.segment).filter(|_| act.kind == Kind::Shot));
        }
        // An archer who loses shots to melee may change weapons and strike once.
        let (options, figure) = (&self.board.rules.options, &self.state[id]);
        let may_change = self.troop(id).orders.action(self.state.round.max(1).into()) != Action::Shoot
            && self.troop(id).melee.is_some();
        if stance.deed() == Deed::Shot && stance.engaged() && options.missiles.strike_when_caught && may_change {
            let joined = figure.turn.joined.unwrap_or(0);
            let ready = last_shot.map_or(0, Segment::rounded_up).max(joined.into())
                + i32::from(options.attacks.changing_weapons);
            self.state[id].changed_weapons = true;
            say!(self, "{} is caught in melee, and changes weapons.", self.name(id));
            self.follow_with_a_blow(id, self.state[id].turn.assailant, joined, ready, Some(1));
        }
    }

    /// Puts an act among this round's events, or carries it over, or lets it go.
    fn place(&mut self, id: Id, stance: Stance, act: Act) {
        match act.kind {
            Kind::Lost => {
                let clause = &self.board.rules.timing.clauses[usize::from(act.clause)];
                let why = if clause.skip { &clause.why } else { "it would fall after segment 10" };
                say!(self, "{} loses a {}: {why}.", self.name(id), stance.deed().name());
            }
            Kind::Spills => {
                let time = if act.segment == Segment::NONE {
                    stance.time().saturating_sub(10)
                } else {
                    act.segment.next_round().rounded_up().min(1023) as u16
                };
                let time = if stance.deed().is_timed() { time } else { 0 };
                let stance = stance
                    .with_time(time)
                    .with_carried(true)
                    .with_delay(0)
                    .with_contact(0)
                    .with_charge(false)
                    .with_surge(false);
                self.state.spills.push(Spill { actor: id, stance, act });
                let figure = &mut self.state[id];
                (figure.spilled, figure.steady) = (true, false);
                say!(self, "{}'s {} runs on into the next round.", self.name(id), stance.deed().name());
            }
            Kind::Harm => {
                let effect = &self.troop(id).works[usize::from(act.part)].effect;
                let helps = effect.as_ref().is_some_and(|effect| effect.on != Recipient::Foe);
                self.push(id, self.state[id].target, Act { kind: if helps { Kind::Help } else { Kind::Harm }, ..act });
            }
            _ => self.push(id, self.state[id].target, act),
        }
    }

    fn schedule_magic(&mut self, id: Id, act: Act, starts: Segment) {
        let (figure, troop) = (self.state[id], self.troop(id));
        let (stance, joined) = (figure.stance, figure.turn.joined.unwrap_or(0));
        let reached_in_time =
            stance.engaged() && (act.segment == Segment::NONE || Segment::whole(joined.into()) < act.segment);
        if troop.holds_spell && stance.deed() == Deed::Spell && reached_in_time {
            if self.is_casting_first_spell(id) {
                self.state[id].first_spell = Fate::Held;
            }
            self.state[id].casting = None;
            say!(self, "{} is reached by {}, and holds the spell.", self.name(id), self.name(figure.turn.assailant));
            return self.follow_with_a_blow(id, figure.turn.assailant, joined, 0, None);
        }
        self.state[id].casting =
            figure.casting.filter(|_| act.kind != Kind::Lost).map(|casting| Casting { starts, ..casting });
        self.place(id, stance, act);
        if self.strikes_after_drinking(id) && self.has_arrived(id) {
            // One who drinks to be unseen waits for it.
            let hides = troop.works[usize::from(act.part)]
                .effect
                .as_ref()
                .is_some_and(|effect| effect.condition == Some(Condition::Invisible));
            self.follow_with_a_blow(
                id,
                figure.target,
                stance.contact(),
                if hides { act.segment } else { starts }.rounded_up(),
                None,
            );
        }
        let began_in_surprise = stance.carried() && self.state.round == 1 && stance.deed() == Deed::Spell;
        if began_in_surprise && act.kind == Kind::Harm && self.board.rules.options.casting.again_after_surprise {
            self.follow_with_a_spell(id, act);
        }
    }

    /// Blows after whatever else the figure does this round, none before segment `after` is over.
    fn follow_with_a_blow(&mut self, id: Id, target: Id, contact: u8, after: i32, routines: Option<u32>) {
        let Some(arm) = &self.troop(id).melee else { return };
        let mut stance = self.blow_stance(id, arm, target).with_contact(contact);
        stance = stance.with_routines(routines.unwrap_or(stance.routines()));
        let mut plan = self.plan_for(id, self.case(id, stance, target));
        let first = self.clock.acts.get(plan.first as usize).filter(|act| plan.len > 0 && act.segment != Segment::NONE);
        if let Some(early @ 1..) = first.map(|act| after + 1 - act.segment.rounded_up()) {
            plan = self.plan_for(id, self.case(id, stance.with_delay(early.min(63) as u8), target));
        }
        for at in plan.first..plan.first + plan.len {
            match self.clock.acts[at as usize] {
                act if act.kind == Kind::Blow => self.push(id, target, act),
                _ => say!(self, "{} has no time left to strike.", self.name(id)),
            }
        }
    }

    fn follow_with_a_spell(&mut self, id: Id, first: Act) {
        let Some(work) = self.next_work(id, Action::Cast, Some(first.part)) else { return };
        let (mut stance, mut casting) = self.take_up(id, work);
        let target = self.state[id].target;
        let mut plan = self.plan_for(id, self.case(id, stance, target));
        if let early @ 1.. = first.segment.rounded_up().max(0) - plan.starts.rounded_up().max(0) {
            stance = stance.with_delay(early.min(63) as u8);
            plan = self.plan_for(id, self.case(id, stance, target));
        }
        if let Some(&act) =
            self.clock.acts.get(plan.first as usize).filter(|act| plan.len > 0 && act.kind != Kind::Lost)
        {
            casting.starts = plan.starts;
            self.state.queued.push((id, casting));
            self.place(id, stance, Act { part: work, ..act });
        }
    }

    #[inline(never)]
    fn schedule_spills(&mut self, mut spills: Vec<Spill>) {
        spills.retain(|spill| self.state[spill.actor].spilled && self.state[spill.actor].stops_at == Tick::NEVER);
        spills.iter().for_each(|spill| self.state[spill.actor].spilled = false);
        for Spill { actor: id, act, .. } in spills {
            let (stance, mut rolls) = (self.state[id].stance, Vec::new());
            let case = self.case(id, stance, self.state[id].target);
            let act = loop {
                match self.clock.carry_on(self.board, case, &rolls, act) {
                    Ok(act) => break act,
                    Err(Stop::NeedsDie { nth, sides }) => drop(self.roll_for_timing(id, nth, sides, &mut rolls)),
                    Err(Stop::Fault(fault)) => return self.fault = self.fault.take().or(Some(fault)),
                }
            };
            match self.state[id].casting {
                Some(casting) => self.schedule_magic(id, act, casting.starts.next_round()),
                None => self.place(id, stance, act),
            }
        }
    }
}
