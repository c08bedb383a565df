//! One combatant or group, with whatever was left out filled in from the tables.

use super::arms::{self, Armoury, Melee, OffHand, Shooting};
use super::classes::Calling;
use super::hit_points::{self, HitPoints};
use super::items::Outfit;
use super::magic::{self, Magic};
use super::{Action, Orders, RollCall, Spellbook, TraitId};
use crate::dice::Roll;
use crate::error::{Fault, Place};
use crate::input::{Node, Reader};
use crate::names;
use crate::rules::Ruleset;
use crate::sides::Side;
use crate::tables::{
    Armour, ArmourClass, Charisma, Class, Dexterity, HitDice, Kind, Monster, SaveKind, Size, Strength, SurpriseChance,
    Training, Undead, Weapon,
};

/// How a combatant's morale is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Never.
    Player,
    /// One by one.
    Hireling,
    /// By the group.
    Monster,
}

#[derive(Clone, Debug)]
pub struct Combatant {
    pub name: String,
    pub side: Side,
    pub count: usize,
    /// 1 is the front.
    pub rank: u8,
    /// The round in which it joins.
    pub arrives: u16,
    pub leader: bool,
    pub role: Role,
    /// What it is in the bestiary.
    pub monster: Option<&'static Monster>,
    pub class: Option<&'static Class>,
    /// Its class level, or else its hit dice.
    pub level: u8,
    pub training: Training,
    pub thac0: Option<i32>,
    pub saves_as: Option<Training>,
    /// With Dexterity counted in.
    pub ac: ArmourClass,
    pub armour: Option<Armour>,
    pub hit_points: HitPoints,
    /// The hit points that it has lost before the fight: none, one number for all its members, or one for each.
    pub wounds: Vec<i32>,
    pub size: Size,
    /// In pounds.
    pub weight: u32,
    /// In inches.
    pub movement: u8,
    pub flight: u8,
    pub strength: Strength,
    pub constitution: u8,
    /// From 0 for the mindless, and 1 for a beast.
    pub intelligence: u8,
    /// A character of no other race, or any creature whose race is human.
    pub is_human: bool,
    pub is_good: bool,
    pub is_evil: bool,
    pub is_chaotic: bool,
    pub dexterity: Dexterity,
    pub charisma: Charisma,
    pub morale: Option<i32>,
    pub loyalty: Option<i32>,
    pub melee: Option<Melee>,
    pub shooting: Option<Shooting>,
    /// In the order that it turns to them: a potion, its spells, a device; and then what its items can do.
    pub magic: Vec<Magic>,
    pub outfit: Outfit,
    /// It flees when this share of its side is out.
    pub retreats_at: Option<f64>,
    pub orders: Orders,
    pub holds_spell: Option<bool>,
    pub moves_back: bool,
    pub surprises_on: SurpriseChance,
    pub surprised_on: SurpriseChance,
    pub iaijutsu: bool,
    pub initiative_bonus: i32,
    /// Percentages.
    pub cover: u8,
    pub concealment: u8,
    pub reaction_modifier: i32,
    /// Its abilities, and the conditions that it starts with.
    pub traits: Vec<TraitId>,
    pub friendly_fire: bool,
    pub mounted: bool,
    pub quadruped: bool,
    pub mindless: bool,
    pub fearless: bool,
    /// Plain bonuses.
    pub to_hit: i32,
    pub damage_bonus: i32,
    pub save_bonus: i32,
    /// In segments, which its `magic` has had taken off already.
    pub casting_bonus: i32,
    /// Its classes besides the one that it fights as.
    pub other_classes: Vec<Calling>,
    /// Its row of the turning table, if its fields or its name give one.
    pub turned_as: Option<&'static Undead>,
    /// For each [`Kind`], whether it is one.
    pub(super) kinds: [bool; Kind::ALL.len()],
    /// Further kinds that it is, of those that a foe's items ask about.
    pub(super) families: Vec<&'static str>,
    pub numbers: Vec<(String, f64)>,
    /// The fields that were given, and where.
    given: Vec<(&'static str, Place)>,
    place: Place,
}

impl Combatant {
    pub(super) fn read(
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
        let magic = magic::read(fields, &name, &callings, level, spellbook, &mut outfit);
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
            given: super::fields::COMBATANT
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
            super::orders::check(&combatant, fields, roll_call);
        }
        combatant.note_defaults(fields);
        super::slots::note_excess(&combatant, fields);
        combatant
    }

