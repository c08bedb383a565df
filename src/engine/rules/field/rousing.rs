//! Waking a sleeper, which takes a friend the round (PHB 68).

use crate::dice::Dice;
use crate::engine::questions::reach;
use crate::engine::rules::Fight;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::conditions;
use crate::engine::state::{Act, Stance, Status, Tick};
use crate::engine::tables::{Few, Id};

pub fn begin(fight: &mut Fight<impl Dice>, id: Id) {
    let Some(sleeper) = reach::sleeper_at_hand(&fight.state, id) else { return };
    fight.state[sleeper].this_round.is_being_roused = true;
    let figure = &mut fight.state[id];
    (figure.this_round.stance, figure.conduct.target) = (Stance::Rousing, sleeper);
}

/// Each who has kept at it all round wakes its friend.
pub fn wake_sleepers(fight: &mut Fight<impl Dice>, now: &Act) {
    let (state, traits) = (&fight.state, &fight.encounter.traits);
    let is_at_it =
        |&id: &Id| state[id].this_round.stance == Stance::Rousing && state[id].vitals.stops_at == Tick::NEVER;
    let pairs: Few<_> = state.everyone().filter(is_at_it).map(|id| (id, state[id].conduct.target)).collect();
    for (actor, sleeper) in pairs {
        if fight.state[sleeper].vitals.status == Status::Helpless {
            fight.tell(|_| Event::Rouses { actor, sleeper });
            for &which in traits.conditions.iter().filter(|&&which| traits[which].modifiers.can_be_roused) {
                conditions::end(fight, now, sleeper, which);
            }
        }
    }
}
