//! A round in every lane at once, without a branch.
//!
//! Every number comes from the [`LaneTables`]. The only rules held here are that a target is drawn
//! from the standing foes, that one who falls strikes no later blow, and that a blow at the fallen
//! goes to another.
//!
//! Nearly all its numbers have 16 bits, so that a vector holds as many as it can.

use super::tables::{LaneTables, PackedAttack};
use crate::dice::{Address, Dice, LANES, LaneDice, Lanes, Purpose, Seeded, any, lanes};

use crate::engine::state::{MOST_FREE_SEGMENTS, Tick};
use crate::engine::tables::Encounter;
use crate::sides::BySide;

/// The rank of a blow that will not be struck. Real ranks count from 1 here.
pub const NEVER: u16 = u16::MAX >> 1;

/// Some of the brawlers, as a bit for each.
pub type Brawlers = u16;

/// One figure in every lane. It has fallen if it has no hit points.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct LaneFigure {
    pub hp: Lanes<i16>,
    pub full_hp: Lanes<i16>,
    /// The rounds that it has begun among the fallen.
    pub rounds_down: Lanes<u16>,
    pub dealt: Lanes,
    /// The rank of its first blow in round 1.
    pub opening: Lanes<u16>,
    target: Lanes<Brawlers>,
    /// Its place among its side's standing, and its row in the tables.
    place: Lanes<u16>,
    row: Lanes<u16>,
}

/// One attack of one figure in every lane, rolled in advance: its dice do not depend on its turn.
#[derive(Clone)]
#[repr(C, align(64))]
struct LaneBlow {
    attack: Lanes<PackedAttack>,
    rank: Lanes<u16>,
    target: Lanes<Brawlers>,
    damage: Lanes<u16>,
    /// What it has done.
    landed: Lanes<u16>,
}

#[repr(C, align(64))]
pub struct Kernel<'e> {
    pub dice: LaneDice,
    pub round: Lanes<u16>,
    pub fallen: Lanes<Brawlers>,
    /// When each side first drew blood.
    pub blood: BySide<Lanes<Tick>>,
    /// In the order of [`LaneTables::brawlers`].
    pub figures: Vec<LaneFigure>,
    blows: Vec<LaneBlow>,
    encounter: &'e Encounter,
    tables: &'e LaneTables,
}

/// A number if a test holds, and else 0.
#[inline(always)]
fn when(holds: bool, number: u16) -> u16 {
    number & u16::from(holds).wrapping_neg()
}

impl<'e> Kernel<'e> {
    pub fn new(encounter: &'e Encounter, tables: &'e LaneTables, dice: Seeded) -> Self {
        let zeros = [0; LANES];
        let figure = LaneFigure {
            hp: [0; LANES],
            full_hp: [0; LANES],
            rounds_down: zeros,
            dealt: [0; LANES],
            opening: [NEVER; LANES],
            target: zeros,
            place: zeros,
            row: zeros,
        };
        let blow =
            LaneBlow { attack: [PackedAttack::NONE; LANES], rank: zeros, target: zeros, damage: zeros, landed: zeros };
        Self {
            dice: LaneDice([dice; LANES]),
            round: zeros,
            fallen: zeros,
            blood: BySide([[Tick::NEVER; LANES]; 2]),
            figures: vec![figure; tables.brawlers.len()],
            blows: vec![blow; tables.strikers.len()],
            encounter,
            tables,
        }
    }

    /// Plays a round in every lane, and gives a bit for each lane that is now done.
    #[inline(always)]
    pub fn play_round(&mut self) -> u64 {
        self.round = lanes(|lane| self.round[lane].wrapping_add(1));
        let beat = lanes(|lane| self.round[lane].wrapping_add(MOST_FREE_SEGMENTS) & 0x7ff);
        let dice = self.dice.in_beat(&beat);
        self.roll_initiative(&dice);
        self.roll_blows(&dice);
        let mut now = [0; LANES];
        loop {
            self.count_the_fallen();
            // Each lane moves on to its own next moment.
            let mut next = [NEVER; LANES];
            for blow in &self.blows {
                next = lanes(|lane| next[lane].min(blow.rank[lane] | when(blow.rank[lane] <= now[lane], NEVER)));
            }
            if !any(|lane| next[lane] != NEVER) {
                break;
            }
            now = next;
            self.land_blows(&now, &dice);
        }
        self.credit_blows(&beat);
        let (last, [one, other]) = (self.encounter.last_round, self.tables.whole_sides.0);
        let is_due = lanes(|lane| {
            (self.fallen[lane] & one == one) | (self.fallen[lane] & other == other) | (self.round[lane] == last)
        });
        (0..LANES).fold(0, |due, lane| due | u64::from(is_due[lane]) << lane)
    }

