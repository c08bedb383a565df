//! A table of figures, each on the colour of its value.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};

use super::canvas::{Canvas, Fit, Rect, Trouble};
use super::palette::{blend, ink_on};
use super::scale::{Scale, extent};
use super::table::{Edge, Table};
use super::text::{Block, widest};
use super::{Estimate, HeatPanel, Unit, axis, numbers};

/// The values of a heatmap, and the one colour scale that its panels share.
pub struct Heat<'a, 'svg> {
    canvas: &'a Canvas<'svg>,
    unit: Unit,
    panels: &'a [HeatPanel],
    scale: Scale,
    stops: &'static [RGBColor],
}

fn estimates(panels: &[HeatPanel]) -> impl Iterator<Item = Estimate> {
    panels.iter().flat_map(|panel| &panel.cells).flatten().filter_map(|cell| (*cell)?.drawable())
}

/// What a cell is coloured by: noise gets no colour.
fn shade(estimate: Estimate) -> f64 {
    if estimate.may_be_nothing() { 0.0 } else { estimate.value }
}

fn values(panels: &[HeatPanel]) -> impl Iterator<Item = f64> {
    estimates(panels).map(shade)
}

impl<'a, 'svg> Heat<'a, 'svg> {
    pub fn new(canvas: &'a Canvas<'svg>, unit: Unit, diverging: bool, panels: &'a [HeatPanel]) -> Self {
        let (low, high) = extent(values(panels));
        let (scale, stops) = if diverging {
            // Differences of under a point should not be painted as strong ones.
            let reach = high.max(-low).max(0.01);
            (Scale::new((-reach, reach), unit, 8), canvas.palette.diverging)
        } else {
            // The colours are spent on the range that there is, but a trifle is not made to look like much.
            let least = if unit == Unit::Percent { 0.05 } else { high.abs() / 20.0 };
            let low = low.min(high - least).max(low.min(0.0));
            (Scale::new((low, high.max(low + least)), unit, 5), canvas.palette.sequential)
        };
        Self { canvas, unit, panels, scale, stops }
    }

    /// Draws the colour scale beside its meaning, and returns where the table may start.
    pub fn draw_key(&self, top: i32, meaning: &str) -> i32 {
        let canvas = self.canvas;
        let overhang = self.scale.widest_tick(canvas.font) / 2;
        let width = (21 * canvas.em).min(canvas.width() / 2);
        let meaning = canvas.font.wrap(meaning, canvas.width() - width - 2 * overhang - canvas.em);
        let left = canvas.left + meaning.width + meaning.width.min(canvas.em) + overhang;
        let bar = Rect::new(left, top + canvas.em / 4, width, canvas.ems(0.8));
        // Each strip runs to the end and is painted over, so that no seams show when scaled.
        for x in (0..width).step_by((canvas.em / 4) as usize) {
            let colour = blend(self.stops, f64::from(x) / f64::from(width));
            canvas.rect(Rect { left: left + x, width: width - x, ..bar }, colour.filled());
        }
        canvas.rect(bar, canvas.palette.rule);
        let ticks = axis::across(canvas, &self.scale, width);
        ticks.notch(canvas, bar);
        let bottom = canvas.write(&meaning, (canvas.left, top), HPos::Left, canvas.palette.ink);
        bottom.max(ticks.below(canvas, bar)) + canvas.flex(0.3, 0.9, 0.9)
    }

    /// Prefers level labels, then the orientation asked for, then fuller figures.
    pub fn draw(&self, top: i32, columns: Edge, rows: Edge) -> Fit<i32> {
        let canvas = self.canvas;
        for level_only in [true, false] {
            for (swapped, terse) in [(false, false), (false, true), (true, false), (true, true)] {
                let decimals = self.decimals(terse);
                let figure = |value| self.figure(value, decimals, terse);
                let texts: Vec<_> = estimates(self.panels).map(figure).collect();
                let table = Table {
                    columns: if swapped { rows } else { columns },
                    rows: if swapped { columns } else { rows },
                    titles: self.panels.iter().map(|panel| panel.title.as_str()).collect(),
                    least: widest(&texts).max(canvas.em) + canvas.ems(0.4),
                    square: None,
                };
                let layout = table.lay_out(canvas).ok();
                if let Some(layout) = layout.filter(|layout| layout.is_level() || !level_only) {
                    return layout.draw(canvas, top, |[panel, row, column], cell| {
                        let (row, column) = if swapped { (column, row) } else { (row, column) };
                        let cells = self.panels[panel].cells.get(row);
                        let value = cells.and_then(|cells| *cells.get(column)?);
                        self.draw_cell(cell, value.and_then(Estimate::drawable), figure);
                    });
                }
            }
        }
        Err(Trouble::Cramped)
    }

    /// The narrowest cell that holds every figure in full.
    pub fn least_width(&self) -> i32 {
        let decimals = self.decimals(false);
        let texts: Vec<_> = estimates(self.panels).map(|value| self.figure(value, decimals, false)).collect();
        widest(&texts) + self.canvas.ems(0.4)
    }

    /// Gives the way to draw a cell that the caller has laid out.
    pub fn painter(&self) -> impl Fn(Rect, Option<Estimate>) {
        let decimals = self.decimals(false);
        move |cell, value| {
            self.draw_cell(cell, value.and_then(Estimate::drawable), |own| self.figure(own, decimals, false))
        }
    }

    fn draw_cell(&self, cell: Rect, value: Option<Estimate>, figure: impl Fn(Estimate) -> Block) {
        let canvas = self.canvas;
        if let Some(value) = value {
            let fill = blend(self.stops, self.scale.fraction(shade(value)));
            canvas.rect(cell, fill.filled());
            canvas.label(&figure(value), cell.centre(), HPos::Center, ink_on(fill));
        } else {
            let dash = canvas.font.line(numbers::MISSING);
            canvas.label(&dash, cell.centre(), HPos::Center, canvas.palette.muted);
        }
    }

    /// Whole percentages are easier to scan, unless they would hide the differences.
    fn decimals(&self, terse: bool) -> usize {
        let whole = match self.unit {
            Unit::Percent => numbers::are_far_apart(values(self.panels)),
            Unit::Points => terse && numbers::are_far_apart(values(self.panels)),
            Unit::Number => false,
        };
        if whole { 0 } else { numbers::decimals(values(self.panels), self.unit) }
    }

    /// A terse figure leaves its percent sign to the key.
    fn figure(&self, value: Estimate, decimals: usize, terse: bool) -> Block {
        let text = numbers::estimate(value, self.unit, decimals);
        self.canvas.font.line(if terse { text.trim_end_matches('%') } else { &text })
    }
}
