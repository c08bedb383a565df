//! Results as files: writing Parquet, and reading it or CSV back.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use polars::prelude::{
    Column, DataFrame, KeyValueMetadata, ParquetCompression, ParquetReader, ParquetWriter, SerReader,
};

use super::about::FORMAT;
use super::columns::{DIFFERENCE, ESTIMATE, EXACT, METRIC, RULES, SUBJECT, TRIALS, VERSUS};
use super::{About, Results, as_bytes, frame};
use crate::error::{Error, Fault, Result, plainly};
use crate::{input, names};

/// The Parquet metadata key under which [`About`] is kept.
const KEY: &str = "speedfactor";
/// Rows in a Parquet row group, as polars would divide a whole frame.
const ROW_GROUP: usize = 512 * 512;
/// Rows of a text file that are held at a time.
const BATCH: usize = 1 << 14;

/// The header of a CSV file, and its rows in parts. A spreadsheet may have saved it again in its own way.
fn from_csv(text: &str) -> Option<(csv::StringRecord, impl Iterator<Item = Vec<csv::StringRecord>>)> {
    let with = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let rows = reader.into_records().map_while(|row| row.ok());
        let mut rows = rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        Some((rows.find(|row| row.iter().any(|heading| names::same(heading.trim(), METRIC)))?, rows))
    };
    let (header, mut rows) = b",;\t|".iter().copied().find_map(with)?;
    let batches = std::iter::from_fn(move || Some(rows.by_ref().take(BATCH).collect::<Vec<_>>()));
    Some((header, batches.take_while(|rows| !rows.is_empty())))
}

/// The headings as they were saved, though their case or spacing has been changed since.
fn as_saved(header: &csv::StringRecord, about: &About) -> csv::StringRecord {
    let fixed = [RULES, METRIC, SUBJECT, VERSUS, TRIALS, EXACT].into_iter().chain(ESTIMATE).chain(DIFFERENCE);
    let saved: Vec<&str> = fixed.chain(about.axes.iter().map(String::as_str)).collect();
    let lost = || saved.iter().copied().filter(|name| header.iter().all(|heading| heading.trim() != *name));
    header.iter().map(|heading| lost().find(|name| names::same(name, heading)).unwrap_or(heading)).collect()
}

/// Every column is text.
fn from_records(header: &csv::StringRecord, rows: &[csv::StringRecord], about: &About) -> Option<DataFrame> {
    let unguarded = |cell: &str| cell.strip_prefix('\'').unwrap_or(cell).to_owned();
    let column = |(at, heading): (usize, &str)| {
        let cells: Vec<_> = rows.iter().map(|row| row.get(at).map(str::trim).filter(|cell| !cell.is_empty())).collect();
        // Where the decimal mark is a comma, a spreadsheet saves numbers with one.
        let has_commas = cells.iter().flatten().any(|cell| cell.contains(','))
            && cells.iter().flatten().all(|cell| cell.replace(',', ".").parse::<f64>().is_ok());
        // A ruleset that has been retyped is still the one that was played.
        let played = || about.rules.iter().map(|rules| &rules.name);
        let retyped = |cell: &str| {
            let is_strange = heading == RULES && played().all(|name| name != cell);
            is_strange.then(|| played().find(|name| names::same(name, cell)).cloned())?
        };
        let cell = |cell: &str| {
            if has_commas { cell.replace(',', ".") } else { retyped(cell).unwrap_or_else(|| unguarded(cell)) }
        };
        Column::new(unguarded(heading).into(), cells.iter().map(|own| own.map(cell)).collect::<Vec<_>>())
    };
    let headings = header.iter().map(str::trim).enumerate().filter(|(_, heading)| !heading.is_empty());
    DataFrame::new(rows.len(), headings.map(column).collect()).ok()
}

impl Results {
    /// The frame as Parquet, with the scenario, rules, seed and version in its metadata.
    pub fn to_parquet(&self) -> Result<Vec<u8>> {
        as_bytes(|bytes| self.write_parquet(bytes))
    }

