//! Reading what users type: a file becomes a tree of values that remember their places, and a
//! [`Reader`] turns the values into typed ones while gathering every fault.

#[cfg(feature = "native")]
mod disk;
mod fields;
mod files;
mod key;
mod note;
pub mod numbers;
mod other_names;
mod parse;
mod reader;
mod tree;

#[cfg(feature = "native")]
pub use fields::schema;
pub use fields::{Field, Kind};
#[cfg(feature = "native")]
pub use files::read_bytes;
pub use files::{Files, decode, default_files, find, read, with_house_rule};
pub use key::Key;
pub use note::{Note, Weight};
pub use parse::{parse, straightened};
pub use reader::{Findings, Reader};
pub use tree::{Entry, Node, Table, Value, quoted};
