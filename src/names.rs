//! Matching names as people type them: any case, spacing, punctuation or word order.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::message::Message;

/// More words than any name has; it bounds the search over word orders.
const MOST_WORDS: usize = 7;

/// More parts between commas than any name has.
const MOST_PARTS: usize = 6;

/// Lower case, with each accent joined to its letter, since keyboards and systems differ in that.
fn lower(text: &str) -> String {
    if text.is_ascii() { text.to_lowercase() } else { text.to_lowercase().nfc().collect() }
}

/// A name in lower case and one spelling. Apostrophes vanish, so that `footman's` is one word.
fn evened(text: &str) -> String {
    let mut text = lower(text);
    text.retain(|c| !['\'', '’', '‘', '`'].contains(&c));
    for (typed, meant) in [("&", " and "), ("armor", "armour")] {
        if text.contains(typed) {
            text = text.replace(typed, meant);
        }
    }
    text
}

/// The lower-case words of a name.
pub fn words(text: &str) -> Vec<String> {
    evened(text).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A name with only its letters and digits left: `Battle-Axe` is `battleaxe`.
pub fn squash(text: &str) -> String {
    let mut text = evened(text);
    text.retain(char::is_alphanumeric);
    text
}

/// Whether two keys or keywords are the same but for case and separators.
pub fn same(a: &str, b: &str) -> bool {
    let initial =
        |text: &str| text.bytes().next().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    if initial(a).zip(initial(b)).is_some_and(|(a, b)| a != b) {
        return false;
    }
    a == b || {
        let a = squash(a);
        !a.is_empty() && a == squash(b)
    }
}

/// A name as typed, ready to be tried against many squashed names.
pub struct Typed(Vec<String>);

impl Typed {
    /// Splits the text into words.
    pub fn new(text: &str) -> Self {
        Self(words(text))
    }

    /// Whether the words, in some order, spell the name. A plural is forgiven.
    pub fn spells(&self, squashed: &str) -> bool {
        let letters: usize = self.0.iter().map(String::len).sum();
        if self.0.is_empty() || self.0.len() > MOST_WORDS {
            false
        } else if letters == squashed.len() + 1 {
            self.0.iter().any(|word| word.ends_with('s')) && self.tiles(&format!("{squashed}s"), 0)
        } else {
            letters == squashed.len() && self.tiles(squashed, 0)
        }
    }

    fn tiles(&self, rest: &str, used: u32) -> bool {
        rest.is_empty()
            || self.0.iter().enumerate().any(|(index, word)| {
                used & 1 << index == 0
                    && rest.strip_prefix(word.as_str()).is_some_and(|rest| self.tiles(rest, used | 1 << index))
            })
    }
}

/// Splits a list at its commas, except inside brackets and inside a name such as "power word, stun".
pub fn split(list: &str, is_name: impl Fn(&str) -> bool) -> Vec<String> {
    let mut depth = 0_usize;
    let is_between = |c: char| {
        depth = depth.saturating_add_signed(isize::from("([".contains(c)) - isize::from(")]".contains(c)));
        c == ',' && depth == 0
    };
    let parts: Vec<&str> = list.split(is_between).filter(|part| !part.trim().is_empty()).collect();
    // "fauchard, fork" stays two weapons; "sword, long" cannot be.
    let is_one = |parts: &[&str]| is_name(&parts.join(",")) && !parts.iter().all(|part| is_name(part));
    let (mut items, mut rest) = (Vec::new(), &parts[..]);
    while !rest.is_empty() {
        let length = (2..=rest.len().min(MOST_PARTS)).rfind(|&length| is_one(&rest[..length])).unwrap_or(1);
        items.push(rest[..length].join(",").trim().to_owned());
        rest = &rest[length..];
    }
    items
}

/// The known name that a misspelling most resembles, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = squash(typed).chars().take(80).collect();
    let forms = [singular(&typed), typed.clone()];
    // Three letters are in the middle of many a word: "ork" is not short for "norker".
    let holds = |whole: &str, part: &str| match part.len() {
        0..3 => false,
        3 => whole.starts_with(part) || whole.ends_with(part) || singular(whole).ends_with(part),
        _ => whole.contains(part),
    };
    let likeness = |name: &str| {
        let name = squash(name);
        let edits = forms.iter().map(|own| strsim::normalized_damerau_levenshtein(own, &name)).fold(0.0, f64::max);
        let within = holds(&name, &typed) || holds(&typed, &name);
        if within { 0.55 + 0.4 * edits } else { edits }
    };
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|&(likeness, _)| likeness >= 0.5)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, name)| name)
}

