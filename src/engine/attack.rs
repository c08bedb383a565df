//! Blows: the attack roll, damage, and falling.

use std::hint::select_unpredictable;

use super::account::say;
use super::event::{Act, Event, Kind};
use super::moment::Tick;
use super::state::{Figure, Id, REACH};
use super::troop::Strike;
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose, Slot};
use crate::rules::{Deed, NaturalTwenty};
use crate::scenario::{Action, Condition};
use crate::tables::{ArmourClass, SetAgainst, Size, needed_to_hit};

/// The best that a shield spell does against blows (PHB 67).
const SHIELD_SPELL: ArmourClass = ArmourClass(4);

/// What the circumstances add to an attack.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to_hit: i32,
    /// Added to the target's armour class.
    pub exposes: i32,
    pub damage_times: i32,
}

impl Edge {
    pub const NONE: Self = Self { to_hit: 0, exposes: 0, damage_times: 1 };
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    #[inline(always)]
    pub(super) fn blow(&mut self, event: &Event) {
        let mut target = event.target;
        let foe = &self.state[target];
        // It fell, or was stopped before it came within reach.
        if foe.stops_at < event.tick && (!foe.stands_at(event.tick) || self.gap(event.actor, target) > REACH) {
            match self.turn_blow_aside(event) {
                Some(other) => target = other,
                None => return,
            }
        }
        self.tell(event, Some(target));
        let actor = &self.state[event.actor];
        let strike = &self.board.strikes[actor.strikes as usize + usize::from(event.act.part)];
        let edge = if actor.steady { Edge::NONE } else { self.edge(event, target) };
        self.attack(event, self.slot(Purpose::Attack, event.actor, event.act.nth()), strike, target, edge);
    }

    #[inline(never)]
    fn turn_blow_aside(&mut self, event: &Event) -> Option<Id> {
        let other = self.redirect(event.actor, event.tick, (self.scene_of(event), REACH), event.act.nth())?;
        // A sweep is for the weak alone: a stronger foe takes no more than the usual routines.
        let usual = self.troop(event.actor).melee.as_ref().map_or(0, |arm| self.routines(event.actor, arm.rate));
        let is_extra = self.state[event.actor].stance.sweep() && u32::from(event.act.pass) > usual;
        Some(other).filter(|&other| !is_extra || self.troop(other).is_swept)
    }

    /// Charges, set weapons and backstabs, which tell on the first routine only (DMG 66, PHB 27).
    #[inline(never)]
    fn edge(&mut self, event: &Event, target: Id) -> Edge {
        let (id, troop) = (event.actor, self.troop(event.actor));
        let (figure, foe) = (&self.state[id], &self.state[target]);
        let mut edge = Edge::NONE;
        if figure.charging && event.act.pass == 1 {
            let combatant = self.board.combatant(figure);
            let lance =
                combatant.mounted && combatant.melee.iter().flat_map(|melee| &melee.weapon).any(|weapon| weapon.lance);
            (edge.to_hit, edge.damage_times) = (self.board.rules.options.charge.to_hit, 1 + i32::from(lance));
        }
        if figure.stance.set() && foe.charging && event.act.pass == 1 {
            edge.damage_times = 1 + i32::from(troop.set_against == SetAgainst::Always || foe.guard.size == Size::Large);
        }
        let unseen = figure.conditions.has(Condition::Invisible);
        if troop.backstab > 0
            && (unseen
                || !figure.has_backstabbed && troop.orders.action(self.state.round.max(1).into()) == Action::Backstab)
        {
            edge = Edge { to_hit: 4, exposes: self.unguarded(target, true), damage_times: troop.backstab };
            self.state[id].has_backstabbed = true;
            say!(self, "A backstab: +4 to hit, and {} times the damage.", troop.backstab);
        }
        self.show_oneself(id);
        edge
    }

    /// Attacking ends invisibility.
    #[inline]
    pub(super) fn show_oneself(&mut self, id: Id) {
        if self.state[id].conditions.has(Condition::Invisible) {
            self.state[id].conditions.set(Condition::Invisible, false);
            self.refresh_guard(id);
        }
    }

    /// How much worse a figure's armour class is without its shield, and perhaps its Dexterity.
    fn unguarded(&self, id: Id, ignores_dexterity: bool) -> i32 {
        let (figure, combatant) = (&self.state[id], self.board.combatant(&self.state[id]));
        let bare = if ignores_dexterity { combatant.flat_footed() } else { combatant.ac }
            .worsened(combatant.armour.map_or(0, |armour| armour.shield));
        (i32::from(bare.0) - i32::from(figure.guard.ac.0)).max(0)
    }

    /// The d20 needed. A weapon's adjustment moves the armour class column; bonuses add to the die (DMG 70, 74).
    #[inline(always)]
    pub(super) fn needed(&self, base: i32, to_hit: i32, column: i32, victim: &Figure) -> i32 {
        let straight = base - i32::from(victim.guard.ac.0) - column;
        let needed = needed_to_hit(straight) - to_hit - i32::from(victim.guard.opening);
        match self.board.rules.options.attacks.twenty {
            NaturalTwenty::Plain => needed,
            NaturalTwenty::Needed if straight > 20 => needed.max(20),
            NaturalTwenty::Needed => needed,
            NaturalTwenty::AlwaysHits => needed.min(20),
        }
    }

