//! Long work: what is shown meanwhile, and what is found out beforehand.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{Desk, assert_mentions};

/// Only so that a test that fails also ends.
const GIVE_UP: Duration = Duration::from_secs(120);

/// A shell's command line on a terminal, which util-linux's `script` provides.
struct Terminal {
    script: Child,
    written: Receiver<Vec<u8>>,
    shown: Vec<u8>,
}

impl Terminal {
    fn run(desk: &Desk, line: &str) -> Self {
        let mut script = Command::new("script")
            .args(["--quiet", "--command", line, "/dev/null"])
            .envs([("SPEEDFACTOR", env!("CARGO_BIN_EXE_speedfactor")), ("TERM", "xterm"), ("SHELL", "/bin/sh")])
            .current_dir(desk.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("`script` is installed");
        let (mut screen, (sender, written), mut block) = (script.stdout.take().unwrap(), mpsc::channel(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(length @ 1..) = screen.read(&mut block) {
                drop(sender.send(block[..length].to_vec()));
            }
        });
        Self { script, written, shown: Vec::new() }
    }

    fn press(&mut self, keys: &str) {
        drop(self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()));
    }

    /// All that has been shown by the time that some text is.
    fn wait_for(&mut self, text: &str) -> String {
        let started = std::time::Instant::now();
        loop {
            let shown = String::from_utf8_lossy(&self.shown).into_owned();
            if shown.contains(text) {
                return shown;
            }
            let more = self.written.recv_timeout(GIVE_UP.saturating_sub(started.elapsed()));
            self.shown.extend(more.unwrap_or_else(|_| panic!("\"{text}\" is not in:\n{shown}")));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // The terminal closes with it, which hangs up on the command.
        drop(self.script.kill());
        drop(self.script.wait());
    }
}

#[test]
fn work_of_unknown_length_shows_a_spinner_that_is_wiped_before_the_answer() {
    let desk = Desk::new();
    desk.run("new fight");
    for (command, answer) in
        [("check -", "The scenario is sound"), ("explain -", "Rules: "), ("run - --trials 9", "Rules: ")]
    {
        // The scenario is held back until Enter is pressed.
        let mut terminal = Terminal::run(&desk, &format!("(read key; cat fight.toml) | \"$SPEEDFACTOR\" {command}"));
        terminal.wait_for("reading, ");
        terminal.press("\n");
        let shown = terminal.wait_for(answer);
        assert_mentions(shown.rsplit("reading, ").next().unwrap(), &["\x1b[2K", answer]);
    }
}

#[test]
fn a_long_run_shows_the_time_that_is_left() {
    let desk = Desk::new();
    Terminal::run(&desk, "\"$SPEEDFACTOR\" run duel --trials 100000M --threads 1").wait_for(" to go");
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_run() {
    let desk = Desk::new();
    // Permissions would not stop the superuser.
    std::os::unix::fs::symlink("unplugged/drive", desk.path("link")).unwrap();
    // Each would be refused as bad input once it was begun.
    for line in ["run duel --vary Mage.ac=99", "explain duel --find wins:Nobody"] {
        desk.refused(&format!("{line} --out sound"));
        for folder in ["link/out", &"x".repeat(300)] {
            let output = desk.command(&format!("{line} --out {folder}")).output().unwrap();
            assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot be written to"]);
            assert_eq!(output.status.code(), Some(1));
        }
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1, "trying a folder leaves nothing");
}
