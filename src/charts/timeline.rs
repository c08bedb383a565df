//! A round from left to right, one lane a combatant.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};

use super::axis::{self, Labels};
use super::canvas::{Canvas, Fit, Point, Rect, require};
use super::palette::ink_on;
use super::shape::Shape;
use super::text::{Block, widest};
use super::{Lane, SpanKind, TickKind, legend};

/// A left and a right edge.
type Reach = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Span(SpanKind),
    Tick(TickKind),
}

const KINDS: [(Kind, &str); 9] = [
    (Kind::Span(SpanKind::Movement), "Moving"),
    (Kind::Span(SpanKind::Casting), "Casting"),
    (Kind::Tick(TickKind::Blow), "Blow"),
    (Kind::Tick(TickKind::Shot), "Shot"),
    (Kind::Tick(TickKind::Magic), "Magic"),
    (Kind::Tick(TickKind::Wound), "Hit points lost"),
    (Kind::Tick(TickKind::Fall), "Out of the fight"),
    (Kind::Tick(TickKind::LostSpell), "Spell lost"),
    (Kind::Tick(TickKind::Condition), "Condition"),
];

/// What is taken in each row of a lane. Things that would collide go to a lower row.
#[derive(Default, Clone)]
struct Shelves(Vec<(i32, Reach)>);

impl Shelves {
    /// Takes `reach` in the first `rows` free rows from `from` down, and returns the top one.
    fn take(&mut self, reach: Reach, from: i32, rows: i32) -> i32 {
        let mut top = from;
        while (top..top + rows).any(|row| self.row(row).any(|r| r.0 < reach.1 && reach.0 < r.1)) {
            top += 1;
        }
        self.0.extend((top..top + rows).map(|row| (row, reach)));
        top
    }

    fn row(&self, row: i32) -> impl Iterator<Item = Reach> {
        self.0.iter().filter(move |(at, _)| *at == row).map(|(_, reach)| *reach)
    }

    /// The widest part of `reach` that is free in a row.
    fn widest_gap(&self, row: i32, (left, right): Reach) -> Reach {
        let mut taken: Vec<_> = self.row(row).chain([(right, right)]).collect();
        taken.sort_unstable();
        let (mut best, mut from) = ((left, left), left);
        for (start, end) in taken {
            if start.min(right) - from > best.1 - best.0 {
                best = (from, start.min(right));
            }
            from = from.max(end);
        }
        best
    }
}

/// Something placed in a lane. With no kind, it is a label that did not fit inside its span.
struct Piece {
    kind: Option<Kind>,
    row: i32,
    rows: i32,
    reach: Reach,
    /// The text, and the x of its middle.
    text: Option<(Block, i32)>,
}

pub fn draw(canvas: &Canvas, top: i32, title: &str, ticks: &[String], lanes: &[Lane]) -> Fit<i32> {
    let palette = canvas.palette;
    let names = canvas.bold.wrap_all(lanes.iter().map(|lane| &lane.name), canvas.width() / 4);
    let mut widths = lanes.iter().flat_map(|lane| &lane.marks).map(|mark| canvas.bold.line(&mark.label).width);
    let two_digits = widths.any(|width| width > canvas.em && width <= canvas.ems(1.5));
    let radius = canvas.ems(if two_digits { 0.95 } else { 0.8 });
    // A mark on the first or last edge hangs over it.
    let overhang = radius * 4 / 3;
    let names_right = canvas.left + widest(&names);
    let left = names_right + overhang + canvas.ems(0.3);
    let track = Rect::new(left, 0, canvas.right - overhang - left, 0);
    require(track.width >= 12 * canvas.em)?;
    let x = |time: f64| track.x((time / ticks.len() as f64).clamp(0.0, 1.0));
    let row_height = 2 * overhang + 2;
    let place = |lane| place(canvas, lane, track, x, (overhang, row_height));
    let pieces: Vec<_> = lanes.iter().map(place).collect();

    let used = |kind: Kind| pieces.iter().flatten().any(|piece| piece.kind == Some(kind));
    let entries = KINDS.into_iter().filter(|(kind, _)| used(*kind));
    let top = legend::draw(canvas, top, entries, |kind, swatch| match kind {
        Kind::Span(kind) => draw_span(canvas, kind, swatch.inset(2), palette.neutrals[0]),
        Kind::Tick(kind) => draw_tick(canvas, kind, swatch.centre(), canvas.em / 2, palette.muted),
    });
    let labels = Labels::counted(canvas, ticks, track.width)?;
    let top = axis::title(canvas, title, (left, track.right()), top) + labels.height(canvas);
    labels.above(canvas, Rect { top, ..track });

    let mut y = top;
    for ((lane, name), pieces) in lanes.iter().zip(&names).zip(&pieces) {
        let rows = pieces.iter().map(|piece| piece.row + piece.rows).max().unwrap_or(1);
        let height = (rows * row_height).max(name.height) + canvas.flex(0.1, 1.0, 3.0);
        for column in (0..ticks.len()).step_by(2) {
            let (start, end) = (x(column as f64), x(column as f64 + 1.0));
            canvas.rect(Rect::new(start, y, end - start, height), palette.wash.filled());
        }
        canvas.rect(Rect { top: y, height, ..track }, palette.rule.stroke_width(canvas.hairline()));
        canvas.label(name, (names_right, y + height / 2), HPos::Right, palette.ink);
        let first_row = y + (height - rows * row_height) / 2;
        for piece in pieces {
            let (left, right) = piece.reach;
            let top = first_row + piece.row * row_height;
            let area = Rect::new(left, top, right - left, piece.rows * row_height);
            draw_piece(canvas, piece, area, lane.side % 2, radius);
        }
        y += height;
    }
    Ok(y)
}

