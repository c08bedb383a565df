//! A ranking: a bar for each average, and beside it the figures that it is the average of.

use plotters::style::text_anchor::HPos;

use super::axis::{self, Labels};
use super::canvas::{Canvas, Fit, Rect, require};
use super::heatmap::Heat;
use super::text::{Font, widest};
use super::{HeatPanel, Ranked, Unit, bars};

pub fn draw(canvas: &Canvas, top: i32, titles: [&str; 2], unit: Unit, columns: &[String], rows: &[Ranked]) -> Fit<i32> {
    let panel = [HeatPanel { title: String::new(), cells: rows.iter().map(|row| row.cells.clone()).collect() }];
    let heat = Heat::new(canvas, unit, false, &panel);
    let (least, pad) = (heat.least_width().max(3 * canvas.em), canvas.ems(0.6));
    let wide =
        |text: fn(Font, &str) -> i32| columns.iter().map(|own| least.max(text(canvas.font, own) + pad)).collect();
    // Level headings are worth some of the bars' length, but not all of it.
    let level = [Font::width, Font::longest_word].map(wide);
    let level = level.into_iter().find(|widths: &Vec<i32>| widths.iter().sum::<i32>() <= canvas.width() * 11 / 20);
    let (is_level, widths) = (level.is_some(), level.unwrap_or(vec![least; columns.len()]));
    let grid_left = canvas.right - widths.iter().sum::<i32>();
    require(grid_left > canvas.left)?;
    let lefts: Vec<i32> = widths.iter().scan(grid_left, |x, width| Some(std::mem::replace(x, *x + width))).collect();
    let headings = match is_level {
        true => Labels::over(canvas, columns, &widths),
        false => Labels::names(canvas, columns, canvas.right - grid_left)?,
    };
    let top = match columns {
        [] => top + canvas.font.line_height(),
        _ => axis::title(canvas, titles[1], (grid_left, canvas.right), top) + headings.height(canvas),
    };

    let places = canvas.bold.wrap_all(rows.iter().map(|row| &row.place), i32::MAX);
    let span =
        (canvas.left + widest(&places) + canvas.em / 2, grid_left - if columns.is_empty() { 0 } else { canvas.em / 2 });
    let averages: Vec<_> = rows.iter().map(|row| row.average?.drawable()).collect();
    let drawn = bars::grouped(canvas, top, span, unit, rows.iter().map(|row| &row.label).collect(), &averages)?;
    let title = canvas.bold.wrap(titles[0], span.1 - drawn.frame.left);
    require(title.lines.len() <= 1)?;
    canvas.write(&title, (drawn.frame.left, top - title.height - canvas.ems(0.3)), HPos::Left, canvas.palette.ink);
    headings.above(canvas, Rect::new(grid_left, top, 0, 0));
    let paint = heat.painter();
    for ((band, place), row) in drawn.bands.iter().zip(&places).zip(rows) {
        canvas.label(place, (canvas.left, band.centre().1), HPos::Left, canvas.palette.muted);
        for (cell, (&left, &width)) in row.cells.iter().zip(lefts.iter().zip(&widths)) {
            paint(Rect { left, width, ..*band }.inset(1), *cell);
        }
    }
    Ok(drawn.bottom)
}
