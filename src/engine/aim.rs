//! Choosing a target, and finding room to strike at it.

use super::account::say;
use super::moment::{Segment, Tick};
use super::state::{Figure, Id, Inches, REACH, State};
use super::{Board, Fight, Observer};
use crate::dice::{Dice, Purpose, Slot};
use crate::scenario::{Aim, Scenario};
use crate::sides::{BySide, Side};
use crate::tables::Size;

const FEW: usize = 8;

/// The room around any figure. An attacker takes up a share of it.
pub const ROOM: u8 = 24;

/// The share that an attacker takes, from how many of its size fit round the target (DMG 69).
#[inline]
pub fn share(attacker: Size, target: Size) -> u8 {
    const fn of(fit: [u8; 3]) -> [u8; 3] {
        [ROOM / fit[0], ROOM / fit[1], ROOM / fit[2]]
    }
    const SHARES: [[u8; 3]; 3] = [of([6, 4, 2]), of([8, 6, 4]), of([12, 8, 6])];
    SHARES[target as usize - 1][attacker as usize - 1]
}

/// Whether a side has more strikers than could fit round one of its foes.
pub fn can_crowd(scenario: &Scenario) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let smallest =
            scenario.on_side(side.other()).map(|foe| foe.size).min_by_key(|&size| size as u8).unwrap_or(Size::Large);
        let strikers = scenario.on_side(side).filter(|one| one.melee.is_some());
        strikers.map(|one| one.count * usize::from(share(one.size, smallest))).sum::<usize>() > ROOM.into()
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    Within(Inches),
    Nearest,
    Any,
}

/// What a list of figures was gathered for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Targets { foes: Side, place: Inches, aim: Aim, range: Range },
    Redirect { foes: Side, place: Inches, range: Inches, tick: Tick, aim: Aim, sweeping: bool },
    Melee { place: Inches, tick: Tick },
    Arrivals { foes: Side, place: Inches },
}

/// Lists of candidates. Those who stand together ask the same question, so each is kept for a
/// while, and a round's cost grows with the figures and not with their square.
#[derive(Default)]
pub struct Pools {
    known: Vec<(Query, std::ops::Range<usize>)>,
    ids: Vec<Id>,
    /// For each side and size of attacker, that no foe has room left.
    full: [[bool; 3]; 2],
}

impl Pools {
    const MOST_KEPT: usize = 24;

    #[inline]
    pub fn clear(&mut self) {
        self.known.clear();
        self.ids.clear();
        self.full = Default::default();
    }

    #[inline]
    pub fn get(&mut self, query: Query, gather: impl FnOnce(&mut Vec<Id>)) -> &[Id] {
        if let Some((_, range)) = self.known.iter().rfind(|(known, _)| *known == query) {
            return &self.ids[range.clone()];
        }
        if self.known.len() == Self::MOST_KEPT {
            self.known.clear();
            self.ids.clear();
        }
        let start = self.ids.len();
        gather(&mut self.ids);
        self.known.push((query, start..self.ids.len()));
        &self.ids[start..]
    }
}

/// Keeps, of the figures from `start` on, those that pass a test, without a branch.
#[inline]
fn keep(ids: &mut Vec<Id>, start: usize, test: impl Fn(Id) -> bool) {
    let (mut kept, list) = (start, &mut ids[..]);
    for nth in start..list.len() {
        list[kept] = list[nth];
        kept += usize::from(test(list[kept]));
    }
    ids.truncate(kept);
}

/// Keeps those with the lowest key.
#[inline]
fn keep_least<K: Ord + Copy>(ids: &mut Vec<Id>, start: usize, key: impl Fn(Id) -> K) {
    if let Some(least) = ids[start..].iter().map(|&id| key(id)).min() {
        keep(ids, start, |id| key(id) == least);
    }
}

/// Keeps those that best suit an aim.
fn keep_aimed_at(ids: &mut Vec<Id>, start: usize, aim: Aim, board: &Board, state: &State) {
    match aim {
        Aim::Named(troop) => keep_least(ids, start, |foe| usize::from(state[foe].troop) != troop),
        Aim::Casters => keep_least(ids, start, |foe| !board.has_spells(&state[foe])),
        Aim::Weakest => keep_least(ids, start, |foe| state[foe].hp),
        Aim::Random => {}
    }
}

