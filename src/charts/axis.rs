//! Labels along the edges of a plot.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Fit, Rect, require};
use super::numbers::number;
use super::scale::Scale;
use super::text::{Block, tallest, widest};

/// A row of labels that do not touch, each with its distance from the plot's left edge.
pub struct Labels {
    placed: Vec<(i32, Block)>,
    upwards: bool,
}

impl Labels {
    /// Labels on one line each, if they all fit.
    pub fn level(canvas: &Canvas, placed: Vec<(i32, Block)>) -> Option<Self> {
        let fits = placed.windows(2).all(|pair| apart(canvas, &pair[0], &pair[1]));
        fits.then_some(Self { placed, upwards: false })
    }

    /// The round values of a scale, or every second or third if they crowd.
    pub fn round(canvas: &Canvas, ticks: &[(i32, Block)]) -> Self {
        let zero = ticks.iter().position(|(_, label)| label.lines == ["0"]).unwrap_or(0);
        let every = |n: usize| ticks.iter().skip(zero % n).step_by(n).cloned().collect();
        let fitting = (1..=ticks.len()).find_map(|n| Self::level(canvas, every(n)));
        fitting.unwrap_or(Self { placed: Vec::new(), upwards: false })
    }

    /// A name for each equal column of `width`: wrapped, or else turned, but never left out.
    pub fn names(canvas: &Canvas, names: &[String], width: i32) -> Fit<Self> {
        let font = canvas.font;
        let pitch = width / names.len() as i32;
        let room = pitch - canvas.ems(0.3);
        let mut blocks = font.wrap_all(names, room);
        let upwards =
            names.iter().any(|name| font.longest_word(name) > room) || tallest(&blocks) > 5 * font.line_height();
        if upwards {
            let lengths = [10, 16, 26, 40].into_iter();
            let mut wrapped = lengths.map(|ems| font.wrap_all(names, ems * canvas.em));
            blocks = wrapped.find(|blocks| tallest(blocks) <= pitch).unwrap_or_default();
            require(!blocks.is_empty())?;
        }
        Ok(Self { placed: centres(names.len(), width).zip(blocks).collect(), upwards })
    }

    /// A name for each of some columns, which are wide enough for their words.
    pub fn over(canvas: &Canvas, names: &[String], widths: &[i32]) -> Self {
        let place = |right: &mut i32, (name, &width): (&String, &i32)| {
            *right += width;
            Some((*right - width / 2, canvas.font.wrap(name, width - canvas.ems(0.3))))
        };
        Self { placed: names.iter().zip(widths).scan(0, place).collect(), upwards: false }
    }

    /// Labels for equal columns that count upwards, so that a reader can supply those left out.
    pub fn counted(canvas: &Canvas, labels: &[String], width: i32) -> Fit<Self> {
        let counts = |label: &String| label.starts_with(|c: char| c.is_ascii_digit());
        let blocks = canvas.font.wrap_all(labels, i32::MAX);
        if !labels.iter().all(counts) || widest(&blocks) > 6 * canvas.em {
            return Self::names(canvas, labels, width);
        }
        let all: Vec<_> = centres(labels.len(), width).zip(blocks).collect();
        let last = labels.len() - 1;
        let start = number(&labels[0]).unwrap_or(0.0) as usize;
        let every = |n: usize| {
            let mut kept: Vec<_> = (0..=last).filter(|i| (start % n + i).is_multiple_of(n)).collect();
            // A last label such as "30+" cannot be guessed.
            if n > 1 && number(&labels[last]).is_none() {
                kept.retain(|&i| apart(canvas, &all[i], &all[last]));
                kept.push(last);
            }
            if n > 2 && kept.first().is_some_and(|&i| apart(canvas, &all[0], &all[i])) {
                kept.insert(0, 0);
            }
            Self::level(canvas, kept.iter().map(|&i| all[i].clone()).collect())
        };
        let thinned = [1, 2, 5, 10, 20, 50, 100].into_iter().find_map(every);
        thinned.map_or_else(|| Self::names(canvas, labels, width), Ok)
    }

    pub fn upwards(&self) -> bool {
        self.upwards
    }

