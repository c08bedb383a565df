//! The lists of `data/import/words.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::forms::Pattern;
use super::text::{bare, is_any};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    nil: Vec<String>,
    pub yes: Vec<String>,
    pub no: Vec<String>,
    pub lookalikes: Vec<(String, String)>,
    pub hit_points: Vec<String>,
    pub parts_of_a_die: Vec<Vec<String>>,
    pub level: Vec<String>,
    pub ordinal_endings: Vec<String>,
    pub joins: Vec<String>,
    pub metals: BTreeMap<String, String>,
    pub elsewhere: Vec<String>,
    pub links: Vec<String>,
    pub hedges: Vec<String>,
    pub of_sentences: Vec<String>,
    pub of_programs: Vec<String>,
    pub statements: Vec<String>,
    pub body: Vec<String>,
    same: BTreeMap<String, String>,
    pub padding: Vec<String>,
    pub uncounted: Vec<String>,
    pub poisons: [String; 3],
    pub any_weapon: Vec<String>,
    pub before_gear: Vec<String>,
    pub specialised: Vec<String>,
    pub ordinals: Vec<String>,
    pub spell_use: Vec<String>,
    pub of_consequence: Vec<String>,
    pub envenomed: Vec<String>,
    pub venoms: BTreeMap<String, String>,
    pub comes_with: BTreeMap<String, Vec<String>>,
    pub innate_casters: Vec<String>,
    pub rank_and_file: Vec<String>,
    pub used_up: Vec<String>,
    pub devices: Vec<String>,
    pub kinds_of_item: Vec<String>,
    pub doubtful_armour: Vec<String>,
    pub arms: Vec<String>,
    pub sidearms: Vec<String>,
    pub pronouns: Vec<String>,
    pub captives: Vec<String>,
    pub of_captives: Pattern,
    pub of_fetters: Pattern,
    pub of_latecomers: Pattern,
    pub races: Vec<String>,
    pub within_races: BTreeMap<String, String>,
    pub of_plain_weapons: Vec<String>,
    pub of_no_race: Vec<String>,
    pub stocks: Vec<String>,
    pub alignments: Vec<String>,
    pub morals: Vec<String>,
    pub of_law_or_chaos: Vec<String>,
    pub flight: Vec<String>,
    pub undead_kinds: Vec<String>,
    pub undead_phrases: Vec<String>,
    pub party: Vec<String>,
    pub foes: Vec<String>,
    pub places: Vec<String>,
    pub articles: Vec<String>,
    pub before_names: Vec<String>,
    pub not_in_names: Vec<String>,
    pub groups: BTreeMap<String, i32>,
    pub numbers: BTreeMap<String, i32>,
    pub initials: BTreeMap<String, String>,
    intelligence: BTreeMap<String, u8>,
    pub shots: BTreeMap<String, String>,
    pub before_shots: Vec<String>,
    pub quivers: Vec<String>,
    pub sizes: BTreeMap<String, Vec<String>>,
    pub armour_marks: BTreeMap<String, String>,
    pub not_blows: BTreeMap<String, String>,
}

pub static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(include_str!("../../data/import/words.toml")).expect("the words are sound"));

/// Whether the text is a way of saying that there is nothing to say.
pub fn is_nil(text: &str) -> bool {
    bare(text).is_empty() || is_any(bare(text), &WORDS.nil)
}

/// The score for one of the Monster Manual's words for Intelligence. Of `low to average` it takes the first.
pub fn intelligence(text: &str) -> Option<u8> {
    let words = crate::names::words(text);
    let score = |at: usize| WORDS.intelligence.get(words.get(at)?).copied();
    // `Very low` is not `very`.
    score(0).filter(|_| words[0] != "very" || score(1).is_none() || text.contains(['-', '/']))
}

/// The text's words in the form in which they are compared: lower-case and singular.
pub fn stems(text: &str) -> Vec<String> {
    let stem = |word: String| {
        let singular = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&word);
        WORDS.same.get(&word).or(WORDS.same.get(singular)).map_or(singular, String::as_str).to_owned()
    };
    crate::names::words(text).into_iter().map(stem).collect()
}

/// Whether the text ends in a word or a sign that needs something after it.
pub fn is_unfinished(text: &str) -> bool {
    let text = text.trim_end();
    let last = text.rsplit(char::is_whitespace).next().unwrap_or(text);
    text.ends_with([',', ';', '+', '/', '&', '(', '[']) || last == "-" || is_any(last, &WORDS.links)
}
