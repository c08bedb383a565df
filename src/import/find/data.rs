//! YAML, and JSON, which the same parser reads.

use yaml_rust2::parser::{Event, Parser};

use super::evidence::{is_enough, is_of_its_kind};
use super::{Entry, Found, Record};
use crate::import::ImportError;
use crate::import::label::Label;
use crate::import::text::{after_word, is_any, plain};

/// Deeper than any bestiary nests.
const DEEPEST: usize = 32;

/// A value, with its scalars as they were typed.
enum Node {
    Text(String),
    List(Vec<Node>),
    /// Each key with its line.
    Map(Vec<(String, usize, Node)>),
}

/// Whether the whole text is YAML or JSON. Plain `key: value` lines are read as any stat block is.
pub fn is_data(text: &str) -> bool {
    let text = text.trim_start();
    let is_json = text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{');
    let lists_names = text.lines().any(|line| after_word(line, &["- name:"]).is_some());
    let nests = |pair: &[&str]| is_key(pair[0]) && pair[0].ends_with(':') && pair[1].starts_with(' ');
    let lines: Vec<&str> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let is_all_yaml = lines.iter().all(|line| line.starts_with([' ', '-', '#']) || is_key(line));
    let has_small_keys = || lines.iter().any(|line| is_key(line.trim_start()) && line.starts_with("  "));
    is_json || is_all_yaml && (lists_names || lines.windows(2).any(nests) && has_small_keys() && parse(text, 1).is_ok())
}

/// Whether lines between two rules are the keys at the head of a note, and not a stat block that is ruled off.
pub fn is_front_matter(text: &str) -> bool {
    text.lines().nth(1).is_some_and(|line| is_key(line) && line.starts_with(char::is_lowercase))
}

fn is_key(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c)))
}

/// Reads text that starts on `first_line` of its file.
pub fn read(text: &str, first_line: usize, found: &mut Found) {
    let mut unknown = Vec::new();
    match parse(text, first_line) {
        Ok(documents) => documents.iter().for_each(|node| gather(node, "", None, &mut unknown, &mut found.records)),
        Err(fault) => found.faults.push(fault),
    }
    let mut seen = rustc_hash::FxHashSet::from_iter([String::new()]);
    unknown.retain(|key| seen.insert(key.clone()));
    found.not_read("keys not read", &unknown);
}

fn parse(text: &str, first_line: usize) -> Result<Vec<Node>, ImportError> {
    let fault = |line: usize, cause: &str| {
        let mend = "look for a missing comma, bracket or quotation mark here; a value that holds a colon needs quotation marks";
        ImportError::new(
            Some(first_line + line.saturating_sub(1)),
            format!("this is not sound YAML or JSON: {cause}"),
            mend,
        )
    };
    let mut parser = Parser::new_from_str(text);
    // The items of each list or map that is still open, with their lines.
    let mut open: Vec<Vec<(usize, Node)>> = vec![Vec::new()];
    loop {
        let (event, mark) = parser.next_token().map_err(|error| fault(error.marker().line(), error.info()))?;
        let node = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => {
                return Err(fault(mark.line(), &format!("it nests past the limit of {DEEPEST}")));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::Alias(_) => return Err(fault(mark.line(), "a value that starts with * must be written out")),
            Event::Scalar(text, ..) if is_any(&text, &["null", "~"]) => Node::Text(String::new()),
            Event::Scalar(text, ..) => Node::Text(text),
            Event::SequenceEnd | Event::StreamEnd => {
                let items = open.pop().unwrap_or_default().into_iter().map(|(_, node)| node).collect();
                if open.is_empty() {
                    return Ok(items);
                }
                Node::List(items)
            }
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().into_iter();
                let pairs = std::iter::from_fn(|| items.next().zip(items.next()));
                Node::Map(pairs.map(|((line, key), (_, value))| (key.text(), line, value)).collect())
            }
            _ => continue,
        };
        open.last_mut().expect("the stream is open").push((first_line + mark.line() - 1, node));
    }
}

