//! The grid of initiative rolls.

use plotters::style::Color;

use super::canvas::{Canvas, Fit, Rect};
use super::palette::ink_on;
use super::shape::Shape;
use super::table::Table;
use super::{DicePanel, legend};

pub fn draw(
    canvas: &Canvas,
    top: i32,
    [column_axis, row_axis]: [&str; 2],
    categories: &[String],
    panels: &[DicePanel],
) -> Fit<i32> {
    let all_rows = || panels.iter().flat_map(|panel| &panel.cells);
    let entries = categories.iter().map(String::as_str).enumerate();
    let entries = entries.filter(|(category, _)| all_rows().any(|row| row.contains(category)));
    let top = legend::draw(canvas, top, entries, |category, swatch| paint(canvas, category, swatch));

    // Each size of die gets a table of its own, so that none has empty rows.
    let mut sizes: Vec<usize> = panels.iter().map(|panel| panel.cells.len()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes.into_iter().enumerate().try_fold(top, |top, (nth, size)| {
        let panels: Vec<&DicePanel> = panels.iter().filter(|panel| panel.cells.len() == size).collect();
        let faces: Vec<String> = (1..=size).map(|face| face.to_string()).collect();
        let table = Table {
            columns: (column_axis, &faces),
            rows: (row_axis, &faces),
            titles: panels.iter().map(|panel| panel.title.as_str()).collect(),
            least: canvas.font.line_height() + 2,
            // Larger dice get a larger grid, of smaller cells.
            square: Some(canvas.flex(14.0, 46.0, 92.0) / (size as i32 + 6)),
        };
        table.lay_out(canvas)?.draw(canvas, top + if nth > 0 { canvas.em } else { 0 }, |[panel, row, column], cell| {
            if let Some(&category) = panels[panel].cells[row].get(column) {
                paint(canvas, category, cell);
            }
        })
    })
}

fn paint(canvas: &Canvas, category: usize, cell: Rect) {
    let palette = canvas.palette;
    let (fill, shape) = match category {
        0 => (palette.sides[0], Shape::Circle),
        1 => (palette.neutrals[0], Shape::Equals),
        2 => (palette.sides[1], Shape::Diamond),
        _ => (palette.paper, Shape::Ring),
    };
    canvas.rect(cell, fill.filled());
    if fill == palette.paper {
        canvas.rect(cell.inset(1), palette.muted);
    }
    shape.draw(canvas, cell.centre(), (cell.width / 9).max(canvas.ems(0.22)), ink_on(fill));
}
