//! The surface that charts draw on: a plotters drawing area, a text size and a palette.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::palette::Palette;
use super::text::{Block, Font};

pub type Point = (i32, i32);

/// A part of the canvas on which plotters turns values into pixels.
pub type Plot<'a> = DrawingArea<SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Why an attempt to draw was given up.
#[derive(Debug)]
pub enum Trouble {
    /// The content needs more room, or smaller text.
    Cramped,
    /// Plotters refused.
    Backend(String),
}

pub type Fit<T> = Result<T, Trouble>;

pub fn require(fits: bool) -> Fit<()> {
    if fits { Ok(()) } else { Err(Trouble::Cramped) }
}

#[derive(Debug, Clone, Copy)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, width, height }
    }

    pub fn right(self) -> i32 {
        self.left + self.width
    }

    pub fn bottom(self) -> i32 {
        self.top + self.height
    }

    pub fn centre(self) -> Point {
        (self.left + self.width / 2, self.top + self.height / 2)
    }

    /// The x that lies `fraction` of the way across.
    pub fn x(self, fraction: f64) -> i32 {
        self.left + (f64::from(self.width) * fraction).round() as i32
    }

    /// The y that lies `fraction` of the way up.
    pub fn y(self, fraction: f64) -> i32 {
        self.bottom() - (f64::from(self.height) * fraction).round() as i32
    }

    pub fn inset(self, by: i32) -> Self {
        Self::new(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)
    }
}

/// The choices that are varied until a chart fits its page.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    pub width: i32,
    /// The size of ordinary text, which every other length follows.
    pub em: i32,
    /// 0 packs the chart as tightly as can be read, 1 is natural, and 2 is the loosest.
    pub stretch: f64,
}

pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    refusal: RefCell<Option<String>>,
    stretch: f64,
    pub palette: &'static Palette,
    pub em: i32,
    pub font: Font,
    pub bold: Font,
    /// The edges inside the margins.
    pub left: i32,
    pub right: i32,
}

impl<'a> Canvas<'a> {
    /// Runs `draw`, and returns its result with the SVG elements that it made.
    pub fn record<T>(
        setting: Setting,
        palette: &'static Palette,
        draw: impl FnOnce(&Canvas) -> Fit<T>,
    ) -> Fit<(T, String)> {
        // The height is only known afterwards, so the page writes its own root element.
        const BOTTOMLESS: u32 = 1 << 28;
        let Setting { width, em, stretch } = setting;
        let mut svg = String::new();
        let backend = SVGBackend::with_string(&mut svg, (width as u32, BOTTOMLESS));
        let canvas = Canvas {
            area: backend.into_drawing_area(),
            refusal: RefCell::default(),
            stretch,
            palette,
            em,
            font: Font::regular(em),
            bold: Font::bold(em),
            left: width / 32,
            right: width - width / 32,
        };
        let result = draw(&canvas)?;
        if let Some(reason) = canvas.refusal.take() {
            return Err(Trouble::Backend(reason));
        }
        drop(canvas);
        let inside = svg.split_once('\n').map_or("", |(_root, rest)| rest);
        Ok((result, inside.trim_end_matches("</svg>\n").to_owned()))
    }

    pub fn width(&self) -> i32 {
        self.right - self.left
    }

    pub fn ems(&self, count: f64) -> i32 {
        (f64::from(self.em) * count).round() as i32
    }

    /// A height, given in ems, that gives way when the picture's size is fixed.
    pub fn flex(&self, tight: f64, natural: f64, loose: f64) -> i32 {
        let end = if self.stretch < 1.0 { tight } else { loose };
        self.ems(natural + (end - natural) * (self.stretch - 1.0).abs())
    }

    /// The width of a line that carries data.
    pub fn stroke(&self) -> u32 {
        self.ems(0.16).max(2) as u32
    }

    /// The width of a grid line or an outline.
    pub fn hairline(&self) -> u32 {
        self.ems(0.08).max(1) as u32
    }

    pub fn plot(&self, frame: Rect, x: Range<f64>, y: Range<f64>) -> Plot<'a> {
        let pixels = (frame.left..frame.right(), frame.bottom()..frame.top);
        self.area.apply_coord_spec(Cartesian2d::new(x, y, pixels))
    }

    /// Draws elements whose coordinates are values.
    pub fn series<E>(&self, plot: &Plot<'a>, elements: impl IntoIterator<Item = E>)
    where
        for<'e> &'e E: PointCollection<'e, (f64, f64)>,
        E: Drawable<SVGBackend<'a>>,
    {
        for element in elements {
            self.check(plot.draw(&element));
        }
    }

    pub fn rect(&self, rect: Rect, style: impl Into<ShapeStyle>) {
        if rect.width > 0 && rect.height > 0 {
            let corners = [(rect.left, rect.top), (rect.right(), rect.bottom())];
            self.check(self.area.draw(&Rectangle::new(corners, style)));
        }
    }

    pub fn path(&self, points: impl Into<Vec<Point>>, colour: RGBColor, width: u32) {
        self.check(self.area.draw(&PathElement::new(points, colour.stroke_width(width))));
    }

    /// A grid line or an axis.
    pub fn rule(&self, from: Point, to: Point, colour: RGBColor) {
        self.path([from, to], colour, self.hairline());
    }

    pub fn polygon(&self, points: impl Into<Vec<Point>>, fill: RGBColor) {
        self.check(self.area.draw(&Polygon::new(points, fill)));
    }

    pub fn circle(&self, centre: Point, radius: i32, style: ShapeStyle) {
        self.check(self.area.draw(&Circle::new(centre, radius, style)));
    }

    /// Writes a block whose middle is at `y`.
    pub fn label(&self, block: &Block, (x, y): Point, align: HPos, colour: RGBColor) {
        self.write(block, (x, y - block.height / 2), align, colour);
    }

    /// Writes a block down from `top`, and returns its bottom.
    pub fn write(&self, block: &Block, (x, top): Point, align: HPos, colour: RGBColor) -> i32 {
        let style = text_style(block.font, align, colour);
        for (line, offset) in lines(block) {
            self.check(self.area.draw_text(line, &style, (x, top + offset)));
        }
        top + block.height
    }

    /// Writes a block turned to read upwards, centred on `x`. `align` picks the end that is at `y`.
    pub fn write_upwards(&self, block: &Block, (x, y): Point, align: HPos, colour: RGBColor) {
        let style = text_style(block.font, align, colour).transform(FontTransform::Rotate270);
        for (line, offset) in lines(block) {
            self.check(self.area.draw_text(line, &style, (x - block.height / 2 + offset, y)));
        }
    }

    /// Keeps the first refusal for the end, so that layout code need not check each stroke.
    fn check(&self, drawn: Result<(), impl Display>) {
        if let Err(error) = drawn {
            self.refusal.borrow_mut().get_or_insert(error.to_string());
        }
    }
}

fn text_style(font: Font, align: HPos, colour: RGBColor) -> TextStyle<'static> {
    font.for_svg().color(&colour).pos(Pos::new(align, VPos::Center))
}

/// Each line, with the distance from the top of the block to its anchor.
fn lines(block: &Block) -> impl Iterator<Item = (&String, i32)> {
    let height = block.font.line_height();
    // Plotters centres the small letters; digits and capitals sit better a little lower.
    let first = height / 2 + block.font.size / 11;
    block.lines.iter().zip((0..).map(move |i| first + i * height))
}
