//! Lines against one axis, with their intervals as bands.

use plotters::prelude::{Color, DashedLineSeries, ErrorBar, LineSeries, Polygon};
use plotters::style::text_anchor::HPos;

use super::axis::{self, Labels};
use super::canvas::{Canvas, Fit, Rect};
use super::line_labels::{self, EndLabel, Pen};
use super::panels::Panels;
use super::scale::{Scale, extent};
use super::text::{Block, widest};
use super::{Estimate, LinePanel, Mark, Unit, numbers};

/// A line any wider would hide the figures that it stands for.
const MOST_LAYERS: u32 = 4;

/// One drawn line, which stands for every line of its panel with the same points.
struct Trace {
    name: Block,
    pen: Pen,
    points: Vec<Option<Estimate>>,
}

/// The x axis.
struct Across {
    /// Where each x lies, as a fraction of the width.
    places: Vec<f64>,
    labels: Labels,
}

pub fn draw(
    canvas: &Canvas,
    top: i32,
    [x_axis, y_axis]: [&str; 2],
    unit: Unit,
    xs: &[String],
    panels: &[LinePanel],
    mark: Option<&Mark>,
) -> Fit<i32> {
    let alone = panels.len() == 1;
    let mark = mark.filter(|mark| mark.x.is_finite() && mark.y.is_finite());
    let traces = traces(canvas, panels, xs.len());
    let estimates = traces.iter().flatten().flat_map(|trace| &trace.points).flatten();
    let values = estimates.flat_map(|e| [e.low, e.high]).chain(mark.map(|mark| mark.y));
    let scale = y_scale(extent(values), unit, if alone { 7 } else { 5 });

    let gutter = axis::rising_width(canvas, &scale);
    let names = line_labels::width(canvas, traces.iter().flatten().map(|trace| &trace.name));
    let least = match numbers(xs) {
        Some(_) => 11 * canvas.em,
        None => {
            let word = xs.iter().map(|x| canvas.font.longest_word(x)).max().unwrap_or(0);
            let level = (word + canvas.em / 2) * xs.len() as i32;
            level.min(canvas.width() - gutter - names).max(11 * canvas.em)
        }
    };
    let grid = Panels::new(canvas, canvas.left, panels.len(), gutter + least + names)?;
    let width = grid.width - gutter - names;
    let across = Across::new(canvas, xs, width)?;
    let stacks = traces.iter().map(|t| line_labels::height(canvas, t.iter().map(|t| &t.name)));
    let height = if alone { canvas.flex(9.0, 22.0, 50.0) } else { canvas.flex(5.0, 11.0, 26.0) };
    let height = height.max(stacks.max().unwrap_or(0));
    // Among panel headings, a bold callout would look like one more.
    let callout_font = if alone { canvas.bold } else { canvas.font };
    let callout = callout_font.wrap(mark.map_or("", |mark| &mark.label), width);

    let top = axis::caption(canvas, y_axis, top);
    let titles: Vec<_> = panels.iter().map(|panel| panel.title.as_str()).collect();
    let bottom = grid.draw(canvas, top, (&titles, gutter), |index, left, top| {
        let headroom = canvas.ems(0.7) + if index < grid.across { callout.height } else { 0 };
        let frame = Rect::new(left + gutter, top + headroom, width, height);
        axis::rising(canvas, &scale, frame);
        draw_traces(canvas, frame, &scale, &across.places, &traces[index]);
        if let Some(mark) = mark.filter(|_| index == 0) {
            let at = (frame.x(across.place(mark.x)), frame.y(scale.fraction(mark.y)));
            draw_mark(canvas, frame, at, &callout);
        }
        across.labels.notch(canvas, frame);
        Ok(across.labels.below(canvas, frame))
    })?;
    let right = grid.last_right(panels.len()) - names;
    Ok(axis::title(canvas, x_axis, (canvas.left + gutter, right), bottom + canvas.ems(0.3)))
}

/// Starts from zero, unless that would flatten the lines into one.
fn y_scale((low, high): (f64, f64), unit: Unit, steps: i32) -> Scale {
    if unit == Unit::Points || high - low >= high / 3.0 {
        return Scale::from_zero((low, high), unit, steps);
    }
    // A margin keeps a trifling difference from filling the chart.
    let margin = high.abs() / 20.0;
    let ceiling = if unit == Unit::Percent { high.max(1.0) } else { f64::MAX };
    Scale::new((low - margin, (high + margin).min(ceiling)), unit, steps)
}

