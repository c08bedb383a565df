//! Matching an ability as a stat block words it against a trait's `says`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::dice::Roll;
use crate::tables::Spell;

/// Each spell's name and its words, the longest first. They are kept by their first word, since any text may begin with a spell.
static SPELLS: LazyLock<FxHashMap<Token, Vec<(&str, Wording)>>> = LazyLock::new(|| {
    let mut all: Vec<_> = Spell::all().iter().map(|spell| (spell.name.as_str(), Wording::new(&spell.name))).collect();
    all.sort_by_key(|(_, words)| std::cmp::Reverse(words.0.len()));
    let mut by_first_word = FxHashMap::<_, Vec<_>>::default();
    for (spell, words) in all {
        by_first_word.entry(words.0[0].clone()).or_default().push((spell, words));
    }
    by_first_word
});

/// Words that a wording may have or lack, and mean the same.
const FILLERS: [&str; 14] = ["a", "an", "the", "of", "to", "by", "per", "and", "or", "on", "at", "from", "for", "each"];

const OF_THE_MIND: &str = "sleep charm hold fear illusion confusion command feeblemind";

/// Other words for some kinds, which may stand anywhere in a list of kinds.
static SYNONYMS: LazyLock<Vec<(Wording, &str)>> = LazyLock::new(|| {
    let all = [
        ("[electricity|electrical|volt]", "lightning"),
        ("[paralyzation|paralysation]", "paralysis"),
        ("petrifaction", "petrification"),
        ("gases", "gas"),
        ("heat", "fire"),
        ("death magic", "death"),
        ("mind control", "charm command"),
        ("[all] [other] mind [affecting|influencing|based] [magic]", OF_THE_MIND),
        ("[all] [other] mental [based]", OF_THE_MIND),
    ];
    let each = |(words, kinds)| Wording::each_of(words).map(move |wording| (wording, kinds));
    let mut all: Vec<_> = all.into_iter().flat_map(each).filter(|(wording, _)| !wording.0.is_empty()).collect();
    all.sort_by_key(|(wording, _)| std::cmp::Reverse(wording.0.len()));
    all
});

/// The most wordings that one with brackets can stand for.
const MOST_SPELT_OUT: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Token {
    Word(String),
    Number(String),
    /// `2d6`, or the range `2-12`.
    Dice(String),
    /// A name in braces, and what must come before the figure that fills it: a sign, or the `1-` of a range.
    Blank {
        name: String,
        after: String,
    },
}

/// An ability's words, without case, plurals or punctuation.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording(Vec<Token>);

/// Each blank's name and what fills it. `{kinds}` is filled once for each word.
pub type Filled = Vec<(String, String)>;

