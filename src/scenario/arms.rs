//! What a combatant strikes and shoots with: the books' weapons, the scenario's own, or claws.

use super::Treasury;
use crate::dice::Roll;
use crate::formula::Scope;
use crate::input::{Node, Reader, numbers};
use crate::limits;
use crate::message::{List, Remedy};
use crate::names::{self, Typed};
use crate::tables::{AgainstArmour, Class, Missile, Rate, SetAgainst, Specialist, SpeedFactor, Weapon, split_plus};

const DICE: &str = "write dice such as \"1d8\", \"2d4+1\" or \"2-8\"";
const RATE: &str = "write a number, or a fraction such as \"3/2\"";
const UNNAMED_DAMAGE: Roll = Roll::new(1, 6, 0);
/// The book gives a fist a speed factor but no damage.
const FIST_DAMAGE: Roll = Roll::new(1, 2, 0);
/// Tusks, teeth, claws and whatever else has no stated length are as long as a dagger, in feet.
const SHORTEST_REACH: f64 = 1.25;
const HURLED_AMMUNITION: u16 = 3;
const MOST_AMMUNITION: u16 = 10_000;

/// The metal of a weapon, if it is one that some monsters dread: silver or iron.
pub type Bane = Option<&'static str>;

#[derive(Clone, Debug)]
pub struct Melee {
    pub weapon: Option<Weapon>,
    /// A natural attack has none.
    pub speed: Option<SpeedFactor>,
    /// In feet.
    pub length: f64,
    pub plus: i32,
    pub bane: Bane,
    /// The attacks of one routine: each one's damage to smaller foes, and to large ones.
    pub routine: Vec<[Roll; 2]>,
    pub rate: Rate,
    pub off_hand: Option<OffHand>,
    pub specialist: Option<&'static Specialist>,
}

impl Melee {
    /// An unnamed weapon is taken to be of metal.
    pub(super) fn has_metal(&self) -> bool {
        self.weapon.as_ref().map_or(self.speed.is_some(), |weapon| weapon.metal)
            || self.off_hand.as_ref().is_some_and(|own| own.weapon.metal)
    }

    /// What an attack of its routine is made with.
    pub fn weapon_of(&self, attack: u8) -> Option<&Weapon> {
        let off_hand = self.off_hand.as_ref().filter(|_| usize::from(attack) >= self.routine.len());
        off_hand.map(|own| &own.weapon).or(self.weapon.as_ref())
    }
}

/// A second weapon, which strikes last in each routine.
#[derive(Clone, Debug)]
pub struct OffHand {
    pub weapon: Weapon,
    pub plus: i32,
    pub bane: Bane,
}

impl OffHand {
    pub fn damage(&self) -> [Roll; 2] {
        [self.weapon.damage, self.weapon.damage_large].map(|roll| roll.unwrap_or(FIST_DAMAGE))
    }
}

/// Reads `specialised`, and gives the rows for the melee weapon and for the missile.
pub(super) fn read_specialisation(
    fields: &Reader,
    name: &str,
    class: Option<&Class>,
    shooting: Option<&Shooting>,
) -> [Option<&'static Specialist>; 2] {
    let Some((node, text)) = fields.node("specialised").zip(fields.text("specialised")) else { return [None; 2] };
    let says = |word| names::same(&text, word);
    let (kind, is_a_missile) = match node.switch() {
        Some(false) => return [None; 2],
        Some(true) => ("melee", !fields.has("weapon")),
        None if says("double") => ("double", false),
        None if says("melee") || says("missile") => ("melee", says("missile")),
        None => {
            return [
                fields.refuse(
                    "specialised",
                    format!("specialised cannot be \"{text}\""),
                    "write true, \"double\" or \"missile\"",
                ),
                None,
            ];
        }
    };
    match shooting {
        _ if !class.is_some_and(Class::is_fighter) => {}
        Some(shooting) if is_a_missile => return [None, Specialist::of(&shooting.missile.specialist)],
        _ if !is_a_missile && fields.has("weapon") => return [Specialist::of(kind), None],
        _ => {}
    }
    [
        fields.refuse(
            "specialised",
            format!("{name} cannot be specialised"),
            "give it a fighter's class, and the weapon or missile",
        ),
        None,
    ]
}

/// A table of a user's own numbers.
pub(super) fn read_numbers(fields: &Reader) -> Vec<(String, f64)> {
    let number = |entry| Some((Scope::name_of(entry, fields.findings)?, fields.number_of("numbers", &entry.node)?));
    fields.named("numbers").iter().filter_map(number).collect()
}

