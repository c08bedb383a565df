//! How things look to one whose nerve is tried (DMG 67).

use super::View;
use crate::engine::state::{Census, Status};
use crate::engine::tables::{Encounter, Id};
use crate::rules::MoraleFact;
use crate::scenario::Role;
use crate::sides::{BySide, Side};

/// The Charisma that holds a side's hirelings: its leader's, or else its best player's.
fn loyalty(encounter: &Encounter, side: Side) -> i32 {
    let masters = encounter.scenario.on_side(side).filter(|one| one.leader || one.role == Role::Player);
    masters.map(|one| (one.leader, one.charisma.loyalty)).max().map_or(0, |(_, loyalty)| loyalty)
}

/// A figure's hit points lost and its full number, if it checks alone; its band's are not counted.
fn wounds(view: View, id: Id) -> (i32, i32) {
    let (band, vitals) = (&view.encounter.bands[usize::from(view.troop(id).band)], &view.state[id].vitals);
    if band.role == Role::Hireling || band.members.len() == 1 {
        (vitals.full_hp - vitals.hp, vitals.full_hp)
    } else {
        (0, 1)
    }
}

/// What a morale or parley formula knows, for one figure.
pub fn facts(view: View, id: Id, census: &BySide<Census>) -> [f64; MoraleFact::NAMES.len()] {
    let (side, combatant) = (view.state[id].side, view.encounter.combatant(id));
    let (hit_dice, is_hireling, (lost, full)) =
        (combatant.training.hit_dice(), combatant.role == Role::Hireling, wounds(view, id));
    let count = |side: Side, status: Status| f64::from(census[side].figures[status as usize]);
    let has_a_leader = |status: Status| census[side].leaders[status as usize] > 0;
    let all = |side: Side| f64::from(census[side].figures[..Status::Absent as usize].iter().sum::<u16>());
    let dice = |side: Side| f64::from(census[side].hit_dice_standing) / 8.0;
    let dice_lost = |side: Side| f64::from(view.state.sides[side].hit_dice_at_the_start) / 8.0 - dice(side);
    let mut facts = [0.0; MoraleFact::NAMES.len()];
    for (name, value) in [
        (MoraleFact::Hd, hit_dice.dice()),
        (MoraleFact::HdPlus, hit_dice.plus().into()),
        (MoraleFact::Hireling, is_hireling.into()),
        (MoraleFact::Loyalty, if is_hireling { loyalty(view.encounter, side).into() } else { 0.0 }),
        (MoraleFact::Wounds, f64::from(lost) / f64::from(full.max(1))),
        (MoraleFact::LeaderStanding, has_a_leader(Status::Standing).into()),
        (MoraleFact::LeaderHelpless, has_a_leader(Status::Helpless).into()),
        (MoraleFact::LeaderLost, (has_a_leader(Status::Slain) || has_a_leader(Status::Gone)).into()),
        (MoraleFact::Friends, all(side)),
        (MoraleFact::FriendsStanding, count(side, Status::Standing)),
        (MoraleFact::FriendsSlain, count(side, Status::Slain)),
        (MoraleFact::FriendsDeserted, count(side, Status::Gone)),
        (MoraleFact::FriendHd, dice(side)),
        (MoraleFact::FriendHdLost, dice_lost(side)),
        (MoraleFact::Enemies, all(side.other())),
        (MoraleFact::EnemiesStanding, count(side.other(), Status::Standing)),
        (MoraleFact::EnemiesSlain, count(side.other(), Status::Slain)),
        (MoraleFact::EnemiesDeserted, count(side.other(), Status::Gone)),
        (MoraleFact::EnemyHd, dice(side.other())),
        (MoraleFact::EnemyHdLost, dice_lost(side.other())),
    ] {
        facts[name as usize] = value;
    }
    facts
}

pub fn census(view: View) -> BySide<Census> {
    BySide::with(|side| view.state.sides[side].census)
}
