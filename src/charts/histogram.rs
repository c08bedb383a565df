//! Upright bars for the shares in ordered bins.

use plotters::prelude::{Color, Rectangle};
use plotters::style::text_anchor::HPos;

use super::axis::{self, Labels};
use super::canvas::{Canvas, Fit, Rect};
use super::panels::Panels;
use super::scale::{Scale, extent};
use super::text::widest;
use super::{HistogramPanel, Unit, numbers};

pub fn draw(
    canvas: &Canvas,
    top: i32,
    [x_axis, y_axis]: [&str; 2],
    bins: &[String],
    panels: &[HistogramPanel],
) -> Fit<i32> {
    let alone = panels.len() == 1;
    let (_, highest) = extent(panels.iter().flat_map(|panel| panel.shares.iter().copied()));
    let scale = Scale::from_zero((0.0, highest), Unit::Percent, if alone { 6 } else { 4 });
    let gutter = axis::rising_width(canvas, &scale);
    let least = gutter + (12 * canvas.em).max(4 * bins.len() as i32);
    let grid = Panels::new(canvas, canvas.left, panels.len(), least)?;
    // The last label may be wider than its bin.
    let overhang = (canvas.font.line(&bins[bins.len() - 1]).width / 2).min(3 * canvas.em);
    let width = grid.width - gutter;
    let width = width - (overhang - width / bins.len() as i32 / 2).max(0);
    let labels = Labels::counted(canvas, bins, width)?;
    let height = if alone { canvas.flex(8.0, 19.0, 50.0) } else { canvas.flex(4.0, 9.0, 24.0) };

    let top = axis::caption(canvas, y_axis, top);
    let titles: Vec<_> = panels.iter().map(|panel| panel.title.as_str()).collect();
    let bottom = grid.draw(canvas, top, (&titles, gutter), |index, left, top| {
        // The headroom holds the figure of a bar that reaches the top of the scale.
        let frame = Rect::new(left + gutter, top + canvas.ems(1.3), width, height);
        axis::rising(canvas, &scale, frame);
        let shares = panels[index].shares.iter().take(bins.len());
        let shares = shares.map(|share| if *share > 0.0 { share.min(scale.high) } else { 0.0 });
        draw_bars(canvas, frame, &scale, bins.len(), &shares.collect::<Vec<_>>());
        labels.notch(canvas, frame);
        Ok(labels.below(canvas, frame))
    })?;
    let edges = (canvas.left + gutter, grid.last_right(panels.len()));
    Ok(axis::title(canvas, x_axis, edges, bottom + canvas.ems(0.3)))
}

fn draw_bars(canvas: &Canvas, frame: Rect, scale: &Scale, bins: usize, shares: &[f64]) {
    let palette = canvas.palette;
    let plot = canvas.plot(frame, 0.0..bins as f64, scale.range());
    let pitch = frame.width / bins as i32;
    let texts = shares.iter().map(|share| numbers::printed(*share, Unit::Percent, 0));
    let texts = canvas.font.wrap_all(texts, i32::MAX);
    let with_figures = widest(&texts) + canvas.ems(0.2) <= pitch;
    for (bin, (&share, text)) in shares.iter().zip(&texts).enumerate() {
        let start = bin as f64;
        let mut bar = Rectangle::new([(start, share), (start + 1.0, 0.0)], palette.bars[0].filled());
        let gap = (pitch / 8).max(1) as u32;
        bar.set_margin(0, 0, gap / 2, gap - gap / 2);
        canvas.series(&plot, [bar]);
        if with_figures {
            let (x, y) = plot.map_coordinate(&(start + 0.5, share));
            let behind = Rect::new(x - text.width / 2, y - text.height - 2, text.width, text.height);
            canvas.rect(behind, palette.paper.filled());
            canvas.label(text, behind.centre(), HPos::Center, palette.ink);
        }
    }
    canvas.rule((frame.left, frame.bottom()), (frame.right(), frame.bottom()), palette.muted);
}
