//! Charts that can be posted untouched.
//!
//! A [`Chart`] holds words and figures and knows nothing of combat. [`Chart::draw`] lays it out as
//! SVG, measuring every label so that none overlaps or is cut off, and `raster` paints it.
//! The font is embedded, so a chart in the scripts that it covers gives the same bytes on every machine.

mod axis;
mod bars;
mod body;
mod canvas;
mod dice;
mod heatmap;
mod histogram;
mod legend;
mod line_labels;
mod lines;
mod numbers;
mod page;
mod palette;
mod panels;
mod ranking;
#[cfg(feature = "native")]
mod raster;
mod scale;
mod shape;
mod table;
mod text;
mod timeline;

#[cfg(all(test, feature = "native"))]
mod samples;
#[cfg(all(test, feature = "native"))]
mod tests;

use std::fmt;

pub use body::{
    Bar, Body, DicePanel, Estimate, HeatPanel, HistogramPanel, Lane, Line, LinePanel, Mark, Pair, Ranked, Span,
    SpanKind, Stack, Tick, TickKind, Unit,
};
pub use numbers::{are_far_apart, decimals_to_see, supported_decimals};

/// Everything that a chart says.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// The question that the chart answers.
    pub title: String,
    /// What is measured, under the title. May be empty.
    pub subtitle: String,
    /// What is held fixed, under that. May be empty.
    pub setting: String,
    /// Where the figures come from: ruleset, trials, seed and margin.
    pub footer: String,
    /// The figures.
    pub body: Body,
}

impl Chart {
    /// Lays the chart out and draws it.
    ///
    /// # Errors
    ///
    /// When the content cannot be read at the size asked for, or at any size.
    pub fn draw(&self, style: Style) -> Result<Picture, ChartError> {
        page::draw(self, style)
    }
}

/// A set of colours. Each is safe for colour-blind readers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Theme {
    /// Dark on white.
    #[default]
    Light,
    /// Light on near black.
    Dark,
    /// Greys only.
    Print,
}

/// The size of a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down. With 0 the picture is for a screen: as tall as it needs, and wider only if it must be.
    pub height: u32,
}

/// How a chart looks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    /// The colours.
    pub theme: Theme,
    /// An exact size. Without one, the picture is 1280 pixels wide or more, and as tall as needed.
    pub size: Option<Size>,
}

/// A drawn chart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// An `<svg>` element that stands alone as a file, or can be put inside HTML.
    pub svg: String,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// Why a chart could not be drawn, and what would mend it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChartError(pub String);

impl fmt::Display for ChartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ChartError {}
