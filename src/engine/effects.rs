//! What a completed spell, device or potion does.

use super::account::say;
use super::event::{Act, Event, Kind};
use super::moment::{Segment, Tick};
use super::roller::Occasion;
use super::state::{Id, Lasting, Lingering, REACH};
use super::troop::Work;
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::formula::Formula;
use crate::limits;
use crate::rules::Deed;
use crate::scenario::{Aim, Condition, Effect, Reach, Recipient, Save, Working};

/// An area takes in those within 20 feet of its mark, as a fireball does.
const AREA: i32 = 20 * 12;

/// One casting's effect, as it is worked out.
struct Cast<'a> {
    event: &'a Event,
    work: &'a Work,
    effect: &'a Effect,
    occasion: Occasion,
    victims: usize,
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    pub(super) fn take_effect(&mut self, event: &Event, work: &Work, effect: &Effect) {
        let occasion = Occasion::new(Purpose::Effect, event.actor, event.act.part.into());
        let mut cast = Cast { event, work, effect, occasion, victims: 0 };
        let mut chosen = std::mem::take(&mut self.chosen);
        chosen.clear();
        if effect.on == Recipient::Foe {
            self.show_oneself(event.actor);
            self.foes_in_the_area(&cast, &mut chosen);
        } else {
            self.friends_in_need(&cast, &mut chosen);
        }
        self.take_in(&mut cast, &mut chosen);
        if chosen.is_empty() {
            say!(self, "It affects nobody.");
        } else {
            // One roll serves for everyone in the area.
            let slot = self.slot(Purpose::Effect, event.actor, event.act.part.into());
            let points = work.dice.as_ref().map_or(0, |dice| self.dice.total(slot, dice).max(0));
            if let Some(dice) = work.dice.as_ref().filter(|dice| dice.roll().count > 0) {
                say!(self, "{} comes to {points}.", dice.roll());
            }
            chosen.iter().for_each(|&id| self.work_on(&mut cast, id, points));
        }
        self.chosen = chosen;
    }

    /// The foe aimed at, and then those who stand near it.
    fn foes_in_the_area(&mut self, cast: &Cast, chosen: &mut Vec<Id>) {
        let (Event { actor, tick, act, target }, scene) = (*cast.event, self.scene_of(cast.event));
        let range = if cast.effect.reach == Reach::Any { i32::MAX } else { REACH };
        let standing = Some(target).filter(|&target| self.state[target].stands_at(tick) && target != actor);
        let Some(mark) = standing.or_else(|| self.redirect(actor, tick, (scene, range), 1 << 17 | act.nth())) else {
            return;
        };
        let state = &self.state;
        let foes = state.on_side(state[mark].side);
        let (before, after) = foes.split_at(foes.partition_point(|&foe| foe < mark));
        let (centre, radius) = match cast.effect.reach {
            Reach::Any if cast.effect.targets.is_none() => (0, i32::MAX),
            Reach::Any => (state.place_at(mark, scene), AREA),
            _ => (state.place_at(actor, scene), REACH),
        };
        let within = |&&foe: &&Id| {
            state[foe].stands_at(tick) && (foe == mark || (state.place_at(foe, scene) - centre).abs() <= radius)
        };
        chosen.extend(after.iter().chain(before).filter(within));
        // A spell that is measured in hit dice takes the weakest first (PHB 68).
        if cast.effect.targets.as_ref().is_some_and(|targets| targets.reads(Working::Hd as usize)) {
            chosen.sort_by_key(|&foe| self.board.combatant(&state[foe]).training.hit_dice());
        }
    }

    /// A named friend first; then for a cure the worst hurt, for a crowd the fighters, and else the caster.
    fn friends_in_need(&self, cast: &Cast, chosen: &mut Vec<Id>) {
        let Event { actor, tick, .. } = *cast.event;
        if cast.effect.on == Recipient::Caster {
            return chosen.push(actor);
        }
        chosen.extend(
            self.figures(self.state[actor].side).filter(|(_, friend)| friend.stands_at(tick)).map(|(id, _)| id),
        );
        let aim = self.aim(actor);
        chosen.sort_by_key(|&id| {
            let friend = &self.state[id];
            let need = match cast.effect {
                Effect { heals: true, .. } => friend.hp - friend.full_hp,
                Effect { targets: Some(_), .. } => {
                    i32::from(self.troop(id).melee.is_none() && self.troop(id).missile.is_none())
                }
                _ => i32::from(id != actor),
            };
            (aim != Aim::Named(friend.troop.into()), need)
        });
    }

    /// Keeps those that the effect works on, until it is used up. If it would take in n creatures
    /// like this one, this one uses an nth of it.
    fn take_in(&mut self, cast: &mut Cast, chosen: &mut Vec<Id>) {
        let (effect, mut used, mut kept) = (cast.effect, 0.0, 0);
        for nth in 0..chosen.len() {
            let id = chosen[nth];
            if used > 1.0 - 1e-9 {
                break;
            }
            if effect.stopped_by.is_some_and(|ward| self.state[id].conditions.has(ward))
                || self.about(cast, id, &effect.affects, 1.0) == 0.0
            {
                continue;
            }
            let share = 1.0 / self.about(cast, id, &effect.targets, 1.0).floor().max(0.0);
            if used + share < 1.0 + 1e-9 {
                (chosen[kept], kept, used) = (id, kept + 1, used + share);
            }
        }
        chosen.truncate(kept);
        cast.victims = kept;
    }

    /// One of the effect's formulas, for one creature.
    fn about(&mut self, cast: &mut Cast, id: Id, formula: &Option<Formula>, default: f64) -> f64 {
        let Some(formula) = formula else { return default };
        let combatant = self.board.combatant(&self.state[id]);
        let hit_dice = combatant.training.hit_dice();
        let mut facts = [0.0; Working::NAMES.len()];
        for (name, value) in [
            (Working::Level, cast.work.level.into()),
            (Working::Victims, cast.victims as f64),
            (Working::Hd, hit_dice.dice()),
            (Working::HdPlus, hit_dice.plus().into()),
            (Working::Size, (combatant.size as u8).into()),
            (Working::Str, combatant.strength.score.into()),
            (Working::Armour, combatant.armour.map_or(10, |armour| armour.kind).into()),
            (Working::Armed, combatant.melee.as_ref().is_some_and(|melee| melee.speed.is_some()).into()),
            (Working::Undead, combatant.undead.into()),
            (Working::Person, combatant.person.into()),
            (Working::Caster, self.troop(id).first_spell.is_some().into()),
        ] {
            facts[name as usize] = value;
        }
        self.reckon(formula, &facts, &mut cast.occasion)
    }

    fn work_on(&mut self, cast: &mut Cast, id: Id, points: i32) {
        let (event, effect) = (cast.event, cast.effect);
        let is_hostile = effect.on == Recipient::Foe;
        let exposes = if is_hostile && self.state[id].casting.is_some() { self.threaten(id, event) } else { 0 };
        if is_hostile && effect.reach == Reach::Touch && !self.touches(event, id, exposes) {
            return;
        }
        let saves =
            effect.save != Save::None && self.about(cast, id, &effect.save_when, 1.0) != 0.0 && self.saves(cast, id);
        let points = match effect.save {
            Save::Negates if saves => return,
            Save::Half if saves => points / 2,
            _ => points,
        };
        if effect.heals {
            self.heal(id, points, event.tick);
        } else if cast.work.dice.is_some() {
            self.harm(event.actor, id, points, event.tick);
        }
        if !saves && self.state[id].hp > 0 {
            if !cast.work.lingering.is_empty() {
                self.state.lingering.push(Lingering {
                    victim: id,
                    caster: event.actor,
                    work: event.act.part,
                    round: 0,
                });
            }
            if let Some(condition) = effect.condition {
                let rounds = self.about(cast, id, &effect.duration, f64::MAX);
                self.afflict(event, id, condition, rounds.ceil().min(limits::ROUNDS.into()) as u16);
            }
        }
        if is_hostile && self.state[id].casting.is_some() {
            self.jolt(id, event, if effect.heals { 0 } else { points }, !saves);
        }
    }

    /// The die of one victim of one casting.
    fn victim_slot(&self, purpose: Purpose, caster: Id, work: u8, victim: Id) -> crate::dice::Slot {
        self.slot(purpose, caster, u32::from(victim) << 8 | u32::from(work))
    }

    fn touches(&mut self, event: &Event, id: Id, exposes: i32) -> bool {
        let needed = self.needed(
            self.board.attack_bases[usize::from(self.state[event.actor].troop)],
            0,
            exposes,
            &self.state[id],
        );
        let check = self.dice.d20(self.victim_slot(Purpose::Victim, event.actor, event.act.part, id), needed);
        say!(
            self,
            "Needs {needed} to touch {} and rolls {}: a {}.",
            self.name(id),
            check.face,
            if check.made { "hit" } else { "miss" }
        );
        check.made
    }

    fn saves(&mut self, cast: &mut Cast, id: Id) -> bool {
        let conditions = self.state[id].conditions;
        let wards =
            2 * i32::from(conditions.has(Condition::Protected)) + i32::from(conditions.has(Condition::Shielded));
        let bonus = (self.about(cast, id, &cast.effect.save_bonus, 0.0).clamp(-100.0, 100.0) as i32) + wards;
        // A natural 1 always fails (DMG 79).
        let needed = (self.troop(id).saves[cast.work.save_as as usize] - bonus).max(2);
        let check = self.dice.d20(self.victim_slot(Purpose::Save, cast.event.actor, cast.event.act.part, id), needed);
        say!(
            self,
            "{} needs {needed} to save and rolls {}: {}.",
            self.name(id),
            check.face,
            if check.made { "saves" } else { "fails" }
        );
        check.made
    }

    fn harm(&mut self, caster: Id, id: Id, points: i32, tick: Tick) {
        let figure = &self.state[caster];
        self.wound(id, points, tick, (figure.side, self.board.measures.damage + usize::from(figure.troop)));
        say!(self, "{points} damage{}.", self.state_of(id));
    }

    /// A cure that comes with the blow that fells is in time.
    fn heal(&mut self, id: Id, points: i32, tick: Tick) {
        let figure = &mut self.state[id];
        let just_fell = figure.hp <= 0 && figure.out_at == tick;
        figure.hp = (figure.hp + points).min(figure.full_hp);
        if just_fell && figure.hp > 0 && !figure.conditions.has(Condition::Slain) {
            (figure.out_at, figure.stops_at) = (Tick::NEVER, Tick::NEVER);
        }
        if figure.conditions.has(Condition::Slain) {
            figure.hp = 0;
        }
        say!(self, "{} is healed{}.", self.name(id), self.state_of(id));
    }

    fn afflict(&mut self, event: &Event, id: Id, condition: Condition, mut rounds: u16) {
        let tick = event.tick;
        if rounds == 0 {
            return;
        }
        say!(self, "{} is {}.", self.name(id), condition.name());
        let disables = matches!(condition, Condition::Asleep | Condition::Held | Condition::Stunned | Condition::Slain);
        // The rest of this round counts as the first only if it costs the victim an action.
        let loses_an_action = disables
            && rounds < 20
            && (self.state[id].spilled
                || self.state.events.iter().any(|own| own.actor == id && own.tick > tick && own.act.kind.is_act()));
        rounds += u16::from(!loses_an_action);
        if condition == Condition::Slain {
            self.harm(event.actor, id, self.state[id].hp, tick);
        } else if rounds <= limits::ROUNDS {
            self.state.lasting.push(Lasting { figure: id, condition, rounds });
        }
        let figure = &mut self.state[id];
        figure.conditions.set(condition, true);
        figure.steady = false;
        match condition {
            Condition::Asleep | Condition::Held => figure.leave(tick),
            Condition::Stunned => figure.stops_at = figure.stops_at.min(tick),
            _ => {}
        }
        if disables {
            self.halt(id, event);
        }
        if disables || condition == Condition::Silenced && self.state[id].stance.deed() == Deed::Spell {
            self.interrupt(id, tick);
        }
        self.refresh_guard(id);
    }

    /// Damage that goes on from round to round, as from heated metal.
    pub(super) fn linger(&mut self, tick: Tick) {
        let mut lingering = std::mem::take(&mut self.state.lingering);
        lingering.retain_mut(|Lingering { victim, caster, work, round }| {
            let rounds = &self.troop(*caster).works[usize::from(*work)].lingering;
            if self.state[*victim].hp <= 0 || self.state[*victim].deserted {
                return false;
            }
            let points = self
                .dice
                .total(self.victim_slot(Purpose::Lingering, *caster, *work, *victim), &rounds[usize::from(*round)]);
            if points > 0 {
                self.harm(*caster, *victim, points, tick);
                let act = Act { segment: Segment::NONE, part: *work, pass: Act::EXTRA, ..Act::untimed(Kind::Harm) };
                self.jolt(*victim, &Event { act, tick, actor: *caster, target: *victim }, points, true);
            }
            *round += 1;
            usize::from(*round) < rounds.len()
        });
        self.state.lingering = lingering;
    }

    /// Counts a round off every condition, and ends those that have run out.
    pub(super) fn wear_off(&mut self) {
        // A side with nobody left on his feet is at its foes' mercy, and does not wake.
        let tick = Tick::end_of(self.state.beat);
        let beaten = crate::sides::BySide::with(|side| self.figures(side).all(|(_, figure)| figure.out_at <= tick));
        let mut lasting = std::mem::take(&mut self.state.lasting);
        lasting.iter_mut().for_each(|lasting| lasting.rounds -= 1);
        let mut woke = false;
        for nth in 0..lasting.len() {
            let Lasting { figure: id, condition, rounds: 0 } = lasting[nth] else { continue };
            let combatant = self.board.combatant(&self.state[id]);
            let innate = [(Condition::Hasted, combatant.hasted), (Condition::Slowed, combatant.slowed)]
                .contains(&(condition, true));
            let figure = &mut self.state[id];
            if innate
                || figure.hp <= 0
                || figure.deserted
                || beaten[figure.side]
                || lasting.iter().any(|other| other.figure == id && other.condition == condition && other.rounds > 0)
            {
                continue;
            }
            figure.conditions.set(condition, false);
            figure.steady = false;
            if !figure.conditions.helpless() {
                woke |= std::mem::replace(&mut figure.out_at, Tick::NEVER) != Tick::NEVER;
                if !figure.conditions.has(Condition::Stunned) {
                    figure.stops_at = Tick::NEVER;
                }
            }
            figure.from = figure.place;
            self.refresh_guard(id);
            say!(self, "{} is no longer {}.", self.name(id), condition.name());
        }
        lasting.retain(|lasting| lasting.rounds > 0 && self.state[lasting.figure].hp > 0);
        self.state.lasting = lasting;
        if woke {
            self.state.muster();
        }
    }
}
