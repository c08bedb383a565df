//! The commands and their options.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::values;
use crate::charts::{Size, Theme};
use crate::report::{ChartKind, Format};

/// Who strikes first, and does the spell go off? Combat odds for AD&D first edition, under any
/// reading of the rules.
#[derive(Parser)]
#[command(
    name = "speedfactor",
    version,
    max_term_width = 100,
    after_help = r#"Examples:
  speedfactor matchup --weapon "long sword" --spell fireball
  speedfactor matchup --monster ogre --spell fireball --rules all
  speedfactor run weapon-vs-spell --out my-report
  speedfactor explain gnolls --dice 4,4"#
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scenario and print the odds
    #[command(after_help = r#"Examples:
  speedfactor run duel --exact
  speedfactor run duel --vary Fighter.speed=1..10 --set Mage.ac=4
  speedfactor run party-vs-gnolls --out gnoll-report"#)]
    Run(Run),
    /// One attacker against one spell, with no file
    #[command(after_help = r#"Examples:
  speedfactor matchup --weapon "long sword" --spell fireball
  speedfactor matchup --weapon dagger,mace --casting-time 1..5
  speedfactor matchup --missile "long bow" --spell sleep --rules dmg,osric2"#)]
    Matchup(Matchup),
    /// Play rulesets, files or a field's values on the same dice, and show what changes from the first
    #[command(after_help = r#"Examples:
  speedfactor compare duel --rules dmg,dmg-losing-die
  speedfactor compare duel --vary rules.casting.simultaneous_spoils=false,true
  speedfactor compare party-vs-gnolls --vary Mage.rank=1,2
  speedfactor compare party-vs-ghouls party-vs-wights"#)]
    Compare(Compare),
    /// Find a combatant's best declaration for the first round, or a whole side's best orders
    #[command(after_help = r#"Examples:
  speedfactor best party-vs-gnolls --for Mage
  speedfactor best party-vs-ghouls --for Cleric --metric any_casualty
  speedfactor best party-vs-ghouls --for Party"#)]
    Best(About),
    /// Weigh every small change to a combatant: a point of armour class, of speed factor, each spell and item
    #[command(after_help = r#"Examples:
  speedfactor worth party-vs-gnolls --for Fighter
  speedfactor worth party-vs-gnolls --for Mage --metric any_casualty --vary Mage.rank=1"#)]
    Worth(About),
    /// Find how many foes make an even fight
    #[command(after_help = r#"Examples:
  speedfactor even party-vs-ghouls --against ghouls
  speedfactor even party-vs-ghouls --against ghouls --chance 90%"#)]
    Even(Even),
    /// Tell one round or fight, event by event, with the rule that placed each
    #[command(after_help = r#"Examples:
  speedfactor explain gnolls --dice 4,4 --out gnoll-round
  speedfactor explain duel --trial 7
  speedfactor explain duel --find spell_disrupted"#)]
    Explain(Explain),
    /// Redraw the charts and reports from saved results
    #[command(after_help = "Example:\n  speedfactor chart my-report/results.parquet --theme dark --size preview")]
    Chart(Chart),
    /// Check a scenario, and print every combatant as understood
    #[command(after_help = "Example:\n  speedfactor check gnolls")]
    Check {
        /// A scenario file, a built-in scenario's name, or - for standard input
        scenario: String,
        #[command(flatten)]
        setup: Setup,
    },
    /// Write a commented starter scenario
    #[command(after_help = "Example:\n  speedfactor new my-fight")]
    New {
        /// The file to create, as NAME.toml; without it, the scenario is printed
        name: Option<String>,
        /// Write an adventure: a party, and fights in a row
        #[arg(long)]
        adventure: bool,
    },
    /// Turn stat blocks or a spreadsheet into a scenario
    #[command(after_help = "Example:\n  speedfactor import party.csv --out party.toml")]
    Import {
        /// The file, or - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// The side of those that name none
        #[arg(long)]
        side: Option<String>,
        /// Those who are the party, by name and with commas between; the rest are their foes
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        party: Vec<String>,
        /// Armour classes are ascending, though none is over 10
        #[arg(long)]
        ascending: bool,
        /// Leave out the entries that cannot be read, and import the rest
        #[arg(long)]
        skip_unreadable: bool,
        /// The file to create; without it, the scenario is printed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// List what is built in
    #[command(after_help = "Example:\n  speedfactor list rules")]
    List {
        #[arg(ignore_case = true)]
        what: Listing,
        #[arg(long, default_value = "table", ignore_case = true)]
        format: Format,
    },
    /// Print a ruleset ready to copy, a scenario, weapon, spell, potion, wand or monster; or how two rulesets differ
    #[command(
        after_help = "Examples:\n  speedfactor show dmg\n  speedfactor show dmg addict\n  speedfactor show fireball"
    )]
    Show {
        /// A name, or a ruleset's file
        name: String,
        /// A second ruleset, or the rest of the name
        other: Vec<String>,
    },
    /// Print a JSON Schema, for an editor to check files with
    #[command(after_help = "Example:\n  speedfactor schema scenario")]
    Schema {
        #[arg(default_value = "scenario")]
        of: Schema,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  speedfactor completions bash")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    Weapons,
    Missiles,
    Spells,
    Devices,
    Items,
    Monsters,
    Traits,
    Classes,
    #[value(alias = "rulesets")]
    Rules,
    Scenarios,
    /// A combatant's fields
    Fields,
    /// The names that a timing formula may use
    Names,
    Metrics,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Schema {
    #[value(alias = "scenarios")]
    Scenario,
    #[value(alias = "rules", alias = "rulesets")]
    Ruleset,
}

/// What is played.
#[derive(Args)]
#[command(next_help_heading = "The scenario")]
pub struct Setup {
    /// Rulesets by name, title or file, with commas between, or all
    #[arg(long, value_name = "NAME|FILE")]
    pub rules: Vec<String>,
    /// Change one field: distance=30, Mage.ac=4, rules.casting.spoiled_by=damage
    #[arg(long, value_name = "FIELD=VALUE", value_parser = values::assignment)]
    pub set: Vec<(String, String)>,
    /// Add the other side, from monsters or stat blocks: "6 gnolls and an ogre", "1..30 orcs", "6 orcs or 4 gnolls"
    #[arg(long, value_name = "FOES")]
    pub against: Vec<String>,
    /// Play without an ability or spell, or without all that are not simulated; the results say so
    #[arg(long, value_name = "NAME|all")]
    pub leave_out: Vec<String>,
}

/// How the odds are got and shown.
#[derive(Args)]
pub struct Odds {
    #[command(flatten)]
    pub setup: Setup,
    /// Sweep a field over a range or a comma list: Fighter.speed=1..10
    #[arg(long, value_name = "FIELD=VALUES", value_parser = values::assignment)]
    pub vary: Vec<(String, String)>,
    /// Play just so many trials: 10_000_000, 1e7 or 10M [default: 1M for one round; for a longer fight, enough for half a point]
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with_all = ["margin", "exact"], allow_hyphen_values = true, help_heading = "The odds")]
    pub trials: Option<u64>,
    /// Play until the 95% interval of every chance, and of every difference of chances, is within this: 0.05%
    #[arg(long, value_parser = values::margin, conflicts_with = "exact", allow_hyphen_values = true, help_heading = "The odds")]
    pub margin: Option<f64>,
    /// Count every way that the dice can fall, in place of sampling
    #[arg(long, help_heading = "The odds")]
    pub exact: bool,
    #[command(flatten)]
    pub dice: Dice,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
