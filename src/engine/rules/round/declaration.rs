//! The start of a round: each figure declares, and takes up what it has declared.

use smallvec::SmallVec;

use super::round_end;
use crate::dice::{Address, Dice, Purpose};
use crate::engine::questions::{View, reach};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::missiles;
use crate::engine::rules::field::melee::Seeker;
use crate::engine::rules::field::{corridor, melee, movement, rousing, unplaced};
use crate::engine::rules::log::{Event, NoBlow, Snapshot};
use crate::engine::rules::magic::{auras, casting, triggers};
use crate::engine::state::{Approach, Declaration, Figure, Intent, Reason, Stance, Status};
use crate::engine::tables::{FOOT, Id, Inches, Needs, TimingKey};
use crate::rules::Activity;
use crate::scenario::Trigger;
use crate::sides::{BySide, Side};

pub fn declare(fight: &mut Fight<impl Dice>) {
    fight.tell(|view| {
        let position = |(figure, id): (&Figure, Id)| Snapshot {
            figure: id,
            place: figure.place.at,
            hp: figure.vitals.hp,
            status: figure.vitals.status,
        };
        let all = view.state.figures.iter().zip(0..).map(position);
        Event::Positions(all.filter(|own| matches!(own.status, Status::Standing | Status::Helpless)).collect())
    });
    fight.scratch.acting.clear();
    if fight.encounter.traits.triggers.has(Trigger::Declaring) || auras::are_at_work(fight.view()) {
        triggers::fire_for_all(fight, Trigger::Declaring);
        round_end::close_ranks(fight);
        if fight.state.is_decided() {
            return;
        }
    }
    if fight.state.is_a_lull() {
        return fight.tell(|_| Event::Lull);
    }
    fight.appraisal.forget();
    fight.openings.turn_to(&fight.state, fight.is_as_it_opens);
    if fight.encounter.needs.intersects(Needs::CORRIDOR) {
        form_up(fight);
    }
    if fight.encounter.needs.intersects(Needs::PLANS) {
        agree_on_plans(fight);
    }
    let mut first = Side::First;
    if fight.encounter.needs.intersects(Needs::CROWD | Needs::CORRIDOR) {
        first = first_to_take_places(fight);
    }
    for side in [first, first.other()] {
        declare_side(fight, side);
    }
    if !fight.scratch.archers.is_empty() {
        declare_archers(fight);
    }
}

fn form_up(fight: &mut Fight<impl Dice>) {
    for side in Side::BOTH {
        for nth in 0..fight.state.lines[side].len() {
            let id = fight.state.lines[side][nth];
            let view = View { encounter: fight.encounter, state: &fight.state };
            fight.state[id].this_round.gives_way = fight.policy.gives_way(view, &mut fight.appraisal, id);
        }
    }
    corridor::form_rows(fight);
    fight.appraisal.forget();
}

/// When a side's plan changes, even those who wait behind declare afresh.
fn agree_on_plans(fight: &mut Fight<impl Dice>) {
    let mut weigh =
        || fight.policy.plans(View { encounter: fight.encounter, state: &fight.state }, &mut fight.appraisal);
    let plans = match fight.openings.this_round() {
        Some(opening) => *opening.plans.get_or_insert_with(weigh),
        None => weigh(),
    };
    for side in Side::BOTH {
        if std::mem::replace(&mut fight.state.sides[side].plan, plans[side]) != plans[side] {
            call_up(fight, side, fight.state.lines[side].len());
        }
    }
}

/// Makes so many of a side's line active, and leaves the rest to wait behind.
pub fn call_up(fight: &mut Fight<impl Dice>, side: Side, active: usize) {
    fight.state.sides[side].active = active;
    fight.pools.forget();
}

/// The more crowded side takes its places first, so that the other knows who is within its reach.
fn first_to_take_places(fight: &mut Fight<impl Dice>) -> Side {
    let Fight { state, dice, .. } = fight;
    let (active, lengths) =
        (BySide::with(|side| state.sides[side].active), BySide::with(|side| state.lines[side].len()));
    let first = more_crowded(active, lengths, state.beat, dice);
    call_up(fight, first.other(), lengths[first.other()]);
    first
}

