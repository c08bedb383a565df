//! The axes of a sweep: a field, and the values that it takes.

use super::swept::Swept;
use crate::error::{Fault, Place};
use crate::input::{Node, Note, Value, numbers, quoted};
use crate::limits;
use crate::names::{self, thousands};
use crate::tables::{Missile, Monster, Spell, Weapon};

#[derive(Clone, Debug)]
pub struct Axis {
    /// The column in results, as typed.
    pub name: String,
    /// The field that it sets.
    pub key: String,
    /// Each value with its label. A named option's is a table of the fields that it sets, by their whole keys.
    pub values: Vec<(String, Node)>,
    pub is_of_options: bool,
    pub notes: Vec<Note>,
}

impl Axis {
    /// Reads `1..10`, `1-10`, `10 to 100 by 10`, `all`, or a list.
    pub fn read(key: &str, node: &Node) -> Result<Self, Fault> {
        Self::read_among(key, node, &[])
    }

    /// As [`Axis::read`], where a value may be the name of one of these combatants.
    pub fn read_among(key: &str, node: &Node, combatants: &[String]) -> Result<Self, Fault> {
        let mut axis = Self { is_of_options: false, ..Self::of_options(key.trim(), Vec::new()) };
        if axis.is_of_drafts() {
            return Err(node.place.fault("no field is named", "name the one to vary, as in Fighter.speed"));
        }
        let field = Swept::new(key);
        match &node.value {
            Value::Text(text) => {
                field.split(text, combatants).iter().try_for_each(|part| axis.add(part, &field, &node.place))?;
                axis.notes.extend(field.doubt(text).map(|doubt| Note::new("", doubt)));
            }
            _ => {
                for item in node.items() {
                    match &item.value {
                        Value::Text(text) => axis.add(text, &field, &item.place)?,
                        _ => axis.values.push((item.scalar().unwrap_or(item.to_string()), item.clone())),
                    }
                }
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        axis.values.retain(|(label, _)| seen.insert(label.clone()));
        if axis.values.is_empty() {
            return Err(node
                .place
                .fault(format!("{key} is given no values"), "give a range such as 1..10, or a list with commas"));
        }
        Ok(axis)
    }

    /// An axis along which the whole scenario changes.
    pub fn of_drafts(name: &str, labels: Vec<String>) -> Self {
        let value = |label: String| (label.clone(), Node::text(label, &Place::Nowhere));
        let values = labels.into_iter().map(value).collect();
        Self { key: String::new(), is_of_options: false, ..Self::of_options(name, values) }
    }

    /// An axis along which several fields change together.
    pub fn of_options(name: &str, values: Vec<(String, Node)>) -> Self {
        Self { name: name.to_owned(), key: name.to_owned(), values, is_of_options: true, notes: Vec::new() }
    }

    /// The fields that one of its values sets, each by its key.
    pub fn changes(&self, at: usize) -> Vec<(&str, &Node)> {
        let node = &self.values[at].1;
        match node.table().filter(|_| self.is_of_options) {
            Some(fields) => fields.0.iter().map(|own| (own.key.as_str(), &own.node)).collect(),
            None if self.is_of_drafts() => Vec::new(),
            None => vec![(&self.key, node)],
        }
    }

    /// Every key that any of its values sets.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let differing = if self.is_of_options { self.values.len() } else { 1 };
        (0..differing).flat_map(|at| self.changes(at)).map(|(key, _)| key)
    }

    /// Keeps only the options that a list names, in its order.
    pub fn narrow(&mut self, list: &str, place: &Place) -> Result<(), Fault> {
        let find = |name: &str| {
            let called = |same: &dyn Fn(&str) -> bool| self.values.iter().position(|(own, _)| same(own));
            called(&|own| names::folded(own) == names::folded(name)).or_else(|| called(&|own| names::same(own, name)))
        };
        let named = match find(list) {
            Some(_) => vec![list.to_owned()],
            None if list.trim().eq_ignore_ascii_case("all") => return Ok(()),
            None => names::split(list, |name| find(name).is_some()),
        };
        let known: Vec<&str> = self.values.iter().map(|(own, _)| own.as_str()).take(30).collect();
        let unknown =
            |name: &str| place.fault(format!("there is no option called \"{name}\""), names::choices(name, &known));
        let mut kept: Vec<usize> = Vec::new();
        for name in &named {
            kept.extend(Some(find(name).ok_or_else(|| unknown(name))?).filter(|at| !kept.contains(at)));
        }
        if kept.is_empty() {
            return Err(unknown(list));
        }
        self.values = kept.into_iter().map(|at| self.values[at].clone()).collect();
        Ok(())
    }

    /// Some axes as the tables of a file.
    pub fn to_toml(axes: &[Self]) -> String {
        let (mut ranges, mut options) = (String::new(), String::new());
        for axis in axes.iter().filter(|axis| !axis.is_of_drafts()) {
            if axis.is_of_options {
                let owner =
                    axis.name.rsplit_once('.').map_or(String::new(), |(owner, _)| format!(".{}", quoted(owner)));
                options += &format!("\n[options{owner}]\n");
                options.extend(axis.values.iter().map(|(name, fields)| format!("{} = {fields}\n", quoted(name))));
            } else {
                let values: Vec<String> = axis.values.iter().map(|(_, node)| node.to_string()).collect();
                ranges += &format!("{} = [{}]\n", quoted(&axis.key), values.join(", "));
            }
        }
        format!("{}{ranges}{options}", if ranges.is_empty() { "" } else { "\n[vary]\n" })
    }

    pub fn is_of_drafts(&self) -> bool {
        self.key.is_empty()
    }

    fn add(&mut self, text: &str, field: &Swept, place: &Place) -> Result<(), Fault> {
        let labels: Vec<String> = match (field.ends(text), field.name.as_str()) {
            (Some((from, rest)), name) => range(&from, &rest, name, place)?,
            _ if !text.eq_ignore_ascii_case("all") => vec![field.label(text)],
            (_, "weapon") => Weapon::all().iter().map(|weapon| weapon.name.clone()).collect(),
            (_, "missile") => Missile::all().iter().map(|missile| missile.name.clone()).collect(),
            (_, "monster") => Monster::all().iter().map(|monster| monster.name.clone()).collect(),
            (_, "cast") => self.every_spell(),
            _ => vec![text.to_owned()],
        };
        if self.values.len() + labels.len() > limits::CELLS {
            return Err(too_many(place));
        }
        for label in labels {
            let node = Node::typed(&label, place);
            self.values.push((node.scalar().unwrap_or(label), node));
        }
        Ok(())
    }

    /// Each class's version of each spell that has a fixed time. A reversed form adds nothing.
    fn every_spell(&mut self) -> Vec<String> {
        let (timed, untimed): (Vec<&Spell>, Vec<&Spell>) = Spell::all()
            .iter()
            .filter(|spell| spell.reverses.is_none())
            .partition(|spell| spell.casting_time().is_some());
        let skipped: Vec<&str> = untimed.iter().map(|spell| spell.name.as_str()).collect();
        self.notes.push(Note::new(
            "",
            format!("skipped {} spells with no fixed casting time: {}", skipped.len(), skipped.join("; ")),
        ));
        let shared = |spell: &Spell| Spell::all().iter().filter(|other| other.name == spell.name).count() > 1;
        timed.into_iter().map(|spell| if shared(spell) { spell.full_name() } else { spell.name.clone() }).collect()
    }
}

/// Whether two dotted keys are one but for case and separators.
pub fn same_key(a: &str, b: &str) -> bool {
    let same = |(a, b): (&str, &str)| a == b || names::same(a, b);
    a.split('.').count() == b.split('.').count() && a.split('.').zip(b.split('.')).all(same)
}

pub fn too_many(place: &Place) -> Fault {
    place.fault(
        format!("the sweep is past the limit of {} cells", thousands(limits::CELLS as u64)),
        "vary fewer values, or step a range: 10..500 by 10",
    )
}

fn range(from: &str, rest: &str, field: &str, place: &Place) -> Result<Vec<String>, Fault> {
    let (to, step) = rest.split_once("by").or(rest.split_once(':')).unwrap_or((rest, "1"));
    let [from, to, step] = [from, to.trim_start_matches('='), step].map(|number| {
        numbers::bare(number, field).parse::<i128>().ok().filter(|number| number.unsigned_abs() < 1 << 100)
    });
    let (Some(from), Some(to), Some(step @ 1..)) = (from, to, step) else {
        return Err(
            place.fault("a range takes whole numbers", "write 1..10, or 10..100 by 10; list other values with commas")
        );
    };
    if from > to {
        return Err(place.fault(format!("the range {from}..{to} runs backwards"), format!("write {to}..{from}")));
    }
    if (to - from) / step >= limits::CELLS as i128 {
        return Err(too_many(place));
    }
    Ok((0..=(to - from) / step).map(|nth| (from + nth * step).to_string()).collect())
}
