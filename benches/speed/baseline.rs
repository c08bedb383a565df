//! The yardstick: `duel.toml`, `melee.toml` and `long-duel.toml`, each written out as a loop that can do nothing else.
//! One thread, and one xoshiro256++ draw a die.

use std::collections::HashMap;

pub struct Dice([u64; 4]);

impl Dice {
    pub const FRESH: Self = Self([0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 1]);

    fn roll(&mut self, sides: usize) -> i32 {
        let s = &mut self.0;
        let bits = s[0].wrapping_add(s[3]).rotate_left(23).wrapping_add(s[0]);
        let shifted = s[1] << 17;
        s[2] ^= s[0];
        s[3] ^= s[1];
        s[1] ^= s[2];
        s[0] ^= s[3];
        s[2] ^= shifted;
        s[3] = s[3].rotate_left(45);
        ((u128::from(bits) * sides as u128) >> 64) as i32 + 1
    }
}

pub fn duel(dice: &mut Dice, trials: u64) -> Vec<(&'static str, u64)> {
    let (mut first, mut together, mut disrupted, mut damage, mut survives) = (0, 0, 0, 0, trials);
    for _ in 0..trials {
        let (fighter, mage) = (dice.roll(6), dice.roll(6));
        let blow = match fighter.cmp(&mage) {
            std::cmp::Ordering::Greater => 0,
            std::cmp::Ordering::Equal => 5,
            std::cmp::Ordering::Less => (5 - fighter).abs(),
        };
        first += u64::from(blow < 3);
        together += u64::from(blow == 3);
        if dice.roll(20) >= 10 {
            let wound = dice.roll(8);
            disrupted += u64::from(blow < 3);
            damage += wound as u64;
            survives -= u64::from(wound >= 6);
        }
    }
    vec![
        ("acts_first", first),
        ("simultaneous", together),
        ("spell_disrupted", disrupted),
        ("damage", damage),
        ("survives", survives),
    ]
}

#[derive(Clone, Copy)]
struct Side {
    hp: [i32; 4],
    standing: usize,
}

impl Side {
    fn new(dice: &mut Dice) -> Self {
        Self { hp: std::array::from_fn(|_| dice.roll(8) + dice.roll(8)), standing: 4 }
    }

    fn suffer(&mut self, blows: usize, dice: &mut Dice) {
        for _ in 0..blows {
            let target = dice.roll(self.standing) as usize - 1;
            if dice.roll(20) >= 11 {
                self.hp[target] -= dice.roll(4) + dice.roll(4);
            }
        }
        for index in (0..self.standing).rev() {
            if self.hp[index] <= 0 {
                self.standing -= 1;
                self.hp[index] = self.hp[self.standing];
            }
        }
    }
}

pub fn melee(dice: &mut Dice, trials: u64) -> Vec<(&'static str, u64)> {
    let (mut wins, mut draws, mut rounds) = (0, 0, 0);
    for _ in 0..trials {
        let (mut red, mut blue) = (Side::new(dice), Side::new(dice));
        while red.standing > 0 && blue.standing > 0 {
            rounds += 1;
            let (red_die, blue_die) = (dice.roll(6), dice.roll(6));
            let (winner, loser) = if red_die >= blue_die { (&mut red, &mut blue) } else { (&mut blue, &mut red) };
            let before = loser.standing;
            loser.suffer(winner.standing, dice);
            winner.suffer(if red_die == blue_die { before } else { loser.standing }, dice);
        }
        wins += u64::from(red.standing > 0);
        draws += u64::from(red.standing + blue.standing == 0);
    }
    vec![("wins", wins), ("draws", draws), ("rounds", rounds)]
}

/// The chance that A alone is left standing in `long-duel.toml`, from so many hit points each.
pub fn long_duel(hp: i32) -> f64 {
    // The ways to do each number of points with one blow, in 160 and in 320.
    const A: [f64; 9] = [104.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0];
    const B: [f64; 9] = [224.0, 0.0, 6.0, 12.0, 18.0, 24.0, 18.0, 12.0, 6.0];
    fn wins(a: i32, b: i32, known: &mut HashMap<(i32, i32), f64>) -> f64 {
        if let Some(&chance) = known.get(&(a, b)) {
            return chance;
        }
        let mut sum = 0.0;
        for (by_a, by_b) in (0..9).flat_map(|by_a| (0..9).map(move |by_b| (by_a, by_b))).skip(1) {
            let then = match (a - by_b as i32, b - by_a as i32) {
                (1.., 1..) => wins(a - by_b as i32, b - by_a as i32, known),
                (1.., _) => 1.0,
                (_, 1..) => 0.0,
                // Both blows would kill, and A's comes first on 15 throws in 36.
                _ => 15.0 / 36.0,
            };
            sum += A[by_a] * B[by_b] * then;
        }
        *known.entry((a, b)).or_insert(sum / (160.0 * 320.0 - A[0] * B[0]))
    }
    wins(hp, hp, &mut HashMap::new())
}
