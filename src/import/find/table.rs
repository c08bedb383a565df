//! A roster: a table with a header, and a combatant in each row or in each column.

use super::markup::Line;
use super::{Entry, Found, Record, evidence, scan};
use crate::import::ImportError;
use crate::import::label::Label;
use crate::import::text::{after_word, brief, is_any, is_title, plain, small_words, squeeze, starts_with_digit};

/// How many rows of titles may come before the header.
const MOST_TITLES: usize = 30;

/// A last line that is lost to sight if a quotation mark is left open.
const END: &str = "\u{3}";

/// A row that is not empty.
struct Row {
    line: usize,
    cells: Vec<String>,
}

/// Reads the text as CSV, if it has a header with some delimiter.
pub fn read_delimited(text: &str, first: usize, found: &mut Found) -> bool {
    let text = format!("{text}\n{END}");
    let declared = after_word(&text, &["sep=", "\"sep="]).and_then(|rest| rest.bytes().next());
    let delimiters = || b",;\t".iter().copied().filter(|&own| declared.is_none_or(|declared| declared == own));
    let top = |delimiter| rows(&text, delimiter).take(MOST_TITLES).collect::<Vec<_>>();
    let across = delimiters().filter_map(|own| Some((find_header(&top(own), own == b'\t')?.0, own))).max();
    // With tabs, labels down the side are a pasted stat block, which may have prose around it.
    let down = || delimiters().find(|&own| own != b'\t' && is_labelled_down(&top(own)));
    let Some(delimiter) = across.map(|(_, delimiter)| delimiter).or_else(down) else { return false };
    let mut rows: Vec<_> = rows(&text, delimiter).skip(declared.iter().len()).collect();
    rows.iter_mut().for_each(|row| row.line += first - 1);
    if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
        let cause = "a quotation mark opens a cell and is never closed";
        found.faults.push(ImportError::new(Some(last.line), cause, "close it, or take it out"));
    }
    read(&if across.is_some() { rows } else { turned(&rows) }, found);
    true
}

/// Reads the rosters among a document's tables, and leaves their lines empty.
pub fn take_rosters(lines: &mut [Line], found: &mut Found) {
    let mut heading = None;
    for table in lines.chunk_by_mut(|above, below| above.cells.len() > 1 && below.cells.len() > 1) {
        let rows: Vec<Row> = table.iter().map(|line| Row { line: line.number, cells: line.cells.clone() }).collect();
        if rows.len() > 1 && find_header(&rows[..1], false).is_some() {
            let before = found.records.len();
            read(&rows, found);
            found.records[before..].iter_mut().for_each(|own| own.group = own.group.take().or(heading.clone()));
            table.fill_with(Line::default);
        } else if table[0].heading.is_some() || is_heading(&table[0].text) {
            heading = Some(table[0].text.clone());
        }
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is that of the empty lines before it.
        let position = record.position()?;
        let rest = text.as_bytes().get(position.byte() as usize..)?;
        let skipped = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let cells: Vec<_> = record.iter().map(unpadded).collect();
        (!cells.iter().all(|cell| is_blank(cell))).then_some(Row { line: position.line() as usize + skipped, cells })
    };
    reader.into_records().flatten().filter_map(row)
}

/// A cell without its padding, and without the quotation marks that padding hid.
fn unpadded(cell: &str) -> String {
    let cell = cell.trim();
    let quoted = cell.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
    quoted.unwrap_or(cell).to_owned()
}

/// Whether the cell is empty, or is filled with a mark that says so.
fn is_blank(cell: &str) -> bool {
    is_any(cell, &["", "-", "--", "---", "–", "—", "n/a"])
}

fn is_heading(text: &str) -> bool {
    (text.starts_with("# ") || text.ends_with(':')) && is_title(text)
}

/// How many columns the header names, and which row it is.
fn find_header(rows: &[Row], may_be_one_column: bool) -> Option<(usize, usize)> {
    for (index, row) in rows.iter().enumerate() {
        let labels: Vec<_> = row.cells.iter().filter_map(|cell| Label::of_column(cell)).collect();
        let filled: Vec<&String> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
        let only_blocks =
            matches!(filled[..], [only] if only.starts_with(char::is_alphabetic)) && labels == [Label::Statblock];
        // In `AC, 5, HD, 2` the labels have their figures beside them, and a sentence may list labels too.
        let has_figures = filled.iter().filter(|cell| starts_with_digit(cell)).count() * 2 >= labels.len();
        let is_prose = filled.iter().any(|cell| {
            small_words(cell) > 4
                || after_word(cell, &["and ", "or "]).is_some()
                || cell.contains(". ") && small_words(cell) > 2
        });
        if evidence::is_roster(&labels, filled.len()) && !has_figures && !is_prose || only_blocks && may_be_one_column {
            return Some((labels.len(), index));
        }
        let line = plain(&row.cells.join(" ").replace('|', " "));
        if scan::entries(&line, 0)
            .1
            .iter()
            .any(|entry| matches!(entry.label, Some(Label::Ac | Label::Hd)) && entry.value.contains(char::is_numeric))
        {
            break;
        }
    }
    None
}

