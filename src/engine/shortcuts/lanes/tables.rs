//! The tables that a brawl is played from, all filled in by asking the plain rules.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::kernel::{Brawlers, NEVER};
use crate::engine::questions::timing::{Case, Moments, Particulars};
use crate::engine::questions::{View, odds, reach, room, spellwork, timing};
use crate::engine::shortcuts::support;
use crate::engine::state::{Act, ActKind, Approach, Intent, State, Status};
use crate::engine::tables::{Attack, Edge, Encounter, Id, MOST_PAIRS, Needs, TimingKey, Troop};
use crate::engine::tactics::Policy;
use crate::engine::trial::Setup;
use crate::formula::Formula;
use crate::limits;
use crate::rules::{Activity, Fact};
use crate::scenario::Aim;
use crate::sides::{BySide, Side};

/// What an encounter may need and still be played in lanes once it has come down to a brawl.
const SUPPORTED: Needs = Needs::PRELUDE
    .union(Needs::EARLY_TRIGGERS)
    .union(Needs::CROWD)
    .union(Needs::MELEE_LINKS)
    .union(Needs::CHANGING_WEAPONS)
    .union(Needs::PLANS)
    .union(Needs::WEAKEST)
    .union(Needs::BLEEDING)
    .union(Needs::SHIELDS)
    .union(Needs::FULL_HIT_POINTS);

/// A lane's work grows with the square of the figures, and with their blows. Past these, and past
/// tables that take longer to fill than they save, the plain engine is the quicker.
pub const MOST_FIGURES: usize = 16;
const MOST_BLOWS: usize = 48;
const MOST_CELLS: usize = 1 << 16;
const MOST_CASES: usize = 20_000;
const MOST_RANKS: usize = 2_000;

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

    fn new(needed: i32, damage: u16, ways: u16) -> Self {
        Self((needed.clamp(1, 21) as u64 - 1) << 27 | u64::from(damage) << 32 | u64::from(ways) << 48)
    }

    fn timed(self, rank: u32, nth: u32) -> Self {
        Self(self.0 | u64::from(nth) << 15 | u64::from(rank + 1))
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

    /// Where in [`LaneTables::damage`] to look, given its two dice, each counted from 0.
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
    /// Its aim, if the lanes can follow it.
    aim: Option<Aim>,
    /// The most room that it can take up around a foe.
    bulk: u8,
}

impl Brawler {
    fn new(Setup { encounter, policy, opening: start, .. }: &Setup, id: Id, faces: u16) -> Self {
        let (figure, troop) = (&start[id], encounter.troop(id));
        let aim = policy.orders(figure.troop).aim(usize::MAX);
        let named = match aim {
            Aim::Random => Some(None),
            Aim::Named(other) => {
                let members = &encounter.troops[usize::from(other)].members;
                let place = start.everyone().position(|id| id == members.start).map(|place| place as u16);
                if start[members.start].side == figure.side {
                    Some(None)
                } else {
                    Some(place).filter(|_| members.len() == 1)
                }
            }
            Aim::Casters | Aim::Weakest | Aim::Chosen(..) => None,
        };
        let foes = start.lines[figure.side.other()].iter().filter(|_| troop.melee.is_some());
        Self {
            id,
            side: figure.side,
            roller: figure.roller,
            first_row: figure.troop * faces,
            attacks: 0,
            named: named.flatten(),
            troop: figure.troop.into(),
            aim: named.map(|_| aim).filter(|_| troop.melee.is_some() || troop.missile.is_none()),
            bulk: foes.map(|&foe| room::share(figure.size, &start[foe])).max().unwrap_or(0),
        }
    }

    /// Whether the figure is just as the tables have it, and has no magic to weigh.
    fn is_plain(&self, view: View) -> bool {
        let figure = &view.state[self.id];
        self.aim.is_some()
            && figure.conditions == view.troop(self.id).conditions
            && !spellwork::has_magic_left(view, self.id)
            && support::needs_of(figure).is_empty()
    }