#[command(next_help_heading = "The odds")]
pub struct Dice {
    /// The same seed gives the same dice [default: 1979]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads never change a result [default: every core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// How to print
    #[arg(long, default_value = "table", ignore_case = true)]
    pub format: Format,
    /// Also write the data, charts and reports into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// In place of the scenario's title
    #[arg(long, allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Pixels, as in 1600x900, or preview for 1200x630
    #[arg(long, value_parser = values::size)]
    pub size: Option<Size>,
    /// light, dark or print
    #[arg(long, default_value = "light", value_parser = values::theme)]
    pub theme: Theme,
}

/// What a chart is of.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Subject {
    /// The figure to lead with, and perhaps whose: spell_disrupted, wins:Party
    #[arg(long)]
    pub metric: Option<String>,
    /// Draw this chart in place of the usual ones
    #[arg(long, ignore_case = true, value_name = "KIND")]
    pub chart: Option<ChartKind>,
    /// Print every figure and every row, in place of tables that fit a screen
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Run {
    /// A scenario file, a built-in scenario's name, or - for standard input
    pub scenario: String,
    #[command(flatten)]
    pub odds: Odds,
}

#[derive(Args)]
pub struct Compare {
    /// A scenario as for `run`; then any others to compare with it, or house rules to play it under
    #[arg(required = true, value_name = "SCENARIO")]
    pub files: Vec<String>,
    #[command(flatten)]
    pub odds: Odds,
}

