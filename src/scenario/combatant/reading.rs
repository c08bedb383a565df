//! Reading a combatant's fields.

use super::{Combatant, Role};
use crate::dice::Roll;
use crate::input::{Node, Reader};
use crate::names;
use crate::rules::Ruleset;
use crate::scenario::arms::{self, Armoury, Melee};
use crate::scenario::classes::Calling;
use crate::scenario::hit_points::{self, HitPoints};
use crate::scenario::items::Outfit;
use crate::scenario::{Orders, RollCall, Spellbook, TraitId, orders, shelf, slots};
use crate::tables::{
    Armour, ArmourClass, Charisma, Class, Dexterity, HitDice, Monster, Size, Strength, SurpriseChance, Training, Undead,
};

impl Combatant {
    pub(in crate::scenario) fn read(
        fields: &Reader,
        index: usize,
        roll_call: &RollCall,
        (armoury, spellbook): (&Armoury, &Spellbook),
        rules: Option<&Ruleset>,
        (mut traits, other_classes, mut outfit): (Vec<TraitId>, Vec<Calling>, Outfit),
    ) -> Self {
        let (name, side) = roll_call.entries[index].clone();
        let faults = fields.findings.faults();
        let intelligence = read_intelligence(fields);
        let mindless = fields.switch("mindless").unwrap_or(intelligence == Some(0));
        let (class, level, training) = read_training(fields, &name, mindless);
        let dexterity = Dexterity::of(fields.whole("dex").unwrap_or(10));
        let mut shooting = armoury.shooting(fields, &name);
        let [specialist, marksman] = arms::read_specialisation(fields, &name, class, shooting.as_ref());
        if let Some((shooting, marksman)) = shooting.as_mut().zip(marksman) {
            shooting.missile.rate = marksman.rate(level);
            shooting.specialist = Some(marksman);
        }
        let routines = specialist.map(|own| own.rate(level)).or(class.map(|class| class.routines(level)));
        let mut melee = armoury.melee(fields, &name, routines, specialist);
        outfit.arm(&mut melee, &mut shooting);
        traits.extend(&outfit.traits);
        traits.sort_unstable();
        let armour = read_armour(fields, &name, melee.as_ref());
        let worn = armour.map_or(ArmourClass::UNARMOURED, Armour::class);
        let bare = fields.whole("ac").map_or(worn.worsened(dexterity.defence), ArmourClass);
        let callings: Vec<Calling> =
            class.map(|class| (class, level)).into_iter().chain(other_classes.clone()).collect();
        let (count, hit_points, wounds) = hit_points::read(fields, &name);
        let [is_good, is_evil] = read_alignment(fields);
        let surprise = |field, of_class: Option<i32>| {
            let given = fields.parsed(field, "write a chance in 6, or one such as \"30%\" or \"1 in 8\"");
            given.unwrap_or(SurpriseChance::in_six(of_class.unwrap_or(2)))
        };
        let size = fields.choice("size", &[Size::Small, Size::Medium, Size::Large].repeat(2)).unwrap_or(Size::Medium);
        let roles = [Role::Player, Role::Hireling, Role::Monster];
        let magic = shelf::read(fields, &name, &callings, level, spellbook, &mut outfit);
        let mut combatant = Self {
            side,
            count,
            rank: fields.whole("rank").unwrap_or(1),
            arrives: fields.whole("arrives").unwrap_or(1),
            leader: fields.is_on("leader"),
            role: fields.choice("role", &roles).unwrap_or(if class.is_some() { Role::Player } else { Role::Monster }),
            monster: fields.node("monster").and_then(Node::scalar).and_then(|text| Monster::find(&text)),
            class,
            level,
            training,
            thac0: fields.whole("thac0"),
            ac: outfit.ac(bare, armour, dexterity.defence),
            armour,
            hit_points: hit_points.clone().unwrap_or(HitPoints::Rolled(Roll::fixed(1))),
            wounds,
            saves_as: read_saves_as(fields),
            size,
            weight: 0,
            movement: fields
                .whole("move")
                .unwrap_or(armour.and_then(|own| own.movement).map_or(12, |most| most.min(12))),
            flight: fields.whole("fly").unwrap_or(0),
            constitution: fields.whole("con").unwrap_or(10),
            intelligence: intelligence.unwrap_or(if mindless { 0 } else { 10 }),
            is_human: false,
            is_good,
            is_evil,
            is_chaotic: fields.node("alignment").and_then(Node::scalar).is_some_and(|own| own.starts_with(['c', 'C'])),
            strength: fields.parsed("str", "write a score such as 16 or \"18/76\"").unwrap_or(Strength::AVERAGE),
            dexterity,
            charisma: Charisma::of(fields.whole("cha").unwrap_or(10)),
            morale: fields.whole("morale"),
            loyalty: fields.whole("loyalty"),
            melee,
            shooting,
            orders: Orders::read(fields, roll_call, &magic),
            magic,
            outfit,
            retreats_at: read_retreats_at(fields),
            holds_spell: fields.switch("holds_spell"),
            moves_back: fields.is_on("moves_back"),
            surprises_on: surprise("surprises_on", class.map(|class| class.surprises_on)),
            surprised_on: surprise("surprised_on", class.map(|class| class.surprised_on)),
            iaijutsu: fields.is_on("iaijutsu"),
            initiative_bonus: fields.whole("initiative_bonus").unwrap_or(0),
            cover: fields.whole("cover").unwrap_or(0),
            concealment: fields.whole("concealment").unwrap_or(0),
            reaction_modifier: fields.whole("reaction_modifier").unwrap_or(0),
            casting_bonus: fields.whole("casting_bonus").unwrap_or(0),
            traits,
            friendly_fire: fields.is_on("friendly_fire"),
            mounted: fields.is_on("mounted"),
            quadruped: fields.is_on("quadruped"),
            mindless,
            fearless: fields.is_on("fearless"),
            to_hit: fields.whole("to_hit").unwrap_or(0),
            damage_bonus: fields.whole("damage_bonus").unwrap_or(0),
            save_bonus: fields.whole("save_bonus").unwrap_or(0),
            other_classes,
            turned_as: read_turned_as(fields, &name),
            kinds: Default::default(),
            families: Vec::new(),
            numbers: arms::read_numbers(fields),
            given: crate::scenario::fields::COMBATANT
                .iter()
                .filter_map(|field| Some((field.name, fields.node(field.name)?.place.clone())))
                .collect(),
            place: fields.place.clone(),
            name,
        };
        combatant.settle_kinds(fields);
        if hit_points.is_none() {
            combatant.hit_points = HitPoints::Rolled(hit_points::by_hit_dice(&combatant, rules, fields.findings));
        }
        // A misspelt weapon should not also be reported as having none to strike with.
        if fields.findings.faults() == faults {
            orders::check(&combatant, fields, roll_call);
        }
        combatant.note_defaults(fields);
        slots::note_excess(&combatant, fields);
        combatant
    }
}

