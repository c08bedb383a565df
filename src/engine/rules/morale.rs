//! Morale (DMG 67): monsters check by the band, hirelings one by one, and players never.

use super::formulas::{self, Occasion};
use super::{attack, out};
use crate::dice::{Dice, Purpose, Roll};
use crate::engine::log::Event;
use crate::engine::memo::Memo;
use crate::engine::state::Census;
use crate::engine::timing::Tick;
use crate::engine::{Act, Encounter, Fight, Id, Status, View};
use crate::formula::{Facts, Formula, NoDice};
use crate::rules::{MoraleCheck, MoraleFact};
use crate::scenario::{Combatant, Role};
use crate::sides::{BySide, Side};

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
    let all = |side: Side| f64::from(census[side].figures.iter().sum::<u16>());
    let dice = |side: Side| f64::from(census[side].hit_dice_standing) / 8.0;
    let dice_lost =
        |side: Side| f64::from(view.encounter.start.sides[side].census.hit_dice_standing) / 8.0 - dice(side);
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

/// A check that is called for: which, the occasions met by now, the score, and what is added to the roll.
#[derive(Clone, Copy)]
struct Due {
    check: u8,
    met: u16,
    score: i32,
    added: i32,
}

#[derive(Default)]
pub struct CheckCache {
    /// What was due when things last stood so, where no formula rolled a die.
    due: Memo<Option<Due>, 6>,
    /// Both sides as they stood before the first check of a moment.
    before: Option<(Tick, BySide<Census>)>,
}

impl CheckCache {
    pub fn forget(&mut self) {
        self.before = None;
    }

    /// Whether a check at this moment would look back to before an earlier one.
    pub fn go_on_at(&self, tick: Tick) -> bool {
        self.before.is_some_and(|(begun, _)| begun == tick)
    }
}

/// Each side checks against the foe as it stood, so that neither gains by checking first.
#[inline(never)]
pub fn check(fight: &mut Fight<impl Dice>, sides: &[Side], now: &Act) {
    let before = match fight.checks.before {
        Some((tick, before)) if tick == now.tick => before,
        _ => census(fight.view()),
    };
    fight.checks.before = Some((now.tick, before));
    let has_a_beaten_side = before.0.iter().any(|side| side.figures[Status::Standing as usize] == 0);
    if fight.harmless || fight.state.truce || has_a_beaten_side {
        return;
    }
    let mut anyone_left = false;
    for band in fight.encounter.bands.iter().filter(|band| band.role == Role::Monster && sides.contains(&band.side)) {
        anyone_left |= check_together(fight, &band.members, &before, now);
    }
    for &side in sides {
        if fight.encounter.bands.iter().any(|band| band.role == Role::Hireling && band.side == side) {
            for nth in 0..fight.state.lines[side].len() {
                let id = fight.state.lines[side][nth];
                if fight.encounter.bands[usize::from(fight.troop(id).band)].role == Role::Hireling {
                    anyone_left |= check_together(fight, &[id], &before, now);
                }
            }
        }
    }
    if anyone_left {
        let runs = |view: View, id: Id| {
            let figure = &view.state[id];
            figure.vitals.deserted
                && figure.vitals.out_at == now.tick
                && figure.morale.worst < Some(MoraleResult::Surrender)
        };
        sides.iter().for_each(|&side| fight.state.sides[side].broke |= fight.state.is_beaten(side));
        sides.iter().for_each(|side| attack::parting_blows(fight, side.other(), now, runs));
    }
}

