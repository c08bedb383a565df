//! Characters of several classes, written `class = "fighter/thief"` and `level = "4/5"`.

use crate::input::{Findings, Node, Table};
use crate::limits;
use crate::tables::{Class, Training};

/// One of a character's classes, and its level in it.
pub type Calling = (&'static Class, u8);

/// Leaves in the table the class that fights best, and gives the others.
pub fn split(table: &mut Table, findings: &Findings) -> Vec<Calling> {
    let Some((place, names)) = table.get("class").and_then(|node| Some((node.place.clone(), node.scalar()?))) else {
        return Vec::new();
    };
    let classes: Option<Vec<&Class>> = names.split('/').map(Class::find).collect();
    let Some(classes) = classes.filter(|classes| classes.len() > 1) else { return Vec::new() };
    let typed = table.scalar("level").unwrap_or("1".to_owned());
    let level = |text: &str| text.trim().parse().ok().filter(|level| (1..=limits::LEVEL).contains(level));
    let levels: Option<Vec<u8>> = typed.split('/').map(level).collect();
    let levels = levels.filter(|levels| [1, classes.len()].contains(&levels.len())).unwrap_or_else(|| {
        let cause = format!("level = \"{typed}\" does not give a level from 1 to {} for each class", limits::LEVEL);
        let place = table.get("level").map_or(&place, |node| &node.place);
        findings.add(place.fault(cause, "write one for each, as in level = \"4/5\", or one for all"));
        vec![1]
    });
    let mut callings: Vec<Calling> = classes.into_iter().zip(levels.into_iter().cycle()).collect();
    callings
        .sort_by_key(|&(class, level)| (Training::Class(class, level).attack_base(), class.stays_back, &class.name));
    let (class, level) = callings.remove(0);
    table.set("class", Node::text(&class.name, &place));
    if let Some(node) = table.get_mut("level") {
        *node = Node::text(level.to_string(), &node.place);
    }
    callings
}
