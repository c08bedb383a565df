//! Movement along the line, segment by segment (DMG 66). Whoever advances is met first: a mover
//! stops at the first foe who has room for it, and only the rest run on.

use super::melee::Seeker;
use super::{corridor, melee, walls};
use crate::dice::Dice;
use crate::engine::questions::reach::Radius;
use crate::engine::questions::targets::{self, Choosy};
use crate::engine::questions::walls::cell;
use crate::engine::questions::{View, reach, room, scenes};
use crate::engine::rules::Fight;
use crate::engine::rules::log::{Event, Move, NoBlow};
use crate::engine::rules::round::timings;
use crate::engine::state::{ActKind, Approach, Figure, State, Tick};
use crate::engine::tables::{Id, Inches, REACH};
use crate::rules::Activity;
use crate::scenario::Aim;

/// How much movement is played at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Round,
    /// The winners' whole move and then the losers', played as two long segments.
    Turns,
    FreeSegment,
}

/// A figure on its way to a foe.
#[derive(Clone, Copy)]
struct Mover {
    seeker: Seeker,
    pace: Inches,
    /// How far short of a foe it stops, if it has no blow in mind.
    halts_at: Option<Inches>,
    from: Inches,
    /// The stretch of the line to which walls keep it.
    bounds: [Inches; 2],
    /// The foe that it expects to meet, and which way that is: 1 up the line, or -1.
    goal: Id,
    way: i32,
    /// The first and last segments in which it moves.
    sets_off: i32,
    stops: i32,
    /// How far it can still go in this segment, and how far it has just gone.
    stride: Inches,
    step: Inches,
}

#[derive(Default)]
pub struct Movers {
    all: Vec<Mover>,
    /// Those who stand, and strike at the first foe to come within reach.
    holders: Vec<Seeker>,
    /// Those who go back before any foe has reached them, and how far at most.
    runners: Vec<(Id, Inches)>,
    /// By figure: how far it can still go in this segment, signed along the line.
    strides: Vec<Inches>,
}

impl Movers {
    pub fn draw_back(&mut self, id: Id, most: Inches) {
        self.runners.push((id, most));
    }

    pub fn hold_ground(&mut self, seeker: Seeker) {
        self.holders.push(seeker);
    }
}

/// Nothing else changes where a figure is.
pub fn put(fight: &mut Fight<impl Dice>, id: Id, at: Inches) {
    fight.state[id].place.at = at;
    let side = fight.state[id].side;
    let advance = &mut fight.state.sides[side].advance.0;
    *advance = reach::forwardness(side, at).max(*advance);
    if !fight.state.zones.is_empty() {
        fight.state[id].place.cell = cell(&fight.state, at);
    }
    fight.pools.forget();
}

fn add(fight: &mut Fight<impl Dice>, seeker: Seeker, inches: Inches, halts_at: Option<Inches>) {
    let figure = &fight.state[seeker.id];
    let (walk, from, goal) =
        (reach::stride(figure, fight.troop(seeker.id).walk), figure.place.at, figure.conduct.target);
    let pace = reach::stride(figure, inches);
    let pace = if seeker.pace < walk { pace * seeker.pace / walk } else { pace };
    let way = (fight.state[goal].place.at - from).signum();
    let bounds = walls::bounds(fight, seeker.id, from);
    fight.scratch.movement.all.push(Mover {
        seeker,
        pace,
        halts_at,
        from,
        bounds,
        goal,
        way,
        sets_off: 0,
        stops: 0,
        stride: 0,
        step: 0,
    });
}

/// Makes for its target. A charge is allowed once a turn (DMG 66).
pub fn set_off(fight: &mut Fight<impl Dice>, seeker @ Seeker { id, .. }: Seeker) {
    let (troop, figure) = (fight.troop(id), &fight.state[id]);
    if troop.walk == 0 {
        return fight.scratch.movement.hold_ground(seeker);
    }
    let is_rested = fight.state.round.max(1) >= figure.place.may_charge_from;
    let charges = match seeker.approach {
        Approach::Charge => figure.place.is_charging || is_rested,
        Approach::Best => {
            figure.place.is_charging || is_rested && reach::could_charge_home(fight.view(), id, figure.conduct.target)
        }
        Approach::Close | Approach::Sneak | Approach::Hold | Approach::Set => false,
    };
    fight.state[id].place.is_charging = charges;
    fight.state.anyone_charges |= charges;
    add(fight, seeker, if charges { troop.charge } else { troop.walk }, None);
}

