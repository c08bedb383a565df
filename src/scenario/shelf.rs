//! Reads a combatant's spells, devices and potions: which one is meant, and how long it takes.

use super::classes::Calling;
use super::fields::SPELL_LISTS;
use super::items::Outfit;
use super::magic::{Item, Magic};
use super::slots;
use super::spellbook::{Definition, Spellbook};
use crate::error::{Fault, Place};
use crate::input::{Node, Reader, quoted};
use crate::message::{List, Message, Remedy};
use crate::tables::{Device, Slots, Spell};
use crate::{limits, names};

/// A scroll's spell works at this level at least (DMG 128).
pub(super) const SCROLL_LEVEL: u8 = 6;
/// From this level a thief reads any scroll but a cleric's, and misreads so many in a hundred (PHB 27).
const THIEF_READS_AT: u8 = 10;
const THIEF_MISREADS: u8 = 25;
/// No list is read past so many entries, whatever they are.
const MOST_LISTED: usize = 1_000;

/// A list's entries, each with its number of uses: `sleep x2`, or `None` for `fear at will`.
fn with_uses<'a>(fields: &Reader<'a>, field: &str) -> Vec<(String, &'a Node, Option<usize>)> {
    let entry = |node: &'a Node| fields.text_of(field, node).map(split_uses).map(|(name, uses)| (name, node, uses));
    fields.items(field).iter().filter_map(entry).collect()
}

pub(super) fn split_uses(text: String) -> (String, Option<usize>) {
    let tidy = text.to_lowercase().replace('×', " x").replace("(x", " x").replace("(at will", " at will");
    let (tidy, bare) =
        (tidy.trim_end_matches([')', ' ']), |name: &str| name.trim_end_matches(['(', ' ']).trim().to_owned());
    let times = tidy.rsplit_once(" x").and_then(|(name, times)| Some((name, times.trim().parse::<u32>().ok()?)));
    match (tidy.strip_suffix(" at will"), times) {
        (Some(name), _) => (bare(name), None),
        (_, Some((name, times))) => (bare(name), Some(times as usize)),
        _ => (text, Some(1)),
    }
}

struct Shelf<'a> {
    fields: &'a Reader<'a>,
    about: &'a str,
    callings: &'a [Calling],
    level: u8,
    spellbook: &'a Spellbook,
}

pub fn read(
    fields: &Reader,
    about: &str,
    callings: &[Calling],
    level: u8,
    spellbook: &Spellbook,
    outfit: &mut Outfit,
) -> Vec<Magic> {
    let shelf = Shelf { fields, about, callings, level, spellbook };
    let (spells, times) = (fields.items("cast"), fields.items("casting_time"));
    let lists = ["spells", "breath", "innate"].map(|field| with_uses(fields, field));
    let listed: usize = lists.iter().flatten().map(|(.., uses)| uses.unwrap_or(1)).sum();
    let too_many = || {
        fields.fault(
            ["spells", "breath", "innate", "items"].into_iter().find(|field| fields.has(field)).unwrap_or("cast"),
            format!("the list is past the limit of {} spells and powers", limits::SPELLS),
            "keep those that the fight could reach",
        );
        Vec::new()
    };
    if spells.len().max(times.len()) + listed > MOST_LISTED {
        return too_many();
    }
    if !times.is_empty() && times.len() < spells.len() {
        fields
            .findings
            .note(about, format!("casting_time applies to the first {} only", names::counted(times.len(), "spell")));
    }
    let activation = fields.whole("activation_time");
    let mut magic = Vec::new();
    let timed = |own: Magic| Magic { time: activation.or(own.time), time_given: activation.is_some(), ..own };
    magic.extend(outfit.drunk.take().map(timed).or_else(|| Some(shelf.potion(&fields.text("drink")?, activation))));
    for nth in 0..spells.len().max(times.len()) {
        let time = times.get(nth).and_then(|node| fields.number_of("casting_time", node)).map(|time| time as u16);
        magic.extend(match spells.get(nth) {
            Some(node) => fields.text_of("cast", node).and_then(|text| shelf.spell(&text, node, time, "casting_time")),
            None => Some(shelf.unnamed("a spell", Item::Spell, time)),
        });
    }
    for (item, list) in [Item::Spell, Item::Breath, Item::Innate].into_iter().zip(lists) {
        for (text, node, uses) in list {
            let found = match item {
                Item::Breath => shelf.breath(&text, node),
                Item::Innate => shelf.spell(&text, node, Some(0), "").map(|spell| Magic { item, ..spell }),
                _ => shelf.spell(&text, node, None, "a [[spell]] with casting_time"),
            };
            let chosen = found.map(|found| Magic { is_memorised: true, is_endless: uses.is_none(), ..found });
            magic.extend(chosen.iter().cycle().take(uses.unwrap_or(1)).cloned());
        }
    }
    match fields.node("use") {
        Some(node) => {
            let device = outfit.used.take().map(timed).or_else(|| shelf.device(&fields.text("use")?, node, activation));
            let second =
                device.clone().filter(|own| own.is_used_twice).map(|own| Magic { is_used_twice: false, ..own });
            magic.extend(device.into_iter().chain(second));
        }
        None if activation.is_some() && !fields.has("drink") => {
            magic.push(shelf.unnamed("a device", Item::Other, activation))
        }
        None => {}
    }
    for &level in &outfit.recalls {
        let is_it = |own: &&Magic| own.item == Item::Spell && own.spell_level == level && own.delivery.is_some();
        let again = magic.iter().find(is_it).map(|own| Magic { is_memorised: true, is_recalled: true, ..own.clone() });
        magic.extend(again);
    }
    let mut carried = std::mem::take(&mut outfit.powers);
    magic.iter_mut().filter(|own| !own.is_memorised).for_each(|ordered| draw_on(ordered, &mut carried));
    magic.append(&mut carried);
    let bonus: i32 = fields.whole("casting_bonus").unwrap_or(0);
    for time in magic.iter_mut().filter(|own| own.takes_a_casting_time()).filter_map(|own| own.time.as_mut()) {
        *time = (i32::from(*time) - bonus).clamp(i32::from(*time).min(1), limits::CASTING_TIME.into()) as u16;
    }
    if magic.len() > limits::SPELLS {
        magic.retain(|own| !own.is_memorised || own.delivery.is_some() || own.is_unsimulated);
    }
    if magic.len() > limits::SPELLS { too_many() } else { magic }
}

