//! What a general fight can cost: one scalar loop for any roster, with closing, bows, spells that can be
//! spoiled, crowds, morale, an on-hit effect and regeneration. Its rules are simpler than the product's,
//! so it is a sketch of a data layout and a yardstick, not a source of odds.

use std::hint::{black_box, select_unpredictable as select};

const NEVER: u32 = u32::MAX;
const REACH: i32 = 10;
const ROOM: u8 = 6;

/// A die is its trial's key hashed with its address, as in the product.
fn word(key: u64, round: u32, purpose: u64, actor: usize) -> u64 {
    let address = u64::from(round) << 40 | purpose << 32 | actor as u64;
    let bits = key.wrapping_add(address.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn pick(bits: u64, options: usize) -> usize {
    ((u64::from(bits as u32) * options as u64) >> 32) as usize
}

/// Every fall of the dice, so that one draw gives their total.
fn totals(count: u32, sides: i32, plus: i32) -> Vec<i32> {
    (0..count).fold(vec![plus], |sums, _| sums.iter().flat_map(|sum| (1..=sides).map(move |pip| sum + pip)).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Blow,
    Shot,
    Spell,
}

#[derive(Clone)]
struct Troop {
    side: usize,
    count: usize,
    hp: Vec<i32>,
    thac0: i32,
    ac: i32,
    damage: [Vec<i32>; 3],
    routines: [usize; 3],
    bow: bool,
    spells: u8,
    pace: i32,
    morale: Option<i32>,
    paralyses: bool,
    regenerates: i32,
}

/// A declaration stands until something happens to change it.
#[derive(Clone, Copy)]
struct Figure {
    hp: i32,
    out_at: u32,
    place: i32,
    troop: u16,
    deed: Deed,
    spells: u8,
    contact: u8,
    crowd: u8,
    spoiled: bool,
}

#[derive(Clone, Copy, Default)]
struct Event {
    actor: u16,
    target: u16,
    next: u16,
    nth: u16,
}

struct Fight {
    troops: Vec<Troop>,
    /// The rank of each routine, by deed, the target's deed, contact and the two dice: a ruleset, tabulated.
    timing: Vec<[u8; 2]>,
    start: Vec<Figure>,
    figures: Vec<Figure>,
    /// Those with a place in the fight. The rest wait in `reserve`, and cost nothing.
    active: [Vec<u16>; 2],
    reserve: [std::ops::Range<usize>; 2],
    events: Vec<Event>,
    dealt: Vec<u64>,
    rounds: u64,
    acts: u64,
    wins: u64,
}

fn cell(deed: Deed, theirs: Deed, contact: u8, own: usize, foe: usize) -> usize {
    (((deed as usize * 3 + theirs as usize) * 12 + usize::from(contact)) * 6 + own) * 6 + foe
}

impl Fight {
    fn new(troops: Vec<Troop>, distance: i32) -> Self {
        let deeds = [Deed::Blow, Deed::Shot, Deed::Spell];
        let mut timing = vec![[0; 2]; 9 * 12 * 36];
        for (deed, theirs) in deeds.iter().flat_map(|&deed| deeds.map(|theirs| (deed, theirs))) {
            for (contact, own, foe) in (0..12 * 36).map(|at| ((at / 36) as u8, at / 6 % 6, at % 6)) {
                let segment = (foe as u8 + 1 + u8::from(deed == Deed::Spell)).max(contact);
                timing[cell(deed, theirs, contact, own, foe)] = [2 * segment + u8::from(deed == Deed::Blow), 30];
            }
        }
        let figure = |(troop, nth): (&Troop, u16)| {
            let deed = if troop.spells > 0 {
                Deed::Spell
            } else if troop.bow {
                Deed::Shot
            } else {
                Deed::Blow
            };
            let (place, spells) = (distance * troop.side as i32, troop.spells);
            let figure =
                Figure { hp: 0, out_at: NEVER, place, troop: nth, deed, spells, contact: 0, crowd: 0, spoiled: false };
            vec![figure; troop.count]
        };
        let start: Vec<Figure> = troops.iter().zip(0..).flat_map(figure).collect();
        let (figures, events) = (start.clone(), vec![Event::default(); 2 * start.len() + 1]);
        let (active, reserve, dealt) = (Default::default(), Default::default(), vec![0; troops.len()]);
        Self { troops, timing, start, figures, active, reserve, events, dealt, rounds: 0, acts: 0, wins: 0 }
    }

    fn play(&mut self, key: u64) {
        let split = self.troops.iter().filter(|troop| troop.side == 0).map(|troop| troop.count).sum();
        self.reserve = [0..split, split..self.start.len()];
        self.active.iter_mut().for_each(Vec::clear);
        let full = [self.left(0), self.left(1)];
        let (mut apart, mut round, mut checked) = (self.start[split].place > REACH, 0, full);
        let regenerates = self.troops.iter().any(|troop| troop.regenerates > 0);
        while self.left(0) > 0 && self.left(1) > 0 && round < 1000 {
            round += 1;
            self.step_up(key);
            let bits = word(key, round, 0, 0);
            let dice = [pick(bits, 6), pick(bits >> 32, 6)];
            if apart {
                apart = self.close(dice);
            }
            let (ranks, heads) = self.schedule(key, round, dice);
            self.resolve(key, round, ranks, &heads);
            for side in 0..2 {
                let (mut kept, active) = (0, &mut self.active[side]);
                for nth in 0..active.len() {
                    let figure = &mut self.figures[usize::from(active[nth])];
                    (figure.crowd, figure.contact, figure.spoiled, active[kept]) = (0, 0, false, active[nth]);
                    if regenerates {
                        figure.hp += self.troops[usize::from(figure.troop)].regenerates;
                    }
                    kept += usize::from(figure.out_at == NEVER);
                }
                active.truncate(kept);
                let score = self.troops[usize::from(self.start[side * split].troop)].morale;
                if let Some(score) = score.filter(|_| 4 * (checked[side] - self.left(side)) >= full[side]) {
                    checked[side] = self.left(side);
                    if pick(word(key, round, 5, side), 100) as i32 + 10 * (full[side] - checked[side]) as i32
                        > score + 30
                    {
                        self.active[side].clear();
                        self.reserve[side] = 0..0;
                    }
                }
            }
        }
        self.rounds += u64::from(round);
        self.wins += u64::from(self.left(0) > 0);
    }

    fn left(&self, side: usize) -> usize {
        self.active[side].len() + self.reserve[side].len()
    }

    /// A figure's hit points are rolled when it first takes a place.
    fn step_up(&mut self, key: u64) {
        for side in 0..2 {
            while !self.reserve[side].is_empty() && self.active[side].len() < usize::from(ROOM) * self.left(1 - side) {
                let id = self.reserve[side].next().unwrap();
                let hp = &self.troops[usize::from(self.start[id].troop)].hp;
                self.figures[id] = Figure { hp: hp[pick(word(key, 0, 1, id), hp.len())], ..self.start[id] };
                self.active[side].push(id as u16);
            }
        }
    }

    /// Moves everyone who wants to strike up to the other side's front. False once all are in reach.
    fn close(&mut self, dice: [usize; 2]) -> bool {
        let mut apart = false;
        for side in if dice[0] >= dice[1] { [0, 1] } else { [1, 0] } {
            let sign = 1 - 2 * side as i32;
            let front =
                self.active[1 - side].iter().map(|&id| sign * self.figures[usize::from(id)].place).min().unwrap();
            for &id in &self.active[side] {
                let figure = &mut self.figures[usize::from(id)];
                let gap = front - sign * figure.place - REACH;
                apart |= gap > 0;
                if gap > 0 && figure.deed == Deed::Blow {
                    let (pace, start) = (self.troops[usize::from(figure.troop)].pace, dice[1 - side] as i32);
                    figure.contact = (start + 1 + (gap + pace - 1) / pace).min(11) as u8;
                    figure.place += sign * gap.min(pace * (10 - start));
                }
            }
        }
        apart
    }

    /// No sort: each rank has a list of its events, and a bit that says so.
    fn schedule(&mut self, key: u64, round: u32, dice: [usize; 2]) -> (u32, [u16; 32]) {
        let (mut ranks, mut heads, mut count) = (0, [0; 32], 0);
        for side in 0..2 {
            let foes = &self.active[1 - side];
            for &id in self.active[side].iter().take(usize::from(ROOM) * foes.len()) {
                let (figure, mut at) =
                    (self.figures[usize::from(id)], pick(word(key, round, 2, id.into()), foes.len()));
                while self.figures[usize::from(foes[at])].crowd == ROOM {
                    at = (at + 1) % foes.len();
                }
                let (target, foe) = (foes[at], &mut self.figures[usize::from(foes[at])]);
                foe.crowd += u8::from(figure.deed == Deed::Blow);
                let moments = self.timing[cell(figure.deed, foe.deed, figure.contact, dice[side], dice[1 - side])];
                let routines = self.troops[usize::from(figure.troop)].routines[figure.deed as usize];
                for (&rank, nth) in moments[..routines * usize::from(figure.contact < 11)].iter().zip(0..) {
                    count += 1;
                    let next = std::mem::replace(&mut heads[usize::from(rank) % 32], count);
                    self.events[usize::from(count)] = Event { actor: id, target, next, nth };
                    ranks |= 1 << rank;
                }
            }
        }
        self.acts += u64::from(count);
        (ranks, heads)
    }

    fn resolve(&mut self, key: u64, round: u32, mut ranks: u32, heads: &[u16; 32]) {
        while ranks != 0 {
            let (tick, mut at) = (round << 5 | ranks.trailing_zeros(), heads[ranks.trailing_zeros() as usize % 32]);
            ranks &= ranks - 1;
            while at != 0 {
                let event = self.events[usize::from(at)];
                at = event.next;
                self.act(key, round, tick, event);
            }
        }
    }

    fn act(&mut self, key: u64, round: u32, tick: u32, event: Event) {
        let (id, mut target) = (usize::from(event.actor), usize::from(event.target));
        let (figure, address) = (self.figures[id], id << 4 | usize::from(event.nth));
        let troop = &self.troops[usize::from(figure.troop)];
        if figure.out_at < tick {
            return;
        }
        if self.figures[target].out_at < tick {
            let foes = &self.active[1 - troop.side];
            let (before, after) = foes.split_at(pick(word(key, round, 4, address), foes.len()));
            let Some(&other) = after.iter().chain(before).find(|&&foe| self.figures[usize::from(foe)].out_at >= tick)
            else {
                return;
            };
            target = other.into();
        }
        let (bits, dice) = (word(key, round, 3, address), &troop.damage[figure.deed as usize]);
        let mut hits =
            pick(bits, 20) as i32 + 1 >= troop.thac0 - self.troops[usize::from(self.figures[target].troop)].ac;
        if figure.deed == Deed::Spell {
            hits = !figure.spoiled;
            self.figures[id].spells -= 1;
            self.figures[id].deed = if figure.spells > 1 { Deed::Spell } else { Deed::Blow };
        }
        let (damage, foe) = (select(hits, dice[pick(bits >> 32, dice.len())], 0), &mut self.figures[target]);
        (foe.hp, foe.spoiled) = (foe.hp - damage, foe.spoiled | hits);
        let paralysed = troop.paralyses && hits && pick(word(key, round, 6, address), 20) < 10;
        foe.out_at = foe.out_at.min(select((foe.hp <= 0) | paralysed, tick, NEVER));
        self.dealt[usize::from(figure.troop)] += damage as u64;
    }
}

fn troop(side: usize, count: usize, hp: Vec<i32>, thac0: i32, ac: i32, blow: Vec<i32>) -> Troop {
    let damage = [blow, totals(1, 6, 0), totals(2, 4, 2)];
    let (routines, morale) = ([1, 2, 1], None);
    Troop {
        side,
        count,
        hp,
        thac0,
        ac,
        damage,
        routines,
        bow: false,
        spells: 0,
        pace: 12,
        morale,
        paralyses: false,
        regenerates: 0,
    }
}

/// Plays one of the fights so many times, and gives the rounds that it came to.
pub fn rounds(name: &str, trials: u64) -> u64 {
    let gnolls = |side, count| troop(side, count, totals(2, 8, 0), 16, 5, totals(2, 4, 0));
    let orcs = |side, count| troop(side, count, totals(1, 8, 0), 19, 6, totals(1, 8, 0));
    let party = |foes: Troop| {
        vec![
            troop(0, 1, totals(3, 10, 0), 18, 4, totals(1, 12, 0)),
            Troop { bow: true, ..troop(0, 1, totals(2, 10, 0), 20, 6, totals(1, 6, 0)) },
            troop(0, 1, totals(3, 6, 0), 21, 7, totals(1, 3, 0)),
            Troop { spells: 2, ..troop(0, 1, totals(3, 4, 0), 21, 10, totals(1, 3, 0)) },
            foes,
        ]
    };
    let lord = Troop { routines: [2, 2, 1], ..troop(0, 1, vec![72], 8, 0, totals(1, 8, 6)) };
    let fights = [
        ("four against four", vec![gnolls(0, 4), gnolls(1, 4)], 10),
        ("mixed party", party(gnolls(1, 4)), 60),
        ("with morale", party(Troop { morale: Some(55), ..gnolls(1, 6) }), 60),
        ("with abilities", party(Troop { paralyses: true, regenerates: 1, ..gnolls(1, 3) }), 60),
        ("40 a side", vec![orcs(0, 40), orcs(1, 40)], 10),
        ("1 against 100", vec![lord, orcs(1, 100)], 10),
    ];
    let (_, troops, distance) = fights.into_iter().find(|fight| fight.0 == name).expect("the fight is listed");
    let mut fight = Fight::new(black_box(troops), black_box(distance));
    (0..trials).for_each(|trial| fight.play(word(1979, 0, 0, trial as usize)));
    black_box((fight.wins, fight.acts, &fight.dealt));
    fight.rounds
}
