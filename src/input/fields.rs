//! The fields that a table may hold. One list serves the reader, `show` and the JSON Schema.

#[cfg(feature = "native")]
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Text,
    /// Text or a number: dice, a formula, `3/2`.
    Loose,
    Whole(i64, i64),
    Decimal(f64, f64),
    Switch,
    Choice(&'static [&'static str]),
    /// One of a kind, or a list of them.
    Several(&'static Kind),
    Section(&'static [Field]),
    /// A table whose keys are the user's own.
    Named(&'static Kind),
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub about: &'static str,
}

impl Field {
    pub const fn new(name: &'static str, kind: Kind, about: &'static str) -> Self {
        Self { name, kind, about }
    }

    /// The kind of one value at the end of a path of keys.
    pub fn kind_at(fields: &[Self], path: &[&str]) -> Option<Kind> {
        let (key, rest) = path.split_first()?;
        match fields.iter().find(|field| crate::names::same(field.name, key))?.kind {
            Kind::Section(inner) => Self::kind_at(inner, rest),
            Kind::Several(kind) | Kind::Named(kind) => Some(*kind),
            kind => Some(kind),
        }
    }
}

/// A JSON Schema for a file of these fields.
#[cfg(feature = "native")]
pub fn schema(title: &str, fields: &'static [Field]) -> Value {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
    extend(&mut schema, shape(Kind::Section(fields)));
    schema
}

#[cfg(feature = "native")]
fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

#[cfg(feature = "native")]
fn shape(kind: Kind) -> Value {
    match kind {
        Kind::Text => json!({ "type": "string" }),
        Kind::Loose => json!({ "type": ["string", "number", "boolean"] }),
        Kind::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        Kind::Decimal(least, most) => json!({ "type": "number", "minimum": least, "maximum": most }),
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Choice(choices) => json!({ "enum": choices }),
        Kind::Several(kind) => json!({ "anyOf": [shape(*kind), { "type": "array", "items": shape(*kind) }] }),
        Kind::Named(kind) => json!({ "type": "object", "additionalProperties": shape(*kind) }),
        Kind::Any => json!({}),
        Kind::Section(fields) => {
            let property = |field: &Field| {
                let mut property = json!({ "description": field.about });
                extend(&mut property, shape(field.kind));
                (field.name.to_owned(), property)
            };
            let properties: serde_json::Map<_, _> = fields.iter().map(property).collect();
            json!({ "type": "object", "additionalProperties": false, "properties": properties })
        }
    }
}
