//! Where one stat block of a file ends and the next begins.

use super::draft::Draft;
use super::head::is_title;
use super::label::Label;
use super::scan::LONGEST;
use super::text::{bare, bracketed};
use super::{class, gear, roll, scan};

/// The lines of one stat block.
pub struct Block<'a> {
    /// The number of the first, from 1.
    pub line: usize,
    pub lines: Vec<&'a str>,
    /// The heading under which it stands.
    pub side: Option<&'a str>,
    /// Lines above it that belong to no block.
    pub strays: Vec<&'a str>,
}

/// What one line says, taken by itself.
struct Line<'a> {
    text: &'a str,
    labels: Vec<Label>,
    /// The figures that mark a stat block, of which each has at most one of a kind.
    marks: Vec<Label>,
    /// A name comes before its first label.
    named: bool,
}

impl<'a> Line<'a> {
    fn of(text: &'a str) -> Self {
        let (head, entries) = scan::entries(&text[..text.floor_char_boundary(LONGEST)]);
        let head = bare(head);
        let labels: Vec<_> = entries.iter().filter_map(|entry| entry.label).collect();
        let mut marks = labels.clone();
        marks.retain(|label| label.is_core() || *label == Label::Class);
        // `Aldo, F3, long sword` has no labels at all.
        let is_list = text.len() < 100 && text.contains([',', ':', '(']) && !text.ends_with('.');
        let is_aside = labels.contains(&Label::Save) || labels.first().is_some_and(|label| label.is_free_text());
        if marks.is_empty() && is_list && !is_aside && gives_class(text) && !is_description(text) {
            marks.push(Label::Class);
        }
        let opens = head.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit() || c == '#');
        let lower_case = head.starts_with(char::is_lowercase) && marks.len() > 2;
        Self {
            text,
            labels,
            marks,
            named: (opens || lower_case)
                && head.contains(char::is_alphabetic)
                && !head.contains(';')
                && roll::after(head).is_none_or(|name| name.starts_with(' '))
                && !gear::is_gear(head),
        }
    }

    fn heading(&self) -> Option<&'a str> {
        heading(self.text).filter(|_| self.labels.is_empty() || self.text.starts_with("# "))
    }

    fn is_title(&self) -> bool {
        let plain = self.labels.is_empty() && !self.text.starts_with(char::is_lowercase);
        (plain && is_title(self.text)) || self.gives_name()
    }

    fn gives_name(&self) -> bool {
        self.labels.first() == Some(&Label::Name)
    }
}

/// Whether the line, already made plain, has several figures of a stat block.
pub fn has_figures(line: &str) -> bool {
    Line::of(line).marks.len() > 1
}

/// The text of `# Orcs` or `Party:`.
pub fn heading(line: &str) -> Option<&str> {
    let marked = line.starts_with('#') || line.ends_with(':');
    let text = bare(line.trim_start_matches('#'));
    (marked && is_title(text)).then_some(text)
}

/// Cuts a file, already made plain, into stat blocks.
pub fn split(text: &str) -> Vec<Block<'_>> {
    let lines: Vec<_> = text.lines().map(Line::of).collect();
    let mut blocks: Vec<Block> = Vec::new();
    let mut seen = Vec::new();
    let mut side = None;
    // The lines from here on have not yet been given to a block.
    let mut from = 0_usize;
    for (index, line) in lines.iter().enumerate() {
        if line.marks.is_empty() {
            continue;
        }
        let gap = &lines[from..index];
        let previous = from.checked_sub(1).map_or("", |last| lines[last].text);
        if blocks.is_empty() || starts_anew(line, &seen, previous, gap) {
            let own = own_start(line, gap, blocks.is_empty());
            let mut above = &gap[..own];
            if let Some(last) = blocks.last_mut() {
                let tail = above.iter().take_while(|l| l.heading().is_none()).count();
                last.lines.extend(texts(&above[..tail]));
                above = &above[tail..];
            }
            let mut strays = texts(above);
            if let Some(at) = above.iter().rposition(|line| line.heading().is_some()) {
                side = heading(strays.remove(at));
            }
            from += own;
            blocks.push(Block { line: from + 1, lines: Vec::new(), side, strays });
            seen.clear();
        }
        if let Some(block) = blocks.last_mut() {
            block.lines.extend(texts(&lines[from..=index]));
        }
        from = index + 1;
        seen.extend(&line.marks);
    }
    if let Some(last) = blocks.last_mut() {
        last.lines.extend(texts(&lines[from..]));
    }
    blocks
}

fn texts<'a>(lines: &[Line<'a>]) -> Vec<&'a str> {
    lines.iter().map(|line| line.text).collect()
}

/// Whether the line has the first figures of a new block.
fn starts_anew(line: &Line, seen: &[Label], previous: &str, gap: &[Line]) -> bool {
    // `(AC 7 from behind)`
    if gap.is_empty() && bracketed(line.text).is_some_and(|(inside, _)| !inside.contains([';', ','])) {
        return false;
    }
    let apart = gap.iter().any(|l| l.text.is_empty() || l.heading().is_some());
    let wrapped = gap.is_empty() && previous.ends_with([';', ',', '(', ':']);
    let has_armour = line.marks.len() > 1 && line.marks.contains(&Label::ArmourClass);
    let is_whole = has_armour || line.marks == [Label::Class] || apart;
    line.marks.iter().any(|mark| seen.contains(mark))
        || (line.named && is_whole && !wrapped)
        || gap.iter().chain([line]).any(Line::gives_name)
        || (apart && gap.iter().any(Line::is_title))
}

/// Where, in the lines above a block's first figures, the block starts.
fn own_start(line: &Line, gap: &[Line], is_first: bool) -> usize {
    if line.named || line.gives_name() {
        return gap.len();
    }
    let Some(last) = gap.iter().rposition(Line::is_title) else {
        let paragraph = gap.iter().rposition(|line| line.text.is_empty());
        return paragraph.map_or(if is_first { 0 } else { gap.len() }, |blank| blank + 1);
    };
    // A name may have a line or two under it, but without a break those may be the last block's.
    let start = gap[..last].iter().rposition(|line| !line.is_title());
    let start = start.map_or(0, |at| at + 1);
    let marked = (start..=last).rfind(|&at| gap[at].heading().is_some());
    match marked {
        Some(at) if at < last && !is_description(gap[at + 1].text) => at + 1,
        Some(at) => at,
        None if start > 0 || is_first => start,
        None => last,
    }
}

fn gives_class(line: &str) -> bool {
    class::take(line, &mut Draft::default()) != line
}

/// Whether the line starts with a class, and so leaves the name to a line above.
fn is_description(line: &str) -> bool {
    class::take(line, &mut Draft::default()).starts_with(',')
}
