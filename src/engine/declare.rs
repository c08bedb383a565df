//! Declarations: what each figure sets out to do this round, before the dice.

use super::account::say;
use super::aim::Range;
use super::event::Kind;
use super::moment::{Segment, Tick};
use super::movement::Chase;
use super::stance::Stance;
use super::state::{Casting, Id, REACH, Turn};
use super::troop::{Arm, Work};
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::rules::Deed;
use crate::scenario::{Action, Aim, Condition, Item, Reach};

use crate::sides::Side;
use crate::tables::Rate;

impl<'b, D: Dice, O: Observer> Fight<'b, D, O> {
    #[inline]
    pub(super) fn declare(&mut self) {
        self.chases.clear();
        self.pools.clear();
        let all_in_reach =
            self.board.scenario.starts_in_reach() && !self.board.anyone_moves_back || self.all_in_reach();
        if self.board.can_crowd {
            return self.declare_in_a_crowd(all_in_reach);
        }
        let (split, count) = (self.state.split, self.state.standing.len());
        for nth in 0..count {
            let id = self.state.standing[nth];
            if self.state[id].steady && all_in_reach {
                let (first, foes) = std::hint::select_unpredictable(nth < split, (split, count - split), (0, split));
                let target = self.state.standing
                    [first + self.dice.pick(self.slot(Purpose::Target, id, 0), foes as u32) as usize];
                self.carry_on(id, target);
            } else {
                self.decide(id);
            }
        }
    }

    /// The larger side takes its places first, so that the smaller knows who is within its reach.
    #[inline(never)]
    fn declare_in_a_crowd(&mut self, all_in_reach: bool) {
        for nth in 0..self.state.standing.len() {
            let id = self.state.standing[nth];
            let figure = &mut self.state[id];
            (figure.crowding, figure.turn.behind) = (0, false);
        }

        let mut foes_behind = false;
        let larger = if 2 * self.state.split >= self.state.standing.len() { Side::First } else { Side::Second };
        for side in [larger, larger.other()] {
            let (mut anyone_behind, mut no_room_for) = (false, None);
            for nth in 0..self.state.on_side(side).len() {
                let id = self.state.on_side(side)[nth];
                let (steady, size) = (self.state[id].steady && all_in_reach && !foes_behind, self.state[id].guard.size);
                if steady && no_room_for == Some(size) {
                    self.state[id].turn = Turn { idle: true, behind: true, ..Turn::default() };
                    continue;
                }
                if steady {
                    let foes = self.state.on_side(side.other());
                    let target = foes[self.dice.pick(self.slot(Purpose::Target, id, 0), foes.len() as u32) as usize];
                    if self.take_room(id, target) {
                        self.carry_on(id, target);
                        continue;
                    }
                    match self.squeeze_in(id, target) {
                        Some(target) => self.carry_on(id, target),
                        None => self.state[id].turn = Turn { idle: true, behind: true, ..Turn::default() },
                    }
                } else {
                    self.decide(id);
                }
                if self.state[id].turn.behind {
                    (anyone_behind, no_room_for) = (true, Some(size));
                }
            }
            foes_behind = anyone_behind;
        }
    }

    #[inline(always)]
    fn carry_on(&mut self, id: Id, target: Id) {
        let figure = &mut self.state[id];
        (figure.target, figure.turn, figure.stance) = (target, Turn::default(), figure.stance.with_engaged(false));
    }

    /// The round whose orders hold: surprise follows those of round 1.
    fn orders_round(&self) -> usize {
        usize::from(self.state.round.max(1))
    }

