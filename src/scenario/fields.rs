//! Every key of a scenario file.

use crate::input::{Field, Kind};
use crate::limits;
use crate::rules::BONUS;
pub use crate::rules::{SPELL, TRAIT, TRIGGERS};
use Kind::{Any, Choice, Decimal, Loose, Named, Section, Several, Switch, Text, Whole};

const TIME: Kind = Whole(0, limits::CASTING_TIME as i64);
const ABILITY: Kind = Whole(3, 18);

/// A table's own fields, with the settings of a fight among them and what it can define at the end.
macro_rules! of_a_fight {
    ($($first:expr,)* ; $($then:expr,)*) => {&[
        $($first,)*
        Field::new("distance", Whole(0, limits::DISTANCE), "Feet between the sides; 10 is in reach"),
        Field::new("width", Whole(1, limits::DISTANCE), "Feet between the walls; open ground by default"),
        Field::new("height", Whole(1, limits::DISTANCE), "Feet from floor to ceiling; 10 by default"),
        Field::new("outdoors", Switch, "Outdoor ranges, movement and charges"),
        Field::new("daylight", Switch, "The sun is up, for those whom it troubles"),
        Field::new("plants", Switch, "Plants grow there, for magic that needs them; by default they do outdoors"),
        Field::new("surprise", Switch, "Roll for surprise"),
        Field::new("morale", Switch, "Check morale"),
        Field::new("reaction", Switch, "The first side speaks before the fight"),
        Field::new("wins_initiative", Text, "A side that always has the better of the two initiative dice"),
        $($then,)*
        Field::new("weapon", Several(&Section(WEAPON)), "A weapon of your own"),
        Field::new("spell", Several(&Section(SPELL)), "A spell, potion or device of your own, or a change to a built-in one"),
        Field::new("item", Several(&Section(ITEM)), "A magic item of your own, or one in place of a built-in one"),
        Field::new("trait", Several(&Section(TRAIT)), "An ability or condition of your own; tables with one name are one trait"),
    ]};
}

#[rustfmt::skip]
pub const SCENARIO: &[Field] = of_a_fight![
    Field::new("format", Whole(1, 1), "The version of this file format"),
    Field::new("title", Text, "The question, for charts and reports"),
    Field::new("rules", Several(&Text), "A ruleset's name or file, a list of them, or all"),
    Field::new("house_rule", Text, "The text of a house rule's file, which `rules` then knows as house-rule"),
    Field::new("rounds", Loose, "How many rounds are fought: a number, or all"),
    ;
    Field::new("metric", Text, "What tables and charts lead with"),
    Field::new("leave_out", Several(&Text), "Abilities and spells to play the fight without, or all that are not simulated"),
    Field::new("vary", Named(&Any), "Fields to sweep, each with a range or a list"),
    Field::new("options", Named(&Any), "Named sets of fields to try in turn; under [options.NAME] they are that combatant's"),
    Field::new("combatant", Several(&Section(COMBATANT)), "One combatant, or a group of like ones"),
    Field::new("encounter", Several(&Section(ENCOUNTER)), "One fight of an adventure, whose own combatants are the party"),
];

#[rustfmt::skip]
pub const ENCOUNTER: &[Field] = of_a_fight![
    Field::new("name", Text, "The room, or whatever else it is known by"),
    Field::new("foes", Several(&Text), "Monsters or a stat block, each after its number or dice; or a file of combatants"),
    Field::new("rest", Choice(&["none", "turn", "night", "full"]), "How long the party stops before it; a turn by default"),
    Field::new("chance", Text, "How often it is met, as in 1 in 6; always by default"),
    ;
    Field::new("combatant", Several(&Section(COMBATANT)), "One of its foes, or a group of like ones"),
];

/// The lists of things that a file defines for its combatants.
pub const DEFINITIONS: [&str; 4] = ["weapon", "spell", "item", "trait"];

pub const ACTIONS: &[&str] = &[
    "auto", "strike", "shoot", "cast", "use", "drink", "turn", "close", "charge", "set", "wait", "parry", "flee",
    "parley", "backstab",
];

/// The blanks of a trait that its owner fills.
pub const OWNERS_FIGURES: [&str; 11] =
    ["level", "hp", "ac", "con", "wis", "attacks", "shoots", "armed", "armoured", "outdoors", "daylight"];

