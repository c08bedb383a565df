//! Results for people: the answer in a sentence, tables, charts, and a folder to post from.

mod account;
mod answer;
mod changes;
mod figures;
mod folder;
mod formats;
mod html;
mod tables;
mod timeline;
mod view;
mod words;

use std::path::{Path, PathBuf};

pub use figures::ChartKind;
pub use folder::MAY_STOP;
pub use formats::{Format, Table};

use crate::charts::{Chart, Picture, Style};
use crate::error::{Error, Fault, Result};
use crate::results::Results;
use crate::simulate::Focus;
use folder::Folder;
use view::View;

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
}

/// What every format says.
struct Page {
    title: String,
    answer: Vec<String>,
    tables: Vec<Table>,
    footer: String,
}

/// A drawn chart: its file's name without the ending, and its alt text.
struct Plate {
    name: String,
    alt: String,
    picture: Picture,
}

impl Plate {
    fn draw(name: String, chart: &Chart, alt: String, style: Style) -> Result<Self> {
        let picture = chart.draw(style).map_err(|why| {
            Fault::new(
                format!("the chart cannot be drawn: {why}"),
                "try another --size or --chart, or vary fewer values",
            )
        })?;
        Ok(Self { name, alt, picture })
    }

    fn files(plates: &[Self]) -> Result<Vec<(String, Vec<u8>)>> {
        use rayon::prelude::*;
        let files = |plate: &Self| {
            let png = plate.picture.png().map_err(|why| Error::Failed(why.to_string()))?;
            Ok([
                (format!("{}.png", plate.name), png),
                (format!("{}.svg", plate.name), plate.picture.svg.clone().into_bytes()),
            ])
        };
        Ok(plates.par_iter().map(files).collect::<Result<Vec<_>>>()?.concat())
    }
}

const REPORTS: [&str; 2] = ["report.html", "report.md"];
const DATA: [&str; 3] = ["results.parquet", "results.csv", "results.about.json"];

/// Refuses, before any work is done, a folder in which saving would destroy someone's file.
pub fn check_folder(path: &Path) -> Result<()> {
    Folder::open(path)?.check(REPORTS.into_iter().chain(DATA).chain(["chart.png", "chart.svg"]))
}

impl Results {
    fn page(&self, view: &View, layout: &Layout) -> Page {
        Page {
            title: layout.title.clone().unwrap_or(self.about.title.clone()),
            answer: answer::sentences(view),
            tables: tables::all(view),
            footer: words::footer(view, self.rows().iter().filter(|row| view.is_told(row))),
        }
    }

    /// The results as text in some format.
    pub fn render(&self, format: Format, layout: &Layout) -> Result<String> {
        let view = View::new(self, layout.metric.as_ref())?;
        match format {
            Format::Csv => self.to_csv(),
            Format::Json => self.to_json(),
            _ => Ok(self.page(&view, layout).render(format)),
        }
    }

    /// Writes the data, the charts and the reports into a folder, and gives the files' paths with
    /// a note of any chart that could not be drawn. It replaces only files that it wrote itself.
    pub fn save(&self, folder: &Path, layout: &Layout) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let csv = self.to_csv()?;
        // Excel reads accents rightly only after a byte-order mark.
        let csv = if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") };
        let data = DATA.map(str::to_owned).into_iter().zip([
            self.to_parquet()?,
            csv.into_bytes(),
            self.about_json().into_bytes(),
        ]);
        self.publish(folder, layout, data.collect())
    }

    /// As [`Results::save`], but leaving the data files alone.
    pub fn redraw(&self, folder: &Path, layout: &Layout) -> Result<(Vec<PathBuf>, Vec<String>)> {
        self.publish(folder, layout, Vec::new())
    }

    fn publish(
        &self,
        path: &Path,
        layout: &Layout,
        mut files: Vec<(String, Vec<u8>)>,
    ) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let view = View::new(self, layout.metric.as_ref())?;
        let page = self.page(&view, layout);
        let (mut plates, mut skipped) = (Vec::new(), Vec::new());
        for (nth, kind) in
            layout.chart.map_or_else(|| figures::choose(&view), |kind| vec![kind]).into_iter().enumerate()
        {
            let name = if plates.is_empty() { "chart".to_owned() } else { format!("chart-{}", kind.name()) };
            let drawn = figures::chart(&view, kind, &page.title)
                .map_err(Error::from)
                .and_then(|(chart, alt)| Plate::draw(name, &chart, alt, layout.style));
            match drawn {
                Ok(plate) => plates.push(plate),
                // A chart that was asked for must be drawn; one that was only chosen must not cost the data.
                Err(error) if layout.chart.is_some() || nth == 0 && layout.style.size.is_some() => return Err(error),
                Err(error) => skipped.extend(
                    error.into_faults().into_iter().map(|fault| format!("no {} chart: {}", kind.name(), fault.cause)),
                ),
            }
        }
        files.extend(Plate::files(&plates)?);
        files.extend(
            REPORTS.map(str::to_owned).into_iter().zip(
                [html::report(&page, &plates, &self.about), page.markdown_report(&plates, &self.about)]
                    .map(String::into_bytes),
            ),
        );
        Ok((Folder::open(path)?.write(files, "chart")?, skipped))
    }
}
