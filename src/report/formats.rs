//! Writing pages and tables for a terminal, a blog or a forum. Users' text stays text in each.

use comfy_table::{CellAlignment, ColumnConstraint, Width, presets};

use super::{Page, html};
#[cfg(feature = "native")]
use {super::Drawing, crate::results::About};

/// A longer label is wrapped, so that one does not push every figure off the screen.
const WIDEST_LABEL: u16 = 72;

/// A way to print results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For reading in a terminal
    #[default]
    Table,
    /// Every row of the results
    Csv,
    /// Every row of the results
    Json,
    /// For a blog or a chat
    Markdown,
    /// A fragment for a blog
    Html,
    /// For a forum that has tables
    Bbcode,
    /// Fixed width and plain ASCII rules, for a forum's code box
    Text,
}

/// Figures in rows, ready to print.
#[derive(Clone, Debug)]
pub struct Table {
    /// May be empty.
    pub caption: String,
    /// The columns' names.
    pub header: Vec<String>,
    /// A cell for each column.
    pub rows: Vec<Vec<String>>,
    /// How many leading columns are words, and not figures.
    pub labels: usize,
}

impl Table {
    pub(crate) fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            caption: String::new(),
            header: header.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
            labels: 1,
        }
    }

    /// The table with its caption.
    pub fn render(&self, format: Format) -> String {
        let body = match format {
            Format::Table => self.fixed_width("    ──             "),
            Format::Text => self.fixed_width(presets::ASCII_BORDERS_ONLY_CONDENSED),
            Format::Markdown => self.markdown(),
            Format::Bbcode => self.bbcode(),
            Format::Html => return html::table(self).into_string() + "\n",
            Format::Csv => return self.csv(),
            Format::Json => {
                let object = |row: &Vec<String>| {
                    self.header
                        .iter()
                        .map(|name| crate::names::words(name).join("_"))
                        .zip(row.iter().cloned())
                        .collect::<serde_json::Value>()
                };
                return format!("{:#}\n", self.rows.iter().map(object).collect::<serde_json::Value>());
            }
        };
        match (self.caption.as_str(), format) {
            ("", _) => body,
            (caption, Format::Markdown) => format!("{}\n\n{body}", markdown(caption)),
            (caption, _) => format!("{}\n{body}", escape(caption, format)),
        }
    }

    fn fixed_width(&self, preset: &str) -> String {
        let mut table = comfy_table::Table::new();
        let clean = |row: &Vec<String>| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>();
        table.load_preset(preset).set_header(clean(&self.header)).add_rows(self.rows.iter().map(clean));
        for (nth, column) in table.column_iter_mut().enumerate() {
            column.set_cell_alignment(if nth < self.labels { CellAlignment::Left } else { CellAlignment::Right });
        }
        if let Some(first) = table.column_mut(0) {
            first.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(WIDEST_LABEL)));
        }
        table.trim_fmt() + "\n"
    }

    fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let escaped = |row: &Vec<String>| line(row.iter().map(|cell| markdown(cell)).collect());
        let rule = (0..self.header.len()).map(|nth| if nth < self.labels { "---" } else { "--:" }.to_owned()).collect();
        escaped(&self.header) + &line(rule) + &self.rows.iter().map(escaped).collect::<String>()
    }

    fn bbcode(&self) -> String {
        let line = |row: &Vec<String>, open: &str, close: &str| {
            format!(
                "[tr]{}[/tr]\n",
                row.iter().map(|cell| format!("{open}{}{close}", bbcode(cell))).collect::<String>()
            )
        };
        format!(
            "[table]\n{}{}[/table]\n",
            line(&self.header, "[td][b]", "[/b][/td]"),
            self.rows.iter().map(|row| line(row, "[td]", "[/td]")).collect::<String>()
        )
    }

    /// Only for the program's own lists; results have their own writer.
    fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = [&self.header].into_iter().chain(&self.rows).try_for_each(|row| writer.write_record(row));
        written.ok().and_then(|()| String::from_utf8(writer.into_inner().ok()?).ok()).unwrap_or_default()
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Text that opens a paragraph must not look like a list or a rule.
fn markdown_paragraph(text: &str) -> String {
    let mut text = markdown(text.trim_start());
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let rest = &text[digits..];
    if digits == 0 && rest.starts_with(['-', '+', '='])
        || digits > 0 && (rest.starts_with(". ") || rest.starts_with(") "))
    {
        text.insert(digits, '\\');
    }
    text
}

/// Forums share no escape, but none takes a bracket with a zero-width space after it for a tag.
fn bbcode(text: &str) -> String {
    one_line(text).replace('[', "[\u{200b}")
}

/// A line of prose in some format.
pub fn escape(text: &str, format: Format) -> String {
    match format {
        Format::Markdown => markdown_paragraph(text),
        Format::Bbcode => bbcode(text),
        Format::Text => one_line(text).replace(" · ", "; ").replace('±', "+/-").replace(['“', '”'], "\""),
        _ => one_line(text),
    }
}

/// Text shown as it is, in a fence longer than any run of backticks in it.
pub fn fenced(text: &str, language: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

impl Page {
    /// The title, answer, tables and footer, as text in some format.
    pub fn render(&self, format: Format) -> String {
        let title = escape(&self.title, format);
        let title = match format {
            Format::Html => return html::fragment(self, &[]).into_string() + "\n",
            Format::Markdown => format!("## {title}\n"),
            Format::Bbcode => format!("[b]{title}[/b]\n"),
            _ => title + "\n",
        };
        [title, self.answer(format), self.body(format)].join("\n")
    }

    fn answer(&self, format: Format) -> String {
        self.answer.iter().map(|sentence| escape(sentence, format) + "\n").collect()
    }

    fn body(&self, format: Format) -> String {
        self.tables.iter().map(|table| table.render(format) + "\n").collect::<String>()
            + &escape(&self.footer, format)
            + "\n"
    }

    #[cfg(feature = "native")]
    pub(super) fn markdown_report(&self, drawings: &[Drawing], about: &About) -> String {
        let mut parts = vec![format!("# {}\n", markdown(&self.title)), self.answer(Format::Markdown)];
        parts.extend(self.notes.iter().map(|note| format!("Note: {}\n", markdown(note))));
        parts.extend(drawings.iter().map(|drawing| format!("![{}]({}.png)\n", markdown(&drawing.alt), drawing.name)));
        parts.push(self.body(Format::Markdown));
        parts.push(format!(
            "## Assumptions\n\n{}",
            about.assumptions().iter().map(|note| format!("- {}\n", markdown_paragraph(note))).collect::<String>()
        ));
        parts.push(format!("## To reproduce\n\nWith speedfactor {}, in this folder:\n", markdown(&about.version)));
        parts.extend(about.command.iter().map(|command| fenced(command, "sh")));
        parts.push(format!("The scenario as it was run:\n\n{}", fenced(&about.scenario, "toml")));
        parts.join("\n")
    }
}

#[cfg(feature = "native")]
impl About {
    /// What each ruleset is, and then the notes that do not stand beside the answer.
    pub(super) fn assumptions(&self) -> Vec<String> {
        self.rules
            .iter()
            .map(|rules| format!("{}: {}", rules.name, rules.summary))
            .chain(Some(format!("Held fixed: {}", self.setting)).filter(|_| !self.setting.is_empty()))
            .chain(self.details.iter().map(ToString::to_string))
            .collect()
    }
}