    #[inline(always)]
    fn count_the_fallen(&mut self) {
        let mut fallen = [0; LANES];
        for (own, nth) in self.figures.iter().zip(0..) {
            fallen = lanes(|lane| fallen[lane] | when(own.hp[lane] <= 0, 1 << nth));
        }
        self.fallen = fallen;
    }

    #[inline(always)]
    fn roll_initiative(&mut self, dice: &LaneDice) {
        let (mut dice_of_a_pair, mut last, faces) = ([0; LANES], None, [self.tables.shared.faces.into(); 2]);
        for (own, brawler) in self.figures.iter_mut().zip(&self.tables.brawlers) {
            let address = Address::initiative(0, brawler.roller);
            if last.replace(address.twin()) != Some(address.twin()) {
                dice.pick_twins(
                    &mut dice_of_a_pair,
                    address,
                    move |_| (0, faces),
                    |_, [one, other]| (one | other << 8) as u16,
                );
            }
            let shift = 8 * u16::from(address.is_twin());
            own.row = lanes(|lane| brawler.first_row + (dice_of_a_pair[lane] >> shift & 0xff));
        }
    }

    #[inline(always)]
    fn roll_blows(&mut self, dice: &LaneDice) {
        let (tables, damages) = (self.tables, &*self.tables.shared.damage);
        let mut standing = BySide([[0; LANES]; 2]);
        for (own, brawler) in self.figures.iter_mut().zip(&tables.brawlers) {
            own.rounds_down = lanes(|lane| own.rounds_down[lane].wrapping_add(u16::from(own.hp[lane] <= 0)));
            let count = &mut standing[brawler.side];
            own.place = lanes(|lane| count[lane] | when(own.hp[lane] <= 0, NEVER));
            *count = lanes(|lane| count[lane] + u16::from(own.hp[lane] > 0));
        }
        let options = BySide::with(|side| lanes(|lane| u64::from(standing[side][lane].max(1))));
        let phase =
            if tables.shared.period == 1 { [0; LANES] } else { lanes(|lane| self.round[lane] % tables.shared.period) };
        let is_later = lanes(|lane| when(self.round[lane] != 1, u16::MAX));
        let mut blows = self.blows.iter_mut();
        for (nth, brawler) in tables.brawlers.iter().enumerate().filter(|(_, brawler)| brawler.attacks > 0) {
            let (id, foes) = (brawler.id, &tables.sides[brawler.side.other()]);
            let mut place = [0; LANES];
            if foes.len() > 1 {
                let (address, options) = (Address::new(0, Purpose::Target, id, 0), &options[brawler.side.other()]);
                dice.pick_twins(
                    &mut place,
                    address,
                    |lane| (0, [options[lane] as u32, 0]),
                    |_, [place, _]| place as u16,
                );
            }
            if let Some(named) = brawler.named {
                let named = &self.figures[usize::from(named)].place;
                place = lanes(|lane| if named[lane] == NEVER { place[lane] } else { named[lane] });
            }
            let (mut target, mut column) = ([0; LANES], [0; LANES]);
            for &foe in foes {
                let own = &self.figures[usize::from(foe)];
                target = lanes(|lane| target[lane] | when(own.place[lane] == place[lane], 1 << foe));
                column = lanes(|lane| column[lane] | when(own.place[lane] == place[lane], own.row[lane]));
            }
            let actor = &mut self.figures[nth];
            actor.target = target;
            let cell = lanes(|lane| {
                (phase[lane] * tables.shared.width + actor.row[lane]).wrapping_mul(tables.shared.width) + column[lane]
            });
            let mut opening = [NEVER; LANES];
            for (table, blow) in tables.attacks[..brawler.attacks].iter().zip(blows.by_ref()) {
                // Masking a cell costs less than checking it.
                let (table, mask) = (&table[..], table.len().checked_sub(1).expect("a table has a cell"));
                for (attack, &cell) in blow.attack.iter_mut().zip(&cell) {
                    *attack = table[usize::from(cell) & mask];
                }
                let (attack, mut struck) = (&blow.attack, [0; LANES]);
                dice.pick_twins(
                    &mut struck,
                    Address::new(0, Purpose::Attack, id, 0),
                    |lane| (attack[lane].nth(), [20, attack[lane].ways()]),
                    |lane, dice| (attack[lane].place_of_damage(dice) << 16 | u64::from(attack[lane].rank())) as u32,
                );
                for (damage, &struck) in blow.damage.iter_mut().zip(&struck) {
                    *damage = damages[struck as usize >> 16];
                }
                blow.rank = lanes(|lane| struck[lane] as u16 | when(actor.hp[lane] <= 0, NEVER));
                blow.target = target;
                blow.landed = [0; LANES];
                opening = lanes(|lane| opening[lane].min(blow.rank[lane]));
            }
            actor.opening = lanes(|lane| actor.opening[lane] & is_later[lane] | opening[lane] & !is_later[lane]);
        }
    }