impl State {
    /// Where a figure is as a segment begins.
    #[inline]
    pub(super) fn place_at(&self, id: Id, segment: Segment) -> Inches {
        let Figure { from, place, pace, sets_off, .. } = self[id];
        if from == place {
            return place;
        }
        let gone =
            (i32::from(pace) * (segment.rounded_up().min(11) - i32::from(sets_off)).max(0)).min((place - from).abs());
        from + gone * (place - from).signum()
    }
}

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    #[inline]
    pub(super) fn gap(&self, one: Id, other: Id) -> Inches {
        (self.state[one].place - self.state[other].place).abs()
    }

    /// Whom its orders are to aim at this round.
    #[inline]
    pub(super) fn aim(&self, id: Id) -> Aim {
        self.troop(id).orders.aim(self.state.round.max(1).into())
    }

    pub(super) fn all_in_reach(&self) -> bool {
        let BySide([(low, high), (foe_low, foe_high)]) = BySide::with(|side| {
            self.figures(side).fold((Inches::MAX, Inches::MIN), |(low, high), (_, figure)| {
                (low.min(figure.place), high.max(figure.place))
            })
        });
        high - foe_low <= REACH && foe_high - low <= REACH
    }

    #[inline]
    fn pick_from(dice: &mut D, slot: Slot, pool: &[Id]) -> Option<Id> {
        (!pool.is_empty()).then(|| pool[dice.pick(slot, pool.len() as u32) as usize])
    }

    /// A foe at random from those in range that best suit the aim.
    #[inline]
    pub(super) fn choose(&mut self, id: Id, aim: Aim, range: Range) -> Option<Id> {
        let (state, figure) = (&self.state, &self.state[id]);
        let foes = state.on_side(figure.side.other());
        let has_preferences =
            aim != Aim::Random || state.round == 0 || self.board.can_crowd && range == Range::Within(REACH);
        if has_preferences || foes.len() > FEW || O::WATCHING {
            return self.choose_from_a_pool(id, aim, range);
        }
        // A few foes are quicker looked over afresh, and without a branch.
        let gap = |foe: Id| (state[foe].place - figure.place).abs();
        let most = match range {
            Range::Within(most) => most,
            Range::Nearest => foes.iter().map(|&foe| gap(foe)).min()?,
            Range::Any => Inches::MAX,
        };
        let (mut near, mut count) = ([0; FEW], 0);
        for &foe in foes {
            near[count % FEW] = foe;
            count += usize::from(gap(foe) <= most);
        }
        Self::pick_from(&mut self.dice, Slot::new(state.beat, Purpose::Target, id, 0), &near[..count])
    }

    #[inline(never)]
    fn choose_from_a_pool(&mut self, id: Id, aim: Aim, range: Range) -> Option<Id> {
        let (board, state, slot) = (self.board, &self.state, self.slot(Purpose::Target, id, 0));
        let (foes, place) = (state[id].side.other(), if range == Range::Any { 0 } else { state[id].place });
        let pool = self.pools.get(Query::Targets { foes, place, aim, range }, |ids| {
            let start = ids.len();
            let gap = |foe: Id| (state[foe].place - place).abs();
            let most = if let Range::Within(most) = range { most } else { Inches::MAX };
            ids.extend_from_slice(state.on_side(foes));
            keep(ids, start, |foe| gap(foe) <= most);
            // One who is safe from surprise, or stuck behind his friends, is the last resort.
            if state.round == 0 || board.can_crowd && range == Range::Within(REACH) {
                keep_least(ids, start, |foe| {
                    state[foe].sheltered || range == Range::Within(REACH) && state[foe].turn.behind
                });
            }
            // Of foes out of reach, the weakest is sought among the nearest, and not the other way about.
            if range == Range::Nearest && aim == Aim::Weakest {
                keep_least(ids, start, gap);
            }
            keep_aimed_at(ids, start, aim, board, state);
            if range == Range::Nearest {
                keep_least(ids, start, gap);
            }
        });
        let target = Self::pick_from(&mut self.dice, slot, pool)?;
        if self.harmless && pool.len() > 1 {
            say!(self, "{} picks {} at random.", self.name(id), self.name(target));
        }
        Some(target)
    }

    /// A named foe is sought out wherever it is; otherwise those in reach come first.
    pub(super) fn choose_for_melee(&mut self, id: Id, aim: Aim) -> Id {
        let side = self.state[id].side;
        let is_afar = |troop: usize| {
            let mut members = self.board.troops[troop]
                .members
                .clone()
                .filter(|&foe| self.state[foe].side != side && self.state[foe].out_at == Tick::NEVER)
                .peekable();
            members.peek().is_some() && members.all(|foe| self.gap(id, foe) > REACH)
        };
        let near = if matches!(aim, Aim::Named(troop) if is_afar(troop)) {
            None
        } else {
            self.choose(id, aim, Range::Within(REACH))
        };
        near.or_else(|| self.choose(id, aim, Range::Nearest)).unwrap_or(id)
    }

    /// Takes a place around the target, if one is left.
    #[inline]
    pub(super) fn take_room(&mut self, id: Id, target: Id) -> bool {
        let taken = self.state[target].crowding + share(self.state[id].guard.size, self.state[target].guard.size);
        if taken <= ROOM {
            self.state[target].crowding = taken;
        }
        taken <= ROOM
    }

    /// The target if there is room at it, and else another foe.
    #[inline]
    pub(super) fn find_room(&mut self, id: Id, target: Id) -> Option<Id> {
        if !self.board.can_crowd || self.take_room(id, target) { Some(target) } else { self.squeeze_in(id, target) }
    }

    /// The next foe along with room: one no farther than the target if there is any, or else the
    /// rest run on.
    pub(super) fn squeeze_in(&mut self, id: Id, target: Id) -> Option<Id> {
        let Figure { side, guard, .. } = self.state[id];
        if self.pools.full[side as usize][guard.size as usize - 1] {
            return None;
        }
        let foes = self.state.on_side(side.other());
        let (before, after) = foes.split_at(foes.partition_point(|&foe| foe < target));
        let mut open = after
            .iter()
            .chain(before)
            .copied()
            .filter(|&foe| self.state[foe].crowding + share(guard.size, self.state[foe].guard.size) <= ROOM);
        let near = self.gap(id, target).max(REACH);
        let found = open
            .clone()
            .find(|&foe| self.gap(id, foe) <= near)
            .or_else(|| open.by_ref().min_by_key(|&foe| self.gap(id, foe)));
        self.pools.full[side as usize][guard.size as usize - 1] = found.is_none();
        found.filter(|&foe| self.take_room(id, foe))
    }

    /// Another foe for an attack whose target fell at an earlier moment.
    #[inline(never)]
    pub(super) fn redirect(&mut self, id: Id, tick: Tick, (segment, range): (Segment, Inches), nth: u32) -> Option<Id> {
        let (state, slot) = (&self.state, self.slot(Purpose::Redirect, id, nth));
        let (foes, place) = (state[id].side.other(), state.place_at(id, segment));
        let open = |foe: Id| {
            state[foe].stands_at(tick) & !state[foe].sheltered & ((state.place_at(foe, segment) - place).abs() <= range)
        };
        // The rest of its attacks follow the first one that was turned aside.
        let last = state[id].target;
        if state[last].side == foes && open(last) {
            return Some(last);
        }
        let (board, aim, sweeping) = (self.board, self.aim(id), state[id].stance.sweep());
        let pool = self.pools.get(Query::Redirect { foes, place, range, tick, aim, sweeping }, |ids| {
            let start = ids.len();
            ids.extend_from_slice(state.on_side(foes));
            keep(ids, start, open);
            if sweeping {
                keep_least(ids, start, |foe| !board.troops[usize::from(state[foe].troop)].is_swept);
            }
            if board.can_crowd && range == REACH {
                keep_least(ids, start, |foe| state[foe].turn.behind);
            }
            keep_aimed_at(ids, start, aim, board, state);
        });
        let target = Self::pick_from(&mut self.dice, slot, pool)?;
        self.state[id].target = target;
        Some(target)
    }
}
