//! `new` and `import`: the commands that write a scenario.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{print, remark, tell_notes};
use crate::error::{Error, Fault, Place, Result};
use crate::input::{self, Node, Note, Table};
use crate::{import, scenario};

pub fn new(name: Option<&str>) -> Result<()> {
    let path = name.filter(|name| *name != "-").map(|name| {
        PathBuf::from(if name.to_lowercase().ends_with(".toml") { name.to_owned() } else { format!("{name}.toml") })
    });
    deliver(scenario::starter(), path.as_deref())
}

pub fn import(file: &Path, side: Option<&str>, out: Option<&Path>) -> Result<()> {
    if file == Path::new("-") && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        remark("Paste stat blocks, then press Ctrl-D on an empty line (Ctrl-Z and Enter on Windows).");
    }
    let source = Arc::new(input::read(&*input::default_files(), file)?);
    let fault = |error: import::ImportError| {
        error.line.map_or(Place::Nowhere, |line| Place::line(&source, line)).fault(error.message, error.mend)
    };
    let roster = import::roster(&source.text)
        .map_err(|errors| Error::Input(errors.into_iter().take(1000).map(fault).collect()))?;
    let mut text =
        "# Take the # off a line to use it.\n# rounds = \"all\"\n# distance = 60\n# morale = true\n".to_owned();
    let (mut notes, mut names, mut sides) = (Vec::new(), rustc_hash::FxHashMap::<String, usize>::default(), Vec::new());
    for (_, imported) in roster {
        let mut table = Table::default();
        let stand_in = imported
            .fields
            .iter()
            .find(|(field, _)| ["name", "monster", "class"].contains(field))
            .and_then(|(_, value)| value.as_str());
        let has_class = imported.fields.iter().any(|(field, _)| *field == "class");
        table.set("name", Node::text(stand_in.unwrap_or("Combatant"), &Place::Nowhere));
        table.set("side", Node::text(side.unwrap_or(if has_class { "Party" } else { "Monsters" }), &Place::Nowhere));
        imported.fields.iter().for_each(|(field, value)| table.set(field, Node::from_toml(value, &Place::Nowhere)));
        let typed = table.scalar("name").unwrap_or_default();
        let nth = *names.entry(typed.to_lowercase()).and_modify(|count| *count += 1).or_insert(1);
        let name = if nth == 1 { typed } else { format!("{typed} ({nth})") };
        table.set("name", Node::text(&name, &Place::Nowhere));
        sides.extend(table.scalar("side").map(|side| side.to_lowercase()));
        let comments: String =
            imported.notes.iter().map(|note| format!("# {}\n", note.replace(char::is_control, " "))).collect();
        text += &format!("\n[[combatant]]\n{}{comments}", table.to_toml());
        notes.extend(imported.notes.iter().map(|note| Note::new(&name, note)));
        if side.is_none() && imported.fields.iter().all(|(field, _)| *field != "side") {
            notes.push(Note::new(
                "",
                "no side was given, so those with a class are the Party and the rest are Monsters",
            ));
        }
    }
    sides.sort_unstable();
    sides.dedup();
    match sides.len() {
        1 => notes.push(Note::new(
            "",
            "everyone is on one side: add the other to the file, or run it with --against \"6 orcs\"",
        )),
        2 => {}
        _ => notes.push(Note::new(
            "",
            format!(
                "there are {} sides ({}), and a fight has two: change a `side` before running it",
                sides.len(),
                sides.join(", ")
            ),
        )),
    }
    tell_notes(&Note::gather(&notes));
    deliver(&text, out)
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