#[derive(Args)]
pub struct About {
    /// A combatant, or a whole side
    #[arg(long = "for", value_name = "NAME")]
    pub who: String,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Even {
    /// Other odds than even: 90%
    #[arg(long, value_parser = values::chance)]
    pub chance: Option<f64>,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Matchup {
    /// The attacker's weapon: a name, a comma list, or all
    #[arg(long, allow_hyphen_values = true)]
    pub weapon: Option<String>,
    /// A missile weapon instead
    #[arg(long)]
    pub missile: Option<String>,
    /// A speed factor, a list, or a range such as 1..10
    #[arg(long, allow_hyphen_values = true)]
    pub speed: Option<String>,
    /// An attacker from the bestiary
    #[arg(long)]
    pub monster: Option<String>,
    /// An attacker's stat block
    #[arg(long, value_name = "TEXT")]
    pub statblock: Option<String>,
    /// The spell: a name, a comma list, or all
    #[arg(long)]
    pub spell: Option<String>,
    /// Segments, a list, or a range such as 1..10
    #[arg(long, value_name = "SEGMENTS", allow_hyphen_values = true)]
    pub casting_time: Option<String>,
    /// The caster's class, for a spell that several classes have
    #[arg(long)]
    pub class: Option<String>,
    /// The caster's level, a list or a range [default: the lowest that can cast the spells]
    #[arg(long, allow_hyphen_values = true)]
    pub level: Option<String>,
    /// Feet between the two, a list or a range [default: within reach]
    #[arg(long, value_name = "FEET", allow_hyphen_values = true)]
    pub distance: Option<String>,
    #[command(flatten)]
    pub odds: Odds,
}

#[derive(Args)]
pub struct Explain {
    /// A scenario file, a built-in scenario's name, or - for standard input
    pub scenario: String,
    /// A round's initiative dice, sides in the order they first appear: 5,2. Repeat for later rounds
    #[arg(long = "dice", value_name = "A,B", value_parser = values::dice, conflicts_with_all = ["trial", "find"])]
    pub rounds: Vec<values::Faces>,
    /// The surprise dice: 6,2
    #[arg(long, value_name = "A,B", value_parser = values::dice, requires = "rounds")]
    pub surprise_dice: Option<values::Faces>,
    /// Replay this trial of the run, counted from 1, with all its rolls [default: 1]
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with = "find")]
    pub trial: Option<u64>,
    /// Replay the first trial in which this happened: spell_disrupted, wins:Orcs
    #[arg(long, value_name = "METRIC")]
    pub find: Option<String>,
    #[command(flatten)]
    pub setup: Setup,
    #[command(flatten)]
    pub dice: Dice,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Chart {
    /// A results.parquet or results.csv, or the folder that holds them; charts go beside it unless --out is given
    pub results: PathBuf,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}
