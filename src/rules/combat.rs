//! A ruleset's options for hitting, damage, saves, hit points and dying. What each means is said
//! once, in `fields.rs`.

use super::CreatureFact;
use super::options::{second, whole};
use crate::formula::{Facts, Formula, NoDice, Scope};
use crate::input::{Node, Reader};
use crate::message::{List, Remedy};
use crate::names;
use crate::tables::Weapon;

/// The most who can be let round one foe.
const MOST_AROUND: f64 = 16.0;

/// What becomes of an attack whose segment passes 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Late {
    Ranks,
    Waits,
    Spills,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NaturalTwenty {
    Plain,
    Needed,
    AlwaysHits,
}

/// Which places round a foe are out of the way of its shield and Dexterity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flanks {
    AndRear,
    RearOnly,
    None,
}

/// `None` if it is just the `usual` one, which the engine plays with no formula.
fn unless_usual(section: &Reader, field: &str, usual: &str, mut scope: Scope) -> Option<Formula> {
    let node = section.node(field).filter(|node| node.scalar().is_none_or(|text| text.replace(' ', "") != usual))?;
    scope.compile(field, node, section.findings)
}

/// A formula that is worked out in the course of the fight.
fn live(section: &Reader, field: &str, usual: &str) -> Option<Formula> {
    unless_usual(section, field, usual, Scope::new(CreatureFact::NAMES, true))
}

/// A formula that is worked out once for each combatant, before the fight.
fn fixed(section: &Reader, field: &str, usual: &str) -> Option<Formula> {
    fixed_with(section, field, usual, CreatureFact::FIXED)
}

fn fixed_with(section: &Reader, field: &str, usual: &str, names: &[&str]) -> Option<Formula> {
    let formula = unless_usual(section, field, usual, Scope::new(names, false))?;
    if formula.rolls_dice() {
        return section.refuse(field, format!("{field} is settled before any die is rolled"), "take the dice out");
    }
    Some(formula)
}

#[derive(Debug)]
pub struct Attacks {
    pub past_ten: Late,
    pub against_armour: bool,
    pub twenty: NaturalTwenty,
    pub fighters_every_level: bool,
    pub thac0: Option<Formula>,
    pub hits: Option<Formula>,
    pub damage: Option<Formula>,
    pub explodes: u8,
    pub backstab: Option<Formula>,
    pub multiplies_dice_only: bool,
    pub helpless_take_most: bool,
    pub routines_by_level: bool,
    pub sweeps: bool,
    pub surround: bool,
    /// How many fit round a foe, by its size and then by theirs.
    pub room: [[u8; 3]; 3],
    pub off_hand: Vec<SecondWeapon>,
    pub flanks: Flanks,
    pub rear_to_hit: i32,
    /// The attacks a round that a shield of each size counts against; 0 for all.
    pub shield_stops: [u8; 3],
    pub changing_weapons: u8,
    pub parting_is_free: bool,
    pub parting_to_hit: i32,
    pub parting_ignores_dexterity: bool,
}

impl Attacks {
    pub(super) fn read(section: &Reader) -> Self {
        use NaturalTwenty::{AlwaysHits, Needed, Plain};
        Self {
            past_ten: section.choice("past_ten", &[Late::Ranks, Late::Waits, Late::Spills]).unwrap_or(Late::Ranks),
            against_armour: section.is_on("against_armour"),
            twenty: section.choice("twenty", &[Plain, Needed, AlwaysHits]).unwrap_or(Plain),
            fighters_every_level: section.is_on("fighters_every_level"),
            thac0: fixed(section, "thac0", "thac0"),
            hits: live(section, "hits", "roll>=needed"),
            damage: live(section, "damage", "damage"),
            explodes: whole(section, "explodes"),
            backstab: fixed(section, "backstab", ""),
            multiplies_dice_only: second(section, "multiplies"),
            helpless_take_most: !second(section, "helpless"),
            routines_by_level: !second(section, "routines"),
            sweeps: section.is_on("sweeps"),
            surround: section.is_on("surround"),
            room: read_room(section).unwrap_or([[1; 3]; 3]),
            off_hand: section.items("off_hand").iter().flat_map(|node| SecondWeapon::read_all(section, node)).collect(),
            flanks: section
                .choice("flanks", &[Flanks::AndRear, Flanks::RearOnly, Flanks::None])
                .unwrap_or(Flanks::None),
            rear_to_hit: whole(section, "rear_to_hit"),
            shield_stops: read_shields(section).unwrap_or_default(),
            changing_weapons: whole(section, "changing_weapons"),
            parting_is_free: !second(section, "parting"),
            parting_to_hit: whole(section, "parting_to_hit"),
            parting_ignores_dexterity: section.is_on("parting_ignores_dexterity"),
        }
    }