#[derive(Clone, Debug)]
pub struct Shooting {
    pub missile: Missile,
    pub plus: i32,
    pub bane: Bane,
    pub specialist: Option<&'static Specialist>,
    /// How many missiles it has; `None` if they never run out.
    pub ammunition: Option<u16>,
}

fn shots_a_round(rate: Rate) -> u16 {
    rate.attacks.div_ceil(rate.rounds).max(1) as u16
}

/// Reads `ammunition`, which is `None` if it is endless.
fn read_ammunition(fields: &Reader, usual: Option<u16>) -> Option<u16> {
    let Some(text) = fields.text("ammunition") else { return usual };
    if ["endless", "unlimited"].iter().any(|word| names::same(&text, word)) {
        return None;
    }
    numbers::bare(&text, "ammunition").parse().ok().filter(|count| *count <= MOST_AMMUNITION).or_else(|| {
        let mend = format!("give a whole number from 0 to {MOST_AMMUNITION}, or \"endless\"");
        fields.refuse("ammunition", format!("ammunition cannot be \"{text}\""), mend)
    })
}

/// The weapons that a scenario defines for itself.
#[derive(Default)]
pub struct Armoury {
    weapons: Vec<Weapon>,
    missiles: Vec<Missile>,
}

/// Reads dice, and says which were chosen for a range.
pub fn read_roll(fields: &Reader, field: &str, node: &Node, about: &str) -> Option<Roll> {
    let text = fields.text_of(field, node)?;
    let roll = fields
        .findings
        .keep(text.parse::<Roll>().map_err(|cause| node.place.fault(format!("{field}: {cause}"), DICE)))?;
    if roll.count > 0 && !text.contains(['d', 'D']) {
        fields.findings.detail(about, format!("{text} is read as {roll}"));
    }
    Some(roll)
}

impl Armoury {
    pub fn read(file: &Reader) -> Self {
        let mut armoury = Self::default();
        for own in file.sections("weapon") {
            armoury.define(&own);
        }
        armoury
    }

    /// Whether the scenario has a weapon of that name, with any plus.
    pub fn has(&self, text: &str) -> bool {
        let typed = Typed::new(&split_plus(text).0);
        let mut all = self.weapons.iter().map(|own| &own.name).chain(self.missiles.iter().map(|own| &own.name));
        all.any(|name| typed.spells(&names::squash(name)) || names::same(name, text))
    }

    fn define(&mut self, own: &Reader) -> Option<()> {
        let name = own.text("name").or_else(|| own.refuse("name", "this weapon has no name", "add name = \"...\""))?;
        let [damage, damage_large] =
            ["damage", "damage_large"].map(|field| read_roll(own, field, own.node(field)?, &name));
        let numbers =
            |field| own.items(field).iter().filter_map(|node| own.number_of(field, node)).collect::<Vec<f64>>();
        let against_armour = match <[f64; 9]>::try_from(numbers("against_armour")) {
            Ok(adjustments) => AgainstArmour(adjustments.map(|adjustment| adjustment as i8)),
            Err(given) if given.is_empty() => AgainstArmour::default(),
            Err(_) => own.refuse(
                "against_armour",
                "against_armour needs nine numbers",
                "give one for each armour type from 2 to 10",
            )?,
        };
        if !own.has("damage") || !own.has("speed") && !own.has("range") {
            own.fault(
                "name",
                format!("{name} needs damage, and a speed or a range"),
                "add speed for a melee weapon, or range = [short, medium, long] for a missile",
            );
        }
        let damage = damage.unwrap_or(UNNAMED_DAMAGE);
        let damage_large = damage_large.unwrap_or(damage);
        if let Some(speed) = own.whole("speed").map(SpeedFactor) {
            let (length, set) = (
                own.decimal("length").unwrap_or(SHORTEST_REACH),
                if own.is_on("set") { SetAgainst::Always } else { SetAgainst::Never },
            );
            self.weapons.push(Weapon {
                name: name.clone(),
                speed,
                slowest: speed,
                length,
                longest: length,
                damage: Some(damage),
                damage_large: Some(damage_large),
                two_handed: own.is_on("two_handed"),
                blunt: own.is_on("blunt"),
                set_narrow: set,
                set_broad: set,
                lance: false,
                second_row: own.is_on("second_row"),
                against_armour,
                on_foot: None,
                item: None,
                counts_as: 0,
                metal: own.switch("metal").unwrap_or(true),
                numbers: read_numbers(own),
            });
        }
        let rate = own.parsed("rate", RATE).unwrap_or(Rate::ONE);
        match numbers("range")[..] {
            [] => {}
            [short, medium, long] if short <= medium && medium <= long => {
                let in_volleys = own.whole::<u16>("volleys").map(|volleys| volleys * shots_a_round(rate));
                let usual = in_volleys.or(own.is_on("hurled").then_some(HURLED_AMMUNITION));
                self.missiles.push(Missile {
                    name,
                    rate,
                    short,
                    medium,
                    long,
                    damage,
                    damage_large,
                    blunt: own.is_on("blunt"),
                    needs_room: false,
                    hurled: own.is_on("hurled"),
                    against_armour,
                    specialist: "other".to_owned(),
                    ammunition: read_ammunition(own, usual),
                    volley: in_volleys.is_some(),
                    item: None,
                    counts_as: 0,
                    boulder: own.is_on("boulder"),
                    two_handed: own.is_on("two_handed"),
                    numbers: read_numbers(own),
                });
            }
            _ => own.fault(
                "range",
                "range needs three rising numbers",
                "give short, medium and long range in inches, as in [5, 10, 15]",
            ),
        }
        Some(())
    }

