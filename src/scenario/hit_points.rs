//! A combatant's hit points: as given, or from its hit dice as the ruleset has them.

use super::Combatant;
use super::arms::read_roll;
use super::classes::Calling;
use crate::dice::Roll;
use crate::formula::Formula;
use crate::input::{Findings, Reader};
use crate::limits;
use crate::rules::{CreatureFact, Ruleset};
use crate::tables::Training;

#[derive(Clone, Debug)]
pub enum HitPoints {
    /// Rolled for each member in each trial.
    Rolled(Roll),
    Each(Vec<i32>),
}

/// The number in the group, and its hit points if it gives them.
pub(super) fn read(fields: &Reader, name: &str) -> (usize, Option<HitPoints>) {
    let count: Option<usize> = fields.whole("count");
    let rolls: Vec<Roll> = fields.items("hp").iter().filter_map(|node| read_roll(fields, "hp", node, name)).collect();
    if rolls.iter().any(|roll| roll.most() < 1) {
        fields.fault("hp", "a combatant starts with at least 1 hit point", "raise hp, or take the combatant out");
    }
    if rolls.len() < 2 {
        return (count.unwrap_or(1), rolls.first().copied().map(HitPoints::Rolled));
    }
    if rolls.iter().any(|roll| roll.count > 0) {
        let mend = "give the dice once, and they are rolled for each member";
        fields.fault("hp", "a list of hit points holds numbers, not dice", mend);
    } else if let Some(count) = count.filter(|&count| count != rolls.len()) {
        let cause = format!("hp lists {} numbers, but count is {count}", rolls.len());
        fields.fault("hp", cause, "give one for each member, or one for all");
    }
    (rolls.len(), Some(HitPoints::Each(rolls.iter().map(|roll| roll.plus).collect())))
}

/// The dice of several classes are averaged, which no one roll can stand for.
pub(super) fn by_hit_dice(one: &Combatant, rules: Option<&Ruleset>, findings: &Findings) -> Roll {
    let ruled = |roll: Roll| {
        let Some(options) = rules.map(|rules| &rules.options.hit_points) else { return roll };
        let mut facts = one.facts(0);
        facts[CreatureFact::HitDie as usize] = roll.sides.into();
        let value = |formula: &Option<Formula>, within| findings.keep(one.reckon(formula.as_ref()?, &facts, within));
        let sides = value(&options.die, 1..=limits::SIDES as i32).map_or(roll.sides, |sides| sides as u32);
        let highest = value(&options.highest, 0..=i32::MAX).map_or(0, |dice| roll.count.min(dice as u32));
        let plus = value(&options.plus, -limits::POINTS..=limits::POINTS).unwrap_or(0) + (highest * sides) as i32;
        let roll = Roll::new(roll.count - highest, sides, roll.plus + plus);
        if roll.count == 0 || roll.most() < 1 { Roll::fixed(roll.most().max(1)) } else { roll }
    };
    let of_class = |(class, level): Calling| {
        let (roll, points) = (class.hit_points(level), class.points_a_die(one.constitution));
        if points < 0 && roll.count > 1 {
            let note = "its Constitution comes off the total of its hit dice, so a die may count for less than 1";
            findings.detail(&one.name, note);
        }
        ruled(roll.raised(points * roll.count as i32))
    };
    match (one.training, &one.callings().map(of_class).collect::<Vec<Roll>>()[..]) {
        (Training::Monster { hit_dice, .. }, _) => ruled(hit_dice.hit_points()),
        (_, &[only]) => only,
        (_, several) => {
            let twice_the_sum: i32 = several.iter().map(|roll| roll.least() + roll.most()).sum();
            let mean = (f64::from(twice_the_sum) / 2.0 / several.len() as f64).round().max(1.0) as i32;
            findings.detail(&one.name, format!("assumed {mean} hit points, the average for its classes"));
            Roll::fixed(mean)
        }
    }
}
