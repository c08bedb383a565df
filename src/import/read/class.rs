//! Race, classes and levels in running text: `F3`, `elf F4/MU3`, `5th-level half-orc cleric`.

use super::draft::Draft;
use super::{head, roll, stats};
use crate::import::text::{
    after_word, bare, is_any, is_capitals, number, number_after, starts_with_digit, word_starts,
};
use crate::import::words::WORDS;
use crate::names;
use crate::scenario::Ability;
use crate::tables::Class;

/// Classes with their levels, in the order given.
#[derive(Default)]
struct Callings<'a> {
    classes: Vec<&'static str>,
    levels: Vec<i32>,
    /// Words between a level and its class, such as a race.
    between: &'a str,
}

impl Callings<'_> {
    fn set(&self, draft: &mut Draft) {
        // In `F4/C3; Cleric spells` the second is no other class.
        let has = |class: &&str| draft.text("class").is_some_and(|all| all.split('/').any(|own| own == *class));
        if !(self.levels.is_empty() && self.classes.iter().all(has)) {
            draft.set("class", self.classes.join("/"));
        }
        set_levels(&self.levels, draft);
        let unknown = take_people(self.between, draft);
        draft.not_read(unknown);
    }
}

fn set_levels(levels: &[i32], draft: &mut Draft) {
    match levels {
        [] => {}
        [only] => draft.set("level", *only),
        _ => draft.set("level", levels.iter().map(i32::to_string).collect::<Vec<_>>().join("/")),
    }
}

pub fn gives_class(text: &str) -> bool {
    take(text, &mut Draft::default()) != text
}

/// Takes the first classes and levels out of the text, with the race and alignment before them, and returns what is left.
pub fn take(text: &str, draft: &mut Draft) -> String {
    if draft.has("class") || !text.contains(char::is_numeric) {
        return text.to_owned();
    }
    // Beside hit dice, `C3` is more likely a room of the dungeon, and `F1` a saving throw.
    let initials = !draft.has("hd");
    for at in word_starts(text) {
        let (before, here) = text.split_at(at);
        // Looking a word up is slow, and `saves as a 4th-level fighter` is not the combatant's own class.
        let is_comparison = [" as", " as a", " as an"].iter().any(|words| before.trim_end().ends_with(words));
        if !here.bytes().take(40).any(|byte| byte.is_ascii_digit())
            || is_comparison
            || before.ends_with(['/', '-', '+'])
        {
            continue;
        }
        let Some((found, rest)) = callings(here, initials).filter(|(found, _)| !found.levels.is_empty()) else {
            continue;
        };
        found.set(draft);
        let before = take_people(before, draft);
        return format!("{}, {rest}", take_count(before, &here[..here.len() - rest.len()], draft));
    }
    text.to_owned()
}

/// Takes the number from the end of what comes before a calling: `Eight 2nd level fighters`, but not `Guard 4 F2`.
fn take_count<'a>(before: &'a str, calling: &str, draft: &mut Draft) -> &'a str {
    let (others, last) = before.rsplit_once(' ').unwrap_or(("", before));
    let is_placed =
        others.is_empty() || others.ends_with([':', ',']) || names::words(calling).iter().any(|own| is_several(own));
    match head::count_in(last) {
        _ if !is_placed => return before,
        Some(count) => draft.set("count", count),
        None if roll::after(last) == Some("") => head::random_count(last, draft),
        None if is_any(last, &["a", "an", "the"]) && others.is_empty() => {}
        None => return before,
    }
    others
}

/// Whether the word is a class in the plural.
pub fn is_several(word: &str) -> bool {
    let word = word.to_lowercase();
    names::singular(&word) != word && mentions_class(&word)
}

/// Takes classes without a level, if the text has nothing else but a race and the like: `LG half-elf fighter/thief`.
pub fn take_whole(text: &str, draft: &mut Draft) -> bool {
    let text = after_word(text, &["an ", "a "]).unwrap_or(text).trim();
    let is_plain = |at: &usize| take_people(&text[..*at], &mut Draft::default()).is_empty();
    let whole =
        |at: usize| callings(&text[at..], true).filter(|(_, rest)| rest.trim().is_empty()).map(|own| (at, own.0));
    let Some((at, found)) = word_starts(text).take(7).filter(is_plain).find_map(whole) else { return false };
    found.set(draft);
    take_people(&text[..at], draft);
    true
}

