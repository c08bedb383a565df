//! `statblock` and `monster`: each stands for the fields that it would take to type it out.

use crate::error::Fault;
use crate::import;
use crate::input::{Findings, Node, Table, Value, Weight};
use crate::message::{List, Remedy};
use crate::names;
use crate::tables::{Kind, Monster, Undead};

/// The combatant's own fields, and then those of its stat block and its monster.
pub fn expand(own: &Table, findings: &Findings) -> Table {
    let mut table = own.clone();
    let mut notes = Vec::new();
    for (field, preset) in [("statblock", stat_block as Preset), ("monster", monster)] {
        let Some((node, text)) = own.get(field).and_then(|node| Some((node, node.scalar()?))) else { continue };
        match preset(&text, node, &mut notes) {
            Ok(mut fields) => {
                // A weapon brings its own damage, and hit dice their own hit points.
                let keeps_damage = field == "monster" && Monster::find(&text).is_some_and(|own| own.keeps_damage);
                if table.get("weapon").is_some() && !keeps_damage {
                    fields.remove("damage");
                }
                // A giant's weapon is of a giant's length.
                let keeps_reach = keeps_damage && fields.scalar("size").is_some_and(|size| size == "large");
                if table.get("weapon").is_some() && field == "monster" && !keeps_reach {
                    fields.remove("length");
                }
                // Traits add up, and of two with one name the first holds.
                for list in ["traits", "not_simulated"] {
                    fields.remove(list).into_iter().for_each(|more| table.append(list, more));
                }
                if field == "monster" && table.get("hd").is_some() {
                    fields.remove("hp");
                }
                fields.0.into_iter().for_each(|entry| table.fill(&entry.key, entry.node));
            }
            Err(faults) => faults.into_iter().for_each(|fault| findings.add(fault)),
        }
    }
    let name = table.scalar("name").unwrap_or_default();
    let namesake = Monster::find(&name).filter(|_| own.get("statblock").is_some() && own.get("monster").is_none());
    if let Some(known) = namesake
        .filter(|known| known.is(Kind::Undead) == Some(true) && own.get("undead").is_none() || !known.traits.is_empty())
    {
        let mend = format!("add monster = \"{}\" for the bestiary's abilities", known.name);
        notes.push((Weight::Warning, format!("has only what its stat block says: {mend}")));
    }
    notes.into_iter().for_each(|(weight, note)| findings.weigh(weight, &name, note));
    table
}

type Preset = fn(&str, &Node, &mut Vec<(Weight, String)>) -> Result<Table, Vec<Fault>>;

fn stat_block(text: &str, node: &Node, notes: &mut Vec<(Weight, String)>) -> Result<Table, Vec<Fault>> {
    let fault = |error: import::ImportError| node.place.fault(error.message, error.mend);
    let imported = import::statblock(text).map_err(|errors| errors.into_iter().map(fault).collect::<Vec<_>>())?;
    let weight = |note| if imported.doubts.contains(note) { Weight::Warning } else { Weight::Detail };
    notes.extend(imported.notes.iter().map(|note| (weight(note), note.clone())));
    let mut fields = Table::default();
    imported.fields.iter().for_each(|(field, value)| fields.set(field, Node::from_toml(value, &node.place)));
    Ok(fields)
}

fn monster(text: &str, node: &Node, notes: &mut Vec<(Weight, String)>) -> Result<Table, Vec<Fault>> {
    let Some(monster) = Monster::find(text) else {
        let known = Monster::all().iter().map(|monster| monster.name.as_str());
        let mend = names::suggest(text, known, Remedy::See(List::Monsters).then(", or paste a stat block"));
        return Err(vec![node.place.fault(format!("the bestiary has no \"{text}\""), mend)]);
    };
    if !names::squash(text).starts_with(&names::squash(&monster.name)) {
        notes.push((Weight::Warning, format!("\"{text}\" is taken as a {}", monster.name)));
    }
    let mut name = monster.name.clone();
    name[..1].make_ascii_uppercase();
    let texts = [
        ("name", &name),
        ("hd", &monster.hd),
        ("hp", &monster.hp),
        ("ac", &monster.ac),
        ("move", &monster.movement),
        ("size", &monster.size),
        ("damage", &monster.damage),
        ("weapon", &monster.weapon),
        ("length", &monster.length),
        ("alignment", &monster.alignment),
        ("fly", &monster.fly),
        ("int", &monster.int),
        ("quadruped", &monster.quadruped.to_string()),
    ];
    let mut fields = Table::default();
    for (key, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
        fields.set(key, Node::text(text, &node.place));
    }
    for (kind, is) in Kind::ALL.into_iter().filter_map(|kind| Some((kind, monster.is(kind)?))) {
        fields.set(kind.name(), Node::text(is.to_string(), &node.place));
    }
    for (field, list) in [("traits", &monster.traits), ("not_simulated", &monster.not_simulated)] {
        let items = list.split_terminator(';').map(|text| Node::text(text.trim(), &node.place)).collect();
        fields.set(field, Node { value: Value::List(items), place: node.place.clone() });
    }
    if let Some(kind) = Undead::find(&monster.name) {
        fields.set("turned_as", Node::text(&kind.name, &node.place));
    }
    Ok(fields)
}
