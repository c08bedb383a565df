//! The foes of `--against`: "6 gnolls and an ogre", "1..30 orcs", or "orcs or gnolls".

use std::sync::LazyLock;

use regex::Regex;

use crate::dice::Roll;
use crate::input::numbers;
use crate::names;
use crate::tables::Monster;

/// One kind of foe: a monster's name, a stat block or a file, and its number or range if one is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    pub count: Option<String>,
    pub text: String,
}

/// The bands that are fought one after another.
pub type Row = Vec<Vec<Kind>>;

static OR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i),?\s+or\s+").expect("it is a pattern"));
static AND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i),?\s+(and|&|\+)\s+").expect("it is a pattern"));
/// A label with its figure, as no list of monsters has.
static STAT_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)[:;]|\b(ac|hd|hp)\s*-?\d").expect("it is a pattern"));
static ARMOUR_CLASS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(ac|armou?r class)\b\W*\d").expect("it is a pattern"));
static THEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i),?\s+(and\s+)?then\s+").expect("it is a pattern"));

/// A number that is rolled, as `2d4` is. `2-8` would be a range.
pub fn dice(number: &str) -> Option<Roll> {
    number.parse().ok().filter(|_| number.contains(['d', 'D']))
}

/// Splits a text at a word. A stat block has that word too, as in "1-8 or by weapon", so there it is split only
/// between two things that could each be foes.
fn split_at<'a>(word: &Regex, text: &'a str) -> Vec<&'a str> {
    if !STAT_BLOCK.is_match(text) {
        return word.split(text).collect();
    }
    let are_foes = |text: &str| {
        let is_known = |kind: Kind| kind.is_a_file() || Monster::find(&kind.text).is_some();
        let mut kinds =
            THEN.split(text).flat_map(|own| OR.split(own)).flat_map(|own| AND.split(own)).flat_map(at_commas);
        ARMOUR_CLASS.is_match(text) || kinds.next().is_some_and(is_known) && kinds.all(is_known)
    };
    let (words, mut parts, mut start) = (word.find_iter(text).collect::<Vec<_>>(), Vec::new(), 0);
    for (nth, own) in words.iter().enumerate() {
        let next = &text[own.end()..words.get(nth + 1).map_or(text.len(), |next| next.start())];
        if are_foes(next) && are_foes(&text[start..own.start()]) {
            parts.push(&text[std::mem::replace(&mut start, own.end())..own.start()]);
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Whatever stands on either side of each "or". A file that `exists` is kept whole, whatever it is called.
pub fn alternatives(
    text: &str,
    are_to_be_counted: bool,
    combatants: &[String],
    exists: &dyn Fn(&str) -> bool,
) -> Vec<Row> {
    let file = |text: &str| exists(text.trim()).then(|| vec![Kind { count: None, text: text.trim().to_owned() }]);
    let parts = if exists(text) { vec![text] } else { split_at(&OR, text) };
    let are_bands = parts.iter().all(|part| file(part).is_none() && split_at(&THEN, part).len() == 1);
    if are_bands {
        return read(text, are_to_be_counted, combatants).into_iter().map(|band| vec![band]).collect();
    }
    let band = |text: &str| file(text).unwrap_or_else(|| read(text, false, &[]).concat());
    let rows = |part: &&str| match &split_at(&THEN, part)[..] {
        _ if exists(part.trim()) => vec![vec![band(part)]],
        [only] if !AND.is_match(only) => band(only).into_iter().map(|kind| vec![vec![kind]]).collect(),
        fights => vec![fights.iter().map(|own| band(own)).collect()],
    };
    parts.iter().flat_map(rows).collect()
}

impl Kind {
    fn read(text: &str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_count = |word: &&&str| {
            ["by", "to"].contains(*word)
                || word.chars().all(|c| c.is_ascii_digit() || ".,:-–—…".contains(c))
                || dice(word).is_some()
        };
        match words[..] {
            [one, ref foe @ ..] if !foe.is_empty() && ["a", "an"].contains(&&*one.to_lowercase()) => {
                Self { count: Some("1".to_owned()), text: foe.join(" ") }
            }
            _ => {
                let (count, foe) = words.split_at(words.iter().take_while(is_count).count());
                let count = Some(numbers::ungrouped(&count.join(" "))).filter(|count| !count.is_empty());
                Self { count, text: foe.join(" ") }
            }
        }
    }

    pub fn is_a_file(&self) -> bool {
        super::Draft::is_named_by(&self.text)
    }

    pub fn is_a_stat_block(&self) -> bool {
        !self.is_a_file() && self.text.contains(|c: char| c.is_ascii_digit()) && Monster::find(&self.text).is_none()
    }

    pub fn written(&self) -> String {
        self.count.as_ref().map_or(self.text.clone(), |count| format!("{count} {}", self.text))
    }
}

/// Splits at commas, but not within a list of numbers, or a name such as "giant, hill".
fn at_commas(text: &str) -> Vec<Kind> {
    let mut parts: Vec<String> = Vec::new();
    for part in text.split(',').filter(|part| !part.trim().is_empty()) {
        let name = |text: &str| Kind::read(text).text;
        let joins = |last: &str| {
            name(last).is_empty()
                || Monster::find(&name(&format!("{last},{part}"))).is_some() && Monster::find(&name(part)).is_none()
        };
        match parts.last_mut() {
            Some(last) if joins(last) => *last += &format!(",{part}"),
            _ => parts.push(part.to_owned()),
        }
    }
    parts.iter().map(|part| Kind::read(part)).collect()
}

/// The bands that are to be fought in turn. A blank line parts kinds as a comma does, stat blocks too.
///
/// Where numbers are to be found, a bare list such as "orcs, gnolls" asks about each by itself, and the name of
/// one of the `combatants` is kept whole, though it be "Tom, Dick and Harry".
pub fn read(text: &str, are_to_be_counted: bool, combatants: &[String]) -> Vec<Vec<Kind>> {
    let whole = |name: &String| vec![vec![Kind { count: None, text: name.clone() }]];
    let mut kept: Vec<&String> =
        combatants.iter().filter(|name| are_to_be_counted && bands(name, false) != whole(name)).collect();
    kept.sort_by_key(|name| std::cmp::Reverse(name.len()));
    if let Some(name) = kept.iter().find(|name| names::same(name, text)) {
        return whole(name);
    }
    // Within a list, such a name is made one word while the list is split.
    let as_a_word = |text: String, name: &&String| match Regex::new(&format!("(?i){}", regex::escape(name))) {
        Ok(own) => own.replace_all(&text, names::words(name).join("_")).into_owned(),
        Err(_) => text,
    };
    let mut bands = bands(&kept.iter().fold(text.to_owned(), as_a_word), are_to_be_counted);
    for kind in bands.iter_mut().flatten() {
        if let Some(name) = kept.iter().find(|name| names::same(name, &kind.text)) {
            kind.text.clone_from(name);
        }
    }
    bands
}

fn bands(text: &str, are_to_be_counted: bool) -> Vec<Vec<Kind>> {
    let (mut bands, mut is_a_bare_list) = (vec![Vec::new()], true);
    for piece in text.split("\n\n") {
        for (nth, band) in split_at(&OR, piece).into_iter().enumerate() {
            let is_block = STAT_BLOCK.is_match(band);
            bands.extend((nth > 0).then(Vec::new));
            is_a_bare_list &= is_block || !AND.is_match(band);
            let kinds = if is_block { vec![Kind::read(band)] } else { AND.split(band).flat_map(at_commas).collect() };
            bands.last_mut().into_iter().for_each(|own| own.extend(kinds.iter().cloned()));
        }
    }
    bands.retain(|band| !band.is_empty());
    // In "3 or 4 gnolls" both numbers are of gnolls.
    for nth in (1..bands.len()).rev() {
        let next = bands[nth][0].text.clone();
        bands[nth - 1].iter_mut().filter(|kind| kind.text.is_empty()).for_each(|kind| kind.text.clone_from(&next));
    }
    // In "orcs, gnolls or ogres" the commas mean what the last word does.
    let numbered = || bands.iter().flatten().filter(|kind| kind.count.is_some()).count();
    if is_a_bare_list && (bands.len() > 1 || are_to_be_counted && numbered() == 0) {
        return bands.concat().into_iter().map(|kind| vec![kind]).collect();
    }
    bands
}

#[cfg(test)]
mod tests {
    #[test]
    fn lists_of_foes_are_read_as_they_are_spoken() {
        for (text, counted, meant) in [
            ("6 gnolls", false, "6 gnolls"),
            ("6 gnolls, 2 ogres and a troll", false, "6 gnolls + 2 ogres + 1 troll"),
            ("2,4, 8 orcs & an ogre", false, "2,4, 8 orcs + 1 ogre"),
            ("6 orcs, 4 gnolls or 1 ogre", false, "6 orcs | 4 gnolls | 1 ogre"),
            ("6 orcs and an ogre or 4 gnolls", false, "6 orcs + 1 ogre | 4 gnolls"),
            ("2 or 3 or 4 gnolls", false, "2 gnolls | 3 gnolls | 4 gnolls"),
            ("orcs, gnolls", false, "orcs + gnolls"),
            ("orcs, gnolls", true, "orcs | gnolls"),
            ("an ogre, orcs", true, "1 ogre + orcs"),
            ("2 Brute: AC 5, HD 2, D 1-8 or 1-6\n\n3 orcs", false, "2 Brute: AC 5, HD 2, D 1-8 or 1-6 + 3 orcs"),
            ("Brute: AC 5, D 1-8 or by weapon or 3 orcs", false, "Brute: AC 5, D 1-8 or by weapon | 3 orcs"),
            ("Lady or Tiger's keeper: AC 5", false, "Lady or Tiger's keeper: AC 5"),
            ("A: AC 5, HD 2 or 2 B: AC 3, HD 1", false, "A: AC 5, HD 2 | 2 B: AC 3, HD 1"),
            ("a.toml, b.toml or c.toml", false, "a.toml | b.toml | c.toml"),
        ] {
            let band = |band: &Vec<super::Kind>| band.iter().map(super::Kind::written).collect::<Vec<_>>().join(" + ");
            assert_eq!(super::bands(text, counted).iter().map(band).collect::<Vec<_>>().join(" | "), meant);
        }
    }
}