/// The mend for an unknown name: the nearest known one, or else `otherwise`.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>, otherwise: impl Into<Message>) -> Message {
    match nearest(typed, known) {
        Some(name) => Message::from(format!("did you mean \"{name}\"? If not, ")).then(otherwise),
        None => otherwise.into(),
    }
}

/// The mend for an unknown name when the known ones are few enough to list.
pub fn choices(typed: &str, known: &[&str]) -> String {
    suggest(typed, known.iter().copied(), format!("choose from {}", listed(known, "or"))).to_string()
}

/// `a, b and c`, with the given last conjunction.
pub fn listed(items: &[impl AsRef<str>], last: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((end, rest)) => format!("{} {last} {end}", rest.join(", ")),
    }
}

/// `1 round`, `3 rounds`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { noun.to_owned() } else { plural(noun) })
}

/// `1,000,000`.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// A name as it is compared with another that it may repeat: without case or spaces.
pub fn folded(name: &str) -> String {
    lower(name).replace(['’', '‘'], "'").split_whitespace().collect()
}

/// Names of which any that comes again is numbered: `fight`, `fight (2)`.
pub fn told_apart<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    // Each name keeps the last number that it was given, so that a long roster of one name is quick.
    let mut numbers = FxHashMap::<String, usize>::default();
    let apart = |name: &str| {
        let mut own = name.to_owned();
        while numbers.contains_key(&folded(&own)) {
            let nth = numbers.entry(folded(name)).or_default();
            *nth += 1;
            own = format!("{name} ({nth})");
        }
        numbers.insert(folded(&own), 1);
        own
    };
    names.into_iter().map(apart).collect()
}

/// The name, with a number after it if it is taken: `Orc (2)`.
pub fn unused<'a>(name: &'a str, taken: impl IntoIterator<Item = &'a str>) -> String {
    told_apart(taken.into_iter().chain([name])).pop().unwrap_or_default()
}

/// Endings for one creature and for several, the commonest last.
#[rustfmt::skip]
const ENDINGS: [[&str; 2]; 17] = [
    ["human", "humans"], ["haman", "hamans"], ["man", "men"], ["lf", "lves"], ["arf", "arves"], ["ief", "ieves"],
    ["ey", "eys"], ["bie", "bies"], ["xie", "xies"], ["y", "ies"], ["ss", "sses"], ["us", "uses"], ["ch", "ches"], ["sh", "shes"],
    ["nx", "nxes"], ["s", "s"], ["", "s"],
];

/// From one.
pub const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or(String::new(), |first| first.to_uppercase().chain(letters).collect())
}

/// Several of a creature: wolves, harpies, lizard men. A plural stays as it is.
pub fn plural(noun: &str) -> String {
    let mut forms = [["men"; 2]].into_iter().chain(ENDINGS);
    forms.find_map(|[one, several]| Some(format!("{}{several}", noun.strip_suffix(one)?))).unwrap_or_default()
}

/// One of them.
pub fn singular(noun: &str) -> String {
    let mut forms =
        [["ss"; 2], ["us"; 2]].into_iter().chain(ENDINGS.into_iter().filter(|[one, several]| one != several));
    forms.find_map(|[one, several]| Some(format!("{}{one}", noun.strip_suffix(several)?))).unwrap_or(noun.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_word_order_do_not_matter() {
        for typed in ["longsword", "Sword, long", "LONG-SWORD", " long  swords "] {
            assert!(Typed::new(typed).spells("longsword"), "{typed}");
        }
        for typed in ["sword", "long long", "", "long sword fish"] {
            assert!(!Typed::new(typed).spells("longsword"), "{typed}");
        }
    }

    #[test]
    fn a_repeated_name_takes_the_first_number_that_is_free() {
        assert_eq!(
            told_apart(["Orc", "Orc (2)", "ORC", "Elf", "Orc"]),
            ["Orc", "Orc (2)", "ORC (3)", "Elf", "Orc (4)"]
        );
    }

    #[test]
    fn only_close_names_are_suggested() {
        let known = ["long sword", "dagger"];
        assert_eq!(nearest("lnog sword", known), Some("long sword"));
        assert_eq!(nearest("zzz", known), None);
        for typed in ["ork", "orks"] {
            assert_eq!(nearest(typed, ["norker", "orc"]), Some("orc"));
        }
    }
}