    /// Whether it has nothing left to do but strike.
    fn only_strikes(&self, view: View, policy: &Policy) -> bool {
        let (troop, Some(declaration)) = (view.troop(self.id), policy.declare_at_once(view, self.id)) else {
            return false;
        };
        declaration.stands
            && match declaration.intent {
                Intent::Strike(
                    Approach::Best | Approach::Charge | Approach::Close | Approach::Hold | Approach::Set,
                ) => troop.melee.as_ref().is_some_and(|weapon| !weapon.may_be_useless),
                Intent::Nothing => troop.melee.is_none(),
                Intent::Strike(Approach::Sneak)
                | Intent::GoOn
                | Intent::Shoot
                | Intent::Cast(_)
                | Intent::MoveUp(_)
                | Intent::BackOff(_)
                | Intent::TurnUndead
                | Intent::Rouse
                | Intent::Bind
                | Intent::Parry
                | Intent::Flee
                | Intent::Parley => false,
            }
    }
}

pub struct LaneTables {
    pub brawlers: Vec<Brawler>,
    /// Each side's places among the brawlers.
    pub sides: BySide<Vec<u16>>,
    pub whole_sides: BySide<Brawlers>,
    /// The actor of each blow that a round may hold.
    pub strikers: Vec<u16>,
    /// For a figure's first attack, its second and so on: the attack by the round's place in the
    /// period, then the actor's row, then the target's. Each is as long as a power of two.
    pub attacks: Vec<Vec<PackedAttack>>,
    /// Entry 0 is a miss.
    pub damage: Box<[u16; 1 << 16]>,
    pub faces: u16,
    /// Troops times faces.
    pub width: u16,
    pub period: u16,
    /// What one who is down loses each round.
    pub bleeds: u16,
    /// The fight is never anything but a brawl.
    pub from_the_start: bool,
    /// Each attack of each troop on each other, without its timing.
    untimed: Vec<Vec<Vec<PackedAttack>>>,
    /// By figure, its place among the brawlers.
    pub places: Vec<u16>,
}

impl LaneTables {
    /// `None` if this scenario or ruleset has more to it than the lanes can play.
    pub fn new(setup @ Setup { encounter, policy, opening, .. }: &Setup) -> Option<Self> {
        let (faces, period) = (encounter.rules.options.initiative.die.sides as u16, encounter.period);
        let width = faces.saturating_mul(encounter.troops.len() as u16);
        let is_small = encounter.size() <= MOST_FIGURES
            && u64::from(width).pow(2) * u64::from(period) <= MOST_CELLS as u64
            && opening.figures.iter().all(|figure| figure.vitals.full_hp <= i16::MAX.into());
        let are_all_there = opening.figures.iter().all(|figure| figure.vitals.status == Status::Standing);
        if !setup.takes_shortcuts || !SUPPORTED.contains(encounter.needs) || !is_small || !are_all_there {
            return None;
        }
        let brawlers: Vec<Brawler> = opening.everyone().map(|id| Brawler::new(setup, id, faces)).collect();
        let mut places = vec![0; brawlers.len()];
        brawlers.iter().zip(0..).for_each(|(brawler, place)| places[usize::from(brawler.id)] = place);
        let sides: BySide<Vec<u16>> =
            BySide::with(|side| opening.lines[side].iter().map(|&id| places[usize::from(id)]).collect());
        let mut tables = Self {
            whole_sides: BySide::with(|side| sides[side].iter().fold(0, |bits, place| bits | 1 << place)),
            sides,
            brawlers,
            places,
            strikers: Vec::new(),
            attacks: Vec::new(),
            damage: vec![0; 1 << 16].try_into().ok()?,
            faces,
            width,
            period,
            bleeds: encounter.rules.options.dying.bleeds.as_ref().and_then(Formula::constant).unwrap_or(0.0) as u16,
            from_the_start: false,
            untimed: Vec::new(),
        };
        let start = View { encounter, state: &State { round: 1, ..opening.clone() } };
        if !Side::BOTH.into_iter().any(|side| can_always_wound(start, side)) {
            return None;
        }
        tables.weigh_attacks(start)?;
        tables.time_attacks(start)?;
        tables.from_the_start = !encounter.needs.intersects(Needs::PRELUDE)
            && encounter.rules.timing.last_distinct_round == 0
            && opening.figures.iter().all(|figure| figure.vitals.hp == figure.vitals.full_hp)
            && tables.admits(start, policy);

        let blows = |(brawler, place): (&Brawler, u16)| std::iter::repeat_n(place, brawler.attacks);
        tables.strikers = tables.brawlers.iter().zip(0..).flat_map(blows).collect();
        Some(tables).filter(|tables| tables.strikers.len() <= MOST_BLOWS)
    }

