//! The axes of a sweep: a field, and the values that it takes.

use super::swept::Swept;
use crate::error::{Fault, Place};
use crate::input::{Node, Note, Value, numbers};
use crate::limits;
use crate::names::thousands;
use crate::tables::{Missile, Monster, Spell, Weapon};

#[derive(Clone, Debug)]
pub struct Axis {
    /// The column in results, as typed.
    pub name: String,
    /// The field that it sets.
    pub key: String,
    /// Each value with its label.
    pub values: Vec<(String, Node)>,
    pub notes: Vec<Note>,
}

impl Axis {
    /// Reads `1..10`, `1-10`, `10 to 100 by 10`, `all`, or a list.
    pub fn read(key: &str, node: &Node) -> Result<Self, Fault> {
        Self::read_among(key, node, &[])
    }

    /// As [`Axis::read`], where a value may be the name of one of these combatants.
    pub fn read_among(key: &str, node: &Node, combatants: &[String]) -> Result<Self, Fault> {
        let mut axis =
            Self { name: key.trim().to_owned(), key: key.trim().to_owned(), values: Vec::new(), notes: Vec::new() };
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
        Self { name: name.to_owned(), key: String::new(), values, notes: Vec::new() }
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