/// Marks may sit on spans, since a spell goes off at the end of its casting. Text sits on nothing
/// but its own span or mark.
fn place(
    canvas: &Canvas,
    lane: &Lane,
    track: Rect,
    x: impl Fn(f64) -> i32,
    (overhang, row_height): (i32, i32),
) -> Vec<Piece> {
    let (mut mark_shelves, mut span_shelves) = (Shelves::default(), Shelves::default());
    let (mut marks, mut pieces, mut loose) = (Vec::new(), Vec::new(), Vec::new());
    for mark in lane.marks.iter().filter(|mark| mark.at.is_finite()) {
        let centre = x(mark.at);
        let reach = (centre - overhang, centre + overhang);
        let row = mark_shelves.take(reach, 0, 1);
        let text = canvas.bold.line(&mark.label);
        let inside = text.width <= canvas.ems(1.5)
            && !matches!(mark.kind, TickKind::Fall | TickKind::LostSpell | TickKind::Condition);
        if !inside {
            loose.push((&mark.label, centre, row));
        }
        let (kind, text) = (Some(Kind::Tick(mark.kind)), inside.then_some((text, centre)));
        marks.push(Piece { kind, row, rows: 1, reach, text });
    }
    for span in lane.spans.iter().filter(|span| span.from.is_finite() && span.to.is_finite()) {
        let left = x(span.from.min(span.to));
        let reach = (left, x(span.from.max(span.to)).max(left + canvas.em / 4));
        let row = span_shelves.take(reach, 0, 1);
        let (from, to) = mark_shelves.widest_gap(row, reach);
        let text = canvas.font.line(&span.label);
        let inside = text.width + canvas.ems(0.8) <= to - from || text.width == 0;
        if !inside {
            loose.push((&span.label, (reach.0 + reach.1) / 2, row));
        }
        let (kind, text) = (Some(Kind::Span(span.kind)), inside.then_some((text, (from + to) / 2)));
        pieces.push(Piece { kind, row, rows: 1, reach, text });
    }
    pieces.append(&mut marks);

    let mut taken = Shelves([mark_shelves.0, span_shelves.0].concat());
    for (label, centre, owner) in loose {
        let text = canvas.font.wrap(label, track.width - canvas.em);
        let half = text.width / 2 + canvas.em / 3;
        let centre = centre.min(track.right() - half).max(track.left + half);
        let (reach, rows) = ((centre - half, centre + half), 1 + (text.height - 1) / row_height);
        let row = taken.take(reach, owner + 1, rows);
        pieces.push(Piece { kind: None, row, rows, reach, text: Some((text, centre)) });
    }
    pieces
}

fn draw_piece(canvas: &Canvas, piece: &Piece, area: Rect, side: usize, radius: i32) {
    let palette = canvas.palette;
    let mut middle = area.centre().1;
    let ink = match piece.kind {
        Some(Kind::Span(kind)) => {
            let half = canvas.ems(0.75);
            let bar = Rect { top: middle - half, height: 2 * half, ..area };
            draw_span(canvas, kind, bar, palette.tints[side]);
            ink_on(palette.tints[side])
        }
        Some(Kind::Tick(kind)) => {
            draw_tick(canvas, kind, area.centre(), radius + 2, palette.paper);
            // What a combatant does is in its side's colour, and what befalls it is not.
            let is_act = matches!(kind, TickKind::Blow | TickKind::Shot | TickKind::Magic);
            let fill = if is_act { palette.sides[side] } else { palette.ink };
            draw_tick(canvas, kind, area.centre(), radius, fill);
            ink_on(fill)
        }
        None => {
            // Hang a loose label close under what it names.
            middle = area.top + piece.text.as_ref().map_or(0, |(text, _)| text.height / 2);
            palette.ink
        }
    };
    if let Some((text, x)) = &piece.text {
        canvas.label(text, (*x, middle), HPos::Center, ink);
    }
}

/// Movement is an arrow, and casting a box.
fn draw_span(canvas: &Canvas, kind: SpanKind, bar: Rect, fill: RGBColor) {
    let point = match kind {
        SpanKind::Movement => (bar.height * 2 / 5).min(bar.width / 2),
        SpanKind::Casting => 0,
    };
    let (start, neck) = ((bar.left, bar.centre().1), bar.right() - point);
    let outline = [
        start,
        (bar.left, bar.top),
        (neck, bar.top),
        (bar.right(), start.1),
        (neck, bar.bottom()),
        (bar.left, bar.bottom()),
        start,
    ];
    canvas.polygon(outline, fill);
    canvas.path(outline, canvas.palette.muted, canvas.hairline());
}

fn draw_tick(canvas: &Canvas, kind: TickKind, centre: Point, radius: i32, fill: RGBColor) {
    let shape = match kind {
        TickKind::Blow => Shape::Circle,
        TickKind::Shot => Shape::Diamond,
        TickKind::Magic => Shape::Burst,
        TickKind::Wound => Shape::Square,
        TickKind::Fall => Shape::Wedge,
        TickKind::LostSpell => Shape::Cross,
        TickKind::Condition => Shape::Triangle,
    };
    shape.draw(canvas, centre, radius, fill);
}
