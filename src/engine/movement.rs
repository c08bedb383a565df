//! Movement along the line, segment by segment, and who comes into melee with whom.

use super::account::{Entry, say};
use super::aim::Query;
use super::event::{Event, Kind};
use super::moment::{Segment, Tick};
use super::state::{Id, Inches, REACH};
use super::{Fight, Observer};
use crate::dice::{Dice, Purpose, Slot};
use crate::rules::Deed;
use crate::scenario::Aim;
use crate::sides::Side;

/// A figure whose target is out of reach.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chase {
    id: Id,
    target: Id,
    /// 1 up the line, or -1.
    way: i32,
    pace: Inches,
    /// The first and last segments in which it moves.
    sets_off: i32,
    stops: i32,
    /// The segment in which the gap first falls to 10 feet; 0 until then.
    contact: u8,
    /// The place in the list of the target's own chase, if it has one.
    quarry: Option<u16>,
    step: Inches,
    taken: Inches,
}

impl Chase {
    pub fn new(id: Id) -> Self {
        Self { id, ..Self::default() }
    }

    /// Its speed as far as others need fear it.
    #[inline]
    fn speed(&self) -> Inches {
        if self.contact == 0 { self.pace } else { 0 }
    }
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    /// Plays out so many segments of movement, and settles which blows arrive.
    #[inline(never)]
    pub(super) fn close_in(&mut self, segments: i32) {
        // Moving by turns is played as two long segments: the winners', and the losers'.
        let segments = if self.moves_by_turns() { 2 } else { segments };
        let mut chases = std::mem::take(&mut self.chases);
        chases.sort_unstable_by_key(|chase| chase.id);
        for nth in 0..chases.len() {
            let id = chases[nth].id;
            let (figure, target) = (&self.state[id], self.state[id].target);
            let (way, pace) = ((self.state[target].place - figure.place).signum(), i32::from(figure.pace));
            // A drinker sets off in the segment after drinking.
            let drinking = if figure.stance.deed() == Deed::Potion { i32::from(figure.stance.delay()) + 1 } else { 0 };
            let (sets_off, stops, pace) = match segments {
                2 => (self.turn_to_move(id), self.turn_to_move(id), 10 * pace),
                _ => (drinking + if segments == 1 || pace == 0 { 1 } else { self.movement_starts(id) }, segments, pace),
            };
            let quarry = chases.binary_search_by_key(&target, |chase| chase.id).ok().map(|at| at as u16);
            chases[nth] = Chase { target, way, pace, sets_off, stops, quarry, ..chases[nth] };
            let figure = &mut self.state[id];
            (figure.sets_off, figure.pace) = (sets_off.min(11) as u8, pace.min(u16::MAX.into()) as u16);
        }
        let mut segment = 1;
        while segment <= segments {
            segment += self.stride_on(&chases, segment, segments);
            if segment <= segments {
                self.step(&mut chases, segment);
                segment += 1;
            }
        }
        self.state.moved = chases.iter().any(|chase| self.state[chase.id].place != self.state[chase.id].from);
        self.arrive(&chases, segments);
        self.chases = chases;
    }

    fn moves_by_turns(&self) -> bool {
        let options = &self.board.rules.options;
        options.movement.by_turns && (self.state.round > 0 || options.surprise.whole_round)
    }

    /// 1 if its side moves first, as both do on a tie, and else 2.
    fn turn_to_move(&self, id: Id) -> i32 {
        1 + i32::from(self.board.rules.options.initiative.beats(self.die(self.state[id].target), self.die(id)))
    }

