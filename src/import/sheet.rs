//! A roster saved from a spreadsheet: its delimiter, its header and its rows.

use super::cell::{self, is_blank};
use super::column::Column;
use super::draft::Draft;
use super::entry::Reader;
use super::label::Label;
use super::text::{after_word, brief, is_any, is_nil, plain, squeeze};
use super::{blocks, health, statblock};

/// The last is that of a Markdown table.
const DELIMITERS: [u8; 4] = *b",;\t|";

/// How many rows of titles may come before the header.
const MOST_TITLES: usize = 30;

/// A last line that is lost to sight if a quotation mark is left open.
const END: &str = "\u{3}";

/// A row that is not empty.
struct Row {
    line: usize,
    cells: Vec<String>,
}

/// Reads the text as a roster, or gives `None` if it has no header.
pub fn read(text: &str) -> Option<Vec<(usize, Draft)>> {
    let text = format!("{text}\n{END}");
    let declared = after_word(&text, &["sep=", "\"sep="]).and_then(|rest| rest.bytes().next());
    let allowed = |delimiter: &u8| declared.is_none_or(|declared| declared == *delimiter);
    let (delimiter, (_, index)) = DELIMITERS
        .into_iter()
        .filter(allowed)
        .filter_map(|delimiter| Some((delimiter, find_header(&text, delimiter)?)))
        .max_by_key(|(_, (known, _))| *known)?;
    let mut rows: Vec<_> = rows(&text, delimiter).collect();
    let last = rows.pop()?;
    let mut drafts = Vec::new();
    if last.cells != [END] {
        let mut draft = Draft::at(Some(last.line));
        draft.fault("a quotation mark opens a cell and is never closed", "close it, or take it out");
        drafts.push((last.line, draft));
    }
    if let Some((header, body)) = rows.get(index..).and_then(<[Row]>::split_first) {
        let titles = &rows[usize::from(declared.is_some()).min(index)..index];
        let read = || Sheet::new(header).read(titles, body);
        drafts.extend(Draft::too_many(body.len()).unwrap_or_else(read));
    }
    Some(drafts)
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
        let is_rule = |cell: &String| cell.chars().all(|c| "-:".contains(c));
        (!cells.iter().all(is_rule)).then_some(Row { line: position.line() as usize + skipped, cells })
    };
    reader.into_records().flatten().filter_map(row)
}

/// A cell without its padding, and without the quotation marks that padding hid.
fn unpadded(cell: &str) -> String {
    let cell = cell.trim();
    let quoted = cell.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
    quoted.unwrap_or(cell).to_owned()
}

/// How many columns the header names, and which row it is.
fn find_header(text: &str, delimiter: u8) -> Option<(usize, usize)> {
    for (index, row) in rows(text, delimiter).take(MOST_TITLES).enumerate() {
        let columns: Vec<_> = row.cells.iter().filter_map(|c| Column::find(c)).collect();
        let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
        // With one column no delimiter shows, and a tab is the one that splits no stat block.
        let only_blocks = columns == [Column::Statblock] && filled == 1 && delimiter == b'\t';
        if columns.len() > 1 || only_blocks {
            return Some((columns.len(), index));
        }
        if blocks::has_figures(&plain(&row.cells.join(" "))) {
            break;
        }
    }
    None
}

struct Sheet<'a> {
    header: &'a Row,
    columns: Vec<Option<Column>>,
}

impl<'a> Sheet<'a> {
    fn new(header: &'a Row) -> Self {
        let columns = header.cells.iter().map(|cell| Column::find(cell)).collect();
        Self { header, columns }
    }

    fn read(&self, titles: &[Row], body: &[Row]) -> Vec<(usize, Draft)> {
        // What concerns the whole file is told with its first combatant.
        let mut general = Draft::at(Some(self.header.line));
        self.check_header(body, &mut general);
        if general.is_faulty() {
            return vec![(self.header.line, general)];
        }
        let mut skipped: Vec<_> = titles.iter().collect();
        let mut drafts = Vec::new();
        let mut side = None;
        for row in body.iter().filter(|row| row.cells != self.header.cells) {
            let mut filled = self.filled(row);
            let first = filled.next();
            let alone = first.filter(|_| filled.next().is_none());
            let heading = alone.and_then(|(_, _, cell)| blocks::heading(cell));
            let is_total = first.is_some_and(|(_, _, c)| is_any(c, &["total", "totals", "total:"]));
            if heading.is_some() && !is_total {
                side = heading;
            } else if is_total || alone.is_some_and(|(column, ..)| self.is_aside(column)) {
                skipped.push(row);
            } else {
                let mut draft = self.combatant(row);
                if let Some(side) = side.filter(|_| !draft.has("side")) {
                    draft.take_side(side);
                }
                drafts.push((row.line, draft));
            }
        }
        if !skipped.is_empty() {
            let quote = |row: &&Row| format!("line {} ({})", row.line, brief(&row.cells.join(" ")));
            let lines: Vec<_> = skipped.iter().map(quote).collect();
            general.note(format!("not read as a combatant: {}", lines.join("; ")));
        }
        if let Some((_, first)) = drafts.first_mut() {
            first.fill_from(general);
        }
        drafts
    }