    /// Whether an attack is more than a d20 against a number, and then its dice.
    pub fn are_unusual(&self) -> bool {
        self.hits.is_some() || self.damage.is_some() || self.explodes > 0
    }
}

/// Something that the off hand may take (DMG 70).
#[derive(Clone, Copy, Debug)]
pub enum SecondWeapon {
    Named(&'static Weapon),
    Smaller,
    Any,
}

impl SecondWeapon {
    /// One, or several with commas between.
    fn read_all(section: &Reader, node: &Node) -> Vec<Self> {
        let list = section.text_of("off_hand", node).unwrap_or_default();
        let each = names::split(&list, |text| Weapon::find(text).is_some());
        each.iter().filter_map(|text| Self::read(text, section, node)).collect()
    }

    fn read(text: &str, section: &Reader, node: &Node) -> Option<Self> {
        let worded =
            [("smaller", Self::Smaller), ("any", Self::Any)].into_iter().find(|(word, _)| names::same(word, text));
        let unknown = || {
            let known = Weapon::all().iter().map(|weapon| weapon.name.as_str());
            let mend = names::suggest(text, known, "name one of the book's weapons, or write smaller or any");
            node.place.fault(format!("off_hand cannot be \"{text}\""), mend)
        };
        section.findings.keep(worded.map(|(_, own)| own).or(Weapon::find(text).map(Self::Named)).ok_or_else(unknown))
    }

    pub fn allows(self, second: &Weapon, first: &Weapon) -> bool {
        match self {
            Self::Named(weapon) => weapon.name == second.name,
            Self::Smaller => second.length < first.length,
            Self::Any => true,
        }
    }

    pub fn in_words(self) -> String {
        match self {
            Self::Named(weapon) => format!("a {}", weapon.name),
            Self::Smaller => "a weapon shorter than the first".to_owned(),
            Self::Any => "any weapon".to_owned(),
        }
    }
}

fn read_room(section: &Reader) -> Option<[[u8; 3]; 3]> {
    let formula = Scope::new(&["size"], true).compile("room", section.node("room")?, section.findings)?;
    let mut room = [[1; 3]; 3];
    for (target, attacker) in (1..=3_u8).flat_map(|target| (1..=3_u8).map(move |attacker| (target, attacker))) {
        let sizes = format!("for size {attacker} round size {target}");
        match formula.evaluate(Facts { own: &[attacker.into()], target: &[target.into()] }, &mut NoDice) {
            Ok(fit @ 1.0..=MOST_AROUND) => room[usize::from(target) - 1][usize::from(attacker) - 1] = fit as u8,
            Ok(fit) => {
                let cause = format!("room comes to {fit} {sizes}, past the limits of 1 and {MOST_AROUND}");
                return section.refuse("room", cause, "for no limit, write surround = false");
            }
            Err(trouble) => return section.findings.keep(Err(formula.fault("room", trouble, &sizes))),
        }
    }
    Some(room)
}

fn read_shields(section: &Reader) -> Option<[u8; 3]> {
    let formula =
        Scope::new(&["size"], false).compile("shield_stops", section.node("shield_stops")?, section.findings)?;
    let mut stops = [0; 3];
    for (attacks, size) in stops.iter_mut().zip(1_u8..) {
        let which = format!("for a shield of size {size}");
        *attacks = match formula.evaluate(Facts::alone(&[size.into()]), &mut NoDice) {
            Ok(attacks @ 0.0..=MOST_AROUND) => attacks as u8,
            Ok(attacks) => {
                let cause = format!("shield_stops comes to {attacks} {which}, past the limits of 0 and {MOST_AROUND}");
                return section.refuse("shield_stops", cause, "for no limit, write shield_stops = 0");
            }
            Err(trouble) => return section.findings.keep(Err(formula.fault("shield_stops", trouble, &which))),
        };
    }
    Some(stops)
}

#[derive(Debug)]
pub struct Saves {
    pub succeeds: Option<Formula>,
    pub dexterity: bool,
    pub magic_armour: bool,
}

impl Saves {
    pub(super) fn read(section: &Reader) -> Self {
        Self {
            succeeds: live(section, "succeeds", "roll>=needed"),
            dexterity: section.is_on("dexterity"),
            magic_armour: section.is_on("magic_armour"),
        }
    }
}

/// For those whose hit points are not given.
#[derive(Debug)]
pub struct HitPoints {
    pub die: Option<Formula>,
    pub highest: Option<Formula>,
    pub plus: Option<Formula>,
}

impl HitPoints {
    pub(super) fn read(section: &Reader) -> Self {
        Self {
            die: fixed(section, "die", "hit_die"),
            highest: fixed(section, "highest", "0"),
            plus: fixed(section, "plus", "0"),
        }
    }

