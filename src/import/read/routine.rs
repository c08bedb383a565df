//! A list of attacks cut into blows, and into the choices that `or` offers.

use super::abilities;
use super::blow::Blow;
use super::roll::{self, has_dice};
use crate::import::text::{after_word, bare, bracketed, depths, number, split_outside, starts_with_digit};
use crate::import::words::{WORDS, is_nil};

/// What leads to a rider on every blow.
const EACH: &str = "each +";

/// The choices of a list, each of which is some blows.
pub fn choices(text: &str, is_damage: bool) -> Vec<Vec<Blow>> {
    let mut choices: Vec<Vec<Blow>> = Vec::new();
    for choice in split_outside(bare_group(text), &[" or "]) {
        // In `1-3/1-3/1-6, rending 1-6` or `2 claws, each + poison`, what follows the comma is a rider.
        let mut items = split_outside(bare_group(choice), &[","]);
        let is_rider = |item: &mut &str| {
            after_word(item, &[EACH]).is_some()
                || is_damage && item.contains(char::is_alphabetic) && abilities::is_known(item)
        };
        let riders: Vec<&str> = items.extract_if(1.., is_rider).collect();
        let parts = parts(&items.join(",")).into_iter().filter(|part| !is_nil(part));
        let mut blows: Vec<Blow> = parts.flat_map(|part| blows(&part, is_damage)).collect();
        blows.extend((blows.is_empty() && !riders.is_empty()).then(Blow::default));
        if let Some(blow) = choices.iter_mut().flatten().chain(&mut blows).next() {
            blow.riders.extend(riders.iter().map(|rider| bare(after_word(rider, &[EACH]).unwrap_or(rider)).to_owned()));
        }
        match (choices.first_mut(), &mut blows[..]) {
            // `axe or sword (1d8)`
            (Some(first), [other])
                if !is_damage && other.times.is_none() && first.len() == 1 && !first[0].text.contains('(') =>
            {
                first[0].dice = first[0].dice.or(other.dice);
            }
            // In `bite or breath, tail` only the bite has an alternative.
            (Some(first), [other, _, ..])
                if other.times.is_none() && other.dice.is_none() && other.as_ability().is_some() =>
            {
                first.extend(blows.drain(1..));
            }
            _ => {}
        }
        choices.extend((!blows.is_empty()).then_some(blows));
    }
    choices
}

/// The inside of `[2 x claw (1d4), 1 x bite (1d6)]`.
fn bare_group(text: &str) -> &str {
    let text = text.trim_matches([' ', ',', ';', '.', ':']);
    let is_one_group =
        text.starts_with(['[', '(']) && depths(text).iter().position(|depth| *depth == 0) == Some(text.len() - 1);
    if is_one_group && text.len() > 1 { &text[1..text.len() - 1] } else { text }
}

/// The text of each kind of blow.
fn parts(text: &str) -> Vec<String> {
    let depths = depths(text);
    let is_counted = |text: &str| {
        number(text)
            .is_some_and(|(_, rest)| rest.starts_with(' ') && rest.trim_start().starts_with(char::is_alphabetic))
    };
    let is_another = |text: &str| {
        let is_named = |name: &str| name.starts_with(char::is_alphanumeric) && after_word(name, &WORDS.links).is_none();
        text.split_once('(').is_some_and(|(name, inside)| is_named(name) && (is_counted(name) || roll::starts(inside)))
    };
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, c) in text.char_indices().filter(|&(at, _)| depths[at] == 0) {
        let (part, next) = (text.get(start..at).unwrap_or_default(), &text[at + c.len_utf8()..]);
        let next_part = next.split([',', '/']).next().unwrap_or(next);
        let is_cut = match c {
            // `tusk/bite (2d6)` is one attack, and `1d4/round` one figure.
            '/' => {
                after_word(next, &["round", "rd", "turn", "day", "touch", "or"]).is_none()
                    && !(part.trim_start().starts_with("1 ")
                        && !has_dice(part)
                        && !starts_with_digit(next.trim_start()))
                    && (has_dice(part)
                        || !has_dice(next)
                        || starts_with_digit(next.trim_start())
                        || !part.contains(char::is_alphabetic))
            }
            '+' => {
                is_counted(next)
                    && (!has_dice(part) || part.trim_end().ends_with(')'))
                    && !part.trim().is_empty()
                    && next.starts_with(' ')
            }
            // `2 claws (1d3) 1 beak (2d4)`
            ' ' => part.ends_with(')') && part.contains(char::is_alphabetic) && is_another(next_part),
            _ => false,
        };
        if is_cut {
            parts.push(part);
            start = at + 1;
        }
    }
    parts.push(&text[start..]);
    parts.into_iter().flat_map(|part| super::gear::items(part, &[",", ";", " and/or ", " and ", "&"])).collect()
}

/// The blows of one part. `claw/claw/bite (1d3/1d3/1d6)` has three; `1 x blow (1d8/2d8)` has one, of two sizes.
fn blows(part: &str, is_damage: bool) -> Vec<Blow> {
    let listed = part.find('(').and_then(|at| {
        let (inside, rest) = bracketed(&part[at..])?;
        let figures: Vec<&str> = inside.split('/').map(str::trim).collect();
        let are_dice = figures.iter().all(|figure| roll::starts(figure) || number(figure).is_some());
        (figures.len() > 1 && are_dice).then(|| (&part[..at], figures, rest))
    });
    let Some((name, figures, rest)) = listed else { return vec![Blow::read(part, is_damage)] };
    let mut blows: Vec<Blow> =
        figures.iter().map(|figure| Blow::read(&format!("{name}({figure}){rest}"), is_damage)).collect();
    let is_one = blows[0].times.map_or(blows[0].arm.is_some() || has_dice(name), |times| times as usize != blows.len());
    if is_one {
        blows.truncate(1);
        blows[0].not_used.push(format!("all but the first figure in {}", bare(part)));
    } else {
        blows.iter_mut().for_each(|blow| blow.times = None);
    }
    blows
}