impl Node {
    /// As a stat block would put it: `{name: bite, damage: 1d6}` is `bite (1d6)`.
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::List(items) => items.iter().map(Self::text).collect::<Vec<_>>().join(", "),
            Self::Map(pairs) => {
                let (counts, names) = ([Label::Count, Label::Attacks], [Label::Name, Label::Kind, Label::Gear]);
                let is_one = |key: &str, labels: &[Label]| Label::of_key(key).is_some_and(|own| labels.contains(&own));
                let under = |labels: &[Label]| -> String {
                    pairs.iter().filter(|(key, ..)| is_one(key, labels)).map(|(.., node)| node.text() + " ").collect()
                };
                let name = under(&counts) + &under(&names);
                let is_plain = |key: &str| is_one(key, &[Label::Damage, Label::Description]);
                let details = pairs.iter().filter(|(key, ..)| !is_one(key, &counts) && !is_one(key, &names));
                let detail = |(key, _, node): &(String, usize, Self)| {
                    if is_plain(key) { node.text() } else { format!("{key} {}", node.text()) }
                };
                let details = details.map(detail).collect::<Vec<_>>().join(", ");
                if name.is_empty() || details.is_empty() { name + &details } else { format!("{name}({details})") }
            }
        }
    }

    /// The paragraphs of a description, or of a list of `{name, desc}`.
    fn paragraphs(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.lines().map(plain).chain([String::new()]).collect(),
            Self::List(items) => items.iter().flat_map(Self::paragraphs).collect(),
            Self::Map(pairs) => {
                let is_name = |key: &str| Label::of_key(key) == Some(Label::Name);
                let paragraph = |title: &str, node: &Self| plain(&format!("{title}: {}", node.text()));
                match &pairs[..] {
                    [(key, _, title), (.., text)] | [(.., text), (key, _, title)] if is_name(key) => {
                        vec![paragraph(&title.text(), text)]
                    }
                    _ => pairs.iter().map(|(key, _, node)| paragraph(key, node)).collect(),
                }
            }
        }
    }

    fn has_maps(&self) -> bool {
        match self {
            Self::Text(_) => false,
            Self::List(items) => items.iter().any(Self::has_maps),
            Self::Map(_) => true,
        }
    }
}

/// Makes a record of each map that has a stat block's keys. `key` is the one under which the node stands.
fn gather(node: &Node, key: &str, group: Option<&str>, unknown: &mut Vec<String>, records: &mut Vec<Record>) {
    let within = Some(key).filter(|key| !key.is_empty()).or(group);
    match node {
        Node::Text(_) => unknown.push(key.to_owned()),
        Node::List(items) => items.iter().for_each(|item| gather(item, "", within, unknown, records)),
        Node::Map(pairs) => {
            let line = pairs.first().map_or(1, |(_, line, _)| *line);
            let mut record = Record { line, group: group.map(|group| format!("{group}:")), ..Record::default() };
            let mut others = Vec::new();
            let has_own_labels = pairs.iter().any(|(key, ..)| Label::of_key(key).is_some());
            fill(&mut record, pairs, &mut others);
            // Much that is no character has a `class`.
            let telling = record.entries.iter().filter(|own| own.label != Some(Label::Class) || is_of_its_kind(own));
            if has_own_labels && is_enough(telling.filter_map(|entry| entry.label)) {
                record.title = if !record.has(Label::Name) { plain(key) } else { String::new() };
                records.push(record);
                unknown.extend(others.into_iter().map(str::to_owned));
            } else {
                let (before, mut strays) = (records.len(), Vec::new());
                pairs.iter().for_each(|(key, _, node)| gather(node, key, within, &mut strays, records));
                let is_variant = |own: &&mut Record| {
                    !own.has(Label::Name) && own.title.is_empty()
                        || own.group.as_deref().is_some_and(|key| is_any(key, &["variants:"]))
                };
                let variants = records[before..].iter_mut().filter(is_variant);
                if variants.map(|variant| inherit(variant, &record)).count() > 0 {
                    strays.retain(|key| Label::of_key(key).is_none());
                }
                unknown.append(&mut strays);
            }
        }
    }
}

/// Gives a variant its family's name, and whatever else it does not say for itself.
fn inherit(variant: &mut Record, family: &Record) {
    let own = [Label::Name, Label::Kind].into_iter().find_map(|label| variant.get(label));
    let names = family.get(Label::Name).into_iter().chain(own).map(|entry| plain(&entry.value));
    variant.title = names.collect::<Vec<_>>().join(" - ");
    let adds = |entry: &&Entry| entry.label.is_some_and(|label| label.is_list() || !variant.has(label));
    let added: Vec<Entry> = family.entries.iter().filter(adds).cloned().collect();
    variant.entries.extend(added);
    variant.entries.retain(|entry| entry.label != Some(Label::Name));
    variant.description.extend(family.description.iter().cloned());
}

fn fill<'a>(record: &mut Record, pairs: &'a [(String, usize, Node)], unknown: &mut Vec<&'a str>) {
    for (key, line, node) in pairs {
        let is_figures = |pairs: &[(String, usize, Node)]| {
            let labels = || pairs.iter().filter_map(|(key, ..)| Label::of_key(key));
            labels().all(|own| own != Label::Name) && labels().any(|own| own.is_mark() || own == Label::Score("str"))
        };
        match (Label::of_key(key), node) {
            (None | Some(Label::Statblock | Label::Special), Node::Map(inner)) if is_figures(inner) => {
                fill(record, inner, unknown)
            }
            (Some(Label::Description), _) => record.description.extend(node.paragraphs()),
            (Some(Label::Special | Label::Defences), _) if node.has_maps() => {
                record.description.extend(node.paragraphs())
            }
            (None, _) | (Some(Label::Statblock), Node::List(_)) => unknown.push(key),
            (label, _) => record.entries.push(Entry { label, spelling: key.clone(), value: node.text(), line: *line }),
        }
    }
}
