//! `statblock` and `monster`: each stands for the fields that it would take to type it out.

use super::lacks;
use crate::error::Fault;
use crate::import::{self, Given};
use crate::input::{Findings, Node, Table, Value, Weight};
use crate::message::{List, Remedy};
use crate::names;
use crate::tables::{Kind, Monster, Undead};

type Notes = Vec<(Weight, String)>;

/// The combatant's own fields, and then those of its stat block and its monster.
pub fn expand(own: &Table, findings: &Findings) -> Table {
    expand_beside(own, &[], findings)
}

/// The same, in a file that defines these traits for itself.
pub fn expand_beside(typed: &Table, defined: &[String], findings: &Findings) -> Table {
    let own = &*lacks::given(typed, findings);
    let (mut table, mut notes) = (own.clone(), Notes::new());
    let given = |table: &Table, field| table.get(field).and_then(|node| Some((node.scalar()?, node.clone())));
    if let Some((text, node)) = given(own, "statblock") {
        match stat_block(&text, &node, own, &mut notes) {
            Ok(mut fields) => {
                // A weapon brings its own damage.
                if own.get("weapon").is_some() {
                    fields.remove("damage");
                }
                lacks::trim_stat_block(typed, &mut fields);
                fill(&mut table, fields);
            }
            Err(faults) => faults.into_iter().for_each(|fault| findings.add(fault)),
        }
    }
    // The stat block may have named the monster.
    match given(&table, "monster") {
        Some((text, _)) if names::same(&text, Monster::NONE) => drop(table.remove("monster")),
        Some((text, node)) => {
            if let Some(monster) = findings.keep(find(&text, &node, &mut notes)) {
                let outdone = settle_rivals(&mut table, monster, defined, &mut notes);
                let mut fields = as_a(&table, monster, &outdone, &node, findings);
                notes.extend(lacks::trim_monster(typed, &mut fields).map(|note| (Weight::Warning, note)));
                fill(&mut table, fields);
            }
        }
        None => {}
    }
    let name = table.scalar("name").unwrap_or_default();
    if table.get("without").is_some() && table.get("monster").is_none() {
        notes.push((Weight::Warning, "has no monster, so `without` is ignored".to_owned()));
    }
    notes.into_iter().for_each(|(weight, note)| findings.weigh(weight, &name, note));
    table
}

/// Gives a combatant the fields that it lacks. Lists of abilities add up, and of two with one name the first holds.
fn fill(table: &mut Table, mut fields: Table) {
    for list in ["traits", "not_simulated", "without"] {
        fields.remove(list).into_iter().for_each(|more| table.append(list, more));
    }
    fields.0.into_iter().for_each(|entry| table.fill(&entry.key, entry.node));
}

fn stat_block(text: &str, node: &Node, own: &Table, notes: &mut Notes) -> Result<Table, Vec<Fault>> {
    let fault = |error: import::ImportError| node.place.fault(error.message, error.mend);
    let [name, monster] = ["name", "monster"].map(|field| own.scalar(field));
    let given = Given { name: name.as_deref(), monster: monster.as_deref(), has_class: own.get("class").is_some() };
    let imported =
        import::statblock_of(text, given).map_err(|errors| errors.into_iter().map(fault).collect::<Vec<_>>())?;
    let weight = |note| if imported.doubts.contains(note) { Weight::Warning } else { Weight::Detail };
    notes.extend(imported.notes.iter().map(|note| (weight(note), note.clone())));
    let mut fields = Table::default();
    imported.fields.iter().for_each(|(field, value)| fields.set(field, Node::from_toml(value, &node.place)));
    Ok(fields)
}

