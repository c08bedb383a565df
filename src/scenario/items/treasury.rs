//! The built-in items and a scenario's own, and which of them a sheet's wording means.

use std::sync::LazyLock;

use super::Gear;
use super::phrase::{self, Phrase};
use crate::error::Source;
use crate::input::{self, Findings, Node, Reader};
use crate::names;
use crate::tables::{Missile, Spell, Weapon};

/// What a liquid comes in, which a sheet may give or leave out.
const VESSELS: [&str; 8] = ["flask", "vial", "phial", "bottle", "jar", "pint", "pinch", "packet"];
/// More words than the name of any weapon or spell has.
const MOST_WORDS: usize = 7;

const ENCHANTED: [&str; 6] = ["magic", "magical", "enchanted", "cursed", "of", "unidentified"];
const LIKE_ENOUGH: f64 = 0.7;

static BUILT_IN: LazyLock<Vec<Gear>> = LazyLock::new(|| {
    let text = include_str!("../../../data/items.toml").to_owned();
    let file = input::parse(Source { name: "the built-in items".to_owned(), text }).expect("the items are sound");
    let findings = Findings::default();
    let read = |node: &Node| Gear::read(node.table()?, &node.place, &findings);
    let all = file.get("item").map_or(&[][..], Node::items).iter().filter_map(read).collect();
    findings.finish().expect("the items are sound");
    all
});

/// The scenario's own items, over the built-in ones.
#[derive(Default)]
pub struct Treasury {
    own: Vec<Gear>,
    /// The names of its own spells.
    spells: Vec<String>,
}

/// An item, as one wording has it.
#[derive(Clone)]
pub struct Found<'a> {
    pub gear: &'a Gear,
    pub(super) phrase: Phrase,
    /// The weapon that it is said to be, as in `vorpal broad sword`.
    pub(super) weapon: Option<String>,
    /// The spells on a scroll, or the like.
    pub spells: Vec<String>,
    /// The wording could mean others too.
    pub(super) is_a_guess: bool,
    /// What was in brackets, and could not be read.
    pub(super) aside: Option<String>,
}

impl<'a> Found<'a> {
    /// By its name alone.
    pub fn new(gear: &'a Gear) -> Self {
        Self { gear, phrase: Phrase::default(), weapon: None, spells: Vec::new(), is_a_guess: false, aside: None }
    }

    /// Whether two wordings could be of one and the same thing: `bracers AC 6`, `bracers of defense`.
    pub fn could_be(&self, other: &Self) -> bool {
        let agree = |one: Option<i32>, other: Option<i32>| one.zip(other).is_none_or(|(one, other)| one == other);
        let (own, its) = (&self.phrase, &other.phrase);
        self.gear.name == other.gear.name
            && self.spells == other.spells
            && own.count.or(its.count).is_none()
            && own.charges.zip(its.charges).is_none_or(|(own, its)| own == its)
            && agree(own.plus, its.plus)
            && agree(own.figure, its.figure)
    }
}

/// Whether `items` knows a phrase as anything but a plain weapon or armour.
pub fn is_an_item(text: &str) -> bool {
    Treasury::default().find(text).is_some()
}

/// Whether `weapon` or `missile` knows a phrase as one of the magic items.
pub fn is_a_named_weapon(text: &str) -> bool {
    Treasury::default().find(text).is_some_and(|found| found.gear.is_a_weapon())
}

