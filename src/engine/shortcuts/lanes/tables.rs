//! The tables, packed for the lanes; and which fights those can play.

use super::kernel::{Brawlers, NEVER};
use crate::engine::questions::{View, room};
use crate::engine::shortcuts::support;
use crate::engine::shortcuts::tables::{Chances, MOST_RANKS, Tables, Timing};
use crate::engine::state::{State, Status};
use crate::engine::tables::{Id, MOST_PAIRS, Needs};
use crate::engine::tactics::Policy;
use crate::engine::trial::Setup;
use crate::limits;
use crate::scenario::Aim;
use crate::sides::{BySide, Side};

/// A lane's work grows with the square of the figures, and with their blows. Past these, one trial at a time is the quicker.
pub const MOST_FIGURES: usize = 16;
const MOST_BLOWS: usize = 48;

// Who acts first is measured between troops.
const _: () = assert!(MOST_FIGURES * MOST_FIGURES <= MOST_PAIRS);
// A lane keeps the fallen as bits of one number.
const _: () = assert!(MOST_RANKS < NEVER as usize && MOST_FIGURES <= Brawlers::BITS as usize);

/// One attack by one troop on another, on one fall of the dice, packed so that a lane fetches it whole.
/// From the lowest bits up: its rank, its dice, the d20 that it needs, where its damage starts, and in how many ways.
#[derive(Clone, Copy)]
pub struct PackedAttack(u64);

// Which of the actor's dice it uses is kept as the routine and then the part of that.
const _: () = assert!(limits::ATTACKS <= 1 << 4);

impl PackedAttack {
    pub const NONE: Self = Self(NEVER as u64 | 1 << 48);

    fn new(Chances { needed, damage, ways, .. }: Chances) -> Self {
        Self(u64::from(needed) << 27 | u64::from(damage) << 32 | u64::from(ways) << 48)
    }

    fn timed(self, Timing { rank, nth }: Timing) -> Self {
        Self(self.0 | u64::from(nth) << 15 | u64::from(rank))
    }

    /// Counted from 1.
    #[inline(always)]
    pub fn rank(self) -> u16 {
        self.0 as u16 & NEVER
    }

    #[inline(always)]
    pub fn nth(self) -> u32 {
        (self.0 >> 15 & 0xfff) as u32
    }

    #[inline(always)]
    pub fn ways(self) -> u32 {
        (self.0 >> 48) as u32
    }

    /// Where in [`Tables::damage`] to look, given its two dice, each counted from 0.
    #[inline(always)]
    pub fn place_of_damage(self, [d20, way]: [u64; 2]) -> u64 {
        let hits = d20 as i64 >= (self.0 >> 27 & 0x1f) as i64;
        ((self.0 >> 32 & 0xffff) + way) & u64::from(hits).wrapping_neg()
    }
}

/// A figure as the lanes know it. They number the figures in the order of the two lines.
pub struct Brawler {
    pub id: Id,
    pub side: Side,
    pub roller: u16,
    /// Its troop's first row in the tables; its initiative die picks the row from there.
    pub first_row: u16,
    /// The most attacks that it ever makes in a round.
    pub attacks: usize,
    /// The one foe that it strikes at while that foe stands.
    pub named: Option<u16>,
    troop: usize,
    /// The most room that it can take up around a foe.
    bulk: u8,
}

impl Brawler {
    /// `None` if it may ever do more than strike, or has an aim that the lanes cannot follow.
    fn new(view @ View { encounter, state }: View, policy: &Policy, id: Id) -> Option<Self> {
        let (figure, troop) = (&state[id], view.troop(id));
        let is_fresh = figure.vitals.hp == figure.vitals.full_hp && figure.vitals.hp <= i16::MAX.into();
        let is_choosy = troop.melee.as_ref().is_some_and(|weapon| weapon.may_be_useless);
        if !is_fresh || is_choosy || !support::is_plain(view, id, Needs::empty()) {
            return None;
        }
        let named = match support::only_strikes(view, policy, id)?.aim {
            Aim::Named(other) if encounter.troops[usize::from(other)].side != figure.side => {
                let members = Some(&encounter.troops[usize::from(other)].members).filter(|own| own.len() == 1)?;
                Some(state.everyone().position(|id| id == members.start)? as u16)
            }
            Aim::Random | Aim::Named(_) => None,
            Aim::Casters | Aim::Weakest | Aim::Chosen(..) => return None,
        };
        let foes = state.foes(id).iter().filter(|_| troop.melee.is_some());
        Some(Self {
            id,
            side: figure.side,
            roller: figure.roller,
            first_row: figure.troop * encounter.rules.options.initiative.die.sides as u16,
            attacks: 0,
            named,
            troop: figure.troop.into(),
            bulk: foes.map(|&foe| room::share(figure.size, &state[foe])).max().unwrap_or(0),
        })
    }
}

