//! Every key of a scenario file.

use crate::input::{Field, Kind};
use crate::limits;
use crate::rules::BONUS;
pub use crate::rules::{SPELL, TRAIT, TRIGGERS};
use Kind::{Any, Choice, Decimal, Loose, Named, Section, Several, Switch, Text, Whole};

const TIME: Kind = Whole(0, limits::CASTING_TIME as i64);
const ABILITY: Kind = Whole(3, 18);

#[rustfmt::skip]
pub const SCENARIO: &[Field] = &[
    Field::new("format", Whole(1, 1), "The version of this file format"),
    Field::new("title", Text, "The question, for charts and reports"),
    Field::new("rules", Several(&Text), "A ruleset's name or file, a list of them, or all"),
    Field::new("rounds", Loose, "How many rounds are fought: a number, or all"),
    Field::new("distance", Whole(0, limits::DISTANCE), "Feet between the sides; 10 is in reach"),
    Field::new("width", Whole(1, limits::DISTANCE), "Feet between the walls; open ground by default"),
    Field::new("height", Whole(1, limits::DISTANCE), "Feet from floor to ceiling; 10 by default"),
    Field::new("outdoors", Switch, "Outdoor ranges, movement and charges"),
    Field::new("daylight", Switch, "The sun is up, for those whom it troubles"),
    Field::new("plants", Switch, "Plants grow there, for magic that needs them; by default they do outdoors"),
    Field::new("surprise", Switch, "Roll for surprise"),
    Field::new("morale", Switch, "Check morale"),
    Field::new("reaction", Switch, "The first side speaks before the fight"),
    Field::new("metric", Text, "What tables and charts lead with"),
    Field::new("leave_out", Several(&Text), "Abilities and spells to play the fight without, or all that are not simulated"),
    Field::new("vary", Named(&Any), "Fields to sweep, each with a range or a list"),
    Field::new("combatant", Several(&Section(COMBATANT)), "One combatant, or a group of like ones"),
    Field::new("weapon", Several(&Section(WEAPON)), "A weapon of your own"),
    Field::new("spell", Several(&Section(SPELL)), "A spell, potion or device of your own, or a change to a built-in one"),
    Field::new("trait", Several(&Section(TRAIT)), "An ability or condition of your own; tables with one name are one trait"),
];

pub const ACTIONS: &[&str] = &[
    "auto", "strike", "shoot", "cast", "use", "drink", "turn", "close", "charge", "set", "wait", "parry", "flee",
    "parley", "backstab",
];

/// The blanks of a trait that its owner fills.
pub const OWNERS_FIGURES: [&str; 8] = ["level", "hp", "con", "wis", "attacks", "armed", "armoured", "daylight"];

/// A combatant's switches that each stand for the trait of the same name.
pub const TRAIT_SWITCHES: [&str; 3] = ["hasted", "slowed", "invisible"];

