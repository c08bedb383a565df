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

    let faces = |most: Option<usize>| -> Vec<String> { (1..=most.unwrap_or(0)).map(|face| face.to_string()).collect() };
    let rows = faces(panels.iter().map(|panel| panel.cells.len()).max());
    let columns = faces(all_rows().map(Vec::len).max());
    // Larger dice get a larger grid, of smaller cells.
    let side = canvas.flex(14.0, 46.0, 92.0) / (rows.len().max(columns.len()) as i32 + 6);
    let table = Table {
        columns: (column_axis, &columns),
        rows: (row_axis, &rows),
        titles: panels.iter().map(|panel| panel.title.as_str()).collect(),
        least: canvas.font.line_height() + 2,
        square: Some(side),
    };
    table.lay_out(canvas)?.draw(canvas, top, |[panel, row, column], cell| {
        // Panels may have dice of different sizes, which leaves some cells blank.
        if let Some(&category) = panels[panel].cells.get(row).and_then(|row| row.get(column)) {
            paint(canvas, category, cell);
        }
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
