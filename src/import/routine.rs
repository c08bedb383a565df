//! The blows of an attack routine, from `1-3/1-3/1-6` or `2 x claw (1d3), 1 x bite (1d6)`.

use super::draft::Draft;
use super::gear::{self, Arm};
use super::roll;
use super::text::{after_word, bare, is_any, is_nil, number, number_after, split_outside, word_starts};
use crate::dice::Roll;

/// More blows than any creature has.
pub const MOST_BLOWS: i32 = 24;

/// What a creature strikes with when it has no weapon.
const BODY: &str = "antler arm beak bite butt claw fang fist foot gore hand head hoof hooves horn \
    kick mandible paw pincer pseudopod punch slam sting tail talon tentacle touch tusk";

/// Words that add nothing to the dice.
const PADDING: &str = "attack blow blunt damage dmg each hit hp melee per piercing point round \
    routine slashing strike x";

const ANY_WEAPON: [&str; 6] = ["by weapon type", "by weapon", "as weapon", "per weapon", "weapons", "weapon"];

/// One kind of blow in a routine: `2 x claw (1d3)`.
#[derive(Default)]
pub struct Blow {
    pub times: Option<i32>,
    pub dice: Option<Roll>,
    pub arm: Option<Arm>,
    /// It is struck with a weapon, named or not.
    pub armed: bool,
    /// It is struck with a part of the body.
    pub natural: bool,
}

/// The blows of the first of a list of choices. A missile may be any of them.
pub fn routine(text: &str, labelled_damage: bool, draft: &mut Draft) -> Vec<Blow> {
    let mut chosen: Vec<Blow> = Vec::new();
    for choice in split_outside(bare(text), &[" or "]) {
        let mut trial = Draft::at(draft.line);
        // Without dice, a plus can only join blows: `2 claws + 1 bite`.
        let rolled = dice_start(choice).is_some() || choice.contains('(');
        let separators = [" + ", ",", "/", " and ", "&", ";"];
        let parts = gear::items(bare_group(choice), &separators[usize::from(rolled)..]);
        let parts = parts.iter().filter(|part| !is_nil(part));
        let mut blows: Vec<_> = parts.filter_map(|part| blow(part, labelled_damage, &mut trial)).collect();
        // In `1-6/1-6 (short bow)` both are shots.
        if trial.has("missile") && choice.contains('/') {
            blows.retain(|blow| blow.armed || blow.natural);
        }
        let vague = |blows: &[Blow]| blows.iter().all(|b| b.dice.is_none() && b.arm.is_none());
        if chosen.is_empty() || blows.is_empty() || (vague(&chosen) && !vague(&blows)) {
            draft.fill_from(trial);
            if !blows.is_empty() {
                chosen = blows;
            }
        } else {
            draft.not_simulated(&format!("or {choice}"));
        }
    }
    chosen
}

/// Whether an item that has no label gives damage: `club 1d10`, `1d10 damage`.
pub fn is_damage(item: &str) -> bool {
    let blow = dice_start(item).and_then(|_| blow(item, false, &mut Draft::default()));
    let says_so = item.ends_with("damage") || item.ends_with("dmg");
    let is_short = item.split(' ').count() <= 4;
    is_short && blow.is_some_and(|blow| blow.armed || blow.natural || says_so)
}

/// The inside of `[2 x claw (1d4), 1 x bite (1d6)]`.
fn bare_group(text: &str) -> &str {
    let text = bare(text);
    let inner = text.strip_prefix(['[', '(']);
    let inner = inner.and_then(|inner| inner.strip_suffix([']', ')']));
    let is_one_group = |inner: &&str| inner.find(['(', '[']) <= inner.find([')', ']']);
    inner.filter(is_one_group).unwrap_or(text)
}