#[rustfmt::skip]
pub const COMBATANT: &[Field] = &[
    Field::new("name", Text, "How results and targets name it"),
    Field::new("side", Text, "One of the two sides"),
    Field::new("count", Whole(1, limits::COMBATANTS_A_SIDE as i64), "Members in the group"),
    Field::new("rank", Whole(1, limits::RANKS), "1 is the front; each further rank starts 10 feet further back"),
    Field::new("leader", Switch, "Its fall shakes the side's morale"),
    Field::new("role", Choice(&["player", "hireling", "monster"]), "How its morale is checked"),
    Field::new("monster", Text, "A monster from the bestiary; other fields override it. With none, a stat block's name is not looked up"),
    Field::new("without", Several(&Text), "Abilities of its monster that it lacks"),
    Field::new("statblock", Text, "A pasted stat block; other fields override it"),
    Field::new("class", Text, "A character class, or several: fighter/thief"),
    Field::new("race", Text, "Dwarf, elf, gnome, half-elf, half-orc, halfling or human"),
    Field::new("alignment", Text, "Such as chaotic evil or LG; only one that says so is evil or good"),
    Field::new("level", Whole(0, limits::LEVEL as i64), "Its level in that class, or in each: 4/5"),
    Field::new("hd", Loose, "Hit dice: 4+1, 1-1, 1/2"),
    Field::new("thac0", Whole(-100, 1000), "The roll to hit armour class 0, before 20 repeats"),
    Field::new("saves_as", Text, "The class and level as which it saves, in place of its own: fighter 10"),
    Field::new("ac", Whole(-100, 20), "Armour class, with shield, magic and Dexterity counted in"),
    Field::new("armour", Loose, "What it wears, for weapon-against-armour adjustments: chain and shield"),
    Field::new("hp", Several(&Loose), "Hit points: a number, dice, or a list with one for each member"),
    Field::new("size", Choice(&["small", "medium", "large", "s", "m", "l"]), "Its size"),
    Field::new("weight", Whole(1, 1_000_000), "An animal's weight in pounds, for hold animal"),
    Field::new("move", Whole(0, 100), "Movement rate in inches; 12, or what its armour allows"),
    Field::new("fly", Whole(0, 100), "Flying rate in inches, at which it closes outdoors; it lands to fight"),
    Field::new("str", Loose, "Strength: 17, 18/76"),
    Field::new("int", Whole(0, 25), "Intelligence, as a score or in the Monster Manual's word, such as low; 0 is mindless"),
    Field::new("dex", ABILITY, "Dexterity"),
    Field::new("con", Whole(3, 19), "Constitution, for rolled hit points and some races' saves"),
    Field::new("wis", ABILITY, "Wisdom, for saves against charm, fear and illusion"),
    Field::new("cha", ABILITY, "Charisma"),
    Field::new("morale", Whole(0, 1000), "A percentage, or from 2 to 12 on the 2d6 scale"),
    Field::new("loyalty", Whole(-100, 1000), "A hireling's loyalty, as a percentage"),
    Field::new("weapon", Text, "A melee weapon, with any magic: long sword +1"),
    Field::new("speed", Whole(0, 100), "Speed factor"),
    Field::new("length", Decimal(0.0, 100.0), "Its reach in feet: the weapon's length, or else a dagger's"),
    Field::new("damage", Loose, "Dice, with / between the attacks of one routine"),
    Field::new("attacks", Loose, "Routines a round: 2, 3/2"),
    Field::new("off_hand", Text, "A dagger or hand axe, or what else the ruleset allows; it strikes once in each routine"),
    Field::new("specialised", Loose, "A fighter's or ranger's specialisation: true, double, or missile"),
    Field::new("missile", Text, "A missile weapon"),
    Field::new("missile_damage", Loose, "Dice, in place of the missile's own"),
    Field::new("ammunition", Loose, "How many missiles it has, or endless; hurled weapons come in threes, and darts in twelves"),
    Field::new("to_hit", BONUS, "Added to all its attack rolls"),
    Field::new("damage_bonus", BONUS, "Added to the damage of all its blows and shots"),
    Field::new("save_bonus", BONUS, "Added to all its saving throws"),
    Field::new("cast", Several(&Text), "A spell, or a list cast in order"),
    Field::new("spells", Several(&Text), "What it has memorised; each round it casts the one that should do most"),
    Field::new("breath", Several(&Text), "A breath weapon, listed once for each use, or with x3 after it"),
    Field::new("innate", Several(&Text), "Spells that are its own powers, and take no time: \"fear x2\", \"sleep at will\""),
    Field::new("casting_time", Several(&TIME), "Segments, in place of the spell's own"),
    Field::new("use", Text, "A wand, staff, rod or scroll"),
    Field::new("drink", Text, "A potion"),
    Field::new("activation_time", TIME, "Segments for the device or potion"),
    Field::new("action", Several(&Choice(ACTIONS)), "What it declares; a list gives one for each round"),
    Field::new("target", Several(&Text), "A name, random, casters or weakest; a list gives one for each round"),
    Field::new("delay", Several(&Whole(0, 20)), "Segments spent first; a list gives one for each round"),
    Field::new("friendly_fire", Switch, "It shoots into melee, and casts areas, at the risk of its friends and itself"),
    Field::new("holds_spell", Switch, "When a foe reaches it, it holds its spell and strikes"),
    Field::new("moves_back", Switch, "It spends the segments left after acting in backing away, where the ruleset allows"),
    Field::new("surprises_on", Loose, "Its chance to surprise: in 6, or as in 90%"),
    Field::new("surprised_on", Loose, "Its chance to be surprised: in 6, or as in 30% or 1 in 8"),
    Field::new("iaijutsu", Switch, "The fast draw"),
    Field::new("initiative_bonus", Whole(-20, 20), "Its own bonus; more is earlier"),
    Field::new("cover", Whole(0, 100), "Percent behind something solid"),
    Field::new("concealment", Whole(0, 100), "Percent hidden"),
    Field::new("reaction_modifier", Whole(-200, 200), "Bribes, race and alignment in a parley"),
    Field::new("hasted", Switch, "Hasted throughout"),
    Field::new("slowed", Switch, "Slowed throughout"),
    Field::new("invisible", Switch, "Unseen until it attacks"),
    Field::new("mounted", Switch, "Charges as a quadruped, and a lance does double damage"),
    Field::new("quadruped", Switch, "Charges faster outdoors"),
    Field::new("fearless", Switch, "Never checks morale"),
    Field::new("mindless", Switch, "Never checks morale, and saves at half its hit dice"),
    Field::new("undead", Switch, "Can be turned, and is immune to sleep and the like"),
    Field::new("turned_as", Text, "Its row of the turning table, such as \"ghoul\", or \"none\""),
    Field::new("person", Switch, "Subject to hold person"),
    Field::new("animal", Switch, "A natural mammal, bird or reptile, of any size"),
    Field::new("mammal", Switch, "An animal that is no bird or reptile"),
    Field::new("giant", Switch, "A true giant, for the bonuses of rangers, dwarves and gnomes"),
    Field::new("conjured", Switch, "Summoned or from another plane, so that protection from evil keeps it off"),
    Field::new("understands", Switch, "Understands speech, and so can be commanded"),
    Field::new("metal", Switch, "Wears or wields metal"),
    Field::new("traits", Several(&Text), "Its abilities, in a stat block's words, and conditions that it starts with"),
    Field::new("not_simulated", Several(&Text), "Abilities that nothing describes yet; a [[trait]] of the same name does"),
    Field::new("numbers", Named(&Decimal(-1e6, 1e6)), "Numbers of your own, for a house rule's formulas"),
];

