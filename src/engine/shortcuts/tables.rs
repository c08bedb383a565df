//! When each troop's blows land and what they do, filled in by asking the plain rules.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::dice::{Address, Seeded};
use crate::engine::questions::odds::Circumstances;
use crate::engine::questions::timing::{Case, Moments, Particulars};
use crate::engine::questions::{View, odds, timing};
use crate::engine::state::{Act, ActKind, State};
use crate::engine::tables::{Attack, Edge, Encounter, Id, Needs, TimingKey, Troop};
use crate::formula::Formula;
use crate::rules::{Activity, Fact};
use crate::scenario::Takes;

/// Past these, the tables take longer to fill than they save.
const MOST_CELLS: usize = 1 << 16;
const MOST_CASES: usize = 20_000;
pub const MOST_RANKS: usize = 2_000;

/// The ways in which a blow can come at a foe: by each `Bearing` in order, and then past its shield.
pub const WAYS_IN: [Circumstances; 4] = [
    Circumstances::empty(),
    Circumstances::FROM_THE_FLANK,
    Circumstances::FROM_THE_REAR,
    Circumstances::PAST_THE_SHIELD,
];

/// When one of a round's blows lands.
#[derive(Clone, Copy)]
pub struct Timing {
    /// Counted from 1.
    pub rank: u16,
    /// Which of the actor's dice it uses.
    pub nth: u16,
}

/// One attack on one troop, by one of the [`WAYS_IN`].
#[derive(Clone, Copy, Default)]
pub struct Chances {
    /// The least face of the d20 that hits, counted from 0.
    pub needed: u8,
    pub could_wound: bool,
    pub is_warded_off: bool,
    /// Where its damage starts in [`Tables::damage`], and in how many ways that can fall; the last is the most.
    pub damage: u16,
    pub ways: u16,
}

pub struct Tables {
    /// By the round's place in the period, then the actor's row, then the target's: its blows among the `timings`.
    cells: Vec<Range<u32>>,
    timings: Vec<Timing>,
    /// By attack, then the foe's troop, then the way in; and where each troop's attacks begin.
    pub chances: Vec<Chances>,
    first_attacks: Vec<usize>,
    /// Entry 0 is a miss.
    pub damage: Box<[u16; 1 << 16]>,
    /// A figure's row is its troop times the faces, and the face that its initiative die shows.
    pub faces: u16,
    pub width: u16,
    pub period: u16,
    /// The last rank that any blow has.
    pub ranks: usize,
    /// What one who is down loses each round.
    pub bleeds: u16,
    /// Those whom a friend might leave the melee to bind. It takes two friends to outnumber a foe.
    pub tended: Vec<Id>,
}

impl Tables {
    /// `None` if the blows cannot be put in tables.
    pub fn new(encounter: &Encounter, opening: &State) -> Option<Self> {
        let (faces, period) = (encounter.rules.options.initiative.die.sides as u16, encounter.period);
        let width = faces.saturating_mul(encounter.troops.len() as u16);
        if u64::from(width).pow(2) * u64::from(period) > MOST_CELLS as u64 {
            return None;
        }
        let is_tended = |&id: &Id| {
            let friends = &encounter.lines[encounter.troop(id).side];
            encounter.needs.intersects(Needs::BLEEDING)
                && encounter.troop(id).can_be_down()
                && friends.len() > 2
                && encounter.troops.iter().any(|own| own.minds_lives && own.side == encounter.troop(id).side)
        };
        let mut tables = Self {
            tended: (0..encounter.size() as Id).filter(is_tended).collect(),
            cells: Vec::new(),
            timings: Vec::new(),
            chances: Vec::new(),
            first_attacks: Vec::new(),
            damage: vec![0; 1 << 16].try_into().ok()?,
            faces,
            width,
            period,
            ranks: 0,
            bleeds: encounter.rules.options.dying.bleeds.as_ref().and_then(Formula::constant).unwrap_or(0.0) as u16,
        };
        tables.weigh_attacks(View { encounter, state: opening })?;
        tables.time_attacks(encounter, opening.clone())?;
        Some(tables)
    }

    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    pub fn timings(&self, cell: usize) -> &[Timing] {
        let Range { start, end } = self.cells[cell];
        &self.timings[start as usize..end as usize]
    }

    /// The actor's troop and the target's.
    pub fn troops_of(&self, cell: usize) -> [usize; 2] {
        let (faces, width) = (usize::from(self.faces), usize::from(self.width));
        [cell / width % width / faces, cell % width / faces]
    }