impl Treasury {
    pub fn built_in() -> &'static [Gear] {
        &BUILT_IN
    }

    /// The names of the built-in ones that are weapons.
    pub fn weapons<'a>() -> impl Iterator<Item = &'a str> {
        BUILT_IN.iter().filter(|gear| gear.is_a_weapon()).map(|gear| gear.name.as_str())
    }

    pub(in crate::scenario) fn read<'a>(file: &Reader, spells: impl Iterator<Item = &'a str>) -> Self {
        let mut own: Vec<Gear> = Vec::new();
        for (table, place) in file.tables("item").into_iter().take(crate::limits::TRAITS) {
            let Some(mut gear) = Gear::read(table, place, file.findings) else { continue };
            if own.iter().any(|other| other.keys[0] == gear.keys[0]) {
                let mend = "keep one, and list all that it does in its `trait` and `spell`";
                file.findings.add(place.fault(format!("two items are called \"{}\"", gear.name), mend));
            }
            // It takes a built-in one's place under all its names.
            let replaced = BUILT_IN.iter().find(|other| other.keys[0] == gear.keys[0]);
            gear.keys.extend(replaced.into_iter().flat_map(|other| other.keys.clone()));
            own.push(gear);
        }
        Self { own, spells: spells.map(str::to_owned).collect() }
    }

    fn all(&self) -> impl Iterator<Item = &Gear> {
        self.own.iter().chain(BUILT_IN.iter())
    }

    pub(super) fn ammunition(&self, plus: i32, count: Option<u32>) -> Option<Found<'_>> {
        let phrase = Phrase { plus: Some(plus), figure: count.map(|count| count as i32), ..Phrase::default() };
        Some(Found { phrase, ..Found::new(self.all().find(|gear| gear.is_on("is_ammunition"))?) })
    }

    pub fn nearest(&self, text: &str) -> Option<String> {
        let Phrase { words, plus, .. } =
            Phrase::new(phrase::parted_from_its_aside(text).map_or(text, |(main, _)| main));
        let could_be_meant = |gear: &&Gear| !gear.is_on("holds_spells") && (plus.is_none() || !gear.has("whatever"));
        let all = self.all().filter(could_be_meant);
        let mut known: Vec<String> =
            all.flat_map(|gear| [gear.name.clone()].into_iter().chain(gear.texts("says"))).collect();
        if words.iter().any(|word| word == "scroll") {
            known.extend(Spell::all().iter().map(|spell| format!("scroll of {}", spell.name)));
        }
        // Among so many names, one is within almost any phrase.
        known.retain(|name| {
            strsim::normalized_damerau_levenshtein(&names::squash(name), &words.concat()) >= LIKE_ENOUGH
        });
        names::nearest(&words.join(" "), known.iter().map(String::as_str)).map(str::to_owned)
    }

    pub fn find(&self, text: &str) -> Option<Found<'_>> {
        let read =
            |text: &str| self.meaning(Phrase::new(text)).or_else(|| self.meaning(Phrase::counted_in_words(text)?));
        let found = read(text).or_else(|| {
            let (main, aside) = phrase::parted_from_its_aside(text)?;
            let (found, whole) = (read(main)?, Phrase::new(text));
            let Phrase { plus, figure, count, charges, .. } = found.phrase;
            let phrase = Phrase {
                plus: plus
                    .or(Phrase::new(aside).plus.filter(|_| aside.starts_with(['+', '-']) && !found.gear.has("plus"))),
                figure: figure.or(whole.figure.filter(|_| found.gear.has_the_blank("n"))),
                count: count.or(whole.count),
                charges: charges.or(whole.charges),
                ..found.phrase
            };
            Some(Found { phrase, aside: Some(aside.to_owned()), ..found })
        });
        // A cloak +1 is no common cloak, and nor is a ring (magical).
        let is_enchanted = |own: &Found| {
            let is_said_to_be =
                |aside: &String| names::words(aside).first().is_some_and(|word| ENCHANTED.contains(&word.as_str()));
            own.phrase.plus.is_some() || own.aside.iter().any(is_said_to_be)
        };
        found.filter(|own| !own.gear.has("whatever") || !is_enchanted(own))
    }

    fn meaning(&self, phrase: Phrase) -> Option<Found<'_>> {
        let words = &phrase.words;
        let is_a_vessel = |word: &&String| VESSELS.contains(&names::singular(word).as_str());
        let found = self
            .called(words, |gear| !gear.is_on("holds_spells"))
            .or_else(|| {
                self.called(words.iter().filter(|word| !is_a_vessel(word)), |gear| {
                    gear.has("spell") && !gear.is_on("holds_spells")
                })
            })
            .or_else(|| self.named_weapon(words))
            .or_else(|| self.holder(words))
            .or_else(|| self.common_gear(&phrase))?;
        let is_plain = phrase.loose.len() + found.spells.len().saturating_sub(1) <= 1 || phrase.loose.is_empty();
        // In `scroll (web x2, sleep)` the count is not of the scrolls.
        let is_plain = is_plain && (found.spells.len() < 2 || phrase.count.is_none());
        (is_plain || found.gear.is_of_no_consequence()).then_some(Found { phrase, ..found })
    }

    fn called<'w>(
        &self,
        words: impl IntoIterator<Item = &'w String>,
        is_wanted: impl Fn(&Gear) -> bool,
    ) -> Option<Found<'_>> {
        let typed = phrase::typed(words);
        self.all().find_map(|gear| {
            let &(_, is_a_guess) = gear.keys.iter().find(|(key, _)| typed.spells(key)).filter(|_| is_wanted(gear))?;
            Some(Found { is_a_guess, ..Found::new(gear) })
        })
    }

    /// A weapon of the book's, and the name of its magic: `long sword +1, flame tongue`.
    fn named_weapon(&self, words: &[String]) -> Option<Found<'_>> {
        let words = Some(words).filter(|words| words.len() <= 2 * MOST_WORDS)?;
        let runs = (1..=3).rev().flat_map(|length| (length..=words.len()).map(move |end| end - length..end));
        runs.into_iter().find_map(|run| {
            let weapon = words[run.clone()].join(" ");
            let (is_melee, is_a_missile) = (Weapon::find(&weapon).is_some(), Missile::find(&weapon).is_some());
            let fits = |gear: &Gear| if gear.has("weapon") { is_melee } else { is_a_missile && gear.has("missile") };
            let rest = words[..run.start].iter().chain(&words[run.end..]);
            // `vorpal broad sword` is a vorpal sword, and `heavy crossbow of speed` a crossbow of speed.
            let sorts = [&[][..], &words[run.end - 1..run.end], &["sword".to_owned()]];
            let called = |sort| (is_melee || is_a_missile).then(|| self.called(rest.clone().chain(sort), fits))?;
            let found = sorts.into_iter().find_map(called).filter(|_| run.len() < words.len())?;
            // A bare `sword` is the item's usual one, and no guess.
            let is_usual =
                Weapon::find(&weapon).is_some_and(|own| found.gear.texts("weapon").any(|usual| usual == own.name));
            Some(Found { weapon: Some(weapon).filter(|_| !is_usual), ..found })
        })
    }

    /// A scroll or the like, and its spells: `scroll of web and sleep`, `fireball scroll`.
    fn holder(&self, words: &[String]) -> Option<Found<'_>> {
        let mut parts = (1..words.len().min(MOST_WORDS)).rev().flat_map(|length| {
            let (spells, holder) = words.split_at(words.len() - length);
            [words.split_at(length), (holder, spells)]
        });
        parts.find_map(|(holder, spells)| {
            let found = self.called(holder, |gear| gear.is_on("holds_spells"))?;
            Some(Found { spells: self.spells_in(spells).filter(|spells| !spells.is_empty())?, ..found })
        })
    }

    fn spells_in(&self, mut words: &[String]) -> Option<Vec<String>> {
        let mut spells = Vec::new();
        while let Some(first) = words.first() {
            let named = |length: usize| {
                let text = words[..length].join(" ");
                let own = || self.spells.iter().find(|own| names::same(own, &text));
                Some((length, Spell::versions(&text).first().map(|spell| &spell.name).or_else(own)?.clone()))
            };
            let found = (1..=words.len().min(MOST_WORDS)).rev().find_map(named);
            if found.is_none() && !phrase::is_a_filler(first) && names::singular(first) != "spell" {
                return None;
            }
            words = &words[found.as_ref().map_or(1, |(length, _)| *length)..];
            spells.extend(found.map(|(_, spell)| spell));
        }
        Some(spells)
    }

    /// Gear is the same whatever its size, stuff or amount: `2 large leather sacks`, `50' of silk rope`.
    fn common_gear(&self, phrase: &Phrase) -> Option<Found<'_>> {
        let gear = self.all().find(|gear| gear.has("whatever"))?;
        let ignored: Vec<String> = gear.texts("whatever").collect();
        let tells = |word: &&String| word.parse::<u32>().is_err() && !ignored.contains(&names::singular(word));
        let is_an_amount =
            phrase.count.is_some() && !phrase.words.is_empty() && !phrase.words.iter().any(|word| tells(&word));
        let called = self.called(phrase.words.iter().filter(tells), |own| own.has("whatever"));
        called.or(is_an_amount.then(|| Found::new(gear)))
    }
}