pub struct LaneTables {
    pub shared: Tables,
    pub brawlers: Vec<Brawler>,
    /// Each side's places among the brawlers.
    pub sides: BySide<Vec<u16>>,
    pub whole_sides: BySide<Brawlers>,
    /// The actor of each blow that a round may hold.
    pub strikers: Vec<u16>,
    /// For a figure's first attack, its second and so on: the attack in each cell. Each is as long as a power of two.
    pub attacks: Vec<Vec<PackedAttack>>,
    /// By figure, its place among the brawlers.
    pub places: Vec<u16>,
}

impl LaneTables {
    /// `None` unless the fight is small, and from first to last nothing but blows from the front.
    pub fn new(Setup { encounter, policy, opening, .. }: &Setup) -> Option<Self> {
        let suits = encounter.size() <= MOST_FIGURES
            && support::OF_ANY_BRAWL.contains(encounter.needs)
            && encounter.rules.timing.last_distinct_round == 0
            && opening.figures.iter().all(|figure| figure.vitals.status == Status::Standing)
            && support::needs_of_the_state(opening).is_empty()
            && support::are_all_in_reach(opening, opening.everyone());
        let start = View { encounter, state: &State { round: 1, ..Some(opening).filter(|_| suits)?.clone() } };
        let brawlers: Vec<Brawler> =
            opening.everyone().map(|id| Brawler::new(start, policy, id)).collect::<Option<_>>()?;
        let mut places = vec![0; brawlers.len()];
        brawlers.iter().zip(0..).for_each(|(brawler, place)| places[usize::from(brawler.id)] = place);
        let sides: BySide<Vec<u16>> =
            BySide::with(|side| opening.lines[side].iter().map(|&id| places[usize::from(id)]).collect());
        let mut tables = Self {
            shared: Tables::new(encounter, opening)?,
            whole_sides: BySide::with(|side| sides[side].iter().fold(0, |bits, place| bits | 1 << place)),
            sides,
            brawlers,
            places,
            strikers: Vec::new(),
            attacks: Vec::new(),
        };
        tables.pack();
        let is_simple = tables.strikers.len() <= MOST_BLOWS
            && tables.shared.tended.is_empty()
            && Side::BOTH.into_iter().all(|side| tables.meets_only_fronts(start, side))
            && Side::BOTH.into_iter().any(|side| tables.can_always_wound(start, side));
        is_simple.then_some(tables)
    }

    /// One brawler's attack on another, by the number of its dice.
    pub fn attack(&self, actor: usize, foe: usize, nth: u32) -> PackedAttack {
        PackedAttack::new(self.chances(self.brawlers[actor].troop, nth as u16, self.brawlers[foe].troop))
    }

    fn chances(&self, troop: usize, nth: u16, foe: usize) -> Chances {
        self.shared.chances[self.shared.place(troop, nth, foe)]
    }

    fn pack(&mut self) {
        let cells = self.shared.cells();
        for cell in 0..cells {
            let ([troop, foe], timings) = (self.shared.troops_of(cell), self.shared.timings(cell));
            let most = timings.len().max(self.attacks.len());
            self.attacks.resize_with(most, || vec![PackedAttack::NONE; cells.next_power_of_two()]);
            for (nth, &timing) in timings.iter().enumerate() {
                self.attacks[nth][cell] = PackedAttack::new(self.chances(troop, timing.nth, foe)).timed(timing);
            }
            for brawler in self.brawlers.iter_mut().filter(|brawler| brawler.troop == troop) {
                brawler.attacks = timings.len().max(brawler.attacks);
            }
        }
        let blows = |(brawler, place): (&Brawler, u16)| std::iter::repeat_n(place, brawler.attacks);
        self.strikers = self.brawlers.iter().zip(0..).flat_map(blows).collect();
    }

    fn of_side(&self, side: Side) -> impl Iterator<Item = &Brawler> {
        self.brawlers.iter().filter(move |own| own.side == side)
    }

    /// Whether a whole side could set on any one foe, and none be crowded out, find a flank, or get past a shield.
    fn meets_only_fronts(&self, view: View, side: Side) -> bool {
        let (encounter, in_all) = (view.encounter, |own: fn(&Brawler) -> usize| self.of_side(side).map(own).sum());
        let has_room = usize::from(encounter.even_room[side.other()]) >= in_all(|own| own.bulk.into());
        let mut shields = self.of_side(side.other()).map(|foe| usize::from(view.troop(foe.id).shield_stops));
        (has_room || !encounter.needs.intersects(Needs::CROWD))
            && shields.all(|stops| stops == 0 || stops >= in_all(|own| own.attacks))
    }

    /// Whether each of a side can wound any foe, so that the fight can never come to a deadlock.
    fn can_always_wound(&self, view: View, side: Side) -> bool {
        self.of_side(side).all(|own| {
            let weapon = view.troop(own.id).melee.as_ref().filter(|_| own.attacks > 0);
            let parts = 0..weapon.map_or(0, |weapon| weapon.attacks.len() as u16);
            let could_wound =
                |foe: usize| parts.clone().any(|part| self.chances(own.troop, part << 8, foe).could_wound);
            self.of_side(side.other()).all(|foe| could_wound(foe.troop))
        })
    }
}
