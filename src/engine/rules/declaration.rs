//! The start of a round: each figure declares, and takes up what it has declared.

use super::{auras, casting, corridor, melee, missiles, movement, round_end, traits, unplaced};
use crate::dice::{Dice, Purpose};
use crate::engine::compile::Needs;
use crate::engine::log::{Event, NoBlow, Position};
use crate::engine::state::{FOOT, Routine, Stance};
use crate::engine::tactics::{self, Approach, Declaration, Intent, Reason};
use crate::engine::timing::TimingKey;
use crate::engine::{Fight, Id, Inches, Status, View};
use crate::rules::Activity;
use crate::scenario::Trigger;
use crate::sides::{BySide, Side};

pub fn declare(fight: &mut Fight<impl Dice>) {
    fight.tell(|view| {
        let position = |(figure, id): (&crate::engine::state::Figure, Id)| Position {
            figure: id,
            place: figure.place.at,
            hp: figure.vitals.hp,
            status: figure.vitals.status,
        };
        let all = view.state.figures.iter().zip(0..).map(position);
        Event::Positions(all.filter(|own| matches!(own.status, Status::Standing | Status::Helpless)).collect())
    });
    fight.scratch.acting.clear();
    fight.pools.forget();
    if fight.encounter.traits.triggers.has(Trigger::Declaring) || auras::are_at_work(fight.view()) {
        traits::fire_for_all(fight, Trigger::Declaring);
        round_end::close_ranks(fight);
        if fight.state.is_decided() {
            return;
        }
    }
    if fight.encounter.needs.has(Needs::PLANS) {
        agree_on_plans(fight);
    }
    let mut first = Side::First;
    if fight.encounter.needs.has(Needs::CROWD | Needs::CORRIDOR) {
        corridor::form_rows(fight);
        first = first_to_take_places(fight);
    }
    for side in [first, first.other()] {
        declare_side(fight, side);
    }
    if !fight.scratch.archers.is_empty() {
        declare_archers(fight);
    }
}

/// When a side's plan changes, none of its declarations stands.
#[inline]
fn agree_on_plans(fight: &mut Fight<impl Dice>) {
    let plans = BySide::with(|side| tactics::plan(fight.view(), side));
    for side in Side::BOTH {
        let state = &mut fight.state;
        if std::mem::replace(&mut state.sides[side].plan, plans[side]) != plans[side] {
            state
                .figures
                .iter_mut()
                .filter(|figure| figure.side == side)
                .for_each(|figure| figure.conduct.reconsider());
            state.sides[side].active = state.lines[side].len();
        }
    }
}

/// The more crowded side takes its places first, so that the other knows who is within its reach.
fn first_to_take_places(fight: &mut Fight<impl Dice>) -> Side {
    let state = &fight.state;
    let [one, other] =
        Side::BOTH.map(|side| (state.sides[side].active < state.lines[side].len(), state.lines[side].len()));
    let first = match one.cmp(&other) {
        std::cmp::Ordering::Equal => fight.dice.pick(fight.slot(Purpose::Lot, 0, 0), 2) as usize,
        order => order.is_lt().into(),
    };
    let second = Side::BOTH[first].other();
    fight.state.sides[second].active = fight.state.lines[second].len();
    Side::BOTH[first]
}

/// Strikers take their places in the order of the line. Those who find no room anywhere go to the
/// back of it, and step up as places fall empty.
#[inline(always)]
fn declare_side<D: Dice>(fight: &mut Fight<D>, side: Side) {
    let (mut asked, mut active) = (0, fight.state.sides[side].active);
    loop {
        while let Some(id) = melee::take_places_by_routine(fight, side, &mut asked, active) {
            match fight.state[id].conduct.routine {
                Routine::Shoots => fight.scratch.archers.push(id),
                Routine::Strikes | Routine::StrikesUnevenly | Routine::None => declare_afresh(fight, id),
            }
        }
        if !fight.scratch.unplaced.is_empty() {
            unplaced::look_further(fight);
        }
        if !fight.scratch.waiting.is_empty() {
            return send_to_the_back(fight, side, asked);
        }
        if active == fight.state.lines[side].len() || unplaced::must_wait(fight.view(), fight.state.lines[side][active])
        {
            fight.state.sides[side].active = active;
            return;
        }
        active += 1;
    }
}

