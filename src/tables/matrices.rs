//! The attack and saving throw matrices (DMG 74-75, 79).

use serde::Deserialize;

use super::{Class, HitDice, table};

table!(CLASS_ATTACKS: ClassAttack = "attack_classes.csv");
table!(MONSTER_ATTACKS: MonsterAttack = "attack_monsters.csv");
table!(SAVES: Saves = "saving_throws.csv");

#[derive(Deserialize)]
struct ClassAttack {
    group: String,
    from_level: u8,
    base: i32,
}

#[derive(Deserialize)]
struct MonsterAttack {
    from_hit_dice: HitDice,
    base: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveKind {
    Poison,
    Petrification,
    Wand,
    Breath,
    Spell,
}

#[derive(Debug, Deserialize)]
pub struct Saves {
    group: String,
    from_level: u8,
    poison: i32,
    petrification: i32,
    wand: i32,
    breath: i32,
    spell: i32,
}

/// What a combatant attacks and saves by.
#[derive(Clone, Copy, Debug)]
pub enum Training {
    Class(&'static Class, u8),
    Monster { hit_dice: HitDice, mindless: bool },
}

impl Training {
    /// The number to hit armour class 0, before 20 repeats: 21 for a first-level magic-user.
    pub fn attack_base(self) -> i32 {
        let base = match self {
            Self::Class(class, level) => {
                let rows = || CLASS_ATTACKS.iter().filter(|row| row.group == class.attacks_as);
                rows().rfind(|row| row.from_level <= level).or(rows().next()).map(|row| row.base)
            }
            Self::Monster { hit_dice, .. } => {
                let column = match hit_dice {
                    HitDice::Whole(dice, 4..) => HitDice::Whole(dice + 1, 0),
                    other => other,
                };
                MONSTER_ATTACKS.iter().rfind(|row| row.from_hit_dice <= column).map(|row| row.base)
            }
        };
        base.expect("the matrices start at the bottom")
    }

    /// The d20 roll needed to save.
    pub fn save(self, kind: SaveKind) -> i32 {
        let (group, level) = match self {
            Self::Class(class, level) => (class.saves_as.as_str(), level),
            // As a fighter, a level higher for each 4 points of plus or part; half if mindless.
            Self::Monster { hit_dice, mindless } => {
                let dice = if hit_dice.is_under_one() { 0 } else { hit_dice.dice() as u8 };
                let level = dice + (hit_dice.plus().max(0) as u8).div_ceil(4);
                ("fighter", if mindless && kind != SaveKind::Poison { level.div_ceil(2) } else { level })
            }
        };
        let rows = || SAVES.iter().filter(|row| row.group == group);
        let row = rows().rfind(|row| row.from_level <= level).or(rows().next()).expect("every group saves");
        [row.poison, row.petrification, row.wand, row.breath, row.spell][kind as usize]
    }

    /// As it is after losing so many levels or hit dice.
    pub fn drained(self, levels: u8) -> Self {
        match self {
            Self::Class(class, level) => Self::Class(class, level.saturating_sub(levels)),
            Self::Monster { hit_dice: HitDice::Whole(dice, plus), mindless } => {
                Self::Monster { hit_dice: HitDice::Whole(dice.saturating_sub(levels).max(1), plus), mindless }
            }
            Self::Monster { .. } => self,
        }
    }

    /// The plus that a monster's own attacks count as, against those hit only by magic (DMG 75).
    pub fn natural_plus(self) -> i32 {
        let Self::Monster { hit_dice, .. } = self else { return 0 };
        (1..=4).take_while(|&plus| hit_dice >= HitDice::Whole(2 + 2 * plus as u8, plus as _)).last().unwrap_or(0)
    }

    /// A character has as many hit dice as levels.
    pub fn hit_dice(self) -> HitDice {
        match self {
            Self::Class(_, 0) => HitDice::Part(6),
            Self::Class(_, level) => HitDice::Whole(level, 0),
            Self::Monster { hit_dice, .. } => hit_dice,
        }
    }
}

/// The matrix cell for `base - armour class`: 20 stands six times before the numbers climb again.
#[inline(always)]
pub fn needed_to_hit(straight: i32) -> i32 {
    straight.min(20).max(straight - 5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printed_cell_is_reproduced() {
        let printed = include_str!("../../tests/data/attack-matrices.csv");
        for line in printed.lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            let training = match Class::find(cells[0]) {
                Some(class) => Training::Class(class, cells[1].parse().unwrap()),
                None => Training::Monster { hit_dice: cells[1].parse().unwrap(), mindless: false },
            };
            let ours: Vec<_> = (-10..=10).map(|ac| needed_to_hit(training.attack_base() - ac).to_string()).collect();
            assert_eq!(ours, cells[2..], "{line}");
        }
    }

    #[test]
    fn an_ogre_saves_as_a_fifth_level_fighter() {
        let ogre = Training::Monster { hit_dice: HitDice::Whole(4, 1), mindless: false };
        assert_eq!(ogre.save(SaveKind::Spell), 14);
    }
}
