//! What goes on from round to round: heated metal, a hug, a stirge's beak.

use super::{casting, conditions, triggers};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::facts::Cause;
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::damage;
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Lingering, Status};
use crate::engine::tables::Id;
use crate::scenario::{Grip, Incapacity, Trigger};

pub fn begin(fight: &mut Fight<impl Dice>, victim: Id, source: Id, effect: u32) {
    fight.state.lingering.push(Lingering { victim, source, effect, round: 0 });
    if let grip @ (Grip::Alone | Grip::WhileFighting) = fight.encounter.effects[effect as usize].rule.grip {
        fight.state[source].conduct.grip = grip;
    }
}

pub fn go_on(fight: &mut Fight<impl Dice>, now: &Act) {
    let mut lingering = std::mem::take(&mut fight.state.lingering);
    lingering.retain_mut(|own| {
        let (effect, Lingering { victim, source, .. }) = (&fight.encounter.effects[own.effect as usize], *own);
        let is_there =
            |fight: &Fight<_>| matches!(fight.state[victim].vitals.status, Status::Standing | Status::Helpless);
        let (holder, is_a_grip) = (&fight.state[source].vitals, effect.rule.grip != Grip::None);
        let holds = !is_a_grip || holder.status == Status::Standing && holder.incapacity == Incapacity::None;
        if holds && is_there(fight) {
            harm(fight, now, own);
            // A grip's last dice go on for as long as it does.
            own.round += u8::from(!is_a_grip || usize::from(own.round) + 1 < effect.lingering.len());
        }
        let goes_on = holds && is_there(fight) && usize::from(own.round) < effect.lingering.len();
        if is_a_grip && !goes_on {
            fight.state[source].conduct.grip = Grip::None;
            effect.rule.condition().into_iter().for_each(|which| conditions::take_away(fight, now, victim, which));
        }
        goes_on
    });
    // A wound just taken may have set more going.
    lingering.append(&mut fight.state.lingering);
    fight.state.lingering = lingering;
}

fn harm(fight: &mut Fight<impl Dice>, now: &Act, &Lingering { victim, source, effect, round }: &Lingering) {
    let effect = &fight.encounter.effects[effect as usize];
    let (dice, nth) = (&effect.lingering[usize::from(round)], fight.state[victim].this_round.next_roll());
    let rolled = fight.dice.total(fight.address(Purpose::Lingering, victim, nth), dice);
    let mut points = protection::taken(rolled.max(0), protection::takes(fight.view(), victim, effect.kinds));
    if points > 0 {
        let is_a_grip = effect.rule.grip != Grip::None;
        fight.tell(|_| Event::Lingers { victim, source, roll: dice.roll(), is_a_grip });
        if is_a_grip {
            points =
                triggers::fire(fight, Trigger::Holding, source, || Cause::new(now, victim, points)).unwrap_or(points);
        }
        damage::apply(fight, victim, Cause::new(now, source, points).of_kinds(effect.kinds));
        casting::disturb(fight, victim, now, points, true);
    }
}
