//! A character's sheet. No two are laid out alike, so one is trusted only if nothing that matters is left unread.

use super::draft::Draft;
use super::gear::{self, Arm};
use super::{class, features, spells};
use crate::import::Given;
use crate::import::find::{Entry, Record};
use crate::import::forms::FORMS;
use crate::import::label::Label;
use crate::import::text::{bare, brief, is_any, is_capitals, is_name, small_words, word_starts};
use crate::import::words::{WORDS, stems};
use crate::names;
use crate::scenario::{Ability, Treasury};
use crate::tables::{Armour, Class, Monster};

const SCORES: [&str; 6] = ["str", "int", "wis", "dex", "con", "cha"];

/// Whether the record has both, so that any hit dice are only what the class rolled.
pub fn has_class_and_level(record: &Record) -> bool {
    let after_name = [&record.title, &record.head].into_iter().filter_map(|text| Some(text.split_once(',')?.1));
    let mut callings = record.get(Label::Class).map(|own| own.value.as_str()).into_iter().chain(after_name);
    record.has(Label::Level) && callings.any(|own| class::take_whole(own, &mut Draft::default()))
}

/// Reads the race and class from the lines between a name and its figures, and returns the lines after them.
pub fn take_callings<'a>(lines: &'a [String], draft: &mut Draft) -> &'a [String] {
    let count =
        lines.iter().take_while(|line| !draft.has("hd") && (line.is_empty() || class::tells_a_calling(line))).count();
    let (callings, rest) = lines.split_at(count);
    callings.iter().for_each(|line| gear::read_remarks(line, draft));
    rest
}

/// Reads the lists of gear and spells that come straight after a character's figures, and returns the lines after them.
pub fn take_lists<'a>(
    record: &Record,
    mut lines: &'a [String],
    remarks: &mut Vec<String>,
    draft: &mut Draft,
) -> &'a [String] {
    while let [line, rest @ ..] = lines
        && draft.has("class")
    {
        let are_spells = record.has(Label::Spells) && spells::are_all(line);
        let is_a_heading = matches!(Label::of_column(line), Some(Label::Gear | Label::Spells));
        match (are_spells, gear::is_all_gear(line)) {
            _ if line.is_empty() || is_a_heading => {}
            (true, false) => spells::read(line, "spells", draft),
            (false, true) => remarks.push(line.clone()),
            // `Shield` alone could be either.
            _ => break,
        }
        lines = rest;
    }
    lines
}

/// Gives the draft a misgiving if it is a character's, and may be wrong. `prose` is what stood under its lists.
pub fn settle(record: &Record, prose: &[String], given: Given, draft: &mut Draft) {
    drop_what_is_usual(draft);
    let name = draft.text("name").map_or("this sheet".to_owned(), |name| format!("the sheet of {}", brief(name)));
    let cause = misgiving(record, prose, draft).filter(|_| !record.is_row && !given.has_class);
    draft.misgiving = cause.map(|cause| format!("{name} cannot be read with confidence: {cause}"));
}

/// Takes out the abilities that its class or race gives anyway, which would otherwise count twice.
fn drop_what_is_usual(draft: &mut Draft) {
    let classes = || draft.text("class").unwrap_or_default().split('/');
    let monster = draft.text("monster").and_then(Monster::find);
    let races = || draft.text("race").into_iter().chain(monster.into_iter().flat_map(|own| own.traits.split(';')));
    let mut usual: Vec<&String> =
        classes().chain(races()).filter_map(|own| WORDS.comes_with.get(own)).flatten().collect();
    // A `drow priestess` has spells besides her race's.
    let may_have_more = match draft.text("class") {
        Some(_) => classes().filter_map(Class::find).any(|class| class.casts_as.is_some()),
        None => draft.text("name").is_some_and(|name| {
            stems(name).iter().any(|word| !is_any(word, &WORDS.innate_casters) && !is_any(word, &WORDS.rank_and_file))
        }),
    };
    if !may_have_more && races().any(|race| is_any(race, &WORDS.innate_casters)) {
        usual.extend(&WORDS.spell_use);
    }
    let meaning = |text: &str| Ability::find(Ability::built_in(), text).map(|(own, filled)| (&own.name, filled));
    let is_usual = |text: &str| {
        usual.iter().any(|own| stems(own) == stems(text) || meaning(own).is_some_and(|own| Some(own) == meaning(text)))
    };
    let listed = draft.list("traits").chain(draft.list("not_simulated"));
    let dropped: Vec<String> = listed.filter(|text| is_usual(text)).map(|text| format!("\"{text}\"")).collect();
    if !dropped.is_empty() {
        draft.note(format!("what its class or race has anyway stands for {}", names::listed(&dropped, "and")));
        ["traits", "not_simulated"].into_iter().for_each(|field| draft.retain(field, |text| !is_usual(text)));
    }
}