    /// Whether a fight has become a brawl.
    pub fn admits(&self, view: View, policy: &Policy) -> bool {
        let View { encounter, state } = view;
        let place = |id: Id| usize::from(self.places[usize::from(id)]);
        let in_all = |side: Side, own: fn(&Brawler) -> usize| {
            state.lines[side].iter().map(|&id| own(&self.brawlers[place(id)])).sum::<usize>()
        };
        let has_room = |side: Side| in_all(side, |own| own.bulk.into()) <= encounter.even_room[side.other()].into();
        let shield_holds = |id: Id| {
            let troop = view.troop(id);
            troop.shield_stops == 0 || in_all(troop.side.other(), |own| own.attacks) <= troop.shield_stops.into()
        };
        let is_in_reach_of_all = |&id: &Id| state.foes(id).iter().all(|&foe| reach::adjoin(state, id, foe));
        self.from_the_start
            || state.round >= encounter.rules.timing.last_distinct_round
                && support::needs_of_the_state(state).is_empty()
                && state.lines.0.iter().all(|line| line.iter().rev().all(|&id| self.brawlers[place(id)].is_plain(view)))
                && state.lines[Side::First].iter().rev().all(is_in_reach_of_all)
                && state.everyone().is_sorted_by_key(place)
                && (!encounter.needs.intersects(Needs::CROWD) || Side::BOTH.into_iter().all(has_room))
                && (!encounter.needs.intersects(Needs::SHIELDS) || state.everyone().all(shield_holds))
                && state.lines.0.iter().flatten().rev().all(|&id| self.brawlers[place(id)].only_strikes(view, policy))
    }

    /// One brawler's attack on another, by the number of its dice.
    pub fn attack(&self, actor: usize, foe: usize, nth: u32) -> PackedAttack {
        self.untimed[self.brawlers[actor].troop][self.brawlers[foe].troop][nth as usize >> 8]
    }