#[rustfmt::skip]
const WEAPON: &[Field] = &[
    Field::new("name", Text, "How combatants name it"),
    Field::new("speed", Whole(0, 100), "Speed factor, for a melee weapon"),
    Field::new("length", Decimal(0.0, 100.0), "Feet"),
    Field::new("damage", Loose, "Dice against small and medium foes"),
    Field::new("damage_large", Loose, "Dice against large foes"),
    Field::new("two_handed", Switch, "It needs both hands"),
    Field::new("blunt", Switch, "It has no edge or point"),
    Field::new("metal", Switch, "It has metal in it; true by default"),
    Field::new("set", Switch, "It can be set against a charge"),
    Field::new("second_row", Switch, "In a corridor it can strike from the row behind"),
    Field::new("against_armour", Several(&Whole(-20, 20)), "Nine adjustments, for armour types 2 to 10"),
    Field::new("range", Several(&Decimal(0.0, 1000.0)), "Short, medium and long range in inches, for a missile weapon"),
    Field::new("hurled", Switch, "A missile that is thrown by hand"),
    Field::new("rate", Loose, "Shots a round"),
    Field::new("ammunition", Loose, "How many are carried, or endless; three if it is hurled"),
    Field::new("boulder", Switch, "A missile too big to be dodged, or to count as a normal one"),
    Field::new("volleys", Whole(1, 100), "The same in rounds of shooting, for shots that are loosed together"),
    Field::new("numbers", Named(&Decimal(-1e6, 1e6)), "Numbers of your own, for a house rule's formulas"),
];