    /// The room that the labels take, with their gap from the plot.
    pub fn height(&self, canvas: &Canvas) -> i32 {
        let blocks = self.placed.iter().map(|(_, block)| block);
        canvas.ems(0.3) + if self.upwards { widest(blocks) } else { tallest(blocks) }
    }

    /// Draws the labels under `frame`, and returns their bottom.
    pub fn below(&self, canvas: &Canvas, frame: Rect) -> i32 {
        for (x, block) in &self.placed {
            let at = (frame.left + x, frame.bottom() + canvas.ems(0.3));
            if self.upwards {
                canvas.write_upwards(block, at, HPos::Right, canvas.palette.ink);
            } else {
                canvas.write(block, at, HPos::Center, canvas.palette.ink);
            }
        }
        frame.bottom() + self.height(canvas)
    }

    pub fn above(&self, canvas: &Canvas, frame: Rect) {
        for (x, block) in &self.placed {
            let (x, y) = (frame.left + x, frame.top - canvas.ems(0.3));
            if self.upwards {
                canvas.write_upwards(block, (x, y), HPos::Left, canvas.palette.ink);
            } else {
                canvas.write(block, (x, y - block.height), HPos::Center, canvas.palette.ink);
            }
        }
    }

    /// Short strokes under `frame` that tie each label to its place.
    pub fn notch(&self, canvas: &Canvas, frame: Rect) {
        for (x, _) in &self.placed {
            let (x, y) = (frame.left + x, frame.bottom());
            canvas.rule((x, y), (x, y + canvas.ems(0.25)), canvas.palette.muted);
        }
    }
}

fn apart(canvas: &Canvas, (a, first): &(i32, Block), (b, second): &(i32, Block)) -> bool {
    (b - a).abs() >= (first.width + second.width) / 2 + canvas.ems(0.7)
}

fn centres(count: usize, width: i32) -> impl Iterator<Item = i32> {
    (0..count).map(move |i| ((i as f64 + 0.5) / count as f64 * f64::from(width)).round() as i32)
}

/// The labels of a scale that runs across `width`.
pub fn across(canvas: &Canvas, scale: &Scale, width: i32) -> Labels {
    let place = |(value, label)| (Rect::new(0, 0, width, 0).x(scale.fraction(value)), label);
    let ticks: Vec<_> = scale.ticks(canvas.font).into_iter().map(place).collect();
    Labels::round(canvas, &ticks)
}

/// The room that [`rising`] needs to the left of a plot.
pub fn rising_width(canvas: &Canvas, scale: &Scale) -> i32 {
    scale.widest_tick(canvas.font) + canvas.em / 2
}

/// Draws the grid lines and labels of a scale that runs up `frame`.
pub fn rising(canvas: &Canvas, scale: &Scale, frame: Rect) {
    let palette = canvas.palette;
    let ticks = scale.ticks(canvas.font);
    let zero = frame.y(scale.fraction(0.0));
    let crowded = frame.height / (ticks.len() as i32 - 1).max(1) < canvas.font.line_height();
    for (i, (value, label)) in ticks.iter().enumerate() {
        let y = frame.y(scale.fraction(*value));
        let colour = if y == zero { palette.muted } else { palette.rule };
        canvas.rule((frame.left, y), (frame.right(), y), colour);
        if !crowded || i % 2 == 0 {
            canvas.label(label, (frame.left - canvas.em / 2, y), HPos::Right, palette.ink);
        }
    }
}

/// Writes an axis title centred between two edges, and returns its bottom.
pub fn title(canvas: &Canvas, text: &str, (left, right): (i32, i32), top: i32) -> i32 {
    let block = canvas.font.wrap(text, canvas.width());
    let half = block.width / 2;
    let x = ((left + right) / 2).min(canvas.right - half).max(canvas.left + half);
    canvas.write(&block, (x, top), HPos::Center, canvas.palette.muted)
}

/// Writes a note at the left margin, and returns its bottom. It names an upright axis, since
/// level text is easier to read than turned text.
pub fn caption(canvas: &Canvas, text: &str, top: i32) -> i32 {
    let block = canvas.font.wrap(text, canvas.width());
    canvas.write(&block, (canvas.left, top), HPos::Left, canvas.palette.muted) + canvas.ems(0.3)
}