    #[inline(never)]
    fn decide(&mut self, id: Id) {
        let (troop, round) = (self.troop(id), self.orders_round());
        let aim = self.aim(id);
        let figure = &mut self.state[id];
        figure.turn = Turn::default();
        figure.stance = figure.stance.with_engaged(false);
        // A steady figure goes on as it was while any foe is in its reach.
        if figure.steady
            && !self.board.can_crowd
            && let Some(target) = self.choose(id, Aim::Random, Range::Within(REACH))
        {
            return self.carry_on(id, target);
        }
        let figure = &mut self.state[id];
        (figure.steady, figure.pace) = (false, 0);
        if figure.dazed || figure.stops_at != Tick::NEVER {
            return self.stand_idle(id);
        }
        if figure.spilled || figure.casting.is_some() {
            return self.go_on(id, aim);
        }
        let ordered_delay = troop.orders.delays.get(round - 1).filter(|_| round > 1).copied();
        let mut delay = std::mem::take(&mut figure.delay) + ordered_delay.unwrap_or(0);
        // Turning and parley are tried once, unless a list of actions asks for them again.
        let action = match troop.orders.action(round) {
            Action::Turn if round > troop.orders.actions.len() => Action::Auto,
            Action::Parley if round > troop.orders.actions.len() && figure.has_parleyed => Action::Auto,
            action => action,
        };
        let changed_weapons = figure.changed_weapons;
        match action {
            Action::Parry | Action::Flee | Action::Parley => {
                self.stand_idle(id);
                let turn = &mut self.state[id].turn;
                turn.parrying = action == Action::Parry;
                turn.instead = (action != Action::Parry).then_some(if action == Action::Flee {
                    Kind::Flight
                } else {
                    Kind::Parley
                });
                if action == Action::Parry {
                    say!(self, "{} parries.", self.name(id));
                    self.refresh_guard(id);
                }
            }
            Action::Turn => {
                self.state[id].stance = self.stance(id, troop.idle_profile, Deed::Turning).with_delay(delay);
                self.aim_from_afar(id, aim);
            }
            Action::Auto | Action::Cast | Action::Use | Action::Drink => {
                match self.next_work(id, action, None).or_else(|| self.next_work(id, Action::Auto, None)) {
                    Some(work) => {
                        if round > 1 && ordered_delay.is_none() && troop.works[usize::from(work)].item == Item::Potion {
                            delay += self.board.rules.options.devices.fetching;
                        }
                        self.begin(id, work, aim, delay);
                    }
                    None if !changed_weapons && self.draw_bow(id, aim, delay) => {}
                    None => self.go_to_melee(id, Action::Auto, aim, delay),
                }
            }
            Action::Shoot if self.draw_bow(id, aim, delay) => {}
            _ => self.go_to_melee(id, action, aim, delay),
        }
    }

    fn stand_idle(&mut self, id: Id) {
        let stance = self.stance(id, self.troop(id).idle_profile, Deed::Idle);
        let foe = self.state.on_side(self.state[id].side.other())[0];
        let figure = &mut self.state[id];
        (figure.stance, figure.target, figure.turn.idle) = (stance, foe, true);
    }

    #[inline]
    pub(super) fn stance(&self, id: Id, profile: u16, deed: Deed) -> Stance {
        let (hasted, slowed) = self.state[id].conditions.pace();
        Stance::new(profile, deed).with_hasted(hasted).with_slowed(slowed)
    }

    /// A rate as haste and slow leave it (PHB 74, 75).
    #[inline]
    pub(super) fn paced(&self, id: Id, rate: Rate) -> Rate {
        let (hasted, slowed) = self.state[id].conditions.pace();
        rate.times(Rate::new(1 + u32::from(hasted), 1 + u32::from(slowed)))
    }

    /// Odd and even go by the round, or in surprise by the free segment.
    #[inline]
    pub(super) fn routines(&self, id: Id, rate: Rate) -> u32 {
        self.paced(id, rate).in_round(if self.state.round == 0 { self.state.beat } else { self.state.round }.into())
    }

    fn aim_from_afar(&mut self, id: Id, aim: Aim) {
        self.state[id].target = self.choose(id, aim, Range::Any).unwrap_or(id);
    }

