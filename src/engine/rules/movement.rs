//! Movement along the line, segment by segment (DMG 66). Whoever advances is met first: a mover
//! stops at the first foe who has room for it, and only the rest run on.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::melee::{self, Seeker};
use super::scenes::{moves_by_turns, turn_to_move};
use super::{corridor, room};
use crate::dice::Dice;
use crate::engine::compile::Needs;
use crate::engine::log::{Event, Move, NoBlow};
use crate::engine::state::{Figure, REACH, State};
use crate::engine::timing::{self, Tick};
use crate::engine::{ActKind, Approach, Fight, Id, Inches, View};
use crate::rules::Activity;
use crate::scenario::Aim;
use crate::sides::{BySide, Side};
use crate::tables::Size;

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
}

/// All that decides how a mover goes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Course {
    /// Its place, side and size as it sets off.
    viewpoint: u32,
    pace: Inches,
    /// The first segment in which it moves.
    sets_off: u16,
    target: Id,
}

/// Movers who set off together, and so run together until each finds a place.
struct Pack {
    /// Their stretch of the list of movers, and how many of them have found no place yet.
    members: Range<usize>,
    going: usize,
    course: Course,
    side: Side,
    size: Size,
    strikes: bool,
    quarry: Option<u16>,
    /// The foe that it expects to meet.
    goal: Id,
    /// 1 up the line, or -1.
    way: i32,
    /// The last segment in which it moves.
    stops: i32,
    /// How far short of a foe it stops.
    halts_at: Inches,
    from: Inches,
    at: Inches,
    /// How far it can still go in this segment, and how far it has just gone.
    stride: Inches,
    step: Inches,
}

impl Pack {
    /// How far it could go in so many segments, starting with `segment`.
    #[inline]
    fn covers(&self, segment: i32, segments: i32) -> Inches {
        let Course { pace, sets_off, .. } = self.course;
        pace * ((segment + segments).min(self.stops + 1) - segment.max(sets_off.into())).max(0)
    }

    /// Moves those who are still going.
    #[inline(always)]
    fn go(&mut self, state: &mut State, movers: &[Mover], inches: Inches) {
        self.at += self.way * inches;
        for mover in &movers[self.members.clone()] {
            let figure = &mut state[mover.seeker.id];
            figure.place.at = select_unpredictable(figure.turn.placed, figure.place.at, self.at);
        }
    }
}

#[derive(Default)]
pub struct Movers {
    all: Vec<Mover>,
    /// Those who stand, and strike at the first foe to come within reach.
    holders: Vec<Seeker>,
    packs: Vec<Pack>,
    /// By figure: the pack that it runs with, or none of them.
    pack_of: Vec<u16>,
}

const NO_PACK: u16 = u16::MAX;

impl Movers {
    #[inline]
    pub fn hold_ground(&mut self, seeker: Seeker) {
        self.holders.push(seeker);
    }
}

/// A pace as haste and slow leave it.
#[inline]
fn stride(figure: &Figure, inches: Inches) -> Inches {
    inches << u8::from(figure.modifiers.hasted) >> u8::from(figure.modifiers.slowed)
}

#[inline]
pub fn could_charge_home(view: View, id: Id, gap: Inches) -> bool {
    gap - REACH <= 10 * stride(&view.state[id], view.troop(id).charge)
}

#[inline(always)]
fn add(fight: &mut Fight<impl Dice>, seeker: Seeker, inches: Inches, halts_at: Option<Inches>) {
    let pace = stride(&fight.state[seeker.id], inches);
    fight.scratch.movement.all.push(Mover { seeker, pace, halts_at });
}

