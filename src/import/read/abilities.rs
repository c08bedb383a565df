//! Special attacks and defences, which are handed as they are worded to the reader of traits.

use super::draft::Draft;
use super::{features, known};
use crate::import::forms::{FORMS, written_out};
use crate::import::text::{after_word, bare, number};
use crate::import::words::{WORDS, stems};
use crate::scenario::Ability;
use crate::tables::Spell;

pub const STAR: &str = "what the star on its hit dice stands for";

/// Whether all of the text is abilities that are simulated.
pub fn is_known(text: &str) -> bool {
    is_undead(text) || Ability::sort_out(bare(text), false)[1].is_empty()
}

fn is_undead(text: &str) -> bool {
    bare(text).eq_ignore_ascii_case("undead")
}

/// The name of the ability that some text words, or else the text.
pub fn name(text: &str) -> &str {
    let found = Ability::find(Ability::built_in(), text).map(|(ability, _)| ability.name.as_str());
    found.filter(|name| !name.contains('{')).unwrap_or(text)
}

/// Reads a list of abilities. Of two wordings for one, the first holds.
pub fn list(text: &str, is_of_defences: bool, draft: &mut Draft) {
    if text.split([',', ';']).any(is_undead) {
        draft.set("undead", true);
    }
    let [mut known, mut unknown] = Ability::sort_out(&written_out(bare(text), &FORMS.wordings), is_of_defences);
    for forms in [if is_of_defences { &FORMS.defences } else { &FORMS.attacks }, &FORMS.abilities] {
        unknown.retain(|text| draft.in_full(text, forms, is_known).map(|meant| known.extend(meant)).is_none());
    }
    for text in known.into_iter().filter(|text| !is_undead(text)) {
        if !draft.list("traits").any(|own| name(own) == name(&text)) {
            draft.push("traits", &text);
        }
    }
    let mut unknown: Vec<String> = unknown.into_iter().filter(|text| !is_undead(text)).collect();
    // In `immune to gas, poison` the poison is part of the immunity.
    unknown.dedup_by(|text, before| is_known(text).then(|| *before = format!("{before}, {text}")).is_some());
    for text in &unknown {
        match Spell::version(text, &[]) {
            Some(spell) if spell.no_consequence => draft.no_bearing(text),
            _ => draft.not_simulated(text),
        }
    }
}

/// Reads what an attack does besides its damage, unless the description has said it better.
pub fn rider(text: &str, draft: &mut Draft) {
    let words = stems(text);
    let is_told = |other: &str| words.iter().all(|word| stems(other).contains(word));
    let is_described = draft.doubted.iter().any(|own| is_told(&own.title))
        || draft.list("traits").any(|own| {
            known::are_rivals(own, text) && (is_told(own) || draft.described.iter().any(|told| told == own))
        });
    let is_pointer =
        after_word(text, &WORDS.elsewhere).is_some() && (draft.has("traits") || draft.has("not_simulated"));
    if !is_described && !is_pointer {
        // `gaze (petrification)` is a paragraph in little.
        let (name, aside) = text.split_once('(').unwrap_or((text, ""));
        let meant = (!is_known(text)).then(|| features::meaning(name, aside, text)).flatten();
        match meant.filter(|own| !own.abilities.is_empty()) {
            Some(meant) => meant.abilities.iter().for_each(|own| list(own, false, draft)),
            None => list(text, false, draft),
        }
    }
}

pub fn magic_resistance(value: &str, draft: &mut Draft) {
    if number(value).is_none_or(|(chance, _)| chance > 0) && !bare(value).eq_ignore_ascii_case("normal") {
        list(&format!("magic resistance {value}"), true, draft);
    }
}

/// Stars after hit dice promise special abilities, so a block that has named none has left them to its prose.
pub fn settle(hit_dice: &str, draft: &mut Draft) {
    let has_some = ["traits", "not_simulated", "spells"].iter().any(|field| draft.has(field));
    if hit_dice.contains('*') && !has_some {
        draft.not_simulated(STAR);
    }
}
