//! Reading a record: its labelled values, in any order, become the fields of one combatant.

mod abilities;
mod ammunition;
mod attack;
mod belongings;
mod blow;
mod cell;
mod class;
mod description;
mod draft;
mod features;
mod gear;
mod head;
mod health;
mod known;
mod pairing;
mod paragraphs;
mod roll;
mod routine;
mod sheet;
mod spells;
mod stats;
mod totals;

pub use class::{
    gives_class, is_a_calling, is_several, mentions_class, starts_with_a_calling, starts_with_an_alignment,
    tells_a_calling,
};
pub use gear::{is_all_gear, is_gear, mentions_gear, names_a_device};
pub use head::count_in;
pub use known::prevailing;
pub use roll::{has_dice, starts as starts_with_dice};
pub use spells::{is_spell, names_one as names_a_spell};
pub use stats::ascending_at;

use self::attack::Attack;
use self::draft::Draft;
use super::find::{Entry, Record};
use super::label::Label;
use super::text::{after_word, bare, brief, is_any, number, plain, signed, starts_with_digit};
use super::words::{WORDS, is_nil};
use super::{Given, ImportError, Imported, LABEL_THE_FIGURES};
use crate::names;

/// Text that gives none of these fields is something other than a stat block.
const TELLING: [&str; 8] = ["ac", "hd", "hp", "thac0", "class", "monster", "damage", "weapon"];

/// Whether the text is the name of one spell, ability or alignment.
pub fn is_a_term(text: &str) -> bool {
    is_spell(text) || abilities::is_known(text) || stats::alignment(text, &mut Draft::default())
}

/// Reads a record, from a file whose armour classes may be ascending.
pub fn combatant(record: &Record, is_ascending: bool, given: Given) -> Result<Imported, Vec<ImportError>> {
    if !record.faults.is_empty() {
        return Err(record.faults.clone());
    }
    let mut reader =
        Reader { record, is_ascending, draft: Draft::default(), attack: Attack::default(), remarks: Vec::new() };
    (reader.draft.is_row, reader.draft.is_weapon_chosen) = (record.is_row, has_dice(record.value(Label::Damage)));
    record.notes.iter().for_each(|note| reader.draft.note(note.clone()));
    let mut entries: Vec<(&Entry, Option<Label>)> = Vec::new();
    let mut list = None;
    for entry in &record.entries {
        // A list of abilities or spells may go on after a semicolon, and spells on lines of their own.
        let goes_on = |list: &Label| {
            entry.spelling == ";"
                || *list == Label::Spells && entry.spelling.is_empty() && spells::are_all(&entry.value)
        };
        list = entry.label.or(list.filter(goes_on)).filter(|label| label.is_list());
        entries.push((entry, list));
    }
    // What others depend on goes first: `hp 3` prevails over `HD 1-4 hp`, and hit dice make `F1` no class.
    entries.sort_by_key(|(entry, _)| match entry.label {
        Some(Label::Hp) => 0,
        Some(Label::Hd | Label::Ac | Label::Field(_)) => 1,
        Some(Label::Statblock) => 3,
        _ => 2,
    });
    for (entry, list) in entries {
        reader.draft.line = Some(entry.line);
        reader.read(entry, list);
    }
    reader.draft.line = Some(record.line);
    reader.finish(given)
}

struct Reader<'a> {
    record: &'a Record,
    is_ascending: bool,
    draft: Draft,
    attack: Attack,
    /// Text that may name a class, weapons or armour, with the list of abilities or spells that it may be part of.
    remarks: Vec<(String, Option<Label>)>,
}

