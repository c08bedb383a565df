//! Typography made plain, and the small steps of reading it.

/// Characters that word processors and web pages put in place of the plain ones.
const LOOKALIKES: [(&str, &str); 12] = [
    ("‐‑‒–—―−", "-"),
    ("“”„″", "\""),
    ("‘’′´", "'"),
    ("\t\u{a0}\u{2002}\u{2003}\u{2009}\u{202f}_", " "),
    ("*`\u{ad}\u{200b}\u{feff}", ""),
    ("|•·", ";"),
    ("×", "x"),
    ("⁄", "/"),
    ("½", " 1/2"),
    ("¼", " 1/4"),
    ("ﬂ", "fl"),
    ("ﬁ", "fi"),
];

const TAGS: [&str; 7] = ["b", "i", "u", "p", "em", "strong", "quote"];

/// The text without a byte-order mark, and with every line ending in `\n`.
pub fn plain_lines(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text without markup or fine typography, line for line.
pub fn plain(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(plain_line).collect();
    lines.join("\n")
}

fn plain_line(line: &str) -> String {
    let line = line.trim();
    let mut out = String::new();
    // A line all in bold is a heading by another spelling.
    let bold = line.strip_prefix("**").and_then(|l| l.strip_suffix("**"));
    if bold.is_some_and(|inner| !inner.contains('*')) {
        out.push_str("# ");
    }
    // A Markdown row of two cells is a label and its value.
    let row = line.strip_prefix('|').and_then(|row| row.split_once('|'));
    let line = match row {
        Some((title, empty)) if !empty.contains(char::is_alphanumeric) => title,
        Some((label, value)) => &format!("{}: {value}", label.trim().trim_end_matches(':')),
        None => line,
    };
    for c in line.chars() {
        match LOOKALIKES.iter().find(|(from, _)| from.contains(c)) {
            Some((_, to)) => out.push_str(to),
            None => out.push(c),
        }
    }
    if out.contains(['<', '[']) {
        out = out.replace("<br>", ";");
        for tag in TAGS {
            for (open, close) in [("<", '>'), ("</", '>'), ("[", ']'), ("[/", ']')] {
                out = out.replace(&format!("{open}{tag}{close}"), "");
            }
        }
    }
    if !out.contains(char::is_alphanumeric) && !out.contains([')', ']']) {
        return String::new();
    }
    let out = squeeze(&out.replace("''", "\""));
    let out = out.trim_start_matches(['>', ';', ' ']);
    out.strip_prefix("- ").unwrap_or(out).to_owned()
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

/// Whether the text is a way of saying that there is nothing to say.
pub fn is_nil(text: &str) -> bool {
    let words = ["", "nil", "none", "no", "n/a", "standard", "nil/nil"];
    is_any(bare(text), &words)
}

/// Whether the text is one of the words, in any case.
pub fn is_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// What follows the first of the words with which the text starts.
pub fn after_word<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
    let text = text.trim_start();
    words.iter().find_map(|word| {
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

/// The text split at those of the separators that are outside brackets.
pub fn split_outside<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    for (at, c) in text.char_indices() {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth > 0 || at < start => {}
            _ => {
                let here = |s: &&&str| text.get(at..at + s.len()).is_some_and(|t| is_any(t, &[s]));
                if let Some(separator) = separators.iter().find(here) {
                    parts.push(&text[start..at]);
                    start = at + separator.len();
                }
            }
        }
    }
    parts.push(&text[start..]);
    parts
}
