//! Every key of a ruleset file.

use crate::input::{Field, Kind};
use crate::names;
use Kind::{Any, Choice, Decimal, Loose, Named, Section, Several, Switch, Text, Whole};

pub const ACTIVITIES: &[&str] =
    &["blow", "shot", "spell", "device", "potion", "turning", "breath", "gaze", "innate", "morale"];

#[rustfmt::skip]
pub const RULESET: &[Field] = &[
    Field::new("format", Whole(1, 1), "The version of this file format"),
    Field::new("name", Text, "Its name in results; the file's name by default"),
    Field::new("title", Text, "Its name on charts and in sentences"),
    Field::new("summary", Text, "What it is, in a line"),
    Field::new("borrows", Text, "What another game's ruleset takes from the first edition, for charts to say"),
    Field::new("extends", Several(&Text), "The ruleset or file that it changes, and then any house rules to lay over that"),
    Field::new("natural_attacks", Choice(&["together", "separate"]), "Claw, claw and bite as one routine or three"),
    Field::new("let", Named(&Loose), "Names for formulas used more than once"),
    Field::new("numbers", Named(&Decimal(-1e6, 1e6)), "Numbers that a combatant may give, with their defaults"),
    Field::new("weapons", Named(&Any), "A speed, a length or those numbers for weapons by name"),
    Field::new("timing", Several(&Section(CLAUSE)), "The first clause that matches gives an action its moment"),
    Field::new("extra_blow", Several(&Section(CLAUSE)), "Each clause that matches adds a blow"),
    Field::new("trait", Several(&Section(super::TRAIT)), "An ability or condition, for those whom its `for` picks"),
    Field::new("initiative", Section(INITIATIVE), "The initiative dice"),
    Field::new("casting", Section(CASTING), "When a spell is being cast, and what spoils it"),
    Field::new("devices", Section(DEVICES), "Wands, staves, rods and potions"),
    Field::new("attacks", Section(ATTACKS), "Blows and the attack roll"),
    Field::new("saves", Section(SAVES), "Saving throws"),
    Field::new("hit_points", Section(HIT_POINTS), "Hit points that are rolled"),
    Field::new("dying", Section(DYING), "Falling, bleeding and death"),
    Field::new("movement", Section(MOVEMENT), "Movement and closing"),
    Field::new("charge", Section(CHARGE), "Charging and set weapons"),
    Field::new("missiles", Section(MISSILES), "Range, and shooting into melee"),
    Field::new("surprise", Section(SURPRISE), "Who is surprised, and what it costs"),
    Field::new("morale", Section(MORALE), "When morale is checked, and what failure means"),
    Field::new("reaction", Section(REACTION), "Parley"),
];

#[rustfmt::skip]
const CLAUSE: &[Field] = &[
    Field::new("name", Text, "An inherited name changes that clause; a new one is tried first"),
    Field::new("action", Several(&Choice(ACTIVITIES)), "The actions that it times; all but morale by default"),
    Field::new("when", Loose, "A formula that must be true"),
    Field::new("wave", Loose, "The first part of the moment; lower goes first"),
    Field::new("turn", Loose, "The second part"),
    Field::new("segment", Loose, "The third part, and the segment shown"),
    Field::new("step", Several(&Loose), "Further parts, which break ties"),
    Field::new("repeat", Loose, "Formula: how many blows an [[extra_blow]] adds; `nth` counts them"),
    Field::new("skip", Switch, "The action is lost"),
    Field::new("remove", Switch, "Takes the inherited clause of this name away"),
    Field::new("why", Text, "The reason that explain gives"),
];

#[rustfmt::skip]
const INITIATIVE: &[Field] = &[
    Field::new("die", Loose, "Any dice, such as d6, d10 or 2d6"),
    Field::new("wins", Choice(&["high", "low"]), "The roll that wins"),
    Field::new("rolled_by", Choice(&["side", "group", "combatant"]), "Who rolls initiative"),
    Field::new("rolled", Choice(&["each round", "once"]), "How often it is rolled"),
    Field::new("ties", Choice(&["stand", "reroll"]), "Whether sides that tie roll again"),
    Field::new("class_bonuses", Switch, "A kensai's +1 and a wu jen's +3 count towards bonus"),
];

#[rustfmt::skip]
const CASTING: &[Field] = &[
    Field::new("starts", Loose, "Formula: the segment in which casting starts"),
    Field::new("exposed_from", Choice(&["declaration", "start"]), "When the spell can first be spoiled"),
    Field::new("spoiled_by", Choice(&["hit", "damage", "nothing"]), "What spoils a spell: any hit or failed save, only damage, or nothing"),
    Field::new("half_damage_spoils", Switch, "Damage taken after a made save counts as a hit"),
    Field::new("simultaneous_spoils", Switch, "A blow or shot at the moment of completion spoils"),
    Field::new("keeps", Loose, "Formula: when true, a caster who is struck keeps the spell"),
    Field::new("keeps_dexterity", Switch, "A caster keeps the Dexterity bonus to armour class"),
    Field::new("hold_when_reached", Switch, "A caster whom a foe reaches holds the spell and strikes"),
    Field::new("again_after_surprise", Switch, "A spell begun in surprise may be followed by another in round 1"),
    Field::new("bursts_fill", Switch, "Between walls, a burst that has a volume spreads to fill it"),
    Field::new("turning_range", Whole(10, 10_000), "The feet within which a cleric can turn undead"),
];