    /// The segment at whose start everyone stands where an event finds them.
    pub(super) fn scene_of(&self, event: &Event) -> Segment {
        let (act, stance) = (event.act, self.state[event.actor].stance);
        let (before_moving, after_moving) = (Segment::whole(0), Segment::whole(11));
        match (act.kind, act.segment) {
            _ if self.moves_by_turns() => {
                Segment::whole(1 + self.turn_to_move(event.actor).max(stance.contact().into()))
            }
            (Kind::Blow, _) if self.state.round == 0 => after_moving,
            (_, _) if self.state.round == 0 => before_moving,
            (Kind::Blow, Segment::NONE)
                if self.board.rules.options.movement.strike_after_closing || stance.charge() =>
            {
                after_moving
            }
            // With no segment to go by, a first attack comes before anyone moves, and the rest after.
            (Kind::Blow | Kind::Shot, Segment::NONE) if act.pass == 1 || act.kind == Kind::Blow => before_moving,
            (_, Segment::NONE) => after_moving,
            // A blow may find those who arrive in its own segment.
            (Kind::Blow, segment) => Segment::whole(segment.rounded_up() + 1),
            (_, segment) => segment,
        }
    }

    /// Stops a figure where an event finds it.
    pub(super) fn halt(&mut self, id: Id, event: &Event) {
        let place = self.state.place_at(id, self.scene_of(event));
        let figure = &mut self.state[id];
        figure.charging &= figure.place == place;
        figure.place = place;
    }

    /// One who holds his ground, and whom nobody has come for, strikes at the first foe to come within reach.
    fn meet_any_arrival(&mut self, id: Id, chases: &[Chase], segments: i32) {
        let state = &self.state;
        let (foes, place) = (state[id].side.other(), state[id].place);
        let arrives = |foe: Id| {
            (1..=segments).find(|&segment| (state.place_at(foe, Segment::whole(segment + 1)) - place).abs() <= REACH)
        };
        let first = self.pools.get(Query::Arrivals { foes, place }, |ids| {
            let coming = || {
                chases
                    .iter()
                    .filter(|chase| state[chase.id].side == foes)
                    .filter_map(|chase| Some((chase.id, arrives(chase.id)?)))
            };
            let earliest = coming().map(|(_, segment)| segment).min();
            ids.extend(coming().filter(|&(_, segment)| Some(segment) == earliest).map(|(foe, _)| foe));
        });
        if !first.is_empty() {
            let foe = first[self.dice.pick(Slot::new(state.beat, Purpose::Target, id, 1), first.len() as u32) as usize];
            let contact = arrives(foe).unwrap_or(0) as u8;
            let figure = &mut self.state[id];
            (figure.target, figure.stance) = (foe, figure.stance.with_contact(contact));
        }
    }

    #[inline]
    fn still_to_go(&self, chase: &Chase) -> Inches {
        chase.way * (self.state[chase.target].place - self.state[chase.id].place) - REACH
    }

    /// Covers at once the segments in which nobody can yet arrive, and gives their number.
    #[inline]
    fn stride_on(&mut self, chases: &[Chase], segment: i32, last: i32) -> i32 {
        let mut clear = last + 1 - segment;
        for chase in chases.iter().filter(|chase| chase.contact == 0) {
            let quarry = chase.quarry.map(|at| &chases[usize::from(at)]);
            let to_go = self.still_to_go(chase);
            let covered =
                |clear: i32| chase.covers(segment, clear) + quarry.map_or(0, |quarry| quarry.covers(segment, clear));
            while clear > 0 && covered(clear) >= to_go {
                clear -= 1;
            }
        }
        for chase in chases {
            self.state[chase.id].place += chase.way * chase.covers(segment, clear);
        }
        clear
    }

