//! Panels of cells under column labels and beside row labels, for heatmaps and dice grids.

use plotters::style::text_anchor::HPos;

use super::axis::{self, Labels};
use super::canvas::{Canvas, Fit, Rect};
use super::panels::Panels;
use super::text::{Block, clean, widest};

/// With more rows than this, they are packed closer and the column labels are repeated below.
const LONG: usize = 20;

/// An axis title and its labels.
pub type Edge<'a> = (&'a str, &'a [String]);

pub struct Table<'a> {
    pub columns: Edge<'a>,
    pub rows: Edge<'a>,
    pub titles: Vec<&'a str>,
    /// The narrowest cell that holds its content.
    pub least: i32,
    /// The side of a square cell, if there is room. Without it, cells share out the width.
    pub square: Option<i32>,
}

/// Where the rows' title goes.
#[derive(PartialEq)]
enum Stub {
    /// Over row labels that are names.
    Corner,
    /// Beside row labels that are numbers, where in the corner it would seem to name the columns.
    Beside,
    /// In one line above all the panels.
    Caption,
}

pub struct Layout<'a> {
    table: &'a Table<'a>,
    grid: Panels,
    stub: Stub,
    row_title: Block,
    row_labels: Vec<Block>,
    column_labels: Labels,
    /// The room for row labels inside each panel. Without any, a row of panels shares one set.
    indent: i32,
    cell_width: i32,
}

impl Table<'_> {
    pub fn lay_out(&self, canvas: &Canvas) -> Fit<Layout<'_>> {
        let row_labels = canvas.font.wrap_all(self.rows.1, canvas.width() * 3 / 10);
        let gutter = widest(&row_labels) + canvas.em / 2;
        let short = gutter < 3 * canvas.em;
        let title_room = (gutter - canvas.em / 2).max(8 * canvas.em);
        // In the corner, the title is level with the column labels and could be taken for theirs.
        let arrow = if short || self.rows.0.is_empty() { "" } else { "\u{A0}↓" };
        let row_title = canvas.font.wrap(&format!("{}{arrow}", self.rows.0), title_room);
        let stub = match short {
            _ if self.titles.len() > 1 || row_title.lines.len() > 3 => Stub::Caption,
            true if row_title.lines.len() > self.rows.1.len() => Stub::Caption,
            true => Stub::Beside,
            false => Stub::Corner,
        };
        let (outside, indent) = match stub {
            Stub::Beside => (row_title.width + canvas.ems(0.8), gutter),
            Stub::Corner => (gutter.max(row_title.width + canvas.em / 2), 0),
            Stub::Caption if short => (0, gutter),
            Stub::Caption => (gutter, 0),
        };

        let count = self.columns.1.len() as i32;
        let words = self.columns.1.iter().map(|label| canvas.font.longest_word(label));
        let level = self.least.max(words.max().unwrap_or(0) + canvas.ems(0.4));
        let panels = |cell: i32| {
            let least = indent + (count * cell).max(7 * canvas.em);
            Panels::new(canvas, canvas.left + outside, self.titles.len(), least)
        };
        // Fewer panels in a row are better than turned labels.
        let mut grid = panels(level).or_else(|_| panels(self.least))?;
        let widest_cell = self.square.unwrap_or(level.max(9 * canvas.em)).max(self.least);
        let cell_width = ((grid.width - indent) / count).min(widest_cell);
        if grid.across == 1 && (self.titles.len() == 1 || short) {
            grid.centre((indent + count * cell_width).max(7 * canvas.em));
        }
        let label = if self.square.is_some() { Labels::counted } else { Labels::names };
        let column_labels = label(canvas, self.columns.1, count * cell_width)?;
        Ok(Layout { table: self, grid, stub, row_title, row_labels, column_labels, indent, cell_width })
    }
}

impl Layout<'_> {
    /// Whether the column labels can be read without turning one's head.
    pub fn is_level(&self) -> bool {
        !self.column_labels.upwards()
    }

    /// Calls `cell` with each panel, row and column and its rectangle, and returns the bottom.
    pub fn draw(&self, canvas: &Canvas, top: i32, cell: impl Fn([usize; 3], Rect)) -> Fit<i32> {
        let Table { columns, rows, titles, .. } = self.table;
        let (ink, muted) = (canvas.palette.ink, canvas.palette.muted);
        let heights = self.row_heights(canvas);
        let (width, height) = (self.cell_width * columns.1.len() as i32, heights.iter().sum());
        let mut head = self.column_labels.height(canvas);
        let top = if self.stub == Stub::Caption {
            let named = [("Rows", rows.0), ("Columns", columns.0)].into_iter();
            let named = named.filter(|(_, title)| !clean(title).is_empty());
            let parts: Vec<_> = named.map(|(edge, title)| format!("{edge}: {title}")).collect();
            axis::caption(canvas, &parts.join(" · "), top) + canvas.flex(0.0, 0.5, 0.5)
        } else {
            let left = self.grid.left + self.indent;
            axis::title(canvas, columns.0, (left, left + width), top) + canvas.ems(0.2)
        };
        if self.stub == Stub::Corner {
            head = head.max(self.row_title.height + canvas.ems(0.3));
        }

        self.grid.draw(canvas, top, (titles, self.indent), |panel, left, top| {
            let frame = Rect::new(left + self.indent, top + head, width, height);
            let labels_right = frame.left - canvas.em / 2;
            self.column_labels.above(canvas, frame);
            let title_at = match self.stub {
                Stub::Corner => Some((labels_right, frame.top - canvas.ems(0.3) - self.row_title.height)),
                Stub::Beside => Some((left - canvas.ems(0.8), frame.centre().1 - self.row_title.height / 2)),
                Stub::Caption => None,
            };
            if let Some(at) = title_at {
                canvas.write(&self.row_title, at, HPos::Right, muted);
            }
            let mut y = frame.top;
            for (row, (label, &height)) in self.row_labels.iter().zip(&heights).enumerate() {
                if self.indent > 0 || left == self.grid.left {
                    canvas.label(label, (labels_right, y + height / 2), HPos::Right, ink);
                }
                for column in 0..columns.1.len() {
                    let x = frame.left + column as i32 * self.cell_width;
                    cell([panel, row, column], Rect::new(x, y, self.cell_width, height).inset(1));
                }
                y += height;
            }
            Ok(if rows.1.len() > LONG { self.column_labels.below(canvas, frame) } else { y })
        })
    }

    fn row_heights(&self, canvas: &Canvas) -> Vec<i32> {
        let dense = self.row_labels.len() * self.table.titles.len() > LONG;
        let least = match self.table.square {
            Some(_) => self.cell_width,
            None if dense => canvas.flex(1.3, 1.6, 3.0),
            None => canvas.flex(1.4, 2.4, 5.0),
        };
        self.row_labels.iter().map(|label| least.max(label.height + 2)).collect()
    }
}