    pub fn melee(
        &self,
        fields: &Reader,
        about: &str,
        class_rate: Option<Rate>,
        specialist: Option<&'static Specialist>,
    ) -> Option<Melee> {
        let note = |text: String| fields.findings.note(about, text);
        let [named, second] = ["weapon", "off_hand"].map(|field| {
            find(fields, field, about, (&self.weapons, Weapon::all()), |weapon| &weapon.name, Weapon::lookup)
        });
        let off_hand = second.map(|(weapon, plus, bane)| OffHand { weapon, plus, bane });
        let in_hands = || named.iter().map(|(weapon, ..)| weapon).chain(off_hand.iter().map(|own| &own.weapon));
        if let Some(large) = in_hands().find(|weapon| weapon.two_handed && off_hand.is_some()) {
            fields.fault(
                "off_hand",
                format!("a {} takes both hands", large.name),
                "change the weapon, or take off_hand out",
            );
        } else if off_hand.is_some() && !fields.has("weapon") {
            fields.fault("off_hand", format!("{about} has a second weapon, but no first"), "add a weapon");
        }
        let (weapon, plus, bane) = named.map_or((None, 0, None), |(weapon, plus, bane)| (Some(weapon), plus, bane));
        let (speed, length) = (fields.whole("speed").map(SpeedFactor), fields.decimal("length"));
        let rate: Option<Rate> = fields.parsed("attacks", RATE);
        let mut routine = read_routine(fields, about);
        if !["weapon", "speed", "damage"].iter().any(|field| fields.has(field)) {
            for field in ["attacks", "length"].into_iter().filter(|field| fields.has(field)) {
                note(format!("has no weapon or damage, so {field} is ignored"));
            }
            return None;
        }
        if routine.is_empty() {
            let on_foot = weapon
                .as_ref()
                .and_then(|own| Weapon::find(own.on_foot.as_ref()?))
                .filter(|_| !fields.is_on("mounted"));
            if let Some((own, other)) = weapon.as_ref().zip(on_foot) {
                note(format!("is not mounted, so its {} does a {}'s damage", own.name, other.name));
            }
            routine.push(match on_foot.or(weapon.as_ref()) {
                Some(Weapon { damage: Some(small), damage_large: Some(large), .. }) => [*small, *large],
                Some(_) => {
                    note(format!("the book gives a fist no damage: assumed {FIST_DAMAGE}"));
                    [FIST_DAMAGE; 2]
                }
                None => [UNNAMED_DAMAGE; 2],
            });
        }
        if let Some(weapon) = &weapon {
            if speed.is_none() && weapon.slowest != weapon.speed {
                note(format!(
                    "a {}'s speed factor is {}-{}: assumed {1}",
                    weapon.name, weapon.speed.0, weapon.slowest.0
                ));
            }
            if length.is_none() && weapon.longest != weapon.length {
                note(format!("a {}'s length is {}-{} feet: assumed {1}", weapon.name, weapon.length, weapon.longest));
            }
        }
        if let Some(rate) = rate.filter(|rate| routine.len() > 1 && rate.attacks > rate.rounds) {
            note(format!("attacks counts routines, so this is {rate} routines of {} attacks each", routine.len()));
        }
        Some(Melee {
            speed: speed.or(weapon.as_ref().map(|weapon| weapon.speed)),
            length: length.or(weapon.as_ref().map(|weapon| weapon.length)).unwrap_or(SHORTEST_REACH),
            weapon,
            plus,
            bane,
            routine,
            rate: rate.or(class_rate).unwrap_or(Rate::ONE),
            off_hand,
            specialist,
        })
    }

