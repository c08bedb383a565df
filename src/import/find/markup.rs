//! Text as plain lines, without the marks of Markdown, HTML or a forum.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::data;
use crate::import::forms::{FORMS, written_out};
use crate::import::label::Label;
use crate::import::text::{is_any, plain};

/// The depth of a line all in bold, which is a heading under any other.
const BOLD: u8 = 7;

#[derive(Default)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// With a tab between one cell and the next.
    pub text: String,
    /// Its cells, of which a line outside a table has one.
    pub cells: Vec<String>,
    /// Its depth, if it is a heading.
    pub heading: Option<u8>,
    /// It starts an item of a list.
    pub is_item: bool,
}

#[derive(Default)]
pub struct Document {
    pub lines: Vec<Line>,
    /// Each block of YAML or JSON, after the number of its first line.
    pub data: Vec<(usize, String)>,
}

/// A line of the source, in which a row of an HTML table may end at `\n`.
#[derive(Clone, Default)]
struct Source {
    text: String,
    heading: Option<u8>,
    is_item: bool,
    /// It is the rule under a table's header.
    is_rule: bool,
}

pub fn read(text: &str) -> Document {
    let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let line_at = |offset: usize| starts.partition_point(|&start| start <= offset) - 1;
    let mut source = vec![Source::default(); starts.len() + 1];
    let mut document = Document::default();
    let mut is_in_data = false;
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let at = line_at(range.start);
        let printed = &text[range.clone()];
        match event {
            Event::Start(tag) if holds_data(&tag, printed) => {
                is_in_data = true;
                document.data.push((at + 2, String::new()));
            }
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_in_data = false,
            Event::Text(piece) if is_in_data => {
                document.data.last_mut().into_iter().for_each(|(_, all)| *all += &piece)
            }
            Event::Text(piece) | Event::Code(piece) | Event::Html(piece) | Event::InlineHtml(piece) => {
                source[at..].iter_mut().zip(piece.split('\n')).for_each(|(line, piece)| line.text += piece);
            }
            // `# of attacks: 2` is a label, and a rule under a stat block does not make a heading of it.
            Event::Start(Tag::Heading { .. }) if Label::starting(printed).is_some() => {
                source[at].text += if printed.starts_with('#') { "# " } else { "" };
            }
            Event::Start(Tag::Heading { level, .. }) if printed.trim().lines().count() <= 2 => {
                source[at].heading = Some(level as u8);
            }
            Event::Start(Tag::Strong)
                if text[starts[at]..].lines().next().is_some_and(|line| line.trim() == printed) =>
            {
                source[at].heading = Some(BOLD);
            }
            // A line may be wrapped before the plus of `1d6 + 1`.
            Event::Start(Tag::Item)
                if printed
                    .strip_prefix("+ ")
                    .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c.is_lowercase())) =>
            {
                source[at].text += "+ "
            }
            Event::Start(Tag::Item) => source[at].is_item = true,
            Event::Start(Tag::TableCell) => source[at].text.push('|'),
            Event::Start(Tag::TableHead) => source[at + 1].is_rule = true,
            _ => {}
        }
    }
    for (index, line) in source.iter().enumerate().filter(|(_, line)| !line.is_rule) {
        let text = without_tags(&line.text);
        let rows = text.trim_end_matches('\n').split('\n');
        document.lines.extend(rows.map(|row| Line::new(index + 1, row, line)));
    }
    document
}

fn holds_data(tag: &Tag, printed: &str) -> bool {
    match tag {
        Tag::CodeBlock(CodeBlockKind::Fenced(language)) => is_any(language, &["statblock", "yaml", "yml", "json"]),
        Tag::MetadataBlock(_) => data::is_front_matter(printed),
        _ => false,
    }
}

fn without_tags(line: &str) -> String {
    let is_a_row = line.contains('|') || line.contains("<td");
    let line = written_out(line, if is_a_row { &FORMS.breaks_in_a_row } else { &[] });
    written_out(&line, if line.contains(['<', '[']) { &FORMS.tags } else { &[] })
}

impl Line {
    fn new(number: usize, text: &str, source: &Source) -> Self {
        let is_item = source.is_item || plain(text).starts_with(';');
        let text = text.trim_matches(' ');
        let cells: Vec<String> = text.strip_prefix('|').unwrap_or(text).split(['|', '\t']).map(plain).collect();
        let text = cells.join("\t").trim_start_matches([';', ' ', '\t']).trim_end().to_owned();
        let says_something = text.contains(|c: char| c.is_alphanumeric() || ")]".contains(c));
        Self {
            number,
            text: if says_something { text } else { String::new() },
            cells,
            heading: source.heading,
            is_item,
        }
    }
}