fn traces(canvas: &Canvas, panels: &[LinePanel], count: usize) -> Vec<Vec<Trace>> {
    let mut known: Vec<&str> = Vec::new();
    let mut all = Vec::new();
    for panel in panels {
        let mut groups: Vec<(Vec<&str>, usize, Vec<_>)> = Vec::new();
        for line in &panel.lines {
            let points = (0..count).map(|i| line.points.get(i).copied()??.drawable());
            let points: Vec<_> = points.collect();
            let index = known.iter().position(|label| *label == line.label).unwrap_or_else(|| {
                known.push(&line.label);
                known.len() - 1
            });
            match groups.iter_mut().find(|(_, _, other)| coincide(other, &points)) {
                Some((labels, ..)) => labels.push(&line.label),
                None => groups.push((vec![&line.label], index, points)),
            }
        }
        let trace = |(labels, index, points): (Vec<&str>, _, _)| Trace {
            name: line_labels::name(canvas, &labels),
            pen: Pen::nth(canvas, index),
            points,
        };
        all.push(groups.into_iter().map(trace).collect());
    }
    all
}

fn coincide(first: &[Option<Estimate>], second: &[Option<Estimate>]) -> bool {
    first.iter().zip(second).all(|pair| match pair {
        (Some(a), Some(b)) => (a.value - b.value).abs() < 1e-12,
        (a, b) => a.is_none() && b.is_none(),
    })
}

/// The xs as numbers, if they rise or fall throughout and so can be placed to scale.
fn numbers(xs: &[String]) -> Option<Vec<f64>> {
    let modest = |x: &String| numbers::number(x).filter(|number| number.abs() < 1e15);
    let numbers: Vec<_> = xs.iter().map(modest).collect::<Option<_>>()?;
    let ordered = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
    (ordered && numbers.len() > 1).then_some(numbers)
}

impl Across {
    fn new(canvas: &Canvas, xs: &[String], width: i32) -> Fit<Self> {
        let Some(numbers) = numbers(xs) else {
            let places = (0..xs.len()).map(|i| (i as f64 + 0.5) / xs.len() as f64).collect();
            return Ok(Self { places, labels: Labels::names(canvas, xs, width)? });
        };
        let (first, last) = (numbers[0], numbers[numbers.len() - 1]);
        let blocks = canvas.font.wrap_all(xs, i32::MAX);
        // The ends stand in from the edges, so that their labels stay under the plot.
        let inset = (f64::from(widest(&blocks).max(canvas.em) / 2) / f64::from(width)).min(0.4);
        let place = |x: f64| inset + (1.0 - 2.0 * inset) * (x - first) / (last - first);
        let pixel = |x: f64| Rect::new(0, 0, width, 0).x(place(x));
        let each = numbers.iter().map(|&x| pixel(x)).zip(blocks).collect();
        let labels = Labels::level(canvas, each).unwrap_or_else(|| {
            let (low, high) = extent([first, last]);
            let steps = (width / canvas.ems(2.5)).min(numbers.len() as i32 + 4);
            let ticks = Scale::new((low, high), Unit::Number, steps).ticks(canvas.font);
            let inside = ticks.into_iter().filter(|(x, _)| (low - 1e-9..=high + 1e-9).contains(x));
            Labels::round(canvas, &inside.map(|(x, label)| (pixel(x), label)).collect::<Vec<_>>())
        });
        Ok(Self { places: numbers.iter().map(|&x| place(x)).collect(), labels })
    }

    /// Where a fractional index lies.
    fn place(&self, index: f64) -> f64 {
        let index = index.clamp(0.0, (self.places.len() - 1) as f64);
        let (before, after) = (self.places[index as usize], self.places[index.ceil() as usize]);
        before + (after - before) * index.fract()
    }
}