    pub fn shooting(&self, fields: &Reader, about: &str) -> Option<Shooting> {
        if fields.has("ammunition") && !fields.has("missile") {
            read_ammunition(fields, None);
            fields.findings.note(about, "has no missile, so ammunition is ignored");
        }
        let (mut missile, plus, bane) =
            find(fields, "missile", about, (&self.missiles, Missile::all()), |missile| &missile.name, Missile::lookup)?;
        if let Some(roll) =
            fields.node("missile_damage").and_then(|node| read_roll(fields, "missile_damage", node, about))
        {
            (missile.damage, missile.damage_large) = (roll, roll);
        }
        let ammunition = read_ammunition(fields, missile.ammunition);
        Some(Shooting { missile, plus, bane, specialist: None, ammunition })
    }
}

fn read_routine(fields: &Reader, about: &str) -> Vec<[Roll; 2]> {
    let Some(text) = fields.text("damage") else { return Vec::new() };
    let place = fields.place_of("damage");
    if text.split('/').count() > limits::ATTACKS {
        fields.fault(
            "damage",
            format!("damage is past the limit of {} attacks in a routine", limits::ATTACKS),
            "use `attacks` for more routines",
        );
        return Vec::new();
    }
    text.split('/')
        .filter_map(|part| read_roll(fields, "damage", &Node::text(part, &place), about))
        .map(|roll| [roll; 2])
        .collect()
}

/// Takes "silver" or "cold iron" out of a weapon's name.
pub(super) fn split_bane(text: &str) -> (Bane, String) {
    let words = names::words(text);
    let metals: [(&str, &[&str]); 2] =
        [("silver", &["silver", "silvered"]), ("iron", &["iron", "cold", "wrought", "coldiron"])];
    let found = metals.into_iter().find(|(metal, _)| words.iter().any(|word| word.starts_with(metal)));
    let is_of_it = |word: &&str| found.is_some_and(|(_, own)| own.contains(&names::squash(word).as_str()));
    (
        found.map(|(metal, _)| metal),
        text.split_whitespace().filter(|word| !is_of_it(word)).collect::<Vec<_>>().join(" "),
    )
}

/// A weapon, its magic and its bane, from the scenario's own or else the book's.
fn find<T: Clone>(
    fields: &Reader,
    field: &str,
    about: &str,
    (own, book): (&[T], &[T]),
    name: fn(&T) -> &String,
    lookup: fn(&str) -> Option<(&'static T, bool)>,
) -> Option<(T, i32, Bane)> {
    let text = fields.text(field)?;
    let own_called = |text: &str| own.iter().find(|weapon| Typed::new(text).spells(&names::squash(name(weapon))));
    if let Some(weapon) = own_called(&text) {
        return Some((weapon.clone(), 0, None));
    }
    let (bare, plus) = split_plus(&text);
    let (bane, bare) = split_bane(&bare);
    if let Some((weapon, guessed)) = own_called(&bare).map(|weapon| (weapon, false)).or_else(|| lookup(&bare)) {
        if guessed {
            fields.findings.note(about, format!("\"{}\" is taken as a {}", bare.trim(), name(weapon)));
        }
        return Some((weapon.clone(), plus, bane));
    }
    let mend = match (Weapon::find(&bare), Missile::find(&bare)) {
        (Some(_), _) => "it is a melee weapon: give it as weapon, not missile".into(),
        (_, Some(_)) => "it is a missile weapon: give it as missile, not weapon".into(),
        _ => names::suggest(
            &bare,
            own.iter().chain(book).map(|weapon| name(weapon).as_str()).chain(Treasury::weapons()),
            Remedy::See(List::Weapons).then(", or define it under [[weapon]]"),
        ),
    };
    fields.refuse(field, format!("there is no {} called \"{text}\"", field.replace("off_hand", "weapon")), mend)
}
