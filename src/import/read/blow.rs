//! One kind of blow in a routine: `2 x claw (1d3 + paralysis)`, `1-8 battle axe`.

use super::draft::Draft;
use super::gear::Arm;
use super::{abilities, roll};
use crate::dice::Roll;
use crate::import::text::{after_word, bare, bonus, bracketed, number, number_after, split_outside, word_starts};
use crate::import::words::{WORDS, stems};

/// More blows than any creature has.
pub const MOST_BLOWS: i32 = 24;

/// The name of a blow with any weapon.
pub const WEAPON: &str = "weapon";

/// Where in a blow some words stand.
#[derive(Clone, Copy, PartialEq)]
enum Words {
    /// Before its dice, where any words may be its name.
    Name,
    Remark,
    /// After a plus.
    Rider,
}

#[derive(Clone, Default)]
pub struct Blow {
    pub text: String,
    pub times: Option<i32>,
    pub dice: Option<Roll>,
    /// A bonus to damage that is given apart from any dice.
    pub plus: i32,
    pub arm: Option<Arm>,
    /// It is struck with a weapon, named or not.
    pub is_armed: bool,
    /// It is struck with a part of the body.
    pub is_natural: bool,
    /// The words that name it, by which its damage is found under another label.
    pub name: Vec<String>,
    /// What else is said of it.
    pub riders: Vec<String>,
    /// If it is no blow but an ability, the wording for that.
    pub wording: Option<&'static str>,
    /// What was passed over, assumed or refused in reading it, to be told if it is used.
    pub not_used: Vec<String>,
    pub notes: Vec<String>,
    pub faults: Vec<String>,
}

impl Blow {
    /// Under the label for damage, a bare number is points and not a count.
    pub fn read(text: &str, is_damage: bool) -> Self {
        let mut blow = Self { text: bare(text).to_owned(), ..Self::default() };
        let (before, after) = blow.take_dice(text, is_damage);
        let (name, aside) = before.split_once(['(', '[']).unwrap_or((before, ""));
        let is_name = !is_damage || blow.dice.is_some();
        let texts = [aside, after].into_iter().flat_map(|text| text.split(['(', ')', '[', ']']));
        for (nth, text) in [name].into_iter().chain(texts).enumerate() {
            let spaced = format!(" {text}");
            let choices = split_outside(&spaced, &[" or "]);
            let mut first = choices[0];
            let is_whole = Arm::find(number(first).map_or(first, |(_, rest)| rest)).is_some()
                || for_damage(first).is_some()
                || ends_in_bonus(first);
            // `(1d6, 2d6 or 3d6)` has dice for each size of it.
            if choices.len() > 1
                && first.split(',').all(|own| own.trim().is_empty() || roll::after(own.trim()) == Some(""))
            {
                blow.not_used.push(first.to_owned());
                first = "";
            }
            let pieces =
                if is_whole { vec![first] } else { split_outside(first, &["+", " plus ", " and ", "&", ";", ","]) };
            let first_words = if nth == 0 && is_name { Words::Name } else { Words::Remark };
            blow.take_words(pieces[0], first_words);
            pieces[1..].iter().for_each(|piece| blow.take_words(piece, Words::Rider));
            for other in &choices[1..] {
                blow.is_armed |= after_word(other, &WORDS.any_weapon).is_some();
                blow.not_used.push(format!("or {}", other.trim()));
            }
        }
        // `poison (save at +2)` is one ability.
        blow.riders.dedup_by(|aside, rider| {
            let both = format!("{rider} ({aside})");
            abilities::is_known(&both).then(|| *rider = both).is_some()
        });
        blow
    }

    /// Whether it says only that there is some weapon.
    pub fn is_vague(&self) -> bool {
        self.dice.is_none() && self.arm.is_none()
    }

    pub fn is_missile(&self) -> bool {
        self.arm.as_ref().is_some_and(|arm| arm.melee.is_none())
    }