impl Reader<'_> {
    fn read(&mut self, entry: &Entry, list: Option<Label>) {
        let Some(label) = entry.label else { return self.remarks.push((plain(&entry.value), list)) };
        let (draft, whole) = (&mut self.draft, entry.whole());
        let Some(value) = &cell::value(entry, draft) else { return };
        if is_nil(value) && (value.is_empty() || !matches!(label, Label::Move | Label::Attacks | Label::Field(_))) {
            return;
        }
        let rest = match label {
            Label::Name if self.record.is_row => return draft.set("name", cell::as_typed(entry)),
            Label::Name => return head::name(value, draft),
            Label::Field(field) => return cell::field(field, entry, value, draft),
            Label::Statblock => return draft.fill_from_block(&entry.value),
            Label::Attacks | Label::Damage | Label::Missile => {
                return self.attack.keep(label, entry, value, self.record, draft);
            }
            // `Armour 5` is an armour class.
            Label::Gear
                if entry.spelling.to_lowercase().starts_with("armo")
                    && !value.starts_with('+')
                    && signed(value).is_some() =>
            {
                stats::armour_class(value, self.is_ascending, draft)
            }
            Label::Class if !draft.has("hd") && class::take_whole(value, draft) => return,
            Label::Gear => return self.remarks.push((belongings::under(&entry.spelling, value, draft), None)),
            Label::Class => return self.remarks.push((value.clone(), None)),
            Label::Race => return class::race(value, draft),
            Label::Kind if value.split([' ', ',']).any(|word| is_any(word, &WORDS.undead_kinds)) => {
                return draft.set("undead", true);
            }
            Label::Count | Label::Appearing => return stats::count(label, value, &whole, self.record.is_row, draft),
            Label::Level => class::level(value, draft),
            Label::Ac => stats::armour_class(value, self.is_ascending, draft),
            Label::AscendingAc if self.record.has(Label::Ac) => return,
            Label::AscendingAc => stats::armour_class(value, true, draft),
            Label::Move => stats::movement(value, moves_by_the_round(self.record, self.is_ascending), draft),
            Label::Hd if sheet::has_class_and_level(self.record) => return draft.not_used(&whole),
            Label::Hd => health::hit_dice(value, draft),
            Label::FullHp if self.record.has(Label::Hp) => {
                return match draft.whole("hp").zip(number(value)) {
                    Some((now, (full, ""))) if now < full => draft.replace("hp", format!("{now}/{full}")),
                    _ => draft.not_used(&whole),
                };
            }
            Label::Hp | Label::FullHp => health::hit_points(value, draft),
            Label::Thac0 => stats::thac0(value, draft),
            Label::Morale => stats::morale(value, draft),
            Label::Size => stats::size(value, draft),
            Label::Score(field) => match stats::score(field, value, draft) {
                // The tables give what goes with a score.
                Some(rest) if rest.contains(['+', '-']) && !mentions_gear(rest) && !rest.contains(',') => {
                    return draft.not_used(rest);
                }
                rest => rest,
            },
            Label::Special | Label::Defences => return abilities::list(value, label == Label::Defences, draft),
            Label::MagicResistance => return abilities::magic_resistance(value, draft),
            Label::Spells => return spells::read(value, "spells", draft),
            Label::Description => return draft.not_read(value),
            Label::AttackBonus => return draft.not_used(&whole),
            Label::Alignment | Label::Int | Label::OtherScore | Label::Save => {
                // A list of gear may go on after any of these.
                let (own, rest) = value.split_once(',').filter(|(_, rest)| mentions_gear(rest)).unwrap_or((value, ""));
                match label {
                    Label::Alignment if stats::alignment(own, draft) => {}
                    Label::Int if stats::intelligence(own, draft) => {}
                    Label::Int | Label::OtherScore => draft.no_bearing(&format!("{} {own}", entry.spelling)),
                    _ => draft.not_used(&format!("{} {own}", entry.spelling)),
                }
                return self.remarks.push((rest.to_owned(), None));
            }
            Label::Kind | Label::NoBearing | Label::Spellbook => return draft.no_bearing(&whole),
        };
        match rest {
            Some(rest) => self.leftover(label, rest, &whole),
            None => self.unread(label, value, &whole),
        }
    }

    /// Deals with what follows a figure: `(chain)` is armour, but `//6"` is a second figure.
    fn leftover(&mut self, label: Label, rest: &str, whole: &str) {
        sheet::mind_a_second_figure(label, rest, &mut self.draft);
        let rest = rest.trim_start().strip_prefix("- ").filter(|rest| mentions_gear(rest)).unwrap_or(rest);
        let is_bracketed_figure = starts_with_digit(bare(rest)) && rest.trim_start().starts_with(['(', '[']);
        let is_more = after_word(rest, &["/", "-", "+", "or", "to"]).is_some() || is_bracketed_figure;
        let could_be_read = || mentions_gear(rest) || mentions_class(rest) || gives_class(rest) || has_dice(rest);
        if !bare(rest).contains(char::is_alphanumeric) {
        } else if is_more || self.record.has(Label::Size) && !could_be_read() {
            self.draft.not_used(&format!("`{}` in {whole}", brief(bare(rest))));
        } else {
            self.remarks.push((rest.to_owned(), None));
        }
    }

    /// Deals with a value that has no figure: a fault, if the combatant depends on it and it does not say why.
    fn unread(&mut self, label: Label, value: &str, whole: &str) {
        let is_phrase = after_word(value, &WORDS.elsewhere).is_some()
            || !self.record.is_row && value.contains(' ') && value.starts_with(char::is_alphabetic);
        let (what, examples) = match label {
            // `HD F3` gives a class in place of hit dice.
            Label::Hd | Label::Level if class::take(value, &mut self.draft) != value => return,
            Label::Ac | Label::AscendingAc | Label::Hd if is_phrase => return self.draft.not_simulated(whole),
            _ if is_phrase => return self.draft.not_used(whole),
            Label::Hd => ("hit dice", "2, 4+1, 1/2 or `1-4 hp`"),
            Label::Ac | Label::AscendingAc => ("an armour class", "5 or -1"),
            Label::Hp | Label::FullHp => ("hit points", "9, 2d8, `9, 7, 4` or `4 (x3)`"),
            Label::Move => ("a movement rate", "9\" or 90'"),
            Label::Thac0 => ("a THAC0", "19"),
            Label::Level => ("a level", "3"),
            Label::Score(_) if number(value).is_none() => ("an ability score", "16 or 18/76"),
            _ => return self.draft.not_used(whole),
        };
        self.draft.unreadable(what, value, examples);
    }

    fn finish(self, given: Given) -> Result<Imported, Vec<ImportError>> {
        let Self { record, mut draft, attack, mut remarks, .. } = self;
        head::read(&record.title, &record.head, &mut draft);
        // A class decides how attacks are counted, so it is looked for first.
        for (text, _) in remarks.iter_mut().filter(|(_, list)| list.is_none()) {
            *text = class::take(text, &mut draft);
            if !draft.has("hd") && bare(text).len() > 1 && class::take_whole(bare(text), &mut draft) {
                text.clear();
            }
        }
        let prose = sheet::take_callings(&record.description, &mut draft);
        class::settle(given.name, &mut draft);
        let (listed, remarks): (Vec<_>, Vec<_>) =
            remarks.into_iter().partition(|(text, list)| list.is_some() && !is_gear(text));
        for (text, list) in listed {
            match list {
                Some(Label::Spells) if spells::names_one(&text) => spells::read(&text, "spells", &mut draft),
                Some(Label::Spells) => draft.not_read(&text),
                _ if text.starts_with(char::is_uppercase)
                    && text.split(' ').count() > 2
                    && !abilities::is_known(&text) =>
                {
                    draft.not_read(&text)
                }
                _ => abilities::list(&text, list == Some(Label::Defences), &mut draft),
            }
        }
        let mut remarks: Vec<String> = remarks.into_iter().map(|(text, _)| text).collect();
        let prose = sheet::take_lists(record, prose, &mut remarks, &mut draft);
        description::read(record, prose, &mut draft);
        attack.settle(remarks, &mut draft);
        ammunition::settle(&mut draft);
        belongings::settle(&mut draft);
        totals::settle(&mut draft);
        spells::settle(&mut draft);
        health::settle(&mut draft);
        abilities::settle(record.value(Label::Hd), &mut draft);
        if record.is_row {
            cell::check_row(record, &mut draft);
        } else if !TELLING.iter().any(|field| draft.has(field)) && !draft.is_faulty() {
            draft.fault("no stat block was found here, though it has labels", LABEL_THE_FIGURES);
        }
        // With figures of its own and no other name, `Cave gnoll` is only a name.
        if !draft.has("name") && draft.has("ac") && draft.has("hd") {
            draft.remove("monster").into_iter().for_each(|name| draft.set("name", name));
        }
        known::settle(record, given, &mut draft);
        sheet::settle(record, prose, given, &mut draft);
        draft.finish()
    }
}

/// Whether the block is Basic Fantasy's, which alone has ascending armour class and saves as `Fighter 2`.
fn moves_by_the_round(record: &Record, is_ascending: bool) -> bool {
    let ac = record.value(Label::Ac);
    let is_ascending = is_ascending && !ac.contains('[') || !ac.is_empty() && !ac.contains(char::is_numeric);
    let save = record.value(Label::Save);
    let figures = names::words(save).iter().filter(|word| word.contains(char::is_numeric)).count();
    is_ascending && save.starts_with(char::is_alphabetic) && figures < 3
}
