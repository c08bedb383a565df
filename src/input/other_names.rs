//! What referees call a field, where the nearest spelling would point to the wrong one.

use super::Entry;

/// A field, a value to show, and other names for it.
#[rustfmt::skip]
const OTHER_NAMES: [(&str, &str, &[&str]); 12] = [
    ("ammunition", "12", &["ammo", "arrows", "bolts", "quarrels", "darts", "shots", "quiver"]),
    ("armour", "\"chain and large shield\"", &["shield", "shields", "shield_size", "buckler"]),
    ("ac", "5", &["armour_class", "armor_class"]),
    ("hd", "\"4+1\"", &["hit_dice", "hit_die"]),
    ("hp", "20", &["hit_points", "hits"]),
    ("count", "6", &["number", "no", "quantity", "number_appearing"]),
    ("damage", "\"1d8\"", &["dmg"]),
    ("missile", "\"long bow\"", &["bow", "ranged", "ranged_weapon", "thrown"]),
    ("move", "9", &["mv"]),
    ("int", "\"low\"", &["intelligence", "iq"]),
    ("height", "20", &["ceiling"]),
    ("daylight", "true", &["sunlight", "sun", "day"]),
];

/// The mend for a key that is another name for one of the `known` fields.
pub fn mend(entry: &Entry, known: &[&str]) -> Option<String> {
    let is_meant =
        |(field, _, others): &&(&str, &str, &[&str])| known.contains(field) && others.iter().any(|own| entry.is(own));
    let (field, value, _) = OTHER_NAMES.iter().find(is_meant)?;
    Some(format!("that goes in \"{field}\", as in {field} = {value}"))
}
