//! Attacks, damage and weapons, which stat blocks share out between two labels in many ways.

use super::draft::Draft;
use super::gear::{self, Arm};
use super::roll;
use super::routine::{Blow, MOST_BLOWS, is_damage, routine};
use super::text::{after_word, bare, number, number_after, squeeze};
use crate::dice::Roll;
use crate::tables::Strength;

/// The values of the two labels, kept until the rest of the combatant is known.
#[derive(Default)]
pub struct Attack {
    pub attacks: Option<String>,
    pub damage: Option<String>,
    /// The number is of whole routines, as in a scenario, even for a monster.
    pub counts_routines: bool,
}

/// What the two labels say between them.
struct Blows {
    /// The damage of each blow in a round.
    dice: Vec<Roll>,
    /// How many attacks are stated.
    count: Option<i32>,
    arms: Vec<Arm>,
    armed: bool,
    natural: bool,
}

impl Attack {
    /// Sets `attacks`, `damage`, `weapon` and `missile`, given remarks that may list gear.
    pub fn settle(mut self, mut remarks: Vec<String>, draft: &mut Draft) {
        if self.damage.is_none() && !self.attacks.as_ref().is_some_and(|a| a.contains('(')) {
            self.damage = remarks.iter_mut().find_map(take_damage);
        }
        let mut blows = self.blows(draft);
        let uniform = blows.dice.windows(2).all(|pair| pair[0] == pair[1]);
        let wields = uniform && (!blows.arms.is_empty() || !blows.natural);
        // When claws do the damage, a sword that is listed is not drawn.
        let mut spare = Draft::at(draft.line);
        let holder = if wields { &mut *draft } else { &mut spare };
        for arm in &blows.arms {
            arm.wield(holder);
        }
        for remark in &remarks {
            gear::read_remarks(remark, holder);
        }
        if let Some(weapon) = spare.remove("weapon") {
            draft.not_simulated(&format!("the speed and length of {weapon}"));
        }
        draft.fill_from(spare);
        let held = draft.get("weapon").and_then(|weapon| weapon.as_str());
        let arm = held.and_then(Arm::find);

        let by_weapon = wields && (blows.armed || arm.is_some() || draft.has("class"));
        self.count_routines(&mut blows, by_weapon, draft);
        set_damage(&blows.dice, arm.as_ref(), draft);
        if arm.is_some() || !blows.dice.is_empty() {
            return;
        }
        if !draft.has("missile") {
            if blows.armed {
                draft.note("no weapon is named: give a `weapon`".to_owned());
            }
        } else if !self.counts_routines && draft.remove("attacks").is_some() {
            draft.note("the tables give the rate of fire, and not the attacks listed".to_owned());
        }
    }

    fn blows(&self, draft: &mut Draft) -> Blows {
        let attacks = squeeze(self.attacks.as_deref().unwrap_or(""));
        let (rate, described) = rate(&attacks, draft);
        let described = routine(described, false, draft);
        let mut damage = routine(&squeeze(self.damage.as_deref().unwrap_or("")), true, draft);
        let is_stated = described.len() > 1 || described.iter().any(|b| b.times.is_some());
        let count = rate.or(total(&described).filter(|_| is_stated));
        if described.len() > 1 && described.len() == damage.len() {
            // `2 claws, 1 bite` with `1d4, 1d8`
            for (blow, twin) in damage.iter_mut().zip(&described) {
                blow.times = blow.times.or(twin.times);
            }
        }
        let rolls = |blows: &[Blow]| -> Vec<Roll> {
            let each = |blow: &Blow| Some(vec![blow.dice?; blow.times.unwrap_or(1) as usize]);
            blows.iter().filter_map(each).flatten().collect()
        };
        let mut dice = rolls(&damage);
        if dice.is_empty() {
            dice = rolls(&described);
        }
        // These are a choice of weapons, or one weapon against man-sized and large foes.
        let is_choice = count.is_none_or(|n| n == 1) && damage.iter().all(|b| b.arm.is_some());
        let is_pair = count == Some(1) && dice.len() == 2 && !self.counts_routines;
        if is_pair || (is_choice && damage.len() > 1 && dice.len() > 1) {
            draft.note(format!("there is one attack, so only {} is used", dice[0]));
            dice.truncate(1);
        }
        let every = || damage.iter().chain(&described);
        Blows {
            dice,
            count,
            arms: every().filter_map(|blow| blow.arm.clone()).collect(),
            armed: every().any(|blow| blow.armed),
            natural: every().any(|blow| blow.natural),
        }
    }