/// Makes for its target, `gap` away. A charge is allowed once a turn (DMG 66).
#[inline(always)]
pub fn set_off(fight: &mut Fight<impl Dice>, seeker: Seeker, gap: Inches) {
    let (troop, figure) = (fight.troop(seeker.id), &fight.state[seeker.id]);
    if troop.walk == 0 {
        return fight.scratch.movement.hold_ground(seeker);
    }
    let is_rested = fight.state.round.max(1) >= figure.place.may_charge_from;
    let charges = match seeker.approach {
        Approach::Charge => figure.guise.is_charging() | is_rested,
        Approach::Best => figure.guise.is_charging() | is_rested & could_charge_home(fight.view(), seeker.id, gap),
        Approach::Close | Approach::Sneak | Approach::Hold | Approach::Set => false,
    };
    fight.state[seeker.id].guise.set_charging(charges);
    fight.state.anyone_charges |= charges;
    add(fight, seeker, if charges { troop.charge } else { troop.walk }, None);
}

/// Walks until the nearest foe is `within` so far, with no blow in mind.
pub fn move_up(fight: &mut Fight<impl Dice>, id: Id, within: Inches) {
    let state = &fight.state;
    if let Some(goal) = state.nearest_foe(id).filter(|&foe| state.gap(id, foe) > within) {
        fight.state[id].conduct.target = goal;
        let seeker = Seeker { id, approach: Approach::Close, aim: Aim::Random, quarry: None, is_plain: false };
        add(fight, seeker, fight.troop(id).walk, Some(within));
    }
}

/// Plays out the movement that was declared, and settles which blows arrive.
#[inline]
pub fn advance<D: Dice>(fight: &mut Fight<D>, span: Span) {
    if !fight.scratch.movement.all.is_empty() || D::IS_TOLD {
        play(fight, if moves_by_turns(fight.view()) { Span::Turns } else { span });
    }
    fight.scratch.movement.holders.clear();
}

#[inline(never)]
fn play(fight: &mut Fight<impl Dice>, span: Span) {
    form_packs(fight, span);
    let mut segment = cross_open_ground(fight);
    loop {
        let mut anyone_goes_on = false;
        for pack in &mut fight.scratch.movement.packs {
            pack.stride = pack.covers(segment, 1);
            anyone_goes_on |= pack.stops >= segment;
        }
        if !anyone_goes_on {
            break;
        }
        // Whoever is stopped short, or finds no room, uses what is left of the segment.
        while step(fight, segment) && meet(fight, segment) {}
        segment += 1;
    }
    for nth in 0..fight.scratch.movement.packs.len() {
        let Pack { ref members, course, from, goal, .. } = fight.scratch.movement.packs[nth];
        let (pace, sets_off) = (course.pace.min(u16::MAX.into()) as u16, course.sets_off.min(11) as u8);
        for nth in members.clone() {
            let id = fight.scratch.movement.all[nth].seeker.id;
            fight.scratch.movement.pack_of[usize::from(id)] = NO_PACK;
            let figure = &mut fight.state[id];
            let moves = figure.place.at - from;
            (figure.turn.moves, figure.turn.pace, figure.turn.sets_off) = (moves, pace, sets_off);
            fight.state.moved |= moves != 0;
            if moves != 0 {
                fight.tell(|view| tell_of(view, id, goal, course.pace, span));
            }
            arrive(fight, id);
        }
    }
    for nth in 0..fight.scratch.movement.holders.len() {
        arrive(fight, fight.scratch.movement.holders[nth].id);
    }
    fight.scratch.movement.all.clear();
    fight.scratch.movement.packs.clear();
}