/// Whether the text tells only of class, level, race, alignment and sex, and so is nobody's name.
pub fn is_a_calling(text: &str) -> bool {
    let mut draft = Draft::default();
    let rest = take(text, &mut draft);
    let mut parts = rest.split([',', ';', '(', ')']).map(|part| part.trim().trim_start_matches("- "));
    !text.is_empty()
        && parts.all(|part| take_people(part, &mut draft).is_empty() || part.len() > 3 && take_whole(part, &mut draft))
}

/// Whether it starts with a race, a class or an alignment, and so leaves the name to a line above.
pub fn starts_with_a_calling(text: &str) -> bool {
    let first = text.split([',', ';', '(', ':']).next().unwrap_or(text);
    gives_class(text) && is_a_calling(first) || starts_with_an_alignment(text)
}

/// Whether a line is such as stands between a character's name and its figures.
pub fn tells_a_calling(line: &str) -> bool {
    is_a_calling(line) || starts_with_a_calling(line)
}

/// Whether the first clause of the text is only an alignment, which is nobody's name.
pub fn starts_with_an_alignment(text: &str) -> bool {
    let first = text.trim_start_matches(['-', '/', ' ']).split([',', ';', '(']).next().unwrap_or_default();
    take_alignment(bare(first), &mut Draft::default())
}

/// `Le` and `C` may be names.
fn take_alignment(words: &str, draft: &mut Draft) -> bool {
    (words.len() > 3 || is_capitals(words) && words.len() > 1 || words == "N") && stats::alignment(words, draft)
}

/// Takes a race, an alignment and a sex from the end of the text, in any order, and returns what comes before them.
pub fn take_people<'a>(text: &'a str, draft: &mut Draft) -> &'a str {
    let text = text.trim_end();
    let starts: Vec<usize> = word_starts(text).collect();
    // Two words are tried before one: `half elf`, `lawful good`.
    for &at in &starts[starts.len().saturating_sub(2)..] {
        let (before, words) = text.split_at(at);
        if words.ends_with(char::is_alphabetic)
            && !words.contains([',', ';', '('])
            && !before.ends_with('-')
            && (take_race(words, draft) || take_alignment(words, draft))
        {
            return take_people(before, draft);
        }
    }
    text
}

/// Takes from a character's name the class or the race that nothing else gives.
pub fn settle(given_name: Option<&str>, draft: &mut Draft) {
    let name = draft.text("name").unwrap_or_default().to_owned();
    if let Some(class) = mentioned(&name).filter(|_| draft.has("level") && !draft.has("class")) {
        draft.note(format!("the name gives the class, {class}"));
        draft.set("class", class);
    }
    if draft.has("class") && !draft.has("race") && !draft.is_human {
        let words: Vec<&str> = name.split(' ').chain(given_name.unwrap_or_default().split_whitespace()).collect();
        let mut phrases = words.windows(2).chain(words.chunks(1)).map(|words| words.join(" "));
        if let Some(race) = phrases.find_map(|words| race_named(&words)) {
            draft.doubt(format!("the name gives the race, {race}"));
            set_race(race, draft);
        }
    }
}

pub fn mentions_class(text: &str) -> bool {
    mentioned(text).is_some()
}

fn mentioned(text: &str) -> Option<&'static str> {
    word_starts(text).take(12).find_map(|at| {
        let (class, rest) = class_name(&text[at..])?;
        // Short forms could be initials or parts of a name.
        (text.len() - at - rest.len() > 3).then_some(class)
    })
}

/// Reads the value of a label for race.
pub fn race(value: &str, draft: &mut Draft) {
    let words = || value.split([' ', '(', ')', ',']);
    if !take_people(value, draft).is_empty() {
        match words().find(|word| take_race(word, draft)) {
            Some(race) if draft.has("race") || draft.is_human => draft.read_as(value, race),
            _ => draft.not_simulated(&format!("the race {value}")),
        }
    }
}

/// The race with rules of its own that the words name: `dwarven`, `half elf`, `wood elf`.
pub fn race_named(words: &str) -> Option<&'static str> {
    let words = after_word(words, &WORDS.stocks).unwrap_or(words).trim_start().to_lowercase();
    let could_be = WORDS.races.iter().any(|race| words.starts_with(&race[..2]) || words.ends_with(race));
    let (race, _) = could_be.then(|| Ability::find(Ability::built_in(), &words)).flatten()?;
    (WORDS.races.contains(&race.name) || WORDS.within_races.contains_key(&race.name)).then_some(&race.name)
}

fn set_race(named: &str, draft: &mut Draft) {
    let whole = WORDS.within_races.get(named);
    draft.set("race", whole.map_or(named, String::as_str));
    if whole.is_some() && !draft.list("traits").any(|own| own == named) {
        draft.push("traits", named);
    }
}

