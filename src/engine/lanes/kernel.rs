//! A round of a brawl in every lane at once, without a branch.
//!
//! Every number comes from the [`LaneTables`]. The only rules held here are that a target is drawn
//! from the standing foes, that one who falls strikes no later blow, and that a blow at the fallen
//! goes to another.

use std::hint::select_unpredictable;

use super::tables::{LaneTables, PackedAttack};
use crate::dice::{Dice, LANES, LaneDice, Lanes, Purpose, Seeded, Slot, any, lanes};
use crate::engine::rules::surprise;
use crate::engine::timing::Tick;
use crate::engine::{Encounter, stalemate};
use crate::sides::BySide;

/// A figure that has not fallen, or a blow that will not be struck.
pub const NEVER: u32 = u32::MAX;

/// One figure in every lane. Ranks count from 1 here, so that 0 is an earlier round.
#[derive(Clone)]
#[repr(align(64))]
pub struct LaneFigure {
    pub hp: Lanes,
    pub full_hp: Lanes,
    /// The rank at which it fell.
    pub out_at: Lanes,
    pub dealt: Lanes,
    /// The rank of its first blow in round 1.
    pub opening: Lanes,
    target: Lanes,
    /// Its place among its side's standing, and its row in the tables.
    place: Lanes,
    row: Lanes,
}

/// One attack of one figure in every lane, rolled in advance: its dice do not depend on its turn.
#[derive(Clone)]
#[repr(align(64))]
struct LaneBlow {
    rank: Lanes,
    target: Lanes,
    damage: Lanes,
    nth: Lanes,
}

pub struct Kernel<'e> {
    encounter: &'e Encounter,
    tables: &'e LaneTables,
    pub dice: LaneDice,
    pub round: Lanes,
    /// When each side first drew blood, as a tick's bits.
    pub blood: BySide<Lanes>,
    /// In the order of [`LaneTables::brawlers`].
    pub figures: Vec<LaneFigure>,
    blows: Vec<LaneBlow>,
}

impl<'e> Kernel<'e> {
    pub fn new(encounter: &'e Encounter, tables: &'e LaneTables, dice: Seeded) -> Self {
        let zeros = [0; LANES];
        let figure = LaneFigure {
            hp: zeros,
            full_hp: zeros,
            out_at: zeros,
            dealt: zeros,
            opening: [NEVER; LANES],
            target: zeros,
            place: zeros,
            row: zeros,
        };
        Self {
            encounter,
            tables,
            dice: LaneDice([dice; LANES]),
            round: zeros,
            blood: BySide([zeros; 2]),
            figures: vec![figure; tables.brawlers.len()],
            blows: vec![LaneBlow { rank: zeros, target: zeros, damage: zeros, nth: zeros }; tables.strikers.len()],
        }
    }

    /// Plays a round in every lane, and gives a bit for each lane that is now due to be unparked.
    #[inline(always)]
    pub fn play_round(&mut self) -> u64 {
        self.round = lanes(|lane| self.round[lane].wrapping_add(1));
        let beat = lanes(|lane| self.round[lane].wrapping_add(surprise::MOST_FREE_SEGMENTS.into()) & 0x7ff);
        self.roll_initiative(&beat);
        self.roll_blows(&beat);
        let mut now = [0; LANES];
        loop {
            // Each lane moves on to its own next moment.
            let mut next = [NEVER; LANES];
            for blow in &self.blows {
                next = lanes(|lane| next[lane].min(if blow.rank[lane] > now[lane] { blow.rank[lane] } else { NEVER }));
            }
            if !any(|lane| next[lane] != NEVER) {
                break;
            }
            now = next;
            self.land_blows(&now, &beat);
        }
        let mut left = BySide([[0; LANES]; 2]);
        for (own, brawler) in self.figures.iter_mut().zip(&self.tables.brawlers) {
            own.out_at = lanes(|lane| if own.out_at[lane] == NEVER { NEVER } else { 0 });
            left[brawler.side] = lanes(|lane| left[brawler.side][lane] | own.out_at[lane]);
        }
        let (last, [one, other]) = (u32::from(self.encounter.last_round), &left.0);
        let is_due = |lane: usize| {
            (one[lane] & other[lane] == 0)
                | (self.round[lane] == last)
                | self.round[lane].is_multiple_of(stalemate::LOOK_EVERY.into())
        };
        (0..LANES).fold(0, |due, lane| due | u64::from(is_due(lane)) << lane)
    }

