//! Matching an ability as a stat block words it against a trait's `says`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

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

/// Other words for a kind, which may stand anywhere in a list of kinds.
const SYNONYMS: [(&str, &str); 6] = [
    ("electricity", "lightning"),
    ("electrical", "lightning"),
    ("volt", "lightning"),
    ("paralyzation", "paralysis"),
    ("paralysation", "paralysis"),
    ("petrifaction", "petrification"),
];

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
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

/// `3hp` is `3 hp`, and `10th` is `10`.
fn parted_from_its_unit(piece: &str) -> [&str; 2] {
    let figure = piece.trim_end_matches(char::is_alphabetic);
    match &piece[figure.len()..] {
        _ if !figure.ends_with(|c: char| c.is_ascii_digit()) => [piece, ""],
        "st" | "nd" | "rd" | "th" => [figure, ""],
        unit @ ("hp" | "hd") => [figure, unit],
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

impl Wording {
    pub fn new(text: &str) -> Self {
        let text = without_apostrophes(text)
            .to_lowercase()
            .replace(['–', '−'], "-")
            .replace('½', "1/2")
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
        let (mut filled, mut typed) = (Filled::new(), typed.0.iter().peekable());
        let kind_of = |token: &Token| {
            let Token::Word(word) = token else { return None };
            let synonym = || kinds.iter().find(|kind| SYNONYMS.contains(&(word.as_str(), kind.as_str())));
            kinds.iter().find(|kind| word == singular(kind)).or_else(synonym)
        };
        for wanted in &self.0 {
            if matches!(wanted, Token::Blank { name, .. } if name == "spell") {
                let alike = SPELLS.get(*typed.peek()?)?;
                let (spell, words) = alike.iter().find(|(_, words)| typed.clone().take(words.0.len()).eq(&words.0))?;
                filled.push(("spell".to_owned(), (*spell).to_owned()));
                typed.nth(words.0.len() - 1);
                continue;
            }
            let token = typed.next()?;
            let Token::Blank { name, after } = wanted else {
                (wanted == token).then_some(())?;
                continue;
            };
            let value = match (name.as_str(), token) {
                ("kinds", _) => kind_of(token)?,
                (_, Token::Number(text)) if after == "+" => Some(text).filter(|text| !text.starts_with('-'))?,
                (_, Token::Dice(text) | Token::Number(text)) if !after.is_empty() => {
                    text.strip_prefix(after.as_str())?
                }
                ("dice", Token::Dice(text)) | (_, Token::Number(text)) => text,
                _ => return None,
            };
            // A blank that comes twice, as in `{dice}/{dice}`, is the same both times.
            match filled.iter().find(|(own, _)| own == name) {
                Some((_, first)) => (first == value).then_some(())?,
                None => filled.push((name.clone(), value.to_owned())),
            }
            while let Some(kind) = typed.peek().and_then(|token| kind_of(token)).filter(|_| name == "kinds") {
                filled.push((name.clone(), kind.clone()));
                typed.next();
            }
        }
        (typed.next().is_none() && !self.0.is_empty()).then_some(filled)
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
        assert_eq!(read("hug for {dice}", "hugs for 2-12").unwrap(), "2-12");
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