    /// Blows with a weapon are a routine each, but a monster's are one together (DMG 62).
    fn count_routines(&self, blows: &mut Blows, by_weapon: bool, draft: &mut Draft) {
        let struck = blows.dice.len() as i32;
        let count = blows.count.unwrap_or(struck.max(1));
        let mut routines = 1;
        if count == 0 {
            draft.not_simulated("having no attack");
        } else if by_weapon && !(self.counts_routines && struck > 1) {
            routines = count.max(struck);
            blows.dice.truncate(1);
        } else if count == struck {
            // The attacks are the blows listed.
        } else if self.counts_routines || struck == 0 {
            routines = count;
        } else if let [each] = blows.dice[..] {
            blows.dice = vec![each; count as usize];
            draft.note(format!("{count} attacks of {each} are one routine"));
        } else {
            draft.note(format!("the attacks number {count}, but all {struck} that have damage are used"));
        }
        if routines > 1 {
            draft.set("attacks", routines);
        }
    }
}

/// Takes the first item that gives damage out of a list.
fn take_damage(remark: &mut String) -> Option<String> {
    let mut items = gear::items(bare(remark), &[","]);
    let damage = items.remove(items.iter().position(|item| is_damage(item))?);
    *remark = items.join(", ");
    Some(damage)
}

fn total(blows: &[Blow]) -> Option<i32> {
    let times = blows.iter().map(|blow| blow.times.unwrap_or(1));
    times.reduce(|a, b| (a + b).min(MOST_BLOWS))
}

/// Sets the damage, unless it is only what the weapon does anyway.
fn set_damage(dice: &[Roll], arm: Option<&Arm>, draft: &mut Draft) {
    let mut dice = dice.to_vec();
    if let [only] = &mut dice[..] {
        let strength = draft.get("str").map(|score| score.to_string().replace('"', ""));
        let strength = strength.and_then(|score| score.parse::<Strength>().ok());
        let added = arm.map_or(0, |arm| arm.plus) + strength.map_or(0, Strength::damage);
        let usual = arm.and_then(|arm| arm.melee?.damage);
        // A printed bonus includes those for Strength and magic, which must not count twice.
        if added != 0 && only.plus != 0 && usual != Some(*only) {
            let printed = format!("damage of {only}");
            *only = only.raised(-added);
            draft.read_as(&printed, format!("{only} and {added:+} for Strength and magic"));
        }
        if usual == Some(*only) {
            return;
        }
    }
    if !dice.is_empty() {
        let blows: Vec<_> = dice.iter().map(Roll::to_string).collect();
        draft.set("damage", blows.join("/"));
    }
}

/// The number of attacks if it stands alone, and the description that is left.
fn rate<'a>(text: &'a str, draft: &mut Draft) -> (Option<i32>, &'a str) {
    if let Some(rest) = after_word(text, &["1.5", "1,5", "1 1/2"]) {
        draft.set("attacks", "3/2");
        return (None, rest);
    }
    let Some((count, rest)) = number(text).filter(|_| !roll::starts(text)) else {
        return (None, text);
    };
    if count > MOST_BLOWS {
        draft.unreadable("a number of attacks", text, "2 or 3/2");
        return (None, "");
    }
    if let Some((rounds, rest)) = number_after(rest, &["/", "per"]) {
        let rest = after_word(rest, &["rounds", "round"]).unwrap_or(rest);
        if rounds == 1 {
            return (Some(count), rest);
        }
        draft.set("attacks", format!("{count}/{rounds}"));
        return (None, rest);
    }
    if let Some((other, rest)) = number_after(rest, &["or"]) {
        draft.read_as(&format!("{count} or {other} attacks"), count);
        return (Some(count), rest);
    }
    let rest = after_word(rest, &["/round", "/rd"]).unwrap_or(rest);
    if rest.trim_start().starts_with(char::is_alphabetic) { (None, text) } else { (Some(count), rest) }
}