    #[inline(always)]
    fn roll_initiative(&mut self, beat: &Lanes) {
        let (mut die, mut last) = ([0; LANES], None);
        for (own, brawler) in self.figures.iter_mut().zip(&self.tables.brawlers) {
            if last.replace(brawler.roller) != Some(brawler.roller) {
                let slot = |lane: usize| Slot::initiative(beat[lane] as u16, brawler.roller);
                die = self.dice.throw(slot).pick(|_| slot(0).is_twin(), |_| self.tables.faces);
            }
            own.row = lanes(|lane| brawler.first_row + die[lane]);
        }
    }

    #[inline(always)]
    fn roll_blows(&mut self, beat: &Lanes) {
        let tables = self.tables;
        let mut standing = BySide([[0; LANES]; 2]);
        for (own, brawler) in self.figures.iter_mut().zip(&tables.brawlers) {
            let count = &mut standing[brawler.side];
            own.place = lanes(|lane| count[lane] | u32::from(own.out_at[lane] != NEVER).wrapping_neg());
            *count = lanes(|lane| count[lane] + u32::from(own.out_at[lane] == NEVER));
        }
        let phase = if tables.period == 1 { [0; LANES] } else { lanes(|lane| self.round[lane] % tables.period) };
        let mut blows = self.blows.iter_mut();
        for (nth, brawler) in tables.brawlers.iter().enumerate().filter(|(_, brawler)| brawler.attacks > 0) {
            let id = brawler.id;
            let foes = &standing[brawler.side.other()];
            let mut place = self
                .dice
                .throw(|lane| Slot::new(beat[lane] as u16, Purpose::Target, id, 0))
                .pick(|_| false, |lane| foes[lane].max(1));
            if let Some(named) = brawler.named {
                let named = &self.figures[usize::from(named)].place;
                place = lanes(|lane| select_unpredictable(named[lane] == NEVER, place[lane], named[lane]));
            }
            // Of all the foes' tags, the least is that of the one whose place was drawn.
            let mut tag = [NEVER; LANES];
            for &foe in &tables.sides[brawler.side.other()] {
                let own = &self.figures[usize::from(foe)];
                tag = lanes(|lane| {
                    tag[lane].min((own.place[lane] ^ place[lane]) << 24 | own.row[lane] << 8 | u32::from(foe))
                });
            }
            let (target, column) = (lanes(|lane| tag[lane] & 0xff), lanes(|lane| tag[lane] >> 8 & 0xffff));
            let actor = &mut self.figures[nth];
            actor.target = target;
            let cell = lanes(|lane| (phase[lane] * tables.width + actor.row[lane]) * tables.width + column[lane]);
            let mut opening = [NEVER; LANES];
            for (table, blow) in tables.attacks[..brawler.attacks].iter().zip(blows.by_ref()) {
                let mut attacks = [PackedAttack::NONE; LANES];
                for (attack, &cell) in attacks.iter_mut().zip(&cell) {
                    *attack = table[cell as usize];
                }
                let throw =
                    self.dice.throw(|lane| Slot::new(beat[lane] as u16, Purpose::Attack, id, attacks[lane].nth()));
                let (d20, way) = (throw.pick(|_| false, |_| 20), throw.pick(|_| true, |lane| attacks[lane].ways()));
                let at =
                    lanes(
                        |lane| {
                            if d20[lane] + 1 >= attacks[lane].needed() { attacks[lane].damage() + way[lane] } else { 0 }
                        },
                    );
                blow.damage = lanes(|lane| tables.damage[usize::from(at[lane] as u16)].into());
                blow.nth = lanes(|lane| attacks[lane].nth());
                blow.target = target;
                blow.rank = lanes(|lane| {
                    if (actor.out_at[lane] == NEVER) & (attacks[lane].rank() != 0) {
                        attacks[lane].rank()
                    } else {
                        NEVER
                    }
                });
                opening = lanes(|lane| opening[lane].min(blow.rank[lane]));
            }
            actor.opening =
                lanes(|lane| select_unpredictable(self.round[lane] == 1, opening[lane], actor.opening[lane]));
        }
    }

