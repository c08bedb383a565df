//! Values that remember where they were typed.

use std::fmt;

use crate::error::Place;
use crate::names;

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Number(f64),
    Switch(bool),
    List(Vec<Node>),
    Table(Table),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub place: Place,
}

impl Node {
    pub fn text(text: impl Into<String>, place: &Place) -> Self {
        Self { value: Value::Text(text.into()), place: place.clone() }
    }

    /// A list of one table.
    pub fn list_of(table: Table, place: &Place) -> Self {
        Self {
            value: Value::List(vec![Self { value: Value::Table(table), place: place.clone() }]),
            place: place.clone(),
        }
    }

    pub fn from_toml(value: &toml::Value, place: &Place) -> Self {
        let value = match value {
            toml::Value::String(text) => Value::Text(text.clone()),
            toml::Value::Integer(number) => Value::Number(*number as f64),
            toml::Value::Float(number) => Value::Number(*number),
            toml::Value::Boolean(on) => Value::Switch(*on),
            toml::Value::Datetime(date) => Value::Text(date.to_string()),
            toml::Value::Array(items) => Value::List(items.iter().map(|item| Self::from_toml(item, place)).collect()),
            toml::Value::Table(table) => {
                let entries =
                    table.iter().map(|(key, item)| Entry::new(key, place.clone(), Self::from_toml(item, place)));
                Value::Table(Table(entries.collect()))
            }
        };
        Self { value, place: place.clone() }
    }

    /// A value typed on the command line, where text needs no quotes.
    pub fn typed(text: &str, place: &Place) -> Self {
        match text.trim().parse() {
            Ok(toml::Value::Datetime(_)) | Err(_) => Self::text(text.trim(), place),
            Ok(value) => Self::from_toml(&value, place),
        }
    }

    /// A single value as text, however it was typed.
    pub fn scalar(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(text.trim().to_owned()),
            Value::Number(number) => Some(number.to_string()),
            Value::Switch(on) => Some(on.to_string()),
            Value::List(_) | Value::Table(_) => None,
        }
    }

    /// What it means as a switch, if anything.
    pub fn switch(&self) -> Option<bool> {
        match self.scalar()?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// The items of a list; anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn items_mut(&mut self) -> &mut [Self] {
        if !matches!(self.value, Value::List(_)) {
            return std::slice::from_mut(self);
        }
        match &mut self.value {
            Value::List(items) => items,
            _ => &mut [],
        }
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        match &mut self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }
}

/// Text as a TOML string.
pub fn quoted(text: &str) -> String {
    // JSON's escapes are TOML's too, and never spread over lines.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Writes the value as TOML, on one line.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.value {
            Value::Text(text) => write!(f, "{}", quoted(text)),
            Value::Number(number) => write!(f, "{number}"),
            Value::Switch(on) => write!(f, "{on}"),
            Value::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Value::Table(table) => {
                write!(f, "{{ {} }}", table.0.iter().map(Entry::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As typed.
    pub key: String,
    pub place: Place,
    pub node: Node,
    squashed: String,
}

impl Entry {
    pub fn new(key: &str, place: Place, node: Node) -> Self {
        Self { key: key.to_owned(), squashed: names::squash(key), place, node }
    }

    /// Whether this is the field of that name, whatever its case and separators.
    pub fn is(&self, field: &str) -> bool {
        self.squashed.bytes().eq(field.bytes().filter(|&byte| byte != b'_'))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bare = !self.key.is_empty() && self.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        write!(f, "{} = {}", if bare { self.key.clone() } else { quoted(&self.key) }, self.node)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table(pub Vec<Entry>);

impl Table {
    pub fn get(&self, field: &str) -> Option<&Node> {
        self.0.iter().find(|entry| entry.is(field)).map(|entry| &entry.node)
    }

    pub fn get_mut(&mut self, field: &str) -> Option<&mut Node> {
        self.0.iter_mut().find(|entry| entry.is(field)).map(|entry| &mut entry.node)
    }

    pub fn scalar(&self, field: &str) -> Option<String> {
        self.get(field)?.scalar()
    }

    pub fn remove(&mut self, field: &str) -> Option<Node> {
        let at = self.0.iter().position(|entry| entry.is(field))?;
        Some(self.0.remove(at).node)
    }

    /// Gives a field its value, in place of any that it had.
    pub fn set(&mut self, field: &str, node: Node) {
        let entry = Entry::new(field, node.place.clone(), node);
        match self.0.iter_mut().find(|old| old.squashed == entry.squashed) {
            Some(old) => *old = entry,
            None => self.0.push(entry),
        }
    }

    /// Gives a field its value unless it has one.
    pub fn fill(&mut self, field: &str, node: Node) {
        if self.get(field).is_none() {
            self.set(field, node);
        }
    }

    /// Lays another table over this one: tables merge key by key, and other values replace.
    pub fn merge(&mut self, over: Self) {
        // A key given twice in `over` is kept twice, for the reader to refuse.
        let mut unmatched: Vec<usize> = (0..self.0.len()).collect();
        for entry in over.0 {
            match unmatched.iter().position(|&at| self.0[at].squashed == entry.squashed) {
                None => self.0.push(entry),
                Some(found) => {
                    let old = &mut self.0[unmatched.swap_remove(found)];
                    match (&mut old.node.value, entry.node.value) {
                        (Value::Table(under), Value::Table(over)) => under.merge(over),
                        (_, value) => old.node = Node { value, place: entry.node.place },
                    }
                }
            }
        }
    }

    /// Adds items to the end of a list, which need not be there yet.
    pub fn append(&mut self, field: &str, more: Node) {
        match self.get_mut(field) {
            Some(own) => own.value = Value::List([own.items(), more.items()].concat()),
            None => self.set(field, more),
        }
    }

    /// A table that holds one value at the end of a dotted path.
    pub fn at_path(path: &[&str], node: Node) -> Self {
        let place = node.place.clone();
        let (first, rest) = path.split_first().unwrap_or((&"", &[]));
        let node = if rest.is_empty() {
            node
        } else {
            Node { value: Value::Table(Self::at_path(rest, node)), place: place.clone() }
        };
        Self(vec![Entry::new(first, place, node)])
    }

    /// The table as a TOML file, with its lists of tables last.
    pub fn to_toml(&self) -> String {
        let (mut plain, mut sections) = (String::new(), String::new());
        let lines = |table: &Self| table.0.iter().map(|entry| format!("{entry}\n")).collect::<String>();
        for entry in &self.0 {
            let key = names::words(&entry.key).join("_");
            match &entry.node.value {
                Value::Table(table) => sections += &format!("\n[{key}]\n{}", lines(table)),
                Value::List(items) if items.first().is_some_and(|item| item.table().is_some()) => {
                    for table in items.iter().filter_map(Node::table) {
                        sections += &format!("\n[[{key}]]\n{}", lines(table));
                    }
                }
                _ => plain += &format!("{entry}\n"),
            }
        }
        plain + &sections
    }
}