    pub(crate) fn write_parquet(&self, out: &mut dyn Write) -> io::Result<()> {
        let metadata = KeyValueMetadata::from_static(vec![(KEY.to_owned(), self.about_json())]);
        let writer = ParquetWriter::new(out).with_compression(ParquetCompression::Snappy).set_parallel(false);
        let mut writer = writer.with_key_value_metadata(Some(metadata)).batched(self.part(0, 0)?.schema())?;
        for part in self.parts(ROW_GROUP) {
            writer.write_batch(&part?)?;
        }
        writer.finish()?;
        Ok(())
    }

    /// What is kept beside the CSV.
    pub(crate) fn about_json(&self) -> String {
        serde_json::to_string_pretty(&self.about).unwrap_or_default() + "\n"
    }

    /// Reads saved results: a Parquet file, a CSV file with its `.about.json` beside it, or the
    /// folder that holds them.
    pub fn load(path: &Path) -> Result<Self> {
        let within =
            ["results.parquet", "results.csv"].map(|name| path.join(name)).into_iter().find(|file| file.is_file());
        let path = within.as_deref().unwrap_or(path);
        let mut start = Vec::new();
        open(path)?.take(4).read_to_end(&mut start).map_err(|why| unreadable(path, &why))?;
        if start == b"PAR1" { Self::load_parquet(path) } else { Self::load_csv(path) }
    }

    fn load_parquet(path: &Path) -> Result<Self> {
        let damaged = |_| refusal(path, "is damaged");
        let metadata = ParquetReader::new(open(path)?).get_metadata().map_err(damaged)?.clone();
        let within = metadata.key_value_metadata.iter().flatten().find(|entry| entry.key == KEY);
        let about = about(path, within.and_then(|entry| entry.value.clone()))?;
        let mut start = 0;
        let parts = metadata.row_groups.iter().map(|group| {
            let rows = (start, group.num_rows());
            start += group.num_rows();
            ParquetReader::new(open(path)?).with_slice(Some(rows)).finish().map_err(damaged)
        });
        Ok(Self::new(frame::read(parts, &about)?, about))
    }

    fn load_csv(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|why| unreadable(path, &why))?;
        let text = String::from_utf8(bytes).unwrap_or_else(|other| input::decode(other.as_bytes()));
        let no_table = || refusal(path, "is not a table of results");
        let (header, parts) = from_csv(text.trim_start_matches('\u{feff}')).ok_or_else(no_table)?;
        let about = about(path, None)?;
        let header = as_saved(&header, &about);
        let parts = parts.map(|rows| from_records(&header, &rows, &about).ok_or_else(no_table));
        Ok(Self::new(frame::read(parts, &about)?, about))
    }
}

fn refusal(path: &Path, why: &str) -> Error {
    Fault::new(format!("{} {why}", path.display()), "give a results.parquet or results.csv that --out wrote").into()
}

fn unreadable(path: &Path, why: &io::Error) -> Error {
    refusal(path, &format!("cannot be read: {}", plainly(why)))
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|why| unreadable(path, &why))
}

/// How a file was made, by the record `within` it or else the one beside it.
fn about(path: &Path, within: Option<String>) -> Result<About> {
    let beside = path.with_extension("about.json");
    let missing = || {
        Fault::new(
            format!("{} does not say how it was made, and {} is not beside it", path.display(), beside.display()),
            "keep the two files together, or give the results.parquet that --out wrote",
        )
    };
    let text = within.or_else(|| std::fs::read_to_string(&beside).ok()).ok_or_else(missing)?;
    let damaged = |_| refusal(path, "has a damaged record of how it was made");
    let record: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
    if record["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
        let cause = format!("{} was saved by a later speedfactor", path.display());
        return Err(Fault::new(cause, "upgrade speedfactor to read it").into());
    }
    serde_json::from_value(record).map_err(damaged)
}
