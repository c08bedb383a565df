//! The Players Handbook's spells, and their reversed forms.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Class, alias, rows};
use crate::names::{self, Typed};

/// One class's version of a spell.
#[derive(Clone, Debug, Deserialize)]
pub struct Spell {
    pub class: String,
    pub level: u8,
    pub name: String,
    segments: Option<f64>,
    /// `touch`, or game inches as a formula of `level`; none where the book sets no limit.
    pub range: Option<String>,
    /// It has no bearing on a fight.
    pub no_consequence: bool,
    /// The spell that this one is the reverse of.
    #[serde(skip)]
    pub reverses: Option<String>,
    #[serde(skip)]
    squashed: String,
}

#[derive(Deserialize)]
struct Reversal {
    name: String,
    reverses: String,
    classes: String,
    segments: Option<f64>,
    no_consequence: bool,
}

static SPELLS: LazyLock<Vec<Spell>> = LazyLock::new(|| {
    let mut spells: Vec<Spell> = rows(include_str!("../../data/tables/spells.csv"));
    let mut reversed = Vec::new();
    for reversal in rows::<Reversal>(include_str!("../../data/tables/reversed_spells.csv")) {
        let classes = reversal.classes.replace('_', "-");
        let reversible =
            |spell: &&Spell| spell.name.eq_ignore_ascii_case(&reversal.reverses) && classes.contains(&spell.class);
        reversed.extend(spells.iter().filter(reversible).map(|spell| Spell {
            name: reversal.name.to_lowercase(),
            reverses: Some(spell.name.clone()),
            segments: reversal.segments.or(spell.segments),
            no_consequence: reversal.no_consequence,
            ..spell.clone()
        }));
    }
    spells.append(&mut reversed);
    spells.iter_mut().for_each(|spell| spell.squashed = names::squash(&spell.name));
    spells
});

impl Spell {
    /// Every spell, followed by the reversed forms.
    pub fn all() -> &'static [Self] {
        &SPELLS
    }

    /// Each class's version of the spell. `hold person (cleric)` gives only that class's.
    pub fn versions(text: &str) -> Vec<&'static Self> {
        let named = text.trim().strip_suffix(')').and_then(|text| text.rsplit_once('('));
        let (text, class) = match named.and_then(|(name, class)| Some((name, Class::find(class)?))) {
            Some((name, class)) => (name, Some(class.casts_as.as_ref().unwrap_or(&class.name))),
            None => (text, None),
        };
        // "Monster summoning 3" is monster summoning III.
        const NUMERALS: [&str; 7] = ["i", "ii", "iii", "iv", "v", "vi", "vii"];
        let numbered = text.trim().rsplit_once(' ').and_then(|(name, number)| {
            Some(format!("{name} {}", NUMERALS.get(number.parse::<usize>().ok()?.checked_sub(1)?)?))
        });
        let text = numbered.as_deref().unwrap_or(text);
        // "Silence 15 ft. r." is silence, 15' radius.
        let with_radius = text.find(char::is_numeric).and_then(|at| {
            let rest = text[at..].trim_start_matches(char::is_numeric);
            let is_of_a_radius = |word: &String| ["ft", "foot", "feet", "r", "rad", "radius"].contains(&word.as_str());
            names::words(rest)
                .iter()
                .all(is_of_a_radius)
                .then(|| format!("{} radius", &text[..text.len() - rest.len()]))
        });
        let text = with_radius.as_deref().unwrap_or(text);
        let typed = Typed::new(text);
        let aliased = alias("spell", &typed).map(|alias| &alias.name);
        // Word order is forgiven only where it tells nothing: flesh to stone is not stone to flesh.
        let in_order = Some(names::squash(text)).filter(|text| SPELLS.iter().any(|spell| spell.squashed == *text));
        let is_named = |spell: &Self| {
            in_order.as_ref().map_or_else(|| typed.spells(&spell.squashed), |text| spell.squashed == *text)
        };
        let named = SPELLS.iter().filter(|spell| is_named(spell));
        let aliased = SPELLS.iter().filter(|spell| Some(&spell.name) == aliased && !is_named(spell));
        named.chain(aliased).filter(|spell| class.is_none_or(|class| *class == spell.class)).collect()
    }

    /// The version that is on the first of these `lists` to have it, or else the magic-user's, or else any.
    pub fn version(text: &str, lists: &[&str]) -> Option<&'static Self> {
        let place = |spell: &Self| lists.iter().chain(&["magic-user"]).position(|list| *list == spell.class);
        Self::versions(text).into_iter().min_by_key(|spell| place(spell).unwrap_or(usize::MAX))
    }

    /// In whole segments, so feather fall's tenth is 1. `None` where the book fixes no time.
    pub fn casting_time(&self) -> Option<u16> {
        self.segments.map(|segments| segments.ceil() as u16)
    }

    /// The name with its class: `hold person (cleric)`.
    pub fn full_name(&self) -> String {
        format!("{} ({})", self.name, self.class)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_handbook_has_414_spells_and_17_have_no_fixed_time() {
        let book: Vec<_> = Spell::all().iter().filter(|spell| spell.reverses.is_none()).collect();
        assert_eq!(book.len(), 414);
        assert_eq!(book.iter().filter(|spell| spell.casting_time().is_none()).count(), 17);
    }

    #[test]
    fn every_full_name_finds_just_its_own_spell() {
        for spell in Spell::all() {
            let found = Spell::versions(&spell.full_name());
            assert!(matches!(found[..], [only] if std::ptr::eq(only, spell)), "{}", spell.full_name());
        }
    }
}