/// What is ordered in `use` or `drink`, and is among the `items` too, is that same item.
fn draw_on(ordered: &mut Magic, carried: &mut Vec<Magic>) {
    let is_of_it = |own: &Magic| own.name == ordered.name || own.source.as_ref() == Some(&ordered.name);
    let is_like_it = |own: &Magic| own.book.map(|spell| &spell.name) == ordered.book.map(|spell| &spell.name);
    let same = (0..carried.len()).filter(|&nth| is_of_it(&carried[nth])).min_by_key(|&nth| !is_like_it(&carried[nth]));
    match same.filter(|&nth| !carried[nth].is_endless).map(|nth| (nth, carried[nth].cost)) {
        Some((nth, None)) => drop(carried.remove(nth)),
        Some((_, cost)) => (ordered.cost, ordered.is_endless) = (cost, false),
        None => {}
    }
}

/// The percent chance that a scroll fails: 5 for each level that its reader is short of the spell (DMG 128).
/// `None` if it cannot be read at all.
pub(super) fn chance_to_misread(callings: &[Calling], spell: &Spell) -> Option<u8> {
    let of = |&(class, level): &Calling| {
        if class.backstabs {
            return (level >= THIEF_READS_AT && spell.class != "cleric").then_some(THIEF_MISREADS);
        }
        let least = Slots::least_level(class, &spell.class, spell.level).filter(|_| !class.is_fighter())?;
        Some(5 * least.saturating_sub(level))
    };
    callings.iter().filter_map(of).min().or(callings.is_empty().then_some(0))
}

/// What sort of thing an item is, by a word in its name.
pub(super) fn item_named(text: &str) -> Item {
    let kinds = [
        ("scroll", Item::Scroll),
        ("wand", Item::Wand),
        ("staff", Item::Staff),
        ("rod", Item::Rod),
        ("potion", Item::Potion),
    ];
    let words = names::words(text);
    kinds.iter().find(|(word, _)| words.iter().any(|known| known == word)).map_or(Item::Other, |&(_, item)| item)
}

/// Refuses a spell whose versions take different times. `how` is the way to give a class.
pub fn one_casting_time(versions: &[&Spell], place: &Place, give_the_class: Message) -> Result<(), Fault> {
    if versions.iter().all(|spell| spell.casting_time() == versions[0].casting_time()) {
        return Ok(());
    }
    let time =
        |spell: &Spell| spell.casting_time().map_or("no fixed time".to_owned(), |time| names::counted(time, "segment"));
    let times: Vec<String> = versions.iter().map(|spell| format!("{} {}", spell.class, time(spell))).collect();
    let cause = format!("the casting time of {} depends on the class: {}", versions[0].name, times.join(", "));
    Err(place.fault(cause, give_the_class.then(format!(", or write \"{}\"", versions[0].full_name()))))
}