/// The side that has some waiting behind; else the larger; else one by lot.
pub fn more_crowded(active: BySide<usize>, lengths: BySide<usize>, beat: u16, dice: &mut impl Dice) -> Side {
    let [one, other] = Side::BOTH.map(|side| (active[side] < lengths[side], lengths[side]));
    Side::BOTH[match one.cmp(&other) {
        std::cmp::Ordering::Equal => dice.pick(Address::new(beat, Purpose::Lot, 0, 0), 2) as usize,
        order => order.is_lt().into(),
    }]
}

/// Strikers take their places in the order of the line. Those who find no room anywhere go to the
/// back of it, and step up as places fall empty.
fn declare_side(fight: &mut Fight<impl Dice>, side: Side) {
    let mut asking = 0..fight.state.sides[side].active;
    loop {
        for nth in asking.clone() {
            declare_one(fight, fight.state.lines[side][nth]);
        }
        unplaced::look_further(fight);
        if !fight.scratch.waiting.is_empty() {
            let active = to_the_back(&mut fight.state.lines[side], asking.end, &mut fight.scratch.waiting);
            return call_up(fight, side, active);
        }
        if fight.state.lines[side].get(asking.end).is_none_or(|&next| unplaced::must_wait(&fight.state, next)) {
            return call_up(fight, side, asking.end);
        }
        asking = asking.end..asking.end + 1;
    }
}

#[inline(always)]
fn ask(fight: &mut Fight<impl Dice>, id: Id) -> Declaration {
    let known = fight.openings.this_round().map(|opening| &mut opening.declarations[usize::from(id)]);
    if let Some(&mut Some(declaration)) = known {
        return declaration;
    }
    let declaration =
        fight.policy.declare(View { encounter: fight.encounter, state: &fight.state }, &mut fight.appraisal, id);
    known.into_iter().for_each(|known| *known = Some(declaration));
    declaration
}

fn declare_one(fight: &mut Fight<impl Dice>, id: Id) {
    if fight.policy.may_shoot(fight.view(), id) {
        return fight.scratch.archers.push(id);
    }
    let declaration = ask(fight, id);
    take_up(fight, id, declaration);
}

/// Puts those who are `waiting` behind the rest of those who have been `asked`, and gives how many those are.
pub fn to_the_back(line: &mut [Id], asked: usize, waiting: &mut Vec<Id>) -> usize {
    let (mut active, mut next_waiting) = (0, waiting.iter().peekable());
    for nth in 0..asked {
        line[active] = line[nth];
        active += usize::from(next_waiting.next_if_eq(&&line[nth]).is_none());
    }
    line[active..asked].copy_from_slice(waiting);
    waiting.clear();
    active
}

/// Archers declare when they can see who is in melee, and all before any of them joins it.
fn declare_archers(fight: &mut Fight<impl Dice>) {
    fight.appraisal.forget_archers();
    let mut swordsmen = SmallVec::<[_; 8]>::new();
    for nth in 0..fight.scratch.archers.len() {
        let id = fight.scratch.archers[nth];
        match ask(fight, id) {
            declaration @ Declaration { intent: Intent::Strike(_), .. } => swordsmen.push((id, declaration)),
            declaration => take_up(fight, id, declaration),
        }
    }
    fight.scratch.archers.clear();
    swordsmen.into_iter().for_each(|(id, declaration)| take_up(fight, id, declaration));
    unplaced::look_further(fight);
    fight.scratch.waiting.clear();
}

