//! Morale (DMG 67): monsters check by the group, hirelings one by one, and players never.

use super::account::say;
use super::moment::Tick;
use super::roller::Occasion;
use super::state::{Figure, Id};
use super::{Board, Fight, Observer};
use crate::dice::{Dice, Purpose, Roll};
use crate::rules::{MoraleCheck, Standing};
use crate::scenario::{Combatant, Role};
use crate::sides::{BySide, Side};

/// A check's results, mildest first. From `retreat` on, the figure is out.
pub const RESULTS: [&str; 5] = ["holds", "fighting_withdrawal", "retreat", "panic", "surrender"];
const TOLD: [&str; 5] = ["it holds", "a fighting withdrawal", "a retreat", "flight in panic", "surrender"];
const RETREAT: u8 = 3;
const SURRENDER: u8 = 5;

const PERCENT: Roll = Roll::new(1, 100, 0);
const TWO_D6: Roll = Roll::new(2, 6, 0);

type Facts = [f64; Standing::NAMES.len()];

/// How one side stands.
#[derive(Clone, Copy, Default)]
pub struct Census {
    all: f64,
    standing: f64,
    slain: f64,
    deserted: f64,
    hit_dice: f64,
    hit_dice_lost: f64,
    leader_standing: bool,
    leader_helpless: bool,
    leader_lost: bool,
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

impl Board {
    /// The Charisma that holds a side's hirelings: its leader's, or else its best player's.
    fn loyalty(&self, side: Side) -> i32 {
        let masters = self.scenario.on_side(side).filter(|one| one.leader || one.role == Role::Player);
        masters.map(|one| (one.leader, one.charisma.loyalty)).max().map_or(0, |(_, loyalty)| loyalty)
    }
}

impl<'b, D: Dice, O: Observer> Fight<'b, D, O> {
    /// Both sides as they stood just before a tick.
    pub(super) fn census(&self, tick: Tick) -> BySide<Census> {
        let mut sides = BySide::<Census>::default();
        for (troop, combatant) in self.board.troops.iter().zip(&self.board.scenario.combatants) {
            let (side, hit_dice) = (&mut sides[combatant.side], combatant.training.hit_dice().dice());
            for figure in troop.members.clone().map(|id| &self.state[id]) {
                let stands = figure.stands_at(tick);
                let (slain, deserted) = (!stands && figure.hp <= 0, !stands && figure.hp > 0 && figure.deserted);
                side.all += 1.0;
                side.standing += f64::from(stands);
                side.slain += f64::from(slain);
                side.deserted += f64::from(deserted);
                side.hit_dice += hit_dice * f64::from(stands);
                side.hit_dice_lost += hit_dice * f64::from(!stands);
                side.leader_standing |= combatant.leader && stands;
                side.leader_lost |= combatant.leader && (slain || deserted);
                side.leader_helpless |= combatant.leader && !(stands || slain || deserted);
            }
        }
        sides
    }

    /// What a morale or parley formula knows, for one figure.
    pub(super) fn standing(&self, id: Id, census: &BySide<Census>) -> Facts {
        let (figure, combatant) = (&self.state[id], self.board.combatant(&self.state[id]));
        let (own, foes, hit_dice) = (&census[figure.side], &census[figure.side.other()], combatant.training.hit_dice());
        let is_hireling = combatant.role == Role::Hireling;
        let mut facts: Facts = Default::default();
        for (name, value) in [
            (Standing::Hd, hit_dice.dice()),
            (Standing::HdPlus, hit_dice.plus().into()),
            (Standing::Hireling, is_hireling.into()),
            (Standing::Loyalty, if is_hireling { self.board.loyalty(figure.side).into() } else { 0.0 }),
            (
                Standing::Wounds,
                if is_hireling || combatant.count == 1 {
                    f64::from(figure.full_hp - figure.hp) / f64::from(figure.full_hp.max(1))
                } else {
                    0.0
                },
            ),
            (Standing::LeaderStanding, own.leader_standing.into()),
            (Standing::LeaderHelpless, own.leader_helpless.into()),
            (Standing::LeaderLost, own.leader_lost.into()),
            (Standing::Friends, own.all),
            (Standing::FriendsStanding, own.standing),
            (Standing::FriendsSlain, own.slain),
            (Standing::FriendsDeserted, own.deserted),
            (Standing::FriendHd, own.hit_dice),
            (Standing::FriendHdLost, own.hit_dice_lost),
            (Standing::Enemies, foes.all),
            (Standing::EnemiesStanding, foes.standing),
            (Standing::EnemiesSlain, foes.slain),
            (Standing::EnemiesDeserted, foes.deserted),
            (Standing::EnemyHd, foes.hit_dice),
            (Standing::EnemyHdLost, foes.hit_dice_lost),
        ] {
            facts[name as usize] = value;
        }
        facts
    }

