//! What comes of being attacked at all: a foe who fails against a sanctuary turns on another (PHB 45).

use super::{conditions, triggers};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::facts::Cause;
use crate::engine::questions::{View, protection};
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::state::Act;
use crate::engine::tables::{Few, Id, Kinds};
use crate::scenario::Trigger;

/// Whom an attack of some kinds falls on: the foe for whom it is `meant`, unless the attacker must leave that one
/// alone. Then it is another who `can_be_reached`, by lot, or nobody.
#[inline(never)]
pub fn victim(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    (meant, kinds): (Id, Kinds),
    can_be_reached: impl Fn(View, Id) -> bool,
) -> Option<Id> {
    let (actor, mut target) = (act.actor, meant);
    let is_shunned =
        |fight: &Fight<_>, id| protection::is_shunned(fight.view(), id, conditions::had_or_due(fight, actor));
    // Each who is tried and shunned is left out of the next lot, so this ends.
    loop {
        triggers::fire(fight, Trigger::BeingAttacked, target, || Cause::new(act, actor, 0).of_kinds(kinds));
        if fight.harmless || !is_shunned(fight, target) {
            return Some(target);
        }
        let is_open = |&id: &Id| {
            fight.state[id].stands_at(act.tick) && can_be_reached(fight.view(), id) && !is_shunned(fight, id)
        };
        let others: Few<Id> = fight.state.foes(actor).iter().copied().filter(is_open).collect();
        let nth = fight.state[actor].this_round.next_roll();
        let address = fight.address(Purpose::Lot, actor, 1 + nth);
        let other = (!others.is_empty()).then(|| others[fight.dice.pick(address, others.len() as u32) as usize]);
        fight.tell(|_| Event::TurnsAside { actor, from: target, to: other });
        target = other?;
    }
}