/// Reads one blow. A missile, or a remark with no dice, is dealt with here and is not one.
fn blow(text: &str, labelled_damage: bool, draft: &mut Draft) -> Option<Blow> {
    let mut blow = Blow::default();
    let mut words = text.to_owned();
    let mut echo = Draft::at(draft.line);
    let found = match dice_start(text) {
        Some(at) => roll::read(&text[at..], &mut echo).map(|(dice, rest)| (at, dice, rest)),
        None => flat_damage(text, labelled_damage),
    };
    if let Some((at, dice, rest)) = found {
        blow.dice = Some(dice);
        words = format!("{}({rest}", &text[..at]);
    }
    let mut missile = false;
    let mut remarks = Vec::new();
    let words = words.replace(" or ", "(or ");
    for fragment in words.split(['(', ')', '[', ']']) {
        let fragment = take_times(bare(fragment), &mut blow);
        let plain = fragment.split([' ', ',']).filter(|word| !word.is_empty());
        if plain.clone().all(|word| is_in(BODY, word) || is_in(PADDING, word)) {
            blow.natural |= plain.clone().any(|word| is_in(BODY, word));
        } else if let Some(rest) = after_word(fragment, &ANY_WEAPON) {
            blow.armed = true;
            let is_bonus = rest.trim_start().starts_with(['+', '-']);
            remarks.push(if is_bonus { fragment } else { rest }.to_owned());
        } else if let Some(arm) = Arm::find(fragment).filter(|_| blow.arm.is_none()) {
            blow.armed = true;
            match arm.melee {
                Some(_) => blow.arm = Some(arm),
                None => {
                    missile |= !fragment.starts_with("or ");
                    arm.wield(draft);
                }
            }
        } else {
            remarks.push(fragment.to_owned());
        }
    }
    for remark in remarks {
        for unused in gear::read(&remark, draft) {
            draft.not_simulated(unused.trim_start_matches(['+', ' ']));
        }
    }
    if missile && blow.arm.is_none() {
        if blow.dice.is_some() || blow.times.is_some_and(|times| times > 1) {
            draft.note(format!("{text}: the tables give its damage and rate of fire"));
        }
        return None;
    }
    draft.fill_from(echo);
    (blow.dice.is_some() || blow.armed || blow.natural || blow.times.is_some()).then_some(blow)
}

/// Where the first dice start, even in `2x1d6`.
fn dice_start(text: &str) -> Option<usize> {
    word_starts(text).find_map(|at| {
        let here = &text[at..];
        let after_times = number(here).and_then(|(_, rest)| rest.strip_prefix('x'));
        let dice = after_times.unwrap_or(here);
        (roll::starts(dice) && !text[..at].ends_with('+')).then_some(text.len() - dice.len())
    })
}

/// Damage of so many points: `1` under the label for damage, or `bite (1)` under either.
fn flat_damage(text: &str, labelled_damage: bool) -> Option<(usize, Roll, &str)> {
    let inside = text.find('(').map(|at| at + 1);
    let starts = labelled_damage.then_some(0).into_iter().chain(inside);
    starts.into_iter().find_map(|at| {
        let (points, rest) = number(&text[at..])?;
        let unit = after_word(rest, &["hp", "points", "point", "each"]);
        let next = rest.trim_start().chars().next();
        let ends = next.is_none_or(|next| "()+".contains(next));
        (unit.is_some() || ends).then_some((at, Roll::fixed(points), unit.unwrap_or(rest)))
    })
}

/// Takes `2`, `2 x` or `x2` from an end of the fragment.
fn take_times<'a>(fragment: &'a str, blow: &mut Blow) -> &'a str {
    let leading = number(fragment).and_then(|(times, rest)| {
        let marked = after_word(rest, &["x"]);
        let apart = rest.is_empty() || rest.starts_with(' ');
        Some((times, marked.or(apart.then_some(rest))?))
    });
    let trailing = || {
        let at = word_starts(fragment).last()?;
        let last = &fragment[at..];
        let (times, rest) = number_after(last, &["x"]).or_else(|| number(last))?;
        (last.contains('x') && matches!(rest, "" | "x")).then_some((times, &fragment[..at]))
    };
    match leading.or_else(trailing) {
        Some((times, rest)) if blow.times.is_none() && (1..=MOST_BLOWS).contains(&times) => {
            blow.times = Some(times);
            rest.trim()
        }
        _ => fragment,
    }
}

fn is_in(list: &str, word: &str) -> bool {
    let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
    list.split(' ').any(|known| is_any(known, &[word, singular]))
}