    /// If it is a breath, a gaze or the like, how that is worded as an ability.
    pub fn as_ability(&self) -> Option<String> {
        let wording = self.wording.filter(|_| self.arm.is_none() || self.is_missile())?;
        let uncounted = number(&self.text)
            .filter(|_| self.times == Some(1) && !roll::starts(&self.text))
            .map(|(_, rest)| after_word(rest, &["x"]).unwrap_or(rest));
        Some(match self.dice.filter(|_| !wording.is_empty()) {
            Some(dice) => wording.replace("{dice}", &dice.to_string()),
            None => uncounted.unwrap_or(&self.text).trim().to_owned(),
        })
    }

    /// Takes its damage out, and gives the text before and after that.
    fn take_dice<'a>(&mut self, text: &'a str, is_damage: bool) -> (&'a str, &'a str) {
        let flat = flat_damage(text, is_damage);
        // In `1d4 branches (special)` the dice are a count.
        let counted = roll::after(text)
            .and_then(|rest| rest.split_once(" ("))
            .filter(|(name, _)| !is_damage && name.ends_with('s'));
        let skipped = counted.map_or(0, |(_, inside)| text.len() - inside.len());
        let is_a_range = number(text).is_some_and(|(_, rest)| rest.starts_with('-'));
        self.riders.extend(counted.filter(|_| !is_a_range).map(|_| bare(text).to_owned()));
        // Nor is `5 to 12 x bite` a range of damage.
        let times = roll::after(text).filter(|rest| {
            !is_damage && (after_word(rest, &["x"]).is_some() || text.contains(" to ") && rest.ends_with('s'))
        });
        let skipped = times.map_or(skipped, |rest| text.len() - rest.len());
        let rolled = roll::first_at(&text[skipped..]).map(|at| at + skipped);
        if let Some((at, points, rest)) = flat.filter(|(at, ..)| rolled.is_none_or(|rolled| *at < rolled)) {
            self.dice = Some(Roll::fixed(points));
            return (&text[..at], rest);
        }
        let mut echo = Draft::default();
        let Some((at, (dice, rest))) = rolled.and_then(|at| Some((at, roll::read(&text[at..], &mut echo)?))) else {
            return (text, "");
        };
        match echo.finish() {
            Ok(echo) => self.notes.extend(echo.notes),
            Err(faults) => self.faults.extend(faults.into_iter().map(|fault| fault.message)),
        }
        self.dice = Some(dice);
        // Damage in each round is no blow's.
        self.wording = after_word(rest, &["/round", "/rd", "per round", "a round"]).map(|_| "");
        // `2-8 (2d4)` says the same twice.
        let again = bracketed(rest).filter(|(inside, _)| {
            inside.parse().is_ok_and(|own: Roll| (own.least(), own.most()) == (dice.least(), dice.most()))
        });
        self.dice = again.and_then(|(inside, _)| inside.parse().ok()).or(self.dice);
        let rest = again.map_or(rest, |(_, rest)| rest);
        let Some((times @ 10..=100, rest)) = number_after(rest, &["x"]) else { return (&text[..at], rest) };
        self.dice = Some(Roll::new(dice.count * times as u32, dice.sides, dice.plus * times));
        self.notes.extend(self.dice.map(|many| format!("{dice} x {times} is read as {many}")));
        (&text[..at], rest)
    }

    /// Sorts a few words into a count, a weapon, a part of the body and a rider.
    fn take_words(&mut self, text: &str, kind: Words) {
        let text = self.take_times(bare(text.trim().trim_start_matches('*')), kind);
        let (text, plus) = for_damage(text).unwrap_or((text, 0));
        self.plus += plus;
        let words = stems(text);
        let is_plain = |word: &String| WORDS.body.contains(word) || WORDS.padding.contains(word);
        if let Some(rest) = word_starts(text).take(3).find_map(|at| after_word(&text[at..], &WORDS.any_weapon)) {
            self.is_armed = true;
            self.name.push(WEAPON.to_owned());
            self.take_words(rest.trim_start_matches('/'), Words::Remark);
        } else if let Some((plus, "")) = bonus(text).filter(|_| self.is_armed && self.dice.is_none()) {
            self.plus += plus;
        } else if let Some(arm) = Arm::find_any(text).filter(|_| self.arm.is_none() && !words.iter().all(is_plain)) {
            (self.arm, self.is_armed) = (Some(arm), true);
            self.wording = self.wording.or(wording(&words));
            self.name.extend(words);
        } else if after_word(text, &WORDS.elsewhere).is_some_and(|rest| rest.is_empty()) {
            self.riders.push(text.to_owned());
        } else {
            self.is_natural |= words.iter().any(|word| WORDS.body.contains(word));
            // In `1d6 + poison sting` the last word is the name, and the rest a rider.
            let own: Vec<&str> = text.split(' ').collect();
            let kept = own.iter().rposition(|word| !stems(word).iter().all(is_plain)).map_or(0, |last| last + 1);
            self.riders.extend((kept > 0 && kind != Words::Name).then(|| own[..kept].join(" ")));
            let named = if kind == Words::Rider { words.len().max(2) - 1 } else { 0 };
            self.wording = self.wording.or(wording(&words).filter(|_| kind != Words::Rider && self.name.is_empty()));
            self.name.extend(words.into_iter().skip(named).filter(|word| !WORDS.padding.contains(word)));
        }
    }

    /// Takes `2` or `2 x` from the start of a name, or `x2` from the end of any words.
    fn take_times<'a>(&mut self, text: &'a str, kind: Words) -> &'a str {
        let leading =
            number(text).filter(|_| kind == Words::Name || self.dice.is_none() && self.text.starts_with(text));
        let range = leading.and_then(|(_, rest)| number_after(rest, &["to", "-"]));
        let leading = leading.and_then(|(times, rest)| {
            let rest = range.map_or(rest, |(_, rest)| rest);
            Some((times, after_word(rest, &["x"]).or((rest.is_empty() || rest.starts_with(' ')).then_some(rest))?))
        });
        let trailing = || {
            let at = word_starts(text).last()?;
            let (times, rest) = number_after(&text[at..], &["x"]).or_else(|| number(&text[at..]))?;
            (text[at..].contains('x') && matches!(rest, "" | "x")).then_some((times, &text[..at]))
        };
        match leading.or_else(trailing) {
            Some((times, rest)) if self.times.is_none() && (1..=MOST_BLOWS).contains(&times) => {
                self.notes.extend(range.map(|(most, _)| format!("{times} to {most} attacks is read as {times}")));
                self.times = Some(times);
                rest.trim()
            }
            _ => text,
        }
    }
}