/// How many lines deep each one is buried. It is drawn that much wider, so that it shows on both sides.
fn layers(traces: &[Trace], near: f64) -> Vec<u32> {
    let touch = |(one, other): (&Option<Estimate>, &Option<Estimate>)| {
        one.zip(*other).is_some_and(|(one, other)| (one.value - other.value).abs() < near)
    };
    let hides = |over: &Trace, under: &Trace| {
        let touching: Vec<bool> = over.points.iter().zip(&under.points).map(touch).collect();
        touching.windows(2).any(|pair| pair == [true; 2])
    };
    let mut layers = vec![0; traces.len()];
    for under in (0..traces.len()).rev() {
        let over = (under + 1..traces.len()).filter(|&over| hides(&traces[over], &traces[under]));
        layers[under] = over.map(|over| layers[over] + 1).max().unwrap_or(0).min(MOST_LAYERS);
    }
    layers
}

fn draw_traces(canvas: &Canvas, frame: Rect, scale: &Scale, places: &[f64], traces: &[Trace]) {
    let plot = canvas.plot(frame, 0.0..1.0, scale.range());
    let within = |value: f64| value.clamp(scale.low, scale.high);
    let runs = |trace: &Trace| -> Vec<Vec<(f64, Estimate)>> {
        let placed = places.iter().zip(&trace.points).map(|(&x, &point)| Some((x, point?)));
        let placed: Vec<_> = placed.collect();
        let runs = placed.split(Option::is_none).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().flatten().copied().collect()).collect()
    };
    // Every band goes under every line.
    for trace in traces {
        let colour = trace.pen.colour;
        for run in runs(trace).iter().filter(|run| run.iter().any(|(_, e)| e.low < e.high)) {
            if let [(x, alone)] = run[..] {
                let [low, value, high] = [alone.low, alone.value, alone.high].map(within);
                let (style, cap) = (colour.stroke_width(canvas.hairline()), canvas.em as u32 / 3);
                canvas.series(&plot, [ErrorBar::new_vertical(x, low, value, high, style, cap)]);
            } else {
                let highs = run.iter().map(|(x, e)| (*x, within(e.high)));
                let lows = run.iter().rev().map(|(x, e)| (*x, within(e.low)));
                let outline: Vec<_> = highs.chain(lows).collect();
                canvas.series(&plot, [Polygon::new(outline, colour.mix(0.16))]);
            }
        }
    }

    // Dots on every point of a dense line would bury it.
    let stride = (places.len() * canvas.em as usize).div_ceil(frame.width as usize).max(1);
    let mut labels = Vec::new();
    let near = 1.5 * f64::from(canvas.stroke()) / f64::from(frame.height) * (scale.high - scale.low);
    for (trace, layers) in traces.iter().zip(layers(traces, near)) {
        let Trace { name, pen, points } = trace;
        let style = pen.colour.stroke_width(canvas.stroke() + layers * canvas.ems(0.2) as u32);
        let mut end = (frame.right(), frame.bottom());
        for run in runs(trace) {
            let path: Vec<_> = run.iter().map(|(x, e)| (*x, within(e.value))).collect();
            if pen.dashed {
                let (dash, gap) = (canvas.ems(0.6), canvas.ems(0.3));
                canvas.series(&plot, DashedLineSeries::new(path.clone(), dash, gap, style));
            } else {
                canvas.series(&plot, LineSeries::new(path.clone(), style));
            }
            for point in path.iter().rev().step_by(stride).rev() {
                end = plot.map_coordinate(point);
                pen.dot_under(canvas, end, layers);
            }
        }
        let complete = points.last().is_some_and(Option::is_some);
        labels.push(EndLabel { name, pen: *pen, end, complete });
    }
    line_labels::draw(canvas, frame, labels);
}

/// The words go above the plot, where no line can cross them.
fn draw_mark(canvas: &Canvas, frame: Rect, (x, y): (i32, i32), callout: &Block) {
    let ink = canvas.palette.ink;
    let top = frame.top - canvas.em / 2;
    canvas.rule((x, top), (x, frame.bottom()), ink);
    canvas.circle((x, y), canvas.ems(0.4), canvas.palette.paper.filled());
    canvas.circle((x, y), canvas.ems(0.4), ink.stroke_width(canvas.stroke()));
    let half = callout.width / 2;
    let centre = x.min(frame.right() - half).max(frame.left + half);
    canvas.write(callout, (centre, top - callout.height - 2), HPos::Center, ink);
}
