//! Every key of a `[[trait]]` and a `[[spell]]`. Rulesets and scenarios both carry traits.

use crate::input::{Field, Kind};
use crate::limits;
use Kind::{Any, Choice, Loose, Named, Several, Switch, Text, Whole};

#[rustfmt::skip]
pub const TRIGGERS: &[&str] = &[
    "start", "declaring", "gazing", "attacking", "missing", "about to hit", "about to be hit", "hitting", "being hit",
    "taking damage", "felling", "falling", "warding off", "holding", "end of round", "always", "being attacked",
];

/// A table's own fields, and then those of an effect.
macro_rules! with_an_effect {
    ($($own:expr,)*) => {&[
        $($own,)*
        Field::new("kind", Several(&Text), "Such as fire or sleep, for traits that work against them"),
        Field::new("affects", Loose, "Formula: whether it can work on a creature"),
        Field::new("stopped_by", Text, "A condition that wards it off"),
        Field::new("damage", Loose, "Dice, or a formula"),
        Field::new("healing", Loose, "Dice, or a formula"),
        Field::new("times", Loose, "Formula: how many times the dice are rolled"),
        Field::new("plus", Loose, "Formula: added once"),
        Field::new("lingering", Several(&Loose), "Dice of damage at the end of this round and each that follows"),
        Field::new("grip", Choice(&["alone", "while fighting"]), "Its condition and its last lingering dice go on while its source holds the victim"),
        Field::new("save", Choice(&["none", "negates", "half", "needed"]), "What a saving throw does; with `needed`, it works only if the save is made"),
        Field::new("save_as", Choice(&["poison", "paralysation", "death", "petrification", "polymorph", "wand", "breath", "spell"]), "The column saved on"),
        Field::new("save_when", Loose, "Formula: whether the creature is allowed a save"),
        Field::new("save_bonus", Loose, "Formula: added to the saving throw"),
        Field::new("save_helped_by", Several(&Choice(&["dexterity", "armour", "nothing"])), "Armour helps against damage, and Dexterity if a save halves it; neither does against gas or poison"),
        Field::new("requires", Choice(&["sky", "plants", "darkness"]), "Without this it does nothing"),
        Field::new("condition", Text, "The trait that it leaves the creature with"),
        Field::new("duration", Loose, "Formula: rounds; the whole fight by default"),
        Field::new("on_save", Text, "The trait that it leaves one who saves with"),
        Field::new("on_save_duration", Loose, "Formula: rounds; the whole fight by default"),
        Field::new("tally", Loose, "Formula: the number that the trait, or a spell's condition, now keeps"),
        Field::new("drains", Loose, "Formula: levels that it takes away"),
        Field::new("saps", Loose, "Formula: points of Strength that it takes away"),
        Field::new("scars", Loose, "Formula: hit points that can no longer be healed"),
        Field::new("ends", Several(&Text), "Conditions that it takes away"),
    ]};
}

#[rustfmt::skip]
pub const SPELL: &[Field] = with_an_effect![
    Field::new("name", Text, "The spell, or the potion or device in full"),
    Field::new("class", Text, "The class whose version this is; any by default"),
    Field::new("level", Whole(0, 9), "The spell's level"),
    Field::new("casting_time", Whole(0, limits::CASTING_TIME as i64), "Segments"),
    Field::new("note", Text, "What the simulation assumes, which `check` shows whenever someone has it"),
    Field::new("on", Choice(&["foe", "ally", "self"]), "Whom it is cast on"),
    Field::new("reach", Choice(&["any", "near", "touch"]), "near needs a foe in reach, and touch a hit as well"),
    Field::new("range", Loose, "Formula: its range in inches; the book's by default, or no limit"),
    Field::new("shape", Choice(&["burst", "cone", "line"]), "The shape of its area"),
    Field::new("radius", Loose, "Formula: a burst's radius in feet"),
    Field::new("fills", Whole(0, 1_000_000), "The cubic feet that a burst spreads to fill between walls"),
    Field::new("length", Loose, "Formula: a cone's or line's length in feet"),
    Field::new("width", Loose, "Formula: a line's width in feet, or a cone's at its far end"),
    Field::new("targets", Loose, "Formula: how many it takes in"),
    Field::new("stays", Loose, "Formula: the rounds for which its area stays, and takes foes who cannot go round it"),
    Field::new("drifts", Whole(0, limits::DISTANCE), "Feet a round that such an area moves away from its caster"),
    Field::new("ground", Whole(0, limits::DISTANCE), "Feet: its condition lies on the ground so far round a spot by its mark, and is on whoever is there"),
    Field::new("shared", Switch, "Each of the `times` that its dice are rolled may go to a foe of its own"),
    Field::new("needs_a_hit", Loose, "Formula: whether its user must make an attack roll"),
    Field::new("hurled", Several(&Kind::Decimal(0.0, 1000.0)), "It is thrown, as a missile is: the ends of short and medium range, in inches"),
    Field::new("to_hit", BONUS, "Added to the attack roll of what is hurled"),
    Field::new("splash", Loose, "Dice of damage to a mark whom what is hurled just misses"),
    Field::new("worth", Whole(0, 100), "The percent of a creature that a caster reckons its condition to be worth"),
    Field::new("last_resort", Switch, "It has a price, and so is not used to win what is already won"),
    Field::new("no_consequence", Switch, "It has no bearing on a fight, and so needs no effect"),
];

