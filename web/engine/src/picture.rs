//! Charts, for the screen or for a file.

use serde::{Deserialize, Serialize};
use speedfactor::{Drawing, Size, Style, Theme};
use tsify::Tsify;

#[derive(Clone, Copy, Deserialize, Tsify)]
pub struct ChartStyle {
    dark: bool,
    /// The pixels that there is room for; without them, a chart is drawn as the program draws it.
    width: Option<u32>,
}

impl From<ChartStyle> for Style {
    fn from(ChartStyle { dark, width }: ChartStyle) -> Self {
        Self {
            theme: if dark { Theme::Dark } else { Theme::Light },
            size: width.map(|width| Size { width, height: 0 }),
        }
    }
}

#[derive(Serialize, Tsify)]
pub struct Chart {
    name: String,
    alt: String,
    svg: String,
    width: u32,
    height: u32,
}

impl From<Drawing> for Chart {
    fn from(Drawing { name, alt, picture }: Drawing) -> Self {
        Self { name, alt, svg: picture.svg, width: picture.width, height: picture.height }
    }
}
