//! Finding a foe to strike at, and room to do it (DMG 69-70).

use crate::dice::Dice;
use crate::engine::questions::reach::Swing;
use crate::engine::questions::targets::{Search, Sought};
use crate::engine::questions::{View, reach, room, targets, timing};
use crate::engine::rules::log::{Event, NoBlow};
use crate::engine::rules::round::declaration;
use crate::engine::rules::{Fight, pools};
use crate::engine::state::{Approach, Declaration, Stance, Status, Tick};
use crate::engine::tables::{Id, Inches, Needs};
use crate::scenario::Aim;
use crate::tables::Size;

/// A striker who has yet to find a place.
#[derive(Clone, Copy)]
pub struct Seeker {
    pub id: Id,
    pub approach: Approach,
    pub aim: Aim,
    /// The named troop, for which it passes all others by.
    pub quarry: Option<u16>,
    /// Its declaration stands, so it can wait behind its friends.
    pub can_wait: bool,
    /// The fastest that it means to walk.
    pub pace: Inches,
}

impl Seeker {
    pub fn new(id: Id, approach: Approach, aim: Aim) -> Self {
        Self { id, approach, aim, quarry: None, can_wait: false, pace: Inches::MAX }
    }

    pub fn holds_its_ground(&self) -> bool {
        matches!(self.approach, Approach::Hold | Approach::Set)
    }
}

/// Takes up a weapon, and looks for a place at which to use it.
pub fn strike(fight: &mut Fight<impl Dice>, id: Id, approach: Approach, declaration: Declaration) {
    let Some(weapon) = &fight.troop(id).melee else { return };
    if approach == Approach::Sneak {
        fight.state[id].this_round.stance = Stance::Sneaking;
    }
    let target = seek(
        fight,
        Seeker { can_wait: declaration.stands, pace: declaration.pace, ..Seeker::new(id, approach, declaration.aim) },
    );
    let key = timing::blow_key(fight.view(), id, weapon, target.unwrap_or_else(|| fight.state.foes(id)[0]));
    declaration::set_key(fight, id, key.with_set(approach == Approach::Set && target.is_none()));
    if target.is_some() {
        fight.scratch.acting.push(id);
        if key.routines() == 0 && fight.state.round > 0 {
            fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::TooSlow });
        }
    }
}

/// A foe in reach comes first, unless a named one can be got at.
pub fn seek(fight: &mut Fight<impl Dice>, mut seeker: Seeker) -> Option<Id> {
    seeker.quarry = quarry(fight.view(), &seeker);
    let target = find_place(fight, &seeker);
    match target {
        Some(target) => engage(fight, seeker.id, target, 0),
        None if seeker.holds_its_ground() && fight.state.helpless.is_empty() => {
            fight.scratch.movement.hold_ground(seeker)
        }
        None => fight.scratch.unplaced.push(seeker),
    }
    target
}

/// The named troop, if the figure is free to go for it and one of it could be struck.
fn quarry(View { encounter, state }: View, seeker @ &Seeker { id, aim, .. }: &Seeker) -> Option<u16> {
    let Aim::Named(troop) = aim else { return None };
    let is_open = |foe: Id| {
        state[foe].side != state[id].side
            && state[foe].vitals.status == Status::Standing
            && room::has_room(state[id].size, &state[foe])
            && !reach::is_screened(state, id, foe)
            && reach::sees(state, id, foe)
            && (!seeker.holds_its_ground() || reach::adjoin(state, id, foe))
    };
    encounter.troops[usize::from(troop)].members.clone().any(is_open).then_some(troop)
}

/// A foe at random from those in reach who have room and best suit the aim.
#[inline(always)]
pub fn find_place(fight: &mut Fight<impl Dice>, &Seeker { id, aim, quarry, .. }: &Seeker) -> Option<Id> {
    let view = fight.view();
    let (swing, room) = (Swing::of(view.state, id, None), room::needed_by(view, id));
    let sought = Sought::Place { swing, room, choosy: targets::choosy(view, id), quarry };
    let target =
        pools::choose_target(fight, id, Search { sought, foes: view.state[id].side.other(), aim, tick: Tick::NEVER })?;
    take_room(fight, id, room, target);
    Some(target)
}

/// Takes a place round a foe for a striker who needs room of some size. False if there is none.
#[inline(always)]
pub fn take_room(fight: &mut Fight<impl Dice>, id: Id, needed: Option<Size>, target: Id) -> bool {
    let (Some(size), foe) = (needed, &fight.state[target]) else { return true };
    if !room::has_room(size, foe) {
        return false;
    }
    fight.state[id].this_round.bearing = room::next_bearing(fight.view(), id, target);
    let foe = &mut fight.state[target];
    foe.this_round.crowding += room::share(size, foe);
    if [Size::Small, Size::Medium, Size::Large].into_iter().any(|size| !room::has_room(size, foe)) {
        let is_full = |sought| matches!(sought, Sought::Place { room: Some(size), .. } if !room::has_room(size, foe));
        fight.pools.strike_off(target, |search| is_full(search.sought));
    }
    true
}

/// Joins a figure to its target in melee, from a segment on.
pub fn engage(fight: &mut Fight<impl Dice>, id: Id, target: Id, contact: u8) {
    let figure = &mut fight.state[id];
    figure.conduct.target = target;
    figure.this_round.placed = true;
    if fight.encounter.needs.intersects(Needs::MELEE_LINKS) {
        figure.this_round.joined = figure.this_round.joined.min(contact);
        let foe = &mut fight.state[target];
        if !foe.conduct.key.engaged() || contact <= foe.this_round.joined {
            foe.this_round.assailant = id;
        }
        foe.conduct.key = foe.conduct.key.with_engaged(true);
        foe.this_round.joined = foe.this_round.joined.min(contact);
        fight.pools.forget_if(|search, _| matches!(search.sought, Sought::Mark { .. } | Sought::Melee { .. }));
    }
}

/// Notes whether a figure is in reach of foes, but has found no room at them.
pub fn set_behind(fight: &mut Fight<impl Dice>, id: Id, is_behind: bool) {
    let figure = &mut fight.state[id];
    if std::mem::replace(&mut figure.this_round.behind, is_behind) != is_behind {
        fight.pools.forget_if(|search, _| search.foes == figure.side);
    }
}

/// One whose blow runs on from last round stays with its foe, if it can.
pub fn keep_place(fight: &mut Fight<impl Dice>, id: Id, aim: Aim) {
    let (state, target, room) = (&fight.state, fight.state[id].conduct.target, room::needed_by(fight.view(), id));
    let is_there =
        state[target].vitals.status == Status::Standing && Swing::of(state, id, None).takes_in(state, &state[target]);
    let kept = Some(target).filter(|_| is_there && take_room(fight, id, room, target));
    match kept.or_else(|| find_place(fight, &Seeker::new(id, Approach::Hold, aim))) {
        Some(target) => engage(fight, id, target, 0),
        None => fight.state[id].conduct.spilled = false,
    }
}

/// A fighter's sweep depends on the foe that he has come to strike at.
pub fn rekey(fight: &mut Fight<impl Dice>, id: Id) {
    let (troop, conduct) = (fight.troop(id), &fight.state[id].conduct);
    if let Some(weapon) = troop.sweep.as_ref().and(troop.melee.as_ref()) {
        let key = timing::blow_key(fight.view(), id, weapon, conduct.target);
        fight.state[id].conduct.key = conduct.key.with_routines(key.routines()).with_sweep(key.sweep());
    }
}