    pub fn are_unusual(&self) -> bool {
        self.die.is_some() || self.highest.is_some() || self.plus.is_some()
    }
}

#[derive(Debug)]
pub struct Dying {
    pub falls_at: Option<Formula>,
    pub dies_at: Option<Formula>,
    pub bleeds: Option<Formula>,
}

impl Dying {
    /// Where `dies_at` finds `bleeding` among a creature's facts.
    pub const BLEEDING: usize = CreatureFact::FIXED.len();

    pub(super) fn read(section: &Reader) -> Self {
        Self {
            falls_at: fixed(section, "falls_at", "0"),
            dies_at: fixed_with(section, "dies_at", "0", &[CreatureFact::FIXED, &["bleeding"]].concat()),
            bleeds: live(section, "bleeds", "0"),
        }
    }
}

/// The numbers that a ruleset gives to weapons by name: a speed, a length, or its own `[numbers]`.
#[derive(Debug)]
pub struct Weapons(Vec<(String, Vec<(String, f64)>)>);

impl Weapons {
    pub(super) fn read(file: &Reader, numbers: &[(String, f64)]) -> Self {
        use crate::tables::{Missile, Weapon};
        let known: Vec<&str> = ["speed", "length"].into_iter().chain(numbers.iter().map(|own| &*own.0)).collect();
        let weapon = |entry: &crate::input::Entry| {
            let melee = Weapon::find(&entry.key).map(|weapon| &weapon.name);
            let Some(name) = melee.or(Missile::find(&entry.key).map(|missile| &missile.name)) else {
                let all = Weapon::all().iter().map(|own| &*own.name).chain(Missile::all().iter().map(|own| &*own.name));
                let mend = names::suggest(&entry.key, all, Remedy::See(List::Weapons));
                let cause = format!("there is no weapon called \"{}\"", entry.key);
                return file.findings.keep(Err(entry.place.fault(cause, mend)));
            };
            let misshapen =
                || entry.place.fault(format!("{name} needs named numbers"), "write them as in { speed = 8 }");
            let number = |own: &crate::input::Entry| {
                let cause = format!("a weapon has no number called \"{}\"", own.key);
                let unknown =
                    || own.place.fault(cause, names::choices(&own.key, &known) + ", or add it under [numbers]");
                let name = file.findings.keep(known.iter().find(|name| own.is(name)).ok_or_else(unknown))?;
                Some(((*name).to_owned(), file.number_of("numbers", &own.node)?))
            };
            let table = file.findings.keep(entry.node.table().ok_or_else(misshapen))?;
            Some((name.clone(), table.0.iter().filter_map(number).collect()))
        };
        Self(file.named("weapons").iter().filter_map(weapon).collect())
    }

    /// One of a weapon's numbers: its `own`, or else the ruleset's.
    pub fn number(&self, weapon: &str, own: &[(String, f64)], number: &str) -> Option<f64> {
        let numbers = self.0.iter().rev().filter(|(name, _)| name == weapon).flat_map(|(_, numbers)| numbers);
        own.iter().chain(numbers).find(|(name, _)| name == number).map(|&(_, value)| value)
    }
}
