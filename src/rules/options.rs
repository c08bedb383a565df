//! A ruleset's plain options. What each means is said once, in `fields.rs`.

use super::combat::{Attacks, Dying, HitPoints, Saves, Weapons};
use crate::dice::Roll;
use crate::formula::{Formula, Scope, vocabulary};
use crate::input::Reader;

const DICE: &str = "write dice such as \"d6\", \"d10\" or \"2d6\"";
/// A figure remembers the checks that it has met in this many bits.
const MOST_MORALE_CHECKS: usize = 16;
/// An initiative roll is kept in a byte.
const HIGHEST_INITIATIVE: i32 = 255;

vocabulary! {
    /// What a morale or parley formula may know of the fight.
    MoraleFact {
        Hd = "hd", HdPlus = "hd_plus", Hireling = "hireling", Loyalty = "loyalty", Wounds = "wounds",
        LeaderStanding = "leader_standing", LeaderHelpless = "leader_helpless", LeaderLost = "leader_lost",
        Friends = "friends", FriendsStanding = "friends_standing", FriendsSlain = "friends_slain",
        FriendsDeserted = "friends_deserted", FriendHd = "friend_hd", FriendHdLost = "friend_hd_lost",
        Enemies = "enemies", EnemiesStanding = "enemies_standing", EnemiesSlain = "enemies_slain",
        EnemiesDeserted = "enemies_deserted", EnemyHd = "enemy_hd", EnemyHdLost = "enemy_hd_lost",
    }
}

