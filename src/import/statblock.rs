//! One combatant from each stat block.

use super::draft::Draft;
use super::entry::Reader;
use super::label::Label;
use super::scan::LONGEST;
use super::text::{brief, plain, plain_lines, squeeze};
use super::{blocks, head, scan};

/// Text with none of these fields is something other than a stat block.
const TELLING: [&str; 7] = ["ac", "hd", "hp", "thac0", "class", "damage", "weapon"];

/// Reads text that should be a single stat block.
pub fn lone(text: &str) -> Draft {
    if text.len() > LONGEST {
        return too_long(None);
    }
    let text = plain(&plain_lines(text));
    if blocks::split(&text).len() > 1 {
        let mut draft = Draft::default();
        several(&mut draft);
        return draft;
    }
    read(text.trim(), None)
}

/// Reads every stat block of a file, each with its first line.
pub fn all(text: &str) -> Vec<(usize, Draft)> {
    let text = plain(text);
    let read_block = |block: blocks::Block| {
        let mut draft = read(&block.lines.join("\n"), Some(block.line));
        if let Some(side) = block.side {
            draft.take_side(side);
        }
        for stray in block.strays {
            draft.not_understood(stray.trim_start_matches(['#', ' ']));
        }
        (block.line, draft)
    };
    let blocks = blocks::split(&text);
    Draft::too_many(blocks.len()).unwrap_or_else(|| blocks.into_iter().map(read_block).collect())
}

fn read(text: &str, line: Option<usize>) -> Draft {
    if text.len() > LONGEST {
        return too_long(line);
    }
    let (head, entries) = scan::entries(text);
    let mut reader = Reader::new(line);
    let mut seen = Vec::new();
    let mut repeated: Vec<Label> = Vec::new();
    // Hit points go first, so that `hp 3` prevails over `HD 1-4 hp`.
    let is_points = |entry: &&scan::Entry| entry.label == Some(Label::HitPoints);
    let others = entries.iter().filter(|entry| !is_points(entry));
    for entry in entries.iter().filter(is_points).chain(others) {
        reader.draft.line = line.map(|line| line + text[..entry.at].matches('\n').count());
        match entry.label {
            Some(label) if label.is_core() && seen.contains(&label) => {
                reader.draft.not_simulated(entry.whole);
                repeated.push(label);
            }
            Some(label) => {
                seen.push(label);
                reader.read(label, &squeeze(entry.value), entry.whole);
            }
            None => reader.remark(entry.value),
        }
    }
    reader.draft.line = line;
    head::read(head, &mut reader.draft);
    let mut draft = reader.finish();
    if repeated.iter().any(|label| *label != repeated[0]) {
        several(&mut draft);
    } else if !TELLING.iter().any(|field| draft.has(field)) && !draft.is_faulty() {
        draft.fault(
            format!("no stat block was found in `{}`", brief(text)),
            "label the figures, as in `AC 6; MV 9\"; HD 1; hp 5; #AT 1; D 1-8`",
        );
    }
    draft
}

fn several(draft: &mut Draft) {
    draft.fault("this is more than one stat block", "give each combatant its own, starting on a new line");
}

fn too_long(line: Option<usize>) -> Draft {
    let mut draft = Draft::at(line);
    draft.fault(
        format!("the stat block is longer than the limit of {LONGEST} bytes"),
        "leave out the description, and keep the figures",
    );
    draft
}
