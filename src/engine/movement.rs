//! Movement along the line, segment by segment, and who comes into melee with whom.

use super::account::{Entry, say};
use super::moment::Tick;
use super::state::{Id, Inches, Kind, REACH};
use super::{Fight, Observer};
use crate::dice::Dice;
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
    sets_off: i32,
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
        let mut chases = std::mem::take(&mut self.chases);
        chases.sort_unstable_by_key(|chase| chase.id);
        for nth in 0..chases.len() {
            let id = chases[nth].id;
            let (figure, target) = (&self.state[id], self.state[id].target);
            let (way, pace) = ((self.state[target].place - figure.place).signum(), figure.pace.into());
            // A drinker sets off in the segment after drinking.
            let drinking = if figure.stance.deed() == Deed::Potion { i32::from(figure.stance.delay()) + 1 } else { 0 };
            let sets_off = drinking + if segments == 1 || pace == 0 { 1 } else { self.movement_starts(id) };
            let quarry = chases.binary_search_by_key(&target, |chase| chase.id).ok().map(|at| at as u16);
            chases[nth] = Chase { target, way, pace, sets_off, quarry, ..chases[nth] };
            self.state[id].sets_off = sets_off.min(11) as u8;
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
            let is_free = !matches!(self.troop(quarry.id).orders.aim(self.state.round.max(1).into()), Aim::Named(_));
            let aims_at_assailant = self.state[self.state[quarry.id].target].target == quarry.id;
            let foe = &mut self.state[quarry.id];
            let (own, stands) = (foe.stance.contact(), quarry.pace == 0);
            if is_free && (own == 0 || stands && (chase.contact < own || !aims_at_assailant)) {
                (foe.target, foe.stance) = (chase.id, foe.stance.with_contact(chase.contact));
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

    fn tell_of_movement(&mut self, chase: &Chase, segments: i32) {
        let (id, figure) = (chase.id, self.state[chase.id]);
        let feet = |inches: Inches| (f64::from(inches.abs()) / 12.0).round();
        let (actor, target, contact) = (self.name(id), self.name(chase.target), chase.contact);
        if figure.place != figure.from {
            let free_segment = (segments == 1).then_some(self.state.beat as u8);
            let span =
                free_segment.map_or([figure.sets_off, if contact > 0 { contact } else { 10 }], |segment| [segment; 2]);
            let during = if span[0] == span[1] {
                format!("in segment {}", span[0])
            } else {
                format!("in segments {} to {}", span[0], span[1])
            };
            let ends = if contact > 0 {
                "comes within reach".to_owned()
            } else {
                format!("is still {} feet off", feet(self.gap(id, chase.target)))
            };
            let (verb, gone) = (if figure.charging { "charges" } else { "moves" }, feet(figure.place - figure.from));
            let text = format!(
                "{actor} {verb} {gone} feet towards {target} {during}, at {} feet a segment, and {ends}.",
                feet(chase.pace)
            );
            let entry = Entry::Move {
                round: self.state.round,
                actor: actor.clone(),
                charges: figure.charging,
                segments: span,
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
        self.speed() * (segment + segments - segment.max(self.sets_off)).max(0)
    }
}