/// Whether its only plus is that of a number, as in `save at +2` or `+1 to hit`.
fn ends_in_bonus(text: &str) -> bool {
    let mut plusses = text.match_indices('+').map(|(at, _)| bonus(&text[at..]));
    plusses.all(|bonus| {
        bonus.is_some_and(|(_, rest)| rest.trim().is_empty() || after_word(rest, &["to", "on", "bonus"]).is_some())
    }) && text.contains('+')
}

/// How the ability is worded, if one of the words makes the attack no blow.
fn wording(words: &[String]) -> Option<&'static str> {
    words.iter().find_map(|word| WORDS.not_blows.get(word)).map(String::as_str)
}

/// The text before `+1 to damage` or `+3 damage`, and that bonus. What follows is its reason.
fn for_damage(text: &str) -> Option<(&str, i32)> {
    text.match_indices(['+', '-']).find_map(|(at, _)| {
        let (plus, rest) = bonus(&text[at..])?;
        after_word(rest, &["to damage", "damage", "dmg"]).map(|_| (text[..at].trim_end(), plus))
    })
}

/// Damage of so many points: `1` under the label for damage, or `bite (1 hp)` under either.
fn flat_damage(text: &str, is_damage: bool) -> Option<(usize, i32, &str)> {
    let inside = text.find('(').map(|at| at + 1);
    is_damage.then_some(0).into_iter().chain(inside).find_map(|at| {
        let (points, rest) = number(&text[at..]).filter(|_| !roll::starts(&text[at..]))?;
        let has_unit = after_word(rest, &WORDS.padding).is_some_and(|_| after_word(rest, &["x"]).is_none())
            || after_word(rest, &["points", "or"]).is_some();
        let ends = rest.trim_start().chars().next().is_none_or(|next| "()+".contains(next));
        let is_count = at == 0 && rest.trim_start().starts_with('(') && roll::has_dice(rest);
        ((has_unit || ends) && !is_count).then_some((at, points, rest))
    })
}
