//! Patterns, and those of `data/import/forms.toml`.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// A regular expression, which is compiled when it is first tried.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let text = self.text.replace("...", "[^.]*?").replace("{dice}", r"(\d+d\d+(?:[+-]\d+)?)");
            RegexBuilder::new(&text).unicode(false).case_insensitive(true).build().expect("the patterns are sound")
        })
    }

    /// The first match, and then each of its groups. One that took no part is empty.
    pub fn parts<'a, const N: usize>(&self, text: &'a str) -> Option<[&'a str; N]> {
        let found = self.regex().captures(text.as_bytes())?;
        Some(std::array::from_fn(|nth| found.get(nth).and_then(|own| text.get(own.range())).unwrap_or_default()))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }
}

/// A pattern, and what it stands for.
pub type Form = (Pattern, String);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forms {
    pub breaks_in_a_row: Vec<Form>,
    pub tags: Vec<Form>,
    pub wordings: Vec<Form>,
    pub among_spells: Vec<Form>,
    pub gear: Vec<Form>,
    pub attacks: Vec<Form>,
    pub defences: Vec<Form>,
    pub abilities: Vec<Form>,
    pub figures: Vec<Form>,
    pub refusals: Vec<Form>,
    pub date: Pattern,
    pub key: Pattern,
    pub gear_heading: Pattern,
    pub spell_heading: Pattern,
    pub of_a_spell_heading: Pattern,
    pub of_casting: Pattern,
    pub no_label: Pattern,
    pub role: Pattern,
    pub second_figure: Pattern,
    pub unsafe_to_pass: Pattern,
}

pub static FORMS: LazyLock<Forms> =
    LazyLock::new(|| toml::from_str(include_str!("../../data/import/forms.toml")).expect("the forms are sound"));

/// The text with each of the forms written out in turn.
pub fn written_out(text: &str, forms: &[Form]) -> String {
    forms.iter().fold(text.to_owned(), |text, (pattern, meant)| {
        String::from_utf8_lossy(&pattern.regex().replace_all(text.as_bytes(), meant.as_bytes())).into_owned()
    })
}

/// The things that the text is short for, by the first of the forms that makes them all known.
pub fn short_for(text: &str, forms: &[Form], is_known: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    let whole = forms.chunks(1).map(|form| written_out(text, form)).filter(|whole| whole != text);
    let mut all = whole.map(|whole| whole.split(';').map(|own| own.trim().to_owned()).collect::<Vec<_>>());
    all.find(|things| things.iter().all(|own| is_known(own)))
}