    /// Each side checks against the foe as it stood, so that neither gains by checking first.
    #[inline(never)]
    pub(super) fn check_morale(&mut self, sides: &[Side], tick: Tick) {
        let before = self.census(tick);
        if self.harmless || self.state.truce || before.0.iter().any(|side| side.standing == 0.0) {
            return;
        }
        let mut anyone_left = false;
        for &side in sides {
            let mut census = before;
            for (index, combatant) in self.board.scenario.combatants.iter().enumerate() {
                let members = self.board.troops[index].members.clone();
                match combatant.role {
                    _ if combatant.side != side || combatant.mindless => {}
                    Role::Player => {}
                    Role::Monster => self.check(members, tick, &mut census),
                    Role::Hireling => members.for_each(|id| self.check(id..id + 1, tick, &mut census)),
                }
            }
            anyone_left |= census[side].standing < before[side].standing;
            self.state.broke[side] |= census[side].standing == 0.0;
        }
        let runs = |_, figure: &Figure| figure.deserted && figure.out_at == tick && figure.morale < SURRENDER;
        for side in sides.iter().filter(|_| anyone_left) {
            self.parting_blows(side.other(), tick, runs);
        }
    }

    /// The occasion that calls for a check now, if any does: the worst of those newly met.
    fn occasion(&mut self, id: Id, facts: &Facts, dice: &mut Occasion) -> (u16, Option<&'b MoraleCheck>) {
        let (rules, figure) = (&self.board.rules.options.morale, self.state[id]);
        let (mut met, mut worst) = (figure.checks_met, None::<&MoraleCheck>);
        for (check, nth) in
            rules.checks.iter().zip(0..).filter(|_| rules.most_checks == 0 || figure.checks_made < rules.most_checks)
        {
            dice.nth = 2 + nth;
            dice.rolled.clear();
            if met >> nth & 1 == 0 && self.reckon(&check.when, facts, dice) != 0.0 {
                met |= u16::from(!check.repeats) << nth;
                worst = worst.filter(|worst| worst.add >= check.add).or(Some(check));
            }
        }
        (met, worst)
    }

    /// One roll for all the standing members.
    fn check(&mut self, members: std::ops::Range<Id>, tick: Tick, census: &mut BySide<Census>) {
        let Some(id) = members.clone().find(|&id| self.state[id].stands_at(tick)) else { return };
        let (rules, facts) = (&self.board.rules.options.morale, self.standing(id, census));
        let mut dice = Occasion::new(Purpose::Morale, members.start, 0);
        let (met, Some(check)) = self.occasion(id, &facts, &mut dice) else { return };
        let mut value = |fight: &mut Self, formula, nth| {
            (dice.nth, dice.rolled) = (nth, Vec::new());
            fight.reckon(formula, &facts, &mut dice).clamp(-1e6, 1e6).floor() as i32
        };
        let own = self.board.morale_scores[usize::from(self.state[id].troop)];
        let score = own.unwrap_or_else(|| value(self, &rules.score, 0));
        let added = check.add + value(self, &rules.modifier, 1);
        let roll = self.dice.total(self.slot(Purpose::Morale, members.start, 0), &self.board.morale_dice);
        let failure = roll + added - score;
        let result =
            1 + u8::from(failure > 0) + rules.margins.iter().map(|&margin| u8::from(failure > margin)).sum::<u8>();
        let combatant = self.board.combatant(&self.state[id]);
        let who = || if members.len() > 1 { combatant.name.clone() } else { self.board.name(id) };
        say!(
            self,
            "Morale of {} ({}): {roll}{added:+} against {score}, so {}.",
            who(),
            check.why,
            TOLD[usize::from(result) - 1]
        );
        for id in members {
            let figure = &mut self.state[id];
            (figure.checks_met, figure.checks_made) = (met, figure.checks_made + u8::from(rules.most_checks > 0));
            if figure.out_at != Tick::NEVER {
                continue;
            }
            figure.morale = figure.morale.max(result);
            if result >= RETREAT {
                figure.deserted = true;
                figure.leave(tick);
                self.interrupt(id, tick);
                // Each desertion tells on those who check after.
                let (own, hit_dice) = (&mut census[combatant.side], combatant.training.hit_dice().dice());
                (own.standing, own.deserted) = (own.standing - 1.0, own.deserted + 1.0);
                (own.hit_dice, own.hit_dice_lost) = (own.hit_dice - hit_dice, own.hit_dice_lost + hit_dice);
                own.leader_lost |= combatant.leader;
            }
        }
    }

    /// Whether anyone would check again if nothing else changed.
    pub(super) fn could_break(&self) -> bool {
        let (rules, census) = (&self.board.rules.options.morale, self.census(Tick::NEVER));
        self.state.standing.iter().any(|&id| {
            let (figure, combatant, facts) =
                (&self.state[id], self.board.combatant(&self.state[id]), self.standing(id, &census));
            let due = |(check, nth): (&MoraleCheck, u16)| {
                figure.checks_met >> nth & 1 == 0
                    && check.when.evaluate(crate::formula::Facts::alone(&facts), &mut crate::formula::NoDice) != Ok(0.0)
            };
            let may_check = combatant.role != Role::Player
                && !combatant.mindless
                && (rules.most_checks == 0 || figure.checks_made < rules.most_checks);
            may_check && rules.checks.iter().zip(0..).any(due)
        })
    }
}
