//! Who strikes first, and does the spell go off? Combat odds for AD&D first edition, under any
//! reading of the rules.
//!
//! A [`Study`] is a scenario with the rulesets to play it under. Running it gives [`Results`]:
//! a polars frame that can be printed, charted and saved.
//!
//! ```
//! use speedfactor::{Matchup, Metric, Study};
//!
//! let matchup = Matchup { weapon: Some("long sword".into()), spell: Some("fireball".into()), ..Matchup::default() };
//! let results = Study::matchup(&matchup)?.run()?;
//!
//! // The sword comes first on 21 throws in 36, and hits on 11 faces in 20.
//! let lost = results.get(Metric::SpellDisrupted, "Mage").unwrap();
//! assert_eq!(lost.exact, Some((77, 240)));
//! assert!((lost.estimate.value - 77.0 / 240.0).abs() < 0.002);
//! # Ok::<(), speedfactor::Error>(())
//! ```
//!
//! A scenario of your own starts as a [`Draft`], and a house rule as a [`Ruleset`]:
//!
//! ```
//! use speedfactor::{Draft, Format, Layout, Method, Ruleset, Study};
//!
//! let house = Ruleset::parse("house", "extends = 'dmg'\ncasting.simultaneous_spoils = true")?;
//! let study = Study::new(Draft::load("duel")?)?
//!     .rulesets(vec![Ruleset::load("dmg")?, house])
//!     .vary("Fighter.speed", "2..7")?
//!     .method(Method::Exact)
//!     .compare()?;
//! let results = study.run()?;
//!
//! # #[cfg(feature = "native")]
//! assert!(results.frame().column("difference").is_ok());
//! println!("{}", results.render(Format::Markdown, &Layout::default())?);
//! # Ok::<(), speedfactor::Error>(())
//! ```
//!
//! # Features
//!
//! The default feature, `native`, adds the polars frame with its Parquet, the file
//! system, PNG and the command line. Without it the library compiles for `wasm32-unknown-unknown`:
//! results are [`Results::rows`], charts are SVG from [`Results::charts`] and [`Replay::timelines`],
//! and a caller supplies any [`Files`] of its own.

pub mod catalogue;
mod charts;
#[cfg(feature = "native")]
#[doc(hidden)]
pub mod cli;
mod dice;
mod engine;
mod error;
mod formula;
mod import;
mod input;
pub mod limits;
mod message;
mod names;
mod report;
mod results;
mod rules;
mod scenario;
mod sides;
mod simulate;
mod tables;

pub use charts::{Picture, Size, Style, Theme};
pub use engine::Metric;
pub use error::{Error, Fault, Result};
pub use import::{Options as ImportOptions, Written, scenario as import_roster};
pub use input::{Files, straightened};
pub use message::{Interface, List, Message, Remedy};
pub use names::{folded as folded_name, same as same_name, unused as unused_name};
pub use report::{
    Change, ChartKind, Drawing, Entry, Format, Layout, LineKind, Page, Passage, Replay, Table, Told, Whereabouts,
};
pub use results::{Results, Row, RowRef};
pub use rules::Ruleset;
pub use scenario::{Draft, Matchup, Options as NamedOptions};
pub use simulate::{DiceGrid, Estimate, Focus, Method, Order, Selection, Share, Study};
