//! Lines of prose, cut into paragraphs at their titles.

use crate::import::label::Label;
use crate::import::text::{bare, is_any, is_capitals, is_name, small_words};
use crate::import::words::WORDS;

/// In words.
const LONGEST_TITLE: usize = 7;

#[derive(Default)]
pub struct Paragraph {
    /// Empty if it has none.
    pub title: String,
    pub text: String,
}

impl Paragraph {
    fn new(title: &str, text: &str) -> Self {
        Self { title: title.to_owned(), text: text.to_owned() }
    }

    /// Whether its title is a heading such as `Special Attacks`, which says nothing by itself.
    pub fn is_a_section(&self) -> bool {
        Label::of_column(&self.title).is_some_and(Label::is_free_text)
    }

    pub fn first_sentence(&self) -> &str {
        self.text.split(". ").next().unwrap_or_default()
    }

    /// What to call the ability that it tells of.
    pub fn name(&self) -> &str {
        if self.is_a_section() { self.first_sentence() } else { &self.title }
    }

    fn add(&mut self, line: &str) {
        let is_broken = self.text.ends_with('-') && line.starts_with(char::is_lowercase);
        self.text = match is_broken {
            true => self.text.trim_end_matches(['-', ' ']).to_owned() + line,
            false => format!("{} {line}", self.text).trim().to_owned(),
        };
    }

    /// Parts it at any title that follows a sentence, or follows at once: `Melee Attack: Bear Hug. Any claw...`
    fn parted(self) -> Vec<Self> {
        let starts = self.text.match_indices(". ").map(|(at, _)| at + 2);
        let is_inner = |at: &usize| {
            title(&self.text[*at..]).is_some_and(|(own, _)| is_title_case(own) && (own.contains(' ') || *at == 0))
        };
        let first = (Label::of_column(&self.title).is_some()).then_some(0);
        let Some(at) = first.into_iter().chain(starts).find(is_inner).filter(|_| !self.title.is_empty()) else {
            return vec![self];
        };
        let (own, text) = title(&self.text[at..]).unwrap_or_default();
        [Self::new(&self.title, self.text[..at].trim_end())].into_iter().chain(Self::new(own, text).parted()).collect()
    }
}

pub fn read(lines: &[String]) -> Vec<Paragraph> {
    let (mut all, mut open, mut is_mid_sentence) = (Vec::new(), Paragraph::default(), false);
    // The head and foot of a page may come in the middle of a sentence.
    let is_furniture =
        |line: &&String| is_capitals(line) && line.contains(char::is_numeric) && line.split(' ').count() > 3;
    for line in lines.iter().filter(|line| !is_furniture(line)) {
        let is_section = line.starts_with(char::is_uppercase)
            && Label::starting(line).is_some_and(|(label, rest)| label.is_free_text() && bare(rest).is_empty());
        let awaits_its_text = !open.title.is_empty() && open.text.is_empty();
        let next = match title(line).filter(|_| !is_mid_sentence) {
            _ if is_section => Some(Paragraph::new(bare(line), "")),
            Some((title, text)) => Some(Paragraph::new(title, text)),
            None if awaits_its_text => None,
            None if line.is_empty() || open.text.ends_with('.') && is_name(line) && is_title_case(line) => {
                Some(Paragraph::new("", line))
            }
            None => None,
        };
        match next {
            Some(next) => all.push(std::mem::replace(&mut open, next)),
            None => open.add(line),
        }
        is_mid_sentence = small_words(line) > 2 && line.ends_with(|c: char| c.is_lowercase() || ",-".contains(c));
    }
    all.into_iter().chain([open]).flat_map(Paragraph::parted).collect()
}

fn is_title_case(text: &str) -> bool {
    let outside = text.split('(').next().unwrap_or(text);
    outside.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word == "be" || is_any(word, &WORDS.links))
}

/// The title with which a line starts, and the rest: `Bear hug: If both...`, `Toxic Cloud. Once a day...`
fn title(line: &str) -> Option<(&str, &str)> {
    let at = line.find([':', '.'])?;
    let (title, text) = (line[..at].trim_end(), line[at + 1..].trim_start());
    let is_marked = line[at..].starts_with(':') && !title.contains(',') || is_title_case(title);
    let most = if is_title_case(title) { LONGEST_TITLE } else { LONGEST_TITLE - 2 };
    let is_short = title.split(';').all(|part| part.split_whitespace().count() <= most);
    (title.starts_with(char::is_uppercase)
        && title.len() > 2
        && is_short
        && is_marked
        && line[at + 1..].starts_with(' ')
        && !is_capitals(line)
        && !(is_capitals(title) && title.contains(char::is_numeric)))
    .then_some((title, text))
}
