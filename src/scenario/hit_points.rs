//! A combatant's hit points: as given, or from its hit dice as the ruleset has them.

use super::Combatant;
use super::arms::read_roll;
use super::classes::Calling;
use crate::dice::Roll;
use crate::formula::Formula;
use crate::input::{Findings, Node, Reader};
use crate::limits;
use crate::rules::{CreatureFact, Ruleset};
use crate::tables::Training;

#[derive(Clone, Debug)]
pub enum HitPoints {
    /// Rolled for each member in each trial.
    Rolled(Roll),
    Each(Vec<i32>),
}

/// `22/54` or `22 of 54`: what one who is wounded has now, and what it has unhurt.
fn of_the_wounded(text: &str) -> Option<[i32; 2]> {
    let (now, unhurt) = text.split_once('/').or(text.split_once(" of "))?;
    Some([now.trim().parse().ok()?, unhurt.trim().parse().ok()?])
}

/// What `hp` comes to before any wounds, if that is one number.
pub(super) fn unhurt(text: &str) -> Option<u32> {
    of_the_wounded(text).map_or(text.parse().ok(), |[_, unhurt]| unhurt.try_into().ok())
}

/// One entry of `hp`, and the wounds that it gives.
fn read_one(fields: &Reader, node: &Node, name: &str) -> Option<(Roll, i32)> {
    let Some([now, unhurt]) = node.scalar().and_then(|text| of_the_wounded(&text)) else {
        return Some((read_roll(fields, "hp", node, name)?, 0));
    };
    let fault = match now {
        ..1 => node.place.fault("a combatant starts with at least 1 hit point", "raise hp, or take the combatant out"),
        _ if now > unhurt => node.place.fault(
            format!("hp = {node} has more hit points now than unhurt"),
            format!("write what it has now first, as in \"{unhurt}/{now}\""),
        ),
        _ => return Some((read_roll(fields, "hp", &Node::text(unhurt.to_string(), &node.place), name)?, unhurt - now)),
    };
    fields.findings.keep(Err(fault))
}

/// The number in the group, its hit points if it gives them, and its wounds.
pub(super) fn read(fields: &Reader, name: &str) -> (usize, Option<HitPoints>, Vec<i32>) {
    let count: Option<usize> = fields.whole("count");
    let (rolls, wounds): (Vec<Roll>, _) =
        fields.items("hp").iter().filter_map(|node| read_one(fields, node, name)).unzip();
    if rolls.iter().any(|roll| roll.most() < 1) {
        fields.fault("hp", "a combatant starts with at least 1 hit point", "raise hp, or take the combatant out");
    }
    if rolls.len() < 2 {
        return (count.unwrap_or(1), rolls.first().copied().map(HitPoints::Rolled), wounds);
    }
    if rolls.iter().any(|roll| roll.count > 0) {
        let mend = "give the dice once, and they are rolled for each member";
        fields.fault("hp", "a list of hit points holds numbers, not dice", mend);
    } else if let Some(count) = count.filter(|&count| count != rolls.len()) {
        let cause = format!("hp lists {} numbers, but count is {count}", rolls.len());
        fields.fault("hp", cause, "give one for each member, or one for all");
    }
    (rolls.len(), Some(HitPoints::Each(rolls.iter().map(|roll| roll.plus).collect())), wounds)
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
