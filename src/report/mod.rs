//! Results for people: the answer in a sentence, tables, charts, and a folder to post from.

mod account;
mod answer;
mod averages;
mod caveats;
mod changes;
mod charting;
mod costs;
mod day;
mod even;
mod formats;
mod headline;
mod html;
mod narrate;
mod noise;
mod plan;
mod ranking;
mod replay;
#[cfg(feature = "native")]
mod save;
mod sweep;
mod tables;
mod timeline;
mod view;
mod weights;
mod words;
mod worth;

pub use account::{LineKind, Passage};
pub use charting::ChartKind;
pub use formats::{Format, Table};
pub use replay::{Change, Entry, Replay, Told, Whereabouts};
#[cfg(feature = "native")]
pub use save::MAY_STOP;

use crate::charts::{Chart, Picture, Style};
use crate::error::{Error, Fault, Result};
use crate::message::{Interface, Message};
use crate::results::Results;
use crate::simulate::Focus;
use view::View;

/// Bytes of output that wait in memory, and not on the disk.
#[cfg(feature = "native")]
const MOST_HELD: usize = 32 << 20;

/// How results are to be shown. The default chooses everything from their shape.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// In place of the scenario's title.
    pub title: Option<String>,
    /// The figure to lead with.
    pub metric: Option<Focus>,
    /// The one chart to draw.
    pub chart: Option<ChartKind>,
    /// Theme and size.
    pub style: Style,
    /// Every figure and every row, in place of tables that fit a screen.
    pub all: bool,
    /// Whose words any advice in the answer is given in.
    pub interface: Interface,
}

/// What every format says.
#[derive(Clone, Debug)]
pub struct Page {
    /// The question.
    pub title: String,
    /// The answer, a sentence at a time.
    pub answer: Vec<String>,
    /// What was assumed that could change it. A terminal has these on standard error.
    pub notes: Vec<String>,
    /// The figures.
    pub tables: Vec<Table>,
    /// The rules, trials, seed and margin.
    pub footer: String,
}

/// A drawn chart, with what is needed to post it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    /// Its file's name, without the ending.
    pub name: String,
    /// What it shows, for those who cannot see it.
    pub alt: String,
    /// The SVG and its size.
    pub picture: Picture,
}

impl Drawing {
    fn draw(name: String, chart: &Chart, alt: String, style: Style) -> Result<Self> {
        let picture = chart.draw(style).map_err(|why| {
            Fault::new(
                format!("the chart cannot be drawn: {why}"),
                Message::with_flags("vary fewer values", ", or try another --size or --chart"),
            )
        })?;
        Ok(Self { name, alt, picture })
    }
}

impl Results {
    fn title<'a>(&'a self, layout: &'a Layout) -> &'a str {
        layout.title.as_ref().unwrap_or(&self.about.title)
    }

    fn page(&self, view: &View, layout: &Layout) -> Page {
        Page {
            title: self.title(layout).to_owned(),
            answer: answer::sentences(view),
            notes: self.notes().iter().map(|note| view.say(note.clone())).collect(),
            tables: tables::all(view),
            footer: [words::footer(view, self.iter().filter(|row| view.is_told(row)))]
                .into_iter()
                .chain(words::borrowings(view))
                .collect::<Vec<_>>()
                .join(" · "),
        }
    }

    /// What [`Results::render`] says, for a caller that lays it out itself.
    pub fn summary(&self, layout: &Layout) -> Result<Page> {
        Ok(self.page(&View::new(self, layout)?, layout))
    }

    /// The results as text in some format.
    pub fn render(&self, format: Format, layout: &Layout) -> Result<String> {
        let view = View::new(self, layout)?;
        match format {
            Format::Csv => self.to_csv(),
            Format::Json => self.to_json(),
            _ => Ok(self.page(&view, layout).render(format)),
        }
    }

    /// As [`Results::render`], for results that may be too large to hold as text. It waits in a nameless file.
    #[cfg(feature = "native")]
    pub(crate) fn spool(&self, format: Format, layout: &Layout) -> Result<impl std::io::Read + use<>> {
        use std::io::{Seek, Write};
        let (view, mut text) = (View::new(self, layout)?, tempfile::spooled_tempfile(MOST_HELD));
        let written = match format {
            Format::Csv => self.write_csv(&mut text),
            Format::Json => self.write_json(&mut text),
            _ => text.write_all(self.page(&view, layout).render(format).as_bytes()),
        };
        let failed =
            |why| Error::Failed(format!("a temporary file cannot be written: {}", crate::error::plainly(&why)));
        written.and_then(|()| text.rewind()).map_err(failed)?;
        Ok(text)
    }

    /// The charts that suit the results, the best first, with a note of any that could not be drawn.
    pub fn charts(&self, layout: &Layout) -> Result<(Vec<Drawing>, Vec<String>)> {
        self.drawings(&View::new(self, layout)?, layout)
    }

    fn drawings(&self, view: &View, layout: &Layout) -> Result<(Vec<Drawing>, Vec<String>)> {
        let (mut drawings, mut skipped) = (Vec::new(), Vec::new());
        for (nth, kind) in
            layout.chart.map_or_else(|| charting::choose(view), |kind| vec![kind]).into_iter().enumerate()
        {
            let name = if drawings.is_empty() { "chart".to_owned() } else { format!("chart-{}", kind.name()) };
            let drawn = charting::chart(view, kind, self.title(layout))
                .map_err(Error::from)
                .and_then(|(chart, alt)| Drawing::draw(name, &chart, alt, layout.style));
            match drawn {
                Ok(drawing) => drawings.push(drawing),
                // A chart that was asked for must be drawn; one that was only chosen must not cost the data.
                Err(error) if layout.chart.is_some() || nth == 0 && layout.style.size.is_some() => return Err(error),
                Err(error) => skipped.extend(
                    error.into_faults().into_iter().map(|fault| format!("no {} chart: {}", kind.name(), fault.cause)),
                ),
            }
        }
        Ok((drawings, skipped))
    }
}