fn find(text: &str, node: &Node, notes: &mut Notes) -> Result<&'static Monster, Fault> {
    let Some(monster) = Monster::find(text) else {
        let known = Monster::all().iter().map(|monster| monster.name.as_str());
        let mend = names::suggest(text, known, Remedy::See(List::Monsters).then(", or paste a stat block"));
        return Err(node.place.fault(format!("the bestiary has no \"{text}\""), mend));
    };
    if !names::squash(text).starts_with(&names::squash(&monster.name)) {
        notes.push((Weight::Warning, format!("\"{text}\" is taken as a {}", monster.name)));
    }
    Ok(monster)
}

/// Takes out each of the combatant's traits that its monster has more fully, and returns the monster's that give way.
fn settle_rivals<'a>(table: &mut Table, monster: &'a Monster, defined: &[String], notes: &mut Notes) -> Vec<&'a str> {
    let Some(traits) = table.get("traits").filter(|_| table.get("without").is_none()) else { return Vec::new() };
    let (mut kept, mut outdone) = (Vec::new(), Vec::new());
    for node in traits.items() {
        let text = node.scalar().unwrap_or_default();
        let mut its = items(&monster.traits).filter(|_| !defined.iter().any(|own| names::same(own, &text)));
        match its.find_map(|own| Some((own, import::prevailing(&text, own)? == own))) {
            Some((own, true)) => {
                notes.push((Weight::Warning, format!("the bestiary's \"{own}\" stands for \"{text}\"")))
            }
            rival => {
                outdone.extend(rival.map(|(own, _)| own));
                kept.push(node.clone());
            }
        }
    }
    if kept.len() < traits.items().len() {
        let place = traits.place.clone();
        table.set("traits", Node { value: Value::List(kept), place });
    }
    outdone
}

/// What a combatant has as a monster, that its own fields do not replace.
fn as_a(table: &Table, monster: &Monster, outdone: &[&str], node: &Node, findings: &Findings) -> Table {
    let mut fields = fields_of(monster, node);
    // A weapon brings its own damage and length, but a giant's is of a giant's size.
    if table.get("weapon").is_some() && !monster.keeps_damage {
        fields.remove("damage");
    }
    if table.get("weapon").is_some() && !(monster.keeps_damage && monster.size == "large") {
        fields.remove("length");
    }
    if table.get("hd").is_some() {
        fields.remove("hp");
    }
    let lacked = [&lacked(table, monster, findings), outdone].concat();
    for (field, list) in [("traits", &monster.traits), ("not_simulated", &monster.not_simulated)] {
        let kept = items(list).filter(|text| !lacked.contains(text)).map(|text| Node::text(text, &node.place));
        fields.set(field, Node { value: Value::List(kept.collect()), place: node.place.clone() });
    }
    fields
}

pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split_terminator(';').map(str::trim)
}

/// The monster's abilities that `without` names, in full or by some of their words.
fn lacked<'a>(table: &Table, monster: &'a Monster, findings: &Findings) -> Vec<&'a str> {
    let its: Vec<&str> = items(&monster.traits).chain(items(&monster.not_simulated)).collect();
    let mut lacked = Vec::new();
    for node in table.get("without").into_iter().flat_map(Node::items) {
        let text = node.scalar().unwrap_or_default();
        let words = names::words(&text);
        let has_the_words = |own: &&str| !words.is_empty() && words.iter().all(|word| names::words(own).contains(word));
        let meant: Vec<&str> = match its.iter().find(|own| names::same(own, &text)) {
            Some(own) => vec![own],
            None => its.iter().copied().filter(has_the_words).collect(),
        };
        if meant.is_empty() {
            let mend = if its.is_empty() { "take `without` out".to_owned() } else { names::choices(&text, &its) };
            findings.add(
                node.place.fault(format!("the bestiary's {} has no \"{text}\" to be without", monster.name), mend),
            );
        }
        lacked.extend(meant);
    }
    lacked
}

/// All but its abilities.
fn fields_of(monster: &Monster, node: &Node) -> Table {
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
        ("weight", &monster.weight),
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
    if let Some(kind) = Undead::find(&monster.name) {
        fields.set("turned_as", Node::text(&kind.name, &node.place));
    }
    fields
}
