//! Routines that change: a hydra's dead heads do not bite, and an elephant cannot turn all its attacks on one man.

use crate::dice::{Dice, Purpose};
use crate::engine::questions::facts::{Cause, Subject};
use crate::engine::questions::reach::Swing;
use crate::engine::questions::{View, scenes};
use crate::engine::rules::Fight;
use crate::engine::rules::formulas::Occasion;
use crate::engine::state::Act;
use crate::engine::tables::{Few, Id};
use crate::rules::CreatureFact;

/// Whom a blow falls on, if it is struck at all.
#[inline(always)]
pub fn victim(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    if fight.state[act.actor].modifiers.varies_its_routine { vary(fight, act) } else { Some(act.target) }
}

#[inline(never)]
fn vary(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let (actor, troop) = (act.actor, fight.troop(act.actor));
    let conditions = fight.state[actor].conditions;
    let parts = || troop.parts.all.in_force(conditions);
    let target = match parts().filter_map(|part| part.spreads).min() {
        Some(most) if act.part >= most => later_foe(fight.view(), act, act.part / most)?,
        _ => act.target,
    };
    let cause = Cause::new(act, target, 0);
    for (part, forgoes) in parts().filter_map(|part| Some((part, part.forgoes.as_ref()?))) {
        let given = [(CreatureFact::Kept, fight.state.kept(actor, part.of).into())];
        let parties = Some((act, [actor, target]));
        let subject = Subject { id: actor, cause: Some((&cause, target)), parties, given: &given };
        let mut occasion = Occasion::new(fight, Purpose::Effect, actor);
        if subject.reckon(fight, forgoes, &mut occasion) != 0.0 {
            return None;
        }
    }
    Some(target)
}

/// The foe in reach who stands so many places after the routine's own target.
fn later_foe(view: View, act: &Act, places: u8) -> Option<Id> {
    let (state, swing) = (view.state, Swing::of(view.state, act.actor, scenes::scene_if_any(view, act)));
    let is_open = |&foe: &Id| foe != act.target && state[foe].stands_at(act.tick) && swing.takes_in(state, &state[foe]);
    let mut others: Few<Id> = state.foes(act.actor).iter().copied().filter(is_open).collect();
    others.sort_unstable_by_key(|foe| foe.wrapping_sub(act.target));
    others.get(usize::from(places) - 1).copied()
}