fn read_turned_as(fields: &Reader, name: &str) -> Option<&'static Undead> {
    let is_undead = fields.node("undead").and_then(Node::switch) == Some(true);
    let Some(text) = fields.text("turned_as") else { return Undead::find(name).filter(|_| is_undead) };
    let kinds: Vec<&str> = Undead::all().iter().map(|kind| kind.name.as_str()).collect();
    let unknown =
        || fields.refuse("turned_as", format!("the turning table has no \"{text}\""), names::choices(&text, &kinds));
    Undead::find(&text).or_else(unknown)
}

fn read_training(fields: &Reader, name: &str, mindless: bool) -> (Option<&'static Class>, u8, Training) {
    let class = fields.text("class").and_then(|text| {
        let known: Vec<&str> = Class::all().iter().map(|class| class.name.as_str()).collect();
        Class::find(&text).or_else(|| {
            let text = text.split('/').find(|name| Class::find(name).is_none()).unwrap_or(&text).trim();
            fields.refuse("class", format!("there is no class called \"{text}\""), names::choices(text, &known))
        })
    });
    let level: Option<u8> = fields.whole("level");
    let hit_dice: Option<HitDice> = fields.parsed("hd", "write hit dice such as 2, \"4+1\", \"1-1\" or \"1/2\"");
    if let Some(class) = class {
        if hit_dice.is_some() {
            fields.findings.note(name, "has a class, so hd is ignored");
        }
        let level = level.unwrap_or(1);
        return (Some(class), level, Training::Class(class, level));
    }
    if hit_dice.is_none() && level.is_some() {
        fields.findings.note(name, "has a level but no class, and fights as a monster of that many hit dice");
    }
    let hit_dice = hit_dice.unwrap_or(match level {
        Some(0) => HitDice::Part(6),
        level => HitDice::Whole(level.unwrap_or(1), 0),
    });
    (None, level.unwrap_or(hit_dice.dice().ceil() as u8), Training::Monster { hit_dice, mindless })
}

/// A score, or the Monster Manual's word for one.
fn read_intelligence(fields: &Reader) -> Option<u8> {
    let text = fields.text("int")?;
    if !text.starts_with(char::is_alphabetic) {
        return fields.whole("int");
    }
    let mend = "give a score from 0 to 25, or one of non-, animal, semi-, low, average, very, high, exceptional, genius, supra-genius and godlike";
    crate::import::intelligence(&text).or_else(|| fields.refuse("int", format!("int cannot be \"{text}\""), mend))
}