pub const BONUS: Kind = Whole(-100, 100);

#[rustfmt::skip]
pub const TRAIT: &[Field] = with_an_effect![
    Field::new("name", Text, "How `traits` and `condition` name it"),
    Field::new("for", Loose, "Who has it unasked: everyone, nobody, or those of whom a formula is true"),
    Field::new("says", Several(&Text), "Other wordings for it, in which {n}, {m}, {dice} and {kinds} are blanks"),
    Field::new("assumes", Named(&Loose), "What fills a blank that the wording lacks"),
    Field::new("one_of", Several(&Text), "The words that can fill {kinds}"),
    Field::new("gives", Named(&Any), "Fields that its owner has, unless it gives them itself"),
    Field::new("spell", Named(&Any), "A spell or breath of its own, in the keys of a [[spell]], for `gives` to name"),
    Field::new("by_level", Named(&Any), "The same, each from a list with an entry for each level"),
    Field::new("only_if", Loose, "A formula of blanks: the table is left out unless it is true"),
    Field::new("needs", Several(&Text), "Fields of which its owner must give one, or it is not simulated"),
    Field::new("note", Text, "What the simulation assumes, which `check` shows whenever someone has it"),
    Field::new("tally_means", Text, "What its tally stands for, as in \"images left\". Without it, `explain` does not give the number"),
    Field::new("is", Several(&Text), "Kinds of creature that its owner counts as"),
    Field::new("cancels", Text, "Whoever has both this and that trait has the effect of neither"),
    Field::new("then", Text, "The trait that takes its place when its duration runs out"),
    Field::new("against", Several(&Text), "It holds only against these kinds of creature, attack or effect"),
    Field::new("unless", Several(&Text), "It does not hold against these kinds"),
    Field::new("with", Several(&Text), "What it holds against must count as one of these kinds too"),
    Field::new("until", Text, "The table holds only until its owner has this condition"),
    Field::new("as_does", Several(&Text), "Other abilities that its owner lacks without what this `requires`"),
    Field::new("wielding", Several(&Text), "It holds only for its owner's attacks of these kinds, or with these weapons"),
    Field::new("to_hit", BONUS, "Added to its owner's attack rolls"),
    Field::new("damage_bonus", BONUS, "Added to its owner's damage"),
    Field::new("to_be_hit", BONUS, "Added to attack rolls against its owner; of bonuses only the largest counts"),
    Field::new("ac", Whole(-100, 20), "Its owner's armour class is never worse than this"),
    Field::new("saves", BONUS, "Added to its owner's saving throws"),
    Field::new("takes", Choice(&["half", "nothing"]), "How much its owner suffers from an attack or effect"),
    Field::new("resists", Whole(0, 100), "The percent chance that an effect fails on its owner"),
    Field::new("magic_resistance", Whole(0, 500), "The same against level 11; 5 more for each level under, and 5 less for each over"),
    Field::new("strikes_last", Switch, "Its owner is timed as the slowed are"),
    Field::new("no_dexterity", Switch, "Its owner has no Dexterity bonus to armour class"),
    Field::new("rises", Switch, "Its owner can be healed while it is down, and then gets up"),
    Field::new("can_be_roused", Switch, "A friend can end this condition, which takes the round"),
    Field::new("no_shield", Switch, "Its owner's shield does not count"),
    Field::new("evades", Choice(&["on a save", "always"]), "Where a save is for half, one that is made means none; and with `always`, one that fails means half"),
    Field::new("falls_at", Whole(-100, 0), "Its owner fights on until it has so few hit points"),
    Field::new("pace", Choice(&["double", "half", "half move"]), "Its owner's movement and attacks, or its movement alone"),
    Field::new("leaps", Whole(0, limits::DISTANCE), "Feet that its owner can cover in a charge, however slow it is"),
    Field::new("forgoes", Loose, "Formula: whether its owner leaves a blow of its routine unstruck"),
    Field::new("spreads", Whole(1, limits::ATTACKS as i64), "The most blows of its owner's routine that one foe takes; the rest go to others in reach"),
    Field::new("unseen", Switch, "A thief who has it backstabs"),
    Field::new("cannot_cast", Switch, "Its owner casts no spells"),
    Field::new("state", Choice(&["cannot act", "helpless", "gone", "slain"]), "How far it keeps its owner from fighting"),
    Field::new("trigger", Choice(TRIGGERS), "When it acts"),
    Field::new("when", Loose, "Formula: it acts only if this is true"),
    Field::new("on", Choice(&["foe", "self", "foes", "friends"]), "Whom it acts on: the foe for `hitting`, foes for `gazing`, and otherwise its owner"),
    Field::new("within", Whole(0, limits::DISTANCE), "Feet: how far it reaches foes or friends"),
    Field::new("targets", Whole(1, limits::COMBATANTS_A_SIDE as i64), "How many foes or friends it takes, by lot"),
    Field::new("needs_a_hit", Switch, "It takes an attack roll of its own"),
    Field::new("instead", Loose, "Formula: the damage that the hit does instead; at 0 it counts as a miss"),
    Field::new("extra_blow", Switch, "Its owner strikes again at once"),
    Field::new("turns_aside", Switch, "An attacker who has the condition that it gives turns on another foe"),
    Field::new("lashes_out", Switch, "Its owner strikes at one of those in its reach, friend or foe"),
];