    /// The face of an attack's d20, and the damage that it does.
    #[inline(always)]
    pub fn roll(&self, dice: Seeded, address: Address, chances: &Chances) -> (u32, u16) {
        let [d20, way] = dice.pick_twins(address, [20, chances.ways.into()]);
        let at = chances.damage.wrapping_add(way as u16) & u16::from(d20 >= chances.needed.into()).wrapping_neg();
        (d20 + 1, self.damage[usize::from(at)])
    }

    /// Where in `chances` to find a troop's attack on the front of a foe, by the number of its dice.
    #[inline(always)]
    pub fn place(&self, troop: usize, nth: u16, foe: usize) -> usize {
        ((self.first_attacks[troop] + usize::from(nth >> 8)) * self.first_attacks.len() + foe) * WAYS_IN.len()
    }

    fn weigh_attacks(&mut self, view: View) -> Option<()> {
        let (mut known, mut filled) = (FxHashMap::default(), 1);
        let mut weigh = |id: Id, attack: &Attack, foe: Id, how: Circumstances| {
            let odds = odds::odds(view, id, attack, foe, how.edge(view, id, foe, Edge::NONE));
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
            let (needed, is_warded_off) = (odds.needed.clamp(1, 21) as u8 - 1, odds.takes == Takes::Nothing);
            Some(Chances { needed, could_wound: odds.could_wound(), is_warded_off, damage, ways })
        };
        let troops = &view.encounter.troops;
        for troop in troops {
            self.first_attacks.push(self.chances.len() / troops.len() / WAYS_IN.len());
            for attack in troop.melee.iter().flat_map(|weapon| &weapon.attacks) {
                for (foe, mut how) in troops.iter().flat_map(|foe| WAYS_IN.map(|how| (foe, how))) {
                    if foe.shield_stops == 0 {
                        how -= Circumstances::PAST_THE_SHIELD;
                    }
                    self.chances.push(match foe.side == troop.side {
                        true => Chances::default(),
                        false => weigh(troop.members.start, attack, foe.members.start, how)?,
                    });
                }
            }
        }
        Some(())
    }

    fn time_attacks(&mut self, encounter: &Encounter, mut state: State) -> Option<()> {
        let (faces, width) = (self.faces as usize, self.width as usize);
        let lowest_face = encounter.rules.options.initiative.die.least() as usize;
        let (mut moments, mut timed, mut all) = (Moments::default(), FxHashMap::default(), Vec::new());
        for phase in 0..encounter.period {
            state.round = encounter.period + phase;
            let view = View { encounter, state: &state };
            let keys = encounter.troops.iter().map(|troop| key(view, troop)).collect::<Option<Vec<TimingKey>>>()?;
            for rows in (0..width).flat_map(|own| (0..width).map(move |other| [own, other])) {
                let [troop, foe] = rows.map(|row| row / faces);
                let dice = rows.map(|row| (row % faces + lowest_face) as u8);
                let case = Case { own: keys[troop], target: keys[foe], dice, round: encounter.last_timed_round };
                if encounter.troops[troop].side == encounter.troops[foe].side || !case.own.is(Activity::Blow) {
                    self.cells.push(0..0);
                    continue;
                }
                if let Entry::Vacant(new) = timed.entry(case) {
                    let start = all.len() as u32;
                    all.extend(acts(encounter, &mut moments, case)?);
                    new.insert(start..all.len() as u32);
                }
                self.cells.push(Some(timed[&case].clone()).filter(|_| timed.len() <= MOST_CASES)?);
            }
        }
        self.ranks = Some(moments.count()).filter(|&ranks| ranks <= MOST_RANKS)?;
        let timing = |act: Act| Timing { rank: moments.rank(act.moment) as u16 + 1, nth: act.nth() as u16 };
        self.timings = all.into_iter().map(timing).collect();
        Some(())
    }
}

/// A troop's key in this round of a brawl. `None` if it depends on whom it strikes at.
fn key(view: View, troop: &Troop) -> Option<TimingKey> {
    let id = troop.members.start;
    let Some(weapon) = &troop.melee else { return Some(troop.idle_key.with_pace(&view.state[id].modifiers)) };
    let foes = view.encounter.troops.iter().filter(|foe| foe.side != troop.side);
    let mut keys = foes.map(|foe| timing::blow_key(view, id, weapon, foe.members.start));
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