#[inline(never)]
fn send_to_the_back(fight: &mut Fight<impl Dice>, side: Side, asked: usize) {
    let (line, waiting) = (&mut fight.state.lines[side], &mut fight.scratch.waiting);
    let active = asked - waiting.len();
    if line[active] != waiting[0] {
        let (mut next_waiting, mut kept) = (waiting.iter().peekable(), 0);
        for nth in 0..asked {
            line[kept] = line[nth];
            kept += usize::from(next_waiting.next_if_eq(&&line[nth]).is_none());
        }
        line[active..asked].copy_from_slice(waiting);
    }
    waiting.clear();
    fight.state.sides[side].active = active;
}

#[inline(never)]
fn declare_afresh(fight: &mut Fight<impl Dice>, id: Id) {
    let declaration = declaration_of(fight.view(), id);
    let may_shoot = match declaration.intent {
        Intent::Shoot => true,
        Intent::Strike(_) => !declaration.stands && tactics::looks_before_declaring(fight.view(), id),
        _ => false,
    };
    if may_shoot { fight.scratch.archers.push(id) } else { take_up(fight, id, declaration) }
}

#[inline]
fn declaration_of(view: View, id: Id) -> Declaration {
    view.state[id]
        .conduct
        .standing
        .filter(|_| view.encounter.takes_shortcuts)
        .unwrap_or_else(|| tactics::declare(view, id))
}

/// Archers declare when they can see who is in melee, and all before any of them joins it.
#[inline(never)]
fn declare_archers(fight: &mut Fight<impl Dice>) {
    for nth in 0..fight.scratch.archers.len() {
        let id = fight.scratch.archers[nth];
        if fight.state[id].conduct.routine == Routine::Shoots && missiles::shoot_by_routine(fight, id) {
            continue;
        }
        match declaration_of(fight.view(), id) {
            declaration @ Declaration { intent: Intent::Strike(_), .. } => {
                fight.scratch.swordsmen.push((id, declaration))
            }
            declaration => take_up(fight, id, declaration),
        }
    }
    fight.scratch.archers.clear();
    if !fight.scratch.swordsmen.is_empty() {
        for nth in 0..fight.scratch.swordsmen.len() {
            let (id, declaration) = fight.scratch.swordsmen[nth];
            take_up(fight, id, declaration);
        }
        fight.scratch.swordsmen.clear();
        unplaced::look_further(fight);
        fight.scratch.waiting.clear();
    }
}

/// The routine that a standing declaration comes to, if it is of a kind that needs no thought, and its timing key.
#[inline]
pub fn routine(view: View, id: Id, declaration: Declaration) -> Option<(Routine, TimingKey)> {
    let (figure, troop) = (&view.state[id], view.troop(id));
    let weapon = match declaration.intent {
        Intent::Strike(Approach::Best | Approach::Charge | Approach::Close | Approach::Hold) => {
            troop.melee.as_ref().filter(|_| troop.sweep.is_none())
        }
        Intent::Shoot => troop.missile.as_ref(),
        _ => None,
    };
    let weapon = weapon.filter(|weapon| melee::is_plain(view, weapon, declaration.aim) && figure.conduct.delay == 0)?;
    let routine = match (declaration.intent, weapon.routines.is_steady(&figure.modifiers)) {
        (Intent::Shoot, true) => Routine::Shoots,
        (Intent::Shoot, false) => return None,
        (_, true) => Routine::Strikes,
        (_, false) => Routine::StrikesUnevenly,
    };
    let key = melee::blow_key(view, id, weapon, id).with_engaged(figure.conduct.key.engaged());
    Some((if view.encounter.takes_shortcuts { routine } else { Routine::None }, key))
}

