//! An item as a sheet words it, parted into its words and its figures: `2 wands of fire +1 (12 charges)`.

use crate::names::{self, NUMBERS, Typed};

/// Words that an item's name may have or lack.
const FILLERS: [&str; 13] =
    ["a", "an", "the", "of", "and", "or", "to", "with", "pair", "set", "against", "vs", "versus"];
const CHARGES: [&str; 8] = ["charge", "chg", "chgs", "ch", "dose", "use", "application", "left"];
/// After a number, these make it a figure of the item's own, and no count.
const MEASURES: [&str; 8] = ["ac", "hd", "dice", "die", "st", "nd", "rd", "th"];
const LENGTHS: [&str; 3] = ["feet", "foot", "ft"];
const SPELLINGS: [(&str, &str); 5] = [
    ("defence", "defense"),
    ("paralysation", "paralyzation"),
    ("petrifaction", "petrification"),
    ("staves", "staff"),
    ("knives", "knife"),
];

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Word(String),
    Number(u32),
    Plus(i32),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase {
    pub words: Vec<String>,
    pub plus: Option<i32>,
    /// An armour class, a second plus, or a number of dice.
    pub figure: Option<i32>,
    pub count: Option<u32>,
    pub charges: Option<u32>,
    /// Numbers of which the wording does not say what they count.
    pub loose: Vec<u32>,
}

fn tokens(text: &str) -> Vec<Token> {
    let text = text.to_lowercase().replace('×', " x ").replace(['–', '−'], "-").replace(['’', '‘', '′'], "'");
    let (mut tokens, mut rest, mut before) = (Vec::new(), text.as_str(), "");
    while let Some(first) = rest.chars().next() {
        let length = |goes_on: fn(char) -> bool| rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(match first {
            _ if first.is_ascii_digit() => length(|c| c.is_ascii_digit()),
            _ if first.is_alphabetic() => length(|c| c.is_alphabetic() || c == '\''),
            _ => first.len_utf8(),
        });
        if first.is_ascii_digit() {
            let number = piece.parse::<u16>().unwrap_or(u16::MAX);
            let is_minus =
                before.strip_suffix('-').is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_digit()));
            tokens.push(match before.trim_end().ends_with('+') {
                true => Token::Plus(number.into()),
                false if is_minus => Token::Plus(-i32::from(number)),
                false => Token::Number(number.into()),
            });
            tokens.extend(after.starts_with('\'').then(|| Token::Word("feet".to_owned())));
        } else if first.is_alphabetic() {
            let word = names::squash(piece);
            let usual = SPELLINGS.iter().find(|(other, _)| *other == word);
            tokens.push(Token::Word(usual.map_or(word, |(_, usual)| (*usual).to_owned())));
        }
        (before, rest) = (&text[..text.len() - after.len()], after);
    }
    tokens
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        Self::of(&tokens(text))
    }

    /// The same, with a first word such as `two` taken as a count. A two-handed sword must be looked for first.
    pub fn counted_in_words(text: &str) -> Option<Self> {
        let mut tokens = tokens(text);
        let first = tokens.first_mut()?;
        let nth = NUMBERS.iter().position(|word| matches!(first, Token::Word(own) if own == word))?;
        *first = Token::Number(nth as u32 + 1);
        Some(Self::of(&tokens))
    }

    fn of(tokens: &[Token]) -> Self {
        let is = |at: usize, words: &[&str]| matches!(tokens.get(at), Some(Token::Word(own)) if words.contains(&own.as_str()) || words.contains(&own.trim_end_matches('s')));
        let is_a_figure = |at: usize| matches!(tokens.get(at), Some(Token::Number(_) | Token::Plus(_)));
        let mut phrase = Self::default();
        for (at, token) in tokens.iter().enumerate() {
            let (last, next) = (at.wrapping_sub(1), at + 1);
            match *token {
                Token::Plus(plus) if phrase.plus.is_none() && !is(last, &["ac"]) => phrase.plus = Some(plus),
                Token::Plus(figure) => phrase.figure = phrase.figure.or(Some(figure)),
                Token::Number(2) if is(next, &["handed", "hand", "h"]) && !is(next + 1, &["axe"]) => {
                    phrase.words.push("2".to_owned())
                }
                Token::Number(number) if is(next, &CHARGES) || is(last, &CHARGES) => phrase.charges = Some(number),
                Token::Number(_) if is(next, &["spell"]) => {}
                Token::Number(number)
                    if is(next, &MEASURES)
                        || is(next, &["to"]) && is(next + 1, &["ac"])
                        || is(last, &["ac", "level"]) =>
                {
                    phrase.figure = Some(number as i32)
                }
                Token::Number(feet) if is(next, &LENGTHS) || is(next, &["radius"]) => {
                    phrase.words.push(feet.to_string())
                }
                Token::Number(count) if phrase.count.is_none() && (at == 0 || is(last, &["x"]) || is(next, &["x"])) => {
                    phrase.count = Some(count)
                }
                Token::Number(number) => phrase.loose.push(number),
                Token::Word(_) if is(at, &["x", "level"]) && (is_a_figure(last) || is_a_figure(next)) => {}
                Token::Word(_) if is(at, &CHARGES) || is(at, &["remaining", "ac"]) => {}
                Token::Word(_) if is_a_figure(last) && (is(at, &MEASURES) || is(at, &LENGTHS)) => {}
                Token::Word(_) if is(at, &["level"]) && is(last, &MEASURES) => {}
                Token::Word(ref word) => phrase.words.push(word.clone()),
            }
        }
        phrase
    }
}

