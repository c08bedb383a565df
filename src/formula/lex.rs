//! Splits a formula into numbers, dice, words and signs.

use crate::dice::Roll;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    Dice(Roll),
    /// A name or a keyword, in lower case, with any dots.
    Word(String),
    Sign(&'static str),
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        match self {
            Self::Word(word) => word == text,
            Self::Sign(sign) => *sign == text,
            _ => false,
        }
    }
}

impl std::fmt::Display for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Dice(roll) => write!(f, "{roll}"),
            Self::Word(word) => write!(f, "{word}"),
            Self::Sign(sign) => write!(f, "{sign}"),
        }
    }
}

/// Each sign as it may be typed, longest first, and what it means.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("<>", "!="), ("≤", "<="), ("≥", ">="),
    ("≠", "!="), ("=", "=="), ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("–", "-"), ("−", "-"),
    ("—", "-"), ("*", "*"), ("×", "*"), ("/", "/"), ("÷", "/"), ("%", "%"), ("(", "("), (")", ")"),
    (",", ","),
];

pub fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let text = text.to_lowercase();
    let mut rest = text.trim_start();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(rest.len());
        let (length, token) = match SIGNS.iter().find(|(typed, _)| rest.starts_with(typed)) {
            Some((typed, sign)) => (typed.len(), Token::Sign(sign)),
            None if length == 0 => return Err(format!("\"{first}\" has no meaning in a formula")),
            None => (length, word(&rest[..length])?),
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn word(text: &str) -> Result<Token, String> {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once('d') {
        Some((count, sides)) if digits(count) && digits(sides) && !sides.is_empty() => text.parse().map(Token::Dice),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            let number = text.parse().ok().filter(|number: &f64| number.abs() <= 1e9);
            number.map(Token::Number).ok_or_else(|| format!("\"{text}\" is not a number up to 1,000,000,000"))
        }
        _ => Ok(Token::Word(text.replace("armor", "armour"))),
    }
}