    /// An action begun earlier is this round's action too.
    fn go_on(&mut self, id: Id, aim: Aim) {
        let figure = &mut self.state[id];
        if let Some(casting) = figure.casting.filter(|_| !figure.spilled) {
            figure.stance = figure.stance.with_time(casting.time).with_carried(true).with_delay(0);
        }
        let (target, deed) = (figure.target, figure.stance.deed());
        if self.state[target].out_at != Tick::NEVER {
            let near = if deed == Deed::Blow { self.choose(id, aim, Range::Within(REACH)) } else { None };
            match near {
                Some(near) => self.state[id].target = near,
                None => self.aim_from_afar(id, aim),
            }
        }
    }

    /// The first of its works that the action calls on and that can be used now.
    pub(super) fn next_work(&self, id: Id, action: Action, after: Option<u8>) -> Option<u8> {
        let (figure, troop) = (&self.state[id], self.troop(id));
        let usable = |&(work, index): &(&Work, u8)| {
            figure.spent >> index & 1 == 0
                && Some(index) > after
                && action.works(work.item)
                && !(work.deed == Deed::Spell && figure.conditions.has(Condition::Silenced))
                && work.effect.as_ref().is_none_or(|effect| {
                    let in_reach = || self.figures(figure.side.other()).any(|(foe, _)| self.gap(id, foe) <= REACH);
                    // Only a cure that opens the list is cast before anyone needs it.
                    let wanted =
                        || index == 0 || self.figures(figure.side).any(|(_, friend)| friend.hp < friend.full_hp);
                    (effect.reach == Reach::Any || in_reach()) && (!effect.heals || wanted())
                })
        };
        troop.works.iter().zip(0..).find(usable).map(|(_, index)| index)
    }

    /// The stance and the casting with which a work is begun.
    pub(super) fn take_up(&mut self, id: Id, index: u8) -> (Stance, Casting) {
        let work = &self.troop(id).works[usize::from(index)];
        let time = self.dice.total(self.slot(Purpose::Onset, id, index.into()), &work.time) as u16;
        if work.time.roll().count > 0 {
            say!(self, "{}'s {} takes {time} segments (a roll of {}).", self.name(id), work.name, work.time.roll());
        }
        (
            self.stance(id, work.profile, work.deed).with_time(time),
            Casting { work: index, time, starts: Segment::NONE, ends: Tick::NEVER },
        )
    }

    fn begin(&mut self, id: Id, index: u8, aim: Aim, delay: u8) {
        let troop = self.troop(id);
        let work = &troop.works[usize::from(index)];
        let (stance, casting) = self.take_up(id, index);
        let surge = troop.surges && work.deed == Deed::Spell && self.state.round > 0 && !self.state[id].has_surged;
        let figure = &mut self.state[id];
        figure.has_surged |= surge;
        (figure.stance, figure.casting) = (stance.with_delay(delay).with_surge(surge), Some(casting));
        if self.strikes_after_drinking(id) {
            let target = self.choose_for_melee(id, aim);
            self.state[id].target = target;
            if self.gap(id, target) > REACH {
                self.set_off(id, troop.walk);
            }
        } else if work.effect.as_ref().is_some_and(|effect| effect.reach != Reach::Any) {
            self.state[id].target = self.choose(id, aim, Range::Within(REACH)).unwrap_or(id);
        } else {
            self.aim_from_afar(id, aim);
        }
    }

    pub(super) fn strikes_after_drinking(&self, id: Id) -> bool {
        self.state[id].stance.deed() == Deed::Potion
            && self.board.rules.options.devices.strike_after_drinking
            && self.troop(id).melee.is_some()
    }

    /// False if it has no missile weapon, or no foe in range.
    fn draw_bow(&mut self, id: Id, aim: Aim, delay: u8) -> bool {
        let troop = self.troop(id);
        let Some(arm) = &troop.missile else { return false };
        let Some(target) = self.choose(id, aim, Range::Within(troop.ranges[2])) else { return false };
        let shots = self.routines(id, arm.rate);
        let stance = self.stance(id, arm.profile, Deed::Shot).with_routines(shots).with_delay(delay);
        if shots == 0 && self.state.round > 0 {
            say!(self, "{} reloads.", self.name(id));
        }
        let figure = &mut self.state[id];
        (figure.stance, figure.target) = (stance, target);
        true
    }