/// Settles in which segments each mover moves, and gathers those who will go alike.
#[inline(always)]
fn form_packs(fight: &mut Fight<impl Dice>, span: Span) {
    fight.scratch.movement.pack_of.resize(fight.state.figures.len(), NO_PACK);
    let mut open = None;
    for nth in 0..fight.scratch.movement.all.len() {
        let Mover { seeker: Seeker { id, quarry, .. }, pace, halts_at } = fight.scratch.movement.all[nth];
        let (sets_off, stops, pace) = match span {
            Span::Round => (drinking(&fight.state[id]) + timing::movement_starts(fight, id), 10, pace),
            Span::Turns => (turn_to_move(fight.view(), id), turn_to_move(fight.view(), id), 10 * pace),
            // Whoever has yet to fetch or ready something spends the segment on that.
            Span::FreeSegment => {
                (1 + i32::from(drinking(&fight.state[id]) > 0 || fight.state[id].conduct.key.delay() > 0), 1, pace)
            }
        };
        let (figure, Movers { packs, pack_of, .. }) = (&fight.state[id], &mut fight.scratch.movement);
        let (goal, from, sets_off) = (figure.conduct.target, figure.place.at, sets_off.min(11) as u16);
        let course = Course { viewpoint: melee::viewpoint(figure), pace, sets_off, target: goal };
        let may_join = halts_at.is_none() && quarry.is_none();
        match packs.last_mut() {
            Some(pack) if may_join && open == Some(course) => {
                (pack.members.end, pack.going) = (nth + 1, pack.going + 1)
            }
            _ => packs.push(Pack {
                members: nth..nth + 1,
                going: 1,
                course,
                side: figure.side,
                size: figure.size,
                strikes: halts_at.is_none(),
                quarry,
                goal,
                way: (fight.state[goal].place.at - from).signum(),
                stops,
                halts_at: halts_at.unwrap_or(REACH),
                from,
                at: from,
                stride: 0,
                step: 0,
            }),
        }
        open = Some(course).filter(|_| may_join && fight.encounter.takes_shortcuts);
        pack_of[usize::from(id)] = packs.len() as u16 - 1;
    }
}

/// A drinker sets off in the segment after drinking.
#[inline]
fn drinking(figure: &Figure) -> i32 {
    let key = figure.conduct.key;
    if key.is(Activity::Potion) { i32::from(key.delay()) + 1 } else { 0 }
}

/// Covers at once the first segments, in which nobody can yet meet anybody. Gives the next.
#[inline(always)]
fn cross_open_ground(fight: &mut Fight<impl Dice>) -> i32 {
    if !fight.encounter.takes_shortcuts {
        return 1;
    }
    let (state, Movers { all, packs, .. }) = (&mut fight.state, &mut fight.scratch.movement);
    let (mut pace, mut sets_off) = (BySide([0; 2]), BySide([11; 2]));
    let mut halts_at = REACH << u8::from(fight.encounter.needs.has(Needs::CORRIDOR));
    for pack in packs.iter() {
        pace[pack.side] = pace[pack.side].max(pack.course.pace);
        sets_off[pack.side] = sets_off[pack.side].min(i32::from(pack.course.sets_off));
        halts_at = halts_at.max(pack.halts_at);
    }
    let places = |side| state.active(side).iter().map(|&id| state[id].place.at);
    let open = places(Side::Second).fold(Inches::MAX / 2, Inches::min)
        - places(Side::First).fold(Inches::MIN / 2, Inches::max)
        - halts_at;
    // The whole segments that these could move, were the others not to, or to have been moving all along.
    let within = |pace: Inches, head_start: Inches| (open.max(1) - 1 + head_start) / pace.max(1);
    let idle = |side| pace[side] * (sets_off[side] - 1);
    let alone = |side: Side| if pace[side] > 0 { within(pace[side], idle(side)) } else { 10 };
    let together = within(pace.0[0] + pace.0[1], idle(Side::First) + idle(Side::Second));
    let clear = alone(Side::First).min(alone(Side::Second)).min(together).min(10);
    packs.iter_mut().for_each(|pack| pack.go(state, all, pack.covers(1, clear)));
    corridor::form_rows(fight);
    clear + 1
}

