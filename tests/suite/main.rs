//! The tests that see the crate as its users do. They are one program, since linking is slow.

mod accounts;
mod answers;
mod battlefield;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod coverage;
mod errors;
mod fights;
mod format_1;
mod house_rules;
mod importing;
mod items;
mod manual;
mod messages;
mod options;
mod precision;
mod properties;
mod questions;
mod reports;
mod statistics;
mod support;
mod sweeps;
mod typing;
#[cfg(target_os = "linux")]
mod waiting;
mod withholding;