/// Walks until the nearest foe is `within` so far, with no blow in mind.
pub fn move_up(fight: &mut Fight<impl Dice>, id: Id, within: Inches, pace: Inches) {
    let near_enough = Radius::new(&fight.state[id], within, None);
    if let Some(goal) = reach::nearest_foe(&fight.state, id).filter(|&foe| !near_enough.takes_in(&fight.state[foe])) {
        fight.state[id].conduct.target = goal;
        add(
            fight,
            Seeker { pace, ..Seeker::new(id, Approach::Close, Aim::Random) },
            fight.troop(id).walk,
            Some(within),
        );
    }
}

/// Plays out the movement that was declared, and settles which blows arrive.
pub fn advance<D: Dice>(fight: &mut Fight<D>, span: Span) {
    while let Some((id, most)) = fight.scratch.movement.runners.pop() {
        run(fight, id, most, span);
    }
    if fight.scratch.movement.all.is_empty() && !D::IS_TOLD {
        return fight.scratch.movement.holders.clear();
    }
    let span = if scenes::moves_by_turns(fight.view()) { Span::Turns } else { span };
    let mut movers = std::mem::take(&mut fight.scratch.movement);
    movers.all.iter_mut().for_each(|mover| time(fight, mover, span));
    for segment in movers.all.iter().map(|mover| mover.sets_off).min().unwrap_or(1).. {
        if movers.all.iter().all(|mover| mover.stops < segment) {
            break;
        }
        for mover in &mut movers.all {
            mover.stride = if (mover.sets_off..=mover.stops).contains(&segment) { mover.pace } else { 0 };
        }
        // Whoever is stopped short, or finds no room, uses what is left of the segment.
        while step(fight, &mut movers, segment) && meet(fight, &mut movers, segment) {}
    }
    for Mover { seeker: Seeker { id, .. }, pace, from, goal, sets_off, .. } in movers.all.drain(..) {
        let figure = &mut fight.state[id];
        let (moves, this_round) = (figure.place.at - from, &mut figure.this_round);
        (this_round.moves, this_round.pace, this_round.sets_off) =
            (moves, pace.min(u16::MAX.into()) as u16, sets_off as u8);
        if moves != 0 {
            fight.state.moved = true;
            fight.tell(|view| tell_of(view, id, goal, pace, span));
        }
        arrive(fight, id);
    }
    movers.holders.drain(..).for_each(|holder| arrive(fight, holder.id));
    movers.strides.clear();
    fight.scratch.movement = movers;
}

/// One who draws back is as far off as it can get, for those who would catch it this round.
fn run(fight: &mut Fight<impl Dice>, id: Id, most: Inches, span: Span) {
    let pace = reach::stride(&fight.state[id], fight.troop(id).walk);
    let moves = way_back(fight, id, if span == Span::FreeSegment { pace } else { 10 * pace }.min(most));
    let figure = &mut fight.state[id];
    (figure.this_round.moves, figure.this_round.pace, figure.this_round.sets_off) =
        (moves, pace.min(u16::MAX.into()) as u16, 1);
    let at = figure.place.at + moves;
    put(fight, id, at);
    fight.state.moved = true;
    fight.tell(|_| Event::MovesBack { actor: id, by: moves.abs(), from_segment: 1 });
}

/// A move of so many inches towards a figure's own rear, or as far as walls allow; signed along the line.
fn way_back(fight: &Fight<impl Dice>, id: Id, inches: Inches) -> Inches {
    let from = fight.state[id].place.at;
    let [least, most] = walls::bounds(fight, id, from);
    (from - reach::forwardness(fight.state[id].side, inches)).clamp(least, most) - from
}

/// Settles in which segments a mover moves.
fn time(fight: &mut Fight<impl Dice>, mover: &mut Mover, span: Span) {
    let (id, figure) = (mover.seeker.id, &fight.state[mover.seeker.id]);
    (mover.sets_off, mover.stops) = match span {
        Span::Round => (timings::movement_starts(fight, id).min(11), 10),
        Span::Turns => {
            mover.pace *= 10;
            let turn = scenes::turn_to_move(fight.view(), id);
            (turn, turn)
        }
        // Whoever has yet to fetch or ready something spends the segment on that.
        Span::FreeSegment => (1 + i32::from(figure.conduct.key.delay() > 0), 1),
    };
}

/// What lies in a mover's way.
#[derive(Clone, Copy)]
struct Ahead {
    /// How far off the nearest foe who would stop it is.
    nearest: Inches,
    /// The one it will meet soonest, how far off, and how much of that the foe can cover.
    goal: Id,
    gap: Inches,
    coming: Inches,
}

