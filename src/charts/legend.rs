//! A row of swatches and names, which wraps.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Rect};

/// Names each entry beside a swatch that `paint` draws, and returns where the chart may start.
pub fn draw<'a, T>(
    canvas: &Canvas,
    top: i32,
    entries: impl IntoIterator<Item = (T, &'a str)>,
    paint: impl Fn(T, Rect),
) -> i32 {
    let side = canvas.font.line_height();
    let indent = side + canvas.ems(0.4);
    let (mut x, mut y, mut bottom) = (canvas.left, top, top);
    for (key, name) in entries {
        let name = canvas.font.wrap(name, canvas.width() - indent);
        if x + indent + name.width > canvas.right {
            (x, y) = (canvas.left, bottom + canvas.ems(0.35));
        }
        paint(key, Rect::new(x, y, side, side));
        canvas.write(&name, (x + indent, y), HPos::Left, canvas.palette.ink);
        bottom = bottom.max(y + name.height.max(side));
        x += indent + name.width + canvas.ems(1.3);
    }
    bottom + canvas.flex(0.5, 1.0, 1.0)
}
