//! The scenarios that ship inside the program.

use include_dir::{Dir, include_dir};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// Each built-in scenario's name and text.
pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN
        .files()
        .filter_map(|file| Some((file.path().file_name()?.to_str()?.strip_suffix(".toml")?, file.contents_utf8()?)))
}

/// A commented scenario to start from.
#[cfg(feature = "native")]
pub fn starter() -> &'static str {
    include_str!("../../data/starter.toml")
}

#[cfg(feature = "native")]
pub fn starter_adventure() -> &'static str {
    include_str!("../../data/starter-adventure.toml")
}