/// The foes at least so far ahead that pass a test.
fn look(
    state: &State,
    strides: &[Inches],
    mover: &Mover,
    least: Inches,
    stops: impl Fn(Id, &Figure) -> bool,
) -> Option<Ahead> {
    let (figure, mut ahead) = (&state[mover.seeker.id], None::<Ahead>);
    for &goal in state.active(figure.side.other()) {
        let gap = mover.way * (state[goal].place.at - figure.place.at);
        if gap >= least && stops(goal, &state[goal]) {
            let own = Ahead { nearest: gap, goal, gap, coming: (-mover.way * strides[usize::from(goal)]).max(0) };
            let best = ahead.get_or_insert(own);
            let sooner = if gap - own.coming < best.gap - best.coming { own } else { *best };
            *best = Ahead { nearest: best.nearest.min(gap), ..sooner };
        }
    }
    ahead
}

/// The foes who stop a mover: its quarry; else those with room whom it can hurt; else any with room; else any. A barrier stops everyone.
fn look_ahead(view @ View { state, .. }: View, strides: &[Inches], mover: &Mover, choosy: Choosy) -> Option<Ahead> {
    let figure = &state[mover.seeker.id];
    let has_room = |foe: &Figure| {
        !foe.modifiers.unseen
            && !foe.modifiers.overhead
            && (mover.halts_at.is_some() || room::has_room(figure.size, foe))
    };
    let bars = |foe: &Figure| reach::is_beyond_a_barrier(state, figure.place.at, foe);
    let quarry = |troop| look(state, strides, mover, 1, |_, foe| has_room(foe) && foe.troop == troop || bars(foe));
    let can_hurt = targets::worth_striking(view, choosy);
    (mover.seeker.quarry.and_then(quarry))
        .or_else(|| {
            choosy.and_then(|_| look(state, strides, mover, 1, |id, foe| has_room(foe) && can_hurt(id) || bars(foe)))
        })
        .or_else(|| look(state, strides, mover, 1, |_, foe| has_room(foe) || bars(foe)))
        .or_else(|| look(state, strides, mover, -REACH, |_, _| true))
}

/// Everyone moves as far as it can before anyone is met. Two who rush together share the last of
/// the gap. False if nobody moves.
fn step(fight: &mut Fight<impl Dice>, Movers { all, strides, .. }: &mut Movers, segment: i32) -> bool {
    let view @ View { state, .. } = fight.view();
    strides.resize(state.figures.len(), 0);
    all.iter().for_each(|mover| strides[usize::from(mover.seeker.id)] = mover.way * mover.stride);
    // Those who run together see the same.
    let mut seen = None;
    for mover in all.iter_mut() {
        let (figure, left) = (&state[mover.seeker.id], mover.stride);
        mover.step = 0;
        if left == 0 {
            continue;
        }
        let choosy = targets::choosy(view, mover.seeker.id).filter(|_| mover.halts_at.is_none());
        let viewpoint =
            (figure.place.at, figure.side, figure.size, mover.way, mover.halts_at, mover.seeker.quarry, choosy);
        let ahead = match seen {
            Some((known, ahead)) if known == viewpoint => ahead,
            _ => seen.insert((viewpoint, look_ahead(view, strides, mover, choosy))).1,
        };
        if let Some(Ahead { nearest, goal, gap, coming }) = ahead {
            let halts_at = mover.halts_at.unwrap_or(REACH);
            let shared = ((gap - halts_at).max(0) as u64 * left as u64).div_ceil((left + coming) as u64);
            (mover.step, mover.goal) = (shared.min(left.min(nearest - halts_at).max(0) as u64) as Inches, goal);
        }
        mover.step = mover.step.min((mover.bounds[usize::from(mover.way > 0)] - figure.place.at).abs());
        mover.seeker.quarry.take_if(|&mut troop| ahead.is_none_or(|ahead| state[ahead.goal].troop != troop));
        if mover.step == 0 {
            (mover.stops, mover.stride) = (segment - 1, 0);
        }
    }
    for mover in all.iter_mut().filter(|mover| mover.step > 0) {
        mover.stride -= mover.step;
        put(fight, mover.seeker.id, fight.state[mover.seeker.id].place.at + mover.way * mover.step);
    }
    all.iter().any(|mover| mover.step > 0)
}