/// Looks at what follows a figure. A worse armour class is only that from behind.
pub fn mind_a_second_figure(label: Label, rest: &str, draft: &mut Draft) {
    let Some([_, second]) = FORMS.second_figure.parts(rest) else { return };
    let field = match label {
        Label::Hp | Label::FullHp => "hp",
        Label::Level => "level",
        Label::Ac if second.parse().ok() < draft.whole("ac") => "ac",
        _ => return,
    };
    let first = draft.get(field).map(ToString::to_string).filter(|first| first != second);
    draft.clashes.extend(first.map(|first| (field, format!("{first} and as {second}"))));
}

fn misgiving(record: &Record, prose: &[String], draft: &Draft) -> Option<String> {
    // Above a monster's plain name it is a heading.
    let is_a_description =
        record.title.contains([',', ';']) && small_words(&record.title) > 0 && record.column.is_none();
    if let Some(other) = record.other_name.as_ref().filter(|_| draft.has("class") || is_a_description) {
        return Some(format!("`{other}`, just before it, may be its name or a part of it"));
    }
    let is_tried = |own: &&Entry| own.label.is_none_or(|label| label == Label::Spells || !label.is_free_text());
    let values = record.entries.iter().filter(is_tried).map(|own| &own.value);
    let said = [&record.lead, &record.head].into_iter().chain(values);
    let name = draft.text("name").unwrap_or_default();
    let passed = [name].into_iter().chain(draft.unread.iter().map(String::as_str)).filter(|_| !draft.has("count"));
    let texts = passed.map(|text| (text, format!("{name}@{text}"))).chain(said.map(|text| (&**text, text.clone())));
    for (text, tried) in texts {
        if let Some((_, cause)) = FORMS.refusals.iter().find(|(pattern, _)| pattern.is_in(&tried)) {
            return Some(format!("`{}` {cause}", brief(bare(text))));
        }
    }
    let is_single = |field: &str| SCORES.contains(&field) || ["class", "level", "race", "ac"].contains(&field);
    let clash = draft
        .clashes
        .iter()
        .find(|(field, _)| ["hp", "name"].contains(field) || draft.has("class") && is_single(field));
    if let Some((field, both)) = clash {
        return Some(format!("its {field} is given as {both}"));
    }
    if !draft.has("class") {
        // `Al: Thief 4`, `Player: Dave, dwarf F4`
        let mut idle =
            record.entries.iter().filter(|own| matches!(own.label, Some(Label::Alignment | Label::NoBearing)));
        if let Some(entry) = idle.find(|own| !draft.has("hd") && class::gives_class(&own.value)) {
            return Some(format!("its class comes after `{}`, which is a label", entry.spelling));
        }
        let is_a_later_list =
            |own: &&Entry| matches!(own.label, Some(Label::Spells | Label::Gear)) && own.line > record.line;
        if let Some(list) = record.entries.iter().find(is_a_later_list).filter(|_| FORMS.role.is_in(&record.head)) {
            return Some(format!("`{}` may be its master's, and must then come before it", list.whole()));
        }
        let scores = SCORES.iter().filter(|score| draft.has(score)).count();
        // `Ulf, barbarian 5`, `Nym, Cutpurse`
        let is_armed = draft.has("hp") && draft.has("weapon") && !draft.has("level");
        let has_a_level =
            draft.text("name").is_some_and(|name| name.contains(',') && (name.ends_with(char::is_numeric) || is_armed));
        let has_a_class = record.has(Label::Class) || prose.iter().any(|line| line.to_lowercase().contains("class:"));
        // The part of a sheet under `Combat` has hit points, and no hit dice or dice of damage.
        let is_a_part = record.is_spread_out() && draft.has("hp") && !draft.has("damage");
        let is_a_character = scores > 3
            || SCORES.iter().any(|score| *score != "int" && draft.has(score)) && draft.has("hp")
            || is_a_part
            || has_a_class
            || (has_a_level || draft.get("level").is_some_and(|own| own.as_integer() != Some(0)))
                && !draft.has("thac0");
        let is_a_monster = draft.has("hd") || draft.has("monster");
        return (is_a_character && !is_a_monster).then(|| "it has no class that is known".to_owned());
    }
    if let Some(book) = record.get(Label::Spellbook) {
        let is_by_level =
            |words: Vec<String>| words.iter().any(|word| word == "level" || word.contains(char::is_numeric));
        let mut lists = record.entries.iter().filter(|own| own.label == Some(Label::Spells) && own.line > book.line);
        if !draft.has("spells") || !spells::names_one(&book.value) || lists.any(|own| is_by_level(stems(&own.spelling)))
        {
            return Some("the spells in its book cannot be told from those that it has memorised".to_owned());
        }
    }
    let unread = || prose.iter().chain(&draft.unread).filter(|text| !text.is_empty());
    let mut pieces = unread().flat_map(|text| text.split([',', ';', '.', '(', ')', '\t'])).map(bare);
    // `lizard man`, before a class.
    let people =
        || draft.unread.iter().find(|text| Monster::find(text).is_some_and(|own| !own.kinds.contains("animal")));
    if let Some(piece) = pieces.find(|piece| matters(piece, draft)).or_else(|| people().map(String::as_str)) {
        return Some(format!("`{}` could change a fight, and its place on the sheet is not clear", brief(piece)));
    }
    if let Some(text) = draft.unread.iter().find(|text| !draft.has("name") && is_name(text)) {
        return Some(format!("no name was found before its class, and `{}` is not understood", brief(text)));
    }
    let needs: [(&str, &[&str]); 4] = [
        ("level", &["level"]),
        ("figure for hit points", &["hp"]),
        ("armour class", &["ac", "armour", "monster"]),
        ("weapon", &["weapon", "missile", "damage", "monster"]),
    ];
    let (lack, _) = needs.iter().find(|(_, fields)| !fields.iter().any(|field| draft.has(field)))?;
    unread().next().map(|text| format!("no {lack} was found, and `{}` is not understood", brief(text)))
}