vocabulary! {
    /// What `casting.keeps` may know of a caster who is struck. A ruleset's own numbers follow.
    KeepsFact { Damage = "damage", Save = "save", Level = "level", SpellLevel = "spell_level", Dex = "dex", Hp = "hp" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RolledBy {
    Side,
    Group,
    Combatant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    Declaration,
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spoiler {
    Hit,
    Damage,
    Nothing,
}

/// What a surprise segment cancelled by Dexterity is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    Safe,
    Acts,
    Ignored,
}

#[derive(Debug)]
pub struct Options {
    pub separate_natural_attacks: bool,
    pub initiative: Initiative,
    pub casting: Casting,
    pub devices: Devices,
    pub attacks: Attacks,
    pub saves: Saves,
    pub hit_points: HitPoints,
    pub dying: Dying,
    pub weapons: Weapons,
    pub movement: Movement,
    pub charge: Charge,
    pub missiles: Missiles,
    pub surprise: Surprise,
    pub morale: Morale,
    pub parley: Parley,
}

impl Options {
    pub(super) fn read(file: &Reader, numbers: &[(String, f64)]) -> Option<Self> {
        // Every section is read before any is given up on, so that all their faults are found.
        let natural = file.choice("natural_attacks", &[false, true]);
        let initiative = Initiative::read(&file.section("initiative"));
        let casting = Casting::read(&file.section("casting"), numbers);
        let devices = Devices::read(&file.section("devices"));
        let attacks = Attacks::read(&file.section("attacks"));
        let saves = Saves::read(&file.section("saves"));
        let hit_points = HitPoints::read(&file.section("hit_points"));
        let dying = Dying::read(&file.section("dying"));
        let weapons = Weapons::read(file, numbers);
        let movement = Movement::read(&file.section("movement"));
        let charge = Charge::read(&file.section("charge"));
        let missiles = Missiles::read(&file.section("missiles"));
        let surprise = Surprise::read(&file.section("surprise"));
        let morale = Morale::read(&file.section("morale"));
        let parley = Parley::read(&file.section("reaction"));
        Some(Self {
            separate_natural_attacks: natural?,
            initiative: initiative?,
            casting: casting?,
            devices: devices?,
            attacks,
            saves,
            hit_points,
            dying,
            weapons,
            movement,
            charge,
            missiles,
            surprise,
            morale: morale?,
            parley: parley?,
        })
    }
}

fn formula(section: &Reader, field: &str, names: &[&str]) -> Option<Formula> {
    Scope::new(names, false).compile(field, section.node(field)?, section.findings)
}

/// A whole number. A bad one is already a fault, so its stand-in is never played.
pub(super) fn whole<T: TryFrom<i64> + Default>(section: &Reader, field: &str) -> T {
    section.whole(field).unwrap_or_default()
}

/// Whether the second of a field's two choices was made.
pub(super) fn second(section: &Reader, field: &str) -> bool {
    section.choice(field, &[false, true]).unwrap_or_default()
}

#[derive(Debug)]
pub struct Initiative {
    pub die: Roll,
    pub low_wins: bool,
    pub rolled_by: RolledBy,
    pub once: bool,
    pub reroll_ties: bool,
    pub class_bonuses: bool,
}

impl Initiative {
    fn read(section: &Reader) -> Option<Self> {
        let (low_wins, once, reroll_ties) =
            (second(section, "wins"), second(section, "rolled"), second(section, "ties"));
        let rolled_by = section.choice("rolled_by", &[RolledBy::Side, RolledBy::Group, RolledBy::Combatant]);
        let class_bonuses = section.is_on("class_bonuses");
        let die: Roll = section.parsed("die", DICE)?;
        if die.count == 0 {
            return section.refuse(
                "die",
                format!("{die} is a number, not a die"),
                format!("write \"d{die}\"; for no dice at all, write \"d1\""),
            );
        }
        if die.least() < 0 || die.most() > HIGHEST_INITIATIVE {
            return section.refuse(
                "die",
                format!("{die} can roll past the limits of 0 and {HIGHEST_INITIATIVE}"),
                DICE,
            );
        }
        if reroll_ties && (die.count != 1 || die.sides == 1 || rolled_by? != RolledBy::Side) {
            return section.refuse(
                "ties",
                "ties are rerolled only when each side rolls one die",
                "break ties with step = \"d(100)\" in a clause",
            );
        }
        Some(Self { die, low_wins, rolled_by: rolled_by?, once, reroll_ties, class_bonuses })
    }

    /// Whether one roll beats another.
    pub fn beats(&self, own: u8, foe: u8) -> bool {
        if self.low_wins { own < foe } else { own > foe }
    }
}

#[derive(Debug)]
pub struct Casting {
    pub exposed_from: Exposure,
    pub spoiled_by: Spoiler,
    pub half_damage_spoils: bool,
    pub simultaneous_spoils: bool,
    pub keeps: Formula,
    pub keeps_dexterity: bool,
    pub hold_when_reached: bool,
    pub again_after_surprise: bool,
    pub bursts_fill: bool,
    /// In feet.
    pub turning_range: i32,
}

impl Casting {
    fn read(section: &Reader, numbers: &[(String, f64)]) -> Option<Self> {
        let names: Vec<&str> =
            KeepsFact::NAMES.iter().copied().chain(numbers.iter().map(|(name, _)| name.as_str())).collect();
        Some(Self {
            exposed_from: section
                .choice("exposed_from", &[Exposure::Declaration, Exposure::Start])
                .unwrap_or(Exposure::Start),
            spoiled_by: section
                .choice("spoiled_by", &[Spoiler::Hit, Spoiler::Damage, Spoiler::Nothing])
                .unwrap_or(Spoiler::Hit),
            half_damage_spoils: section.is_on("half_damage_spoils"),
            simultaneous_spoils: section.is_on("simultaneous_spoils"),
            keeps_dexterity: section.is_on("keeps_dexterity"),
            hold_when_reached: section.is_on("hold_when_reached"),
            again_after_surprise: section.is_on("again_after_surprise"),
            bursts_fill: section.is_on("bursts_fill"),
            turning_range: whole(section, "turning_range"),
            keeps: formula(section, "keeps", &names)?,
        })
    }
}

#[derive(Debug)]
pub struct Devices {
    pub spoilable: bool,
    pub wand: u16,
    pub staff: u16,
    pub rod: u16,
    pub potion: Roll,
    pub fetching: u8,
    pub strike_after_drinking: bool,
}

impl Devices {
    fn read(section: &Reader) -> Option<Self> {
        Some(Self {
            spoilable: section.is_on("spoilable"),
            wand: whole(section, "wand"),
            staff: whole(section, "staff"),
            rod: whole(section, "rod"),
            fetching: whole(section, "fetching"),
            strike_after_drinking: section.is_on("strike_after_drinking"),
            potion: match section.parsed::<Roll>("potion", DICE)? {
                time if time.least() >= 0 && time.most() <= 100 => time,
                time => {
                    section.refuse("potion", format!("{time} can roll past the limits of 0 and 100 segments"), DICE)?
                }
            },
        })
    }
}

#[derive(Debug)]
pub struct Movement {
    pub by_turns: bool,
    pub rate: f64,
    pub strike_after_closing: bool,
    pub strike_within: f64,
    pub pursuit: bool,
    pub back_after_acting: bool,
    pub outdoor_inch: i32,
}

impl Movement {
    fn read(section: &Reader) -> Self {
        Self {
            by_turns: second(section, "by"),
            rate: section.decimal("rate").unwrap_or_default(),
            strike_within: section.decimal("strike_within").unwrap_or_default(),
            strike_after_closing: section.is_on("strike_after_closing"),
            pursuit: section.is_on("pursuit"),
            back_after_acting: section.is_on("back_after_acting"),
            outdoor_inch: whole(section, "outdoor_inch"),
        }
    }
}

#[derive(Debug)]
pub struct Charge {
    pub indoors: f64,
    pub outdoors: f64,
    pub outdoors_quadruped: f64,
    pub to_hit: i32,
    pub armour_penalty: bool,
    pub rest: u16,
    pub narrow_set_weapons: bool,
}

impl Charge {
    fn read(section: &Reader) -> Self {
        let [indoors, outdoors, outdoors_quadruped] =
            ["indoors", "outdoors", "outdoors_quadruped"].map(|field| section.decimal(field).unwrap_or_default());
        Self {
            indoors,
            outdoors,
            outdoors_quadruped,
            to_hit: whole(section, "to_hit"),
            armour_penalty: section.is_on("armour_penalty"),
            rest: whole(section, "rest"),
            narrow_set_weapons: second(section, "set_weapons"),
        }
    }
}

#[derive(Debug)]
pub struct Missiles {
    pub aimed_into_melee: bool,
    pub once_a_round: bool,
    /// To hit, at short, medium and long range.
    pub by_range: [i32; 3],
    pub outdoor_inch: i32,
    pub strike_when_caught: bool,
}

impl Missiles {
    fn read(section: &Reader) -> Self {
        Self {
            aimed_into_melee: second(section, "into_melee"),
            once_a_round: second(section, "rate"),
            by_range: ["short_range", "medium_range", "long_range"].map(|field| whole(section, field)),
            outdoor_inch: whole(section, "outdoor_inch"),
            strike_when_caught: section.is_on("strike_when_caught"),
        }
    }
}

#[derive(Debug)]
pub struct Surprise {
    pub die: u32,
    pub usual: i32,
    pub contest: bool,
    pub is_netted: bool,
    pub allows_spells: bool,
    pub whole_round: bool,
    pub missile_rate: f64,
    pub dexterity: Recovery,
    pub dexterity_needs_move: u8,
    pub strike_on_arriving: bool,
}

impl Surprise {
    fn read(section: &Reader) -> Self {
        Self {
            die: whole(section, "sides"),
            usual: whole(section, "usual"),
            contest: second(section, "roll"),
            is_netted: !second(section, "both"),
            allows_spells: section.is_on("spells"),
            whole_round: second(section, "costs"),
            missile_rate: section.decimal("missile_rate").unwrap_or_default(),
            dexterity: section
                .choice("dexterity", &[Recovery::Safe, Recovery::Acts, Recovery::Ignored])
                .unwrap_or(Recovery::Safe),
            dexterity_needs_move: whole(section, "dexterity_needs_move"),
            strike_on_arriving: section.is_on("strike_on_arriving"),
        }
    }
}

#[derive(Debug)]
pub struct MoraleCheck {
    pub when: Formula,
    pub add: i32,
    pub repeats: bool,
    pub why: String,
}

#[derive(Debug)]
pub struct Morale {
    pub roll: Roll,
    pub score: Formula,
    pub modifier: Formula,
    pub checks: Vec<MoraleCheck>,
    pub most_checks: u8,
    /// The largest failures that mean falling back, retreat and panic.
    pub margins: [i32; 3],
}

impl Morale {
    fn read(section: &Reader) -> Option<Self> {
        let check = |check: &Reader| {
            if !check.has("when") {
                return check.refuse(
                    "when",
                    "a morale check has no `when`",
                    "say what calls for it, as in when = \"friends_slain >= 1\"",
                );
            }
            let when = formula(check, "when", MoraleFact::NAMES)?;
            Some(MoraleCheck {
                add: whole(check, "add"),
                repeats: check.is_on("repeats"),
                why: check.text("why").unwrap_or(when.text.clone()),
                when,
            })
        };
        let checks: Vec<_> = section.sections("checks").iter().filter_map(check).collect();
        if checks.len() > MOST_MORALE_CHECKS {
            section.fault(
                "checks",
                format!("morale.checks is past the limit of {MOST_MORALE_CHECKS}"),
                "join some with `or`",
            );
        }
        let (most_checks, margins) = (
            whole(section, "most_checks"),
            ["fall_back_to", "retreat_to", "panic_to"].map(|field| whole(section, field)),
        );
        let [score, modifier] = ["score", "modifier"].map(|field| formula(section, field, MoraleFact::NAMES));

        Some(Self {
            roll: section.parsed("roll", DICE)?,
            score: score?,
            modifier: modifier?,
            checks,
            most_checks,
            margins,
        })
    }
}

#[derive(Debug)]
pub struct Parley {
    pub needs_initiative: bool,
    pub force: Formula,
}

impl Parley {
    fn read(section: &Reader) -> Option<Self> {
        Some(Self {
            needs_initiative: section.is_on("needs_initiative"),
            force: formula(section, "force", MoraleFact::NAMES)?,
        })
    }
}
