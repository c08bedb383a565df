//! The page around a chart's body, and the search for a setting in which everything fits.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Fit, Setting, Trouble, require};
use super::palette::Palette;
use super::text::{Font, clean};
use super::{Body, Chart, ChartError, Picture, Size, Style};
use super::{bars, dice, heatmap, histogram, lines, ranking, timeline};

/// Text of this size on the narrowest page can still be read when shown 640 pixels wide.
const EM: i32 = 22;
const WIDTHS: [i32; 7] = [1280, 1600, 1920, 2560, 3200, 4096, 6400];
/// The sizes of text that are tried on a screen. A narrow one goes without the first.
const SCREEN_EMS: [i32; 3] = [14, 12, 11];
const NARROW_SCREEN: i32 = 560;
/// Painting takes four bytes a pixel.
pub const MOST_PIXELS: u64 = 100_000_000;
const LONGEST_SIDE: u32 = 20_000;

struct Page<'a> {
    chart: &'a Chart,
    palette: &'static Palette,
}

pub fn draw(chart: &Chart, style: Style) -> Result<Picture, ChartError> {
    let page = Page { chart, palette: Palette::of(style.theme) };
    let drawn = match style.size {
        Some(size @ Size { height: 0, .. }) => page.on_screen(possible(size)?.width as i32),
        Some(size) => page.fixed(possible(size)?),
        None => page.natural(),
    };
    drawn.map_err(|trouble| ChartError(page.explain(trouble, style.size)))
}

fn possible(size: Size) -> Result<Size, ChartError> {
    let Size { width, height } = size;
    if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(ChartError(format!(
            "{width} x {height} pixels is too large for a chart: ask for at most {LONGEST_SIDE} \
             a side and {} million in all",
            MOST_PIXELS / 1_000_000
        )));
    }
    Ok(size)
}

/// The first attempt that has room.
fn first_fit<T>(mut attempts: impl Iterator<Item = Fit<T>>) -> Fit<T> {
    let found = attempts.find(|attempt| !matches!(attempt, Err(Trouble::Cramped)));
    found.unwrap_or(Err(Trouble::Cramped))
}

impl Page<'_> {
    /// Widens the page until the body fits.
    fn natural(&self) -> Fit<Picture> {
        first_fit(WIDTHS.into_iter().map(|width| {
            let setting = Setting { width, em: EM, stretch: 1.0 };
            // A wide picture is shrunk more when shown, so its headings grow to make up for it.
            let picture = self.attempt(setting, EM * width / WIDTHS[0], 0)?;
            require(u64::from(picture.width) * u64::from(picture.height) <= MOST_PIXELS)?;
            Ok(picture)
        }))
    }

    /// Keeps the text at a size to be read unscaled, and widens the page until the body fits.
    fn on_screen(&self, least: i32) -> Fit<Picture> {
        let widths = std::iter::successors(Some(least.max(20 * SCREEN_EMS[1])), |width| Some(width + width / 5));
        let settings = widths.take_while(|&width| width <= WIDTHS[WIDTHS.len() - 1]).flat_map(|width| {
            let ems = SCREEN_EMS.into_iter().skip(usize::from(least < NARROW_SCREEN));
            ems.map(move |em| Setting { width, em, stretch: 1.0 })
        });
        first_fit(settings.map(|setting| self.attempt(setting, setting.em - 1, 0)))
    }

    /// Takes the largest text that fits, then stretches the body to fill the page.
    fn fixed(&self, size: Size) -> Fit<Picture> {
        let width = size.width as i32;
        let attempt = |em, stretch| -> Fit<u32> {
            let picture = self.attempt(Setting { width, em, stretch }, em, 0)?;
            size.height.checked_sub(picture.height).ok_or(Trouble::Cramped)
        };
        let smallest = (width / 80).clamp(11, 14);
        require(width >= 20 * smallest)?;
        let largest = (width / 54).max(14);
        let smaller = |em: &i32| (*em > smallest).then(|| em - (em / 16).max(1));
        let sizes = std::iter::successors(Some(largest), smaller);
        let (em, mut spare) = first_fit(sizes.map(|em| Ok((em, attempt(em, 0.0)?))))?;
        let mut stretch = 0.0;
        for halvings in 0..7 {
            let looser = stretch + 0.5_f64.powi(halvings);
            if let Ok(left) = attempt(em, looser) {
                (stretch, spare) = (looser, left);
            }
        }
        self.attempt(Setting { width, em, stretch }, em, spare as i32)
    }

    /// Draws the page with `spare` pixels shared above and below the body.
    fn attempt(&self, setting: Setting, heading_em: i32, spare: i32) -> Fit<Picture> {
        let Chart { title, subtitle, setting: fixed, footer, body } = self.chart;
        let (height, elements) = Canvas::record(setting, self.palette, |canvas| {
            let Palette { ink, muted, .. } = *self.palette;
            let paragraph = |text: &str, font: Font, top, colour| {
                let block = font.wrap(text, canvas.width());
                canvas.write(&block, (canvas.left, top), HPos::Left, colour)
            };
            let margin = canvas.flex(1.0, 1.5, 1.5);
            let gap = canvas.flex(0.6, 1.1, 1.1);
            let mut y = paragraph(title, Font::bold(heading_em * 3 / 2), margin, ink);
            y = paragraph(subtitle, Font::regular(heading_em * 11 / 10), y + canvas.em / 4, ink);
            if !clean(fixed).is_empty() {
                y = paragraph(fixed, Font::regular(heading_em), y + canvas.em / 5, muted);
            }
            y = draw_body(canvas, body, y + gap + spare / 2)? + gap + spare - spare / 2;
            if !clean(footer).is_empty() {
                canvas.rule((canvas.left, y), (canvas.right, y), self.palette.rule);
                y = paragraph(footer, Font::regular(heading_em), y + gap / 2, muted);
            }
            Ok(y + margin * 3 / 4)
        })?;
        Ok(self.picture(&elements, setting.width as u32, height as u32))
    }

    fn picture(&self, elements: &str, width: u32, height: u32) -> Picture {
        let RGBColor(red, green, blue) = self.palette.paper;
        let title = clean(&self.chart.title);
        let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" stroke-linejoin=\"round\">\n\
             <title>{title}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#{red:02X}{green:02X}{blue:02X}\"/>\n\
             {elements}</svg>\n"
        );
        Picture { svg, width, height }
    }

    fn explain(&self, trouble: Trouble, asked: Option<Size>) -> String {
        if let Trouble::Backend(reason) = trouble {
            return format!("the chart could not be drawn: {reason}");
        }
        match asked.map(|size| (size, self.natural())) {
            Some((Size { width, height }, Ok(natural))) => format!(
                "the chart cannot be read at {width} x {height} pixels: show fewer values, ask \
                 for a larger size, or give no size and it will be {} x {}",
                natural.width, natural.height
            ),
            _ => "the chart holds too much to be read at any size: show fewer values".to_owned(),
        }
    }
}

