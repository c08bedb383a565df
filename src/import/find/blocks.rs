//! Each stat block with its title, its heading and the prose that goes with it.

use super::evidence::is_enough;
use super::passages::Passage;
use super::runs::{self, Run, is_sentence};
use super::{Entry, Found, Record, STRAYS, columns, letters};
use crate::import::forms::FORMS;
use crate::import::label::Label;
use crate::import::read::{gives_class, is_a_calling, is_all_gear, starts_with_a_calling, tells_a_calling};
use crate::import::text::{bare, brief, is_any, is_capitals, is_name, is_title, small_words, squeeze};
use crate::import::words::WORDS;
use crate::import::{ImportError, LONGEST_BLOCK};

/// A record that may yet be several.
struct Block {
    record: Record,
    is_stacked: bool,
    /// The lines that name it, from the top, for a block that has columns.
    titles: Vec<String>,
}

pub fn read(all: &[Passage], is_lone: bool, found: &mut Found) {
    let (mut blocks, mut group, mut strays) = (Vec::<Block>::new(), Group::default(), Vec::new());
    let mut give_to_last = |blocks: &mut Vec<Block>, passages: &[Passage]| match blocks.last_mut() {
        Some(last) => follow(&mut last.record, last.is_stacked, passages),
        None => strays.extend(lines(passages).filter(|line| !line.is_empty())),
    };
    let mut from = 0;
    for run in runs::blocks(all, is_lone, found) {
        let (head, lead) = whole_head(&run, &all[from..run.range.start]);
        // In `Human fighter, level 3` the head ends before the level.
        let is_a_class = starts_with_a_calling(&head) || gives_class(&run.first().text) && is_a_calling(bare(&head));
        let is_named = run.first().is_named() && !is_a_class || run.labels().any(|own| own == Label::Name);
        let (above, own) = lead.split_at(
            title_at(lead, run.labels().any(|own| own == Label::Level)).filter(|_| !is_named).unwrap_or(lead.len()),
        );
        let depth = own.first().and_then(|title| title.heading);
        let (tail, heading) = above.split_at(group_at(above, depth).unwrap_or(above.len()));
        give_to_last(&mut blocks, tail);
        group.pass(heading, depth);
        let mut record = Record { line: run.first().line, head, group: group.name.clone(), ..Record::default() };
        if let [title, rest @ ..] = own {
            (record.line, record.title, record.description) = (title.line, title.text.clone(), lines(rest).collect());
        }
        let is_on_one_line = own.is_empty() && (run.passages().len() == 1 || run.first().labels().any(Label::is_mark));
        if !is_on_one_line && depth.is_none() && !run.labels().any(|own| own == Label::Name) {
            record.other_name = above.last().filter(|own| could_name_it(own)).map(|own| own.text.clone());
        }
        record.description.extend(group.description.iter().cloned());
        fill(&mut record, &run);
        let is_a_family = |own: &&Passage| is_capitals(&own.text) && is_name(&own.text) && own.text.len() > 2;
        let mut titles: Vec<_> =
            above.iter().rev().take(4).take_while(is_a_family).map(|own| own.text.clone()).collect();
        let marked = above.iter().rfind(|own| own.heading.is_some() && depth.is_none() && titles.is_empty());
        titles.extend(marked.map(|own| own.text.clone()));
        titles.reverse();
        blocks.push(Block { record, is_stacked: run.is_stacked(), titles });
        from = run.range.end;
    }
    give_to_last(&mut blocks, &all[from..]);
    for Block { record, is_stacked, titles } in blocks {
        let mut records = if is_stacked { columns::split(record, &titles) } else { apart(record) };
        records.iter_mut().for_each(letters::settle);
        found.records.extend(records);
    }
    found.not_read(STRAYS, &strays);
}