    #[inline(always)]
    pub(super) fn attack(&mut self, event: &Event, slot: Slot, strike: &Strike, target: Id, mut edge: Edge) {
        let is_casting = self.state[target].casting.is_some();
        if is_casting {
            edge.exposes = edge.exposes.max(0).max(self.threaten(target, event)) + edge.exposes.min(0);
        }
        if self.harmless {
            return;
        }
        let victim = &self.state[target];
        let column = edge.exposes + i32::from(strike.against_armour[usize::from(victim.guard.armour) % 16]);
        let needed = self.needed(strike.base, strike.to_hit + edge.to_hit, column, victim);
        let (check, rolled) =
            self.dice.attack(slot, needed, &strike.damage[usize::from(victim.guard.size == Size::Large)]);
        let damage = select_unpredictable(check.made, rolled.max(strike.least_damage) * edge.damage_times, 0);
        self.wound(target, damage, event.tick, (self.state[event.actor].side, strike.credit));
        if O::WATCHING {
            let result =
                if check.made { format!("a hit for {damage}{}", self.state_of(target)) } else { "a miss".to_owned() };
            say!(self, "Needs {needed} and rolls {}: {result}.", check.face);
        }
        if is_casting && check.made {
            self.jolt(target, event, damage, true);
        }
    }

    /// Takes hit points off, without a branch: whether an attack hits is what cannot be predicted.
    #[inline(always)]
    pub(super) fn wound(&mut self, id: Id, damage: i32, tick: Tick, (side, credit): (crate::sides::Side, usize)) {
        let victim = &mut self.state[id];
        victim.hp = victim.hp.saturating_sub(damage);
        victim.leave(select_unpredictable(victim.hp <= 0, tick, Tick::NEVER));
        // A stray arrow in a friend's back is nobody's credit.
        let dealt = select_unpredictable(victim.side != side, damage, 0);
        self.outcome[credit] += dealt as u64;
        self.state.blood[side] = self.state.blood[side].min(select_unpredictable(dealt > 0, tick, Tick::NEVER));
    }

    /// How a figure stands after a wound, to end a sentence with.
    pub(super) fn state_of(&self, id: Id) -> String {
        match self.state[id].hp {
            ..=0 => format!("; {} falls", self.name(id)),
            hp => format!("; {} has {hp} left", self.name(id)),
        }
    }

    /// Works out how hard a figure is to hit, whenever that may have changed (DMG 66, 70).
    pub(super) fn refresh_guard(&mut self, id: Id) {
        let (figure, combatant) = (&self.state[id], self.board.combatant(&self.state[id]));
        let conditions = figure.conditions;
        let hampered = conditions.has(Condition::Stunned) || conditions.pace().1;
        let mut ac = match figure.charging && self.board.rules.options.charge.armour_penalty {
            true if combatant.dexterity.defence >= 0 => combatant.ac.worsened(1),
            charging if charging || hampered => combatant.flat_footed(),
            _ => combatant.ac,
        };
        if conditions.has(Condition::Shielded) {
            ac = ac.min(SHIELD_SPELL);
        }
        let parry = if figure.turn.parrying { combatant.strength.to_hit().max(0) as i8 } else { 0 };
        let opening = 4 * i8::from(hampered)
            - 4 * i8::from(conditions.has(Condition::Invisible))
            - 2 * i8::from(conditions.has(Condition::Protected))
            - parry;
        let guard = &mut self.state[id].guard;
        (guard.ac, guard.opening) = (ac, opening);
    }

    /// Everyone striking at one who has just turned to run gets a free routine (DMG 70).
    pub(super) fn parting_blows(
        &mut self,
        strikers: crate::sides::Side,
        tick: Tick,
        runs: impl Fn(Id, &Figure) -> bool,
    ) {
        let rules = &self.board.rules.options.attacks;
        for nth in 0..self.state.on_side(strikers).len() {
            let id = self.state.on_side(strikers)[nth];
            let figure = self.state[id];
            let target = figure.target;
            // Those who run at this same moment have no blow to spare.
            let able = figure.stance.deed() == Deed::Blow && figure.stops_at > tick && !figure.turn.behind;
            let has_met = if tick == Tick::end_of(self.state.beat) {
                self.gap(id, target) <= REACH
            } else {
                (figure.from - self.state[target].from).abs() <= REACH
            };
            let Some(arm) =
                self.troop(id).melee.as_ref().filter(|_| able && has_met && runs(target, &self.state[target]))
            else {
                continue;
            };
            let edge = Edge {
                to_hit: rules.parting_to_hit,
                exposes: self.unguarded(target, rules.parting_ignores_dexterity),
                damage_times: 1,
            };
            let event = Event { act: Act::untimed(Kind::Blow), tick, actor: id, target };
            for strike in arm.strikes.clone() {
                say!(self, "{} has a free blow at {}'s back.", self.name(id), self.name(target));
                self.attack(
                    &event,
                    self.slot(Purpose::PartingBlow, id, strike - arm.strikes.start),
                    &self.board.strikes[strike as usize],
                    target,
                    edge,
                );
            }
        }
    }

    pub(super) fn flee(&mut self, event: &Event) {
        let figure = &mut self.state[event.actor];
        figure.deserted = true;
        figure.leave(event.tick);
        let foes = figure.side.other();
        say!(self, "{} flees.", self.name(event.actor));
        self.parting_blows(foes, event.tick, |id, _| id == event.actor);
    }
}