/// What lies in a pack's way.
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
#[inline(always)]
fn look(state: &State, movers: &Movers, pack: &Pack, least: Inches, stops: impl Fn(Id) -> bool) -> Option<Ahead> {
    let (mut nearest, mut soonest) = (Inches::MAX, (Inches::MAX, pack.goal));
    for &foe in state.active(pack.side.other()) {
        let gap = pack.way * (state[foe].place.at - pack.at);
        if gap >= least && stops(foe) {
            let theirs = movers.packs.get(usize::from(movers.pack_of[usize::from(foe)]));
            let left = gap - theirs.map_or(0, |theirs| (-pack.way * theirs.way * theirs.stride).max(0));
            nearest = nearest.min(gap);
            soonest = select_unpredictable(left < soonest.0, (left, foe), soonest);
        }
    }
    let (left, goal) = soonest;
    let gap = pack.way * (state[goal].place.at - pack.at);
    (nearest < Inches::MAX).then(|| Ahead { nearest, goal, gap, coming: gap - left })
}

/// The foes who stop a pack: its quarry; else those with room; else any. A barrier stops everyone.
#[inline(always)]
fn look_ahead(view: View, movers: &Movers, pack: &Pack) -> Option<Ahead> {
    let (state, in_a_corridor) = (view.state, view.encounter.needs.has(Needs::CORRIDOR));
    let has_room = |foe: Id| !pack.strikes || room::has_room(pack.size, &state[foe]);
    let bars = |foe: Id| in_a_corridor && corridor::is_beyond_a_barrier(view, pack.at, foe);
    if let Some(troop) = pack.quarry
        && let Some(ahead) = look(state, movers, pack, 1, |foe| has_room(foe) && state[foe].troop == troop || bars(foe))
    {
        return Some(ahead);
    }
    match look(state, movers, pack, 1, |foe| has_room(foe) || bars(foe)) {
        None => look(state, movers, pack, -REACH, |_| true),
        ahead => ahead,
    }
}

/// Everyone moves as far as it can before anyone is met. Two who rush together share the last of
/// the gap. False if nobody moves.
#[inline(never)]
fn step(fight: &mut Fight<impl Dice>, segment: i32) -> bool {
    let (view, movers) = (View { encounter: fight.encounter, state: &fight.state }, &mut fight.scratch.movement);
    for nth in 0..movers.packs.len() {
        let pack = &movers.packs[nth];
        let (left, ahead) = (pack.stride, (pack.stride > 0).then(|| look_ahead(view, movers, pack)).flatten());
        let pack = &mut movers.packs[nth];
        pack.step = 0;
        if left == 0 {
            continue;
        }
        if let Some(Ahead { nearest, goal, gap, coming }) = ahead {
            let shared = ((gap - pack.halts_at).max(0) as u64 * left as u64).div_ceil((left + coming) as u64);
            (pack.step, pack.goal) = (shared.min(left.min(nearest - pack.halts_at).max(0) as u64) as Inches, goal);
        }
        if pack.quarry.is_some_and(|troop| ahead.is_none_or(|ahead| view.state[ahead.goal].troop != troop)) {
            (pack.quarry, movers.all[pack.members.start].seeker.quarry) = (None, None);
        }
        if pack.step == 0 {
            pack.stops = segment - 1;
        }
    }
    let mut anyone_moved = false;
    for pack in &mut movers.packs {
        pack.stride = if pack.step == 0 { 0 } else { pack.stride - pack.step };
        if pack.step > 0 {
            pack.go(&mut fight.state, &movers.all, pack.step);
            anyone_moved = true;
        }
    }
    anyone_moved
}

