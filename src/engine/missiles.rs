//! Shots: range, cover, and where an arrow lands in a melee.

use super::account::say;
use super::aim::Query;
use super::attack::Edge;
use super::event::Event;
use super::moment::Segment;
use super::state::{Figure, Id, REACH};
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::rules::Deed;
use crate::scenario::Condition;

/// The best that a shield spell does against arrows (PHB 67).
const SHIELD_SPELL: i32 = 3;

/// A shot's dice are not those of a blow in the same round.
const SHOT: u32 = 1 << 16;

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    pub(super) fn shot(&mut self, event: &Event) {
        let (id, troop, rules) = (event.actor, self.troop(event.actor), &self.board.rules.options.missiles);
        let Some(arm) = &troop.missile else { return };
        let segment = self.scene_of(event);
        let nth = SHOT | event.act.nth();
        let standing = Some(event.target).filter(|&target| self.state[target].stands_at(event.tick));
        let Some(aimed) = standing.or_else(|| self.redirect(id, event.tick, (segment, troop.ranges[2]), nth)) else {
            return;
        };
        self.tell(event, Some(aimed));
        self.show_oneself(id);
        let target = if rules.aimed_into_melee || self.harmless { aimed } else { self.stray(event, aimed, segment) };
        if target != aimed {
            say!(self, "The shot goes into the melee, and flies at {}.", self.name(target));
        }
        let victim = &self.state[target];
        if victim.conditions.has(Condition::MissileProof)
            && self.board.combatant(&self.state[id]).shooting.iter().all(|shooting| shooting.plus <= 0)
        {
            say!(self, "{} is proof against normal missiles.", self.name(target));
            return;
        }
        let range = (self.state.place_at(target, segment) - self.state.place_at(id, segment)).abs();
        let to_hit = if range <= troop.ranges[0] {
            0
        } else if range <= troop.ranges[1] {
            rules.medium_range
        } else {
            rules.long_range
        };
        let shielded = if victim.conditions.has(Condition::Shielded) {
            (SHIELD_SPELL - i32::from(victim.guard.ac.0)).min(0)
        } else {
            0
        };
        let edge = Edge { to_hit, exposes: shielded - i32::from(self.troop(target).cover), damage_times: 1 };
        if to_hit != 0 && !self.harmless {
            say!(self, "At {} feet the range costs {}.", range / 12, -to_hit);
        }
        self.attack(
            event,
            self.slot(Purpose::Attack, id, nth),
            &self.board.strikes[arm.strikes.start as usize],
            target,
            edge,
        );
    }

    /// If the target is in melee with a friend of the shooter, the shot flies at anyone in that
    /// melee, a small figure counting half and a large one half again (DMG 63).
    fn stray(&mut self, event: &Event, aimed: Id, segment: Segment) -> Id {
        let (state, shooter, tick) = (&self.state, event.actor, event.tick);
        let in_melee = |figure: &Figure| {
            figure.stands_at(tick)
                && figure.turn.joined.is_some_and(|joined| joined == 0 || Segment::whole(joined.into()) < segment)
        };
        if !in_melee(&state[aimed]) {
            return aimed;
        }
        let place = state[aimed].place;
        let pool = self.pools.get(Query::Melee { place, tick }, |ids| {
            for &id in
                state.standing.iter().filter(|&&id| in_melee(&state[id]) && (state[id].place - place).abs() <= REACH)
            {
                ids.extend(std::iter::repeat_n(id, state[id].guard.size as usize));
            }
        });
        let strikes_at = |one: Id, other: Id| {
            state[one].stance.deed() == Deed::Blow && state[one].target == other && !state[one].turn.behind
        };
        let is_friend = |id: Id| id != shooter && state[id].side == state[shooter].side && in_melee(&state[id]);
        let (own, assailant) = (state[aimed].target, state[aimed].turn.assailant);
        let with_a_friend =
            strikes_at(aimed, own) && is_friend(own) || strikes_at(assailant, aimed) && is_friend(assailant);
        if !with_a_friend && !pool.iter().any(|&id| is_friend(id) && strikes_at(id, aimed)) {
            return aimed;
        }
        // The shooter may be in the thick of it too, but cannot hit himself.
        let key = |id: Id| (state[id].side, id);
        let own_places = match in_melee(&state[shooter]) {
            true => {
                pool.partition_point(|&id| key(id) < key(shooter))..pool.partition_point(|&id| key(id) <= key(shooter))
            }
            false => 0..0,
        };
        let slot = crate::dice::Slot::new(state.beat, Purpose::Stray, shooter, event.act.nth());
        let drawn = self.dice.pick(slot, (pool.len() - own_places.len()) as u32) as usize;
        pool[if drawn < own_places.start { drawn } else { drawn + own_places.len() }]
    }
}
