//! Reading what users type: a file becomes a tree of values that remember their places, and a
//! [`Reader`] turns the values into typed ones while gathering every fault.

mod fields;
mod note;
mod parse;
mod reader;
mod tree;

use std::io::Read;
use std::path::Path;

pub use fields::{Field, Kind, schema};
pub use note::Note;
pub use parse::parse;
pub use reader::{Findings, Reader};
pub use tree::{Entry, Node, Table, Value, quoted};

use crate::error::{Fault, Result, Source, plainly};
use crate::limits;
use crate::names::thousands;

/// Reads a text file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Source> {
    let stdin = path == Path::new("-");
    let name = if stdin { "standard input".to_owned() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let mut fill = |from: &mut dyn Read| from.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes);
    let outcome = if stdin {
        fill(&mut std::io::stdin())
    } else {
        std::fs::File::open(path).and_then(|mut file| fill(&mut file))
    };
    let size = outcome.map_err(|why| {
        Fault::new(format!("{name} cannot be read: {}", plainly(&why)), "check the file's name and folder")
    })?;
    if size as u64 > limits::FILE_BYTES {
        let cause = format!("{name} is past the limit of {} bytes", thousands(limits::FILE_BYTES));
        return Err(
            Fault::new(cause, "check that it is the right file; `count` makes a large group in one line").into()
        );
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => {
            Ok(Source { name, text: text.replace("\r\n", "\n").replace('\r', "\n") })
        }
        _ => Err(Fault::new(
            format!("{name} is not UTF-8 text"),
            "save it again with the encoding UTF-8; in a spreadsheet, choose \"CSV UTF-8\"",
        )
        .into()),
    }
}