/// Those who have come within reach take what places there are. False if nobody can go on.
#[inline(never)]
fn meet(fight: &mut Fight<impl Dice>, segment: i32) -> bool {
    fight.pools.forget();
    corridor::form_rows(fight);
    let mut anyone_goes_on = false;
    for nth in 0..fight.scratch.movement.packs.len() {
        let Pack { ref members, mut going, strikes, goal, way, at, step, .. } = fight.scratch.movement.packs[nth];
        let gap = way * (fight.state[goal].place.at - at);
        // One who is run past strikes in passing.
        let passing = Some(goal).filter(|_| step > 0 && gap < -REACH);
        // Where any foe would do for one and it has found none, so will the rest.
        let mut is_full = false;
        for nth in if strikes && going > 0 { members.clone() } else { 0..0 } {
            let seeker = fight.scratch.movement.all[nth].seeker;
            if fight.state[seeker.id].turn.placed {
                continue;
            }
            let found = if is_full && seeker.is_plain { None } else { melee::find_place(fight, &seeker) };
            is_full |= found.is_none() && seeker.is_plain;
            if let Some(target) = found.or(passing) {
                make_contact(fight, seeker.id, target, segment);
                fight.scratch.movement.pack_of[usize::from(seeker.id)] = NO_PACK;
                going -= 1;
            } else {
                fight.state[seeker.id].turn.behind = gap.abs() <= REACH;
            }
        }
        let pack = &mut fight.scratch.movement.packs[nth];
        pack.going = going;
        if going == 0 {
            (pack.stops, pack.stride) = (pack.stops.min(segment - 1), 0);
        }
        anyone_goes_on |= pack.stride != 0;
    }
    for nth in 0..fight.scratch.movement.holders.len() {
        let holder = fight.scratch.movement.holders[nth];
        if !fight.state[holder.id].turn.placed
            && let Some(target) = melee::find_place(fight, &holder)
        {
            make_contact(fight, holder.id, target, segment);
        }
    }
    anyone_goes_on
}

#[inline(always)]
fn make_contact(fight: &mut Fight<impl Dice>, id: Id, target: Id, segment: i32) {
    melee::engage(fight, id, target, segment as u8);
    let figure = &mut fight.state[id];
    figure.turn.behind = false;
    figure.conduct.key = figure.conduct.key.with_contact(segment as u8);
}

/// Settles whether one who began out of reach strikes this round.
#[inline(always)]
fn arrive(fight: &mut Fight<impl Dice>, id: Id) {
    let (figure, troop) = (&fight.state[id], fight.troop(id));
    let key = figure.conduct.key;
    if !key.is(Activity::Blow) {
        return;
    }
    if !figure.turn.placed {
        let why = if figure.turn.behind { NoBlow::NoRoom } else { NoBlow::OutOfReach };
        return fight.tell(|_| Event::StrikesNoBlow { actor: id, why });
    }
    let target = &fight.state[figure.conduct.target];
    let meets_a_charge = target.guise.is_charging() & !(1..key.contact()).contains(&target.conduct.key.contact());
    let charge = figure.guise.is_charging() | meets_a_charge;
    // Closing takes the round: neither party strikes until the next (DMG 66).
    let strikes = charge | (figure.turn.moves.abs() <= stride(figure, troop.strikes_within));
    fight.state[id].conduct.key = key.with_charge(charge).with_charging(figure.guise.is_charging());
    melee::rekey(fight, id);
    if strikes {
        fight.scratch.acting.push(id);
    } else {
        fight.tell(|_| Event::StrikesNoBlow { actor: id, why: NoBlow::Closing });
    }
}

fn tell_of(view: View, id: Id, goal: Id, pace: Inches, span: Span) -> Event {
    let Figure { guise, place, conduct, turn, .. } = &view.state[id];
    let towards = if turn.placed { conduct.target } else { goal };
    Event::Moves(Move {
        actor: id,
        towards,
        charges: guise.is_charging(),
        span,
        from: place.at - turn.moves,
        to: place.at,
        pace,
        sets_off: turn.sets_off,
        contact: turn.placed.then(|| conduct.key.contact()),
        gap: view.state.gap(id, towards),
    })
}

/// Those who wish to spend what is left of the round in backing towards their own side, once they
/// have acted and the last blow at them has fallen.
#[cold]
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
        let (troop, figure) = (fight.troop(id), &mut fight.state[id]);
        if acted && until < 10 && troop.moves_back && figure.vitals.stops_at == Tick::NEVER && !figure.conduct.spilled {
            let by = stride(figure, troop.walk) * (10 - until.max(0));
            figure.place.at += if figure.side == Side::First { -by } else { by };
            fight.tell(|_| Event::MovesBack { actor: id, by, from_segment: until + 1 });
        }
    }
}
