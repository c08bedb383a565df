//! Horizontal bars: plain with intervals, or stacked.

use plotters::prelude::{Color, ErrorBar, Rectangle};
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Fit, Rect, require};
use super::palette::ink_on;
use super::scale::{Scale, extent};
use super::text::{Block, tallest, widest};
use super::{Bar, Estimate, Pair, Stack, Unit, axis, legend, numbers};

/// With more rows than this, the scale is repeated at the top.
const LONG: usize = 20;

/// The rows of a bar chart, with their names and scale drawn.
pub struct Rows {
    /// The full extent of each bar.
    tracks: Vec<Rect>,
    /// The same, with the space between them shared out.
    pub bands: Vec<Rect>,
    pub frame: Rect,
    pub bottom: i32,
}

impl Rows {
    /// They lie between the edges `from` and `to`. `overhang` is the room kept for figures before and after the scale.
    fn draw<'a>(
        canvas: &Canvas,
        top: i32,
        (from, to): (i32, i32),
        names: impl Iterator<Item = &'a String>,
        scale: &Scale,
        overhang: (i32, i32),
        thickness: i32,
    ) -> Fit<Self> {
        let names = canvas.font.wrap_all(names, (to - from) * 2 / 5);
        let names_right = from + widest(&names);
        let half_tick = scale.widest_tick(canvas.font) / 2;
        let left = (names_right + canvas.ems(0.6) + overhang.0).max(from + half_tick);
        let width = to - overhang.1.max(half_tick) - left;
        require(width >= if to < canvas.right { 6 } else { 10 } * canvas.em)?;

        let long = names.len() > LONG;
        let gap = if long { canvas.flex(0.1, 0.35, 0.6) } else { canvas.flex(0.2, 0.7, 1.4) };
        // Even rows look best, but one long name should not spread out a long chart.
        let even = if long { 0 } else { tallest(&names).min(canvas.flex(0.0, 2.5, 2.5)) };
        let height = |name: &Block| name.height.max(even).max(thickness) + gap;
        let ticks = axis::across(canvas, scale, width);
        let top = if long { top + ticks.height(canvas) } else { top };
        let frame = Rect::new(left, top, width, names.iter().map(height).sum());
        for (value, _) in scale.ticks(canvas.font) {
            let x = frame.x(scale.fraction(value));
            canvas.rule((x, top), (x, frame.bottom()), canvas.palette.rule);
        }
        if long {
            ticks.above(canvas, frame);
        }

        let mut y = top;
        let (mut tracks, mut bands) = (Vec::new(), Vec::new());
        for name in &names {
            let middle = y + height(name) / 2;
            canvas.label(name, (names_right, middle), HPos::Right, canvas.palette.ink);
            tracks.push(Rect::new(left, middle - thickness / 2, width, thickness));
            bands.push(Rect::new(left, y, width, height(name)));
            y += height(name);
        }
        Ok(Self { tracks, bands, frame, bottom: ticks.below(canvas, frame) })
    }

    /// Writes what the scale measures, and returns the bottom.
    fn titled(self, canvas: &Canvas, title: &str) -> i32 {
        axis::title(canvas, title, (self.frame.left, self.frame.right()), self.bottom + canvas.ems(0.3))
    }
}

pub fn plain(canvas: &Canvas, top: i32, title: &str, unit: Unit, bars: &[Bar]) -> Fit<i32> {
    let estimates: Vec<_> = bars.iter().map(|bar| bar.estimate.drawable()).collect();
    let names = bars.iter().map(|bar| &bar.label).collect();
    Ok(grouped(canvas, top, (canvas.left, canvas.right), unit, names, &estimates)?.titled(canvas, title))
}

pub fn paired(canvas: &Canvas, top: i32, title: &str, names: &[String; 2], pairs: &[Pair]) -> Fit<i32> {
    let entries = canvas.palette.bars.iter().zip(names.iter().map(String::as_str));
    let top = legend::draw(canvas, top, entries, |colour, swatch| canvas.rect(swatch, colour.filled()));
    let estimates: Vec<_> = pairs.iter().flat_map(|pair| pair.estimates).map(|own| own?.drawable()).collect();
    let names = pairs.iter().map(|pair| &pair.label).collect();
    Ok(grouped(canvas, top, (canvas.left, canvas.right), Unit::Percent, names, &estimates)?.titled(canvas, title))
}