fn take_up(fight: &mut Fight<impl Dice>, id: Id, declaration: Declaration) {
    let (troop, round) = (fight.troop(id), fight.view().orders_round());
    let conduct = &mut fight.state[id].conduct;
    if round > 1 && declaration.intent != Intent::GoOn {
        conduct.delay = conduct.delay.saturating_add(troop.orders.delays.get(round - 1).copied().unwrap_or(0));
    }
    if declaration.stands {
        let routine = routine(fight.view(), id, declaration);
        fight.state[id].conduct.stand_by(declaration, routine);
    }
    fight.tell(|_| Event::Declares { actor: id, declaration });
    match declaration.intent {
        Intent::Strike(approach) => {
            if declaration.reason == Reason::NoClearShot && approach != Approach::Hold {
                missiles::put_up_bow(fight, id, round > 1);
            }
            melee::strike(fight, id, approach, declaration.aim);
        }
        Intent::Shoot => missiles::draw_bow(fight, id, declaration),
        Intent::Cast(magic)
            if fight.encounter.needs.has(Needs::CROWD | Needs::CORRIDOR)
                && troop.magic[usize::from(magic)].needs_a_place() =>
        {
            touch(fight, id, magic, declaration);
        }
        Intent::Cast(magic) => casting::begin(fight, id, magic, declaration.aim),
        Intent::GoOn => go_on(fight, id, declaration),
        Intent::Turn => {
            set_key(fight, id, TimingKey::new(troop.idle_key.profile(), Activity::Turning));
            casting::aim(fight, id, None, declaration.aim);
            fight.scratch.acting.push(id);
        }
        Intent::MoveUp(feet) => {
            stand_idle(fight, id);
            movement::move_up(fight, id, FOOT * Inches::from(feet));
        }
        Intent::Nothing if matches!(declaration.reason, Reason::Surprised | Reason::Unable) => {
            // What it owes is still owed when it can act again.
            let delay = fight.state[id].conduct.delay;
            stand_idle(fight, id);
            fight.state[id].conduct.delay = delay;
        }
        Intent::Nothing => stand_idle(fight, id),
        Intent::Parry => {
            stand_idle(fight, id);
            fight.state[id].guise.set_stance(Stance::Parrying);
        }
        Intent::Flee | Intent::Parley => {
            stand_idle(fight, id);
            fight.state[id].guise.set_stance(if declaration.intent == Intent::Flee {
                Stance::Fleeing
            } else {
                Stance::Parleying
            });
            fight.scratch.acting.push(id);
        }
    }
}

/// A touch takes a place at the foe. With none to be had, the spell is kept.
fn touch(fight: &mut Fight<impl Dice>, id: Id, magic: u8, Declaration { aim, .. }: Declaration) {
    let seeker = melee::Seeker { id, approach: Approach::Hold, aim, quarry: None, is_plain: false };
    if let Some(target) = melee::find_place(fight, &seeker) {
        casting::begin(fight, id, magic, aim);
        fight.state[id].conduct.target = target;
    } else {
        stand_idle(fight, id);
        fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::NoRoom });
    }
}

/// Gives a figure the key by which it is timed, with its pace and any delay that it owes.
#[inline(always)]
pub fn set_key(fight: &mut Fight<impl Dice>, id: Id, key: TimingKey) {
    let figure = &mut fight.state[id];
    let delay = std::mem::take(&mut figure.conduct.delay);
    figure.conduct.key = key.with_pace(&figure.modifiers).with_delay(delay).with_engaged(figure.conduct.key.engaged());
}

pub fn stand_idle(fight: &mut Fight<impl Dice>, id: Id) {
    let (key, foe) = (fight.troop(id).idle_key, fight.state.lines[fight.state[id].side.other()][0]);
    let figure = &mut fight.state[id];
    figure.conduct.key = key.with_pace(&figure.modifiers).with_engaged(figure.conduct.key.engaged());
    figure.conduct.delay = 0;
    figure.conduct.target = foe;
}

/// An action begun earlier is this round's action too.
fn go_on(fight: &mut Fight<impl Dice>, id: Id, declaration: Declaration) {
    let figure = &mut fight.state[id];
    if let Some(casting) = figure.magic.casting.filter(|_| !figure.conduct.spilled) {
        figure.conduct.key = figure.conduct.key.with_time(casting.time).with_carried(true).with_delay(0);
        fight.scratch.acting.push(id);
    }
    let (conduct, casting) = (fight.state[id].conduct, fight.state[id].magic.casting);
    if conduct.key.is(Activity::Blow) {
        melee::keep_place(fight, id, declaration.aim);
    } else if fight.state[conduct.target].vitals.status != Status::Standing {
        casting::aim(fight, id, casting.map(|casting| casting.magic), declaration.aim);
    }
}