/// Draws the body down from `top`, and returns its bottom.
fn draw_body(canvas: &Canvas, body: &Body, top: i32) -> Fit<i32> {
    match body {
        Body::Bars { axis, unit, bars } if !bars.is_empty() => bars::plain(canvas, top, axis, *unit, bars),
        Body::Paired { axis, legend, pairs } if !pairs.is_empty() => bars::paired(canvas, top, axis, legend, pairs),
        Body::Ranking { titles: [bars, cells], unit, columns, rows } if !rows.is_empty() => {
            ranking::draw(canvas, top, [bars, cells], *unit, columns, rows)
        }
        Body::Stacked { legend, bars } if !bars.is_empty() => bars::stacked(canvas, top, legend, bars),
        Body::Lines { x_axis, y_axis, unit, xs, panels, mark } if !xs.is_empty() && !panels.is_empty() => {
            lines::draw(canvas, top, [x_axis, y_axis], *unit, xs, panels, mark.as_ref())
        }
        Body::Heatmap { x_axis, y_axis, legend, unit, diverging, columns, rows, panels }
            if !columns.is_empty() && !rows.is_empty() && !panels.is_empty() =>
        {
            let heat = heatmap::Heat::new(canvas, *unit, *diverging, panels);
            let top = heat.draw_key(top, legend);
            heat.draw(top, (x_axis, columns), (y_axis, rows))
        }
        Body::DiceGrid { row_axis, column_axis, legend, panels }
            if panels.iter().flat_map(|panel| &panel.cells).any(|row| !row.is_empty()) =>
        {
            dice::draw(canvas, top, [column_axis, row_axis], legend, panels)
        }
        Body::Histogram { x_axis, y_axis, bins, panels } if !bins.is_empty() && !panels.is_empty() => {
            histogram::draw(canvas, top, [x_axis, y_axis], bins, panels)
        }
        Body::Timeline { axis, ticks, lanes } if !ticks.is_empty() && !lanes.is_empty() => {
            timeline::draw(canvas, top, axis, ticks, lanes)
        }
        _ => {
            let note = canvas.font.line("There is nothing to show.");
            Ok(canvas.write(&note, (canvas.left, top), HPos::Left, canvas.palette.ink))
        }
    }
}
