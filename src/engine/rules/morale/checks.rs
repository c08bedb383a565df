//! Morale (DMG 67): monsters check by the band, hirelings one by one, and players never.

use crate::dice::{Dice, Purpose};
use crate::engine::questions::{View, morale};
use crate::engine::rules::attacks::{attack, out};
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::rules::{Fight, formulas};
use crate::engine::state::{Act, Census, Status};
use crate::engine::tables::{Id, MoraleResult, Occasions};
use crate::formula::Formula;
use crate::rules::MoraleCheck;
use crate::scenario::Role;
use crate::sides::{BySide, Side};

/// A check that is called for: which, the occasions met by now, the score, and what is added to the roll.
#[derive(Clone, Copy)]
struct Due {
    check: u8,
    met: Occasions,
    score: i32,
    added: i32,
}

/// Each side checks against the foe as it stood, so that neither gains by checking first.
pub fn check(fight: &mut Fight<impl Dice>, sides: &[Side], now: &Act) {
    let before = match fight.scratch.before_checks {
        Some((tick, before)) if tick == now.tick => before,
        _ => morale::census(fight.view()),
    };
    fight.scratch.before_checks = Some((now.tick, before));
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
    let roll = fight.dice.banded(fight.address(Purpose::Morale, keeper, 0), &fight.encounter.morale_dice, marks);
    let failure = roll + added - score;
    fight.state.is_stirred |= rules.roll.most() + added - score > first;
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

            if result >= MoraleResult::Retreat {
                out::desert(fight, id, now);
            }
        }
    }
    result >= MoraleResult::Retreat
}

/// Of the occasions newly met, the one that adds most is rolled.
fn due(fight: &mut Fight<impl Dice>, id: Id, mut met: Occasions, census: &BySide<Census>) -> Option<Due> {
    let (rules, facts) = (&fight.encounter.rules.options.morale, morale::facts(fight.view(), id, census));
    let value = |fight: &mut Fight<_>, formula: &Formula| {
        let mut occasion = Occasion::new(fight, Purpose::Nerve, id);
        formulas::reckon(fight, formula, |_, index, _| facts[index], &mut occasion).clamp(-1e6, 1e6)
    };
    let mut worst = None::<(&MoraleCheck, u8)>;
    for (check, nth) in rules.checks.iter().zip(0_u8..) {
        if !met.contains(Occasions::nth(nth.into())) && value(fight, &check.when) != 0.0 {
            met.set(Occasions::nth(nth.into()), !check.repeats);
            worst = worst.filter(|(worst, _)| worst.add >= check.add).or(Some((check, nth)));
        }
    }
    let (worst, check) = worst?;
    let own = fight.encounter.bands[usize::from(fight.troop(id).band)].score;
    let score = own.unwrap_or_else(|| value(fight, &rules.score).floor() as i32);
    Some(Due { check, met, score, added: worst.add + value(fight, &rules.modifier).floor() as i32 })
}