fn take_up(fight: &mut Fight<impl Dice>, id: Id, declaration: Declaration) {
    let (troop, round) = (fight.troop(id), fight.state.orders_round());
    let conduct = &mut fight.state[id].conduct;
    conduct.aim = declaration.aim;
    if round > 1 && declaration.intent != Intent::GoOn {
        conduct.delay = conduct.delay.saturating_add(troop.delays.get(round - 1).copied().unwrap_or(0));
    }

    if !matches!(declaration.intent, Intent::Strike(Approach::Best | Approach::Charge) | Intent::GoOn) {
        round_end::end_charge(fight.encounter, fight.state.round, &mut fight.state[id]);
    }
    fight.tell(|_| Event::Declares { actor: id, declaration });
    if matches!(
        declaration.intent,
        Intent::Cast(_) | Intent::GoOn | Intent::TurnUndead | Intent::Rouse | Intent::Parley
    ) {
        fight.stir();
    }
    match declaration.intent {
        Intent::Strike(approach) => {
            if declaration.reason == Reason::NoClearShot && approach != Approach::Hold {
                missiles::put_up_bow(fight, id, round > 1);
            }
            melee::strike(fight, id, approach, declaration);
        }
        Intent::Shoot => missiles::draw_bow(fight, id, declaration),
        Intent::Cast(magic)
            if fight.encounter.needs.intersects(Needs::CROWD | Needs::CORRIDOR)
                && troop.magic[usize::from(magic)].needs_a_place() =>
        {
            touch(fight, id, magic, declaration);
        }
        Intent::Cast(magic) => casting::begin(fight, id, magic, declaration.aim),
        Intent::GoOn => go_on(fight, id, declaration),
        Intent::TurnUndead => {
            set_key(fight, id, TimingKey::new(troop.idle_key.profile(), Activity::Turning));
            casting::aim(fight, id, None, declaration.aim);
            fight.scratch.acting.push(id);
        }
        Intent::MoveUp(feet) => {
            stand_idle(fight, id);
            movement::move_up(fight, id, FOOT * Inches::from(feet), declaration.pace);
        }
        Intent::Nothing if matches!(declaration.reason, Reason::Surprised | Reason::Unable) => {
            // What it owes is still owed when it can act again.
            let delay = fight.state[id].conduct.delay;
            stand_idle(fight, id);
            fight.state[id].conduct.delay = delay;
        }
        Intent::Nothing if declaration.reason == Reason::HoldsOn => {
            stand_idle(fight, id);
            // It is in melee with its prey, though it strikes no blow.
            let Figure { conduct, this_round, .. } = &mut fight.state[id];
            (conduct.key, this_round.joined) = (conduct.key.with_engaged(true), 0);
        }
        Intent::Nothing => stand_idle(fight, id),
        Intent::Parry => {
            stand_idle(fight, id);
            fight.state[id].this_round.stance = Stance::Parrying;
        }
        Intent::Bind => {
            stand_idle(fight, id);
            fight.state[id].this_round.stance = Stance::Binding;
        }
        Intent::BackOff(feet) => {
            stand_idle(fight, id);
            fight.scratch.movement.draw_back(id, FOOT * Inches::from(feet));
        }
        Intent::Rouse => {
            stand_idle(fight, id);
            rousing::begin(fight, id);
        }
        Intent::Flee | Intent::Parley => {
            stand_idle(fight, id);
            if declaration.intent == Intent::Flee && !reach::is_beset(&fight.state, id) {
                fight.scratch.movement.draw_back(id, Inches::MAX);
            }
            fight.state[id].this_round.stance =
                if declaration.intent == Intent::Flee { Stance::Fleeing } else { Stance::Parleying };
            fight.scratch.acting.push(id);
        }
    }
}

/// A touch takes a place at the foe. With none to be had, the spell is kept.
fn touch(fight: &mut Fight<impl Dice>, id: Id, magic: u8, Declaration { aim, .. }: Declaration) {
    if let Some(target) = melee::find_place(fight, &Seeker::new(id, Approach::Hold, aim)) {
        casting::begin(fight, id, magic, aim);
        fight.state[id].conduct.target = target;
    } else {
        stand_idle(fight, id);
        fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::NoRoom });
    }
}

/// Gives a figure the key by which it is timed, with its pace and any delay that it owes.
pub fn set_key(fight: &mut Fight<impl Dice>, id: Id, key: TimingKey) {
    let figure = &mut fight.state[id];
    let delay = std::mem::take(&mut figure.conduct.delay);
    figure.conduct.key = key.with_pace(&figure.modifiers).with_delay(delay).with_engaged(figure.conduct.key.engaged());
}

pub fn stand_idle(fight: &mut Fight<impl Dice>, id: Id) {
    let (key, foe) = (fight.troop(id).idle_key, fight.state.foes(id)[0]);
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
