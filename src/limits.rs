//! The stated limits. Each is far above real use, and input past one is refused at once.

/// Bytes in a scenario, ruleset or roster.
pub const FILE_BYTES: u64 = 1_000_000;
/// Combatants on one side, counting every member of a group.
pub const COMBATANTS_A_SIDE: usize = 5_000;
/// Dice in one roll.
pub const DICE: u32 = 100;
/// Sides on one die.
pub const SIDES: u32 = 1_000;
/// The constant in a roll, and so fixed hit points or damage.
pub const POINTS: i32 = 10_000;
/// Rounds in a fight; one that reaches it is reported as unfinished.
pub const ROUNDS: u16 = 1_000;
/// Segments that a spell or device may take.
pub const CASTING_TIME: u16 = 1_000;
/// One combatant's spells, breaths and powers of items, not counting those of no consequence.
pub const SPELLS: usize = 64;
/// One combatant's items that have charges, or of which it carries several.
pub const STORES: usize = 16;
/// Attacks in one routine, and routines in one round.
pub const ATTACKS: usize = 12;
/// Class levels, and hit dice.
pub const LEVEL: u8 = 60;
/// Feet between the sides.
pub const DISTANCE: i64 = 10_000;
/// Brackets and operators nested in a formula.
pub const FORMULA_DEPTH: usize = 64;
/// Terms in a formula once its `[let]` names are written out.
pub const FORMULA_TERMS: usize = 2_000;
/// Timing clauses, extra blows or `[let]` names in a ruleset, each.
pub const CLAUSES: usize = 100;
/// `[[trait]]` tables in one file.
pub const TRAITS: usize = 1_000;
/// Encounters in an adventure.
pub const ENCOUNTERS: usize = 300;
/// Ranks on a side.
pub const RANKS: i64 = 100;
/// Cells in a sweep, counting each ruleset.
pub const CELLS: usize = 100_000;
/// Rulesets, or values that are compared. They are all played at once, on the same dice.
pub const COMPARED: usize = 1_000;
/// Rows of results, besides those for the lengths of fights.
pub const ROWS: usize = 3_000_000;
/// Rows for the lengths of fights, supposing that each reaches its last round.
pub const LENGTH_ROWS: usize = 20_000_000;
/// Trials in one cell.
pub const TRIALS: u64 = 100_000_000_000;
/// Trials of a one-round question by default, and the most that a longer one plays on to.
pub const AUTO_TRIALS: u64 = 1_000_000;
/// Trials after which `--margin` gives up.
pub const MARGIN_TRIALS: u64 = 1_000_000_000;
/// Foes of one kind that `even` tries.
pub const EVEN_FOES: usize = 1_000;
/// Worker threads.
pub const THREADS: usize = 1_024;
/// Entries on a side whose best orders, or whose weights, are asked for.
pub const ASKED_ABOUT: usize = 30;