    /// Lands the blows of one moment. They all take effect before anyone falls.
    #[inline(always)]
    fn land_blows(&mut self, now: &Lanes<u16>, dice: &LaneDice) {
        let (tables, fallen) = (self.tables, self.fallen);
        // No blow has rank 0, so none lands in a lane whose round is over.
        let now = lanes(|lane| when(now[lane] != NEVER, now[lane]));
        for (nth, &actor) in tables.strikers.iter().enumerate() {
            let (side, blow) = (tables.brawlers[usize::from(actor)].side, &self.blows[nth]);
            let strikes =
                lanes(|lane| when((blow.rank[lane] == now[lane]) & (fallen[lane] & 1 << actor == 0), u16::MAX));
            let is_late = lanes(|lane| strikes[lane] & fallen[lane] & blow.target[lane]);
            if is_late.iter().fold(0, |any, own| any | own) != 0 {
                let due = (0..LANES).fold(0, |due, lane| due | u64::from(is_late[lane] != 0) << lane);
                self.turn_aside(nth, due, dice);
            }
            let blow = &mut self.blows[nth];
            let (damage, target) = (lanes(|lane| blow.damage[lane] & strikes[lane]), blow.target);
            blow.landed = lanes(|lane| blow.landed[lane] | damage[lane]);
            for &foe in &tables.sides[side.other()] {
                let hp = &mut self.figures[usize::from(foe)].hp;
                *hp = lanes(|lane| hp[lane].saturating_sub(when(target[lane] == 1 << foe, damage[lane]) as i16));
            }
        }
    }

    /// Counts the round's damage to those who dealt it, and notes first blood.
    #[inline(always)]
    fn credit_blows(&mut self, beat: &Lanes<u16>) {
        let mut first = BySide([[NEVER; LANES]; 2]);
        for (blow, &actor) in self.blows.iter().zip(&self.tables.strikers) {
            let (dealt, first) = (
                &mut self.figures[usize::from(actor)].dealt,
                &mut first[self.tables.brawlers[usize::from(actor)].side],
            );
            *dealt = lanes(|lane| dealt[lane] + u32::from(blow.landed[lane]));
            *first = lanes(|lane| first[lane].min(blow.rank[lane] | when(blow.landed[lane] == 0, NEVER)));
        }
        for (blood, first) in self.blood.0.iter_mut().zip(&first.0) {
            let unless_never = lanes(|lane| u32::from(first[lane] == NEVER).wrapping_neg());
            let tick = |lane: usize| Tick::new(beat[lane], first[lane].into()).bits() | unless_never[lane];
            *blood = lanes(|lane| Tick::from_bits(blood[lane].bits().min(tick(lane))));
        }
    }

    /// Aims a blow at another foe in the lanes where its target fell at an earlier moment.
    #[inline(never)]
    fn turn_aside(&mut self, nth: usize, mut due: u64, dice: &LaneDice) {
        let (tables, actor, blow) = (self.tables, usize::from(self.tables.strikers[nth]), &mut self.blows[nth]);
        let (id, last) = (tables.brawlers[actor].id, &mut self.figures[actor].target);
        let foes = tables.whole_sides[tables.brawlers[actor].side.other()];
        while due != 0 {
            let lane = due.trailing_zeros() as usize % LANES;
            due &= due - 1;
            let (mut dice, nth, standing) = (dice.0[lane], blow.attack[lane].nth(), foes & !self.fallen[lane]);
            if standing == 0 {
                blow.damage[lane] = 0;
                continue;
            }
            if standing & last[lane] == 0 {
                let place = dice.pick(Address::new(0, Purpose::Redirect, id, nth), standing.count_ones());
                last[lane] = 1 << (0..place).fold(standing, |bits, _| bits & (bits - 1)).trailing_zeros();
            }
            let attack = tables.attack(actor, last[lane].trailing_zeros() as usize, nth);
            let address = Address::new(0, Purpose::Attack, id, nth);
            let at = attack
                .place_of_damage([dice.pick(address, 20), dice.pick(address.twin(), attack.ways())].map(u64::from));
            blow.target[lane] = last[lane];
            blow.damage[lane] = tables.shared.damage[at as usize];
        }
    }
}
