//! The prose under a table of several columns, shared out among the kinds of creature that they are.

use super::Record;
use crate::import::label::Label;
use crate::import::text::{is_capitals, is_name};
use crate::import::words::stems;

#[derive(Debug, Clone, Default)]
pub struct Column {
    /// The prose that is under no subheading.
    pub shared: Vec<String>,
    /// The prose under a subheading that may be any column's.
    pub unplaced: Vec<String>,
    /// The words of its name that no other column has, and those of the others' names.
    pub own: Vec<String>,
    pub others: Vec<String>,
}

pub fn is_a_subheading(line: &str) -> bool {
    let is_of_a_table = line.contains(char::is_numeric) || line.starts_with('(') || Label::of_column(line).is_some();
    is_capitals(line) && is_name(line) && line.len() > 3 && !is_of_a_table
}

/// Gives each column its prose. `names` are their shares of the `header`, if it could be cut. With a subheading for each
/// column, those are their names.
pub fn share_prose(columns: &mut [Record], names: Option<&[String]>, header: &str, family: &str) {
    let prose = columns[0].description.clone();
    let (header, mut family) = (stems(header), stems(family));
    let is_of_the_table = |line: &String| {
        is_a_subheading(line) && stems(line).iter().any(|own| header.contains(own) || family.contains(own))
    };
    // The next table's own headings may be among the last lines.
    let has_prose = |part: &&[String]| part[1..].iter().any(|line| line.contains(char::is_lowercase));
    let mut parts: Vec<&[String]> = prose.chunk_by(|_, next| !is_of_the_table(next)).collect();
    let mut top = if prose.first().is_some_and(|line| !is_of_the_table(line)) { parts.remove(0) } else { &[] };
    parts.retain(has_prose);
    // At the end, a subheading that has no word of the table's starts some other creature's prose.
    let last = parts.last_mut().unwrap_or(&mut top);
    *last = last.chunk_by(|_, next| !is_a_subheading(next)).next().unwrap_or_default();
    let mut shared = top.to_vec();
    let is_one_each = parts.len() == columns.len();
    let words: Vec<Vec<String>> = match names {
        Some(names) => names.iter().map(|name| stems(name)).collect(),
        None if is_one_each => parts.iter().map(|part| stems(&part[0])).collect(),
        None => vec![header; columns.len()],
    };
    if names.is_some() || is_one_each {
        family.extend(words[0].iter().filter(|word| words.iter().all(|own| own.contains(word))).cloned());
    }
    // What follows the last kind's own prose may be about them all.
    let has_titles = |part: &&[String]| part.iter().any(|line| line.starts_with("Special "));
    if let [earlier @ .., last] = &mut parts[..]
        && earlier.len() > 1
        && !earlier.iter().any(has_titles)
    {
        shared.extend(last[1..].iter().cloned());
        *last = &last[..1];
    }
    for (nth, record) in columns.iter_mut().enumerate() {
        let telling =
            |words: &[String]| words.iter().filter(|word| !family.contains(word)).cloned().collect::<Vec<_>>();
        let mut column = Column { shared: shared.clone(), own: telling(&words[nth]), ..Column::default() };
        column.others =
            words.iter().enumerate().filter(|(at, _)| *at != nth).flat_map(|(_, own)| telling(own)).collect();
        record.description.clear();
        for (at, part) in parts.iter().enumerate() {
            let heading = stems(&part[0]);
            let [is_own, is_others] =
                [&column.own, &column.others].map(|kind| kind.iter().any(|own| heading.contains(own)));
            if is_one_each && at == nth {
                record.title.clone_from(&part[0]);
            }
            match if is_one_each { [at == nth, at != nth] } else { [is_own, is_others] } {
                [true, false] => record.description.extend(part[1..].iter().cloned()),
                [false, true] => {}
                _ => column.unplaced.extend(part[1..].iter().cloned()),
            }
        }
        record.column = Some(column);
    }
}