/// Those who have come within reach take what places there are. False if nobody can go on.
fn meet(fight: &mut Fight<impl Dice>, Movers { all, holders, .. }: &mut Movers, segment: i32) -> bool {
    corridor::form_rows(fight);
    if !reach::could_meet(&fight.state) {
        return all.iter().any(|mover| mover.stride != 0);
    }
    for mover in all.iter_mut().filter(|mover| mover.halts_at.is_none()) {
        let (id, state) = (mover.seeker.id, &fight.state);
        if state[id].this_round.placed {
            continue;
        }
        let is_at_its_goal = reach::adjoin(state, id, mover.goal);
        // One who is run past strikes in passing.
        let is_past =
            mover.step > 0 && !is_at_its_goal && mover.way * (state[mover.goal].place.at - state[id].place.at) < 0;
        match melee::find_place(fight, &mover.seeker).or(is_past.then_some(mover.goal)) {
            Some(target) => {
                make_contact(fight, id, target, segment);
                (mover.stops, mover.stride) = (mover.stops.min(segment - 1), 0);
            }
            None => melee::set_behind(fight, id, is_at_its_goal),
        }
    }
    for holder in holders {
        if !fight.state[holder.id].this_round.placed
            && let Some(target) = melee::find_place(fight, holder)
        {
            make_contact(fight, holder.id, target, segment);
        }
    }
    all.iter().any(|mover| mover.stride != 0)
}

fn make_contact(fight: &mut Fight<impl Dice>, id: Id, target: Id, segment: i32) {
    melee::engage(fight, id, target, segment as u8);
    melee::set_behind(fight, id, false);
    let key = &mut fight.state[id].conduct.key;
    *key = key.with_contact(segment as u8);
}

/// Settles whether one who began out of reach strikes this round.
fn arrive(fight: &mut Fight<impl Dice>, id: Id) {
    let (figure, troop) = (&fight.state[id], fight.troop(id));
    let key = figure.conduct.key;
    if !key.is(Activity::Blow) {
        return;
    }
    if !figure.this_round.placed {
        let why = if figure.this_round.behind { NoBlow::NoRoom } else { NoBlow::OutOfReach };
        return fight.tell(|_| Event::StrikesNoBlow { actor: id, why });
    }
    let target = &fight.state[figure.conduct.target];
    let meets_a_charge = target.place.is_charging && !(1..key.contact()).contains(&target.conduct.key.contact());
    let charge = figure.place.is_charging || meets_a_charge;
    // Closing takes the round: neither party strikes until the next (DMG 66).
    let strikes = charge || figure.this_round.moves.abs() <= reach::stride(figure, troop.strikes_within);
    fight.state[id].conduct.key = key.with_charge(charge).with_charging(figure.place.is_charging);
    melee::rekey(fight, id);
    if strikes {
        fight.scratch.acting.push(id);
    } else {
        fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::Closing });
    }
}

fn tell_of(view: View, id: Id, goal: Id, pace: Inches, span: Span) -> Event {
    let Figure { place, conduct, this_round, .. } = &view.state[id];
    let towards = if this_round.placed { conduct.target } else { goal };
    Event::Moves(Move {
        actor: id,
        towards,
        charges: place.is_charging,
        span,
        from: place.at - this_round.moves,
        to: place.at,
        pace,
        sets_off: this_round.sets_off,
        contact: this_round.placed.then(|| conduct.key.contact()),
        gap: reach::gap(view.state, None, id, towards),
    })
}

/// Those who wish to spend what is left of the round in backing towards their own side, once they
/// have acted and the last blow at them has fallen.
pub fn move_back(fight: &mut Fight<impl Dice>) {
    let mut busy_until = vec![(false, 0); fight.state.figures.len()];
    for act in fight.state.acts.iter().filter(|act| act.kind.is_action()) {
        let segment = act.segment.number().map_or(10, |_| act.segment.rounded_up());
        busy_until[usize::from(act.actor)].0 = true;
        for id in [act.actor, act.target].into_iter().take(if act.kind == ActKind::Blow { 2 } else { 1 }) {
            busy_until[usize::from(id)].1 = segment.max(busy_until[usize::from(id)].1);
        }
    }
    for ((acted, until), id) in busy_until.into_iter().zip(0..) {
        let (troop, figure) = (fight.troop(id), &fight.state[id]);
        if acted && until < 10 && troop.moves_back && figure.vitals.stops_at == Tick::NEVER && !figure.conduct.spilled {
            let moves = way_back(fight, id, reach::stride(figure, troop.walk) * (10 - until.max(0)));
            put(fight, id, figure.place.at + moves);
            fight.stir();
            fight.tell(|_| Event::MovesBack { actor: id, by: moves.abs(), from_segment: until + 1 });
        }
    }
}