    /// The level of cleric as which it turns undead. One with no class does so only if ordered to.
    pub fn turning_level(&self) -> Option<u8> {
        let turns_as = |(class, level): Calling| Some(level.checked_sub(class.turns_undead_at?)? + 1);
        let is_ordered = self.class.is_none() && self.orders.actions.contains(&Action::TurnUndead);
        self.callings().filter_map(turns_as).max().or(is_ordered.then_some(self.level.max(1)))
    }

    /// Its speed factor, which a ruleset may give its weapon. A natural attack has none.
    pub fn speed_under(&self, rules: &Ruleset) -> Option<f64> {
        let melee = self.melee.as_ref()?;
        let weapon = melee.weapon.as_ref().filter(|_| !self.gives("speed"));
        let ruled = weapon.and_then(|own| rules.options.weapons.number(&own.name, &own.numbers, "speed"));
        ruled.or(melee.speed.map(|speed| speed.0.into()))
    }

    pub fn callings(&self) -> impl Iterator<Item = Calling> {
        self.class.map(|class| (class, self.level)).into_iter().chain(self.other_classes.iter().copied())
    }

    /// Its level as one who backstabs.
    pub fn thief_level(&self) -> Option<u8> {
        self.callings().filter(|(class, _)| class.backstabs).map(|(_, level)| level).max()
    }

    /// The roll that it needs, by the best of its classes, once it has lost so many levels.
    pub fn save(&self, kind: SaveKind, levels_lost: u8) -> i32 {
        let others = self.other_classes.iter().map(|&(class, level)| Training::Class(class, level));
        let save = |training: Training| training.drained(levels_lost).save(kind);
        others.map(save).fold(save(self.saves_as.unwrap_or(self.training)), i32::min) - self.save_bonus
    }

    /// What Strength adds to its blows: to hit, and to damage.
    pub fn strength_bonuses(&self) -> [i32; 2] {
        self.bonuses_at(self.strength)
    }

    /// How much less those are, once it has lost so many points.
    pub fn bonuses_lost_with(&self, points: u8) -> [i32; 2] {
        let [before, after] = [self.strength, self.strength.less(points)].map(|own| self.bonuses_at(own));
        [before[0] - after[0], before[1] - after[1]]
    }

    fn bonuses_at(&self, strength: Strength) -> [i32; 2] {
        let counts = self.class.is_none_or(|class| class.uses_strength);
        let own = [strength.to_hit(), strength.damage()].map(|bonus| bonus * i32::from(counts));
        self.outfit.strength.unwrap_or(own)
    }

    /// Refuses a second weapon of the book's that the ruleset forbids. One of the user's own is the user's affair.
    pub fn check_off_hand(&self, rules: &Ruleset) -> Result<(), Fault> {
        let Some(Melee { weapon: Some(first), off_hand: Some(OffHand { weapon: second, .. }), .. }) = &self.melee
        else {
            return Ok(());
        };
        let allowed = &rules.options.attacks.off_hand;
        let is_in_the_book = Weapon::all().iter().any(|weapon| weapon.name == second.name);
        if !is_in_the_book || allowed.iter().any(|own| own.allows(second, first)) {
            return Ok(());
        }
        let allowed: Vec<String> = allowed.iter().map(|own| own.in_words()).collect();
        let takes =
            if allowed.is_empty() { "no weapon".to_owned() } else { format!("only {}", names::listed(&allowed, "or")) };
        let cause =
            format!("{} has a {} in the off hand, which under {} takes {takes}", self.name, second.name, rules.name());
        let mend =
            format!("change the weapon, or allow it with a house rule: rules = \"{}+any-off-hand\"", rules.name());
        Err(self.place_of("off_hand").fault(cause, mend))
    }

