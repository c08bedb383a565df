//! Small multiples: panels of one width, in rows, each under its heading.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Fit, require};
use super::text::tallest;

#[derive(Debug, Clone, Copy)]
pub struct Panels {
    pub left: i32,
    /// The width of one panel.
    pub width: i32,
    pub across: usize,
    gap: i32,
}

impl Panels {
    /// Sets side by side as many of `count` panels as leave each `least` pixels, from `left` on.
    pub fn new(canvas: &Canvas, left: i32, count: usize, least: i32) -> Fit<Self> {
        let gap = canvas.ems(1.3);
        let room = canvas.right - left + gap;
        let most = room / (least + gap);
        require(most >= 1)?;
        // Four panels look better as two and two than as three and one.
        let across = count.div_ceil(count.div_ceil(most as usize));
        Ok(Self { left, width: room / across as i32 - gap, across, gap })
    }

    /// Narrows a single column of panels to `width`, about its middle.
    pub fn centre(&mut self, width: i32) {
        self.left += (self.width - width) / 2;
        self.width = width;
    }

    /// The right edge of the last of `count` panels, whose row may not be full.
    pub fn last_right(&self, count: usize) -> i32 {
        self.left + ((count - 1) % self.across) as i32 * (self.width + self.gap) + self.width
    }

    /// Draws each heading, indented, and then calls `panel` with its index, left and top. Both
    /// `panel` and this return their bottom.
    pub fn draw(
        &self,
        canvas: &Canvas,
        top: i32,
        (titles, indent): (&[&str], i32),
        mut panel: impl FnMut(usize, i32, i32) -> Fit<i32>,
    ) -> Fit<i32> {
        let titles = canvas.bold.wrap_all(titles, self.width - indent);
        let mut bottom = top;
        for (row, titles) in titles.chunks(self.across).enumerate() {
            let gap = if row == 0 { 0 } else { canvas.flex(0.5, 1.2, 1.2) };
            let under_titles = bottom + gap + tallest(titles);
            let panel_top = under_titles + tallest(titles).min(canvas.ems(0.25));
            for (column, title) in titles.iter().enumerate() {
                let left = self.left + column as i32 * (self.width + self.gap);
                let at = (left + indent, under_titles - title.height);
                canvas.write(title, at, HPos::Left, canvas.palette.ink);
                bottom = bottom.max(panel(row * self.across + column, left, panel_top)?);
            }
        }
        Ok(bottom)
    }
}