fn is_labelled_down(rows: &[Row]) -> bool {
    let labels = rows.iter().filter(|row| row.cells.len() > 1).filter_map(|row| Label::of_column(&row.cells[0]));
    evidence::is_enough(labels)
}

/// The table with its columns as rows. A top row that has no label holds the names.
fn turned(rows: &[Row]) -> Vec<Row> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let line = rows.first().map_or(1, |row| row.line);
    let column =
        |at| Row { line, cells: rows.iter().map(|row| row.cells.get(at).cloned().unwrap_or_default()).collect() };
    let is_filled = |row: &Row| !row.cells.iter().all(|cell| is_blank(cell));
    let mut columns: Vec<Row> = (0..width.min(crate::import::MOST_RECORDS + 2)).map(column).filter(is_filled).collect();
    if let Some(corner) = columns.first_mut().and_then(|header| header.cells.first_mut())
        && Label::of_column(corner).is_none()
    {
        "name".clone_into(corner);
    }
    columns
}

fn read(rows: &[Row], found: &mut Found) {
    let Some((_, index)) = find_header(&rows[..rows.len().min(MOST_TITLES)], true) else { return };
    let (header, body) = (&rows[index], &rows[index + 1..]);
    let labels: Vec<_> = header.cells.iter().map(|cell| Label::of_column(cell)).collect();
    check_header(header, &labels, body, found);
    let mut skipped: Vec<&Row> = rows[..index].iter().collect();
    let (mut group, mut side): (Option<String>, Option<Entry>) = (None, None);
    for row in body.iter().filter(|row| row.cells != header.cells) {
        let cells = labels.iter().zip(&header.cells).zip(&row.cells).filter(|(_, cell)| !is_blank(cell));
        let entry = |((label, heading), cell): ((&Option<Label>, &String), &String)| Entry {
            label: *label,
            spelling: squeeze(heading),
            value: cell.clone(),
            line: row.line,
        };
        let mut record =
            Record { line: row.line, is_row: true, entries: cells.map(entry).collect(), ..Record::default() };
        // A cell merged down several rows is saved in the first alone.
        let own_side = record.get(Label::Field("side")).cloned();
        side = own_side.clone().or(side);
        let is_whole = |only: &Entry| matches!(only.label, Some(Label::Statblock | Label::Field("monster")));
        match &record.entries[..] {
            [first, ..] if is_any(&first.value, &["total", "totals", "total:"]) => skipped.push(row),
            [only] if is_heading(&only.value) => group = Some(only.value.trim_start_matches(['#', ' ']).to_owned()),
            [_] if own_side.is_some() => {}
            [only] if !is_whole(only) && labels.iter().flatten().nth(2).is_some() => skipped.push(row),
            [] => skipped.push(row),
            _ => {
                record.entries.retain(|entry| entry.label.is_some());
                if let Some(above) = side.clone().filter(|_| own_side.is_none()) {
                    record
                        .notes
                        .push(format!("its side is blank, and is taken to be the one above, {}", brief(&above.value)));
                    record.entries.push(above);
                }
                record.faults.extend(overflow(row, labels.len()));
                found.records.push(Record { group: group.clone(), ..record });
            }
        }
    }
    let quote = |row: &&Row| format!("line {} ({})", row.line, squeeze(&row.cells.join(" ")));
    found.not_read("not read as a combatant", &skipped.iter().map(quote).collect::<Vec<_>>());
}

fn overflow(row: &Row, columns: usize) -> Option<ImportError> {
    let cause = format!("the row has {} cells, but the header has {columns}", row.cells.len());
    let mend =
        "put quotation marks, with no space before them, around a cell that holds the delimiter, as in \"7,5,3\"";
    row.cells.iter().skip(columns).any(|cell| !cell.is_empty()).then(|| ImportError::new(Some(row.line), cause, mend))
}

/// Lists the columns that are not known, and faults two that give the same figure.
fn check_header(header: &Row, labels: &[Option<Label>], body: &[Row], found: &mut Found) {
    let mut is_used = vec![false; labels.len()];
    for row in body {
        is_used.iter_mut().zip(&row.cells).for_each(|(is_used, cell)| *is_used |= !is_blank(cell));
    }
    let (mut unknown, mut known) = (Vec::new(), Vec::<(Label, &str)>::new());
    for (index, heading) in header.cells.iter().enumerate().filter(|(index, _)| is_used[*index]) {
        match labels[index] {
            None if heading.is_empty() => unknown.push(format!("column {}", index + 1)),
            None => unknown.push(heading.clone()),
            Some(label) if label.is_free_text() || matches!(label, Label::Gear | Label::Int | Label::OtherScore) => {}
            Some(label) => match known.iter().find(|(other, _)| *other == label) {
                Some((_, first)) => {
                    let cause = format!("the columns `{first}` and `{heading}` give the same thing");
                    found.faults.push(ImportError::new(Some(header.line), cause, "remove or rename one of them"));
                }
                None => known.push((label, heading)),
            },
        }
    }
    found.not_read("columns not read", &unknown);
}
