//! The command line. Results go to standard output, and notes and progress to standard error.

mod arguments;
mod check;
mod choices;
mod explain;
mod import;
mod inputs;
mod lookup;
mod odds;
mod patience;
mod values;

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, Result, plainly};
use crate::{input, rules, scenario};
use arguments::{Cli, Command, Schema};

/// Runs the program: 0 on success, 2 for bad input, and 1 for anything else.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    // Ctrl-C stops the program at once, except while a report's files are being moved into place.
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        drop(signal_hook::flag::register_conditional_default(signal, crate::report::MAY_STOP.clone()));
    }
    match dispatch(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            remark(&error.to_string());
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}

fn dispatch(command: Command) -> Result<()> {
    match command {
        Command::Run(run) => odds::run(&run),
        Command::Compare(compare) => odds::compare(&compare),
        Command::Best(best) => odds::best(&best),
        Command::Worth(worth) => odds::worth(&worth),
        Command::Even(even) => odds::even(&even),
        Command::Matchup(matchup) => odds::matchup(&matchup),
        Command::Chart(chart) => odds::chart(&chart),
        Command::Explain(explain) => explain::explain(&explain),
        Command::Check { scenario, setup } => check::check(&scenario, &setup),
        Command::New { name, adventure } => import::new(name.as_deref(), adventure),
        Command::Import { file, side, party, ascending, skip_unreadable, out } => {
            import::import(&file, &crate::import::Options { side, party, ascending, skip_unreadable }, out.as_deref())
        }
        Command::List { what, format } => print(&lookup::list(what)?.render(format)),
        Command::Show { name, other } => {
            print(&lookup::show(&name, Some(other.join(" ")).filter(|rest| !rest.is_empty()).as_deref())?)
        }
        Command::Schema { of: Schema::Scenario } => {
            print(&format!("{:#}\n", input::schema("speedfactor scenario", scenario::FIELDS)))
        }
        Command::Schema { of: Schema::Ruleset } => {
            print(&format!("{:#}\n", input::schema("speedfactor ruleset", rules::FIELDS)))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "speedfactor", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

fn print(text: &str) -> Result<()> {
    print_from(text.as_bytes())
}

/// A reader that has stopped listening, as `head` does, is no failure.
fn print_from(mut text: impl Read) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match std::io::copy(&mut text, &mut out).and_then(|_| out.flush()) {
        Err(why) if why.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("the output cannot be written: {}", plainly(&why))))
        }
        _ => Ok(()),
    }
}

fn remark(text: &str) {
    // There is nowhere left to report a failure to report.
    drop(writeln!(std::io::stderr(), "{text}"));
}

fn tell_notes(notes: &[impl ToString]) {
    notes.iter().for_each(|note| remark(&format!("note: {}", note.to_string().replace(char::is_control, " "))));
}

fn tell_written(folder: &Path, paths: &[PathBuf]) {
    let names: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(folder).ok()?.to_str()).collect();
    remark(&format!("wrote to {}: {}", folder.display(), names.join(", ")));
    if names.contains(&"chart.png") {
        remark(&format!("the one to post is {}", folder.join("chart.png").display()));
    }
}