/// One roll for all the standing members, if one is called for. True if they leave.
fn check_together(fight: &mut Fight<impl Dice>, members: &[Id], before: &BySide<Census>, now: &Act) -> bool {
    let is_standing = |fight: &Fight<_>, id: Id| fight.state[id].vitals.status == Status::Standing;
    let Some(id) = members.iter().copied().find(|&id| is_standing(fight, id)) else { return false };
    let (rules, side, keeper) = (&fight.encounter.rules.options.morale, fight.state[id].side, members[0]);
    if rules.most_checks > 0 && fight.state[keeper].morale.checks_made >= rules.most_checks {
        return false;
    }
    // Each desertion tells on those of its side who check after.
    let mut census = *before;
    census[side] = fight.state.sides[side].census;
    let Some(Due { check, met, score, added }) = due(fight, id, fight.state[keeper].morale.checks_met, &census) else {
        return false;
    };
    let [first, second, third] = rules.margins;
    let marks = [0, first, second, third].map(|margin| score - added + margin);
    let roll = fight.dice.banded(fight.slot(Purpose::Morale, keeper, 0), &fight.encounter.morale_dice, marks);
    let failure = roll + added - score;
    let result =
        MoraleResult::ALL[usize::from(failure > 0) + rules.margins.iter().filter(|&&margin| failure > margin).count()];
    fight.tell(|view| {
        let members = members.iter().copied().filter(|&id| view.state[id].vitals.status == Status::Standing).collect();
        Event::Morale { members, check: check.into(), roll, added, score, result }
    });
    let morale = &mut fight.state[keeper].morale;
    morale.checks_met = met;
    morale.checks_made += u8::from(rules.most_checks > 0);
    for &id in members {
        if is_standing(fight, id) {
            let figure = &mut fight.state[id];
            figure.morale.worst = figure.morale.worst.max(Some(result));
            if !result.holds() {
                figure.conduct.reconsider();
            }
            if result >= MoraleResult::Retreat {
                out::desert(fight, id, now);
            }
        }
    }
    result >= MoraleResult::Retreat
}

fn due(fight: &mut Fight<impl Dice>, id: Id, met: u16, census: &BySide<Census>) -> Option<Due> {
    let packed = |counts: [u16; 4]| counts.iter().fold(0, |word, &count| word << u16::BITS | u64::from(count));
    let pair = |one: u32, other: u32| u64::from(one) << u32::BITS | u64::from(other);
    let (side, (lost, full)) = (fight.state[id].side, wounds(fight.view(), id));
    let (own, foes) = (&census[side], &census[side.other()]);
    let key = [
        packed(own.figures),
        packed(foes.figures),
        packed(own.leaders),
        pair(own.hit_dice_standing, foes.hit_dice_standing),
        pair(lost as u32, full as u32),
        pair(fight.troop(id).band.into(), met.into()),
    ];
    fight.checks.due.get(key).copied().unwrap_or_else(|| {
        let rolls = fight.state[id].turn.rolls;
        let due = work_out_what_is_due(fight, id, met, census);
        if !fight.encounter.rules.options.morale.rolls_dice {
            // No die was rolled, so no address is used up, and later dice are as if it had been looked up.
            fight.state[id].turn.rolls = rolls;
            if fight.encounter.takes_shortcuts && fight.fault.is_none() {
                fight.checks.due.keep(key, due);
            }
        }
        due
    })
}

/// Of the occasions newly met, the one that adds most is rolled.
#[inline(never)]
fn work_out_what_is_due(fight: &mut Fight<impl Dice>, id: Id, mut met: u16, census: &BySide<Census>) -> Option<Due> {
    let (rules, facts) = (&fight.encounter.rules.options.morale, facts(fight.view(), id, census));
    let value = |fight: &mut Fight<_>, formula: &Formula| {
        let mut occasion = Occasion::new(fight, Purpose::Nerve, id);
        formulas::reckon(fight, formula, |_, index, _| facts[index], &mut occasion).clamp(-1e6, 1e6)
    };
    let mut worst = None::<(&MoraleCheck, u8)>;
    for (check, nth) in rules.checks.iter().zip(0..) {
        if met >> nth & 1 == 0 && value(fight, &check.when) != 0.0 {
            met |= u16::from(!check.repeats) << nth;
            worst = worst.filter(|(worst, _)| worst.add >= check.add).or(Some((check, nth)));
        }
    }
    let (worst, check) = worst?;
    let own = fight.encounter.bands[usize::from(fight.troop(id).band)].score;
    let score = own.unwrap_or_else(|| value(fight, &rules.score).floor() as i32);
    Some(Due { check, met, score, added: worst.add + value(fight, &rules.modifier).floor() as i32 })
}

/// Whether anyone would check again if nothing else changed.
pub fn could_break(view: View) -> bool {
    let rules = &view.encounter.rules.options.morale;
    view.state.everyone().any(|id| {
        let band = &view.encounter.bands[usize::from(view.troop(id).band)];
        let morale = view.state[if band.role == Role::Hireling { id } else { band.members[0] }].morale;
        let facts = facts(view, id, &census(view));
        let is_due = |(check, nth): (&MoraleCheck, u16)| {
            morale.checks_met >> nth & 1 == 0 && check.when.evaluate(Facts::alone(&facts), &mut NoDice) != Ok(0.0)
        };
        let may_check = band.role != Role::Player && (rules.most_checks == 0 || morale.checks_made < rules.most_checks);
        may_check && rules.checks.iter().zip(0..).any(is_due)
    })
}