#[rustfmt::skip]
const DEVICES: &[Field] = &[
    Field::new("spoilable", Switch, "A hit spoils a device as it does a spell"),
    Field::new("wand", Whole(0, 100), "The time of every wand; 0 for each one's own"),
    Field::new("staff", Whole(0, 100), "The time of every staff; 0 for each one's own"),
    Field::new("rod", Whole(0, 100), "The time of every rod; 0 for each one's own"),
    Field::new("potion", Loose, "Dice: the time from starting to drink until it works"),
    Field::new("fetching", Whole(0, 10), "The delay to fetch a potion, where none is given"),
    Field::new("strike_after_drinking", Switch, "The drinker may go on to strike that round"),
];

#[rustfmt::skip]
const ATTACKS: &[Field] = &[
    Field::new("past_ten", Choice(&["ranks", "waits", "spills"]), "An attack past segment 10 is merely last, is lost, or ends next round"),
    Field::new("against_armour", Switch, "Weapon-against-armour adjustments apply"),
    Field::new("twenty", Choice(&["plain", "natural", "always hits"]), "A 20 is a number like any other; or only a natural one makes the repeated 20s; or a natural one always hits"),
    Field::new("fighters_every_level", Switch, "Fighters improve by 1 each level, not 2 every other"),
    Field::new("thac0", Loose, "Formula: the roll to hit armour class 0, for one who gives none"),
    Field::new("hits", Loose, "Formula: whether a blow or shot hits"),
    Field::new("damage", Loose, "Formula: what a hit does"),
    Field::new("explodes", Whole(0, 20), "How often a damage die that shows its highest face is rolled again and added"),
    Field::new("backstab", Loose, "Formula of a thief's level: what a backstab multiplies by"),
    Field::new("multiplies", Choice(&["all", "dice"]), "What a backstab, lance or set weapon multiplies"),
    Field::new("helpless", Choice(&["most", "rolled"]), "The damage of a hit on the helpless"),
    Field::new("routines", Choice(&["by level", "one"]), "A fighter's routines a round"),
    Field::new("sweeps", Switch, "A fighter strikes once a level at creatures under one hit die"),
    Field::new("surround", Switch, "Only so many can strike at one foe"),
    Field::new("room", Loose, "Formula of size and target.size: how many fit round one foe"),
    Field::new("off_hand", Several(&Text), "What the off hand takes: weapons by name, smaller (than the first), or any"),
    Field::new("flanks", Choice(&["flank and rear", "rear", "none"]), "Which of those round a foe get past its shield and Dexterity"),
    Field::new("rear_to_hit", Whole(0, 20), "The bonus of one who has a place behind its foe"),
    Field::new("shield_stops", Loose, "Formula of a shield's size, 1 to 3: the attacks a round that it counts against; 0 for all"),
    Field::new("changing_weapons", Whole(0, 10), "Segments to stow a bow and draw a weapon"),
    Field::new("parting", Choice(&["free", "usual"]), "One who flees draws a free routine, or only the blows that come first anyway"),
    Field::new("parting_to_hit", Whole(0, 20), "The bonus of an attack on one who flees"),
    Field::new("parting_ignores_dexterity", Switch, "An attack on one who flees ignores Dexterity as well as the shield"),
];

const SAVES: &[Field] = &[
    Field::new("succeeds", Loose, "Formula: whether a saving throw is made"),
    Field::new("dexterity", Switch, "Dexterity adjusts a save against what can be dodged"),
    Field::new("magic_armour", Switch, "The plus of armour and shield adds to a save against bodily harm"),
];

#[rustfmt::skip]
const HIT_POINTS: &[Field] = &[
    Field::new("die", Loose, "Formula: the sides of each hit die"),
    Field::new("highest", Loose, "Formula: how many of the dice show their highest face"),
    Field::new("plus", Loose, "Formula: added to the total"),
];

#[rustfmt::skip]
const DYING: &[Field] = &[
    Field::new("falls_at", Loose, "Formula: the hit points at which it is out of the fight"),
    Field::new("dies_at", Loose, "Formula: those at which it is slain, and not merely down; `bleeding` is false for a blow"),
    Field::new("bleeds", Loose, "Formula: what one who is down loses at the end of each later round"),
];

#[rustfmt::skip]
const MOVEMENT: &[Field] = &[
    Field::new("by", Choice(&["segment", "turn"]), "Everyone together, or the winners' whole move and then the losers'"),
    Field::new("starts", Loose, "Formula: the first segment of movement"),
    Field::new("rate", Decimal(0.01, 10.0), "Times the first edition's distance in a round"),
    Field::new("strike_after_closing", Switch, "Closing without a charge still allows a blow"),
    Field::new("strike_within", Decimal(0.0, 1.0), "The most of a round's move after which one who closes may still strike"),
    Field::new("pursuit", Switch, "One who flees by order does not get away from faster foes"),
    Field::new("back_after_acting", Switch, "Segments left after acting may be spent moving back"),
    Field::new("outdoor_inch", Whole(1, 100), "Feet in an inch of movement outdoors"),
];