/// Draws one or two bars for each name, between two edges.
pub fn grouped(
    canvas: &Canvas,
    top: i32,
    edges: (i32, i32),
    unit: Unit,
    names: Vec<&String>,
    estimates: &[Option<Estimate>],
) -> Fit<Rows> {
    let (palette, each) = (canvas.palette, (estimates.len() / names.len()) as i32);
    let known = || estimates.iter().flatten();
    let scale = Scale::from_zero(extent(known().flat_map(|e| [e.low, e.high])), unit, 6);
    let decimals = numbers::decimals(known().map(|e| e.value), unit);
    let texts = estimates.iter().map(|estimate| match estimate {
        Some(estimate) => numbers::estimate(*estimate, unit, decimals),
        None => numbers::MISSING.to_owned(),
    });
    let texts = canvas.bold.wrap_all(texts, i32::MAX);
    let pad = canvas.ems(0.45);
    let after = widest(&texts) + pad;
    let before = if known().any(|e| e.value < 0.0) { after } else { 0 };
    let thickness = match each {
        _ if estimates.len() > LONG => canvas.ems(1.15),
        1 => canvas.flex(1.1, 1.6, 2.6),
        _ => canvas.flex(1.15, 1.35, 2.0),
    };
    let rows = Rows::draw(canvas, top, edges, names.into_iter(), &scale, (before, after), each * thickness)?;
    let within_a_row =
        |row: &Rect, nth: i32| (Rect { top: row.top + nth * thickness, height: thickness - (each - 1), ..*row }, nth);
    let tracks = rows.tracks.iter().flat_map(|row| (0..each).map(|nth| within_a_row(row, nth)));

    let x = |value| rows.frame.x(scale.fraction(value));
    let within = |value: f64| value.clamp(scale.low, scale.high);
    for (((track, nth), estimate), text) in tracks.zip(estimates).zip(&texts) {
        let mut text_left = x(0.0) + pad;
        if let Some(estimate) = estimate {
            let [low, value, high] = [estimate.low, estimate.value, estimate.high].map(within);
            let plot = canvas.plot(track, scale.range(), 0.0..1.0);
            let fill = palette.bars[usize::from(value < 0.0 || nth > 0)].filled();
            canvas.series(&plot, [Rectangle::new([(0.0, 0.0), (value, 1.0)], fill)]);
            // An interval narrower than its own dot would be a blot, so it gets only its ends.
            let cap = canvas.ems(0.4);
            if x(high) - x(low) > cap {
                let ink = palette.ink.filled().stroke_width(canvas.hairline());
                let whisker = ErrorBar::new_horizontal(0.5, low, value, high, ink, cap as u32);
                canvas.series(&plot, [whisker]);
            } else if low < high {
                let y = track.centre().1;
                for end in [x(low), x(high)] {
                    canvas.rule((end, y - cap / 2), (end, y + cap / 2), palette.ink);
                }
                canvas.rule((x(low), y), (x(high), y), palette.ink);
            }
            text_left = if value < 0.0 { x(low) - pad - text.width } else { x(high) + pad };
        }
        // Grid lines must not run through a figure.
        let middle = track.centre().1;
        let behind = Rect::new(text_left, middle - canvas.em / 2, text.width, canvas.em);
        canvas.rect(behind.inset(-2), palette.paper.filled());
        canvas.label(text, (text_left, middle), HPos::Left, palette.ink);
    }
    canvas.rule((x(0.0), rows.frame.top), (x(0.0), rows.frame.bottom()), palette.muted);
    Ok(rows)
}

pub fn stacked(canvas: &Canvas, top: i32, outcomes: &[String], bars: &[Stack]) -> Fit<i32> {
    let colours = canvas.palette.outcomes(outcomes.len());
    let entries = colours.iter().zip(outcomes.iter().map(String::as_str));
    let top = legend::draw(canvas, top, entries, |colour, swatch| {
        canvas.rect(swatch, colour.filled());
    });
    let scale = Scale::new((0.0, 1.0), Unit::Percent, 5);
    let thickness = if bars.len() > LONG { canvas.ems(1.4) } else { canvas.flex(1.3, 2.1, 3.4) };
    let names = bars.iter().map(|bar| &bar.label);
    let rows = Rows::draw(canvas, top, (canvas.left, canvas.right), names, &scale, (0, 0), thickness)?;

    for (track, bar) in rows.tracks.iter().zip(bars) {
        let mut sum = 0.0;
        for (&share, &colour) in bar.shares.iter().zip(&colours).filter(|(s, _)| **s > 0.0) {
            let left = track.x(scale.fraction(sum));
            sum += share;
            let part = Rect { left, width: track.x(scale.fraction(sum)) - left, ..*track };
            canvas.rect(part, colour.filled());
            if left > track.left && part.width > 3 {
                canvas.rule((left, part.top), (left, part.bottom()), canvas.palette.paper);
            }
            let decimals = numbers::supported_decimals(100.0 * share, 100.0 * bar.margin, 1);
            let text = canvas.font.line(&numbers::printed(share, Unit::Percent, decimals));
            if text.width + canvas.ems(0.25) <= part.width {
                canvas.label(&text, part.centre(), HPos::Center, ink_on(colour));
            }
        }
    }
    Ok(rows.bottom)
}
