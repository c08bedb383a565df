//! How well default play plays, on fights drawn from a seed: `cargo bench --bench regret -- --help`.

mod draw;
mod endings;
mod fight;
mod gifts;
mod kits;
mod regret;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use draw::Deck;
use fight::{FOES, Fight, PARTY};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// How much the best single order adds to default play
    Regret,
    /// Whether one more spell, item, ally or hit point makes a side worse
    Gifts,
    /// Whether fights end
    Endings,
}

/// Measures default play, and fails if it misses its mark.
#[derive(Parser)]
struct Arguments {
    mode: Mode,
    /// A fight is known by the seed and its number, however many are drawn
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 35)]
    fights: u64,
    /// Trials for each figure; a doubtful one has ten times as many
    #[arg(long, default_value_t = 3000)]
    trials: u64,
    /// Draw foes that have spells, breath or missiles, and measure their regret
    #[arg(long)]
    monsters: bool,
    /// Take the fights as they are drawn, and do not make them even
    #[arg(long)]
    as_drawn: bool,
    /// Play the scenarios in this folder, and draw none. Their sides are Party and Foes, and one group is called Foes
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Write each fight that is listed to this folder, as a scenario
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    match measure(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

/// Whether default play meets its mark.
fn measure(arguments: &Arguments) -> Result<bool> {
    let &Arguments { mode, seed, trials, monsters, .. } = arguments;
    let keep = arguments.keep.as_deref();
    // A side that is sure to win or to lose has nothing to regret, and nothing to lose by a gift.
    let is_evened = mode != Mode::Endings && !arguments.as_drawn;
    let fights: Vec<Fight> = match &arguments.from {
        Some(folder) => {
            let evened = |fight: Fight| Ok(if is_evened { fight.evened(trials)?.0 } else { fight });
            Fight::all_in(folder)?.into_iter().map(evened).collect::<Result<_>>()?
        }
        None => {
            (1..=arguments.fights).map(|nth| Deck::new(seed, nth).fight(monsters, is_evened)).collect::<Result<_>>()?
        }
    };
    if fights.is_empty() {
        return Err("there are no fights to play".into());
    }
    match mode {
        Mode::Regret => regret::measure(&fights, if monsters { FOES } else { PARTY }, trials, keep),
        Mode::Gifts => gifts::measure(&fights, seed, trials, keep),
        Mode::Endings => endings::measure(&fights, trials, keep),
    }
}