/// A potion's name in full, however it was worded. `None` if it is just "a potion".
pub fn potion_name(text: &str) -> Option<String> {
    let mut words = names::words(text);
    words.retain(|word| !["potion", "of", "a"].contains(&word.as_str()));
    (!words.is_empty()).then(|| format!("potion of {}", words.join(" ")))
}

impl Shelf<'_> {
    fn unnamed(&self, name: &str, item: Item, time: Option<u16>) -> Magic {
        // A wand, staff or rod that is not among the `items` has charges enough for any fight.
        let is_endless = matches!(item, Item::Wand | Item::Staff | Item::Rod | Item::Other);
        Magic { is_endless, ..Magic::new(name, item, time, self.level) }
    }

    fn with_effect(&self, magic: Magic, own: Option<&Definition>, book: Option<&'static Spell>) -> Magic {
        magic.with_effect(own, book, self.fields.findings)
    }

    fn refuse<T>(&self, node: &Node, cause: String, mend: impl Into<Message>) -> Option<T> {
        self.fields.findings.keep(Err(node.place.fault(cause, mend)))
    }

    fn spell(&self, text: &str, node: &Node, given: Option<u16>, time_field: &str) -> Option<Magic> {
        let mut versions = Spell::versions(text);
        // It casts as the class that has the spell on its list, or else as one that casts at all.
        let casters = self.callings.iter().filter_map(|&(class, level)| Some((class.casts_as.as_deref()?, level)));
        let caster = casters.min_by_key(|&(list, _)| !versions.iter().any(|spell| spell.class == list));
        let list = caster.map(|(list, _)| list).or_else(|| self.fields.choice("casts_as", &SPELL_LISTS));
        if versions.iter().any(|spell| Some(spell.class.as_str()) == list) {
            versions.retain(|spell| Some(spell.class.as_str()) == list);
        }
        let book = Spell::version(text, list.as_slice());
        let name = book.map_or(text, |spell| &spell.name);
        let own = self.spellbook.find(name, book.map(|spell| spell.class.as_str()).or(list));
        if book.is_none() && own.is_none() {
            let known = self.spellbook.own_names().chain(Spell::all().iter().map(|spell| spell.name.as_str()));
            let pieces: Vec<String> = text.split(',').map(|own| quoted(own.trim())).collect();
            let mend = match text.split_once(',') {
                Some((first, _)) if !Spell::versions(&split_uses(first.to_owned()).0).is_empty() => {
                    format!("write several spells as a list: [{}]", pieces.join(", ")).into()
                }
                _ => names::suggest(text, known, Remedy::See(List::Spells).then(", or define it under [[spell]]")),
            };
            return self.refuse(node, format!("there is no spell called \"{text}\""), mend);
        }
        let fixed = given.or(own.and_then(|own| own.casting_time));
        if fixed.is_none() {
            let timed = one_casting_time(&versions, &node.place, "give the caster's class".into());
            self.fields
                .findings
                .keep(timed.map_err(|fault| self.of_another_class(&versions, node).unwrap_or(fault)))?;
        }
        // One that does nothing here needs no time, unless it is ordered.
        let is_idle = time_field.contains("[[spell]]") && own.is_none_or(|own| own.delivery.is_none());
        let Some(time) = fixed.or(book.and_then(Spell::casting_time)).or(is_idle.then_some(limits::CASTING_TIME))
        else {
            return self.refuse(
                node,
                format!("{name} has no fixed casting time"),
                format!("give one in segments, as in {time_field} = 10"),
            );
        };
        let magic = Magic {
            time_given: given.is_some(),
            caster_level: caster.map_or(self.level, |(_, level)| level),
            spell_level: own.and_then(|own| own.level).or(book.map(|spell| spell.level)).unwrap_or(0),
            ..self.unnamed(name, Item::Spell, Some(time))
        };
        let list = book.map(|spell| spell.class.as_str()).or(list).filter(|_| magic.spell_level > 0);
        let wisdom = self.fields.whole("wis").unwrap_or(10);
        let slots_when_drained = list.map(|list| {
            let kind = (list, magic.spell_level);
            (kind, slots::when_drained(self.callings, magic.caster_level, kind, wisdom))
        });
        Some(self.with_effect(Magic { slots_when_drained, ..magic }, own, book))
    }

    /// For a scroll that it is ordered to read. A level that nobody gave is taken to be enough.
    fn misreads(&self, spell: Option<&Spell>) -> u8 {
        let has_a_level = self.fields.node("level").is_some_and(|node| !matches!(node.place, Place::Nowhere));
        let Some(spell) = spell.filter(|_| has_a_level) else { return 0 };
        chance_to_misread(self.callings, spell).unwrap_or_else(|| {
            let text = format!("reads its scroll of {} as ordered, though that is no spell of its class", spell.name);
            self.fields.findings.note(self.about, text);
            0
        })
    }

    /// The fault of a caster whose class is known, and has none of a spell's versions.
    fn of_another_class(&self, versions: &[&Spell], node: &Node) -> Option<Fault> {
        let own: Vec<&str> = self.callings.iter().map(|(class, _)| class.name.as_str()).collect();
        let has_it = |&(class, _): &Calling| versions.iter().any(|spell| class.casts_as.as_ref() == Some(&spell.class));
        let first = versions.first().filter(|_| !own.is_empty() && !self.callings.iter().any(has_it))?;
        let lists: Vec<&str> = versions.iter().map(|spell| spell.class.as_str()).collect();
        let (name, own, lists) = (&first.name, own.join("/"), names::listed(&lists, "and"));
        Some(node.place.fault(
            format!("{name} is no {own} spell: it is on the {lists} lists, with different casting times"),
            format!("choose one of those classes, or write \"{}\" to cast it all the same", first.full_name()),
        ))
    }

    fn breath(&self, text: &str, node: &Node) -> Option<Magic> {
        let Some(own) = self.spellbook.find(text, None).filter(|own| own.delivery.is_some()) else {
            let mend = "define its effect under [[spell]], or name a built-in one such as \"red dragon breath\"";
            return self.refuse(node, format!("there is no breath called \"{text}\""), mend.to_owned());
        };
        Some(self.with_effect(self.unnamed(&own.name, Item::Breath, Some(0)), Some(own), None))
    }

    fn potion(&self, text: &str, time: Option<u16>) -> Magic {
        let named = potion_name(text);
        let name = named.clone().unwrap_or("a potion".to_owned());
        let own = self.spellbook.find(&name, None);
        let time = time.or(own.and_then(|own| own.casting_time));
        let potion = self.with_effect(self.unnamed(&name, Item::Potion, time), own, None);
        Magic { is_unsimulated: potion.is_unsimulated && named.is_some(), ..potion }
    }

    fn device(&self, text: &str, node: &Node, given: Option<u16>) -> Option<Magic> {
        let lower = text.to_lowercase();
        let item = item_named(text);
        if item == Item::Potion {
            return self.refuse(node, "a potion is drunk, not used".to_owned(), format!("write drink = \"{text}\""));
        }
        let own = self.spellbook.find(text, None).filter(|_| item != Item::Other || Spell::versions(text).is_empty());
        let spell = lower.replace("scroll of", "").replace("scroll", "");
        if item == Item::Scroll && own.is_none() && (given.is_none() || !Spell::versions(&spell).is_empty()) {
            let spell = self.spell(spell.trim(), node, given, "activation_time")?;
            let caster_level = SCROLL_LEVEL.max(2 * spell.spell_level);
            let (name, fails) = (format!("scroll of {}", spell.name), self.misreads(spell.book));
            return Some(Magic { name, item, caster_level, fails, ..spell });
        }
        let fixed = given.or(own.and_then(|own| own.casting_time));
        let (name, device, (time, level)) = match Device::functions(text)[..] {
            [device] => (device.name.clone(), Some(device), (fixed.unwrap_or(device.segments), device.level)),
            ref several @ [_, _, ..] if fixed.is_none() => {
                let choices: Vec<String> = several.iter().map(|device| format!("\"{}\"", device.full_name())).collect();
                return self.refuse(
                    node,
                    format!("a {} has several functions", several[0].name),
                    format!("write {}", names::listed(&choices, "or")),
                );
            }
            _ if item == Item::Staff => (text.to_owned(), None, (fixed.unwrap_or(Device::STAFF.0), Device::STAFF.1)),
            _ => {
                let unknown = || {
                    let known = Device::all().iter().map(|device| device.name.as_str());
                    let mend = names::suggest(
                        text,
                        known,
                        Remedy::See(List::Devices).after("give its activation_time in segments, or "),
                    );
                    self.refuse(node, format!("there is no device called \"{text}\""), mend)
                };
                (text.to_owned(), None, (fixed.or_else(unknown)?, self.level))
            }
        };
        // It does what is defined for the device, however that was spelt, or else what its spell does.
        let mut names = device.into_iter().flat_map(Device::effect_names);
        let has_an_effect = |own: &&Definition| own.delivery.is_some();
        let own = own
            .filter(has_an_effect)
            .or_else(|| names.find_map(|name| self.spellbook.find(&name, None).filter(has_an_effect)));
        let book = device.and_then(|device| Spell::versions(&device.function).into_iter().next());
        let is_used_twice = device.is_some_and(|device| device.twice_a_round);
        let magic = Magic {
            time_given: fixed.is_some(),
            caster_level: level,
            is_used_twice,
            ..self.unnamed(&name, item, Some(time))
        };
        Some(self.with_effect(magic, own, book))
    }
}