/// Whether some words that were not read tell of something that the character has not been given.
fn matters(piece: &str, draft: &Draft) -> bool {
    let adds = |part: &str| {
        let mut people = Draft::default();
        let is_people = class::take_people(part, &mut people).is_empty();
        let has_a_race = part.split(' ').count() < 5 && part.split(' ').any(|word| class::race_named(word).is_some());
        let is_new = |arm: Arm| arm.plus != 0 || !draft.has(if arm.melee.is_some() { "weapon" } else { "missile" });
        has_a_race && !draft.has("race") && !draft.is_human
            || is_people && people.has("alignment") && !draft.has("alignment")
            || Arm::find(part).is_some_and(is_new)
            || Treasury::default().find(part).is_some_and(|found| !found.gear.is_of_no_consequence())
            || !draft.has("ac") && Armour::find(part).is_some()
            || spells::names_one(part) && Label::of_column(part).is_none()
    };
    // `levels 4 and 5`
    let lacks_a_level = draft.text("class").is_some_and(|own| own.contains('/')) && draft.whole("level").is_some();
    gear::is_of_consequence(piece)
        || lacks_a_level && piece.parse::<u8>().is_ok()
        || features::tells_of_a_rule(piece)
        || !draft.has("alignment") && piece.split(' ').any(|word| is_capitals(word) && is_any(word, &WORDS.morals))
        || word_starts(piece).any(|at| gear::starts_with_a_device(&piece[at..]))
        || spells::tells_of_one(piece)
        || FORMS.unsafe_to_pass.is_in(piece)
        || class::gives_class(piece)
        || piece.split(':').map(bare).filter(|part| !part.is_empty()).any(adds)
}
