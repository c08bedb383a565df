//! Typography made plain, and the small steps of reading it.

use super::words::WORDS;

/// The text without a byte-order mark, and with every line ending in `\n`.
pub fn plain_lines(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text on one line, without fine typography. The stars after hit dice stay, and those of emphasis go.
pub fn plain(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        let is_emphasis = c == '*' && !out.trim_end_matches('*').ends_with(|c: char| c.is_ascii_digit());
        match WORDS.lookalikes.iter().find(|(from, _)| !c.is_ascii_alphanumeric() && from.contains(c)) {
            Some((_, to)) => out.push_str(to),
            None if is_emphasis => {}
            None => out.push(c),
        }
    }
    squeeze(&out.replace("''", "\""))
}

/// The text on one line, with single spaces.
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text without the punctuation that set it apart from its neighbours.
pub fn bare(text: &str) -> &str {
    let mut text = text
        .trim_start_matches(|c: char| c.is_whitespace() || ",;:.=)]".contains(c))
        .trim_end_matches(|c: char| c.is_whitespace() || ",;:.=([-".contains(c));
    if let Some(inner) = text.strip_prefix(['(', '['])
        && let Some(inner) = inner.strip_suffix([')', ']'])
        && !inner.contains(['(', '['])
    {
        text = inner.trim();
    }
    text
}

/// The text cut to a length that suits a message.
pub fn brief(text: &str) -> String {
    let text = squeeze(text);
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// Whether the text is one of the words, in any case.
pub fn is_any(text: &str, words: &[impl AsRef<str>]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word.as_ref()))
}

/// What follows the first of the words with which the text starts.
pub fn after_word<'a>(text: &'a str, words: &[impl AsRef<str>]) -> Option<&'a str> {
    let text = text.trim_start();
    words.iter().map(AsRef::as_ref).find_map(|word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        let runs_on = word.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
        (start.eq_ignore_ascii_case(word) && !runs_on).then_some(rest)
    })
}

/// Whether the text starts with a digit.
pub fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// The whole number with which the text starts, and the rest.
pub fn number(text: &str) -> Option<(i32, &str)> {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let decimal = rest.strip_prefix('.').is_some_and(starts_with_digit);
    if decimal || digits.len() > 6 {
        return None;
    }
    Some((digits.parse().ok()?, rest))
}

/// The number that follows one of the marks at the start of the text, and the rest.
pub fn number_after<'a>(text: &'a str, marks: &[&str]) -> Option<(i32, &'a str)> {
    number(after_word(text, marks)?)
}

/// A number that may have a sign, and the rest.
pub fn signed(text: &str) -> Option<(i32, &str)> {
    bonus(text).or_else(|| number(text))
}

/// A number that has a sign, and the rest.
pub fn bonus(text: &str) -> Option<(i32, &str)> {
    number_after(text, &["+"]).or_else(|| number_after(text, &["-"]).map(|(n, rest)| (-n, rest)))
}

/// What is inside the brackets with which the text starts, and the rest.
pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.trim_start().strip_prefix(['(', '['])?.split_once([')', ']'])
}

/// The offsets at which words and numbers start.
pub fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let inside = |c: char| c.is_alphanumeric() || c == '\'';
    text.char_indices().filter(move |&(at, c)| c.is_alphanumeric() && !text[..at].ends_with(inside)).map(|(at, _)| at)
}

/// How many pairs of brackets enclose each byte. A bracket without its mate counts for nothing.
pub fn depths(text: &str) -> Vec<i32> {
    let mut steps = vec![0; text.len()];
    let mut open = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        if b"([".contains(&byte) {
            open.push(at);
        } else if b")]".contains(&byte)
            && let Some(start) = open.pop()
        {
            steps[start] += 1;
            steps[at] -= 1;
        }
    }
    let mut depth = 0;
    for step in &mut steps {
        depth += *step;
        *step = depth;
    }
    steps
}

/// The text split at those of the separators that are outside brackets.
pub fn split_outside<'a>(text: &'a str, separators: &[impl AsRef<str>]) -> Vec<&'a str> {
    let depths = depths(text);
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in text.char_indices().filter(|&(at, _)| depths[at] == 0) {
        let is_here = |separator: &&str| text.get(at..at + separator.len()).is_some_and(|t| is_any(t, &[separator]));
        if let Some(separator) = separators.iter().map(AsRef::as_ref).find(is_here).filter(|_| at >= start) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Whether the line could be a name, and is not a sentence.
pub fn is_title(line: &str) -> bool {
    let is_short = line.split_whitespace().nth(7).is_none();
    line.contains(char::is_alphabetic) && is_short && !line.ends_with(['.', ';', ','])
}

/// Whether the text has letters, and all are capitals.
pub fn is_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// How many of its words start with a small letter, as those of a sentence do.
pub fn small_words(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count()
}

/// Whether a line by itself could be a creature's name, and is not the head or foot of a page.
pub fn is_name(line: &str) -> bool {
    let is_furniture =
        line.contains(['=', '@']) || line.contains('\t') && line.contains(char::is_numeric) && is_capitals(line);
    let is_labelled = line.contains(": ") || line.ends_with(':');
    is_title(&line.replace('\t', "-")) && !line.starts_with(char::is_lowercase) && !is_furniture && !is_labelled
}