    /// Whether a row with only this column filled is a remark, and not a combatant.
    fn is_aside(&self, column: Option<Column>) -> bool {
        let whole = matches!(column, Some(Column::Statblock | Column::Text("monster")));
        !whole && self.columns.iter().flatten().nth(2).is_some()
    }

    fn check_header(&self, body: &[Row], draft: &mut Draft) {
        let mut used = vec![false; self.columns.len()];
        for row in body {
            for (used, cell) in used.iter_mut().zip(&row.cells) {
                *used |= !is_blank(cell);
            }
        }
        let mut unknown = Vec::new();
        let mut known: Vec<(Column, &str)> = Vec::new();
        for (index, header) in self.header.cells.iter().enumerate() {
            match self.columns[index] {
                _ if !used[index] => {}
                None if header.is_empty() => unknown.push(format!("column {}", index + 1)),
                None => unknown.push(brief(header)),
                Some(Column::Labelled(Label::Gear)) => {}
                Some(column) => match known.iter().find(|(other, _)| *other == column) {
                    Some((_, first)) => draft.fault(
                        format!("the columns `{first}` and `{header}` give the same thing"),
                        "remove or rename one of them",
                    ),
                    None => known.push((column, header)),
                },
            }
        }
        if !unknown.is_empty() {
            draft.note(format!("columns not simulated: {}", unknown.join(", ")));
        }
    }

    /// The row's cells that hold something, each with its column and header.
    fn filled<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = Cell<'r>> {
        let headers = self.columns.iter().zip(&self.header.cells);
        let cells = headers.zip(&row.cells);
        cells
            .filter(|(_, cell)| !is_blank(cell))
            .map(|((column, header), cell)| (*column, header.as_str(), cell.as_str()))
    }

    fn combatant(&self, row: &Row) -> Draft {
        let mut reader = Reader::new(Some(row.line));
        let mut beyond = row.cells.iter().skip(self.columns.len());
        if beyond.any(|cell| !cell.is_empty()) {
            reader.draft.fault(
                format!("the row has {} cells, but the header has {}", row.cells.len(), self.columns.len()),
                "put quotation marks, with no space before them, around a cell that holds the \
                 delimiter, as in \"7,5,3\"",
            );
            return reader.draft;
        }
        let mut cells: Vec<_> = self.filled(row).collect();
        // Hit points prevail over those of the hit dice, and a class matters only without those.
        cells.sort_by_key(|(column, ..)| match column {
            Some(Column::Labelled(Label::HitPoints)) => 0,
            Some(Column::Labelled(Label::Class)) => 2,
            _ => 1,
        });
        let mut block = None;
        let is_weapon = |(_, header, text): &&Cell| after_word(header, &["weapon"]).is_some() && !is_nil(text);
        let weapon = cells.iter().find(is_weapon).map(|(.., text)| *text);
        for (column, header, text) in cells {
            match column {
                Some(Column::Statblock) => block = Some(statblock::lone(text)),
                Some(column) => cell::read(column, &squeeze(header), text, &mut reader),
                None => {}
            }
        }
        let mut draft = reader.finish();
        if let Some(block) = block {
            draft.fill_from(block);
            health::match_count(&mut draft);
        }
        let fights = ["weapon", "missile", "damage", "monster"].map(|field| draft.has(field));
        if let Some(weapon) = weapon.filter(|_| !fights.contains(&true)) {
            draft.fault(
                format!("`{}` is not a known weapon", brief(weapon)),
                "use a name from `speedfactor list weapons`, or add a column for damage",
            );
        }
        // With figures of its own and no other name, `Cave gnoll` is not a call on the bestiary.
        if !draft.has("name")
            && draft.has("ac")
            && draft.has("hd")
            && let Some(name) = draft.remove("monster")
        {
            draft.note(format!("{name} is only a name, since it has its own figures"));
            draft.set("name", name);
        }
        draft
    }
}

/// A column, its header, and what a row has in it.
type Cell<'a> = (Option<Column>, &'a str, &'a str);