    /// The stance for striking at a target: a fighter sweeps the weak in place of his usual
    /// routines (PHB 25).
    #[inline]
    pub(super) fn blow_stance(&self, id: Id, arm: &Arm, target: Id) -> Stance {
        let (usual, sweep) = (self.routines(id, arm.rate), self.troop(id).sweep);
        let swept = if sweep > 1 && self.troop(target).is_swept { self.routines(id, Rate::new(sweep, 1)) } else { 0 };
        let attacks = if arm.separate { arm.strikes.len() as u32 } else { 1 };
        self.stance(id, arm.profile, Deed::Blow).with_routines(usual.max(swept) * attacks).with_sweep(swept > usual)
    }

    fn go_to_melee(&mut self, id: Id, action: Action, aim: Aim, delay: u8) {
        let troop = self.troop(id);
        let Some(arm) = &troop.melee else {
            self.stand_idle(id);
            if action == Action::Close {
                let target = self.choose_for_melee(id, aim);
                self.state[id].target = target;
                if self.gap(id, target) > REACH {
                    self.set_off(id, troop.walk);
                }
            }
            return;
        };
        let wanted = self.choose_for_melee(id, aim);
        let placed = self.find_room(id, wanted);
        let target = placed.unwrap_or(wanted);
        let gap = self.gap(id, target);
        let stance = self.blow_stance(id, arm, target).with_delay(delay).with_set(action == Action::Set && gap > REACH);
        let (round, figure) = (self.orders_round(), &mut self.state[id]);
        (figure.stance, figure.target) = (stance, target);
        (figure.turn.behind, figure.turn.idle) = (placed.is_none(), placed.is_none());
        if gap > REACH {
            return self.approach(id, action, gap);
        }
        let figure = &self.state[id];
        let unchanging = aim == Aim::Random
            && round >= troop.orders.rounds()
            && self.paced(id, arm.rate).rounds == 1
            && self.state.round > 0;
        let plain = delay == 0
            && !figure.charging
            && !figure.conditions.has(Condition::Invisible)
            && (action != Action::Backstab || figure.has_backstabbed);
        let nothing_else = action != Action::Auto && action != Action::Shoot
            || (troop.missile.is_none() || figure.changed_weapons)
                && figure.spent.count_ones() as usize == troop.works.len();
        let may_sweep = troop.sweep > 1 && self.board.troops.iter().any(|foe| foe.is_swept);
        self.state[id].steady = unchanging
            && plain
            && nothing_else
            && !may_sweep
            && !matches!(troop.orders.action(round), Action::Parley | Action::Turn);
    }

    /// Out of reach it charges if it may and would arrive this round, and otherwise closes.
    fn approach(&mut self, id: Id, action: Action, gap: i32) {
        let (troop, figure) = (self.troop(id), &self.state[id]);
        let falling_back = figure.morale > 1;
        let rested = self.state.round.max(1) >= figure.may_charge_from;
        let charges = match action {
            Action::Wait | Action::Set => return self.set_off(id, 0),
            _ if falling_back => return self.set_off(id, 0),
            Action::Close | Action::Backstab => false,
            _ if figure.turn.behind => false,
            Action::Charge => figure.charging || rested,
            _ => figure.charging || rested && gap - REACH <= 10 * self.stride(id, troop.charge),
        };
        self.state[id].charging = charges;
        self.refresh_guard(id);
        self.set_off(id, if charges { troop.charge } else { troop.walk });
    }

    #[inline]
    pub(super) fn stride(&self, id: Id, inches: i32) -> i32 {
        let (hasted, slowed) = self.state[id].conditions.pace();
        inches << u8::from(hasted) >> u8::from(slowed)
    }

    /// Follows its target this round, at so many inches a segment; 0 to watch it come.
    fn set_off(&mut self, id: Id, inches: i32) {
        self.state[id].pace = self.stride(id, inches).min(u16::MAX.into()) as u16;
        self.chases.push(Chase::new(id));
    }
}