/// What comes before a run's first label, with the wrapped sentence that leads up to it, and the passages above that.
fn whole_head<'a>(run: &Run, mut lead: &'a [Passage]) -> (String, &'a [Passage]) {
    let mut head = run.first().head.clone();
    let is_wrapped = |above: &Passage| {
        above.entries.is_empty()
            && above.heading.is_none()
            && small_words(&above.text) > 1
            && !above.text.ends_with(['.', ':'])
    };
    // `... lives a Hill`, then `Giant (AC 4`
    let ends_inside_a_name = |above: &Passage| {
        above.text.rsplit(' ').nth(1).is_some_and(|word| ["a", "an"].contains(&word) || word.parse::<u8>().is_ok())
            && above.text.rsplit(' ').next().is_some_and(|word| word.starts_with(char::is_uppercase))
    };
    while let [rest @ .., above] = lead
        && (head.starts_with(char::is_lowercase) || !head.is_empty() && ends_inside_a_name(above))
        && head.len() < 200
        && is_wrapped(above)
    {
        (head, lead) = (format!("{} {head}", above.text), rest);
    }
    (head, lead)
}

fn could_name_it(Passage { text, heading, entries, .. }: &Passage) -> bool {
    let is_words = heading.is_none() && entries.is_empty() && !text.contains(|c: char| c.is_numeric() || c == ':');
    is_words && is_title(text) && !is_all_gear(text) && !is_any(text, &WORDS.party) && !is_any(text, &WORDS.foes)
}

fn fill(record: &mut Record, run: &Run) {
    for (nth, passage) in run.passages().iter().enumerate() {
        if nth > 0 && !passage.head.is_empty() {
            let (value, line) = (passage.head.clone(), passage.line);
            record.entries.push(Entry { label: None, spelling: String::new(), value, line });
        }
        record.entries.extend(passage.entries.iter().cloned());
        if passage.text.len() > LONGEST_BLOCK {
            record.faults.push(ImportError::too_long(Some(passage.line)));
        }
    }
}

/// Gives a record the passages that follow its figures. A late list of spells or gear is still its own.
fn follow(record: &mut Record, is_stacked: bool, passages: &[Passage]) {
    let mut is_in_prose = false;
    for passage in passages {
        let is_own = |label: Label| {
            (!record.has(label) || label == Label::Spells || label == Label::Gear && !is_in_prose)
                && (label.is_list() && !is_stacked
                    || label == Label::Spells && !is_sentence_like(passage)
                    || !is_in_prose && !is_sentence(passage))
        };
        if passage.head.is_empty()
            && !passage.entries.is_empty()
            && !(passage.is_item && is_stacked)
            && passage.labels().all(is_own)
        {
            record.entries.extend(passage.entries.iter().cloned());
        } else {
            is_in_prose |= small_words(&passage.text) > 3;
            record.description.extend(lines(std::slice::from_ref(passage)));
        }
    }
}

fn is_sentence_like(passage: &Passage) -> bool {
    passage.text.split(',').any(|item| small_words(item) > 5)
}

fn lines(passages: &[Passage]) -> impl Iterator<Item = String> {
    passages.iter().flat_map(|passage| passage.text.split('\n').map(squeeze))
}

