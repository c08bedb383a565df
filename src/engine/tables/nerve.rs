//! Morale scores, and what a failed check comes to (DMG 67).

use crate::dice::Roll;
use crate::scenario::{Combatant, Role};

const PERCENT: Roll = Roll::new(1, 100, 0);

const TWO_D6: Roll = Roll::new(2, 6, 0);

/// Mildest first. From a retreat on, the figure is out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoraleResult {
    Holds,
    FightingWithdrawal,
    Retreat,
    Panic,
    Surrender,
}

impl MoraleResult {
    pub const ALL: [Self; 5] = [Self::Holds, Self::FightingWithdrawal, Self::Retreat, Self::Panic, Self::Surrender];

    /// Its name in the `versus` column.
    pub fn name(self) -> &'static str {
        ["holds", "fighting_withdrawal", "retreat", "panic", "surrender"][self as usize]
    }

    pub fn holds(self) -> bool {
        self == Self::Holds
    }
}

/// The dice on which a combatant's own morale score was meant to be rolled.
pub fn own_score(combatant: &Combatant) -> Option<(i32, Roll)> {
    let morale = combatant.morale.map(|score| (score, if (2..=12).contains(&score) { TWO_D6 } else { PERCENT }));
    combatant.loyalty.filter(|_| combatant.role == Role::Hireling).map(|score| (score, PERCENT)).or(morale)
}

/// The score on other dice that holds most nearly as often.
pub fn converted(score: i32, from: Roll, to: Roll) -> i32 {
    let holds = |roll: Roll| {
        let ways = roll.ways().unwrap_or_default();
        let all = ways.iter().sum::<u128>() as f64;
        move |score: i32| ways.iter().take((score + 1 - roll.least()).max(0) as usize).sum::<u128>() as f64 / all
    };
    if from == to {
        return score;
    }
    let (wanted, holds) = (holds(from)(score), holds(to));
    (to.least() - 1..=to.most())
        .rev()
        .min_by_key(|&score| ((holds(score) - wanted).abs() * 1e9).round() as u64)
        .unwrap_or(score)
}
