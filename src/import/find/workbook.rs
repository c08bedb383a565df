//! A spreadsheet's own file.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets};
use quick_xml::events::{BytesStart, Event};

use crate::import::label::Label;
use crate::import::text::squeeze;
use crate::limits;
use crate::names::thousands;

/// Stands for a formula that was saved without its result, which is a fault only in a cell that is read.
pub const UNSAVED: &str = "#UNSAVED!";

/// A row and a column, from 0.
type At = (u32, u32);

#[derive(Default)]
struct Sheet {
    /// The text of each cell that has any.
    cells: BTreeMap<At, String>,
    merged: Vec<Dimensions>,
}

pub fn is_workbook(name: &str) -> bool {
    [".xlsx", ".xlsm", ".xls", ".ods"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// The first sheet that is shown, as CSV with a line for each row, and the names of the other sheets.
pub fn first_sheet(bytes: &[u8]) -> Result<(String, Vec<String>), String> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| "is not a workbook")?;
    let is_shown = |own: &calamine::Sheet| own.visible == SheetVisible::Visible && own.typ == SheetType::WorkSheet;
    let nth = workbook.sheets_metadata().iter().position(is_shown).ok_or("has no sheet that is shown")?;
    let mut names = workbook.sheet_names();
    let mut sheet = Sheet::read(&mut workbook, &names.remove(nth)).ok_or("is damaged")?;
    if matches!(workbook, Sheets::Ods(_)) {
        sheet.read_open_document(bytes, nth).ok_or("is damaged")?;
    }
    sheet.fill_merged();
    let (mut text, mut at) = (String::new(), (0, 0));
    for ((row, column), cell) in sheet.cells {
        let cell = squeeze(&cell.replace('\n', "; "));
        let skipped = |count: u32| u64::from(count).min(limits::FILE_BYTES) as usize;
        text += &"\n".repeat(skipped(row - at.0));
        text += &",".repeat(skipped(column - if row == at.0 { at.1 } else { 0 }));
        text += &if cell.contains([',', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell };
        at = (row, column);
        if text.len() as u64 > limits::FILE_BYTES {
            let limit = thousands(limits::FILE_BYTES);
            return Err(format!(
                "is past the limit of {limit} bytes as text, by row {}",
                thousands(u64::from(row) + 1)
            ));
        }
    }
    Ok((text + "\n", names))
}

impl Sheet {
    fn read(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Option<Self> {
        let merged = match workbook {
            Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(name).ok()?,
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name).ok()?,
            _ => Vec::new(),
        };
        let Sheets::Xlsx(workbook) = workbook else {
            let range = workbook.worksheet_range(name).ok()?;
            let (top, left) = range.start().unwrap_or_default();
            let placed = |(row, column, cell): (usize, usize, &Data)| {
                ((top + row as u32, left + column as u32), cell.to_string())
            };
            return Some(Self { cells: range.used_cells().map(placed).collect(), merged });
        };
        // Cell by cell, since one stray mark in a far corner makes a whole sheet too large to hold.
        let (mut reader, mut cells) = (workbook.worksheet_cells_reader(name).ok()?, BTreeMap::new());
        while let Some(cell) = reader.next_cell_with_formula_metadata().ok()?
            && cells.len() as u64 <= limits::FILE_BYTES
        {
            let text = match Data::from(cell.value) {
                Data::Empty if cell.formula.is_some() => UNSAVED.to_owned(),
                value => value.to_string(),
            };
            cells.extend((!text.is_empty()).then_some((cell.pos, text)));
        }
        Some(Self { cells, merged })
    }

    /// Adds what calamine does not tell of an `.ods` file's sheet: its merged cells and its unsaved formulas.
    fn read_open_document(&mut self, bytes: &[u8], nth: usize) -> Option<()> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").ok()?));
        let attribute = |tag: &BytesStart, name: &str| Some(tag.try_get_attribute(name).ok()??.value.into_owned());
        let count = |tag: &BytesStart, what: &str| {
            let text = attribute(tag, &format!("table:number-{what}")).and_then(|own| String::from_utf8(own).ok());
            text.and_then(|text| text.parse().ok()).unwrap_or(1_u32).max(1)
        };
        let (mut sheets, mut next_row, mut at, mut buffer) = (0, 0_u32, (0_u32, 0_u32), Vec::new());
        loop {
            buffer.clear();
            let (tag, is_empty) = match xml.read_event_into(&mut buffer).ok()? {
                Event::Start(tag) => (tag, false),
                Event::Empty(tag) => (tag, true),
                Event::Eof => return Some(()),
                _ => continue,
            };
            match tag.name().as_ref() {
                b"table:table" => sheets += 1,
                _ if sheets != nth + 1 => {}
                b"table:table-row" => {
                    at = (next_row, 0);
                    next_row = next_row.saturating_add(count(&tag, "rows-repeated"));
                }
                b"table:table-cell" | b"table:covered-table-cell" => {
                    let [rows, columns] = ["rows-spanned", "columns-spanned"].map(|what| count(&tag, what) - 1);
                    let end = (at.0.saturating_add(rows), at.1.saturating_add(columns));
                    self.merged.extend((end != at).then_some(Dimensions { start: at, end }));
                    if is_empty && attribute(&tag, "table:formula").is_some() {
                        self.cells.entry(at).or_insert(UNSAVED.to_owned());
                    }
                    at.1 = at.1.saturating_add(count(&tag, "columns-repeated"));
                }
                _ => {}
            }
        }
    }

    /// Gives a merged cell to each combatant that it covers: down the rows, or along a row that has its label at the
    /// side. A title or a heading that is merged stays one cell.
    fn fill_merged(&mut self) {
        let Some(&(last_row, _)) = self.cells.keys().next_back() else { return };
        let last_column = self.cells.keys().map(|(_, column)| *column).max().unwrap_or(0);
        let mut room = limits::FILE_BYTES as usize;
        for &Dimensions { start, end } in &self.merged {
            let row = || self.cells.range((start.0, 0)..=(start.0, u32::MAX)).take(50);
            let is_header = row().filter(|(_, cell)| Label::of_column(cell).is_some()).count() > 2;
            let Some(text) = self.cells.get(&start).filter(|_| !is_header).cloned() else { continue };
            let is_labelled = row().next().is_some_and(|(at, cell)| *at != start && Label::of_column(cell).is_some());
            let columns = start.1..=if is_labelled { end.1.min(last_column) } else { start.1 };
            let covered = (start.0..=end.0.min(last_row)).flat_map(|row| columns.clone().map(move |own| (row, own)));
            for at in covered.take(room / text.len().max(1)) {
                room -= text.len();
                self.cells.insert(at, text.clone());
            }
        }
    }
}