    /// How hard it is to turn: as it says, or else by its hit dice.
    pub fn undead_kind(&self) -> Option<&'static Undead> {
        self.turned_as.or_else(|| Undead::with(self.training.hit_dice()).filter(|_| self.is(Kind::Undead)))
    }

    fn note_defaults(&self, fields: &Reader) {
        let note = |text: String| fields.findings.note(&self.name, text);
        let trained = ["class", "level", "hd"].iter().any(|field| self.gives(field));
        let assumed = [
            (self.class.is_some() && !self.gives("level")).then(|| "level 1".to_owned()),
            (!trained && !self.gives("thac0") && (self.melee.is_some() || self.shooting.is_some()))
                .then(|| "the attacks of 1 hit die (THAC0 19)".to_owned()),
            (!trained && !self.gives("hp")).then(|| "1d8 hit points".to_owned()),
            (!self.gives("ac") && self.armour.is_none() && !self.outfit.betters_armour_class())
                .then(|| format!("armour class {}", self.ac.0)),
        ];
        let assumed: Vec<String> = assumed.into_iter().flatten().collect();
        if !assumed.is_empty() {
            note(format!("assumed {}", names::listed(&assumed, "and")));
        }
        if !self.gives("move") && self.movement < 12 {
            fields.findings.detail(&self.name, format!("assumed a move of {}\" in that armour", self.movement));
        }
        if self.gives("ac") && self.dexterity.defence != 0 {
            fields.findings.detail(&self.name, "ac is taken to include the Dexterity adjustment");
        }
        if self.outfit.has_a_final_ac && self.outfit.betters_armour_class() {
            fields.findings.detail(&self.name, "ac is taken to include what its items add");
        }
        let [_, by_strength] = self.strength_bonuses();
        if let Some(Melee { weapon: Some(weapon), routine, plus, .. }) =
            self.melee.as_ref().filter(|_| self.gives("damage"))
        {
            let usual = weapon.damage.map_or(0, |roll| roll.plus);
            let bonuses =
                [(by_strength, "Strength"), (*plus, "the weapon's magic")].into_iter().filter(|(bonus, _)| *bonus > 0);
            for (bonus, from) in bonuses
                .filter(|(bonus, _)| routine.iter().any(|rolls| rolls[0].count > 0 && rolls[0].plus - usual >= *bonus))
            {
                note(format!(
                    "damage seems to hold the {bonus:+} for {from} already, and that is added again; give the dice alone"
                ));
            }
        }
        let has_only_items = self.magic.iter().all(Magic::is_carried) && !self.gives("spells");
        if has_only_items && self.class.is_some_and(|class| class.casts_as.is_some() && !class.is_fighter()) {
            note("casts no spells, since it has no `cast` or `spells`".to_owned());
        }
        if self.melee.is_none() && self.shooting.is_none() && self.magic.is_empty() {
            // The answer says so itself.
            fields.findings.detail(&self.name, "has no weapon, damage, missile or spell, and so makes no attack");
        }
    }

    /// Whether the field was given, and not left to its default.
    pub fn gives(&self, field: &str) -> bool {
        self.given.iter().any(|(name, _)| *name == field)
    }

    /// Where a field was given, or else where the combatant starts.
    /// Whether its level was put in by the program only because it must have one.
    pub(super) fn has_any_level(&self) -> bool {
        self.gives("level") && !self.magic.is_empty() && matches!(self.place_of("level"), Place::Nowhere)
    }

    pub fn place_of(&self, field: &str) -> &Place {
        self.given.iter().find(|(name, _)| *name == field).map_or(&self.place, |(_, place)| place)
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
