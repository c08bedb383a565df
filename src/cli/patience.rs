//! Showing that long work is going on.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Work shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);
const WHOLE: u64 = 1_000_000;

/// Whether a file is what the user is about to type or paste.
pub fn is_typed(file: impl AsRef<Path>) -> bool {
    file.as_ref() == Path::new("-") && std::io::stdin().is_terminal()
}

/// Reads a file, without drawing over anything that is being typed.
pub fn watch_reading<T>(file: impl AsRef<Path>, read: impl FnOnce() -> T) -> T {
    if is_typed(file) { read() } else { watch("reading", |_| read()) }
}

/// Does some work, which may tell the share of it that is done. Until it does, only the time is shown.
pub fn watch<T>(doing: &'static str, work: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
    let (done, (working, finished)) = (&AtomicU64::new(0), mpsc::channel::<()>());
    let style = |template| ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let goes_on = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(PATIENCE) {
                return;
            }
            let bar = ProgressBar::new(WHOLE).with_style(style("{spinner} {msg}, {elapsed}")).with_message(doing);
            while goes_on(TICK) {
                let (was_untold, position) = (bar.position() == 0, done.load(Ordering::Relaxed));
                bar.set_position(position);
                if was_untold && position > 0 {
                    bar.set_style(style("{bar:40} {percent}%, {eta} to go"));
                    // The time left is judged from here on, not from this first leap.
                    bar.reset_eta();
                }
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let outcome = work(&|share| _ = done.fetch_max((share * WHOLE as f64) as u64, Ordering::Relaxed));
        drop(working);
        outcome
    })
}
