//! What goes on from round to round: heated metal, a hug, a stirge's beak, a spell that is kept up by concentration.

use super::{casting, conditions, triggers};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::facts::Cause;
use crate::engine::questions::protection;
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::damage;
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Lingering, Status};
use crate::engine::tables::{Few, Id};
use crate::scenario::{Grip, Incapacity, Trigger};

pub fn begin(fight: &mut Fight<impl Dice>, victim: Id, source: Id, effect: u32) {
    fight.state.lingering.push(Lingering { victim, source, effect, round: 0 });
    let grip = fight.encounter.effects[effect as usize].rule.grip;
    if grip != Grip::None {
        fight.state[source].conduct.grip = grip;
    }
}

/// What it has kept up ends with the round.
pub fn lose_concentration(fight: &mut Fight<impl Dice>, id: Id) {
    fight.state[id].conduct.grip = Grip::None;
    fight.tell(|_| Event::LosesConcentration { caster: id });
}

pub fn go_on(fight: &mut Fight<impl Dice>, now: &Act) {
    let (mut lingering, mut letting_go) = (std::mem::take(&mut fight.state.lingering), Few::new());
    lingering.retain_mut(|own| {
        let (effect, Lingering { victim, source, .. }) = (&fight.encounter.effects[own.effect as usize], *own);
        let is_there =
            |fight: &Fight<_>| matches!(fight.state[victim].vitals.status, Status::Standing | Status::Helpless);
        let (holder, is_a_grip) = (&fight.state[source].vitals, effect.rule.grip != Grip::None);
        let is_broken = effect.rule.grip == Grip::Concentrating
            && (fight.state[source].conduct.grip == Grip::None
                || !fight.state[victim].conditions.contains(effect.condition));
        let holds =
            !is_a_grip || holder.status == Status::Standing && holder.incapacity == Incapacity::None && !is_broken;
        if holds && is_there(fight) {
            harm(fight, now, own);
            // A grip's last dice go on for as long as it does.
            own.round += u8::from(!is_a_grip || usize::from(own.round) + 1 < effect.lingering.len());
        }
        let goes_on = holds && is_there(fight) && usize::from(own.round) < effect.lingering.len();
        if is_a_grip && !goes_on {
            letting_go.push(source);
            effect.rule.condition().into_iter().for_each(|which| conditions::take_away(fight, now, victim, which));
        }
        goes_on
    });
    // A wound just taken may have set more going.
    lingering.append(&mut fight.state.lingering);
    for source in letting_go {
        let is_held = |own: &Lingering| fight.encounter.effects[own.effect as usize].rule.grip != Grip::None;
        if !lingering.iter().any(|own| own.source == source && is_held(own)) {
            fight.state[source].conduct.grip = Grip::None;
        }
    }
    fight.state.lingering = lingering;
}

fn harm(fight: &mut Fight<impl Dice>, now: &Act, &Lingering { victim, source, effect, round }: &Lingering) {
    let effect = &fight.encounter.effects[effect as usize];
    let (dice, nth) = (&effect.lingering[usize::from(round)], fight.state[victim].this_round.next_roll());
    let rolled = fight.dice.total(fight.address(Purpose::Lingering, victim, nth), dice);
    let mut points = protection::taken(rolled.max(0), protection::takes(fight.view(), victim, effect.kinds));
    if points > 0 {
        let is_a_grip = matches!(effect.rule.grip, Grip::Alone | Grip::WhileFighting);
        fight.tell(|_| Event::Lingers { victim, source, roll: dice.roll(), is_a_grip });
        if is_a_grip {
            points =
                triggers::fire(fight, Trigger::Holding, source, || Cause::new(now, victim, points)).unwrap_or(points);
        }
        damage::apply(fight, victim, Cause::new(now, source, points).of_kinds(effect.kinds));
        casting::disturb(fight, victim, now, points, true);
    }
}
