//! Whom a blow goes to when it has no standing foe of its own.

use crate::dice::{Address, Dice, Purpose};
use crate::engine::questions::reach::Swing;
use crate::engine::questions::targets::{Search, Sought};
use crate::engine::questions::{View, protection, reach, room, scenes, targets};
use crate::engine::rules::field::melee;
use crate::engine::rules::{Fight, pools};
use crate::engine::state::{Act, Tick};
use crate::engine::tables::Id;
use crate::rules::Activity;

/// Whom one who is set upon strikes back at: its assailant, unless that one is behind a friend.
pub fn foe_to_answer(view: View, id: Id) -> Option<Id> {
    let (state, assailant) = (view.state, view.state[id].this_round.assailant);
    let others = state.active(state[assailant].side).iter().copied().filter(|&foe| reach::adjoin(state, id, foe));
    std::iter::once(assailant).chain(others).find(|&foe| Swing::of(state, id, None).has_a_way_to(state, &state[foe]))
}

pub fn finish_the_helpless(fight: &mut Fight<impl Dice>, id: Id) -> bool {
    let room = room::needed_by(fight.view(), id);
    let Some(target) = find_the_helpless(fight, id, Tick::NEVER).filter(|&foe| melee::take_room(fight, id, room, foe))
    else {
        return false;
    };
    melee::engage(fight, id, target, 0);
    if fight.state[id].conduct.key.is(Activity::Blow) {
        melee::rekey(fight, id);
        fight.scratch.acting.push(id);
    }
    true
}

/// A foe in reach who was helpless before `tick`, and has room.
fn find_the_helpless(fight: &mut Fight<impl Dice>, id: Id, tick: Tick) -> Option<Id> {
    if fight.state.helpless.is_empty() {
        return None;
    }
    let view = View { encounter: fight.encounter, state: &fight.state };
    let figure = &view.state[id];
    let is_at_hand = |&foe: &Id| {
        let other = &view.state[foe];
        other.side != figure.side
            && !other.stands_at(tick)
            && reach::adjoin(view.state, id, foe)
            && (figure.this_round.placed || room::has_room(figure.size, other))
            && Swing::of(view.state, id, None).has_a_way_to(view.state, other)
            && view.troop(id).melee.as_ref().is_some_and(|weapon| protection::can_hurt(view, weapon, foe))
    };
    let mut at_hand = view.state.helpless.iter().copied().filter(is_at_hand);
    let count = Some(at_hand.clone().count() as u32).filter(|&count| count > 0)?;
    let address = Address::new(view.state.beat, Purpose::Target, id, figure.this_round.rolls.into());
    let drawn = at_hand.nth(fight.dice.pick(address, count) as usize);
    fight.state[id].this_round.next_roll();
    drawn
}

/// Another foe for a blow whose target fell, or was stopped short, at an earlier moment.
pub fn other_foe(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let (view, id, figure) = (fight.view(), act.actor, &fight.state[act.actor]);
    let swing = Swing::of(view.state, id, scenes::scene_if_any(view, act));
    // The rest of its attacks follow the first one that was turned aside.
    let last = figure.conduct.target;
    if last != act.target
        && view.state[last].side != figure.side
        && targets::can_be_turned_on(view.state, swing, &view.state[last], act.tick)
    {
        return Some(last);
    }
    let sought = Sought::OtherFoe { swing, choosy: targets::choosy(view, id), sweeps: figure.conduct.key.sweep() };
    let search = Search { sought, foes: figure.side.other(), aim: fight.aim(id), tick: act.tick };
    let Some((target, _)) = pools::draw(fight, search, fight.address(Purpose::Redirect, id, act.nth())) else {
        return find_the_helpless(fight, id, act.tick);
    };
    fight.state[id].conduct.target = target;
    Some(target)
}