/// Where the title of a block is among the passages that lead up to it.
fn title_at(lead: &[Passage], has_a_level: bool) -> Option<usize> {
    let filled: Vec<usize> = (0..lead.len()).rev().filter(|&at| !lead[at].text.is_empty()).collect();
    let is_plain = |at: usize| lead[at].entries.is_empty() && lead[at].heading.is_none();
    let is_name = |line: &str| is_name(FORMS.role.parts(line).map_or(line, |[role]| &line[role.len()..]));
    let heading = filled.iter().copied().find(|&at| lead[at].heading.is_some());
    let nearest = filled.first().copied().filter(|&at| {
        let names_columns =
            is_capitals(&lead[at].text) && !lead[at].text.contains([':', '=']) && !lead[at].text.ends_with('.');
        is_plain(at) && (is_name(&lead[at].text) || names_columns)
    });
    // Lines such as `Human 9th-level fighter` may come between a name and its figures.
    let callings = &filled[..filled.iter().take_while(|&&at| tells_a_calling(&lead[at].text)).count()];
    let has_class = callings.iter().any(|&at| has_a_level || starts_with_a_calling(&lead[at].text));
    let above = filled.get(callings.len()).copied().filter(|&at| has_class && is_name(&lead[at].text));
    let starts_paragraph = |at: usize| at == 0 || lead[at - 1].text.is_empty() || lead[at - 1].text.ends_with('.');
    let mut others = filled.iter().copied().take(12).filter(|&at| heading.is_none_or(|heading| at > heading));
    let further = others.find(|&at| {
        is_plain(at)
            && is_name(&lead[at].text)
            && (is_capitals(&lead[at].text) || starts_paragraph(at) && small_words(&lead[at].text) < 3)
    });
    let nearest = nearest
        .filter(|&at| heading.is_none() || small_words(&lead[at].text) < 2 || starts_with_a_calling(&lead[at].text));
    above.or(nearest).or(heading).or(further)
}

/// Where the heading of a new group is among the passages above a block's title, which has this depth.
fn group_at(above: &[Passage], depth: Option<u8>) -> Option<usize> {
    let last = above.iter().rposition(|passage| !passage.text.is_empty())?;
    // A line that ends in a colon is a heading only if the block comes straight after it.
    let has_colon = above[last].text.strip_suffix(':').is_some_and(|name| is_name(name) && name.split(' ').count() < 4);
    let marked =
        above.iter().rposition(|passage| passage.heading.is_some_and(|own| depth.is_none_or(|depth| own < depth)));
    Some(last).filter(|_| has_colon && above[last].entries.is_empty()).or(marked)
}

/// A heading over several blocks, and what is said under it of them all.
#[derive(Default)]
struct Group {
    name: Option<String>,
    depth: Option<u8>,
    description: Vec<String>,
}

impl Group {
    /// Moves on to a block whose title has this depth, past a heading and its prose or past nothing.
    fn pass(&mut self, passages: &[Passage], depth: Option<u8>) {
        if let [heading, prose @ ..] = passages {
            let description = [String::new()].into_iter().chain(lines(prose).take(200)).collect();
            *self = Self { name: Some(heading.text.clone()), depth: heading.heading, description };
        } else if self.depth.zip(depth).is_some_and(|(own, depth)| depth <= own) {
            *self = Self::default();
        }
    }
}

/// The blocks of a paragraph that has several: each starts at the remark before a figure that is given again.
fn apart(mut record: Record) -> Vec<Record> {
    let mut records = Vec::new();
    loop {
        let entries = &record.entries;
        let is_again = |at: &usize| {
            entries[*at]
                .label
                .is_some_and(|label| label.is_mark() && entries[..*at].iter().any(|own| own.label == Some(label)))
        };
        let again = (0..entries.len()).find(is_again);
        let start = again.and_then(|again| entries[..again].iter().rposition(|entry| entry.label.is_none()));
        let is_block = |entries: &[Entry]| is_enough(entries.iter().filter_map(|entry| entry.label));
        let Some(start) = start.filter(|&start| is_block(&entries[..start]) && is_block(&entries[start..])) else {
            records.push(record);
            return records;
        };
        let mut entries = record.entries.split_off(start);
        let head = entries.remove(0);
        let (group, description) = (record.group.clone(), std::mem::take(&mut record.description));
        // `... long sword / Bob C3 AC 3`
        let is_cut_off = head.spelling.is_empty() && starts_with_a_calling(&head.value);
        let other_name = record.entries.last().filter(|_| is_cut_off).map(|own| brief(&own.value));
        let (line, head) = (head.line, bare(&head.value).to_owned());
        let next = Record { line, head, group, other_name, entries, description, ..Record::default() };
        records.push(std::mem::replace(&mut record, next));
    }
}
