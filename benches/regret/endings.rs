//! Endings: no fight should run on to the limit of rounds.

use std::path::Path;

use speedfactor::Metric;

use crate::Result;
use crate::fight::{Fight, figure};

const MOST_UNFINISHED: f64 = 0.001;

pub fn measure(fights: &[Fight], trials: u64, keep: Option<&Path>) -> Result<bool> {
    let mut endless = 0;
    for fight in fights {
        let share = |trials| figure(&fight.play(trials)?, Metric::Unfinished, "");
        let mut unfinished = share(trials)?;
        if unfinished > 0.0 && unfinished < 5.0 * MOST_UNFINISHED {
            unfinished = share(10 * trials)?;
        }
        if unfinished > MOST_UNFINISHED {
            let finding = format!("{}: {:.2}% unfinished", fight.in_brief(), 100.0 * unfinished);
            println!("{finding}");
            fight.keep(keep, "", &finding)?;
            endless += 1;
        }
    }
    println!("{endless} of {} fights are over {}% unfinished (at most 0)", fights.len(), 100.0 * MOST_UNFINISHED);
    Ok(endless == 0)
}
