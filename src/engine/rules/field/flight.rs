//! Flight by order: one who runs gets away only from foes who are no faster (DMG 67-68).

use crate::dice::Dice;
use crate::engine::questions::{View, reach};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{attack, out};
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Stance, State};
use crate::engine::tables::Id;
use crate::rules::Activity;

pub fn flee(fight: &mut Fight<impl Dice>, act: &Act) {
    let actor = act.actor;
    let Some(pursuer) = pursuer(fight.view(), act) else {
        fight.tell(|_| Event::Flees { actor });
        out::desert(fight, actor, act);
        return attack::parting_blows(fight, fight.state[actor].side.other(), act, |_, id| id == actor);
    };
    // This round's blows fall on its back.
    let is_caught = has_caught(&fight.state, pursuer, actor);
    fight.state[actor].conduct.was_run_down = is_caught;
    fight.tell(|_| Event::Pursued { actor, pursuer, is_caught });
}

fn has_caught(state: &State, pursuer: Id, id: Id) -> bool {
    state[pursuer].this_round.placed && state[pursuer].conduct.target == id
}

/// A faster foe who has come up with it, or failing that one who is still coming.
fn pursuer(view @ View { encounter, state }: View, &Act { actor, tick, .. }: &Act) -> Option<Id> {
    let pace = |id: Id| reach::stride(&state[id], view.troop(id).walk);
    let gives_chase = |&foe: &Id| {
        let figure = &state[foe];
        // One who is kept busy by a friend who stands and fights lets it go.
        let quarry = &state[figure.conduct.target];
        let is_after_it = if figure.this_round.placed {
            quarry.this_round.stance == Stance::Fleeing || quarry.conduct.was_run_down
        } else {
            figure.this_round.moves != 0
        };
        is_after_it
            && reach::sees(state, foe, actor)
            && figure.conduct.key.is(Activity::Blow)
            && figure.vitals.stops_at >= tick
            && pace(foe) > pace(actor)
    };
    let pursuers = state.foes(actor).iter().copied().filter(gives_chase);
    pursuers.min_by_key(|&foe| !has_caught(state, foe, actor)).filter(|_| encounter.rules.options.movement.pursuit)
}