#[rustfmt::skip]
const CHARGE: &[Field] = &[
    Field::new("indoors", Decimal(1.0, 10.0), "A charge's speed indoors, as a multiple of the usual"),
    Field::new("outdoors", Decimal(1.0, 10.0), "The same outdoors, on two legs"),
    Field::new("outdoors_quadruped", Decimal(1.0, 10.0), "The same outdoors, on four"),
    Field::new("to_hit", Whole(-20, 20), "The charger's bonus to hit"),
    Field::new("armour_penalty", Switch, "The charger loses the Dexterity bonus, or else is 1 worse"),
    Field::new("rest", Whole(0, 100), "Rounds between one charge and the next"),
    Field::new("set_weapons", Choice(&["broad", "narrow"]), "Every spiked pole arm, or only those that the Players Handbook marks"),
];

#[rustfmt::skip]
const MISSILES: &[Field] = &[
    Field::new("into_melee", Choice(&["random", "aimed"]), "Whether a shot into melee strikes a random figure"),
    Field::new("rate", Choice(&["own", "one"]), "Shots a round: the weapon's own, or one at most"),
    Field::new("short_range", Whole(-20, 20), "Added to a shot's roll at short range"),
    Field::new("medium_range", Whole(-20, 0), "Added to a shot's roll at medium range"),
    Field::new("long_range", Whole(-20, 0), "Added to a shot's roll at long range"),
    Field::new("outdoor_inch", Whole(1, 100), "Feet in an inch of range outdoors"),
    Field::new("strike_when_caught", Switch, "An archer who loses shots to melee may change weapons and strike once"),
];

#[rustfmt::skip]
const SURPRISE: &[Field] = &[
    Field::new("sides", Whole(2, 20), "The sides of the surprise die"),
    Field::new("usual", Whole(0, 20), "The usual chance on it, in place of 2"),
    Field::new("both", Choice(&["net", "each"]), "With both sides surprised, only the difference counts, or each figure's own segments"),
    Field::new("spells", Switch, "Spells can be cast while the foe is surprised"),
    Field::new("roll", Choice(&["own", "contest"]), "Each side rolls to be surprised, or to surprise the other"),
    Field::new("costs", Choice(&["segments", "round"]), "Segments by the die, or one whole round"),
    Field::new("missile_rate", Decimal(0.0, 6.0), "Ready shots in a free segment, as a multiple of a round's"),
    Field::new("dexterity", Choice(&["safe", "acts", "ignored"]), "What a segment cancelled by Dexterity is worth"),
    Field::new("dexterity_needs_move", Whole(0, 100), "The least movement rate at which the bonus counts"),
    Field::new("strike_on_arriving", Switch, "A charger strikes in the free segment of arrival, not the next"),
];

#[rustfmt::skip]
const MORALE: &[Field] = &[
    Field::new("roll", Loose, "Dice: morale holds on a total no higher than the score"),
    Field::new("score", Loose, "Formula: the score of one who gives no morale or loyalty"),
    Field::new("modifier", Loose, "Formula: added to every roll"),
    Field::new("checks", Several(&Section(MORALE_CHECK)), "Of those newly true, the one that adds most is rolled"),
    Field::new("most_checks", Whole(0, 100), "After this many nobody checks again; 0 for no end"),
    Field::new("fall_back_to", Whole(0, 1000), "Failing by up to this much: falls back fighting"),
    Field::new("retreat_to", Whole(0, 1000), "Failing by up to this much: retreats"),
    Field::new("panic_to", Whole(0, 1000), "Failing by up to this much: flees; by more, surrenders"),
];

#[rustfmt::skip]
const MORALE_CHECK: &[Field] = &[
    Field::new("when", Loose, "Formula: what calls for the check"),
    Field::new("add", Whole(-1000, 1000), "Added to the roll"),
    Field::new("repeats", Switch, "Checked every round, not only the first time"),
    Field::new("why", Text, "The reason that explain gives"),
];

#[rustfmt::skip]
const REACTION: &[Field] = &[
    Field::new("needs_initiative", Switch, "A side that loses the dice cannot parley that round"),
    Field::new("force", Loose, "Formula: the show of force, added to a parley in the fight"),
];

/// The sections that have an option of this name.
pub fn sections_with(option: &str) -> Vec<&'static str> {
    let has = |section: &&Field| matches!(section.kind, Section(fields) if fields.iter().any(|field| names::same(field.name, option)));
    RULESET.iter().filter(has).map(|section| section.name).collect()
}

/// The kind of an option, named with its section or alone.
pub fn kind_of(path: &[&str]) -> Option<Kind> {
    let alone = || Field::kind_at(RULESET, &[sections_with(path.first()?).first()?, path.first()?]);
    Field::kind_at(RULESET, path).or_else(alone)
}