pub fn is_a_filler(word: &str) -> bool {
    FILLERS.contains(&word)
}

/// The words that tell, each in the singular.
fn telling<'a>(words: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let singular = |word: &String| if word.ends_with("ives") { word.clone() } else { names::singular(word) };
    words.into_iter().filter(|word| !is_a_filler(word)).map(singular).collect()
}

/// A name, as it is compared with what is typed.
pub fn key(name: &str) -> String {
    telling(&Phrase::new(name).words).concat()
}

/// Some words, ready to be tried in any order against many keys.
pub fn typed<'a>(words: impl IntoIterator<Item = &'a String>) -> Typed {
    Typed::new(&telling(words).join(" "))
}

/// The text before any brackets or colon, and what they hold.
pub fn parted_from_its_aside(text: &str) -> Option<(&str, &str)> {
    let (main, aside) = text.split_once(['(', '[', ':'])?;
    let is_bracketed = !text[main.len()..].starts_with(':');
    let aside = if is_bracketed { aside.trim().strip_suffix([')', ']'])? } else { aside };
    // What follows the brackets would be lost.
    let is_one_group = aside.find([')', ']']).is_none_or(|close| aside[..close].contains(['(', '[']));
    Some((main.trim(), aside.trim())).filter(|(main, _)| is_one_group && !main.ends_with(','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_told_apart_by_the_words_beside_them() {
        for (text, words, figures) in [
            ("+1 Ring of Protection", "ring of protection", (Some(1), None, None, None)),
            ("bracers of defence, AC7", "bracers of defense", (None, Some(7), None, None)),
            ("2 wands of fire (12 charges)", "wands of fire", (None, None, Some(2), Some(12))),
            ("wand of fear, charges: 3", "wand of fear", (None, None, None, Some(3))),
            ("potion of extra-healing ×2", "potion of extra healing", (None, None, Some(2), None)),
            ("sword –2, cursed", "sword cursed", (Some(-2), None, None, None)),
            ("sword+1, +4 vs. reptiles", "sword vs reptiles", (Some(1), Some(4), None, None)),
            ("50’ of rope", "50 of rope", (None, None, None, None)),
        ] {
            let own = Phrase::new(text);
            assert_eq!(
                (own.words.join(" ").as_str(), (own.plus, own.figure, own.count, own.charges)),
                (words, figures)
            );
        }
    }
}