    /// Lands the blows of one moment. They all take effect before anyone falls.
    #[inline(always)]
    fn land_blows(&mut self, now: &Lanes, beat: &Lanes) {
        let tables = self.tables;
        // For each lane, a bit for each figure that fell earlier this round.
        let mut fallen = [0; LANES];
        for (own, nth) in self.figures.iter().zip(0..) {
            fallen = lanes(|lane| fallen[lane] | u32::from(own.out_at[lane] < now[lane]) << nth);
        }
        for (nth, &actor) in tables.strikers.iter().enumerate() {
            let (side, blow) = (tables.brawlers[usize::from(actor)].side, &self.blows[nth]);
            let strikes = lanes(|lane| {
                u32::from((blow.rank[lane] == now[lane]) & (now[lane] != NEVER)) & !(fallen[lane] >> actor)
            });
            if any(|lane| strikes[lane] & fallen[lane] >> (blow.target[lane] % 32) != 0) {
                self.turn_aside(nth, &strikes, &fallen, beat);
            }
            let blow = &self.blows[nth];
            let damage = lanes(|lane| blow.damage[lane] & strikes[lane].wrapping_neg());
            for &foe in &tables.sides[side.other()] {
                let hp = &mut self.figures[usize::from(foe)].hp;
                *hp = lanes(|lane| {
                    hp[lane]
                        .saturating_sub(damage[lane] & u32::from(blow.target[lane] == u32::from(foe)).wrapping_neg())
                });
            }
            let (dealt, blood) = (&mut self.figures[usize::from(actor)].dealt, &mut self.blood[side]);
            *dealt = lanes(|lane| dealt[lane] + damage[lane]);
            *blood = lanes(|lane| {
                blood[lane].min(if damage[lane] > 0 { Tick::new(beat[lane] as u16, now[lane]).bits() } else { NEVER })
            });
        }
        for own in &mut self.figures {
            own.out_at = lanes(|lane| own.out_at[lane].min(if own.hp[lane] == 0 { now[lane] } else { NEVER }));
        }
    }

    /// Aims a blow at another foe in the lanes where its target fell at an earlier moment.
    #[inline(never)]
    fn turn_aside(&mut self, nth: usize, strikes: &Lanes, fallen: &Lanes, beat: &Lanes) {
        let (tables, actor, blow) = (self.tables, usize::from(self.tables.strikers[nth]), &mut self.blows[nth]);
        let (id, last) = (tables.brawlers[actor].id, &mut self.figures[actor].target);
        let foes = &tables.sides[tables.brawlers[actor].side.other()];
        let everyone = foes.iter().fold(0_u32, |bits, foe| bits | 1 << foe);
        let mut due = (0..LANES)
            .fold(0_u64, |due, lane| due | u64::from(strikes[lane] & fallen[lane] >> (blow.target[lane] % 32)) << lane);
        while due != 0 {
            let lane = due.trailing_zeros() as usize % LANES;
            due &= due - 1;
            let (mut dice, beat, nth, standing) =
                (self.dice.0[lane], beat[lane] as u16, blow.nth[lane], everyone & !fallen[lane]);
            if standing == 0 {
                blow.damage[lane] = 0;
                continue;
            }
            if standing >> last[lane] & 1 == 0 {
                let place = dice.pick(Slot::new(beat, Purpose::Redirect, id, nth), standing.count_ones());
                last[lane] = (0..place).fold(standing, |bits, _| bits & (bits - 1)).trailing_zeros();
            }
            let (attack, slot) =
                (tables.attack(actor, last[lane] as usize, nth), Slot::new(beat, Purpose::Attack, id, nth));
            let damage = tables.damage[(attack.damage() + dice.pick(slot.twin(), attack.ways())) as usize];
            blow.target[lane] = last[lane];
            blow.damage[lane] = u32::from(damage) * u32::from(dice.d20(slot, attack.needed() as i32).made);
        }
    }
}
