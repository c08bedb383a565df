//! Saving results and replays as a folder to post from.

mod folder;
mod lock;

use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

pub use folder::MAY_STOP;

use super::view::View;
use super::{Drawing, Format, Layout, html};
use crate::error::{Error, Result};
use crate::report::Replay;
use crate::results::Results;
use folder::{Folder, Pending, pending};

const REPORTS: [&str; 2] = ["report.html", "report.md"];
const DATA: [&str; 3] = ["results.parquet", "results.csv", "results.about.json"];
const ACCOUNTS: [(&str, Format); 2] = [("account.txt", Format::Table), ("account.json", Format::Json)];

/// Refuses, before any work is done, a folder that cannot be written, or in which saving would destroy someone's file.
fn check<'a>(path: &Path, names: impl IntoIterator<Item = &'a str>) -> Result<Folder> {
    let folder = Folder::open(path)?;
    folder.check_writable()?;
    folder.check(names).map(|()| folder)
}

fn image_files(drawings: &[Drawing]) -> Result<Vec<Pending>> {
    let files = |drawing: &Drawing| {
        let png = drawing.picture.png().map_err(|why| Error::Failed(why.to_string()))?;
        Ok([
            pending(format!("{}.png", drawing.name), png),
            pending(format!("{}.svg", drawing.name), drawing.picture.svg.as_str()),
        ])
    };
    Ok(drawings.par_iter().map(files).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

impl Results {
    pub(crate) fn check_folder(path: &Path) -> Result<Folder> {
        check(path, REPORTS.into_iter().chain(DATA).chain(["chart.png", "chart.svg"]))
    }

    /// Writes the data, the charts and the reports into a folder, and gives the files' paths with
    /// a note of any chart that could not be drawn. It replaces only files that it wrote itself.
    pub fn save(&self, folder: &Path, layout: &Layout) -> Result<(Vec<PathBuf>, Vec<String>)> {
        self.save_in(Folder::open(folder)?, layout)
    }

    /// As [`Results::save`], into a folder that was checked before the run.
    pub(crate) fn save_in(&self, folder: Folder, layout: &Layout) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let [parquet, csv, about] = DATA;
        // Excel reads accents rightly only after a byte-order mark.
        let mark = if self.is_ascii() { "" } else { "\u{feff}" };
        let parquet = || folder.spool(parquet, |out| self.write_parquet(out));
        let csv = || folder.spool(csv, |out| out.write_all(mark.as_bytes()).and_then(|()| self.write_csv(out)));
        let (report, (parquet, csv)) = rayon::join(|| self.report_files(layout), || rayon::join(parquet, csv));
        let (report, skipped) = report?;
        let mut files = vec![parquet?, csv?, pending(about, self.about_json())];
        // Saved results may have been edited, so their paths are not trusted.
        let is_within = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let inputs = self.about.inputs.iter().filter(|(path, _)| is_within(path));
        files.extend(inputs.map(|(path, text)| pending(path, text.as_str())).chain(report));
        Ok((folder.write(files, "chart")?, skipped))
    }

    /// As [`Results::save`], but leaving the data files alone.
    pub fn redraw(&self, folder: &Path, layout: &Layout) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let folder = Folder::open(folder)?;
        let (files, skipped) = self.report_files(layout)?;
        Ok((folder.write(files, "chart")?, skipped))
    }

    /// The charts and the reports, with a note of any chart that could not be drawn.
    fn report_files(&self, layout: &Layout) -> Result<(Vec<Pending>, Vec<String>)> {
        let view = View::new(self, layout)?;
        let (page, (drawings, skipped)) = (self.page(&view, layout), self.drawings(&view, layout)?);
        let mut files = image_files(&drawings)?;
        let reports = [html::report(&page, &drawings, &self.about), page.markdown_report(&drawings, &self.about)];
        files.extend(REPORTS.into_iter().zip(reports).map(|(name, text)| pending(name, text)));
        Ok((files, skipped))
    }
}

impl Replay {
    pub(crate) fn check_folder(path: &Path) -> Result<()> {
        check(path, ACCOUNTS.map(|(name, _)| name)).map(drop)
    }

    /// Writes the account, and a timeline of each of the first few rounds, into a folder.
    pub fn save(&self, folder: &Path, layout: &Layout) -> Result<Vec<PathBuf>> {
        let folder = Folder::open(folder)?;
        let mut files = image_files(&self.timelines(layout)?)?;
        files.extend(ACCOUNTS.map(|(name, format)| pending(name, self.render(format))));
        folder.write(files, "timeline")
    }
}