    fn weigh_attacks(&mut self, view: View) -> Option<()> {
        let (mut known, mut filled) = (FxHashMap::default(), 1);
        let mut weigh = |id: Id, attack: &Attack, foe: Id| {
            let odds = odds::odds(view, id, attack, foe, Edge::NONE);
            let roll = odds.dice.roll();
            let by_total: Vec<i32> = (roll.least()..=roll.most()).map(|total| odds.damage(total)).collect();
            let (damage, ways) = match known.entry((roll, by_total)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let start = filled;
                    for total in odds.dice.by_way() {
                        *self.damage.get_mut(filled)? = i16::try_from(odds.damage(total)).ok()?.try_into().ok()?;
                        filled += 1;
                    }
                    *new.insert((start as u16, Some((filled - start) as u16).filter(|&ways| ways > 0)?))
                }
            };
            Some(PackedAttack::new(odds.needed, damage, ways))
        };
        for troop in &view.encounter.troops {
            let attacks = || troop.melee.iter().flat_map(|weapon| &weapon.attacks);
            let on =
                |foe: &Troop| attacks().map(|attack| weigh(troop.members.start, attack, foe.members.start)).collect();
            self.untimed.push(view.encounter.troops.iter().map(on).collect::<Option<_>>()?);
        }
        Some(())
    }

    fn time_attacks(&mut self, View { encounter, state }: View) -> Option<()> {
        let (faces, width) = (self.faces as usize, self.width as usize);
        let lowest_face = encounter.rules.options.initiative.die.least() as usize;
        let (mut state, mut moments) = (state.clone(), Moments::default());
        let (mut timed, mut cases) = (FxHashMap::<Case, Vec<Act>>::default(), Vec::new());
        for phase in 0..encounter.period {
            state.round = encounter.period + phase;
            let view = View { encounter, state: &state };
            let keys = encounter.troops.iter().map(|troop| key(view, troop)).collect::<Option<Vec<TimingKey>>>()?;
            for rows in (0..width).flat_map(|own| (0..width).map(move |other| [own, other])) {
                let [troop, foe] = rows.map(|row| row / faces);
                let sides = [troop, foe].map(|troop| encounter.scenario.combatants[troop].side);
                let dice = rows.map(|row| (row % faces + lowest_face) as u8);
                let case = Case { own: keys[troop], target: keys[foe], dice, round: encounter.last_timed_round };
                let case = Some(case).filter(|case| sides[0] != sides[1] && case.own.activity() == Activity::Blow);
                if let Some(case) = case.filter(|case| !timed.contains_key(case)) {
                    let acts = acts(encounter, &mut moments, case)?;
                    timed.insert(case, Some(acts).filter(|acts| timed.len() < MOST_CASES && acts.len() <= MOST_BLOWS)?);
                }
                cases.push((troop, foe, case));
            }
        }
        if moments.count() > MOST_RANKS {
            return None;
        }
        let most = timed.values().map(Vec::len).max().unwrap_or(0);
        self.attacks = vec![vec![PackedAttack::NONE; cases.len().next_power_of_two()]; most];
        for (cell, (troop, foe, case)) in cases.into_iter().enumerate() {
            let acts = case.map_or(&[][..], |case| &timed[&case]);
            for (table, act) in self.attacks.iter_mut().zip(acts) {
                table[cell] =
                    self.untimed[troop][foe][usize::from(act.part)].timed(moments.rank(act.moment), act.nth());
            }
            for brawler in self.brawlers.iter_mut().filter(|brawler| brawler.troop == troop) {
                brawler.attacks = acts.len().max(brawler.attacks);
            }
        }
        Some(())
    }
}

/// A troop's key in this round of a brawl. `None` if it depends on whom it strikes at.
fn key(view: View, troop: &Troop) -> Option<TimingKey> {
    let (id, figure) = (troop.members.start, &view.state[troop.members.start]);
    let Some(weapon) = &troop.melee else { return Some(troop.idle_key.with_pace(&figure.modifiers)) };
    let mut keys = view.state.lines[figure.side.other()].iter().map(|&foe| timing::blow_key(view, id, weapon, foe));
    keys.next().filter(|&first| keys.all(|key| key == first))
}

/// A case's attacks. `None` if they roll dice, run late, or depend on who is engaged.
fn acts(encounter: &Encounter, moments: &mut Moments, case: Case) -> Option<Vec<Act>> {
    let mut acts_if = |engaged: bool| {
        let case = Case { own: case.own.with_engaged(engaged), target: case.target.with_engaged(true), ..case };
        let acts = moments.work_out(encounter, case, Particulars::default(), &[]).ok()?.acts;
        acts.iter().all(|act| act.kind == ActKind::Blow).then_some(acts)
    };
    acts_if(false).filter(|acts| !encounter.rules.timing.reads(Fact::Engaged) || acts_if(true).as_ref() == Some(acts))
}

/// Whether each of a side can wound any foe, so that a brawl can never come to a deadlock.
fn can_always_wound(view: View, side: Side) -> bool {
    view.state.lines[side].iter().all(|&id| {
        let weapon =
            view.troop(id).melee.as_ref().filter(|own| own.routines.rate(&view.state[id].modifiers).attacks > 0);
        let could_wound = |foe: Id| {
            weapon
                .iter()
                .flat_map(|own| &own.attacks)
                .any(|own| odds::odds(view, id, own, foe, Edge::NONE).could_wound())
        };
        view.state.foes(id).iter().all(|&foe| could_wound(foe))
    })
}
