//! `new` and `import`: the commands that write a scenario.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::patience::{is_typed, watch};
use super::{print, remark, tell_notes};
use crate::error::{Error, Fault, Result};
use crate::input::{self, Note};
use crate::{import, scenario};

pub fn new(name: Option<&str>, is_an_adventure: bool) -> Result<()> {
    let path = name.filter(|name| *name != "-").map(|name| {
        PathBuf::from(if name.to_lowercase().ends_with(".toml") { name.to_owned() } else { format!("{name}.toml") })
    });
    deliver(if is_an_adventure { scenario::starter_adventure() } else { scenario::starter() }, path.as_deref())
}

pub fn import(file: &Path, options: &import::Options, out: Option<&Path>) -> Result<()> {
    if is_typed(file) {
        remark("Paste stat blocks, then press Ctrl-D on an empty line (Ctrl-Z and Enter on Windows).");
    }
    let (name, bytes) = input::read_bytes(&*input::default_files(), file)?;
    let written = watch("reading", |_| import::scenario(&name, &bytes, options))?;
    tell_notes(&Note::gather(&written.notes));
    // These come last, where they will be seen.
    if !written.not_simulated.is_empty() {
        remark("These could change a fight, and are not simulated:");
        Note::gather(&written.not_simulated)
            .iter()
            .for_each(|line| remark(&format!("  {}", line.to_string().replace(char::is_control, " "))));
    }
    deliver(&written.text, out)
}

/// Prints a scenario, or writes it to a file that does not yet exist.
fn deliver(text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return print(text) };
    let written = std::fs::File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(path))));
    match written.map_err(|why| why.kind()) {
        Ok(()) => {
            remark(&format!("wrote {0}; try `speedfactor check {0}`", path.display()));
            Ok(())
        }
        Err(ErrorKind::AlreadyExists) => {
            Err(Fault::new(format!("{} already exists", path.display()), "it was left as it is: choose another name")
                .into())
        }
        Err(ErrorKind::NotFound) => Err(Fault::new(
            format!("the folder of {} does not exist", path.display()),
            "create it, or choose another name",
        )
        .into()),
        Err(why) => Err(Error::Failed(format!("{} cannot be written: {why}", path.display()))),
    }
}
