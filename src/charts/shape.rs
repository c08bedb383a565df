//! Small shapes that tell series apart when colour cannot.

use std::f64::consts::TAU;

use plotters::style::{Color, RGBColor};

use super::canvas::{Canvas, Point, Rect};

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Diamond,
    Wedge,
    Star,
    Burst,
    Ring,
    Equals,
    Cross,
}

impl Shape {
    /// Draws the shape with about the weight of a circle of this radius.
    pub fn draw(self, canvas: &Canvas, (x, y): Point, radius: i32, colour: RGBColor) {
        // Corners go round from the top, at distances that repeat `reaches`.
        let polygon = |corners: usize, reaches: &[f64]| {
            let corner = |i: usize| {
                let (sin, cos) = (TAU * i as f64 / corners as f64).sin_cos();
                let reach = f64::from(radius) * reaches[i % reaches.len()];
                (x + (reach * sin).round() as i32, y - (reach * cos).round() as i32)
            };
            canvas.polygon((0..corners).map(corner).collect::<Vec<_>>(), colour);
        };
        let bar = |top, height| {
            canvas.rect(Rect::new(x - radius, top, 2 * radius, height), colour.filled());
        };
        match self {
            Self::Circle => canvas.circle((x, y), radius, colour.filled()),
            Self::Ring => canvas.circle((x, y), radius, colour.stroke_width(canvas.hairline())),
            Self::Square => bar(y - radius, 2 * radius),
            Self::Triangle => polygon(3, &[1.4]),
            Self::Wedge => polygon(3, &[-1.4]),
            Self::Diamond => polygon(4, &[1.3]),
            Self::Star => polygon(10, &[1.6, 0.7]),
            Self::Burst => polygon(16, &[1.3, 0.95]),
            Self::Cross => polygon(8, &[0.5, 1.5]),
            Self::Equals => {
                let (thick, gap) = ((radius / 2).max(1), (radius / 4).max(1));
                bar(y - gap - thick, thick);
                bar(y + gap, thick);
            }
        }
    }
}