/// Whether the words are a race, which is then set, or are another such word that changes nothing.
fn take_race(words: &str, draft: &mut Draft) -> bool {
    draft.is_human |= is_any(words, &WORDS.of_no_race[..1]);
    race_named(words).map(|race| set_race(race, draft)).is_some() || is_any(words, &WORDS.of_no_race)
}

/// Reads the value of a label for level, and returns the rest.
pub fn level<'a>(value: &'a str, draft: &mut Draft) -> Option<&'a str> {
    let (levels, rest) = numbers(value).filter(|_| !roll::starts(value))?;
    set_levels(&levels, draft);
    Some(rest)
}

/// `4`, `4/5`, `4th/5th`
fn numbers(text: &str) -> Option<(Vec<i32>, &str)> {
    let (mut all, mut next) = (Vec::new(), number(text)?);
    loop {
        all.push(next.0);
        let rest =
            WORDS.ordinal_endings.iter().find_map(|suffix| next.1.strip_prefix(suffix.as_str())).unwrap_or(next.1);
        match number_after(rest, &["/"]) {
            Some(more) => next = more,
            None => return Some((all, rest)),
        }
    }
}

/// `3rd level`, `Level 3/4`, `L3`
fn spelled_levels(text: &str) -> Option<(Vec<i32>, &str)> {
    if let Some(rest) = after_word(text, &WORDS.level) {
        return numbers(rest);
    }
    let (levels, rest) = numbers(text)?;
    Some((levels, after_word(rest.trim_start_matches('-'), &WORDS.level[1..])?))
}

pub fn spelled_level(text: &str) -> Option<(i32, &str)> {
    spelled_levels(text).map(|(levels, rest)| (levels[0], rest))
}

/// The classes with which the text starts, each with its level before or after it, or with all levels together.
fn callings(text: &str, initials: bool) -> Option<(Callings<'_>, &str)> {
    let mut found = Callings::default();
    let mut rest = calling(text, initials, &mut found)?;
    while let Some(after) = after_word(rest, &["/"]).and_then(|next| calling(next.trim_start(), initials, &mut found)) {
        rest = after;
    }
    [0, 1, found.classes.len()].contains(&found.levels.len()).then_some((found, rest))
}

fn calling<'a>(text: &'a str, initials: bool, found: &mut Callings<'a>) -> Option<&'a str> {
    if let Some((levels, rest)) = spelled_levels(text) {
        let (at, (class, after)) = word_starts(rest).take(7).find_map(|at| Some((at, class_name(&rest[at..])?)))?;
        found.between = if found.between.is_empty() { &rest[..at] } else { found.between };
        found.classes.push(class);
        found.levels.extend(levels);
        return Some(after);
    }
    let initial = WORDS.initials.iter().filter(|_| initials).find_map(|(letter, class)| {
        let rest = text.strip_prefix(letter.as_str())?;
        let ends_item = |(_, after): (Vec<i32>, &str)| after.is_empty() || after.starts_with([',', ')', ';']);
        let is_one_of_several =
            rest.starts_with('/') || !found.classes.is_empty() && !rest.starts_with(char::is_alphabetic);
        (starts_with_digit(rest) || rest.is_empty() || is_one_of_several || numbers(rest).is_some_and(ends_item))
            .then_some((class.as_str(), rest))
    });
    let (class, rest) = initial.or_else(|| class_name(text))?;
    found.classes.push(class);
    let plain = || {
        let rest = after_word(rest, &[":", "-", "."]).unwrap_or(rest);
        numbers(rest).filter(|(_, after)| {
            !after.starts_with(|c: char| c.is_alphabetic() || "+%".contains(c)) && !roll::starts(rest)
        })
    };
    let (levels, rest) =
        spelled_levels(after_word(rest, &[",", "("]).unwrap_or(rest)).or_else(plain).unwrap_or((Vec::new(), rest));
    found.levels.extend(levels);
    Some(rest)
}

/// The class with which the text starts, and the rest.
fn class_name(text: &str) -> Option<(&'static str, &str)> {
    let in_word = char::is_alphabetic;
    let after_one = text.trim_start_matches(in_word);
    let after_two = after_one
        .strip_prefix([' ', '-'])
        .filter(|second| second.starts_with(in_word))
        .map(|second| second.trim_start_matches(in_word));
    after_two.into_iter().chain([after_one]).find_map(|rest| {
        let name = &text[..text.len() - rest.len()];
        // Plurals are forgiven, which would make assassins of "as".
        let is_initial = name.trim_end_matches(['s', 'S']).len() <= 1;
        let class = Class::find(name).filter(|_| !is_initial)?;
        Some((class.name.as_str(), rest))
    })
}