pub const SPELL_LISTS: [&str; 4] = ["cleric", "druid", "illusionist", "magic-user"];

/// A combatant's switches that each stand for the trait of the same name.
pub const TRAIT_SWITCHES: [&str; 3] = ["hasted", "slowed", "invisible"];

#[rustfmt::skip]
pub const COMBATANT: &[Field] = &[
    Field::new("name", Text, "How results and targets name it"),
    Field::new("side", Text, "One of the two sides"),
    Field::new("count", Whole(1, limits::COMBATANTS_A_SIDE as i64), "Members in the group"),
    Field::new("rank", Whole(1, limits::RANKS), "1 is the front; each further rank starts 10 feet further back"),
    Field::new("arrives", Whole(1, limits::ROUNDS as i64), "The round in which it joins, at its rank's starting place"),
    Field::new("leader", Switch, "Its fall shakes the side's morale"),
    Field::new("role", Choice(&["player", "hireling", "monster"]), "How its morale is checked"),
    Field::new("monster", Text, "A monster from the bestiary; other fields override it. With none, a stat block's name is not looked up"),
    Field::new("without", Several(&Text), "Abilities of its monster that it lacks"),
    Field::new("statblock", Text, "A pasted stat block; other fields override it"),
    Field::new("class", Text, "A character class, or several: fighter/thief"),
    Field::new("race", Text, "Drow, dwarf, elf, gnome, half-elf, half-orc, halfling or human"),
    Field::new("alignment", Text, "Such as chaotic evil or LG; only one that says so is evil or good"),
    Field::new("level", Whole(0, limits::LEVEL as i64), "Its level in that class, or in each: 4/5"),
    Field::new("hd", Loose, "Hit dice: 4+1, 1-1, 1/2"),
    Field::new("thac0", Whole(-100, 1000), "The roll to hit armour class 0, before 20 repeats"),
    Field::new("casts_as", Choice(&SPELL_LISTS), "For a monster: the class whose versions of spells it casts"),
    Field::new("saves_as", Text, "The class and level as which it saves, in place of its own: fighter 10"),
    Field::new("ac", Whole(-100, 20), "Armour class, with shield, magic and Dexterity counted in"),
    Field::new("armour", Loose, "What it wears, for weapon-against-armour adjustments: chain and shield"),
    Field::new("hp", Several(&Loose), "Hit points: a number, dice, 22/54 for one who is wounded, or a list with one for each member"),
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
    Field::new("weapon", Text, "A melee weapon, with any magic: long sword +1, flame tongue"),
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
    Field::new("casting_bonus", Whole(-20, 20), "Segments taken off the casting time of all its spells, down to 1"),
    Field::new("use", Text, "A wand, staff, rod or scroll"),
    Field::new("drink", Text, "A potion"),
    Field::new("items", Several(&Text), "What it carries, in a sheet's words: ring of protection +1, wand of fire (12 charges), potion of healing x2"),
    Field::new("activation_time", TIME, "Segments for the device or potion"),
    Field::new("action", Several(&Choice(ACTIONS)), "What it declares; a list gives one for each round"),
    Field::new("opens_with", Text, "The one of its spells, powers or items that it uses first"),
    Field::new("target", Several(&Text), "A name, random, casters, weakest or auto; a list gives one for each round"),
    Field::new("delay", Several(&Whole(0, 20)), "Segments spent first; a list gives one for each round"),
    Field::new("retreats_at", Loose, "It flees when this share of its side is out of the fight: 50%"),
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

const CHARGES: Kind = Whole(0, u8::MAX as i64);

/// Some fields, and then some more.
const fn joined<const ALL: usize>(first: &[Field], more: &[Field]) -> [Field; ALL] {
    let (mut all, mut nth) = ([first[0]; ALL], 0);
    while nth < ALL {
        all[nth] = if nth < first.len() { first[nth] } else { more[nth - first.len()] };
        nth += 1;
    }
    all
}

#[rustfmt::skip]
pub const ITEM_TRAIT: &[Field] = &joined::<{ TRAIT.len() + 1 }>(TRAIT, &[
    Field::new("costs", CHARGES, "The charges that it takes each time that its trigger sets it off"),
]);

#[rustfmt::skip]
pub const ITEM_SPELL: &[Field] = &joined::<{ SPELL.len() + 4 }>(SPELL, &[
    Field::new("costs", CHARGES, "The charges that each use takes; 1 by default, and 0 for a power that never runs out"),
    Field::new("uses", CHARGES, "It has so many uses of its own, in place of drawing on charges"),
    Field::new("daily", Switch, "A night's rest gives its `uses` back"),
    Field::new("only_if", Loose, "A formula of blanks: the table is left out unless it is true"),
]);

#[rustfmt::skip]
pub const ITEM: &[Field] = &[
    Field::new("name", Text, "How `items` names it. The word potion, scroll, wand, staff or rod in it says how it is used"),
    Field::new("says", Several(&Text), "Its other names"),
    Field::new("taken_for", Several(&Text), "Names that could mean others too, and are taken for this one with a note"),
    Field::new("note", Text, "What the simulation assumes, which `check` shows whenever someone has it"),
    Field::new("no_consequence", Switch, "It has no bearing on a fight"),
    Field::new("not_simulated", Switch, "It does more than is said here, so that the outcome is withheld"),
    Field::new("works_on", Choice(&["devices", "items"]), "It works only on a foe's devices, or on any magic item; the outcome is withheld if a foe has one"),
    Field::new("whatever", Several(&Text), "Words that may be added to its names and make no difference, as may any number"),
    Field::new("used_by", Several(&Text), "The classes or races for whom it works; it does for any creature with no class"),
    Field::new("only_if", Loose, "A formula of blanks: it does nothing unless this is true"),
    Field::new("group", Text, "Of the items in one group, only the strongest counts"),
    Field::new("assumes", Named(&Loose), "What fills {plus} or {n} if the wording lacks it"),
    Field::new("plus", Whole(-20, 20), "Its plus, unless the wording gives another. A formula of blanks always stands"),
    Field::new("armour", Text, "The suit or shield that it is"),
    Field::new("armour_class", Whole(-100, 20), "The armour class that it gives in place of armour, where `ac` is not given"),
    Field::new("protection", Whole(-20, 20), "What it takes off armour class, where `ac` is not given"),
    Field::new("strength", Several(&BONUS), "Its bonuses to hit and to damage, in place of those for its owner's Strength"),
    Field::new("recalls", Whole(1, 9), "Its owner casts the first fighting spell of this level in its list once more each day"),
    Field::new("gives", Named(&Any), "Fields that its owner has, unless it gives them itself"),
    Field::new("sets", Named(&Loose), "Numbers that stand in place of its owner's own fields"),
    Field::new("traits", Several(&Text), "Abilities or conditions that its owner has, as in a combatant's `traits`"),
    Field::new("trait", Several(&Section(ITEM_TRAIT)), "What it does for whoever has it, in the keys of a [[trait]]"),
    Field::new("weapon", Text, "The melee weapon that it is, unless the wording names another"),
    Field::new("missile", Text, "The missile weapon that it is, unless the wording names another"),
    Field::new("damage", Loose, "Dice, in place of the melee weapon's own"),
    Field::new("counts_as", Whole(0, 20), "Its plus against those whom only magic weapons can hit, if that is more"),
    Field::new("range_times", Several(&Decimal(0.0, 100.0)), "What the missile's short, medium and long range are multiplied by"),
    Field::new("rate_times", Whole(1, 4), "What the missile's rate is multiplied by"),
    Field::new("ammunition", Loose, "How many missiles it has, or endless"),
    Field::new("is_ammunition", Switch, "It stands for any arrows, bolts or bullets that have a plus; {n} is their number"),
    Field::new("attack", Several(&Section(ITEM_TRAIT)), "The same as `trait`, but only for the blows or shots that are made with it"),
    Field::new("spell", Several(&Section(ITEM_SPELL)), "What it can be used for, in the keys of a [[spell]]. Naming a spell changes only the keys given"),
    Field::new("holds_spells", Switch, "The wording names its spells, as a scroll's does"),
    Field::new("charges", CHARGES, "Its charges, unless the wording gives them"),
    Field::new("level", Whole(1, limits::LEVEL as i64), "The caster's level at which its spells work"),
    Field::new("casting_time", TIME, "The segments that each of its spells takes"),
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