    /// One segment in which someone may arrive. Two who rush together share the last of the gap.
    fn step(&mut self, chases: &mut [Chase], segment: i32) {
        for chase in chases.iter_mut() {
            chase.step = chase.covers(segment, 1).min(self.still_to_go(chase)).max(0);
        }
        for nth in 0..chases.len() {
            let chase = &chases[nth];
            let coming = chase
                .quarry
                .map(|at| &chases[usize::from(at)])
                .filter(|quarry| quarry.way != chase.way)
                .map_or(0, |quarry| quarry.step);
            let (to_go, both) = (self.still_to_go(chase), chase.step + coming);
            chases[nth].taken = if chase.step > 0 && both > to_go {
                (to_go as u64 * chase.step as u64).div_ceil(both as u64) as Inches
            } else {
                chase.step
            };
        }
        chases.iter().for_each(|chase| self.state[chase.id].place += chase.way * chase.taken);
        // Whoever counted on a target that stopped short makes up the difference.
        for chase in chases.iter_mut() {
            chase.step = (chase.covers(segment, 1) - chase.taken).min(self.still_to_go(chase)).max(0);
        }
        chases.iter().for_each(|chase| self.state[chase.id].place += chase.way * chase.step);
        for chase in chases.iter_mut().filter(|chase| chase.contact == 0) {
            chase.contact = if self.still_to_go(chase) <= 0 { segment as u8 } else { 0 };
        }
    }

    /// Gives each blow its segment of contact, and drops those that never arrive.
    fn arrive(&mut self, chases: &[Chase], segments: i32) {
        for chase in chases {
            let figure = &mut self.state[chase.id];
            figure.stance = figure.stance.with_contact(chase.contact);
        }
        // One who holds his ground, or whose own target is slow to come, meets the first to reach him.
        for chase in chases.iter().filter(|chase| chase.contact > 0) {
            let Some(quarry) = chase.quarry.map(|at| &chases[usize::from(at)]) else { continue };
            let is_free = self.is_free_to_choose(quarry.id);
            let aims_at_assailant = self.state[self.state[quarry.id].target].target == quarry.id;
            let foe = &mut self.state[quarry.id];
            let (own, stands) = (foe.stance.contact(), quarry.pace == 0);
            if is_free && (own == 0 || stands && (chase.contact < own || !aims_at_assailant)) {
                (foe.target, foe.stance) = (chase.id, foe.stance.with_contact(chase.contact));
            }
        }
        for chase in chases.iter().filter(|chase| chase.pace == 0) {
            if self.state[chase.id].stance.contact() == 0 && self.is_free_to_choose(chase.id) {
                self.meet_any_arrival(chase.id, chases, segments);
            }
        }
        let strikes_after_closing = self.board.rules.options.movement.strike_after_closing;
        for chase in chases {
            let (figure, target) = (&self.state[chase.id], &self.state[self.state[chase.id].target]);
            let contact = figure.stance.contact();
            let charge_ends_here = target.charging && !(1..contact).contains(&target.stance.contact());
            let charge = contact > 0 && (figure.charging || charge_ends_here);
            let is_blow = figure.stance.deed() == Deed::Blow;
            let figure = &mut self.state[chase.id];
            figure.stance = figure.stance.with_charge(charge && is_blow);
            // Closing takes the round: neither party strikes until the next (DMG 66).
            figure.turn.idle |= is_blow && (contact == 0 || !charge && !strikes_after_closing);
            if O::WATCHING {
                self.tell_of_movement(chase, segments);
            }
        }
    }

    fn is_free_to_choose(&self, id: Id) -> bool {
        !matches!(self.aim(id), Aim::Named(foe) if foe == usize::from(self.state[self.state[id].target].troop))
    }