/// Whether it is good, and whether it is evil.
fn read_alignment(fields: &Reader) -> [bool; 2] {
    let Some(text) = fields.text("alignment") else { return [false; 2] };
    let words = names::words(&text);
    let is_initials = |word: &&String| word.len() <= 2 && word.chars().all(|c| "lncgetu".contains(c));
    let morals = ["good", "evil"]
        .map(|moral| words.iter().any(|word| word == moral || is_initials(&word) && word.ends_with(&moral[..1])));
    const OTHERS: [&str; 13] = [
        "lawful",
        "law",
        "chaotic",
        "chaos",
        "neutral",
        "neutrality",
        "true",
        "any",
        "none",
        "unaligned",
        "or",
        "good",
        "evil",
    ];
    match words.iter().find(|word| !is_initials(word) && !OTHERS.contains(&word.as_str())) {
        Some(word) => fields
            .refuse(
                "alignment",
                format!("\"{word}\" is no part of an alignment"),
                "write it as in \"chaotic evil\" or \"CE\"",
            )
            .unwrap_or_default(),
        None if morals == [true; 2] => {
            fields.refuse("alignment", format!("\"{text}\" is both good and evil"), "choose one").unwrap_or_default()
        }
        None => morals,
    }
}

/// `50%`, `1/2` or `half`. A bare number is a percentage, unless it is less than 1.
fn read_retreats_at(fields: &Reader) -> Option<f64> {
    let text =
        fields.text("retreats_at").filter(|text| !["never", "none"].iter().any(|word| names::same(text, word)))?;
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let share = match (text.strip_suffix('%'), text.split_once('/')) {
        _ if names::same(&text, "half") => Some(0.5),
        (Some(percent), _) => number(percent).map(|percent| percent / 100.0),
        (_, Some((some, all))) => number(some).zip(number(all)).map(|(some, all)| some / all),
        _ => number(&text).map(|own| if own < 1.0 { own } else { own / 100.0 }),
    };
    share.filter(|&share| share > 0.0 && share <= 1.0).or_else(|| {
        let mend = "give the share of its side that must be out, from 1% to 100%, as in \"50%\" or \"1/3\"";
        fields.refuse("retreats_at", format!("retreats_at cannot be \"{text}\""), mend)
    })
}

/// `fighter 10`, or `F10`.
fn read_saves_as(fields: &Reader) -> Option<Training> {
    let text = fields.text("saves_as")?;
    let class = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let level = text[class.len()..].parse().ok().filter(|level| *level <= crate::limits::LEVEL);
    let unknown =
        || fields.refuse("saves_as", format!("\"{text}\" is not a class and a level"), "write it as in \"fighter 10\"");
    Class::find(class).zip(level).map(|(class, level)| Training::Class(class, level)).or_else(unknown)
}

/// What it wears, less any shield that it has no hand for.
fn read_armour(fields: &Reader, name: &str, melee: Option<&Melee>) -> Option<Armour> {
    let text = fields.text("armour")?;
    let armour = Armour::find(&text).or_else(|| refuse_armour(fields, &text))?;
    let is_handless =
        |melee: &Melee| melee.off_hand.is_some() || melee.weapon.as_ref().is_some_and(|weapon| weapon.two_handed);
    if armour.shield == 0 || !melee.is_some_and(is_handless) {
        return Some(armour);
    }
    let ac = if fields.has("ac") { ", and ac is taken to be without it" } else { "" };
    fields.findings.note(name, format!("has no hand free for its shield, which does not count{ac}"));
    Some(armour.without_shield())
}

/// Points at the suit or the shield, whichever is at fault.
fn refuse_armour(fields: &Reader, text: &str) -> Option<Armour> {
    const EXAMPLE: &str = "as in \"chain and large shield\"";
    let Some(piece) = Armour::pieces(text).into_iter().find(|piece| Armour::find(piece).is_none()) else {
        let cause = format!("\"{text}\" is not one suit of armour and one shield");
        return fields.refuse("armour", cause, format!("name one of each at most, {EXAMPLE}"));
    };
    let is_a_shield = |word: &String| ["shield", "buckler"].iter().any(|own| strsim::osa_distance(word, own) <= 1);
    if names::words(&piece).iter().any(is_a_shield) {
        let mend = format!("a shield is small, medium or large, and follows the suit, {EXAMPLE}");
        return fields.refuse("armour", format!("there is no shield called \"{piece}\""), mend);
    }
    let mend = names::choices(&piece, &Armour::names()) + ", with \"and shield\" if need be";
    fields.refuse("armour", format!("there is no armour called \"{piece}\""), mend)
}
