//! Playing what rides on a hit: a save, and so many rounds out of the fight.

use super::blows::Blow;
use super::riders::{Rider, Stop};
use super::{Brawl, Hold, Unusual};
use crate::dice::{Address, Dice, Purpose, Seeded};
use crate::engine::questions::facts::Cause;
use crate::engine::rules::Fight;
use crate::engine::rules::magic::effects::Resolution;
use crate::engine::state::{Act, ActKind, Tick};
use crate::engine::tables::Id;
use crate::limits;
use crate::scenario::{Consequence, Incapacity};

impl Brawl<'_> {
    pub(super) fn next_roll(&mut self, id: Id) -> u16 {
        let rolls = &mut self.figures[usize::from(id)].rolls;
        std::mem::replace(rolls, rolls.wrapping_add(1))
    }

    pub(super) fn ride(
        &mut self,
        fight: &mut Fight<Seeded>,
        rider: &Rider,
        blow: Blow,
        face: u32,
        now: Tick,
    ) -> Result<(), Unusual> {
        let victim = self.figures[usize::from(blow.target)];
        if victim.is_slain() && rider.spares_the_slain {
            return Ok(());
        }
        let (is_due, is_held) = (rider.faces & 1 << face != 0, victim.incapacity != Incapacity::None);
        let Some(stop) = rider.stop else {
            self.next_roll(blow.actor);
            return if is_due || is_held { Err(Unusual) } else { Ok(()) };
        };
        let [Consequence::Condition { rounds, .. }] =
            &self.encounter.effects[stop.effect as usize].rule.consequences[..]
        else {
            return Err(Unusual);
        };
        if is_held && rounds.is_none() && self.is_held_for_good(fight, blow.target, stop) {
            return Ok(());
        }
        let occasion = self.next_roll(blow.actor);
        if !is_due {
            return Ok(());
        }
        let incapacity = self.encounter.traits[stop.condition].modifiers.incapacity;
        // The tables lack the saves of the helpless, to whom nothing but death can matter now.
        if victim.out_at < now && incapacity == Incapacity::Slain {
            return Err(Unusual);
        }
        if let Some(needed) = stop.save {
            let address = Address::new(now.beat(), Purpose::Save, blow.target, self.next_roll(blow.target).into());
            if self.dice.d20(address, needed).made {
                return Ok(());
            }
        }
        let rounds = rounds.as_ref().map_or(limits::ROUNDS, |_| {
            let act = Act { part: (blow.nth >> 8) as u8, ..Act::untimed(ActKind::Blow, blow.actor, blow.target) };
            let own = &mut fight.state[blow.actor].this_round.rolls;
            let was = (std::mem::replace(own, occasion), std::mem::replace(&mut fight.state.beat, now.beat()));
            let cause = Some((stop.of, Cause::new(&act, blow.target, 0)));
            let rounds =
                Resolution::new(fight, stop.effect, blow.actor, &act, cause).rounds(fight, rounds, blow.target);
            (fight.state[blow.actor].this_round.rolls, fight.state.beat) = was;
            rounds
        });
        if rounds > 0 {
            self.stop(blow, stop, incapacity, rounds, now);
        }
        Ok(())
    }

    fn is_held_for_good(&self, fight: &Fight<Seeded>, id: Id, Stop { condition, .. }: Stop) -> bool {
        let was = fight.state[id].conditions.intersects(self.encounter.traits[condition].bit);
        was && fight.state.find_lasting(id, condition).is_err()
            || self.holds.iter().any(|own| (own.victim, own.condition, own.until) == (id, condition, Hold::FOR_GOOD))
    }

    fn stop(&mut self, blow: Blow, Stop { condition, .. }: Stop, incapacity: Incapacity, rounds: u16, now: Tick) {
        let victim = blow.target;
        let foe = &mut self.figures[usize::from(victim)];
        (foe.incapacity, foe.out_at) = (incapacity, foe.out_at.min(now));
        if incapacity == Incapacity::Slain {
            let all = foe.hp;
            return self.wound(blow.troop, victim, all, now);
        }
        // This round counts as the first only if it costs the victim a blow.
        let loses_a_blow = || self.schedule.all().any(|(_, own)| own.actor == victim);
        let rounds = rounds + u16::from(rounds < limits::ROUNDS && !loses_a_blow());
        let until = if rounds >= limits::ROUNDS { Hold::FOR_GOOD } else { self.round + rounds - 1 };
        self.holds.push(Hold { victim, condition, until });
        self.runs_out = self.runs_out.min(until);
        if let Err(at) = self.helpless.binary_search(&victim) {
            self.helpless.insert(at, victim);
        }
    }
}