    fn tell_of_movement(&mut self, chase: &Chase, segments: i32) {
        let (id, figure) = (chase.id, self.state[chase.id]);
        let feet = |inches: Inches| (f64::from(inches.abs()) / 12.0).round();
        let (actor, target, contact) = (self.name(id), self.name(chase.target), chase.contact);
        if figure.place != figure.from {
            let span = match segments {
                1 => [self.state.beat as u8; 2],
                2 => [figure.sets_off; 2],
                _ => [figure.sets_off, if contact > 0 { contact } else { 10 }],
            };
            let during = match span {
                _ if segments == 2 => "in its side's movement phase".to_owned(),
                [first, last] if first == last => format!("in segment {first}"),
                [first, last] => format!("in segments {first} to {last}, at {} feet a segment,", feet(chase.pace)),
            };
            let ends = match contact {
                0 => format!("is still {} feet off", feet(self.gap(id, chase.target))),
                _ if contact > span[1] => "waits to be met".to_owned(),
                _ => "comes within reach".to_owned(),
            };
            let (verb, gone) = (if figure.charging { "charges" } else { "moves" }, feet(figure.place - figure.from));
            let text = format!("{actor} {verb} {gone} feet towards {target} {during} and {ends}.");
            let (segments, stage) = (Some(span).filter(|_| segments != 2), if segments == 1 { 0 } else { span[0] });
            let entry = Entry::Move {
                round: self.state.round,
                actor: actor.clone(),
                charges: figure.charging,
                segments,
                stage,
                feet: gone,
                text,
            };
            self.observer.account().into_iter().for_each(|account| account.entries.push(entry.clone()));
        } else if chase.pace == 0 {
            say!(
                self,
                "{actor} {}.",
                if figure.stance.set() { "sets a weapon against a charge" } else { "stands and waits" }
            );
        }
        if segments > 1 && figure.turn.idle && !figure.turn.behind && figure.stance.deed() == Deed::Blow {
            let why = if figure.stance.contact() > 0 {
                "closing without a charge takes the round"
            } else {
                "no foe comes within reach"
            };
            say!(self, "{actor} strikes no blow: {why}.");
        }
    }

    /// Those who wish to spend what is left of the round in backing towards their own side, once they
    /// have acted and the last blow at them has fallen.
    #[cold]
    pub(super) fn move_back(&mut self) {
        let mut busy_until = vec![(false, 0); self.state.figures.len()];
        for event in self.state.events.iter().filter(|event| event.act.kind.is_act()) {
            let segment = event.act.segment.number().map_or(10, |_| event.act.segment.rounded_up());
            busy_until[usize::from(event.actor)].0 = true;
            for id in [event.actor, event.target].into_iter().take(if event.act.kind == Kind::Blow { 2 } else { 1 }) {
                busy_until[usize::from(id)].1 = segment.max(busy_until[usize::from(id)].1);
            }
        }
        for ((acted, until), id) in busy_until.into_iter().zip(0..) {
            let (troop, figure) = (self.troop(id), &self.state[id]);
            if acted && until < 10 && troop.moves_back && figure.stops_at == Tick::NEVER && !figure.spilled {
                let inches = self.stride(id, troop.walk) * (10 - until.max(0));
                let figure = &mut self.state[id];
                figure.place += if figure.side == Side::First { -inches } else { inches };
                figure.steady = false;
                say!(self, "{} moves back {} feet, from segment {}.", self.name(id), inches / 12, until + 1);
            }
        }
    }

    /// Whether its target is, or has this round been, within its reach.
    pub(super) fn has_arrived(&self, id: Id) -> bool {
        let figure = &self.state[id];
        figure.stance.contact() > 0 || (figure.from - self.state[figure.target].from).abs() <= REACH
    }

    /// Marks who is in melee this round, and from which segment.
    #[inline(never)]
    pub(super) fn join_melee(&mut self) {
        for nth in 0..self.state.standing.len() {
            let id = self.state.standing[nth];
            let figure = &self.state[id];
            if figure.stance.deed() != Deed::Blow || figure.turn.behind || !(figure.steady || self.has_arrived(id)) {
                continue;
            }
            let (target, contact) = (figure.target, figure.stance.contact());
            let earlier = |joined: Option<u8>| Some(joined.map_or(contact, |joined| joined.min(contact)));
            self.state[id].turn.joined = earlier(self.state[id].turn.joined);
            let foe = &mut self.state[target];
            if !foe.stance.engaged() || foe.turn.joined > Some(contact) {
                foe.turn.assailant = id;
            }
            (foe.turn.joined, foe.stance) = (earlier(foe.turn.joined), foe.stance.with_engaged(true));
        }
    }
}

impl Chase {
    /// How far it could go in so many segments, starting with `segment`.
    #[inline]
    fn covers(&self, segment: i32, segments: i32) -> Inches {
        self.speed() * ((segment + segments).min(self.stops + 1) - segment.max(self.sets_off)).max(0)
    }
}