fn singular(word: &str) -> &str {
    if ["ft", "foot"].contains(&word) {
        return "feet";
    } else if ["r", "rad"].contains(&word) {
        return "radius";
    }
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

/// `3hp` is `3 hp`, and `10th` is `10`.
fn parted_from_its_unit(piece: &str) -> [&str; 2] {
    let figure = piece.trim_end_matches(char::is_alphabetic);
    match &piece[figure.len()..] {
        _ if !figure.ends_with(|c: char| c.is_ascii_digit()) => [piece, ""],
        "st" | "nd" | "rd" | "th" => [figure, ""],
        unit @ ("hp" | "hd" | "ft") => [figure, unit],
        _ => [piece, ""],
    }
}

/// `60'` is `60 feet`, so that it is not taken for a rate in inches. Any other apostrophe is dropped.
fn without_apostrophes(text: &str) -> String {
    let pieces = text.split_inclusive(['\'', '’']).flat_map(|piece| match piece.strip_suffix(['\'', '’']) {
        Some(figure) if figure.ends_with(|c: char| c.is_ascii_digit()) => [figure, " feet "],
        Some(word) => [word, ""],
        None => [piece, ""],
    });
    pieces.collect()
}

/// Every text that one stands for. What is in square brackets may be left out, and `|` parts its choices.
pub fn spelt_out(text: &str) -> Vec<String> {
    let (mut all, mut rest) = (vec![String::new()], text);
    while let Some((before, (choices, after))) = rest.split_once('[').and_then(|(a, b)| Some((a, b.split_once(']')?))) {
        let with = |start: &String| {
            choices.split('|').chain([""]).map(|own| format!("{start}{before}{own}")).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(with).take(MOST_SPELT_OUT).collect();
        rest = after;
    }
    all.into_iter().map(|start| start + rest).collect()
}

/// Whether a blank's name says what its figure counts, as `{feet}` does.
pub fn is_a_unit(blank: &str) -> bool {
    blank.len() > 1 && !blank.starts_with("dice") && blank != "kinds"
}

/// The kinds that some words begin with, and how many words that takes.
fn leading_kinds<'a>(typed: &[Token], kinds: &'a [String]) -> Option<(Vec<&'a String>, usize)> {
    let Token::Word(word) = typed.first()? else { return None };
    let by_another_name = SYNONYMS.iter().find(|(words, _)| typed.starts_with(&words.0)).and_then(|(words, meant)| {
        let meant: Option<_> = meant.split(' ').map(|own| kinds.iter().find(|kind| *kind == own)).collect();
        Some((meant?, words.0.len()))
    });
    by_another_name.or_else(|| Some((vec![kinds.iter().find(|kind| word == singular(kind))?], 1)))
}

impl Wording {
    pub fn each_of(text: &str) -> impl Iterator<Item = Self> + use<> {
        spelt_out(text).into_iter().map(|text| Self::new(&text))
    }

    pub fn new(text: &str) -> Self {
        let text = without_apostrophes(text)
            .to_lowercase()
            .replace(['–', '−'], "-")
            .replace('½', "1/2")
            .replace("-foot", " feet")
            .replace('%', " percent ");
        let pieces = text.split(|c: char| !c.is_alphanumeric() && !"{}+-".contains(c));
        let tokens = pieces.flat_map(parted_from_its_unit).flat_map(|piece| {
            let piece = if piece.starts_with("+{") { piece } else { piece.trim_matches('+') };
            let is_figures = |signs: &str| {
                piece.contains(char::is_numeric) && piece.chars().all(|c| c.is_ascii_digit() || signs.contains(c))
            };
            match piece.split_once('{') {
                Some((before, name)) => {
                    vec![Token::Blank { name: name.trim_end_matches('}').to_owned(), after: before.to_owned() }]
                }
                None if piece.parse::<i32>().is_ok() => vec![Token::Number(piece.to_owned())],
                None if is_figures("d+-") => vec![Token::Dice(piece.to_owned())],
                None => {
                    let words = piece.split(['-', '+']).filter(|word| !word.is_empty() && !FILLERS.contains(word));
                    words.map(|word| Token::Word(singular(word).to_owned())).collect()
                }
            }
        });
        Self(tokens.collect())
    }

    pub fn has_blanks(&self) -> bool {
        self.0.iter().any(|token| matches!(token, Token::Blank { .. }))
    }

    /// What fills its blanks, if `typed` says all this and nothing more. `kinds` may fill `{kinds}`.
    pub fn read(&self, typed: &Self, kinds: &[String]) -> Option<Filled> {
        let (mut filled, mut typed) = (Filled::new(), &typed.0[..]);
        for wanted in &self.0 {
            let (token, rest) = typed.split_first()?;
            typed = match wanted {
                Token::Blank { name, .. } if name == "spell" => {
                    let (spell, words) = SPELLS.get(token)?.iter().find(|(_, words)| typed.starts_with(&words.0))?;
                    filled.push((name.clone(), (*spell).to_owned()));
                    &typed[words.0.len()..]
                }
                Token::Blank { name, .. } if name == "kinds" => {
                    leading_kinds(typed, kinds)?;
                    while let Some((meant, length)) = leading_kinds(typed, kinds) {
                        let fresh = meant.into_iter().map(|kind| (name.clone(), kind.clone()));
                        filled.extend(fresh.filter(|own| !filled.contains(own)).collect::<Vec<_>>());
                        typed = &typed[length..];
                    }
                    typed
                }
                Token::Blank { name, after } => {
                    let value = token.figure(name, after)?;
                    // A blank that comes twice, as in `{dice}/{dice}`, is the same both times.
                    match filled.iter().find(|(own, _)| own == name) {
                        Some((_, first)) => (*first == value).then_some(())?,
                        None => filled.push((name.clone(), value)),
                    }
                    rest
                }
                _ => (wanted == token).then_some(rest)?,
            };
        }
        (typed.is_empty() && !self.0.is_empty()).then_some(filled)
    }
}

impl Token {
    /// What it gives a blank whose figure comes `after` a sign. A range is given as dice, or a formula would subtract.
    fn figure(&self, blank: &str, after: &str) -> Option<String> {
        match self {
            Self::Number(text) if after == "+" => Some(text.clone()).filter(|text| !text.starts_with('-')),
            Self::Dice(text) | Self::Number(text) if !after.is_empty() => text.strip_prefix(after).map(str::to_owned),
            Self::Dice(text) if blank.starts_with("dice") => {
                Some(text.parse().map_or(text.clone(), |roll: Roll| roll.to_string()))
            }
            Self::Number(text) => Some(text.clone()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(says: &str, typed: &str) -> Option<String> {
        let filled = Wording::new(says).read(&Wording::new(typed), &["fire".to_owned(), "paralysis".to_owned()])?;
        Some(filled.into_iter().map(|(_, value)| value).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn case_plurals_and_small_words_do_not_matter() {
        assert_eq!(read("regenerates {n} hp a round", "Regenerate 2 HP per round.").unwrap(), "2");
        assert_eq!(read("{n} or better weapon to hit", "+2 or better weapons to hit").unwrap(), "2");
        assert_eq!(read("poison (save at {m})", "poison, save –2").unwrap(), "-2");
        assert_eq!(read("immune to {kinds}", "immune to paralysis and fire").unwrap(), "paralysis fire");
        assert_eq!(read("surprises on 1-{n}", "surprise on 1–4").unwrap(), "4");
        assert_eq!(read("-{n} to hit", "-2 to hit").unwrap(), "2");
        assert_eq!(read("hug for {dice}", "hugs for 2-12").unwrap(), "2d6");
        assert_eq!(read("in a {n} feet cone", "in a 50-foot cone"), read("cone {n} feet", "cone 50ft"));
    }

    #[test]
    fn brackets_hold_what_may_be_left_out() {
        assert_eq!(spelt_out("a[b|c]d[e]"), ["abde", "abd", "acde", "acd", "ade", "ad"]);
    }

    #[test]
    fn a_wording_that_says_more_is_not_taken_for_a_shorter_one() {
        assert_eq!(read("poison", "poison gas"), None);
        assert_eq!(read("claws {dice}/{dice}", "claws 1-4/2-8"), None);
        assert_eq!([read("-{n} to hit", "+2 to hit"), read("+{n} to hit", "-2 to hit")], [None, None]);
        assert_eq!(read("immune to {kinds}", "immune to fire and steam"), None);
        assert_eq!(read("surprises on 1-{n}", "surprises on 2-4"), None);
    }
}
